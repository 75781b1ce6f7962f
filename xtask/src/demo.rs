//! A practice conversation with a review, in the terminal.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Result, ensure};

use crate::project::{Run, built, cargo, command, emptied, remove_variables, target};
use crate::toolchain;

const QUESTION: &str = "Give me today's briefing.";
const CHANGE: &str = "Mark WO-002 as completed.";

pub fn play() -> Result<()> {
    toolchain::rust()?;
    // Not `--workspace`, which would also build the features that only the window needs.
    cargo().args(["build", "--package", "docket-cli", "--package", "docket-practice"]).run()?;

    let scratch = emptied(target()?.join("demo"))?;
    // It ends when its standard input closes, so also when xtask is killed.
    let mut services =
        practice("docket-practice", &scratch)?.arg("--sidecar").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(services.stdout.take().expect("stdout is piped")).lines().map_while(Result::ok);
    ensure!(lines.next().is_some_and(|line| line.starts_with("Ready")), "The practice services did not start.");
    thread::spawn(|| lines.for_each(drop));

    let played = converse(&scratch);
    drop(services.stdin.take());
    services.wait()?;
    played
}

fn converse(scratch: &Path) -> Result<()> {
    println!("\nThis is Docket's practice workspace. The answers come from a scripted guide, not an AI.");
    println!("The tool calls and the review are real, and stay on this computer.");
    ask(scratch, &[], QUESTION)?;
    if io::stdin().is_terminal() {
        ask(scratch, &["--continue"], CHANGE)
    } else {
        println!("\nWith no terminal to ask in, the next review is approved by `--approve`.");
        ask(scratch, &["--continue", "--approve"], CHANGE)
    }
}

fn ask(scratch: &Path, flags: &[&str], prompt: &str) -> Result<()> {
    println!("\nYou: {prompt}\n");
    let status = practice("docket-cli", scratch)?.arg("ask").args(flags).arg(prompt).status()?;
    ensure!(status.success(), "docket-cli failed ({status}).");
    Ok(())
}

/// One of Docket's programs, kept away from the person's own data, models and services.
fn practice(program: &str, scratch: &Path) -> Result<Command> {
    let mut command = command(built("debug", program)?);
    remove_variables(&mut command, &["AZURE_OPENAI_", "OPENAI_", "TOOLBOX_MCP_URL"]);
    command.env("DOCKET_DATA_DIR", scratch.join("data")).arg("--workspace").arg(scratch.join("workspace"));
    Ok(command)
}
