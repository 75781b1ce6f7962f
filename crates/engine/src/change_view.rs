//! What the person sees of a change, in its conversation and on the Changes screen.

use docket_documents::{argument_fields, compare, label, side_by_side, summarize, web_address};
use docket_gate::record::{as_text, assurance, can_undo, moved, notes_of, same_meaning, written};
use docket_protocol::*;
use serde_json::Value;

use crate::view::pictures;
use crate::wording;

const COMPLAINT_CHARACTERS: usize = 500;
const UNDER: &str = "Under";
const NAME_TAKEN: &str = "Something of this name is there already.";

pub fn recorded(change: &Change) -> RecordedChange {
    let needs_person = match change.state {
        ChangeState::Proposed | ChangeState::Stale => true,
        ChangeState::Mismatch | ChangeState::Unknown => !change.dismissed,
        _ => false,
    };
    let Change { conversation, proposed_at, updated_at, .. } = *change;
    RecordedChange {
        call: call(change),
        conversation,
        sheet: change.origin.sheet,
        proposed_at,
        updated_at,
        needs_person,
    }
}

pub fn call(change: &Change) -> CallView {
    let Change { origin, write, .. } = change;
    let state = match change.state {
        ChangeState::Proposed | ChangeState::Stale => CallState::InReview,
        ChangeState::Queued => CallState::Queued,
        ChangeState::Declined => CallState::Declined,
        ChangeState::Cancelled => CallState::Stopped,
        ChangeState::Approved | ChangeState::Sending => CallState::Running,
        ChangeState::Verified | ChangeState::Sent | ChangeState::Undone => CallState::Done,
        ChangeState::Failed | ChangeState::Mismatch => CallState::Failed,
        ChangeState::Denied => CallState::Denied,
        ChangeState::Unknown => CallState::Unknown,
    };
    let (denial, receipt) = match &change.ruling {
        Some(Ruling::Denied(denial)) => (Some(denial.clone()), None),
        Some(Ruling::Receipt { record, delivered }) => {
            let mut record = record.clone();
            record.retain(|_, value| !value.is_null());
            (None, Some(Receipt { fields: argument_fields(&record), delivered: *delivered }))
        }
        Some(Ruling::Missing) | None => (None, None),
    };
    let complaint = change.output.as_ref().filter(|output| output.is_error && denial.is_none());
    let complaint = complaint.map(|output| output.text().chars().take(COMPLAINT_CHARACTERS).collect());
    // With no answer, or after an undo, its last step says when that was noticed and not when it ended.
    let ended = change.state != ChangeState::Undone && (change.output.is_some() || state == CallState::Failed);
    CallView {
        id: origin.call.clone(),
        title: origin.title.clone(),
        tool: write.tool.clone(),
        connection: Some(write.connection.clone()),
        service: Some(origin.service.clone()),
        summary: summarize(&write.arguments, None),
        state,
        started_at: change.sent_at,
        ended_at: change.sent_at.filter(|_| ended).map(|_| change.updated_at),
        change: Some(ChangeView {
            id: change.id,
            state: change.state,
            fields: argument_fields(&write.arguments),
            scrubbed: write.scrubbed.clone(),
            destructive: write.destructive,
            confirmations: write.confirmations.clone(),
            may_always_allow: write.allowable.is_some() && origin.undoes.is_none() && origin.replacement.is_none(),
            automatic: change.automatic,
            reason: change.reason.clone().or(complaint).or_else(|| is_unread(change).then(wording::record_not_read)),
            receipt,
            record: change.tracking.as_ref().map(|tracking| record(change, tracking)),
            assurance: assurance(change),
            can_undo: can_undo(change),
            undoes: origin.undoes.map(|undoes| undoes.change),
            dismissed: change.dismissed,
            queued_at: change.queued_at,
            may_repeat: origin.may_repeat,
            not_uploaded: origin.not_uploaded.clone(),
        }),
        denial,
        progress: None,
        pictures: change.output.as_ref().map_or(0, pictures),
        table: None,
    }
}

/// Whether it has yet to leave, for a record that Docket has never seen.
fn is_unread(change: &Change) -> bool {
    matches!(change.state, ChangeState::Proposed | ChangeState::Queued)
        && change.tracking.as_ref().is_some_and(|it| it.before.is_none() && it.recipe.kind != RecipeKind::Create)
}

