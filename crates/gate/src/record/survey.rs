//! One read over many records. It only reads, and saves no record for use with no signal.

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, ToolOutput};
use futures::StreamExt;

use super::everywhere::report;
use super::{READS_AT_ONCE, Unread};
use crate::Gate;

/// After this many reads in a row with no answer, the service is taken to be out of reach.
const SILENCES: usize = 2 * READS_AT_ONCE;

impl Gate {
    /// Hands each answer to `take` as it comes, with the place of its call, while `take` gives `true`. Stop, a denial
    /// and a service that has gone silent also end it early.
    pub async fn survey(
        &self,
        connection: &Connection,
        tool: &str,
        calls: &[Arguments],
        caller: &Caller,
        mut take: impl FnMut(usize, Result<ToolOutput, Unread>) -> bool,
    ) {
        let reader = &Caller { cancel: caller.cancel.child_token(), ..caller.clone() };
        let read =
            |place: usize| async move { (place, self.read_unasked(connection, tool, &calls[place], reader).await) };
        let places = (0..calls.len()).take_while(|_| !reader.cancel.is_cancelled());
        let mut answers = futures::stream::iter(places).map(read).buffer_unordered(READS_AT_ONCE);
        let (mut done, mut silences) = (0, 0);
        // The reads in flight are awaited even so, which lets each tell its service that it is cancelled.
        while let Some((place, answer)) = answers.next().await {
            let is_silence = matches!(answer, Err(Unread::Unanswered));
            if is_silence && reader.cancel.is_cancelled() {
                continue;
            }
            (done, silences) = (done + 1, if is_silence { silences + 1 } else { 0 });
            let is_denied = caller.denial.as_ref().is_some_and(|denial| denial.get().is_some());
            if !take(place, answer) || is_denied || silences == SILENCES {
                reader.cancel.cancel();
            }
            report(caller, "Checked", done, calls.len());
        }
    }
}
