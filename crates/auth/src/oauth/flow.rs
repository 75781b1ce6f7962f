//! One sign-in in the browser, from discovery to stored tokens.

use std::collections::HashSet;
use std::time::Duration;

use docket_protocol::Host;
use docket_workspace::Resource;
use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, ClientId, CsrfToken, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope};
use tokio_util::sync::CancellationToken;

use super::callback::{Callback, Reply};
use super::client::{Client, Registration};
use super::discovery::{Discovered, Iss, Issuer};
use super::grant::Grant;
use super::wire::{self, printable};
use super::{Account, Challenge, Credential};
use crate::{AuthError, wording};

/// Leaves time for a password reset or a second factor.
const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);
pub const OFFLINE_ACCESS: &str = "offline_access";

pub struct Flow<'a> {
    pub(super) account: &'a Account,
    pub host: &'a dyn Host,
    pub issuer: Issuer,
    pub resource: Option<String>,
    pub scopes: Vec<String>,
    pub repeats_scopes: bool,
    /// The parameters that say what the issuer is to ask the person.
    pub prompts: Vec<(&'static str, &'static str)>,
}

pub async fn until_cancelled(
    cancel: &CancellationToken,
    flow: impl Future<Output = Result<(), AuthError>>,
) -> Result<(), AuthError> {
    cancel.run_until_cancelled(Box::pin(flow)).await.unwrap_or(Err(AuthError::Cancelled))
}

impl<'a> Flow<'a> {
    pub async fn prepare(
        account: &'a Account,
        challenge: &Challenge,
        host: &'a dyn Host,
        afresh: bool,
    ) -> Result<Self, AuthError> {
        let named = match &account.config.resource {
            Resource::Named(name) => Some(name.as_str()),
            Resource::Server | Resource::Omitted => None,
        };
        let found = account.discovery().run(challenge, named).await?;
        let earlier = account.credential().await?.map(|credential| credential.grant);
        let earlier = earlier.filter(|grant| challenge.needs_more_scope() && grant.issuer == found.issuer.id);
        let scopes = scopes(&account.config.scopes, earlier.as_ref(), challenge, &found);
        let resource = match &account.config.resource {
            Resource::Server => Some(found.resource),
            Resource::Named(name) => Some(name.clone()),
            Resource::Omitted => None,
        };
        let prompts = prompts(&scopes, afresh);
        Ok(Self { account, host, issuer: found.issuer, resource, scopes, repeats_scopes: false, prompts })
    }

    pub async fn run(&self) -> Result<(), AuthError> {
        let Account { config, vault, http, .. } = self.account;
        let known = match (&config.client_id, &config.client_metadata_url) {
            (Some(id), _) => Some(Client::configured(id, config.client_secret.as_deref(), &self.issuer)),
            (None, Some(address)) if self.issuer.takes_client_metadata => Some(Client::described_at(address)?),
            (None, _) => None,
        };
        if let Some(client) = known {
            return self.authorize(client, self.listen(false).await?).await;
        }

        let any_port = self.issuer.registration.is_some();
        let mut callback = self.listen(any_port).await?;
        let name = self.account.registration_name();
        let stored = self.account.load::<Registration>(&name).await?;
        let now = self.account.now();
        if let Some(stored) = stored.filter(|it| it.fits(&self.issuer, &callback.redirect_uri, &self.scopes, now)) {
            // An issuer that has forgotten a client says so only in the browser, and never calls back. So a
            // registration is kept only by a sign-in that succeeds, and the next try after any other starts afresh.
            vault.remove(&name).await?;
            match self.authorize(stored.client.clone(), callback).await {
                Ok(()) => return self.account.save(&name, &stored).await,
                Err(error) if error.is_about_client() => callback = self.listen(any_port).await?,
                Err(error) => return Err(error),
            }
        }
        let registration = Registration::request(http, &self.issuer, &callback.redirect_uri, &self.scopes).await?;
        self.authorize(registration.client.clone(), callback).await?;
        self.account.save(&name, &registration).await
    }

    async fn listen(&self, any_port: bool) -> Result<Callback, AuthError> {
        match &self.account.config.redirect_uri {
            Some(configured) => Callback::at(configured).await,
            None => Callback::by_default(any_port).await,
        }
    }

    pub async fn authorize(&self, client: Client, callback: Callback) -> Result<(), AuthError> {
        for place in [&self.issuer.authorization, &self.issuer.token] {
            self.account.http.policy().check_host(place).map_err(AuthError::Barred)?;
        }
        let redirect_uri = callback.redirect_uri.clone();
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state) = self.authorization_url(&client, challenge, redirect_uri.clone());
        self.host.open_browser(url.as_str())?;
        let arrival = tokio::time::timeout(TIME_LIMIT, callback.wait(state.secret())).await;
        let (reply, tab) = arrival.map_err(|_| AuthError::Abandoned)?;

