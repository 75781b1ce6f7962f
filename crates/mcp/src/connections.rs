use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use docket_protocol::{
    Arguments, Attachment, FilledPrompt, LogLine, Problem, QuestionId, QuestionReply, Resource, TestReport, Tool,
    ToolOutput,
};
use docket_workspace::{ConnectionConfig, Policy, Variables};
use secrecy::SecretString;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use crate::link::{Context, Link};
use crate::target::Target;
use crate::{CallError, Caller, Connection, Surroundings, wording};

/// How long an issuer that does not answer may hold up the end of the program.
const RENEWAL_LIMIT: Duration = Duration::from_secs(5);

/// A workspace's connections. Dropping the last clone ends them all.
#[derive(Clone)]
pub struct Connections {
    context: Arc<Context>,
    links: Arc<Mutex<Vec<Arc<Link>>>>,
    _shutdown: Arc<DropGuard>,
}

impl Connections {
    /// Must be called inside the Tokio runtime that the connections are to run on.
    pub fn new(surroundings: Surroundings) -> Self {
        let shutdown = CancellationToken::new();
        let context = Context {
            surroundings,
            changes: watch::Sender::new(()),
            runtime: Handle::current(),
            tasks: TaskTracker::new(),
            shutdown: shutdown.clone(),
        };
        Self { context: Arc::new(context), links: Arc::default(), _shutdown: Arc::new(shutdown.drop_guard()) }
    }

    pub fn policy(&self) -> &Policy {
        self.context.surroundings.http.policy()
    }

