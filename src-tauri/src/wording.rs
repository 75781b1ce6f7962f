//! What the window says outside its pages.

use std::path::Path;

use docket_protocol::{MenuAction, Problem, Remedy};
use docket_workspace::handover::Offer;

use crate::dialogs::Warning;
use crate::leaving::Leaving;
use crate::menu::Item;

pub const NAME: &str = "Docket";
pub const ALLOW: &str = "Allow";
pub const DONT_ALLOW: &str = "Don't allow";
pub const PICK_ATTACHMENTS: &str = "Attach files";
#[cfg(target_os = "linux")]
pub const PASTED_PICTURE: &str = "Pasted picture";
pub const PICK_FILE: &str = "Open a workspace file";
pub const FILE_KIND: &str = "Docket workspace";
pub const EXPORT_WORKSPACE: &str = "Export the workspace";
pub const PICK_WORKSPACE: &str = "Open a workspace folder";
pub const EXPORT_TABLE: &str = "Export the table";
pub const EXPORT_CONVERSATION: &str = "Export the conversation";
pub const BACK_UP: &str = "Back up this workspace";
pub const PICK_BACKUP: &str = "Choose a backup";
pub const BACKUP_KIND: &str = "Docket backup";
pub const EXPORT_CHANGES: &str = "Export changes";
pub const EXPORT_FILE: &str = "changes";

pub const REVIEW_WAITS: &str = "A review is waiting for you.";
pub const QUESTION_WAITS: &str = "A service has a question for you.";
pub const OUTBOX_WAITS: &str = "A change in the outbox needs your review again.";

// The letter after `&` opens it with Alt.
pub const FILE_MENU: &str = "&File";
pub const EDIT_MENU: &str = "&Edit";
pub const VIEW_MENU: &str = "&View";
pub const WINDOW_MENU: &str = "&Window";
pub const HELP_MENU: &str = "&Help";

pub fn menu_item(item: Item) -> &'static str {
    match item {
        Item::Page(MenuAction::NewConversation) => "&New conversation",
        Item::Page(MenuAction::Search) => "Sea&rch…",
        Item::Page(MenuAction::OpenFile) => "&Open a workspace file…",
        Item::Page(MenuAction::OpenFolder) => "Open a workspace &folder…",
        Item::Page(MenuAction::ExportWorkspace) => "&Export the workspace…",
        Item::Page(MenuAction::Settings) => "&Settings",
        Item::Page(MenuAction::Practice) => "Try the &practice workspace",
        Item::Page(MenuAction::CheckForUpdate) => "Check for &updates",
        Item::Page(MenuAction::About) => "&About Docket",
        Item::Quit => "&Quit Docket",
        Item::ZoomIn => "Zoom &in",
        Item::ZoomOut => "Zoom &out",
        Item::ActualSize => "&Actual size",
    }
}

pub fn restore(text: String) -> Warning {
    Warning { title: "Restore this backup?".to_owned(), text, no: "Don't restore", yes: "Restore" }
}

pub fn offer(offer: &Offer, listing: &str, page: usize, pages: usize) -> Warning {
    let (verb, no, lead) = match offer.is_update() {
        false => ("Open", "Don't open", "Your messages and records can go to these:"),
        true => ("Update", "Don't update", "Your conversations stay. This is what differs:"),
    };
    let count = if pages > 1 { format!(" ({page} of {pages})") } else { String::new() };
    Warning {
        title: format!("{verb} the workspace “{}”?{count}", offer.name()),
        text: format!("{lead}\n\n{listing}\n\nAccept it only if you trust whoever gave you this file."),
        no,
        yes: if page < pages { "Next" } else { "Accept" },
    }
}

pub fn leaving(how: Leaving, waiting: usize) -> Warning {
    let (what, fate) = match waiting {
        1 => ("1 change has".to_owned(), "It stays in the outbox, and goes out"),
        _ => (format!("{waiting} changes have"), "They stay in the outbox, and go out"),
    };
    let (title, no, yes) = match how {
        Leaving::Quit => ("Quit with unsent changes?", "Keep Docket open", "Quit anyway"),
        Leaving::Switch => ("Switch workspace with unsent changes?", "Stay here", "Switch anyway"),
        Leaving::Update => ("Update with unsent changes?", "Not now", "Update anyway"),
    };
    let text = format!("{what} not been sent yet. {fate} only while Docket is open on this workspace.");
    Warning { title: title.to_owned(), text, no, yes }
}

#[cfg(target_os = "linux")]
pub fn no_display() -> Problem {
    Problem::setup("Docket found no display for its window.", "Start it from a desktop, or use docket-cli.")
}

pub fn no_window(detail: impl ToString) -> Problem {
    Problem::failure("Docket could not open its window.", "Start it again. If that does not help, reinstall it.")
        .with_detail(detail)
}

