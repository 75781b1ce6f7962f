//! Reading the record just before a change leaves, and again afterwards.

use std::time::Duration;

use docket_mcp::{Caller, Connection};
use docket_protocol::ChangeState::{Failed, Mismatch, Sent, Undone, Unknown, Verified};
use docket_protocol::*;
use docket_store::Move;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::notes::has_gained_note;
use super::snapshot::{at, record_in};
use super::{Unread, WEAK_SIGNAL, as_text, identity, record_of, same_meaning, same_value, written};
use crate::Gate;
use crate::conceal::is_redacted;

/// A longer value would drown the sentence that quotes it.
const QUOTED_BYTES: usize = 60;
/// Some services show a write only a moment after they have accepted it.
const PAUSES: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1200)];

/// A step to `Sent`, after which the outbox reads the record back when it can.
pub(crate) fn unchecked(step: Move) -> Move {
    Move { awaits_check: true, ..step.because("It has not been read back yet.".to_owned()) }
}

/// The change's new arguments, where it adds a note to a text that has changed.
type Renewed = Option<Arguments>;

pub(crate) enum Reread {
    /// With the record as it is now, which is what an undo restores.
    Unmoved(Option<Tracking>, Renewed),
    Moved(Tracking, Renewed),
    Unreadable(Unread),
}

/// The labels or names of what differs between two snapshots, with the old and the new value.
pub fn moved<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Vec<(&'a str, Option<&'a Value>, Option<&'a Value>)> {
    let differences = |(old, new): (&'a Arguments, &'a Arguments)| {
        let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
        // The old value may be one that waited in the outbox, in our spelling and not the server's.
        names.map(|name| (name.as_str(), old.get(name), new.get(name))).filter(|&(_, old, new)| {
            let (old, new) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
            !same_value(old, new)
        })
    };
    let mut moved: Vec<_> = differences((&old.values, &new.values)).collect();
    // A field may be both written and watched.
    let watched =
        differences((&old.watched, &new.watched)).filter(|it| !moved.iter().any(|own| (own.1, own.2) == (it.1, it.2)));
    moved.extend(watched.collect::<Vec<_>>());
    moved
}

/// What reading back shows.
enum Finding {
    Holds,
    /// What is said of each field that holds something else.
    Differs(Vec<String>),
    /// Why it cannot be told.
    Untold(String),
    /// The read got no answer.
    NotYet,
}

fn what_it_holds(field: &str, held: &Value, tracking: &Tracking) -> String {
    let is_old = tracking.before.as_ref().is_some_and(|before| before.values.get(field) == Some(held));
    let text = Some(as_text(held)).filter(|text| held.is_string() && (1..=QUOTED_BYTES).contains(&text.len()));
    match (text, is_old) {
        (Some(text), true) => format!("{field} is still “{text}”"),
        (Some(text), false) => format!("{field} is “{text}”"),
        (None, true) => format!("{field} is as it was"),
        (None, false) => format!("{field} holds something else"),
    }
}

fn find(change: &Change, tracking: &Tracking, read: &Result<Snapshot, Unread>) -> Finding {
    let after = match (tracking.recipe.kind, read) {
        (RecipeKind::Delete, Ok(_)) => return Finding::Differs(Vec::new()),
        (RecipeKind::Delete, Err(unread)) if unread.is_gone() => return Finding::Holds,
        (_, Err(Unread::Unanswered)) => return Finding::NotYet,
        (_, Err(_)) => return Finding::Untold("The record could not be read back.".to_owned()),
        (_, Ok(after)) => after,
    };
    let (mut differing, mut unseen) = (Vec::new(), Vec::new());
    for (name, value) in written(&tracking.recipe, &change.write.arguments) {
        match after.values.get(&name) {
            Some(held) if same_meaning(&value, held) || has_gained_note(change, &name, held) => {}
            Some(held) if !is_redacted(&held.to_string()) => differing.push(what_it_holds(&name, held, tracking)),
            _ => unseen.push(name),
        }
    }
    match (differing.is_empty(), unseen.is_empty()) {
        (false, _) => Finding::Differs(differing),
        (true, false) => Finding::Untold(format!("Reading the record does not show {}.", unseen.join(", "))),
        (true, true) => Finding::Holds,
    }
}

/// `None` for a create whose answer does not say what it made.
fn with_whole_key(change: &Change, tracking: &Tracking) -> Option<Tracking> {
    with_key_from(change.output.as_ref().filter(|output| !output.is_error).and_then(record_in), tracking)
}

fn with_key_from(answer: Option<Value>, tracking: &Tracking) -> Option<Tracking> {
    let mut whole = tracking.clone();
    for (name, path) in &tracking.recipe.made {
        whole.key.insert(name.clone(), at(answer.as_ref()?, path)?.clone());
    }
    Some(whole)
}

