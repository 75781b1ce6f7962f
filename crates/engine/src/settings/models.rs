//! The models on offer, and which one answers.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use docket_auth::Vault;
use docket_model::{Endpoint, LOCAL_SERVERS, Provider, find_local};
use docket_protocol::*;
use docket_store::Setting;
use docket_workspace::{ModelConfig, Workspace, edit};
use tokio_util::sync::CancellationToken;

use super::model_credentials::{Slot, Used, typed};
use crate::{Engine, lock, wording};

#[derive(Default)]
pub(super) struct Models {
    lender: Option<Arc<Workspace>>,
    /// The models that have a stored key or sign-in. A view must not wait for the keychain.
    pub stored: Mutex<HashSet<Slot>>,
    /// Kept between steps, because a provider learns what its deployment refuses, and holds a token.
    pub last_used: Mutex<Option<Used>>,
    pub signing_in: Mutex<CancellationToken>,
}

pub(crate) struct Model {
    pub config: ModelConfig,
    /// The workspace whose variables and stored secrets it uses.
    pub home: Arc<Workspace>,
    pub vault: Vault,
}

impl Models {
    pub(super) fn new(lender: Option<Workspace>) -> Self {
        Self { lender: lender.map(Arc::new), ..Self::default() }
    }
}

impl Engine {
    fn model_in(&self, home: &Arc<Workspace>, config: ModelConfig) -> Model {
        Model { config, home: home.clone(), vault: self.0.vault.within(&home.id) }
    }

    /// A model as Settings would save it.
    fn unsaved(&self, name: &str, form: &ModelForm) -> Model {
        let (name, form, source) = (name.to_owned(), form.clone(), ModelSource::Workspace);
        let config = ModelConfig { name, form, key_variable: None, source, scripted: false };
        self.model_in(&self.0.settings.workspace(), config)
    }

    /// Scripted ones last, so that a real model answers wherever there is one.
    pub(super) fn models(&self) -> Vec<Model> {
        let own = self.0.settings.workspace();
        let mut models: Vec<Model> = own.models.iter().map(|config| self.model_in(&own, config.clone())).collect();
        if let Some(lender) = &self.0.settings.models.lender {
            // A remote agent would work on live systems from inside the practice workspace.
            for config in lender.models.iter().filter(|it| !it.scripted && !it.form.provider.is_remote_agent()) {
                if own.models.iter().all(|own| own.name != config.name) {
                    models.push(self.model_in(lender, ModelConfig { source: ModelSource::Borrowed, ..config.clone() }));
                }
            }
        }
        // Nor is one ever the default where there is a choice, since its changes get no review.
        models.sort_by_key(|model| (model.config.scripted, model.config.form.provider.is_remote_agent()));
        models
    }

    pub(super) fn model(&self, name: &str) -> Result<Model, Problem> {
        self.models().into_iter().find(|model| model.config.name == name).ok_or_else(|| wording::no_such_model(name))
    }

    pub(crate) fn active_model(&self) -> Result<Model, Problem> {
        let chosen = self.0.store.setting(Setting::ChosenModel)?.and_then(|name| self.model(&name).ok());
        // One that the policy rules out comes last, and is there to say why nothing answers.
        let candidates = chosen.into_iter().chain(self.models());
        candidates.min_by_key(|model| self.check_model(&model.config.form).is_err()).ok_or_else(wording::no_model)
    }

    pub(super) fn model_views(&self) -> Vec<ModelView> {
        let stored = lock(&self.0.settings.models.stored).clone();
        let view = |model: Model| {
            let has_key = model.variable().is_some() || model.slot().is_some_and(|slot| stored.contains(&slot));
            let form = model.config.shown_form();
            let ModelConfig { name, source, scripted, .. } = model.config;
            ModelView { name, form, source, has_key, scripted }
        };
        self.models().into_iter().map(view).collect()
    }

    /// Whether a message has a model to go to.
    pub fn check_has_model(&self) -> Result<(), Problem> {
        self.active_model().map(drop)
    }

    /// Whether this computer can keep keys and sign-ins between runs.
    pub async fn check_keychain(&self) -> Result<(), Problem> {
        self.0.vault.check().await
    }
}

