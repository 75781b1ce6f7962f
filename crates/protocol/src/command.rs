//! Every command, declared once. From this list come the wire enums, the traits that must answer
//! them, and the TypeScript that ties each name to its input and reply.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::*;

macro_rules! commands {
    ($(#[$about:meta])* $wire:ident, $replies:ident: $(
        trait $area:ident {
            $($(#[$doc:meta])* fn $name:ident($($input:ident: $kind:ty),*) -> $reply:ty;)*
        }
    )*) => {
        $(#[$about])*
        // No `Debug`: some inputs are keys.
        #[derive(Deserialize, TS)]
        #[serde(tag = "name", content = "input")]
        #[allow(non_camel_case_types)]
        pub enum $wire {
            $($($name { $($input: $kind),* },)*)*
        }

        /// Each command's reply, by name. It exists only to be turned into TypeScript.
        #[derive(TS)]
        pub struct $replies {
            $($($(#[$doc])* pub $name: $reply,)*)*
        }

        $(pub trait $area {
            $($(#[$doc])* fn $name(&self, $($input: $kind),*) -> impl Future<Output = Result<$reply, Problem>> + Send;)*
        })*

        impl $wire {
            pub async fn run(self, on: &(impl Sync $(+ $area)*)) -> Result<Value, Problem> {
                match self {
                    $($(Self::$name { $($input),* } => to_json(on.$name($($input),*).await?),)*)*
                }
            }
        }
    };
}

fn to_json(reply: impl Serialize) -> Result<Value, Problem> {
    Ok(serde_json::to_value(reply).expect("replies have only string keys"))
}

commands! {
    /// What the engine does in the open workspace.
    Command, Replies:

    trait ConversationCommands {
        /// Newest first.
        fn list_conversations() -> Vec<ConversationSummary>;
        /// Its latest turns.
        fn open_conversation(conversation: ConversationId) -> ConversationView;
        /// The turns that end where a page's `earlier` points.
        fn earlier_turns(conversation: ConversationId, up_to: EntryId) -> Page;
        fn rename_conversation(conversation: ConversationId, title: String) -> ();
        fn shelve_conversation(conversation: ConversationId, shelf: Shelf) -> ();
        /// Stops and hides it. Unless it is brought back, it is deleted when the workspace next closes or opens.
        fn discard_conversation(conversation: ConversationId) -> ();
        fn bring_back_conversation(conversation: ConversationId) -> ();
        /// For good, if it is discarded. The changes that it sent stay on record, and those in the outbox go out.
        fn delete_conversation(conversation: ConversationId) -> ();
        /// The unsent text of a conversation, or of the new one.
        fn draft(conversation: Option<ConversationId>) -> String;
        fn save_draft(conversation: Option<ConversationId>, text: String) -> ();
        fn call_detail(conversation: ConversationId, call: String) -> CallDetail;
    }

    trait BranchCommands {
        /// What `resend` would leave behind.
        fn turns_left(conversation: ConversationId, message: EntryId) -> TurnsLeft;
        /// Starts a branch with this message, as it was or with new `text`. A review that waits is cancelled. Refused
        /// while a turn runs, and where `turns_left` has something to tell, unless the person has been `warned`.
        fn resend(conversation: ConversationId, message: EntryId, text: Option<String>, warned: bool) -> ();
        /// Shows the latest branch that holds this entry, unless the one shown does. Nothing runs. A review that waits
        /// is cancelled. Refused while a turn runs.
        fn show_branch(conversation: ConversationId, entry: EntryId) -> ();
        /// `None` if the conversation has no such entry.
        fn locate(conversation: ConversationId, entry: EntryId) -> Option<Spot>;
    }

    trait SearchCommands {
        /// What holds every word of the query. An empty one only brings the index up to date.
        fn search(query: String) -> Findings;
    }

    trait TurnCommands {
        /// Stores the message, clears the draft and starts a turn, in a new conversation if none is
        /// named. A review that waits is cancelled. Refused while a turn runs.
        fn send(conversation: Option<ConversationId>, text: String, attachments: Vec<Attachment>) -> ConversationId;
        /// Ends the turn now. A change that has already left still gets its answer recorded.
        fn stop(conversation: ConversationId) -> ();
        /// Takes the turn up again after a step limit, a failure, Stop or a crash.
        fn go_on(conversation: ConversationId) -> ();
        /// Answers a review. Changes that no longer wait are passed over, so an approval works once.
        fn decide(conversation: ConversationId, approve: Vec<ChangeId>, decline: Vec<ChangeId>, reason: Option<String>) -> ();
        /// Answers whether the tool of an `unconfirmed` call only reads. A yes is remembered.
        fn confirm_read(conversation: ConversationId, call: String, only_reads: bool) -> ();
        /// Answers whether one `unapproved` read may run.
        fn approve_read(conversation: ConversationId, call: String, approved: bool) -> ();
    }

    trait MemoryCommands {
        /// As of the model's last answer. `None` before that, and for a script or a remote agent.
        fn context_use(conversation: ConversationId) -> Option<ContextUse>;
    }

    trait ChangeCommands {
        /// Newest first, from before `before`, at most `most`. Those that were declined or cancelled are left out.
        fn list_changes(before: Option<ChangeId>, most: u32) -> Vec<RecordedChange>;
        /// Newest first. All that `needs_person`.
        fn changes_needing_person() -> Vec<RecordedChange>;
        /// In the order in which they will be sent.
        fn outbox() -> Vec<RecordedChange>;
        /// Oldest first. All that one review held.
        fn changes_of_sheet(sheet: EntryId) -> Vec<RecordedChange>;
        /// Tries the outbox now. It does so by itself when a service connects, and with growing pauses after that.
        fn send_outbox() -> ();
        /// Approves one change as `decide` does, also where its conversation is gone.
        fn approve_change(change: ChangeId) -> ();
        /// Declines one change that waits for review or is stale, or takes it out of the outbox.
        fn drop_change(change: ChangeId) -> ();
        /// Alters one text of a change that waits for review.
        fn correct(change: ChangeId, field: String, text: String) -> ();
        /// Takes a stale change back to review, against the record as it is now. `decide` can decline it as it is.
        fn review_again(change: ChangeId) -> ();
        /// Reads the record of an unknown change again.
        fn check_again(change: ChangeId) -> ();
        /// Takes an unknown change, or one that did not stick, off the list of those that need the person.
        fn dismiss(change: ChangeId) -> ();
        /// Those that the person has ticked, and that still wait for review.
        fn ticked_changes() -> Vec<ChangeId>;
        /// Keeps these ticks in place of all earlier ones. It approves nothing.
        fn save_ticks(changes: Vec<ChangeId>) -> ();
        /// The text of a file with these changes, or with all that `list_changes` gives.
        fn export_changes(changes: Option<Vec<ChangeId>>, format: ExportFormat) -> String;
    }

    trait RepeatCommands {
        /// Draws up a new review, in a new conversation, of a change that failed, did not stick or is unknown.
        /// If such a review waits already, it gives that one's conversation.
        fn repeat(change: ChangeId) -> ConversationId;
        /// Draws up a new review of the changes of this one that were cancelled, as by Stop. Nothing is sent.
        fn finish_review(change: ChangeId, conversation: Option<ConversationId>) -> ConversationId;
    }

    trait UndoCommands {
        /// Draws up the review that reverses these, in this conversation or in a new one. Nothing is sent.
        fn undo(changes: Vec<ChangeId>, conversation: Option<ConversationId>) -> ConversationId;
        /// Ends the reading of every `undo` that is under way, which then draws up nothing.
        fn stop_undo() -> ();
    }

    trait RecordCommands {
        /// The pinned ones first, then the latest read.
        fn list_records() -> Vec<RecordSummary>;
        /// As it was saved. Nothing is read.
        fn open_record(record: RecordId) -> RecordDetail;
        /// Reads it again, for ten seconds at most.
        fn refresh_record(record: RecordId) -> RecordDetail;
        fn pin_record(record: RecordId, pinned: bool) -> ();
        /// Draws up the review, in a new conversation, of those values of its form that differ. It needs no signal.
        fn edit_record(record: RecordId, values: Arguments) -> ConversationId;
    }

    trait FormCommands {
        /// Those that the profiles offer. With no signal, as each service last listed them.
        fn runnable_tools() -> Vec<RunnableTool>;
        fn tool_form(connection: String, tool: String) -> Vec<FormField>;
        /// Runs a read, or draws up the review of a write, in this conversation or a new one. No model is asked.
        fn run_tool(conversation: Option<ConversationId>, connection: String, tool: String, values: Arguments) -> ConversationId;
    }

    trait FieldCommands {
        /// The saved records that a turn was about, going by all of it up to this answer. None if they are many.
        fn records_of_turn(conversation: ConversationId, answer: EntryId) -> Vec<RecordId>;
        /// Draws up the review of one of a card's actions, in this conversation or a new one. It needs no signal.
        fn act_on_record(conversation: Option<ConversationId>, record: RecordId, action: String, note: String) -> ConversationId;
        /// The latest briefing, as it was saved. Nothing is read.
        fn today() -> Option<Today>;
        /// Gathers a new briefing with no model. If the jobs cannot be listed, the last one stays.
        fn refresh_today() -> ();
        /// An empty one stands for no name, and the person is not asked again.
        fn set_operator_name(name: String) -> ();
    }

    trait TableCommands {
        /// All the rows of a call that has a `table`.
        fn open_table(conversation: ConversationId, call: String) -> Table;
        /// The text of a CSV file with the rows at these places, in this order. `filter` is what picked them.
        fn export_table(conversation: ConversationId, call: String, rows: Vec<usize>, filter: String) -> String;
    }

    trait WorkspaceCommands {
        fn workspace() -> WorkspaceView;
        fn instructions() -> String;
        /// Writes `text` if the file still holds `base`.
        fn save_instructions(base: String, text: String) -> InstructionsSaved;
        /// Newest first.
        fn instruction_versions() -> Vec<InstructionsVersion>;
    }

    trait ModelCommands {
        /// Adds a model or replaces the one named `previous`, makes it the active one, and gives its
        /// name. With no `key`, the previous one stays as long as the origin does.
        fn save_model(previous: Option<String>, form: ModelForm, key: Option<String>) -> String;
        /// Tests a form as `save_model` would store it. It stores nothing but a browser sign-in that it needed.
        fn try_model(previous: Option<String>, form: ModelForm, key: Option<String>) -> TestReport;
        fn test_model(name: String) -> TestReport;
        fn remove_model(name: String) -> ();
        fn choose_model(name: String) -> ();
        /// Opens the browser, and replies when the sign-in has ended.
        fn sign_in_model(name: String) -> ();
        /// Ends the wait of `sign_in_model`, `try_model` and `test_model` for the browser.
        fn cancel_model_sign_in() -> ();
        fn sign_out_model(name: String) -> ();
        /// Asks the usual ports of Ollama, LM Studio and llama.cpp on this computer.
        fn find_local_models() -> Vec<LocalModel>;
    }

    trait ConnectionCommands {
        /// Adds a connection or replaces the one named `previous`. It connects in the background.
        fn save_connection(previous: Option<String>, form: ConnectionForm) -> ();
        fn remove_connection(connection: String) -> ();
        fn set_profile(connection: String, profile: Profile) -> ();
        fn set_disabled(connection: String, disabled: bool) -> ();
        /// Records that these tools only read, or takes that back.
        fn mark_as_reads(connection: String, tools: Vec<String>, only_reads: bool) -> ();
        /// Opens the browser, and replies when the sign-in has ended and connecting was tried.
        fn sign_in(connection: String) -> ();
        fn cancel_sign_in(connection: String) -> ();
        fn sign_out(connection: String) -> ();
        /// Signs in afresh, so that the person can pick another tenant.
        fn switch_account(connection: String) -> ();
        /// Gives what `needs_secret` asks for, and replies when connecting was tried.
        fn provide_secret(connection: String, name: Option<String>, value: String) -> ();
        /// Connects afresh, and reports each step.
        fn test_connection(connection: String) -> TestReport;
        fn connection_log(connection: String) -> Vec<LogLine>;
        /// Lets later changes by this change's tool go without a review, until the tool's definition changes.
        fn always_allow(change: ChangeId) -> ();
        /// Takes "always allow" back.
        fn always_review(connection: String, tool: String) -> ();
    }

    trait ServiceCommands {
        /// A reply that does not fit the form is refused, and the question stays.
        fn answer_question(connection: String, question: QuestionId, reply: QuestionReply) -> ();
        fn fill_prompt(connection: String, prompt: String, blanks: BTreeMap<String, String>) -> FilledPrompt;
        fn list_resources(connection: String) -> Vec<Resource>;
        fn read_resource(connection: String, uri: String) -> Vec<Attachment>;
    }

    trait AttachmentCommands {
        /// Those of a conversation's draft, or of the new one's.
        fn unsent_attachments(conversation: Option<ConversationId>) -> Vec<Attachment>;
        fn save_unsent_attachments(conversation: Option<ConversationId>, attachments: Vec<Attachment>) -> ();
        /// `file` events tell how their reading goes.
        fn attach_pasted(files: Vec<PastedFile>) -> ();
        fn stop_reading(file: FileId) -> ();
    }

    trait ImportCommands {
        /// The apps on this computer that have connections: "Claude Desktop".
        fn importable_apps() -> Vec<String>;
        fn preview_import(from: ImportFrom) -> ImportPreview;
        /// Adds those of the preview that are named. They arrive turned off, at Look only.
        fn import_connections(from: ImportFrom, names: Vec<String>) -> ();
    }
}

commands! {
    /// What the window does by itself, with or without an open workspace.
    AppCommand, AppReplies:

    trait AppCommands {
        /// Replies once the workspace from the last run, or from `--workspace`, has opened.
        fn app() -> AppView;
        fn open_practice() -> ();
        /// Puts the practice services' data back as it was at first. Conversations stay.
        fn reset_practice() -> ();
        /// Those that are switched on in the practice workspace.
        fn practice_switches() -> Vec<PracticeSwitch>;
        /// Gives those that are on now.
        fn set_practice_switch(switch: PracticeSwitch, on: bool) -> Vec<PracticeSwitch>;
        /// Opens the person's own workspace, which starts with no model and no connection.
        fn open_own_workspace() -> ();
        /// Asks for a folder in a native dialog, and opens it.
        fn pick_workspace() -> ();
        /// Asks for a `.docket` file in a native dialog, shows there what it names, and opens it after a yes.
        fn pick_workspace_file() -> ();
        /// Asks in a native dialog where to save the open workspace as a `.docket` file. `None` if nothing was picked.
        fn export_workspace() -> Option<ExportedWorkspace>;
        /// Asks in a native dialog where to save it. Gives the file, unless none was picked.
        fn export_conversation(conversation: ConversationId, format: ConversationFormat) -> Option<String>;
        /// Asks in a native dialog where to save the open workspace's data. Gives the file, unless none was picked.
        fn back_up() -> Option<String>;
        /// Asks for a backup in a native dialog, checks it, and after a yes opens the workspace anew with its data.
        fn restore_backup() -> Option<Restored>;
        /// Asks the feed now. The outcome is in the view's `updates`.
        fn check_for_update() -> ();
        /// Downloads and verifies the version on offer, closes the workspace, installs it and starts Docket again.
        fn install_update() -> ();
        fn open_recent(folder: String) -> ();
        fn set_theme(theme: Theme) -> ();
        /// The menu's shortcuts that the page has to pass on, such as `Ctrl+Shift+O`. None where the menu gets them.
        fn page_shortcuts() -> Vec<String>;
        /// Does what a click on the menu item with this shortcut does.
        fn press_shortcut(keys: String) -> ();
        /// Opens an `http`, `https` or `mailto` link outside the window.
        fn open_link(url: String) -> ();
        fn show_folder(folder: Folder) -> ();
        /// A report for whoever helps the person. It holds no key, no message and no record.
        fn diagnostics() -> String;
        /// Asks in a native dialog where to save what `export_table` gave. Gives the file, unless none was picked.
        fn save_table(title: String, text: String) -> Option<String>;
        /// Asks in a native dialog where to save what `export_changes` gave. Gives the file, unless none was picked.
        fn save_export(format: ExportFormat, text: String) -> Option<String>;
    }

    trait FileCommands {
        /// Asks for files in a native dialog, and reads them. `file` events tell how it goes.
        fn pick_attachments() -> ();
        /// Reads the files or the picture that another program put on the clipboard, where the web view hides them
        /// from the page. Gives whether there were any.
        fn attach_clipboard() -> bool;
    }
}
