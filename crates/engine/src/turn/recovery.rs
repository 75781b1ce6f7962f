//! After a crash or a quit in the middle of a turn. Nothing is run again, and nothing starts by itself.

use docket_protocol::{Answer, AnswerState, ConversationId, Entry, EntryBody, Fate, Notice, Problem};
use docket_store::Standing;

use super::is_answered;
use super::step::{any_open, last_step};
use crate::Engine;

impl Engine {
    pub(crate) fn recover(&self) -> Result<(), Problem> {
        self.0.gate.recover()?;
        for conversation in self.0.store.conversations()? {
            // One that is damaged must not keep the others from opening.
            if conversation.standing == Standing::Running
                && self.close_cut_turn(conversation.id, Notice::Interrupted).is_err()
            {
                self.mend_later(conversation.id);
            }
        }
        Ok(())
    }

    /// `why` is added to a turn that has neither its answer nor anything for the person to decide.
    pub(super) fn close_cut_turn(&self, conversation: ConversationId, why: Notice) -> Result<(), Problem> {
        Ok(self.0.store.set_standing(conversation, self.standing_after_cut(conversation, why)?)?)
    }

    fn standing_after_cut(&self, conversation: ConversationId, why: Notice) -> Result<Standing, Problem> {
        let store = &self.0.store;
        let log = store.log(conversation)?;
        for (entry, answer) in log.answers().filter(|(_, answer)| answer.state == AnswerState::Streaming) {
            let answer = Answer { state: AnswerState::Incomplete, ..answer.clone() };
            store.update_answer(entry.id, answer.clone())?;
            self.show(conversation, &Entry { body: EntryBody::Answer(answer), ..entry.clone() });
        }
        for place in last_step(conversation, &log) {
            if matches!(log.fate(&place.call.id), None | Some((Fate::Confirmed | Fate::Approved, _))) {
                self.record(&place, Fate::Interrupted)?;
            }
        }

        let log = store.log(conversation)?;
        if self.end_if_ruled(conversation, &log)? {
            return Ok(Standing::Idle);
        }
        if any_open(&log) {
            return Ok(Standing::Waiting);
        }
        if !is_answered(&log) {
            self.notice(conversation, why)?;
        }
        Ok(Standing::Idle)
    }
}
