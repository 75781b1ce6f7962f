//! A request as the stand-in model received it.

use axum::http::{HeaderMap, Uri};
use docket_protocol::ModelApi;
use serde_json::{Value, json};

/// Its methods give the same answers whichever API was used. `body` is as it was sent.
#[derive(Clone, Debug)]
pub struct ModelRequest {
    pub api: ModelApi,
    /// Still escaped.
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    pub body: Value,
    /// Of the body, in bytes.
    pub size: usize,
    /// The rule that it broke.
    pub refusal: Option<String>,
    messages: Vec<Value>,
}

impl ModelRequest {
    pub(super) fn new(uri: &Uri, headers: HeaderMap, bytes: &[u8]) -> Self {
        let body: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let (api, messages) = match uri.path().rsplit('/').next() {
            Some("responses") => (ModelApi::Responses, from_responses(&body)),
            Some("messages") => (ModelApi::Messages, from_messages(&body)),
            _ => (ModelApi::Chat, list(&body["messages"]).to_vec()),
        };
        let (path, query) = (uri.path().to_owned(), uri.query().unwrap_or_default().to_owned());
        Self { api, path, query, headers, body, size: bytes.len(), refusal: None, messages }
    }

    /// As the stand-in counts them.
    pub fn tokens(&self) -> usize {
        self.size.div_ceil(3)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn bearer(&self) -> Option<&str> {
        self.header("authorization")?.strip_prefix("Bearer ")
    }

    /// In the shape of Chat Completions.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }

    pub fn roles(&self) -> Vec<&str> {
        self.messages().iter().map(|message| text(&message["role"])).collect()
    }

    /// The content of each message with this role, in order.
    pub fn texts(&self, role: &str) -> Vec<&str> {
        let with_role = self.messages().iter().filter(|message| message["role"] == role);
        with_role.map(|message| words(&message["content"])).collect()
    }

    pub fn system(&self) -> &str {
        self.texts("system").first().copied().unwrap_or_default()
    }

    /// What the person said last.
    pub fn prompt(&self) -> &str {
        self.texts("user").pop().unwrap_or_default()
    }

    /// The last message, if it is a tool's result.
    pub fn last_result(&self) -> Option<&str> {
        self.messages().last().filter(|message| message["role"] == "tool")?["content"].as_str()
    }

    /// The latest result for the call with this id.
    pub fn result_of(&self, call: &str) -> Option<&str> {
        self.messages().iter().rfind(|message| message["tool_call_id"] == call)?["content"].as_str()
    }

    pub fn tool_names(&self) -> Vec<&str> {
        self.tools().map(|tool| text(&tool["name"])).collect()
    }

    /// Those whose names start with a connection's, which leaves out Docket's own.
    pub fn service_tools(&self) -> Vec<&str> {
        self.tool_names().into_iter().filter(|name| name.contains("__")).collect()
    }

    /// The schema of the tool with this name.
    pub fn schema_of(&self, tool: &str) -> Option<&Value> {
        self.tools().find(|offered| offered["name"] == tool).map(|tool| self.schema(tool))
    }

    /// Each picture, as a `data:` URL.
    pub fn pictures(&self) -> Vec<String> {
        let parts = self.sent().iter().flat_map(|message| list(&message["content"]));
        let url = |part: &Value| match (text(&part["type"]), &part["source"]) {
            ("image_url", _) => Some(text(&part["image_url"]["url"]).to_owned()),
            ("input_image", _) => Some(text(&part["image_url"]).to_owned()),
            ("image", source) => Some(format!("data:{};base64,{}", text(&source["media_type"]), text(&source["data"]))),
            _ => None,
        };
        parts.filter_map(url).collect()
    }

    /// The text of each piece of reasoning that was given back.
    pub fn reasoning(&self) -> Vec<&str> {
        let sent = self.sent().iter();
        match self.api {
            ModelApi::Chat => sent.filter_map(|message| message["reasoning_content"].as_str()).collect(),
            ModelApi::Responses => {
                sent.filter(|item| item["type"] == "reasoning").map(|item| words(&item["summary"])).collect()
            }
            ModelApi::Messages => {
                sent.flat_map(|message| list(&message["content"])).filter_map(|it| it["thinking"].as_str()).collect()
            }
        }
    }

    /// The messages or items in the API's own shape.
    pub(super) fn sent(&self) -> &[Value] {
        list(&self.body[if self.api == ModelApi::Responses { "input" } else { "messages" }])
    }

    pub(super) fn tools(&self) -> impl Iterator<Item = &Value> {
        list(&self.body["tools"]).iter().map(|tool| if self.api == ModelApi::Chat { &tool["function"] } else { tool })
    }

    pub(super) fn schema<'a>(&self, tool: &'a Value) -> &'a Value {
        &tool[if self.api == ModelApi::Messages { "input_schema" } else { "parameters" }]
    }
}

fn system(content: &Value) -> Vec<Value> {
    (!content.is_null()).then(|| json!({ "role": "system", "content": words(content) })).into_iter().collect()
}

fn add_call(messages: &mut Vec<Value>, id: &Value, name: &Value, arguments: Value) {
    let call = json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } });
    match messages.last_mut().filter(|last| last["role"] == "assistant") {
        Some(last) => last["tool_calls"] = list(&last["tool_calls"]).iter().cloned().chain([call]).collect(),
        None => messages.push(json!({ "role": "assistant", "content": null, "tool_calls": [call] })),
    }
}

fn add_words(messages: &mut Vec<Value>, role: &Value, words: &str) {
    match messages.last_mut().filter(|last| role == "assistant" && last["tool_calls"].is_array()) {
        Some(last) => last["content"] = format!("{}{words}", text(&last["content"])).into(),
        None => messages.push(json!({ "role": role, "content": words })),
    }
}

fn from_responses(body: &Value) -> Vec<Value> {
    let mut messages = system(&body["instructions"]);
    for item in list(&body["input"]) {
        match text(&item["type"]) {
            "reasoning" => {}
            "function_call" => add_call(&mut messages, &item["call_id"], &item["name"], item["arguments"].clone()),
            "function_call_output" => {
                messages.push(json!({ "role": "tool", "tool_call_id": item["call_id"], "content": item["output"] }));
            }
            _ => add_words(&mut messages, &item["role"], words(&item["content"])),
        }
    }
    messages
}

fn from_messages(body: &Value) -> Vec<Value> {
    let mut messages = system(&body["system"]);
    for message in list(&body["messages"]) {
        if let Some(words) = message["content"].as_str() {
            add_words(&mut messages, &message["role"], words);
        }
        for block in list(&message["content"]) {
            match text(&block["type"]) {
                "text" => add_words(&mut messages, &message["role"], text(&block["text"])),
                "tool_use" => add_call(&mut messages, &block["id"], &block["name"], block["input"].to_string().into()),
                "tool_result" => {
                    let (id, content) = (&block["tool_use_id"], words(&block["content"]));
                    messages.push(json!({ "role": "tool", "tool_call_id": id, "content": content }));
                }
                _ => {}
            }
        }
    }
    messages
}

/// Content is text, or a list of parts.
fn words(content: &Value) -> &str {
    list(content).iter().find_map(|part| part["text"].as_str()).unwrap_or(text(content))
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
