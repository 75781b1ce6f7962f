//! When old data is deleted: at the start, and now and then while Docket runs.

mod copies;
mod expiry;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_workspace::DataFolder;

use crate::{Engine, backup};

/// Data outlives its time by no more than this, or than that time again.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);

impl Engine {
    pub(crate) fn mind_retention(&self, data: DataFolder) {
        // Before anything can show or continue a conversation that has expired.
        self.forget_expired();
        let (engine, own) = (self.clone(), data.database(&self.0.settings.workspace().id));
        if self.repair_notice().is_some() {
            copies::keep_from_now(&data, &own);
        }
        let keep = self.policy().keep;
        let pause = keep.map_or(LONGEST_PAUSE, |keep| keep.min(LONGEST_PAUSE));
        self.0.tasks.spawn(async move {
            loop {
                let (data, own) = (data.clone(), own.clone());
                let sweep = move || {
                    copies::sweep(&data);
                    if let Some(keep) = keep {
                        expiry::sweep(&data, &own, keep);
                    }
                };
                tokio::task::spawn_blocking(sweep).await.ok();
                if engine.0.closing.run_until_cancelled(tokio::time::sleep(pause)).await.is_none() {
                    return;
                }
                engine.forget_expired();
            }
        });
    }
}

fn backups(data: &DataFolder) -> Vec<PathBuf> {
    let endings = ["backup", "backup-wal", backup::EXTENSION];
    endings.iter().flat_map(|ending| files_in(&data.databases(), ending)).collect()
}

fn is_older(file: &Path, cutoff: SystemTime) -> bool {
    fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|at| at < cutoff)
}

pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}