fn record(change: &Change, tracking: &Tracking) -> RecordView {
    let Tracking { recipe, key, before, outdated, after, related, names } = tracking;
    let values = written(recipe, &change.write.arguments);
    let translation = |name: &String, new: &Value| {
        let Some(Related::Source(source)) = related else { return None };
        let original = source.get(name).filter(|&text| has_words(text) && text != new)?;
        // A new language often starts as a copy of its source.
        let old = before.as_ref().and_then(|before| before.values.get(name));
        let replaces = old.is_some_and(|old| has_words(old) && old != original && old != new);
        let [source, translated] = side_by_side(original, new);
        Some(Translation { from: recipe.source.values().next()?.clone(), source, translated, replaces })
    };
    let edit = |name: &String, new: Option<&Value>| Edit {
        name: name.clone(),
        label: label(name),
        pieces: compare(before.as_ref().and_then(|before| before.values.get(name)), new),
        correctable: new.and_then(Value::as_str).filter(|_| change.state == ChangeState::Proposed).map(Into::into),
        translation: new.and_then(|new| translation(name, new)),
    };
    let edits = match (recipe.kind, before) {
        (RecipeKind::Delete, Some(before)) => before.values.keys().map(|name| edit(name, None)).collect(),
        _ => values.iter().map(|(name, value)| edit(name, Some(value))).collect(),
    };

    let moves = outdated.iter().zip(before).flat_map(|(old, new)| moved(old, new));
    let mut view = RecordView {
        name: before.iter().chain(after).find_map(|it| it.name.clone()),
        link: after.iter().chain(before).find_map(|it| web_address(it.link.as_ref()?)),
        facts: facts(recipe, after.as_ref().or(before.as_ref()), key),
        edits,
        covers: recipe.values.clone().map_or_else(|| values.keys().cloned().collect(), |holder| vec![holder]),
        key: recipe.key.values().cloned().collect(),
        moved: moves.map(|(name, old, new)| Moved { label: label(name), pieces: compare(old, new) }).collect(),
        note: note(change, recipe, &values),
    };
    for (argument, (label, name)) in names {
        view.covers.push(argument.clone());
        view.facts.push(Fact { label: label.clone(), text: name.clone() });
    }
    if let (Some(Related::Parent { shown, is_name_taken, .. }), Some(parent)) = (related, &recipe.parent) {
        view.covers.extend(parent.key.values().cloned());
        if after.is_none() {
            view.facts.push(Fact { label: UNDER.to_owned(), text: shown.clone() });
        }
        if *is_name_taken && change.state == ChangeState::Proposed {
            view.note = Some(format!("{NAME_TAKEN} {}", view.note.unwrap_or_default()).trim_end().to_owned());
        }
    }
    view
}

fn has_words(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty())
}

fn note(change: &Change, recipe: &Recipe, values: &Arguments) -> Option<String> {
    let own = recipe.note.clone().or_else(|| (recipe.kind == RecipeKind::Delete).then(wording::deletes_record));
    let is_written = |(field, value): (&String, &Value)| values.get(field).is_some_and(|it| same_meaning(value, it));
    let actions = recipe.actions.iter().filter(|it| !it.set.is_empty() && it.set.iter().all(is_written));
    let has_yet_to_leave = matches!(change.state, ChangeState::Proposed | ChangeState::Queued);
    let adds_note = (has_yet_to_leave && !notes_of(change).is_empty()).then(wording::adds_note);
    let notes: Vec<String> = own.into_iter().chain(actions.filter_map(|it| it.note.clone())).chain(adds_note).collect();
    (!notes.is_empty()).then(|| notes.join(" "))
}

pub fn facts(recipe: &Recipe, snapshot: Option<&Snapshot>, key: &Arguments) -> Vec<Fact> {
    let fact = |label, value: &Value| Fact { label, text: as_text(value) };
    let shown = snapshot.iter().flat_map(|it| &it.shown).map(|(label, value)| fact(label.clone(), value));
    let unnamed = Value::from("Default language");
    let language = key.get("language").or(recipe.key.get("language").map(|_| &unnamed));
    shown.chain(language.map(|value| fact(label("language"), value))).collect()
}

/// A record's name and its key, for a model.
pub fn described(snapshot: Option<&Snapshot>, key: &Arguments) -> String {
    let ids = || key.values().map(as_text).collect::<Vec<_>>();
    match snapshot.and_then(|it| it.name.as_ref()) {
        Some(name) => format!("{name} ({})", ids().join(", ")),
        None => ids().join(", "),
    }
}

pub fn described_change(change: &Change) -> String {
    match &change.tracking {
        Some(Tracking { before, after, key, .. }) => described(before.as_ref().or(after.as_ref()), key),
        None => summarize(&change.write.arguments, None),
    }
}
