//! Sends a request with its credential, and words a failure without it.

use std::{cmp::Reverse, time::Duration};

use docket_auth::Http;
use docket_protocol::{ModelApi, Problem, ProviderKind};
use docket_workspace::{has_key, hide_keys};
use reqwest::{Method, RequestBuilder, Response, StatusCode, header::HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::{Position, Url};

use crate::{
    Credential, Endpoint,
    error::{Failure, Fault},
    messages, response, retry, wording,
};

const MAX_DETAIL: usize = 1000;
/// Anything shorter is a placeholder, and would be found inside ordinary words.
const SHORTEST_SECRET: usize = 4;

#[derive(Clone)]
pub struct Client {
    http: Http,
    pub credential: Credential,
}

pub struct Exchange<'a> {
    pub endpoint: &'a Endpoint,
    pub url: &'a Url,
    /// With none, it is a `GET`.
    pub body: Option<&'a Value>,
    /// For the response to begin.
    pub patience: Duration,
}

impl Client {
    pub fn new(http: Http, credential: Credential) -> Self {
        let credential = match credential {
            Credential::Key(key) => match key.expose_secret().trim() {
                "" => Credential::None,
                key => Credential::Key(key.into()),
            },
            other => other,
        };
        Self { http, credential }
    }

    /// Sends once. Only a 401, which comes before any work is done, is followed by a second try with a new token.
    pub async fn exchange<T, Reading: Future<Output = Result<T, Failure>>>(
        &self,
        exchange: Exchange<'_>,
        read: impl FnOnce(Response) -> Reading,
    ) -> Result<T, Failure> {
        let mut secrets = Vec::new();
        let failure = match self.send(&exchange, &mut secrets).await {
            Ok(response) => {
                let headers = response.headers().clone();
                match read(response).await {
                    Ok(read) => return Ok(read),
                    Err(failure) => retry::advised(failure, &headers),
                }
            }
            Err(failure) => failure,
        };
        let fault = match (failure.fault, &self.credential) {
            (Fault::KeyRefused, Credential::None) => Fault::NoKey,
            (fault, _) => fault,
        };
        let said = without_secrets(failure.detail.as_deref().unwrap_or_default(), &secrets, exchange.endpoint);
        let said: String = said.chars().take(MAX_DETAIL).collect();
        let asked = match exchange.body {
            Some(_) => format!("POST {}", exchange.endpoint),
            None => format!("GET {}", hide_keys(&exchange.url[..Position::AfterPath])),
        };
        Err(Failure { fault, detail: Some(format!("{asked}\n{said}").trim_end().to_owned()), ..failure })
    }

    /// Notes in `sent` each secret that leaves.
    async fn send(&self, exchange: &Exchange<'_>, sent: &mut Vec<SecretString>) -> Result<Response, Failure> {
        let carries_key = matches!(self.credential, Credential::Key(_)) || has_key(exchange.url.as_str(), []);
        if carries_key && !self.http.may_carry_key(exchange.url) {
            return Err(Fault::Exposed.worded(wording::key_in_the_clear()));
        }
        let mut send = |secret: Option<&SecretString>| {
            sent.extend(secret.cloned());
            let request = self.request(exchange, secret);
            response::within(exchange.patience, async { Ok(self.http.send(request?).await?) })
        };
        let tokens = match &self.credential {
            Credential::None => return send(None).await,
            Credential::Key(key) => return send(Some(key)).await,
            Credential::Tokens(_) if !exchange.endpoint.is_private() => return Err(Fault::Exposed.into()),
            Credential::Tokens(tokens) => tokens,
        };
        let token = tokens.token().await.map_err(|problem| Fault::SignIn.worded(problem))?;
        let response = send(Some(&token)).await?;
        if response.status() != StatusCode::UNAUTHORIZED {
            return Ok(response);
        }
        let token = tokens.after_rejection(&token).await.map_err(|problem| Fault::SignIn.worded(problem))?;
        send(Some(&token)).await
    }

    fn request(&self, exchange: &Exchange, secret: Option<&SecretString>) -> Result<RequestBuilder, Failure> {
        let Exchange { endpoint, url, body, .. } = *exchange;
        let mut request = self.http.request(if body.is_some() { Method::POST } else { Method::GET }, url.clone());
        if let Some(body) = body {
            request = request.json(body);
        }
        let is_anthropic = endpoint.api() == Some(ModelApi::Messages);
        if is_anthropic {
            request = request.header(messages::VERSION.0, messages::VERSION.1);
        }
        let Some(secret) = secret.map(ExposeSecret::expose_secret) else { return Ok(request) };
        let (name, value) = match (&self.credential, endpoint.provider()) {
            (Credential::Key(_), _) if is_anthropic => ("x-api-key", secret.to_owned()),
            (Credential::Key(_), ProviderKind::Azure | ProviderKind::HostedAgent) => ("api-key", secret.to_owned()),
            _ => ("authorization", format!("Bearer {secret}")),
        };
        let mut value = HeaderValue::try_from(value).ok().filter(|_| secret.is_ascii()).ok_or(Fault::MalformedKey)?;
        value.set_sensitive(true);
        Ok(request.header(name, value))
    }

    pub fn problem(&self, failure: &Failure, endpoint: &Endpoint) -> Problem {
        if let Some(problem) = &failure.problem {
            return (**problem).clone();
        }
        let problem = wording::problem(failure.fault, failure.wait, endpoint, &self.credential);
        Problem { detail: failure.detail.clone(), ..problem }
    }
}

/// Servers repeat the key, the token or the whole URL in their errors.
fn without_secrets(text: &str, sent: &[SecretString], endpoint: &Endpoint) -> String {
    let sent = sent.iter().map(|secret| secret.expose_secret().to_owned());
    let mut secrets: Vec<_> = sent.chain(endpoint.secrets()).collect();
    secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
    // One secret may hold another.
    secrets.sort_by_key(|secret| Reverse(secret.len()));
    secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
}