/// Whether any field that the change writes has gone from another value to the new one.
fn took_effect(change: &Change, tracking: &Tracking) -> bool {
    let (Some(before), Some(after)) = (&tracking.before, &tracking.after) else { return false };
    written(&tracking.recipe, &change.write.arguments).iter().any(|(name, value)| {
        let holds = |snapshot: &Snapshot| snapshot.values.get(name).is_some_and(|held| same_meaning(value, held));
        holds(after) && !holds(before)
    })
}

/// Where a change goes once its record has been read.
fn conclude(change: &Change, tracking: Tracking, finding: Finding) -> Move {
    let because = |to, reason: String| Move::of(change, to).because(reason);
    let step = match (change.state, finding) {
        (Sent, Finding::Holds) => Move::of(change, Verified),
        (Sent, Finding::NotYet) => unchecked(Move::of(change, Sent)),
        (Sent, Finding::Untold(why)) => because(Sent, why),
        (Sent, Finding::Differs(fields)) if fields.is_empty() => {
            because(Mismatch, "The service reported success, but the record is still there.".to_owned())
        }
        (Sent, Finding::Differs(fields)) => {
            because(Mismatch, format!("The service reported success, but {}.", fields.join(", and ")))
        }
        (Unknown, Finding::Holds) => because(Verified, "No usable answer came, but reading back shows it.".to_owned()),
        (Failed, Finding::Holds) if took_effect(change, &tracking) => {
            because(Verified, "The service reported an error, but reading back shows it.".to_owned())
        }
        (Failed, _) if took_effect(change, &tracking) => {
            because(Unknown, "The service reported an error, but part of the change is in the record.".to_owned())
        }
        // Old values prove nothing: the request may still be on its way.
        (state, _) => Move::of(change, state).because(change.reason.clone()),
    };
    Move { tracking: Some(tracking), ..step }
}

impl Gate {
    pub(crate) async fn reread(&self, change: &Change, caller: &Caller) -> Result<Reread, Problem> {
        let Some(tracking) = &change.tracking else { return Ok(Reread::Unmoved(None, None)) };
        if tracking.recipe.kind == RecipeKind::Create {
            // Its name may have been taken since the review.
            let related = self.related(&change.write, tracking, caller).await;
            return Ok(Reread::Unmoved(Some(Tracking { related, ..tracking.clone() }), None));
        }
        let (mut expected, now) = match (&tracking.before, self.snapshot(&change.write, tracking, caller).await) {
            (Some(before), Ok(now)) => (before.clone(), now),
            // The review showed no old values, so the person has yet to see what this would overwrite.
            (None, Ok(now)) => return Ok(Reread::Moved(Tracking { before: Some(now), ..tracking.clone() }, None)),
            (None, Err(Unread::Refused(_) | Unread::Barred(_))) => return Ok(Reread::Unmoved(None, None)),
            (_, Err(unread)) => return Ok(Reread::Unreadable(unread)),
        };
        if tracking.recipe.kind == RecipeKind::Update {
            // An exact edit that was made again may write fewer fields than it first did.
            let values = written(&tracking.recipe, &change.write.arguments);
            expected.values.retain(|name, _| values.contains_key(name));
        }
        // A change that stood in line ahead of it may itself have moved what is watched, such as a workflow state.
        let record = identity(&change.write.connection, &tracking.recipe.read, &tracking.key);
        let ahead = if expected.watched == now.watched { Vec::new() } else { self.store.sent_ahead_of(change)? };
        // One that got no answer may have been read back hours later, with a colleague's edits in between.
        for earlier in ahead.into_iter().filter(|it| it.output.as_ref().is_some_and(|output| !output.is_error)) {
            if record_of(&earlier.write, earlier.tracking.as_ref()).as_ref() == Some(&record)
                && let Some(Tracking { before: Some(before), after: Some(after), .. }) = earlier.tracking
            {
                for (label, value) in after.watched {
                    if before.watched.get(&label) == expected.watched.get(&label) {
                        expected.watched.insert(label, value);
                    }
                }
            }
        }
        let (renewed, noted) = self.noted_again(change, &now).unzip();
        for field in noted.into_iter().flatten() {
            expected.values.insert(field.clone(), now.values[&field].clone());
        }
        let has_moved = !moved(&expected, &now).is_empty();
        let current = Tracking { before: Some(now), ..tracking.clone() };
        Ok(if has_moved {
            Reread::Moved(Tracking { outdated: Some(expected), ..current }, renewed)
        } else {
            Reread::Unmoved(Some(current), renewed)
        })
    }

