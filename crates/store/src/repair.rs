//! Replacing a damaged file with all that can still be read from it. The damaged one is kept.
//!
//! Checking a whole file would slow every start. So damage is noted when it is met, and mended at the next start.

mod gaps;
pub(crate) mod rows;

use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use docket_protocol::Problem;
use rusqlite::Connection;

use crate::column::Word;
use crate::files::{self, copy, private_file, remove};
use crate::{COPIES_KEPT_DAYS, Open, Result, Setting, Store};

const HEADER_BYTES: usize = 100;
/// Where the header counts the file's pages. With zeros there, SQLite goes by the file's length.
const PAGE_COUNT: std::ops::Range<usize> = 28..32;

fn request_file(path: &Path) -> PathBuf {
    path.with_extension("repair-due")
}

pub(crate) fn ask_for(database: &Connection) {
    if let Some(path) = database.path().filter(|path| !path.is_empty()) {
        // If this fails, the damage is met again, and the repair asked for again.
        private_file(&request_file(Path::new(path))).ok();
    }
}

pub(crate) fn is_due(path: &Path) -> bool {
    request_file(path).exists()
}

/// The caller holds the lock. Until the last step, the file at `path` is as it was.
pub(crate) fn replace(path: &Path, migrations: &[&str]) -> Result<()> {
    let mut names = (1..u32::MAX).map(|number| path.with_extension(format!("damaged-{number}.backup")));
    let kept = names.find(|name| !name.exists()).expect("the numbers do not run out");
    let (patched, sound) = (path.with_extension("patched"), path.with_extension("repaired"));
    let built = build(path, &kept, &patched, &sound, migrations);
    remove(&patched).ok();
    if built.is_err() {
        remove(&sound).ok();
        remove(&kept).ok();
    }
    built?;

    Ok(put_in_place(&sound, path)?)
}

/// Puts a sound file in the place of one that may be damaged.
pub(crate) fn put_in_place(sound: &Path, path: &Path) -> io::Result<()> {
    files::put_in_place(sound, path)?;
    files::remove_if_there(&request_file(path))
}

/// A file with every table and no row, which takes rows in any order.
pub(crate) fn blank(path: &Path, migrations: &[&str]) -> Result<Connection> {
    remove(path)?;
    private_file(path)?;
    let database = Connection::open(path)?;
    database.pragma_update(None, "foreign_keys", false)?;
    let (schema, format) = (migrations.join(";"), migrations.len());
    database.execute_batch(&format!("BEGIN; {schema}; PRAGMA user_version = {format}; COMMIT"))?;
    Ok(database)
}

fn build(damaged: &Path, kept: &Path, patched: &Path, sound: &Path, migrations: &[&str]) -> Result<()> {
    copy(damaged, kept)?;
    let mut database = blank(sound, migrations)?;

    let mut new = fs::read(sound)?;
    new[PAGE_COUNT].fill(0);
    // The list of tables, and the start of each, are on the same pages in every file of one format.
    let mut select = database.prepare("SELECT pgoffset, pgsize FROM dbstat WHERE name = 'sqlite_schema'")?;
    let list = select.query_map([], |row| Ok((row.get::<_, u32>(0)? as usize, row.get::<_, u32>(1)? as usize)))?;
    let list: Vec<_> =
        list.map(|page| page.map(|(at, size)| (at, &new[at..][..size]))).collect::<rusqlite::Result<_>>()?;
    drop(select);
    let source = match patch(damaged, patched, &[(0, &new[..HEADER_BYTES])])? {
        None => patch(damaged, patched, &list)?,
        opened => opened,
    };

    let transaction = database.transaction()?;
    let is_whole = match source {
        Some(source) => rows::copy_readable(&source, &transaction)?,
        None => false,
    };
    let with_gaps = gaps::close(&transaction)?;
    transaction.commit()?;

    let store = Store::from(Open { database, lock: None });
    gaps::settle_calls(&store, &with_gaps)?;
    let notice = notice(is_whole && with_gaps.is_empty(), kept);
    store.set_setting(Setting::RepairNotice, &serde_json::to_string(&notice).map_err(io::Error::from)?)
}

/// Opens a copy that has these bytes at these places. `None` if its list of tables cannot be read.
fn patch(damaged: &Path, patched: &Path, patches: &[(usize, &[u8])]) -> Result<Option<Connection>> {
    copy(damaged, patched)?;
    for (at, bytes) in patches {
        let mut file = private_file(patched)?;
        file.seek(SeekFrom::Start(*at as u64))?;
        file.write_all(bytes)?;
    }
    let source = Connection::open(patched)?;
    // With this, SQLite reads a file that is shorter than it says.
    source.execute_batch("PRAGMA writable_schema = ON").ok();
    let is_listed = source.prepare("SELECT * FROM conversations, entries, changes, search_due").is_ok();
    Ok(is_listed.then_some(source))
}

fn notice(is_whole: bool, kept: &Path) -> Problem {
    let outcome = if is_whole {
        "Docket has repaired it, and found nothing missing."
    } else {
        "Docket has recovered all that could be read, and some messages or records of changes may be missing."
    };
    Problem::failure(
        format!("The file that holds this workspace's conversations was damaged. {outcome}"),
        format!(
            "Changes that were in the outbox now wait for your review. The damaged file is kept for up to \
             {COPIES_KEPT_DAYS} days, where the detail says."
        ),
    )
    .with_detail(kept.display())
}

impl Store {
    /// What a repair found, until the person has been told.
    pub fn repair_notice(&self) -> Result<Option<Problem>> {
        Ok(self.setting(Setting::RepairNotice)?.and_then(|text| serde_json::from_str(&text).ok()))
    }

    pub fn forget_repair_notice(&self) -> Result<()> {
        self.transact(|db| {
            Ok(db.execute("DELETE FROM settings WHERE name = ?", [Word(Setting::RepairNotice)]).map(drop)?)
        })
    }
}
