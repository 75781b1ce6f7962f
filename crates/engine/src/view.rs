//! What the person sees of a conversation. Live and reopened ones are drawn by the same code.

use docket_documents::{argument_fields, render, show_output, summarize};
use docket_gate::scrub_arguments;
use docket_protocol::*;
use docket_store::Log;
use docket_workspace::Preset;

use crate::turn::makes_table;
use crate::{change_view, tables};

/// `None` for an entry that only updates a call of an earlier answer.
pub fn item(log: &Log, entry: &Entry) -> Option<Item> {
    let body = match &entry.body {
        EntryBody::Message { text, attachments } => {
            ItemBody::Message { text: text.clone(), attachments: attachments.clone() }
        }
        EntryBody::Notice { notice } => ItemBody::Notice { notice: notice.clone() },
        EntryBody::Answer(answer) => ItemBody::Answer {
            markdown: answer.text.clone(),
            blocks: render(&answer.text),
            reasoning: render(&answer.reasoning),
            state: answer.state,
            model: answer.model.clone(),
            scripted: answer.scripted,
            direct: answer.direct,
            remarks: answer.remarks.clone(),
            remote: answer.remote_calls.is_some(),
            calls: match &answer.remote_calls {
                Some(calls) => calls.iter().map(|call| remote(answer, call)).collect(),
                None => answer.calls.iter().map(|call| logged_call(log, answer, call)).collect(),
            },
            sources: answer.sources.clone(),
            usage: answer.usage,
        },
        EntryBody::Call { .. } => return None,
    };
    Some(Item { id: entry.id, at: entry.at, body, branches: None })
}

fn logged_call(log: &Log, answer: &Answer, call: &ToolCall) -> CallView {
    match (log.change(&call.id), log.fate(&call.id)) {
        (Some(change), _) => change_view::call(change),
        (None, Some((fate, at))) => read(call, fate, at),
        (None, None) if call.target.as_ref().is_some_and(|target| target.is_write) => {
            CallView { state: CallState::Preparing, ..running(call, None) }
        }
        (None, None) => CallView { started_at: answer.finished_at, ..running(call, None) },
    }
}

fn scrub_list(call: &ToolCall) -> &[String] {
    call.target.as_ref().map_or(&[], |target| &target.scrub)
}

/// With the names of those that were taken out. `None` if they are not a JSON object.
fn arguments(call: &ToolCall) -> Option<(Arguments, Vec<String>)> {
    let mut arguments = serde_json::from_str(call.target_arguments()).ok()?;
    let scrubbed = scrub_arguments(&mut arguments, scrub_list(call));
    Some((arguments, scrubbed))
}

pub fn running(call: &ToolCall, output: Option<&ToolOutput>) -> CallView {
    let target = call.target.as_ref();
    CallView {
        id: call.id.clone(),
        title: target.map_or_else(|| docket_documents::label(&call.alias), |target| target.title.clone()),
        tool: target.map_or(&call.alias, |target| &target.tool).clone(),
        connection: target.map(|target| target.connection.clone()),
        service: target.map(|target| target.service.clone()),
        summary: summarize(&arguments(call).unwrap_or_default().0, output.filter(|_| !makes_table(call))),
        state: CallState::Running,
        started_at: None,
        ended_at: None,
        change: None,
        denial: None,
        progress: None,
        pictures: output.map_or(0, pictures),
        table: output.and_then(|output| tables::sign(call, output)),
    }
}

pub fn pictures(output: &ToolOutput) -> usize {
    let is_picture =
        |content: &&Content| matches!(content, Content::Media { mime_type, .. } if mime_type.starts_with("image/"));
    output.content.iter().filter(is_picture).count()
}

/// A remote agent's call in the shape of one of ours, with what it answered.
fn as_own(call: &RemoteCall) -> (ToolCall, Option<ToolOutput>) {
    let RemoteCall { id, tool, arguments, result, failed, ended_at, .. } = call.clone();
    let inner = docket_gate::Inner::of(&arguments).filter(|_| Preset::is_carrier(&tool));
    let (alias, arguments) = inner.map_or((tool, arguments), |inner| (inner.tool, inner.arguments));
    let output = ended_at.map(|_| ToolOutput { is_error: failed, ..ToolOutput::error(result) });
    (ToolCall { id, alias, arguments, inner_arguments: None, target: None, part_of: None }, output)
}

pub fn remote(answer: &Answer, call: &RemoteCall) -> CallView {
    let (own, output) = as_own(call);
    let state = match &output {
        Some(output) if output.is_error => CallState::Failed,
        Some(_) => CallState::Done,
        None if answer.state == AnswerState::Streaming => CallState::Running,
        // Ending the stream does not end the agent's work.
        None => CallState::Unknown,
    };
    let (service, started_at) = (Some(answer.model.clone()), Some(call.started_at));
    let table = output.as_ref().and_then(tables::sign_of_list);
    CallView { service, state, started_at, ended_at: call.ended_at, table, ..running(&own, output.as_ref()) }
}

