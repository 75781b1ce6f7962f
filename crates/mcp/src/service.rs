//! A server at a URL, with what each request to it carries.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use docket_auth::{AzureRequest, AzureSignIn, SignIn, is_private};
use docket_protocol::{ConnectionState, Consent, Problem};
use docket_workspace::{Auth, OauthConfig, has_key, has_user, web_address};
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::fault::Fault;
use crate::keeper::Setback;
use crate::link::Link;
use crate::target::Values;
use crate::tokens::Tokens;

#[derive(Clone)]
pub struct Service {
    pub url: Url,
    pub headers: HeaderMap,
    /// Present where the entry allows a sign-in, whether or not there has been one.
    pub tokens: Option<Arc<Tokens>>,
    pub credential: Credential,
}

/// Chosen when connecting, which is when its consent is checked.
#[derive(Clone)]
pub enum Credential {
    None,
    Key { header: HeaderName, value: HeaderValue },
    SignIn(Bearer),
}

/// A source of tokens, held to the account of its first one.
#[derive(Clone)]
pub struct Bearer {
    pub tokens: Arc<Tokens>,
    account: Arc<OnceLock<Option<String>>>,
}

impl Bearer {
    /// Another process may have signed in as someone else. The token is read first, so a new one never passes for old.
    pub async fn vouch(&self, token: SecretString) -> Result<SecretString, Fault> {
        let account = self.tokens.account().await;
        if *self.account.get_or_init(|| account.clone()) == account { Ok(token) } else { Err(Fault::AccountChanged) }
    }
}

impl Service {
    pub fn new(link: &Link, url: &str, headers: &BTreeMap<String, String>, values: &Values) -> Result<Self, Problem> {
        let (wording, rules) = (link.wording(), link.target.rules);
        let mut url = web_address(&values.fill(url)).ok_or_else(|| wording.malformed_address())?;
        if has_user(&url) {
            return Err(wording.password_in_address());
        }
        let tokens = tokens(link, &url, values)?.map(Arc::new);
        for (name, value) in &rules.query {
            if url.query_pairs().all(|(given, _)| given != *name) {
                url.query_pairs_mut().append_pair(name, value);
            }
        }
        let mut filled = HeaderMap::new();
        for (name, template) in rules.headers.iter().chain(headers) {
            let header = HeaderName::try_from(name).ok().zip(secret_header(&values.fill(template)));
            let (name, value) = header.ok_or_else(|| wording.malformed_header(name))?;
            filled.insert(name, value);
        }
        Ok(Self { url, headers: filled, tokens, credential: Credential::None })
    }

    /// Takes up the stored sign-in or the stored key. A key is used in place of an Entra token.
    pub async fn with_stored_credential(self, link: &Link) -> Result<Self, Setback> {
        let bearer = |tokens: &Arc<Tokens>| {
            self.require_encryption(link)?;
            Ok::<_, Problem>(Credential::SignIn(Bearer { tokens: tokens.clone(), account: Arc::default() }))
        };
        let credential = match &self.tokens {
            Some(tokens) if !self.is_azure() && tokens.is_signed_in().await => bearer(tokens)?,
            tokens => match (stored_key(link).await?, tokens) {
                (Credential::None, Some(tokens)) if self.is_azure() => {
                    let bearer = bearer(tokens)?;
                    if tokens.uses_browser() && !tokens.is_signed_in().await {
                        return Err(ConnectionState::NeedsSignIn { problem: None }.into());
                    }
                    bearer
                }
                (key, _) => key,
            },
        };
        Ok(Self { credential, ..self })
    }

    /// The client would refuse too, but only after the person had been asked for a consent or a key.
    pub fn allowed(self, link: &Link) -> Result<Self, Problem> {
        link.policy().check_host(&self.url).map(|()| self).map_err(|why| link.wording().forbidden(why))
    }

