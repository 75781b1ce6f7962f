//! Notes: lines added to the end of a text. One goes onto the text as it is when the change leaves.

use docket_protocol::{Arguments, Change, Recipe, Snapshot};
use serde_json::Value;

use super::{values_of, written};
use crate::Gate;

/// A field with nothing in it may be null.
fn text_of(value: &Value) -> Option<&str> {
    if value.is_null() { Some("") } else { value.as_str() }
}

/// `None` where the field holds something other than text.
pub fn with_note(held: &Value, note: &str) -> Option<Value> {
    Some(match text_of(held)? {
        "" => note.into(),
        text => format!("{text}\n\n{note}").into(),
    })
}

fn takes_notes(recipe: &Recipe, field: &str) -> bool {
    recipe.actions.iter().filter_map(|action| action.append.as_ref()).any(|it| it.eq_ignore_ascii_case(field))
}

/// By field, the lines that a change adds to a text that takes notes, if it does nothing else to that text.
pub fn notes_of(change: &Change) -> Vec<(String, String)> {
    let is_plain = change.origin.undoes.is_none() && change.origin.replacement.is_none();
    let Some(tracking) = change.tracking.as_ref().filter(|it| is_plain && !it.recipe.actions.is_empty()) else {
        return Vec::new();
    };
    let note = |(field, new): (String, Value)| {
        let old = text_of(tracking.before.as_ref()?.values.get(&field)?)?;
        let added = new.as_str()?.strip_prefix(old)?;
        let is_own_line = old.is_empty() || old.ends_with('\n') || added.starts_with(['\n', '\r']);
        let note = added.trim_start_matches(['\n', '\r']).to_owned();
        (is_own_line && !note.trim().is_empty() && takes_notes(&tracking.recipe, &field)).then_some((field, note))
    };
    written(&tracking.recipe, &change.write.arguments).into_iter().filter_map(note).collect()
}

/// Whether the text has the change's note once more than it had before, whatever else has been written around it.
pub(super) fn has_gained_note(change: &Change, field: &str, held: &Value) -> bool {
    let before = change.tracking.as_ref().and_then(|it| it.before.as_ref()?.values.get(field));
    notes_of(change).iter().filter(|(name, _)| name == field).any(|(_, note)| {
        let note = note.replace("\r\n", "\n");
        let times = |text: Option<&Value>| {
            text.and_then(Value::as_str).map_or(0, |text| text.replace("\r\n", "\n").matches(&note).count())
        };
        times(Some(held)) > times(before)
    })
}

impl Gate {
    /// The change's arguments with its notes on the texts as they are `now`, and the fields whose text had moved.
    /// `None` if none had.
    pub fn noted_again(&self, change: &Change, now: &Snapshot) -> Option<(Arguments, Vec<String>)> {
        let before = change.tracking.as_ref()?.before.as_ref()?;
        let (mut values, mut moved) = (values_of(change), Vec::new());
        for (field, note) in notes_of(change) {
            let held = now.values.get(&field).filter(|held| before.values.get(&field) != Some(held));
            // The same note may have arrived by another way, or late. Then the person looks again.
            let held = held.filter(|held| !has_gained_note(change, &field, held));
            if let Some(text) = held.and_then(|held| with_note(held, &note)) {
                values.insert(field.clone(), text);
                moved.push(field);
            }
        }
        if moved.is_empty() { None } else { Some((self.with_values(change, values).ok()?, moved)) }
    }
}