/// A call that is not a write, and whose fate was recorded `at` that time.
pub fn read(call: &ToolCall, fate: &Fate, at: Timestamp) -> CallView {
    let unrun = |state| CallView { state, ..running(call, None) };
    match fate {
        Fate::Answered { output, started_at, .. } => CallView {
            state: if output.is_error { CallState::Failed } else { CallState::Done },
            started_at: Some(*started_at),
            ended_at: Some(at),
            ..running(call, Some(output))
        },
        Fate::Unanswered { problem, started_at } => CallView {
            summary: problem.message.clone(),
            started_at: Some(*started_at),
            ended_at: Some(at),
            ..unrun(CallState::Failed)
        },
        Fate::Refused { reason } => CallView { summary: reason.clone(), ..unrun(CallState::Refused) },
        Fate::Denied { denial, started_at } => CallView {
            denial: Some(denial.clone()),
            started_at: Some(*started_at),
            ended_at: Some(at),
            ..unrun(CallState::Denied)
        },
        Fate::Unapproved => unrun(CallState::Unapproved),
        Fate::Confirmed | Fate::Approved => CallView { started_at: Some(at), ..unrun(CallState::Running) },
        Fate::Unconfirmed => unrun(CallState::Unconfirmed),
        Fate::Declined => unrun(CallState::Declined),
        Fate::Interrupted => unrun(CallState::Stopped),
        Fate::Proposed { .. } => unrun(CallState::InReview),
    }
}

/// A read, or a remote agent's call, with its result.
pub fn answered(log: &Log, id: &str) -> Option<(ToolCall, ToolOutput)> {
    log.answers().rev().find_map(|(_, answer)| match (&answer.remote_calls, log.fate(id)) {
        (Some(calls), _) => calls.iter().find(|call| call.id == id).map(as_own).and_then(|it| Some((it.0, it.1?))),
        (None, Some((Fate::Answered { output, .. }, _))) => {
            answer.calls.iter().find(|call| call.id == id).map(|call| (call.clone(), output.clone()))
        }
        (None, _) => None,
    })
}

pub fn detail(log: &Log, id: &str) -> Option<CallDetail> {
    log.answers().rev().find_map(|(_, answer)| match &answer.remote_calls {
        Some(calls) => calls
            .iter()
            .find(|call| call.id == id)
            .map(as_own)
            .map(|(call, output)| with_result(asked_for(&call), output.as_ref(), None)),
        None => answer.calls.iter().find(|call| call.id == id).map(|call| logged_detail(log, call)),
    })
}

pub fn logged_detail(log: &Log, call: &ToolCall) -> CallDetail {
    // A correction or a second review may have altered what the model wrote.
    if let Some(Change { write, output, reason, .. }) = log.change(&call.id) {
        return with_result(laid_out(&write.arguments, write.scrubbed.clone()), output.as_ref(), reason.clone());
    }
    let note = match log.fate(&call.id).map(|(fate, _)| fate) {
        Some(Fate::Answered { output, scrubbed, .. }) => {
            // The scrub list may have changed while the call waited for the person.
            let mut sent = serde_json::from_str(call.target_arguments()).unwrap_or_default();
            scrub_arguments(&mut sent, scrubbed);
            return with_result(laid_out(&sent, scrubbed.clone()), Some(output), None);
        }
        Some(Fate::Unanswered { problem, .. }) => Some(problem.to_string()),
        Some(Fate::Refused { reason }) => Some(reason.clone()),
        Some(Fate::Denied { denial, .. }) => Some(denial.message.clone()),
        _ => None,
    };
    with_result(asked_for(call), None, note)
}

fn asked_for(call: &ToolCall) -> CallDetail {
    if let Some((arguments, scrubbed)) = arguments(call) {
        return laid_out(&arguments, scrubbed);
    }
    // Nothing can be taken out of a text that does not parse, so it is shown whole or not at all.
    let (text, mut named) = (call.target_arguments(), scrub_list(call).to_vec());
    named.retain(|name| text.to_ascii_lowercase().contains(&name.to_ascii_lowercase()));
    let raw_arguments = if named.is_empty() { text.to_owned() } else { String::new() };
    CallDetail { raw_arguments, ..laid_out(&Arguments::new(), named) }
}

fn laid_out(arguments: &Arguments, scrubbed: Vec<String>) -> CallDetail {
    CallDetail {
        arguments: argument_fields(arguments),
        raw_arguments: format!("{:#}", serde_json::Value::from(arguments.clone())),
        scrubbed,
        result: Vec::new(),
        raw_result: None,
    }
}

/// `note` stands in for a result that never came.
fn with_result(detail: CallDetail, output: Option<&ToolOutput>, note: Option<String>) -> CallDetail {
    let result = output.map(show_output).or(note.map(|text| vec![Shown::Text { text }])).unwrap_or_default();
    CallDetail { result, raw_result: output.map(ToolOutput::text), ..detail }
}
