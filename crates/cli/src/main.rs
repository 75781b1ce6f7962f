//! `docket-cli`: the same engine without a window.

mod activity;
mod ask;
mod backup;
mod changes;
mod diagnostics;
mod doctor;
mod handover;
mod ledger;
mod name;
mod outcome;
mod question;
mod review;
mod reviewer;
mod terminal;
mod tools;
mod turn;
mod undo;
mod word_by_word;
mod workspace;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use docket_engine::{DataFolder, Policy, logbook};
use docket_protocol::{ChangeId, Problem, ProblemKind};

use crate::turn::Run;
use crate::workspace::{Located, Opened};

/// Ask in plain words, and a model works your systems through MCP. Each change waits for your review.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 failed, 2 bad usage or configuration, 3 denied, 4 a change needs review."
)]
struct Arguments {
    /// The workspace folder. Naming it allows its commands to run and its keys to be sent.
    /// [default: the one that the policy names, else this folder if it is a workspace, else the one last open in the app]
    #[arg(long, global = true, value_name = "DIR")]
    workspace: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Ask the model. The answer streams to stdout, and activity goes to stderr
    Ask(ask::Ask),
    /// List the tools that the model is offered, one a line
    Tools,
    /// Check the policy, files, models, sign-ins, connections and keychain
    Doctor,
    /// Check a policy file and list its locks, with no workspace
    Policy {
        /// [default: this computer's]
        file: Option<PathBuf>,
    },
    /// Print a report for whoever helps you. It holds no key, no message and no record
    Diagnostics,
    /// List the changes on record, newest first
    Changes {
        /// As a JSON array, with every value before and after
        #[arg(long)]
        json: bool,
    },
    /// Take changes back, after a review
    Undo(undo::Undo),
    /// Take changes out of the outbox, and send nothing
    Cancel {
        /// As `changes` lists it
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
    },
    /// Mark changes that are unknown or did not stick as looked into, and send nothing
    Dismiss {
        /// As `changes` lists it
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
    },
    /// Show or set your name as dispatch spells it, which says whose jobs are yours
    Name {
        /// An empty one removes it
        name: Option<String>,
    },
    /// Save the workspace as one file for colleagues, without its secrets
    Export {
        /// Such as team.docket
        file: PathBuf,
    },
    /// Save the workspace's conversations, changes and saved records as one file
    Backup {
        /// Such as friday.docket-backup
        file: PathBuf,
    },
    /// Put a backup's conversations in the place of the present ones, which are kept, and send nothing
    Restore { file: PathBuf },
    /// List the hosts and commands that a .docket file names, and open nothing
    Preview { file: PathBuf },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Failed = 1,
    BadSetup = 2,
    Denied = 3,
    NeedsReview = 4,
}

impl From<&Problem> for Exit {
    fn from(problem: &Problem) -> Self {
        match problem.kind {
            ProblemKind::Setup => Self::BadSetup,
            ProblemKind::Failure => Self::Failed,
        }
    }
}

#[tokio::main]
async fn main() {
    docket_engine::read_attachment_if_asked();
    let exit = run(Arguments::parse()).await.unwrap_or_else(|problem| terminal::report(&problem));
    // Returning would wait for a thread that may still be reading the keyboard.
    std::process::exit(exit as i32);
}

async fn run(Arguments { workspace, command }: Arguments) -> Result<Exit, Problem> {
    let (data, policy) = (DataFolder::locate()?, Policy::of_machine());
    logbook::start("docket-cli", &data, &policy);
    let locate = || Located::find(workspace.clone(), data.clone(), policy.clone());
    let to_send = |approve: bool| {
        let located = locate()?;
        if approve { policy.check_always_allow().map(|()| located) } else { Ok(located) }
    };
    match command {
        Command::Ask(ask) => with_conversations(to_send(ask.approve)?, async |run| ask.run(run).await).await,
        Command::Undo(undo) => with_conversations(to_send(undo.approve)?, async |run| undo.run(run).await).await,
        Command::Tools => inspect(locate()?, tools::list).await,
        Command::Doctor if !doctor::check_machine(&policy) => Ok(Exit::BadSetup),
        Command::Doctor => inspect(locate()?, doctor::check).await,
        Command::Diagnostics => Ok(diagnostics::print(locate(), &data, &policy).await),
        Command::Changes { json } => changes::list(&locate()?.folder, &data, json),
        Command::Cancel { ids } => changes::cancel(&locate()?.folder, &data, &change_ids(ids)),
        Command::Dismiss { ids } => changes::dismiss(&locate()?.folder, &data, &change_ids(ids)),
        Command::Name { name } => name::show_or_set(&locate()?.folder, &data, name.as_deref()),
        Command::Export { file } => handover::export(&locate()?.folder, &file),
        Command::Backup { file } => backup::save(&locate()?.folder, &data, &file),
        Command::Restore { file } => backup::restore(&locate()?.folder, &data, &file),
        Command::Preview { file } => handover::preview(&file, &data, &policy),
        Command::Policy { file: Some(file) } => Ok(doctor::check_policy_alone(&Policy::of_file(&file)?)),
        Command::Policy { file: None } => Ok(doctor::check_policy_alone(&policy)),
    }
}

fn change_ids(numbers: Vec<i64>) -> Vec<ChangeId> {
    numbers.into_iter().map(ChangeId).collect()
}

async fn with_conversations(
    located: Located,
    work: impl AsyncFnOnce(&mut Run) -> Result<Exit, Problem>,
) -> Result<Exit, Problem> {
    let mut run = Run::new(Opened::new(located, true).await?).await?;
    let ended = work(&mut run).await;
    Ok(run.close(ended).await)
}

/// With no conversations there is no outbox either, so nothing is sent.
async fn inspect(located: Located, work: impl AsyncFnOnce(&Opened) -> Result<Exit, Problem>) -> Result<Exit, Problem> {
    let opened = Opened::new(located, false).await?;
    let exit = terminal::until_interrupted(work(&opened)).await.unwrap_or(Ok(Exit::Failed));
    terminal::until_interrupted(opened.engine.close()).await;
    exit
}
