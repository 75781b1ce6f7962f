//! An MCP server on loopback that records its calls and fails on request.
//!
//! ```ignore
//! let service = StandInService::builder()
//!     .tool(StandInTool::reads("get_page").json(json!({ "title": "Home" })))
//!     .tool(StandInTool::writes("publish"))
//!     .start()
//!     .await;
//! service.fail_next("publish", Mishap::DropConnection);
//! // Connect to `service.url()` and call `publish`.
//! assert_eq!(service.calls_to("publish").len(), 1);
//! ```

mod offers;
mod routes;
mod setup;
mod talk;
mod tool;

use std::collections::{HashMap, HashSet, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::http::HeaderMap;
use serde_json::{Value, json};
use tokio::net::TcpSocket;
use tokio::sync::{broadcast, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::reserve_port_again;

pub use offers::{StandInPrompt, StandInResource};
pub use setup::ServiceBuilder;
pub use tool::{StandInTool, ToolAnswer};

/// Which revision of the protocol is spoken. Each refuses the other's start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Era {
    /// 2025-11-25: `initialize` and a session id.
    #[default]
    Sessions,
    /// 2026-07-28: `server/discover`, and no session.
    Stateless,
}

/// What goes wrong with one call.
#[derive(Debug, Clone, PartialEq)]
pub enum Mishap {
    /// Runs the call, then drops the connection with no answer.
    DropConnection,
    /// Runs the call, begins an event stream and ends it before the result.
    CutStream,
    /// As `CutStream`, after an event id that cannot be resumed from.
    CutStreamAfterId,
    /// As `CutStream`, after an event id from which the result can be fetched.
    PauseStream,
    /// Runs the call, then answers 500.
    ServerError,
    /// Runs the call, then answers with a body that is not JSON.
    Garble,
    /// Answers with this status, and does not run the call.
    Refuse(u16),
    /// Answers 429 with this `Retry-After`, and does not run the call.
    Busy(&'static str),
    /// Answers 403 `insufficient_scope` for this scope, and does not run the call.
    NeedScope(String),
    /// Answers with this JSON-RPC `error`, and does not run the call.
    Error(Value),
}

/// A `tools/call` that got past the guard and the session check.
#[derive(Debug, Clone, PartialEq)]
pub struct ReceivedCall {
    pub tool: String,
    pub arguments: Value,
    pub headers: HeaderMap,
}

/// Any JSON-RPC message, refused ones too.
#[derive(Debug, Clone, PartialEq)]
pub struct ReceivedMessage {
    pub method: String,
    pub params: Value,
    pub headers: HeaderMap,
}

struct Shared {
    setup: ServiceBuilder,
    address: SocketAddr,
    state: watch::Sender<State>,
    /// Notifications for the streams that clients keep open.
    notices: broadcast::Sender<Value>,
}

#[derive(Default)]
struct State {
    tools: Vec<StandInTool>,
    prompts: Vec<StandInPrompt>,
    messages: Vec<ReceivedMessage>,
    calls: Vec<ReceivedCall>,
    cancellations: Vec<ReceivedCall>,
    /// Calls by session and request id, for a cancellation to name.
    requests: HashMap<(String, String), ReceivedCall>,
    held: HashSet<String>,
    mishaps: HashMap<String, VecDeque<Mishap>>,
    sessions: HashSet<String>,
    forgotten_status: u16,
    /// Results by the event id from which they can be fetched.
    paused: HashMap<String, Value>,
    listeners: usize,
    /// As the last `initialize` declared them.
    client_capabilities: Value,
    /// What the client answered to the server's requests, by their id.
    responses: HashMap<String, Value>,
    replies: Vec<Value>,
    /// The replies so far, by `requestState`.
    rounds: HashMap<String, Vec<Value>>,
    withdrawals: usize,
    progress: HashMap<String, Vec<Value>>,
}

impl Shared {
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| result = Some(change(state)));
        result.expect("the change has run")
    }

    async fn until(&self, condition: impl FnMut(&State) -> bool) {
        self.state.subscribe().wait_for(condition).await.expect("the sender is borrowed");
    }
}

enum Port {
    Serving {
        stop: DropGuard,
        server: JoinHandle<()>,
    },
    /// Bound but not listening, so connections are refused and no other test takes the port.
    Reserved(TcpSocket),
}

impl Port {
    fn serve(socket: TcpSocket, shared: &Arc<Shared>) -> Self {
        let listener = socket.listen(128).expect("a bound socket can listen");
        let stop = CancellationToken::new();
        let serving = axum::serve(listener, routes::router(shared.clone(), stop.clone()))
            .with_graceful_shutdown(stop.clone().cancelled_owned());
        let server = tokio::spawn(async { serving.await.expect("serving does not fail") });
        Self::Serving { stop: stop.drop_guard(), server }
    }
}

/// Stops when dropped.
pub struct StandInService {
    shared: Arc<Shared>,
    port: Mutex<Option<Port>>,
}

impl StandInService {
    pub fn builder() -> ServiceBuilder {
        ServiceBuilder::default()
    }

