//! The file that a policy names. It is wanted at each start, also when its share is out of reach.

use std::fs;
use std::path::{Path, PathBuf};

use docket_protocol::Problem;

use super::receive::LAST_ACCEPTED;
use super::{Offer, digest, problems};
use crate::DataFolder;

const NOTES: &str = ".sources";

/// What a policy's `.docket` path stands for at this moment.
pub enum Standing {
    File(Box<Offer>),
    /// What was unpacked from a file that cannot be read now, or a folder that only has a file's name.
    Folder(PathBuf),
}

impl Standing {
    /// A share that is out of reach can keep this waiting for a long time.
    pub fn look_up(file: &Path, data: &DataFolder) -> Result<Self, Problem> {
        let found = fs::metadata(file).ok();
        if found.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Ok(Self::Folder(file.to_owned()));
        }
        let unpacked = last_unpacked(file, data);
        if !found.as_ref().is_some_and(fs::Metadata::is_file) {
            return unpacked.map(Self::Folder).ok_or_else(|| problems::no_file(file));
        }
        if let Some(folder) = unpacked.clone().filter(|_| fs::File::open(file).is_err()) {
            return Ok(Self::Folder(folder));
        }
        let offer = Offer::read(file, data)?;
        // The person may have accepted a copy from elsewhere. A note that cannot be written is no reason not to open.
        if offer.is_update() && unpacked.as_deref() != Some(offer.folder()) {
            offer.note_folder().ok();
        }
        Ok(Self::File(Box::new(offer)))
    }
}

/// The workspace that the file at this path was last known to stand for. Reads only the data folder.
pub fn last_unpacked(file: &Path, data: &DataFolder) -> Option<PathBuf> {
    let folder = data.received_workspaces().join(fs::read_to_string(note_of(file, data)).ok()?);
    folder.join(LAST_ACCEPTED).is_file().then_some(folder)
}

pub(super) fn note_of(file: &Path, data: &DataFolder) -> PathBuf {
    data.received_workspaces().join(NOTES).join(digest(&file.to_string_lossy()))
}