    /// Reads back a change that has left. Gives each change that has moved on: this one, and one that it undoes.
    pub(crate) async fn read_back(&self, change: &Change, caller: &Caller) -> Result<Vec<Change>, Problem> {
        let Some(tracking) = change.tracking.as_ref().filter(|_| matches!(change.state, Sent | Failed | Unknown))
        else {
            return Ok(Vec::new());
        };
        let whole = match with_whole_key(change, tracking) {
            None if change.state == Unknown => {
                with_key_from(self.look_up_made(&change.write, tracking, caller).await, tracking)
            }
            whole => whole,
        };
        let Some(mut tracking) = whole else { return self.give_up_on(change) };

        let mut pauses = PAUSES.into_iter().filter(|_| change.state != Failed);
        let finding = loop {
            let read = self.read_afterwards(change, &tracking, caller).await;
            let finding = find(change, &tracking, &read);
            let may_lag = matches!(finding, Finding::Differs(_))
                || matches!((&finding, &read), (Finding::Untold(_), Err(Unread::Refused(_))));
            tracking.after = read.ok();
            match pauses.next().filter(|_| may_lag) {
                Some(pause) => sleep(pause).await,
                None => break finding,
            }
        };
        self.take_last_step(change, conclude(change, tracking, finding))
    }

    /// Others have had time to edit the record. So other values are no mismatch, and nothing of this reading is kept as
    /// the change's own doing.
    async fn read_back_late(&self, change: &Change, caller: &Caller) -> Result<Vec<Change>, Problem> {
        let Some(tracking) = change.tracking.as_ref().and_then(|tracking| with_whole_key(change, tracking)) else {
            return self.give_up_on(change);
        };
        let step = match find(change, &tracking, &self.read_afterwards(change, &tracking, caller).await) {
            Finding::Holds => Move::of(change, Verified),
            Finding::NotYet => return Ok(Vec::new()),
            Finding::Untold(why) => Move::of(change, Sent).because(why),
            Finding::Differs(_) => Move::of(change, Sent).because(
                "It was read back late, and the record does not show it. Someone may have edited it since.".to_owned(),
            ),
        };
        self.take_last_step(change, Move { tracking: Some(tracking), ..step })
    }

    async fn read_afterwards(&self, change: &Change, tracking: &Tracking, caller: &Caller) -> Result<Snapshot, Unread> {
        let read = timeout(WEAK_SIGNAL * 3, self.snapshot(&change.write, tracking, caller)).await;
        read.unwrap_or(Err(Unread::Unanswered))
    }

    /// For a create that names no record to read.
    fn give_up_on(&self, change: &Change) -> Result<Vec<Change>, Problem> {
        if change.state != Sent {
            return Ok(Vec::new());
        }
        self.take_last_step(change, Move::of(change, Sent).because("Its answer does not say what it made.".to_owned()))
    }

    fn take_last_step(&self, change: &Change, step: Move) -> Result<Vec<Change>, Problem> {
        let deleted = change.tracking.as_ref().filter(|it| it.recipe.kind == RecipeKind::Delete && step.to == Verified);
        if let Some(record) = record_of(&change.write, deleted)
            && let Some(saved) = self.store.record_known_as(&record)?
        {
            self.store.drop_record(saved.id)?;
        }
        let mut moved = Vec::from_iter(self.store.move_change(change.id, &step)?);
        if let Some(Undoes { change, wholly: true }) = change.origin.undoes.filter(|_| step.to == Verified)
            && let Some(original) = self.store.change(change)?
        {
            moved.extend(self.store.move_change(original.id, &Move::of(&original, Undone))?);
        }
        Ok(moved)
    }

    /// Tries again to tell what became of a change that is unknown, or has not been read back. Under another sign-in
    /// it tells nothing.
    pub async fn settle(&self, id: ChangeId, caller: &Caller) -> Result<Vec<Change>, Problem> {
        let Some(Change { write, .. }) = self.store.change(id)? else { return Ok(Vec::new()) };
        let _first_in_line = self.place_in_line(&write.connection).await;
        match self.store.change(id)? {
            Some(change) if change.state == Unknown => self.read_back(&change, caller).await,
            Some(change) if self.awaits_reading_back(&change) => self.read_back_late(&change, caller).await,
            _ => Ok(Vec::new()),
        }
    }

    /// The signal went, or Docket closed, between its answer and the check.
    pub fn awaits_reading_back(&self, Change { awaits_check, write, .. }: &Change) -> bool {
        let is_same = |now: Connection| (&now.destination, &now.account) == (&write.destination, &write.account);
        *awaits_check && self.known(&write.connection).is_some_and(is_same)
    }
}
