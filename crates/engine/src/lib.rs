//! Docket without a face: commands in, events out.

mod attachments;
pub mod backup;
mod carry_over;
mod change_view;
mod changes;
mod conversations;
mod diagnostics;
mod field;
mod forms;
pub mod history;
pub mod logbook;
mod outbox;
mod records;
mod repeat;
mod retention;
mod search;
mod services;
mod settings;
mod tables;
mod times;
mod titles;
mod transcript;
mod turn;
mod undo;
mod unopened;
mod view;
mod wording;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use docket_auth::Http;
use docket_gate::Gate;
use docket_mcp::{Connections, Surroundings};
use docket_protocol::{Event, Host, Problem};
use docket_store::Store;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use attachments::Incoming;
pub use attachments::reader::read_attachment_if_asked;
pub use diagnostics::diagnostics;
pub use docket_auth::{Consents, Vault, is_loopback, named_browser, open_in_browser, usual_proxy};
pub use docket_documents::Unfolded;
pub use docket_gate::alias;
pub use docket_workspace::{DataFolder, Policy, Variables, Workspace, handover, is_workspace};
pub use unopened::Record;

use crate::logbook::Logbook;
use crate::outbox::Couriers;
use crate::settings::Settings;
use crate::turn::Turns;

pub struct Options {
    pub folder: PathBuf,
    pub data: DataFolder,
    /// Fills the gaps in the workspace's `.env`.
    pub environment: Variables,
    pub policy: Policy,
    pub host: Arc<dyn Host>,
    pub vault: Vault,
    /// Another workspace, whose models are offered ahead of scripted ones.
    pub borrow_models_from: Option<PathBuf>,
    /// Must not block, nor call back into the engine.
    pub events: Box<dyn Fn(Event) + Send + Sync>,
}

/// One open workspace. It runs until [`Engine::close`].
#[derive(Clone)]
pub struct Engine(Arc<Parts>);

struct Parts {
    settings: Settings,
    store: Store,
    /// Set for the first run after a damaged store was repaired.
    repair_notice: Option<Problem>,
    connections: Connections,
    gate: Gate,
    turns: Turns,
    couriers: Couriers,
    readings: attachments::Readings,
    http: Http,
    logbook: Logbook,
    vault: Vault,
    consents: Consents,
    host: Arc<dyn Host>,
    events: Box<dyn Fn(Event) + Send + Sync>,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Engine {
    /// Returns without waiting for any service. They connect in the background.
    pub async fn open(options: Options) -> Result<Self, Problem> {
        options.policy.check()?;
        let workspace = Workspace::load(&options.folder, &options.environment)?;
        let store = Store::open(&options.data.database(&workspace.id))?;
        let data = options.data.clone();
        Self::start(options, workspace, store).inspect(|engine| engine.mind_retention(data))
    }

    /// Opens the workspace without its conversations, which works while it is open elsewhere.
    pub async fn inspect(options: Options) -> Result<Self, Problem> {
        options.policy.check()?;
        let workspace = Workspace::load(&options.folder, &options.environment)?;
        Self::start(options, workspace, Store::in_memory()?)
    }

    fn start(options: Options, workspace: Workspace, store: Store) -> Result<Self, Problem> {
        let Options { data, environment, policy, host, vault, borrow_models_from, events, .. } = options;
        let is_practice = workspace.root == data.practice_workspace();
        let http = Http::new(Arc::new(if is_practice { policy.for_practice(&workspace) } else { policy }));
        let consents = Consents::new(data.approvals(), host.clone()).within(&workspace.root);
        let connections = Connections::new(Surroundings {
            http: http.clone(),
            vault: vault.within(&workspace.id),
            consents: consents.clone(),
            host: host.clone(),
            folder: workspace.root.clone(),
            working_folder: workspace.working_folder.clone(),
        });
        let engine = Self(Arc::new(Parts {
            settings: Settings::new(workspace, environment, borrow_models_from),
            gate: Gate::new(connections.clone(), store.clone()),
            turns: Turns::default(),
            couriers: Couriers::default(),
            readings: attachments::Readings::default(),
            repair_notice: store.repair_notice()?,
            logbook: Logbook::default(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            store,
            connections,
            http,
            vault,
            consents,
            host,
            events,
        }));
        engine.delete_discarded();
        engine.recover()?;
        engine.follow_workspace();
        engine.mind_outbox()?;
        if engine.0.repair_notice.is_some() {
            engine.0.store.forget_repair_notice()?;
        }
        Ok(engine)
    }

    /// Ends all turns and child programs, and frees the database. It first waits for the answer to any change that
    /// has left. A review that waits is still there at the next start.
    pub async fn close(&self) {
        self.0.closing.cancel();
        self.0.tasks.close();
        self.0.tasks.wait().await;
        self.0.connections.shutdown().await;
        // If the disk is still full, the next start makes those changes unknown.
        self.0.gate.save_held_answers(|change| self.show_change(change)).ok();
        self.delete_discarded();
        self.0.store.close();
    }

    /// What was found when this workspace's damaged store was repaired.
    pub fn repair_notice(&self) -> Option<Problem> {
        self.0.repair_notice.clone()
    }

    fn emit(&self, event: Event) {
        self.0.logbook.note(&event);
        (self.0.events)(event);
    }
}

/// What these locks guard is replaced whole, so a panic elsewhere cannot leave it half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
