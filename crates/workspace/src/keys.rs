//! Finds the keys that people spell out in addresses, arguments, headers and variables. Nothing marks
//! them as keys, so this goes by their names and their looks.

use std::ops::Range;

/// What stands in a form for a key.
pub const MASK: &str = "••••";

const TELLING: [&str; 9] =
    ["key", "token", "secret", "passw", "passphrase", "credential", "cookie", "bearer", "signature"];
const TELLING_WORDS: [&str; 11] =
    ["auth", "authorization", "code", "jwt", "pass", "pat", "pin", "pw", "pwd", "sas", "sig"];
/// Such a name is about a key, and holds none.
const HARMLESS_ENDS: [&str; 11] =
    ["file", "path", "dir", "mode", "type", "method", "url", "uri", "endpoint", "tokens", "keywords"];
const HARMLESS_HEADERS: [&str; 6] = ["accept", "content-type", "user-agent", "version", "features", "language"];
const SCHEMES: [&str; 3] = ["bearer", "basic", "token"];
/// Under these, or none, an `@` in the path is usual.
const WEB_SCHEMES: [&str; 6] = ["", "http", "https", "ws", "wss", "ssh"];
/// Letters and digits in a row. No word or version number has as many.
const RANDOM_RUN: usize = 20;

pub struct Key {
    /// Of the parameter, option, header or variable that holds it. Empty where nothing names it.
    pub name: String,
    pub place: Range<usize>,
}

pub fn replace(text: &str, keys: Vec<Key>, mut with: impl FnMut(&str, &str) -> String) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for Key { name, place } in keys {
        replaced += &text[copied..place.start];
        replaced += &with(&name, &text[place.clone()]);
        copied = place.end;
    }
    replaced + &text[copied..]
}

pub fn in_address(address: &str) -> Vec<Key> {
    in_address_where(address, |name, value| {
        sounds_secret(name) || if name.is_empty() { is_bare_key(value) } else { looks_random(value) }
    })
}

/// Takes the password, the parts of the path that look random, and the query's values that `is_key` picks.
pub fn in_address_where(address: &str, is_key: impl Fn(&str, &str) -> bool) -> Vec<Key> {
    let (user, rest) = split_user(address);
    let (before_query, query) = rest.split_once('?').unwrap_or((rest, ""));
    let path = before_query.split_once('/').map_or("", |(_, path)| path);
    let password = match without_references(user).find(':') {
        Some(colon) => Some(("password", &user[colon + 1..])),
        None => is_bare_key(user).then_some(("password", user)),
    };
    let segments = path.split('/').filter(|segment| is_bare_key(segment)).map(|segment| ("", segment));
    let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    let found = password.into_iter().chain(segments).chain(pairs.filter(|(name, value)| is_key(name, value)));
    found.filter_map(|(name, value)| key(address, name, value)).collect()
}

/// What stands between the scheme and the host, and the rest. People leave a `/`, `?` or `@` in a password unescaped.
fn split_user(address: &str) -> (&str, &str) {
    let plain = without_references(address);
    let (scheme, rest) = plain.split_once("://").filter(|(scheme, _)| !scheme.contains('?')).unwrap_or(("", &plain));
    let authority = rest.split(['/', '?']).next().unwrap_or(rest);
    let port = authority.rsplit(['@', ']']).next().and_then(|host| host.split_once(':')).map(|(_, port)| port);
    let ends_in_a_host = port.is_none_or(|port| !port.is_empty() && port.bytes().all(|it| it.is_ascii_digit()));
    let is_web = WEB_SCHEMES.iter().any(|web| scheme.rsplit('+').next().is_some_and(|it| it.eq_ignore_ascii_case(web)));
    let end = if !authority.contains(':') || is_web && ends_in_a_host {
        authority.rfind('@')
    } else {
        // A value in the query may be a mail address.
        let first_value = rest.find('?').and_then(|query| Some(query + rest[query..].find('=')?));
        rest[..first_value.unwrap_or(rest.len())].rfind('@').or_else(|| rest.rfind('@').filter(|_| !ends_in_a_host))
    };
    address[address.len() - rest.len()..].split_at(end.unwrap_or(0))
}

/// Of the same length, with digits for each reference, whose own colon divides nothing.
fn without_references(text: &str) -> String {
    crate::dialect::rewrite(text, |inside| Some("0".repeat("${}".len() + inside.len())))
}

