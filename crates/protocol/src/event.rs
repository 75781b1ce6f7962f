use serde::Serialize;
use ts_rs::TS;

use crate::{
    AppView, CallView, ConversationId, ConversationSummary, EntryId, FileId, FileState, Item, MenuAction, Page,
    Problem, RecordedChange, WorkspaceView,
};

/// What happened, sent after it is stored. Each event replaces what it names, so events that arrive
/// while a view is being fetched can be played over that view.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    App {
        app: AppView,
    },
    Menu {
        action: MenuAction,
    },
    Workspace {
        workspace: WorkspaceView,
    },
    /// `instructions.md` changed on disk, or was saved.
    Instructions {
        text: String,
    },
    /// A conversation is new, or its title or turn changed.
    Conversation {
        summary: ConversationSummary,
    },
    ConversationDeleted {
        conversation: ConversationId,
    },
    /// Another branch is shown. Its latest turns replace all the items.
    Branch {
        conversation: ConversationId,
        page: Page,
    },
    /// An item is new or changed.
    Item {
        conversation: ConversationId,
        item: Item,
    },
    /// One call of an answer is new or changed. It replaces the call that has its id.
    Call {
        conversation: ConversationId,
        entry: EntryId,
        call: CallView,
    },
    /// A change is new, or has moved on.
    Change {
        change: RecordedChange,
    },
    /// A part of a streaming answer grew by `text`. Its blocks from index `from` on are now `blocks`.
    Streamed {
        conversation: ConversationId,
        entry: EntryId,
        part: AnswerPart,
        text: String,
        from: usize,
        blocks: Vec<String>,
    },
    /// A file is on its way into the message that is being written. It is not stored until the page saves it.
    File {
        file: FileId,
        name: String,
        state: FileState,
    },
    /// Files that can be attached are held over the window, or no longer are.
    Dragging {
        over: bool,
    },
    /// A problem that could not be stored in its conversation, such as a full disk.
    Problem {
        problem: Problem,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AnswerPart {
    Text,
    Reasoning,
}
