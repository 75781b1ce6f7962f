//! An agent's reports of its calls and sources, merged and kept within bounds.

use std::collections::HashSet;

use docket_protocol::{Passage, RemoteCall, Timestamp};
use docket_workspace::web_address;
use serde_json::Value;
use url::Url;

use crate::{
    Progress,
    error::{Failure, Fault},
    json::as_text,
    output::Output,
    wording::agent::{CUT, FURTHER_CALLS, UNNAMED_CALL, not_listed},
};

const MAX_CALLS: usize = 200;
const MAX_SOURCES: usize = 100;
const MAX_CONTENT: usize = 32 << 10;
const MAX_LABEL: usize = 200;
const MAX_LINK: usize = 8 << 10;
/// A toolbox in search mode makes every call through this one tool.
const WRAPPER: &str = "call_tool";

/// What is empty keeps the value that an earlier report gave it.
pub struct Report<'a> {
    pub id: &'a str,
    pub tool: &'a str,
    pub arguments: String,
    pub result: String,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    Succeeded,
    Failed,
}

#[derive(Default)]
pub struct Timeline {
    /// With the id that the agent gave each, which may be empty.
    calls: Vec<(String, RemoteCall)>,
    is_full: bool,
    sources: HashSet<Passage>,
}

impl Timeline {
    pub fn call(&mut self, report: Report, output: &mut Output) {
        let (tool, arguments) = unwrapped(report.tool, report.arguments);
        let id = cut(report.id, MAX_LABEL);
        let known = self.calls.iter().rposition(|(given, call)| {
            *given == id && (!id.is_empty() || (call.ended_at.is_none() && (tool.is_empty() || call.tool == tool)))
        });
        let position = match known {
            Some(position) => position,
            // The agent works on whether or not Docket reads on, so the answer is not given up.
            None if self.calls.len() == MAX_CALLS => return self.overflow(output),
            None => {
                output.paragraph();
                let own = if id.is_empty() { format!("#{}", self.calls.len()) } else { id.clone() };
                self.calls.push((id, begun(own, UNNAMED_CALL)));
                self.calls.len() - 1
            }
        };
        let call = &mut self.calls[position].1;
        let before = known.map(|_| call.clone());
        // A late duplicate may name the wrapper again.
        if !tool.is_empty() && (tool != WRAPPER || call.tool == UNNAMED_CALL) {
            call.tool = tool;
        }
        for (field, value) in [(&mut call.arguments, arguments), (&mut call.result, report.result)] {
            if !value.is_empty() {
                *field = cut(&value, MAX_CONTENT);
            }
        }
        if report.state != State::Running {
            call.failed |= report.state == State::Failed;
            call.ended_at.get_or_insert_with(Timestamp::now);
        }
        if before.as_ref() != Some(call) {
            output.report(Progress::Call(call.clone()));
        }
    }

    fn overflow(&mut self, output: &mut Output) {
        if !std::mem::replace(&mut self.is_full, true) {
            let call = begun(format!("#{MAX_CALLS}"), FURTHER_CALLS);
            output.report(Progress::Call(RemoteCall {
                result: not_listed(MAX_CALLS),
                ended_at: Some(call.started_at),
                ..call
            }));
        }
    }

    pub fn cite(&mut self, title: &str, link: &str, output: &mut Output) {
        let url = web_link(link).map(String::from);
        let Some(title) = [Some(title.trim()), url.as_deref()].into_iter().flatten().find(|it| !it.is_empty()) else {
            return;
        };
        let passage = Passage { title: cut(title, MAX_LABEL), url, text: String::new() };
        if self.sources.len() < MAX_SOURCES && self.sources.insert(passage.clone()) {
            output.report(Progress::Cited(passage));
        }
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn require_answer(&self, output: &Output) -> Result<(), Failure> {
        if output.has_words() || self.has_calls() { Ok(()) } else { Err(Fault::Empty.into()) }
    }
}

fn begun(id: String, tool: &str) -> RemoteCall {
    let (arguments, result) = Default::default();
    RemoteCall {
        id,
        tool: tool.to_owned(),
        arguments,
        result,
        failed: false,
        started_at: Timestamp::now(),
        ended_at: None,
    }
}

fn unwrapped(tool: &str, arguments: String) -> (String, String) {
    let outer: Value = if tool == WRAPPER { serde_json::from_str(&arguments).unwrap_or_default() } else { Value::Null };
    match outer["name"].as_str() {
        Some(inner) => (cut(inner, MAX_LABEL), as_text(&outer["arguments"])),
        None => (cut(tool, MAX_LABEL), arguments),
    }
}

pub fn web_link(link: &str) -> Option<Url> {
    web_address(link).filter(|_| link.len() <= MAX_LINK)
}

pub fn cut(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}{CUT}", &text[..text.floor_char_boundary(bytes)]) }
}
