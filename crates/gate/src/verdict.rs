//! What an answer means. Some servers report errors and denials inside results that they mark as sound.

use std::ops::Range;

use docket_protocol::{Arguments, Content, Denial, ToolOutput};
use docket_workspace::preset::{Preset, ReceiptRule};
use serde_json::{Deserializer, Value};

/// How many errors may be quoted inside one another.
const QUOTED_DEEPEST: usize = 3;
/// How many `{` in a text are tried as the start of its JSON.
const STARTS_TRIED: usize = 8;
/// How a tool error tells that an API behind the server broke down or fell silent, perhaps after doing the work, or that
/// the server found fault with its own answer once the work was done.
#[rustfmt::skip]
const BREAKDOWNS: [&str; 20] = [
    "http error 5", "http 5", "status code 5", "internal server error", "bad gateway", "gateway timeout",
    "timed out", "timeout of", "timeout exceeded", "timeouterror", "readtimeout", "deadline exceeded",
    "fetch failed", "socket hang up", "econnreset", "connection reset", "server disconnected",
    "output validation error", "invalid structured content", "no structured content",
];
/// Python's adapters lead a broken connection with these words, and some lead an API's refusal with them too.
const REQUEST_ERROR: &str = "request error:";
const REFUSALS: [&str; 3] = ["bad request", "invalid request", "client error"];

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Done,
    Receipt {
        record: Arguments,
        delivered: bool,
    },
    /// The server says that it did not do it.
    Refused,
    /// The server broke down at some point, or its answer is not what the tool owes. It may have done it.
    Unsure,
    Denied(Denial),
}

pub fn judge(preset: Option<&Preset>, tool: &str, output: &ToolOutput) -> Verdict {
    let plain = match output.is_error.then(|| output.text().to_lowercase()) {
        Some(words) if tells_of_breakdown(&words) => Verdict::Unsure,
        Some(_) => Verdict::Refused,
        None => Verdict::Done,
    };
    let Some(rules) = preset.map(|preset| &preset.results) else { return plain };
    let error = rules
        .error_key
        .as_ref()
        .and_then(|key| json_in(output).find_map(|mut json| json.get_mut(key).map(Value::take).filter(is_reported)));
    if let Some(denial) = rules.denial_prefix.as_ref().and_then(|prefix| denial(error.as_ref()?, prefix, 0)) {
        return Verdict::Denied(denial);
    }
    if rules.fault_marker.as_ref().is_some_and(|marker| reports(output, marker)) {
        return Verdict::Unsure;
    }
    match (error, rules.receipt.as_ref().filter(|rule| rule.tool == tool)) {
        (Some(error), _) if error["status_code"].as_u64().is_some_and(|status| status < 500) => Verdict::Refused,
        // A 5xx, or the bare text of an exception.
        (Some(_), _) => Verdict::Unsure,
        (None, Some(rule)) if !output.is_error => {
            json_in(output).find_map(|json| receipt(json, rule)).unwrap_or(Verdict::Unsure)
        }
        (None, _) => plain,
    }
}

fn tells_of_breakdown(words: &str) -> bool {
    let says = |phrases: &[&str]| phrases.iter().any(|it| words.contains(it));
    says(&BREAKDOWNS) || words.contains(REQUEST_ERROR) && !says(&REFUSALS)
}

pub(crate) fn owes_receipt(preset: Option<&Preset>, tool: &str) -> bool {
    preset.and_then(|preset| preset.results.receipt.as_ref()).is_some_and(|rule| rule.tool == tool)
}

fn is_reported(error: &Value) -> bool {
    error.is_object() || error.as_str().is_some_and(|text| !text.is_empty())
}

fn texts(output: &ToolOutput) -> impl Iterator<Item = &str> {
    output.content.iter().filter_map(|content| match content {
        Content::Text { text } => Some(text.as_str()),
        _ => None,
    })
}

/// The JSON of each text, then the structured content.
pub(crate) fn json_in(output: &ToolOutput) -> impl Iterator<Item = Value> {
    texts(output).filter_map(embedded).chain(output.structured.clone())
}

fn embedded(text: &str) -> Option<Value> {
    find_json(text).map(|(_, json)| json)
}

/// The first JSON value of a text that may have words around it, and where it is. A list is never looked into.
pub(crate) fn find_json(text: &str) -> Option<(Range<usize>, Value)> {
    if let Ok(whole) = serde_json::from_str(text) {
        return Some((0..text.len(), whole));
    }
    text.match_indices('{').take(STARTS_TRIED).find_map(|(start, _)| {
        let mut values = Deserializer::from_str(&text[start..]).into_iter();
        let json = values.next()?.ok()?;
        Some((start..start + values.byte_offset(), json))
    })
}

/// A gateway may quote the engine's own error in its message, and the innermost one says most.
fn denial(error: &Value, prefix: &str, depth: usize) -> Option<Denial> {
    let message = error.as_str().or(error["message"].as_str()).unwrap_or_default();
    let quoted = (depth < QUOTED_DEEPEST).then(|| embedded(message)).flatten();
    let inner = |quoted: &Value| denial(quoted.get("error").unwrap_or(quoted), prefix, depth + 1);
    quoted.as_ref().and_then(inner).or_else(|| {
        let text = |key: &str| error[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let code = text("code")?;
        let suffix = code.strip_prefix(prefix)?.to_owned();
        // What is left of a quotation that cannot be read may hold the hint.
        let (message, rest) = match message.split_once('{') {
            Some((words, _)) if message.contains("override_hint") => (words, Some(message[words.len()..].to_owned())),
            _ => (message, None),
        };
        let override_hint = text("override_hint").or(rest);
        Some(Denial { gate: text("gate").unwrap_or(suffix), code, message: message.trim().to_owned(), override_hint })
    })
}

/// A record or a document may well mention the marker. Only an error, or the start of a message, reports it.
fn reports(output: &ToolOutput, marker: &str) -> bool {
    texts(output).any(|text| match serde_json::from_str::<Value>(text) {
        Ok(json) => json["code"] == marker || json["error"].to_string().contains(marker),
        Err(_) => text.trim_start().lines().next().is_some_and(|line| line.contains(marker)),
    })
}

fn receipt(json: Value, rule: &ReceiptRule) -> Option<Verdict> {
    let Value::Object(record) = json else { return None };
    let status = record.get(&rule.status)?.as_str()?;
    let delivered = status == rule.delivered;
    let whole = rule.required.iter().all(|name| record.get(name).is_some_and(|value| !value.is_null()));
    (whole && (delivered || status == rule.undelivered)).then_some(Verdict::Receipt { record, delivered })
}

/// An error that could not be read as a denial may hold a hint all the same, and the model must not get that.
pub fn without_hint(error: &str) -> String {
    match error.split_once("override_hint") {
        Some((words, _)) => format!("{words}[The rest is for the person alone.]"),
        None => error.to_owned(),
    }
}
