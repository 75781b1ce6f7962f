//! A sample tool: its schema beside the function that runs it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// The result as JSON, or the text of a tool error.
pub type Answer = Result<Value, String>;

pub struct Tool<Data> {
    pub name: &'static str,
    pub title: Option<&'static str>,
    pub description: &'static str,
    pub run: Run<Data>,
    properties: Map<String, Value>,
    required: Vec<&'static str>,
}

pub enum Run<Data> {
    Read(fn(&Data, &Arguments) -> Answer),
    Write(fn(&mut Data, &Arguments) -> Answer),
}

impl<Data> Tool<Data> {
    pub fn read(name: &'static str, description: &'static str, run: fn(&Data, &Arguments) -> Answer) -> Self {
        Self { name, title: None, description, run: Run::Read(run), properties: Map::new(), required: Vec::new() }
    }

    pub fn write(name: &'static str, description: &'static str, run: fn(&mut Data, &Arguments) -> Answer) -> Self {
        Self { name, title: None, description, run: Run::Write(run), properties: Map::new(), required: Vec::new() }
    }

    /// For a tool whose name does not read as words.
    pub fn titled(self, title: &'static str) -> Self {
        Self { title: Some(title), ..self }
    }

    pub fn required(mut self, name: &'static str, schema: Value) -> Self {
        self.required.push(name);
        self.optional(name, schema)
    }

    pub fn optional(mut self, name: &'static str, schema: Value) -> Self {
        self.properties.insert(name.into(), schema);
        self
    }

    pub fn schema(&self) -> Value {
        json!({ "type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false })
    }
}

pub fn text(description: &str) -> Value {
    json!({ "type": "string", "minLength": 1, "description": description })
}

pub fn one_of(values: &[&str]) -> Value {
    json!({ "type": "string", "enum": values })
}

/// Arguments that have passed the tool's schema.
pub struct Arguments(pub Value);

impl Arguments {
    pub fn text(&self, name: &str) -> &str {
        self.optional(name).unwrap_or_default()
    }

    pub fn optional(&self, name: &str) -> Option<&str> {
        self.0[name].as_str()
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.0[name].as_array().map_or(&[], Vec::as_slice)
    }
}

/// The test that every search here uses.
pub fn mentions(text: &str, query: &str) -> bool {
    text.to_lowercase().contains(&query.trim().to_lowercase())
}

pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// The `[[record]]` tables of a file of sample data.
pub fn records<T: DeserializeOwned>(file: &str) -> Vec<T> {
    #[derive(Deserialize)]
    struct File<T> {
        record: Vec<T>,
    }
    toml_edit::de::from_str::<File<T>>(file).expect("embedded sample data").record
}
