//! Tokens, and the requests that obtain, renew and revoke them.

use std::time::Duration;

use oauth2::basic::{BasicClient, BasicErrorResponse, BasicTokenResponse};
use oauth2::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse,
    PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use url::Url;
use url::form_urlencoded::byte_serialize;

use super::client::{Client, Method};
use super::wire;
use crate::{AuthError, Http};

const MARGIN_SECONDS: u64 = 5 * 60;
const REVOKE_LIMIT: Duration = Duration::from_secs(5);

/// Times are seconds since 1970: a monotonic clock would not survive a restart, and may stop while a laptop sleeps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tokens {
    pub access: String,
    pub refresh: Option<String>,
    expires_at: Option<u64>,
    renew_at: Option<u64>,
}

impl Tokens {
    /// `None` if `access` could not go into a header.
    pub fn new(access: String, refresh: Option<String>, lifetime: Option<u64>, now: u64) -> Option<Self> {
        let is_sound = !access.is_empty() && access.bytes().all(|byte| byte.is_ascii_graphic());
        is_sound.then(|| Self {
            access,
            refresh,
            expires_at: lifetime.map(|lifetime| now.saturating_add(lifetime)),
            // With the full margin, a short-lived token would be due as soon as it arrived.
            renew_at: lifetime.map(|lifetime| now.saturating_add(lifetime - MARGIN_SECONDS.min(lifetime / 2))),
        })
    }

    pub fn is_live(&self, now: u64) -> bool {
        self.expires_at.is_none_or(|end| now < end)
    }

    pub fn is_due(&self, now: u64) -> bool {
        self.renew_at.is_some_and(|start| now >= start)
    }
}

/// Everything that asking for tokens takes. It is stored with them, so that a restart needs no discovery.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    pub issuer: String,
    pub token_endpoint: Url,
    pub revocation_endpoint: Option<Url>,
    pub client: Client,
    pub resource: Option<String>,
    pub scopes: Vec<String>,
    /// Whether each request for tokens names the scopes again, where they stand in for `resource`.
    pub repeats_scopes: bool,
}

type TokenClient = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

impl Grant {
    pub async fn redeem(
        &self,
        http: &Http,
        code: &str,
        verifier: PkceCodeVerifier,
        redirect_uri: RedirectUrl,
        now: u64,
    ) -> Result<Tokens, AuthError> {
        let client = self.token_client().set_redirect_uri(redirect_uri);
        let proof = verifier.secret().clone();
        let mut request = client.exchange_code(AuthorizationCode::new(code.into())).set_pkce_verifier(verifier);
        for (name, value) in self.audience() {
            request = request.add_extra_param(name, value);
        }
        self.read(request.request_async(&|request| exchange(http.clone(), request)).await, &[code, &proof], now)
    }

    pub async fn refresh(&self, http: &Http, refresh: &str, now: u64) -> Result<Tokens, AuthError> {
        let (client, token) = (self.token_client(), RefreshToken::new(refresh.into()));
        let mut request = client.exchange_refresh_token(&token);
        for (name, value) in self.audience() {
            request = request.add_extra_param(name, value);
        }
        let tokens =
            self.read(request.request_async(&|request| exchange(http.clone(), request)).await, &[refresh], now)?;
        // An issuer that does not rotate sends none, and the old one stays good.
        Ok(Tokens { refresh: tokens.refresh.or_else(|| Some(refresh.into())), ..tokens })
    }

    /// RFC 7009, at best effort. The oauth2 crate would refuse an issuer on loopback.
    pub async fn revoke(&self, http: &Http, tokens: &Tokens) {
        let Some(endpoint) = &self.revocation_endpoint else { return };
        let held = [("refresh_token", tokens.refresh.as_deref()), ("access_token", Some(&*tokens.access))];
        let requests = held.into_iter().filter_map(|(kind, token)| {
            let mut form = vec![("token", token?), ("token_type_hint", kind), ("client_id", &self.client.id)];
            let mut request = http.post(endpoint.clone()).timeout(REVOKE_LIMIT);
            match self.client.secret() {
                Some(secret) if self.client.method == Method::Basic => {
                    let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
                    request = request.basic_auth(encoded(&self.client.id), Some(encoded(secret)));
                }
                secret => form.extend(secret.map(|secret| ("client_secret", secret))),
            }
            Some(wire::send(http, request.form(&form)))
        });
        futures::future::join_all(requests).await;
    }

    fn audience(&self) -> impl Iterator<Item = (&'static str, String)> {
        let scope = self.repeats_scopes.then(|| ("scope", self.scopes.join(" ")));
        self.resource.clone().map(|resource| ("resource", resource)).into_iter().chain(scope)
    }

    fn token_client(&self) -> TokenClient {
        let client = BasicClient::new(ClientId::new(self.client.id.clone()))
            .set_token_uri(TokenUrl::from_url(self.token_endpoint.clone()))
            .set_auth_type(if self.client.method == Method::Basic {
                AuthType::BasicAuth
            } else {
                AuthType::RequestBody
            });
        match self.client.secret() {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret.into())),
            None => client,
        }
    }

    fn read(
        &self,
        answer: Result<BasicTokenResponse, RequestTokenError<AuthError, BasicErrorResponse>>,
        sent: &[&str],
        now: u64,
    ) -> Result<Tokens, AuthError> {
        let origin = self.token_endpoint.origin().ascii_serialization();
        // The parser's own message is left out: it can quote a token.
        let unusable = || AuthError::Unusable(format!("{origin} sent neither a usable token nor an OAuth error"));
        let answer = answer.map_err(|error| match error {
            RequestTokenError::Request(error) => error,
            RequestTokenError::ServerResponse(error) => match error.error().as_ref() {
                code @ ("server_error" | "temporarily_unavailable" | "slow_down") => {
                    AuthError::Unavailable { origin: origin.clone(), answer: code.into() }
                }
                code => {
                    let sent = [sent, self.client.secret().as_slice()].concat();
                    wire::refusal(code, error.error_description().map(String::as_str), &sent)
                }
            },
            RequestTokenError::Parse(..) | RequestTokenError::Other(_) => unusable(),
        })?;

        let refresh = answer.refresh_token().map(|token| token.secret().clone()).filter(|token| !token.is_empty());
        let lifetime = answer.expires_in().map(|lifetime| lifetime.as_secs());
        Tokens::new(answer.access_token().secret().clone(), refresh, lifetime, now).ok_or_else(unusable)
    }
}

async fn exchange(http: Http, request: HttpRequest) -> Result<HttpResponse, AuthError> {
    let answer = wire::execute(&http, request.try_into().map_err(wire::unsendable)?).await?;
    let mut response = HttpResponse::new(answer.body);
    *response.status_mut() = answer.status;
    Ok(response)
}
