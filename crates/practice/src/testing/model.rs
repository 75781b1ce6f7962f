//! A strict stand-in for Azure, OpenAI and Anthropic. One script serves Chat Completions, Responses and Messages.
//!
//! ```text
//! let model = StandInModel::start([ModelReply::calls("a", "status", "{}"), ModelReply::says("All well.")]);
//! std::fs::write(folder.join(".env"), model.env_file())?;
//! ...
//! let requests = model.arrived(2).await;
//! assert_eq!(requests[1].result_of("a"), Some("up"));
//! ```

mod reply;
mod request;
mod rules;
mod shapes;
mod streams;
pub(super) mod wire;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
    routing::{get, post},
};
use docket_protocol::{ModelApi, ModelForm, ProviderKind};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::DropGuard;

pub use reply::ModelReply;
pub use request::ModelRequest;

/// Serves on loopback until it is dropped. It has its own thread, so a test may block or have no runtime.
pub struct StandInModel {
    url: String,
    shared: Arc<Shared>,
    _stop: DropGuard,
}

type Answerer = Box<dyn FnMut(&ModelRequest) -> ModelReply + Send>;

struct Shared {
    script: Mutex<Script>,
    requests: watch::Sender<Vec<ModelRequest>>,
    releases: Arc<Semaphore>,
}

struct Script {
    rules: rules::Rules,
    queue: VecDeque<ModelReply>,
    otherwise: Answerer,
    listed: Vec<String>,
}

impl StandInModel {
    pub const KEY: &str = "stand-in-model-key";
    /// The Azure deployment, and the model's id on the compatible route.
    pub const DEPLOYMENT: &str = "team-chat";

    /// Gives these replies in order. A request beyond them gets a 400, which no client retries.
    pub fn start(replies: impl IntoIterator<Item = ModelReply>) -> Self {
        let model = Self::answering(|_| ModelReply::error(400, "script_ended", "The stand-in has no reply left."));
        model.push(replies);
        model
    }

    /// Asks `answer` whenever no reply is queued.
    pub fn answering(answer: impl FnMut(&ModelRequest) -> ModelReply + Send + 'static) -> Self {
        let script = Script {
            rules: rules::Rules::default(),
            queue: VecDeque::new(),
            otherwise: Box::new(answer),
            listed: Vec::new(),
        };
        let shared = Arc::new(Shared {
            script: Mutex::new(script),
            requests: watch::Sender::default(),
            releases: Arc::new(Semaphore::new(0)),
        });
        let app = Router::new().route("/v1/models", get(list_models)).fallback(post(respond));
        let (url, _stop) = wire::serve(app.with_state(shared.clone()));
        Self { url, shared, _stop }
    }

    /// Answers `context_length_exceeded` to a larger body.
    pub fn with_body_limit(self, bytes: usize) -> Self {
        self.shared.script().rules.body_limit = bytes;
        self
    }

    /// Refuses a request of more tokens, at three bytes of its body for each, and names both numbers.
    pub fn with_window(self, tokens: usize) -> Self {
        self.shared.script().rules.window = tokens;
        self
    }

    /// Wants no key, as a local server does.
    pub fn without_key(self) -> Self {
        self.shared.script().rules.needs_key = false;
        self
    }

    /// Serves only this deployment.
    pub fn with_deployment(self, name: &str) -> Self {
        self.shared.script().rules.deployment = name.to_owned();
        self
    }

    /// Serves only beneath a gateway's path, such as `/gateway/eu`.
    pub fn with_prefix(self, prefix: &str) -> Self {
        self.shared.script().rules.prefix = prefix.to_owned();
        self
    }

    /// Takes this bearer token as well as the key.
    pub fn with_token(self, token: &str) -> Self {
        let token = token.to_owned();
        self.accept_tokens(move |sent| sent == token);
        self
    }

    /// From now on, takes the bearer tokens that `accepts` approves, as well as the key.
    pub fn accept_tokens(&self, accepts: impl Fn(&str) -> bool + Send + 'static) {
        self.shared.script().rules.accepts_token = Box::new(accepts);
    }

    /// Refuses the other APIs, as a Responses-only or a Chat-only model does.
    pub fn only_over(self, api: ModelApi) -> Self {
        self.shared.script().rules.only_api = Some(api);
        self
    }

