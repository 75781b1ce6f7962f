//! Sending a message again, and moving between the branches that this makes. Neither touches a change that has left.

use docket_protocol::*;
use docket_store::{Log, Standing};

use super::commands::check_message;
use crate::titles::title_from;
use crate::{Engine, wording};

impl Engine {
    /// The shown branch, from this message on.
    fn turns_from(&self, conversation: ConversationId, message: EntryId) -> Result<Log, Problem> {
        let log = self.0.store.log_back_to(conversation, None, |entry| entry.id <= message)?;
        if log.entries().first().is_some_and(|first| first.id == message) { Ok(log) } else { Err(wording::not_shown()) }
    }

    fn left_in(&self, turns: &Log) -> Result<TurnsLeft, Problem> {
        use ChangeState::*;
        let mut left = TurnsLeft::default();
        for (_, answer) in turns.answers() {
            left.remote |= answer.remote_calls.is_some();
            for change in answer.calls.iter().filter_map(|call| turns.change(&call.id)) {
                match change.state {
                    Sending | Verified | Sent | Mismatch | Unknown => left.sent += 1,
                    Queued | Proposed | Stale if change.queued_at.is_some() => left.queued += 1,
                    Queued | Proposed | Stale | Approved | Declined | Cancelled | Failed | Denied | Undone => {}
                }
            }
        }
        // An agent is silent while its tools run, so a message with no answer may have reached it too.
        left.remote |= self.active_model()?.config.form.provider.is_remote_agent();
        Ok(left)
    }

    /// Closes the turn of the branch that is left, so that it can be taken up again later.
    async fn leave_branch(&self, conversation: ConversationId) -> Result<(), Problem> {
        if self.0.store.conversation(conversation)?.standing == Standing::Idle {
            return self.close_open_calls(conversation);
        }
        let halted = self.halt(conversation).await;
        self.announce(conversation);
        halted
    }

    fn show_new_branch(&self, conversation: ConversationId) -> Result<(), Problem> {
        self.emit(Event::Branch { conversation, page: self.page(conversation, None)? });
        Ok(())
    }
}

impl BranchCommands for Engine {
    async fn turns_left(&self, conversation: ConversationId, message: EntryId) -> Result<TurnsLeft, Problem> {
        self.left_in(&self.turns_from(conversation, message)?)
    }

    async fn resend(
        &self,
        conversation: ConversationId,
        message: EntryId,
        text: Option<String>,
        warned: bool,
    ) -> Result<(), Problem> {
        self.check_has_model()?;
        let _one_at_a_time = self.0.turns.command().await;
        self.refuse_if_running(conversation)?;
        let turns = self.turns_from(conversation, message)?;
        let first = &turns.entries()[0];
        let EntryBody::Message { text: before, attachments } = &first.body else { return Err(wording::not_shown()) };
        if turns.entries().get(1).is_some_and(|next| matches!(&next.body, EntryBody::Answer(it) if it.direct)) {
            return Err(wording::from_a_button());
        }
        let text = text.unwrap_or_else(|| before.clone());
        check_message(&text, attachments)?;
        if !warned && self.left_in(&turns)? != TurnsLeft::default() {
            return Err(wording::not_warned());
        }

        self.leave_branch(conversation).await?;
        let store = &self.0.store;
        let gave_the_title = first.parent.is_none() && store.conversation(conversation)?.title == title_from(before);
        // A change is listed under its conversation's title, whichever branch made it.
        let has_changes = || -> Result<bool, Problem> {
            let (log, _) = store.all_branches(conversation)?;
            Ok(log.entries().iter().any(|it| matches!(it.body, EntryBody::Call { fate: Fate::Proposed { .. }, .. })))
        };
        if gave_the_title && !text.trim().is_empty() && !has_changes()? {
            store.rename(conversation, &title_from(&text))?;
        }
        store.fork(conversation, first, EntryBody::Message { text, attachments: attachments.clone() })?;
        self.show_new_branch(conversation).inspect_err(|_| self.mend_later(conversation))?;
        self.wake(conversation, Turn::Answering)
    }

    async fn show_branch(&self, conversation: ConversationId, entry: EntryId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let spot = self.locate(conversation, entry).await?.ok_or_else(wording::not_shown)?;
        if !spot.on_other_branch {
            return Ok(());
        }
        self.refuse_if_running(conversation)?;
        self.leave_branch(conversation).await?;
        self.0.store.show_branch(spot)?;
        self.show_new_branch(conversation)
    }

    async fn locate(&self, conversation: ConversationId, entry: EntryId) -> Result<Option<Spot>, Problem> {
        Ok(self.0.store.locate(conversation, &[entry])?.pop())
    }
}
