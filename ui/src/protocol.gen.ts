// Generated from crates/protocol by `UPDATE_TYPES=1 cargo test --test protocol`.

export type Address = { "type": "url", url: string, } | { "type": "command", command_line: string, };

export type AnswerPart = "text" | "reasoning";

export type AnswerState = "streaming" | "complete" | "incomplete";

/**
 * What the window does by itself, with or without an open workspace.
 */
export type AppCommand = { "name": "app", "input": Record<symbol, never> } | { "name": "open_practice", "input": Record<symbol, never> } | { "name": "reset_practice", "input": Record<symbol, never> } | { "name": "practice_switches", "input": Record<symbol, never> } | { "name": "set_practice_switch", "input": { switch: PracticeSwitch, on: boolean, } } | { "name": "open_own_workspace", "input": Record<symbol, never> } | { "name": "pick_workspace", "input": Record<symbol, never> } | { "name": "pick_workspace_file", "input": Record<symbol, never> } | { "name": "export_workspace", "input": Record<symbol, never> } | { "name": "export_conversation", "input": { conversation: ConversationId, format: ConversationFormat, } } | { "name": "back_up", "input": Record<symbol, never> } | { "name": "restore_backup", "input": Record<symbol, never> } | { "name": "check_for_update", "input": Record<symbol, never> } | { "name": "install_update", "input": Record<symbol, never> } | { "name": "open_recent", "input": { folder: string, } } | { "name": "set_theme", "input": { theme: Theme, } } | { "name": "page_shortcuts", "input": Record<symbol, never> } | { "name": "press_shortcut", "input": { keys: string, } } | { "name": "open_link", "input": { url: string, } } | { "name": "show_folder", "input": { folder: Folder, } } | { "name": "diagnostics", "input": Record<symbol, never> } | { "name": "save_table", "input": { title: string, text: string, } } | { "name": "save_export", "input": { format: ExportFormat, text: string, } } | { "name": "pick_attachments", "input": Record<symbol, never> } | { "name": "attach_clipboard", "input": Record<symbol, never> };

/**
 * Each command's reply, by name. It exists only to be turned into TypeScript.
 */
export type AppReplies = {
/**
 * Replies once the workspace from the last run, or from `--workspace`, has opened.
 */
app: AppView, open_practice: null,
/**
 * Puts the practice services' data back as it was at first. Conversations stay.
 */
reset_practice: null,
/**
 * Those that are switched on in the practice workspace.
 */
practice_switches: Array<PracticeSwitch>,
/**
 * Gives those that are on now.
 */
set_practice_switch: Array<PracticeSwitch>,
/**
 * Opens the person's own workspace, which starts with no model and no connection.
 */
open_own_workspace: null,
/**
 * Asks for a folder in a native dialog, and opens it.
 */
pick_workspace: null,
/**
 * Asks for a `.docket` file in a native dialog, shows there what it names, and opens it after a yes.
 */
pick_workspace_file: null,
/**
 * Asks in a native dialog where to save the open workspace as a `.docket` file. `None` if nothing was picked.
 */
export_workspace: ExportedWorkspace | null,
/**
 * Asks in a native dialog where to save it. Gives the file, unless none was picked.
 */
export_conversation: string | null,
/**
 * Asks in a native dialog where to save the open workspace's data. Gives the file, unless none was picked.
 */
back_up: string | null,
/**
 * Asks for a backup in a native dialog, checks it, and after a yes opens the workspace anew with its data.
 */
restore_backup: Restored | null,
/**
 * Asks the feed now. The outcome is in the view's `updates`.
 */
check_for_update: null,
/**
 * Downloads and verifies the version on offer, closes the workspace, installs it and starts Docket again.
 */
install_update: null, open_recent: null, set_theme: null,
/**
 * The menu's shortcuts that the page has to pass on, such as `Ctrl+Shift+O`. None where the menu gets them.
 */
page_shortcuts: Array<string>,
/**
 * Does what a click on the menu item with this shortcut does.
 */
press_shortcut: null,
/**
 * Opens an `http`, `https` or `mailto` link outside the window.
 */
open_link: null, show_folder: null,
/**
 * A report for whoever helps the person. It holds no key, no message and no record.
 */
diagnostics: string,
/**
 * Asks in a native dialog where to save what `export_table` gave. Gives the file, unless none was picked.
 */
save_table: string | null,
/**
 * Asks in a native dialog where to save what `export_changes` gave. Gives the file, unless none was picked.
 */
save_export: string | null,
/**
 * Asks for files in a native dialog, and reads them. `file` events tell how it goes.
 */
pick_attachments: null,
/**
 * Reads the files or the picture that another program put on the clipboard, where the web view hides them
 * from the page. Gives whether there were any.
 */
attach_clipboard: boolean, };

export type AppView = {
/**
 * `None` shows the first screen.
 */
open: OpenWorkspace | null,
/**
 * Newest first, without the practice workspace.
 */
recent: Array<RecentWorkspace>, theme: Theme, version: string, updates: Updates, data_folder: string,
/**
 * Why the last workspace that was asked for at start, or dropped on the window, did not open.
 */
problem: Problem | null,
/**
 * Why the machine's policy cannot be followed. No workspace opens then.
 */
broken_policy: Problem | null, };

export type Asks = { "type": "form", fields: Array<FormField>, } | { "type": "visit", url: string, host: string, } | { "type": "finish", url: string, host: string, };

/**
 * What a review says about checking a change and taking it back.
 */
export type Assurance = "undoable" | "irreversible" | "unchecked";

export type Attachment = { name: string, body: AttachmentBody, };

export type AttachmentBody = { "type": "text", text: string, } | { "type": "picture" } & Picture;

export type AuthKind = "automatic" | "oauth" | "azure" | "key" | "none";

export type Blank = { name: string, label: string, description: string, required: boolean, };

