//! Where the policy lies: in a folder that only an administrator can write to, and that no variable can move.

use std::path::{Path, PathBuf};
use std::{fs, io};

use docket_protocol::Problem;

/// Anyone may make a folder in ProgramData, and anyone may set `%ProgramFiles%`.
#[cfg(windows)]
pub fn of_machine() -> io::Result<PathBuf> {
    let windows = windows_registry::LOCAL_MACHINE.open(r"SOFTWARE\Microsoft\Windows\CurrentVersion");
    let programs = windows.and_then(|key| key.get_string("ProgramFilesDir")).map_err(io::Error::other)?;
    Ok(Path::new(&programs).join(r"Docket\policy.toml"))
}

#[cfg(not(windows))]
pub fn of_machine() -> io::Result<PathBuf> {
    let folder = if cfg!(target_os = "macos") { "/Library/Application Support/Docket" } else { "/etc/docket" };
    Ok(Path::new(folder).join("policy.toml"))
}

/// Neither a link that leads nowhere nor a folder that may not be entered proves that there is no policy.
pub fn is_vacant(file: &Path) -> bool {
    let is_missing = |found: io::Result<fs::Metadata>| found.is_err_and(|it| it.kind() == io::ErrorKind::NotFound);
    let is_dead_link = |folder: &Path| folder.is_symlink() && !folder.exists();
    is_missing(fs::symlink_metadata(file)) && !file.parent().is_some_and(is_dead_link)
}

#[cfg(unix)]
pub fn check_guarded(file: &Path) -> Result<(), Problem> {
    use std::os::unix::fs::PermissionsExt;
    let is_open = |path: &&Path| fs::metadata(path).is_ok_and(|it| it.permissions().mode() & 0o002 != 0);
    file.ancestors().take(2).find(is_open).map_or(Ok(()), |path| Err(super::wording::unguarded(path)))
}

/// It inherits the access list of Program Files.
#[cfg(not(unix))]
pub fn check_guarded(_: &Path) -> Result<(), Problem> {
    Ok(())
}
