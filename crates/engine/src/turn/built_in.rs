//! The tools that Docket itself offers. Whatever they do at a service, they do through the gate.

use bm25::{Document, Language, SearchEngineBuilder};
use docket_gate::Listed;
use docket_gate::record::Draft;
use docket_model::ToolSpec;
use docket_protocol::{Arguments, Content, Fate, Timestamp, ToolCall, ToolOutput};
use docket_workspace::Skill;
use heck::ToTitleCase;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::history::READ_MORE;

pub(super) const LOAD_SKILL: &str = "load_skill";
pub(super) const FIND_TOOLS: &str = "find_tools";
pub(super) const USE_TOOL: &str = "use_tool";
pub(super) const REPLACE_TEXT: &str = "replace_text";
pub(super) const LIST_CHANGES: &str = "list_changes";
pub(super) const UNDO_CHANGES: &str = "undo_changes";
pub(super) const PREPARE_BRIEFING: &str = "prepare_briefing";
pub(super) const AUDIT_RECORDS: &str = "audit_records";
pub(super) const SHOW_TABLE: &str = "show_table";
pub(super) const ALL: [&str; 10] = [
    READ_MORE,
    AUDIT_RECORDS,
    SHOW_TABLE,
    PREPARE_BRIEFING,
    LOAD_SKILL,
    FIND_TOOLS,
    USE_TOOL,
    REPLACE_TEXT,
    LIST_CHANGES,
    UNDO_CHANGES,
];
const TOOLS_FOUND: usize = 8;

/// What a built-in tool has drawn up for review.
pub(super) struct Drawn {
    pub drafts: Vec<Draft>,
    /// For the person.
    pub remarks: Vec<String>,
    /// For the model: an object, to which the history adds what became of the drafts.
    pub report: Value,
}

pub(super) fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    ToolSpec::new(name, description, &schema).expect("a built-in tool is sound")
}

pub(super) fn skill_tool() -> ToolSpec {
    let description = "Gives the steps of one of this workspace's skills. Follow them.";
    spec(LOAD_SKILL, description, json!({ "skill_name": { "type": "string" } }), &["skill_name"])
}

pub(super) fn search_tools() -> [ToolSpec; 2] {
    let query = json!({ "query": { "type": "string", "description": "A tool's name, or a few words on the job." } });
    let call = json!({ "name": { "type": "string" }, "arguments": { "type": "object", "additionalProperties": true } });
    [
        spec(
            FIND_TOOLS,
            "Searches the tools that are not listed here, and gives their names and schemas.",
            query,
            &["query"],
        ),
        spec(USE_TOOL, "Calls a tool that find_tools gave, with arguments that fit its schema.", call, &["name"]),
    ]
}

/// The arguments of a call. Models write `null` for what they leave out.
pub(super) fn request<T: DeserializeOwned>(call: &ToolCall) -> Result<T, String> {
    let misfit = |error: serde_json::Error| format!("The arguments do not fit: {error}.");
    let mut arguments: Arguments = serde_json::from_str(&call.arguments).map_err(misfit)?;
    arguments.retain(|_, value| !value.is_null());
    serde_json::from_value(arguments.into()).map_err(misfit)
}

pub(super) fn text_argument(call: &ToolCall, name: &str) -> String {
    let arguments: Value = serde_json::from_str(&call.arguments).unwrap_or_default();
    arguments[name].as_str().unwrap_or_default().trim().to_owned()
}

pub(super) fn answered(output: ToolOutput, started_at: Timestamp) -> Fate {
    Fate::Answered { output, scrubbed: Vec::new(), sources: Vec::new(), started_at }
}

pub(super) fn answer(text: String) -> ToolOutput {
    ToolOutput { content: vec![Content::Text { text }], ..ToolOutput::default() }
}

pub(super) fn load_skill(call: &ToolCall, skills: &[Skill]) -> ToolOutput {
    let wanted = text_argument(call, "skill_name");
    match skills.iter().find(|skill| skill.name.eq_ignore_ascii_case(&wanted)) {
        Some(skill) => answer(skill.body.clone()),
        None => {
            let names: Vec<&str> = skills.iter().map(|skill| skill.name.as_str()).collect();
            ToolOutput::error(format!("There is no skill called {wanted:?}. There are: {}.", names.join(", ")))
        }
    }
}

/// A tool that is named exactly comes first. The others are ranked by their words.
pub(super) fn find_tools(call: &ToolCall, offered: &[Listed]) -> ToolOutput {
    let query = text_argument(call, "query");
    let words = |(index, listed): (usize, &Listed)| {
        let (name, service) = (listed.tool.name.to_title_case(), listed.connection.title());
        // The name counts twice.
        Document::new(index, format!("{name} {name} {service} {}", listed.tool.description))
    };
    let engine = SearchEngineBuilder::<usize>::with_documents(Language::English, offered.iter().enumerate().map(words));
    let mut ranked = engine.build().search(&query.to_title_case(), offered.len());
    // Equal scores come in no fixed order.
    ranked.sort_by(|one, other| other.score.total_cmp(&one.score).then(one.document.id.cmp(&other.document.id)));

    let is_named = |listed: &&Listed| listed.tool.name == query || listed.alias() == query;
    let others = ranked.iter().map(|hit| &offered[hit.document.id]).filter(|listed| !is_named(listed));
    let describe =
        |it: &Listed| json!({ "name": it.alias(), "description": it.tool.description, "inputSchema": it.schema() });
    let tools: Vec<Value> = offered.iter().filter(is_named).chain(others).take(TOOLS_FOUND).map(describe).collect();
    answer(json!({ "tools": tools }).to_string())
}
