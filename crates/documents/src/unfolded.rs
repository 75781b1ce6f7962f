//! Streamed Markdown for a reader that cannot fold, such as a terminal.

use crate::folds::{Kind, scan, unfinished};

/// Takes `<details>` and `<summary>` out, and leaves what they hold. In code they stay.
#[derive(Default)]
pub struct Unfolded {
    text: String,
    given: usize,
}

impl Unfolded {
    /// Gives what can be shown now. What may be the start of a tag waits for the rest.
    pub fn push(&mut self, more: &str) -> String {
        self.text += more;
        self.give(unfinished(&self.text[self.given..]).map_or(self.text.len(), |start| self.given + start))
    }

    /// Gives what still waited, and is then ready for another text.
    pub fn finish(&mut self) -> String {
        let rest = self.give(self.text.len());
        *self = Self::default();
        rest
    }

    fn give(&mut self, end: usize) -> String {
        let (text, mut shown) = (&self.text[..end], String::new());
        // Only a piece with a tag in it is worth reading the whole text for.
        let tags = if scan(&text[self.given..]).fresh_lines.is_some() { scan(text).tags } else { Vec::new() };
        for tag in tags {
            // A code span is not one until it is closed.
            if tag.place.start >= self.given && !text[..tag.place.start].ends_with('`') {
                shown += &text[self.given..tag.place.start];
                shown += if tag.kind == Kind::SummaryEnd { "\n" } else { "" };
                self.given = tag.place.end;
            }
        }
        shown += &text[self.given..];
        self.given = end;
        shown
    }
}
