//! A result that is a list, as a table. Every cell comes from the result, and none from the model.

mod condition;
mod layout;
mod list;
mod path;
mod words;

use std::collections::HashMap;

use docket_protocol::{ColumnKind, Table, TableColumn, ToolOutput};
use serde_json::Value;

pub use self::layout::{Filling, Layout, Row};
pub use self::list::{List, data_of, list_in};
pub use self::path::{paths_in, values_at};
use crate::arguments::is_empty;
use crate::label::whole_label;
use crate::summary::is_guid;

const MOST_ROWS: usize = 50_000;
const MOST_COLUMNS: usize = 40;
const MOST_MEGABYTES: usize = 16;
/// An object that lies deeper is one cell.
const DEEPEST_COLUMN: usize = 4;

/// `None` where the result is no list.
pub fn table_of(output: &ToolOutput) -> Option<Table> {
    let list = list_in(output, "")?;
    let (mut places, mut names) = (HashMap::new(), Vec::new());
    let mut cells = Cells::default();
    for item in &list.items {
        let mut row = Vec::new();
        flatten(item, &mut Vec::new(), &mut |name, value| {
            let place = *places.entry(name.join("\0")).or_insert_with(|| {
                names.push(name.iter().map(|it| it.to_string()).collect::<Vec<_>>());
                names.len() - 1
            });
            if place < MOST_COLUMNS {
                row.resize(row.len().max(place + 1), Value::Null);
                row[place] = value.clone();
            }
        });
        if !cells.add(&row) {
            break;
        }
    }

    let count = names.len();
    names.truncate(MOST_COLUMNS);
    let mut table = cells.into_table(labels(&names));
    tidy(&mut table, &names);
    table.notes.extend((count > MOST_COLUMNS).then(|| words::columns_left_out(count - MOST_COLUMNS)));
    if list.is_one_page {
        table.notes.push(words::ONE_PAGE.to_owned());
        table.incomplete = true;
    }
    Some(table)
}

fn flatten<'a>(value: &'a Value, name: &mut Vec<&'a str>, put: &mut impl FnMut(&[&str], &Value)) {
    match path::members(value).filter(|members| !members.is_empty() && name.len() < DEEPEST_COLUMN) {
        Some(members) => {
            for (key, value) in members {
                name.push(key);
                flatten(value, name, put);
                name.pop();
            }
        }
        None if name.is_empty() && is_empty(value) => {}
        None => put(name, value),
    }
}

/// As short as tells the columns apart: "Alt", but "Template name" beside "Name".
fn labels(names: &[Vec<String>]) -> Vec<String> {
    let label = |name: &[String], keys: usize| match &name[name.len().saturating_sub(keys)..] {
        [] => words::VALUE.to_owned(),
        [key] => whole_label(key),
        keys => whole_label(&keys.join("_")),
    };
    let shortest = |name: &Vec<String>| {
        // These say nothing without the name of what they belong to.
        let is_vague = name.last().is_some_and(|key| ["id", "name", "displayName", "value"].contains(&key.as_str()));
        let is_own = |keys: &usize| names.iter().filter(|it| label(it, *keys) == label(name, *keys)).count() == 1;
        let keys = (1 + usize::from(is_vague)..=DEEPEST_COLUMN).find(is_own);
        keys.map_or_else(|| name.join("."), |keys| label(name, keys))
    };
    names.iter().map(shortest).collect()
}

/// Puts columns of GUIDs last, and drops the blank one that is left where some rows have `null` for an object.
fn tidy(table: &mut Table, names: &[Vec<String>]) {
    let filled = |at: usize| table.rows.iter().map(move |row| &row[at]).filter(|cell| !cell.is_empty());
    let is_parent = |at: usize| names.iter().any(|it| it.len() > names[at].len() && it.starts_with(&names[at]));
    let mut order: Vec<usize> = (0..names.len()).filter(|&at| !is_parent(at) || filled(at).next().is_some()).collect();
    order.sort_by_cached_key(|&at| filled(at).next().is_some_and(|cell| is_guid(cell)));
    table.columns = order.iter().map(|&at| table.columns[at].clone()).collect();
    for row in &mut table.rows {
        *row = order.iter().map(|&at| std::mem::take(&mut row[at])).collect();
    }
}

/// Rows as they are gathered, up to the limits.
#[derive(Default)]
struct Cells {
    rows: Vec<Vec<String>>,
    /// `None` until a column has had a value.
    kinds: Vec<Option<ColumnKind>>,
    bytes: usize,
    is_full: bool,
}

impl Cells {
    /// Gives `false` once there is no more room.
    fn add(&mut self, values: &[Value]) -> bool {
        let row: Vec<String> = values.iter().map(text).collect();
        self.bytes += row.iter().map(String::len).sum::<usize>();
        self.is_full |= self.rows.len() == MOST_ROWS || self.bytes > MOST_MEGABYTES << 20;
        if self.is_full {
            return false;
        }
        self.kinds.resize(self.kinds.len().max(row.len()), None);
        for ((held, value), _) in self.kinds.iter_mut().zip(values).zip(&row).filter(|(_, cell)| !cell.is_empty()) {
            let kind = kind(value);
            *held = Some(if held.is_none_or(|held| held == kind) { kind } else { ColumnKind::Text });
        }
        self.rows.push(row);
        true
    }

    fn into_table(mut self, labels: Vec<String>) -> Table {
        self.kinds.resize(labels.len(), None);
        self.rows.iter_mut().for_each(|row| row.resize(labels.len(), String::new()));
        let column = |(label, kind): (String, Option<_>)| TableColumn { label, kind: kind.unwrap_or(ColumnKind::Text) };
        Table {
            columns: labels.into_iter().zip(self.kinds).map(column).collect(),
            notes: Vec::from_iter(self.is_full.then(|| words::full(self.rows.len()))),
            incomplete: self.is_full,
            rows: self.rows,
            ..Table::default()
        }
    }
}

fn kind(value: &Value) -> ColumnKind {
    match value {
        Value::Number(_) => ColumnKind::Number,
        Value::String(text) if is_date(text) => ColumnKind::Date,
        _ => ColumnKind::Text,
    }
}

/// Only the spellings that both this crate and the window read as the same time.
fn is_date(text: &str) -> bool {
    let fits = |shape: &str| {
        text.len() >= shape.len()
            && shape.bytes().zip(text.bytes()).all(|(want, got)| want == got || want == b'9' && got.is_ascii_digit())
    };
    let has_time = fits("9999-99-99T99:99") && !text.contains(['[', ',']);
    (has_time || text.len() == 10 && fits("9999-99-99"))
        && (text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::Date>().is_ok())
}

/// A value in one cell. It is empty where there is nothing to show.
fn text(value: &Value) -> String {
    let joined = |parts: Vec<String>, between: &str| {
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
    };
    let labelled = |(name, value): (&String, &Value)| match text(value) {
        text if text.is_empty() => text,
        text => format!("{}: {text}", whole_label(name)),
    };
    match value {
        Value::Null => String::new(),
        Value::Bool(on) => crate::words::yes_or_no(*on).to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) if text.trim().is_empty() => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            joined(items.iter().map(text).collect(), if items.iter().any(Value::is_object) { "\n" } else { ", " })
        }
        Value::Object(object) => joined(object.iter().map(labelled).collect(), ", "),
    }
}
