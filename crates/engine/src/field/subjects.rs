//! Which records a turn was about, and so get a card.

use std::collections::HashSet;

use docket_gate::record::{Editor, as_text, identity, snapshot};
use docket_protocol::*;
use docket_store::{Log, SavedRecord};

use crate::Engine;

const MOST_CARDS: usize = 3;
/// A turn that touched more records than this was a search or an audit.
const MOST_CANDIDATES: usize = 12;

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
}
