//! The routes, credentials and parameters that Azure, OpenAI and Anthropic refuse.

use docket_protocol::ModelApi::{self, Chat, Messages, Responses};
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::{ModelReply, ModelRequest, StandInModel, request::text, shapes};

/// A reasoning model takes none of these.
const SAMPLING: [&str; 4] = ["temperature", "top_p", "presence_penalty", "frequency_penalty"];

pub struct Rules {
    pub prefix: String,
    pub deployment: String,
    pub needs_key: bool,
    pub accepts_token: Box<dyn Fn(&str) -> bool + Send>,
    pub only_api: Option<ModelApi>,
    pub reasons: bool,
    pub reasons_with_chat_tools: bool,
    pub sees: bool,
    pub body_limit: usize,
    pub window: usize,
    pub output_limit: u64,
    pub description_limit: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            prefix: String::new(),
            deployment: StandInModel::DEPLOYMENT.to_owned(),
            needs_key: true,
            accepts_token: Box::new(|_| false),
            only_api: None,
            reasons: true,
            reasons_with_chat_tools: true,
            sees: true,
            body_limit: usize::MAX,
            window: usize::MAX,
            output_limit: 64_000,
            description_limit: usize::MAX,
        }
    }
}

pub struct Refusal {
    status: u16,
    code: &'static str,
    parameter: Option<&'static str>,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, code: &'static str, message: &str) -> Self {
        Self { status, code, parameter: None, message: message.to_owned() }
    }

    pub fn of(parameter: &'static str, code: &'static str, message: &str) -> Self {
        Self { parameter: Some(parameter), ..Self::new(400, code, message) }
    }

    pub fn reply(&self, api: ModelApi) -> ModelReply {
        let kind = match self.status {
            401 => "authentication_error",
            404 => "not_found_error",
            _ => "invalid_request_error",
        };
        // Anthropic gives neither a code nor a parameter.
        let body = match api {
            Messages if self.code != "DeploymentNotFound" => {
                json!({ "type": "error", "error": { "type": kind, "message": self.message } })
            }
            _ => json!({ "error": { "code": self.code, "param": self.parameter, "message": self.message } }),
        };
        ModelReply::fails(self.status, body)
    }
}

pub fn require(holds: bool, parameter: &'static str, message: impl Into<String>) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::of(parameter, "invalid_value", &message.into())) }
}