/**
 * Part of the database's format. All its text is plain text.
 */
export type Briefing = { operator: string, at: Timestamp,
/**
 * Those for today first. Then by rank, and then by due time.
 */
jobs: Array<Job>,
/**
 * What today's jobs need between them, where the stock is less or unknown.
 */
shortages: Array<Supply>, gaps: Array<SourceGap>, };

/**
 * What opens under a call in Activity.
 */
export type CallDetail = { arguments: Array<Field>, raw_arguments: string, scrubbed: Array<string>, result: Array<Shown>,
/**
 * Whole, even where the model got only a part.
 */
raw_result: string | null, };

/**
 * How far a running call has come, as its server tells it.
 */
export type CallProgress = {
/**
 * From 0 to 1, where the total is known.
 */
fraction: number | null, message: string | null, };

export type CallState = "preparing" | "running" | "done" | "failed" | "refused" | "unconfirmed" | "unapproved" | "in_review" | "queued" | "denied" | "declined" | "stopped" | "unknown";

export type CallView = { id: string,
/**
 * "Search site".
 */
title: string, tool: string, connection: string | null,
/**
 * "Sitecore".
 */
service: string | null,
/**
 * A few words on what was asked and found: “SunVault” · 3 results. May be empty.
 */
summary: string, state: CallState, started_at: Timestamp | null, ended_at: Timestamp | null,
/**
 * Set for a write. The writes of one answer form one review.
 */
change: ChangeView | null,
/**
 * Set in the state `Denied`.
 */
denial: Denial | null,
/**
 * Only while it runs.
 */
progress: CallProgress | null,
/**
 * How many pictures its result holds. `call_detail` gives them.
 */
pictures: number,
/**
 * Set where its result is a list.
 */
table: TableSign | null, };

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type ChangeId = number;

export type ChangeState = "proposed" | "declined" | "cancelled" | "approved" | "queued" | "stale" | "sending" | "verified" | "sent" | "mismatch" | "failed" | "denied" | "unknown" | "undone";

export type ChangeView = { id: ChangeId, state: ChangeState,
/**
 * Every argument that is sent, uncut.
 */
fields: Array<Field>, scrubbed: Array<string>, destructive: boolean,
/**
 * The flags that Docket sets to true once the person has approved.
 */
confirmations: Array<string>, may_always_allow: boolean,
/**
 * Sent under "always allow", with no review.
 */
automatic: boolean, reason: string | null, receipt: Receipt | null,
/**
 * Set where a recipe fits.
 */
record: RecordView | null, assurance: Assurance,
/**
 * Whether `undo` takes it now.
 */
can_undo: boolean, undoes: ChangeId | null,
/**
 * The person has dismissed it, or approved its repeat. `repeat` no longer takes it.
 */
dismissed: boolean,
/**
 * Set once it has been in the outbox. It may then come back to review after its turn has ended.
 */
queued_at: Timestamp | null,
/**
 * An earlier change of unknown outcome may already have done this, or one in the outbox is going to.
 */
may_repeat: boolean,
/**
 * The names of the files that came with the request. They are not sent with it.
 */
not_uploaded: Array<string>, };

export type ChoiceOption = { value: string, label: string, };

export type ColumnKind = "text" | "number" | "date";

/**
 * What the engine does in the open workspace.
 */
