//! The ZIP file around a Word or Excel document.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::Element;
use super::{Result, UNPACKED_MEGABYTES, Unreadable};

/// A part that is held as a tree takes about ten times its size in memory.
const TREE_MEGABYTES: u64 = 32;

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl From<ZipError> for Unreadable {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::Password,
            other => Self::damaged(other),
        }
    }
}

impl<'a> Archive<'a> {
    /// Unpacks it once into nothing, since the sizes that it states may be false.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (mut zip, mut room) = (ZipArchive::new(Cursor::new(bytes))?, (UNPACKED_MEGABYTES as u64) << 20);
        for index in 0..zip.len() {
            let part = zip.by_index(index)?;
            let size = match part.size() {
                stated if stated > room => stated,
                _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(Unreadable::damaged)?,
            };
            room = room.checked_sub(size).ok_or(Unreadable::UnpacksTooLarge)?;
        }
        Ok(Self(zip))
    }

    /// An empty element where there is no such part.
    pub fn tree(&mut self, name: &str) -> Result<Element> {
        let Some(index) = self.0.index_for_name(name) else { return Ok(Element::default()) };
        let (part, mut xml) = (self.0.by_index(index)?, Vec::new());
        let size = part.take((TREE_MEGABYTES << 20) + 1).read_to_end(&mut xml).map_err(Unreadable::damaged)?;
        if size as u64 > TREE_MEGABYTES << 20 {
            return Err(Unreadable::UnpacksTooLarge);
        }
        Element::parse(&encoding_rs::UTF_8.decode(&xml).0)
    }

    /// The part that holds the document itself. `None` for any other ZIP file.
    pub fn main_part(&mut self) -> Result<Option<String>> {
        let all = self.tree("_rels/.rels")?;
        let is_main = |it: &&Element| it.attribute("Type").is_some_and(|kind| kind.ends_with("/officeDocument"));
        let target = all.children.iter().find(is_main).and_then(|main| main.attribute("Target"));
        Ok(target.map(|target| target.trim_start_matches('/').to_owned()))
    }

    /// What a part's links lead to, by their ids.
    pub fn targets(&mut self, part: &str) -> Result<HashMap<String, String>> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let all = self.tree(&format!("{folder}/_rels/{file}.rels"))?;
        let target = |it: &Element| Some((it.attribute("Id")?.to_owned(), it.attribute("Target")?.to_owned()));
        Ok(all.children.iter().filter_map(target).collect())
    }
}
