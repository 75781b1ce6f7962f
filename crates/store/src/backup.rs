//! A workspace's data as one file: an SQLite database, followed by the SHA-256 of its bytes.

mod merge;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use docket_protocol::Timestamp;
use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

pub use self::merge::Merged;
use crate::files::{self, private_file};
use crate::open::{MIGRATIONS, connect, format};
use crate::{Open, Result, Store, StoreError, changes, repair};

/// SQLite's `application_id`, which tells a backup from any other database.
const MARK: [u8; 4] = *b"DckB";
const MARK_AT: usize = 68;
const DIGEST_BYTES: u64 = 32;

/// Whose data a backup holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub workspace: String,
    pub name: String,
    pub made_at: Timestamp,
}

#[derive(Debug, thiserror::Error)]
pub enum BackupFault {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("it is not a backup")]
    NotABackup,
    #[error("its checksum does not match")]
    Damaged,
    #[error("it is in a newer format")]
    TooNew,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A file that is removed again, however the work on it ends.
struct Scratch(PathBuf);

impl Scratch {
    /// It ends in `.backup`, so that one which a crash has left expires like the others.
    fn beside(file: &Path, purpose: &str) -> Self {
        Self(file.with_extension(format!("{purpose}-{}.backup", std::process::id())))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        files::remove(&self.0).ok();
    }
}

fn digest(mut bytes: impl Read, mut copy: impl Write) -> io::Result<[u8; DIGEST_BYTES as usize]> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        let length = bytes.read(&mut buffer)?;
        if length == 0 {
            return Ok(hash.finalize().into());
        }
        hash.update(&buffer[..length]);
        copy.write_all(&buffer[..length])?;
    }
}

impl Store {
    /// Writes the data as of one moment. An older file of that name stays until the new one is whole.
    pub fn back_up(&self, file: &Path, label: &Label) -> Result<()> {
        let partial = Scratch::beside(file, "partial");
        private_file(&partial.0)?.set_len(0)?;
        self.with_database(|database| Ok(database.execute("VACUUM INTO ?", [partial.0.to_string_lossy()])?))?;
        let copy = Connection::open(&partial.0)?;
        copy.execute_batch(&format!(
            "PRAGMA application_id = {}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
             DELETE FROM conversations WHERE discarded; DELETE FROM allowances;
             INSERT INTO search_index (search_index) VALUES ('delete-all');
             CREATE TABLE backup_label (workspace TEXT NOT NULL, name TEXT NOT NULL, made_at INTEGER NOT NULL) STRICT",
            i32::from_be_bytes(MARK)
        ))?;
        changes::blank_abandoned(&copy)?;
        copy.execute(
            "INSERT INTO backup_label VALUES (?, ?, ?)",
            params![label.workspace, label.name, label.made_at.0],
        )?;
        copy.close().map_err(|(_, error)| error)?;

        let mut whole = File::options().read(true).append(true).open(&partial.0)?;
        let digest = digest(&whole, io::sink())?;
        whole.write_all(&digest)?;
        whole.sync_all()?;
        drop(whole);
        Ok(fs::rename(&partial.0, file)?)
    }
}

/// A backup that has been found whole, and brought up to this version's format in a copy.
pub struct Backup {
    pub label: Label,
    pub conversations: u32,
    copy: Scratch,
    database: PathBuf,
}

impl Backup {
    /// Touches neither `file` nor the `database` that it is meant for, which may be open.
    pub fn check(file: &Path, database: &Path) -> std::result::Result<Self, BackupFault> {
        let about = fs::metadata(file).map_err(BackupFault::Unreadable)?;
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err(BackupFault::NotABackup);
        }
        let (mut source, mut header) = (File::open(file).map_err(BackupFault::Unreadable)?, [0; MARK_AT + MARK.len()]);
        if source.read_exact(&mut header).is_err() || header[MARK_AT..] != MARK {
            return Err(BackupFault::NotABackup);
        }
        let copy = Scratch::beside(database, "checked");
        let mut is_whole = || -> io::Result<bool> {
            let mut stated = [0; DIGEST_BYTES as usize];
            files::remove(&copy.0)?;
            source.seek(SeekFrom::Start(0))?;
            let found = digest((&source).take(about.len() - DIGEST_BYTES), private_file(&copy.0)?)?;
            source.read_exact(&mut stated)?;
            Ok(found == stated)
        };
        if !is_whole().map_err(StoreError::from)? {
            return Err(BackupFault::Damaged);
        }
        match Self::read(copy, database) {
            Err(StoreError::TooNew { .. }) => Err(BackupFault::TooNew),
            read => Ok(read?),
        }
    }

    fn read(copy: Scratch, database: &Path) -> Result<Self> {
        let found = format(&Connection::open(&copy.0)?)?;
        let _before_migration = Scratch(copy.0.with_extension(format!("format-{found}.backup")));
        let sql = "SELECT workspace, name, made_at, (SELECT count(*) FROM conversations) FROM backup_label";
        let (label, conversations) = connect(&copy.0, MIGRATIONS)?.query_row(sql, [], |row| {
            Ok((Label { workspace: row.get(0)?, name: row.get(1)?, made_at: Timestamp(row.get(2)?) }, row.get(3)?))
        })?;
        Ok(Self { label, conversations, copy, database: database.to_owned() })
    }

    /// Puts the backup in the place of the present data, after saving that as `kept`. Until the last step, the present
    /// data is as it was, or repaired if it was damaged.
    pub fn restore(self, kept: &Path, label: &Label) -> Result<Merged> {
        let keep_present = || -> Result<Store> {
            let present = Store::open(&self.database)?;
            let saved = present.transact(changes::check_all).and_then(|()| present.back_up(kept, label));
            saved.inspect_err(|_| present.close())?;
            Ok(present)
        };
        let present = match keep_present() {
            // Opening it again repairs it.
            Err(error) if error.is_damage() => keep_present()?,
            present => present?,
        };
        let built = Scratch::beside(&self.database, "restored");
        let merged = repair::blank(&built.0, MIGRATIONS)
            .and_then(|blank| merge::build(blank, &self.copy.0, &self.database))
            .inspect_err(|_| present.close())?;

        present.empty_journal();
        let open = present.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Open { database, lock } = open.ok_or(StoreError::Closed)?;
        drop(database);
        let placed = repair::put_in_place(&built.0, &self.database);
        if let Some(lock) = lock {
            lock.unlock().ok();
        }
        Ok(placed.map(|()| merged)?)
    }
}
