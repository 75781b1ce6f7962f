//! All that this crate says to people. It names keys and lines but never quotes a value, which may be a secret.

mod fault;
pub mod handover;
pub mod import;

use std::fmt::Display;
use std::io;
use std::path::Path;

use docket_protocol::{Problem, Remedy, visible};

pub use self::fault::Fault;
use crate::connections::MAX_NAME_CHARACTERS;
use crate::file::{self, File, column_at, line_at};
use crate::node::Flaw;

pub const OWN_WORKSPACE_NAME: &str = "My workspace";
pub const ENVIRONMENT_SUFFIX: &str = " (environment)";

pub enum Entry<'a> {
    Service(&'a str),
    Model(&'a str),
    Starter,
    Limit,
}

fn quoted(name: &str) -> String {
    format!("“{}”", visible(&name.chars().take(MAX_NAME_CHARACTERS).collect::<String>()))
}

fn listed(words: &[&str], conjunction: &str) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => words.concat(),
    }
}

fn in_folder(message: String, next_step: impl Into<String>) -> Problem {
    Problem::setup(message, next_step).with_remedy(Remedy::WorkspaceFolder)
}

pub const CORRECT_IT: &str = "Correct the file and save it, or ask whoever set up this workspace.";

pub fn no_folder(path: &Path) -> Problem {
    Problem::setup(format!("There is no folder at {}.", path.display()), "Check the path, or choose another folder.")
}

pub fn unreadable(file: File, error: &io::Error) -> Problem {
    in_folder(format!("{} could not be read.", file.name), "Check that it is a file that you may open.")
        .with_detail(error)
}

pub fn unwritable(file: File, error: &io::Error) -> Problem {
    let message = format!("{} could not be saved, and is as it was.", file.name);
    Problem::failure(message, "Check that you may change the file and its folder, and that the disk has room.")
        .with_remedy(Remedy::WorkspaceFolder)
        .with_detail(error)
}

pub fn too_large(file: File) -> Problem {
    in_folder(format!("{} can hold at most {} KB.", file.name, file.max_kilobytes), "Make it shorter.")
}

pub fn not_text(file: File, line: usize) -> Problem {
    let message = format!("{}, line {line}, has characters that Docket cannot read.", file.name);
    in_folder(message, "Open it in a text editor, and save it with the encoding UTF-8.")
}

pub fn not_saved_as_text(file: File, line: usize) -> Problem {
    let message = format!("{} was not saved, because line {line} has a character that is not text.", file.name);
    Problem::setup(message, "Type that line again.")
}

fn mistake(file: File, line: impl Display, column: impl Display, why: impl Display) -> Problem {
    in_folder(format!("{} has a mistake at line {line}, column {column}.", file.name), CORRECT_IT).with_detail(why)
}

pub fn broken_syntax(file: File, text: &str, offset: usize, why: impl Display) -> Problem {
    let number = line_at(text, offset);
    let line = text.lines().nth(number - 1).unwrap_or_default();
    // Text pasted from a chat or a web page looks right to the person who pasted it.
    let next_step = if line.starts_with("```") {
        "Remove the lines that start with ```, and save the file."
    } else if line.contains(['“', '”', '‘', '’', '\u{a0}']) {
        "That line has curly quotes or no-break spaces. Type it again with plain ones, and save the file."
    } else {
        CORRECT_IT
    };
    Problem { next_step: next_step.to_owned(), ..mistake(file, number, column_at(text, offset), why) }
}

pub fn broken_variables(error: dotenvor::Error) -> Problem {
    let dotenvor::Error::Parse(error) = error else { return unreadable(file::VARIABLES, &io::Error::other(error)) };
    Problem {
        next_step: "Write each line as NAME=value, and close any quotes.".to_owned(),
        ..mistake(file::VARIABLES, error.line, error.column, error.kind)
    }
}

pub fn broken_file(file: File, text: &str, flaw: Flaw) -> Problem {
    in_folder(
        format!("{} has a mistake at line {}. {}.", file.name, line_at(text, flaw.offset), flaw.fault),
        CORRECT_IT,
    )
}

