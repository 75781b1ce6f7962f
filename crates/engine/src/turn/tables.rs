//! The built-in tools that make a table. The model names its columns and conditions, and Docket fills it.

mod audit;
mod earlier;
mod show;

use docket_documents::{Filling, paths_in};
use docket_model::ToolSpec;
use docket_protocol::{Table, ToolCall, ToolOutput};
use serde_json::{Value, json};

pub(super) use self::show::show_table;
use super::built_in::{AUDIT_RECORDS, SHOW_TABLE, answer, spec};
use crate::history::CUT_MARK;

/// Of the rows and of the unread records, for the model. The counts are always whole.
const ROWS_TOLD: usize = 100;
const UNREAD_TOLD: usize = 20;
const CELL_TOLD: usize = 200;

pub(super) const ABOUT_TABLES: &str = "If your last step before you answer gives one or two lists of several rows, \
    and you make no other table, Docket shows each under your answer as a table that the person can sort, filter and \
    export. Do not retype its rows: say what matters.";

pub(crate) fn makes_table(call: &ToolCall) -> bool {
    call.target.is_none() && [AUDIT_RECORDS, SHOW_TABLE].contains(&call.alias.as_str())
}

/// `listable` are the reads whose records a recipe can list.
pub(super) fn tools(listable: &[String]) -> [ToolSpec; 2] {
    [audit::tool(listable), show::tool()]
}

fn text(about: &str) -> Value {
    json!({ "type": "string", "description": about })
}

fn list_of(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "array", "items": { "type": "object", "properties": properties, "required": required } })
}

/// `column` holds a column's properties beyond its label and path.
fn table_tool(name: &str, description: &str, mut properties: Value, mut column: Value, needs: &str) -> ToolSpec {
    let plain = json!({ "type": "string" });
    let tests = "empty not_empty equals not_equals contains not_contains below above longer_than";
    let condition = json!({
        "path": plain,
        "test": { "type": "string", "enum": tests.split(' ').collect::<Vec<_>>() },
        "value": plain,
        "label": text("Says in the row what was found."),
    });
    column["label"] = plain.clone();
    column["path"] = text("Such as fields.Title. images.*.alt: each in a list. body.<img>.alt: each tag in HTML.");
    properties["title"] = plain;
    properties["columns"] = list_of(column, &["label", "path"]);
    properties["where"] = list_of(condition, &["path", "test"]);
    properties["where"]["description"] = "A row is kept if one holds. `empty` includes missing.".into();
    properties["match_all"] = json!({ "type": "boolean", "description": "All of `where` must hold." });
    spec(name, description, properties, &[needs, "title", "columns"])
}

/// What the model is told of paths that led nowhere, with those of `example` to try instead.
fn add_paths(report: &mut Value, filling: &Filling, example: Option<&Value>) {
    if !filling.paths_never_found().is_empty() {
        report["paths_with_nothing_in_any_record"] = json!(filling.paths_never_found());
        report["paths_of_one_record"] = json!(example.map(paths_in));
    }
}

/// The model gets `report` and the first rows. The whole table is stored beside that, for the person.
fn output(table: &Table, mut report: Value) -> ToolOutput {
    let cell = |cell: &String| match cell.char_indices().nth(CELL_TOLD) {
        _ if cell.is_empty() => Value::Null,
        Some((end, _)) => format!("{}… {CUT_MARK}]", &cell[..end]).into(),
        None => cell.as_str().into(),
    };
    report["shown"] = "The person sees this table whole, and can sort it and export it as a spreadsheet. Do not \
        retype it. Say what it shows and what it does not cover. Null is missing or unknown, never zero."
        .into();
    report["complete"] = (!table.incomplete).into();
    report["notes"] = json!(table.notes);
    report["could_not_read"] = json!(table.unread[..table.unread.len().min(UNREAD_TOLD)]);
    report["row_count"] = table.rows.len().into();
    report["columns"] = table.columns.iter().map(|column| column.label.as_str()).collect();
    report["first_rows"] =
        table.rows.iter().take(ROWS_TOLD).map(|row| row.iter().map(cell).collect::<Value>()).collect();
    ToolOutput { structured: Some(json!(table)), ..answer(report.to_string()) }
}
