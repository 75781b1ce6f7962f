//! A turn: ask the model, pass its calls through the gate, and ask again.
//!
//! A turn keeps nothing in memory that the log does not hold. Each time it starts, it reads what is left to do, so a
//! review needs no task to wait for it and survives a restart.

mod answer;
mod attached;
mod branches;
mod brief;
mod briefing;
mod built_in;
mod calls;
mod commands;
mod cut_values;
mod direct;
mod draft;
mod mending;
mod own_tools;
mod read_more;
mod recovery;
mod replace;
mod room;
mod rulings;
mod running;
mod sending;
mod sources;
mod step;
mod tables;
mod take_back;
mod window;
mod withdrawing;

use std::sync::{Arc, OnceLock};

use docket_protocol::{AnswerState, ConversationId, Denial, EntryBody, Notice, Problem, Turn};
use docket_store::{Log, Standing};
use tokio_util::sync::CancellationToken;

pub(crate) use brief::tool_title;
pub(crate) use direct::Step;
pub(crate) use replace::spliced_again;
pub(crate) use running::Turns;
pub(crate) use tables::makes_table;

use crate::{Engine, lock, wording};
use answer::Asked;
use room::Tries;

/// A log of more entries is kept for its next turn, which then reads only what is new.
const WORTH_KEEPING: usize = 200;

/// One stretch of a turn, up to its end or the next question for the person.
struct Run {
    engine: Engine,
    conversation: ConversationId,
    cancel: CancellationToken,
    /// Set once a service has denied one of Docket's own reads.
    denial: Arc<OnceLock<Denial>>,
}

impl Run {
    /// Gives `None` when cancelled. Whoever cancels a run also tidies up after it.
    async fn go(&self) -> Result<Option<Standing>, Problem> {
        let kept = &self.engine.0.turns.long_log;
        let mut log = lock(kept).take_if(|(id, _)| *id == self.conversation).map(|(_, log)| log).unwrap_or_default();
        let standing = self.take_steps(&mut log).await?;
        if log.entries().len() > WORTH_KEEPING {
            *lock(kept) = Some((self.conversation, log));
        }
        Ok(standing)
    }

    async fn take_steps(&self, log: &mut Log) -> Result<Option<Standing>, Problem> {
        let (mut advanced, mut awaited, mut tries) = (false, None, Tries::default());
        loop {
            if self.cancel.is_cancelled() {
                return Ok(None);
            }
            self.engine.0.store.catch_up(self.conversation, log)?;
            if self.engine.end_if_ruled(self.conversation, log)? {
                return Ok(Some(Standing::Idle));
            }
            // A read back has no call of its own to show its denial on.
            if let Some(denial) = self.denial.get() {
                self.engine.close_open_calls(self.conversation)?;
                self.engine.notice(self.conversation, Notice::Failed { problem: wording::own_read_denied(denial) })?;
                return Ok(Some(Standing::Idle));
            }
            // Its answer may be a denial, so the turn does not go on without it.
            if let Some(change) = step::on_its_way(log).filter(|it| !advanced && awaited != Some(it.id)) {
                awaited = Some(change.id);
                self.enter(Turn::Calling);
                self.cancel.run_until_cancelled(self.engine.0.gate.until_answered(change)).await;
                continue;
            }
            if !std::mem::replace(&mut advanced, true) && self.advance_calls(log).await? {
                continue;
            }
            if step::any_open(log) {
                return Ok(Some(Standing::Waiting));
            }
            if is_answered(log) {
                return Ok(Some(Standing::Idle));
            }
            let steps = self.engine.0.settings.workspace().limits.steps;
            if steps_taken(log) >= steps as usize {
                self.engine.notice(self.conversation, Notice::StepLimit { steps })?;
                return Ok(Some(Standing::Idle));
            }
            match self.ask(log, &mut tries).await? {
                Asked::Answered => advanced = false,
                Asked::Again => {}
                Asked::Ended(notice) => {
                    self.engine.notice(self.conversation, notice)?;
                    return Ok(Some(Standing::Idle));
                }
                Asked::Cancelled => return Ok(None),
            }
        }
    }

    fn enter(&self, turn: Turn) {
        self.engine.enter(self.conversation, turn);
    }
}

/// Whether the model has had its last word on the latest message. One that came from a button needs none.
fn is_answered(log: &Log) -> bool {
    let turn = log.entries().iter().rev().take_while(|entry| !matches!(entry.body, EntryBody::Message { .. }));
    turn.into_iter().any(|entry| matches!(&entry.body, EntryBody::Answer(answer) if answer.direct))
        || log.entries().last().is_some_and(|entry| match &entry.body {
            EntryBody::Answer(answer) => answer.state == AnswerState::Complete && answer.calls.is_empty(),
            EntryBody::Notice { notice } => matches!(notice, Notice::Blocked { .. }),
            EntryBody::Message { .. } | EntryBody::Call { .. } => false,
        })
}

/// Since the person last wrote, or last chose to go on past the limit.
fn steps_taken(log: &Log) -> usize {
    let bodies = log.entries().iter().rev().map(|entry| &entry.body);
    bodies
        .take_while(|body| {
            !matches!(body, EntryBody::Message { .. } | EntryBody::Notice { notice: Notice::StepLimit { .. } })
        })
        .filter(|body| matches!(body, EntryBody::Answer(answer) if !answer.calls.is_empty()))
        .count()
}
