//! Streamable HTTP, written out by hand so that it can break at any point.

use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use futures::{Stream, StreamExt, stream};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::setup::Guard;
use super::{Era, Mishap, ReceivedCall, ReceivedMessage, Shared};

const SESSION: &str = "mcp-session-id";
const METADATA: &str = "/.well-known/oauth-protected-resource/mcp";
const STATELESS_VERSION: &str = "2026-07-28";
const PAGE: usize = 50;

#[derive(Clone)]
pub(super) struct Server {
    pub shared: Arc<Shared>,
    pub stop: CancellationToken,
}

pub(super) fn router(shared: Arc<Shared>, stop: CancellationToken) -> Router {
    Router::new()
        .route("/mcp", post(receive).get(listen).delete(end_session))
        .route(METADATA, get(metadata))
        .layer(DefaultBodyLimit::disable())
        // With no connection kept, going offline is always a refusal and never a race with the client's pool.
        .layer(middleware::map_response(async |response: Response| ([(header::CONNECTION, "close")], response)))
        .with_state(Server { shared, stop })
}

async fn metadata(State(server): State<Server>) -> Response {
    let Guard::Issuer(issuer) = &server.shared.setup.guard else { return StatusCode::NOT_FOUND.into_response() };
    let resource = format!("http://{}/mcp", server.shared.address);
    Json(issuer.resource_metadata(&resource)).into_response()
}

async fn receive(State(server): State<Server>, headers: HeaderMap, Json(message): Json<Value>) -> Response {
    let method = message["method"].as_str().unwrap_or_default();
    let received =
        ReceivedMessage { method: method.to_owned(), params: message["params"].clone(), headers: headers.clone() };
    server.shared.update(|state| state.messages.push(received));
    if let Some(refusal) = server.guard(method, &headers).or_else(|| server.check_era(method, &headers, &message)) {
        return refusal;
    }

    let (id, params) = (&message["id"], &message["params"]);
    let info = json!({ "name": server.shared.setup.name.as_deref().unwrap_or("stand-in"), "version": "1" });
    let mut capabilities = json!({ "tools": { "listChanged": true } });
    if !server.shared.setup.prompts.is_empty() {
        capabilities["prompts"] = json!({ "listChanged": true });
    }
    if !server.shared.setup.resources.is_empty() {
        capabilities["resources"] = json!({});
    }
    match server.shared.update(|state| state.mishaps.get_mut(method)?.pop_front()) {
        Some(Mishap::Refuse(code)) => return status(code).into_response(),
        Some(Mishap::Error(error)) => return server.send(server.reply(id, Err(error))),
        Some(other) => panic!("{other:?} is for tools only"),
        None => {}
    }
    match (server.shared.setup.era, method) {
        (Era::Sessions, "initialize") => {
            let session = Uuid::new_v4().to_string();
            server.shared.update(|state| {
                state.sessions.insert(session.clone());
                state.client_capabilities = params["capabilities"].clone();
            });
            let result = json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "serverInfo": info });
            ([(SESSION, session)], server.send(server.reply(id, Ok(result)))).into_response()
        }
        (Era::Stateless, "server/discover") => {
            let result = json!({
                "supportedVersions": [STATELESS_VERSION], "capabilities": capabilities, "ttlMs": 0,
                "cacheScope": "private", "_meta": { "io.modelcontextprotocol/serverInfo": info },
            });
            server.send(server.reply(id, Ok(result)))
        }
        (Era::Stateless, "subscriptions/listen") => {
            let meta = json!({ "io.modelcontextprotocol/subscriptionId": id });
            let acknowledged = json!({
                "jsonrpc": "2.0", "method": "notifications/subscriptions/acknowledged",
                "params": { "notifications": params["notifications"], "_meta": meta },
            });
            server.notices(event(&acknowledged), Some((meta, params["notifications"].clone())))
        }
        (_, "tools/list" | "prompts/list" | "resources/list") => {
            server.send(server.reply(id, Ok(server.page(method.trim_end_matches("/list"), params))))
        }
        (_, "prompts/get") => {
            let prompts = server.shared.state.borrow().prompts.clone();
            let prompt = prompts.iter().find(|prompt| prompt.definition["name"] == params["name"]);
            let unknown = || Err(json!({ "code": -32602, "message": "Unknown prompt" }));
            server.send(server.reply(id, prompt.map_or_else(unknown, |prompt| prompt.fill(&params["arguments"]))))
        }
        (_, "resources/read") => {
            let resource = server.shared.setup.resources.iter().find(|it| it.definition["uri"] == params["uri"]);
            let read = resource.map(|resource| json!({ "contents": resource.contents }));
            server.send(server.reply(id, read.ok_or_else(|| json!({ "code": -32602, "message": "No such resource" }))))
        }
        (Era::Sessions, "") => {
            let reply = message.get("result").unwrap_or(&message["error"]);
            server.shared.update(|state| {
                state.responses.insert(id.as_str().unwrap_or_default().to_owned(), reply.clone());
                state.replies.push(reply.clone());
            });
            StatusCode::ACCEPTED.into_response()
        }
        (_, "tools/call") => server.call(headers, id, params).await,
        (_, "notifications/cancelled") => {
            let key = request_key(&headers, &params["requestId"]);
            server.shared.update(|state| state.cancellations.extend(state.requests.remove(&key)));
            StatusCode::ACCEPTED.into_response()
        }
        _ if id.is_null() || method.is_empty() => StatusCode::ACCEPTED.into_response(),
        _ => server.send(server.reply(id, Err(json!({ "code": -32601, "message": "Method not found" })))),
    }
}

