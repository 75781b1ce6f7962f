//! Signing in and out, keys and named secrets, and what a refusal asks of the person.

use std::collections::BTreeMap;
use std::sync::Arc;

use docket_auth::Challenge;
use docket_protocol::{ConnectionState, Problem};
use docket_workspace::{Auth, Transport};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::fault::Fault;
use crate::keeper::{Attempt, Job, Keeper, Setback, URL_LIMIT};
use crate::link::{Link, Status};
use crate::service::{self, Credential, Service};
use crate::session::Session;
use crate::target::Values;
use crate::tokens::Tokens;

impl Link {
    /// The value of every variable and named secret that the entry uses.
    pub async fn values(&self) -> Result<Values, Setback> {
        let variables = self.target.variables().map_err(|name| self.wording().unset_variable(name))?;
        let mut secrets = BTreeMap::new();
        for name in self.target.secret_names() {
            match self.vault.get(&self.target.named_secret(&name)).await? {
                Some(value) => secrets.insert(name, value),
                None => {
                    return Err(ConnectionState::NeedsSecret { name: Some(name), problem: None }.into());
                }
            };
        }
        let values = Values { variables, secrets };
        self.target.private_texts(&values).iter().for_each(|text| self.log.hide(text));
        Ok(values)
    }

    pub async fn sign_in(self: &Arc<Self>, afresh: bool) -> Result<(), Problem> {
        if self.target.oauth().is_none() && self.target.azure().is_none() {
            return Err(self.wording().has_no_sign_in());
        }
        let cancel = CancellationToken::new();
        self.update(|status| status.sign_in = cancel.clone());
        // The attempt in progress brings the challenge.
        let was_connected = match cancel.run_until_cancelled(self.settled()).await {
            Some(session) => session.is_ok(),
            None => return Err(self.wording().sign_in_cancelled()),
        };
        let (done, signed_in) = oneshot::channel();
        self.restart(Job::SignIn { afresh, cancel, done }, |_| true);
        let signed_in = signed_in.await.unwrap_or_else(|_| Err(self.wording().sign_in_cancelled()));
        if was_connected && signed_in.is_err() {
            // The earlier sign-in is still good.
            self.restart(Job::Connect, |status| matches!(status.connection.state, ConnectionState::NeedsSignIn { .. }));
        }
        signed_in?;
        self.settled().await.map(drop)
    }

    pub async fn sign_out(self: &Arc<Self>) -> Result<(), Problem> {
        let mut values = Values { variables: self.target.set_variables(), secrets: BTreeMap::new() };
        for name in self.target.secret_names() {
            // One that cannot be read must not keep the others from being forgotten.
            let value = self.vault.get(&self.target.named_secret(&name)).await.ok().flatten();
            values.secrets.extend(value.map(|value| (name, value)));
        }
        if let Transport::Http { url, .. } = &self.target.transport {
            if let Ok(Service { tokens: Some(tokens), .. }) = Service::new(self, url, &BTreeMap::new(), &values) {
                tokens.sign_out().await.map_err(|error| self.wording().sign_in_failed(&error))?;
            }
            self.vault.remove(&self.target.key()).await?;
        }
        for name in self.target.secret_names() {
            self.vault.remove(&self.target.named_secret(&name)).await?;
        }
        // One that had nothing to forget is left alone, so that removing it starts no program and asks no question.
        self.restart(Job::Connect, |status| {
            let is_starting =
                matches!(status.connection.state, ConnectionState::Connecting | ConnectionState::SigningIn);
            let may_hold_one = matches!(self.target.transport, Transport::Http { .. }) || values.has_secrets();
            if !(status.connection.signed_in || is_starting && may_hold_one) {
                return false;
            }
            status.forget_lists();
            (status.connection.signed_in, status.connection.account, status.challenge) = (false, None, None);
            true
        });
        self.until(|status| status.connection.state != ConnectionState::Connecting, |_| ()).await;
        Ok(())
    }

    pub async fn provide_secret(self: &Arc<Self>, name: Option<&str>, value: SecretString) -> Result<(), Problem> {
        self.store_secret(name, value).await?;
        self.restart(Job::Connect, |_| true);
        self.settled().await.ok();
        Ok(())
    }

    pub async fn store_secret(&self, name: Option<&str>, value: SecretString) -> Result<(), Problem> {
        // Pasting often brings a line end along.
        let value = value.expose_secret().trim();
        let secret = match name {
            Some(name) if self.target.secret_names().contains(name) => self.target.named_secret(name),
            None if self.target.takes_key() => self.target.key(),
            _ => return Err(self.wording().needs_no_such_secret()),
        };
        if value.is_empty() || name.is_none() && service::secret_header(value).is_none() {
            return Err(self.wording().malformed_key());
        }
        self.vault.set(&secret, value.into()).await
    }
}