    /// Fires whenever `all` may give something new.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.context.changes.subscribe()
    }

    /// Returns at once. Only a change of transport, of auth, of the preset's wire or of a variable in use reconnects.
    pub fn apply(&self, configs: &[ConnectionConfig], variables: &Variables) {
        let mut links = self.links();
        if self.context.shutdown.is_cancelled() {
            return;
        }
        let mut previous = std::mem::take(&mut *links);
        for config in configs {
            let target = Target::new(config, variables, &self.context.surroundings.folder);
            let known = previous.iter().position(|link| link.name == config.name).map(|at| previous.swap_remove(at));
            links.push(match known {
                Some(link) if link.target == target => {
                    link.update(|status| status.connection.config = config.clone());
                    link
                }
                replaced => {
                    let log = replaced.map(|link| {
                        link.stop();
                        link.log.clone()
                    });
                    Link::start(self.context.clone(), config, target, log.unwrap_or_default())
                }
            });
        }
        previous.iter().for_each(|link| link.stop());
        self.context.changes.send_replace(());
    }

    pub fn all(&self) -> Vec<Connection> {
        self.links().iter().map(|link| link.connection()).collect()
    }

    pub fn get(&self, name: &str) -> Option<Connection> {
        self.link(name).ok().map(|link| link.connection())
    }

    /// Waits until none is `Connecting` or `Confirming`.
    pub async fn settled(&self) {
        let mut changes = self.changes();
        while self.links().iter().any(|link| link.status().connection.state.is_pending()) {
            changes.changed().await.ok();
        }
    }

    /// One call of a tool. Reconnects first if the connection has dropped. Refuses if `destination` is no longer the
    /// connection's, or if its `account` turns out to have changed. Dropping the future cancels the call.
    pub async fn call(
        &self,
        name: &str,
        destination: &str,
        tool: &str,
        arguments: Arguments,
        caller: &Caller,
    ) -> Result<ToolOutput, CallError> {
        let link = self.enabled_link(name).map_err(CallError::NotSent)?;
        if link.target.destination() != destination {
            return Err(CallError::NotSent(link.wording().moved()));
        }
        link.call(tool, arguments, caller).await
    }

    /// Waits for an attempt in progress, and makes one if the connection has dropped.
    pub async fn revive(&self, name: &str) -> Result<(), Problem> {
        self.enabled_link(name)?.reconnected().await.map(drop)
    }

    /// Adds to [`Connection::found`], replacing tools of the same name.
    pub fn add_found(&self, name: &str, destination: &str, tools: Vec<Tool>) {
        let Some(link) = self.link(name).ok().filter(|link| link.target.destination() == destination) else {
            return;
        };
        link.update(|status| {
            let kept = status.connection.found.iter().filter(|old| tools.iter().all(|new| new.name != old.name));
            status.connection.found = kept.chain(&tools).cloned().collect();
        });
    }

    /// A reply that does not fit the form is refused, and the question stays. One to a question that has gone is ignored.
    pub async fn answer(&self, name: &str, question: QuestionId, reply: QuestionReply) -> Result<(), Problem> {
        self.link(name).map_or(Ok(()), |link| link.answer(question, reply))
    }

    pub async fn fill_prompt(
        &self,
        name: &str,
        prompt: &str,
        blanks: BTreeMap<String, String>,
    ) -> Result<FilledPrompt, Problem> {
        self.enabled_link(name)?.fill_prompt(prompt, blanks).await
    }

    pub async fn resources(&self, name: &str) -> Result<Vec<Resource>, Problem> {
        self.enabled_link(name)?.resources().await
    }

    pub async fn read_resource(&self, name: &str, uri: &str) -> Result<Vec<Attachment>, Problem> {
        self.enabled_link(name)?.read_resource(uri).await
    }

    /// Signs in afresh, so that the person can pick another tenant. If that fails, the earlier sign-in stays.
    pub async fn switch_account(&self, name: &str) -> Result<(), Problem> {
        self.enabled_link(name)?.sign_in(true).await
    }

    /// Stores the value of `${secret:NAME}`, also for a connection that is turned off, and connects nothing.
    pub async fn store_secret(&self, name: &str, secret: &str, value: SecretString) -> Result<(), Problem> {
        self.link(name)?.store_secret(Some(secret), value).await
    }

    /// Signs in through the browser, then connects. Connecting by itself never opens the browser.
    pub async fn sign_in(&self, name: &str) -> Result<(), Problem> {
        self.enabled_link(name)?.sign_in(false).await
    }

    pub fn cancel_sign_in(&self, name: &str) {
        if let Ok(link) = self.link(name) {
            link.status().sign_in.cancel();
        }
    }

    /// Forgets the sign-in, the key and the named secrets.
    ///
    /// It acts on the connection as it is at this call, even if that is replaced before the future runs.
    pub fn sign_out(&self, name: &str) -> impl Future<Output = Result<(), Problem>> + use<> {
        let link = self.link(name);
        async move { link?.sign_out().await }
    }

    /// Stores the key, or the value of `${secret:NAME}`, and connects with it. The state tells how that went.
    pub async fn provide_secret(&self, name: &str, secret: Option<&str>, value: SecretString) -> Result<(), Problem> {
        self.enabled_link(name)?.provide_secret(secret, value).await
    }

    /// Connects afresh, without cutting calls in flight.
    pub async fn test(&self, name: &str) -> Result<TestReport, Problem> {
        self.enabled_link(name)?.test().await
    }

    pub fn log(&self, name: &str) -> Vec<LogLine> {
        self.link(name).map(|link| link.log.lines()).unwrap_or_default()
    }

    /// Ends every connection, and waits until their programs are gone and renewed sign-ins are stored.
    pub async fn shutdown(&self) {
        self.context.shutdown.cancel();
        self.links().drain(..).for_each(|link| link.stop());
        self.context.tasks.close();
        self.context.tasks.wait().await;
        timeout(RENEWAL_LIMIT, self.context.surroundings.vault.renewals_done()).await.ok();
    }

    fn links(&self) -> MutexGuard<'_, Vec<Arc<Link>>> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn link(&self, name: &str) -> Result<Arc<Link>, Problem> {
        self.links().iter().find(|link| link.name == name).cloned().ok_or_else(|| wording::no_such_connection(name))
    }

    fn enabled_link(&self, name: &str) -> Result<Arc<Link>, Problem> {
        let link = self.link(name)?;
        if link.target.disabled { Err(link.wording().disabled()) } else { Ok(link) }
    }
}
