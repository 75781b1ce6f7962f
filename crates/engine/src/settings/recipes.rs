//! Holding a workspace's recipes against the tools that their service lists.

use std::collections::BTreeSet;

use docket_gate::{Listed, catalogue};
use docket_protocol::{ConnectionState, Problem, Recipe};

use crate::Engine;

impl Engine {
    /// `None` where there is nothing to compare: no recipe file, no connection, or tools behind a search.
    pub fn check_recipes(&self, connection: &str) -> Option<Result<(), Problem>> {
        let connection = self.0.connections.get(connection).filter(|it| it.state == ConnectionState::Connected)?;
        // A file's `link` brings in the preset's recipes, which may be for more tools than one service has.
        let presets = || connection.preset().into_iter().flat_map(|preset| &preset.recipes);
        let is_own =
            |recipe: &&Recipe| presets().all(|it| Recipe { link: recipe.link.clone(), ..it.clone() } != **recipe);
        let mut named: BTreeSet<&String> = connection.config.recipes.iter().filter(is_own).flat_map(tools_of).collect();
        let listed = catalogue(&connection);
        if named.is_empty() || listed.iter().any(Listed::is_carrier) {
            return None;
        }
        named.retain(|name| listed.iter().all(|it| it.tool.name != **name));
        let missing: Vec<String> = named.iter().map(|name| format!("“{name}”")).collect();
        Some(if missing.is_empty() {
            Ok(())
        } else {
            Err(Problem::setup(
                format!("The recipes name tools that “{}” does not have: {}.", connection.title(), missing.join(", ")),
                "Correct the names in the workspace's recipes folder, or ask for access to these tools.",
            ))
        })
    }
}

fn tools_of(recipe: &Recipe) -> impl Iterator<Item = &String> {
    let briefing = recipe.briefing.iter().flat_map(|plan| {
        [&plan.list].into_iter().chain(plan.parts.iter().map(|it| &it.stock)).chain(&plan.procedures).chain(&plan.also)
    });
    (recipe.tools.iter().chain([&recipe.read]).chain(&recipe.delete))
        .chain(recipe.everywhere.iter().map(|listing| &listing.read))
        .chain(briefing.map(|lookup| &lookup.read))
}
