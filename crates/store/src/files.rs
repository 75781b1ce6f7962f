//! A database on disk: a file that only its owner can read, and the journals that go with it.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

pub fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(path)
}

pub fn put_in_place(new: &Path, path: &Path) -> io::Result<()> {
    // The old journal must never be played over the new file.
    journals(path).iter().try_for_each(|journal| remove_if_there(journal))?;
    fs::rename(new, path)
}

/// The first holds what has not reached the file yet, and the second is only an index to that.
fn journals(path: &Path) -> [PathBuf; 2] {
    ["-wal", "-shm"].map(|ending| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        name.into()
    })
}

pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    remove(to)?;
    let ([from_journal, _], [to_journal, _]) = (journals(from), journals(to));
    for (from, to) in [(from, to), (&from_journal, &to_journal)].into_iter().filter(|(from, _)| from.exists()) {
        let mut copy = private_file(to)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        copy.sync_all()?;
    }
    Ok(())
}

pub fn remove(path: &Path) -> io::Result<()> {
    journals(path).iter().try_for_each(|journal| remove_if_there(journal))?;
    remove_if_there(path)
}

pub fn remove_if_there(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
