//! Reads a file in a second run of the host's own program. A parser that crashes or runs away then takes only that
//! process with it, Stop ends it at once, and the memory of a large photo goes back to the system.

use std::io::{self, Write};
use std::process::{self, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use docket_documents::attachments::{Incoming, Unreadable};
use docket_protocol::{Attachment, Problem};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

const ARGUMENT: &str = "--read-attachment";
const LONGEST_READING: Duration = Duration::from_secs(120);
const MOST_MEMORY: usize = 1 << 30;
const BETWEEN_CHECKS: Duration = Duration::from_millis(10);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// One line of the reader's output.
#[derive(Serialize, Deserialize)]
enum Report {
    Progress(f64),
    Done(Result<Attachment, Problem>),
}

/// Dropping the future ends the reader.
pub async fn read(incoming: Incoming, progress: impl Fn(f64)) -> Result<Attachment, Problem> {
    ask_reader(&incoming, progress).await.unwrap_or_else(|error| {
        let message = format!("Docket could not start to read “{}”.", incoming.name());
        Err(Problem::failure(message, "Restart Docket, and attach it again.").with_detail(error))
    })
}

async fn ask_reader(incoming: &Incoming, progress: impl Fn(f64)) -> io::Result<Result<Attachment, Problem>> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    // Or Ctrl-C in a terminal would reach it first, and pass for a crash.
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }
    let mut reader = command.spawn()?;
    let (mut input, output) = reader.stdin.take().zip(reader.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all(&serde_json::to_vec(incoming)?).await?;
    input.flush().await?;
    drop(input);

    let mut lines = BufReader::new(output).lines();
    while let Some(line) = lines.next_line().await? {
        match serde_json::from_str(&line)? {
            Report::Progress(fraction) => progress(fraction),
            Report::Done(outcome) => return Ok(outcome),
        }
    }
    let crash = format!("Its reader ended with {}.", reader.wait().await?);
    Ok(Err(Unreadable::damaged(crash).problem(&incoming.name())))
}

/// A host calls this before anything else. It does not return in a process that was started as a reader.
pub fn read_attachment_if_asked() {
    if env::args_os().nth(1).is_none_or(|first| first != ARGUMENT) {
        return;
    }
    let Ok(incoming) = serde_json::from_reader::<_, Incoming>(io::stdin().lock()) else { process::exit(2) };
    let (name, mut reported) = (incoming.name(), Instant::now());
    thread::spawn(move || finish(Err(until_past_a_limit().problem(&name))));
    finish(incoming.read(&mut |fraction| {
        if reported.elapsed() > BETWEEN_REPORTS {
            reported = Instant::now();
            tell(&Report::Progress(fraction));
        }
    }))
}

/// The reader watches itself, since macOS enforces no limit on memory, and since Docket may be gone.
fn until_past_a_limit() -> Unreadable {
    let start = Instant::now();
    while start.elapsed() < LONGEST_READING {
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > MOST_MEMORY) {
            return Unreadable::TooMuchMemory;
        }
        thread::sleep(BETWEEN_CHECKS);
    }
    Unreadable::TooSlow
}

fn tell(report: &Report) {
    let mut output = io::stdout().lock();
    if serde_json::to_writer(&mut output, report).is_err() || writeln!(output).is_err() {
        process::exit(1);
    }
}

fn finish(outcome: Result<Attachment, Problem>) -> ! {
    // Held to the end, so that the other thread cannot leave half a line.
    let _output = io::stdout().lock();
    tell(&Report::Done(outcome));
    process::exit(0)
}