    /// Refuses tools on Chat Completions unless reasoning is turned off, as GPT-5.4 and later do.
    pub fn with_tools_only_over_responses(self) -> Self {
        self.shared.script().rules.reasons_with_chat_tools = false;
        self
    }

    /// Refuses every request for reasoning, as an older model does.
    pub fn without_reasoning(self) -> Self {
        self.shared.script().rules.reasons = false;
        self
    }

    pub fn without_pictures(self) -> Self {
        self.shared.script().rules.sees = false;
        self
    }

    /// Refuses a larger `max_tokens` on Messages.
    pub fn with_output_limit(self, tokens: u64) -> Self {
        self.shared.script().rules.output_limit = tokens;
        self
    }

    /// Refuses a tool's description of more than 1,024 characters, as some Azure deployments do.
    pub fn with_short_descriptions(self) -> Self {
        self.shared.script().rules.description_limit = 1024;
        self
    }

    /// Lists these at `/v1/models`, after its own.
    pub fn listing(self, models: &[&str]) -> Self {
        self.shared.script().listed = models.iter().map(|&id| id.to_owned()).collect();
        self
    }

    /// Queues more replies.
    pub fn push(&self, replies: impl IntoIterator<Item = ModelReply>) {
        self.shared.script().queue.extend(replies);
    }

    /// Lets the oldest held reply go on, or the next one if none is held yet.
    pub fn release(&self) {
        self.shared.releases.add_permits(1);
    }

    /// The origin: `http://127.0.0.1:PORT`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn form(&self, provider: ProviderKind) -> ModelForm {
        let rules = &self.shared.script().rules;
        let version = if provider == ProviderKind::OpenAi { "/v1" } else { "" };
        let endpoint = format!("{}{}{version}", self.url, rules.prefix);
        ModelForm::new(provider, endpoint, &rules.deployment)
    }

    /// An Azure deployment that is asked over this API.
    pub fn form_over(&self, api: ModelApi) -> ModelForm {
        ModelForm { api: Some(api), ..self.form(ProviderKind::Azure) }
    }

    /// The variables that name this as an Azure deployment.
    pub fn variables(&self) -> Vec<(String, String)> {
        let ModelForm { endpoint, model, .. } = self.form(ProviderKind::Azure);
        let variables = [("ENDPOINT", endpoint), ("DEPLOYMENT", model), ("API_KEY", Self::KEY.to_owned())];
        variables.map(|(name, value)| (format!("AZURE_OPENAI_{name}"), value)).into()
    }

    /// [`Self::variables`] as the text of a `.env` file.
    pub fn env_file(&self) -> String {
        self.variables().iter().map(|(name, value)| format!("{name}={value}\n")).collect()
    }

    /// Every request so far, refused ones included.
    pub fn requests(&self) -> Vec<ModelRequest> {
        self.shared.requests.borrow().clone()
    }

    /// Waits until at least `count` requests have arrived, and returns all so far.
    pub async fn arrived(&self, count: usize) -> Vec<ModelRequest> {
        let mut requests = self.shared.requests.subscribe();
        requests.wait_for(|requests| requests.len() >= count).await.expect("the sender lives in self").clone()
    }

    /// Why requests were refused for breaking a rule. Scripted failures are not among them.
    pub fn refusals(&self) -> Vec<String> {
        self.shared.requests.borrow().iter().filter_map(|request| request.refusal.clone()).collect()
    }
}

impl Shared {
    fn script(&self) -> std::sync::MutexGuard<'_, Script> {
        self.script.lock().expect("the closure that answers for the model has not panicked")
    }
}

/// A refused request uses up no reply.
async fn respond(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap, bytes: Bytes) -> Response {
    let mut request = ModelRequest::new(&uri, headers, &bytes);
    let mut script = shared.script();
    let reply = match script.rules.check(&request) {
        Ok(()) => script.queue.pop_front().unwrap_or_else(|| (script.otherwise)(&request)),
        Err(refusal) => {
            let reply = refusal.reply(request.api);
            request.refusal = Some(refusal.message);
            reply
        }
    };
    let response = reply.into_response(&request, shared.releases.clone());
    shared.requests.send_modify(|requests| requests.push(request));
    response
}

async fn list_models(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let script = shared.script();
    let ids = [&script.rules.deployment].into_iter().chain(&script.listed);
    Json(json!({ "object": "list", "data": ids.map(|id| json!({ "id": id, "object": "model" })).collect::<Value>() }))
}
