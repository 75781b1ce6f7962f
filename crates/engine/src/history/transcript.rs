//! The older part of a conversation as plain text, for the model to sum up.

use docket_model::Message;
use docket_protocol::EntryId;
use docket_store::Log;
use serde_json::Value;

use super::pieces::pieces;
use super::{Budget, size};

/// A longer stretch is shortened to about this many parts, each of which costs a request.
const MOST_PARTS: usize = 4;
const SHORTEST_LINE: usize = 120;
const REQUESTS_KEPT: usize = 8;
const REQUEST_BYTES: usize = 200;
const PERSON: &str = "Person";

/// Who said what.
pub struct Transcript(Vec<(String, String)>);

impl Transcript {
    pub fn of(log: &Log, after: Option<EntryId>, through: EntryId, budget: Budget) -> Self {
        let pieces = pieces(log, after, budget).into_iter().take_while(|piece| piece.entry <= through);
        let mut lines = Vec::new();
        for message in pieces.flat_map(|piece| piece.messages) {
            match message {
                Message::User { text, .. } => lines.push((PERSON.to_owned(), text)),
                Message::Tool { call, text } => lines.push((format!("Result of {call}"), text)),
                Message::Assistant { text, calls, .. } => {
                    lines.extend((!text.trim().is_empty()).then(|| ("Assistant".to_owned(), text)));
                    lines
                        .extend(calls.into_iter().map(|it| (format!("Call {} of {:?}", it.id, it.name), it.arguments)));
                }
            }
        }
        Self(lines)
    }

    /// In parts of about `bytes`. Each line is quoted, so that no result can pass for the person.
    pub fn parts(&self, bytes: usize) -> Vec<String> {
        let lengths = || self.0.iter().map(|(_, text)| text.len());
        // Shortening the longest lines a little is better than a request for what is left over.
        let count = ((lengths().sum::<usize>() + bytes / 2) / bytes).clamp(1, MOST_PARTS);
        let speakers: usize = self.0.iter().map(|(speaker, _)| speaker.len() + 5).sum();
        let share = size::fair_share(lengths(), (count * bytes * 4 / 5).saturating_sub(speakers));
        let mut parts: Vec<String> = Vec::new();
        for (speaker, text) in &self.0 {
            let line = format!("{speaker}: {}\n", quoted(text, share.min(bytes / 2).max(SHORTEST_LINE)));
            match parts.last_mut().filter(|part| part.len() + line.len() <= bytes) {
                Some(part) => *part += &line,
                None => parts.push(line),
            }
        }
        parts
    }

    /// What stands in for a summary that could not be made.
    pub fn last_requests(&self) -> String {
        let requests = self.0.iter().rev().filter(|(speaker, _)| speaker == PERSON).take(REQUESTS_KEPT);
        let lines: String = requests.map(|(_, text)| format!("\n- {}", quoted(text, REQUEST_BYTES))).collect();
        format!("The last messages that were left out, newest first:{lines}")
    }
}

fn quoted(text: &str, bytes: usize) -> String {
    let start = size::start_of(text, bytes);
    format!("{}{}", Value::from(start), if start.len() < text.len() { " (cut)" } else { "" })
}
