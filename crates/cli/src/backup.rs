//! `backup` and `restore`: a workspace's data as one file.

use std::path::Path;

use docket_engine::DataFolder;
use docket_engine::backup::{COPIES_KEPT_DAYS, Checked, back_up};
use docket_protocol::{Problem, Restored};

use crate::Exit;
use crate::terminal::print;

pub fn save(folder: &Path, data: &DataFolder, file: &Path) -> Result<Exit, Problem> {
    back_up(folder, data, file)?;
    print(&format!("Saved {}\n", file.display()));
    Ok(Exit::Done)
}

pub fn restore(folder: &Path, data: &DataFolder, file: &Path) -> Result<Exit, Problem> {
    let Restored { kept, held, unknown } = Checked::read(folder, data, file)?.restore()?;
    print(&format!("Restored {}\n", file.display()));
    print(&format!("The data from before stays for up to {COPIES_KEPT_DAYS} days in {kept}\n"));
    print("Nothing was sent, and \"always allow\" is turned off.\n");
    if held > 0 {
        print(&format!("Changes from the outbox that now wait for review: {held}\n"));
    }
    if unknown > 0 {
        print(&format!("Changes that may have been sent since the backup, and are now unknown: {unknown}\n"));
    }
    Ok(Exit::Done)
}
