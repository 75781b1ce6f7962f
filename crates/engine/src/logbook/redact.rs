//! Makes a line fit to be handed to a stranger.

use std::path::PathBuf;

use docket_protocol::{Problem, visible};
use url::Url;

const LONGEST_LINE: usize = 1000;
/// A shorter name, such as `a` or `it`, is more often a word or a part of `x86_64` than a person.
const SHORTEST_NAME: usize = 3;

/// A problem in Docket's own words alone. What it quotes, what follows a colon and its detail can all be the words of
/// the person, a model or a server, so only an HTTP status is taken from those.
pub fn gist(problem: &Problem) -> String {
    let message = problem.message.as_str();
    let unquoted = match message.split_once('“') {
        Some((before, rest)) => format!("{before}“…”{}", rest.rsplit_once('”').map_or("", |(_, after)| after)),
        None => message.to_owned(),
    };
    let end = [". ", ": ", "\n"].iter().filter_map(|mark| unquoted.find(mark)).min().unwrap_or(unquoted.len());
    let statuses = problem.detail.iter().flat_map(|detail| detail.split("HTTP ").skip(1));
    let status = statuses.filter_map(|rest| rest.get(..3)?.parse::<u16>().ok()).next();
    let status = status.map(|status| format!(" (HTTP {status})")).unwrap_or_default();
    redact(&format!("{}{status}.", unquoted[..end].trim_end_matches('.')))
}

/// One line, with each address cut to its origin, and without the home folder or its name.
pub fn redact(text: &str) -> String {
    let mut text = text.split(' ').map(origin_only).collect::<Vec<_>>().join(" ");
    if let Some(home) = std::env::home_dir().map(|home| home.components().collect::<PathBuf>())
        && let Some(name) = home.file_name()
    {
        text = without_word(&text, &home.to_string_lossy(), "~");
        let name = name.to_string_lossy();
        if name.chars().count() >= SHORTEST_NAME {
            text = without_word(&text, &name, "[user]");
        }
    }
    visible(&text).chars().take(LONGEST_LINE).collect()
}

fn origin_only(word: &str) -> String {
    let Some(start) = ["http://", "https://"].iter().filter_map(|scheme| word.find(scheme)).min() else {
        return word.to_owned();
    };
    let address = word[start..].trim_end_matches(['.', ',', ')']);
    let origin = Url::parse(address).map_or("[address]".to_owned(), |url| url.origin().ascii_serialization());
    format!("{}{origin}{}", &word[..start], &word[start + address.len()..])
}

/// In any letter case, and not inside a longer word: a home folder may be called `ann`.
fn without_word(text: &str, word: &str, instead: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for (start, found) in text.to_ascii_lowercase().match_indices(&word.to_ascii_lowercase()) {
        let end = start + found.len();
        if !text[..start].ends_with(char::is_alphabetic) && !text[end..].starts_with(char::is_alphabetic) {
            kept += &text[copied..start];
            kept += instead;
            copied = end;
        }
    }
    kept + &text[copied..]
}
