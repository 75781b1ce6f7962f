//! Chat Completions: a request becomes a [`Turn`], and a [`Reply`] becomes a stream.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::MODEL;
use super::markdown::items;
use super::turn::{Answered, Reply, Turn};
use crate::bad_day::BadDay;

const MAX_REQUEST_BYTES: usize = 16 * 1024 * 1024;
const PIECE_BYTES: usize = 12;
const PAUSE: Duration = Duration::from_millis(12);

#[derive(Deserialize)]
struct Request {
    messages: Vec<Value>,
    #[serde(default)]
    tools: Value,
    #[serde(default)]
    stream: bool,
}

pub fn router(day: Arc<BadDay>, stop: CancellationToken) -> Router {
    Router::new()
        .route("/chat/completions", post(complete))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .with_state((day, stop))
}

async fn complete(
    State((day, stop)): State<(Arc<BadDay>, CancellationToken)>,
    request: Result<Json<Request>, JsonRejection>,
) -> Response {
    let request = match request {
        Ok(Json(request)) if request.stream => request,
        Ok(_) => return refuse("unsupported_value", "The scripted guide only streams. Set \"stream\" to true."),
        Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return refuse("context_length_exceeded", "This conversation is too long for the scripted guide.");
        }
        Err(error) => return refuse("invalid_request", &error.body_text()),
    };
    let turn = turn(&request);
    let (is_first, reply) = (turn.steps.is_empty(), super::reply(turn));
    if is_first || reply.calls.is_empty() {
        day.colleague().start_afresh();
    }
    let events = stream::iter(chunks(reply))
        .then(|chunk| async move {
            if chunk["choices"][0]["delta"]["content"].is_string() {
                tokio::time::sleep(PAUSE).await;
            }
            chunk.to_string()
        })
        .chain(stream::iter(["[DONE]".to_owned()]))
        .map(|data| Ok::<_, Infallible>(Event::default().data(data)));
    Sse::new(events.take_until(stop.cancelled_owned())).into_response()
}

fn refuse(code: &str, message: &str) -> Response {
    let error = json!({ "error": { "type": "invalid_request_error", "code": code, "message": message } });
    (StatusCode::BAD_REQUEST, Json(error)).into_response()
}

fn turn(request: &Request) -> Turn {
    let start = request.messages.iter().rposition(|message| message["role"] == "user");
    let messages = start.map_or(&[][..], |start| &request.messages[start..]);
    let mut results: HashMap<_, _> =
        messages.iter().filter_map(|message| Some((message["tool_call_id"].as_str()?, content(message)))).collect();
    let mut answered = |call: &Value| Answered {
        tool: function_name(call),
        text: call["id"].as_str().and_then(|id| results.remove(id)).unwrap_or_default(),
    };
    let steps = messages.iter().map(|message| items(&message["tool_calls"])).filter(|calls| !calls.is_empty());
    Turn {
        instructions: request.messages.iter().filter(|message| message["role"] == "system").map(content).collect(),
        prompt: messages.first().map(content).unwrap_or_default(),
        offered: items(&request.tools).iter().map(function_name).collect(),
        steps: steps.map(|calls| calls.iter().map(&mut answered).collect()).collect(),
    }
}

fn function_name(tool: &Value) -> String {
    tool["function"]["name"].as_str().unwrap_or_default().to_owned()
}

fn content(message: &Value) -> String {
    match &message["content"] {
        Value::String(text) => text.clone(),
        parts => items(parts).iter().filter_map(|part| part["text"].as_str()).collect(),
    }
}

fn chunks(reply: Reply) -> Vec<Value> {
    let id = format!("chatcmpl-{}", Uuid::new_v4().simple());
    let created = jiff::Timestamp::now().as_second();
    let chunk = |delta: Value, finish_reason: Option<&str>| {
        let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish_reason });
        json!({ "id": id, "object": "chat.completion.chunk", "created": created, "model": MODEL, "choices": [choice] })
    };
    let mut chunks = vec![chunk(json!({ "role": "assistant" }), None)];
    chunks.extend(pieces(&reply.text).into_iter().map(|piece| chunk(json!({ "content": piece }), None)));
    chunks.extend(reply.calls.iter().enumerate().map(|(index, (name, arguments))| {
        let id = format!("call_{}", Uuid::new_v4().simple());
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        chunk(json!({ "tool_calls": [{ "index": index, "id": id, "type": "function", "function": function }] }), None)
    }));
    chunks.push(chunk(json!({}), Some(if reply.calls.is_empty() { "stop" } else { "tool_calls" })));
    chunks
}

/// A few words at a time.
fn pieces(text: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for word in text.split_inclusive(' ') {
        match pieces.last_mut() {
            Some(piece) if piece.len() < PIECE_BYTES || word == " " => piece.push_str(word),
            _ => pieces.push(word.to_owned()),
        }
    }
    pieces
}
