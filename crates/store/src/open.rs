//! Opening the file: one writer, owner only, and migrations that lose nothing.

use std::fs::{self, TryLockError};
use std::path::Path;
use std::sync::{Arc, Mutex};

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::files::private_file;
use crate::{Open, Result, Store, StoreError, repair};

/// A released migration never changes. The format version is the number of them.
pub(crate) const MIGRATIONS: &[&str] = &[include_str!("../migrations/001-first.sql")];

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, &[])
    }

    /// Opens as a version of Docket with these further migrations would.
    pub fn open_with(path: &Path, further: &[&str]) -> Result<Self> {
        open_file(path, &[MIGRATIONS, further].concat()).map(Self::from).map_err(|error| naming(path, error))
    }

    /// For looking at the record while another process has the workspace open. It writes nothing, unless the
    /// file must first be migrated or repaired.
    pub fn read_only(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Self::in_memory();
        }
        if repair::is_due(path)
            && let Ok(repaired) = Self::open(path)
        {
            return Ok(repaired);
        }
        let connect = || -> Result<(usize, Connection)> {
            let database = Connection::open_with_flags(path, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            Ok((format(&database)?, database))
        };
        let known = MIGRATIONS.len();
        match connect() {
            Ok((found, _)) if found > known => Err(StoreError::TooNew { path: path.to_owned(), found, known }),
            Ok((found, database)) if found == known => Ok(Open { database, lock: None }.into()),
            Err(error) if !error.is_damage() => Err(naming(path, error)),
            older_or_damaged => {
                drop(older_or_damaged);
                Self::open(path)
            }
        }
    }

    /// An empty store that keeps nothing, for looking at a workspace that is open elsewhere.
    pub fn in_memory() -> Result<Self> {
        let database = Connection::open_in_memory()?;
        database.execute_batch(&MIGRATIONS.concat())?;
        Ok(Open { database, lock: None }.into())
    }
}

impl From<Open> for Store {
    fn from(open: Open) -> Self {
        Self(Arc::new(Mutex::new(Some(open))))
    }
}

fn naming(path: &Path, error: StoreError) -> StoreError {
    match error {
        StoreError::Sqlite(_) | StoreError::Io(_) => {
            StoreError::Unopened { path: path.to_owned(), source: error.into() }
        }
        named => named,
    }
}

fn open_file(path: &Path, migrations: &[&str]) -> Result<Open> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let lock = private_file(&path.with_extension("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::InUse(path.to_owned()),
        TryLockError::Error(error) => error.into(),
    })?;
    // SQLite gives its journal files the permissions of the main one.
    private_file(path)?;
    match connect(path, migrations) {
        Ok(database) if !repair::is_due(path) => return Ok(Open { database, lock: Some(lock) }),
        Err(error) if !error.is_damage() => return Err(error),
        damaged => drop(damaged),
    }
    repair::replace(path, migrations)
        .map_err(|error| StoreError::Repair { path: path.to_owned(), source: error.into() })?;
    Ok(Open { database: connect(path, migrations)?, lock: Some(lock) })
}

pub(crate) fn connect(path: &Path, migrations: &[&str]) -> Result<Connection> {
    let mut database = Connection::open(path)?;
    let (found, known) = (format(&database)?, migrations.len());
    if found > known {
        return Err(StoreError::TooNew { path: path.to_owned(), found, known });
    }
    if (1..known).contains(&found) {
        back_up(&database, &path.with_extension(format!("format-{found}.backup")))?;
    }
    // A migration that rebuilds a table must not set off its cascades.
    database.pragma_update(None, "foreign_keys", false)?;
    Migrations::new(migrations.iter().map(|sql| M::up(sql).foreign_key_check()).collect())
        .to_latest(&mut database)
        .map_err(|source| StoreError::Migration { path: path.to_owned(), source: source.into() })?;

    // A change must be on the disk itself before it is sent: `fullfsync` makes that true on macOS.
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
    )?;
    Ok(database)
}

pub(crate) fn format(database: &Connection) -> Result<usize> {
    Ok(database.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
}

fn back_up(database: &Connection, backup: &Path) -> Result<()> {
    let write = || -> Result<usize> {
        // `VACUUM INTO` wants an empty file, and an earlier attempt may have left a full one.
        private_file(backup)?.set_len(0)?;
        Ok(database.execute("VACUUM INTO ?", [backup.to_string_lossy()])?)
    };
    write().map(drop).map_err(|error| {
        // Half a backup must not pass for one.
        fs::remove_file(backup).ok();
        if error.is_damage() { error } else { StoreError::Backup { path: backup.to_owned(), source: error.into() } }
    })
}
