//! A strict OAuth 2.1 authorization server on loopback, which approves every well-formed sign-in by itself.

mod rules;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use self::rules::{Client, Ledger};
use super::loopback;

/// It enforces S256, the exact redirect URI, the client's method, one `resource` throughout, single-use codes and
/// rotating refresh tokens. Clones share one server, which stops with the last of them.
#[derive(Clone)]
pub struct StandInIssuer {
    ledger: watch::Sender<Ledger>,
    _server: Arc<AbortOnDropHandle<()>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct IssuerRequest {
    /// `/.well-known/…`, `/register`, `/authorize`, `/token` or `/revoke`.
    pub path: String,
    /// The query, the form, or the JSON object with each value that is not a text as JSON.
    pub parameters: BTreeMap<String, String>,
    pub authorization: Option<String>,
}

impl IssuerRequest {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }
}

impl StandInIssuer {
    pub async fn start() -> Self {
        let (listener, address) = loopback::bind().await;
        let url = format!("http://{address}");
        let ledger = watch::Sender::new(Ledger::new(url));
        let router = Router::new().fallback(answer).with_state(ledger.clone());
        Self { ledger, _server: Arc::new(loopback::serve(listener, router)) }
    }

    /// Its identifier, which is also its origin.
    pub fn url(&self) -> String {
        self.ledger.borrow().url.clone()
    }

    pub fn metadata(&self) -> Value {
        self.ledger.borrow().metadata.clone()
    }

    /// What a server at `resource` publishes under `/.well-known/oauth-protected-resource`.
    pub fn resource_metadata(&self, resource: &str) -> Value {
        json!({ "resource": resource, "authorization_servers": [self.url()] })
    }

    /// Whether this access token, without `Bearer `, is good now.
    pub fn is_valid(&self, token: &str) -> bool {
        self.scopes_of(token).is_some()
    }

    /// `None` if the access token is not good.
    pub fn scopes_of(&self, token: &str) -> Option<Vec<String>> {
        self.ledger.borrow().scopes_of(token)
    }

    pub fn requests(&self) -> Vec<IssuerRequest> {
        self.ledger.borrow().requests.clone()
    }

    pub fn requests_to(&self, path: &str) -> Vec<IssuerRequest> {
        self.requests().into_iter().filter(|request| request.path == path).collect()
    }

    pub fn refreshes(&self) -> Vec<IssuerRequest> {
        self.requests().into_iter().filter(is_refresh).collect()
    }

    /// Waits until `count` refreshes have arrived.
    pub async fn wait_for_refreshes(&self, count: usize) {
        let arrived = |ledger: &Ledger| ledger.requests.iter().filter(|request| is_refresh(request)).count() >= count;
        self.ledger.subscribe().wait_for(arrived).await.expect("this issuer is the sender");
    }

    /// A client that an administrator registered. With a secret it may use any method that the metadata lists.
    pub fn add_client(&self, id: &str, secret: Option<&str>, redirect_uri: &str) {
        let client =
            Client { secret: secret.map(String::from), redirect_uris: vec![redirect_uri.into()], method: None };
        self.ledger.send_modify(|ledger| drop(ledger.clients.insert(id.into(), client)));
    }

    /// Sets one member of its metadata, or removes it with `Value::Null`.
    pub fn set_metadata(&self, name: &str, value: Value) {
        self.ledger.send_modify(|ledger| {
            let members = ledger.metadata.as_object_mut().expect("metadata is an object");
            if value.is_null() {
                members.remove(name)
            } else {
                members.insert(name.into(), value)
            };
        });
    }

    pub fn disable_registration(&self) {
        self.set_metadata("registration_endpoint", Value::Null);
    }

    /// For access tokens issued from now on. It starts at one hour.
    pub fn set_token_lifetime(&self, lifetime: Duration) {
        self.ledger.send_modify(|ledger| ledger.lifetime = lifetime);
    }

    pub fn issue_refresh_tokens(&self, issue: bool) {
        self.ledger.send_modify(|ledger| ledger.issues_refresh_tokens = issue);
    }

    /// From now on any `resource` gets `invalid_target`, as at Entra. Until then, a missing one does.
    pub fn refuse_resource(&self) {
        self.ledger.send_modify(|ledger| ledger.refuses_resource = true);
    }

    /// Answers sign-ins with `access_denied` and this description, or with `None` approves them again.
    pub fn deny(&self, description: Option<&str>) {
        self.ledger.send_modify(|ledger| ledger.denial = description.map(String::from));
    }

    /// The `iss` that the browser is sent back with.
    pub fn set_iss(&self, iss: Option<&str>) {
        self.ledger.send_modify(|ledger| ledger.iss = iss.map(String::from));
    }

    /// While it is down, everything gets a 503.
    pub fn set_down(&self, down: bool) {
        self.ledger.send_modify(|ledger| ledger.down = down);
    }

    /// While held, a refresh takes effect but its answer waits.
    pub fn hold_refreshes(&self, hold: bool) {
        self.ledger.send_modify(|ledger| ledger.holds_refreshes = hold);
    }

    /// Ends every access token. Refresh tokens still work.
    pub fn expire_tokens(&self) {
        self.ledger.send_modify(|ledger| ledger.access_tokens.clear());
    }

    /// Ends every access token and refresh token, so that only a new sign-in helps.
    pub fn revoke_tokens(&self) {
        self.expire_tokens();
        self.ledger.send_modify(|ledger| ledger.refresh_tokens.clear());
    }

    /// As after a restart of an issuer that keeps everything in memory.
    pub fn forget_clients(&self) {
        self.revoke_tokens();
        self.ledger.send_modify(|ledger| ledger.clients.clear());
    }
}

fn is_refresh(request: &IssuerRequest) -> bool {
    request.get("grant_type") == Some("refresh_token")
}

async fn answer(State(ledger): State<watch::Sender<Ledger>>, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let pairs = |encoded: &[u8]| url::form_urlencoded::parse(encoded).into_owned().collect();
    let parameters = match header("content-type") {
        Some("application/json") => {
            let members: BTreeMap<String, Value> = serde_json::from_slice(&body).unwrap_or_default();
            let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            members.into_iter().map(|(name, value)| (name, text(value))).collect()
        }
        Some("application/x-www-form-urlencoded") => pairs(&body),
        _ if uri.path() == "/authorize" => pairs(uri.query().unwrap_or_default().as_bytes()),
        _ => BTreeMap::new(),
    };
    let authorization = header("authorization").map(String::from);
    let request = IssuerRequest { path: uri.path().into(), parameters, authorization };

    let mut response = Response::default();
    ledger.send_modify(|ledger| {
        response = ledger.answer(&request);
        ledger.requests.push(request.clone());
    });
    if is_refresh(&request) {
        ledger.subscribe().wait_for(|ledger| !ledger.holds_refreshes).await.expect("the ledger is the sender");
    }
    response
}
