use std::collections::{BTreeSet, HashSet};

use docket_protocol::*;
use docket_store::Standing;

use super::step::last_step;
use crate::titles::title_from;
use crate::{Engine, wording};

const LONGEST_MESSAGE: usize = 500_000;
const MOST_ATTACHMENTS: usize = 20;
const ATTACHED_MEGABYTES: usize = 20;

fn size(attachment: &Attachment) -> usize {
    match &attachment.body {
        AttachmentBody::Text { text } => text.len(),
        AttachmentBody::Picture(picture) => picture.data.len(),
    }
}

pub(super) fn check_message(text: &str, attachments: &[Attachment]) -> Result<(), Problem> {
    if text.trim().is_empty() && attachments.is_empty() {
        return Err(wording::empty_message());
    }
    if text.chars().nth(LONGEST_MESSAGE).is_some() {
        return Err(wording::message_too_long(LONGEST_MESSAGE));
    }
    if attachments.len() > MOST_ATTACHMENTS || attachments.iter().map(size).sum::<usize>() > ATTACHED_MEGABYTES << 20 {
        return Err(wording::too_much_attached(MOST_ATTACHMENTS, ATTACHED_MEGABYTES));
    }
    Ok(())
}

impl TurnCommands for Engine {
    async fn send(
        &self,
        conversation: Option<ConversationId>,
        text: String,
        attachments: Vec<Attachment>,
    ) -> Result<ConversationId, Problem> {
        check_message(&text, &attachments)?;
        self.check_has_model()?;

        let _one_at_a_time = self.0.turns.command().await;
        if let Some(conversation) = conversation {
            self.refuse_if_running(conversation)?;
            self.close_open_calls(conversation)?;
        }
        let title =
            title_from(attachments.first().filter(|_| text.trim().is_empty()).map_or(&text, |first| &first.name));
        let (conversation, entry) = self.0.store.begin_turn(conversation, &title, text, attachments)?;
        self.show(conversation, &entry);
        self.wake(conversation, Turn::Answering)?;
        Ok(conversation)
    }

    async fn stop(&self, conversation: ConversationId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let halted = self.halt(conversation).await;
        self.announce(conversation);
        halted
    }

    async fn go_on(&self, conversation: ConversationId) -> Result<(), Problem> {
        self.check_has_model()?;
        let _one_at_a_time = self.0.turns.command().await;
        self.refuse_if_running(conversation)?;
        self.wake(conversation, Turn::Answering)
    }

    async fn decide(
        &self,
        conversation: ConversationId,
        approve: Vec<ChangeId>,
        decline: Vec<ChangeId>,
        reason: Option<String>,
    ) -> Result<(), Problem> {
        let decline: HashSet<_> = decline.into_iter().collect();
        let all: BTreeSet<_> = approve.into_iter().chain(decline.iter().copied()).collect();
        let reason = reason.filter(|reason| !reason.trim().is_empty());
        let _one_at_a_time = self.0.turns.command().await;
        self.mend(conversation)?;
        let sheet = self.sheet_in_turn(Some(conversation))?;
        let decide = |id| match self.0.store.change(id)?.filter(|it| it.conversation == Some(conversation)) {
            Some(_) if decline.contains(&id) => self.0.gate.decline(id, reason.clone()),
            Some(change) => self.0.gate.approve(&change, sheet),
            None => Ok(None),
        };
        let decided: Result<_, Problem> = all.into_iter().filter_map(|id| decide(id).transpose()).collect();
        self.take_up(decided.inspect_err(|_| self.mend_later(conversation))?)
    }

    async fn confirm_read(&self, conversation: ConversationId, call: String, only_reads: bool) -> Result<(), Problem> {
        let fate = if only_reads { Fate::Confirmed } else { Fate::Declined };
        self.answer_whether_it_reads(conversation, &call, fate, only_reads).await
    }

