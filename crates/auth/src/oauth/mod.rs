//! OAuth 2.1 for one server: signing in, handing out its token, and signing out.

mod addresses;
mod callback;
mod challenge;
mod client;
mod discovery;
mod entra;
mod flow;
mod grant;
pub(crate) mod wire;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use docket_protocol::Host;
use docket_workspace::OauthConfig;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use url::Url;

pub use self::challenge::Challenge;
use self::discovery::Discovery;
pub(crate) use self::entra::EntraSignIn;
use self::flow::{Flow, until_cancelled};
use self::grant::Grant;
pub(crate) use self::grant::Tokens;
use crate::clock::Clock;
use crate::tasks::finished;
use crate::{AuthError, Http, SecretName, Vault};

/// After an early renewal fails, so that not every request waits for an issuer that is down.
pub(crate) const PAUSE_SECONDS: u64 = 30;

/// The sign-in to one server URL. Its tokens are in the vault, where another process may renew or remove them.
pub struct SignIn(Account);

#[derive(Clone)]
struct Account {
    connection: String,
    /// What its tokens are stored as.
    name: SecretName,
    server: Url,
    config: OauthConfig,
    http: Http,
    vault: Vault,
    clock: Clock,
    paused_until: Arc<AtomicU64>,
}

#[derive(Serialize, Deserialize)]
struct Credential {
    /// Random, and kept through renewals.
    id: String,
    grant: Grant,
    tokens: Tokens,
}

impl SignIn {
    /// `config` has its variables expanded.
    pub fn new(connection: &str, server: Url, config: OauthConfig, http: Http, vault: Vault) -> Self {
        let (clock, paused_until) = (Clock::system(), Arc::default());
        let name = SecretName::SignIn { url: server.to_string(), client: config.client_id.clone() };
        Self(Account { connection: connection.into(), name, server, config, http, vault, clock, paused_until })
    }

    pub fn with_clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self(Account { clock: Clock::of(clock), ..self.0 })
    }

    /// Whether the server publishes OAuth metadata. One that does not wants a key.
    pub async fn is_offered(&self, challenge: &Challenge) -> Result<bool, AuthError> {
        self.0.discovery().has_metadata(challenge).await
    }

    /// The whole sign-in in the browser. One that fails leaves the earlier sign-in as it was.
    pub async fn run(
        &self,
        challenge: &Challenge,
        host: &dyn Host,
        cancel: &CancellationToken,
    ) -> Result<(), AuthError> {
        until_cancelled(cancel, async { Flow::prepare(&self.0, challenge, host, false).await?.run().await }).await
    }

    /// The token to send, renewed from five minutes before it expires. `None` means that the person must sign in.
    pub async fn token(&self) -> Result<Option<SecretString>, AuthError> {
        let Some(Credential { tokens, .. }) = self.0.credential().await? else { return Ok(None) };
        if self.0.can_wait(&tokens) { Ok(Some(tokens.access.into())) } else { self.renew(tokens.access, false).await }
    }

    /// The token to try after a 401. `None` means that the person must sign in.
    pub async fn after_rejection(&self, rejected: &SecretString) -> Result<Option<SecretString>, AuthError> {
        self.renew(rejected.expose_secret().into(), true).await
    }

    /// Makes no request.
    pub async fn is_signed_in(&self) -> bool {
        let credential = self.0.credential().await.unwrap_or_default();
        credential.is_some_and(|it| it.tokens.refresh.is_some() || it.tokens.is_live(self.0.now()))
    }

    /// As [`Self::run`], and asks the issuer to let the person choose again who and where they are.
    pub async fn run_afresh(
        &self,
        challenge: &Challenge,
        host: &dyn Host,
        cancel: &CancellationToken,
    ) -> Result<(), AuthError> {
        until_cancelled(cancel, async { Flow::prepare(&self.0, challenge, host, true).await?.run().await }).await
    }

    /// The stored token if it has not expired. Never renews, so it is safe while the program ends.
    pub async fn live_token(&self) -> Option<SecretString> {
        let Credential { tokens, .. } = self.0.credential().await.ok()??;
        tokens.is_live(self.0.now()).then(|| tokens.access.into())
    }

    /// New with each sign-in in the browser, and no secret. Makes no request.
    pub async fn account(&self) -> Option<String> {
        self.token_and_account().await.map(|(_, account)| account)
    }

    pub(crate) async fn token_and_account(&self) -> Option<(String, String)> {
        self.0.credential().await.ok()?.map(|credential| (credential.tokens.access, credential.id))
    }

    /// Forgets the tokens and the registered client, then tells the issuer if it can be reached.
    pub async fn sign_out(&self) -> Result<(), AuthError> {
        let account = &self.0;
        let claim = account.vault.claim(&account.name).await?;
        let credential = account.credential().await?;
        let removed = account.vault.remove(&account.name).await;
        let removed = removed.and(account.vault.remove(&account.registration_name()).await);
        drop(claim);
        if let Some(Credential { grant, tokens, .. }) = credential {
            grant.revoke(&account.http, &tokens).await;
        }
        Ok(removed?)
    }

    async fn renew(&self, old: String, rejected: bool) -> Result<Option<SecretString>, AuthError> {
        let account = self.0.clone();
        let claim = account.vault.claim(&account.name).await?;
        // Once the request has left, the old refresh token is spent. The new one must be stored even if the caller
        // has been stopped.
        let renewal = tokio::spawn(async move {
            let _claim = claim;
            account.renew(&old, rejected).await
        });
        Ok(finished(renewal).await?.map(SecretString::from))
    }
}

