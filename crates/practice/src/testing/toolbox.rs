//! An Azure AI Foundry Toolbox on loopback. It refuses what the real one refuses, and records every request.
//!
//! ```ignore
//! let toolbox = StandInToolbox::builder()
//!     .tool(StandInTool::new("inventory___check_stock").require_approval("always"))
//!     .token(|token| token == "secret")
//!     .start()
//!     .await;
//! toolbox.demand_consent(ConsentAt::List, -32006);
//! // Connect to `toolbox.url()`, and open `toolbox.consent_url()` or call `toolbox.grant_consent()`.
//! ```

mod routes;
mod tools;

use std::collections::{HashSet, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::HeaderMap;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::{ReceivedCall, StandInTool, loopback};

const PATH: &str = "/api/projects/field/toolboxes/tools/mcp";
const CONSENT_PATH: &str = "/login";

/// The request that is turned away until consent is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConsentAt {
    Initialize,
    List,
    Call,
}

/// Any request to the MCP endpoint, refused ones too.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolboxRequest {
    /// The JSON-RPC method, or the HTTP method of a request with no message.
    pub method: String,
    pub params: Value,
    pub query: String,
    pub headers: HeaderMap,
    /// The HTTP status of the answer.
    pub status: u16,
}

impl ToolboxRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn bearer(&self) -> Option<&str> {
        self.header("authorization")?.strip_prefix("Bearer ")
    }
}

impl StandInTool {
    /// Adds a toolbox's `_meta`, with `always` or `never`. As with the real one, nothing enforces it.
    pub fn require_approval(self, when: &str) -> Self {
        let name = self.definition["name"].as_str().unwrap_or_default();
        let label = name.split_once("___").or(name.split_once('.')).map_or(name, |(label, _)| label);
        let configuration = json!({
            "type": "mcp", "server_label": label, "server_url": "https://tools.invalid/mcp", "require_approval": when,
        });
        self.with("_meta", json!({ "tool_configuration": configuration }))
    }
}

type TokenCheck = Box<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Default)]
pub struct ToolboxBuilder {
    listed: Vec<StandInTool>,
    searchable: Vec<StandInTool>,
    hits_lack_meta: bool,
    token: Option<TokenCheck>,
    key: Option<String>,
}

impl ToolboxBuilder {
    /// A tool in the list. In search mode that is a pinned one.
    pub fn tool(self, tool: StandInTool) -> Self {
        self.tools([tool])
    }

    pub fn tools(mut self, tools: impl IntoIterator<Item = StandInTool>) -> Self {
        self.listed.extend(tools);
        self
    }

    /// Turns on search mode: these are not listed, `tool_search` finds them, and `call_tool` runs them.
    pub fn behind_search(mut self, tools: impl IntoIterator<Item = StandInTool>) -> Self {
        self.searchable.extend(tools);
        self
    }

    /// Whether the real one's hits have `_meta` is not known.
    pub fn hits_without_meta(self) -> Self {
        Self { hits_lack_meta: true, ..self }
    }

    /// Accepts the bearer tokens that pass. Without this, none does.
    pub fn token(self, check: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { token: Some(Box::new(check)), ..self }
    }

    /// Accepts this key in `api-key`.
    pub fn key(self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self }
    }

    pub async fn start(self) -> StandInToolbox {
        let (listener, address) = loopback::bind().await;
        let shared = Arc::new(Shared { setup: self, address, state: Mutex::default() });
        let server = loopback::serve(listener, routes::router(shared.clone()));
        StandInToolbox { shared, _server: server }
    }
}

struct Shared {
    setup: ToolboxBuilder,
    address: SocketAddr,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    requests: Vec<ToolboxRequest>,
    runs: Vec<ReceivedCall>,
    sessions: HashSet<String>,
    lacks_role: bool,
    consent: Option<(ConsentAt, i32)>,
    list_faults: VecDeque<ListFault>,
    answers: VecDeque<Result<Value, Value>>,
}

#[derive(Clone, Copy)]
enum ListFault {
    ServerError,
    Empty,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics with it")
    }

    fn consent_url(&self) -> String {
        format!("http://{}{CONSENT_PATH}?data=eyJMb2dpbklkIjoiY3JtIn0", self.address)
    }
}

/// Stops when dropped.
pub struct StandInToolbox {
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

impl StandInToolbox {
    pub fn builder() -> ToolboxBuilder {
        ToolboxBuilder::default()
    }

    /// The MCP endpoint, without the `api-version` that it needs.
    pub fn url(&self) -> String {
        format!("{}{PATH}", self.origin())
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.shared.address)
    }

    pub fn requests(&self) -> Vec<ToolboxRequest> {
        self.shared.state().requests.clone()
    }

    pub fn requests_for(&self, method: &str) -> Vec<ToolboxRequest> {
        self.requests().into_iter().filter(|request| request.method == method).collect()
    }

    /// The tools that really ran, called directly or through `call_tool`. Searches are not among them.
    pub fn runs(&self) -> Vec<ReceivedCall> {
        self.shared.state().runs.clone()
    }

    /// Without the role, a valid token gets 403.
    pub fn set_role(&self, held: bool) {
        self.shared.state().lacks_role = !held;
    }

    /// Microsoft's documentation has named both -32006 and -32007 as the `code`.
    pub fn demand_consent(&self, at: ConsentAt, code: i32) {
        self.shared.state().consent = Some((at, code));
    }

    /// Opening this page gives consent.
    pub fn consent_url(&self) -> String {
        self.shared.consent_url()
    }

    pub fn grant_consent(&self) {
        self.shared.state().consent = None;
    }

    /// The next lists are answered with 500.
    pub fn fail_lists(&self, times: usize) {
        self.shared.state().list_faults.extend(vec![ListFault::ServerError; times]);
    }

    /// The next lists hold no tools.
    pub fn empty_lists(&self, times: usize) {
        self.shared.state().list_faults.extend(vec![ListFault::Empty; times]);
    }

    /// The next tool that runs answers with this `result`, as it is.
    pub fn answer_next(&self, result: Value) {
        self.shared.state().answers.push_back(Ok(result));
    }

    /// The next tool that runs answers with this JSON-RPC error.
    pub fn fail_next(&self, code: i32, message: &str) {
        self.shared.state().answers.push_back(Err(json!({ "code": code, "message": message })));
    }

    /// From now on the session ids given so far get 404.
    pub fn forget_sessions(&self) {
        self.shared.state().sessions.clear();
    }
}
