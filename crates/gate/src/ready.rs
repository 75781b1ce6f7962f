//! The last checks before a change leaves. A review can wait for days, while the world changes around it.

use docket_mcp::{Caller, Connection};
use docket_protocol::ChangeState::{Approved, Failed, Proposed, Queued, Sending, Stale};
use docket_protocol::{Change, ChangeState, Problem, Remedy, Ruling, Tracking};
use docket_store::Move;
use tokio::time::timeout;

use crate::admit::offered;
use crate::catalogue::scrubbed_names;
use crate::record::{Reread, Unread, WEAK_SIGNAL};
use crate::{Gate, scrub_arguments};

pub(crate) enum Readiness {
    /// With its step to `Sending`.
    Ready(Box<Connection>, Move),
    /// With where it goes instead, and why.
    Not(Move),
    NoSignal,
}

fn goes(change: &Change, to: ChangeState, reason: impl Into<String>) -> Move {
    Move::new(change.state, to).because(reason.into())
}

/// What a setting or a sign-in can mend does not take a change out of the outbox.
fn waits_or(change: &Change, to: ChangeState, reason: String) -> Move {
    goes(change, if change.state == Queued { Queued } else { to }, reason)
}

fn stale(change: &Change, tracking: Tracking) -> Move {
    let reason = match tracking.outdated {
        Some(_) => "This record has changed since it was read for the review. Nothing was sent.",
        None => "The review could not show this record's present values, and now can. Nothing was sent.",
    };
    Move { tracking: Some(tracking), ..goes(change, Stale, reason) }
}

/// Nobody waits for the outbox, so it gives a slow service all the time that its connection allows.
async fn in_time<T>(change: &Change, work: impl Future<Output = T>) -> Option<T> {
    if change.state == Approved { timeout(WEAK_SIGNAL, work).await.ok() } else { Some(work.await) }
}

impl Gate {
    /// Connecting comes before the change is marked as leaving, so that Stop can still hold it back.
    pub(crate) async fn readiness(&self, change: &Change, caller: &Caller) -> Result<Readiness, Problem> {
        let write = &change.write;
        let connect = async {
            self.connections.revive(&write.connection).await?;
            self.look_up(&write.connection, &write.tool, &Caller { progress: None, ..caller.clone() }).await;
            Ok::<_, Problem>(())
        };
        if let Err(step) = self.still_there(change) {
            return Ok(Readiness::Not(*step));
        }
        let connected = match in_time(change, connect).await {
            None | Some(Err(Problem { remedy: Some(Remedy::TryAgain), .. })) => return Ok(Readiness::NoSignal),
            Some(connected) => connected.is_ok(),
        };
        let connection = match self.may_still_send(change, connected) {
            Ok(connection) => connection,
            Err(step) => return Ok(Readiness::Not(*step)),
        };
        let reread = in_time(change, self.reread(change, caller)).await.transpose()?;
        if let Some(denial) = caller.denial.as_ref().and_then(|it| it.get()) {
            let step = goes(change, ChangeState::Denied, "The read before sending was denied, so nothing was sent.");
            return Ok(Readiness::Not(Move { ruling: Some(Ruling::Denied(denial.clone())), ..step }));
        }
        Ok(match reread {
            Some(Reread::Unmoved(tracking, arguments)) => {
                Readiness::Ready(connection.into(), Move { tracking, arguments, ..Move::new(change.state, Sending) })
            }
            Some(Reread::Moved(tracking, arguments)) => Readiness::Not(Move { arguments, ..stale(change, tracking) }),
            None | Some(Reread::Unreadable(Unread::Unanswered)) => Readiness::NoSignal,
            Some(Reread::Unreadable(unread)) if unread.is_gone() => {
                Readiness::Not(goes(change, Failed, format!("The record is no longer there: {}", unread.why())))
            }
            Some(Reread::Unreadable(unread)) => {
                Readiness::Not(goes(change, Queued, format!("It waits until its record can be read: {}", unread.why())))
            }
        })
    }

    fn still_there(&self, change: &Change) -> Result<Connection, Box<Move>> {
        let refuse = |reason: String| Box::new(waits_or(change, Failed, reason));
        let connection = self.connection(&change.write.connection).map_err(refuse)?;
        if connection.destination != change.write.destination {
            return Err(refuse(format!("The address of {} has changed since this was proposed.", connection.title())));
        }
        Ok(connection)
    }

    fn may_still_send(&self, change: &Change, connected: bool) -> Result<Connection, Box<Move>> {
        let (write, connection) = (&change.write, self.still_there(change)?);
        let refuse = |reason: String| Box::new(goes(change, Failed, reason));
        let service = connection.title();
        if !connected {
            let next =
                if change.state == Queued { "Connect it in Settings" } else { "Connect it, then send this again" };
            let reason = format!("{service} is not connected, so nothing was sent. {next}.");
            return Err(waits_or(change, Proposed, reason).into());
        }
        if connection.account != write.account {
            let reason = format!(
                "The sign-in to {service} has changed since this was proposed, so nothing was sent. \
                 Send it again only if it is meant for the account or tenant that you are in now."
            );
            return Err(Move { account: Some(connection.account), ..goes(change, Proposed, reason) }.into());
        }
        if !scrub_arguments(&mut write.arguments.clone(), &scrubbed_names(&connection)).is_empty() {
            return Err(refuse(format!("One of its arguments may no longer be sent to {service}.")));
        }
        let listed = offered(&connection, &write.tool).map_err(refuse)?;
        if change.automatic && listed.allowable() != write.allowable {
            let reason = format!("{service} has changed this tool, so it needs your review. Nothing was sent.");
            return Err(goes(change, Proposed, reason).into());
        }
        // While it stood in line, the allowance may have ended, or the answer to a change like it been lost.
        if change.automatic && self.is_allowed(change.conversation, write) != Ok(true) {
            let reason = "“Always allow” has ended, or an earlier change by this tool has an unknown outcome. \
                          So this one needs your review. Nothing was sent.";
            return Err(goes(change, Proposed, reason).into());
        }
        Ok(connection)
    }
}