    async fn approve_read(&self, conversation: ConversationId, call: String, approved: bool) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let log = self.0.store.last_turn(conversation)?;
        let waiting = last_step(conversation, &log).into_iter().find(|place| place.call.id == call);
        let Some(place) = waiting.filter(|_| matches!(log.fate(&call), Some((Fate::Unapproved, _)))) else {
            return Ok(());
        };
        self.record(&place, if approved { Fate::Approved } else { Fate::Declined })?;
        self.wake(conversation, Turn::Calling)
    }
}

impl Engine {
    /// Shows what the person has decided on changes of one conversation, and has their turn or the outbox go on.
    pub(crate) fn take_up(&self, decided: Vec<Change>) -> Result<(), Problem> {
        decided.iter().for_each(|change| self.show_change(change));
        let (queued, in_turn): (Vec<_>, Vec<_>) = decided.iter().partition(|change| change.queued_at.is_some());
        queued.iter().for_each(|change| self.try_outbox(&change.write.connection));
        // A decision on an earlier turn, or on another branch, is no reason to ask the model.
        let conversation = in_turn.iter().find_map(|change| change.conversation);
        let sheet = self.sheet_in_turn(conversation)?;
        let waiting = conversation.filter(|_| in_turn.iter().any(|change| Some(change.origin.sheet) == sheet));
        waiting.map_or(Ok(()), |id| self.wake(id, Turn::Calling))?;
        decided.iter().try_for_each(|change| self.show_repeated(change))
    }

    /// Lets one unconfirmed read run, without recording in the workspace that its tool only reads.
    pub async fn allow_read_once(&self, conversation: ConversationId, call: &str) -> Result<(), Problem> {
        self.answer_whether_it_reads(conversation, call, Fate::Confirmed, false).await
    }

    /// The answer goes for each waiting call of the same tool: the question was about the tool.
    async fn answer_whether_it_reads(
        &self,
        conversation: ConversationId,
        call: &str,
        fate: Fate,
        mark: bool,
    ) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let log = self.0.store.last_turn(conversation)?;
        let mut asking = last_step(conversation, &log);
        asking.retain(|place| matches!(log.fate(&place.call.id), Some((Fate::Unconfirmed, _))));
        let Some(target) = asking.iter().find(|it| it.call.id == call).and_then(|it| it.call.target.clone()) else {
            return Ok(());
        };
        // A workspace that cannot be written still gets its read. The person is asked again next time.
        if mark
            && let Err(problem) = self.mark_as_reads(target.connection.clone(), vec![target.tool.clone()], true).await
        {
            self.emit(Event::Problem { problem });
        }
        for place in asking.iter().filter(|place| {
            place
                .call
                .target
                .as_ref()
                .is_some_and(|it| (&it.connection, &it.tool) == (&target.connection, &target.tool))
        }) {
            self.record(place, fate.clone())?;
        }
        self.wake(conversation, Turn::Calling)
    }

    /// Ends the turn, whether it runs or waits.
    pub(crate) async fn halt(&self, conversation: ConversationId) -> Result<(), Problem> {
        self.cancel_run(conversation).await;
        self.close_stopped(conversation).inspect_err(|_| self.mend_later(conversation))
    }

    fn close_stopped(&self, conversation: ConversationId) -> Result<(), Problem> {
        if self.0.store.conversation(conversation)?.standing != Standing::Idle {
            self.close_open_calls(conversation)?;
            if !super::is_answered(&self.0.store.last_turn(conversation)?) {
                self.notice(conversation, Notice::Stopped)?;
            }
            self.0.store.set_standing(conversation, Standing::Idle)?;
        }
        Ok(())
    }

    /// What the store cut short counts as running until it is mended.
    pub(super) fn refuse_if_running(&self, conversation: ConversationId) -> Result<(), Problem> {
        self.mend(conversation)?;
        self.0.turns.state(conversation).map_or(Ok(()), |_| Err(wording::still_answering()))
    }
}
