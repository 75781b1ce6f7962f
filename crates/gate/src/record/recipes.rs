//! Which recipe a tool has, and which tools can edit a record.

use docket_mcp::Connection;
use docket_protocol::{Recipe, RecipeKind, ToolClass};

use super::pairs;
use crate::{Listed, catalogue};

/// The workspace's own comes first, then the preset's, then what the schemas show.
pub(crate) fn recipe_for(connection: &Connection, tool: &str) -> Option<Recipe> {
    let presets = connection.preset().into_iter().flat_map(|preset| &preset.recipes);
    let stated =
        connection.config.recipes.iter().chain(presets).find(|recipe| recipe.tools.iter().any(|it| it == tool));
    let worked_out =
        || pairs::work_out(Listed::find(connection, tool)?.tool, connection.tools.iter().chain(&*connection.found));
    stated.cloned().or_else(worked_out)
}

/// A recipe reads unasked, so only through a tool that is known to read and needs no approval.
pub(super) fn reads_unasked(connection: &Connection, tool: &str) -> bool {
    Listed::find(connection, tool).is_some_and(|it| it.class == ToolClass::Read && !it.tool.needs_approval)
}

/// The read that would check this write, if only the person had confirmed that it reads.
pub fn unconfirmed_read<'a>(connection: &'a Connection, write: &str) -> Option<Listed<'a>> {
    let recipe = recipe_for(connection, write).filter(|it| it.kind != RecipeKind::Create)?;
    Listed::find(connection, &recipe.read).filter(|it| it.class == ToolClass::LikelyRead && !it.tool.needs_approval)
}

/// A tool that updates a record which Docket can read. The profile may or may not offer it.
pub struct Editor<'a> {
    pub listed: Listed<'a>,
    pub recipe: Recipe,
}

impl<'a> Editor<'a> {
    pub fn all(connection: &'a Connection) -> impl Iterator<Item = Self> {
        let writes = catalogue(connection).into_iter().filter(|it| it.class != ToolClass::Read);
        writes.filter_map(|listed| {
            let recipe = recipe_for(connection, &listed.tool.name)?;
            (recipe.kind == RecipeKind::Update && reads_unasked(connection, &recipe.read))
                .then_some(Self { listed, recipe })
        })
    }

    /// For a record that `read` gave. The best is one that is offered, and needs nothing but its key and new values.
    pub fn of_read(connection: &'a Connection, read: &str) -> Option<Self> {
        Self::all(connection).filter(|it| it.recipe.read == read).min_by_key(|it| !it.takes_a_form())
    }

    pub fn takes_a_form(&self) -> bool {
        let is_key = |name: &str| self.recipe.key.values().any(|key| name == key);
        let needs_no_more = |holder: &String| pairs::required(self.listed.tool).all(|it| it == holder || is_key(it));
        self.listed.is_offered() && self.recipe.values.as_ref().is_none_or(needs_no_more)
    }
}
