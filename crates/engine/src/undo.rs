//! Taking changes back, as a review of their reverse.

use docket_mcp::Caller;
use docket_protocol::*;

use crate::turn::Step;
use crate::{Engine, lock, wording};

impl Engine {
    /// One that `stop_undo` ends.
    fn undo_caller(&self) -> Caller {
        let cancel = lock(&self.0.turns.undoing).get_or_insert_with(|| self.0.closing.child_token()).clone();
        Caller { dismiss: cancel.clone(), cancel, progress: None, denial: Some(Default::default()) }
    }
}

impl UndoCommands for Engine {
    async fn undo(
        &self,
        changes: Vec<ChangeId>,
        conversation: Option<ConversationId>,
    ) -> Result<ConversationId, Problem> {
        let changes: Vec<Change> = changes.into_iter().map(|id| self.change(id)).collect::<Result<_, _>>()?;
        let request = wording::undo_request(&changes);
        let caller = self.undo_caller();
        let reversing = self.0.gate.reverse(changes, self.0.gate.pending()?, &caller);
        let reversal = caller.cancel.run_until_cancelled(reversing).await.filter(|_| !caller.cancel.is_cancelled());
        let reversal = reversal.ok_or_else(wording::undo_stopped)?;
        if let Some(denial) = caller.denial.as_ref().and_then(|it| it.get()) {
            return Err(wording::own_read_denied(denial));
        }
        if reversal.drafts.is_empty() {
            return Err(wording::nothing_to_undo(&reversal.remains));
        }
        let conversation = conversation.or(self.place_of_same_undo(&reversal.drafts)?);
        self.draw_up(conversation, Step { request, drafts: reversal.drafts, remarks: reversal.remains }).await
    }

    async fn stop_undo(&self) -> Result<(), Problem> {
        if let Some(undoing) = lock(&self.0.turns.undoing).take() {
            undoing.cancel();
        }
        Ok(())
    }
}
