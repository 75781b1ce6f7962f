//! Reading a part of a JSON result: one value, or some items of a list.

use std::collections::BTreeSet;

use docket_gate::record::as_text;
use serde_json::{Deserializer, Value};

use super::{Wanted, folded, spellings};
use crate::history::{CUT_MARK, size};

const NAMES_TOLD: usize = 40;
/// How many lines of a caption may come before the JSON.
const STARTS_TRIED: usize = 8;

pub(super) fn given(wanted: &Wanted, whole: &str, room: usize) -> Result<String, String> {
    let root = parsed(whole).ok_or("It is not JSON, so only `offset` and `find` apply.")?;
    let value = at(&root, &wanted.path)
        .ok_or_else(|| format!("There is nothing at that path. The top level has: {}.", names([&root])))?;
    let path = steps(&wanted.path).collect::<Vec<_>>().join(".");
    let filters = !wanted.having.is_empty() || !wanted.fields.is_empty();
    match value {
        Value::Array(items) => list(wanted, &path, items, room),
        _ if filters => {
            let (path, items) = longest_list(value, path).ok_or("It holds no list. Name one value with `path`.")?;
            list(wanted, &path, items, room)
        }
        other => wanted.in_text(&written_out(other), room),
    }
}

/// The text whose pages a path gives.
pub(super) fn text_at(whole: &str, path: &str) -> Option<String> {
    at(&parsed(whole)?, path).map(written_out)
}

/// An empty text keeps its quotes, so that there is something to give.
fn written_out(value: &Value) -> String {
    if value == "" { value.to_string() } else { as_text(value) }
}

/// Some servers put a caption first, and some give a list as one value after another.
fn parsed(text: &str) -> Option<Value> {
    let lines = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1));
    let starts = lines.map(|start| text[start..].trim_start_matches([' ', '\u{feff}'])).take(STARTS_TRIED);
    starts.filter(|rest| rest.starts_with(['{', '['])).find_map(|rest| {
        let mut values: Vec<Value> = Deserializer::from_str(rest).into_iter().map_while(Result::ok).collect();
        if values.len() > 1 { Some(values.into()) } else { values.pop() }
    })
}

/// Of `pages.3.body`, `$.pages[3].body` or `/pages/3/body`.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']', '/']).filter(|step| !matches!(*step, "" | "$"))
}

fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    // A field's own name may hold a dot.
    value.get(path).or_else(|| {
        steps(path).try_fold(value, |value, step| value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?)))
    })
}

fn longest_list(value: &Value, path: String) -> Option<(String, &[Value])> {
    match value {
        Value::Array(items) => Some((path, items)),
        Value::Object(fields) => {
            let lists = fields.iter().filter_map(|(name, value)| longest_list(value, joined(&path, name)));
            lists.max_by_key(|(_, items)| items.len())
        }
        _ => None,
    }
}

fn joined(path: &str, step: &str) -> String {
    if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") }
}

fn names<'a>(items: impl IntoIterator<Item = &'a Value>) -> String {
    let names: BTreeSet<&String> = items.into_iter().filter_map(Value::as_object).flat_map(|it| it.keys()).collect();
    format!("{:?}", names.into_iter().take(NAMES_TOLD).collect::<Vec<_>>())
}

/// Capitals, and the difference between `3` and `"3"`, do not matter.
fn holds(held: Option<&Value>, wanted: &Value) -> bool {
    let plain = |value: &Value| match value {
        Value::Null => String::new(),
        Value::Array(items) if items.is_empty() => String::new(),
        value => folded(as_text(value).trim()),
    };
    held.map(plain).unwrap_or_default() == plain(wanted)
}

fn list(wanted: &Wanted, path: &str, items: &[Value], room: usize) -> Result<String, String> {
    // A misspelt field would be missing everywhere, and so pass for an empty one.
    let is_unknown = |field: &&String| !items.is_empty() && items.iter().all(|item| at(item, field).is_none());
    if let Some(field) = wanted.having.keys().chain(&wanted.fields).find(is_unknown) {
        return Err(format!("No item has a field {field:?}. They have: {}.", names(items)));
    }
    let spellings = spellings(&wanted.find);
    let has_words = |text: String| spellings.iter().any(|it| text.contains(it));
    let is_kept = |(_, item): &(usize, &Value)| {
        wanted.having.iter().all(|(field, value)| holds(at(item, field), value))
            && (wanted.find.is_empty() || has_words(folded(&item.to_string())))
    };
    let kept: Vec<(usize, &Value)> = items.iter().enumerate().filter(is_kept).collect();

    let (mut lines, mut next) = (String::new(), wanted.offset);
    for (place, item) in kept.iter().skip(wanted.offset) {
        let picked = wanted.fields.iter().filter_map(|field| Some((field.clone(), at(item, field)?.clone())));
        let shown =
            if wanted.fields.is_empty() { item.to_string() } else { Value::Object(picked.collect()).to_string() };
        let line = format!("\n{}: {shown}", joined(path, &place.to_string()));
        if lines.len() + line.len() <= room {
            lines += &line;
        } else if lines.is_empty() {
            lines = format!(
                "{}\n{CUT_MARK}. Read it by its path. Never write back a value that is cut.]",
                size::start_of(&line, room)
            );
        } else {
            break;
        }
        next += 1;
    }
    let more =
        if next < kept.len() { format!("For more, go on with offset {next}.") } else { "That is the end.".into() };
    Ok(format!("[{} of {} items match. Each follows its path. {more}]{lines}", kept.len(), items.len()))
}
