//! Where Docket keeps what belongs to the person and not to a workspace.

use std::path::{Path, PathBuf};
use std::{fs, io};

use docket_protocol::{Problem, RecentWorkspace, Theme};
use serde::{Deserialize, Serialize};

use crate::{file, problems};

/// On Windows, `Docket` is where the installer puts the programs. Its uninstaller offers to delete this folder.
const NAME: &str = if cfg!(windows) { "app.docket.desktop" } else { "docket" };
const DATABASES: &str = "databases";
const PREFERENCES: &str = "preferences.json";

#[derive(Debug, Clone)]
pub struct DataFolder(PathBuf);

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Preferences {
    pub theme: Theme,
    /// Steps from the usual size.
    pub zoom: i8,
    pub last_workspace: Option<PathBuf>,
    pub recent: Vec<RecentWorkspace>,
}

impl DataFolder {
    /// `DOCKET_DATA_DIR`, or Docket's own in the system's local data folder.
    pub fn locate() -> Result<Self, Problem> {
        let chosen = std::env::var_os("DOCKET_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(dirs::data_local_dir()?.join(NAME)));
        Self::at(&path.ok_or_else(problems::no_data_folder)?)
    }

    /// Makes the folder, for its owner alone. One that is already there may be shared with other
    /// programs and keeps its permissions, which is why the databases have a folder of their own.
    pub fn at(path: &Path) -> Result<Self, Problem> {
        let create = || -> io::Result<PathBuf> {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(path.join(DATABASES))?;
            dunce::canonicalize(path)
        };
        create().map(Self).map_err(|error| problems::unusable_folder(path, &error))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// An id comes from a file that anyone may have written, so only its hash goes into the path.
    pub fn database(&self, workspace_id: &str) -> PathBuf {
        self.databases().join(file::digest(workspace_id) + ".sqlite")
    }

    /// Every workspace's database, and their backups.
    pub fn databases(&self) -> PathBuf {
        self.0.join(DATABASES)
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    pub fn secrets(&self) -> PathBuf {
        self.0.join("secrets.bin")
    }

    pub fn approvals(&self) -> PathBuf {
        self.0.join("approvals.json")
    }

    pub fn own_workspace(&self) -> PathBuf {
        self.0.join("workspace")
    }

    pub fn practice_workspace(&self) -> PathBuf {
        self.0.join("practice")
    }

    /// Where `.docket` files are unpacked.
    pub fn received_workspaces(&self) -> PathBuf {
        self.0.join("received")
    }

    /// The defaults, when there are none or they cannot be read: nothing in them is worth refusing to start.
    pub fn preferences(&self) -> Preferences {
        let bytes = fs::read(self.0.join(PREFERENCES)).unwrap_or_default();
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let saved: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
        // One by one, so that a value from a newer Docket does not cost the others.
        Preferences {
            theme: Deserialize::deserialize(&saved["theme"]).unwrap_or_default(),
            zoom: Deserialize::deserialize(&saved["zoom"]).unwrap_or_default(),
            last_workspace: Deserialize::deserialize(&saved["last_workspace"]).unwrap_or_default(),
            recent: Deserialize::deserialize(&saved["recent"]).unwrap_or_default(),
        }
    }

    pub fn save_preferences(&self, preferences: &Preferences) -> Result<(), Problem> {
        let save = || file::replace(&self.0.join(PREFERENCES), &serde_json::to_vec_pretty(preferences)?);
        save().map_err(|error| problems::unusable_folder(&self.0, &error))
    }
}
