//! Paths into a record: keys with dots between them, `*` for each member of a list, `<img>` for each such tag.

use std::cell::RefCell;
use std::collections::BTreeSet;

use html5ever::tokenizer::{BufferQueue, StartTag, Token, TokenSink, TokenSinkResult, Tokenizer};
use serde_json::Value;

const PATHS_NAMED: usize = 60;
/// More than any record has levels. Each step takes room on the stack, also after the record has ended.
const MOST_STEPS: usize = 200;

/// What is missing is `null`. A path through a list gives one value for each member, and none for an empty list.
pub fn values_at(record: &Value, path: &str) -> Vec<Value> {
    // Models also write JSONPath.
    let path = path.trim_start_matches("$.").replace("[]", ".*").replace('[', ".").replace(']', "");
    let steps: Vec<&str> = path.split('.').filter(|step| !step.is_empty()).take(MOST_STEPS).collect();
    let mut found = Vec::new();
    walk(record, &steps, &mut found);
    found
}

fn walk(value: &Value, steps: &[&str], found: &mut Vec<Value>) {
    let Some((&step, rest)) = steps.split_first() else { return found.push(value.clone()) };
    if let Some(tag) = step.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
        return tags(value.as_str().unwrap_or_default(), tag).iter().for_each(|tag| walk(tag, rest, found));
    }
    match (value, members(value)) {
        (Value::Array(items), _) if step == "*" => items.iter().for_each(|item| walk(item, rest, found)),
        (_, members) if step == "*" => members.into_iter().flatten().for_each(|(_, it)| walk(it, rest, found)),
        (_, Some(members)) => {
            let exact = members.iter().find(|(key, _)| *key == step);
            let member = exact.or_else(|| members.iter().find(|(key, _)| key.eq_ignore_ascii_case(step)));
            walk(member.map_or(&Value::Null, |(_, value)| value), rest, found);
        }
        (Value::Array(items), None) => match step.parse::<usize>() {
            Ok(place) => walk(&value[place], rest, found),
            Err(_) => items.iter().for_each(|item| walk(item, steps, found)),
        },
        _ => walk(&Value::Null, rest, found),
    }
}

/// Of an object, or of a list of `{name, value}` that stands for one.
pub(super) fn members(value: &Value) -> Option<Vec<(&str, &Value)>> {
    fn pair(item: &Value) -> Option<(&str, &Value)> {
        item.as_object().filter(|it| it.len() == 2).and_then(|it| it.get("name")?.as_str().zip(it.get("value")))
    }
    match value {
        Value::Object(object) => Some(object.iter().map(|(key, value)| (key.as_str(), value)).collect()),
        Value::Array(items) if !items.is_empty() => items.iter().map(pair).collect(),
        _ => None,
    }
}

/// Some of a record's paths, for a model whose own led nowhere.
pub fn paths_in(record: &Value) -> Vec<String> {
    fn gather(value: &Value, path: &str, found: &mut BTreeSet<String>) {
        match (members(value), value.get(0)) {
            _ if found.len() == PATHS_NAMED => {}
            (Some(members), _) => members.into_iter().for_each(|(key, it)| gather(it, &format!("{path}.{key}"), found)),
            (None, Some(first)) => gather(first, &format!("{path}.*"), found),
            (None, None) => drop(found.insert(path.trim_start_matches('.').to_owned())),
        }
    }
    let mut found = BTreeSet::new();
    gather(record, "", &mut found);
    found.into_iter().collect()
}

/// The attributes of each such tag.
fn tags(html: &str, name: &str) -> Vec<Value> {
    struct Tags<'a>(&'a str, RefCell<Vec<Value>>);
    impl TokenSink for Tags<'_> {
        type Handle = ();
        fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
            if let Token::TagToken(tag) = token
                && tag.kind == StartTag
                && self.0.eq_ignore_ascii_case(&tag.name)
            {
                let attributes = tag.attrs.iter().map(|it| (it.name.local.to_string(), it.value.to_string()));
                self.1.borrow_mut().push(attributes.collect());
            }
            TokenSinkResult::Continue
        }
    }
    let (tokenizer, input) =
        (Tokenizer::new(Tags(name, RefCell::default()), Default::default()), BufferQueue::default());
    input.push_back(html.into());
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.1.take()
}
