//! The window's state outside any one workspace.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Problem;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AppView {
    /// `None` shows the first screen.
    pub open: Option<OpenWorkspace>,
    /// Newest first, without the practice workspace.
    pub recent: Vec<RecentWorkspace>,
    pub theme: Theme,
    pub version: String,
    pub updates: Updates,
    pub data_folder: String,
    /// Why the last workspace that was asked for at start, or dropped on the window, did not open.
    pub problem: Option<Problem>,
    /// Why the machine's policy cannot be followed. No workspace opens then.
    pub broken_policy: Option<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Updates {
    /// No feed and key are configured, or the machine's policy forbids updates.
    Off,
    NoneKnown,
    Offered {
        version: String,
    },
}

/// An item of the native menu that the page carries out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MenuAction {
    NewConversation,
    Search,
    OpenFile,
    OpenFolder,
    ExportWorkspace,
    Settings,
    Practice,
    CheckForUpdate,
    About,
}

/// What restoring a backup came to.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Restored {
    /// The backup of the data as it was just before.
    pub kept: String,
    /// Changes that were in the outbox, and now wait for review.
    pub held: usize,
    /// Changes that were unsent in the backup, and of which this computer knows nothing. They are now unknown.
    pub unknown: usize,
}

/// A `.docket` file that was written.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ExportedWorkspace {
    pub file: String,
    /// In words, one thing each.
    pub left_out: Vec<String>,
    /// Each address, command, header and variable as the file has it, since a key may look like any other word.
    pub carried: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct OpenWorkspace {
    /// Differs each time a workspace opens. Whatever was read under another value is out of date.
    pub opening: u32,
    pub folder: String,
    pub practice: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RecentWorkspace {
    pub name: String,
    pub folder: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Folder {
    Workspace,
    Data,
}

/// What can be made to go wrong in the practice workspace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PracticeSwitch {
    /// A colleague edits one record of each review, just before Docket reads it for the last time, so that its change
    /// goes stale once. A page gets a closing line and another workflow state. A work order goes to another crew.
    ///
    /// The service takes the second read of a record for that last one. If a real model or a form has read the record
    /// twice before the review, the edit comes too early, and the change goes through.
    ColleagueEdits,
    /// Every write to the website or the field work is answered with success, and not applied.
    FalseSuccess,
    /// Every write to the website or the field work is applied, and the connection is cut in place of its answer.
    /// Together with `FalseSuccess`, nothing is applied either, so the outcome stays unknown.
    LostAnswer,
    /// The services and the guide refuse every connection. They come back at the same address. Like the other switches,
    /// it stays on across restarts, until it is turned off or the practice data is reset.
    NoSignal,
}
