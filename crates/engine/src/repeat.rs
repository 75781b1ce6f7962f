//! A new review of changes that did not take effect: one that went wrong, or the rest of a review that was stopped.

use std::collections::HashMap;

use docket_gate::Admission;
use docket_gate::record::{Draft, values_of, written};
use docket_protocol::*;
use docket_store::Move;

use crate::carry_over::carried_over;
use crate::turn::Step;
use crate::{Engine, wording};

impl Engine {
    /// Those of its review that never left, and that no later review holds.
    fn unfinished(&self, change: ChangeId) -> Result<Vec<Change>, Problem> {
        let mut sheet = self.0.store.changes_of_sheet(self.change(change)?.origin.sheet)?;
        if sheet.iter().any(Change::ends_turn) {
            return Err(wording::denied_review());
        }
        sheet.retain(|it| it.state == ChangeState::Cancelled && it.queued_at.is_none() && it.reason.is_none());
        // Those of a deleted conversation are blank.
        sheet.retain(|it| it.conversation.is_some());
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
        let is_repeated = |first| later.iter().any(|it| it.origin.repeats == Some(first));
        Ok(sheet.iter().filter(is_left).filter(|it| !it.origin.repeats.is_some_and(is_repeated)).cloned().collect())
    }

    fn repeatable(&self, change: ChangeId) -> Result<Change, Problem> {
        let change = self.change(change)?;
        match change.state {
            _ if change.dismissed => Err(wording::already_repeated()),
            ChangeState::Failed | ChangeState::Mismatch | ChangeState::Unknown => Ok(change),
            _ => Err(wording::not_repeatable()),
        }
    }

    /// Where a repeat of this change waits for the person's decision.
    fn place_of_repeat(&self, first: ChangeId) -> Result<Option<ConversationId>, Problem> {
        let waiting = self.0.store.changes_in(ChangeState::Proposed)?.into_iter();
        Ok(waiting.filter(|it| it.origin.repeats == Some(first)).find_map(|it| it.conversation))
    }

    /// Approving a repeat has dismissed the change that it repeats, for which the outbox may have waited.
    pub(crate) fn show_repeated(&self, repeat: &Change) -> Result<(), Problem> {
        let Some(first) = repeat.origin.repeats else { return Ok(()) };
        self.0.store.change(first)?.inspect(|first| self.show_change(first));
        self.try_whole_outbox()
    }
}

fn what_it_sends(Change { write, .. }: &Change) -> String {
    serde_json::json!([write.connection, write.tool, write.arguments]).to_string()
}

impl RepeatCommands for Engine {
    async fn repeat(&self, change: ChangeId) -> Result<ConversationId, Problem> {
        self.check_again(change).await?;
        let first = self.repeatable(change)?;
        let Change { write, origin, .. } = &first;
        let (gate, caller) = (&self.0.gate, self.background_caller());
        self.0.connections.revive(&write.connection).await?;
        let arguments = serde_json::Value::from(write.arguments.clone()).to_string();
        let mut again = match gate.admit(&write.connection, &write.tool, &arguments, &caller).await {
            Admission::Write(again) if again.destination == write.destination => again,
            Admission::Refused(why) => return Err(wording::not_proposed(&why)),
            _ => return Err(wording::not_proposed("Its service has changed since.")),
        };
        let remarks = Vec::from_iter((again.account != write.account).then(wording::sign_in_differs));
        let tracking = gate.track(&again, &docket_store::Log::default(), &caller).await?;
        let [then, now] = [&first.tracking, &tracking].map(|it| it.as_ref().and_then(|it| it.before.as_ref()));
        if origin.undoes.is_some() && then.zip(now).is_some_and(|(then, now)| then.values != now.values) {
            return Err(wording::undo_overtaken());
        }
        let mut values = carried_over(&first, then, now);
        if let Some((arguments, noted)) = now.and_then(|now| gate.noted_again(&first, now))
            && let Some(Tracking { recipe, .. }) = &first.tracking
        {
            let notes = written(recipe, &arguments).into_iter().filter(|(field, _)| noted.contains(field));
            values.get_or_insert_with(|| values_of(&first)).extend(notes);
        }
        if let Some(Ok(arguments)) = values.map(|values| gate.with_values(&first, values)) {
            again.arguments = arguments;
        }
        let drafts =
            vec![Draft { write: again, tracking, undoes: origin.undoes, repeats: Some(change), replacement: None }];
        let step = Step { request: wording::repeat_request(&origin.title), drafts, remarks };

        // Two reviews could both be approved, and the person may have decided on one while the record was read.
        let _one_at_a_time = self.0.turns.finishing.lock().await;
        if let Some(conversation) = self.place_of_repeat(change)? {
            return Ok(conversation);
        }
        self.repeatable(change)?;
        self.draw_up(None, step).await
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
            repeats: origin.repeats,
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
}