pub fn left_out(entry: Entry, text: &str, flaw: Flaw) -> Problem {
    let (what, file) = match entry {
        Entry::Service(name) => (format!("The service {}", quoted(name)), file::CONNECTIONS),
        Entry::Model(name) => (format!("The model {}", quoted(name)), file::SETTINGS),
        Entry::Starter => ("A starter prompt".to_owned(), file::SETTINGS),
        Entry::Limit => ("A limit".to_owned(), file::SETTINGS),
    };
    let line = line_at(text, flaw.offset);
    in_folder(format!("{what} was left out because of {}, line {line}. {}.", file.name, flaw.fault), CORRECT_IT)
}

pub fn incomplete_model(missing: &[&str]) -> Problem {
    let message = format!(".env sets up part of a model, but has no value for {}.", listed(missing, "or"));
    in_folder(message, "Fill in what is missing, or remove that model's other lines.")
}

pub fn skill_left_out(file: File, line: usize, fault: Fault) -> Problem {
    in_folder(format!("A skill was left out because of {}, line {line}. {fault}.", visible(file.name)), CORRECT_IT)
}

pub fn linked_skill(file: File) -> Problem {
    let name = visible(file.name);
    let message = format!("{name} was left out, because it links to something other than Markdown in this workspace.");
    in_folder(message, "Put a copy of the skill in place of the link.")
}

pub fn too_many_skills(most: usize) -> Problem {
    in_folder(format!("A workspace can have {most} skills, and the rest were left out."), "Remove some from skills.")
}

pub fn recipe_left_out(file: &str, line: usize, fault: Fault) -> Problem {
    in_folder(format!("A recipe was left out because of {}, line {line}. {fault}.", visible(file)), CORRECT_IT)
}

pub fn recipes_for_nothing(file: &str, line: usize, connection: &str) -> Problem {
    let (file, connection) = (visible(file), quoted(connection));
    let message = format!("{file}, line {line}, is for the service {connection}, which this workspace does not have.");
    in_folder(message, "Set “connection” to the service's name in mcp.json, or remove the file.")
}

pub fn too_many_recipe_files(most: usize) -> Problem {
    let message = format!("A workspace can have {most} files of recipes, and the rest were left out.");
    in_folder(message, "Put the recipes of each service into one file.")
}

pub fn comes_from_variable(name: &str, variable: &str, in_file: bool) -> Problem {
    let place = if in_file { "this workspace's .env" } else { "the environment that Docket was started in" };
    let message = format!("{} cannot be removed here, because it comes from {variable} in {place}.", quoted(name));
    Problem::setup(message, "Turn it off instead, or remove that variable first.")
}

pub fn refused_form(fault: Fault) -> Problem {
    Problem::setup(format!("{fault}. Nothing was saved."), "Correct it and try again.")
}

pub fn no_longer_there(file: File, name: &str) -> Problem {
    let message = format!("{} is not in {}, or has a mistake there. Nothing was saved.", quoted(name), file.name);
    in_folder(message, "Check the file: it may have just been edited.")
}

pub fn marked_by_pattern(tool: &str, pattern: &str) -> Problem {
    let message = format!(
        "{} counts as only reading because it matches {} under “readOnly” in mcp.json. Nothing was saved.",
        quoted(tool),
        quoted(pattern)
    );
    in_folder(message, "Narrow or remove that pattern in the file.")
}

pub fn name_is_a_pattern(tool: &str) -> Problem {
    let message =
        format!("{} cannot be marked as only reading, because its name would cover other tools too.", quoted(tool));
    Problem::setup(message, "Review each use of it instead.")
}

pub fn unwatchable(error: notify::Error) -> Problem {
    Problem::failure("Docket cannot notice edits to this workspace's files.", "Open the workspace again after an edit.")
        .with_detail(error)
}

pub fn no_data_folder() -> Problem {
    Problem::setup("Docket found no folder to keep its data in.", "Set DOCKET_DATA_DIR to a folder of your own.")
}

pub fn unusable_folder(path: &Path, error: &io::Error) -> Problem {
    let message = format!("Docket could not write to {}.", path.display());
    Problem::setup(message, "Check that you may change that folder, and that the disk has room.").with_detail(error)
}
