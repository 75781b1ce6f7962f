//! Building the restored data. Conversations go back in time. The record of changes cannot, since the services do not.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Transaction, params};

use crate::changes::ABANDONED;
use crate::column::Word;
use crate::repair::rows::{column, tables};
use crate::{Result, Setting};

const UNSENT: &str = "state IN ('proposed', 'approved', 'queued', 'stale')";
const MAY_HAVE_LEFT: &str = "This comes from a backup in which it had no outcome yet. It may have been sent since.";
const HELD: &str = "A backup was restored while this was in the outbox. Send it if it is still needed.";
const REVIEW_GONE: &str = "A backup from before its review was restored.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Merged {
    /// Taken out of the outbox, and back in review.
    pub held: usize,
    /// Without an outcome in the backup, and not on record here.
    pub unknown: usize,
}

/// Tells one change from all others, whatever number it has in a file.
type Identity = (i64, String, String, String);

struct Row {
    id: i64,
    identity: Identity,
    /// Greater where more is known: that it left, then how that ended, then the later word.
    knowledge: (bool, bool, i64),
    sheet: i64,
    undoes: Option<i64>,
    repeats: Option<i64>,
    /// It was a restore that cancelled it, and not the person.
    lost_its_review: bool,
    /// It may have been blanked.
    is_abandoned: bool,
}

