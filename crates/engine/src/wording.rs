//! The problems that the engine itself reports.

use docket_gate::record::record_name;
use docket_mcp::Connection;
use docket_protocol::{Change, ChangeId, ConnectionState, Denial, Problem, Remedy};

const REMAINS_TOLD: usize = 5;

pub fn no_model() -> Problem {
    Problem::setup("No model is set up yet.", "Add one in Settings, or name one in the workspace's .env file.")
        .with_remedy(Remedy::ModelSettings)
}

pub fn no_such_model(name: &str) -> Problem {
    Problem::setup(format!("There is no model called “{name}” any more."), "Pick another one.")
        .with_remedy(Remedy::ModelSettings)
}

pub fn not_importable(name: &str, why: Problem) -> Problem {
    Problem { message: format!("“{name}” cannot be imported. {}", why.message), ..why }
}

pub fn key_variable_unset(model: &str, variable: &str) -> Problem {
    Problem::setup(
        format!("The key for “{model}” is missing. Nothing was sent."),
        format!("Enter it in Settings, or set {variable} in the workspace's .env file."),
    )
    .with_remedy(Remedy::ModelSettings)
}

pub fn model_needs_sign_in(model: &str) -> Problem {
    Problem::failure(
        format!("“{model}” needs you to sign in with Microsoft. Nothing was sent."),
        "Sign in, then try again.",
    )
    .with_remedy(Remedy::SignInModel { model: model.to_owned() })
}

pub fn model_has_no_sign_in(model: &str) -> Problem {
    Problem::setup(
        format!("“{model}” has no sign-in in the browser."),
        "Enter the application (client) ID from your administrator in its settings.",
    )
    .with_remedy(Remedy::ModelSettings)
}

pub fn too_much_attached(most_files: usize, most_megabytes: usize) -> Problem {
    Problem::setup(
        format!("A message takes {most_files} attachments and {most_megabytes} MB at most. Nothing was sent."),
        "Remove some, and send them in the next message.",
    )
}

pub fn empty_message() -> Problem {
    Problem::setup("The message is empty.", "Type what you would like to know or change.")
}

pub fn message_too_long(most: usize) -> Problem {
    Problem::setup(format!("The message is longer than {most} characters. Nothing was sent."), "Send it in parts.")
}

pub fn empty_title() -> Problem {
    Problem::setup("A conversation needs a name.", "Type one.")
}

pub fn still_answering() -> Problem {
    Problem::failure("This conversation is still at work.", "Wait for it, or press Stop.")
}

pub fn agent_not_asked_again() -> Problem {
    Problem::failure(
        "The agent may have done part of the work already, so Docket has not sent it your message again.",
        "Check what was changed, then ask in a new message.",
    )
}

pub fn not_shown() -> Problem {
    Problem::failure("That message is no longer in the conversation as it is shown.", "Open the conversation again.")
}

pub fn from_a_button() -> Problem {
    Problem::setup("That message stands for a button or a form, so it cannot be sent again.", "Use that button again.")
}

pub fn not_warned() -> Problem {
    Problem::failure(
        "The message was not sent again, because the turns after it may have changed something.",
        "Try again, and read what Docket says about them first.",
    )
}

pub fn query_too_long(most: usize) -> Problem {
    Problem::setup(format!("A search can be {most} characters long at most."), "Search for a few of its words.")
}

pub fn no_such_call() -> Problem {
    Problem::failure("That step is no longer in this conversation.", "Open the conversation again.")
}

pub fn own_read_denied(Denial { gate, code, message, override_hint }: &Denial) -> Problem {
    Problem::failure(
        format!("The service denied a read that Docket needs to check a change, so Docket stopped. {message}"),
        override_hint.as_deref().unwrap_or("Ask whoever runs the service."),
    )
    .with_detail(format!("{gate} gate: {code}"))
}

pub fn undo_stopped() -> Problem {
    Problem::failure("You stopped this undo before its review was ready.", "Nothing was sent.")
}

pub fn finish_request(count: usize) -> String {
    if count == 1 {
        "Review the change that was not sent".into()
    } else {
        format!("Review the {count} changes that were not sent")
    }
}

pub fn nothing_to_finish() -> Problem {
    Problem::failure("Nothing of this review is left to send.", "Look under Changes for what became of each.")
}

pub fn denied_review() -> Problem {
    Problem::failure("The service stopped this review, so the rest of it cannot be taken up.", "Nothing was sent.")
}

pub const TAKEN_UP_LATER: &str = "A later review took it up.";

pub fn tool_left_out(connection: &Connection, tool: &str, why: &str) -> Problem {
    Problem::failure(
        format!(
            "The tool “{tool}” of {} is described in a way that models refuse, so it is left out.",
            connection.title()
        ),
        "The other tools work. Tell whoever runs the service.",
    )
    .with_detail(why)
}

pub fn no_such_change(id: ChangeId) -> Problem {
    Problem::setup(format!("There is no change {id} in this workspace."), "Look its number up in the list of changes.")
}

pub fn not_in_outbox(id: ChangeId) -> Problem {
    Problem::failure(format!("Change {id} is not in the outbox, so nothing was cancelled."), "Look at its state.")
}