pub fn internal_fault(detail: impl ToString) -> Problem {
    Problem::failure(
        "Something went wrong inside Docket.",
        "Restart Docket, and report the detail if it happens again.",
    )
    .with_detail(detail)
}

pub fn no_workspace() -> Problem {
    Problem::setup("No workspace is open.", "Open a workspace first.")
}

pub fn not_a_workspace(path: &Path) -> Problem {
    let name = path.file_name().unwrap_or(path.as_os_str()).display();
    Problem::setup(
        format!("“{name}” is not a workspace folder, so nothing was opened."),
        "Choose a .docket file, or the folder that holds mcp.json or instructions.md. To start a new workspace, open an empty folder.",
    )
    .with_detail(path.display())
}

pub fn not_a_dropped_workspace(path: &Path) -> Problem {
    let next_step = "To attach its files, drop the files themselves. A workspace is a .docket file, or a folder that holds mcp.json.";
    Problem { next_step: next_step.into(), ..not_a_workspace(path) }
}

pub fn not_recent() -> Problem {
    Problem::setup("That workspace is no longer among the recent ones.", "Open its folder instead.")
}

pub fn practice_missing() -> Problem {
    Problem::setup(
        "The practice workspace could not start, because a part of Docket is missing or may not run.",
        "Reinstall Docket, or ask your administrator to allow the program docket-practice.",
    )
}

pub fn practice_refused(advice: String) -> Problem {
    Problem::failure("The practice workspace could not start.", advice)
}

pub fn practice_damaged(detail: String) -> Problem {
    Problem::failure(
        "The practice workspace could not start, because its sample data is damaged.",
        "Reset the practice data to start again from the samples. Your conversations stay.",
    )
    .with_remedy(Remedy::ResetPractice)
    .with_detail(detail)
}

pub fn practice_failed(detail: impl ToString) -> Problem {
    practice_refused("Try again. If that does not help, reinstall Docket.".into()).with_detail(detail)
}

pub fn practice_silent(detail: impl ToString) -> Problem {
    Problem::failure("The practice services did not answer.", "Open the practice workspace again.").with_detail(detail)
}

pub fn refused_link() -> Problem {
    Problem::setup(
        "Docket did not open this link, because it is not a web address.",
        "Ask for a link that starts with https://.",
    )
}

pub fn link_failed(scheme: &str) -> Problem {
    let program = if scheme == "mailto" { "mail program" } else { "browser" };
    Problem::failure(
        format!("Docket could not open your {program}."),
        format!("Choose a default {program} in your computer's settings, then try again."),
    )
}

pub fn folder_failed(folder: &Path) -> Problem {
    Problem::failure("Docket could not show the folder.", format!("Open {} in your file manager.", folder.display()))
}

pub fn export_failed(file: &Path, detail: impl ToString) -> Problem {
    Problem::failure(
        format!("Docket could not save {}.", file.display()),
        "Close the file if another program has it open, or export to another folder.",
    )
    .with_detail(detail)
}

pub fn practice_stays() -> Problem {
    Problem::setup("The practice workspace cannot be exported.", "Every Docket has it already.")
}

pub fn already_there(file: &Path) -> Problem {
    Problem::setup(format!("{} exists already, and is as it was.", file.display()), "Export again under another name.")
}

const ASK_FOR_NEWER: &str = "Ask your administrator for a newer version.";

pub fn updates_off() -> Problem {
    Problem::setup("Updates are turned off in this Docket.", ASK_FOR_NEWER)
}

pub fn bad_feed(detail: impl ToString) -> Problem {
    Problem::setup("Docket's address for updates is not valid.", "Tell your administrator.").with_detail(detail)
}

pub fn feed_failed(detail: impl ToString) -> Problem {
    Problem::failure("Docket could not check for updates.", "Check your connection, and try again later.")
        .with_detail(detail)
}

pub fn no_update() -> Problem {
    Problem::setup("No newer version is on offer.", "Check for updates again.")
}

pub fn download_failed(detail: impl ToString) -> Problem {
    Problem::failure("The update could not be downloaded. Nothing was installed.", "Try again later.")
        .with_detail(detail)
}

pub fn update_too_large(megabytes: usize) -> Problem {
    Problem::setup(
        format!("Docket refused the update, because it is larger than {megabytes} MB. Nothing was installed."),
        "Tell your administrator.",
    )
}

pub fn update_refused(detail: impl ToString) -> Problem {
    Problem::setup(
        "Docket refused the update, because it does not match its signature. Nothing was installed.",
        "It may have been damaged or tampered with. Keep using this version, and tell your administrator.",
    )
    .with_detail(detail)
}

pub fn not_installed() -> Problem {
    Problem::setup("This Docket did not come from an installer, so it cannot update itself.", ASK_FOR_NEWER)
}

pub fn install_failed(detail: impl ToString) -> Problem {
    Problem::failure("The update could not be installed.", "Try again, or ask your administrator to install it.")
        .with_detail(detail)
}
