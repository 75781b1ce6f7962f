//! Deleting what is past the policy's `keep_days`.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use docket_protocol::{Event, Problem};
use docket_store::Store;
use docket_workspace::DataFolder;

use super::{backups, files_in, is_older};
use crate::{Engine, logbook};

impl Engine {
    pub(super) fn forget_expired(&self) {
        let Some(keep) = self.policy().keep else { return };
        match self.0.store.forget_before((SystemTime::now() - keep).into()) {
            Ok(gone) => {
                gone.into_iter().for_each(|conversation| self.emit(Event::ConversationDeleted { conversation }))
            }
            // The next round tries again, and a store that fails is reported by the next turn.
            Err(error) => logbook::problem(&error.into()),
        }
    }
}

/// Logs, backups, and the databases of workspaces that nobody opens any more.
pub(super) fn sweep(data: &DataFolder, own: &Path, keep: Duration) {
    let cutoff = SystemTime::now() - keep;
    for file in logbook::files(data).into_iter().chain(backups(data)).filter(|file| is_older(file, cutoff)) {
        fs::remove_file(file).ok();
    }
    for database in files_in(&data.databases(), "sqlite").iter().filter(|&it| it != own) {
        // One that is open elsewhere is swept there.
        sweep_database(database, cutoff).ok();
    }
}

/// Looks first, because opening it to write would for a moment keep its own workspace from opening.
fn sweep_database(database: &Path, cutoff: SystemTime) -> Result<(), Problem> {
    if Store::read_only(database)?.holds_expired(cutoff.into())? {
        let store = Store::open(database)?;
        let forgotten = store.forget_before(cutoff.into());
        store.close();
        forgotten?;
    }
    Ok(())
}
