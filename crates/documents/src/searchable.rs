//! What a person can read in a result or a record: its values, without keys, markup or encoded files.

use docket_protocol::{Content, ToolOutput};
use serde_json::Value;

use crate::parts::{Part, captioned, parsed, parts};
use crate::plain::without_tags;

const CHARACTERS_SEARCHED: usize = 100_000;
/// A longer run of these letters is a file or a token.
const LONGEST_WORD: usize = 200;
/// Of JSON in a text of other JSON.
const DEEPEST_WRAPPING: usize = 3;

/// As one text, so that a snippet shows a value among its neighbours.
pub fn searchable_result(output: &ToolOutput) -> String {
    let mut texts = Vec::new();
    for part in parts(output) {
        match part {
            Part::Data(value) => gather(&value, 0, &mut texts),
            Part::Other(content @ (Content::Text { text } | Content::Resource { text, .. })) => {
                match captioned(content) {
                    Some((caption, value)) => {
                        texts.push(words(caption));
                        gather(&value, 0, &mut texts);
                    }
                    None => texts.push(words(text)),
                }
            }
            Part::Other(Content::Link { name, uri }) => texts.extend([words(name), words(uri)]),
            Part::Other(Content::Media { .. }) => {}
        }
    }
    texts.retain(|text| !text.trim().is_empty());
    texts.join(" · ").chars().take(CHARACTERS_SEARCHED).collect()
}

/// One text for each value in it.
pub fn searchable_values(value: &Value) -> Vec<String> {
    let mut texts = Vec::new();
    gather(value, 0, &mut texts);
    texts
}

fn gather(value: &Value, wrappings: usize, texts: &mut Vec<String>) {
    match value {
        Value::String(text) => match parsed(text).filter(|_| wrappings < DEEPEST_WRAPPING) {
            Some(inner) => gather(&inner, wrappings + 1, texts),
            None => texts.push(words(text)),
        },
        Value::Number(number) => texts.push(number.to_string()),
        Value::Array(values) => values.iter().for_each(|value| gather(value, wrappings, texts)),
        Value::Object(values) => values.values().for_each(|value| gather(value, wrappings, texts)),
        Value::Null | Value::Bool(_) => {}
    }
}

fn words(text: &str) -> String {
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/=-_".contains(letter);
    without_tags(text).split_inclusive(|letter| !is_base64(letter)).filter(|run| run.len() <= LONGEST_WORD).collect()
}
