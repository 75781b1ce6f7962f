//! The calls of the model's last answer: which are still open, and recording and showing what becomes of each.

use std::collections::HashSet;

use docket_protocol::*;
use docket_store::{Log, StoreError};

use crate::{Engine, view};

/// A call, and where it is shown.
#[derive(Clone)]
pub(super) struct Place {
    conversation: ConversationId,
    pub entry: EntryId,
    pub call: ToolCall,
}

/// Only the last answer can have open calls: the model is not asked again, nor a message taken, until all are closed.
pub(super) fn last_step(conversation: ConversationId, log: &Log) -> Vec<Place> {
    let Some((entry, answer)) = log.answers().next_back() else { return Vec::new() };
    answer.calls.iter().map(|call| Place { conversation, entry: entry.id, call: call.clone() }).collect()
}

/// Whether a call has yet to run or to be answered by the person.
fn is_open(log: &Log, call: &str) -> bool {
    match log.change(call) {
        Some(change) => {
            change.queued_at.is_none()
                && matches!(change.state, ChangeState::Proposed | ChangeState::Approved | ChangeState::Stale)
        }
        None => matches!(
            log.fate(call),
            None | Some((Fate::Unconfirmed | Fate::Confirmed | Fate::Unapproved | Fate::Approved, _))
        ),
    }
}

pub(super) fn any_open(log: &Log) -> bool {
    log.answers().next_back().is_some_and(|(_, answer)| answer.calls.iter().any(|call| is_open(log, &call.id)))
}

/// The change of this turn that has left and has no answer yet: from the outbox, or before the person pressed Stop.
pub(super) fn on_its_way(log: &Log) -> Option<&Change> {
    let bodies = log.entries().iter().rev().map(|entry| &entry.body);
    bodies.take_while(|body| !matches!(body, EntryBody::Message { .. })).find_map(|body| match body {
        EntryBody::Call { call, .. } => log.change(call).filter(|change| change.state == ChangeState::Sending),
        _ => None,
    })
}

impl Engine {
    /// Providers reuse ids from one answer to the next, and a call is found by its id, on whichever branch.
    pub(super) fn give_unique_ids(
        &self,
        conversation: ConversationId,
        log: &Log,
        calls: &mut [ToolCall],
    ) -> Result<(), Problem> {
        let earlier = log.answers().flat_map(|(_, answer)| &answer.calls);
        let mut taken: HashSet<String> = earlier.map(|call| call.id.clone()).collect();
        let mut number = 0;
        for call in calls {
            number = number.max(taken.len());
            while !taken.insert(call.id.clone()) || self.0.store.last_word_on(conversation, &call.id)?.is_some() {
                call.id = format!("call_{number}");
                number += 1;
            }
        }
        Ok(())
    }

    pub(super) fn record(&self, place: &Place, fate: Fate) -> Result<(), Problem> {
        let entry = self.0.store.append(place.conversation, EntryBody::Call { call: place.call.id.clone(), fate })?;
        if let EntryBody::Call { fate, .. } = &entry.body {
            self.show_call(place, view::read(&place.call, fate, entry.at));
        }
        Ok(())
    }

    /// The answer whose calls the conversation's turn is at. A change can come back to review after that has moved on.
    pub(crate) fn sheet_in_turn(&self, conversation: Option<ConversationId>) -> Result<Option<EntryId>, Problem> {
        let turn = match conversation.map(|id| self.0.store.last_turn(id)) {
            None | Some(Err(StoreError::NoConversation)) => return Ok(None),
            Some(turn) => turn?,
        };
        Ok(turn.answers().next_back().map(|(entry, _)| entry.id))
    }

    pub(super) fn show_call(&self, place: &Place, call: CallView) {
        self.emit(Event::Call { conversation: place.conversation, entry: place.entry, call });
    }

    /// Cancels the changes that have not left, and marks the other open calls as interrupted.
    pub(super) fn close_open_calls(&self, conversation: ConversationId) -> Result<(), Problem> {
        let log = self.0.store.last_turn(conversation)?;
        for place in last_step(conversation, &log).iter().filter(|place| is_open(&log, &place.call.id)) {
            match log.change(&place.call.id) {
                Some(change) => self.0.gate.cancel(change.id)?.iter().for_each(|change| self.show_change(change)),
                None => self.record(place, Fate::Interrupted)?,
            }
        }
        Ok(())
    }
}