    /// The MCP endpoint.
    pub fn url(&self) -> String {
        format!("{}/mcp", self.origin())
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.shared.address)
    }

    pub fn calls(&self) -> Vec<ReceivedCall> {
        self.shared.state.borrow().calls.clone()
    }

    pub fn calls_to(&self, tool: &str) -> Vec<ReceivedCall> {
        self.calls().into_iter().filter(|call| call.tool == tool).collect()
    }

    pub fn messages(&self) -> Vec<ReceivedMessage> {
        self.shared.state.borrow().messages.clone()
    }

    /// How many messages with this method came, refused ones too.
    pub fn count(&self, method: &str) -> usize {
        self.shared.state.borrow().messages.iter().filter(|message| message.method == method).count()
    }

    /// The calls that the client cancelled: by notice, or in the stateless era by hanging up.
    pub fn cancellations(&self) -> Vec<ReceivedCall> {
        self.shared.state.borrow().cancellations.clone()
    }

    /// Waits until `count` calls have arrived in all.
    pub async fn wait_for_calls(&self, count: usize) -> Vec<ReceivedCall> {
        self.shared.until(|state| state.calls.len() >= count).await;
        self.calls()
    }

    pub async fn wait_for_cancellations(&self, count: usize) -> Vec<ReceivedCall> {
        self.shared.until(|state| state.cancellations.len() >= count).await;
        self.cancellations()
    }

    /// Waits until a client has opened its stream for notices.
    pub async fn wait_for_listener(&self) {
        self.shared.until(|state| state.listeners > 0).await;
    }

    /// Calls to this tool are recorded, and then wait for `release` before they run.
    pub fn hold(&self, tool: &str) {
        self.shared.update(|state| state.held.insert(tool.to_owned()));
    }

    pub fn release(&self, tool: &str) {
        self.shared.update(|state| state.held.remove(tool));
    }

    /// More progress for the held calls to a tool that was made with [`StandInTool::progress`].
    pub fn report_progress(&self, tool: &str, done: f64, total: Option<f64>, message: &str) {
        let step = tool::step(done, total, message);
        self.shared.update(|state| state.progress.entry(tool.to_owned()).or_default().push(step));
    }

    /// What the client has replied to questions, such as `{"action": "decline"}`.
    pub fn replies(&self) -> Vec<Value> {
        self.shared.state.borrow().replies.clone()
    }

    pub async fn wait_for_replies(&self, count: usize) -> Vec<Value> {
        self.shared.until(|state| state.replies.len() >= count).await;
        self.replies()
    }

    /// Cancels the open questions, which only the era of sessions can do.
    pub fn withdraw_questions(&self) {
        self.shared.update(|state| state.withdrawals += 1);
    }

    /// Tells those who listen that the person is done on a page. A tool's question has its address as its id.
    pub fn complete_visit(&self, id: &str) {
        self.notify("notifications/elicitation/complete", json!({ "elicitationId": id }));
    }

    fn notify(&self, method: &str, params: Value) {
        self.shared.notices.send(json!({ "jsonrpc": "2.0", "method": method, "params": params })).ok();
    }

    /// Queues a mishap for the next call to this tool that has none yet. `Refuse` and `Error` also take a method, such
    /// as `prompts/list`.
    pub fn fail_next(&self, tool: &str, mishap: Mishap) {
        self.shared.update(|state| state.mishaps.entry(tool.to_owned()).or_default().push_back(mishap));
    }

    /// From now on the session ids given so far get 404.
    pub fn forget_sessions(&self) {
        self.forget_sessions_with(404);
    }

    /// Some servers answer an unknown session with 400.
    pub fn forget_sessions_with(&self, status: u16) {
        self.shared.update(|state| {
            state.sessions.clear();
            state.forgotten_status = status;
        });
    }

    /// Replaces the tools and tells those who listen.
    pub fn set_tools(&self, tools: impl IntoIterator<Item = StandInTool>) {
        self.shared.update(|state| state.tools = tools.into_iter().collect());
        self.notify("notifications/tools/list_changed", json!({}));
    }

    pub fn set_prompts(&self, prompts: impl IntoIterator<Item = StandInPrompt>) {
        self.shared.update(|state| state.prompts = prompts.into_iter().collect());
        self.notify("notifications/prompts/list_changed", json!({}));
    }

    /// Cuts what is open and refuses connections until `go_online`.
    pub async fn go_offline(&self) {
        let port = self.port.lock().unwrap().take();
        let Some(Port::Serving { stop, server }) = port else { panic!("the service is offline already") };
        drop(stop);
        server.await.expect("the server does not panic");
        let socket = reserve_port_again(self.shared.address).await;
        *self.port.lock().unwrap() = Some(Port::Reserved(socket));
    }

    pub fn go_online(&self) {
        let mut port = self.port.lock().unwrap();
        let Some(Port::Reserved(socket)) = port.take() else { panic!("the service is online already") };
        *port = Some(Port::serve(socket, &self.shared));
    }
}