export type Command = { "name": "list_conversations", "input": Record<symbol, never> } | { "name": "open_conversation", "input": { conversation: ConversationId, } } | { "name": "earlier_turns", "input": { conversation: ConversationId, up_to: EntryId, } } | { "name": "rename_conversation", "input": { conversation: ConversationId, title: string, } } | { "name": "shelve_conversation", "input": { conversation: ConversationId, shelf: Shelf, } } | { "name": "discard_conversation", "input": { conversation: ConversationId, } } | { "name": "bring_back_conversation", "input": { conversation: ConversationId, } } | { "name": "delete_conversation", "input": { conversation: ConversationId, } } | { "name": "draft", "input": { conversation: ConversationId | null, } } | { "name": "save_draft", "input": { conversation: ConversationId | null, text: string, } } | { "name": "call_detail", "input": { conversation: ConversationId, call: string, } } | { "name": "turns_left", "input": { conversation: ConversationId, message: EntryId, } } | { "name": "resend", "input": { conversation: ConversationId, message: EntryId, text: string | null, warned: boolean, } } | { "name": "show_branch", "input": { conversation: ConversationId, entry: EntryId, } } | { "name": "locate", "input": { conversation: ConversationId, entry: EntryId, } } | { "name": "search", "input": { query: string, } } | { "name": "send", "input": { conversation: ConversationId | null, text: string, attachments: Array<Attachment>, } } | { "name": "stop", "input": { conversation: ConversationId, } } | { "name": "go_on", "input": { conversation: ConversationId, } } | { "name": "decide", "input": { conversation: ConversationId, approve: Array<ChangeId>, decline: Array<ChangeId>, reason: string | null, } } | { "name": "confirm_read", "input": { conversation: ConversationId, call: string, only_reads: boolean, } } | { "name": "approve_read", "input": { conversation: ConversationId, call: string, approved: boolean, } } | { "name": "context_use", "input": { conversation: ConversationId, } } | { "name": "list_changes", "input": { before: ChangeId | null, most: number, } } | { "name": "changes_needing_person", "input": Record<symbol, never> } | { "name": "outbox", "input": Record<symbol, never> } | { "name": "changes_of_sheet", "input": { sheet: EntryId, } } | { "name": "send_outbox", "input": Record<symbol, never> } | { "name": "approve_change", "input": { change: ChangeId, } } | { "name": "drop_change", "input": { change: ChangeId, } } | { "name": "correct", "input": { change: ChangeId, field: string, text: string, } } | { "name": "review_again", "input": { change: ChangeId, } } | { "name": "check_again", "input": { change: ChangeId, } } | { "name": "dismiss", "input": { change: ChangeId, } } | { "name": "ticked_changes", "input": Record<symbol, never> } | { "name": "save_ticks", "input": { changes: Array<ChangeId>, } } | { "name": "export_changes", "input": { changes: Array<ChangeId> | null, format: ExportFormat, } } | { "name": "repeat", "input": { change: ChangeId, } } | { "name": "finish_review", "input": { change: ChangeId, conversation: ConversationId | null, } } | { "name": "undo", "input": { changes: Array<ChangeId>, conversation: ConversationId | null, } } | { "name": "stop_undo", "input": Record<symbol, never> } | { "name": "list_records", "input": Record<symbol, never> } | { "name": "open_record", "input": { record: RecordId, } } | { "name": "refresh_record", "input": { record: RecordId, } } | { "name": "pin_record", "input": { record: RecordId, pinned: boolean, } } | { "name": "edit_record", "input": { record: RecordId, values: { [key in string]: JsonValue }, } } | { "name": "runnable_tools", "input": Record<symbol, never> } | { "name": "tool_form", "input": { connection: string, tool: string, } } | { "name": "run_tool", "input": { conversation: ConversationId | null, connection: string, tool: string, values: { [key in string]: JsonValue }, } } | { "name": "records_of_turn", "input": { conversation: ConversationId, answer: EntryId, } } | { "name": "act_on_record", "input": { conversation: ConversationId | null, record: RecordId, action: string, note: string, } } | { "name": "today", "input": Record<symbol, never> } | { "name": "refresh_today", "input": Record<symbol, never> } | { "name": "set_operator_name", "input": { name: string, } } | { "name": "open_table", "input": { conversation: ConversationId, call: string, } } | { "name": "export_table", "input": { conversation: ConversationId, call: string, rows: Array<number>, filter: string, } } | { "name": "workspace", "input": Record<symbol, never> } | { "name": "instructions", "input": Record<symbol, never> } | { "name": "save_instructions", "input": { base: string, text: string, } } | { "name": "instruction_versions", "input": Record<symbol, never> } | { "name": "save_model", "input": { previous: string | null, form: ModelForm, key: string | null, } } | { "name": "try_model", "input": { previous: string | null, form: ModelForm, key: string | null, } } | { "name": "test_model", "input": { name: string, } } | { "name": "remove_model", "input": { name: string, } } | { "name": "choose_model", "input": { name: string, } } | { "name": "sign_in_model", "input": { name: string, } } | { "name": "cancel_model_sign_in", "input": Record<symbol, never> } | { "name": "sign_out_model", "input": { name: string, } } | { "name": "find_local_models", "input": Record<symbol, never> } | { "name": "save_connection", "input": { previous: string | null, form: ConnectionForm, } } | { "name": "remove_connection", "input": { connection: string, } } | { "name": "set_profile", "input": { connection: string, profile: Profile, } } | { "name": "set_disabled", "input": { connection: string, disabled: boolean, } } | { "name": "mark_as_reads", "input": { connection: string, tools: Array<string>, only_reads: boolean, } } | { "name": "sign_in", "input": { connection: string, } } | { "name": "cancel_sign_in", "input": { connection: string, } } | { "name": "sign_out", "input": { connection: string, } } | { "name": "switch_account", "input": { connection: string, } } | { "name": "provide_secret", "input": { connection: string, name: string | null, value: string, } } | { "name": "test_connection", "input": { connection: string, } } | { "name": "connection_log", "input": { connection: string, } } | { "name": "always_allow", "input": { change: ChangeId, } } | { "name": "always_review", "input": { connection: string, tool: string, } } | { "name": "answer_question", "input": { connection: string, question: QuestionId, reply: QuestionReply, } } | { "name": "fill_prompt", "input": { connection: string, prompt: string, blanks: { [key in string]: string }, } } | { "name": "list_resources", "input": { connection: string, } } | { "name": "read_resource", "input": { connection: string, uri: string, } } | { "name": "unsent_attachments", "input": { conversation: ConversationId | null, } } | { "name": "save_unsent_attachments", "input": { conversation: ConversationId | null, attachments: Array<Attachment>, } } | { "name": "attach_pasted", "input": { files: Array<PastedFile>, } } | { "name": "stop_reading", "input": { file: FileId, } } | { "name": "importable_apps", "input": Record<symbol, never> } | { "name": "preview_import", "input": { from: ImportFrom, } } | { "name": "import_connections", "input": { from: ImportFrom, names: Array<string>, } };

export type ConnectionForm = { name: string, address: Address, preset: string | null, auth: AuthKind,
/**
 * For `Key`: the header that carries it, when that is not `Authorization: Bearer`.
 */
key_header: string | null,
/**
 * For `Oauth`: a client that an administrator registered.
 */
client_id: string | null, redirect_uri: string | null,
/**
 * For `Azure`.
 */
entra: Entra | null, };

export type ConnectionState = { "type": "disabled" } | { "type": "confirming" } | { "type": "connecting" } | { "type": "connected" } | { "type": "needs_sign_in", problem: Problem | null, } | { "type": "signing_in" } | { "type": "needs_secret", name: string | null, problem: Problem | null, } | { "type": "needs_consent", url: string, host: string, } | { "type": "failed", problem: Problem, };

export type ConnectionView = { form: ConnectionForm,
/**
 * The name for people: "Sitecore".
 */
title: string, state: ConnectionState, profile: Profile,
/**
 * A sign-in or key is stored, so there is something to sign out of.
 */
signed_in: boolean,
/**
 * What the service calls the thing that a sign-in is bound to: "tenant". It can be switched.
 */
bound_to: string | null, tools: Array<ToolView>, prompts: Array<Prompt>, has_resources: boolean,
/**
 * Oldest first. Each holds up a call.
 */
questions: Array<Question>, };

