//! Sample services to practise on: a website, field work and decisions as real MCP, and a scripted guide in place of
//! a model.

mod bad_day;
mod decisions;
mod disk;
mod error;
mod field;
mod folder;
mod guide;
mod handouts;
mod server;
mod service;
mod source_page;
pub mod testing;
mod tool;
mod website;
mod workspace;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use docket_protocol::PracticeSwitch;
use jiff::ZonedDateTime;
use tokio::sync::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

pub use bad_day::Backstage;
use bad_day::{BadDay, Signal, Stagehand};
pub use decisions::{Decision, Decisions};
use disk::Stored;
pub use error::Error;
pub use field::{FieldWork, PartNeeded, WorkOrder};
use folder::Folder;
pub use guide::{scripts, starters};
use server::Services;
use service::Service;
pub use website::{Item, Version, Website, WorkflowState};

/// The running services. Dropping this stops them.
pub struct Practice {
    port: u16,
    hand: Arc<Stagehand>,
    backstage: Signal,
    _stop: DropGuard,
    _folder: Folder,
}

impl Practice {
    /// Returns once the workspace in `folder` is written and the services listen, if they have a signal. `reset`
    /// restores the sample data, and turns the switches off.
    pub async fn start(folder: &Path, reset: bool) -> Result<Self, Error> {
        let folder = Folder::claim(folder)?;
        let (now, file) = (ZonedDateTime::now(), |name| folder.data_file(name));
        let day = Arc::new(BadDay::new(Stored::open(file("switches.json"), reset, BTreeSet::new)?));
        let services = Services {
            website: Service::new(
                Stored::open(file("website.json"), reset, || Website::sample(&now))?,
                Some(day.clone()),
            ),
            field: Service::new(
                Stored::open(file("field.json"), reset, || FieldWork::sample(&now))?,
                Some(day.clone()),
            ),
            decisions: Service::new(Stored::open(file("decisions.json"), reset, Decisions::sample)?, None),
            day,
        };
        let (listener, port) = folder.listen().await?;
        let (backstage, backstage_port) = folder.listen_backstage().await?;
        workspace::write(&folder, port, reset)?;

        let (stop, served) = (CancellationToken::new(), services.clone());
        let mut signal =
            Signal::new(listener, port, Box::new(move |stop| served.clone().router(port, stop)), stop.clone());
        if services.day.is_on(PracticeSwitch::NoSignal) {
            signal.cut().await;
        }
        let hand = Arc::new(Stagehand { services, signal: Mutex::new(signal) });
        let routes = hand.clone().router(backstage_port);
        let backstage = Signal::new(backstage, backstage_port, Box::new(move |_| routes.clone()), stop.clone());
        Ok(Self { port, hand, backstage, _stop: stop.drop_guard(), _folder: folder })
    }

    /// Frees the port and the folder.
    pub async fn stop(mut self) {
        self.backstage.close().await;
        self.hand.signal.lock().await.close().await;
    }

    /// Those that are on. From another process, use [`Backstage`].
    pub fn switches(&self) -> Vec<PracticeSwitch> {
        self.hand.services.day.switches()
    }

    /// Returns once it has taken effect.
    pub async fn set_switch(&self, switch: PracticeSwitch, on: bool) -> Result<(), Error> {
        self.hand.set(switch, on).await.map(drop).map_err(Error::Refused)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn website_url(&self) -> String {
        server::url(self.port, server::WEBSITE.path)
    }

    pub fn field_url(&self) -> String {
        server::url(self.port, server::FIELD.path)
    }

    pub fn decisions_url(&self) -> String {
        server::url(self.port, server::DECISIONS.path)
    }

    pub fn guide_url(&self) -> String {
        server::url(self.port, server::GUIDE_PATH)
    }

    /// A copy of the website as it is now.
    pub fn website(&self) -> Website {
        self.hand.services.website.data.get().clone()
    }

    /// A copy of the field work as it is now.
    pub fn field(&self) -> FieldWork {
        self.hand.services.field.data.get().clone()
    }

    /// The arguments of the latest writes that reached the services, service by service.
    pub fn writes(&self) -> Vec<serde_json::Value> {
        let Services { website, field, decisions, .. } = &self.hand.services;
        [website.writes(), field.writes(), decisions.writes()].iter().flat_map(|it| it.iter().cloned()).collect()
    }

    /// A copy of the decisions as they are now.
    pub fn decisions(&self) -> Decisions {
        self.hand.services.decisions.data.get().clone()
    }
}