fn refuse_parameters(request: &ModelRequest, names: &[&'static str]) -> Result<(), Refusal> {
    match names.iter().find(|name| request.body.get(name).is_some()) {
        Some(name) => Err(Refusal::of(name, "unsupported_parameter", &format!("This model takes no '{name}'."))),
        None => Ok(()),
    }
}

fn dated_version(request: &ModelRequest) -> Option<&str> {
    let versions: Vec<_> = request.query.split('&').filter_map(|pair| pair.strip_prefix("api-version=")).collect();
    if let [version] = versions[..] { version.starts_with("20").then_some(version) } else { None }
}

impl Rules {
    pub fn check(&self, request: &ModelRequest) -> Result<(), Refusal> {
        self.check_route(request)?;
        let is_json = request.header("content-type").is_some_and(|label| label.starts_with("application/json"));
        require(is_json && request.body.is_object(), "body", "The body is not a JSON object.")?;
        if request.size > self.body_limit {
            let message = match request.api {
                Chat => "The messages pass the maximum context length.",
                Responses => "Your input exceeds the context window of this model.",
                Messages => "prompt is too long: 200001 tokens > 200000 maximum",
            };
            return Err(Refusal::new(400, "context_length_exceeded", message));
        }
        let (tokens, window) = (request.tokens(), self.window);
        if tokens > window {
            let message = match request.api {
                Messages => format!("prompt is too long: {tokens} tokens > {window} maximum"),
                _ => format!("This model's maximum context length is {window} tokens. You sent {tokens} tokens."),
            };
            return Err(Refusal::new(400, "context_length_exceeded", &message));
        }
        refuse_parameters(request, &SAMPLING)?;
        let message = "Invalid content type. image_url is only supported by certain models.";
        require(self.sees || request.pictures().is_empty(), "messages", message)?;
        if request.tools().any(|tool| text(&tool["description"]).chars().count() > self.description_limit) {
            return Err(Refusal::of(
                "tools[0].function.description",
                "string_above_max_length",
                "The description is too long.",
            ));
        }
        match request.api {
            Chat => self.check_chat(request),
            Responses => self.check_responses(request),
            Messages => self.check_anthropic(request),
        }?;
        shapes::check_tools(request)?;
        shapes::check_messages(request)
    }

    fn check_chat(&self, request: &ModelRequest) -> Result<(), Refusal> {
        let body = &request.body;
        refuse_parameters(request, &["max_tokens", "input", "reasoning", "thinking"])?;
        if dated_version(request).is_some_and(|version| version < "2024-09-01") {
            refuse_parameters(request, &["stream_options", "max_completion_tokens", "reasoning_effort"])?;
        }
        let is_misplaced = body["stream"] != true && body["stream_options"].is_object();
        require(!is_misplaced, "stream_options", "'stream_options' is only allowed when 'stream' is enabled.")?;
        require(
            self.reasons_with_chat_tools || body["tools"].is_null() || body["reasoning_effort"] == "none",
            "reasoning_effort",
            "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. \
             Please use /v1/responses instead.",
        )
    }

    fn check_responses(&self, request: &ModelRequest) -> Result<(), Refusal> {
        refuse_parameters(request, &["max_tokens", "messages", "stream_options", "reasoning_effort", "thinking"])?;
        // The real service takes it, and then keeps the conversation.
        require(request.body["store"] == false, "store", "The conversation would be stored.")?;
        if !self.reasons {
            let message = "Unsupported parameter: 'reasoning.effort' is not supported with this model.";
            require(request.body["reasoning"].is_null(), "reasoning.effort", message)?;
            let message = "Encrypted content is not supported with this model.";
            require(request.body["include"].is_null(), "include", message)?;
        }
        shapes::check_items(request)
    }

    fn check_anthropic(&self, request: &ModelRequest) -> Result<(), Refusal> {
        let (body, limit) = (&request.body, self.output_limit);
        let has_version = request.header("anthropic-version") == Some("2023-06-01");
        require(has_version, "anthropic-version", "anthropic-version: header is required")?;
        refuse_parameters(request, &["input", "stream_options", "reasoning", "reasoning_effort", "store"])?;
        let cap = body["max_tokens"].as_u64().unwrap_or_default();
        require(cap > 0, "max_tokens", "max_tokens: Field required")?;
        let message = format!(
            "max_tokens: {cap} > {limit}, which is the maximum allowed number of output tokens for model-3-20240307"
        );
        require(cap <= limit, "max_tokens", message)?;
        if let Some(thinking) = body.get("thinking") {
            require(self.reasons, "thinking", "adaptive thinking is not supported on this model")?;
            let is_adaptive = thinking["type"] == "adaptive" && thinking["budget_tokens"].is_null();
            require(is_adaptive, "thinking", "\"thinking.type.enabled\" is not supported for this model.")?;
        }
        shapes::check_blocks(request)
    }

    fn check_route(&self, request: &ModelRequest) -> Result<(), Refusal> {
        let not_found = || Refusal::new(404, "404", "Resource not found");
        let operation = match request.api {
            Chat => "/chat/completions",
            Responses => "/responses",
            Messages => "/messages",
        };
        let route = request.path.strip_prefix(&self.prefix).and_then(|path| path.strip_suffix(operation));
        let route: Vec<_> = route.ok_or_else(not_found)?.split('/').collect();
        let in_body = text(&request.body["model"]).into();
        let (is_azure, deployment) = match (request.api, &route[..], dated_version(request)) {
            (Chat, ["", "openai", "deployments", name], Some(_)) => {
                (true, percent_decode_str(name).decode_utf8_lossy())
            }
            (Chat, ["", "models"], Some("2024-05-01-preview")) => (true, in_body),
            (Responses, ["", "openai"], Some(version)) => {
                let message = "The Responses API is enabled only for api-version 2025-03-01-preview and later";
                require(version >= "2025-03-01", "api-version", message)?;
                (true, in_body)
            }
            (Chat | Responses, ["", "openai", "v1"] | ["", "api", "projects", _, "openai", "v1"], version)
            | (Messages, ["", "anthropic", "v1"], version) => {
                require(version.is_none(), "api-version", "API version not supported")?;
                (true, in_body)
            }
            (_, ["", "v1"], _) => (false, in_body),
            _ => return Err(not_found()),
        };

        let key = match request.api {
            Messages => request.header("x-api-key"),
            _ if is_azure => request.header("api-key").or(request.bearer()),
            _ => request.bearer(),
        };
        let is_signed_in = request.bearer().is_some_and(&self.accepts_token);
        if self.needs_key && key != Some(StandInModel::KEY) && !is_signed_in {
            // Real servers repeat the key too, and a client must not pass it on.
            let message = format!("Incorrect API key provided: {}", key.or(request.bearer()).unwrap_or_default());
            return Err(Refusal::new(401, if is_azure { "401" } else { "invalid_api_key" }, &message));
        }
        if deployment != self.deployment {
            return Err(match request.api {
                Messages if !is_azure => Refusal::new(404, "", &format!("model: {deployment}")),
                _ => {
                    let code = if is_azure { "DeploymentNotFound" } else { "model_not_found" };
                    Refusal::new(404, code, &format!("'{deployment}' does not exist."))
                }
            });
        }
        match request.api {
            api if self.only_api.is_none_or(|only| only == api) => Ok(()),
            Chat if is_azure => {
                let message = "The chatCompletion operation does not work with the specified model.";
                Err(Refusal::new(400, "OperationNotSupported", message))
            }
            Chat => Err(Refusal::new(
                404,
                "",
                "This model is only supported in v1/responses and not in v1/chat/completions.",
            )),
            Responses => Err(Refusal::new(400, "", "Model not supported with Responses API.")),
            Messages => Err(not_found()),
        }
    }
}
