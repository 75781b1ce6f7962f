//! Runs a stdio server so that neither it nor what it starts outlives Docket.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{ChildStderr, Command};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::environment;
use crate::fault::{Alarm, Fault};
use crate::link::Link;
use crate::log::Log;
use crate::pipes::Pipes;

/// How long a program has to end by itself.
const GRACE: Duration = Duration::from_secs(2);
/// How long its pipes may take to run dry afterwards.
const DRAIN_LIMIT: Duration = Duration::from_millis(500);
const MAX_STDERR_LINE_BYTES: u64 = 64 * 1024;
const LAST_LINES: usize = 10;

pub struct Launch {
    command: String,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    /// Set once the plain `PATH` has proved too short.
    login_path: Option<OsString>,
}

#[derive(Clone)]
pub struct Program {
    exit: Alarm,
}

impl Program {
    /// Waits until it is gone, and says how it ended.
    pub async fn exit(&self) -> Fault {
        self.exit.raised().await
    }
}

impl Launch {
    pub fn new(command: &str, args: Vec<String>, env: BTreeMap<String, String>) -> Self {
        Self { command: command.to_owned(), args, env, login_path: None }
    }

    /// Moves to the login shell's `PATH`, and says whether that is a change.
    pub async fn widen_path(&mut self) -> bool {
        if self.login_path.is_some() || self.own_path().is_some() {
            return false;
        }
        self.login_path = environment::login_path().await;
        self.login_path.is_some()
    }

    fn own_path(&self) -> Option<OsString> {
        let is_path = |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
        self.env.iter().find(|(name, _)| is_path(name)).map(|(_, path)| path.into())
    }

    async fn find(&self, link: &Link) -> Option<PathBuf> {
        let path = self.own_path().or_else(|| self.login_path.clone()).or_else(|| std::env::var_os("PATH"));
        let (command, folder) = (self.command.clone(), link.context.surroundings.working_folder.clone());
        tokio::task::spawn_blocking(move || which::which_in(command, path, folder).ok()).await.ok()?
    }

    /// The program runs until `closed` is cancelled. If it ends first, it cancels `closed`.
    pub async fn start(&mut self, link: &Link, closed: CancellationToken) -> Result<(Program, Pipes), Fault> {
        let mut found = self.find(link).await;
        if found.is_none() && self.widen_path().await {
            found = self.find(link).await;
        }
        let mut command = Command::new(found.ok_or_else(|| Fault::MissingCommand(self.command.clone()))?);
        command.args(&self.args).current_dir(&link.context.surroundings.working_folder);
        command.env_clear().envs(environment::inherited()).envs(self.login_path.iter().map(|path| ("PATH", path)));
        command.envs(&self.env).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let mut family = Family::spawn(command).map_err(|error| Fault::NotStarted(error.to_string()))?;
        let child = &mut family.child;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            unreachable!("all three are piped");
        };
        let program = Program { exit: Alarm::default() };
        link.context.tasks.spawn(supervise(family, stderr, link.log.clone(), closed, program.exit.clone()));
        Ok((program, Pipes::new(stdout, stdin, link.log.clone())))
    }
}

async fn supervise(mut family: Family, stderr: ChildStderr, log: Log, closed: CancellationToken, exit: Alarm) {
    let mut last_lines = VecDeque::new();
    let status = {
        let mut draining = std::pin::pin!(futures::future::maybe_done(drain(stderr, &log, &mut last_lines)));
        let living = async {
            closed.run_until_cancelled(family.program_ended()).await;
            family.end().await
        };
        let status = tokio::select! {
            status = living => status,
            never = async { draining.as_mut().await; std::future::pending().await } => never,
        };
        timeout(DRAIN_LIMIT, draining).await.ok();
        status
    };
    // The session ends by itself once it has read the last answer, unless a stray process holds the pipe.
    timeout(DRAIN_LIMIT, closed.cancelled()).await.ok();
    closed.cancel();
    exit.raise(Fault::Exited {
        code: status.as_ref().ok().and_then(ExitStatus::code),
        status: status.map_or_else(|error| error.to_string(), |status| status.to_string()),
        last_lines: Vec::from(last_lines).join("\n"),
    });
}

async fn drain(stderr: ChildStderr, log: &Log, last_lines: &mut VecDeque<String>) {
    let mut stderr = BufReader::new(stderr);
    let mut line = Vec::new();
    let mut starts_a_line = true;
    while let Ok(1..) = (&mut stderr).take(MAX_STDERR_LINE_BYTES).read_until(b'\n', &mut line).await {
        // The rest of an overlong line is dropped, as it could begin inside a secret.
        if starts_a_line && !line.trim_ascii().is_empty() {
            if last_lines.len() == LAST_LINES {
                last_lines.pop_front();
            }
            last_lines.push_back(log.write(&String::from_utf8_lossy(&line)));
        }
        starts_a_line = line.ends_with(b"\n");
        line.clear();
    }
}

/// A program and everything that it starts.
struct Family {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    watchdog: Box<dyn ChildWrapper>,
}

#[cfg(unix)]
impl Family {
    /// The watchdog leads the process group and reads a pipe that only Docket holds. However Docket
    /// ends, SIGKILL included, the pipe closes and the watchdog ends the group and itself.
    const WATCHDOG: &str = "trap '' HUP INT TERM; read -r _; sleep 1; kill -s TERM 0; sleep 1; kill -s KILL 0";

    fn spawn(mut command: Command) -> io::Result<Self> {
        let mut watchdog = CommandWrap::with_new("/bin/sh", |shell| {
            shell.args(["-c", Self::WATCHDOG]).env_clear().envs(environment::inherited()).current_dir("/");
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        });
        let watchdog = watchdog.wrap(process_wrap::tokio::ProcessGroup::leader()).spawn()?;
        let group = watchdog.id().and_then(|id| i32::try_from(id).ok()).ok_or(io::ErrorKind::NotFound)?;
        command.process_group(group).kill_on_drop(true);
        Ok(Self { child: CommandWrap::from(command).spawn()?, watchdog })
    }

    async fn program_ended(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    async fn end(&mut self) -> io::Result<ExitStatus> {
        drop(self.watchdog.stdin().take());
        timeout(GRACE, self.child.wait()).await.ok();
        // The watchdog has not been waited for, so the group's id cannot have passed to another.
        self.watchdog.start_kill().ok();
        self.child.start_kill().ok();
        self.child.wait().await
    }
}

#[cfg(windows)]
impl Family {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    /// Windows ends the job when its last handle closes, which it does however Docket ends.
    fn spawn(mut command: Command) -> io::Result<Self> {
        use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};

        // Else `cmd`, which runs launchers such as npx, would prefer a `node.cmd` in the workspace to the real one.
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
        // Python would write to its pipes in the system's code page.
        command.env("PYTHONIOENCODING", "utf-8");
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(Self::CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject);
        Ok(Self { child: command.spawn()? })
    }

    /// The job's own `wait` also waits for whatever the program left running.
    async fn program_ended(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    async fn end(&mut self) -> io::Result<ExitStatus> {
        timeout(GRACE, self.program_ended()).await.ok();
        self.child.start_kill().ok();
        self.program_ended().await
    }
}
