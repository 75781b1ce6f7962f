use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use docket_auth::{Consents, Vault};
use docket_mcp::{CallError, Caller, Connection, Connections, Surroundings};
use docket_practice::testing::{Era, ServiceBuilder, StandInService, StandInTool, TestHost};
use docket_protocol::{
    Arguments, CallProgress, ConnectionState, Problem, Profile, Question, QuestionReply, ToolOutput,
};
use docket_workspace::{Auth, ConnectionConfig, OauthConfig, Transport};
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub const NAME: &str = "site";
pub const ERAS: [Era; 2] = [Era::Sessions, Era::Stateless];

pub type Outcome = Result<ToolOutput, CallError>;

pub struct Fixture {
    pub connections: Connections,
    pub host: Arc<TestHost>,
    pub folder: Arc<TempDir>,
    vault: Vault,
}

impl Fixture {
    pub fn new() -> Self {
        Self::with(Arc::new(TempDir::new().unwrap()), Vault::in_memory())
    }

    pub fn with(folder: Arc<TempDir>, vault: Vault) -> Self {
        Self::working_in(folder.path().to_owned(), folder, vault)
    }

    pub fn working_in(working_folder: std::path::PathBuf, folder: Arc<TempDir>, vault: Vault) -> Self {
        let host = TestHost::new();
        let connections = Connections::new(Surroundings {
            http: docket_auth::http_client(),
            vault: vault.clone(),
            consents: Consents::new(folder.path().join("approvals.json"), host.clone()),
            host: host.clone(),
            folder: folder.path().to_owned(),
            working_folder,
        });
        Self { connections, host, folder, vault }
    }

    /// The next run of the app, with the same secrets and approvals.
    pub async fn restart(self) -> Self {
        self.connections.shutdown().await;
        Self::with(self.folder, self.vault)
    }

    /// Another process with the same secrets and approvals.
    pub fn beside(&self) -> Self {
        Self::with(self.folder.clone(), self.vault.clone())
    }

    pub async fn of(config: ConnectionConfig) -> Self {
        let fixture = Self::new();
        fixture.apply(config, &[]).await;
        fixture
    }

    pub async fn connected_to(service: &StandInService) -> Self {
        let fixture = Self::of(at(&service.url())).await;
        assert_eq!(fixture.state(), ConnectionState::Connected);
        fixture
    }

    pub async fn apply(&self, config: ConnectionConfig, variables: &[(&str, &str)]) {
        self.connections.apply(&[config], &pairs(variables).into_iter().collect());
        self.connections.settled().await;
    }

    pub fn connection(&self) -> Connection {
        self.connections.get(NAME).unwrap()
    }

    pub fn state(&self) -> ConnectionState {
        self.connection().state
    }

    pub fn tool_names(&self) -> Vec<String> {
        self.connection().tools.iter().map(|tool| tool.name.clone()).collect()
    }

    #[track_caller]
    pub fn problem(&self) -> Problem {
        match self.state() {
            ConnectionState::Failed { problem }
            | ConnectionState::NeedsSignIn { problem: Some(problem) }
            | ConnectionState::NeedsSecret { problem: Some(problem), .. } => problem,
            other => panic!("no problem in {other:?}"),
        }
    }

    pub fn log(&self) -> String {
        self.connections.log(NAME).into_iter().map(|line| line.text + "\n").collect()
    }

    pub async fn until(&self, condition: impl Fn(&Connection) -> bool) {
        let mut changes = self.connections.changes();
        while !condition(&self.connection()) {
            changes.changed().await.unwrap();
        }
    }

    pub async fn call(&self, tool: &str) -> Outcome {
        self.begin(tool, &CancellationToken::new()).await.unwrap()
    }

    pub fn begin(&self, tool: &str, cancel: &CancellationToken) -> JoinHandle<Outcome> {
        self.begin_as(tool, Arguments::new(), Caller { cancel: cancel.clone(), ..Caller::default() })
    }

    pub fn begin_as(&self, tool: &str, arguments: Arguments, caller: Caller) -> JoinHandle<Outcome> {
        let (connections, destination, tool) =
            (self.connections.clone(), self.connection().destination, tool.to_owned());
        tokio::spawn(async move { connections.call(NAME, &destination, &tool, arguments, &caller).await })
    }

    /// Begins a call, and waits for its first question.
    pub async fn asked_by(&self, tool: &str) -> (JoinHandle<Outcome>, Question) {
        (self.begin(tool, &CancellationToken::new()), self.question().await)
    }

    /// Waits for the oldest question.
    pub async fn question(&self) -> Question {
        self.until(|site| !site.questions.is_empty()).await;
        self.connection().questions.remove(0)
    }

    pub async fn no_questions(&self) {
        self.until(|site| site.questions.is_empty()).await;
    }

    pub async fn accept(&self, question: &Question, values: Value) -> Result<(), Problem> {
        self.connections.answer(NAME, question.id, QuestionReply::Accept { values: object(values) }).await
    }

    pub async fn decline(&self, question: &Question) {
        self.connections.answer(NAME, question.id, QuestionReply::Decline).await.unwrap();
    }

    /// The name of each step of a test, and whether it passed.
    pub async fn test(&self) -> Vec<(String, bool)> {
        let report = self.connections.test(NAME).await.unwrap();
        report.steps.into_iter().map(|step| (step.name, step.problem.is_none())).collect()
    }
}

pub fn site() -> ServiceBuilder {
    StandInService::builder().tool(StandInTool::reads("get_page").text("Home")).tool(StandInTool::writes("publish"))
}

pub fn entry(transport: Transport) -> ConnectionConfig {
    ConnectionConfig {
        recipes: Vec::new(),
        name: NAME.to_owned(),
        title: None,
        transport,
        auth: Auth::Automatic(OauthConfig::default()),
        profile: Profile::Observe,
        preset: None,
        read_only: Vec::new(),
        scrub: Vec::new(),
        not_secret: Vec::new(),
        timeout: Duration::from_secs(3600),
        disabled: false,
    }
}

pub fn at(url: &str) -> ConnectionConfig {
    with_headers(url, &[])
}

pub fn with_headers(url: &str, headers: &[(&str, &str)]) -> ConnectionConfig {
    entry(Transport::Http { url: url.to_owned(), headers: pairs(headers) })
}

pub fn pairs(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

pub fn steps(steps: &[(&str, bool)]) -> Vec<(String, bool)> {
    steps.iter().map(|(name, passed)| (name.to_string(), *passed)).collect()
}

/// Serves until the test ends, and gives the address of `/mcp`.
pub async fn serve(router: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

#[track_caller]
pub fn not_sent(outcome: Outcome) -> Problem {
    match outcome {
        Err(CallError::NotSent(problem)) => problem,
        other => panic!("expected NotSent, got {other:?}"),
    }
}

#[track_caller]
pub fn unknown(outcome: Outcome) -> Problem {
    match outcome {
        Err(CallError::Unknown(problem)) => problem,
        other => panic!("expected Unknown, got {other:?}"),
    }
}

#[track_caller]
pub fn assert_says(problem: &Problem, words: &str) {
    assert!(problem.message.contains(words), "“{words}” is not in {problem:?}");
}

pub fn object(value: Value) -> Arguments {
    value.as_object().unwrap().clone()
}

/// A caller, and the progress that it hears of.
pub fn follower() -> (Caller, mpsc::UnboundedReceiver<CallProgress>) {
    let (tell, heard) = mpsc::unbounded_channel();
    (Caller { progress: Some(Arc::new(move |progress| _ = tell.send(progress))), ..Caller::default() }, heard)
}

pub async fn let_pass(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}
