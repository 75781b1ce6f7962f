//! Taking the calls of the model's last answer through the gate.

use std::sync::{Arc, Mutex};

use docket_documents::passages;
use docket_gate::record::{READS_AT_ONCE, unconfirmed_read};
use docket_gate::{Admission, Read};
use docket_mcp::Caller;
use docket_protocol::*;
use docket_store::{Log, Proposal};
use futures::{StreamExt, TryStreamExt};
use tokio_util::sync::CancellationToken;

use super::Run;
use super::built_in::{AUDIT_RECORDS, PREPARE_BRIEFING, REPLACE_TEXT, UNDO_CHANGES};
use super::cut_values::Sight;
use super::direct::origin;
use super::sources::Numbers;
use super::step::{Place, any_open, last_step};
use crate::history::READ_MORE;
use crate::{lock, view};

impl Run {
    /// Does all that needs nobody: proposes the writes, runs the reads together, and sends what has been approved.
    /// Gives `false` if there was nothing to do.
    pub(super) async fn advance_calls(&self, log: &Log) -> Result<bool, Problem> {
        if !any_open(log) {
            return Ok(false);
        }
        self.enter(Turn::Calling);
        // The review is what a form's button promises, so "always allow" does not stand in for it.
        let is_direct = log.answers().next_back().is_some_and(|(_, answer)| answer.direct);
        let mut work = Work { awaits_review: is_direct, ..Work::default() };
        for place in last_step(self.conversation, log) {
            match (log.change(&place.call.id), log.fate(&place.call.id).map(|(fate, _)| fate)) {
                (Some(change), _) => work.take_change(place, change.clone()),
                (_, fate @ (None | Some(Fate::Confirmed | Fate::Approved))) => {
                    self.admit(place, fate, log, &mut work).await?
                }
                _ => {}
            }
        }

        // A form shows the person each value whole.
        let sight = if is_direct || work.writes.is_empty() { None } else { Some(self.engine.sight(log)?) };
        self.propose(&mut work, log, sight).await?;
        if self.denial.get().is_none() && self.read(work.reads, log).await? && self.make_tables(work.tables).await? {
            self.send_in_order(work.approved).await?;
            for place in work.drawing {
                self.draw(place).await?;
            }
        }
        Ok(true)
    }

    /// Reads the writes' records together, and proposes the writes in their order.
    async fn propose(&self, work: &mut Work, log: &Log, sight: Option<Sight>) -> Result<(), Problem> {
        let (gate, caller) = (&self.engine.0.gate, &self.own_caller(None));
        let attached = super::attached::at_hand(log);
        let track =
            |(place, write): (Place, Write)| async move { (gate.track(&write, log, caller).await, place, write) };
        let mut tracked = futures::stream::iter(std::mem::take(&mut work.writes)).map(track).buffered(READS_AT_ONCE);
        while let Some((tracking, place, write)) = tracked.next().await.filter(|_| !self.cancel.is_cancelled()) {
            if let Some(fate) = self.denied() {
                return self.engine.record(&place, fate);
            }
            let tracking = tracking?;
            let not_uploaded = attached.not_uploaded(tracking.as_ref());
            let origin = Origin { not_uploaded, ..origin(place.entry, &place.call) };
            if let Some(reason) = sight.as_ref().and_then(|sight| sight.objection(&write, tracking.as_ref())) {
                self.engine.record(&place, Fate::Refused { reason })?;
                continue;
            }
            let change =
                gate.propose(self.conversation, Proposal { origin, write, tracking, automatic: !work.awaits_review })?;
            self.engine.show_change(&change);
            work.take_change(place, change);
        }
        Ok(())
    }

    /// `leave` is what the person has said about this call so far.
    async fn admit(&self, place: Place, leave: Option<&Fate>, log: &Log, work: &mut Work) -> Result<(), Problem> {
        let (engine, gate, call) = (&self.engine, &self.engine.0.gate, &place.call);
        let target = match &call.target {
            Some(target) => target,
            None if [PREPARE_BRIEFING, REPLACE_TEXT, UNDO_CHANGES].contains(&call.alias.as_str()) => {
                work.drawing.push(place);
                return Ok(());
            }
            None if call.alias == READ_MORE => return engine.record(&place, engine.read_more(call, log)?),
            None if super::makes_table(call) => {
                work.tables.push(place);
                return Ok(());
            }
            None => return engine.record(&place, self.run_built_in(call)?),
        };
        let admission =
            gate.admit(&target.connection, &target.tool, call.target_arguments(), &caller(&self.cancel, None)).await;
        match admission {
            _ if self.cancel.is_cancelled() => {}
            Admission::Read(read) if read.needs_confirming && leave.is_none() => {
                engine.record(&place, Fate::Unconfirmed)?
            }
            Admission::Read(read) if read.needs_approval && leave != Some(&Fate::Approved) => {
                engine.record(&place, Fate::Unapproved)?;
            }
            Admission::Read(read) => work.reads.push((place, read)),
            Admission::Write(write) => match self.read_first(&write, log) {
                Some(reason) => engine.record(&place, Fate::Refused { reason })?,
                None => work.writes.push((place, write)),
            },
            Admission::Refused(reason) => engine.record(&place, Fate::Refused { reason })?,
        }
        Ok(())
    }

