//! What people are told about the policy.

use std::io;
use std::path::Path;

use docket_protocol::{Lock, Problem, Profile};
use url::Url;

use super::Policy;
use super::read::DAY;
use crate::problems::CORRECT_IT;

const ASK: &str = "If you need it, ask your administrator.";

pub fn unusable(cause: Problem) -> Problem {
    let hint = if cause.next_step == CORRECT_IT { "Correct the file and save it." } else { &cause.next_step };
    let problem = Problem::setup(
        format!("Docket cannot follow this computer’s policy, so it opens no workspace. {}", cause.message),
        format!("Pass this on to your administrator: {hint} Then start Docket again."),
    );
    Problem { detail: cause.detail, ..problem }
}

pub fn no_place(error: &io::Error) -> Problem {
    unusable(Problem::setup("Its folder could not be found.", "Check the system’s settings.").with_detail(error))
}

pub fn unreadable(file: &Path, error: &io::Error) -> Problem {
    let message = format!("{} could not be read.", file.display());
    Problem::setup(message, "Check that it is there, and that everyone may read it.").with_detail(error)
}

/// As a copy that failed leaves it.
pub fn empty(file: &Path) -> Problem {
    Problem::setup(format!("{} is empty.", file.display()), "Put its rules back, or remove it.")
}

#[cfg(unix)]
pub fn unguarded(path: &Path) -> Problem {
    Problem::setup(format!("Anyone may change {}.", path.display()), "Let only an administrator write to it.")
}

fn forbids(what: &str, next_step: &str) -> Problem {
    Problem::setup(format!("This computer’s policy does not allow {what}."), next_step)
}

pub fn host(url: &Url) -> Problem {
    let what = format!("connecting to {}, so nothing was sent there", url.origin().ascii_serialization());
    forbids(&what, "Check the address. If it is right, ask your administrator to allow it.")
}

pub fn profile(most: Profile) -> Problem {
    forbids(&format!("more than “{}”", most.label()), ASK)
}

pub fn remote_agent() -> Problem {
    forbids("remote agents, whose changes Docket cannot review", "Choose a model in Settings.")
}

pub fn commands() -> Problem {
    forbids("a service that runs as a program", "Connect to it by its address, or ask your administrator.")
}

pub fn always_allow() -> Problem {
    forbids("sending changes without a review", "Approve each one as it comes.")
}

pub fn read_mark() -> Problem {
    forbids("counting a tool as a read unless its name says that it only reads", ASK)
}

pub fn locks(policy: &Policy) -> Vec<Lock> {
    let mut locks = Vec::new();
    let mut lock = |subject: &str, rule: &str| locks.push(Lock { subject: subject.into(), rule: rule.into() });
    if let Some(folder) = &policy.workspace {
        lock("Workspace", &format!("Docket starts in {}.", folder.display()));
    }
    if policy.max_profile < Profile::Full {
        let most = policy.max_profile.label();
        lock("What the model may do", &format!("At most “{most}”. Remote agents are off."));
    }
    match &policy.allowed_hosts {
        Some(hosts) if hosts.is_empty() => lock("Addresses", "None but those of the practice workspace."),
        Some(hosts) => lock("Addresses", &format!("Services, models and sign-ins only at {hosts}.")),
        None => {}
    }
    if !policy.unencrypted_hosts.is_empty() {
        lock("Keys", &format!("They may travel unencrypted to {}.", policy.unencrypted_hosts));
    }
    if !policy.commands {
        lock("Programs", "No service may run as a program on this computer.");
    }
    if !policy.always_allow {
        lock("Reviews", "“Always allow” is off, so you review every change.");
    }
    if let Some(proxy) = &policy.proxy {
        let except =
            if policy.no_proxy.is_empty() { String::new() } else { format!(", except to {}", policy.no_proxy) };
        lock("Proxy", &format!("Requests go through {}{except}.", proxy.origin().ascii_serialization()));
    }
    if !policy.updates {
        lock("Updates", "Docket does not look for any. Your administrator installs them.");
    }
    if let Some(keep) = policy.keep {
        let days = keep.as_secs() / DAY.as_secs();
        let span = if days == 1 { "1 day".to_owned() } else { format!("{days} days") };
        let rule = format!(
            "Conversations, changes and saved records are deleted after {span}, unless they still wait for something."
        );
        lock("Data", &rule);
    }
    locks
}
