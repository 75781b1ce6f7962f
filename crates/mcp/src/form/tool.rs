//! The form for a tool's arguments. Unlike a server's own form it may nest, and it is the gate that checks the values.

use docket_protocol::{FormField, Input};
use serde_json::Value;

use super::schema::{kind, list, plain};
use super::{Field, shown};

const MAX_FIELDS: usize = 500;
const MAX_DEPTH: usize = 6;

pub fn tool_fields(schema: &Value) -> Vec<FormField> {
    let mut room = MAX_FIELDS;
    members(schema, schema, &mut room, MAX_DEPTH)
}

/// `room` and `depth` end a schema that refers to itself.
fn members(schema: &Value, root: &Value, room: &mut usize, depth: usize) -> Vec<FormField> {
    let member = |(name, property): (&String, &Value)| {
        let required = list(&schema["required"]).iter().any(|it| it == name);
        nested(name, plain(property, root), required, root, room, depth)
    };
    schema["properties"].as_object().into_iter().flatten().filter_map(member).collect()
}

fn nested(
    name: &str,
    schema: Value,
    required: bool,
    root: &Value,
    room: &mut usize,
    depth: usize,
) -> Option<FormField> {
    let depth = depth.checked_sub(1)?;
    *room = room.checked_sub(1)?;
    if let Some(field) = Field::read(name, schema.clone(), required) {
        return Some(field.shown);
    }
    let input = match kind(&schema) {
        Some("array") => {
            Input::List { item: nested(name, plain(&schema["items"], root), true, root, room, depth)?.input.into() }
        }
        Some("object") | None if schema["properties"].as_object().is_some_and(|it| !it.is_empty()) => {
            Input::Group { fields: members(&schema, root, room, depth) }
        }
        Some("object") => Input::Pairs,
        _ => Input::Text { format: None },
    };
    Some(shown(name, &schema, required, input))
}
