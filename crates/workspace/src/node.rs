//! One tree for JSON and TOML that remembers where each value stands, so that both files forgive
//! the same slips and name the line of the same faults.

use std::collections::BTreeMap;
use std::ops::Range;

use docket_protocol::Problem;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use toml_edit::{Document, Item, Key, TableLike};

use crate::file::File;
use crate::problems::{self, Fault};

pub struct Node {
    /// The name it has in its parent. The items of a list go by the list's.
    pub key: String,
    pub offset: usize,
    value: Value,
}

enum Value {
    Absent,
    Flag(bool),
    /// Dates too: `api_version = 2024-10-21` is often left unquoted.
    Text(String),
    /// It passes for text, since a port is often left unquoted.
    Number(String),
    List(Vec<Node>),
    Group(Vec<Node>),
}

/// A fault, and the byte of the file at which it stands.
pub struct Flaw {
    pub offset: usize,
    pub fault: Fault,
}

pub type Checked<T> = Result<T, Flaw>;

/// `readOnly`, `read_only` and `ReadOnly` are one key. Ignoring a misspelt `Disabled` would not be safe.
pub fn same_key(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').map(|c| c.to_ascii_lowercase())
}

/// Enough of a list's key to name it. Every item holds a copy.
fn item_key(key: &str) -> &str {
    &key[..key.floor_char_boundary(40)]
}

