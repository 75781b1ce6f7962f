//! The backups that Docket makes by itself hold what the person has deleted since, so they do not stay for long.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_store::{COPIES_KEPT_DAYS, Store};
use docket_workspace::DataFolder;

use super::{backups, is_older};
use crate::backup;

const COPIES_KEPT: Duration = Duration::from_secs(COPIES_KEPT_DAYS * 24 * 60 * 60);

pub(super) fn sweep(data: &DataFolder) {
    let expired = copies(data).filter(|copy| is_older(copy, SystemTime::now() - COPIES_KEPT));
    for copy in expired.filter(|copy| can_do_without_copies(&database_of(copy))) {
        fs::remove_file(copy).ok();
    }
}

/// A repair may be long past when the person hears of it, and only the copies hold what it lost.
pub(super) fn keep_from_now(data: &DataFolder, database: &Path) {
    for copy in copies(data).filter(|copy| database_of(copy) == database) {
        fs::File::options().write(true).open(copy).and_then(|file| file.set_modified(SystemTime::now())).ok();
    }
}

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
