//! A record's card: its facts, and what its buttons draw up.

use std::time::Duration;

use docket_documents::label;
use docket_gate::record::{Editor, as_text, at, fields, meets, same_meaning, same_value, with_note};
use docket_protocol::*;
use docket_store::SavedRecord;
use serde_json::Value;
use tokio::time::timeout;

use super::{operator, wording};
use crate::Engine;
use crate::turn::Step;

const PATIENCE: Duration = Duration::from_secs(3);
const NOTE_CHARACTERS: usize = 10_000;

pub(crate) fn facts(recipe: &Recipe, record: &Value) -> Vec<Fact> {
    let fact = |path: &String| {
        let text = at(record, path).filter(|it| !it.is_null()).map(as_text)?;
        Some(Fact { label: label(path.rsplit('.').next()?), text })
    };
    recipe.card.iter().filter_map(fact).collect()
}

/// Those that the profile allows, and that would change this record. A note needs a text that Docket can read.
pub(crate) fn actions<'a>(editor: &'a Editor, record: &Value) -> Vec<&'a Action> {
    let Some(held) = fields(&editor.recipe, record).filter(|_| editor.takes_a_form()) else { return Vec::new() };
    let would_change = |action: &Action| match &action.append {
        Some(field) => held.get(field).is_some_and(|text| text.is_string() || text.is_null()),
        None => action.set.iter().any(|(field, new)| held.get(field).is_none_or(|old| !same_meaning(new, old))),
    };
    editor.recipe.actions.iter().filter(|action| meets(record, &action.when) && would_change(action)).collect()
}

impl Engine {
    /// Renews the saved copy if its service answers soon. If not, the check before sending still guards the change.
    /// A job that has gone to someone else meanwhile must not pass for the one that the card showed.
    pub(super) async fn look_again(&self, record: RecordId, label: &str) -> Result<(), Problem> {
        let (SavedRecord { reading, .. }, connection) = self.saved(record)?;
        let is_connected = connection.state == ConnectionState::Connected;
        let Some(Editor { recipe, .. }) = Editor::of_read(&connection, &reading.read).filter(|_| is_connected) else {
            return Ok(());
        };
        let caller = self.background_caller();
        let read = timeout(PATIENCE, self.0.gate.fetch(&connection, &reading.read, &reading.key, &caller)).await;
        let Ok(Ok(now)) = read else { return Ok(()) };

        // What the action's own conditions cover is for them to judge.
        let is_covered =
            |path: &String| recipe.actions.iter().any(|it| it.label == label && it.when.contains_key(path));
        let news = |(watched, path): (&String, &String)| {
            let [shown, held] = [&reading.record, &now].map(|record| at(record, path).unwrap_or(&Value::Null));
            (!is_covered(path) && !same_value(shown, held)).then(|| wording::is_now(watched, held))
        };
        match recipe.watch.iter().filter_map(news).collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            news => Err(wording::moved_on(&news.join(" "))),
        }
    }

    pub(super) fn action_step(&self, record: RecordId, label: &str, note: &str) -> Result<Step, Problem> {
        self.record_step(record, |editor, record, name| {
            let action = actions(editor, record).into_iter().find(|action| action.label == label);
            let action = action.ok_or_else(|| wording::action_gone(label))?;
            let mut values = action.set.clone();
            if let Some(field) = &action.append {
                let (held, note) = (fields(&editor.recipe, record).and_then(|it| it.get(field)), self.signed(note)?);
                let text = held.and_then(|held| with_note(held, &note)).ok_or_else(|| wording::action_gone(label))?;
                values.insert(field.clone(), text);
            }
            Ok((wording::action_request(label, name), values))
        })
    }

    /// A note may leave hours after it was written, into a text that others write in too.
    fn signed(&self, note: &str) -> Result<String, Problem> {
        let note = note.trim();
        if !(1..=NOTE_CHARACTERS).contains(&note.chars().count()) {
            return Err(wording::not_a_note(NOTE_CHARACTERS));
        }
        let by = operator::name(&self.0.store)?.map(|name| format!(", {name}")).unwrap_or_default();
        Ok(format!("{}{by}: {note}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H:%M")))
    }
}
