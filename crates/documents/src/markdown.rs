//! Markdown as sanitised HTML, one string for each top-level block.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use ammonia::UrlRelative;
use pulldown_cmark::{
    Alignment, BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, html,
};
use url::Url;

use crate::{links, markers};

/// Deeper quotes, lists and emphasis keep their text and lose their markup.
const MAX_NESTING: usize = 32;
/// How far into its line a quote or a list may begin. The parser goes through every open level for each later line.
const MAX_INDENT: usize = 512;
/// What a short message's references may expand to. A longer one's may expand to its own length.
const LEAST_EXPANSION: usize = 100_000;
const LINK_SCHEMES: [&str; 3] = ["http", "https", "mailto"];
pub const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// `Rewriter` lets nothing else through. This is the second lock on the same door.
static SANITISER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let tags =
        "p br hr h1 h2 h3 h4 h5 h6 ul ol li input blockquote div table thead tbody tr th td pre code strong em del a";
    let attributes = [
        ("a", "href class"),
        ("code", "class"),
        ("div", "class"),
        ("input", "type checked disabled"),
        ("ol", "start"),
        ("td", "align"),
        ("th", "align"),
    ];
    let mut builder = ammonia::Builder::empty();
    builder
        .tags(tags.split(' ').collect())
        .tag_attributes(HashMap::from(attributes.map(|(tag, names)| (tag, names.split(' ').collect()))))
        .generic_attributes(HashSet::new())
        .url_schemes(LINK_SCHEMES.into())
        .url_relative(UrlRelative::Deny)
        .link_rel(None);
    builder
});

/// The addresses of a whole message's reference-style links, for when it is parsed in pieces.
#[derive(Default)]
pub struct Definitions {
    addresses: HashMap<String, String>,
    /// The parser has such a limit too, but starts it anew for each piece.
    bytes_left: Cell<usize>,
}

impl Definitions {
    pub fn of(markdown: &str) -> Self {
        let parser = Parser::new_ext(markdown, EXTENSIONS);
        let all = parser.reference_definitions().iter().map(|(name, it)| (name.to_lowercase(), it.dest.to_string()));
        Self { addresses: all.collect(), bytes_left: markdown.len().max(LEAST_EXPANSION).into() }
    }

    fn expand(&self, name: &str) -> Option<String> {
        let address = self.addresses.get(&name.to_lowercase())?;
        self.bytes_left.set(self.bytes_left.get().checked_sub(address.len())?);
        Some(address.clone())
    }
}

pub struct Block {
    /// The byte of the Markdown at which it begins.
    pub start: usize,
    /// Whether the text from its line on reads the same without what is above.
    pub stands_alone: bool,
    pub html: String,
}

/// The whole text as it is written, if it nests too deeply to be parsed in good time.
pub fn unless_parsable(markdown: &str) -> Option<Block> {
    let is_too_deep = |line: &str| {
        let lead = &line[..line.bytes().take_while(|byte| b" \t>-+*.)0123456789".contains(byte)).count()];
        let markers = [">", "- ", "+ ", "* ", ". ", ") ", "-\t", "+\t", "*\t", ".\t", ")\t"];
        lead.get(MAX_INDENT..).is_some_and(|rest| markers.iter().any(|marker| rest.contains(marker)))
    };
    markdown.split(['\n', '\r']).any(is_too_deep).then(|| {
        let code = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
        let events = vec![code, Event::Text(markdown.into()), Event::End(TagEnd::CodeBlock)];
        Block { start: 0, stands_alone: true, html: Rewriter { events, ..Rewriter::default() }.html() }
    })
}

/// A fold's summary: one line with no blocks in it. Models often set it in `<b>`, which it needs no more than a title does.
pub fn line(markdown: &str) -> String {
    // The word in front keeps "1. Parts" from being a list.
    let text =
        format!("x {}", markdown.split_whitespace().collect::<Vec<_>>().join(" ").trim_start_matches(['#', ' ']));
    let mut rewriter = Rewriter::default();
    for event in Parser::new_ext(&text, EXTENSIONS) {
        if !matches!(&event, Event::InlineHtml(tag) if is_one_of(tag, &["b", "strong", "i", "em"])) {
            rewriter.take(event);
        }
    }
    let html = rewriter.html();
    html.strip_prefix("<p>x").and_then(|html| html.strip_suffix("</p>")).unwrap_or(&html).trim().to_owned()
}

