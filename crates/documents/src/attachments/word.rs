//! A Word document as Markdown, read as if all its tracked changes were accepted.

mod equation;
mod inline;
mod line;
mod links;
mod numbering;
mod styles;
mod symbols;

use std::collections::HashMap;
use std::iter::repeat_n;

use self::links::Links;
use self::numbering::{LEVELS, Marker, Numbering};
use self::styles::Styles;
use super::archive::Archive;
use super::xml::Element;
use super::{Progress, Result, Unreadable, check_length};

/// Deleted or moved away; a second copy for older readers; and settings, whose `tab` is a tab stop.
const UNSEEN: [&str; 4] = ["del", "moveFrom", "Fallback", "pPr"];
const WIDEST_TABLE: usize = 63;

struct Writer<'a> {
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    links: Links,
    /// The kind and id of each note that the text points to.
    notes: Vec<(&'static str, &'a str)>,
    /// Of the paragraphs so far. A short file can repeat one long address in each.
    text_bytes: usize,
    /// The end of the last item was deleted, so the next paragraph is more of it.
    item_goes_on: bool,
    has_words: bool,
    has_pictures: bool,
}

pub fn read(archive: &mut Archive, part: &str, progress: Progress) -> Result<String> {
    let document = archive.tree(part)?;
    let body = document.at(&["body"]).ok_or_else(|| Unreadable::damaged("It has no body."))?;
    progress(0.7);
    let (styles, numbering) = (archive.tree("word/styles.xml")?, archive.tree("word/numbering.xml")?);
    let (footnotes, endnotes) = (archive.tree("word/footnotes.xml")?, archive.tree("word/endnotes.xml")?);
    let mut writer = Writer {
        styles: Styles::new(&styles),
        numbering: Numbering::new(&numbering),
        links: Links::new(archive.targets(part)?),
        notes: Vec::new(),
        text_bytes: 0,
        item_goes_on: false,
        has_words: false,
        has_pictures: false,
    };
    let mut text = join(writer.blocks(body)?);

    let (marks, mut notes) = (std::mem::take(&mut writer.notes), HashMap::new());
    for (kind, part) in [("footnote", &footnotes), ("endnote", &endnotes)] {
        // Each part numbers its links apart from the others.
        writer.links = Links::new(archive.targets(&format!("word/{kind}s.xml"))?);
        let mut unread = part.index(kind, "id");
        for mark in marks.iter().filter(|mark| mark.0 == kind) {
            if let Some(note) = unread.remove(mark.1) {
                notes.insert(mark, join(writer.blocks(note)?));
            }
        }
    }
    for (index, mark) in marks.iter().enumerate() {
        text += &format!("\n\n[^{}]: {}", index + 1, notes.get(mark).map_or("", String::as_str));
        check_length(text.len())?;
    }
    if writer.has_pictures && !writer.has_words { Err(Unreadable::Scanned) } else { Ok(text) }
}

struct Block {
    text: String,
    is_item: bool,
}

fn join(blocks: Vec<Block>) -> String {
    let (mut text, mut after_item) = (String::new(), false);
    for block in blocks {
        if !text.is_empty() {
            text += if after_item && block.is_item { "\n" } else { "\n\n" };
        }
        text += &block.text;
        after_item = block.is_item;
    }
    text
}

fn seen(parent: &Element) -> impl Iterator<Item = &Element> {
    parent.children.iter().filter(|child| !UNSEEN.contains(&child.name.as_str()))
}

/// The elements of this name, also those inside a content control or a tracked insertion.
fn within<'a>(parent: &'a Element, name: &str) -> Vec<&'a Element> {
    seen(parent).flat_map(|child| if child.name == name { vec![child] } else { within(child, name) }).collect()
}

impl<'a> Writer<'a> {
    fn blocks(&mut self, parent: &'a Element) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for child in seen(parent) {
            match child.name.as_str() {
                "p" => blocks.extend(self.paragraph(child)?),
                "tbl" => blocks.push(Block { text: self.table(child)?, is_item: false }),
                _ => blocks.extend(self.blocks(child)?),
            }
        }
        Ok(blocks)
    }

    fn count(&mut self, text: &str) -> Result<()> {
        self.text_bytes += text.len();
        check_length(self.text_bytes)
    }

    fn paragraph(&mut self, paragraph: &'a Element) -> Result<Option<Block>> {
        let format = self.styles.format(paragraph);
        let words = self.words(paragraph, format)?;
        let (words, depth) = (words.trim(), format.depth.unwrap_or(0).min(LEVELS - 1));

        // An empty item takes a number too, unless it is deleted, hidden or only the end of a section.
        let is_end_deleted = ["del", "moveFrom"].iter().any(|it| paragraph.at(&["pPr", "rPr", it]).is_some());
        let is_end_hidden = paragraph.flag(&["pPr", "rPr", "vanish"]).or(format.hidden) == Some(true);
        let is_shown =
            !words.is_empty() || !(is_end_deleted || is_end_hidden || paragraph.at(&["pPr", "sectPr"]).is_some());
        let marker =
            format.list.filter(|_| is_shown && !self.item_goes_on).and_then(|it| self.numbering.next(it, depth));
        self.item_goes_on = is_end_deleted && (self.item_goes_on || marker.is_some());
        if words.is_empty() {
            return Ok(None);
        }

        let indent = "   ".repeat(depth);
        let (text, is_item) = match (format.heading().map(|level| "#".repeat(level)), marker) {
            (Some(signs), Some(Marker::Number(number))) => (format!("{signs} {number} {words}"), false),
            (Some(signs), _) => (format!("{signs} {words}"), false),
            (None, Some(Marker::Number(number))) => (format!("{indent}{number} {words}"), true),
            (None, Some(Marker::Bullet)) => (format!("{indent}- {words}"), true),
            (None, None) => (words.to_owned(), false),
        };
        self.count(&text)?;
        Ok(Some(Block { text, is_item }))
    }

    fn table(&mut self, table: &'a Element) -> Result<String> {
        let mut lines = Vec::new();
        for row in within(table, "tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none()) {
            let mut cells = vec![String::new(); row.number(&["trPr", "gridBefore"]).unwrap_or(0).min(WIDEST_TABLE)];
            for cell in within(row, "tc") {
                cells.push(join(self.blocks(cell)?).replace('|', "\\|").replace("\n\n", "\n").replace('\n', "<br>"));
                // A merged cell keeps the cells after it under their headings.
                let width = cell.number(&["tcPr", "gridSpan"]).unwrap_or(1);
                let covered = width.saturating_sub(1).min(WIDEST_TABLE.saturating_sub(cells.len()));
                cells.extend(repeat_n(String::new(), covered));
            }
            lines.push(format!("| {} |", cells.join(" | ")));
            if lines.len() == 1 {
                lines.push(format!("|{}", " --- |".repeat(cells.len())));
            }
        }
        Ok(lines.join("\n"))
    }
}
