//! Finding the list in a result, however it is wrapped.

use docket_protocol::{Arguments, ToolOutput, is_one_page};
use serde_json::Value;

use super::path::values_at;
use crate::parts::{Part, captioned, parts};

const DEEPEST_WRAPPING: usize = 3;
/// An object with one of these is a record, and a list in it is only one of its fields.
const OF_A_RECORD: [&str; 3] = ["id", "name", "title"];
/// Unless the list has one of these names.
const OF_A_LIST: [&str; 5] = ["results", "rows", "records", "hits", "value"];

pub struct List {
    pub items: Vec<Value>,
    /// The service says that it has more.
    pub is_one_page: bool,
}

/// A result's JSON. Some servers send a list as one text for each member.
pub fn data_of(output: &ToolOutput) -> Option<Value> {
    let data = |part: Part| match part {
        Part::Data(value) => Some(value.into_owned()),
        Part::Other(content) => captioned(content).map(|(_, value)| value),
    };
    let mut all: Vec<Value> = parts(output).into_iter().filter_map(data).collect();
    let data = if all.len() > 1 { output.structured.clone().unwrap_or(all.into()) } else { all.pop()? };
    let inner = data.as_object().filter(|object| object.len() == 1).and_then(|object| object.get("result"));
    Some(match inner {
        Some(Value::String(text)) => serde_json::from_str(text).ok().filter(is_nested)?,
        Some(inner) => inner.clone(),
        None => data,
    })
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

/// The list at `path`. With no path, the one that the result is or wraps.
pub fn list_in(output: &ToolOutput, path: &str) -> Option<List> {
    let data = data_of(output).filter(|_| !output.is_error)?;
    if path.is_empty() {
        return wrapped(&data, 0);
    }
    let found = values_at(&data, path);
    let members = |value: Value| match value {
        Value::Array(items) => items,
        member => vec![member],
    };
    if !found.is_empty() && found.iter().all(Value::is_null) {
        return None;
    }
    let items: Vec<Value> = found.into_iter().filter(|it| !it.is_null()).flat_map(members).collect();
    // A record's `total` is more likely a sum of money.
    let is_one_page = data.as_object().is_some_and(|it| !is_record(it)) && is_one_page(&data, items.len());
    Some(List { items, is_one_page })
}

fn is_record(object: &Arguments) -> bool {
    object.keys().any(|key| OF_A_RECORD.iter().any(|it| it.eq_ignore_ascii_case(key)))
}

/// Of several lists, the longest one of records.
fn wrapped(data: &Value, depth: usize) -> Option<List> {
    let Value::Object(object) = data else {
        return Some(List { items: data.as_array()?.clone(), is_one_page: false });
    };
    let is_record = is_record(object);
    let may_hold_it = |(key, _): &(&String, &Value)| {
        depth < DEEPEST_WRAPPING && *key != "columns" && (!is_record || OF_A_LIST.contains(&key.as_str()))
    };
    let lists = object.iter().filter(may_hold_it).filter_map(|(_, value)| wrapped(value, depth + 1));
    let mut list = lists.max_by_key(|list| (list.items.first().is_some_and(is_nested), list.items.len()))?;
    list.is_one_page |= is_one_page(data, list.items.len());
    if let Some(columns) = object.get("columns").and_then(Value::as_array) {
        list.items.iter_mut().for_each(|row| name_cells(row, columns));
    }
    Some(list)
}

/// A database's rows are lists, whose names come once beside them.
fn name_cells(row: &mut Value, columns: &[Value]) {
    let name = |column: &Value| column.as_str().or(column["name"].as_str()).map(str::to_owned);
    let Some(cells) = row.as_array().filter(|cells| cells.len() == columns.len()) else { return };
    let named: Arguments = columns.iter().filter_map(name).zip(cells.iter().cloned()).collect();
    if named.len() == columns.len() {
        *row = named.into();
    }
}
