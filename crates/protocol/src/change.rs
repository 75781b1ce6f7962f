use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Arguments, ChangeId, ConversationId, EntryId, Timestamp, ToolOutput, Tracking};

/// One write to a service, from the moment it is proposed. It outlives its conversation.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub id: ChangeId,
    pub conversation: Option<ConversationId>,
    pub origin: Origin,
    pub write: Write,
    /// `None` where no recipe fits its tool.
    pub tracking: Option<Tracking>,
    pub state: ChangeState,
    /// Why it is in this state: the person's reason to decline, or what went wrong.
    pub reason: Option<String>,
    pub output: Option<ToolOutput>,
    pub ruling: Option<Ruling>,
    /// It is `Sent`, and its record has yet to be read back.
    pub awaits_check: bool,
    /// Approved by "always allow", with no review.
    pub automatic: bool,
    /// The person altered a value in the review.
    pub corrected: bool,
    /// The person has seen that it went wrong, or has approved its repeat.
    pub dismissed: bool,
    pub proposed_at: Timestamp,
    /// When it first went into the outbox. From then on it is the outbox that sends it, and not its turn.
    pub queued_at: Option<Timestamp>,
    pub sent_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}

impl Change {
    /// A governed service denied it, or withheld its receipt. Nothing more of its review may leave.
    pub fn ends_turn(&self) -> bool {
        matches!(self.ruling, Some(Ruling::Denied(_) | Ruling::Missing))
    }

    pub fn was_sent_or_queued(&self) -> bool {
        self.sent_at.or(self.queued_at).is_some()
    }
}

/// Where a change was asked for, in words that outlast the conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The answer whose calls form its review.
    pub sheet: EntryId,
    pub call: String,
    pub service: String,
    pub title: String,
    pub undoes: Option<Undoes>,
    /// The change that went wrong, of which this is a new review. Approving this one dismisses that.
    pub repeats: Option<ChangeId>,
    /// The exact edit that gave its values. If it goes stale, this is made again on the new text.
    pub replacement: Option<Replacement>,
    /// An earlier change of unknown outcome may already have done this, or one in the outbox is going to.
    pub may_repeat: bool,
    /// The names of the files that came with the request. They are not sent with it.
    #[serde(default)]
    pub not_uploaded: Vec<String>,
}

/// An exact edit: Docket splices the text itself, and every other byte stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replacement {
    pub find: String,
    pub replace: String,
    /// Without it, a record with several matches is left alone.
    pub every_match: bool,
    pub any_case: bool,
    pub inside_words: bool,
    /// Also inside tags and addresses.
    pub in_markup: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Undoes {
    pub change: ChangeId,
    /// Nothing of that change remains once this one is verified.
    pub wholly: bool,
}

/// Exactly what is shown in the review and then sent.
#[derive(Debug, Clone, PartialEq)]
pub struct Write {
    pub connection: String,
    /// The address or command that the connection had at the review. Nothing is sent to another.
    pub destination: String,
    /// Whose sign-in or key the connection had. Under another, the change goes back to review.
    pub account: Option<String>,
    pub tool: String,
    pub arguments: Arguments,
    /// The names of the arguments that were taken out.
    pub scrubbed: Vec<String>,
    /// A delete, or a tool that its server marks as destructive.
    pub destructive: bool,
    /// Flags that tell the service that a person has confirmed it. They are set to true as it is sent.
    pub confirmations: Vec<String>,
    /// The digest of the tool's definition, where "always allow" may be chosen for it.
    pub allowable: Option<String>,
}

/// What a governed service made of a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ruling {
    Denied(Denial),
    Receipt {
        record: Arguments,
        /// The service accepted the change either way.
        delivered: bool,
    },
    /// It owed a receipt or a denial, and gave neither.
    Missing,
}

/// A governed service blocked a call. It ends the turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Denial {
    pub gate: String,
    pub code: String,
    pub message: String,
    /// For the person alone. The model must never learn how a gate is lifted.
    pub override_hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeState {
    /// Waits for review.
    Proposed,
    /// The person said no.
    Declined,
    /// Stop or a new message came first.
    Cancelled,
    /// Next in line in this run. After a crash it is `Proposed` again.
    Approved,
    /// Approved, and in the outbox. The only state that sends by itself later.
    Queued,
    /// A field that it touches or watches changed after the review was drawn up. Not sent.
    Stale,
    /// On disk before the request leaves. After a crash it is `Unknown`.
    Sending,
    /// Every field that it wrote was read back, and holds the new value.
    Verified,
    /// The server accepted it, and it cannot be checked.
    Sent,
    /// The server reported success, and the record says otherwise.
    Mismatch,
    /// The server refused it, or it never left.
    Failed,
    /// A governed server blocked it.
    Denied,
    /// No usable answer came, so the server may or may not have applied it.
    Unknown,
    /// Wholly reversed by a later change.
    Undone,
}
