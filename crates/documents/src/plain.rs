//! Between plain text and markup, for a search and for a file that another program will draw.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::markdown::unless_parsable;
use crate::rich_text::{entity, tags};

const MARKUP: &str = "\\`*_[]<>#|&~";

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// The words that a reader sees.
pub fn without_markdown(markdown: &str) -> String {
    if unless_parsable(markdown).is_some() {
        return markdown.to_owned();
    }
    let mut plain = String::new();
    for event in parser(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => plain += &text,
            Event::Html(html) => plain += &without_tags(&html),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak | Event::Start(Tag::List(_)) => plain.push(' '),
            _ => {}
        }
    }
    plain
}

/// The words of a rich-text field. Plain text stays as it is.
pub fn without_tags(text: &str) -> String {
    let (mut plain, mut taken) = (String::new(), 0);
    let end = (text.len()..text.len(), true);
    for (place, is_inline) in tags(text).into_iter().map(|tag| (tag.place, tag.is_inline)).chain([end]) {
        let mut rest = &text[taken..place.start];
        while let Some(at) = rest.find('&') {
            let (letter, length) = entity(&rest[at..]).unwrap_or(('&', 1));
            plain += &rest[..at];
            plain.push(letter);
            rest = &rest[at + length..];
        }
        plain.extend([rest, if is_inline { "" } else { " " }]);
        taken = place.end;
    }
    plain
}

/// Plain text, as Markdown that shows just that text.
pub fn as_markdown(text: &str) -> String {
    let line = |line: &str| {
        let line = line.trim();
        // What would start a list, or underline the line before.
        let marker = line.find(|it: char| !it.is_ascii_digit());
        let mut escaped = String::new();
        for (at, letter) in line.char_indices() {
            if MARKUP.contains(letter) || Some(at) == marker && "-+=.)".contains(letter) {
                escaped.push('\\');
            }
            escaped.push(letter);
        }
        escaped
    };
    text.trim().replace("\r\n", "\n").split(['\n', '\r']).map(line).collect::<Vec<_>>().join("  \n")
}

/// A model's Markdown with its HTML as text and its pictures as links, so that showing it runs and fetches nothing.
/// A code block that it left open is closed.
pub fn inert(markdown: &str) -> String {
    if unless_parsable(markdown).is_some() {
        return as_markdown(markdown);
    }
    let (mut safe, mut taken, mut open_fence) = (String::new(), 0, "");
    for (event, place) in parser(markdown).into_offset_iter() {
        match event {
            Event::Html(_) | Event::InlineHtml(_) if place.start >= taken => {
                safe += &markdown[taken..place.start];
                safe += &markdown[place.clone()]
                    .replace('<', "&lt;")
                    .replace('[', "&#91;")
                    .replace('`', "&#96;")
                    .replace('~', "&#126;");
                taken = place.end;
            }
            Event::Start(Tag::Image { .. }) if place.start >= taken => {
                safe.extend([&markdown[taken..place.start], "\\"]);
                taken = place.start;
            }
            // One inside a list or a quote ends with that.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if place.end == markdown.len() => {
                let block = markdown[place.clone()].trim_end();
                let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
                let is_closed = block.lines().skip(1).last().is_some_and(|line| line.trim().starts_with(fence));
                if !is_closed && (place.start == 0 || markdown[..place.start].ends_with('\n')) {
                    open_fence = fence;
                }
            }
            _ => {}
        }
    }
    safe += &markdown[taken..];
    [safe.trim_end(), open_fence].join("\n").trim_end().to_owned()
}
