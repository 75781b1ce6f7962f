use serde::Serialize;
use ts_rs::TS;

/// Data laid out for people who do not read JSON. All of it is plain text, never markup.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shown {
    /// `null`, or an empty text, list or object. `raw` says which, as JSON.
    Empty {
        raw: String,
    },
    Text {
        text: String,
    },
    Flag {
        on: bool,
    },
    List {
        items: Vec<Shown>,
    },
    Fields {
        fields: Vec<Field>,
    },
    /// A list of flat records. Each row has one cell per column.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// A `data:` address of a PNG, JPEG, GIF or WebP picture.
    Picture {
        source: String,
    },
    /// A `data:` address of a recording.
    Sound {
        source: String,
    },
    /// An `http` or `https` address, which opens in the system browser.
    Link {
        url: String,
        name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Field {
    /// For people: "Item ID".
    pub label: String,
    /// As it is on the wire: "itemId".
    pub name: String,
    pub value: Shown,
}