impl Account {
    /// The caller holds the claim.
    async fn renew(&self, old: &str, rejected: bool) -> Result<Option<String>, AuthError> {
        // Read again: whoever held the claim before may have renewed, or signed out.
        let Some(Credential { id, grant, tokens }) = self.credential().await? else { return Ok(None) };
        let replaced = tokens.access != old;
        let usable = |tokens: &Tokens| tokens.is_live(self.now()) && (replaced || !rejected);
        if usable(&tokens) && (replaced || self.can_wait(&tokens)) {
            return Ok(Some(tokens.access));
        }

        if let Some(refresh) = &tokens.refresh {
            match grant.refresh(&self.http, refresh, self.now()).await {
                Ok(tokens) => {
                    let renewed = Credential { id, grant, tokens };
                    self.save(&self.name, &renewed).await?;
                    return Ok(Some(renewed.tokens.access));
                }
                Err(error) if self.ends_sign_in(&error) => {
                    if error.is_about_client() {
                        self.vault.remove(&self.registration_name()).await?;
                    }
                }
                Err(_) if usable(&tokens) => {
                    self.paused_until.store(self.now() + PAUSE_SECONDS, Ordering::Relaxed);
                    return Ok(Some(tokens.access));
                }
                Err(error) => return Err(error),
            }
        }

        if !usable(&tokens) {
            self.vault.remove(&self.name).await?;
            return Ok(None);
        }
        let mut last = Credential { id, grant, tokens };
        last.tokens.refresh = None;
        self.save(&self.name, &last).await?;
        Ok(Some(last.tokens.access))
    }

    /// Only the issuer's own refusal does, and not one that correcting the workspace's client secret would cure.
    fn ends_sign_in(&self, error: &AuthError) -> bool {
        matches!(error, AuthError::Refused { .. }) && !(error.is_about_client() && self.config.client_secret.is_some())
    }

    fn can_wait(&self, tokens: &Tokens) -> bool {
        let now = self.now();
        let paused = now < self.paused_until.load(Ordering::Relaxed);
        tokens.is_live(now) && (!tokens.is_due(now) || tokens.refresh.is_none() || paused)
    }

    async fn credential(&self) -> Result<Option<Credential>, AuthError> {
        let mut credential: Option<Credential> = self.load(&self.name).await?;
        if let (Some(credential), Some(_)) = (&mut credential, &self.config.client_id) {
            // The workspace's secret may have been changed since the sign-in.
            credential.grant.client.secret.clone_from(&self.config.client_secret);
        }
        Ok(credential)
    }

    /// A record that this version cannot read is as good as none: signing in replaces it.
    async fn load<T: DeserializeOwned>(&self, name: &SecretName) -> Result<Option<T>, AuthError> {
        Ok(self.vault.get(name).await?.and_then(|text| serde_json::from_str(text.expose_secret()).ok()))
    }

    async fn save(&self, name: &SecretName, record: &impl Serialize) -> Result<(), AuthError> {
        let text = serde_json::to_string(record).expect("a record of texts and numbers is JSON");
        Ok(self.vault.set(name, text.into()).await?)
    }

    fn registration_name(&self) -> SecretName {
        SecretName::Registration { url: self.server.to_string() }
    }

    fn discovery(&self) -> Discovery<'_> {
        Discovery { http: &self.http, server: &self.server }
    }

    fn now(&self) -> u64 {
        self.clock.now()
    }
}
