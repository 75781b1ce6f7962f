//! Docket's own log: starts, problems, the states of connections and changes, and panics.
//!
//! Only this module writes to it, so what it may hold can be read off here. That is no message, argument, result or key.

mod disk;
pub(crate) mod redact;

use std::sync::Mutex;

use docket_protocol::*;
use docket_workspace::{DataFolder, Policy};
use tracing::{Level, enabled, error, info, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub(crate) use disk::{files, recent};
use redact::{gist, redact};

use crate::lock;

/// Once for each process. If the log cannot be written, Docket runs without it.
pub fn start(program: &str, data: &DataFolder, policy: &Policy) {
    let Some(writer) = disk::writer(data) else { return };
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false).log_internal_errors(false);
    // Libraries trace whole requests.
    let only_ours = Targets::new().with_target(module_path!(), Level::INFO);
    if tracing_subscriber::registry().with(lines).with(only_ours).try_init().is_err() {
        return;
    }
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A message that was put together as the program ran may quote any text.
        let message = panic.payload().downcast_ref::<&str>().copied().unwrap_or_default();
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        error!("{}", redact(&format!("Panic at {place} {message}")));
        usual(panic);
    }));
    let (version, process) = (env!("CARGO_PKG_VERSION"), std::process::id());
    info!("Started {program} {version} as process {process} (policy locks: {})", policy.locks().len());
    policy.problem.iter().for_each(problem);
}

pub fn problem(problem: &Problem) {
    warn!("{}", gist(problem));
}

/// Notes the events of one workspace.
#[derive(Default)]
pub(crate) struct Logbook {
    /// What was last true of the workspace. Each of its events repeats all of that.
    standing: Mutex<Vec<String>>,
}

impl Logbook {
    pub(crate) fn note(&self, event: &Event) {
        match event {
            Event::Problem { problem: it }
            | Event::Conversation { summary: ConversationSummary { turn: Turn::Retrying { problem: it, .. }, .. } } => {
                problem(it);
            }
            Event::Item { item: Item { body: ItemBody::Notice { notice }, .. }, .. } => {
                problem_in(notice).into_iter().for_each(problem);
            }
            Event::Change { change: RecordedChange { call, .. } } => {
                if let Some(ChangeView { id, state, .. }) = &call.change {
                    let service = call.connection.as_deref().unwrap_or_default();
                    info!("{}", redact(&format!("Change {id} by {} at {service}: {state:?}", call.tool)));
                }
            }
            Event::Workspace { workspace } if enabled!(Level::INFO) => {
                let state = |it: &ConnectionView| redact(&format!("Service {}: {}", it.form.name, state_of(it)));
                let problems = workspace.problems.iter().map(gist);
                let now: Vec<String> = workspace.connections.iter().map(state).chain(problems).collect();
                let mut before = lock(&self.standing);
                now.iter().filter(|line| !before.contains(line)).for_each(|line| info!("{line}"));
                *before = now;
            }
            _ => {}
        }
    }
}

fn problem_in(notice: &Notice) -> Option<&Problem> {
    match notice {
        Notice::Failed { problem } | Notice::Blocked { problem } | Notice::Warning { problem } => Some(problem),
        Notice::Stopped | Notice::Interrupted | Notice::StepLimit { .. } | Notice::Summary { .. } => None,
    }
}

pub(crate) fn state_of(connection: &ConnectionView) -> String {
    let (state, problem) = match &connection.state {
        ConnectionState::Connected => return format!("connected (tools: {})", connection.tools.len()),
        ConnectionState::Disabled => ("turned off", None),
        ConnectionState::Confirming => ("waits for permission", None),
        ConnectionState::Connecting => ("connecting", None),
        ConnectionState::SigningIn => ("signing in", None),
        ConnectionState::NeedsConsent { .. } => ("waits for consent", None),
        ConnectionState::NeedsSignIn { problem } => ("needs a sign-in", problem.as_ref()),
        ConnectionState::NeedsSecret { problem, .. } => ("needs a key", problem.as_ref()),
        ConnectionState::Failed { problem } => ("failed", Some(problem)),
    };
    problem.map_or(state.to_owned(), |problem| format!("{state}. {}", gist(problem)))
}
