//! What Tauri's Debian package lacks: true dependencies, and good compression.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::project::{Run, command};

/// The packages and versions that the programs were linked against. Tauri names only GTK and WebKit,
/// so its package would install on a system too old to run it.
pub fn depends(programs: &[PathBuf], scratch: &Path) -> Result<Vec<String>> {
    // dpkg-shlibdeps runs only in what looks like a source package.
    fs::create_dir_all(scratch.join("debian"))?;
    fs::write(scratch.join("debian/control"), "")?;

    let answer = command("dpkg-shlibdeps").arg("-O").args(programs).current_dir(scratch).answer();
    let list = answer.as_deref().and_then(|answer| answer.strip_prefix("shlibs:Depends="));
    let list = list.context("dpkg-shlibdeps could not list the libraries. Build the package on Debian or Ubuntu.")?;
    Ok(list.split(", ").map(str::to_owned).collect())
}

/// Tauri has only gzip, which cannot see that the three programs share much of their code. The widest window of xz can.
pub fn recompress(gzipped: &Path, package: &Path, quickly: bool) -> Result<()> {
    let contents = gzipped.with_extension("contents");
    command("dpkg-deb").arg("--raw-extract").arg(gzipped).arg(&contents).run()?;
    let effort: &[&str] = if quickly { &["-z0"] } else { &["-z9", "-Sextreme"] };
    command("dpkg-deb")
        .args(["--root-owner-group", "-Zxz"])
        .args(effort)
        .arg("--build")
        .arg(contents)
        .arg(package)
        .run()
}