/**
 * How much of the active model's window a conversation takes up, in tokens.
 */
export type ContextUse = { used: number, window: number,
/**
 * The window is neither set nor stated by the provider.
 */
is_guess: boolean, };

export type ConversationFormat = "markdown" | "json";

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type ConversationId = number;

export type ConversationSummary = { id: ConversationId, title: string, updated_at: Timestamp, turn: Turn, shelf: Shelf, };

export type ConversationView = { summary: ConversationSummary,
/**
 * As in a [`Page`].
 */
items: Array<Item>, earlier: EntryId | null, };

/**
 * A governed service blocked a call. It ends the turn.
 */
export type Denial = { gate: string, code: string, message: string,
/**
 * For the person alone. The model must never learn how a gate is lifted.
 */
override_hint: string | null, };

/**
 * One field that a change writes.
 */
export type Edit = {
/**
 * As it is on the wire.
 */
name: string, label: string,
/**
 * Uncut: those that are not `Added` spell the old value, and those that are not `Removed` the new one.
 */
pieces: Array<Piece>,
/**
 * The new value, where it is text and the person may still correct it.
 */
correctable: string | null, translation?: Translation, };

/**
 * How a Microsoft Entra token is got: in the browser if there is a `client_id`, else from a managed identity, `azd`
 * or `az`.
 */
export type Entra = { tenant_id: string | null,
/**
 * An app registration, or with `managed_identity` a user-assigned identity.
 */
client_id: string | null,
/**
 * The person chose it. Nothing else lets Docket contact a metadata address.
 */
managed_identity: boolean,
/**
 * In place of the preset's or the provider's.
 */
scope: string | null, };

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type EntryId = number;

/**
 * What happened, sent after it is stored. Each event replaces what it names, so events that arrive
 * while a view is being fetched can be played over that view.
 */
export type Event = { "type": "app", app: AppView, } | { "type": "menu", action: MenuAction, } | { "type": "workspace", workspace: WorkspaceView, } | { "type": "instructions", text: string, } | { "type": "conversation", summary: ConversationSummary, } | { "type": "conversation_deleted", conversation: ConversationId, } | { "type": "branch", conversation: ConversationId, page: Page, } | { "type": "item", conversation: ConversationId, item: Item, } | { "type": "call", conversation: ConversationId, entry: EntryId, call: CallView, } | { "type": "change", change: RecordedChange, } | { "type": "streamed", conversation: ConversationId, entry: EntryId, part: AnswerPart, text: string, from: number, blocks: Array<string>, } | { "type": "file", file: FileId, name: string, state: FileState, } | { "type": "dragging", over: boolean, } | { "type": "problem", problem: Problem, };

export type ExportFormat = "csv" | "json";

/**
 * A `.docket` file that was written.
 */
export type ExportedWorkspace = { file: string,
/**
 * In words, one thing each.
 */
left_out: Array<string>,
/**
 * Each address, command, header and variable as the file has it, since a key may look like any other word.
 */
carried: Array<string>, };

export type Fact = { label: string, text: string, };

export type Field = {
/**
 * For people: "Item ID".
 */
label: string,
/**
 * As it is on the wire: "itemId".
 */
name: string, value: Shown, };

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type FileId = number;

/**
 * How far the reading of a file that the person dropped, pasted or picked has come.
 */
export type FileState = { "type": "reading", fraction: number | null, } | { "type": "read", attachment: Attachment, } | { "type": "refused", problem: Problem, };

/**
 * A prompt with its blanks filled, for the person to read before they send it.
 */
export type FilledPrompt = { text: string, attachments: Array<Attachment>, };

export type Findings = {
/**
 * Kind by kind, and in each the newest first.
 */
hits: Array<Hit>,
/**
 * More was found than is listed.
 */
more: boolean, };

export type Folder = "workspace" | "data";

export type FormField = { name: string, label: string, description: string, required: boolean, default: JsonValue | null, input: Input, };

export type FurtherRead = { label: string, result: Array<Shown>, };

export type Hit = { target: HitTarget,
/**
 * Of its conversation or its record.
 */
title: string,
/**
 * The words around the first match.
 */
snippet: Array<Stretch>, at: Timestamp, };

export type HitTarget = { "type": "conversation", conversation: ConversationId, } | { "type": "message", spot: Spot, } | { "type": "change", spot: Spot | null, } | { "type": "record", record: RecordId, } | { "type": "result", spot: Spot, };

export type ImportFrom = { "type": "app", name: string, } | { "type": "text", text: string, };

export type ImportPreview = { connections: Array<ImportedConnection>,
/**
 * The entries that cannot be imported.
 */
problems: Array<Problem>, };

export type ImportedConnection = {
/**
 * As it will be in this workspace.
 */
name: string,
/**
 * With `${secret:NAME}` in place of any key.
 */
address: Address,
/**
 * The environment variables whose values would go to it.
 */
variables: Array<string>,
/**
 * The names of the keys that would go to it. They are kept under the keychain, or asked for.
 */
secrets: Array<string>,
/**
 * What is changed or left behind, in whole sentences.
 */
notes: Array<string>, };

export type Input = { "type": "text", format: string | null, } | { "type": "number", whole: boolean, minimum: number | null, maximum: number | null, } | { "type": "flag" } | { "type": "choice", options: Array<ChoiceOption>, several: boolean, } | { "type": "list", item: Input, } | { "type": "group", fields: Array<FormField>, } | { "type": "pairs" };

export type InstructionsSaved = { "type": "saved" } | { "type": "conflict", on_disk: string, };

export type InstructionsVersion = { at: Timestamp, text: string, };

export type Item = { id: EntryId, at: Timestamp, body: ItemBody,
/**
 * For a message that was sent more than once: the first message of each branch, oldest first.
 */
branches?: Array<EntryId>, };