pub fn blocks(markdown: &str, definitions: &Definitions) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut rewriter = Rewriter::default();
    let mut start = 0;
    let defined = |link: BrokenLink| Some((definitions.expand(&link.reference)?.into(), "".into()));
    for (event, range) in Parser::new_with_broken_link_callback(markdown, EXTENSIONS, Some(defined)).into_offset_iter()
    {
        if rewriter.open.is_empty() {
            start = range.start;
        }
        match event {
            Event::Start(Tag::Link { link_type, id, .. }) if is_citation(link_type, &id, &markdown[range.clone()]) => {
                rewriter.cite(&markdown[range]);
            }
            event => rewriter.take(event),
        }
        if rewriter.open.is_empty() {
            blocks.push(Block { start, stands_alone: true, html: rewriter.html() });
        }
    }
    blocks
}

/// Turns the parser's events into ones that are safe to write: the model's own HTML becomes text, and
/// a picture becomes a link, because loading it would tell its server what the address holds.
#[derive(Default)]
struct Rewriter<'a> {
    events: Vec<Event<'a>>,
    open: Vec<Open<'a>>,
    columns: Vec<Alignment>,
    column: usize,
    in_head: bool,
    in_cell: bool,
    in_link: bool,
    in_code: bool,
    /// The parser splits text at every character that might have been markup. It is gathered here first.
    text: String,
}

/// What an open tag needs when it ends.
enum Open<'a> {
    Kept,
    Dropped,
    TooDeep,
    /// Its text has been written as it stands in the Markdown.
    Citation,
    Ends(&'static str),
    /// `text_from` is the index of its first inner event.
    Link {
        text_from: usize,
        address: CowStr<'a>,
    },
}

impl<'a> Rewriter<'a> {
    fn html(&mut self) -> String {
        let mut html = String::new();
        html::push_html(&mut html, self.events.drain(..));
        SANITISER.clean(html.trim_end()).to_string()
    }

    fn cite(&mut self, written: &str) {
        self.text += written;
        self.open.push(Open::Citation);
    }

