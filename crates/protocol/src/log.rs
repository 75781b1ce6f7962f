//! A conversation as it is stored. The window's view and the model's history are derived from it.
//!
//! These types are the database's format: change them only with a migration.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attachment, ChangeId, Denial, EntryId, Problem, RemoteCall, Replay, Source, Timestamp, ToolOutput, Usage};

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub id: EntryId,
    pub parent: Option<EntryId>,
    pub at: Timestamp,
    pub body: EntryBody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EntryBody {
    Message {
        text: String,
        attachments: Vec<Attachment>,
    },
    Answer(Answer),
    /// What became of a call of the answer before it. A later entry for a call replaces an earlier one.
    Call {
        call: String,
        fate: Fate,
    },
    Notice {
        notice: Notice,
    },
}

/// One reply of the model: its text, and the calls that it asked for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<ToolCall>,
    pub state: AnswerState,
    pub model: String,
    /// Played by a script, not written by an AI.
    pub scripted: bool,
    /// Drawn up by Docket at the press of a button. No model is asked about its calls.
    pub direct: bool,
    /// What the person should know before they approve the changes that Docket drew up, in whole sentences.
    pub remarks: Vec<String>,
    /// Set for a remote agent's answer: the calls that it made by itself.
    pub remote_calls: Option<Vec<RemoteCall>>,
    pub sources: Vec<Source>,
    pub replay: Option<Replay>,
    pub usage: Option<Usage>,
    /// `None` where no model was asked, or one whose window is not Docket's to mind.
    pub load: Option<Load>,
    pub finished_at: Option<Timestamp>,
}

/// How full the model's window was with the request that led to an answer, in tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Load {
    /// Docket's own count of the request. With the provider's, it corrects the next one.
    pub estimate: u64,
    /// The window that the model was known or taken to have.
    pub assumed: u64,
    /// Less than `assumed` once the model has refused a request of this conversation.
    pub window: u64,
}

impl Answer {
    pub fn has_call(&self, id: &str) -> bool {
        self.calls.iter().any(|it| it.id == id) || self.remote_calls.iter().flatten().any(|it| it.id == id)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AnswerState {
    #[default]
    Streaming,
    Complete,
    /// Stopped, cut off or filtered before its end.
    Incomplete,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Unique in its conversation.
    pub id: String,
    /// The name under which the model knows the tool.
    pub alias: String,
    /// JSON text as the model wrote it, which may not parse.
    pub arguments: String,
    /// Where the call only carries another, the arguments of that one. `target` then names its tool.
    pub inner_arguments: Option<String>,
    /// `None` for a built-in tool, and when no connection has such a tool.
    pub target: Option<CallTarget>,
    /// The call of a built-in tool that drew this write up. The model hears of it in that call's result.
    pub part_of: Option<String>,
}

impl ToolCall {
    /// What goes to the gate.
    pub fn target_arguments(&self) -> &str {
        self.inner_arguments.as_ref().unwrap_or(&self.arguments)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallTarget {
    pub connection: String,
    /// The connection's name for people.
    pub service: String,
    pub tool: String,
    pub title: String,
    /// As its tool was classed when the call was made. It is only for show: the gate decides.
    #[serde(default)]
    pub is_write: bool,
    /// The arguments that its connection scrubbed then. They are never shown, also if the call did not get that far.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scrub: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Fate {
    /// A read that the server answered, perhaps with an error of its own.
    Answered { output: ToolOutput, scrubbed: Vec<String>, sources: Vec<Source>, started_at: Timestamp },
    /// A read that a governed server blocked.
    Denied { denial: Denial, started_at: Timestamp },
    /// A read that got no answer.
    Unanswered { problem: Problem, started_at: Timestamp },
    /// The gate did not let it through. The reason goes back to the model.
    Refused { reason: String },
    /// A write. Its state is in the change.
    Proposed { change: ChangeId },
    /// Waits for the person to confirm that the tool only reads.
    Unconfirmed,
    /// The person confirmed that the tool only reads, and it is about to run.
    Confirmed,
    /// A read that waits for the approval that its server asks for.
    Unapproved,
    /// The person approved this one read, and it is about to run.
    Approved,
    /// The person did not let the read run.
    Declined,
    /// Stop, a new message or a crash came before its result.
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    /// The person pressed Stop.
    Stopped,
    /// Docket closed in the middle of the turn.
    Interrupted,
    /// The turn took as many steps as it may without being asked to go on.
    StepLimit { steps: u32 },
    /// The turn ended on a problem.
    Failed { problem: Problem },
    /// The provider's filter refused the message before this or its answer. Neither is sent again.
    Blocked { problem: Problem },
    /// The turn went on in spite of a problem, such as a service that is not connected.
    Warning { problem: Problem },
    /// From here on, the model gets `text` in place of the entries up to and with `through`.
    /// If it is not `complete`, some of those were left out without being summarised.
    Summary { text: String, through: EntryId, complete: bool },
}
