//! Copying the rows that can be read, around those that cannot.

use docket_protocol::{Attachment, EntryBody, Tool};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, ErrorCode, Row, Transaction, params_from_iter};

use crate::column::Json;
use crate::{Result, changes, records};

/// How many row numbers are tried past the last good one, in a table that does not say where it ends.
const FURTHEST_SEARCH: i64 = 20_000;

/// Gives whether every row came across.
pub fn copy_readable(source: &Connection, target: &Transaction) -> Result<bool> {
    let mut is_whole = true;
    for table in tables(target)? {
        is_whole &= copy_table(source, target, &table)?;
    }
    // A number that a lost row had is not given out again.
    for table in column::<String>(target, "SELECT name FROM sqlite_sequence")? {
        let sql = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?";
        target.execute(sql, (last_number(source, &table).unwrap_or(0), &table))?;
    }

    for part in ["output", "ruling", "tracking"] {
        is_whole &=
            0 == target.execute(&format!("UPDATE changes SET {part} = NULL WHERE NOT json_valid({part})"), [])?;
    }
    is_whole &= keep_readable(target, "changes", changes::change)?;
    is_whole &= keep_readable(target, "entries", |row| row.get::<_, Json<EntryBody>>("body"))?;
    is_whole &= keep_readable(target, "services", |row| row.get::<_, Json<Vec<Tool>>>("tools"))?;
    is_whole &= keep_readable(target, "unsent_attachments", |row| row.get::<_, Json<Vec<Attachment>>>("attachments"))?;
    is_whole &= keep_readable(target, "records", records::saved)?;
    is_whole &= keep_readable(target, "briefings", crate::briefings::kept)?;
    Ok(is_whole)
}

/// Without the search index, which is made anew from the rows of the others.
pub fn tables(database: &Connection) -> rusqlite::Result<Vec<String>> {
    let sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
               AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_*'";
    column(database, sql)
}

pub fn column<T: rusqlite::types::FromSql>(database: &Connection, sql: &str) -> rusqlite::Result<Vec<T>> {
    database.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

fn last_number(source: &Connection, table: &str) -> Option<i64> {
    let given_out = source.query_row("SELECT seq FROM sqlite_sequence WHERE name = ?", [table], |row| row.get(0));
    given_out.or_else(|_| source.query_row(&format!("SELECT max(rowid) FROM {table}"), [], |row| row.get(0))).ok()
}

fn copy_table(source: &Connection, target: &Transaction, table: &str) -> Result<bool> {
    let listed = format!("SELECT name FROM pragma_table_info('{table}')");
    let present = column::<String>(source, &listed).unwrap_or_default();
    let mut names = column::<String>(target, &listed)?;
    names.retain(|name| present.contains(name));
    let (marks, list) = (vec!["?"; names.len()].join(", "), names.join(", "));
    let Ok(mut select) = source.prepare(&format!("SELECT {list}, rowid FROM {table} WHERE rowid >= ? ORDER BY rowid"))
    else {
        return Ok(false);
    };
    let mut insert = target.prepare(&format!("INSERT INTO {table} ({list}) VALUES ({marks})"))?;

    // The number itself may be damaged, and far too high.
    let last = last_number(source, table).filter(|&last| last < i64::from(i32::MAX));
    let (mut next, mut last_good, mut is_whole) = (0, 0, true);
    loop {
        let mut rows = select.query([next])?;
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(is_whole),
                Err(_) => break,
            };
            let values: Vec<ValueRef> = (0..names.len()).filter_map(|index| row.get_ref(index).ok()).collect();
            let is_garbled = |value: &ValueRef| matches!(value, ValueRef::Text(text) if str::from_utf8(text).is_err());
            if values.iter().any(is_garbled) {
                is_whole = false;
            } else if let Err(error) = insert.execute(params_from_iter(values.into_iter().map(ToSqlOutput::Borrowed))) {
                if matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)) {
                    return Err(error.into());
                }
                is_whole = false;
            }
            // A damaged number must not make the search skip good rows.
            let number = row.get::<_, i64>(names.len()).ok().filter(|&it| last.is_none_or(|last| it <= last));
            last_good = last_good.max(number.unwrap_or(0));
        }
        // Each number is tried in turn, until one leads to a page that can be read.
        is_whole = false;
        next = next.max(last_good).saturating_add(1);
        if next >= last.map_or(last_good.saturating_add(FURTHEST_SEARCH), |last| last + 1) {
            return Ok(false);
        }
    }
}

/// Gives whether all could be read.
fn keep_readable<T>(database: &Transaction, table: &str, read: impl Fn(&Row) -> rusqlite::Result<T>) -> Result<bool> {
    let mut select = database.prepare(&format!("SELECT rowid, * FROM {table}"))?;
    let unreadable = select.query_map([], |row| read(row).err().map(|_| row.get::<_, i64>(0)).transpose())?;
    let unreadable: Vec<i64> = unreadable.filter_map(|number| number.transpose()).collect::<rusqlite::Result<_>>()?;
    for number in &unreadable {
        database.execute(&format!("DELETE FROM {table} WHERE rowid = ?"), [number])?;
    }
    Ok(unreadable.is_empty())
}
