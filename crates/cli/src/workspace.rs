//! Finding and opening the workspace, and getting its services connected.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use docket_engine::handover::{Offer, Standing, has_extension, is_workspace_file};
use docket_engine::{DataFolder, Engine, Options, Policy, Variables, Vault, is_workspace};
use docket_protocol::{ConnectionCommands, ConnectionState, ConnectionView, Event, Problem, WorkspaceCommands};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::terminal::{self, Terminal};

pub struct Located {
    pub folder: PathBuf,
    data: DataFolder,
    policy: Policy,
    named: bool,
}

impl Located {
    pub fn find(named: Option<PathBuf>, data: DataFolder, policy: Policy) -> Result<Self, Problem> {
        policy.check()?;
        let here = Some(PathBuf::from(".")).filter(|here| is_workspace(here));
        let chosen = match (&named, &policy.workspace) {
            (Some(file), _) if is_workspace_file(file) => Some(folder_of(file, &Offer::read(file, &data)?)?),
            (None, Some(file)) if has_extension(file) => Some(match Standing::look_up(file, &data)? {
                Standing::File(offer) => folder_of(file, &offer)?,
                Standing::Folder(folder) => folder,
            }),
            (named, of_policy) => named.as_ref().or(of_policy.as_ref()).cloned(),
        };
        let folder = chosen.or(here).or_else(|| data.preferences().last_workspace).ok_or_else(|| {
            Problem::setup(
                "This folder is not a workspace.",
                "Name one with --workspace DIR. To try Docket, make one with docket-practice --workspace DIR.",
            )
        })?;
        Ok(Self { folder, data, policy, named: named.is_some() })
    }
}

/// A `.docket` file stands for the workspace that accepting it has unpacked.
fn folder_of(path: &Path, offer: &Offer) -> Result<PathBuf, Problem> {
    if !offer.is_update() {
        let message = format!("{} has not been accepted on this computer.", path.display());
        return Err(Problem::setup(message, "Open it in the Docket app, or name a folder with --workspace DIR."));
    }
    Ok(offer.folder().to_owned())
}

pub struct Opened {
    pub engine: Engine,
    pub events: UnboundedReceiver<Event>,
}

impl Opened {
    /// Without its conversations, a workspace can be opened while the app has it open too.
    pub async fn new(
        Located { folder, data, policy, named }: Located,
        with_conversations: bool,
    ) -> Result<Self, Problem> {
        let host = Arc::new(Terminal { named });
        let (sender, events) = unbounded_channel();
        let options = Options {
            folder,
            environment: Variables::of_process(),
            policy,
            vault: Vault::open(data.secrets()),
            borrow_models_from: None,
            events: Box::new(move |event| drop(sender.send(event))),
            data,
            host,
        };
        let engine = if with_conversations { Engine::open(options).await } else { Engine::inspect(options).await }?;
        engine.repair_notice().as_ref().map(terminal::report);
        Ok(Self { engine, events })
    }

    /// A script should not run on half of what its files say.
    pub fn refuse_broken_files(&self) -> Result<(), Problem> {
        let mut problems = self.engine.file_problems();
        let last = problems.pop();
        for problem in &problems {
            terminal::report(problem);
        }
        last.map_or(Ok(()), Err)
    }

    /// Signs in and asks for keys where there is someone to ask. What stays unconnected says why in its state.
    pub async fn provide_credentials(&self) -> Result<(), Problem> {
        let before = self.engine.workspace().await?;
        for connection in &before.connections {
            if let Err(problem) = self.provide_for(connection.clone()).await {
                terminal::report(&problem);
            }
        }
        for problem in self.engine.workspace().await?.problems.iter().filter(|it| !before.problems.contains(it)) {
            terminal::report(problem);
        }
        Ok(())
    }

    /// A connection may need several secrets, and a sign-in after them.
    async fn provide_for(&self, mut connection: ConnectionView) -> Result<(), Problem> {
        let (engine, name) = (&self.engine, connection.form.name.clone());
        loop {
            match connection.state {
                ConnectionState::NeedsSignIn { .. } if terminal::can_sign_in() => {
                    return engine.sign_in(name).await;
                }
                ConnectionState::NeedsSecret { name: secret, .. } => {
                    let question = format!("{} for {}", secret.as_deref().unwrap_or("Key"), connection.title);
                    let Some(value) = terminal::ask_secret(&question).await else { return Ok(()) };
                    engine.provide_secret(name.clone(), secret, value).await?;
                }
                ConnectionState::NeedsConsent { url, .. } if terminal::is_interactive() => {
                    terminal::tell(&format!("{} needs you to allow access on this page:\n{url}", connection.title));
                    if terminal::ask_yes("Have you allowed it?").await != Some(true) {
                        return Ok(());
                    }
                    engine.test_connection(name.clone()).await?;
                }
                _ => return Ok(()),
            }
            match engine.workspace().await?.connections.into_iter().find(|it| it.form.name == name) {
                Some(now) => connection = now,
                None => return Ok(()),
            }
        }
    }
}
