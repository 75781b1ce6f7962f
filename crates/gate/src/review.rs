//! The steps of a change that send nothing. Each gives `None` if the change had already moved on.

use docket_protocol::ChangeState::{Approved, Cancelled, Declined, Proposed, Queued, Sending, Stale, Unknown};
use docket_protocol::{Arguments, Change, ChangeId, ChangeState, ConversationId, EntryId, Problem};
use docket_store::{Move, Proposal};

use crate::Gate;
use crate::record::record_of;

impl Gate {
    /// `proposal.automatic` says that "always allow" may apply: no earlier write of its step waits for review.
    pub fn propose(&self, conversation: ConversationId, mut proposal: Proposal) -> Result<Change, Problem> {
        self.mark_repeats(std::slice::from_mut(&mut proposal))?;
        // A model that is asked again may well do again what it did on the branch that was left.
        let left = self.store.left_behind(conversation, &proposal.write)?;
        let record = record_of(&proposal.write, proposal.tracking.as_ref());
        proposal.origin.may_repeat |= left.iter().any(|it| record_of(&it.write, it.tracking.as_ref()) == record);
        proposal.automatic &= left.is_empty();
        proposal.automatic &= !proposal.origin.may_repeat && self.is_allowed(Some(conversation), &proposal.write)?;
        Ok(self.store.propose(conversation, &proposal)?)
    }

    /// Marks each that may do again what a change of unknown outcome did, or what one in the outbox is going to.
    pub fn mark_repeats(&self, proposals: &mut [Proposal]) -> Result<(), Problem> {
        let mut unsettled = Vec::new();
        for state in [Queued, Sending, Unknown] {
            unsettled.extend(self.store.changes_in(state)?);
        }
        for Proposal { origin, write, tracking, .. } in proposals {
            let record = record_of(write, tracking.as_ref());
            // A model that tries again may well word it differently.
            let is_reworded = |earlier: &Change| {
                earlier.state != Queued
                    && !earlier.dismissed
                    && record_of(&earlier.write, earlier.tracking.as_ref()) == record
                    && (record.is_some() || earlier.write.tool == write.tool)
            };
            origin.may_repeat = unsettled
                .iter()
                .filter(|it| it.write.connection == write.connection)
                .any(|it| (&it.write.tool, &it.write.arguments) == (&write.tool, &write.arguments) || is_reworded(it));
        }
        Ok(())
    }

    /// A step of its own, so that no approval of the old review can count for the new one. `values` replace its own.
    pub fn review_again(&self, change: &Change, values: Option<Arguments>) -> Result<Option<Change>, Problem> {
        let arguments = values.map(|values| self.with_values(change, values)).transpose().map_err(unaltered)?;
        Ok(self.store.move_change(change.id, &Move { arguments, ..Move::new(Stale, Proposed) })?)
    }

    pub fn correct(&self, change: &Change, field: &str, text: String) -> Result<Option<Change>, Problem> {
        let arguments = Some(self.with_text(change, field, text).map_err(unaltered)?);
        Ok(self.store.move_change(change.id, &Move { arguments, corrected: true, ..Move::new(Proposed, Proposed) })?)
    }

    fn move_from_any(&self, change: ChangeId, from: &[ChangeState], step: Move) -> Result<Option<Change>, Problem> {
        let mut tries = from.iter().map(|&from| self.store.move_change(change, &Move { from, ..step.clone() }));
        Ok(tries.find_map(Result::transpose).transpose()?)
    }

    /// A turn sends only the changes of `sheet_in_turn` that have never been queued. The outbox sends any other.
    pub fn approve(&self, change: &Change, sheet_in_turn: Option<EntryId>) -> Result<Option<Change>, Problem> {
        let has_turn = change.queued_at.is_none() && sheet_in_turn == Some(change.origin.sheet);
        let to = if has_turn { Approved } else { Queued };
        Ok(self.store.move_change(change.id, &Move::new(Proposed, to))?)
    }

    pub fn decline(&self, change: ChangeId, reason: Option<String>) -> Result<Option<Change>, Problem> {
        self.move_from_any(change, &[Proposed, Stale], Move::new(Proposed, Declined).because(reason))
    }

    /// Returns an approved change to review, so that it does not overtake one before it that could not be sent.
    pub fn hold_back(&self, change: ChangeId) -> Result<Option<Change>, Problem> {
        self.return_to_review(change, "The change before it could not be sent, so this one has not been sent either.")
    }

    pub fn return_to_review(&self, change: ChangeId, reason: &str) -> Result<Option<Change>, Problem> {
        Ok(self.store.move_change(change, &Move::new(Approved, Proposed).because(reason.to_owned()))?)
    }

    /// Withdraws a change that has not left yet.
    pub fn cancel(&self, change: ChangeId) -> Result<Option<Change>, Problem> {
        self.move_from_any(change, &[Approved, Queued, Proposed, Stale], Move::new(Proposed, Cancelled))
    }

    /// Puts right what the last run left half done. An approval holds only for the run in which it was given.
    pub fn recover(&self) -> Result<(), Problem> {
        let lost = Move::new(Sending, Unknown).because("Docket closed before the service answered.".to_owned());
        for step in [Move::new(Approved, Proposed), lost] {
            for change in self.store.changes_in(step.from)? {
                self.store.move_change(change.id, &step)?;
            }
        }
        Ok(())
    }
}

fn unaltered(why: String) -> Problem {
    Problem::setup(why, "Nothing was altered.")
}
