//! The text of a PDF, page by page.
//!
//! `lopdf` parses the file and decodes its fonts. Its own extractor ignores where letters stand, so words run together
//! or fall apart, and it passes over nested drawings. That part is done here.

mod font;
mod lines;
mod pen;

use lopdf::{DecompressError, Dictionary, Document, Error, LoadOptions, Object, ObjectId, decode_text_string};

use self::pen::Pen;
use super::{Progress, Result, Unreadable, check_length};

/// Of one page, font or drawing.
const STREAM_BYTES: usize = 16 << 20;

impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        match error {
            Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => Self::UnpacksTooLarge,
            Error::InvalidPassword | Error::Decryption(_) | Error::UnsupportedSecurityHandler(_) => Self::Password,
            other => Self::damaged(other),
        }
    }
}

pub fn read(bytes: &[u8], progress: Progress) -> Result<String> {
    let document = Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(STREAM_BYTES))?;
    // One that opens with no password has been decrypted by now.
    if document.is_encrypted() && !document.was_encrypted() {
        return Err(Unreadable::Password);
    }
    let pages: Vec<ObjectId> = document.page_iter().collect();
    let (mut pen, mut text, mut has_words) = (Pen::new(&document), String::new(), false);
    let mut why_none = if pages.is_empty() { Unreadable::damaged("It has no pages.") } else { Unreadable::Scanned };
    for (index, &page) in pages.iter().enumerate() {
        progress(index as f64 / pages.len() as f64);
        let words = pen.page(page).map(|words| words + &form_fields(&document, page));
        let note = "[Docket could not read the text of this page.]";
        let words = match &words {
            Err(Unreadable::UnpacksTooLarge | Unreadable::TooMuchText) => return words,
            Err(error) => {
                why_none = Unreadable::damaged(format_args!("Page {}: {error:?}", index + 1));
                note
            }
            Ok(words) if words.trim().is_empty() => "[This page has no text. It may be a picture or a scan.]",
            Ok(words) if is_garbled(words) => {
                why_none = Unreadable::NoLetters;
                note
            }
            Ok(words) => {
                has_words = true;
                words.trim()
            }
        };
        text += &format!("[Page {}]\n{words}\n\n", index + 1);
        check_length(text.len())?;
    }
    if has_words { Ok(text) } else { Err(why_none) }
}

/// A few unknown signs, such as bullets, leave a page readable.
fn is_garbled(words: &str) -> bool {
    words.matches(char::REPLACEMENT_CHARACTER).count() * 4 > words.chars().count()
}

/// What was typed into a form is not part of its page.
fn form_fields(document: &Document, page: ObjectId) -> String {
    let text = |widget: &Dictionary, key: &[u8]| {
        let inherited = || dictionary(document, widget, b"Parent")?.get_deref(key, document).ok();
        match widget.get_deref(key, document).ok().or_else(inherited)? {
            Object::Name(choice) => Some(String::from_utf8_lossy(choice).into_owned()),
            other => decode_text_string(other).ok().filter(|text| !text.is_empty()),
        }
    };
    let line = |widget: &Dictionary| Some(format!("\n{}: {}", text(widget, b"T")?, text(widget, b"V")?));
    let mut lines: Vec<_> = document.get_page_annotations(page).into_iter().flatten().filter_map(line).collect();
    lines.dedup();
    lines.concat()
}

fn dictionary<'a>(document: &'a Document, holder: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    holder.get_deref(key, document).and_then(Object::as_dict).ok()
}

fn numbers(objects: &[Object]) -> Vec<f32> {
    objects.iter().filter_map(|object| object.as_float().ok()).collect()
}
