//! The table of a call, made from its stored result when it is asked for.

use docket_documents::{export_table, list_in, passages, table_of};
use docket_protocol::*;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::turn::makes_table;
use crate::{Engine, view, wording};

/// What a built-in tool stored beside its report.
fn made<'a>(call: &ToolCall, output: &'a ToolOutput) -> Option<&'a serde_json::Value> {
    output.structured.as_ref().filter(|_| makes_table(call))
}

pub(crate) fn sign(call: &ToolCall, output: &ToolOutput) -> Option<TableSign> {
    match made(call, output) {
        Some(table) => Some(TableSign { rows: table["rows"].as_array()?.len(), made: true }),
        None => call.target.as_ref().and_then(|_| sign_of_list(output)),
    }
}

pub(crate) fn sign_of_list(output: &ToolOutput) -> Option<TableSign> {
    let rows = list_in(output, "")?.items.len();
    // Passages are shown as the answer's sources.
    (rows > 0 && passages(output).is_empty()).then_some(TableSign { rows, made: false })
}

impl TableCommands for Engine {
    async fn open_table(&self, conversation: ConversationId, call: String) -> Result<Table, Problem> {
        let made_it = |entry: &Entry| matches!(&entry.body, EntryBody::Answer(answer) if answer.has_call(&call));
        let log = self.0.store.log_back_to(conversation, None, made_it)?;
        let (call, output) = view::answered(&log, &call).ok_or_else(wording::no_such_call)?;
        let table = match made(&call, &output) {
            Some(table) => Table::deserialize(table).ok(),
            None => table_of(&output).map(|table| Table { title: view::running(&call, None).title, ..table }),
        };
        table.ok_or_else(wording::no_such_call)
    }

    async fn export_table(
        &self,
        conversation: ConversationId,
        call: String,
        rows: Vec<usize>,
        filter: String,
    ) -> Result<String, Problem> {
        Ok(export_table(&self.open_table(conversation, call).await?, &rows, &filter, &TimeZone::system()))
    }
}
