//! Other names for a tool's fields where Messages refuses their own, such as `$filter` or `page[size]`.
//!
//! One such field would fail every request. Only the top level is checked, and the other names never leave this format.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use crate::{Call, ToolSpec};

const LONGEST: usize = 64;
/// Leaves room for a number.
const LONGEST_STEM: usize = 56;

fn is_legal(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.-".contains(c)
}

/// From one name of a field to the other.
#[derive(Default)]
pub struct Renaming(HashMap<String, String>);

impl Renaming {
    /// From the tool's own names to those that are sent.
    pub fn of(tool: &ToolSpec) -> Self {
        let names = || tool.schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let mut refused = names().filter(|name| !(1..=LONGEST).contains(&name.len()) || !name.chars().all(is_legal));
        let Some(first) = refused.next() else { return Self::default() };
        let (mut taken, mut number): (HashSet<String>, usize) = (names().cloned().collect(), 1);
        let rename = |name: &String| {
            let stem: String = name.chars().take(LONGEST_STEM).map(|c| if is_legal(c) { c } else { '_' }).collect();
            let mut other = stem.clone();
            while other.is_empty() || !taken.insert(other.clone()) {
                number += 1;
                other = format!("{stem}_{number}");
            }
            (name.clone(), other)
        };
        Self([first].into_iter().chain(refused).map(rename).collect())
    }

    /// For a tool that is not on offer, nothing is renamed.
    pub fn for_call(call: &Call, tools: &[ToolSpec]) -> Self {
        tools.iter().find(|tool| tool.name == call.name).map(Self::of).unwrap_or_default()
    }

    pub fn keys(&self, fields: &mut Value) {
        if let Some(fields) = fields.as_object_mut().filter(|_| !self.0.is_empty()) {
            let renamed = |(name, value): (String, Value)| (self.0.get(&name).cloned().unwrap_or(name), value);
            *fields = std::mem::take(fields).into_iter().map(renamed).collect();
        }
    }

    pub fn schema(&self, mut schema: Value) -> Value {
        self.keys(&mut schema["properties"]);
        for name in schema.get_mut("required").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(other) = name.as_str().and_then(|name| self.0.get(name)) {
                *name = other.as_str().into();
            }
        }
        schema
    }
}

/// Gives the arguments of the model's calls the tools' own names.
pub fn restore(calls: &mut [Call], tools: &[ToolSpec]) {
    for call in calls {
        let back = Renaming(Renaming::for_call(call, tools).0.into_iter().map(|(own, sent)| (sent, own)).collect());
        if !back.0.is_empty()
            && let Ok(mut arguments) = serde_json::from_str::<Value>(&call.arguments)
        {
            back.keys(&mut arguments);
            call.arguments = arguments.to_string();
        }
    }
}
