//! Files that are either whole or not there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

pub fn read(file: &Path) -> Result<Option<Vec<u8>>, Error> {
    match std::fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(Error::disk(file)),
    }
}

/// `None` unless the file holds one.
pub fn read_number<T: FromStr>(file: &Path) -> Result<Option<T>, Error> {
    Ok(read(file)?.and_then(|bytes| String::from_utf8_lossy(&bytes).trim().parse().ok()))
}

pub fn write(file: &Path, content: &[u8]) -> Result<(), Error> {
    let replace = || {
        let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        draft.write_all(content)?;
        draft.as_file().sync_all()?;
        // Unlike `persist`, this rename also works on Windows while Docket is reading the old file.
        let draft = draft.into_temp_path().keep()?;
        std::fs::rename(&draft, file).inspect_err(|_| drop(std::fs::remove_file(&draft)))
    };
    replace().map_err(Error::disk(file))
}

/// A service's data, which in memory is never ahead of its file.
pub struct Stored<T> {
    file: PathBuf,
    value: Mutex<T>,
}

impl<T: Clone + Serialize + DeserializeOwned> Stored<T> {
    pub fn open(file: PathBuf, reset: bool, sample: impl FnOnce() -> T) -> Result<Self, Error> {
        let saved = if reset { None } else { read(&file)? };
        let value = match saved {
            Some(bytes) => serde_json::from_slice(&bytes)
                .map_err(|error| Error::DamagedData { file: file.clone(), reason: error.to_string() })?,
            None => {
                let value = sample();
                save(&file, &value)?;
                value
            }
        };
        Ok(Self { file, value: Mutex::new(value) })
    }

    pub fn get(&self) -> MutexGuard<'_, T> {
        // A change works on a copy, so a panic in one leaves the value sound.
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies all of `change` or none of it.
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> Result<R, String>) -> Result<R, String> {
        let mut value = self.get();
        let mut copy = value.clone();
        let answer = change(&mut copy)?;
        save(&self.file, &copy).map_err(|error| format!("Nothing was changed. {error}"))?;
        *value = copy;
        Ok(answer)
    }
}

fn save(file: &Path, value: &impl Serialize) -> Result<(), Error> {
    write(file, &serde_json::to_vec_pretty(value).expect("the data is plain JSON"))
}
