//! When the colleague edits: just before the read that Docket makes to check a reviewed change.
//!
//! That read looks like any other, so it is told by what came before it. A review rests on one read of its record, and
//! the check is the next one.

use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Reads of different records that follow each other this closely are a search, and not checks.
const SEARCH_PACE: Duration = Duration::from_millis(300);
/// The writes of one review, and the reading back of each, follow each other more closely than this.
const WRITE_PACE: Duration = Duration::from_secs(4);
/// Docket tries its outbox more often than this.
const OUTBOX_PACE: Duration = Duration::from_secs(45);
/// A briefing reads its jobs sooner than this after it has listed them.
const BRIEFING_PACE: Duration = Duration::from_secs(1);

/// Follows the reads and writes even while its switch is off, which may be turned on as a review waits.
#[derive(Default)]
pub struct Colleague {
    /// The records that a review may rest on.
    seen: HashSet<String>,
    /// One edit for a review, so that its other rows go through, and this one at the second try.
    has_edited: bool,
    last_read: Option<(String, Instant)>,
    last_write: Option<(String, Instant)>,
    signal_returned: Option<Instant>,
    jobs_listed: Option<Instant>,
}

impl Colleague {
    /// Whether to edit the record before this read of it is answered.
    pub fn edits_before_read(&mut self, record: String, is_on: bool) -> bool {
        // No review rests on a briefing: a card's button reads its record again.
        if self.jobs_listed.is_some_and(|at| at.elapsed() < BRIEFING_PACE) {
            self.seen.remove(&record);
            return false;
        }
        match &self.last_write {
            Some((_, at)) if at.elapsed() > WRITE_PACE => self.start_afresh(),
            Some((written, _)) if *written == record => return false,
            _ => {}
        }
        let is_search = self.last_read.take().is_some_and(|(last, at)| last != record && at.elapsed() < SEARCH_PACE);
        let is_from_outbox = self.signal_returned.is_some_and(|at| at.elapsed() < OUTBOX_PACE);
        let is_check = (!self.seen.insert(record.clone()) || is_from_outbox) && !is_search;
        let edits = is_on && is_check && !self.has_edited;
        self.has_edited = is_check && (edits || self.has_edited);
        self.last_read = (!edits).then(|| (record, Instant::now()));
        edits
    }

    pub fn sees_jobs_listed(&mut self) {
        self.jobs_listed = Some(Instant::now());
    }

    pub fn sees_write(&mut self, record: String) {
        self.seen.remove(&record);
        (self.last_read, self.last_write) = (None, Some((record, Instant::now())));
    }

    /// What waits in the outbox was reviewed on a copy of any age.
    pub fn sees_signal_return(&mut self) {
        *self = Self { signal_returned: Some(Instant::now()), ..Self::default() };
    }

    pub fn is_called_in(&mut self) {
        self.has_edited = false;
    }

    /// No review rests on what has been read so far.
    pub fn start_afresh(&mut self) {
        *self = Self::default();
    }
}
