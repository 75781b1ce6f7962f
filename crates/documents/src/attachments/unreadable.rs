//! Why a file cannot be attached, and what to do about it.

use std::fmt::Display;
use std::io;

use docket_protocol::Problem;

use super::picture::MEGAPIXELS;
use super::{FILE_MEGABYTES, TEXT_MEGABYTES};

#[derive(Debug)]
pub enum Unreadable {
    NotOpened(io::Error),
    NotAFile,
    Empty,
    TooLarge,
    TooMuchText,
    TooManyPixels,
    UnpacksTooLarge,
    /// An `.xls` file, counting the empty cells between its corners.
    GridTooLarge,
    TooSlow,
    TooMuchMemory,
    Password,
    /// A document with pictures and no words.
    Scanned,
    /// A PDF whose fonts do not say which letters they draw.
    NoLetters,
    NotUtf8 {
        line: usize,
    },
    NotText {
        line: usize,
    },
    Heic,
    OtherPicture,
    OldWord,
    OtherSheet,
    Slides,
    Archive,
    OtherKind,
    /// With what the parser said.
    Damaged(String),
}

impl Unreadable {
    pub fn damaged(why: impl Display) -> Self {
        Self::Damaged(why.to_string())
    }

    /// For a file that is nothing Docket reads, where its name says what it should be.
    pub(super) fn by_ending(ending: &str) -> Option<Self> {
        Some(match ending {
            "pdf" | "docx" | "xlsx" | "xlsm" | "jpg" | "jpeg" | "png" | "gif" | "webp" => {
                Self::damaged(format_args!("It does not start as a .{ending} file does."))
            }
            "heic" | "heif" => Self::Heic,
            "bmp" | "tif" | "tiff" | "avif" | "dng" | "psd" => Self::OtherPicture,
            "odt" | "pages" => Self::OldWord,
            "ods" | "xlsb" | "numbers" => Self::OtherSheet,
            "ppt" | "pptx" | "odp" => Self::Slides,
            "zip" | "7z" | "rar" | "gz" => Self::Archive,
            _ => return None,
        })
    }

    pub fn problem(self, name: &str) -> Problem {
        let say = |what: &str, next_step: &str| Problem::setup(format!("“{name}” {what}."), next_step);
        let split = "Attach only the part that you need.";
        match self {
            Self::NotOpened(error) if error.kind() == io::ErrorKind::NotFound => {
                say("was not found", "Check where it is, and attach it again.")
            }
            Self::NotOpened(error) => {
                say("could not be opened", "Check that you may read it, and close it in other programs.")
                    .with_detail(error)
            }
            Self::NotAFile => say("is a folder, or something else that is not a file", "Attach the files one by one."),
            Self::Empty => say("is empty", "Check that it was saved, and attach it again."),
            Self::TooLarge => say(&format!("is larger than {FILE_MEGABYTES} MB"), split),
            Self::TooMuchText => say(&format!("holds more than {TEXT_MEGABYTES} MB of text"), split),
            Self::TooManyPixels => say(&format!("has more than {MEGAPIXELS} megapixels"), "Attach a smaller copy."),
            Self::UnpacksTooLarge => say("unpacks to more than Docket can read", split),
            Self::GridTooLarge => say(
                "has cells too far apart for Docket to read in this old format",
                "Open it, and save it as an Excel workbook (.xlsx).",
            ),
            Self::TooSlow => say("takes too long to read", split),
            Self::TooMuchMemory => say("takes too much memory to read", split),
            Self::Password => say("is protected by a password", "Open it, save a copy without one, and attach that."),
            Self::Scanned => say(
                "has no text in it, and may be a scan",
                "Attach its pages as photos or screenshots, or run text recognition (OCR) on it first.",
            ),
            Self::NoLetters => say(
                "draws its words in a way that cannot be read as text",
                "Attach the document that it was made from, or its pages as screenshots.",
            ),
            Self::NotUtf8 { line } => say(
                &format!("is not saved as UTF-8, so line {line} has characters that Docket cannot read"),
                "Save it again with the encoding UTF-8. In Excel, that is “CSV UTF-8”.",
            ),
            Self::NotText { line } => say(
                &format!("has a NUL character on line {line}, which is not text"),
                "Remove it, or export the file again with the encoding UTF-8.",
            ),
            Self::Heic => say(
                "is a HEIC photo, which Docket cannot read",
                "Export it as JPEG. On an iPhone, Settings > Camera > Formats > Most Compatible takes photos as JPEG.",
            ),
            Self::OtherPicture => say("is a kind of picture that Docket cannot read", "Save it as JPEG or PNG."),
            Self::OldWord => say(
                "is in a document format that Docket cannot read",
                "Open it, and save it as a Word document (.docx) or a PDF.",
            ),
            Self::OtherSheet => say(
                "is in a spreadsheet format that Docket cannot read",
                "Open it, and save it as an Excel workbook (.xlsx).",
            ),
            Self::Slides => say("is a presentation, which Docket cannot read", "Save it as a PDF."),
            Self::Archive => say("is an archive", "Unpack it, and attach the files in it."),
            Self::OtherKind => say(
                "is a kind of file that Docket cannot read",
                "Attach a photo, or a PDF, Word, Excel, CSV or text file.",
            ),
            Self::Damaged(why) => say(
                "is damaged, or is not what its name says",
                "Open it in the program that made it and save it again, or get a new copy.",
            )
            .with_detail(why),
        }
    }
}
