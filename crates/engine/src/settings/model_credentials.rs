//! A model's key or Microsoft sign-in, and the consent to send it.

use std::sync::Arc;

use async_trait::async_trait;
use docket_auth::{AuthError, AzureRequest, AzureSignIn, SecretName};
use docket_model::{Credential, Endpoint, Provider, Tokens};
use docket_protocol::{Consent, ModelForm, ModelSource, Problem, Remedy};
use secrecy::{ExposeSecret, SecretString};

use super::models::Model;
use crate::{Engine, lock, wording};

/// A model's origin and name. A key belongs to an origin, so it never follows a model to another.
pub(super) type Slot = (String, String);

pub(super) struct Used {
    form: ModelForm,
    /// The key, or the variables that a token depends on.
    inputs: Vec<Option<String>>,
    provider: Arc<Provider>,
}

struct ModelTokens {
    model: String,
    sign_in: AzureSignIn,
}

impl ModelTokens {
    fn required(&self, token: Result<Option<SecretString>, AuthError>) -> Result<SecretString, Problem> {
        token.map_err(|error| self.problem(&error))?.ok_or_else(|| wording::model_needs_sign_in(&self.model))
    }

    /// The sign-in words its buttons for a connection.
    fn problem(&self, error: &AuthError) -> Problem {
        let problem = error.problem(&self.model);
        match problem.remedy {
            Some(Remedy::SignIn { .. }) => problem.with_remedy(Remedy::SignInModel { model: self.model.clone() }),
            Some(Remedy::ConnectionSettings { .. }) => problem.with_remedy(Remedy::ModelSettings),
            _ => problem,
        }
    }

    async fn needs_browser(&self) -> bool {
        self.sign_in.uses_browser() && !self.sign_in.is_signed_in().await
    }
}

#[async_trait]
impl Tokens for ModelTokens {
    async fn token(&self) -> Result<SecretString, Problem> {
        self.required(self.sign_in.token().await)
    }

    async fn after_rejection(&self, rejected: &SecretString) -> Result<SecretString, Problem> {
        self.required(self.sign_in.after_rejection(rejected).await)
    }
}

pub(super) fn typed(key: Option<String>) -> Option<SecretString> {
    key.as_deref().map(str::trim).filter(|key| !key.is_empty()).map(Into::into)
}

impl Model {
    pub(super) fn origin(&self) -> Option<String> {
        Endpoint::new(&self.config.form).ok().map(|endpoint| endpoint.origin())
    }

    pub(super) fn slot(&self) -> Option<Slot> {
        Some((self.origin().filter(|_| !self.config.scripted)?, self.config.name.clone()))
    }

    /// The value of its `key_variable`.
    pub(super) fn variable(&self) -> Option<&str> {
        self.home.variables.get(self.config.key_variable.as_ref()?)
    }

    fn key_name(&self) -> Option<SecretName> {
        let (origin, model) = self.slot().filter(|_| self.config.source != ModelSource::Environment)?;
        Some(SecretName::ModelKey { origin, model })
    }
}

impl Engine {
    fn tokens(&self, model: &Model) -> Option<ModelTokens> {
        let (entra, endpoint) = (model.config.form.entra.as_ref()?, Endpoint::new(&model.config.form).ok()?);
        let (name, variables) = (&model.config.name, &model.home.variables);
        let request =
            AzureRequest { name, origin: &endpoint.origin(), scope: endpoint.token_scope(), entra, variables };
        Some(ModelTokens {
            model: name.clone(),
            sign_in: AzureSignIn::new(request, self.0.http.clone(), model.vault.clone()),
        })
    }

    pub(super) async fn find_stored_keys(&self) {
        for model in self.models() {
            // A keychain that fails is reported by the view.
            self.note_stored(&model).await.ok();
        }
        self.announce_workspace();
    }

    pub(super) async fn note_stored(&self, model: &Model) -> Result<(), Problem> {
        let Some(slot) = model.slot() else { return Ok(()) };
        let found = match self.tokens(model) {
            Some(tokens) => tokens.sign_in.is_signed_in().await,
            None => self.stored_key(model).await?.is_some(),
        };
        let mut stored = lock(&self.0.settings.models.stored);
        if found {
            stored.insert(slot)
        } else {
            stored.remove(&slot)
        };
        Ok(())
    }

    pub(super) async fn stored_key(&self, model: &Model) -> Result<Option<SecretString>, Problem> {
        let Some(name) = model.key_name() else { return Ok(None) };
        model.vault.get(&name).await
    }

