//! Edits the models in `docket.toml`. A new file gets no id, because the folder already goes by its path.

use std::path::Path;

use docket_protocol::{ModelForm, Problem, ProviderKind};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::{filled, rewrite};
use crate::connections::check_name;
use crate::file::SETTINGS;
use crate::node::{same_key, start, word_for};
use crate::problems::{self, Fault};
use crate::settings::{self, APIS, CONTEXT, MAX_ENTRIES, MODELS, PROVIDERS};
use crate::{ModelConfig, address, masking};

/// Adds a model, or replaces the one named `previous`.
pub fn save_model(root: &Path, previous: Option<&str>, name: &str, form: &ModelForm) -> Result<(), Problem> {
    let (name, endpoint, model) = (name.trim(), form.endpoint.trim(), form.model.trim());
    check(name, form.provider, endpoint, model).map_err(problems::refused_form)?;
    if form.context.is_some_and(|tokens| !(CONTEXT.0..=CONTEXT.1).contains(&tokens.into())) {
        return Err(problems::refused_form(Fault::OutOfRange("context".to_owned(), CONTEXT.0, CONTEXT.1)));
    }
    edit(root, |models, sound| {
        if previous != Some(name) && models.contains_key(name) {
            return Err(problems::refused_form(Fault::NameTaken(name.to_owned())));
        }
        if previous.is_none() && models.len() >= MAX_ENTRIES {
            return Err(problems::refused_form(Fault::TooMany(MODELS, MAX_ENTRIES)));
        }
        let before = previous.map(|previous| find(sound, previous)).transpose()?;
        if previous != Some(name) {
            let entry = previous.and_then(|previous| models.remove(previous));
            models.insert(name, entry.unwrap_or_else(toml_edit::table));
        }
        let values = models.get_mut(name).and_then(Item::as_table_like_mut).expect("a sound model is a table");
        // A key belongs to an origin, and so does the claim that a script answers there.
        if before.is_some_and(|before| !address::same_origin(&before.form.endpoint, endpoint)) {
            set(values, "key_variable", None);
            set(values, "scripted", None);
        }
        set(values, "provider", word_for(&PROVIDERS, form.provider));
        set(values, "endpoint", Some(endpoint));
        set(values, "model", Some(model).filter(|model| !model.is_empty()));
        set(values, "api_version", filled(&form.api_version));
        set(values, "api", form.api.and_then(|api| word_for(&APIS, api)));
        set_value(values, "context", form.context.map(|tokens| i64::from(tokens).into()));
        if before.and_then(|before| before.form.entra.as_ref()) != form.entra.as_ref() {
            let entra = form.entra.clone().unwrap_or_default();
            set(values, "auth", form.entra.as_ref().map(|_| "azure"));
            set(values, "tenant_id", filled(&entra.tenant_id));
            set(values, "client_id", filled(&entra.client_id));
            set_value(values, "managed_identity", entra.managed_identity.then(|| true.into()));
            set(values, "scope", filled(&entra.scope));
        }
        Ok(())
    })
}

pub fn remove_model(root: &Path, name: &str) -> Result<(), Problem> {
    edit(root, |models, sound| find(sound, name).map(|_| drop(models.remove(name))))
}

fn check(name: &str, provider: ProviderKind, endpoint: &str, model: &str) -> Result<(), Fault> {
    masking::check(endpoint)?;
    address::check_endpoint(endpoint)?;
    if model.is_empty() && address::implied_model(provider, endpoint).is_none() {
        return Err(Fault::Missing("model"));
    }
    check_name(name)
}

fn find<'a>(sound: &'a [ModelConfig], name: &str) -> Result<&'a ModelConfig, Problem> {
    sound.iter().find(|model| model.name == name).ok_or_else(|| problems::no_longer_there(SETTINGS, name))
}

fn edit(
    root: &Path,
    change: impl FnOnce(&mut dyn TableLike, &[ModelConfig]) -> Result<(), Problem>,
) -> Result<(), Problem> {
    rewrite(root, SETTINGS, |text| {
        let sound = settings::parse(text)?.models;
        let mut document = text
            .parse::<DocumentMut>()
            .map_err(|error| problems::broken_syntax(SETTINGS, text, start(error.span()), error.message()))?;
        let key = spelling(document.as_table(), MODELS);
        if !document.get(&key).is_some_and(Item::is_table_like) {
            let mut models = Table::new();
            models.set_implicit(true);
            document.insert(&key, Item::Table(models));
        }
        change(document[&key].as_table_like_mut().expect("it was just made a table"), &sound)?;
        Ok(document.to_string())
    })
}

/// The key as this table spells it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(other, _)| other).find(|other| same_key(other, key)).unwrap_or(key).to_owned()
}

fn set(table: &mut dyn TableLike, key: &str, text: Option<&str>) {
    set_value(table, key, text.map(Value::from));
}

fn set_value(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    let key = spelling(table, key);
    match (table.get_mut(&key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(mut new)) => {
            // The decor holds the comment at the end of the line.
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(&key, Item::Value(new))),
        (_, None) => drop(table.remove(&key)),
    }
}
