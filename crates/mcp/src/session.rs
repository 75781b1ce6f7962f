//! One open conversation with a server, in whichever protocol era it speaks.

use std::sync::Arc;
use std::time::Duration;

use docket_workspace::preset;
use http::StatusCode;
use rmcp::model::{ErrorCode, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, serve_client_with_lifecycle_and_ct};
use rmcp::transport::Transport;
use rmcp::{Peer, RoleClient};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::client::Client;
use crate::elicitation;
use crate::fault::{Alarm, Fault};
use crate::inbox::Inbox;
use crate::link::Link;
use crate::program::{Launch, Program};
use crate::service::Service;
use crate::wire::Wire;

/// Some servers of the older era never answer a method that they do not know.
const PROBE_LIMIT: Duration = Duration::from_secs(10);
/// What a shell, or `env` in a script's first line, exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;

/// Closes when dropped.
pub struct Session {
    pub peer: Peer<RoleClient>,
    /// Raised when the session should be replaced. Calls in flight go on.
    alarm: Alarm,
    pub inbox: Arc<Inbox>,
    pub rules: &'static preset::Wire,
    /// The least time that a list is given.
    pub patience: Duration,
    /// Of the keys that it was opened with.
    pub keys_digest: Option<String>,
    server: Server,
    closed: CancellationToken,
    _close: DropGuard,
}

enum Server {
    Service(Arc<Service>),
    Program(Program),
}

impl Session {
    pub async fn of_service(link: &Arc<Link>, service: Arc<Service>) -> Result<Self, Fault> {
        let start = |mode| {
            let closed = link.context.shutdown.child_token();
            let wire = Wire::new(link, service.clone(), closed.clone());
            let alarm = wire.alarm.clone();
            Self::start(link, Server::Service(service.clone()), wire.into_transport(), mode, closed, alarm)
        };
        if !sends(link.target.rules, "server/discover") {
            return start(ClientLifecycleMode::Initialize).await;
        }
        let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
        let probe = match timeout(PROBE_LIMIT, start(discover)).await.unwrap_or(Err(Fault::TimedOut(PROBE_LIMIT))) {
            Err(fault) if may_be_older(&fault) => fault,
            settled => return settled,
        };
        match start(ClientLifecycleMode::Initialize).await {
            // It may be of the newer era after all, and slow to wake.
            Err(Fault::Rpc { .. }) if probe.may_pass() => Err(probe),
            Err(fault @ Fault::Status { status, .. }) if matches!(status.as_u16(), 400 | 404 | 405) => {
                let wire = Wire::new(link, service, link.stopped.clone());
                Err(wire.diagnose().await.unwrap_or(fault))
            }
            settled => settled,
        }
    }

    pub async fn of_program(link: &Arc<Link>, mut launch: Launch) -> Result<Self, Fault> {
        let either =
            ClientLifecycleMode::Auto { preferred_versions: vec![ProtocolVersion::V_2026_07_28], legacy_version: None };
        let mut started = Self::launch(link, &mut launch, either.clone()).await;
        if matches!(started, Err(Fault::Exited { code: Some(NOT_FOUND), .. })) && launch.widen_path().await {
            started = Self::launch(link, &mut launch, either).await;
        }
        match started {
            Err(fault) if may_be_older(&fault) => {
                Self::launch(link, &mut launch, ClientLifecycleMode::Initialize).await
            }
            settled => settled,
        }
    }

    async fn launch(link: &Arc<Link>, launch: &mut Launch, mode: ClientLifecycleMode) -> Result<Self, Fault> {
        let closed = link.stopped.child_token();
        let (program, transport) = launch.start(link, closed.clone()).await?;
        let server = Server::Program(program.clone());
        let started = Self::start(link, server, transport, mode, closed, Alarm::default()).await;
        let Err(fault) = started else { return started };
        // Waiting also keeps a second attempt from running beside this one.
        let exit = program.exit().await;
        Err(if matches!(fault, Fault::Cut(_)) { exit } else { fault })
    }

    async fn start(
        link: &Arc<Link>,
        server: Server,
        transport: impl Transport<RoleClient> + 'static,
        mode: ClientLifecycleMode,
        closed: CancellationToken,
        alarm: Alarm,
    ) -> Result<Self, Fault> {
        let close = closed.clone().drop_guard();
        let (inbox, rules) = (Inbox::new(), link.target.rules);
        let client = Client { link: link.clone(), inbox: inbox.clone() };
        let running = serve_client_with_lifecycle_and_ct(client, transport, mode, closed.clone()).await;
        let running = running.map_err(|error| elicitation::recognise(error.into(), &rules.consent_codes))?;
        let peer = running.peer().clone();
        // When the transport ends, this ends too and cancels `closed`.
        link.context.tasks.spawn(running.waiting());
        let patience = link.patience();
        Ok(Self { peer, alarm, inbox, rules, patience, keys_digest: None, server, closed, _close: close })
    }

    pub fn service(&self) -> Option<&Service> {
        match &self.server {
            Server::Service(service) => Some(service),
            Server::Program(_) => None,
        }
    }

    pub fn server_name(&self) -> Option<String> {
        Some(self.peer.peer_info()?.server_info.as_ref()?.name.clone())
    }

    pub fn account(&self) -> Option<String> {
        match (self.service().and_then(Service::sign_in_account), &self.keys_digest) {
            (Some(account), Some(keys)) => Some(format!("{account}+{keys}")),
            (account, keys) => account.or_else(|| keys.clone()),
        }
    }

    pub fn sends(&self, method: &str) -> bool {
        sends(self.rules, method)
    }

    /// Has the session replaced if this fault means that it is of no more use.
    pub fn note(&self, fault: &Fault) {
        if fault.ends_session() {
            self.alarm.raise(fault.clone());
        }
    }

    pub fn is_over(&self) -> bool {
        self.closed.is_cancelled() || self.alarm.fault().is_some()
    }

    /// Waits until the session is over, and says why.
    pub async fn end(&self) -> Fault {
        tokio::select! {
            fault = self.alarm.raised() => fault,
            () = self.closed.cancelled() => self.explain(Fault::closed()).await,
        }
    }

    /// Returns once its program, if it has one, is gone.
    pub async fn close(self) {
        self.closed.cancel();
        if let Server::Program(program) = &self.server {
            program.exit().await;
        }
    }

    /// A broken pipe means that the program has ended, and its last words say more.
    pub async fn explain(&self, fault: Fault) -> Fault {
        match (&self.server, fault) {
            (Server::Program(program), Fault::Cut(_)) => {
                self.closed.cancel();
                program.exit().await
            }
            (_, fault) => fault,
        }
    }
}

fn sends(rules: &preset::Wire, method: &str) -> bool {
    rules.never.iter().all(|never| never != method)
}

/// Whether a server that failed `server/discover` like this may still answer `initialize`.
fn may_be_older(fault: &Fault) -> bool {
    match fault {
        Fault::Rpc { code, .. } => {
            ![ErrorCode::HEADER_MISMATCH, ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY].contains(&ErrorCode(*code))
        }
        Fault::Status { status, .. } => !matches!(*status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS),
        Fault::Cut(_) | Fault::Unreadable(_) | Fault::TimedOut(_) | Fault::Incompatible(_) | Fault::Exited { .. } => {
            true
        }
        _ => false,
    }
}
