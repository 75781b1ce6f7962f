//! Approved changes that wait for a signal. Each goes out once, in order, through the same checks as any other.

use std::collections::HashSet;
use std::sync::MutexGuard;

use docket_mcp::Caller;
use docket_protocol::ChangeState::{Cancelled, Proposed, Queued, Stale, Unknown};
use docket_protocol::{Change, ConnectionState, Problem, RecipeKind};
use docket_store::Move;

use crate::Gate;
use crate::record::record_of;
use crate::send::Signal;

/// How many other records are tried, to tell one that gets no answer from a lost signal.
const OTHERS_TRIED: usize = 3;

/// What is left to do on a connection after one try.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Left {
    Nothing,
    /// Changes that wait only for a signal.
    ForASignal,
    /// Changes whose records could not be read, or that wait for something else.
    Stuck,
}

/// Writes with no known record count as one record, so that they keep their order too.
fn record(change: &Change) -> Option<String> {
    record_of(&change.write, change.tracking.as_ref())
}

impl Gate {
    fn without_signal(&self) -> MutexGuard<'_, HashSet<String>> {
        self.without_signal.lock().expect("nothing panics with it")
    }

    pub(crate) fn lose_signal(&self, connection: &str) -> Signal {
        self.without_signal().insert(connection.to_owned());
        Signal::Lost
    }

    fn outbox_of(&self, connection: &str) -> Result<Vec<Change>, Problem> {
        Ok(self.store.outbox()?.into_iter().filter(|it| it.write.connection == connection).collect())
    }

    /// Whether a change that was just approved must line up behind those that wait.
    pub(crate) fn joins_outbox(&self, change: &Change) -> Result<bool, Problem> {
        let connection = &change.write.connection;
        let is_ahead = |earlier: &Change| earlier.state == Queued && record(earlier) == record(change);
        let has_no_signal = self.without_signal().contains(connection);
        // One from an earlier review is different: this one was approved under a warning about it.
        let may_land_later = |lost: &Change| {
            lost.origin.sheet == change.origin.sheet && record(lost).is_some_and(|it| Some(it) == record(change))
        };
        Ok(has_no_signal
            || self.outbox_of(connection)?.iter().any(is_ahead)
            || self.unsettled(connection)?.iter().any(may_land_later))
    }

    fn unsettled(&self, connection: &str) -> Result<Vec<Change>, Problem> {
        let unknown = self.store.changes_in(Unknown)?.into_iter();
        Ok(unknown.filter(|it| it.write.connection == connection && !it.dismissed).collect())
    }

    fn not_read_back(&self, connection: &str) -> Result<Vec<Change>, Problem> {
        let sent = self.store.awaiting_check()?.into_iter();
        Ok(sent.filter(|it| it.write.connection == connection && self.awaits_reading_back(it)).collect())
    }

    /// Whether the service gives other records, and then still not this one.
    async fn is_stuck_alone(&self, change: &Change, behind: &[Change], caller: &Caller) -> bool {
        let connection = self.connections.get(&change.write.connection);
        if record(change).is_none() || connection.is_none_or(|it| it.state != ConnectionState::Connected) {
            return false;
        }
        let mut tried = HashSet::from([None, record(change)]);
        let others = behind.iter().rev().filter(|it| tried.insert(record(it))).take(OTHERS_TRIED);
        for other in others.collect::<Vec<_>>() {
            if self.gives_record_of(other, caller).await {
                return !self.gives_record_of(change, caller).await;
            }
        }
        false
    }

    fn keep_waiting(&self, change: &Change, reason: &str) -> Result<Option<Change>, Problem> {
        Ok(self.store.move_change(change.id, &Move::new(Queued, Queued).because(reason.to_owned()))?)
    }

    /// A ruling that would have ended their turn ends the changes of the same review.
    fn withdraw_rest_of(&self, change: &Change, moved: impl Fn(&Change)) -> Result<(), Problem> {
        let step =
            Move::new(Queued, Cancelled).because("The service stopped an earlier change of its review.".to_owned());
        for later in self.store.changes_of_sheet(change.origin.sheet)? {
            self.store.move_change(later.id, &step)?.inspect(&moved);
        }
        Ok(())
    }

    /// Settles what it can by reading, and sends what waits. Only one may run on a connection at a time.
    ///
    /// Old values prove nothing, so an unknown change whose record has been read is read again only with `afresh`.
    pub async fn flush(
        &self,
        connection: &str,
        afresh: bool,
        caller: &Caller,
        moved: impl Fn(&Change),
    ) -> Result<Left, Problem> {
        self.save_held_answers(&moved)?;
        let is_unread = |change: &Change| {
            change.tracking.as_ref().is_some_and(|it| it.recipe.kind != RecipeKind::Create && it.after.is_none())
        };
        for change in self.unsettled(connection)?.iter().filter(|it| afresh || is_unread(it)) {
            self.settle(change.id, caller).await?.iter().for_each(&moved);
        }
        for change in self.not_read_back(connection)? {
            match self.settle(change.id, caller).await?.as_slice() {
                [] => break,
                settled => settled.iter().for_each(&moved),
            }
        }

        // A write that may still be on its way must not land after a later one.
        let mut held: HashSet<_> = self.unsettled(connection)?.iter().map(record).filter(Option::is_some).collect();
        let (outbox, mut left) = (self.outbox_of(connection)?, Left::Nothing);
        for (at, change) in outbox.iter().enumerate() {
            if caller.cancel.is_cancelled() {
                return Ok(left);
            }
            if change.state == Queued && held.contains(&record(change)) {
                let reason = "It waits for an earlier change to the same record.";
                if change.reason.as_deref() != Some(reason) {
                    self.keep_waiting(change, reason)?.inspect(&moved);
                }
                continue;
            }
            if change.state == Queued && self.send(change, caller, &moved).await? == Signal::Lost {
                if !self.is_stuck_alone(change, &outbox[at + 1..], caller).await {
                    return Ok(Left::ForASignal);
                }
                self.keep_waiting(change, "It waits until the service answers for its record.")?.inspect(&moved);
            }
            let now = self.store.change(change.id)?;
            if now.as_ref().is_some_and(Change::ends_turn) {
                self.withdraw_rest_of(change, &moved)?;
            }
            match now.map(|now| now.state) {
                Some(Queued) => left = Left::Stuck,
                Some(Stale | Proposed) => {}
                Some(Unknown) if record(change).is_some() => {}
                _ => continue,
            }
            held.insert(record(change));
        }
        self.without_signal().remove(connection);
        let all_read = !self.unsettled(connection)?.iter().any(is_unread) && self.not_read_back(connection)?.is_empty();
        Ok(if all_read { left } else { Left::Stuck })
    }
}
