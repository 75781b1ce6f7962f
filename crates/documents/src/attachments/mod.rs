//! Turns a person's file into what a model can take: a picture with no metadata, or text.
//!
//! A file's first bytes say what it is. Its name only helps to word a refusal.

mod archive;
mod pdf;
mod picture;
mod sheets;
mod text;
mod unreadable;
mod word;
mod xml;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use docket_protocol::{Attachment, AttachmentBody, Problem, visible};
use image::ImageFormat;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use self::archive::Archive;
pub use self::unreadable::Unreadable;

const FILE_MEGABYTES: usize = 50;
const TEXT_MEGABYTES: usize = 5;
const UNPACKED_MEGABYTES: usize = 200;
const NAME_CHARACTERS: usize = 200;
/// Office's older container, in which it also wraps a file that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// Some programs put a few lines before a PDF's header.
const PDF_HEADER_WITHIN: usize = 1024;

/// Hears what share of the work is done.
pub type Progress<'a> = &'a mut dyn FnMut(f64);
type Result<T> = std::result::Result<T, Unreadable>;

/// A file that has yet to be read.
#[derive(Serialize, Deserialize)]
pub struct Incoming {
    name: String,
    content: Content,
}

#[derive(Serialize, Deserialize)]
enum Content {
    /// A `PathBuf` is serialised only if it is Unicode.
    Path(OsString),
    Base64(String),
}

impl Incoming {
    pub fn at(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Self { name, content: Content::Path(path.into()) }
    }

    pub fn bytes(name: String, bytes: Vec<u8>) -> Self {
        Self::base64(name, BASE64_STANDARD.encode(bytes))
    }

    pub fn base64(name: String, data: String) -> Self {
        Self { name, content: Content::Base64(data) }
    }

    pub fn name(&self) -> String {
        visible(&self.name.chars().take(NAME_CHARACTERS).collect::<String>())
    }

    /// A parser may crash, or take time and memory without end, so give it a process of its own.
    pub fn read(self, progress: Progress) -> std::result::Result<Attachment, Problem> {
        let name = self.name();
        let ending = Path::new(&self.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let bytes = match self.content {
            Content::Path(path) => load(path.as_ref()),
            Content::Base64(data) => BASE64_STANDARD.decode(data).map_err(Unreadable::damaged),
        };
        match bytes.and_then(|bytes| convert(&bytes, &ending, progress)) {
            Ok(body) => Ok(Attachment { name, body }),
            Err(unreadable) => Err(unreadable.problem(&name)),
        }
    }
}

fn load(path: &Path) -> Result<Vec<u8>> {
    let about = fs::metadata(path).map_err(Unreadable::NotOpened)?;
    // Opening a pipe would wait for ever.
    if !about.is_file() {
        return Err(Unreadable::NotAFile);
    }
    let (most, mut bytes) = ((FILE_MEGABYTES as u64) << 20, Vec::new());
    if about.len() > most {
        return Err(Unreadable::TooLarge);
    }
    File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)).map_err(Unreadable::NotOpened)?;
    Ok(bytes)
}

fn convert(bytes: &[u8], ending: &str, progress: Progress) -> Result<AttachmentBody> {
    if bytes.len() > FILE_MEGABYTES << 20 {
        return Err(Unreadable::TooLarge);
    }
    if let Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::Gif | ImageFormat::WebP)) =
        image::guess_format(bytes)
    {
        return picture::read(bytes, format, progress).map(AttachmentBody::Picture);
    }
    let has_pdf_header = || bytes.windows(5).take(PDF_HEADER_WITHIN).any(|start| start == b"%PDF-");
    let text = match bytes {
        [] => return Err(Unreadable::Empty),
        [_, _, _, _, b'f', b't', b'y', b'p', b'h' | b'm', b'e' | b'i' | b's', ..] => return Err(Unreadable::Heic),
        _ if bytes.starts_with(b"%PDF-") || ending == "pdf" && has_pdf_header() => pdf::read(bytes, progress)?,
        _ if bytes.starts_with(b"PK\x03\x04") => office(bytes, ending, progress)?,
        _ if bytes.starts_with(COMPOUND_FILE) => old_office(bytes, ending)?,
        _ if bytes.starts_with(br"{\rtf") => return Err(Unreadable::OldWord),
        _ => text::read(bytes, ending)?,
    };
    check_length(text.len())?;
    // A Mac may save “ö” as two characters. Copied into a page like that, no search would find it.
    let text: String = text.trim_end().nfc().collect();
    if text.is_empty() { Err(Unreadable::Empty) } else { Ok(AttachmentBody::Text { text }) }
}

fn office(bytes: &[u8], ending: &str, progress: Progress) -> Result<String> {
    let mut archive = Archive::open(bytes)?;
    match archive.main_part()? {
        Some(part) if part.starts_with("word/") => word::read(&mut archive, &part, progress),
        Some(part) if part.starts_with("xl/") && part.ends_with(".xml") => sheets::read(bytes, progress),
        _ => Err(Unreadable::by_ending(ending).unwrap_or(Unreadable::OtherKind)),
    }
}

fn old_office(bytes: &[u8], ending: &str) -> Result<String> {
    match ending {
        _ if sheets::has_password(bytes) => Err(Unreadable::Password),
        "doc" | "dot" | "docx" => Err(Unreadable::OldWord),
        "xls" | "xlt" | "xlsx" => sheets::read_old(bytes),
        _ => Err(Unreadable::by_ending(ending).unwrap_or(Unreadable::OtherKind)),
    }
}

fn check_length(text_bytes: usize) -> Result<()> {
    if text_bytes > TEXT_MEGABYTES << 20 { Err(Unreadable::TooMuchText) } else { Ok(()) }
}
