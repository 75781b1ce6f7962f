//! Filling the `{path}` blanks of a recipe from a record, and holding a record against its conditions. No I/O.

use std::sync::LazyLock;

use docket_protocol::Conditions;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use serde_json::Value;

use super::as_text;
use super::snapshot::at;

static BLANK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([^{}]+)\}").expect("a valid pattern"));
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// `None` if a blank has no value. What goes into one is not searched for more.
fn filled_text(template: &str, value: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (mut text, mut copied) = (String::new(), 0);
    for blank in BLANK.find_iter(template) {
        text += &template[copied..blank.start()];
        text += &value(blank.as_str().trim_matches(['{', '}']).trim())?;
        copied = blank.end();
    }
    Some(text + &template[copied..])
}

/// A text that is one blank and no more becomes that value, whatever its type.
pub(super) fn filled(template: &Value, record: &Value) -> Option<Value> {
    let held = |path: &str| at(record, path).filter(|it| !it.is_null());
    match template {
        Value::String(text) => match BLANK.captures(text).filter(|blank| blank[0].len() == text.len()) {
            Some(blank) => held(blank[1].trim()).cloned(),
            None => filled_text(text, |path| held(path).map(as_text)).map(Value::from),
        },
        Value::Array(items) => items.iter().map(|item| filled(item, record)).collect(),
        Value::Object(members) => members.iter().map(|(name, it)| Some((name.clone(), filled(it, record)?))).collect(),
        other => Some(other.clone()),
    }
}

pub(super) fn link(template: &str, record: &Value) -> Option<String> {
    if !template.contains("://") {
        return at(record, template)?.as_str().map(Into::into);
    }
    filled_text(template, |path| {
        let text = as_text(at(record, path).filter(|it| it.is_string() || it.is_number())?);
        // No encoding keeps `..` from leading up the path.
        (!text.trim_matches('.').is_empty()).then(|| utf8_percent_encode(&text, RESERVED).to_string())
    })
}

/// Where the record's value stands among these, in any letter case.
pub fn place_among(record: &Value, path: &str, values: &[String]) -> Option<usize> {
    let held = as_text(at(record, path)?).to_lowercase();
    values.iter().position(|value| value.to_lowercase() == held)
}

pub fn meets(record: &Value, conditions: &Conditions) -> bool {
    conditions.iter().all(|(path, values)| place_among(record, path, values).is_some())
}
