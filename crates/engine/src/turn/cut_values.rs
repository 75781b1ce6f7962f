//! A model that has seen only a part of a text, and then writes the field whole, loses the rest. That write is refused.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use docket_gate::record::written;
use docket_model::Message;
use docket_protocol::{Fate, Problem, Related, ToolCall, Tracking, Write};
use docket_store::Log;
use serde_json::{Deserializer, Value};

use super::built_in::REPLACE_TEXT;
use super::read_more::paged;
use crate::Engine;
use crate::history::{CUT_MARK, READ_MORE, history, whole_text};

/// Texts that start or end with this many equal bytes count as versions of one. Shorter ones are not followed.
const EDGE: usize = 80;

/// What the model's history shows of the texts in its results.
#[derive(Default)]
pub(super) struct Sight {
    whole: HashSet<String>,
    /// Those that it does not show whole, each with how many of its bytes it shows from the start.
    cut: HashMap<String, usize>,
}

/// The strings of JSON, which may be cut or have words around it, each with its place between its quotes.
fn strings(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find('"')?;
        let mut values = Deserializer::from_str(&text[start..]).into_iter::<String>();
        let string = values.next()?.ok()?;
        end = start + values.byte_offset();
        Some((start + 1..end - 1, string))
    })
}

/// With those of JSON inside a string, as some servers wrap a record: `{"result": "{…}"}`.
fn all_strings(text: &str) -> Vec<(Range<usize>, String)> {
    let mut all = Vec::new();
    for (place, string) in strings(text) {
        if string.trim_start().starts_with(['{', '[']) {
            let (mut read, mut at) = (0, place.start);
            let mut place_outside = |to: usize| {
                for letter in string[read..to].chars() {
                    at += match text.as_bytes()[at..] {
                        [b'\\', b'u', ..] => 6 * letter.len_utf16(),
                        [b'\\', ..] => 2,
                        _ => letter.len_utf8(),
                    };
                }
                read = to;
                at
            };
            all.extend(strings(&string).map(|(it, inner)| (place_outside(it.start)..place_outside(it.end), inner)));
        }
        all.push((place, string));
    }
    all
}

fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(members) => members.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

fn starts_alike(one: &str, other: &str) -> bool {
    common_start(one.as_bytes(), other.as_bytes()) >= EDGE
}

fn ends_alike(one: &str, other: &str) -> bool {
    one.as_bytes().last_chunk::<EDGE>().is_some_and(|end| other.as_bytes().ends_with(end))
}

/// The whole text that a result is a part of, and which of its bytes those are. `None` if nothing was cut.
fn part_shown(call: &ToolCall, shown: &str, log: &Log) -> Option<(String, Range<usize>)> {
    let ((text, start), shown) = match shown.split_once('\n') {
        Some((_heading, page)) if call.alias == READ_MORE => (paged(call, log)?, page),
        _ if shown.contains(CUT_MARK) => ((whole_text(log, &call.id)?, 0), shown),
        _ => return None,
    };
    let length = common_start(&text.as_bytes()[start..], shown.as_bytes());
    Some((text, start..start + length))
}

impl Sight {
    fn of(log: &Log, messages: &[Message]) -> Self {
        let mut calls: HashMap<_, _> =
            log.answers().flat_map(|(_, it)| &it.calls).map(|call| (&call.id, call)).collect();
        let (mut said, mut parts) = (Vec::new(), HashMap::<String, Vec<Range<usize>>>::new());
        for message in messages {
            match message {
                Message::Tool { call, text } => {
                    said.push(text);
                    if let Some((whole, part)) = calls.remove(call).and_then(|call| part_shown(call, text, log)) {
                        parts.entry(whole).or_default().push(part);
                    }
                }
                Message::Assistant { calls, .. } => said.extend(calls.iter().map(|call| &call.arguments)),
                Message::User { .. } => {}
            }
        }

        // Of a read that a summary stands in for, the model has nothing left.
        for call in calls.into_values().filter(|call| call.target.is_some()) {
            if let Some((Fate::Answered { output, .. }, _)) = log.fate(&call.id)
                && !output.is_error
            {
                parts.entry(output.text()).or_default();
            }
        }

        let mut sight = Self::default();
        for text in said.into_iter().filter(|_| !parts.is_empty()) {
            sight.whole.extend(all_strings(text).into_iter().map(|(_, string)| string).chain([text.clone()]));
        }
        for (result, mut parts) in parts {
            parts.sort_by_key(|part| part.start);
            let shown_from = |start| parts.iter().fold(start, |to, it| if it.contains(&to) { it.end } else { to });
            let texts = all_strings(&result).into_iter().chain([(0..result.len(), result.clone())]);
            for (place, text) in texts.filter(|(_, text)| text.len() >= EDGE) {
                match shown_from(place.start) {
                    to if to >= place.end => drop(sight.whole.insert(text)),
                    to => {
                        let most = sight.cut.entry(text).or_default();
                        *most = (to - place.start).max(*most);
                    }
                }
            }
        }
        sight.cut.retain(|text, _| !sight.whole.contains(text));
        sight
    }

    /// An exact edit may have altered the text since the model's reading of it.
    fn has_missed_some_of(&self, text: &str) -> bool {
        !self.whole.contains(text) && self.cut.keys().any(|cut| starts_alike(cut, text) || ends_alike(cut, text))
    }

    /// For a write whose record Docket cannot read. A few opening lines are a quotation, and not a copy.
    fn is_partial_copy(&self, text: &str) -> bool {
        let is_copy_of =
            |(cut, &shown): (&String, &usize)| shown >= EDGE && text.len() >= shown / 2 && starts_alike(cut, text);
        self.cut.iter().any(is_copy_of)
    }

    /// Why the write must not be proposed, and what the model can do instead.
    pub fn objection(&self, write: &Write, tracking: Option<&Tracking>) -> Option<String> {
        let before = tracking.and_then(|it| it.before.as_ref()).map(|it| &it.values);
        let source = tracking.and_then(|it| match &it.related {
            Some(Related::Source(source)) => Some(source),
            _ => None,
        });
        let loses_text = |(field, value): &(String, Value)| {
            let mut old = before.into_iter().chain(source).filter_map(|values| values.get(field)).flat_map(texts_in);
            let new = texts_in(value);
            // To empty a field takes no knowledge of it.
            let is_emptied = new.iter().all(|text| text.trim().is_empty());
            new.iter().any(|text| text.contains(CUT_MARK) || before.is_none() && self.is_partial_copy(text))
                || !is_emptied && old.any(|text| self.has_missed_some_of(text))
        };
        let values = tracking.map_or_else(|| write.arguments.clone(), |it| written(&it.recipe, &write.arguments));
        let (field, _) = values.into_iter().find(loses_text)?;
        let exact = before.map(|_| format!(" To change some words, use {REPLACE_TEXT}, which needs no whole text."));
        Some(format!(
            "You do not have all of the text for {field}, so the rest would be lost.{} To write it whole, first read \
             all of it: with {READ_MORE} where it is cut, or from its record again if that reading is left out.",
            exact.unwrap_or_default()
        ))
    }
}

impl Engine {
    /// As the model had the conversation when it last answered.
    pub(super) fn sight(&self, log: &Log) -> Result<Sight, Problem> {
        let Ok(model) = self.active_model() else { return Ok(Sight::default()) };
        let budget = self.budget(&model.config, &self.window(&model.config, log)?);
        Ok(Sight::of(log, &history(log, &[], budget).messages))
    }
}