/// How a file spells this choice.
pub fn word_for<T: PartialEq>(choices: &[(&'static str, T)], choice: T) -> Option<&'static str> {
    choices.iter().find(|(_, other)| *other == choice).map(|(word, _)| *word)
}

pub fn start(span: Option<Range<usize>>) -> usize {
    span.map_or(0, |span| span.start)
}

pub fn at_most<'a>(nodes: &'a [Node], key: &'static str, most: usize) -> Checked<&'a [Node]> {
    nodes.get(most).map_or(Ok(nodes), |surplus| Err(surplus.flaw(Fault::TooMany(key, most))))
}

impl Node {
    /// `None` for a file with nothing but comments.
    pub fn parse_json(file: File, text: &str) -> Result<Option<Self>, Problem> {
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())
            .map_err(|error| problems::broken_syntax(file, text, error.range().start, error.kind()))?;
        Ok(parsed.value.map(|json| Self::from_json(file.name, &json)))
    }

    pub fn parse_toml(file: File, text: &str) -> Result<Self, Problem> {
        // The error's own display quotes the line, which may hold a key.
        let document = Document::parse(text)
            .map_err(|error| problems::broken_syntax(file, text, start(error.span()), error.message()))?;
        Ok(Self::from_toml(file.name, 0, document.as_item()))
    }

    fn from_json(key: &str, json: &ast::Value) -> Self {
        let value = match json {
            ast::Value::NullKeyword(_) => Value::Absent,
            ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
            ast::Value::StringLit(text) => Value::Text(text.value.to_string()),
            ast::Value::NumberLit(number) => Value::Number(number.value.to_owned()),
            ast::Value::Array(list) => {
                Value::List(list.elements.iter().map(|item| Self::from_json(item_key(key), item)).collect())
            }
            ast::Value::Object(group) => Value::Group(
                group.properties.iter().map(|member| Self::from_json(member.name.as_str(), &member.value)).collect(),
            ),
        };
        Self { key: key.to_owned(), offset: json.start(), value }
    }

    fn from_toml(key: &str, offset: usize, item: &Item) -> Self {
        match item {
            Item::None => Self { key: key.to_owned(), offset, value: Value::Absent },
            Item::Value(value) => Self::from_toml_value(key, offset, value),
            Item::Table(table) => Self::from_toml_table(key, offset, table),
            Item::ArrayOfTables(tables) => {
                let items = tables.iter().map(|table| Self::from_toml_table(item_key(key), start(table.span()), table));
                Self { key: key.to_owned(), offset, value: Value::List(items.collect()) }
            }
        }
    }

    fn from_toml_table(key: &str, offset: usize, table: &dyn TableLike) -> Self {
        let members =
            table.iter().map(|(key, item)| Self::from_toml(key, start(table.key(key).and_then(Key::span)), item));
        Self { key: key.to_owned(), offset, value: Value::Group(members.collect()) }
    }

    fn from_toml_value(key: &str, offset: usize, toml: &toml_edit::Value) -> Self {
        use toml_edit::Value as Toml;
        let value = match toml {
            Toml::Boolean(flag) => Value::Flag(*flag.value()),
            Toml::String(text) => Value::Text(text.value().clone()),
            Toml::Integer(number) => Value::Number(number.value().to_string()),
            Toml::Float(number) => Value::Number(number.value().to_string()),
            Toml::Datetime(date) => Value::Text(date.value().to_string()),
            Toml::Array(list) => Value::List(
                list.iter().map(|item| Self::from_toml_value(item_key(key), start(item.span()), item)).collect(),
            ),
            Toml::InlineTable(table) => return Self::from_toml_table(key, offset, table),
        };
        Self { key: key.to_owned(), offset, value }
    }

    pub fn flaw(&self, fault: Fault) -> Flaw {
        Flaw { offset: self.offset, fault }
    }

    pub fn is_group(&self) -> bool {
        matches!(self.value, Value::Group(_))
    }

    pub fn members(&self) -> Checked<&[Node]> {
        match &self.value {
            Value::Group(members) => Ok(members),
            _ => Err(self.flaw(Fault::NotAGroup(self.key.clone()))),
        }
    }

    /// A lone value counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Refuses any other key, which may be a misspelling of one of these.
    pub fn only(&self, keys: &[&'static str]) -> Checked<()> {
        match self.members()?.iter().find(|member| !keys.iter().any(|key| same_key(key, &member.key))) {
            Some(other) => Err(other.flaw(Fault::UnknownKey(other.key.clone(), keys.to_vec()))),
            None => Ok(()),
        }
    }

    /// Refuses a key that is a slip of the fingers away from one of these. Any other may be another app's.
    pub fn not_misspelt(&self, keys: &[&'static str]) -> Checked<()> {
        let plain = |key: &str| letters(key).collect::<String>();
        for member in self.members()?.iter().filter(|it| !keys.iter().any(|key| same_key(key, &it.key))) {
            let typed = plain(item_key(&member.key));
            let is_near = |key: &&&str| strsim::osa_distance(&plain(key), &typed) <= if key.len() < 7 { 1 } else { 2 };
            // A longer word, such as `timeoutMs`, is a key of its own.
            if let Some(meant) = keys.iter().filter(|key| typed.len() <= key.len() + 1).find(is_near) {
                return Err(member.flaw(Fault::Misspelt(member.key.clone(), meant)));
            }
        }
        Ok(())
    }

    pub fn member(&self, key: &str) -> Checked<Option<&Node>> {
        let mut found = self.members()?.iter().filter(|member| same_key(&member.key, key));
        let first = found.next();
        if let Some(second) = found.next() {
            return Err(second.flaw(Fault::Repeated(key.to_owned())));
        }
        Ok(first)
    }

    /// `null` and an empty text count as absent.
    pub fn get(&self, key: &str) -> Checked<Option<&Node>> {
        Ok(self.member(key)?.filter(|member| match &member.value {
            Value::Absent => false,
            Value::Text(text) => !text.trim().is_empty(),
            _ => true,
        }))
    }

    pub fn optional<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Node) -> Checked<T>) -> Checked<Option<T>> {
        self.get(key)?.map(read).transpose()
    }

    pub fn required<T>(&self, key: &'static str, read: impl FnOnce(&Node) -> Checked<T>) -> Checked<T> {
        self.optional(key, read)?.ok_or_else(|| self.flaw(Fault::Missing(key)))
    }

    pub fn text(&self) -> Checked<String> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Ok(text.trim().to_owned()),
            _ => Err(self.flaw(Fault::NotText(self.key.clone()))),
        }
    }

    /// For what is handed on to a program: spaces stay.
    pub fn verbatim(&self) -> Checked<String> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Ok(text.clone()),
            Value::Flag(flag) => Ok(flag.to_string()),
            _ => Err(self.flaw(Fault::NotText(self.key.clone()))),
        }
    }

    pub fn texts(&self) -> Checked<Vec<String>> {
        self.items().iter().map(Node::text).collect()
    }

    pub fn pairs(&self) -> Checked<BTreeMap<String, String>> {
        let mut pairs = BTreeMap::new();
        for member in self.members()? {
            if pairs.insert(member.key.trim().to_owned(), member.verbatim()?).is_some() {
                return Err(member.flaw(Fault::Repeated(member.key.clone())));
            }
        }
        Ok(pairs)
    }

    pub fn json(&self) -> serde_json::Value {
        match &self.value {
            Value::Absent => serde_json::Value::Null,
            Value::Flag(flag) => (*flag).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Number(number) => number.parse().unwrap_or_else(|_| number.as_str().into()),
            Value::List(items) => items.iter().map(Node::json).collect(),
            Value::Group(members) => members.iter().map(|member| (member.key.as_str(), member.json())).collect(),
        }
    }

    pub fn flag(&self) -> Checked<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    pub fn choice<T: Copy>(&self, choices: &[(&'static str, T)]) -> Checked<T> {
        let word = self.verbatim().unwrap_or_default();
        choices.iter().find(|(name, _)| same_key(name, &word)).map(|(_, choice)| *choice).ok_or_else(|| {
            self.flaw(Fault::NotOneOf(self.key.clone(), choices.iter().map(|(name, _)| *name).collect()))
        })
    }

    pub fn number(&self, least: f64, most: f64) -> Checked<f64> {
        let number = self.text().ok().and_then(|text| text.parse().ok());
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.flaw(Fault::OutOfRange(self.key.clone(), least, most)))
    }
}
