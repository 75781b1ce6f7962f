//! A tool's result, laid out for reading. It is bounded, and says so wherever it leaves something out.

use docket_protocol::{Arguments, Content, Field, Shown, ToolOutput};
use serde_json::Value;

use crate::arguments::{distinct_labels, is_empty, spelt_out, spelt_out_name};
use crate::links::web_address;
use crate::parts::{Part, captioned, parsed, parts};
use crate::words;

const MAX_DEPTH: usize = 8;
/// Of the rows of a table, the items of a list and the fields of a record.
const MAX_ENTRIES: usize = 200;
const MAX_COLUMNS: usize = 12;
const MAX_TEXT_CHARACTERS: usize = 20_000;
const MAX_CELL_CHARACTERS: usize = 500;
const MAX_NAME_CHARACTERS: usize = 200;
const MAX_VALUES_IN_ALL: usize = 5_000;
const MAX_CHARACTERS_IN_ALL: usize = 200_000;
/// In base64, for all of a result's pictures and recordings together.
const MAX_MEDIA_BYTES: usize = 8 * 1024 * 1024;
/// Not SVG, which can hold scripts and load addresses.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const SOUND_TYPES: [&str; 10] = [
    "audio/wav",
    "audio/x-wav",
    "audio/wave",
    "audio/mpeg",
    "audio/mp3",
    "audio/mp4",
    "audio/aac",
    "audio/ogg",
    "audio/webm",
    "audio/flac",
];

pub fn show_output(output: &ToolOutput) -> Vec<Shown> {
    let mut room = Room { values: MAX_VALUES_IN_ALL, characters: MAX_CHARACTERS_IN_ALL, media_bytes: MAX_MEDIA_BYTES };
    let parts = parts(output);
    let (shown, cut) = room.fit(parts.iter(), |room, part| match part {
        Part::Data(value) => vec![room.value(value, 0)],
        Part::Other(content @ (Content::Text { text } | Content::Resource { text, .. })) => match captioned(content) {
            Some(("", value)) => vec![room.value(&value, 0)],
            Some((caption, value)) => vec![room.value(&caption.into(), 0), room.value(&value, 0)],
            None => vec![room.value(&text.as_str().into(), 0)],
        },
        Part::Other(Content::Media { mime_type, data }) => vec![room.media(mime_type, data)],
        Part::Other(Content::Link { uri, name }) => vec![room.link(uri, name)],
    });
    shown.into_iter().flatten().chain(cut.map(|text| Shown::Text { text })).collect()
}

/// What is left to spend on one result.
struct Room {
    values: usize,
    characters: usize,
    media_bytes: usize,
}

impl Room {
    /// Shows entries while there is room, and words a note on the rest.
    fn fit<T, U>(
        &mut self,
        entries: impl ExactSizeIterator<Item = T>,
        mut show: impl FnMut(&mut Self, T) -> U,
    ) -> (Vec<U>, Option<String>) {
        let count = entries.len();
        let mut shown = Vec::new();
        for entry in entries.take(MAX_ENTRIES) {
            if self.values == 0 || self.characters == 0 {
                break;
            }
            self.values -= 1;
            shown.push(show(self, entry));
        }
        let cut = (shown.len() < count).then(|| words::more(count - shown.len()));
        (shown, cut)
    }

    fn text(&mut self, text: &str, most: usize) -> String {
        let count = text.chars().count();
        self.characters = self.characters.saturating_sub(count.min(most));
        match text.char_indices().nth(most) {
            Some((end, _)) => spelt_out(&text[..end]) + &words::more_characters(count - most),
            None if text.trim().is_empty() => text.to_owned(),
            None => spelt_out(text),
        }
    }

    fn name(&mut self, name: &str) -> String {
        spelt_out_name(&self.text(name, MAX_NAME_CHARACTERS))
    }

    fn value(&mut self, value: &Value, depth: usize) -> Shown {
        match value {
            _ if is_empty(value) => Shown::Empty { raw: value.to_string() },
            Value::Bool(on) => Shown::Flag { on: *on },
            // Gateways put one service's JSON into a text of their own.
            Value::String(text) => match parsed(text).filter(|_| depth < MAX_DEPTH) {
                Some(inner) => self.value(&inner, depth + 1),
                None => Shown::Text { text: self.text(text, MAX_TEXT_CHARACTERS) },
            },
            Value::Array(_) | Value::Object(_) if depth == MAX_DEPTH => {
                Shown::Text { text: words::TOO_DEEP.to_owned() }
            }
            Value::Array(items) => match columns(items) {
                Some(columns) => self.table(&columns, items),
                None => self.list(items, depth),
            },
            Value::Object(object) => self.fields(object, depth),
            Value::Null | Value::Number(_) => Shown::Text { text: value.to_string() },
        }
    }

