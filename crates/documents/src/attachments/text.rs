//! Plain text and CSV, which a model reads as they are.

use encoding_rs::UTF_8;

use super::{Result, Unreadable};

pub fn read(bytes: &[u8], ending: &str) -> Result<String> {
    if let Some(other) = Unreadable::by_ending(ending) {
        return Err(other);
    }
    let (text, _, malformed) = UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line_of = |character| text.find(character).map(|at| 1 + text[..at].matches('\n').count());
    // NULs are valid UTF-8, and are what a binary file or UTF-16 without its mark looks like.
    match (line_of('\0'), line_of(char::REPLACEMENT_CHARACTER).filter(|_| malformed)) {
        (Some(_), _) if !["txt", "csv", "tsv", "md"].contains(&ending) => Err(Unreadable::OtherKind),
        (Some(line), _) => Err(Unreadable::NotText { line }),
        (None, Some(line)) => Err(Unreadable::NotUtf8 { line }),
        (None, None) => Ok(text),
    }
}