    /// A write is checked only through a read that the person has confirmed, and they are asked as the model calls it.
    /// So the model is sent to that read, once in a conversation.
    fn read_first(&self, write: &Write, log: &Log) -> Option<String> {
        let connection = self.engine.0.gate.known(&write.connection);
        let read = unconfirmed_read(connection.as_ref()?, &write.tool)?;
        let mut answers = log.answers().map(|(_, answer)| answer);
        let is_direct = answers.next_back().is_some_and(|answer| answer.direct);
        let mut earlier = answers.flat_map(|answer| &answer.calls).filter_map(|call| call.target.as_ref());
        let is_tried =
            earlier.any(|it| it.connection == write.connection && [&write.tool, &read.tool.name].contains(&&it.tool));
        let reason = || format!("Read the record with {} first, so that Docket can check this change.", read.alias());
        (!is_direct && !is_tried).then(reason)
    }

    /// For work in which Docket makes reads of its own. A denial of one ends the turn.
    pub(super) fn own_caller(&self, progress: Option<Arc<dyn Fn(CallProgress) + Send + Sync>>) -> Caller {
        Caller { denial: Some(self.denial.clone()), ..caller(&self.cancel, progress) }
    }

    /// The fate of a call for which Docket made such a read in vain.
    pub(super) fn denied(&self) -> Option<Fate> {
        self.denial.get().map(|denial| Fate::Denied { denial: denial.clone(), started_at: Timestamp::now() })
    }

    pub(super) fn progress_of(&self, place: &Place) -> Arc<dyn Fn(CallProgress) + Send + Sync> {
        let (engine, place, started_at) = (self.engine.clone(), place.clone(), Some(Timestamp::now()));
        Arc::new(move |progress| {
            let running = view::running(&place.call, None);
            engine.show_call(&place, CallView { progress: Some(progress), started_at, ..running });
        })
    }

    /// After the step's reads, whose results they may use. Gives `false` after a denial, and when cancelled.
    async fn make_tables(&self, places: Vec<Place>) -> Result<bool, Problem> {
        for place in places {
            if place.call.alias != AUDIT_RECORDS {
                self.engine.record(&place, self.run_built_in(&place.call)?)?;
            } else if !self.audit(place).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A denial stops the other reads. Gives `false` after one, and when cancelled.
    async fn read(&self, reads: Vec<(Place, Read)>, log: &Log) -> Result<bool, Problem> {
        let (numbers, ended) = (&Mutex::new(None), &self.cancel.child_token());
        let read = |(place, read): (Place, Read)| async move {
            if ended.is_cancelled() {
                return Ok(());
            }
            let mut fate = self.engine.0.gate.read(read, &caller(ended, Some(self.progress_of(&place)))).await;
            if matches!(fate, Fate::Denied { .. }) {
                ended.cancel();
            }
            if let Fate::Answered { output, sources, .. } = &mut fate {
                let give = |passage| lock(numbers).get_or_insert_with(|| Numbers::of(log)).give(passage);
                *sources = passages(output).into_iter().map(give).collect();
            }
            self.engine.record(&place, fate)
        };
        futures::stream::iter(reads).map(Ok).try_for_each_concurrent(READS_AT_ONCE, read).await?;
        Ok(!ended.is_cancelled())
    }
}

pub(super) fn caller(ended: &CancellationToken, progress: Option<Arc<dyn Fn(CallProgress) + Send + Sync>>) -> Caller {
    Caller { cancel: ended.clone(), dismiss: ended.clone(), progress, denial: None }
}

/// What one pass over a step's calls has found to do.
#[derive(Default)]
struct Work {
    reads: Vec<(Place, Read)>,
    writes: Vec<(Place, Write)>,
    approved: Vec<(Place, Change)>,
    /// Calls of the built-in tools that make reads of their own.
    drawing: Vec<Place>,
    /// Calls of those that make a table.
    tables: Vec<Place>,
    awaits_review: bool,
}

impl Work {
    fn take_change(&mut self, place: Place, change: Change) {
        self.awaits_review |= matches!(change.state, ChangeState::Proposed | ChangeState::Stale);
        if change.state == ChangeState::Approved {
            self.approved.push((place, change));
        }
    }
}
