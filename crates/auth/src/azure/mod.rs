//! Microsoft Entra tokens: from a sign-in in the browser, or from what this computer is signed in to already.

mod ambient;
mod managed;
mod settings;
mod tools;

use std::time::SystemTime;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use docket_protocol::{Entra, Host};
use docket_workspace::Variables;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::ambient::Ambient;
use crate::clock::Clock;
use crate::files::digest;
use crate::oauth::EntraSignIn;
use crate::{AuthError, Http, Vault};

/// Tokens for one scope, to be sent to one origin. Keep it between requests: it holds the current token.
pub struct AzureSignIn {
    uses_browser: bool,
    /// A setting that is wrong is reported by whatever first needs a token.
    way: Result<Way, AuthError>,
}

enum Way {
    Browser(Box<EntraSignIn>),
    Ambient(Box<Ambient>),
}

pub struct AzureRequest<'a> {
    /// The connection or model, for messages.
    pub name: &'a str,
    /// Where the tokens go.
    pub origin: &'a str,
    /// Unless `entra` names another.
    pub scope: &'a str,
    pub entra: &'a Entra,
    /// The workspace's, which hold `AZURE_TENANT_ID` and the like.
    pub variables: &'a Variables,
}

impl AzureSignIn {
    /// The variables that it reads, for a caller that must notice when they change.
    pub const VARIABLES: &[&str] = &[
        settings::TENANT,
        settings::AUTHORITY,
        managed::CLIENT,
        managed::ENDPOINT,
        managed::HEADER,
        managed::MACHINE_HOST,
        tools::PATH,
    ];

    pub fn new(request: AzureRequest, http: Http, vault: Vault) -> Self {
        let app = request.entra.client_id.as_deref().filter(|_| !request.entra.managed_identity);
        Self { uses_browser: app.is_some(), way: Way::choose(&request, app, http, vault) }
    }

    pub fn with_clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        let way = self.way.map(|way| match way {
            Way::Browser(mut browser) => {
                browser.tokens = browser.tokens.with_clock(clock);
                Way::Browser(browser)
            }
            Way::Ambient(mut ambient) => {
                ambient.clock = Clock::of(clock);
                Way::Ambient(ambient)
            }
        });
        Self { way, ..self }
    }

    /// Whether there is a sign-in for [`Self::run`] to do.
    pub fn uses_browser(&self) -> bool {
        self.uses_browser
    }

    /// The whole sign-in in the browser, where the person picks an account. One that fails leaves the earlier sign-in
    /// as it was. With no browser to use, it asks the other sources again.
    pub async fn run(&self, host: &dyn Host, cancel: &CancellationToken) -> Result<(), AuthError> {
        match self.way()? {
            Way::Browser(browser) => browser.run(host, cancel).await,
            Way::Ambient(ambient) => {
                ambient.forget();
                cancel.run_until_cancelled(ambient.token(None)).await.unwrap_or(Err(AuthError::Cancelled)).map(drop)
            }
        }
    }

    /// The token to send, renewed from five minutes before it expires. `None` means that the person must sign in.
    pub async fn token(&self) -> Result<Option<SecretString>, AuthError> {
        match self.way()? {
            Way::Browser(browser) => browser.tokens.token().await,
            Way::Ambient(ambient) => ambient.token(None).await.map(Some),
        }
    }

    /// The token to try after a 401. `None` means that the person must sign in.
    pub async fn after_rejection(&self, rejected: &SecretString) -> Result<Option<SecretString>, AuthError> {
        match self.way()? {
            Way::Browser(browser) => browser.tokens.after_rejection(rejected).await,
            Way::Ambient(ambient) => ambient.token(Some(rejected.expose_secret())).await.map(Some),
        }
    }

    /// The current token if it has not expired. Never renews, so it is safe while the program ends.
    pub async fn live_token(&self) -> Option<SecretString> {
        match self.way().ok()? {
            Way::Browser(browser) => browser.tokens.live_token().await,
            Way::Ambient(ambient) => ambient.live_token(),
        }
    }

    /// Whether a browser sign-in is stored. Makes no request.
    pub async fn is_signed_in(&self) -> bool {
        match &self.way {
            Ok(Way::Browser(browser)) => browser.tokens.is_signed_in().await,
            _ => false,
        }
    }

    /// Differs between tenants and people, and is no secret. Known once there has been a token. Makes no request.
    pub async fn account(&self) -> Option<String> {
        let (token, otherwise) = match self.way().ok()? {
            Way::Browser(browser) => browser.tokens.token_and_account().await?,
            Way::Ambient(ambient) => ambient.token_and_source()?,
        };
        Some(account_in(&token).unwrap_or(otherwise))
    }

    /// Azure's own tools stay signed in.
    pub async fn sign_out(&self) -> Result<(), AuthError> {
        match &self.way {
            Ok(Way::Browser(browser)) => return browser.tokens.sign_out().await,
            Ok(Way::Ambient(ambient)) => ambient.forget(),
            Err(_) => {}
        }
        Ok(())
    }

    fn way(&self) -> Result<&Way, AuthError> {
        self.way.as_ref().map_err(Clone::clone)
    }
}

impl Way {
    fn choose(request: &AzureRequest, app: Option<&str>, http: Http, vault: Vault) -> Result<Self, AuthError> {
        let (scope, tenant) = (settings::scope(request)?, settings::tenant(request)?);
        let Some(app) = app else { return Ok(Self::Ambient(Ambient::new(request, &scope, tenant, &http).into())) };
        let mut address = settings::authority(request.variables)?;
        address.set_path(tenant.unwrap_or("organizations"));
        let sign_in = EntraSignIn::new(request.name, request.origin, address, app.trim(), &scope, http, vault);
        Ok(Self::Browser(sign_in.into()))
    }
}

/// The claims are not verified: they only tell accounts apart, and grant nothing. Some tokens are opaque.
fn account_in(token: &str) -> Option<String> {
    let claims: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?).ok()?;
    let user = claims["oid"].as_str().or(claims["sub"].as_str())?;
    Some(digest(&json!([claims["tid"].as_str()?, user]).to_string()))
}
