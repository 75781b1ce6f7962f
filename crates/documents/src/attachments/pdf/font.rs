//! Which letters a font's codes stand for, and how wide they are.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Encoding, Object};

use super::{STREAM_BYTES, dictionary, numbers};
use crate::attachments::Result;

/// In thousandths of the font's size. The fonts that every reader has come without widths.
const AVERAGE_WIDTH: f32 = 500.0;

pub struct Font<'a> {
    /// `None` where its codes are only the numbers of shapes.
    encoding: Option<Encoding<'a>>,
    pub code_bytes: usize,
    widths: HashMap<u32, f32>,
    usual_width: f32,
    unit: f32,
}

impl<'a> Font<'a> {
    pub fn new(document: &'a Document, font: &'a Dictionary) -> Result<Self> {
        let list = |holder: &'a Dictionary, key: &[u8]| -> &'a [Object] {
            holder.get_deref(key, document).and_then(Object::as_array).map_or(&[], Vec::as_slice)
        };
        let number = |holder: &Dictionary, key: &[u8]| holder.get_deref(key, document).and_then(Object::as_float).ok();
        let encoding = font.get_font_encoding_with_limit(document, STREAM_BYTES)?;
        let descendant =
            list(font, b"DescendantFonts").first().and_then(|it| document.dereference(it).ok()?.1.as_dict().ok());
        Ok(match descendant {
            Some(inner) => Self {
                encoding: Some(encoding)
                    .filter(|it| matches!(it, Encoding::UnicodeMapEncoding(_) | Encoding::SimpleEncoding(_))),
                code_bytes: 2,
                widths: ranged_widths(document, list(inner, b"W")),
                usual_width: number(inner, b"DW").unwrap_or(1000.0),
                unit: 0.001,
            },
            None => {
                let first = number(font, b"FirstChar").unwrap_or(0.0) as u8;
                let missing = dictionary(document, font, b"FontDescriptor").and_then(|it| number(it, b"MissingWidth"));
                Self {
                    encoding: Some(encoding),
                    code_bytes: 1,
                    widths: (u32::from(first)..).zip(numbers(list(font, b"Widths"))).collect(),
                    usual_width: missing.unwrap_or(AVERAGE_WIDTH),
                    unit: numbers(list(font, b"FontMatrix")).first().copied().unwrap_or(0.001),
                }
            }
        })
    }

    pub fn letters(&self, code: &[u8]) -> String {
        let letters = self.encoding.as_ref().and_then(|encoding| encoding.bytes_to_string(code).ok());
        let letters = letters.filter(|letters| !letters.is_empty() && !letters.contains('\0'));
        letters.unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into())
    }

    /// As a share of the font's size.
    pub fn width(&self, code: &[u8]) -> f32 {
        let code = code.iter().fold(0, |whole, &byte| whole << 8 | u32::from(byte));
        self.widths.get(&code).unwrap_or(&self.usual_width) * self.unit
    }

    pub fn has_widths(&self) -> bool {
        self.code_bytes == 2 || !self.widths.is_empty()
    }
}

/// Each entry is `first [width width …]` or `first last width`.
fn ranged_widths(document: &Document, entries: &[Object]) -> HashMap<u32, f32> {
    let mut widths = HashMap::new();
    let mut entries = entries.iter().filter_map(|entry| Some(document.dereference(entry).ok()?.1));
    let code = |entry: &Object| u32::from(entry.as_float().unwrap_or(0.0) as u16);
    // Codes ascend. Ranges that go back over each other would take time without end.
    let mut reached = 0;
    while let (Some(first), Some(second)) = (entries.next().map(code), entries.next()) {
        if let Ok(each) = second.as_array() {
            widths.extend((first..).zip(numbers(each)));
        } else if let Some(width) = entries.next().and_then(|width| width.as_float().ok()) {
            widths.extend((first.max(reached)..=code(second)).map(|code| (code, width)));
            reached = reached.max(code(second));
        }
    }
    widths
}