impl ModelCommands for Engine {
    async fn save_model(
        &self,
        previous: Option<String>,
        form: ModelForm,
        key: Option<String>,
    ) -> Result<String, Problem> {
        let before = previous.as_deref().map(|name| self.model(name)).transpose()?;
        let form = if let Some(before) = &before { before.config.restored(form)? } else { form };
        self.check_model(&form)?;
        let endpoint = Endpoint::new(&form)?;
        let same_origin = before.as_ref().filter(|before| before.origin() == Some(endpoint.origin()));
        let key = match (typed(key), same_origin) {
            _ if form.entra.is_some() => None,
            (None, Some(before)) => self.stored_key(before).await?,
            (key, _) => key,
        };

        // A name that someone chose in the file stays until the model itself changes.
        let kept = before.as_ref().filter(|it| it.config.form.model == form.model).map(|it| it.config.name.clone());
        let taken: HashSet<String> = self.models().into_iter().map(|it| it.config.name).collect();
        let numbered = (2..).map(|number| format!("{} ({number})", endpoint.model()));
        let mut names = kept.into_iter().chain([endpoint.model().to_owned()]).chain(numbered);
        let name = names.find(|name| previous.as_ref() == Some(name) || !taken.contains(name)).expect("endless");

        let model = self.unsaved(&name, &form);
        // An address that came with the file and was left as it is has not been typed.
        if key.is_some() || (form.entra.is_some() && same_origin.is_none()) {
            self.trust_typed_origin(&name, endpoint.origin())?;
        }
        self.store_key(&model, key).await?;
        self.edit(|root| edit::save_model(root, previous.as_deref(), &name, &form))?;
        if let Some(before) = before.filter(|before| before.slot() != model.slot()) {
            self.store_key(&before, None).await?;
        }
        self.note_stored(&model).await?;
        self.choose_model(name.clone()).await?;
        Ok(name)
    }

    async fn try_model(
        &self,
        previous: Option<String>,
        form: ModelForm,
        key: Option<String>,
    ) -> Result<TestReport, Problem> {
        let before = previous.as_deref().map(|name| self.model(name)).transpose()?;
        let form = if let Some(before) = &before { before.config.restored(form)? } else { form };
        let endpoint = match self.check_model(&form).and_then(|()| Endpoint::new(&form)) {
            Ok(endpoint) => endpoint,
            Err(problem) => return Ok(Provider::failed_address(problem)),
        };
        let (model, is_typed) = match before.filter(|before| before.origin() == Some(endpoint.origin())) {
            Some(before) => (Model { config: ModelConfig { form, ..before.config }, ..before }, false),
            None => (self.unsaved(endpoint.model(), &form), true),
        };
        let step = if model.config.form.entra.is_some() { "Sign in" } else { "Find the key" };
        Ok(match self.credential_to_test(&model, typed(key), is_typed).await {
            Ok(credential) => Provider::new(self.0.http.clone(), endpoint, credential).test().await,
            Err(problem) => TestReport::default().fail(step, problem),
        })
    }

    async fn test_model(&self, name: String) -> Result<TestReport, Problem> {
        let form = self.model(&name)?.config.form;
        self.try_model(Some(name), form, None).await
    }

    async fn remove_model(&self, name: String) -> Result<(), Problem> {
        let model = self.model(&name)?;
        self.edit(|root| edit::remove_model(root, &name))?;
        let shares_sign_in = |other: &Model| other.origin() == model.origin() && other.config.form.entra.is_some();
        if !self.models().iter().any(shares_sign_in) {
            self.end_sign_in(&model).await?;
        }
        self.store_key(&model, None).await
    }

    async fn choose_model(&self, name: String) -> Result<(), Problem> {
        self.check_model(&self.model(&name)?.config.form)?;
        self.0.store.set_setting(Setting::ChosenModel, &name)?;
        self.announce_workspace();
        Ok(())
    }

    async fn sign_in_model(&self, name: String) -> Result<(), Problem> {
        let model = self.model(&name)?;
        self.check_model(&model.config.form)?;
        self.require_consent(&model, None).await?;
        self.sign_in_with_browser(&model).await
    }

    async fn cancel_model_sign_in(&self) -> Result<(), Problem> {
        lock(&self.0.settings.models.signing_in).cancel();
        Ok(())
    }

    async fn sign_out_model(&self, name: String) -> Result<(), Problem> {
        self.end_sign_in(&self.model(&name)?).await
    }

    async fn find_local_models(&self) -> Result<Vec<LocalModel>, Problem> {
        Ok(find_local(&self.0.http, &LOCAL_SERVERS).await)
    }
}
