//! Sending the approved changes of a step, one after the other.

use std::collections::HashSet;
use std::sync::Arc;

use docket_protocol::{CallView, Change, ChangeState, Problem};

use super::Run;
use super::step::Place;
use crate::change_view;

impl Run {
    pub(super) async fn send_in_order(&self, approved: Vec<(Place, Change)>) -> Result<(), Problem> {
        let mut stuck = HashSet::new();
        for (place, change) in approved {
            if stuck.contains(&change.write.connection) {
                self.engine.0.gate.hold_back(change.id)?.inspect(|change| self.engine.show_change(change));
                continue;
            }
            match self.send(place, change).await? {
                Some(change) if change.state == ChangeState::Proposed => drop(stuck.insert(change.write.connection)),
                Some(change) if !change.ends_turn() && self.denial.get().is_none() => {}
                _ => break,
            }
        }
        Ok(())
    }

    /// In a task of its own, so that Stop ends the turn at once and the answer is still recorded. Gives the change
    /// as it is then, or `None` when cancelled.
    async fn send(&self, place: Place, change: Change) -> Result<Option<Change>, Problem> {
        let (engine, shown, id) = (self.engine.clone(), place, change.id);
        let progress = move |progress| {
            if let Ok(Some(change)) = engine.0.store.change(id) {
                engine.show_call(&shown, CallView { progress: Some(progress), ..change_view::call(&change) });
            }
        };
        let (engine, caller) = (self.engine.clone(), self.own_caller(Some(Arc::new(progress))));
        let sending = self.engine.0.tasks.spawn(async move {
            let sent = engine.0.gate.send(&change, &caller, |change| engine.show_change(change)).await;
            // The outbox saves an answer that could not be saved now, and reads the record back.
            sent.inspect_err(|_| engine.try_outbox(&change.write.connection))?;
            let now = engine.change(id)?;
            if matches!(now.state, ChangeState::Queued | ChangeState::Unknown)
                || engine.0.gate.awaits_reading_back(&now)
            {
                engine.try_outbox(&now.write.connection);
            }
            Ok(now)
        });
        let Some(ended) = self.cancel.run_until_cancelled(sending).await else { return Ok(None) };
        ended.expect("sending does not panic").map(Some)
    }
}
