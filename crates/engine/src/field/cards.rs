//! A record's card: which records get one, and what its buttons draw up.

use std::collections::HashSet;

use docket_documents::label;
use docket_gate::record::{Editor, as_text, at, fields, identity, meets, same_meaning, snapshot, with_note};
use docket_protocol::*;
use docket_store::{Log, SavedRecord};
use serde_json::Value;

use super::{operator, wording};
use crate::Engine;
use crate::turn::Step;

const MOST_CARDS: usize = 3;
/// A turn that touched more records than this was a search or an audit.
const MOST_CANDIDATES: usize = 12;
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

/// The identities of the records that a turn read or wrote, in order, and all that was said in it, in lower case.
fn touched(turn: &Log) -> (Vec<String>, String) {
    let (mut records, mut said) = (Vec::new(), String::new());
    for entry in turn.entries() {
        match &entry.body {
            EntryBody::Message { text, .. } => said += text,
            EntryBody::Answer(answer) => {
                said += &answer.text;
                let read = |call: &ToolCall| {
                    let (target, key) = (call.target.as_ref()?, serde_json::from_str(call.target_arguments()).ok()?);
                    let has_failed =
                        matches!(turn.fate(&call.id), Some((Fate::Answered { output, .. }, _)) if output.is_error);
                    (!has_failed).then(|| identity(&target.connection, &target.tool, &key))
                };
                records.extend(answer.calls.iter().filter_map(read));
            }
            _ => {}
        }
        said.push('\n');
    }
    (records, said.to_lowercase())
}

impl Engine {
    /// All that a turn touched if they are few, and otherwise the few that its words name.
    pub(super) fn subjects(&self, turn: &Log) -> Result<Vec<RecordId>, Problem> {
        let (read, said) = touched(turn);
        let (mut seen, mut saved) = (HashSet::new(), Vec::new());
        for record in self.written_in(turn)?.into_iter().chain(read).filter(|it| seen.insert(it.clone())) {
            saved.extend(self.0.store.record_known_as(&record)?);
            if saved.len() > MOST_CANDIDATES {
                return Ok(Vec::new());
            }
        }
        if saved.len() > MOST_CARDS {
            let connections = self.known_connections();
            saved.retain(|SavedRecord { reading, .. }| {
                let connection = connections.iter().find(|it| it.config.name == reading.connection);
                let editor = connection.and_then(|it| Editor::of_read(it, &reading.read));
                let name =
                    editor.and_then(|it| snapshot(&it.recipe, &Arguments::new(), &reading.record, reading.at).name);
                let mut names = name.into_iter().chain(reading.key.values().map(as_text));
                names.any(|name| name.chars().count() > 3 && said.contains(&name.to_lowercase()))
            });
        }
        Ok(if saved.len() > MOST_CARDS { Vec::new() } else { saved.iter().map(|it| it.id).collect() })
    }

    /// A stretch of the log that ends at an answer does not reach that answer's changes, so they are looked up.
    fn written_in(&self, turn: &Log) -> Result<Vec<String>, Problem> {
        let mut records = Vec::new();
        for (entry, _) in turn.answers().filter(|(_, answer)| !answer.calls.is_empty()) {
            for Change { write, tracking, .. } in self.0.store.changes_of_sheet(entry.id)? {
                records.extend(tracking.map(|it| identity(&write.connection, &it.recipe.read, &it.key)));
            }
        }
        Ok(records)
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
