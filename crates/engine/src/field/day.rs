//! A briefing's jobs in the order of the day on which they are looked at, which may be the morning after it was saved.

use std::collections::HashSet;

use docket_gate::record::{at, meets, place_among};
use docket_mcp::Connection;
use docket_protocol::*;
use docket_store::SavedRecord;
use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime};
use serde_json::Value;

use super::operator::briefing_recipe;
use super::supplies::added_up;
use crate::Engine;

pub(super) struct Day<'a> {
    plan: &'a BriefingPlan,
    now: ZonedDateTime,
}

impl<'a> Day<'a> {
    pub fn now(plan: &'a BriefingPlan) -> Self {
        Self { plan, now: ZonedDateTime::now() }
    }

    /// A time with no offset is taken as the person's own, and a bare date as the end of that day.
    fn due(&self, job: &Value) -> Option<ZonedDateTime> {
        let (text, zone) = (at(job, self.plan.due.as_ref()?)?.as_str()?, self.now.time_zone().clone());
        match (text.parse::<jiff::Timestamp>(), text.parse::<DateTime>()) {
            (Ok(instant), _) => Some(instant.to_zoned_datetime(zone)),
            (_, Ok(civil)) if text.contains(':') => civil.to_zoned_datetime(zone).ok(),
            _ => text.parse::<Date>().ok()?.at(23, 59, 0, 0).to_zoned_datetime(zone).ok(),
        }
    }

    fn is_later(&self, job: &Value) -> bool {
        self.due(job).is_some_and(|due| due.date() > self.now.date())
    }

    fn is_finished(&self, job: &Value) -> bool {
        !meets(job, &self.plan.when)
    }

    pub fn order(&self, job: &Value) -> impl Ord + use<> {
        let rank = self.plan.rank.iter().map(|(path, values)| place_among(job, path, values).unwrap_or(usize::MAX));
        let due = self.due(job).map_or(jiff::Timestamp::MAX, |due| due.timestamp());
        (self.is_later(job), self.is_finished(job), rank.collect::<Vec<_>>(), due)
    }

    /// Each job comes with its record. Gives them in order, and what they are short of today.
    pub fn arrange(&self, mut jobs: Vec<(Job, Value)>) -> (Vec<Job>, Vec<Supply>) {
        jobs.sort_by_cached_key(|(_, record)| self.order(record));
        for (job, record) in &mut jobs {
            job.due = self.due(record).map(|due| Timestamp(due.timestamp().as_millisecond()));
            job.later = self.is_later(record);
        }
        let today = || jobs.iter().filter(|(job, _)| !job.later);
        let to_do = today().filter(|(_, record)| !self.is_finished(record));
        let needed: HashSet<String> = to_do.flat_map(|(job, _)| &job.parts).map(|it| it.part.to_uppercase()).collect();
        // A finished job has used its share of the stock that was counted.
        let mut shortages = added_up(today().flat_map(|(job, _)| job.parts.clone()));
        shortages.retain(|it| !it.is_covered() && needed.contains(&it.part.to_uppercase()));
        (jobs.into_iter().map(|(job, _)| job).collect(), shortages)
    }
}

impl Engine {
    /// Goes by the saved records as they are now. A job whose completion waits in the outbox counts as finished.
    pub(super) fn arrange_for_today(&self, briefing: &mut Briefing, connection: &Connection) -> Result<(), Problem> {
        let Some((recipe, plan)) = briefing_recipe(connection).and_then(|it| Some((it, it.briefing.as_ref()?))) else {
            return Ok(());
        };
        let (pending, mut jobs) = (self.0.gate.pending()?, Vec::new());
        for job in std::mem::take(&mut briefing.jobs) {
            let Some(SavedRecord { reading, .. }) = self.0.store.record(job.record)? else { continue };
            jobs.push((job, pending.laid_over(&reading.connection, recipe, &reading.key, reading.record)));
        }
        (briefing.jobs, briefing.shortages) = Day::now(plan).arrange(jobs);
        Ok(())
    }
}
