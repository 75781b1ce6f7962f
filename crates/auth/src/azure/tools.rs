//! Azure's command-line tools, `azd` and `az`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};

use docket_workspace::Variables;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt};

use super::settings::EVERY_PERMISSION;
use crate::oauth::wire::printable;

pub const PATH: &str = "PATH";
const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 1024 * 1024;
/// How Python and Go say that there is no connection.
const NO_NETWORK: [&str; 4] = ["max retries exceeded", "connection aborted", "dial tcp", "handshake timeout"];

/// Whether a tool's complaint says nothing about its sign-in.
pub fn lacks_network(complaint: &str) -> bool {
    let complaint = complaint.to_lowercase();
    NO_NETWORK.iter().any(|words| complaint.contains(words))
}

pub struct Tool {
    pub name: &'static str,
    arguments: Vec<String>,
    path: OsString,
}

impl Tool {
    pub fn azd(variables: &Variables, scope: &str, tenant: Option<&str>) -> Self {
        let command = ["auth", "token", "--output", "json", "--no-prompt", "--scope", scope];
        Self::new("azd", variables, &command, tenant.map(|tenant| ["--tenant-id", tenant]))
    }

    pub fn az(variables: &Variables, scope: &str, tenant: Option<&str>) -> Self {
        // Every version knows `--resource`.
        let (option, value) = scope.strip_suffix(EVERY_PERMISSION).map_or(("--scope", scope), |it| ("--resource", it));
        let command = ["account", "get-access-token", "--output", "json", option, value];
        Self::new("az", variables, &command, tenant.map(|tenant| ["--tenant", tenant]))
    }

    fn new(name: &'static str, variables: &Variables, command: &[&str], tenant: Option<[&str; 2]>) -> Self {
        let arguments = command.iter().copied().chain(tenant.into_iter().flatten()).map(String::from).collect();
        Self { name, arguments, path: search_path(variables) }
    }

    /// What it prints.
    pub async fn ask(&self) -> Result<Vec<u8>, String> {
        // This finds `az.cmd` too.
        let found = which::which_in_global(self.name, Some(&self.path)).ok().and_then(|mut all| all.next());
        let program = found.ok_or("it is not installed, or not on the PATH")?;
        let mut running = self.start(&program).map_err(|error| format!("it could not start: {error}"))?;
        let ended = tokio::time::timeout(TIME_LIMIT, running.finish()).await;
        ended.map_err(|_| format!("it did not answer within {} seconds", TIME_LIMIT.as_secs()))?
    }

    fn start(&self, program: &Path) -> io::Result<Running> {
        let mut command = CommandWrap::with_new(program, |command| {
            // Both tools read files in the current folder, which may be a workspace.
            command.current_dir(program.parent().unwrap_or(program));
            command.args(&self.arguments).env(PATH, &self.path).env("NO_COLOR", "1");
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        // `az` is a launcher, so it is its children that must be stopped.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        {
            use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject);
        }
        Ok(Running { child: command.spawn()?, ended: false })
    }
}

/// The computer's own, so that a workspace cannot choose which program runs.
fn search_path(variables: &Variables) -> OsString {
    let inherited = env::split_paths(variables.inherited(PATH).unwrap_or_default());
    let mut folders: Vec<PathBuf> = inherited.filter(|folder| folder.is_absolute()).collect();
    // An app that the Finder opened has only the system's folders.
    if cfg!(target_os = "macos") && folders.first().is_some_and(|first| first == Path::new("/usr/bin")) {
        folders.extend(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
    }
    env::join_paths(folders).unwrap_or_default()
}

/// Killed, with all that it started, if it is dropped before it has ended.
struct Running {
    child: Box<dyn ChildWrapper>,
    ended: bool,
}

impl Running {
    async fn finish(&mut self) -> Result<Vec<u8>, String> {
        let (output, errors) = tokio::try_join!(read(self.child.stdout().take()), read(self.child.stderr().take()))?;
        // A Windows job's own `wait` would also wait for what `az` leaves running, such as its telemetry upload.
        let program = if cfg!(windows) { self.child.inner_mut() } else { self.child.as_mut() };
        let status = program.wait().await.map_err(|error| error.to_string())?;
        self.ended = true;
        if status.success() { Ok(output) } else { Err(complaint(&errors).unwrap_or_else(|| status.to_string())) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.ended {
            self.child.start_kill().ok();
        }
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut pipe = pipe.expect("it was started with pipes").take(MOST_BYTES + 1);
    pipe.read_to_end(&mut bytes).await.map_err(|error| error.to_string())?;
    if pipe.limit() == 0 { Err("it printed more than 1 MiB".into()) } else { Ok(bytes) }
}

/// `azd` wraps each of its messages in JSON.
fn complaint(errors: &[u8]) -> Option<String> {
    let unwrapped = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["data"]["message"].as_str()?.into());
    let lines: Vec<String> =
        String::from_utf8_lossy(errors).lines().map(|line| unwrapped(line).unwrap_or_else(|| line.into())).collect();
    Some(printable(&lines.join(" "))).filter(|text| !text.is_empty())
}
