use docket_mcp::Connection;
use docket_protocol::{Profile, Tool, ToolClass};
use docket_workspace::preset::Unlisted;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::alias::hex;
use crate::class::least_profile;
use crate::{alias, classify, scrub_schema};

/// One of a connection's tools, as policy sees it.
pub struct Listed<'a> {
    pub connection: &'a Connection,
    pub tool: &'a Tool,
    pub class: ToolClass,
    /// The lowest profile that offers it.
    pub needs: Profile,
}

impl<'a> Listed<'a> {
    pub fn find(connection: &'a Connection, name: &str) -> Option<Self> {
        let tool = connection.tools.iter().chain(&*connection.found).find(|tool| tool.name == name)?;
        Some(Self::new(connection, tool))
    }

    pub(crate) fn new(connection: &'a Connection, tool: &'a Tool) -> Self {
        let preset = connection.preset();
        let marked = connection.config.read_mark(&tool.name).is_some()
            && (connection.policy.allows_any_read_mark() || classify(tool, false, preset) == ToolClass::LikelyRead);
        let class = match classify(tool, marked, preset) {
            _ if connection.config.recipes.iter().any(|recipe| recipe.deletes_with(&tool.name)) => ToolClass::Delete,
            class => class,
        };
        let hidden = preset.is_some_and(|it| it.tools.unlisted == Unlisted::Hidden && it.class(&tool.name).is_none());
        Self { connection, tool, class, needs: if hidden { Profile::Full } else { least_profile(class) } }
    }

    pub fn alias(&self) -> String {
        alias(&self.connection.config.name, &self.tool.name)
    }

    /// Whether or not the person has yet confirmed that.
    pub fn reads(&self) -> bool {
        matches!(self.class, ToolClass::Read | ToolClass::LikelyRead)
    }

    pub fn is_offered(&self) -> bool {
        self.connection.profile() >= self.needs
    }

    /// Whether the server lists it, rather than keeping it behind its search.
    pub fn is_pinned(&self) -> bool {
        is_pinned(self.connection, &self.tool.name)
    }

    /// Whether it only carries calls of other tools.
    pub fn is_carrier(&self) -> bool {
        crate::search::is_carrier(self.connection, &self.tool.name)
    }

    pub fn is_marked_as_read(&self) -> bool {
        self.class == ToolClass::Read && self.connection.config.read_mark(&self.tool.name).is_some()
    }

    /// The schema that the model sees and that its arguments must fit.
    pub fn schema(&self) -> Value {
        let mut schema = scrub_schema(&self.tool.input_schema, &scrubbed_names(self.connection));
        if let Value::Object(schema) = &mut schema
            && self.connection.preset().is_some_and(|it| it.tools.free_form.contains(&self.tool.name))
        {
            schema.insert("additionalProperties".into(), true.into());
        }
        schema
    }

    pub(crate) fn is_destructive(&self) -> bool {
        self.class == ToolClass::Delete || self.tool.destructive_hint == Some(true)
    }

    /// The preset's confirmation flags that this tool takes. A server may refuse one that it does not know.
    pub(crate) fn confirmations(&self) -> Vec<String> {
        let flags = self.connection.preset().into_iter().flat_map(|preset| &preset.tools.confirmations);
        flags.filter(|flag| self.tool.input_schema["properties"].get(flag).is_some()).cloned().collect()
    }

    /// The digest of its definition, unless every one of its calls must be reviewed.
    pub(crate) fn allowable(&self) -> Option<String> {
        if self.is_destructive() || self.tool.needs_approval || !self.confirmations().is_empty() {
            return None;
        }
        let mut definition = serde_json::to_value(self.tool).expect("a tool is JSON");
        definition.sort_all_objects();
        Some(hex(&Sha256::digest(definition.to_string())))
    }
}

pub(crate) fn is_pinned(connection: &Connection, tool: &str) -> bool {
    connection.tools.iter().any(|pinned| pinned.name == tool)
}

/// The arguments that the model may never set.
pub fn scrubbed_names(connection: &Connection) -> Vec<String> {
    let presets = connection.preset().into_iter().flat_map(|it| it.tools.scrub.iter().chain(&it.tools.confirmations));
    connection.config.scrub.iter().chain(presets).cloned().collect()
}

/// Sorted by name, which keeps the start of a request the same for the provider's cache.
pub fn catalogue(connection: &Connection) -> Vec<Listed<'_>> {
    let mut tools: Vec<&Tool> = connection.tools.iter().chain(&*connection.found).collect();
    tools.sort_by_key(|tool| &tool.name);
    tools.dedup_by_key(|tool| &tool.name);
    tools.into_iter().map(|tool| Listed::new(connection, tool)).collect()
}