async fn listen(State(server): State<Server>, headers: HeaderMap) -> Response {
    if server.shared.setup.era == Era::Stateless {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    if let Some(refusal) = server.guard("", &headers).or_else(|| server.check_session(&headers, &Value::Null)) {
        return refusal;
    }
    match text(&headers, "last-event-id") {
        "" => server.notices(": open\n\n".to_owned(), None),
        from => match server.shared.update(|state| state.paused.remove(from)) {
            Some(reply) => events(stream::iter([event(&reply)])),
            None => StatusCode::BAD_REQUEST.into_response(),
        },
    }
}

async fn end_session(State(server): State<Server>, headers: HeaderMap) -> StatusCode {
    server.shared.update(|state| state.sessions.remove(text(&headers, SESSION)));
    StatusCode::NO_CONTENT
}

impl Server {
    fn guard(&self, method: &str, headers: &HeaderMap) -> Option<Response> {
        if self.shared.setup.guards_only_calls && method != "tools/call" {
            return None;
        }
        let (passes, challenge) = match &self.shared.setup.guard {
            Guard::Open => return None,
            Guard::Key { header, value } => (text(headers, header) == value, "Bearer realm=\"stand-in\"".to_owned()),
            Guard::Issuer(issuer) => {
                let token = text(headers, "authorization").strip_prefix("Bearer ");
                (token.is_some_and(|token| issuer.is_valid(token)), self.challenge())
            }
        };
        (!passes).then(|| (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)]).into_response())
    }

    fn challenge(&self) -> String {
        format!("Bearer resource_metadata=\"http://{}{METADATA}\"", self.shared.address)
    }

    fn check_era(&self, method: &str, headers: &HeaderMap, message: &Value) -> Option<Response> {
        match self.shared.setup.era {
            Era::Sessions if method == "initialize" && !headers.contains_key(SESSION) => None,
            Era::Sessions => self.check_session(headers, &message["id"]),
            Era::Stateless => {
                let version = &message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
                let agrees = version == STATELESS_VERSION
                    && text(headers, "mcp-protocol-version") == STATELESS_VERSION
                    && text(headers, "mcp-method") == method
                    && name_agrees(text(headers, "mcp-name"), &message["params"]);
                (!agrees).then(|| refusal(400, &message["id"], -32020, "The headers do not match the body"))
            }
        }
    }

    fn check_session(&self, headers: &HeaderMap, id: &Value) -> Option<Response> {
        let state = self.shared.state.borrow();
        match text(headers, SESSION) {
            "" => Some(refusal(400, &Value::Null, -32000, "No session id")),
            session if state.sessions.contains(session) => None,
            _ => Some(refusal(state.forgotten_status, id, -32000, "No valid session id")),
        }
    }

    fn page(&self, kind: &str, params: &Value) -> Value {
        let start = params["cursor"].as_str().and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
        let state = self.shared.state.borrow();
        let all: Vec<&Value> = match kind {
            "tools" => state.tools.iter().map(|tool| &tool.definition).collect(),
            "prompts" => state.prompts.iter().map(|prompt| &prompt.definition).collect(),
            _ => self.shared.setup.resources.iter().map(|resource| &resource.definition).collect(),
        };
        let mut page = json!({ kind: all.iter().skip(start).take(PAGE).collect::<Vec<_>>() });
        if start + PAGE < all.len() {
            page["nextCursor"] = (start + PAGE).to_string().into();
        }
        page
    }

    async fn call(&self, headers: HeaderMap, id: &Value, params: &Value) -> Response {
        let name = params["name"].as_str().unwrap_or_default();
        let key = request_key(&headers, id);
        let call = ReceivedCall { tool: name.to_owned(), arguments: params["arguments"].clone(), headers };
        let (tool, mishap) = self.shared.update(|state| {
            state.calls.push(call.clone());
            state.requests.insert(key, call.clone());
            let tool = state.tools.iter().find(|tool| tool.definition["name"] == name).cloned();
            (tool, state.mishaps.get_mut(name).and_then(|queue| queue.pop_front()))
        });

        if let Some(tool) = tool.as_ref().filter(|tool| tool.talks() && mishap.is_none()) {
            return self.talk(tool.clone(), call, id.clone(), params.clone());
        }
        let mut hang_up = HangUp { shared: &self.shared, call: Some(call) };
        let released = self.stop.run_until_cancelled(self.shared.until(|state| !state.held.contains(name))).await;
        hang_up.call = None;
        if released.is_none() {
            return dropped_connection();
        }

        let run = || {
            let unknown = || Err(json!({ "code": -32602, "message": format!("Unknown tool: {name}") }));
            self.reply(id, tool.as_ref().map_or_else(unknown, |tool| tool.run(&params["arguments"])))
        };
        let after_running = |response: Response| {
            run();
            response
        };
        let event_id = Uuid::new_v4().to_string();
        let resumable = || events(stream::iter([format!("id: {event_id}\nretry: 10\ndata:\n\n")]));
        match mishap {
            None => self.send(run()),
            Some(Mishap::Refuse(code)) => status(code).into_response(),
            Some(Mishap::Error(error)) => self.send(self.reply(id, Err(error))),
            Some(Mishap::Busy(wait)) => (status(429), [(header::RETRY_AFTER, wait)]).into_response(),
            Some(Mishap::NeedScope(scope)) => {
                let challenge = format!("{}, error=\"insufficient_scope\", scope=\"{scope}\"", self.challenge());
                (StatusCode::FORBIDDEN, [(header::WWW_AUTHENTICATE, challenge)]).into_response()
            }
            Some(Mishap::DropConnection) => after_running(dropped_connection()),
            Some(Mishap::ServerError) => after_running(refusal(500, id, -32603, "Internal error")),
            Some(Mishap::Garble) => after_running(([(header::CONTENT_TYPE, "application/json")], "{").into_response()),
            Some(Mishap::CutStream) => after_running(events(stream::iter([": working\n\n".to_owned()]))),
            Some(Mishap::CutStreamAfterId) => after_running(resumable()),
            Some(Mishap::PauseStream) => {
                let reply = run();
                self.shared.update(|state| state.paused.insert(event_id.clone(), reply));
                resumable()
            }
        }
    }

    pub(super) fn reply(&self, id: &Value, outcome: Result<Value, Value>) -> Value {
        match outcome {
            Ok(mut result) => {
                if let (Era::Stateless, Some(fields)) = (self.shared.setup.era, result.as_object_mut()) {
                    fields.entry("resultType").or_insert("complete".into());
                }
                json!({ "jsonrpc": "2.0", "id": id, "result": result })
            }
            Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
        }
    }

    fn send(&self, reply: Value) -> Response {
        if self.shared.setup.answers_in_streams {
            events(stream::iter([event(&reply)]))
        } else {
            Json(reply).into_response()
        }
    }

    /// A stream that stays open for notices. A subscription has its `_meta`, and gets only what it asked for.
    fn notices(&self, first: String, subscription: Option<(Value, Value)>) -> Response {
        let all = stream::unfold(self.shared.notices.subscribe(), async |mut notices| {
            notices.recv().await.ok().map(|notice| (notice, notices))
        });
        let wanted = move |mut notice: Value| {
            if let Some((meta, filter)) = &subscription {
                let kind = notice["method"].as_str()?.split('/').nth(1)?;
                filter[format!("{kind}ListChanged")].as_bool().filter(|wanted| *wanted)?;
                notice["params"]["_meta"] = meta.clone();
            }
            Some(event(&notice))
        };
        self.shared.update(|state| state.listeners += 1);
        let notices = stream::iter([first]).chain(all.filter_map(move |notice| std::future::ready(wanted(notice))));
        events(notices.take_until(self.stop.clone().cancelled_owned()))
    }
}

