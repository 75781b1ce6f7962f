//! Algenta's engine, which sits behind its MCP server. It records what it received, and denies or fails on request.
//!
//! Put the real server in front of it with [`super::OutsideServer::algenta`], or an imitation that needs only Rust
//! with [`MockEngine::stand_in`].

mod front;

use std::collections::{HashSet, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::IntoResponse;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::loopback;

#[derive(Debug, Clone, PartialEq)]
pub struct EngineRequest {
    /// `POST /v1/decisions`.
    pub route: String,
    pub body: Value,
}

/// Stops when dropped.
pub struct MockEngine {
    address: SocketAddr,
    core: Core,
    _server: AbortOnDropHandle<()>,
}

#[derive(Clone, Default)]
struct Core(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    requests: Vec<EngineRequest>,
    scripted: VecDeque<(u16, Value)>,
    delivered: HashSet<String>,
}

impl MockEngine {
    pub const KEY: &str = "mock-engine-key";
    /// The `message` of every denial.
    pub const DENIED: &str = "The policy does not allow this.";
    /// The `override_hint` of every denial.
    pub const HINT: &str = "An operator can lift this gate from the console.";

    pub async fn start() -> Self {
        let (listener, address) = loopback::bind().await;
        let core = Core::default();
        let served = core.clone();
        let receive = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            if headers.get("authorization").is_none_or(|value| *value != format!("Bearer {}", Self::KEY)) {
                let error = json!({ "error": { "code": "invalid_api_key", "message": "The key is not valid." } });
                return (StatusCode::UNAUTHORIZED, Json(error)).into_response();
            }
            let body = serde_json::from_slice(&body).unwrap_or_default();
            let (status, answer) = served.receive(format!("{method} {uri}"), body);
            (StatusCode::from_u16(status).expect("the test names a real status"), Json(answer)).into_response()
        };
        let server = loopback::serve(listener, Router::new().fallback(receive));
        Self { address, core, _server: server }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Those that came with the key.
    pub fn requests(&self) -> Vec<EngineRequest> {
        self.core.0.lock().unwrap().requests.clone()
    }

    pub fn routes(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.route).collect()
    }

    /// Queues an answer for the next request that has none yet.
    pub fn answer_next(&self, status: u16, body: Value) {
        self.core.0.lock().unwrap().scripted.push_back((status, body));
    }

    pub fn deny_next(&self, gate: &str) {
        self.answer_next(409, Self::denial(gate));
    }

    /// The body of a 409.
    pub fn denial(gate: &str) -> Value {
        let code = format!("execution_blocked_{gate}");
        json!({ "error": { "code": code, "gate": gate, "message": Self::DENIED, "override_hint": Self::HINT } })
    }

    /// `status` is `delivered` or `failed`.
    pub fn receipt(decision: &str, webhook: &str, status: &str) -> Value {
        json!({
            "decision_id": decision, "webhook_url": webhook, "execution_status": status,
            "response_code": if status == "delivered" { 200 } else { 502 },
            "executed_at": "2026-01-01T00:00:00Z", "safety_overridden": false,
        })
    }
}

impl Core {
    fn receive(&self, route: String, body: Value) -> (u16, Value) {
        let mut state = self.0.lock().unwrap();
        let answer = state.scripted.pop_front().unwrap_or_else(|| state.answer(&route, &body));
        state.requests.push(EngineRequest { route, body });
        answer
    }
}

impl State {
    fn answer(&mut self, route: &str, body: &Value) -> (u16, Value) {
        let (method, path) = route.split_once(" /v1/").unwrap_or_default();
        let answer = match (method, path.split('/').collect::<Vec<_>>().as_slice()) {
            ("GET", ["meta", "contract"]) => json!({ "datasets": ["orders"] }),
            ("POST", ["query"]) => json!({ "result": 42, "row_count": 1, "confidence": 0.9 }),
            ("POST", ["simulate"]) => json!({
                "recommended_action": "proceed", "confidence": 0.9, "rationale": "It pays.", "run_id": "r1",
                "metrics": { "expected_value": 12.0, "probability_of_loss": 0.1 },
                "percentiles": { "p5": -1.0, "p95": 25.0 },
            }),
            ("POST", ["recommend"]) => json!({
                "recommended_action": body["actions"][0]["name"], "confidence": 0.9, "rationale": "It pays most.",
                "action_results": [{ "rank": 1, "name": body["actions"][0]["name"], "expected_value": 12.0 }],
            }),
            ("POST", ["decisions", "plan"]) => json!({ "steps": ["order"] }),
            ("POST", ["decisions"]) => json!({
                "id": "d1", "chosen_action": body["chosen_action"], "confidence": body["confidence"],
                "created_at": "2026-01-01T00:00:00Z",
            }),
            ("POST", ["decisions", id, "execute"]) => {
                if !self.delivered.insert((*id).to_owned()) && body["force"] != true {
                    return (409, MockEngine::denial("idempotency"));
                }
                MockEngine::receipt(id, body["webhook_url"].as_str().unwrap_or_default(), "delivered")
            }
            ("POST", ["triggers", id, "fire"]) => json!({ "trigger_id": id, "fired": body["force"] == true }),
            _ => return (404, json!({ "detail": "Not Found" })),
        };
        (200, answer)
    }
}
