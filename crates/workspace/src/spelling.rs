//! How to spell a workspace's folder for other programs.
//!
//! On Windows the canonical path of a folder on a share, mapped to a drive or not, is `\\?\UNC\server\share\team`. In
//! such a path `/` divides nothing and `..` leads nowhere.

use std::path::{Path, PathBuf};

/// The same however the folder was opened, so a consent that covers it holds.
pub fn plain(canonical: &Path) -> PathBuf {
    on_share(canonical).map_or_else(|| canonical.to_owned(), |rest| format!(r"\\{rest}").into())
}

/// Keeps the drive by which a share was opened, since `cmd`, which runs launchers such as npx, starts only on a drive.
pub fn working_folder(canonical: &Path, opened_as: &Path) -> PathBuf {
    let is_on_drive = opened_as.to_str().is_some_and(|path| path.get(1..3) == Some(r":\"));
    if is_on_drive && on_share(canonical).is_some() { opened_as.to_owned() } else { plain(canonical) }
}

fn on_share(canonical: &Path) -> Option<&str> {
    // In any other spelling Windows drops a name's last dot or space, and so finds another folder.
    canonical.to_str()?.strip_prefix(r"\\?\UNC\").filter(|rest| !rest.split('\\').any(|it| it.ends_with(['.', ' '])))
}