    pub(super) async fn store_key(&self, model: &Model, key: Option<SecretString>) -> Result<(), Problem> {
        match (model.key_name(), key) {
            (Some(name), Some(key)) => model.vault.set(&name, key).await?,
            (Some(name), None) => model.vault.remove(&name).await?,
            (None, _) => {}
        }
        self.note_stored(model).await
    }

    pub(super) async fn require_consent(&self, model: &Model, variable: Option<String>) -> Result<(), Problem> {
        let (name, origin) = (model.config.name.clone(), Endpoint::new(&model.config.form)?.origin());
        let consent = Consent::Origin { name, origin, variables: variable.into_iter().collect() };
        self.0.consents.require(&consent).await.map_err(|problem| problem.with_remedy(Remedy::TryAgain))
    }

    /// The model's credential, once the person has allowed it to go to the model's origin.
    async fn credential(&self, model: &Model) -> Result<Credential, Problem> {
        if let Some(tokens) = self.tokens(model) {
            self.require_consent(model, None).await?;
            return Ok(Credential::Tokens(Arc::new(tokens)));
        }
        let (key, variable) = match (self.stored_key(model).await?, &model.config.key_variable, model.variable()) {
            (Some(key), ..) => (key, None),
            (None, Some(variable), Some(value)) => (value.into(), Some(variable.clone())),
            (None, Some(variable), None) => return Err(wording::key_variable_unset(&model.config.name, variable)),
            (None, None, _) => return Ok(Credential::None),
        };
        self.require_consent(model, variable).await?;
        Ok(Credential::Key(key))
    }

    /// The person is at the form, so the browser may open. An address that they have just typed needs no consent.
    pub(super) async fn credential_to_test(
        &self,
        model: &Model,
        key: Option<SecretString>,
        address_is_typed: bool,
    ) -> Result<Credential, Problem> {
        let Some(tokens) = self.tokens(model) else {
            return match key {
                Some(key) => Ok(Credential::Key(key)),
                None if address_is_typed => Ok(Credential::None),
                None => self.credential(model).await,
            };
        };
        if !address_is_typed {
            self.require_consent(model, None).await?;
        }
        if tokens.needs_browser().await {
            self.sign_in_with_browser(model).await?;
        }
        tokens.token().await?;
        Ok(Credential::Tokens(Arc::new(tokens)))
    }

    pub(crate) async fn provider(&self, model: &Model) -> Result<Arc<Provider>, Problem> {
        let form = &model.config.form;
        self.check_model(form)?;
        let (endpoint, credential) = (Endpoint::new(form)?, self.credential(model).await?);
        let inputs = match &credential {
            Credential::Key(key) => vec![Some(key.expose_secret().to_owned())],
            _ => AzureSignIn::VARIABLES.iter().map(|name| model.home.variables.get(name).map(str::to_owned)).collect(),
        };
        let mut last_used = lock(&self.0.settings.models.last_used);
        if let Some(used) = last_used.as_ref().filter(|used| (&used.form, &used.inputs) == (form, &inputs)) {
            return Ok(used.provider.clone());
        }
        let provider = Arc::new(Provider::new(self.0.http.clone(), endpoint, credential));
        *last_used = Some(Used { form: form.clone(), inputs, provider: provider.clone() });
        Ok(provider)
    }

    /// Whether a model cannot answer until the person has signed in with the browser.
    pub async fn awaits_sign_in(&self, model: &str) -> bool {
        match self.model(model).ok().and_then(|model| self.tokens(&model)) {
            Some(tokens) => tokens.needs_browser().await,
            None => false,
        }
    }

    pub(super) async fn sign_in_with_browser(&self, model: &Model) -> Result<(), Problem> {
        let tokens = self.tokens(model).filter(|tokens| tokens.sign_in.uses_browser());
        let tokens = tokens.ok_or_else(|| wording::model_has_no_sign_in(&model.config.name))?;
        let cancel = self.0.closing.child_token();
        // An earlier attempt would keep the callback's port.
        std::mem::replace(&mut *lock(&self.0.settings.models.signing_in), cancel.clone()).cancel();
        tokens.sign_in.run(&*self.0.host, &cancel).await.map_err(|error| tokens.problem(&error))?;
        self.sign_in_changed().await;
        Ok(())
    }

    pub(super) async fn end_sign_in(&self, model: &Model) -> Result<(), Problem> {
        if let Some(tokens) = self.tokens(model) {
            tokens.sign_in.sign_out().await.map_err(|error| tokens.problem(&error))?;
            self.sign_in_changed().await;
        }
        Ok(())
    }

    async fn sign_in_changed(&self) {
        *lock(&self.0.settings.models.last_used) = None;
        self.find_stored_keys().await;
    }
}
