//! A conversation as a file. Scrubbed arguments, and what a provider sealed for itself, stay out of it.

use std::collections::HashMap;

use docket_documents::{as_markdown, inert};
use docket_protocol::*;
use docket_store::Log;
use serde_json::{Value, json};

use crate::times::{instant, local};
use crate::{Engine, change_view, view};

impl Engine {
    /// Its title, and the text of the file.
    pub fn transcript(&self, id: ConversationId, format: ConversationFormat) -> Result<(String, String), Problem> {
        let (store, title) = (&self.0.store, self.0.store.conversation(id)?.title);
        let text = match format {
            ConversationFormat::Markdown => markdown(&title, &store.log(id)?),
            ConversationFormat::Json => {
                let (log, head) = store.all_branches(id)?;
                format!("{:#}\n", whole(&title, &log, head))
            }
        };
        Ok((title, text))
    }
}

fn calls(log: &Log, entry: &Entry) -> Vec<CallView> {
    match view::item(log, entry).map(|item| item.body) {
        Some(ItemBody::Answer { calls, .. }) => calls,
        _ => Vec::new(),
    }
}

fn markdown(title: &str, log: &Log) -> String {
    let (mut parts, mut speaker) = (vec![format!("# {}", as_markdown(title))], None);
    let list = |lines: Vec<String>| {
        lines
            .iter()
            .map(|it| format!("- {}", as_markdown(&it.replace(['\n', '\r'], " "))))
            .collect::<Vec<_>>()
            .join("\n")
    };
    for entry in log.entries() {
        match &entry.body {
            EntryBody::Message { text, attachments } => {
                parts.extend([format!("## You, {}", local(entry.at, "%Y-%m-%d %H:%M")), as_markdown(text)]);
                parts.push(list(attachments.iter().map(|it| format!("Attached: {}", it.name)).collect()));
                speaker = None;
            }
            EntryBody::Answer(answer) => {
                let name = if answer.direct { "Docket" } else { answer.model.as_str() };
                if speaker.replace(name) != Some(name) {
                    parts.push(format!("## {}", as_markdown(name)));
                }
                parts.push(inert(&answer.text));
                if answer.state != AnswerState::Complete {
                    parts.push("*This answer is incomplete.*".to_owned());
                }
                let source = |it: &Source| format!("Source {}: {}", it.number, it.passage.title);
                let lines = calls(log, entry).into_iter().map(|call| call_line(log, call));
                parts.push(list(lines.chain(answer.sources.iter().map(source)).collect()));
            }
            EntryBody::Notice { notice: Notice::Failed { problem } | Notice::Blocked { problem } } => {
                parts.push(list(vec![problem.message.clone()]));
            }
            EntryBody::Notice { notice: Notice::Stopped | Notice::Interrupted } => parts.push("*Stopped.*".to_owned()),
            EntryBody::Notice { .. } | EntryBody::Call { .. } => {}
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

/// "Update page (Website): Pricing (7): verified".
fn call_line(log: &Log, call: CallView) -> String {
    let (subject, state) = match log.change(&call.id) {
        Some(change) => (change_view::described_change(change), json!(change.state)),
        None => (call.summary, json!(call.state)),
    };
    let title = call.service.map_or_else(|| call.title.clone(), |service| format!("{} ({service})", call.title));
    let parts = [title, subject, state.as_str().unwrap_or_default().replace('_', " ")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

fn whole(title: &str, log: &Log, head: Option<EntryId>) -> Value {
    // What became of a call is listed with its answer, so what follows that entry follows the answer.
    let mut listed_as: HashMap<EntryId, Option<EntryId>> = HashMap::new();
    let mut entries = Vec::new();
    for entry in log.entries() {
        let parent = entry.parent.and_then(|parent| *listed_as.get(&parent)?);
        let (kind, content) = match &entry.body {
            EntryBody::Message { text, attachments } => {
                ("message", json!({ "text": text, "attachments": attachments }))
            }
            EntryBody::Answer(it) => ("answer", answer(log, entry, it)),
            EntryBody::Notice { notice } => ("notice", json!({ "notice": notice })),
            EntryBody::Call { .. } => {
                listed_as.insert(entry.id, parent);
                continue;
            }
        };
        listed_as.insert(entry.id, Some(entry.id));
        let mut listed = json!({ "id": entry.id, "parent": parent, "at": instant(entry.at).to_string(), "type": kind });
        if let (Value::Object(listed), Value::Object(content)) = (&mut listed, content) {
            listed.extend(content);
        }
        entries.push(listed);
    }
    json!({ "title": title, "shown": head.and_then(|head| *listed_as.get(&head)?), "entries": entries })
}

fn answer(log: &Log, entry: &Entry, answer: &Answer) -> Value {
    let details = answer.calls.iter().map(|call| Some(view::logged_detail(log, call)));
    let details = details.chain(answer.remote_calls.iter().flatten().map(|call| view::detail(log, &call.id)));
    let call = |(call, detail): (CallView, Option<CallDetail>)| {
        let (arguments, result) = detail.map(|it| (it.raw_arguments, it.raw_result)).unwrap_or_default();
        json!({
            "id": call.id,
            "service": call.service,
            "tool": call.tool,
            "state": call.state,
            "arguments": serde_json::from_str::<Value>(&arguments).unwrap_or_else(|_| arguments.as_str().into()),
            "result": result,
            "change": call.change.map(|change| json!({ "id": change.id, "state": change.state })),
        })
    };
    json!({
        "model": Some(&answer.model).filter(|_| !answer.direct),
        "state": answer.state,
        "text": answer.text,
        "calls": calls(log, entry).into_iter().zip(details).map(call).collect::<Vec<_>>(),
        "sources": answer.sources,
    })
}
