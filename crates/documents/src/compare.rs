//! A field before and after, word by word.

mod differences;
mod merge;
mod translation;

use std::ops::Range;

use docket_protocol::{Piece, PieceKind};
use serde_json::Value;

use self::differences::{Difference, differences};
pub use self::merge::merge;
pub use self::translation::side_by_side;
use crate::readable::readable;
use crate::rich_text::{self, Tag};

/// `None` is a value that is absent or not known. Each tag is a piece of its own.
pub fn compare(before: Option<&Value>, after: Option<&Value>) -> Vec<Piece> {
    let [old, new] = readable([before, after]);
    let (old, new) = (Side::new(&old, before), Side::new(&new, after));
    let whole = vec![Difference { old: 0..old.text.len(), new: 0..new.text.len() }];
    let differences = match (before, after) {
        _ if before == after => Vec::new(),
        // The window shows a time in the person's own zone, and needs it whole for that.
        _ if after.and_then(Value::as_str).is_some_and(|it| it.parse::<jiff::Timestamp>().is_ok()) => whole,
        (Some(Value::String(_)), Some(Value::String(_)))
        | (Some(Value::Array(_)), Some(Value::Array(_)))
        | (Some(Value::Object(_)), Some(Value::Object(_))) => differences(&old, &new),
        _ => whole,
    };

    let (mut pieces, mut shown) = (Vec::new(), 0);
    for difference in differences {
        pieces.extend(old.pieces(shown..difference.old.start, PieceKind::Same));
        shown = difference.old.end;
        pieces.extend(old.pieces(difference.old, PieceKind::Removed));
        pieces.extend(new.pieces(difference.new, PieceKind::Added));
    }
    pieces.extend(old.pieces(shown..old.text.len(), PieceKind::Same));
    pieces
}

struct Side<'a> {
    text: &'a str,
    tags: Vec<Tag>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Token<'a> {
    text: &'a str,
    is_tag: bool,
}

impl<'a> Side<'a> {
    fn new(text: &'a str, value: Option<&Value>) -> Self {
        Self { text, tags: if value.is_some_and(Value::is_string) { rich_text::tags(text) } else { Vec::new() } }
    }

    /// The tags of a stretch, and the text between them. No stretch starts or ends inside a tag.
    fn runs(&self, stretch: Range<usize>) -> Vec<Token<'a>> {
        let (mut runs, mut at) = (Vec::new(), stretch.start);
        let first = self.tags.partition_point(|tag| tag.place.start < stretch.start);
        for tag in self.tags[first..].iter().take_while(|tag| tag.place.end <= stretch.end) {
            runs.push(Token { text: &self.text[at..tag.place.start], is_tag: false });
            runs.push(Token { text: &self.text[tag.place.clone()], is_tag: true });
            at = tag.place.end;
        }
        runs.push(Token { text: &self.text[at..stretch.end], is_tag: false });
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    fn pieces(&self, stretch: Range<usize>, kind: PieceKind) -> impl Iterator<Item = Piece> {
        self.runs(stretch).into_iter().map(move |run| Piece { kind, text: run.text.to_owned(), markup: run.is_tag })
    }
}
