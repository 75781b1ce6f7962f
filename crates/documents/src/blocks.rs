//! A message as top-level blocks. A fold is one block, with all that is in it.

use crate::folds::{self, Kind, Scan};
use crate::markdown::{self, Block, Definitions, starts_of_lines};
use crate::words;

/// Deeper folds show their content unfolded.
const MAX_FOLDS: usize = 8;

pub fn render(markdown: &str) -> Vec<String> {
    blocks(markdown).into_iter().map(|block| block.html).collect()
}

pub fn blocks(text: &str) -> Vec<Block> {
    if let Some(verbatim) = markdown::unless_parsable(text) {
        return vec![verbatim];
    }
    let Scan { tags, fresh_lines } = folds::scan(text);
    let definitions = if tags.is_empty() { Definitions::default() } else { Definitions::of(text) };
    let mut page = Page { text, definitions, blocks: Vec::new(), open: Vec::new(), too_deep: 0, copied: 0 };
    let (mut line_start, mut last_tag) = (0, 0);
    for tag in tags {
        line_start = text[last_tag..tag.place.start].rfind('\n').map_or(line_start, |end| last_tag + end + 1);
        last_tag = tag.place.start;
        let line_so_far = text[..tag.place.start].trim_end_matches([' ', '\t']);
        let starts_line =
            line_so_far.is_empty() || line_so_far.ends_with(['\n', '\r']) || line_so_far.len() == page.copied;
        let after = text[tag.place.end..].trim_start().as_bytes();
        let has_summary = after.get(..8).is_some_and(|next| next.eq_ignore_ascii_case(b"<summary"));
        let takes_effect = match (tag.kind, page.open.last()) {
            // A fold would cut a table in two.
            _ if text[line_start..].starts_with('|') => false,
            (Kind::Open, None) if tag.is_indented => false,
            // In the middle of a sentence, one with no summary is more likely spoken of than meant.
            (Kind::Open, _) => starts_line || has_summary,
            (_, None) => false,
            (Kind::Close, Some(_)) => true,
            _ if page.too_deep > 0 => true,
            (Kind::Summary, Some(fold)) => fold.summary.is_none(),
            (Kind::SummaryEnd, Some(fold)) => fold.in_summary,
        };
        if takes_effect {
            page.copy_up_to(tag.place.start);
            page.copied = tag.place.end;
            page.take(tag.kind, tag.place.start);
        }
    }
    page.copy_up_to(text.len());
    while !page.open.is_empty() {
        page.take(Kind::Close, text.len());
    }
    if let Some(fresh_lines) = fresh_lines {
        let line_of = starts_of_lines(text);
        for block in page.blocks.iter_mut().filter(|block| block.stands_alone) {
            block.stands_alone = fresh_lines.contains(&line_of(block.start));
        }
    }
    page.blocks
}

struct Page<'a> {
    text: &'a str,
    definitions: Definitions,
    blocks: Vec<Block>,
    open: Vec<Fold>,
    too_deep: usize,
    copied: usize,
}

struct Fold {
    start: usize,
    /// HTML, as `body` is.
    summary: Option<String>,
    in_summary: bool,
    body: String,
}

impl Page<'_> {
    fn copy_up_to(&mut self, end: usize) {
        let (start, piece) = (self.copied, &self.text[self.copied..end]);
        match self.open.last_mut() {
            Some(Fold { summary: Some(summary), in_summary: true, .. }) => *summary += &markdown::line(piece),
            Some(fold) => {
                let blocks = markdown::blocks(&dedented(piece), &self.definitions);
                fold.body.extend(blocks.into_iter().map(|block| block.html));
            }
            None => {
                let blocks = markdown::blocks(piece, &self.definitions).into_iter();
                let second_line = if start == 0 { 0 } else { piece.find('\n').map_or(piece.len(), |end| end + 1) };
                self.blocks.extend(blocks.map(|block| Block {
                    start: start + block.start,
                    stands_alone: block.start >= second_line,
                    html: block.html,
                }));
            }
        }
    }

    fn take(&mut self, kind: Kind, start: usize) {
        match kind {
            Kind::Open if self.open.len() == MAX_FOLDS => self.too_deep += 1,
            Kind::Open => self.open.push(Fold { start, summary: None, in_summary: false, body: String::new() }),
            Kind::Close if self.too_deep > 0 => self.too_deep -= 1,
            Kind::Close => self.close(),
            Kind::Summary | Kind::SummaryEnd => {
                if let Some(fold) = self.open.last_mut().filter(|_| self.too_deep == 0) {
                    fold.summary.get_or_insert_default();
                    fold.in_summary = kind == Kind::Summary;
                }
            }
        }
    }

    /// The parts are sanitised already, and nothing of the model's tags is written.
    fn close(&mut self) {
        let Some(Fold { start, summary, body, .. }) = self.open.pop() else { return };
        let summary = summary.as_deref().filter(|summary| !summary.is_empty()).unwrap_or(words::DETAILS);
        let html = format!("<details><summary>{summary}</summary>{body}</details>");
        match self.open.last_mut() {
            Some(outer) => outer.body += &html,
            None => {
                let before = self.text[..start].trim_end_matches([' ', '\t']);
                self.blocks.push(Block { start, stands_alone: before.is_empty() || before.ends_with('\n'), html });
            }
        }
    }
}

/// Content is often indented as in HTML, which Markdown would take for code.
fn dedented(piece: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let (first, rest) = piece.split_once('\n').unwrap_or((piece, ""));
    let common = rest.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines = rest.split_inclusive('\n').map(|line| &line[common.min(indent(line))..]);
    [first.trim_start(), "\n"].into_iter().chain(lines).collect()
}