pub fn not_dismissable(id: ChangeId) -> Problem {
    Problem::failure(
        format!("Change {id} is not one that did not stick or has an unknown outcome, so nothing was dismissed."),
        "Look at its state.",
    )
}

pub fn no_longer_in_review() -> Problem {
    Problem::failure("This change no longer waits for review, so it was not altered.", "Look at its state.")
}

pub fn undo_request(changes: &[Change]) -> String {
    match changes {
        [one] => format!("Undo the change to “{}”", record_name(one)),
        _ => format!("Undo {} changes", changes.len()),
    }
}

pub fn repeat_request(title: &str) -> String {
    format!("Review “{title}” again")
}

pub fn nothing_to_undo(remains: &[String]) -> Problem {
    let (told, others) = remains.split_at(remains.len().min(REMAINS_TOLD));
    let more = if others.is_empty() { String::new() } else { format!(" And {} more.", others.len()) };
    Problem::failure(
        format!("There is nothing that Docket can undo. {}{more}", told.join(" ")).trim_end(),
        "Nothing was sent.",
    )
}

pub fn too_late_to_drop() -> Problem {
    Problem::failure("This change is no longer waiting, so it was not dropped.", "Look at its state.")
}

pub fn no_longer_matches(find: &str) -> Problem {
    Problem::failure(
        format!("“{find}” no longer stands in this record as it did, so Docket cannot make this edit again."),
        "Drop this change, and ask again if it is still needed.",
    )
}

pub fn undo_overtaken() -> Problem {
    Problem::failure(
        "This undo would also take away what someone else has just changed.",
        "Drop or dismiss it, and undo the change again. Docket then leaves their edit alone.",
    )
}

pub fn record_not_read() -> String {
    "Docket could not read this record: it may not exist, or there is no signal. If it can be read before sending, \
     this change comes back for you to review against it."
        .to_owned()
}

pub fn deletes_record() -> String {
    "This deletes the record.".to_owned()
}

pub fn no_such_record() -> Problem {
    Problem::failure("This record is no longer saved on this computer.", "Look it up again.")
}

pub fn record_unread(service: &str, why: &str) -> Problem {
    Problem::failure(format!("{service} did not give this record. {why}"), "What you see is as it was last read.")
}

pub fn adds_note() -> String {
    "The note goes at the end of the text as it is when this is sent, so what others write meanwhile stays.".to_owned()
}

pub fn nothing_edited() -> Problem {
    Problem::setup("No field differs from the record.", "Change one, or close the form.")
}

pub fn form_refused(why: &str) -> Problem {
    Problem::setup(format!("{why} Nothing was sent."), "Check the form and the service's settings.")
}

pub fn edit_request(name: &str) -> String {
    format!("Edit “{name}”")
}

pub fn run_request(title: &str) -> String {
    format!("Run “{title}”")
}

pub fn sign_in_differs() -> String {
    "The sign-in has changed since this was first sent. Check that you are in the same account or tenant.".to_owned()
}

pub fn not_repeatable() -> Problem {
    Problem::failure(
        "This change is not one that failed, did not stick or has an unknown outcome.",
        "Look at its state.",
    )
}

pub fn already_repeated() -> Problem {
    Problem::failure(
        "This change has been dismissed, or you have approved a new review of it.",
        "Look in Changes for what was sent. If it is still needed, ask for it in a conversation.",
    )
}

pub fn not_proposed(why: &str) -> Problem {
    Problem::failure(format!("This change cannot be proposed again. {why}"), "Ask for it in a conversation.")
}

pub fn no_receipt(service: &str) -> Problem {
    Problem::failure(
        format!("{service} answered with neither a receipt nor a denial, so Docket ended this turn."),
        "Check there whether it was carried out before you ask for it again.",
    )
}

/// Why the model gets no tools from this connection, unless the person has turned it off.
pub fn no_tools(connection: &Connection) -> Option<Problem> {
    let (service, name) = (connection.title(), connection.config.name.clone());
    let settings = Remedy::ConnectionSettings { connection: name.clone() };
    let without = |state: &str, next_step: &str, remedy: Remedy| {
        Problem::failure(format!("{service} {state}, so the model cannot use it."), next_step).with_remedy(remedy)
    };
    Some(match &connection.state {
        ConnectionState::Disabled => return None,
        ConnectionState::Connected => without("offers no tools", "Check that your account has access to it.", settings),
        ConnectionState::Connecting | ConnectionState::Confirming | ConnectionState::SigningIn => {
            without("is still connecting", "Ask again once it has connected.", settings)
        }
        ConnectionState::NeedsSignIn { .. } => {
            without("needs you to sign in", "Sign in, then ask again.", Remedy::SignIn { connection: name })
        }
        ConnectionState::NeedsSecret { .. } => without("needs a key", "Enter the key, then ask again.", settings),
        ConnectionState::NeedsConsent { url, .. } => {
            without("needs you to allow access", "Allow it in your browser, then ask again.", settings).with_detail(url)
        }
        ConnectionState::Failed { problem } => problem.clone(),
    })
}

pub const CHANGE_NOT_SAVED: &str = "Docket could not save its record of this change, so it did not send it.";

pub fn turn_not_saved() -> Problem {
    Problem::failure(
        "Docket could not save its work for a while, so this stopped before it was finished.",
        "It can save again now. Look at what was done above, then send a message to go on.",
    )
}