pub fn build(mut blank: Connection, backup: &Path, present: &Path) -> Result<Merged> {
    blank.execute("ATTACH ? AS backup", [backup.to_string_lossy()])?;
    blank.execute("ATTACH ? AS present", [present.to_string_lossy()])?;
    let db = blank.transaction()?;
    // With "always allow", a turn that is taken up again could send what it has sent since.
    for table in tables(&db)?.iter().filter(|table| *table != "allowances") {
        let names = columns(&db, table, &[])?;
        db.execute(&format!("INSERT INTO main.{table} ({names}) SELECT {names} FROM backup.{table}"), [])?;
    }
    let doubt = format!(
        "UPDATE main.changes SET state = 'unknown', reason = ? WHERE {UNSENT} OR state = 'sending' RETURNING id"
    );
    let doubted: Vec<i64> =
        db.prepare(&doubt)?.query_map([MAY_HAVE_LEFT], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    let known = add_present_changes(&db)?;

    let hold = "UPDATE main.changes SET state = 'proposed', automatic = 0, reason = ? WHERE state = 'queued'";
    let held = db.execute(hold, [HELD])?;
    // The next start then closes each turn that has nothing left to decide, and starts none.
    db.execute("UPDATE main.conversations SET standing = 'running' WHERE standing != 'idle'", [])?;
    // What a repair lost of the present changes is missing from the restored ones too.
    let notice = "INSERT OR REPLACE INTO main.settings SELECT * FROM present.settings WHERE name = ?";
    db.execute(notice, [Word(Setting::RepairNotice)])?;
    db.commit()?;
    Ok(Merged { held, unknown: doubted.iter().filter(|id| !known.contains(id)).count() })
}

fn columns(db: &Transaction, table: &str, except: &[&str]) -> Result<String> {
    let mut names: Vec<String> = column(db, &format!("SELECT name FROM pragma_table_info('{table}', 'main')"))?;
    names.retain(|name| !except.contains(&name.as_str()));
    Ok(names.join(", "))
}

fn rows(db: &Transaction, file: &str) -> Result<Vec<Row>> {
    let mut select = db.prepare(&format!(
        "SELECT id, proposed_at, connection, tool, origin ->> 'call', sent_at IS NOT NULL,
                sent_at IS NOT NULL AND state NOT IN ('sending', 'unknown'), updated_at,
                origin ->> 'sheet', origin ->> '$.undoes.change', origin ->> 'repeats',
                state = 'cancelled' AND reason IS ?, {ABANDONED}
         FROM {file}.changes ORDER BY id"
    ))?;
    let rows = select.query_map([REVIEW_GONE], |row| {
        Ok(Row {
            id: row.get(0)?,
            identity: (row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?),
            knowledge: (row.get(5)?, row.get(6)?, row.get(7)?),
            sheet: row.get(8)?,
            undoes: row.get(9)?,
            repeats: row.get(10)?,
            lost_its_review: row.get(11)?,
            is_abandoned: row.get(12)?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

fn last_number(db: &Transaction, file: &str, table: &str) -> Result<i64> {
    let sql = format!("SELECT seq FROM {file}.sqlite_sequence WHERE name = ?");
    Ok(db.query_row(&sql, [table], |row| row.get(0)).optional()?.unwrap_or(0))
}

/// `id` is a change's number in the restored data.
fn cancel_if_in_review(db: &Transaction, id: i64) -> Result<()> {
    let mut cancel = db.prepare_cached(&format!(
        "UPDATE main.changes SET state = 'cancelled', reason = ? WHERE id = ? AND {UNSENT} AND queued_at IS NULL"
    ))?;
    Ok(cancel.execute(params![REVIEW_GONE, id]).map(drop)?)
}

/// Brings a change of the backup up to what this computer knows of it. `names` are the columns that can differ.
fn catch_up(db: &Transaction, restored: &Row, own: &Row, names: &str) -> Result<()> {
    let update = |names: &str, values: &str, (file, id): (&str, i64)| {
        let row = format!("SELECT {values} FROM {file}.changes AS other WHERE id = ?2");
        db.prepare_cached(&format!("UPDATE main.changes SET ({names}) = ({row}) WHERE id = ?1"))?
            .execute([restored.id, id])
    };
    if own.lost_its_review {
        // Nobody has decided on it, and it has not left, so there is no doubt about it.
        update("state, reason", "state, reason", ("backup", restored.id))?;
    } else if own.is_abandoned {
        // Its words come back with its conversation.
        let values = "state, queued_at, updated_at, iif(state = changes.state, changes.reason, reason)";
        update("state, queued_at, updated_at, reason", values, ("present", own.id))?;
    } else {
        update(names, names, ("present", own.id))?;
    }
    if restored.lost_its_review { cancel_if_in_review(db, restored.id) } else { Ok(()) }
}

/// Gives the changes of the backup of which this computer knows at least as much.
fn add_present_changes(db: &Transaction) -> Result<HashSet<i64>> {
    let mut restored: HashMap<_, _> = rows(db, "backup")?.into_iter().map(|row| (row.identity.clone(), row)).collect();
    let (mut numbers, mut known, mut later) = (HashMap::new(), HashSet::new(), Vec::new());
    let names = columns(db, "changes", &["id", "conversation", "origin"])?;
    for own in rows(db, "present")? {
        let Some(same) = restored.remove(&own.identity) else {
            later.push(own);
            continue;
        };
        numbers.insert(own.id, same.id);
        if own.knowledge >= same.knowledge {
            catch_up(db, &same, &own, &names)?;
            known.insert(same.id);
        }
    }

    // Data that began anew, as on another computer, has given out the backup's numbers again.
    let shift = |table: &str, number: fn(&Row) -> i64| -> Result<i64> {
        let last = last_number(db, "backup", table)?;
        Ok(if later.iter().any(|row| number(row) <= last) { last } else { 0 })
    };
    let (id_shift, sheet_shift) = (shift("changes", |row| row.id)?, shift("entries", |row| row.sheet)?);
    // A conversation is the same in both if it began at the same moment.
    let began = |file: &str| {
        format!("(SELECT at FROM {file}.entries WHERE conversation = own.conversation ORDER BY id LIMIT 1)")
    };
    let mut insert = db.prepare(&format!(
        "INSERT INTO main.changes (id, conversation, origin, {names})
         SELECT ?2, iif({} = {}, conversation, NULL),
                json_replace(origin, '$.sheet', ?3, '$.undoes.change', ?4, '$.repeats', ?5), {names}
         FROM present.changes AS own WHERE id = ?1",
        began("present"),
        began("backup")
    ))?;
    let renumber = |id: Option<i64>| id.map(|id| numbers.get(&id).copied().unwrap_or(id + id_shift));
    for row in &later {
        let (id, sheet) = (row.id + id_shift, row.sheet + sheet_shift);
        insert.execute(params![row.id, id, sheet, renumber(row.undoes), renumber(row.repeats)])?;
        cancel_if_in_review(db, id)?;
    }

    // No number is given out twice.
    for (table, shift) in [("changes", id_shift), ("entries", sheet_shift), ("conversations", 0), ("records", 0)] {
        let last = last_number(db, "backup", table)?.max(last_number(db, "present", table)? + shift);
        db.execute("DELETE FROM main.sqlite_sequence WHERE name = ?", [table])?;
        db.execute("INSERT INTO main.sqlite_sequence VALUES (?, ?)", params![table, last])?;
    }
    Ok(known)
}
