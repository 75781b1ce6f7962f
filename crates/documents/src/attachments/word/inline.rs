//! What stands in a paragraph: runs, links, symbols, equations, pictures and the marks of notes.

use std::mem::take;
use std::rc::Rc;

use super::line::{Height, Line, Look};
use super::links::Link;
use super::styles::Format;
use super::symbols::Font;
use super::{Writer, equation, join, seen};
use crate::attachments::Result;
use crate::attachments::xml::Element;

/// What the elements around a text say about it.
#[derive(Clone, Default)]
struct Around {
    format: Format,
    link: Option<Rc<Link>>,
    /// Drawings have elements of the same names as an equation's.
    is_equation: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn words(&mut self, paragraph: &'a Element, format: Format) -> Result<String> {
        let mut line = Line::default();
        self.write(paragraph, &Around { format, ..Around::default() }, &mut line)?;
        line.finish()
    }

    fn write(&mut self, parent: &'a Element, around: &Around, line: &mut Line) -> Result<()> {
        for child in seen(parent) {
            match child.name.as_str() {
                "fldChar" | "instrText" => self.links.follow_field(child),
                _ if parent.name == "r" && around.format.hidden == Some(true) => {}
                "r" => {
                    let format = self.styles.format(child).or(around.format);
                    self.write(child, &Around { format, ..around.clone() }, line)?;
                }
                "hyperlink" | "fldSimple" => {
                    let link = self.links.of(child).or(around.link.clone());
                    self.write(child, &Around { link, ..around.clone() }, line)?;
                }
                "t" => self.write_text(&around.format.font.unwrap_or(Font::Text).read(&child.text), around, line),
                "sym" | "symEx" => {
                    let [font, code] = ["font", "char"].map(|name| child.attribute(name).unwrap_or_default());
                    self.write_text(&Font::named(font).inserted(code), around, line);
                }
                "noBreakHyphen" => self.write_text("-", around, line),
                "tab" => line.push("\t", self.look(around)),
                "br" | "cr" => line.push("\n", self.look(around)),
                "footnoteReference" | "endnoteReference" => {
                    let kind = if child.name.starts_with("foot") { "footnote" } else { "endnote" };
                    self.notes.push((kind, child.attribute("id").unwrap_or_default()));
                    line.push(&format!("[^{}]", self.notes.len()), self.look(around));
                }
                "inline" | "anchor" if child.at(&["graphic", "graphicData", "pic"]).is_some() => {
                    self.write_picture(child, around, line);
                }
                "txbxContent" => {
                    let outer = take(&mut self.links.open_fields);
                    let text = join(self.blocks(child)?);
                    self.links.open_fields = outer;
                    line.push(&format!("\n{text}\n"), self.look(around));
                }
                "oMath" => self.write(child, &Around { is_equation: true, ..around.clone() }, line)?,
                name if around.is_equation && equation::is_structure(name) => {
                    self.write_structure(child, around, line)?
                }
                _ => self.write(child, around, line)?,
            }
        }
        Ok(())
    }

    /// Level, since only text is raised: the mark of a note has its own form.
    fn look(&self, around: &Around) -> Look {
        let link = around.link.clone().or_else(|| self.links.of_open_field());
        Look { link, is_struck: around.format.is_struck(), height: Height::Level }
    }

    fn write_text(&mut self, text: &str, around: &Around, line: &mut Line) {
        self.has_words |= !text.trim().is_empty();
        line.push(text, Look { height: around.format.height.unwrap_or_default(), ..self.look(around) });
    }

    fn write_picture(&mut self, picture: &Element, around: &Around, line: &mut Line) {
        self.has_pictures = true;
        let mut look = self.look(around);
        look.link = look.link.or_else(|| self.links.of(picture.at(&["docPr", "hlinkClick"])?));
        match picture.at(&["docPr"]).and_then(|it| it.attribute("descr")).filter(|it| !it.is_empty()) {
            Some(description) => line.push(&format!("[Picture: {description}]"), look),
            None => line.push("[Picture]", look),
        }
    }

    fn write_structure(&mut self, structure: &'a Element, around: &Around, line: &mut Line) -> Result<()> {
        // A link goes around the whole of it, and not around each part.
        let (outer, within) = (take(&mut self.links.open_fields), Around { link: None, ..around.clone() });
        let mut parts = Vec::new();
        for part in seen(structure) {
            let mut own = Line::default();
            if equation::is_structure(&part.name) {
                self.write_structure(part, &within, &mut own)?;
            } else {
                self.write(part, &within, &mut own)?;
            }
            let text = own.finish()?;
            self.count(&text)?;
            parts.push((part.name.as_str(), text));
        }
        self.links.open_fields = outer;
        // One that was deleted leaves its frame behind.
        if parts.iter().any(|(_, text)| !text.is_empty()) {
            let push = if structure.name == "f" { Line::push_fraction } else { Line::push };
            push(line, &equation::write(structure, &parts), self.look(around));
        }
        Ok(())
    }
}
