//! A Word document as Markdown, read as if all its tracked changes were accepted.

mod outline;

use std::collections::HashMap;
use std::iter::repeat_n;

use self::outline::Outline;
use super::archive::Archive;
use super::xml::Element;
use super::{Progress, Result, Unreadable, check_length, report};

/// Deleted or moved away; a second copy for older readers; and settings, whose `tab` is a tab stop.
const UNSEEN: [&str; 4] = ["del", "moveFrom", "Fallback", "pPr"];
const WIDEST_TABLE: usize = 63;

struct Writer<'a> {
    outline: Outline<'a>,
    links: HashMap<String, String>,
    /// The kind and id of each note that the text points to.
    notes: Vec<(&'static str, &'a str)>,
    /// Of the paragraphs so far. A short file can repeat one long address in each.
    text_bytes: usize,
    has_words: bool,
    has_pictures: bool,
}

pub fn read(archive: &mut Archive, part: &str, progress: Progress) -> Result<String> {
    let document = archive.tree(part)?;
    let body = document.at(&["body"]).ok_or_else(|| Unreadable::damaged("It has no body."))?;
    report(progress, 0.7)?;
    let (styles, numbering) = (archive.tree("word/styles.xml")?, archive.tree("word/numbering.xml")?);
    let (footnotes, endnotes) = (archive.tree("word/footnotes.xml")?, archive.tree("word/endnotes.xml")?);
    let (outline, links) = (Outline::new(&styles, &numbering), archive.targets(part)?);
    let mut writer = Writer { outline, links, notes: Vec::new(), text_bytes: 0, has_words: false, has_pictures: false };
    let mut blocks = writer.blocks(body)?;

    let notes =
        HashMap::from([("footnote", footnotes.index("footnote", "id")), ("endnote", endnotes.index("endnote", "id"))]);
    // A note's links are numbered apart from the document's.
    writer.links.clear();
    let mut text = join(blocks);
    for (index, (kind, id)) in std::mem::take(&mut writer.notes).into_iter().enumerate() {
        blocks = notes[kind].get(id).map(|note| writer.blocks(note)).transpose()?.unwrap_or_default();
        text += &format!("\n\n[^{}]: {}", index + 1, join(blocks));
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

    fn paragraph(&mut self, paragraph: &'a Element) -> Result<Option<Block>> {
        let words = self.words(paragraph, paragraph)?;
        let words = words.trim();
        self.text_bytes += words.len();
        check_length(self.text_bytes)?;
        if words.is_empty() {
            return Ok(None);
        }
        Ok(Some(match (self.outline.heading(paragraph), self.outline.item(paragraph)) {
            (Some(level), _) => Block { text: format!("{} {words}", "#".repeat(level)), is_item: false },
            (None, Some(marker)) => Block { text: format!("{marker} {words}"), is_item: true },
            (None, None) => Block { text: words.to_owned(), is_item: false },
        }))
    }

    fn words(&mut self, parent: &'a Element, paragraph: &'a Element) -> Result<String> {
        let mut text = String::new();
        for child in seen(parent) {
            let is_on = |setting| self.outline.is_on(setting, child, paragraph);
            match child.name.as_str() {
                "t" => {
                    self.has_words |= !child.text.trim().is_empty();
                    text += &child.text;
                }
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "r" if is_on("vanish") => {}
                "r" if is_on("strike") || is_on("dstrike") => text += &format!("~~{}~~", self.words(child, paragraph)?),
                "hyperlink" => {
                    match (self.words(child, paragraph)?, child.attribute("id").and_then(|id| self.links.get(id))) {
                        (words, Some(address)) if !words.is_empty() => text += &format!("[{words}]({address})"),
                        (words, _) => text += &words,
                    }
                }
                "footnoteReference" | "endnoteReference" => {
                    let kind = if child.name.starts_with("foot") { "footnote" } else { "endnote" };
                    self.notes.push((kind, child.attribute("id").unwrap_or_default()));
                    text += &format!("[^{}]", self.notes.len());
                }
                "inline" | "anchor" if child.at(&["graphic", "graphicData", "pic"]).is_some() => {
                    self.has_pictures = true;
                    match child.at(&["docPr"]).and_then(|it| it.attribute("descr")).filter(|it| !it.is_empty()) {
                        Some(description) => text += &format!("[Picture: {description}]"),
                        None => text += "[Picture]",
                    }
                }
                "txbxContent" => text += &format!("\n{}\n", join(self.blocks(child)?)),
                _ => text += &self.words(child, paragraph)?,
            }
            check_length(text.len())?;
        }
        Ok(text)
    }

    fn table(&mut self, table: &'a Element) -> Result<String> {
        let span = |it: &Element, path: &[&str]| it.value(path).and_then(|span| span.parse::<usize>().ok());
        let mut lines = Vec::new();
        for row in within(table, "tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none()) {
            let mut cells = vec![String::new(); span(row, &["trPr", "gridBefore"]).unwrap_or(0).min(WIDEST_TABLE)];
            for cell in within(row, "tc") {
                cells.push(join(self.blocks(cell)?).replace('|', "\\|").replace("\n\n", "\n").replace('\n', "<br>"));
                // A merged cell keeps the cells after it under their headings.
                let width = span(cell, &["tcPr", "gridSpan"]).unwrap_or(1);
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
