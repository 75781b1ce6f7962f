//! The open workspace: following its files, editing them, and telling the window about it.

mod connections;
mod import;
mod instructions;
mod model_credentials;
mod models;
mod policy;
mod recipes;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use docket_protocol::*;
use docket_workspace::{Skill, Variables, Workspace, known_services, watch};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::{Engine, lock};
use instructions::LastSave;
use models::Models;

/// How long after services start to connect a message waits for their tools.
const CONNECTING_GRACE: Duration = Duration::from_secs(5);

pub(crate) struct Settings {
    loaded: Mutex<Loaded>,
    environment: Variables,
    /// Wakes the task that reads the files again.
    touched: Arc<Notify>,
    /// Held while files are written and read back, and while the result is announced.
    editing: Mutex<Option<LastSave>>,
    /// Why edits on disk go unnoticed.
    unwatched: OnceLock<Problem>,
    models: Models,
}

struct Loaded {
    workspace: Arc<Workspace>,
    connecting_until: Instant,
}

impl Settings {
    pub(crate) fn new(workspace: Workspace, environment: Variables, borrow_models_from: Option<PathBuf>) -> Self {
        // Whatever is wrong with the other workspace is reported when that one is opened.
        let lender = borrow_models_from.and_then(|folder| Workspace::load(&folder, &environment).ok());
        let loaded = Loaded { workspace: Arc::new(workspace), connecting_until: Instant::now() + CONNECTING_GRACE };
        Self {
            loaded: Mutex::new(loaded),
            environment,
            touched: Arc::default(),
            editing: Mutex::default(),
            unwatched: OnceLock::new(),
            models: Models::new(lender),
        }
    }

    pub(crate) fn workspace(&self) -> Arc<Workspace> {
        lock(&self.loaded).workspace.clone()
    }

    pub(crate) fn connecting_until(&self) -> Instant {
        lock(&self.loaded).connecting_until
    }
}

impl Engine {
    /// Starts the connections, and keeps them and the window in step with the files until the engine closes.
    pub(crate) fn follow_workspace(&self) {
        let workspace = self.0.settings.workspace();
        let mut connections = self.0.connections.changes();
        self.0.connections.apply(&workspace.connections, &workspace.variables);

        let touched = self.0.settings.touched.clone();
        // Without a watcher all else works, and edits on disk are found at the next start.
        let watcher = watch(&workspace.root, move || touched.notify_one())
            .map_err(|problem| self.0.settings.unwatched.set(problem));
        let engine = self.clone();
        self.0.tasks.spawn(self.0.closing.clone().run_until_cancelled_owned(async move {
            let _watcher = watcher;
            loop {
                tokio::select! {
                    Ok(()) = connections.changed() => engine.announce_workspace(),
                    () = engine.0.settings.touched.notified() => engine.reload(&mut lock(&engine.0.settings.editing)),
                }
            }
        }));
        // A locked keychain can take as long as the person takes to unlock it.
        let engine = self.clone();
        self.0
            .tasks
            .spawn(self.0.closing.clone().run_until_cancelled_owned(async move { engine.find_stored_keys().await }));
    }

    /// What is wrong in the workspace's files.
    pub fn file_problems(&self) -> Vec<Problem> {
        self.0.settings.workspace().problems.clone()
    }

    /// Changes a file, and takes the change up before returning.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&Path) -> Result<T, Problem>) -> Result<T, Problem> {
        let mut editing = lock(&self.0.settings.editing);
        let outcome = change(&self.0.settings.workspace().root)?;
        self.reload(&mut editing);
        Ok(outcome)
    }

    fn reload(&self, last_save: &mut Option<LastSave>) {
        let settings = &self.0.settings;
        let before = settings.workspace();
        let now = Arc::new(before.reload(&settings.environment));
        let mut loaded = lock(&settings.loaded);
        loaded.workspace = now.clone();
        if now.connections != before.connections {
            loaded.connecting_until = Instant::now() + CONNECTING_GRACE;
        }
        drop(loaded);

        self.0.connections.apply(&now.connections, &now.variables);
        if now.instructions != before.instructions {
            self.instructions_changed(&before.instructions, &now.instructions, last_save);
        }
        self.emit(Event::Workspace { workspace: self.workspace_view() });
    }

    pub(crate) fn announce_workspace(&self) {
        let _in_order = lock(&self.0.settings.editing);
        self.emit(Event::Workspace { workspace: self.workspace_view() });
    }

    pub(crate) fn workspace_view(&self) -> WorkspaceView {
        let workspace = self.0.settings.workspace();
        let connections = self.0.connections.all();
        let mut starters = workspace.starters.clone();
        if starters.is_empty() {
            let presets = connections.iter().filter_map(|it| it.preset());
            for starter in presets.flat_map(|preset| &preset.starters) {
                if !starters.contains(starter) {
                    starters.push(starter.clone());
                }
            }
        }
        // A store that fails is reported by the next turn, and allows nothing meanwhile.
        let allowances = self.0.gate.allowances().unwrap_or_default();
        let skill = |skill: &Skill| SkillView { name: skill.name.clone(), description: skill.description.clone() };
        let unwatched = self.0.settings.unwatched.get().cloned();
        WorkspaceView {
            name: workspace.name.clone(),
            folder: workspace.root.display().to_string(),
            starters,
            models: self.model_views(),
            active_model: self.active_model().ok().map(|model| model.config.name),
            connections: connections.iter().map(|it| connections::view(it, &allowances)).collect(),
            skills: workspace.skills.iter().map(skill).collect(),
            services: known_services(),
            operator: self.operator(),
            policy: self.policy_view(),
            problems: workspace
                .problems
                .iter()
                .cloned()
                .chain(unwatched)
                .chain(self.0.vault.problem())
                .chain(self.repair_notice())
                .collect(),
        }
    }
}

impl WorkspaceCommands for Engine {
    async fn workspace(&self) -> Result<WorkspaceView, Problem> {
        Ok(self.workspace_view())
    }

    async fn instructions(&self) -> Result<String, Problem> {
        docket_workspace::edit::read_instructions(&self.0.settings.workspace().root)
    }

    async fn save_instructions(&self, base: String, text: String) -> Result<InstructionsSaved, Problem> {
        self.write_instructions(&base, text)
    }

    async fn instruction_versions(&self) -> Result<Vec<InstructionsVersion>, Problem> {
        Ok(self.0.store.instruction_versions()?)
    }
}
