//! Changes as the review, the Changes screen and the exports show them. All their text is plain text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CallView, ConversationId, EntryId, Timestamp};

/// The record that a change writes to, before and after.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordView {
    pub name: Option<String>,
    /// Where it is in its service: `http` or `https`.
    pub link: Option<String>,
    /// Its path, language, version and the like: as read back, once it has been.
    pub facts: Vec<Fact>,
    pub edits: Vec<Edit>,
    /// The arguments that `edits` stands for. The change's other `fields` must still be within reach.
    pub covers: Vec<String>,
    /// The arguments that only say which record it is.
    pub key: Vec<String>,
    /// What made it stale.
    pub moved: Vec<Moved>,
    /// "Docket saves this, and does not publish it."
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Fact {
    pub label: String,
    pub text: String,
}

/// One field that a change writes.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Edit {
    /// As it is on the wire.
    pub name: String,
    pub label: String,
    /// Uncut: those that are not `Added` spell the old value, and those that are not `Removed` the new one.
    pub pieces: Vec<Piece>,
    /// The new value, where it is text and the person may still correct it.
    pub correctable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub translation: Option<Translation>,
}

/// A field's new value beside the text that it translates. Only tags that the other side lacks are marked.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Translation {
    /// The source's language, as the service spells it.
    pub from: String,
    pub source: Vec<Piece>,
    pub translated: Vec<Piece>,
    /// The field holds a translation already, which this one replaces.
    pub replaces: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Piece {
    pub kind: PieceKind,
    pub text: String,
    /// A tag of rich text. One that is `Same` may be left out of sight, and one that changed never.
    pub markup: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PieceKind {
    Same,
    Removed,
    Added,
}

/// A field that someone else changed after the review was drawn up.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Moved {
    pub label: String,
    /// From what the person saw to what is there now.
    pub pieces: Vec<Piece>,
}

/// What a review says about checking a change and taking it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Assurance {
    /// It is read back, and can be undone.
    Undoable,
    /// It is read back, and cannot be undone.
    Irreversible,
    /// It can be neither checked nor undone.
    Unchecked,
}

/// A row of the Changes screen.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordedChange {
    /// Its `change` is always set.
    pub call: CallView,
    /// `None` once that has been deleted.
    pub conversation: Option<ConversationId>,
    /// The same for all changes of one review.
    pub sheet: EntryId,
    pub proposed_at: Timestamp,
    pub updated_at: Timestamp,
    /// It waits for review, is stale, did not stick or has an unknown outcome, and has not been dismissed.
    pub needs_person: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Csv,
    Json,
}