    fn list(&mut self, items: &[Value], depth: usize) -> Shown {
        let (mut items, cut) = self.fit(items.iter(), |room, item| room.value(item, depth + 1));
        items.extend(cut.map(|text| Shown::Text { text }));
        Shown::List { items }
    }

    fn fields(&mut self, object: &Arguments, depth: usize) -> Shown {
        let (pairs, cut) =
            self.fit(object.iter(), |room, (name, value)| (room.name(name), room.value(value, depth + 1)));
        let note = cut.map(|text| (words::ELLIPSIS.to_owned(), Shown::Text { text }));
        let (names, values): (Vec<_>, Vec<_>) = pairs.into_iter().chain(note).unzip();
        let field = |((label, name), value)| Field { label, name, value };
        Shown::Fields { fields: distinct_labels(&names).into_iter().zip(names).zip(values).map(field).collect() }
    }

    fn table(&mut self, columns: &[&str], records: &[Value]) -> Shown {
        let names: Vec<String> = columns.iter().map(|name| self.name(name)).collect();
        let (mut rows, cut) = self.fit(records.iter(), |room, record| -> Vec<String> {
            room.values = room.values.saturating_sub(columns.len());
            columns.iter().map(|&name| room.text(&cell(&record[name]), MAX_CELL_CHARACTERS)).collect()
        });
        if let Some(note) = cut {
            let mut row = vec![note];
            row.resize(columns.len(), String::new());
            rows.push(row);
        }
        Shown::Table { columns: distinct_labels(&names), rows }
    }

    fn media(&mut self, mime_type: &str, data: &str) -> Shown {
        let essence = mime_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let (is_picture, is_sound) = (PICTURE_TYPES.contains(&&*essence), SOUND_TYPES.contains(&&*essence));
        let is_base64 =
            || !data.is_empty() && data.bytes().all(|b| b.is_ascii_alphanumeric() || b"+/=\r\n".contains(&b));
        if !(is_picture || is_sound) || !is_base64() {
            let bytes = data.bytes().filter(|byte| !b"=\r\n".contains(byte)).count() * 3 / 4;
            return Shown::Text { text: words::not_shown(&self.name(mime_type), bytes) };
        }
        if data.len() > self.media_bytes {
            let text = if is_picture { words::PICTURE_TOO_LARGE } else { words::SOUND_TOO_LARGE };
            return Shown::Text { text: text.to_owned() };
        }
        self.media_bytes -= data.len();
        let source = format!("data:{essence};base64,{}", data.replace(['\r', '\n'], ""));
        if is_picture { Shown::Picture { source } } else { Shown::Sound { source } }
    }

    fn link(&mut self, uri: &str, name: &str) -> Shown {
        let name = Some(name.trim()).filter(|name| !name.is_empty() && *name != uri);
        match web_address(uri).filter(|url| url.len() <= MAX_TEXT_CHARACTERS) {
            Some(url) => {
                self.characters = self.characters.saturating_sub(url.len());
                Shown::Link { name: self.name(name.unwrap_or(&url)), url }
            }
            None => self.value(&name.map_or(uri.to_owned(), |name| format!("{name}: {uri}")).into(), 0),
        }
    }
}

/// The columns for these items, if they are flat records with few enough fields between them.
fn columns(items: &[Value]) -> Option<Vec<&str>> {
    let is_plain = |value: &Value| is_empty(value) || !(value.is_array() || value.is_object());
    let is_flat = |value: &Value| is_plain(value) || value.as_array().is_some_and(|list| list.iter().all(is_plain));
    let mut columns = Vec::new();
    for item in items.iter().take(MAX_ENTRIES) {
        for (name, value) in item.as_object()? {
            if !columns.contains(&name.as_str()) {
                columns.push(name.as_str());
            }
            if !is_flat(value) || columns.len() > MAX_COLUMNS {
                return None;
            }
        }
    }
    Some(columns).filter(|columns| !columns.is_empty())
}

fn cell(value: &Value) -> String {
    match value {
        _ if is_empty(value) => String::new(),
        Value::Bool(on) => words::yes_or_no(*on).to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}
