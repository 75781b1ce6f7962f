//! Summing up the report of one of Docket's own tools.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::markdown::{blocks, count, escape, folded, items, section, shown, table};
use super::written::Written;

/// Of each list. The review has the rest.
const NAMED: usize = 8;

/// The key of each list in a report of `replace_text`, and what to call it.
const LEFT_ALONE: [(&str, &str); 6] = [
    ("cannot_be_saved", "Cannot be saved"),
    ("several_matches_ask_which", "Left alone, with several matches"),
    ("left_in_tags_or_addresses", "Left alone in tags and addresses"),
    ("left_with_other_capitals", "Left alone, with other capitals"),
    ("left_inside_longer_words", "Left alone inside longer words"),
    ("left_split_by_tags", "Left alone, with a tag in the middle"),
];

static ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(, )?").expect("a valid pattern"));

/// The changes that came to the same end.
struct Group<'a> {
    written: Written,
    count: usize,
    records: &'a [Value],
}

fn groups(report: &Value) -> impl Iterator<Item = Group<'_>> {
    items(&report["changes"]).iter().map(|group| Group {
        written: Written::read(group["outcome"].as_str().unwrap_or_default()),
        count: number(&group["count"]),
        records: items(&group["records"]),
    })
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

pub fn proposed(report: &Value) -> usize {
    groups(report).map(|group| group.count).sum()
}

pub fn verified(report: &Value) -> usize {
    groups(report).filter(|group| matches!(group.written, Written::Verified(_))).map(|group| group.count).sum()
}

pub fn unread(report: &Value) -> usize {
    number(&report["could_not_read"]["count"])
}

/// The first of `whole` lines, without the ids that mean nothing to a reader.
pub fn some_of(lines: &[Value], whole: usize) -> Vec<String> {
    let named = lines.iter().filter_map(Value::as_str).take(NAMED);
    let mut named: Vec<_> = named.map(|line| escape(&ID.replace_all(line, ""))).collect();
    if whole > named.len() {
        named.push(format!("and {} more", whole - named.len()));
    }
    named
}

/// How many changes came to which end, and the records of those that were not verified.
pub fn outcomes(report: &Value) -> String {
    let (verified, all) = (verified(report), proposed(report));
    let rows = groups(report).map(|group| {
        let (outcome, meaning) = group.written.words();
        [outcome.to_owned(), group.count.to_string(), meaning.to_owned()]
    });
    let others = groups(report)
        .filter(|group| !matches!(group.written, Written::Verified(_)))
        .map(|group| section(&format!("**{}**", group.written.words().0), some_of(group.records, group.count)));
    let lead =
        format!("**{verified} of {}** {} verified.", count(all, "change"), if verified == 1 { "was" } else { "were" });
    if groups(report).all(|group| matches!(group.written, Written::Verified(more) if more.is_empty())) {
        return format!("{lead} Docket read {} back from the service.", if all == 1 { "it" } else { "each" });
    }
    blocks([lead, table(["Outcome", "Changes", "What that means"], rows)].into_iter().chain(others))
}

/// What `replace_text` read, what it could not, and what it found and left.
pub fn coverage(report: &Value) -> String {
    let mut covered = format!("Docket read {}.", count(number(&report["records_read"]), "record"));
    for (label, values) in report["covered"].as_object().into_iter().flatten() {
        covered += &format!(" {}: {}.", escape(label), items(values).iter().map(shown).collect::<Vec<_>>().join(", "));
    }
    let examples = |key: &str| some_of(items(&report[key]["examples"]), number(&report[key]["count"]));
    let left =
        LEFT_ALONE.map(|(key, words)| folded(&format!("{words}: {}", number(&report[key]["count"])), examples(key)));
    blocks([covered, section("**Could not be read**", examples("could_not_read"))].into_iter().chain(left))
}
