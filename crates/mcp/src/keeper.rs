//! The task that connects one link, follows its session, and connects again when that ends.

use std::sync::Arc;
use std::time::Duration;

use docket_protocol::{ConnectionState, Consent, Problem, TestReport};
use docket_workspace::Transport;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::fault::Fault;
use crate::link::{Link, Status};
use crate::program::Launch;
use crate::service::{Credential, Service};
use crate::session::Session;
use crate::target::Values;
use crate::wording::{self, step};

pub const URL_LIMIT: Duration = Duration::from_secs(30);
/// Longer, since a launcher such as `npx` may first download the server.
const PROGRAM_LIMIT: Duration = Duration::from_secs(90);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(60);

pub enum Job {
    Connect,
    SignIn { afresh: bool, cancel: CancellationToken, done: oneshot::Sender<Result<(), Problem>> },
}

/// Why there is no session.
pub struct Setback {
    pub state: Box<ConnectionState>,
    pub retry: Retry,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    InBackground,
    OnDemand,
    /// The person declined.
    WhenAsked,
}

impl From<ConnectionState> for Setback {
    fn from(state: ConnectionState) -> Self {
        Self { state: Box::new(state), retry: Retry::OnDemand }
    }
}

impl From<Problem> for Setback {
    fn from(problem: Problem) -> Self {
        ConnectionState::Failed { problem }.into()
    }
}

pub type Attempt = Result<Arc<Session>, Setback>;

pub struct Keeper {
    pub link: Arc<Link>,
    dismissed: CancellationToken,
    report: TestReport,
    /// The step that a failure would be reported at.
    step: &'static str,
}

impl Keeper {
    pub fn new(link: Arc<Link>, dismissed: CancellationToken) -> Self {
        Self { link, dismissed, report: TestReport::default(), step: step::SETTINGS }
    }

    pub async fn run(mut self, job: Job, previous: Option<JoinHandle<()>>, retired: Option<Arc<Session>>) {
        // The previous keeper may hold the sign-in's port, and its program a lock or a port of its own.
        if let Some(previous) = previous {
            previous.await.ok();
        }
        if let Some(idle) = retired.and_then(Arc::into_inner) {
            idle.close().await;
        }
        let dismissed = self.dismissed.clone();
        tokio::select! {
            // Quitting also ends the session, and a keeper that saw that first would begin to connect again.
            biased;
            () = dismissed.cancelled() => {}
            () = self.keep(job) => {}
        }
    }

    async fn keep(&mut self, job: Job) {
        let mut attempt = match job {
            Job::Connect => self.connect().await,
            Job::SignIn { afresh, cancel, done } => self.sign_in(afresh, &cancel, done).await,
        };
        let mut wait = FIRST_RETRY;
        loop {
            attempt = match attempt {
                Ok(session) => {
                    wait = FIRST_RETRY;
                    let fault = tokio::select! {
                        fault = session.end() => fault,
                        fault = self.follow_tools(&session) => fault,
                        never = self.follow_prompts(&session) => match never {},
                        fault = session.subscribe() => fault,
                    };
                    self.recover(session, fault).await
                }
                Err(setback) => {
                    self.publish(&setback);
                    if setback.retry != Retry::InBackground {
                        return;
                    }
                    sleep(wait).await;
                    wait = LAST_RETRY.min(wait * 2);
                    self.connect().await
                }
            };
        }
    }

