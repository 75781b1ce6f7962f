//! A conversation as the window and `docket-cli` see it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::*;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConversationSummary {
    pub id: ConversationId,
    pub title: String,
    pub updated_at: Timestamp,
    pub turn: Turn,
    pub shelf: Shelf,
}

/// Where a conversation is listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    Recent,
    Pinned,
    Archived,
}

/// What has happened in the turns that a message would leave behind by being sent again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct TurnsLeft {
    /// Changes that have landed or may have, and are not undone.
    pub sent: usize,
    /// Changes in the outbox, or back in review from it.
    pub queued: usize,
    /// A remote agent has had the message or would get it, and may do its work twice.
    pub remote: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConversationFormat {
    /// The branch that is shown, to read.
    Markdown,
    /// Every branch, with each call's arguments and result.
    Json,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConversationView {
    pub summary: ConversationSummary,
    /// As in a [`Page`].
    pub items: Vec<Item>,
    pub earlier: Option<EntryId>,
}

/// Whole turns of a conversation. It is read a page at a time, so that its length does not slow its opening.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Page {
    /// In order of id.
    pub items: Vec<Item>,
    /// Where the turns before these end, if there are any.
    pub earlier: Option<EntryId>,
}

/// What a conversation is doing now.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Turn {
    Idle,
    /// Gives services that are still connecting a few seconds to offer their tools.
    Connecting,
    /// Waits for the model, or streams its answer.
    Answering,
    /// The model sums up the older part of the conversation, to make room.
    Summarising,
    /// The model is asked again at `until`.
    Retrying {
        until: Timestamp,
        problem: Problem,
    },
    /// Runs reads, or sends approved changes.
    Calling,
    /// A review or a question waits for the person. Nothing runs, and a new message cancels it.
    Waiting,
}

impl Turn {
    pub fn is_running(&self) -> bool {
        !matches!(self, Self::Idle | Self::Waiting)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Item {
    pub id: EntryId,
    pub at: Timestamp,
    pub body: ItemBody,
    /// For a message that was sent more than once: the first message of each branch, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub branches: Option<Vec<EntryId>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ItemBody {
    /// What the person wrote, as plain text.
    Message {
        text: String,
        attachments: Vec<Attachment>,
    },
    /// One step of a turn: text, then calls. Either may be empty.
    Answer {
        markdown: String,
        /// Sanitised HTML, in pieces that follow each other.
        blocks: Vec<String>,
        /// The model's reasoning, in blocks like the text's. Shown folded.
        reasoning: Vec<String>,
        state: AnswerState,
        model: String,
        scripted: bool,
        /// Drawn up by Docket at the press of a button, as an undo is. It has calls and no text.
        direct: bool,
        /// Shown with its review: what an exact edit covered, or what an undo leaves. Plain text.
        remarks: Vec<String>,
        /// From a remote agent, whose calls passed no gate and no review.
        remote: bool,
        calls: Vec<CallView>,
        /// In order of number. The text cites them as `[1]`.
        sources: Vec<Source>,
        usage: Option<Usage>,
    },
    Notice {
        notice: Notice,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CallView {
    pub id: String,
    /// "Search site".
    pub title: String,
    pub tool: String,
    pub connection: Option<String>,
    /// "Sitecore".
    pub service: Option<String>,
    /// A few words on what was asked and found: “SunVault” · 3 results. May be empty.
    pub summary: String,
    pub state: CallState,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
    /// Set for a write. The writes of one answer form one review.
    pub change: Option<ChangeView>,
    /// Set in the state `Denied`.
    pub denial: Option<Denial>,
    /// Only while it runs.
    pub progress: Option<CallProgress>,
    /// How many pictures its result holds. `call_detail` gives them.
    pub pictures: usize,
    /// Set where its result is a list.
    pub table: Option<TableSign>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// A write whose review is being drawn up.
    Preparing,
    Running,
    Done,
    Failed,
    /// The profile or the schema did not allow it, so it was never sent.
    Refused,
    /// Waits for the person to confirm that the tool only reads.
    Unconfirmed,
    /// A read whose service wants each call approved.
    Unapproved,
    InReview,
    /// A write in the outbox.
    Queued,
    /// A governed service blocked it, which ended the turn.
    Denied,
    Declined,
    Stopped,
    /// A write that may or may not have been applied.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChangeView {
    pub id: ChangeId,
    pub state: ChangeState,
    /// Every argument that is sent, uncut.
    pub fields: Vec<Field>,
    pub scrubbed: Vec<String>,
    pub destructive: bool,
    /// The flags that Docket sets to true once the person has approved.
    pub confirmations: Vec<String>,
    pub may_always_allow: bool,
    /// Sent under "always allow", with no review.
    pub automatic: bool,
    pub reason: Option<String>,
    pub receipt: Option<Receipt>,
    /// Set where a recipe fits.
    pub record: Option<RecordView>,
    pub assurance: Assurance,
    /// Whether `undo` takes it now.
    pub can_undo: bool,
    pub undoes: Option<ChangeId>,
    /// The person has dismissed it, or approved its repeat. `repeat` no longer takes it.
    pub dismissed: bool,
    /// Set once it has been in the outbox. It may then come back to review after its turn has ended.
    pub queued_at: Option<Timestamp>,
    /// An earlier change of unknown outcome may already have done this, or one in the outbox is going to.
    pub may_repeat: bool,
    /// The names of the files that came with the request. They are not sent with it.
    pub not_uploaded: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Receipt {
    pub fields: Vec<Field>,
    /// If not, the service accepted the change, and could not pass it on.
    pub delivered: bool,
}

/// What opens under a call in Activity.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CallDetail {
    pub arguments: Vec<Field>,
    pub raw_arguments: String,
    pub scrubbed: Vec<String>,
    pub result: Vec<Shown>,
    /// Whole, even where the model got only a part.
    pub raw_result: Option<String>,
}
