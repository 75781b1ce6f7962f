//! `<details>` and `<summary>`, the only HTML of a model's that takes effect.
//!
//! CommonMark takes everything from such a tag to the next blank line as HTML, Markdown and code fences
//! included. So the tags are found first, and the Markdown between them is parsed piece by piece.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag as Element};

use crate::markdown::{EXTENSIONS, start_of_line, starts_of_lines};

const MAX_TAG_BYTES: usize = 200;
const NAMES: [(&str, Kind); 4] = [
    ("<details", Kind::Open),
    ("</details", Kind::Close),
    ("<summary", Kind::Summary),
    ("</summary", Kind::SummaryEnd),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Open,
    Close,
    Summary,
    SummaryEnd,
}

pub struct Tag {
    pub kind: Kind,
    pub place: Range<usize>,
    /// Markdown takes it for indented code. Inside a fold, that is only how HTML is laid out.
    pub is_indented: bool,
}

pub struct Scan {
    /// Those outside fenced code and code spans, in order.
    pub tags: Vec<Tag>,
    /// The lines from which a scan finds the same as one from the top. `None` where there is nothing to find.
    pub fresh_lines: Option<HashSet<usize>>,
}

pub fn scan(markdown: &str) -> Scan {
    let all: Vec<Tag> = markdown.match_indices('<').filter_map(|(start, _)| tag_at(markdown, start)).collect();
    if all.is_empty() {
        return Scan { tags: all, fresh_lines: None };
    }
    // The parser finds the code once the tags no longer look like HTML.
    let mut plain = markdown.as_bytes().to_vec();
    for tag in &all {
        plain[tag.place.start] = b'x';
    }
    let (mut code, mut fresh_lines, mut depth) = (Vec::new(), HashSet::new(), 0);
    let line_of = starts_of_lines(markdown);
    for (event, place) in Parser::new_ext(&String::from_utf8_lossy(&plain), EXTENSIONS).into_offset_iter() {
        if depth == 0 {
            fresh_lines.insert(line_of(place.start));
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match event {
            Event::Code(_) => code.push((place, false)),
            Event::Start(Element::CodeBlock(kind)) => code.push((place, kind.is_indented())),
            _ => {}
        }
    }
    let outside_code = |tag: Tag| {
        let at = tag.place.start;
        match code.get(code.partition_point(|(place, _)| place.end <= at)).filter(|(place, _)| place.contains(&at)) {
            Some((_, is_indented)) => is_indented.then_some(Tag { is_indented: true, ..tag }),
            None => Some(tag),
        }
    };
    Scan { tags: all.into_iter().filter_map(outside_code).collect(), fresh_lines: Some(fresh_lines) }
}

fn tag_at(markdown: &str, start: usize) -> Option<Tag> {
    let rest = &markdown.as_bytes()[start..];
    let (name, kind) = NAMES
        .iter()
        .find(|(name, _)| rest.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes())))?;
    let after = &rest[name.len()..];
    let length = after.iter().take(MAX_TAG_BYTES).position(|byte| b"<>\r\n`".contains(byte))?;
    let is_whole = after[length] == b'>' && (length == 0 || after[0] == b' ');
    (is_whole && !markdown[..start].ends_with('\\')).then(|| Tag {
        kind: *kind,
        place: start..start + name.len() + length + 1,
        is_indented: false,
    })
}

/// Where the text ends in a `<details>` that follows other words, and so counts only if a summary comes next.
pub fn undecided(text: &str) -> Option<usize> {
    let tag = tag_at(text, text.rfind('<')?).filter(|tag| tag.kind == Kind::Open)?;
    let before = &text[start_of_line(text, tag.place.start)..tag.place.start];
    (text[tag.place.end..].trim().is_empty() && !before.trim().is_empty()).then_some(tag.place.start)
}

/// Where the last line ends in what may yet become one of the tags.
pub fn unfinished(line: &str) -> Option<usize> {
    let start = line.rfind('<').filter(|start| line.len() - start <= MAX_TAG_BYTES)?;
    let rest = line[start..].to_ascii_lowercase();
    let may_become =
        |name: &str| name.starts_with(&rest) || rest.strip_prefix(name).is_some_and(|it| it.starts_with(' '));
    (!rest.contains('>') && NAMES.iter().any(|(name, _)| may_become(name))).then_some(start)
}