    fn write_text(&mut self) {
        let text = markers::without(&std::mem::take(&mut self.text));
        let pieces = if self.in_link { vec![(text.as_str(), None)] } else { links::split(&text) };
        for (piece, address) in pieces.into_iter().filter(|(piece, _)| !piece.is_empty()) {
            let anchor = address.map(|address| format!(r#"<a href="{}">"#, ammonia::clean_text(&address)));
            let end = anchor.is_some().then(|| Event::Html("</a>".into()));
            self.events.extend(anchor.map(|anchor| Event::Html(anchor.into())));
            self.events.push(Event::Text(piece.to_owned().into()));
            self.events.extend(end);
        }
    }

    fn take(&mut self, event: Event<'a>) {
        match &event {
            Event::Text(_) if matches!(self.open.last(), Some(Open::Citation)) => return,
            Event::Text(text) if !self.in_code => return self.text += text,
            Event::Start(Tag::CodeBlock(_)) => self.in_code = true,
            Event::End(TagEnd::CodeBlock) => self.in_code = false,
            _ => {}
        }
        if !self.text.is_empty() && !matches!(self.open.last(), Some(Open::Citation)) {
            self.write_text();
        }
        match event {
            Event::Start(tag) => {
                let open = self.start(tag);
                self.open.push(open);
            }
            Event::End(tag) => self.end(tag),
            // A table cell has no other way to break a line.
            Event::InlineHtml(tag) if self.in_cell && is_one_of(&tag, &["br"]) => self.events.push(Event::HardBreak),
            Event::InlineHtml(text) => self.events.push(Event::Text(text)),
            Event::Html(line) => {
                self.events.push(Event::Text(line.trim_end_matches(['\r', '\n']).to_owned().into()));
                self.events.extend(line.ends_with('\n').then_some(Event::HardBreak));
            }
            Event::SoftBreak => self.events.push(Event::HardBreak),
            other => self.events.push(other),
        }
    }

    fn start(&mut self, tag: Tag<'a>) -> Open<'a> {
        let is_part = matches!(tag, Tag::Item | Tag::TableHead | Tag::TableRow | Tag::TableCell);
        let too_deep =
            if is_part { matches!(self.open.last(), Some(Open::TooDeep)) } else { self.open.len() >= MAX_NESTING };
        if too_deep {
            return Open::TooDeep;
        }
        match tag {
            Tag::HtmlBlock => self.wrap("<p>", "</p>"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language = info.split(|c: char| !c.is_ascii_alphanumeric() && !"+#-_".contains(c)).next();
                self.keep(Tag::CodeBlock(CodeBlockKind::Fenced(language.unwrap_or_default().to_owned().into())))
            }
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => self.link(&format!("mailto:{dest_url}"), ""),
            Tag::Link { dest_url, .. } => self.link(&dest_url, ""),
            Tag::Image { dest_url, .. } => self.link(&dest_url, r#" class="image""#),
            Tag::Table(columns) => {
                self.columns = columns;
                self.wrap(r#"<div class="table"><table>"#, "</tbody></table></div>")
            }
            Tag::TableHead | Tag::TableRow => {
                (self.in_head, self.column) = (tag == Tag::TableHead, 0);
                self.keep(tag)
            }
            Tag::TableCell => self.cell(),
            other => self.keep(other),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::TableCell => self.in_cell = false,
            TagEnd::HtmlBlock => drop(self.events.pop_if(|last| *last == Event::HardBreak)),
            _ => {}
        }
        match self.open.pop() {
            Some(Open::Kept) => self.events.push(Event::End(tag)),
            Some(Open::Ends(markup)) => self.markup(markup),
            Some(Open::Link { text_from, address }) => {
                if self.events.len() == text_from {
                    self.events.push(Event::Text(address));
                }
                self.in_link = false;
                self.markup("</a>");
            }
            Some(Open::TooDeep) if matches!(tag, TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) => {
                self.events.push(Event::Text(" ".into()));
            }
            Some(Open::TooDeep | Open::Dropped | Open::Citation) | None => {}
        }
    }

    /// Written here because the stock writer aligns with `style`, which the window's policy forbids.
    fn cell(&mut self) -> Open<'a> {
        let align = match self.columns.get(self.column) {
            Some(Alignment::Left) => r#" align="left""#,
            Some(Alignment::Center) => r#" align="center""#,
            Some(Alignment::Right) => r#" align="right""#,
            Some(Alignment::None) | None => "",
        };
        self.column += 1;
        self.in_cell = true;
        if self.in_head {
            self.wrap(format!("<th{align}>"), "</th>")
        } else {
            self.wrap(format!("<td{align}>"), "</td>")
        }
    }

    /// Any other kind of address leaves just the link's text.
    fn link(&mut self, address: &str, class: &str) -> Open<'a> {
        match Url::parse(address) {
            Ok(url) if LINK_SCHEMES.contains(&url.scheme()) && !self.in_link => {
                self.in_link = true;
                self.markup(format!(r#"<a{class} href="{}">"#, ammonia::clean_text(url.as_str())));
                Open::Link { text_from: self.events.len(), address: String::from(url).into() }
            }
            _ => Open::Dropped,
        }
    }

    fn keep(&mut self, tag: Tag<'a>) -> Open<'a> {
        self.events.push(Event::Start(tag));
        Open::Kept
    }

    fn wrap(&mut self, start: impl Into<CowStr<'a>>, end: &'static str) -> Open<'a> {
        self.markup(start);
        Open::Ends(end)
    }

    fn markup(&mut self, markup: impl Into<CowStr<'a>>) {
        self.events.push(Event::Html(markup.into()));
    }
}

pub fn start_of_line(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |line_end| line_end + 1)
}

/// [`start_of_line`] for many offsets. A text whose lines end in a bare `\r` would be searched whole for each.
pub fn starts_of_lines(text: &str) -> impl Fn(usize) -> usize {
    let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
    move |offset| starts[starts.partition_point(|&start| start <= offset) - 1]
}

fn is_one_of(tag: &str, names: &[&str]) -> bool {
    names.iter().any(|name| tag.trim_matches(['<', '>', '/', ' ']).eq_ignore_ascii_case(name))
}

/// `[1]` and `[1][2]` cite sources, even where a closing list has a line `[2]: https://…` that would make them links.
fn is_citation(link_type: LinkType, id: &str, written: &str) -> bool {
    link_type != LinkType::Inline && !id.is_empty() && written.chars().all(|c| c.is_ascii_digit() || "[]".contains(c))
}
