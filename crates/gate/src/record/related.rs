//! The other records that a change is judged by: the source of a translation, the parent of something new, and what
//! its ids stand for.

use std::collections::BTreeMap;

use docket_mcp::Caller;
use docket_protocol::*;
use serde_json::Value;
use tokio::time::timeout;

use super::blanks::filled;
use super::everywhere::end_early;
use super::snapshot::{at, each, snapshot};
use super::{WEAK_SIGNAL, as_text};
use crate::Gate;

/// The key of the record that this one is translated from. `None` if it is that record itself.
fn source_key(Tracking { recipe, key, .. }: &Tracking) -> Option<Arguments> {
    let is_other = |(name, source): (&String, &String)| {
        key.get(name).and_then(Value::as_str).is_some_and(|own| !own.eq_ignore_ascii_case(source))
    };
    let source = recipe.source.iter().map(|(name, value)| (name.clone(), Value::from(value.as_str())));
    recipe.source.iter().any(is_other).then(|| key.clone().into_iter().chain(source).collect())
}

/// The records under `record` that have the name which the write gives its new one.
fn namesakes<'a>(parent: &Parent, write: &Write, record: &'a Value) -> Option<Vec<&'a Value>> {
    let named_by = parent.named_by.as_ref()?;
    let name = as_text(write.arguments.get(named_by)?).to_lowercase();
    let children = at(record, parent.children.as_ref()?)?.as_array()?;
    Some(children.iter().filter(|it| at(it, named_by).is_some_and(|own| as_text(own).to_lowercase() == name)).collect())
}

impl Gate {
    /// `None` where the recipe names no such record, or it cannot be read in good time.
    pub(super) async fn related(&self, write: &Write, tracking: &Tracking, caller: &Caller) -> Option<Related> {
        let recipe = &tracking.recipe;
        let Some(parent) = &recipe.parent else {
            let source = self.read_beside(write, &recipe.read, &source_key(tracking)?, caller).await?;
            return Some(Related::Source(snapshot(recipe, &write.arguments, &source, Timestamp::now()).values));
        };
        let record = self.read_parent(write, recipe, caller).await?;
        let shown = parent.show.as_ref().and_then(|path| at(&record, path)).map(as_text);
        Some(Related::Parent {
            shown: shown.or_else(|| snapshot(recipe, &write.arguments, &record, Timestamp::now()).name)?,
            is_name_taken: namesakes(parent, write, &record).is_some_and(|found| !found.is_empty()),
            siblings: self.siblings(write, parent, caller).await,
        })
    }

    /// What a create whose answer was lost has made: the one record of its name, where there was none just before.
    pub(super) async fn look_up_made(&self, write: &Write, tracking: &Tracking, caller: &Caller) -> Option<Value> {
        let Some(Related::Parent { is_name_taken: false, .. }) = tracking.related else { return None };
        let parent = tracking.recipe.parent.as_ref().filter(|parent| parent.children.is_some())?;
        let record = self.read_parent(write, &tracking.recipe, caller).await?;
        match namesakes(parent, write, &record)?.as_slice() {
            [made] => Some((*made).clone()),
            _ => None,
        }
    }

    /// The tracking of the one record that has come under the parent since just before the write left.
    pub(super) async fn newcomer(&self, write: &Write, tracking: &Tracking, caller: &Caller) -> Option<Tracking> {
        let Some(Related::Parent { siblings: Some(before), .. }) = &tracking.related else { return None };
        let parent = tracking.recipe.parent.as_ref()?;
        let mut new = self.siblings(write, parent, caller).await?;
        new.retain(|key| !before.contains(key));
        let [key] = <[Value; 1]>::try_from(new).ok()?;
        let mut whole = tracking.clone();
        whole.key.insert(parent.siblings.as_ref()?.gives.clone(), key);
        Some(whole)
    }

    /// An id that cannot be looked up is left out, and the review shows it as it is.
    pub(super) async fn names_of_ids(
        &self,
        write: &Write,
        recipe: &Recipe,
        caller: &Caller,
    ) -> BTreeMap<String, (String, String)> {
        let (mut names, arguments) = (BTreeMap::new(), Value::from(write.arguments.clone()));
        for (argument, Lookup { label, read, with }) in &recipe.ids {
            if let Some(Value::Object(key)) = filled(&with.clone().into(), &arguments)
                && let Some(record) = self.read_beside(write, read, &key, caller).await
                && let Some(name) = at(&record, "name").and_then(Value::as_str).filter(|it| !it.trim().is_empty())
            {
                names.insert(argument.clone(), (label.clone(), name.to_owned()));
            }
        }
        names
    }

    /// `None` unless the list is whole: one that it left out would later pass for new.
    async fn siblings(&self, write: &Write, parent: &Parent, caller: &Caller) -> Option<Vec<Value>> {
        let listing = parent.siblings.as_ref()?;
        let given = |(name, from): (&String, &String)| Some((name.clone(), write.arguments.get(from)?.clone()));
        let arguments: Arguments = listing.with.iter().filter_map(given).collect();
        let connection = self.connection_of(write).ok()?;
        let pages = timeout(WEAK_SIGNAL, self.pages(&connection, listing, &arguments, caller)).await.ok()?.ok()?;
        (!end_early(&pages)).then(|| pages.iter().flat_map(|page| each(&page.answer, &listing.each)).cloned().collect())
    }

    async fn read_parent(&self, write: &Write, recipe: &Recipe, caller: &Caller) -> Option<Value> {
        let value = |(name, from): (&String, &String)| Some((name.clone(), write.arguments.get(from)?.clone()));
        let key: Arguments = recipe.parent.as_ref()?.key.iter().map(value).collect::<Option<_>>()?;
        self.read_beside(write, &recipe.read, &key, caller).await
    }

    async fn read_beside(&self, write: &Write, read: &str, key: &Arguments, caller: &Caller) -> Option<Value> {
        timeout(WEAK_SIGNAL, self.fetch_for(write, read, key, caller)).await.ok()?.ok()
    }
}