        let outcome = self.finish(client, reply, verifier, redirect_uri).await;
        let connection = &self.account.connection;
        // The person may have closed the tab.
        let _ = tab.send(match &outcome {
            Ok(()) => wording::signed_in_page(connection),
            Err(error) => wording::failed_page(&error.problem(connection)),
        });
        outcome
    }

    fn authorization_url(&self, client: &Client, pkce: PkceCodeChallenge, back: RedirectUrl) -> (url::Url, CsrfToken) {
        let client = BasicClient::new(ClientId::new(client.id.clone()))
            .set_auth_uri(AuthUrl::from_url(self.issuer.authorization.clone()))
            .set_redirect_uri(back);
        let mut request = client
            .authorize_url(CsrfToken::new_random)
            .set_pkce_challenge(pkce)
            .add_scopes(self.scopes.iter().cloned().map(Scope::new));
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource);
        }
        for &(name, value) in &self.prompts {
            request = request.add_extra_param(name, value);
        }
        request.url()
    }

    async fn finish(
        &self,
        client: Client,
        reply: Reply,
        verifier: PkceCodeVerifier,
        redirect_uri: RedirectUrl,
    ) -> Result<(), AuthError> {
        let code = code_in(reply, &self.issuer)?;
        let grant = Grant {
            issuer: self.issuer.id.clone(),
            token_endpoint: self.issuer.token.clone(),
            revocation_endpoint: self.issuer.revocation.clone(),
            client,
            resource: self.resource.clone(),
            scopes: self.scopes.clone(),
            repeats_scopes: self.repeats_scopes,
        };
        let account = self.account;
        let tokens = grant.redeem(&account.http, &code, verifier, redirect_uri, account.now()).await?;
        // A renewal of the old sign-in that is under way must not land on top of the new one.
        let _claim = account.vault.claim(&account.name).await?;
        account.save(&account.name, &Credential { id: CsrfToken::new_random().into_secret(), grant, tokens }).await
    }
}

/// `iss` comes first, even for an error: until it matches, nobody knows whose words these are (RFC 9207).
fn code_in(reply: Reply, issuer: &Issuer) -> Result<String, AuthError> {
    let expected = printable(&issuer.id);
    match &reply.iss {
        Some(iss) if *iss != issuer.id && issuer.iss != Iss::Unpredictable => {
            return Err(AuthError::Unsafe(format!("the callback’s iss is {}, not {expected}", printable(iss))));
        }
        None if issuer.iss == Iss::Promised => {
            return Err(AuthError::Unsafe(format!("the callback lacks the iss that {expected} promises")));
        }
        _ => {}
    }
    match reply.error {
        Some(code) => Err(wire::refusal(&code, reply.error_description.as_deref(), &[])),
        None => reply.code.ok_or_else(|| AuthError::Unusable("the callback has neither a code nor an error".into())),
    }
}

/// OpenID Connect ignores `offline_access` without `consent`. Some issuers heed `login` and some `max_age`, and one
/// that knows neither must ignore both.
fn prompts(scopes: &[String], afresh: bool) -> Vec<(&'static str, &'static str)> {
    match (afresh, scopes.iter().any(|scope| scope == OFFLINE_ACCESS)) {
        (true, true) => vec![("prompt", "login consent"), ("max_age", "0")],
        (true, false) => vec![("prompt", "login"), ("max_age", "0")],
        (false, true) => vec![("prompt", "consent")],
        (false, false) => Vec::new(),
    }
}

/// The workspace's scopes, else the challenge's, else the server's. A step-up adds the challenge's to what there was.
fn scopes(configured: &[String], earlier: Option<&Grant>, challenge: &Challenge, found: &Discovered) -> Vec<String> {
    let mut scopes = configured.to_vec();
    scopes.extend(earlier.iter().flat_map(|grant| grant.scopes.clone()));
    if scopes.is_empty() || challenge.needs_more_scope() {
        scopes.extend_from_slice(&challenge.scopes);
    }
    if scopes.is_empty() {
        scopes.clone_from(&found.scopes);
    }
    // Asked for alone, it would take the place of the issuer's default scopes.
    if found.issuer.offers_offline_access && scopes.iter().any(|scope| scope != OFFLINE_ACCESS) {
        scopes.push(OFFLINE_ACCESS.into());
    }
    let mut seen = HashSet::new();
    scopes.retain(|scope| seen.insert(scope.clone()));
    scopes
}