export type ItemBody = { "type": "message", text: string, attachments: Array<Attachment>, } | { "type": "answer", markdown: string,
/**
 * Sanitised HTML, in pieces that follow each other.
 */
blocks: Array<string>,
/**
 * The model's reasoning, in blocks like the text's. Shown folded.
 */
reasoning: Array<string>, state: AnswerState, model: string, scripted: boolean,
/**
 * Drawn up by Docket at the press of a button, as an undo is. It has calls and no text.
 */
direct: boolean,
/**
 * Shown with its review: what an exact edit covered, or what an undo leaves. Plain text.
 */
remarks: Array<string>,
/**
 * From a remote agent, whose calls passed no gate and no review.
 */
remote: boolean, calls: Array<CallView>,
/**
 * In order of number. The text cites them as `[1]`.
 */
sources: Array<Source>, usage: Usage | null, } | { "type": "notice", notice: Notice, };

export type Job = { record: RecordId, due: Timestamp | null,
/**
 * It is due after today.
 */
later: boolean, parts: Array<Supply>, warnings: Array<Passage>, procedures: Array<Passage>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KnownService = { preset: string,
/**
 * "Sitecore".
 */
title: string, description: string,
/**
 * What its addresses look like.
 */
example_address: string,
/**
 * The form to start from.
 */
form: ConnectionForm, };

/**
 * A model that a program on this computer serves.
 */
export type LocalModel = {
/**
 * "Ollama".
 */
server: string, form: ModelForm, };

/**
 * One rule of the policy, in words.
 */
export type Lock = {
/**
 * "Updates".
 */
subject: string,
/**
 * In whole sentences.
 */
rule: string, };

export type LogLine = { at: Timestamp, text: string, };

/**
 * An item of the native menu that the page carries out.
 */
export type MenuAction = "new_conversation" | "search" | "open_file" | "open_folder" | "export_workspace" | "settings" | "practice" | "check_for_update" | "about";

export type ModelApi = "chat" | "responses" | "messages";

export type ModelForm = { provider: ProviderKind, endpoint: string,
/**
 * The deployment on Azure, the name of an agent, else the model's id.
 */
model: string, api_version: string | null,
/**
 * `None` follows the address.
 */
api: ModelApi | null,
/**
 * Sign in with Microsoft in place of a key.
 */
entra: Entra | null,
/**
 * How many tokens the model can hold. `None` leaves it to Docket to find out.
 */
context: number | null, };

export type ModelSource = "workspace" | "environment" | "borrowed";

export type ModelView = { name: string, form: ModelForm, source: ModelSource,
/**
 * A key or a browser sign-in is stored for it.
 */
has_key: boolean,
/**
 * A script, not an AI.
 */
scripted: boolean, };

/**
 * A field that someone else changed after the review was drawn up.
 */
export type Moved = { label: string,
/**
 * From what the person saw to what is there now.
 */
pieces: Array<Piece>, };

export type Notice = { "type": "stopped" } | { "type": "interrupted" } | { "type": "step_limit", steps: number, } | { "type": "failed", problem: Problem, } | { "type": "blocked", problem: Problem, } | { "type": "warning", problem: Problem, } | { "type": "summary", text: string, through: EntryId, complete: boolean, };

export type OpenWorkspace = {
/**
 * Differs each time a workspace opens. Whatever was read under another value is out of date.
 */
opening: number, folder: string, practice: boolean, };

/**
 * The person, as dispatch knows them.
 */
export type Operator = { name: string | null,
/**
 * They have given a name, or chosen not to.
 */
asked: boolean, example: string | null, };

/**
 * Whole turns of a conversation. It is read a page at a time, so that its length does not slow its opening.
 */
export type Page = {
/**
 * In order of id.
 */
items: Array<Item>,
/**
 * Where the turns before these end, if there are any.
 */
earlier: EntryId | null, };

/**
 * A piece of a document that a search found.
 */
export type Passage = { title: string,
/**
 * `http` or `https`.
 */
url: string | null,
/**
 * Plain text. May be empty.
 */
text: string, };

/**
 * A file whose bytes the page holds.
 */
export type PastedFile = { name: string,
/**
 * Base64.
 */
data: string, };

/**
 * A PNG, JPEG, GIF or WebP picture.
 */
export type Picture = { mime_type: string,
/**
 * Base64.
 */
data: string, };

export type Piece = { kind: PieceKind, text: string,
/**
 * A tag of rich text. One that is `Same` may be left out of sight, and one that changed never.
 */
markup: boolean, };

export type PieceKind = "same" | "removed" | "added";

/**
 * It decides only what is offered. The engine refuses the rest whatever the window sends.
 */
export type PolicyView = { file: string, locks: Array<Lock>, max_profile: Profile, remote_agents: boolean, local_models: boolean, commands: boolean, always_allow: boolean,
/**
 * Whether the person may say of any tool that it only reads, and not just of one whose name says so.
 */
any_read_mark: boolean,
/**
 * The names of the workspace's models that it rules out.
 */
forbidden_models: Array<string>, };

/**
 * What can be made to go wrong in the practice workspace.
 */
export type PracticeSwitch = "colleague_edits" | "false_success" | "lost_answer" | "no_signal";

/**
 * Something that went wrong, in words for the person. The window and `docket-cli` both show it as is.
 */
export type Problem = { kind: ProblemKind,
/**
 * What happened and whether anything was changed, in whole sentences.
 */
message: string,
/**
 * What to do about it, in whole sentences.
 */
next_step: string,
/**
 * The button that starts the next step.
 */
remedy: Remedy | null,
/**
 * For whoever helps them. Never holds a key or a token.
 */
detail: string | null, };

export type ProblemKind = "setup" | "failure";

/**
 * How much the model may do on one connection, least first.
 */
export type Profile = "observe" | "govern" | "execute" | "full";

/**
 * A ready-made message that a service offers. The window lists it as a `/` command.
 */
export type Prompt = { name: string, title: string | null, description: string, blanks: Array<Blank>, };

export type ProviderKind = "azure" | "openai" | "anthropic" | "hosted-agent" | "container-agent";

/**
 * All its words are the service's own, and plain text.
 */
export type Question = { id: QuestionId, message: string, asks: Asks, };

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type QuestionId = number;

export type QuestionReply = { "type": "accept", values: { [key in string]: JsonValue }, } | { "type": "decline" } | { "type": "cancel" };

export type Receipt = { fields: Array<Field>,
/**
 * If not, the service accepted the change, and could not pass it on.
 */
delivered: boolean, };

export type RecentWorkspace = { name: string, folder: string, };

/**
 * A button on a record's card.
 */
export type RecordAction = { label: string, takes_note: boolean, };

export type RecordDetail = { summary: RecordSummary,
/**
 * As the service gave them.
 */
fields: Array<Field>,
/**
 * The fields that can be edited. Each `default` is its value once the outbox has gone out. Empty where the
 * profile allows no change.
 */
form: Array<FormField>, };

/**
 * Unique in its workspace, and never used again after a delete.
 */
export type RecordId = number;

/**
 * A record that was read lately, or is pinned. All its text is plain text.
 */
export type RecordSummary = { id: RecordId, connection: string, service: string, name: string, facts: Array<Fact>,
/**
 * The further facts of its card, as they will be once the outbox has gone out.
 */
card: Array<Fact>,
/**
 * Where it is in its service: `http` or `https`.
 */
link: string | null,
/**
 * Those that suit it once the outbox has gone out. Empty where the profile allows no change.
 */
actions: Array<RecordAction>,
/**
 * When the service last gave it.
 */
as_of: Timestamp, pinned: boolean,
/**
 * A change to it waits in the outbox.
 */
waiting: boolean, };

/**
 * The record that a change writes to, before and after.
 */
export type RecordView = { name: string | null,
/**
 * Where it is in its service: `http` or `https`.
 */
link: string | null,
/**
 * Its path, language, version and the like: as read back, once it has been.
 */
facts: Array<Fact>, edits: Array<Edit>,
/**
 * The arguments that `edits` stands for. The change's other `fields` must still be within reach.
 */
covers: Array<string>,
/**
 * The arguments that only say which record it is.
 */
key: Array<string>,
/**
 * What made it stale.
 */
moved: Array<Moved>,
/**
 * "Docket saves this, and does not publish it."
 */
note: string | null, };

/**
 * A row of the Changes screen.
 */
export type RecordedChange = {
/**
 * Its `change` is always set.
 */
call: CallView,
/**
 * `None` once that has been deleted.
 */
conversation: ConversationId | null,
/**
 * The same for all changes of one review.
 */
sheet: EntryId, proposed_at: Timestamp, updated_at: Timestamp,
/**
 * It waits for review, is stale, did not stick or has an unknown outcome, and has not been dismissed.
 */
needs_person: boolean, };

export type Remedy = { "type": "model_settings" } | { "type": "connection_settings", connection: string, } | { "type": "sign_in", connection: string, } | { "type": "sign_in_model", model: string, } | { "type": "open_link", url: string, } | { "type": "workspace_folder" } | { "type": "new_conversation" } | { "type": "reset_practice" } | { "type": "try_again" };

/**
 * Each command's reply, by name. It exists only to be turned into TypeScript.
 */
export type Replies = {
/**
 * Newest first.
 */
list_conversations: Array<ConversationSummary>,
/**
 * Its latest turns.
 */
open_conversation: ConversationView,
/**
 * The turns that end where a page's `earlier` points.
 */
earlier_turns: Page, rename_conversation: null, shelve_conversation: null,
/**
 * Stops and hides it. Unless it is brought back, it is deleted when the workspace next closes or opens.
 */
discard_conversation: null, bring_back_conversation: null,
/**
 * For good, if it is discarded. The changes that it sent stay on record, and those in the outbox go out.
 */
delete_conversation: null,
/**
 * The unsent text of a conversation, or of the new one.
 */
draft: string, save_draft: null, call_detail: CallDetail,
/**
 * What `resend` would leave behind.
 */
turns_left: TurnsLeft,
/**
 * Starts a branch with this message, as it was or with new `text`. A review that waits is cancelled. Refused
 * while a turn runs, and where `turns_left` has something to tell, unless the person has been `warned`.
 */
resend: null,
/**
 * Shows the latest branch that holds this entry, unless the one shown does. Nothing runs. A review that waits
 * is cancelled. Refused while a turn runs.
 */
show_branch: null,
/**
 * `None` if the conversation has no such entry.
 */
locate: Spot | null,
/**
 * What holds every word of the query. An empty one only brings the index up to date.
 */
search: Findings,
/**
 * Stores the message, clears the draft and starts a turn, in a new conversation if none is
 * named. A review that waits is cancelled. Refused while a turn runs.
 */
send: ConversationId,
/**
 * Ends the turn now. A change that has already left still gets its answer recorded.
 */
stop: null,
/**
 * Takes the turn up again after a step limit, a failure, Stop or a crash.
 */
go_on: null,
/**
 * Answers a review. Changes that no longer wait are passed over, so an approval works once.
 */
decide: null,
/**
 * Answers whether the tool of an `unconfirmed` call only reads. A yes is remembered.
 */
confirm_read: null,
/**
 * Answers whether one `unapproved` read may run.
 */
approve_read: null,
/**
 * As of the model's last answer. `None` before that, and for a script or a remote agent.
 */
context_use: ContextUse | null,
/**
 * Newest first, from before `before`, at most `most`. Those that were declined or cancelled are left out.
 */
list_changes: Array<RecordedChange>,
/**
 * Newest first. All that `needs_person`.
 */
changes_needing_person: Array<RecordedChange>,
/**
 * In the order in which they will be sent.
 */
outbox: Array<RecordedChange>,
/**
 * Oldest first. All that one review held.
 */
changes_of_sheet: Array<RecordedChange>,
/**
 * Tries the outbox now. It does so by itself when a service connects, and with growing pauses after that.
 */
send_outbox: null,
/**
 * Approves one change as `decide` does, also where its conversation is gone.
 */
approve_change: null,
/**
 * Declines one change that waits for review or is stale, or takes it out of the outbox.
 */
drop_change: null,
/**
 * Alters one text of a change that waits for review.
 */
correct: null,
/**
 * Takes a stale change back to review, against the record as it is now. `decide` can decline it as it is.
 */
review_again: null,
/**
 * Reads the record of an unknown change again.
 */
check_again: null,
/**
 * Takes an unknown change, or one that did not stick, off the list of those that need the person.
 */
dismiss: null,
/**
 * Those that the person has ticked, and that still wait for review.
 */
ticked_changes: Array<ChangeId>,
/**
 * Keeps these ticks in place of all earlier ones. It approves nothing.
 */
save_ticks: null,
/**
 * The text of a file with these changes, or with all that `list_changes` gives.
 */
export_changes: string,
/**
 * Draws up a new review, in a new conversation, of a change that failed, did not stick or is unknown.
 * If such a review waits already, it gives that one's conversation.
 */
repeat: ConversationId,
/**
 * Draws up a new review of the changes of this one that were cancelled, as by Stop. Nothing is sent.
 */
finish_review: ConversationId,
/**
 * Draws up the review that reverses these, in this conversation or in a new one. Nothing is sent.
 */
undo: ConversationId,
/**
 * Ends the reading of every `undo` that is under way, which then draws up nothing.
 */
stop_undo: null,
/**
 * The pinned ones first, then the latest read.
 */
list_records: Array<RecordSummary>,
/**
 * As it was saved. Nothing is read.
 */
open_record: RecordDetail,
/**
 * Reads it again, for ten seconds at most.
 */
refresh_record: RecordDetail, pin_record: null,
/**
 * Draws up the review, in a new conversation, of those values of its form that differ. It needs no signal.
 */
edit_record: ConversationId,
/**
 * Those that the profiles offer. With no signal, as each service last listed them.
 */
runnable_tools: Array<RunnableTool>, tool_form: Array<FormField>,
/**
 * Runs a read, or draws up the review of a write, in this conversation or a new one. No model is asked.
 */
run_tool: ConversationId,
/**
 * The saved records that a turn was about, going by all of it up to this answer. None if they are many.
 */
records_of_turn: Array<RecordId>,
/**
 * Draws up the review of one of a card's actions, in this conversation or a new one. It needs no signal.
 */
act_on_record: ConversationId,
/**
 * The latest briefing, as it was saved. Nothing is read.
 */
today: Today | null,
/**
 * Gathers a new briefing with no model. If the jobs cannot be listed, the last one stays.
 */
refresh_today: null,
/**
 * An empty one stands for no name, and the person is not asked again.
 */
set_operator_name: null,
/**
 * All the rows of a call that has a `table`.
 */
open_table: Table,
/**
 * The text of a CSV file with the rows at these places, in this order. `filter` is what picked them.
 */
export_table: string, workspace: WorkspaceView, instructions: string,
/**
 * Writes `text` if the file still holds `base`.
 */
save_instructions: InstructionsSaved,
/**
 * Newest first.
 */
instruction_versions: Array<InstructionsVersion>,
/**
 * Adds a model or replaces the one named `previous`, makes it the active one, and gives its
 * name. With no `key`, the previous one stays as long as the origin does.
 */
save_model: string,
/**
 * Tests a form as `save_model` would store it. It stores nothing but a browser sign-in that it needed.
 */
try_model: TestReport, test_model: TestReport, remove_model: null, choose_model: null,
/**
 * Opens the browser, and replies when the sign-in has ended.
 */
sign_in_model: null,
/**
 * Ends the wait of `sign_in_model`, `try_model` and `test_model` for the browser.
 */
cancel_model_sign_in: null, sign_out_model: null,
/**
 * Asks the usual ports of Ollama, LM Studio and llama.cpp on this computer.
 */
find_local_models: Array<LocalModel>,
/**
 * Adds a connection or replaces the one named `previous`. It connects in the background.
 */
save_connection: null, remove_connection: null, set_profile: null, set_disabled: null,
/**
 * Records that these tools only read, or takes that back.
 */
mark_as_reads: null,
/**
 * Opens the browser, and replies when the sign-in has ended and connecting was tried.
 */
sign_in: null, cancel_sign_in: null, sign_out: null,
/**
 * Signs in afresh, so that the person can pick another tenant.
 */
switch_account: null,
/**
 * Gives what `needs_secret` asks for, and replies when connecting was tried.
 */
provide_secret: null,
/**
 * Connects afresh, and reports each step.
 */
test_connection: TestReport, connection_log: Array<LogLine>,
/**
 * Lets later changes by this change's tool go without a review, until the tool's definition changes.
 */
always_allow: null,
/**
 * Takes "always allow" back.
 */
always_review: null,
/**
 * A reply that does not fit the form is refused, and the question stays.
 */
answer_question: null, fill_prompt: FilledPrompt, list_resources: Array<Resource>, read_resource: Array<Attachment>,
/**
 * Those of a conversation's draft, or of the new one's.
 */
unsent_attachments: Array<Attachment>, save_unsent_attachments: null,
/**
 * `file` events tell how their reading goes.
 */
attach_pasted: null, stop_reading: null,
/**
 * The apps on this computer that have connections: "Claude Desktop".
 */
importable_apps: Array<string>, preview_import: ImportPreview,
/**
 * Adds those of the preview that are named. They arrive turned off, at Look only.
 */
import_connections: null, };

/**
 * A document that a service offers to attach.
 */
export type Resource = { uri: string, title: string, description: string, };

/**
 * What restoring a backup came to.
 */
export type Restored = {
/**
 * The backup of the data as it was just before.
 */
kept: string,
/**
 * Changes that were in the outbox, and now wait for review.
 */
held: number,
/**
 * Changes that were unsent in the backup, and of which this computer knows nothing. They are now unknown.
 */
unknown: number, };

/**
 * A tool that can be run from a form.
 */
export type RunnableTool = { connection: string, service: string, name: string, title: string, description: string,
/**
 * It goes to review.
 */
writes: boolean, };

/**
 * Where a conversation is listed.
 */
export type Shelf = "recent" | "pinned" | "archived";

/**
 * Data laid out for people who do not read JSON. All of it is plain text, never markup.
 */
export type Shown = { "type": "empty", raw: string, } | { "type": "text", text: string, } | { "type": "flag", on: boolean, } | { "type": "list", items: Array<Shown>, } | { "type": "fields", fields: Array<Field>, } | { "type": "table", columns: Array<string>, rows: Array<Array<string>>, } | { "type": "picture", source: string, } | { "type": "sound", source: string, } | { "type": "link", url: string, name: string, };

export type SkillView = { name: string, description: string, };

/**
 * A passage under the number by which answers cite it, as `[1]`, throughout its conversation.
 */
export type Source = { number: number, passage: Passage, };

/**
 * A source that a briefing lacks.
 */
export type SourceGap = { source: string, why: string, };

/**
 * A place in a conversation.
 */
export type Spot = { conversation: ConversationId, entry: EntryId, on_other_branch: boolean, };

export type Starter = { title: string, prompt: string, attachment?: StarterAttachment, };

/**
 * A text that goes with a starter prompt.
 */
export type StarterAttachment = { name: string, text: string, };

export type Stretch = { text: string, matches: boolean, };

/**
 * A figure that the service did not give is `None`, and never zero.
 */
export type Supply = { part: string, name: string | null, needed: number | null, in_stock: number | null, };

/**
 * All of it is plain text. A built-in tool's is stored with its result, so this is part of the database's format.
 */
export type Table = { title: string, columns: Array<TableColumn>,
/**
 * One cell for each column. A value that is missing, empty or unknown is an empty text.
 */
rows: Array<Array<string>>,
/**
 * What it covers, in whole sentences.
 */
notes: Array<string>,
/**
 * Each record or listing that could not be read, with the reason.
 */
unread: Array<string>,
/**
 * There may be rows that it lacks. The notes say why.
 */
incomplete: boolean, };

export type TableColumn = { label: string, kind: ColumnKind, };

/**
 * Says that a call's result is a table. `open_table` gives its rows.
 */
export type TableSign = { rows: number,
/**
 * The model made it for the person, so it always has a place in the conversation.
 */
made: boolean, };

/**
 * The steps of a test in order, up to the first that failed.
 */
export type TestReport = { steps: Array<TestStep>, };

export type TestStep = {
/**
 * "Reach the service".
 */
name: string,
/**
 * What a step that passed found: "24 tools".
 */
found: string | null, problem: Problem | null, };

export type Theme = "system" | "light" | "dark";

/**
 * Milliseconds since 1970, UTC.
 */
export type Timestamp = number;

/**
 * A briefing as the window shows it.
 */
export type Today = { briefing: Briefing,
/**
 * The answers of its further reads.
 */
also: Array<FurtherRead>, };

export type ToolClass = "read" | "likely_read" | "planning" | "write" | "delete";

export type ToolView = { name: string, title: string, description: string, class: ToolClass,
/**
 * The person said that it only reads, and can take that back.
 */
marked_as_read: boolean,
/**
 * Whether the connection's profile offers it to the model.
 */
offered: boolean,
/**
 * Its changes are sent without a review.
 */
always_allowed: boolean,
/**
 * Its service wants each call approved, even a read.
 */
needs_approval: boolean, };

/**
 * A field's new value beside the text that it translates. Only tags that the other side lacks are marked.
 */
export type Translation = {
/**
 * The source's language, as the service spells it.
 */
from: string, source: Array<Piece>, translated: Array<Piece>,
/**
 * The field holds a translation already, which this one replaces.
 */
replaces: boolean, };

/**
 * What a conversation is doing now.
 */
export type Turn = { "type": "idle" } | { "type": "connecting" } | { "type": "answering" } | { "type": "summarising" } | { "type": "retrying", until: Timestamp, problem: Problem, } | { "type": "calling" } | { "type": "waiting" };

/**
 * What has happened in the turns that a message would leave behind by being sent again.
 */
export type TurnsLeft = {
/**
 * Changes that have landed or may have, and are not undone.
 */
sent: number,
/**
 * Changes in the outbox, or back in review from it.
 */
queued: number,
/**
 * A remote agent has had the message or would get it, and may do its work twice.
 */
remote: boolean, };

export type Updates = { "type": "off" } | { "type": "none_known" } | { "type": "offered", version: string, };

/**
 * The tokens of one request, as the provider counted them.
 */
export type Usage = {
/**
 * With the cached ones.
 */
input: number, cached: number,
/**
 * With those spent on reasoning.
 */
output: number, };

export type WorkspaceView = { name: string, folder: string, starters: Array<Starter>, models: Array<ModelView>,
/**
 * The name of the model that the next message goes to.
 */
active_model: string | null, connections: Array<ConnectionView>,
/**
 * The services that can be picked when adding a connection.
 */
services: Array<KnownService>, skills: Array<SkillView>,
/**
 * `None` in a workspace that has no briefing, and so no use for the person's name.
 */
operator: Operator | null,
/**
 * `None` on a computer that has none.
 */
policy: PolicyView | null,
/**
 * Broken files and a missing keychain.
 */
problems: Array<Problem>, };