/// Records a call whose client left while it was held, which is how the stateless era cancels.
struct HangUp<'a> {
    shared: &'a Shared,
    call: Option<ReceivedCall>,
}

impl Drop for HangUp<'_> {
    fn drop(&mut self) {
        if self.shared.setup.era == Era::Stateless {
            self.shared.update(|state| state.cancellations.extend(self.call.take()));
        }
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// A name that cannot travel as it is comes in base64, which is taken on trust.
fn name_agrees(header: &str, params: &Value) -> bool {
    let name = params["name"].as_str().or(params["uri"].as_str()).unwrap_or_default();
    header == name || header.starts_with("=?base64?")
}

fn request_key(headers: &HeaderMap, id: &Value) -> (String, String) {
    (text(headers, SESSION).to_owned(), id.to_string())
}

fn status(code: u16) -> StatusCode {
    StatusCode::from_u16(code).expect("the test names a real status")
}

fn refusal(http_status: u16, id: &Value, code: i32, message: &str) -> Response {
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } });
    (status(http_status), Json(body)).into_response()
}

pub(super) fn event(message: &Value) -> String {
    format!("data: {message}\n\n")
}

pub(super) fn events(events: impl Stream<Item = String> + Send + 'static) -> Response {
    let content_type = [(header::CONTENT_TYPE, HeaderValue::from_static("text/event-stream"))];
    (content_type, Body::from_stream(events.map(io::Result::Ok))).into_response()
}

/// A body that fails at once makes the HTTP server close the socket.
fn dropped_connection() -> Response {
    let body = Body::from_stream(stream::iter([io::Result::<String>::Err(io::ErrorKind::ConnectionReset.into())]));
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}
