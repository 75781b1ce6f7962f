//! Lists that come in pages: telling whether there is more, and following a cursor to it.

use std::collections::HashSet;

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, Tool, ToolOutput, tells_of_more};
use serde_json::Value;

use super::within_limit;
use crate::{Gate, Listed};

const MOST_PAGES: usize = 1_000;
const DEEPEST_WRAPPING: usize = 3;
/// What an answer calls the cursor of its next page, and what tools call the argument that takes it.
const CURSORS: [(&str, &[&str]); 4] = [
    ("nextcursor", &["cursor", "startcursor", "nextcursor"]),
    ("endcursor", &["after", "cursor"]),
    ("nextpagetoken", &["pagetoken", "nextpagetoken"]),
    ("continuationtoken", &["continuationtoken"]),
];
const OFFSETS: &[&str] = &["offset", "skip"];
const NUMBERS: &[&str] = &["page", "pagenumber"];
const SIZES: &[&str] = &["limit", "pagesize", "perpage", "first", "top", "maxresults"];

/// `next_cursor` and `nextCursor` are one name.
fn is_among(name: &str, names: &[&str]) -> bool {
    names.contains(&name.replace(['_', '-', '$'], "").to_lowercase().as_str())
}

fn takes_a_cursor(name: &str, value: &Value) -> bool {
    // An `after` may well be a filter by time.
    let is_date =
        value.as_str().and_then(|text| text.get(..10)).is_some_and(|it| it.parse::<jiff::civil::Date>().is_ok());
    !is_date && CURSORS.iter().any(|(_, arguments)| is_among(name, arguments))
}

/// The answer and the objects in it, without the members of its lists.
fn wrappers(value: &Value, depth: usize) -> Vec<&Value> {
    let Some(object) = value.as_object().filter(|_| depth <= DEEPEST_WRAPPING) else { return Vec::new() };
    [value].into_iter().chain(object.values().flat_map(|inner| wrappers(inner, depth + 1))).collect()
}

/// One answer of a tool that lists.
pub struct Page {
    pub arguments: Arguments,
    pub answer: Value,
    pub members: Vec<Value>,
    /// Whether the answer's totals count its list. A record's are more likely a sum of money, or a document's pages.
    pub is_counted: bool,
}

impl Page {
    fn number(&self, names: &[&str]) -> Option<u64> {
        let (_, value) = self.arguments.iter().find(|(name, _)| is_among(name, names))?;
        value.as_u64().or_else(|| value.as_str()?.parse().ok())
    }

    fn own_cursor(&self) -> Option<&str> {
        let mut cursors = self.arguments.iter().filter(|(name, value)| takes_a_cursor(name, value));
        cursors.find_map(|(_, value)| value.as_str().filter(|it| !it.is_empty()))
    }

    /// With the names of the arguments that take it. A last page may have an `endCursor` too.
    fn next_cursor(&self) -> Option<(&str, &'static [&'static str])> {
        let with_more = wrappers(&self.answer, 0).into_iter().filter(|it| tells_of_more(it, usize::MAX, usize::MAX));
        with_more.filter_map(Value::as_object).flatten().find_map(|(name, value)| {
            let (_, arguments) = CURSORS.iter().find(|(cursor, _)| is_among(name, &[*cursor]))?;
            Some((value.as_str().filter(|it| !it.is_empty())?, *arguments))
        })
    }

    /// The arguments that say what is listed, and not which part of it.
    fn query(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.arguments.iter().filter(|(name, value)| {
            let is_paging = [OFFSETS, NUMBERS, SIZES].iter().any(|names| is_among(name, names));
            !value.is_null() && !is_paging && !takes_a_cursor(name, value)
        })
    }

    pub fn is_of_same_list(&self, other: &Self) -> bool {
        self.query().count() == other.query().count()
            && self.query().all(|(name, value)| other.arguments.get(name) == Some(value))
    }

    pub fn is_first(&self) -> bool {
        self.own_cursor().is_none() && self.number(OFFSETS) <= Some(0) && self.number(NUMBERS) <= Some(1)
    }

    /// Page 1 is the second where a service counts from 0.
    pub fn may_follow_another(&self) -> bool {
        !self.is_first() || self.number(NUMBERS) == Some(1)
    }

    /// Whether `later` starts where this one ends.
    pub fn leads_to(&self, later: &Self) -> bool {
        let follows = match (later.own_cursor(), later.number(OFFSETS), later.number(NUMBERS)) {
            (Some(cursor), ..) => self.next_cursor().is_some_and(|(next, _)| next == cursor),
            (_, Some(offset @ 1..), _) => {
                offset.checked_sub(self.members.len() as u64) == Some(self.number(OFFSETS).unwrap_or(0))
            }
            (.., Some(number @ 1..)) => {
                self.number(NUMBERS).unwrap_or(1) == number - 1 && self.number(SIZES) == later.number(SIZES)
            }
            _ => false,
        };
        follows && self.is_of_same_list(later)
    }

    /// The counts are of this page and those before it.
    pub fn has_more(&self, members: usize, pages: usize) -> bool {
        if self.answer.is_array() {
            // A bare list has no way to say so.
            return self.number(SIZES) == Some(self.members.len() as u64);
        }
        let holds_a_list = |it: &Value| it.as_object().is_some_and(|it| it.values().any(Value::is_array));
        let mut around_lists =
            wrappers(&self.answer, 0).into_iter().filter(|it| holds_a_list(it)).chain([&self.answer]);
        let (members, pages) = if self.is_counted { (members, pages) } else { (usize::MAX, usize::MAX) };
        self.next_cursor().is_some() || around_lists.any(|it| tells_of_more(it, members, pages))
    }

    /// `None` unless the tool's schema has the argument that goes with the cursor.
    fn arguments_of_next(&self, tool: &Tool) -> Option<Arguments> {
        let (cursor, names) = self.next_cursor()?;
        let name = tool.input_schema["properties"].as_object()?.keys().find(|name| is_among(name, names))?;
        Some(self.arguments.clone().into_iter().chain([(name.clone(), cursor.into())]).collect())
    }
}

impl Gate {
    /// The pages that the cursor of `first` leads to, each made by `page_of`. If they end early, as at a read that
    /// fails or a cursor that comes round again, the last one says that there is more.
    pub async fn pages_after(
        &self,
        connection: &Connection,
        tool: &str,
        first: &Page,
        caller: &Caller,
        page_of: impl Fn(Arguments, &ToolOutput) -> Option<Page>,
    ) -> Vec<Page> {
        let (mut pages, mut listed) = (Vec::new(), first.members.len());
        let mut asked = HashSet::from([first.arguments.clone()]);
        while pages.len() < MOST_PAGES && within_limit(listed).is_ok() && !caller.cancel.is_cancelled() {
            let next =
                Listed::find(connection, tool).and_then(|it| pages.last().unwrap_or(first).arguments_of_next(it.tool));
            let Some(arguments) = next.filter(|it| asked.insert(it.clone())) else { break };
            let output = self.read_unasked(connection, tool, &arguments, caller).await;
            let Some(page) = output.ok().and_then(|output| page_of(arguments, &output)) else { break };
            listed += page.members.len();
            pages.push(page);
        }
        pages
    }
}
