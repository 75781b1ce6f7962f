//! What the model is told became of a call.

use docket_protocol::{Answer, Arguments, Change, ChangeState, Denial, Fate, Ruling, ToolCall, ToolOutput};
use docket_store::Log;
use serde_json::{Value, json};

use super::slices::cut;
use crate::change_view::described_change;

/// Past this many, changes are told apart only by their state. A service's errors may differ for every record.
const OUTCOMES_TOLD: usize = 10;
/// Of the records with one outcome.
const RECORDS_NAMED: usize = 50;
const COMPLAINT_BYTES: usize = 500;

/// Never the hint.
fn denied(Denial { gate, code, message, .. }: &Denial) -> String {
    format!("Denied by the service's {gate} gate ({code}): {message}\nDo not try to get around it.")
}

fn said(output: &ToolOutput) -> String {
    if output.is_error { docket_gate::without_hint(&output.text()) } else { output.text() }
}

/// The result of a call. For one that drew up writes, it starts with what became of them, however many they are.
pub(super) fn with_parts(log: &Log, answer: &Answer, call: &ToolCall) -> String {
    let own = result(log, call);
    let parts = answer.calls.iter().filter(|part| call.target.is_none() && part.part_of.as_ref() == Some(&call.id));
    let outcomes = outcomes(log, parts);
    if outcomes.is_empty() {
        return own;
    }
    let mut whole = Arguments::from_iter([("changes".to_owned(), outcomes.into())]);
    whole.extend(serde_json::from_str::<Arguments>(&own).unwrap_or_default());
    Value::from(whole).to_string()
}

/// The changes of these calls, by what became of them.
pub(super) fn outcomes<'a>(log: &Log, calls: impl Iterator<Item = &'a ToolCall>) -> Vec<Value> {
    let mut outcomes: Vec<(Value, Vec<String>)> = Vec::new();
    for change in calls.filter_map(|call| log.change(&call.id)) {
        let complaint = match &change.ruling {
            Some(Ruling::Denied(denial)) => Some(denied(denial)),
            _ => change.output.as_ref().filter(|output| output.is_error).map(|it| cut(&said(it), COMPLAINT_BYTES)),
        };
        let corrected = change.corrected.then(|| "The person corrected its text.".to_owned());
        let words = [Some(state(change).to_owned()), change.reason.clone(), complaint, corrected];
        let mut outcome =
            json!({ "state": change.state, "outcome": words.into_iter().flatten().collect::<Vec<_>>().join(" ") });
        if outcomes.len() >= OUTCOMES_TOLD && outcomes.iter().all(|(known, _)| *known != outcome) {
            outcome["outcome"] = state(change).into();
        }
        match outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, records)) => records.push(described_change(change)),
            None => outcomes.push((outcome, vec![described_change(change)])),
        }
    }
    let told = |(mut outcome, mut records): (Value, Vec<String>)| {
        outcome["count"] = records.len().into();
        records.truncate(RECORDS_NAMED);
        outcome["records"] = records.into();
        outcome
    };
    outcomes.into_iter().map(told).collect()
}

/// Where what a change sends may no longer be what the model wrote.
fn altered(change: &Change) -> Option<String> {
    let went_stale = change.tracking.as_ref().is_some_and(|it| it.outdated.is_some());
    let how = match change.state {
        _ if change.corrected => "The person corrected it to",
        ChangeState::Stale | ChangeState::Declined | ChangeState::Cancelled => return None,
        _ if went_stale => "Someone else edited the record meanwhile, so it was reviewed again as",
        _ => return None,
    };
    Some(format!("{how}: {}", Value::from(change.write.arguments.clone())))
}

fn result(log: &Log, call: &ToolCall) -> String {
    if let Some(change) = log.change(&call.id) {
        if let Some(Ruling::Denied(denial)) = &change.ruling {
            return denied(denial);
        }
        let parts =
            [Some(state(change).to_owned()), change.reason.clone(), altered(change), change.output.as_ref().map(said)];
        return parts.into_iter().flatten().collect::<Vec<_>>().join("\n");
    }
    match log.fate(&call.id).map(|(fate, _)| fate) {
        Some(Fate::Answered { output, .. }) => match said(output) {
            text if output.is_error => format!("Error: {text}"),
            text if text.trim().is_empty() => "The tool answered with nothing.".to_owned(),
            text => text,
        },
        Some(Fate::Unanswered { problem, .. }) => format!("No result. {}", problem.message),
        Some(Fate::Refused { reason }) => format!("Not sent. {reason}"),
        Some(Fate::Denied { denial, .. }) => denied(denial),
        Some(Fate::Declined) => "Not sent. The person did not let it run.".to_owned(),
        Some(
            Fate::Interrupted
            | Fate::Unconfirmed
            | Fate::Confirmed
            | Fate::Unapproved
            | Fate::Approved
            | Fate::Proposed { .. },
        )
        | None => "No result. The call was interrupted.".to_owned(),
    }
}

pub(super) fn state(change: &Change) -> &'static str {
    match change.state {
        ChangeState::Proposed | ChangeState::Approved | ChangeState::Stale => {
            "Not sent. It waits for the person's review."
        }
        ChangeState::Queued => {
            "Not sent yet. It is approved, and waits in the outbox to go out by itself. Do not propose it again."
        }
        ChangeState::Declined if change.reason.is_some() => "Not sent. The person declined it, and said:",
        ChangeState::Declined => "Not sent. The person declined it. Do not propose it again unless they ask.",
        ChangeState::Cancelled => "Not sent. It was cancelled before it left.",
        ChangeState::Verified => "Sent. Docket read it back, and the record holds it.",
        ChangeState::Sent => "Sent.",
        ChangeState::Mismatch => "Failed. It did not stick, whatever the service's answer says. Tell the person.",
        ChangeState::Undone => "Undone. It was sent, and the person has since taken it back.",
        ChangeState::Failed if change.output.is_none() => "Not sent.",
        ChangeState::Failed => "Failed. The service answered with an error:",
        ChangeState::Denied => "Denied.",
        ChangeState::Sending | ChangeState::Unknown => {
            "Outcome unknown. The service may or may not have applied it. Do not send it again: \
             read the record if you can, and tell the person."
        }
    }
}
