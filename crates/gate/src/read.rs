use std::time::Duration;

use docket_mcp::{CallError, Caller};
use docket_protocol::{Fate, Timestamp, ToolOutput};
use tokio::time::{Instant, sleep};

use crate::{Gate, Read, Verdict, conceal, judge};

const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];
/// A read that has already kept the person waiting this long is not tried again.
const PATIENCE: Duration = Duration::from_secs(15);
/// For a busy service that does not say how long to wait.
const BUSY_PAUSES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// A read waits for a busy service only if it can start again within this time of its first try.
const BUSY_PATIENCE: Duration = Duration::from_secs(30);

impl Gate {
    /// Runs a read, and runs it again if its answer is lost or its service is busy. An approval is good for one run.
    /// A record that it gives stays readable with no signal.
    pub async fn read(&self, read: Read, caller: &Caller) -> Fate {
        let (connection, tool, key) = (read.connection.clone(), read.tool.clone(), read.arguments.clone());
        let fate = self.run(read, caller).await;
        if let Fate::Answered { output, .. } = &fate {
            // A store that fails is reported when this result is recorded.
            self.keep_record(&connection, &tool, key, output).ok();
        }
        fate
    }

    pub(crate) async fn run(&self, read: Read, caller: &Caller) -> Fate {
        let Read { connection, tool, arguments, scrubbed, needs_approval, .. } = read;
        let (started_at, clock) = (Timestamp::now(), Instant::now());
        let mut pauses = PAUSES.into_iter().filter(|_| !needs_approval);
        let mut busy_pauses = BUSY_PAUSES.into_iter();
        let output = loop {
            let (problem, pause) = match self.call(&connection, &tool, arguments.clone(), caller).await {
                Ok(output) => break output,
                Err(CallError::Rpc { message, .. }) => break ToolOutput::error(message),
                Err(CallError::Cancelled) => return Fate::Interrupted,
                Err(CallError::NotSent(_)) if caller.cancel.is_cancelled() => return Fate::Interrupted,
                Err(CallError::NotSent(problem)) => (problem, None),
                Err(CallError::Unknown(problem)) => (problem, pauses.next().filter(|_| clock.elapsed() < PATIENCE)),
                Err(CallError::Busy { problem, wait }) => {
                    let pause = busy_pauses.next().map(|usual| wait.unwrap_or(usual));
                    (problem, pause.filter(|pause| clock.elapsed().saturating_add(*pause) <= BUSY_PATIENCE))
                }
            };
            let Some(pause) = pause else { return Fate::Unanswered { problem, started_at } };
            if caller.cancel.run_until_cancelled(sleep(pause)).await.is_none() {
                return Fate::Interrupted;
            }
        };

        let mut output = conceal(connection.preset(), output);
        match judge(connection.preset(), &tool, &output) {
            Verdict::Denied(denial) => return Fate::Denied { denial, started_at },
            Verdict::Refused | Verdict::Unsure => output.is_error = true,
            Verdict::Done | Verdict::Receipt { .. } => {}
        }
        Fate::Answered { output: self.take_hits(&connection, &tool, output), scrubbed, sources: Vec::new(), started_at }
    }
}
