//! The other record that a change is judged by: the source of a translation, or the parent of something new.

use docket_mcp::Caller;
use docket_protocol::*;
use serde_json::Value;
use tokio::time::timeout;

use super::snapshot::{at, snapshot};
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
            let source = self.read_beside(write, recipe, &source_key(tracking)?, caller).await?;
            return Some(Related::Source(snapshot(recipe, &write.arguments, &source, Timestamp::now()).values));
        };
        let record = self.read_parent(write, recipe, caller).await?;
        let shown = parent.show.as_ref().and_then(|path| at(&record, path)).map(as_text);
        Some(Related::Parent {
            shown: shown.or_else(|| snapshot(recipe, &write.arguments, &record, Timestamp::now()).name)?,
            is_name_taken: namesakes(parent, write, &record).is_some_and(|found| !found.is_empty()),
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

    async fn read_parent(&self, write: &Write, recipe: &Recipe, caller: &Caller) -> Option<Value> {
        let value = |(name, from): (&String, &String)| Some((name.clone(), write.arguments.get(from)?.clone()));
        let key: Arguments = recipe.parent.as_ref()?.key.iter().map(value).collect::<Option<_>>()?;
        self.read_beside(write, recipe, &key, caller).await
    }

    /// Reads where the write goes, and as the one who made it.
    async fn read_beside(&self, write: &Write, recipe: &Recipe, key: &Arguments, caller: &Caller) -> Option<Value> {
        let mut connection = self.connection(&write.connection).ok()?;
        (connection.destination, connection.account) = (write.destination.clone(), write.account.clone());
        timeout(WEAK_SIGNAL, self.fetch(&connection, &recipe.read, key, caller)).await.ok()?.ok()
    }
}
