//! `docket-practice`, run beside the app for as long as the practice workspace is open.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};

use docket_protocol::{PracticeSwitch, Problem};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::wording;

/// Long enough for a virus scanner to look the program over at its first start.
const START_LIMIT: Duration = Duration::from_secs(30);
const STOP_LIMIT: Duration = Duration::from_secs(2);
const RESET: &str = "--reset";

/// It ends when its standard input closes, which the system sees to however the app ends.
pub struct Sidecar(Child);

impl Sidecar {
    /// Returns once the workspace is written and its services listen.
    pub async fn start(folder: &Path, reset: bool) -> Result<Self, Problem> {
        let mut child = spawn(folder, reset).map_err(|error| wording::practice_missing().with_detail(error))?;
        let mut output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let ready = async {
            let mut line = String::new();
            output.read_line(&mut line).await.map_err(wording::practice_failed)?;
            if line.starts_with("Ready") { Ok(child) } else { Err(why_it_ended(child).await) }
        };
        let mut child = timeout(START_LIMIT, ready).await.map_err(wording::practice_failed)??;

        // A full or closed pipe would stop it at the next line that it prints.
        let mut errors = child.stderr.take().expect("stderr is piped");
        tokio::spawn(async move { tokio::io::copy(&mut output, &mut tokio::io::sink()).await });
        tokio::spawn(async move { tokio::io::copy(&mut errors, &mut tokio::io::sink()).await });
        Ok(Self(child))
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }

    /// Returns once it has gone, so that another can take over its folder.
    pub async fn stop(mut self) {
        drop(self.0.stdin.take());
        if timeout(STOP_LIMIT, self.0.wait()).await.is_err() {
            self.0.kill().await.ok();
        }
    }
}

/// The switches that are on in the services that run for `folder`, once `change` has taken effect.
pub async fn switches(folder: &Path, change: Option<(PracticeSwitch, bool)>) -> Result<Vec<PracticeSwitch>, Problem> {
    let run = async {
        let mut command = program(folder)?;
        command.arg("switch").stdin(Stdio::null());
        if let Some((switch, on)) = change {
            command.args(json!(switch).as_str()).arg(if on { "on" } else { "off" });
        }
        command.output().await
    };
    let output =
        timeout(START_LIMIT, run).await.map_err(wording::practice_silent)?.map_err(wording::practice_silent)?;
    if !output.status.success() {
        return Err(wording::practice_silent(String::from_utf8_lossy(&output.stderr).trim()));
    }
    let listed = String::from_utf8_lossy(&output.stdout);
    let on: Vec<&str> = listed.lines().filter_map(|line| line.strip_suffix(" on")).collect();
    serde_json::from_value(json!(on)).map_err(wording::practice_silent)
}

fn spawn(folder: &Path, reset: bool) -> io::Result<Child> {
    program(folder)?.arg("--sidecar").args(reset.then_some(RESET)).stdin(Stdio::piped()).spawn()
}

fn program(folder: &Path) -> io::Result<Command> {
    let program = env::current_exe()?.with_file_name(format!("docket-practice{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(program);
    command.arg("--workspace").arg(folder);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    Ok(command)
}

async fn why_it_ended(child: Child) -> Problem {
    let ended = match child.wait_with_output().await {
        Ok(ended) => ended,
        Err(error) => return wording::practice_failed(error),
    };
    let said = String::from_utf8_lossy(&ended.stderr).trim().to_owned();
    match ended.status.code() {
        // With this status it has said, in one plain sentence, what is wrong and what to do.
        Some(1) if said.contains(RESET) => wording::practice_damaged(said),
        Some(1) if !said.is_empty() => wording::practice_refused(said),
        _ => wording::practice_failed(format!("{}\n{said}", ended.status)),
    }
}
