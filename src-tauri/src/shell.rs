//! Which workspace is open, and the change from one to another.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use docket_engine::{Engine, Options, Vault, logbook};
use docket_protocol::{AppView, OpenWorkspace, Problem, RecentWorkspace, Updates};
use docket_workspace::{DataFolder, Policy, Preferences, Variables, Workspace};
use tauri::AppHandle;

use crate::dialogs::NativeHost;
use crate::leaving::{self, Leaving};
use crate::practice::Sidecar;
use crate::stage::Stage;
use crate::{attention, menu, wording};

const RECENT_WORKSPACES: usize = 8;

#[derive(Clone)]
pub struct Shell {
    pub handle: AppHandle,
    pub stage: Stage,
    pub policy: Policy,
    /// Without a data folder the window still opens, to say why nothing else will.
    storage: Result<Storage, Problem>,
    /// Locked for the whole of a switch, so that switches take turns.
    session: Arc<tokio::sync::Mutex<Option<Session>>>,
    /// The session's engine, within reach of commands while another workspace is still opening.
    engine: Arc<Mutex<Option<Engine>>>,
    openings: Arc<AtomicU32>,
}

#[derive(Clone)]
struct Storage {
    data: DataFolder,
    /// One for the run: with no keychain, secrets live only here, and must outlast a switch.
    vault: Vault,
}

/// An open workspace, and what runs for it.
struct Session {
    root: PathBuf,
    id: String,
    engine: Engine,
    sidecar: Option<Sidecar>,
}

impl Session {
    async fn close(self) {
        self.engine.close().await;
        if let Some(sidecar) = self.sidecar {
            sidecar.stop().await;
        }
    }
}

impl Shell {
    pub fn new(handle: AppHandle) -> Self {
        let (data, policy) = (DataFolder::locate(), Policy::of_machine());
        data.iter().for_each(|data| logbook::start("the window", data, &policy));
        let preferences = data.as_ref().map(DataFolder::preferences).unwrap_or_default();
        let view = AppView {
            open: None,
            recent: preferences.recent,
            theme: preferences.theme,
            version: handle.package_info().version.to_string(),
            updates: Updates::Off,
            data_folder: data.as_ref().map(|data| data.path().display().to_string()).unwrap_or_default(),
            problem: data.as_ref().err().cloned(),
            broken_policy: policy.problem.clone(),
        };
        Self {
            handle,
            stage: Stage::new(view),
            policy,
            storage: data.map(|data| Storage { vault: Vault::open(data.secrets()), data }),
            session: Arc::default(),
            engine: Arc::default(),
            openings: Arc::default(),
        }
    }

    pub fn data(&self) -> Result<&DataFolder, Problem> {
        Ok(&self.storage()?.data)
    }

    /// Opens the workspace that was asked for, or else the last one, in the background. Gives whether there is one.
    pub fn begin(&self, asked: Option<PathBuf>) -> bool {
        let Some(folder) = asked.or_else(|| self.data().ok()?.preferences().last_workspace) else { return false };
        // Locked before the page exists, so that its first question waits for the outcome.
        let mut session = self.session.clone().try_lock_owned().expect("nothing has opened yet");
        let shell = self.clone();
        tauri::async_runtime::spawn(async move {
            if let Err(problem) = shell.switch(&mut session, &folder).await {
                shell.show_problem(problem);
            }
        });
        true
    }

    /// The view, once no workspace is on its way in or out.
    pub async fn settled_view(&self) -> AppView {
        let _session = self.session.lock().await;
        self.stage.view()
    }

    /// Does not wait for a workspace that is on its way in.
    pub fn open_engine(&self) -> Option<Engine> {
        self.current_engine().clone()
    }

    pub async fn engine(&self) -> Result<Engine, Problem> {
        if let Some(engine) = self.open_engine() {
            return Ok(engine);
        }
        let session = self.session.lock().await;
        session.as_ref().map(|session| session.engine.clone()).ok_or_else(wording::no_workspace)
    }

    /// For a failure that no command waits to hear of.
    pub fn show_problem(&self, problem: Problem) {
        logbook::problem(&problem);
        self.stage.update(|view| view.problem = Some(problem));
    }

    /// Shows the problem, if any, of work that no command waits for.
    pub async fn report(&self, work: impl Future<Output = Result<(), Problem>>) {
        // The page notices a problem by its arrival, also when it is the same as the last.
        self.stage.update(|view| view.problem = None);
        if let Err(problem) = work.await {
            self.show_problem(problem);
        }
    }

    pub async fn open(&self, folder: &Path) -> Result<(), Problem> {
        self.switch(&mut *self.session.lock().await, folder).await
    }

    pub async fn restart_practice_afresh(&self) -> Result<(), Problem> {
        self.start_practice(&mut *self.session.lock().await, true).await
    }

    pub async fn close(&self) {
        self.end(&mut *self.session.lock().await).await;
    }

