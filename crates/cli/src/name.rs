//! The person's name as dispatch spells it.

use std::path::Path;

use docket_engine::{DataFolder, Engine};
use docket_protocol::{Problem, visible};

use crate::Exit;
use crate::terminal::{print, tell};

pub fn show_or_set(folder: &Path, data: &DataFolder, new: Option<&str>) -> Result<Exit, Problem> {
    match Engine::operator_name_in(folder, data, new)? {
        Some(name) => print(&format!("{}\n", visible(&name))),
        None => tell("No name is set for this workspace."),
    }
    Ok(Exit::Done)
}
