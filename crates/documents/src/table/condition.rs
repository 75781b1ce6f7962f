//! One test of one value, by which a row is kept.

use std::cmp::Ordering;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use serde::Deserialize;
use serde_json::Value;

use super::text;

#[derive(Deserialize)]
pub struct Condition {
    pub path: String,
    test: Test,
    #[serde(default)]
    value: Value,
    pub label: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Test {
    Empty,
    NotEmpty,
    Equals,
    NotEquals,
    Contains,
    NotContains,
    Below,
    Above,
    LongerThan,
}

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it: &f64| it.is_finite())
}

/// Whole numbers are compared as such, since a float takes two long ids for the same.
fn order_in_size(held: &Value, wanted: &Value) -> Option<Ordering> {
    match [held, wanted].map(|value| text(value).trim().parse::<i128>()) {
        [Ok(held), Ok(wanted)] => Some(held.cmp(&wanted)),
        _ => number(held)?.partial_cmp(&number(wanted)?),
    }
}

/// One spelling for `2030-01-02 10:00` and `20300102T100000Z`. Eight bare digits are a number.
fn iso_date(value: &Value) -> Option<String> {
    let text = value.as_str().map(str::trim).filter(|text| text.contains(['-', 'T']))?;
    Some(Pieces::parse(text).ok()?.to_string())
}

/// Times that both name their zone compare as instants. Other dates compare as text, as far as `wanted` goes.
fn order_in_time(held: &Value, wanted: &Value) -> Option<Ordering> {
    let (held, wanted) = (iso_date(held)?, iso_date(wanted)?);
    Some(match (held.parse::<Timestamp>(), wanted.parse::<Timestamp>()) {
        (Ok(held), Ok(wanted)) => held.cmp(&wanted),
        _ => held.chars().take(wanted.len()).cmp(wanted.chars()),
    })
}

/// A cell says "No" where the model has read `false`.
fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
}

impl Condition {
    /// `None` for a value that is there, and is neither below nor above since it is of another kind.
    pub fn holds_for(&self, value: &Value) -> Option<bool> {
        let (held, wanted) = (text(value), text(&self.value).to_lowercase());
        let size = order_in_size(value, &self.value);
        let is_same = || {
            held.trim().to_lowercase() == wanted.trim()
                || value.is_number() && size.is_some_and(Ordering::is_eq)
                || flag(value).is_some_and(|it| flag(&self.value) == Some(it))
        };
        let order = || size.or_else(|| order_in_time(value, &self.value));
        Some(match self.test {
            Test::Empty => held.is_empty(),
            Test::NotEmpty => !held.is_empty(),
            Test::Equals => is_same(),
            Test::NotEquals => !is_same(),
            Test::Contains => held.to_lowercase().contains(&wanted),
            Test::NotContains => !held.to_lowercase().contains(&wanted),
            Test::Below => !held.is_empty() && order()?.is_lt(),
            Test::Above => !held.is_empty() && order()?.is_gt(),
            Test::LongerThan => number(&self.value).is_some_and(|most| held.chars().count() as f64 > most),
        })
    }

    pub fn is_sound(&self) -> bool {
        match self.test {
            Test::Empty | Test::NotEmpty => true,
            Test::Below | Test::Above => number(&self.value).is_some() || iso_date(&self.value).is_some(),
            Test::LongerThan => number(&self.value).is_some(),
            Test::Equals | Test::NotEquals | Test::Contains | Test::NotContains => !text(&self.value).is_empty(),
        }
    }
}
