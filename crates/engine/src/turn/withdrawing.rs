//! An undo that is asked for again takes the place of the review that still waits for it.

use std::collections::{BTreeSet, HashSet};

use docket_gate::record::Draft;
use docket_protocol::{Change, ChangeId, ChangeState, ConversationId, EntryId, Problem};
use docket_store::Standing;

use super::step::{any_open, last_step};
use crate::Engine;

impl Engine {
    /// The undos that wait for review, of the changes that these would undo.
    fn waiting_undos(&self, drafts: &[Draft]) -> Result<Vec<Change>, Problem> {
        let undone: HashSet<ChangeId> = drafts.iter().filter_map(|draft| Some(draft.undoes?.change)).collect();
        let mut waiting = Vec::new();
        for state in [ChangeState::Proposed, ChangeState::Stale].into_iter().filter(|_| !undone.is_empty()) {
            waiting.extend(self.0.store.changes_in(state)?);
        }
        waiting.retain(|change| change.origin.undoes.is_some_and(|it| undone.contains(&it.change)));
        Ok(waiting)
    }

    /// The conversation that waits for nothing but what these drafts replace.
    pub(crate) fn place_of_same_undo(&self, drafts: &[Draft]) -> Result<Option<ConversationId>, Problem> {
        let waiting = self.waiting_undos(drafts)?;
        let Some(conversation) = waiting.iter().find_map(|change| change.conversation) else { return Ok(None) };
        if self.sheet_in_turn(Some(conversation))?.is_none() {
            return Ok(None);
        }
        let (log, replaced) = (self.0.store.last_turn(conversation)?, waiting.iter().map(|it| it.id));
        let replaced: HashSet<ChangeId> = replaced.collect();
        let step = last_step(conversation, &log);
        let is_same = step.iter().all(|place| log.change(&place.call.id).is_some_and(|it| replaced.contains(&it.id)));
        Ok((is_same && self.0.turns.state(conversation).is_none()).then_some(conversation))
    }

    /// Cancels what `drafts` replace in other reviews than `sheet`.
    pub(super) fn withdraw_undos(
        &self,
        drafts: &[Draft],
        (own, sheet): (ConversationId, EntryId),
    ) -> Result<(), Problem> {
        let mut conversations = BTreeSet::new();
        for change in self.waiting_undos(drafts)?.iter().filter(|change| change.origin.sheet != sheet) {
            self.0.gate.cancel(change.id)?.inspect(|change| self.show_change(change));
            conversations.extend(change.conversation.filter(|id| *id != own));
        }
        for id in conversations {
            if self.0.turns.state(id).is_none()
                && self.sheet_in_turn(Some(id))?.is_some()
                && !any_open(&self.0.store.last_turn(id)?)
            {
                self.0.store.set_standing(id, Standing::Idle)?;
                self.announce(id);
            }
        }
        Ok(())
    }
}
