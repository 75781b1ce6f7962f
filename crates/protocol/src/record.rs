//! What the person can read and do with no model, and with no signal.

use serde::Serialize;
use ts_rs::TS;

use crate::{Fact, Field, FormField, RecordId, Timestamp};

/// A record that was read lately, or is pinned. All its text is plain text.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordSummary {
    pub id: RecordId,
    pub connection: String,
    pub service: String,
    pub name: String,
    pub facts: Vec<Fact>,
    /// The further facts of its card, as they will be once the outbox has gone out.
    pub card: Vec<Fact>,
    /// Where it is in its service: `http` or `https`.
    pub link: Option<String>,
    /// Those that suit it once the outbox has gone out. Empty where the profile allows no change.
    pub actions: Vec<RecordAction>,
    /// When the service last gave it.
    pub as_of: Timestamp,
    pub pinned: bool,
    /// A change to it waits in the outbox.
    pub waiting: bool,
}

/// A button on a record's card.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordAction {
    pub label: String,
    pub takes_note: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordDetail {
    pub summary: RecordSummary,
    /// As the service gave them.
    pub fields: Vec<Field>,
    /// The fields that can be edited. Each `default` is its value once the outbox has gone out. Empty where the
    /// profile allows no change.
    pub form: Vec<FormField>,
}

/// A tool that can be run from a form.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RunnableTool {
    pub connection: String,
    pub service: String,
    pub name: String,
    pub title: String,
    pub description: String,
    /// It goes to review.
    pub writes: bool,
}
