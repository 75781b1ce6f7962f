//! The workspace's files as text with `\n` line ends, whatever an editor saved them as.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use docket_protocol::Problem;
use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};

use crate::problems;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub max_kilobytes: usize,
}

pub const CONNECTIONS: File = File { name: "mcp.json", max_kilobytes: 1024 };
pub const SETTINGS: File = File { name: "docket.toml", max_kilobytes: 1024 };
pub const VARIABLES: File = File { name: ".env", max_kilobytes: 256 };
pub const INSTRUCTIONS: File = File { name: "instructions.md", max_kilobytes: 256 };
pub const ALL: [File; 4] = [CONNECTIONS, SETTINGS, VARIABLES, INSTRUCTIONS];

#[derive(Default)]
pub struct Contents {
    pub text: String,
    crlf: bool,
    byte_order_mark: bool,
}

impl File<'_> {
    /// A file that is not there reads as empty.
    pub fn read(self, root: &Path) -> Result<Contents, Problem> {
        let bytes = match self.bytes(root) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Contents::default()),
            other => other.map_err(|error| problems::unreadable(self, &error))?,
        };
        self.check_size(bytes.len())?;
        let (text, _, malformed) = UTF_8.decode(&bytes);
        // NULs are valid UTF-8, and are what UTF-16 without its mark looks like.
        if let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
            return Err(problems::not_text(self, line_at(&text, at)));
        }
        Ok(Contents {
            crlf: text.contains("\r\n"),
            byte_order_mark: Encoding::for_bom(&bytes).is_some(),
            text: with_plain_line_ends(&text),
        })
    }

    /// Reads at most one byte past the limit.
    pub fn bytes(self, root: &Path) -> io::Result<Vec<u8>> {
        let path = root.join(self.name);
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(self.max_kilobytes as u64 * 1024 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes UTF-8, with the line ends and byte-order mark that the file had `before`.
    pub fn write(self, root: &Path, text: &str, before: &Contents) -> Result<(), Problem> {
        let mut text = with_plain_line_ends(text);
        if let Some(at) = text.find('\0') {
            return Err(problems::not_saved_as_text(self, line_at(&text, at)));
        }
        if before.crlf {
            text = text.replace('\n', "\r\n");
        }
        if before.byte_order_mark {
            text.insert(0, '\u{feff}');
        }
        self.check_size(text.len())?;
        replace(&root.join(self.name), text.as_bytes()).map_err(|error| problems::unwritable(self, &error))
    }

    pub fn check_size(self, bytes: usize) -> Result<(), Problem> {
        if bytes > self.max_kilobytes * 1024 { Err(problems::too_large(self)) } else { Ok(()) }
    }
}

/// Swaps the whole file at once, so that neither a reader nor a crash finds half of it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = if path.is_symlink() { dunce::canonicalize(path)? } else { path.to_owned() };
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    if let Ok(old) = fs::metadata(&path) {
        // A rename would get past the read-only flag.
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    // Unlike `persist`, this rename also works on Windows while a reader has the old file open.
    let draft = new.into_temp_path().keep()?;
    fs::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Stands for a text from anywhere in a file's name.
pub fn digest(text: &str) -> String {
    Sha256::digest(text)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

pub fn column_at(text: &str, offset: usize) -> usize {
    1 + text[..text.floor_char_boundary(offset)].chars().rev().take_while(|&c| c != '\n').count()
}
