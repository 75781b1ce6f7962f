//! Where a link leads. It is an element that names an address of its part, or a `HYPERLINK` field.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::rc::Rc;

use crate::attachments::xml::Element;

/// One with no address leads within the document, and is only its words.
pub struct Link {
    address: Rc<str>,
    anchor: String,
}

/// As Markdown has it between round brackets.
impl Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut whole = self.address.to_string();
        if !self.anchor.is_empty() && !whole.ends_with(&format!("#{}", self.anchor)) {
            whole = format!("{whole}#{}", self.anchor);
        }
        let would_be_cut = whole.contains(' ') || whole.matches('(').count() != whole.matches(')').count();
        if would_be_cut { write!(out, "<{whole}>") } else { out.write_str(&whole) }
    }
}

/// A field is spread over runs, and even paragraphs: its beginning, its instruction, a separator, its words, its end.
pub struct Field {
    instruction: String,
    /// Its own, or that of a field around it.
    link: Option<Rc<Link>>,
}

#[derive(Default)]
pub struct Links {
    addresses: HashMap<String, Rc<str>>,
    pub open_fields: Vec<Field>,
}

impl Links {
    pub fn new(addresses: HashMap<String, String>) -> Self {
        Self { addresses: addresses.into_iter().map(|(id, it)| (id, it.into())).collect(), open_fields: Vec::new() }
    }

    pub fn of(&self, element: &Element) -> Option<Rc<Link>> {
        if let Some(instruction) = element.attribute("instr") {
            return instructed(instruction);
        }
        let address = self.addresses.get(element.attribute("id")?)?.clone();
        Some(Rc::new(Link { address, anchor: element.attribute("anchor").unwrap_or_default().to_owned() }))
    }

    pub fn of_open_field(&self) -> Option<Rc<Link>> {
        self.open_fields.last()?.link.clone()
    }

    /// Takes in a `fldChar` or an `instrText`.
    pub fn follow_field(&mut self, part: &Element) {
        match (part.attribute("fldCharType"), self.open_fields.last_mut()) {
            (Some("begin"), _) => {
                self.open_fields.push(Field { instruction: String::new(), link: self.of_open_field() });
            }
            (Some("separate"), Some(field)) => {
                field.link = instructed(&std::mem::take(&mut field.instruction)).or(field.link.take());
            }
            (Some("end"), _) => drop(self.open_fields.pop()),
            (None, Some(field)) => field.instruction += &part.text,
            _ => {}
        }
    }
}

/// From `HYPERLINK "address" \l "anchor" \o "tip"`.
fn instructed(instruction: &str) -> Option<Rc<Link>> {
    let mut terms = terms(instruction);
    terms.next().filter(|name| name.eq_ignore_ascii_case("HYPERLINK"))?;
    let (mut address, mut anchor) = (None, None);
    while let Some(term) = terms.next() {
        match term.to_lowercase().as_str() {
            r"\l" => anchor = terms.next(),
            r"\o" | r"\t" | r"\*" => drop(terms.next()),
            r"\h" | r"\m" | r"\n" => {}
            _ => address = address.or(Some(term)),
        }
    }
    Some(Rc::new(Link { address: address.filter(|it| !it.is_empty())?.into(), anchor: anchor.unwrap_or_default() }))
}

fn terms(instruction: &str) -> impl Iterator<Item = String> {
    let mut letters = instruction.chars().peekable();
    std::iter::from_fn(move || {
        while letters.next_if(|it| it.is_whitespace()).is_some() {}
        letters.peek()?;
        let (is_quoted, mut term) = (letters.next_if_eq(&'"').is_some(), String::new());
        while let Some(letter) = letters.next_if(|it| *it != '"' && (is_quoted || !it.is_whitespace())) {
            term.push(letters.next_if(|next| letter == '\\' && matches!(next, '\\' | '"')).unwrap_or(letter));
        }
        letters.next_if(|_| is_quoted);
        Some(term)
    })
}
