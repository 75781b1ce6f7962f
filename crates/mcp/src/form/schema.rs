//! Reads a JSON schema however its generator spelt it.

use std::collections::HashSet;

use docket_protocol::ChoiceOption;
use serde_json::Value;

/// Undoes two habits of schema generators: "this or null", and a reference within the form's own schema.
pub fn plain(property: &Value, root: &Value) -> Value {
    let resolved = |schema: &Value| {
        let mut schema = Value::Object(schema.as_object().cloned().unwrap_or_default());
        let kinds: Vec<&Value> = list(&schema["anyOf"]).iter().filter(|it| it["type"] != "null").collect();
        if let [only] = kinds[..]
            && only.get("const").is_none()
        {
            let only = only.clone();
            inherit(&mut schema, &only);
        }
        if let Some(target) = schema["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?)) {
            inherit(&mut schema, target);
        }
        schema
    };
    let mut schema = resolved(property);
    if let Some(items) = schema.get_mut("items") {
        *items = resolved(items);
    }
    schema
}

/// Whether it takes a choice, a date or the like, and not free text.
pub fn has_fixed_form(property: &Value, root: &Value) -> bool {
    let schema = plain(property, root);
    options(&schema).is_some() || schema.get("format").is_some()
}

fn inherit(schema: &mut Value, from: &Value) {
    for (key, value) in from.as_object().into_iter().flatten() {
        if schema.get(key).is_none() {
            schema[key] = value.clone();
        }
    }
}

pub fn kind(schema: &Value) -> Option<&str> {
    let kind = &schema["type"];
    kind.as_str().or_else(|| list(kind).iter().filter_map(Value::as_str).find(|kind| *kind != "null"))
}

/// From `enum`, with or without `enumNames`, or from the `const` and `title` of each `oneOf` or `anyOf`.
pub fn options(schema: &Value) -> Option<Vec<ChoiceOption>> {
    let option = |value: &Value, label: &Value| {
        let value = value.as_str()?;
        Some(ChoiceOption { value: value.to_owned(), label: label.as_str().unwrap_or(value).to_owned() })
    };
    let listed = list(&schema["enum"]).iter().enumerate().map(|(at, value)| option(value, &schema["enumNames"][at]));
    let titled =
        list(&schema["oneOf"]).iter().chain(list(&schema["anyOf"])).map(|it| option(&it["const"], &it["title"]));
    let mut values = HashSet::new();
    let options: Vec<_> = titled.chain(listed).flatten().filter(|it| values.insert(it.value.clone())).collect();
    (!options.is_empty()).then_some(options)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
