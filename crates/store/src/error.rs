use std::io::ErrorKind;
use std::path::PathBuf;

use docket_protocol::{EntryId, Problem, Remedy};
use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} is locked by another process", .0.display())]
    InUse(PathBuf),
    #[error("{} is in format {found}, and this version knows formats up to {known}", path.display())]
    TooNew { path: PathBuf, found: usize, known: usize },
    #[error("{}: {source}", path.display())]
    Backup { path: PathBuf, source: Box<StoreError> },
    #[error("{}: {source}", path.display())]
    Migration { path: PathBuf, source: Box<rusqlite_migration::Error> },
    #[error("{}: {source}", path.display())]
    Repair { path: PathBuf, source: Box<StoreError> },
    #[error("{}: {source}", path.display())]
    Unopened { path: PathBuf, source: Box<StoreError> },
    #[error("no such conversation")]
    NoConversation,
    #[error("entry {0} is missing from its conversation")]
    MissingEntry(EntryId),
    #[error("the store is closed")]
    Closed,
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// What is wrong with the file or its disk, as far as the error tells.
#[derive(PartialEq)]
enum Cause {
    Full,
    ReadOnly,
    Damaged,
    Other,
}

impl StoreError {
    pub fn is_damage(&self) -> bool {
        self.cause() == Cause::Damaged
    }

    fn cause(&self) -> Cause {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
        match self {
            Self::Unopened { source, .. } => source.cause(),
            Self::Migration { source, .. } => match &**source {
                rusqlite_migration::Error::RusqliteError { err, .. } => Cause::of(err.sqlite_error_code()),
                _ => Cause::Other,
            },
            Self::MissingEntry(_) => Cause::Damaged,
            Self::Sqlite(FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..)) => Cause::Damaged,
            Self::Sqlite(error) => Cause::of(error.sqlite_error_code()),
            Self::Io(error) => match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Cause::Full,
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Cause::ReadOnly,
                _ => Cause::Other,
            },
            _ => Cause::Other,
        }
    }
}

impl Cause {
    fn of(code: Option<ErrorCode>) -> Self {
        match code {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::ReadOnly,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Other,
        }
    }

    fn problem(self) -> Problem {
        match self {
            Self::Full => Problem::failure(
                "The disk is full, so Docket cannot save anything. What it has saved is safe.",
                "Free some space, then try again.",
            ),
            Self::ReadOnly => Problem::failure(
                "Docket is not allowed to write the file that holds this workspace's conversations. \
                 It has not been changed.",
                "Make the file named in the detail and its folder writable, or ask your administrator to.",
            ),
            Self::Damaged => Problem::failure(
                "Part of what Docket has stored for this workspace is damaged.",
                "Close Docket and open it again. It then recovers all that can be read, and keeps the damaged file.",
            ),
            Self::Other => Problem::failure(
                "Docket could not read or save its conversations on this computer.",
                "Check that the disk has room and that Docket's data folder can be written, then try again.",
            ),
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        const CHECK_THE_DISK: &str = "Check that the disk has room and can be written, then try again.";
        let problem = match &error {
            StoreError::InUse(_) => Problem::failure(
                "This workspace is already open in another Docket window or in docket-cli.",
                "Close it there, then try again.",
            ),
            StoreError::TooNew { .. } => Problem::failure(
                "This workspace's conversations were saved by a newer Docket. They have not been touched.",
                "Install the newer version to open them.",
            ),
            StoreError::Backup { .. } => Problem::failure(
                "Docket could not back up this workspace's conversations before bringing them up to date. \
                 They are as they were.",
                CHECK_THE_DISK,
            ),
            StoreError::Migration { .. } => Problem::failure(
                "This workspace's conversations could not be brought up to date. They are as they were.",
                CHECK_THE_DISK,
            ),
            StoreError::Repair { .. } => Problem::failure(
                "The file that holds this workspace's conversations is damaged, and Docket could not write a \
                 repaired one. It has not been changed.",
                "Check that the disk has room for three copies of the file named in the detail, then try again.",
            ),
            StoreError::NoConversation => Problem::failure("This conversation has been deleted.", "Start a new one.")
                .with_remedy(Remedy::NewConversation),
            StoreError::Closed => Problem::failure("This workspace has been closed.", "Open it again."),
            StoreError::Unopened { .. } | StoreError::MissingEntry(_) | StoreError::Sqlite(_) | StoreError::Io(_) => {
                error.cause().problem()
            }
        };
        problem.with_detail(error)
    }
}
