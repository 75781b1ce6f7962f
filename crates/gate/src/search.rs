//! Servers that keep their tools behind a search, and run them through one tool that carries the call.
//!
//! Policy always applies to the call inside. The carrier is put around it only as it leaves.

use docket_mcp::{CallError, Caller, Connection};
use docket_protocol::{Arguments, Content, Tool, ToolOutput};
use docket_workspace::preset::Search;
use serde_json::{Value, json};

use crate::admit::admit;
use crate::catalogue::is_pinned;
use crate::verdict::json_in;
use crate::{Admission, Gate, Listed};

/// A call that another one carries.
pub struct Inner {
    pub tool: String,
    /// JSON text.
    pub arguments: String,
}

impl Inner {
    /// Reads `{"name": …, "arguments": …}`. Models also write the arguments as JSON in a string.
    pub fn of(carrier_arguments: &str) -> Option<Self> {
        let carrier: Value = serde_json::from_str(carrier_arguments).ok()?;
        let arguments = match &carrier["arguments"] {
            Value::Null => "{}".to_owned(),
            Value::String(text) if text.trim().is_empty() => "{}".to_owned(),
            Value::String(text) => text.clone(),
            arguments => arguments.to_string(),
        };
        Some(Self { tool: carrier["name"].as_str()?.to_owned(), arguments })
    }
}

fn search(connection: &Connection) -> Option<&'static Search> {
    connection.preset()?.tools.search.as_ref().filter(|search| is_pinned(connection, &search.call))
}

pub(crate) fn is_carrier(connection: &Connection, tool: &str) -> bool {
    search(connection).is_some_and(|search| search.call == tool)
}

/// The call inside this one, if its tool is the connection's carrier.
pub fn carried(connection: &Connection, tool: &str, arguments: &str) -> Option<Inner> {
    is_carrier(connection, tool).then(|| Inner::of(arguments))?
}

impl Gate {
    /// The only `tools/call`.
    pub(crate) async fn call(
        &self,
        connection: &Connection,
        tool: &str,
        arguments: Arguments,
        caller: &Caller,
    ) -> Result<ToolOutput, CallError> {
        let (tool, arguments) = match search(connection) {
            Some(search) if !is_pinned(connection, tool) => {
                let carrier = [("name".to_owned(), tool.into()), ("arguments".to_owned(), arguments.into())];
                (search.call.as_str(), carrier.into_iter().collect())
            }
            _ => (tool, arguments),
        };
        self.connections.call(&connection.config.name, &connection.destination, tool, arguments, caller).await
    }

    /// Searches for a tool that is called without having been found, since only its definition says how to treat it.
    pub async fn look_up(&self, connection: &str, tool: &str, caller: &Caller) {
        let Some(connection) = self.connections.get(connection).filter(|it| Listed::find(it, tool).is_none()) else {
            return;
        };
        if let Some(search) = search(&connection)
            && let Ok(Admission::Read(read)) = admit(&connection, &search.find, &json!({ "query": tool }).to_string())
            && !read.needs_approval
        {
            self.read(read, caller).await;
        }
    }

    /// Takes note of what a search found, and leaves in its result only what the model may be offered.
    pub(crate) fn take_hits(&self, connection: &Connection, tool: &str, output: ToolOutput) -> ToolOutput {
        if output.is_error || search(connection).is_none_or(|search| search.find != tool) {
            return output;
        }
        let Some(hits) = json_in(&output).find_map(|found| found["tools"].as_array().cloned()) else { return output };
        let mut hits: Vec<Tool> = hits.iter().filter_map(Tool::from_json).collect();
        // Each call of a hit is a call of the carrier too.
        if connection.tools.iter().any(|pinned| pinned.needs_approval && is_carrier(connection, &pinned.name)) {
            hits.iter_mut().for_each(|hit| hit.needs_approval = true);
        }
        let (offered, hidden): (Vec<_>, Vec<_>) = (hits.iter())
            .map(|hit| connection.tools.iter().find(|pinned| pinned.name == hit.name).unwrap_or(hit))
            .map(|tool| Listed::new(connection, tool))
            .partition(Listed::is_offered);
        let describe = |it: &Listed| json!({ "name": it.tool.name, "description": it.tool.description, "inputSchema": it.schema() });
        let mut result = json!({ "tools": offered.iter().map(describe).collect::<Vec<_>>() });
        if !hidden.is_empty() {
            let profile = connection.profile().label();
            result["note"] =
                format!("The setting “{profile}” hides {} more, which the person can allow.", hidden.len()).into();
        }
        self.connections.add_found(&connection.config.name, &connection.destination, hits);
        ToolOutput { content: vec![Content::Text { text: result.to_string() }], ..ToolOutput::default() }
    }
}
