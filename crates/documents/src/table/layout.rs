//! A table whose columns and conditions the model names, and which Docket fills.

use std::collections::{BTreeMap, HashSet};

use docket_protocol::{ColumnKind, Table};
use serde::Deserialize;
use serde_json::Value;

use super::condition::{Condition, number};
use super::path::values_at;
use super::{Cells, MOST_COLUMNS, words};

const MOST_CONDITIONS: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layout {
    title: String,
    columns: Vec<Column>,
    #[serde(rename = "where")]
    conditions: Vec<Condition>,
    /// A row needs every condition, and not just one.
    match_all: bool,
}

#[derive(Deserialize)]
struct Column {
    label: String,
    path: String,
    /// With it, the cell is by how much the number there falls short of the one at `path`.
    available: Option<String>,
}

/// What one row is filled from. A path that starts with `prefix` leads into `beside`, and any other into `own`.
pub struct Row<'a> {
    pub own: &'a [&'a Value],
    pub prefix: &'a str,
    pub beside: &'a [&'a Value],
}

impl Row<'_> {
    fn values(&self, path: &str) -> Vec<Value> {
        let (records, path) = path.strip_prefix(self.prefix).map_or((self.own, path), |rest| (self.beside, rest));
        let records = if records.is_empty() { &[&Value::Null] } else { records };
        records.iter().flat_map(|record| values_at(record, path)).collect()
    }

    /// Unknown unless every part of it is known.
    fn sum(&self, path: &str) -> Option<f64> {
        let values = self.values(path);
        values.iter().map(number).sum::<Option<f64>>().filter(|_| !values.is_empty())
    }
}

/// Without what floats add to a sum, such as the 4 in 0.30000000000000004.
fn rounded(number: f64) -> Value {
    format!("{number:.9}").trim_end_matches('0').trim_end_matches('.').parse().unwrap_or_default()
}

impl Layout {
    /// Says what is wrong with it, for the model.
    pub fn check(&self) -> Result<(), String> {
        if !(1..=MOST_COLUMNS).contains(&self.columns.len()) || self.conditions.len() > MOST_CONDITIONS {
            return Err(format!("Give 1 to {MOST_COLUMNS} `columns`, and at most {MOST_CONDITIONS} conditions."));
        }
        match self.conditions.iter().find(|condition| !condition.is_sound()) {
            Some(Condition { path, .. }) => Err(format!("The test of {path} needs a `value` that suits it.")),
            None => Ok(()),
        }
    }

    /// Whether it compares amounts, for which the lines of one thing must be added up.
    pub fn has_shortfall(&self) -> bool {
        self.columns.iter().any(|column| column.shortfall().is_some())
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let columns = self.columns.iter().flat_map(|it| [Some(it.path.as_str()), it.shortfall()]).flatten();
        columns.chain(self.conditions.iter().map(|it| it.path.as_str()))
    }

    fn names_findings(&self) -> bool {
        !self.match_all && self.conditions.iter().any(|condition| condition.label.is_some())
    }

    fn cell(&self, column: &Column, row: &Row) -> Value {
        if let Some(available) = column.shortfall() {
            let both = row.sum(&column.path).zip(row.sum(available));
            return both.map_or(Value::Null, |(needed, there)| rounded((needed - there).max(0.0)));
        }
        if self.is_amount(column) {
            return row.sum(&column.path).map_or(Value::Null, rounded);
        }
        let (mut values, mut seen) = (row.values(&column.path), HashSet::new());
        values.retain(|value| !value.is_null() && (row.own.len() == 1 || seen.insert(value.to_string())));
        if values.len() == 1 { values.remove(0) } else { values.into() }
    }

    fn is_amount(&self, column: &Column) -> bool {
        let compares = |it: &Column| it.shortfall().is_some_and(|there| [there, &it.path].contains(&&*column.path));
        self.columns.iter().any(compares)
    }
}

impl Column {
    fn shortfall(&self) -> Option<&str> {
        self.available.as_deref().filter(|path| !path.is_empty())
    }
}

/// A table while its rows arrive, in any order.
pub struct Filling<'a> {
    layout: &'a Layout,
    cells: Cells,
    places: Vec<usize>,
    /// The paths at which no record so far has had anything, if there has been one.
    unseen: Option<Vec<&'a str>>,
    /// By path, how many values could not be compared.
    untested: BTreeMap<&'a str, usize>,
}

impl<'a> Filling<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, cells: Cells::default(), places: Vec::new(), unseen: None, untested: BTreeMap::new() }
    }

    /// Keeps the row if it meets the conditions. Gives `false` once the table is full.
    pub fn add(&mut self, place: usize, row: &Row) -> bool {
        let layout = self.layout;
        let unseen = self.unseen.get_or_insert_with(|| {
            let mut named = HashSet::new();
            layout.paths().filter(|path| named.insert(*path)).collect()
        });
        unseen.retain(|path| row.values(path).iter().all(Value::is_null));

        let finding = |condition: &'a Condition| {
            let label = condition.label.as_ref().unwrap_or(&condition.path);
            let holds = |value: &&Value| {
                condition.holds_for(value).unwrap_or_else(|| {
                    *self.untested.entry(&condition.path).or_default() += 1;
                    false
                })
            };
            match row.values(&condition.path).iter().filter(holds).count() {
                0 => None,
                1 => Some(label.clone()),
                times => Some(format!("{label} ×{times}")),
            }
        };
        let findings: Vec<String> = layout.conditions.iter().filter_map(finding).collect();
        if findings.len() < layout.conditions.len() && (layout.match_all || findings.is_empty()) {
            return true;
        }
        let mut values: Vec<Value> = layout.columns.iter().map(|column| layout.cell(column, row)).collect();
        if layout.names_findings() {
            values.insert(1, findings.into());
        }
        self.places.push(place);
        self.cells.add(&values)
    }

    /// A misspelt path looks like a field that every record lacks.
    pub fn paths_never_found(&self) -> &[&'a str] {
        self.unseen.as_deref().unwrap_or_default()
    }

    pub fn finish(self) -> Table {
        let never_found: Vec<String> = self.paths_never_found().iter().map(|path| words::never_found(path)).collect();
        let Self { layout, mut cells, places, untested, .. } = self;
        let mut rows: Vec<_> = places.into_iter().zip(cells.rows).collect();
        rows.sort_by_key(|(place, _)| *place);
        cells.rows = rows.into_iter().map(|(_, row)| row).collect();

        let mut columns: Vec<_> = layout.columns.iter().map(|it| (it.label.clone(), layout.is_amount(it))).collect();
        if layout.names_findings() {
            columns.insert(1, (words::FINDING.to_owned(), false));
        }
        let mut table = cells.into_table(columns.iter().map(|(label, _)| label.clone()).collect());
        // Also where none is known, so that each says so and is not left blank.
        for (column, _) in table.columns.iter_mut().zip(columns).filter(|(_, (_, is_amount))| *is_amount) {
            column.kind = ColumnKind::Number;
        }
        table.title.clone_from(&layout.title);
        table.notes.extend(never_found);
        table.incomplete |= !untested.is_empty();
        table.notes.extend(untested.into_iter().map(|(path, count)| words::untested(path, count)));
        table
    }
}