/// In the value of a variable or an option.
pub fn in_value(name: &str, value: &str) -> Vec<Key> {
    let is_switch = ["true", "false", "0", "1"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let is_path =
        value.starts_with(['/', '.', '~', '\\']) || value.get(1..3).is_some_and(|it| it == ":\\" || it == ":/");
    let is_address = value.split_once("://").is_some_and(|(scheme, _)| !scheme.contains([' ', '"', '=']));
    // A connection string, JSON or a line for a shell: one of its own parts is named like a key.
    let names_a_key = || {
        let named = value.split_inclusive(['=', ':']).filter_map(|part| part.strip_suffix(['=', ':']));
        let mut names = named.filter_map(|part| part.trim_end_matches(['"', ' ']).rsplit([' ', ';', '"', '/']).next());
        names.any(sounds_secret) || value.split(' ').rev().skip(1).any(|it| it.starts_with("--") && sounds_secret(it))
    };
    match () {
        () if is_switch => Vec::new(),
        () if sounds_secret(name) => whole(name, value),
        () if is_address => in_address(value),
        () if is_path || value.contains("sha256:") => Vec::new(),
        () if looks_random(value) || names_a_key() => whole(name, value),
        () => Vec::new(),
    }
}

/// Most headers that people add are keys, so any counts but a few kinds.
pub fn in_header(name: &str, value: &str) -> Vec<Key> {
    let is_harmless = HARMLESS_HEADERS.iter().any(|word| name.to_ascii_lowercase().contains(word));
    if is_harmless { in_value(name, value) } else { whole(name, value) }
}

/// For each argument, the keys in it.
pub fn in_arguments(args: &[String]) -> Vec<Vec<Key>> {
    let before = std::iter::once("").chain(args.iter().map(String::as_str));
    args.iter().zip(before).map(|(argument, before)| in_argument(argument, before)).collect()
}

/// An argument's value, and what names it: its own part before `=`, the option `before` it, or nothing.
pub fn named_value<'a>(argument: &'a str, before: &'a str) -> (&'a str, &'a str) {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let is_option = before.starts_with('-') && is_name(before) && !argument.starts_with('-');
    let option = if is_option { before } else { "" };
    match argument.split_once('=') {
        Some((name, value)) if is_name(name) && !sounds_secret(option) && !looks_random(name) => (name, value),
        _ => (option, argument),
    }
}

fn in_argument(argument: &str, before: &str) -> Vec<Key> {
    let (name, value) = named_value(argument, before);
    let (keys, value) = match value.split_once(':') {
        Some((header, value)) if ["-H", "--header"].contains(&name) => (in_header(header, value), value),
        _ => (in_value(name.trim_start_matches('-'), value), value),
    };
    let shift = argument.len() - value.len();
    keys.into_iter().map(|Key { name, place }| Key { name, place: place.start + shift..place.end + shift }).collect()
}

/// All of the value but a scheme such as `Bearer`.
pub fn whole(name: &str, value: &str) -> Vec<Key> {
    let after_scheme = value.trim().split_once(' ').filter(|(word, _)| SCHEMES.contains(&&*word.to_ascii_lowercase()));
    key(value, name, after_scheme.map_or(value, |(_, rest)| rest).trim()).into_iter().collect()
}

/// `part` is a slice of `text`. One with a reference in it is not spelt out.
fn key(text: &str, name: &str, part: &str) -> Option<Key> {
    (!part.is_empty() && crate::references(part).is_empty()).then(|| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Key { name: name.to_owned(), place: start..start + part.len() }
    })
}

pub fn sounds_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    (TELLING.iter().any(|part| name.contains(part)) || words.any(|word| TELLING_WORDS.contains(&word)))
        && !HARMLESS_ENDS.iter().any(|end| name.ends_with(end))
}

pub fn looks_random(value: &str) -> bool {
    let is_mixed = |run: &str| run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_alphabetic);
    value == MASK
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= RANDOM_RUN && is_mixed(run))
}

/// Where no name says what it is, a UUID counts too: some services hand one out as the secret part of an address.
fn is_bare_key(value: &str) -> bool {
    let mut stretches = value.as_bytes().windows(uuid::fmt::Hyphenated::LENGTH);
    looks_random(value) || stretches.any(|stretch| uuid::Uuid::try_parse_ascii(stretch).is_ok())
}
