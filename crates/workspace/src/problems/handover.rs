//! What is said about a `.docket` file.

use std::fmt::Display;
use std::io;
use std::path::Path;

use docket_protocol::{Entra, Problem, Profile, visible};

use super::{listed, quoted};

pub const UNREVIEWED: &str = "It runs its own tools, with no review.";
pub const SAME_HOSTS: &str = "Its hosts and commands stay as they are.";
pub const NEW_INSTRUCTIONS: &str = "The instructions change.";
pub const NEW_PARTS: &str = "Skills or recipes change.";
pub const NO_MODEL: &str = "It has no model. Add one in Settings before you ask anything.";
pub const BLOCKED: &str = "Blocked by this computer’s policy";
pub const MODEL_KEY: &str = "You enter its key in Settings";
pub const YOUR_KEY: &str = "[your key]";
const ASK_AGAIN: &str = "Nothing was opened. Ask whoever sent the file to export it again.";

#[derive(Debug, thiserror::Error)]
pub enum LeftOut {
    #[error("The file .env. From it come only the addresses and names of models and services, and the tenant.")]
    Variables,
    #[error("For {}, the value of {}. Colleagues are asked for it.", quoted(.0), names(.1))]
    AskedFor(String, Vec<String>),
    #[error("For {}, values that only might be keys. To keep one, list it under “notSecret” in mcp.json.", quoted(.0))]
    Doubtful(String),
    #[error("For the model {}, any key. Colleagues enter theirs in Settings.", quoted(.0))]
    ModelKey(String),
    #[error(
        "For {}, this computer's Azure sign-in. Colleagues need a key, unless you give it a client ID for signing in through the browser.",
        quoted(.0)
    )]
    ComputersSignIn(String),
    #[error("For {}, the program that it runs. Colleagues need that installed.", quoted(.0))]
    Program(String),
    #[error("For the model {}, what follows the “?” in its address, which may hold a key.", quoted(.0))]
    Query(String),
    #[error("The service {}, whose host is a secret or a variable that is not set.", quoted(.0))]
    NoAddress(String),
    #[error("The model {}, whose address seems to hold a key.", quoted(.0))]
    KeyInAddress(String),
    #[error("The model {}, which is a script on this computer.", quoted(.0))]
    Script(String),
}

fn names(names: &[String]) -> String {
    visible(&listed(&names.iter().map(String::as_str).collect::<Vec<_>>(), "and"))
}

pub fn model_title(name: &str, is_agent: bool) -> String {
    format!("{} {}", if is_agent { "Remote agent" } else { "Model" }, quoted(name))
}

pub fn service_title(name: &str) -> String {
    format!("Service {}", quoted(name))
}

pub fn asks_for_keys(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("You will be asked for a key".to_owned()),
        _ => Some(format!("You will be asked for {count} keys")),
    }
}

pub fn access(asked: Profile, most: Profile) -> String {
    let limit = if asked > most { ", the most that this computer’s policy allows" } else { "" };
    format!("Access: {}{limit}", asked.min(most).label())
}

pub fn microsoft_sign_in(entra: &Entra) -> String {
    let scope = entra.scope.as_ref().map(|scope| format!(", for {}", visible(scope))).unwrap_or_default();
    format!("You sign in with Microsoft{scope}")
}

pub fn edits_set_aside(files: &[String], folder: &str) -> String {
    format!("This replaces your edits to {}. A copy stays in the workspace folder, under {folder}.", names(files))
}

pub fn no_file(path: &Path) -> Problem {
    Problem::setup(format!("There is no file at {}.", path.display()), "Check the path, or choose another file.")
}

/// The person did not write the file, so it is not theirs to correct.
pub fn unusable(problem: Problem) -> Problem {
    let message = format!("The workspace file has a fault. {}", problem.message);
    Problem { message, next_step: ASK_AGAIN.to_owned(), remedy: None, ..problem }
}

pub fn other_kind(file: &str) -> Problem {
    Problem::setup(format!("{} is not a Docket workspace file.", quoted(file)), ASK_AGAIN)
}

pub fn bad_format(file: &str, format: u64) -> Problem {
    let message = format!("In {}, “docket” must be the number {format}, with no quotes or decimals.", quoted(file));
    Problem::setup(message, ASK_AGAIN)
}

pub fn newer_format(file: &str) -> Problem {
    Problem::setup(format!("{} was made by a newer Docket.", quoted(file)), "Update Docket, then open it again.")
}

pub fn damaged(file: &str, why: impl Display) -> Problem {
    let why: String = why.to_string().chars().take(300).collect();
    Problem::setup(format!("{} is damaged.", quoted(file)), ASK_AGAIN).with_detail(visible(&why))
}

pub fn bad_name(key: &str, most: usize) -> Problem {
    Problem::setup(format!("The workspace's {key} must be one line of 1 to {most} characters."), ASK_AGAIN)
}

pub fn too_many_parts(most: usize) -> Problem {
    Problem::setup(format!("A workspace file can hold at most {most} skills and {most} recipe files."), ASK_AGAIN)
}

pub fn no_host(name: &str) -> Problem {
    Problem::setup(format!("The address of {} does not say which host it leads to.", quoted(name)), ASK_AGAIN)
}

pub fn reads_variable(name: &str, variable: &str) -> Problem {
    let variable = quoted(variable.split(':').next().unwrap_or_default());
    let message = format!("{} would read {variable} from this computer, which a workspace file may not.", quoted(name));
    Problem::setup(message, ASK_AGAIN)
}

pub fn uses_computers_sign_in(name: &str) -> Problem {
    let message = format!("{} would use this computer's Azure sign-in, which a workspace file may not.", quoted(name));
    Problem::setup(message, ASK_AGAIN)
}

pub fn claims_to_be_a_script(name: &str) -> Problem {
    Problem::setup(format!("{} is marked as a script, which a workspace file cannot bring.", quoted(name)), ASK_AGAIN)
}

pub fn not_exported(problem: Problem) -> Problem {
    Problem { next_step: "Nothing was exported. Correct that, and export again.".to_owned(), ..problem }
}

pub fn skill_file(name: &str) -> String {
    format!("the SKILL.md of {}", quoted(name))
}

pub fn key_repeated(name: &str, place: Option<&str>) -> Problem {
    let place = visible(place.unwrap_or("the workspace's files"));
    Problem::setup(
        format!("Nothing was exported, because the value of {} is also written out in {place}.", quoted(name)),
        "Remove it there, and export again.",
    )
}

pub fn not_saved(file: &Path, error: &io::Error) -> Problem {
    Problem::failure(format!("Docket could not save {}.", file.display()), "Export to another folder.")
        .with_detail(error)
}
