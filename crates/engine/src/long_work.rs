//! The commands for work that takes long: how full the model's window is, and finishing or stopping a large review.

use std::collections::HashMap;

use docket_gate::record::Draft;
use docket_mcp::Caller;
use docket_protocol::*;
use docket_store::Move;

use crate::turn::{Step, has_window};
use crate::{Engine, lock, wording};

/// How far back the model's last answer is looked for. The calls of a large review do not count.
const ENTRIES_SEARCHED: usize = 50;

impl Engine {
    /// One that `stop_undo` ends.
    pub(crate) fn undo_caller(&self) -> Caller {
        let cancel = lock(&self.0.turns.undoing).get_or_insert_with(|| self.0.closing.child_token()).clone();
        Caller { dismiss: cancel.clone(), cancel, progress: None, denial: Some(Default::default()) }
    }

    /// Those of its review that never left, and that no later review holds.
    fn unfinished(&self, change: ChangeId) -> Result<Vec<Change>, Problem> {
        let mut sheet = self.0.store.changes_of_sheet(self.change(change)?.origin.sheet)?;
        if sheet.iter().any(Change::ends_turn) {
            return Err(wording::denied_review());
        }
        sheet.retain(|it| it.state == ChangeState::Cancelled && it.queued_at.is_none() && it.reason.is_none());
        // The person may have asked the model for the rest, and a create would then be made twice.
        let Some(last) = sheet.last() else { return Ok(sheet) };
        let later = self.0.store.changes_after(last.id)?;
        let mut asked_again: HashMap<_, usize> = HashMap::new();
        for change in later.iter().filter(|it| it.origin.sheet != last.origin.sheet) {
            *asked_again.entry(what_it_sends(change)).or_default() += 1;
        }
        let is_left = |change: &&Change| match asked_again.get_mut(&what_it_sends(change)) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        };
        Ok(sheet.iter().filter(is_left).cloned().collect())
    }
}

fn what_it_sends(Change { write, .. }: &Change) -> String {
    serde_json::json!([write.connection, write.tool, write.arguments]).to_string()
}

impl LongWorkCommands for Engine {
    async fn context_use(&self, conversation: ConversationId) -> Result<Option<ContextUse>, Problem> {
        let Some(model) = self.active_model().ok().map(|model| model.config).filter(has_window) else {
            return Ok(None);
        };
        let mut count = 0;
        let log = self.0.store.log_back_to(conversation, None, |entry| {
            count += usize::from(!matches!(entry.body, EntryBody::Call { .. }));
            count >= ENTRIES_SEARCHED || matches!(&entry.body, EntryBody::Answer(answer) if answer.load.is_some())
        })?;
        let window = self.window(&model, &log)?;
        Ok(log.answers().next().and_then(|(_, answer)| window.use_by(answer)))
    }

    /// Each keeps the record as it was first reviewed, so one that has changed since goes stale before it is sent.
    async fn finish_review(
        &self,
        change: ChangeId,
        conversation: Option<ConversationId>,
    ) -> Result<ConversationId, Problem> {
        let _one_at_a_time = self.0.turns.finishing.lock().await;
        let rest = self.unfinished(change)?;
        if rest.is_empty() {
            return Err(wording::nothing_to_finish());
        }
        let draft = |Change { write, tracking, origin, .. }: Change| Draft {
            write,
            tracking,
            undoes: origin.undoes,
            replacement: origin.replacement,
        };
        let (request, drafts) = (wording::finish_request(rest.len()), rest.iter().cloned().map(draft).collect());
        let conversation = self.draw_up(conversation, Step { request, drafts, remarks: Vec::new() }).await?;
        let taken_up =
            Move::new(ChangeState::Cancelled, ChangeState::Cancelled).because(wording::TAKEN_UP_LATER.to_owned());
        for change in rest {
            self.0.store.move_change(change.id, &taken_up)?.inspect(|change| self.show_change(change));
        }
        Ok(conversation)
    }

    async fn stop_undo(&self) -> Result<(), Problem> {
        if let Some(undoing) = lock(&self.0.turns.undoing).take() {
            undoing.cancel();
        }
        Ok(())
    }
}
