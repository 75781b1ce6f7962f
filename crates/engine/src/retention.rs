//! Keeps the data folder within the policy's `keep_days`, at the start and for as long as Docket runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_protocol::{Event, Problem};
use docket_store::Store;
use docket_workspace::DataFolder;

use crate::{Engine, backup, logbook};

/// Data outlives its time by no more than this, or than that time again.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);

impl Engine {
    pub(crate) fn mind_retention(&self, data: DataFolder) {
        let Some(keep) = self.policy().keep else { return };
        // Before anything can show or continue a conversation that has expired.
        self.forget_expired(keep);
        let (engine, own) = (self.clone(), data.database(&self.0.settings.workspace().id));
        self.0.tasks.spawn(async move {
            loop {
                let (data, own) = (data.clone(), own.clone());
                tokio::task::spawn_blocking(move || sweep_files(&data, &own, SystemTime::now() - keep)).await.ok();
                if engine.0.closing.run_until_cancelled(tokio::time::sleep(keep.min(LONGEST_PAUSE))).await.is_none() {
                    return;
                }
                engine.forget_expired(keep);
            }
        });
    }

    fn forget_expired(&self, keep: Duration) {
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
fn sweep_files(data: &DataFolder, own: &Path, cutoff: SystemTime) {
    let is_old = |file: &PathBuf| fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|at| at < cutoff);
    let backups =
        ["backup", "backup-wal", backup::EXTENSION].into_iter().flat_map(|ending| files_in(&data.databases(), ending));
    for file in logbook::files(data).into_iter().chain(backups).filter(is_old) {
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

pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}
