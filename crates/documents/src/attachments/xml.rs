//! An XML part as a tree. Names come without their prefixes.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Result, Unreadable};

/// Walking a deeper tree could overflow the stack.
const DEEPEST: usize = 120;

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn parse(xml: &str) -> Result<Self> {
        let (mut reader, mut open) = (Reader::from_str(xml), Vec::<Self>::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            match (reader.read_event().map_err(Unreadable::damaged)?, open.as_mut_slice()) {
                (Event::Start(_), above) if above.len() == DEEPEST => return Err(Unreadable::UnpacksTooLarge),
                (Event::Start(tag), _) => open.push(Self::from_tag(&tag)?),
                (Event::End(_), [root]) => return Ok(std::mem::take(root)),
                (Event::End(_), [.., parent, child]) => {
                    child.children.shrink_to_fit();
                    parent.children.push(std::mem::take(child));
                    open.pop();
                }
                (Event::Text(text), [.., element]) => element.text += &text,
                (Event::CData(text), [.., element]) => element.text += &text,
                (Event::GeneralRef(name), [.., element]) => {
                    element.text += &unescape(&format!("&{};", &*name)).map_err(Unreadable::damaged)?;
                }
                (Event::Eof, _) => return Err(Unreadable::damaged("A part of it ends too soon.")),
                _ => {}
            }
        }
    }

    fn from_tag(tag: &BytesStart) -> Result<Self> {
        let mut element = Self { name: tag.local_name().into_inner().to_owned(), ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(Unreadable::damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(Unreadable::damaged)?;
            element.attributes.push((attribute.key.local_name().into_inner().to_owned(), value.into_owned()));
        }
        Ok(element)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// The element that these names lead to, one level each.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |element, name| element.children.iter().find(|child| child.name == *name))
    }

    /// The `val` of that element, which is how Word states most things.
    pub fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.attribute("val")
    }

    pub fn number(&self, path: &[&str]) -> Option<usize> {
        self.value(path)?.parse().ok()
    }

    /// A setting is on if it is there, unless it says otherwise.
    pub fn flag(&self, path: &[&str]) -> Option<bool> {
        self.at(path).map(|it| !matches!(it.attribute("val"), Some("0" | "false" | "off")))
    }

    /// The children of this name, by one of their attributes.
    pub fn index<'a>(&'a self, name: &str, key: &str) -> std::collections::HashMap<&'a str, &'a Self> {
        let named = self.children.iter().filter(|child| child.name == name);
        named.filter_map(|child| Some((child.attribute(key)?, child))).collect()
    }
}
