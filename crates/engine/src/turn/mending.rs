//! A turn that the store failed in the middle of, as on a full disk, is closed once the store works again.

use std::time::Duration;

use docket_protocol::{ConversationId, Notice, Problem};
use docket_store::{Standing, StoreError};
use tokio::time::sleep;

use super::step::last_step;
use crate::{Engine, lock, wording};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

impl Engine {
    pub(super) fn mend_later(&self, conversation: ConversationId) {
        if !lock(&self.0.turns.cut).insert(conversation) {
            return;
        }
        let engine = self.clone();
        self.0.tasks.spawn(self.0.closing.clone().run_until_cancelled_owned(async move {
            let mut pause = FIRST_PAUSE;
            while lock(&engine.0.turns.cut).contains(&conversation) {
                sleep(pause).await;
                pause = LONGEST_PAUSE.min(pause * 2);
                let _one_at_a_time = engine.0.turns.command().await;
                // The person was told when it first failed.
                engine.mend(conversation).ok();
            }
        }));
    }

    /// Does nothing to a conversation that needs no mending, or is running. The caller holds the lock on commands.
    pub(super) fn mend(&self, conversation: ConversationId) -> Result<(), Problem> {
        if !lock(&self.0.turns.cut).contains(&conversation) || self.0.turns.state(conversation).is_some() {
            return Ok(());
        }
        self.0.gate.save_held_answers(|change| self.show_change(change))?;
        match self.0.store.conversation(conversation) {
            Err(StoreError::NoConversation) => {}
            Err(error) => return Err(error.into()),
            Ok(stored) => {
                self.show_true_states(conversation)?;
                if stored.standing != Standing::Idle {
                    self.close_cut_turn(conversation, Notice::Failed { problem: wording::turn_not_saved() })?;
                }
                self.announce(conversation);
            }
        }
        lock(&self.0.turns.cut).remove(&conversation);
        Ok(())
    }

    /// Nobody knows how long the disk was full, so what was approved before that is not sent by itself.
    fn show_true_states(&self, conversation: ConversationId) -> Result<(), Problem> {
        let log = self.0.store.last_turn(conversation)?;
        for change in last_step(conversation, &log).iter().filter_map(|place| log.change(&place.call.id)) {
            let returned = self.0.gate.return_to_review(change.id, wording::CHANGE_NOT_SAVED)?;
            self.show_change(&returned.map_or_else(|| self.change(change.id), Ok)?);
        }
        Ok(())
    }
}
