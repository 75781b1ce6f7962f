//! Deletes Docket's own old backups, and what is past the policy's `keep_days`, at the start and while Docket runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_protocol::{Event, Problem};
use docket_store::{COPIES_KEPT_DAYS, Store};
use docket_workspace::DataFolder;

use crate::{Engine, backup, logbook};

/// Data outlives its time by no more than this, or than that time again.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);
const COPIES_KEPT: Duration = Duration::from_secs(COPIES_KEPT_DAYS * 24 * 60 * 60);

impl Engine {
    pub(crate) fn mind_retention(&self, data: DataFolder) {
        // Before anything can show or continue a conversation that has expired.
        self.forget_expired();
        let (engine, own) = (self.clone(), data.database(&self.0.settings.workspace().id));
        let keep = self.policy().keep;
        let pause = keep.map_or(LONGEST_PAUSE, |keep| keep.min(LONGEST_PAUSE));
        self.0.tasks.spawn(async move {
            loop {
                let (data, own) = (data.clone(), own.clone());
                tokio::task::spawn_blocking(move || sweep_files(&data, &own, keep)).await.ok();
                if engine.0.closing.run_until_cancelled(tokio::time::sleep(pause)).await.is_none() {
                    return;
                }
                engine.forget_expired();
            }
        });
    }

    fn forget_expired(&self) {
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
fn sweep_files(data: &DataFolder, own: &Path, keep: Option<Duration>) {
    let endings = ["backup", "backup-wal", backup::EXTENSION];
    let backups: Vec<_> = endings.iter().flat_map(|ending| files_in(&data.databases(), ending)).collect();
    remove_older(backups.iter().filter(|file| backup::is_automatic(file)), SystemTime::now() - COPIES_KEPT);

    let Some(cutoff) = keep.map(|keep| SystemTime::now() - keep) else { return };
    remove_older(logbook::files(data).iter().chain(&backups), cutoff);
    for database in files_in(&data.databases(), "sqlite").iter().filter(|&it| it != own) {
        // One that is open elsewhere is swept there.
        sweep_database(database, cutoff).ok();
    }
}

fn remove_older<'a>(files: impl Iterator<Item = &'a PathBuf>, cutoff: SystemTime) {
    for file in files.filter(|file| fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|at| at < cutoff)) {
        fs::remove_file(file).ok();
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
