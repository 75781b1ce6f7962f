//! What the engine says about work in the field.

use docket_gate::record::as_text;
use docket_protocol::{Problem, visible};
use serde_json::Value;

pub fn name_needed() -> Problem {
    Problem::setup("Docket does not know which jobs are yours.", "Enter your name as dispatch spells it.")
}

pub fn not_a_name(most: usize) -> Problem {
    Problem::setup(format!("A name is one line of at most {most} characters."), "Enter it as dispatch spells it.")
}

pub fn no_briefing_plan() -> Problem {
    Problem::setup(
        "No service can give a briefing now.",
        "Check in Settings that the service is connected, and that its tools for reading are confirmed.",
    )
}

pub fn jobs_unread(source: &str, service: &str, why: &str) -> Problem {
    Problem::failure(
        format!("“{source}” could not be read from {service}, so there is no new briefing. {why}"),
        "Try again when you have a signal. What was saved earlier is still there.",
    )
}

pub fn stopped() -> Problem {
    Problem::failure("The briefing was stopped.", "What was saved earlier is still there.")
}

pub fn older_copy(why: &str) -> String {
    format!("{}. The copy that was saved earlier is shown.", why.trim_end_matches('.'))
}

pub fn too_many_jobs(all: usize, most: usize) -> String {
    format!("There are {all} jobs, and a briefing holds the first {most}.")
}

pub const NO_LIST: &str = "Its answer holds no list.";
pub const ONE_PAGE: &str = "The service has more jobs than it listed, so some of yours may be missing.";
pub const NO_KEY: &str = "A job in the list has no id.";
pub const NOT_SAVED: &str = "It could not be saved.";

pub fn action_gone(label: &str) -> Problem {
    Problem::setup(format!("This record has changed, and “{label}” no longer applies."), "Nothing was sent.")
}

pub fn is_now(watched: &str, held: &Value) -> String {
    let text = if held.is_null() { String::new() } else { visible(&as_text(held)) };
    if text.is_empty() {
        format!("“{watched}” is now empty.")
    } else {
        format!("“{watched}” is now “{text}”.")
    }
}

pub fn moved_on(news: &str) -> Problem {
    Problem::setup(
        format!("This record has changed since it was saved. {news}"),
        "Nothing was sent. If you still mean it, press the button again.",
    )
}

pub fn not_a_note(most: usize) -> Problem {
    Problem::setup(format!("A note needs some words, and at most {most} characters."), "Nothing was sent.")
}

pub fn action_request(label: &str, record: &str) -> String {
    format!("{label}: {record}")
}
