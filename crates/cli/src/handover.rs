//! `export` and `preview`: a workspace as one `.docket` file.

use std::path::Path;

use docket_engine::handover::{self, Offer};
use docket_engine::{DataFolder, Policy, Variables, Workspace};
use docket_protocol::Problem;

use crate::{Exit, terminal};

pub fn export(folder: &Path, file: &Path) -> Result<Exit, Problem> {
    // Any other name could be one of the workspace's own files, and would not open with a double click.
    if !handover::is_workspace_file(file) {
        return Err(Problem::setup("The file's name must end in .docket.", "Give a name such as team.docket."));
    }
    let exported = handover::export(&Workspace::load(folder, &Variables::of_process())?, file)?;
    terminal::print(&format!("Saved {}\n", exported.file));
    for what in exported.left_out {
        terminal::print(&format!("Left out: {what}\n"));
    }
    if !exported.carried.is_empty() {
        terminal::print("\nIn the file as written. Check that none holds a key before you send it:\n");
        terminal::print(&(exported.carried.join("\n") + "\n"));
    }
    Ok(Exit::Done)
}

pub fn preview(file: &Path, data: &DataFolder, policy: &Policy) -> Result<Exit, Problem> {
    policy.check()?;
    let offer = Offer::read(file, data)?.under(policy);
    terminal::print(&format!("{}\n", offer.name()));
    for paragraph in offer.listing() {
        terminal::print(&format!("\n{paragraph}\n"));
    }
    Ok(Exit::Done)
}