impl Keeper {
    pub async fn sign_in(
        &mut self,
        afresh: bool,
        cancel: &CancellationToken,
        done: oneshot::Sender<Result<(), Problem>>,
    ) -> Attempt {
        match self.visit_browser(afresh, cancel).await {
            Ok(()) => {
                self.update(Status::forget_lists);
                self.enter(ConnectionState::Connecting);
                done.send(Ok(())).ok();
                self.connect().await
            }
            Err(setback) => {
                let problem = match &*setback.state {
                    ConnectionState::NeedsSignIn { problem: None } => self.link.wording().sign_in_cancelled(),
                    state => self.link.wording().unavailable(state),
                };
                self.publish(&setback);
                done.send(Err(problem)).ok();
                Err(setback)
            }
        }
    }

    async fn visit_browser(&self, afresh: bool, cancel: &CancellationToken) -> Result<(), Setback> {
        let link = &self.link;
        let Transport::Http { url, headers } = &link.target.transport else {
            return Err(link.wording().has_no_sign_in().into());
        };
        let service = Service::new(link, url, headers, &link.values().await?)?.allowed(link)?;
        let tokens = service.tokens.as_ref().ok_or_else(|| link.wording().has_no_sign_in())?;
        service.require_encryption(link)?;
        let failed = |problem| Setback::from(ConnectionState::NeedsSignIn { problem });

        self.require_for_entry(&service).await?;
        let allowed = self.require(&service.consent(link)).await;
        allowed.map_err(|declined| failed(Some(link.wording().unavailable(&declined.state))))?;

        self.enter(ConnectionState::SigningIn);
        let challenge = cancel.run_until_cancelled(self.challenge(&service)).await.ok_or_else(|| failed(None))?;
        let signed_in = tokens.sign_in(&challenge, afresh, &*link.context.surroundings.host, cancel).await;
        signed_in.map_err(|error| failed((!cancel.is_cancelled()).then(|| link.wording().sign_in_failed(&error))))?;
        if service.is_azure() {
            // A key would be used in place of the token that the person has just asked for.
            link.vault.remove(&link.target.key()).await?;
        }
        Ok(())
    }

    /// A connection that started with a stored sign-in has met no challenge yet, and draws one by asking without it.
    async fn challenge(&self, anonymous: &Service) -> Challenge {
        let (mut challenge, signed_in) = {
            let status = self.link.status();
            (status.challenge.clone(), status.connection.signed_in)
        };
        if challenge.is_none() && signed_in && !anonymous.is_azure() {
            let refusal = timeout(URL_LIMIT, Session::of_service(&self.link, Arc::new(anonymous.clone()))).await;
            if let Ok(Err(Fault::Unauthorized { challenge: drawn })) = refusal {
                challenge = drawn;
            }
        }
        Challenge::parse(challenge.as_deref())
    }

    /// What the person can do about a 401.
    pub async fn explain_refusal(
        &self,
        service: &Service,
        challenge: Option<String>,
    ) -> Result<ConnectionState, Fault> {
        let (target, wording) = (&self.link.target, self.link.wording());
        if let (Credential::SignIn(bearer), true) = (&service.credential, service.is_azure()) {
            return Ok(if bearer.tokens.uses_browser() {
                let signed_in = bearer.tokens.is_signed_in().await || !target.secret_names().is_empty();
                self.update(|status| status.connection.signed_in = signed_in);
                ConnectionState::NeedsSignIn { problem: Some(wording.sign_in_refused()) }
            } else {
                ConnectionState::Failed { problem: wording.azure_token_refused() }
            });
        }
        if let Some(Tokens::Oauth(sign_in)) = service.tokens.as_deref() {
            let was_signed_in = matches!(service.credential, Credential::SignIn(_));
            let offered = was_signed_in || matches!(target.auth, Auth::Oauth(_)) || {
                let offered = sign_in.is_offered(&Challenge::parse(challenge.as_deref())).await;
                offered.map_err(|error| Fault::of_sign_in(&error, &wording))?
            };
            if offered {
                let still_signed_in = was_signed_in && sign_in.is_signed_in().await;
                self.update(|status| {
                    status.challenge = challenge;
                    if was_signed_in {
                        status.connection.signed_in = still_signed_in || !target.secret_names().is_empty();
                    }
                });
                return Ok(ConnectionState::NeedsSignIn { problem: was_signed_in.then(|| wording.sign_in_refused()) });
            }
        }
        let settings = target.credential_names();
        Ok(match (&service.credential, target.likeliest_secret()) {
            (Credential::Key { .. }, _) => {
                ConnectionState::NeedsSecret { name: None, problem: Some(wording.key_refused()) }
            }
            (_, Some(name)) => ConnectionState::NeedsSecret { name: Some(name), problem: Some(wording.key_refused()) },
            _ if target.takes_key() => {
                let problem = target.has_headers().then(|| wording.settings_refused(&settings));
                ConnectionState::NeedsSecret { name: None, problem }
            }
            _ => ConnectionState::Failed { problem: wording.settings_refused(&settings) },
        })
    }
}
