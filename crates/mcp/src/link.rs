//! One connection's state, as its callers see it. A `Keeper` task moves that state along.

use std::sync::Arc;
use std::time::Duration;

use docket_auth::Vault;
use docket_protocol::{ConnectionState, Problem, TestReport};
use docket_workspace::{ConnectionConfig, Policy};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::keeper::{Job, Keeper};
use crate::log::Log;
use crate::questions::Questions;
use crate::session::Session;
use crate::target::Target;
use crate::wording::{self, Wording};
use crate::{Connection, Surroundings};

/// What all connections share.
pub struct Context {
    pub surroundings: Surroundings,
    pub changes: watch::Sender<()>,
    pub runtime: Handle,
    /// What `shutdown` waits for.
    pub tasks: TaskTracker,
    pub shutdown: CancellationToken,
}

/// Lives as long as its target stays the same.
pub struct Link {
    pub name: String,
    pub target: Target,
    pub context: Arc<Context>,
    pub log: Log,
    /// Its own part, so that two connections to one address can be two accounts.
    pub vault: Vault,
    pub questions: Questions,
    /// Cancelled when the connection is edited, disabled or removed.
    pub stopped: CancellationToken,
    status: watch::Sender<Status>,
}

pub struct Status {
    pub connection: Connection,
    /// Calls hold their own reference, so replacing the session does not cut them.
    pub session: Option<Arc<Session>>,
    /// The last `WWW-Authenticate`, which the next sign-in starts from.
    pub challenge: Option<String>,
    /// The steps of the last attempt to connect.
    pub report: TestReport,
    /// The person said no, so only they may start another attempt.
    pub declined: bool,
    pub sign_in: CancellationToken,
    keeper: Option<(CancellationToken, JoinHandle<()>)>,
}

impl Status {
    /// For when what was listed may have been another account's.
    pub fn forget_lists(&mut self) {
        let Connection { tools, found, prompts, has_resources, .. } = &mut self.connection;
        (*tools, *found, *prompts, *has_resources) = Default::default();
    }

    /// Whether the keeper has yet to deal with the end of the session.
    fn is_ending(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_over())
    }
}

impl Link {
    pub fn start(context: Arc<Context>, config: &ConnectionConfig, target: Target, log: Log) -> Arc<Self> {
        let connection = Connection {
            config: config.clone(),
            policy: context.surroundings.http.policy().clone(),
            state: ConnectionState::Disabled,
            signed_in: false,
            server_name: None,
            tools: Arc::default(),
            destination: target.destination(),
            account: None,
            found: Arc::default(),
            prompts: Arc::default(),
            has_resources: false,
            questions: Vec::new(),
        };
        let status = Status {
            connection,
            session: None,
            challenge: None,
            report: TestReport::default(),
            declined: false,
            sign_in: CancellationToken::new(),
            keeper: None,
        };
        let stopped = context.shutdown.child_token();
        let status = watch::Sender::new(status);
        let (vault, questions) = (context.surroundings.vault.within(&config.name), Questions::default());
        let link =
            Arc::new(Self { name: config.name.clone(), target, context, log, vault, questions, stopped, status });
        link.restart(Job::Connect, |_| true);
        link
    }

    /// A program ends with its link. A call to a URL is left to finish, so that its outcome is known.
    pub fn stop(&self) {
        self.update(|status| {
            self.stopped.cancel();
            status.session = None;
            status.connection.state = ConnectionState::Disabled;
        });
    }

    pub fn status(&self) -> watch::Ref<'_, Status> {
        self.status.borrow()
    }

    pub fn connection(&self) -> Connection {
        self.status().connection.clone()
    }

    pub fn policy(&self) -> &Policy {
        self.context.surroundings.http.policy()
    }

    pub fn wording(&self) -> Wording {
        Wording::new(&self.status().connection, self.target.rules, self.log.clone())
    }

    /// A server whose list is unsteady asks other servers for it, and so gets as long as a call does.
    pub fn patience(&self) -> Duration {
        if self.target.rules.unsteady_list { self.status().connection.config.timeout } else { Duration::ZERO }
    }

    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        self.status.send_modify(|status| {
            let before = status.connection.state.clone();
            change(status);
            if status.connection.state != before {
                self.log.write(&wording::state_line(&status.connection));
            }
        });
        self.context.changes.send_replace(());
    }

    /// Replaces the keeper if `when` agrees. Both happen under one lock, so racing callers share one attempt.
    pub fn restart(self: &Arc<Self>, job: Job, when: impl FnOnce(&mut Status) -> bool) {
        self.update(|status| {
            if self.target.disabled || self.stopped.is_cancelled() || !when(status) {
                return;
            }
            let previous = status.keeper.take().map(|(dismissed, task)| {
                dismissed.cancel();
                task
            });
            let dismissed = self.stopped.child_token();
            let keeping = Keeper::new(self.clone(), dismissed.clone()).run(job, previous, status.session.take());
            status.keeper = Some((dismissed, self.context.runtime.spawn(keeping)));
            status.connection.state = ConnectionState::Connecting;
            status.declined = false;
        });
    }

    pub async fn until<T>(&self, condition: impl Fn(&Status) -> bool, read: impl FnOnce(&Status) -> T) -> T {
        let mut status = self.status.subscribe();
        let status = status.wait_for(condition).await.expect("the sender lives as long as the link");
        read(&status)
    }

    /// Waits for the attempt in progress, and gives its session or the reason that there is none.
    pub async fn settled(&self) -> Result<Arc<Session>, Problem> {
        let read = |status: &Status| status.session.clone().ok_or_else(|| Box::new(status.connection.state.clone()));
        let session = self.until(|status| !status.connection.state.is_pending() && !status.is_ending(), read).await;
        session.map_err(|state| self.wording().unavailable(&state))
    }

    pub async fn reconnected(self: &Arc<Self>) -> Result<Arc<Session>, Problem> {
        if let Some(session) = self.until(|status| !status.is_ending(), |status| status.session.clone()).await {
            return Ok(session);
        }
        self.restart(Job::Connect, |status| {
            matches!(status.connection.state, ConnectionState::Failed { .. } | ConnectionState::NeedsConsent { .. })
                && !status.declined
        });
        self.settled().await
    }

    pub async fn test(self: &Arc<Self>) -> Result<TestReport, Problem> {
        // An attempt in progress is fresh enough, and its dialog or browser page must not be orphaned.
        self.restart(Job::Connect, |status| {
            !status.connection.state.is_pending() && status.connection.state != ConnectionState::SigningIn
        });
        let read = |status: &Status| (status.connection.state.clone(), status.report.clone());
        match self.until(|status| !status.connection.state.is_pending(), read).await {
            (state @ (ConnectionState::Disabled | ConnectionState::SigningIn), _) => {
                Err(self.wording().unavailable(&state))
            }
            (_, report) => Ok(report),
        }
    }
}