    /// Waits, however long it takes, for the answer to any change that has left. If `work` fails, the workspace opens
    /// again.
    pub async fn with_workspace_closed<T>(&self, work: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
        let mut session = self.session.lock().await;
        let folder = session.as_ref().map(|open| open.root.clone());
        self.end(&mut session).await;
        let outcome = work();
        if let Some(folder) = folder.filter(|_| outcome.is_err()) {
            self.switch(&mut session, &folder).await?;
        }
        outcome
    }

    pub fn save_preferences(&self, change: impl FnOnce(&mut Preferences)) -> Result<(), Problem> {
        let data = self.data()?;
        let mut preferences = data.preferences();
        change(&mut preferences);
        data.save_preferences(&preferences)
    }

    async fn switch(&self, session: &mut Option<Session>, folder: &Path) -> Result<(), Problem> {
        if let Some(open) = session
            && same_folder(&open.root, folder)
            && open.sidecar.as_mut().is_none_or(Sidecar::is_running)
        {
            return Ok(());
        }
        let leaves = session.as_ref().is_some_and(|open| !same_folder(&open.root, folder));
        if leaves && !leaving::is_agreed(self, Leaving::Switch).await {
            return Ok(());
        }
        if same_folder(folder, &self.data()?.practice_workspace()) {
            return self.start_practice(session, false).await;
        }
        let opened = self.replace(session, folder, None).await;
        self.admit_if_closed(session, opened)
    }

    async fn start_practice(&self, session: &mut Option<Session>, reset: bool) -> Result<(), Problem> {
        let folder = self.data()?.practice_workspace();
        if session.as_ref().is_some_and(|open| open.sidecar.is_some()) {
            self.end(session).await;
        }
        let opened = async { self.replace(session, &folder, Some(Sidecar::start(&folder, reset).await?)).await }.await;
        self.admit_if_closed(session, opened)
    }

    /// The new workspace opens before the old one closes, so that a failure changes nothing.
    async fn replace(
        &self,
        session: &mut Option<Session>,
        folder: &Path,
        sidecar: Option<Sidecar>,
    ) -> Result<(), Problem> {
        let Storage { data, vault } = self.storage()?.clone();
        let environment = Variables::of_process();
        // The canonical path would lose a mapped drive, here and at the next start.
        let Workspace { working_folder: root, id, name, .. } = Workspace::load(folder, &environment)?;
        // A moved or copied workspace keeps its id, and so needs the database that is open now.
        if session.as_ref().is_some_and(|open| open.id == id) {
            self.end(session).await;
        }

        let practice = sidecar.is_some();
        let opening = self.openings.fetch_add(1, Ordering::Relaxed) + 1;
        let engine = Engine::open(Options {
            folder: root.clone(),
            borrow_models_from: practice.then(|| self.usual_workspace(&data)),
            data,
            // Nothing that is done for practice may reach a live service.
            environment: if practice { environment.without_connections() } else { environment },
            policy: self.policy.clone(),
            host: Arc::new(NativeHost(self.handle.clone())),
            vault,
            events: attention::watch(self.handle.clone(), self.stage.events_of(opening)),
        })
        .await?;

        let folder = root.display().to_string();
        let mut recent = self.stage.view().recent;
        if !practice {
            recent.retain(|other| other.folder != folder);
            recent.insert(0, RecentWorkspace { name, folder: folder.clone() });
            recent.truncate(RECENT_WORKSPACES);
        }
        let remembered = self.save_preferences(|preferences| {
            preferences.last_workspace = Some(root.clone());
            preferences.recent = recent.clone();
        });

        *self.current_engine() = Some(engine.clone());
        self.stage.update(|view| {
            view.open = Some(OpenWorkspace { opening, folder, practice });
            view.recent = recent;
            view.problem = remembered.err();
        });
        menu::refresh(self);
        if let Some(previous) = session.replace(Session { root, id, engine, sidecar }) {
            previous.close().await;
        }
        Ok(())
    }

    async fn end(&self, session: &mut Option<Session>) {
        *self.current_engine() = None;
        if let Some(open) = session.take() {
            open.close().await;
        }
    }

    /// A workspace that had to close first cannot stay on screen when its successor fails.
    fn admit_if_closed(&self, session: &Option<Session>, opened: Result<(), Problem>) -> Result<(), Problem> {
        if session.is_none() && self.stage.view().open.is_some() {
            self.stage.update(|view| {
                view.open = None;
                view.problem = opened.clone().err();
            });
            menu::refresh(self);
        }
        opened
    }

    /// Where the person's own models are most likely set up.
    fn usual_workspace(&self, data: &DataFolder) -> PathBuf {
        let mut recent = self.stage.view().recent.into_iter().map(|recent| PathBuf::from(recent.folder));
        recent.find(|folder| folder.is_dir()).unwrap_or_else(|| data.own_workspace())
    }

    fn storage(&self) -> Result<&Storage, Problem> {
        self.storage.as_ref().map_err(Problem::clone)
    }

    fn current_engine(&self) -> MutexGuard<'_, Option<Engine>> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn same_folder(one: &Path, other: &Path) -> bool {
    one == other || matches!((fs::canonicalize(one), fs::canonicalize(other)), (Ok(one), Ok(other)) if one == other)
}