    /// A keeper that has been replaced may still be running, and must change nothing.
    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        self.link.update(|status| {
            if !self.dismissed.is_cancelled() {
                change(status);
            }
        });
    }

    pub fn enter(&self, state: ConnectionState) {
        self.update(|status| status.connection.state = state);
    }

    pub fn publish(&self, setback: &Setback) {
        let report = self.report.clone().fail(self.step, self.link.wording().unavailable(&setback.state));
        self.update(|status| {
            status.connection.state = (*setback.state).clone();
            status.session = None;
            status.declined = setback.retry == Retry::WhenAsked;
            status.report = report;
        });
    }

    pub async fn require(&self, consent: &Consent) -> Result<(), Setback> {
        let consents = &self.link.context.surroundings.consents;
        if !consents.has(consent) {
            self.enter(ConnectionState::Confirming);
            consents.require(consent).await.map_err(|problem| Setback { retry: Retry::WhenAsked, ..problem.into() })?;
            self.enter(ConnectionState::Connecting);
        }
        Ok(())
    }

    /// The consent for what the workspace's files would send to the service.
    pub async fn require_for_entry(&self, service: &Service) -> Result<(), Setback> {
        let variables = self.link.target.credential_names();
        if variables.is_empty() {
            return Ok(());
        }
        self.require(&Consent::Origin { name: self.link.wording().title, origin: service.origin(), variables }).await
    }

    pub async fn connect(&mut self) -> Attempt {
        (self.report, self.step) = (TestReport::default(), step::SETTINGS);
        let link = self.link.clone();
        if let Transport::Stdio { .. } = link.target.transport {
            link.policy().check_commands().map_err(|why| link.wording().forbidden(why))?;
        }
        let values = link.values().await?;
        self.update(|status| status.connection.signed_in |= values.has_secrets());
        match &link.target.transport {
            Transport::Http { url, headers } => {
                let service = Service::new(&link, url, headers, &values)?.allowed(&link)?;
                let service = service.with_stored_credential(&link).await?;
                service.guard_keys(&link, headers, &values)?;
                self.reach(service, &values).await
            }
            Transport::Stdio { command, args, env } => {
                self.require(&link.target.command_consent(link.wording().title, command, args, env)).await?;
                self.pass(None, step::START);
                let args = args.iter().map(|template| values.fill(template)).collect();
                let env = env.iter().map(|(name, template)| (name.clone(), values.fill(template))).collect();
                let opening = Session::of_program(&link, Launch::new(command, args, env));
                let opened = self.open(opening, &values, PROGRAM_LIMIT).await;
                opened.map_err(|fault| link.wording().fault(&fault).into())
            }
        }
    }

    async fn reach(&mut self, mut service: Service, values: &Values) -> Attempt {
        let (link, has_secrets) = (self.link.clone(), values.has_secrets());
        self.update(|status| status.connection.signed_in = has_secrets || service.has_stored_credential());
        self.require_for_entry(&service).await?;
        if has_secrets || service.has_credential() {
            self.require(&service.consent(&link)).await?;
        }
        self.pass(None, step::REACH);

        let mut opened = self.open_service(&service, values).await;
        if let Err(Fault::SignInEnded) = opened {
            self.update(|status| status.connection.signed_in = has_secrets);
            if !service.is_azure() {
                // Asking without it draws the challenge that the next sign-in needs.
                service.credential = Credential::None;
                opened = self.open_service(&service, values).await;
            }
        }
        match opened {
            Ok(session) => Ok(session),
            Err(fault) => Err(self.setback(&service, fault).await),
        }
    }

    async fn open_service(&mut self, service: &Service, values: &Values) -> Result<Arc<Session>, Fault> {
        let link = self.link.clone();
        if let Credential::SignIn(bearer) = &service.credential {
            // Before the handshake's clock starts, since Azure's tools can take a minute.
            bearer.tokens.token().await.map_err(|error| Fault::of_sign_in(&error, &link.wording()))?;
        }
        self.open(Session::of_service(&link, Arc::new(service.clone())), values, URL_LIMIT).await
    }

    fn pass(&mut self, found: Option<String>, next: &'static str) {
        self.report.pass(std::mem::replace(&mut self.step, next), found);
    }

    async fn open(
        &mut self,
        opening: impl Future<Output = Result<Session, Fault>>,
        values: &Values,
        limit: Duration,
    ) -> Result<Arc<Session>, Fault> {
        let limit = limit.max(self.link.patience());
        let deadline = Instant::now() + limit;
        let mut session = timeout_at(deadline, opening).await.unwrap_or(Err(Fault::TimedOut(limit)))?;
        session.keys_digest = self.link.target.keys_digest(values, session.service().and_then(Service::key));
        let server_name = session.server_name();
        if session.service().is_some_and(Service::has_credential) {
            self.pass(server_name.clone(), step::SIGN_IN);
            self.pass(None, step::TOOLS);
        } else {
            self.pass(server_name.clone(), step::TOOLS);
        }
        let tools = timeout_at(deadline, session.list_tools()).await.unwrap_or(Err(Fault::TimedOut(limit)))?;

        let mut report = self.report.clone();
        if tools.is_empty() {
            report = report.fail(step::TOOLS, self.link.wording().no_tools());
        } else {
            report.pass(step::TOOLS, Some(wording::tool_count(tools.len())));
        }
        let prompts = self.prompts(&session).await.unwrap_or_default();
        let session = Arc::new(session);
        self.update(|status| {
            status.connection.state = ConnectionState::Connected;
            status.connection.server_name = server_name;
            status.connection.account = session.account();
            status.connection.tools = tools.into();
            status.connection.found = Arc::default();
            status.connection.prompts = prompts.into();
            status.connection.has_resources = session.has_resources();
            status.session = Some(session.clone());
            status.report = report;
        });
        Ok(session)
    }

    async fn setback(&mut self, service: &Service, fault: Fault) -> Setback {
        if fault.wants_credential() && self.step == step::REACH {
            self.pass(None, step::SIGN_IN);
        }
        let fault = match fault {
            Fault::Unauthorized { challenge } => match self.explain_refusal(service, challenge).await {
                Ok(state) => return state.into(),
                Err(fault) => fault,
            },
            Fault::NeedsScope { challenge } => {
                self.update(|status| status.challenge = Some(challenge));
                return ConnectionState::NeedsSignIn { problem: Some(self.link.wording().needs_scope()) }.into();
            }
            Fault::NeedsVisits(pages) => {
                let url = &pages[0].url;
                let host = url.host_str().unwrap_or_default().to_owned();
                return ConnectionState::NeedsConsent { url: url.to_string(), host }.into();
            }
            Fault::SignInEnded if service.is_azure() => {
                return ConnectionState::NeedsSignIn { problem: None }.into();
            }
            fault => fault,
        };
        if matches!(fault, Fault::SignIn { .. }) {
            self.step = step::SIGN_IN;
        }
        let retry = if fault.may_pass() { Retry::InBackground } else { Retry::OnDemand };
        Setback { retry, ..self.link.wording().fault(&fault).into() }
    }

    async fn recover(&mut self, session: Arc<Session>, fault: Fault) -> Attempt {
        self.link.log.write(&wording::session_ended(&fault));
        let Some(service) = session.service().cloned() else {
            // A program that keeps crashing is not kept running. The next call starts it again.
            return Err(self.link.wording().fault(&fault).into());
        };
        drop(session);
        self.update(|status| {
            status.session = None;
            status.connection.state = ConnectionState::Connecting;
        });
        match fault {
            Fault::Unauthorized { .. } | Fault::NeedsVisits(_) => Err(self.setback(&service, fault).await),
            _ => self.connect().await,
        }
    }
}
