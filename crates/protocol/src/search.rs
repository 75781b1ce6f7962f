//! What a search of the workspace finds. All its text is plain text.

use serde::Serialize;
use ts_rs::TS;

use crate::{ConversationId, EntryId, RecordId, Timestamp};

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Findings {
    /// Kind by kind, and in each the newest first.
    pub hits: Vec<Hit>,
    /// More was found than is listed.
    pub more: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Hit {
    pub target: HitTarget,
    /// Of its conversation or its record.
    pub title: String,
    /// The words around the first match.
    pub snippet: Vec<Stretch>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HitTarget {
    Conversation {
        conversation: ConversationId,
    },
    Message {
        spot: Spot,
    },
    /// Its review, unless that has gone with its conversation.
    Change {
        spot: Option<Spot>,
    },
    Record {
        record: RecordId,
    },
    /// What a tool answered. The spot is the step that called it.
    Result {
        spot: Spot,
    },
}

/// A place in a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Spot {
    pub conversation: ConversationId,
    pub entry: EntryId,
    pub on_other_branch: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Stretch {
    pub text: String,
    pub matches: bool,
}
