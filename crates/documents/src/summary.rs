//! One short line about a tool call: what it was about, and how much it found.

use docket_protocol::{Arguments, ToolOutput};
use serde_json::Value;

use crate::arguments::spelt_out;
use crate::label::whole_label;
use crate::parts::{Part, parts};
use crate::words;

const MAX_SUBJECT_CHARACTERS: usize = 60;
/// Words in an argument's name that make it the subject, best first.
const TELLING: [&str; 8] = ["query", "search", "find", "term", "title", "path", "name", "id"];
const PRIVATE: [&str; 4] = ["password", "secret", "token", "key"];
/// These say how a call is made, and not what it is about.
const INCIDENTAL: [&str; 3] = ["language", "locale", "cursor"];

/// “SunVault” · 3 results. Either part is left out where there is nothing to say.
pub fn summarize(arguments: &Arguments, output: Option<&ToolOutput>) -> String {
    let count = output.filter(|output| !output.is_error).and_then(count);
    let parts = [subject(arguments).map(|subject| words::quoted(&subject)), count.map(words::results)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn subject(arguments: &Arguments) -> Option<String> {
    let ranked = arguments.iter().filter_map(|(name, value)| {
        let text = value.as_str().map(str::trim).filter(|text| !text.is_empty() && !is_guid(text))?;
        let name = whole_label(name).to_lowercase();
        let has = |wanted: &&str| name.split(' ').any(|word| word == *wanted);
        let rank = TELLING.iter().position(has).unwrap_or(TELLING.len());
        (!PRIVATE.iter().chain(&INCIDENTAL).any(has)).then_some((rank, text))
    });
    let (_, text) = ranked.min_by_key(|(rank, _)| *rank)?;
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(MAX_SUBJECT_CHARACTERS) {
        line.replace_range(end.., words::ELLIPSIS);
    }
    Some(spelt_out(&line))
}

pub fn is_guid(text: &str) -> bool {
    text.len() >= 32 && text.chars().all(|c| c.is_ascii_hexdigit() || "{}-".contains(c))
}

/// The length of the list that the result is, or that it wraps.
fn count(output: &ToolOutput) -> Option<usize> {
    let parts = parts(output);
    let mut data = parts.iter().filter_map(|part| if let Part::Data(value) = part { Some(&**value) } else { None });
    let (only, None) = (data.next()?, data.next()) else { return None };
    let Value::Object(object) = only else { return only.as_array().map(Vec::len) };
    // A record that has a list among its fields is still one record.
    let is_record = object.keys().any(|name| name == "name" || whole_label(name).ends_with("ID"));
    let mut lists = object.values().filter_map(Value::as_array);
    let (list, None) = (lists.next()?, lists.next()) else { return None };
    (!is_record).then_some(list.len())
}
