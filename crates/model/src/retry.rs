//! Whether a failed request is sent again, and when.

use std::time::Duration;

use docket_auth::retry_after;
use reqwest::header::HeaderMap;

use crate::error::Failure;

const MAX_RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A longer wait is reported at once, since nobody would sit through it.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The wait before the next attempt, if there is to be one.
pub fn wait_after(failure: &Failure, retries_so_far: u32) -> Option<Duration> {
    if !failure.passing || retries_so_far >= MAX_RETRIES {
        return None;
    }
    let wait = failure.wait.unwrap_or(FIRST_WAIT * 2_u32.pow(retries_so_far));
    (wait <= LONGEST_WAIT).then_some(wait)
}

/// Adds what the response's headers advise. They win over the words of its error.
pub fn advised(failure: Failure, headers: &HeaderMap) -> Failure {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let number = |name: &str| header(name)?.parse::<f64>().ok();
    let milliseconds = number("retry-after-ms").or_else(|| number("x-ms-retry-after-ms"));
    let wait = milliseconds.and_then(|count| seconds(count / 1000.0)).or_else(|| retry_after(headers));
    Failure {
        wait: wait.or(failure.wait),
        passing: failure.passing && header("x-should-retry") != Some("false"),
        ..failure
    }
}

/// Reads "retry after 3 seconds" and "try again in 1m2.5s". An error inside a stream has no headers to say it.
pub fn wait_in_words(lower_case: &str) -> Option<Duration> {
    let (_, mut rest) = ["retry after ", "try again in "].iter().find_map(|lead| lower_case.split_once(lead))?;
    let mut total = None;
    while let Some((part, after)) = leading_seconds(rest) {
        *total.get_or_insert(0.0) += part;
        rest = after;
    }
    seconds(total?)
}

fn leading_seconds(text: &str) -> Option<(f64, &str)> {
    let (count, rest) = split_while(text, |c| c.is_ascii_digit() || c == '.');
    let (unit, rest) = split_while(rest.trim_start(), |c| c.is_ascii_alphabetic());
    let unit = match unit {
        "ms" | "millisecond" | "milliseconds" => 0.001,
        "s" | "second" | "seconds" => 1.0,
        "m" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        _ => return None,
    };
    Some((count.parse::<f64>().ok()? * unit, rest))
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

fn seconds(count: f64) -> Option<Duration> {
    (count >= 0.0).then(|| Duration::try_from_secs_f64(count).unwrap_or(Duration::MAX))
}
