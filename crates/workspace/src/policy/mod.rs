//! The machine-wide policy: what an administrator allows on this computer, whatever a workspace says.

mod hosts;
mod place;
mod read;
mod wording;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use docket_protocol::{Lock, Problem, Profile, ProviderKind};
use url::{Origin, Url};

pub use hosts::Hosts;

use crate::{Workspace, is_loopback};

/// Names a policy to try out. It counts only on a computer that has none of its own.
const TRIAL: &str = "DOCKET_POLICY";

/// The default is that of a computer with no policy.
#[derive(Clone)]
pub struct Policy {
    pub file: Option<PathBuf>,
    /// Opens unless another is asked for.
    pub workspace: Option<PathBuf>,
    pub max_profile: Profile,
    /// `None` allows every host.
    pub allowed_hosts: Option<Hosts>,
    /// Those that may get a key over plain HTTP.
    pub unencrypted_hosts: Hosts,
    pub commands: bool,
    pub always_allow: bool,
    /// In place of the system's.
    pub proxy: Option<Url>,
    pub no_proxy: Hosts,
    pub updates: bool,
    /// How long data is kept. `None` is until the person deletes it.
    pub keep: Option<Duration>,
    /// Allowed besides `allowed_hosts`.
    pub practice: Option<Origin>,
    /// Why the file could not be followed. Everything is forbidden then.
    pub problem: Option<Problem>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            file: None,
            workspace: None,
            max_profile: Profile::Full,
            allowed_hosts: None,
            unencrypted_hosts: Hosts::default(),
            commands: true,
            always_allow: true,
            proxy: None,
            no_proxy: Hosts::default(),
            updates: true,
            keep: None,
            practice: None,
            problem: None,
        }
    }
}

/// The proxy's address may hold a password.
impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy").field("file", &self.file).finish_non_exhaustive()
    }
}

impl Policy {
    /// One that cannot be read allows nothing, and [`Self::check`] says why.
    pub fn of_machine() -> Self {
        let trial = std::env::var_os(TRIAL).filter(|path| !path.is_empty()).map(PathBuf::from);
        match place::of_machine() {
            Ok(machine) => Self::at(&machine, trial.as_deref()),
            Err(error) => Self::closed(None, wording::no_place(&error)),
        }
    }

    /// Whatever is at `machine`, even something unreadable, rules `trial` out.
    pub fn at(machine: &Path, trial: Option<&Path>) -> Self {
        let (file, read) = match trial {
            _ if !place::is_vacant(machine) => {
                (machine, place::check_guarded(machine).and_then(|()| read::policy(machine)))
            }
            Some(trial) => (trial, read::policy(trial)),
            None => return Self::default(),
        };
        read.unwrap_or_else(|cause| Self::closed(Some(file), wording::unusable(cause)))
    }

    /// Reads a file as a policy, whatever this computer's own is, and wherever the file lies.
    pub fn of_file(file: &Path) -> Result<Self, Problem> {
        read::policy(file)
    }

    /// It sets no `keep`, since a slip in the file must not delete anything.
    fn closed(file: Option<&Path>, problem: Problem) -> Self {
        Self {
            file: file.map(Path::to_owned),
            max_profile: Profile::Observe,
            allowed_hosts: Some(Hosts::default()),
            commands: false,
            always_allow: false,
            updates: false,
            problem: Some(problem),
            ..Self::default()
        }
    }

    /// Lets the practice services through. They share the scripted guide's port on this computer.
    pub fn for_practice(self, practice: &Workspace) -> Self {
        let guides = practice.models.iter().filter(|model| model.scripted);
        let guide = guides.filter_map(|model| Url::parse(&model.form.endpoint).ok()).find(is_loopback);
        Self { practice: guide.map(|url| url.origin()), ..self }
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.problem.clone().map_or(Ok(()), Err)
    }

    pub fn check_host(&self, url: &Url) -> Result<(), Problem> {
        let is_listed = self.allowed_hosts.as_ref().is_none_or(|hosts| hosts.contains(url));
        if is_listed || self.practice == Some(url.origin()) { Ok(()) } else { Err(wording::host(url)) }
    }

    pub fn check_profile(&self, profile: Profile) -> Result<(), Problem> {
        if profile <= self.max_profile { Ok(()) } else { Err(wording::profile(self.max_profile)) }
    }

    pub fn check_provider(&self, provider: ProviderKind) -> Result<(), Problem> {
        if provider.is_remote_agent() && !self.allows_remote_agents() { Err(wording::remote_agent()) } else { Ok(()) }
    }

    pub fn check_commands(&self) -> Result<(), Problem> {
        if self.commands { Ok(()) } else { Err(wording::commands()) }
    }

    pub fn check_always_allow(&self) -> Result<(), Problem> {
        if self.always_allow { Ok(()) } else { Err(wording::always_allow()) }
    }

    /// For a tool whose name does not say that it only reads.
    pub fn check_any_read_mark(&self) -> Result<(), Problem> {
        if self.allows_any_read_mark() { Ok(()) } else { Err(wording::read_mark()) }
    }

    /// Such an agent runs its own tools, out of a profile's reach.
    pub fn allows_remote_agents(&self) -> bool {
        self.max_profile == Profile::Full
    }

    /// A write that is marked as a read would get past both the profile and the review.
    pub fn allows_any_read_mark(&self) -> bool {
        self.max_profile == Profile::Full && self.always_allow
    }

    /// The policy's own proxy, unless `url` goes past it.
    pub fn proxy_for(&self, url: &Url) -> Option<&Url> {
        self.proxy.as_ref().filter(|_| !is_loopback(url) && !self.no_proxy.contains(url))
    }

    pub fn locks(&self) -> Vec<Lock> {
        wording::locks(self)
    }
}
