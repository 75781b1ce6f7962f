//! Sending an approved change, once.

use docket_mcp::{CallError, Caller};
use docket_protocol::ChangeState::{Approved, Denied, Failed, Proposed, Queued, Sending, Sent, Unknown};
use docket_protocol::{Change, ConnectionState, Problem, Remedy, Ruling, ToolOutput};
use docket_store::Move;
use docket_workspace::Preset;
use tokio::sync::OwnedMutexGuard;
use tokio_util::sync::CancellationToken;

use crate::ready::Readiness;
use crate::record::unchecked;
use crate::verdict::owes_receipt;
use crate::{Gate, Verdict, conceal, judge};

/// JSON-RPC's codes for a request that was turned away unrun: unreadable, invalid, no such method, bad arguments.
const TURNED_AWAY: [i32; 4] = [-32700, -32600, -32601, -32602];

/// What a try to send showed of the way to its service.
#[derive(PartialEq, Eq)]
pub enum Signal {
    Lost,
    NotLost,
}

impl Gate {
    /// Waits for the change's turn on its connection, sends it, and records what came of it. `moved` hears of
    /// each state once it is on disk.
    ///
    /// The caller's `cancel` ends only the wait. A request that has left runs on, since its answer is the only word on
    /// what happened.
    pub async fn send(&self, change: &Change, caller: &Caller, moved: impl Fn(&Change)) -> Result<Signal, Problem> {
        let write = &change.write;
        let take = |step: Move| -> Result<bool, Problem> {
            let is_news = (step.to, &step.reason) != (change.state, &change.reason);
            Ok(is_news && self.store.move_change(change.id, &step)?.inspect(&moved).is_some())
        };
        let wait = async {
            let mut place = None;
            // Looked at twice: first to spare a wait for the outbox's own try, then since the line has moved on.
            if change.state != Approved || !self.joins_outbox(change)? {
                place = Some(self.place_in_line(&write.connection).await);
                self.save_held_answers(&moved)?;
            }
            if change.state == Approved && (place.is_none() || self.joins_outbox(change)?) {
                return Ok((None, Readiness::Not(Move::new(Approved, Queued))));
            }
            Ok::<_, Problem>((place, self.readiness(change, caller).await?))
        };
        let waited = caller.cancel.run_until_cancelled(wait).await.filter(|_| !caller.cancel.is_cancelled());
        let Some((_first_in_line, readiness)) = waited.transpose()? else { return Ok(Signal::NotLost) };
        let (connection, mut arguments) = match readiness {
            Readiness::NoSignal => {
                let signal = self.lose_signal(&write.connection);
                return take(Move::new(change.state, Queued)).map(|_| signal);
            }
            Readiness::Not(step) => return take(step).map(|_| Signal::NotLost),
            Readiness::Ready(connection, step) => match take(step.clone())? {
                true => (connection, step.arguments.unwrap_or_else(|| write.arguments.clone())),
                false => return Ok(Signal::NotLost),
            },
        };

        arguments.extend(write.confirmations.iter().map(|flag| (flag.clone(), true.into())));
        let caller = Caller { cancel: CancellationToken::new(), ..caller.clone() };
        let answer = self.call(&connection, &write.tool, arguments, &caller).await;
        let mut step = outcome(connection.preset(), &write.tool, answer, self.awaits_a_key(&write.connection));
        if step.to == Sent && change.tracking.is_some() {
            step = unchecked(step);
        }
        let signal = if step.to == Queued { self.lose_signal(&write.connection) } else { Signal::NotLost };
        // The answer is on disk before the check, and is shown together with it.
        let Some(answered) = self.save_answer(change.id, step)? else { return Ok(Signal::NotLost) };
        let has_left = answered.output.is_some() || answered.state == Unknown;
        match if has_left { self.read_back(&answered, &caller).await? } else { Vec::new() }.as_slice() {
            [] => moved(&answered),
            checked => checked.iter().for_each(moved),
        }
        Ok(signal)
    }

    /// Returns once a change that has left has its outcome on disk.
    pub async fn until_answered(&self, change: &Change) {
        drop(self.place_in_line(&change.write.connection).await);
    }

    pub(crate) async fn place_in_line(&self, connection: &str) -> OwnedMutexGuard<()> {
        let line = self.lines.lock().expect("nothing panics with it").entry(connection.to_owned()).or_default().clone();
        line.lock_owned().await
    }

    /// Some servers list their tools to anyone, and want the key only for a call.
    fn awaits_a_key(&self, connection: &str) -> bool {
        self.connections.get(connection).is_some_and(|it| matches!(it.state, ConnectionState::NeedsSecret { .. }))
    }
}

fn outcome(preset: Option<&Preset>, tool: &str, answer: Result<ToolOutput, CallError>, awaits_a_key: bool) -> Move {
    let (output, turned_away) = match answer {
        Ok(output) => (output, true),
        // Any other error can come from the middle of the work, or from a gateway that gave up waiting.
        Err(CallError::Rpc { code, message }) => (ToolOutput::error(message), TURNED_AWAY.contains(&code)),
        Err(CallError::NotSent(problem)) => {
            // What can pass need not cost the person the change.
            return match problem.remedy {
                Some(Remedy::TryAgain) if !awaits_a_key => Move::new(Sending, Queued).because(problem.message),
                Some(Remedy::SignIn { .. }) => Move::new(Sending, Proposed).because(problem.to_string()),
                _ => Move::new(Sending, if awaits_a_key { Proposed } else { Failed }).because(problem.to_string()),
            };
        }
        // Only the person sends it again: the outbox would do so by itself, and at once.
        Err(CallError::Busy { problem, .. }) => return Move::new(Sending, Proposed).because(problem.to_string()),
        Err(CallError::Unknown(problem)) => return Move::new(Sending, Unknown).because(problem.message),
        Err(CallError::Cancelled) => return Move::new(Sending, Unknown),
    };
    let mut output = conceal(preset, output);
    let missing = owes_receipt(preset, tool).then_some(Ruling::Missing);
    let (to, ruling) = match judge(preset, tool, &output) {
        Verdict::Done => (Sent, None),
        Verdict::Receipt { record, delivered } => (Sent, Some(Ruling::Receipt { record, delivered })),
        Verdict::Denied(denial) => (Denied, Some(Ruling::Denied(denial))),
        Verdict::Refused if turned_away => (Failed, missing),
        Verdict::Refused | Verdict::Unsure => (Unknown, missing),
    };
    output.is_error = to != Sent;
    Move { output: Some(output), ruling, ..Move::new(Sending, to) }
}
