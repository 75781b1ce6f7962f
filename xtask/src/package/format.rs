//! The kinds of installer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Deb,
    Rpm,
    AppImage,
    Nsis,
    Msi,
    Dmg,
}

impl Format {
    /// Those that are named, or else this system's usual ones.
    pub fn chosen<'a>(names: impl Iterator<Item = &'a OsString>) -> Result<Vec<Self>> {
        let (usual, possible): (&[Self], &[Self]) = match env::consts::OS {
            "windows" => (&[Self::Nsis, Self::Msi], &[Self::Nsis, Self::Msi]),
            "macos" => (&[Self::Dmg], &[Self::Dmg]),
            _ => (&[Self::Deb], &[Self::Deb, Self::Rpm, Self::AppImage]),
        };
        let mut chosen = Vec::new();
        for name in names {
            let format = possible.iter().find(|format| name.eq_ignore_ascii_case(format.name()));
            chosen.push(*format.with_context(|| {
                let possible: Vec<_> = possible.iter().map(|format| format.name()).collect();
                format!("`{}` is not an installer of this system, which has: {}.", name.display(), possible.join(", "))
            })?);
        }
        chosen.sort();
        chosen.dedup();
        Ok(if chosen.is_empty() { usual.to_vec() } else { chosen })
    }

    /// Also Tauri's name for it, and for the folder that it is made in.
    pub fn name(self) -> &'static str {
        match self {
            Self::Deb => "deb",
            Self::Rpm => "rpm",
            Self::AppImage => "appimage",
            Self::Nsis => "nsis",
            Self::Msi => "msi",
            Self::Dmg => "dmg",
        }
    }

    /// What Tauri is asked for. It keeps the app inside a disk image only if asked, and an update is made from that.
    pub fn bundles(self) -> &'static str {
        if self == Self::Dmg { "app,dmg" } else { self.name() }
    }

    pub fn find_in(self, bundles: &Path) -> Result<PathBuf> {
        let extension = if self == Self::Nsis { "exe" } else { self.name() };
        let folder = bundles.join(self.name());
        let mut files = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        files
            .find(|file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)))
            .with_context(|| format!("Tauri left no .{extension} file in {}.", folder.display()))
    }
}
