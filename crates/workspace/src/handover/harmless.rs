//! Tells what is plainly not a key. A short key under an ordinary name has nothing to be known by, so an export keeps
//! only what passes here.

use std::collections::BTreeMap;

use crate::{dialect, keys, references};

#[rustfmt::skip]
const COMMON_WORDS: [&str; 15] = [
    "true", "false", "yes", "no", "on", "off", "trace", "debug", "info", "warn", "warning", "error", "production",
    "development", "stdio",
];
/// What follows these is a package, an image or a subcommand. After any other option a word could be a password.
const BEFORE_A_NAME: [&str; 13] = [
    "-y",
    "--yes",
    "-q",
    "--quiet",
    "--package",
    "--from",
    "--with",
    "-m",
    "-i",
    "-t",
    "--rm",
    "--init",
    "--transport",
];
/// A longer number could be a PIN.
const MOST_DIGITS: usize = 3;

/// The value of a variable, or what a header spells out beside its references.
pub fn is_setting(name: &str, value: &str) -> bool {
    let text = spelt_out(value);
    // As in `Bearer ${secret:TOKEN}` and `session=${secret:ID}`.
    let is_label = !references(value).is_empty() && text.strip_suffix([' ', '=']).is_some_and(is_letters);
    !holds_key(&text) && (is_label || is_common(name, &text) || is_place(&text))
}

/// An argument may also be made of names, or no command would survive. `env` is the program's own.
pub fn is_argument(option: &str, value: &str, env: &BTreeMap<String, String>) -> bool {
    let text = spelt_out(value);
    let takes_a_word = option.is_empty() || BEFORE_A_NAME.contains(&option);
    let is_plain =
        |word: &str| is_common(option, word) || is_place(word) || is_name(word, takes_a_word) || env.contains_key(word);
    is_setting(option, value) || !holds_key(&text) && text.split_whitespace().all(is_plain)
}

fn spelt_out(value: &str) -> String {
    dialect::rewrite(value, |_| Some(String::new()))
}

/// The search for keys passes over a path, and over a value with a reference in it.
fn holds_key(text: &str) -> bool {
    let mut pairs = text.split([';', '&', ' ']).filter_map(|pair| pair.split_once('='));
    keys::looks_random(without_digest(text)) || pairs.any(|(name, value)| !keys::in_value(name, value).is_empty())
}

fn without_digest(image: &str) -> &str {
    image.split_once("@sha256:").map_or(image, |(name, _)| name)
}

/// A switch, a level, a small number, a port or a version.
fn is_common(name: &str, text: &str) -> bool {
    let is_port = || name.rsplit(['-', '_']).next().is_some_and(|word| word.eq_ignore_ascii_case("port"));
    let is_number = text.chars().all(|c| c.is_ascii_digit()) && (text.len() <= MOST_DIGITS || is_port());
    let is_word = COMMON_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    is_number || is_word || is_version(text) || !text.contains(char::is_alphanumeric)
}

/// A path, or an address with no value in its query and nothing that could be a password.
fn is_place(text: &str) -> bool {
    let is_path = ["/", "./", "../", "~/", "\\", ".\\"].iter().any(|start| text.starts_with(start))
        || matches!(text.get(1..3), Some(":\\" | ":/"));
    let is_address = text.split_once("://").is_some_and(|(scheme, _)| is_letters(scheme)) && !text.contains(' ');
    let has_values = text.split(['&', ';']).any(|pair| pair.split_once('=').is_some_and(|(_, it)| !it.is_empty()));
    let user = text.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@')).map_or("", |(user, _)| user);
    let has_password = user.split_once(':').is_some_and(|(_, password)| !password.is_empty());
    (is_path || is_address) && !has_values && !has_password
}

/// An option, the name of a package, an image or a file, or else a word in lower case where one is expected.
fn is_name(word: &str, takes_a_word: bool) -> bool {
    let word = without_digest(word);
    let versioned = word.rsplit_once(['@', ':']).filter(|(_, version)| *version == "latest" || is_version(version));
    let word = versioned.map_or(word, |(name, _)| name);
    let is_lower_case = |text: &str| text.chars().all(|c| c.is_ascii_lowercase() || "-_.".contains(c));
    let is_option = word.strip_prefix("--").is_some_and(is_letters) || word.starts_with('-') && word.len() == 2;
    let has_folder = word.contains(['/', '\\']);
    let has_extension =
        word.rsplit_once('.').is_some_and(|(_, end)| (2..=4).contains(&end.len()) && is_lower_case(end));
    let is_jumbled = word.contains(char::is_uppercase) && word.contains(|c: char| c.is_ascii_digit());
    is_option
        || takes_a_word && is_lower_case(word)
        || (has_folder || has_extension) && !is_jumbled && !word.contains([':', '='])
}

fn is_letters(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
}

/// An IP address passes for one too.
fn is_version(text: &str) -> bool {
    text.contains('.') && text.trim_start_matches('=').chars().all(|c| c.is_ascii_digit() || c == '.')
}
