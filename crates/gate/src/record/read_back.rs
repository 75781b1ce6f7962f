//! Reading the record after a change has left, to tell what became of it.

use std::time::Duration;

use docket_mcp::{Caller, Connection};
use docket_protocol::ChangeState::{Failed, Mismatch, Sent, Undone, Unknown, Verified};
use docket_protocol::*;
use docket_store::Move;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::notes::has_gained_note;
use super::snapshot::{at, record_in};
use super::{Unread, WEAK_SIGNAL, as_text, identity, record_of, same_meaning, written};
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
    /// Reads back a change that has left. Gives each change that has moved on: this one, and one that it undoes.
    pub(crate) async fn read_back(&self, change: &Change, caller: &Caller) -> Result<Vec<Change>, Problem> {
        let Some(tracking) = change.tracking.as_ref().filter(|_| matches!(change.state, Sent | Failed | Unknown))
        else {
            return Ok(Vec::new());
        };
        let whole = match with_whole_key(change, tracking) {
            None if change.state == Unknown => match self.find_lost_create(change, tracking, caller).await {
                Some(found) if self.was_made_later(change, &found)? => None,
                found => found,
            },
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
        if change.state == Sent && matches!(finding, Finding::NotYet) {
            self.apply_to_saved_copy(&change.write, &tracking)?;
        }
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

    /// A new sibling may be a colleague's, so it counts only if it holds all the text that was sent.
    async fn find_lost_create(&self, change: &Change, tracking: &Tracking, caller: &Caller) -> Option<Tracking> {
        if let Some(named) = with_key_from(self.look_up_made(&change.write, tracking, caller).await, tracking) {
            return Some(named);
        }
        let whole = self.newcomer(&change.write, tracking, caller).await?;
        let has_text = written(&whole.recipe, &change.write.arguments).values().any(|it| !as_text(it).is_empty());
        let read = self.read_afterwards(change, &whole, caller).await;
        (has_text && matches!(find(change, &whole, &read), Finding::Holds)).then_some(whole)
    }

    /// The person may have repeated a create that never arrived. What the repeat made is not this one's to undo.
    fn was_made_later(&self, change: &Change, found: &Tracking) -> Result<bool, Problem> {
        let made = |write: &Write, it: &Tracking| identity(&write.connection, &it.recipe.read, &it.key);
        let wanted = made(&change.write, found);
        Ok(self.store.changes_after(change.id)?.iter().any(|Change { write, tracking, .. }| {
            tracking.as_ref().is_some_and(|it| it.recipe.kind == RecipeKind::Create && made(write, it) == wanted)
        }))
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
