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
        if self.repair_notice().is_some() {
            keep_from_now(&data, &own);
        }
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
    let expired = copies(data).filter(|copy| is_older(copy, SystemTime::now() - COPIES_KEPT));
    for copy in expired.filter(|copy| can_do_without_copies(&database_of(copy))) {
        fs::remove_file(copy).ok();
    }

    let Some(cutoff) = keep.map(|keep| SystemTime::now() - keep) else { return };
    for file in logbook::files(data).into_iter().chain(backups(data)).filter(|file| is_older(file, cutoff)) {
        fs::remove_file(file).ok();
    }
    for database in files_in(&data.databases(), "sqlite").iter().filter(|&it| it != own) {
        // One that is open elsewhere is swept there.
        sweep_database(database, cutoff).ok();
    }
}

fn backups(data: &DataFolder) -> Vec<PathBuf> {
    let endings = ["backup", "backup-wal", backup::EXTENSION];
    endings.iter().flat_map(|ending| files_in(&data.databases(), ending)).collect()
}

/// The backups that Docket made by itself.
fn copies(data: &DataFolder) -> impl Iterator<Item = PathBuf> {
    backups(data).into_iter().filter(|file| backup::is_automatic(file))
}

fn database_of(copy: &Path) -> PathBuf {
    copy.with_file_name(copy.file_prefix().unwrap_or_default()).with_extension("sqlite")
}

/// Not while it cannot be read, or has had a repair that the person has yet to hear of.
fn can_do_without_copies(database: &Path) -> bool {
    let Ok(store) = Store::read_only(database) else { return false };
    let notice = store.repair_notice();
    store.close();
    matches!(notice, Ok(None))
}

/// A repair may be long past when the person hears of it, and only the copies hold what it lost.
fn keep_from_now(data: &DataFolder, database: &Path) {
    for copy in copies(data).filter(|copy| database_of(copy) == database) {
        fs::File::options().write(true).open(copy).and_then(|file| file.set_modified(SystemTime::now())).ok();
    }
}

fn is_older(file: &Path, cutoff: SystemTime) -> bool {
    fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|at| at < cutoff)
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
