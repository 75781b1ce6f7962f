//! The log's files: one for each hour in which something happened, and only so many of so much.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use docket_workspace::DataFolder;
use tracing::{Level, Metadata};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::fmt::writer::MakeWriterExt;

use crate::retention::files_in;

const PREFIX: &str = "docket";
const SUFFIX: &str = "log";
const MOST_FILES: usize = 40;
const MOST_BYTES: u64 = 256 * 1024;
/// A large edit must leave room for the problem that follows it.
const MOST_ROUTINE_BYTES: u64 = 192 * 1024;

pub fn writer(data: &DataFolder) -> Option<impl for<'a> MakeWriter<'a> + Send + Sync + use<>> {
    let folder = data.logs();
    size_of_this_hour(&folder).ok()?;
    let appender = RollingFileAppender::builder().rotation(Rotation::HOURLY).max_log_files(MOST_FILES);
    let appender = appender.filename_prefix(PREFIX).filename_suffix(SUFFIX).build(&folder).ok()?;
    Some(appender.with_filter(move |line: &Metadata<'_>| {
        let most = if *line.level() == Level::INFO { MOST_ROUTINE_BYTES } else { MOST_BYTES };
        size_of_this_hour(&folder).is_ok_and(|size| size < most)
    }))
}

/// The appender limits neither a file's size nor who may read it, so the file is made here, under the appender's name.
fn size_of_this_hour(folder: &Path) -> io::Result<u64> {
    let (mut folders, mut options) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    folders.recursive(true).create(folder)?;
    let name = format!("{PREFIX}.{}.{SUFFIX}", jiff::Timestamp::now().strftime("%Y-%m-%d-%H"));
    Ok(options.append(true).create(true).open(folder.join(name))?.metadata()?.len())
}

/// Oldest first. The folder may be shared with another program.
pub fn files(data: &DataFolder) -> Vec<PathBuf> {
    let mut files = files_in(&data.logs(), SUFFIX);
    files.retain(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)));
    files.sort();
    files
}

/// The last lines, oldest first.
pub fn recent(data: &DataFolder, most: usize) -> Vec<String> {
    let backwards = |file: PathBuf| {
        let bytes = fs::read(file).unwrap_or_default();
        String::from_utf8_lossy(&bytes).lines().rev().map(str::to_owned).collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = files(data).into_iter().rev().flat_map(backwards).take(most).collect();
    lines.reverse();
    lines
}
