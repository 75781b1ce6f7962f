//! The form for a tool, and for the fields of a record.

use docket_documents::label;
use docket_gate::Listed;
use docket_gate::record::{Editor, fields};
use docket_mcp::tool_fields;
use docket_protocol::{FormField, Input};
use serde_json::Value;

/// A schema's names become labels where it has no titles.
fn labelled(mut field: FormField) -> FormField {
    fn label_within(input: &mut Input) {
        match input {
            Input::List { item } => label_within(item),
            Input::Group { fields } => *fields = std::mem::take(fields).into_iter().map(labelled).collect(),
            _ => {}
        }
    }
    if field.label == field.name {
        field.label = label(&field.name);
    }
    label_within(&mut field.input);
    field
}

pub(super) fn form_of(listed: &Listed) -> Vec<FormField> {
    tool_fields(&listed.schema()).into_iter().map(labelled).collect()
}

/// The record's fields that its tool takes, each with its value.
pub(crate) fn edit_form(editor: &Editor, record: &Value) -> Vec<FormField> {
    let Some(held) = fields(&editor.recipe, record).filter(|_| editor.takes_a_form()) else { return Vec::new() };
    let mut taken = form_of(&editor.listed);
    taken.retain(|field| !editor.recipe.key.values().any(|key| *key == field.name));
    if let Some(holder) = &editor.recipe.values {
        taken = match taken.into_iter().find(|field| field.name == *holder).map(|field| field.input) {
            Some(Input::Group { fields }) => fields,
            _ => held.iter().filter_map(|(name, value)| guessed(name, value)).collect(),
        };
    }
    let with_value = |field: FormField| {
        let value = held.get(&field.name)?;
        Some(FormField { default: Some(value.clone()).filter(|it| !it.is_null()), required: false, ..field })
    };
    taken.into_iter().filter_map(with_value).collect()
}

/// For a tool that takes any fields. Those that start with `__` are the service's own.
fn guessed(name: &str, value: &Value) -> Option<FormField> {
    let input = match value {
        _ if name.starts_with("__") => return None,
        Value::String(_) | Value::Null => Input::Text { format: None },
        Value::Number(_) => Input::Number { whole: false, minimum: None, maximum: None },
        Value::Bool(_) => Input::Flag,
        Value::Array(_) | Value::Object(_) => return None,
    };
    let (name, label) = (name.to_owned(), label(name));
    Some(FormField { name, label, description: String::new(), required: false, default: None, input })
}
