//! The list in earlier results. A model does not see the ids of its calls, so it names the tool.

use docket_documents::{data_of, list_in, paths_in};
use docket_gate::record::Page;
use docket_gate::{Gate, alias};
use docket_mcp::Caller;
use docket_protocol::{Arguments, CallTarget, Fate, ToolCall, ToolOutput};
use docket_store::Log;
use serde_json::Value;

use crate::view;

#[derive(Default)]
pub(super) struct Earlier {
    pub items: Vec<Value>,
    /// Why it may lack some.
    pub gaps: Vec<String>,
}

/// A page, and the call that it goes back to.
struct Part {
    name: String,
    target: CallTarget,
    page: Page,
}

/// What the latest step that called a tool got from it, after the pages that led up to those.
pub(super) struct Listing<'a> {
    path: &'a str,
    parts: Vec<Part>,
    gaps: Vec<String>,
}

fn page_of(arguments: Arguments, output: &ToolOutput, path: &str) -> Option<Page> {
    let list = list_in(output, path)?;
    Some(Page { arguments, answer: data_of(output)?, members: list.items, is_counted: list.is_one_page })
}

fn name(call: &ToolCall) -> String {
    let asked = view::running(call, None);
    format!("{} {}", asked.title, asked.summary).trim_end().to_owned()
}

fn result<'a>(log: &'a Log, call: &ToolCall) -> Option<&'a ToolOutput> {
    match log.fate(&call.id) {
        Some((Fate::Answered { output, .. }, _)) if !output.is_error => Some(output),
        _ => None,
    }
}

impl Part {
    fn of(call: &ToolCall, output: &ToolOutput, path: &str) -> Option<Self> {
        let page = page_of(serde_json::from_str(call.target_arguments()).ok()?, output, path)?;
        Some(Self { name: name(call), target: call.target.clone()?, page })
    }

    fn leads_to(&self, later: &Self) -> bool {
        self.target.connection == later.target.connection && self.page.leads_to(&later.page)
    }
}

impl<'a> Listing<'a> {
    pub fn of(log: &Log, tool: &str, path: &'a str) -> Result<Self, String> {
        let is_named = |it: &CallTarget| it.tool == tool || alias(&it.connection, &it.tool) == tool;
        let is_its = |call: &&ToolCall| call.target.as_ref().is_some_and(is_named);
        let mut steps = log.answers().rev().map(|(_, answer)| answer.calls.iter().filter(is_its).collect::<Vec<_>>());
        let latest = steps.find(|calls| !calls.is_empty());
        let latest =
            latest.ok_or_else(|| format!("{tool:?} has not been called in this conversation. Call it first."))?;

        let mut listing = Self { path, parts: Vec::new(), gaps: Vec::new() };
        for call in latest {
            let Some(output) = result(log, call) else {
                listing.gaps.push(format!("{}: It gave no list.", name(call)));
                continue;
            };
            let paths = || data_of(output).as_ref().map(paths_in).unwrap_or_default().join(", ");
            let no_list = || format!("The result of {tool} has no list there. Set `list`. Its paths: {}.", paths());
            listing.parts.push(Part::of(call, output, path).ok_or_else(no_list)?);
        }
        if listing.parts.is_empty() {
            return Err(format!("The latest call of {tool} gave no result."));
        }

        for call in steps.flat_map(|calls| calls.into_iter().rev()) {
            let starts: Vec<&Part> = listing.starts().collect();
            if !starts.iter().any(|it| it.page.may_follow_another()) {
                break;
            }
            let part = result(log, call).and_then(|output| Part::of(call, output, path));
            if let Some(part) = part.filter(|part| starts.iter().any(|start| part.leads_to(start))) {
                listing.parts.insert(0, part);
            }
        }
        Ok(listing)
    }

    /// The pages that none of the others leads to.
    fn starts(&self) -> impl Iterator<Item = &Part> {
        let is_start = |(at, part): &(usize, &Part)| !self.parts[..*at].iter().rev().any(|it| it.leads_to(part));
        self.parts.iter().enumerate().filter(is_start).map(|(_, part)| part)
    }

    /// The pages that lead to none of the others, each with how many members and pages there are up to its end.
    fn ends(&self) -> Vec<(&Part, usize, usize)> {
        let mut ends: Vec<(&Part, usize, usize)> = Vec::new();
        for part in &self.parts {
            let before = ends.iter().position(|(end, ..)| end.leads_to(part));
            let (_, members, pages) = before.map_or((part, 0, 0), |at| ends.remove(at));
            ends.push((part, members + part.page.members.len(), pages + 1));
        }
        ends
    }

    /// Adds the pages that a cursor leads on to.
    pub async fn read_on(&mut self, gate: &Gate, caller: &Caller) {
        let (path, mut added) = (self.path, Vec::new());
        for (Part { name, target, page }, ..) in self.ends() {
            let Some(connection) = gate.known(&target.connection) else { continue };
            let next = |arguments, output: &ToolOutput| page_of(arguments, output, path);
            for page in gate.pages_after(&connection, &target.tool, page, caller, next).await {
                added.push(Part { name: name.clone(), target: target.clone(), page });
            }
        }
        self.parts.extend(added);
    }

    pub fn joined(self) -> Earlier {
        let late = self.starts().filter(|it| !it.page.is_first());
        let late = late.map(|it| format!("{}: The pages before this one were not read.", it.name));
        let short = self.ends().into_iter().filter(|(end, members, pages)| end.page.has_more(*members, *pages));
        let short = short.map(|(end, ..)| format!("{}: The service has more than it listed.", end.name));
        let gaps = self.gaps.iter().cloned().chain(late).chain(short).collect();
        Earlier { items: self.parts.into_iter().flat_map(|it| it.page.members).collect(), gaps }
    }
}