    /// Refuses to let a key travel where the network can read it. `headers` are the entry's own.
    pub fn guard_keys(&self, link: &Link, headers: &BTreeMap<String, String>, values: &Values) -> Result<(), Problem> {
        let filled = headers.iter().map(|(name, template)| (name, values.fill(template)));
        let carries_key = self.has_credential() || values.has_secrets() || has_key(self.url.as_str(), filled);
        if carries_key && !link.context.surroundings.http.may_carry_key(&self.url) {
            return Err(link.wording().key_in_the_clear());
        }
        Ok(())
    }

    /// For a sign-in. Its token acts as the person, so the policy can make no exception.
    pub fn require_encryption(&self, link: &Link) -> Result<(), Problem> {
        if is_private(&self.url) { Ok(()) } else { Err(link.wording().token_in_the_clear()) }
    }

    pub fn is_azure(&self) -> bool {
        matches!(self.tokens.as_deref(), Some(Tokens::Azure(_)))
    }

    pub fn has_credential(&self) -> bool {
        !matches!(self.credential, Credential::None)
    }

    /// Whether there is something to sign out of. Azure's own tools keep their sign-in to themselves.
    pub fn has_stored_credential(&self) -> bool {
        match &self.credential {
            Credential::SignIn(bearer) => bearer.tokens.uses_browser(),
            _ => self.has_credential(),
        }
    }

    /// Known once a request has been sent.
    pub fn sign_in_account(&self) -> Option<String> {
        let Credential::SignIn(bearer) = &self.credential else {
            return None;
        };
        bearer.account.get()?.clone()
    }

    pub fn key(&self) -> Option<String> {
        let Credential::Key { value, .. } = &self.credential else {
            return None;
        };
        Some(String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    /// With its scheme, so a consent shows when a credential would travel unencrypted.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The consent for a sign-in, or for a key that the person typed.
    pub fn consent(&self, link: &Link) -> Consent {
        Consent::Origin { name: link.wording().title, origin: self.origin(), variables: Vec::new() }
    }
}

fn tokens(link: &Link, url: &Url, values: &Values) -> Result<Option<Tokens>, Problem> {
    let (target, http, vault) = (&link.target, link.context.surroundings.http.clone(), link.vault.clone());
    if let Some(oauth) = target.oauth() {
        let client_secret = oauth.client_secret.as_deref().map(|template| values.fill(template));
        let oauth = OauthConfig { client_secret, ..oauth.clone() };
        return Ok(Some(Tokens::Oauth(SignIn::new(&link.name, url.clone(), oauth, http, vault).into())));
    }
    let Some((entra, variables)) = target.azure() else {
        return Ok(None);
    };
    let scope = entra.scope.as_ref().or(target.rules.token_scope.as_ref()).ok_or_else(|| link.wording().no_scope())?;
    let request =
        AzureRequest { name: &link.name, origin: &url.origin().ascii_serialization(), scope, entra, variables };
    Ok(Some(Tokens::Azure(AzureSignIn::new(request, http, vault).into())))
}

async fn stored_key(link: &Link) -> Result<Credential, Setback> {
    if !link.target.takes_key() {
        return Ok(Credential::None);
    }
    let header = match link.target.key_header() {
        Some(name) => HeaderName::try_from(name).map_err(|_| link.wording().malformed_header(name))?,
        None => AUTHORIZATION,
    };
    let Some(key) = link.vault.get(&link.target.key()).await? else {
        return match link.target.auth {
            Auth::Key { .. } => Err(ConnectionState::NeedsSecret { name: None, problem: None }.into()),
            _ => Ok(Credential::None),
        };
    };
    let key = key.expose_secret();
    link.log.hide(key);
    let value = if header == AUTHORIZATION { bearer(key) } else { secret_header(key) };
    Ok(Credential::Key { header, value: value.ok_or_else(|| link.wording().malformed_key())? })
}

pub fn bearer(token: &str) -> Option<HeaderValue> {
    secret_header(&format!("Bearer {token}"))
}

pub fn secret_header(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok()?;
    value.set_sensitive(true);
    Some(value)
}
