//! The data in a tool's result, however the service wrapped it.

use std::borrow::Cow;

use docket_protocol::{Content, ToolOutput};
use serde_json::Value;

/// A text that ends in JSON, perhaps in a Markdown fence, as the words before it and the data: `Found 2: [...]`.
pub fn captioned(content: &Content) -> Option<(&str, Value)> {
    let (Content::Text { text } | Content::Resource { text, .. }) = content else { return None };
    let (caption, json) = text.split_at(text.find(['{', '['])?);
    // Otherwise a sentence that ends in "[1]" would be a list.
    let is_set_off = caption.trim_end().ends_with(':') || caption.trim_end_matches(' ').ends_with('\n');
    let value = serde_json::from_str(json.trim_end().trim_end_matches("```")).ok().filter(|_| is_set_off)?;
    Some((caption.trim_end().trim_end_matches("```json").trim_end_matches("```").trim(), value))
}

pub enum Part<'a> {
    Data(Cow<'a, Value>),
    Other(&'a Content),
}

/// The JSON object or list that a text or an embedded text is.
pub fn data(content: &Content) -> Option<Value> {
    let (Content::Text { text } | Content::Resource { text, .. }) = content else { return None };
    parsed(text)
}

pub fn parsed(text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    text.starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())?
}

/// The result's content with JSON parsed, then its structured form unless that only repeats the content.
pub fn parts(output: &ToolOutput) -> Vec<Part<'_>> {
    let part = |content| data(content).map_or(Part::Other(content), |value| Part::Data(Cow::Owned(value)));
    let mut parts: Vec<Part> = output.content.iter().map(part).collect();
    if let Some(structured) = &output.structured {
        let wrapped = structured.as_object().filter(|object| object.len() == 1).and_then(|one| one.values().next());
        let repeats = |(part, content): (&Part, &Content)| match part {
            // An embedded file is a thing of its own.
            Part::Data(value) => matches!(content, Content::Text { .. }) || **value == *structured,
            Part::Other(Content::Text { text }) => wrapped.is_some_and(|value| value == text),
            Part::Other(_) => false,
        };
        if !parts.iter().zip(&output.content).any(repeats) {
            parts.push(Part::Data(Cow::Borrowed(structured)));
        }
    }
    parts
}
