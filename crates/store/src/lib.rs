//! One workspace's conversations and changes, in one SQLite file.

mod allowances;
mod backup;
mod branches;
mod briefings;
mod changes;
mod column;
mod conversations;
mod error;
mod files;
mod instructions;
mod log;
mod open;
mod records;
mod repair;
mod retention;
mod search;
mod settings;
mod unsent;

use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, Transaction};

pub use allowances::Allowance;
pub use backup::{Backup, BackupFault, Label, Merged};
pub use briefings::KeptBriefing;
pub use changes::{Move, Proposal};
pub use conversations::{Conversation, Standing};
pub use error::StoreError;
pub use log::Log;
pub use records::{Reading, SavedRecord, Service};
pub use retention::COPIES_KEPT_DAYS;
pub use search::{Kind, Searchable};
pub use settings::Setting;

type Result<T> = std::result::Result<T, StoreError>;

/// Every method is one transaction, which is on disk when the method returns.
#[derive(Clone)]
pub struct Store(Arc<Mutex<Option<Open>>>);

struct Open {
    database: Connection,
    lock: Option<File>,
}

impl Store {
    /// Lets another process open the file. Every clone of this store stops working.
    pub fn close(&self) {
        let open = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(Open { database, lock: Some(lock) }) = open {
            drop(database);
            // Closing alone would leave it locked while a child that is being started holds a copy.
            lock.unlock().ok();
        }
    }

    /// Until then, deleted rows are still in the file or its journal. If it fails, closing the store does it.
    fn empty_journal(&self) {
        if let Some(open) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            open.database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").ok();
        }
    }

    fn transact<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.with_database(|database| {
            let transaction = database.transaction()?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    /// Damage that `work` meets is repaired when the file is next opened.
    fn with_database<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let database = &mut open.as_mut().ok_or(StoreError::Closed)?.database;
        let outcome = work(database);
        if outcome.as_ref().is_err_and(StoreError::is_damage) {
            repair::ask_for(database);
        }
        outcome
    }
}
