//! The person's name as dispatch spells it. It is kept with their conversations, and never in the workspace's files.

use docket_mcp::Connection;
use docket_protocol::{Operator, Problem, Recipe};
use docket_store::{Setting, Store};

use super::wording;
use crate::Engine;

const MOST_CHARACTERS: usize = 100;

pub(crate) fn name(store: &Store) -> Result<Option<String>, Problem> {
    Ok(store.setting(Setting::OperatorName)?.filter(|name| !name.is_empty()))
}

pub(crate) fn checked(name: &str) -> Result<&str, Problem> {
    let name = name.trim();
    let is_name = name.chars().count() <= MOST_CHARACTERS && !name.contains(char::is_control);
    if is_name { Ok(name) } else { Err(wording::not_a_name(MOST_CHARACTERS)) }
}

pub(crate) fn keep_name(store: &Store, name: &str) -> Result<(), Problem> {
    Ok(store.set_setting(Setting::OperatorName, checked(name)?)?)
}

/// A preset serves many services, so its recipe counts only where the service has that tool.
pub(crate) fn briefing_recipe(connection: &Connection) -> Option<&Recipe> {
    let has_tool =
        |recipe: &&Recipe| connection.tools.iter().chain(&*connection.found).any(|it| recipe.tools.contains(&it.name));
    let of_preset = connection.preset().into_iter().flat_map(|preset| &preset.recipes);
    let own = connection.config.recipes.iter().find(|it| it.briefing.is_some());
    own.or_else(|| of_preset.filter(|it| it.briefing.is_some()).find(has_tool)).filter(|_| !connection.config.disabled)
}

impl Engine {
    /// A store that fails is reported by the next turn.
    pub(crate) fn operator(&self) -> Option<Operator> {
        let connections = self.known_connections();
        let example = connections.iter().find_map(briefing_recipe)?.briefing.as_ref()?.example.clone();
        let given = self.0.store.setting(Setting::OperatorName).unwrap_or_default();
        Some(Operator { asked: given.is_some(), name: given.filter(|name| !name.is_empty()), example })
    }
}
