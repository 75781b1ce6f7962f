//! Changes to the workspace's files. Each is atomic, keeps comments and unknown keys, and refuses a
//! file that does not parse.

mod connections;
mod entry;
mod json;
mod models;

use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use docket_protocol::Problem;

pub(crate) use self::connections::add_connections;
pub use self::connections::{
    adopt_connection, mark_as_reads, remove_connection, save_connection, set_disabled, set_profile,
};
pub use self::models::{remove_model, save_model};
use crate::file::{self, File};
use crate::{is_workspace, problems};

const STARTING_INSTRUCTIONS: &str = include_str!("../../../../instructions.md");
const NO_CONNECTIONS: &str = "{\n  \"mcpServers\": {}\n}\n";

pub fn read_instructions(root: &Path) -> Result<String, Problem> {
    Ok(file::INSTRUCTIONS.read(root)?.text)
}

pub fn write_instructions(root: &Path, text: &str) -> Result<(), Problem> {
    rewrite(root, file::INSTRUCTIONS, |_| Ok(text.to_owned()))
}

/// Writes whichever files the person's own workspace lacks. It starts with no model and no connection.
pub fn create_own(root: &Path) -> Result<(), Problem> {
    fs::create_dir_all(root).map_err(|error| problems::unusable_folder(root, &error))?;
    // A workspace without an id goes by its path, and would lose its conversations if it got one.
    let id = if is_workspace(root) { String::new() } else { format!("id = \"{}\"\n", uuid::Uuid::new_v4()) };
    let settings = format!("{id}name = \"{}\"\n", problems::OWN_WORKSPACE_NAME);
    let files = [
        (file::SETTINGS, &*settings),
        (file::CONNECTIONS, NO_CONNECTIONS),
        (file::INSTRUCTIONS, STARTING_INSTRUCTIONS),
    ];
    for (file, text) in files {
        if !root.join(file.name).exists() {
            rewrite(root, file, |_| Ok(text.to_owned()))?;
        }
    }
    Ok(())
}

fn rewrite(root: &Path, file: File, change: impl FnOnce(&str) -> Result<String, Problem>) -> Result<(), Problem> {
    // Two edits at once would both start from the same text, and one would be lost.
    static EDITING: Mutex<()> = Mutex::new(());
    let _editing = EDITING.lock().unwrap_or_else(PoisonError::into_inner);
    let before = file.read(root)?;
    let after = change(&before.text)?;
    if after == before.text { Ok(()) } else { file.write(root, &after, &before) }
}

/// What was typed into an optional field, if anything.
fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
