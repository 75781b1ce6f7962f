//! Reading a write's arguments and a record by a recipe. No I/O.

use std::collections::{BTreeMap, HashSet};

use docket_protocol::{Arguments, Change, Recipe, RecipeKind, Snapshot, Timestamp, ToolOutput};
use serde_json::{Value, json};

use crate::verdict::json_in;

/// Where a record's name is looked for when its recipe does not say.
const NAMES: [&str; 4] = ["title", "name", "subject", "id"];

pub fn at<'a>(record: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(record, |value, key| field(value.as_object()?, key))
}

/// The values at a path in which `*` stands for every member of a list.
pub fn each<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let step = |path: &str| match path.trim_matches('.') {
        "" => Some(value),
        path => at(value, path),
    };
    match path.split_once('*') {
        None => step(path).into_iter().collect(),
        Some((list, rest)) => {
            step(list).and_then(Value::as_array).into_iter().flatten().flat_map(|item| each(item, rest)).collect()
        }
    }
}

/// Some servers take a field's name in any letter case, and answer in their own.
fn field<'a>(object: &'a Arguments, name: &str) -> Option<&'a Value> {
    object.get(name).or_else(|| object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value))
}

/// Out of any `{"result": …}` around it.
pub(super) fn unwrapped(mut answer: Value) -> Value {
    let is_wrapped = answer.as_object().is_some_and(|it| it.len() == 1);
    match answer.get_mut("result").filter(|_| is_wrapped).map(Value::take) {
        Some(Value::String(text)) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        Some(inner) => inner,
        None => answer,
    }
}

/// The one record in an answer.
pub(super) fn record_in(output: &ToolOutput) -> Option<Value> {
    json_in(output).map(unwrapped).find(Value::is_object)
}

/// The arguments of the read, from those of the write.
pub fn key(recipe: &Recipe, arguments: &Arguments) -> Arguments {
    recipe.key.iter().filter_map(|(name, from)| Some((name.clone(), arguments.get(from)?.clone()))).collect()
}

fn is_pair(item: &Value) -> bool {
    item.as_object().is_some_and(|it| it.len() == 2 && item["name"].is_string() && it.contains_key("value"))
}

/// The new values by field, from an object, a list of objects, a list of `{name, value}`, or the flat arguments.
pub fn written(recipe: &Recipe, arguments: &Arguments) -> Arguments {
    let Some(holder) = &recipe.values else {
        let is_value = |name: &String| recipe.kind != RecipeKind::Delete && !recipe.key.values().any(|key| key == name);
        return arguments
            .iter()
            .filter(|(name, _)| is_value(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
    };
    held(arguments.get(holder)).into_iter().collect()
}

/// What a change writes, by field. With no recipe, its fields are its arguments.
pub fn values_of(Change { write, tracking, .. }: &Change) -> Arguments {
    tracking.as_ref().map_or_else(|| write.arguments.clone(), |it| written(&it.recipe, &write.arguments))
}

fn held(holder: Option<&Value>) -> Vec<(String, Value)> {
    let members = |item: &Value| match item["name"].as_str() {
        Some(name) if is_pair(item) => [(name.to_owned(), item["value"].clone())].into_iter().collect(),
        _ => item.as_object().cloned().unwrap_or_default(),
    };
    match holder {
        Some(Value::Object(values)) => values.clone().into_iter().collect(),
        Some(Value::Array(items)) => items.iter().flat_map(members).collect(),
        _ => Vec::new(),
    }
}

/// A field that a list of values names twice. Nobody can say which of the two the service would keep.
pub(crate) fn named_twice(recipe: &Recipe, arguments: &Arguments) -> Option<String> {
    let mut seen = HashSet::new();
    held(arguments.get(recipe.values.as_ref()?))
        .into_iter()
        .map(|(name, _)| name)
        .find(|name| !seen.insert(name.clone()))
}

/// The same write with these values in place of its own, in the shape that it had.
pub(super) fn rewritten(recipe: &Recipe, arguments: &Arguments, values: Arguments) -> Arguments {
    let mut arguments = arguments.clone();
    match &recipe.values {
        None => {
            arguments.retain(|name, _| recipe.key.values().any(|key| key == name));
            arguments.extend(values);
        }
        Some(holder) => {
            let values = match arguments.get(holder).and_then(Value::as_array) {
                Some(items) if items.iter().any(is_pair) => {
                    values.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
                }
                Some(_) => values.into_iter().map(|(name, value)| json!({ name: value })).collect(),
                None => Value::Object(values),
            };
            arguments.insert(holder.clone(), values);
        }
    }
    arguments
}

/// With no path given, a record that takes its values in `fields` may well hold them there.
fn fields_path<'a>(recipe: &'a Recipe, record: &Value) -> Option<&'a String> {
    recipe.fields.as_ref().or(recipe.values.as_ref().filter(|holder| at(record, holder).is_some_and(Value::is_object)))
}

pub fn fields<'a>(recipe: &Recipe, record: &'a Value) -> Option<&'a Arguments> {
    fields_path(recipe, record).map_or(Some(record), |path| at(record, path))?.as_object()
}

pub(super) fn set_fields(recipe: &Recipe, record: &mut Value, values: &Arguments) {
    let path = fields_path(recipe, record).into_iter().flat_map(|path| path.split('.'));
    let spelling = |object: &Value, name: &str| {
        let mut keys = object.as_object().filter(|it| !it.contains_key(name)).into_iter().flat_map(|it| it.keys());
        keys.find(|key| key.eq_ignore_ascii_case(name)).map_or(name, String::as_str).to_owned()
    };
    let fields = path.into_iter().try_fold(record, |value, key| value.get_mut(spelling(value, key)));
    if let Some(fields) = fields.filter(|it| it.is_object()) {
        for (name, value) in values {
            let name = spelling(fields, name);
            fields[name] = value.clone();
        }
    }
}

/// A delete is about every field of its record, and so is a create, which a delete undoes.
pub fn snapshot(recipe: &Recipe, arguments: &Arguments, record: &Value, at_time: Timestamp) -> Snapshot {
    let fields = fields(recipe, record);
    let held = |name: &String| Some((name.clone(), field(fields?, name)?.clone()));
    let pick = |paths: &BTreeMap<String, String>| {
        let found = paths.iter().filter_map(|(label, path)| Some((label.clone(), at(record, path)?.clone())));
        found.filter(|(_, value)| !value.is_null()).collect()
    };
    let mut names = recipe.name.iter().map(String::as_str).chain(NAMES);
    Snapshot {
        at: at_time,
        link: recipe.link.as_ref().and_then(|template| super::blanks::link(template, record)),
        name: names.find_map(|path| at(record, path)?.as_str().filter(|name| !name.trim().is_empty())).map(Into::into),
        shown: pick(&recipe.show),
        watched: pick(&recipe.watch),
        values: (fields.filter(|_| recipe.kind != RecipeKind::Update).cloned().into_iter().flatten())
            .chain(written(recipe, arguments).keys().filter_map(held))
            .collect(),
    }
}
