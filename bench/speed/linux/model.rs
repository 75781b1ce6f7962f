//! A scripted model on the Responses API. Its replies are written beforehand and it parses no request, so that it is
//! not what gets timed.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::response::IntoResponse;
use axum::routing::post;
use axum::serve::ListenerExt;
use docket_protocol::Timestamp;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::time::{Instant, sleep_until};

pub const NAME: &str = "gpt-5.1-chat";

#[derive(Clone)]
pub enum Reply {
    AtOnce(Bytes),
    /// `closing` follows the last of the `events`.
    Paced {
        events: Vec<Bytes>,
        every: Duration,
        closing: Bytes,
    },
}

#[derive(Default)]
pub struct Script {
    pub replies: VecDeque<Reply>,
    pub last_request: Bytes,
    pub last_chunk_at: Option<Timestamp>,
}

pub struct Model {
    pub url: String,
    pub script: Arc<Mutex<Script>>,
}

pub async fn serve(routes: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
    url
}

impl Model {
    pub async fn start() -> Self {
        let script = Arc::<Mutex<Script>>::default();
        let routes = Router::new().route("/v1/responses", post(answer)).layer(DefaultBodyLimit::disable());
        Self { url: serve(routes.with_state(script.clone())).await + "/v1", script }
    }

    pub fn will_reply(&self, replies: impl IntoIterator<Item = Reply>) {
        let mut script = self.script.lock().unwrap();
        assert!(script.replies.is_empty(), "{} replies were never asked for", script.replies.len());
        script.replies.extend(replies);
    }

    /// A `docket.toml` that ends in its table.
    pub fn settings(&self) -> String {
        let model = format!("provider = 'openai'\nendpoint = '{}'\nmodel = '{NAME}'\napi = 'responses'", self.url);
        format!("id = 'bench'\nlimits.steps = 1000\n[models.bench]\n{model}\n")
    }
}

async fn answer(State(script): State<Arc<Mutex<Script>>>, request: Bytes) -> impl IntoResponse {
    let reply = {
        let mut script = script.lock().unwrap();
        script.last_request = request;
        script.replies.pop_front().expect("the script has a reply left")
    };
    let body = match reply {
        Reply::AtOnce(events) => Body::from(events),
        Reply::Paced { events, every, closing } => {
            let start = Instant::now();
            let paced = stream::iter(events.into_iter().zip(0..)).then(move |(event, place)| async move {
                sleep_until(start + every * place).await;
                event
            });
            let closing = stream::once(async move {
                script.lock().unwrap().last_chunk_at = Some(Timestamp::now());
                closing
            });
            Body::from_stream(paced.chain(closing).map(Ok::<_, Infallible>))
        }
    };
    ([("content-type", "text/event-stream")], body)
}

fn event(kind: &str, mut data: Value) -> String {
    data["type"] = format!("response.{kind}").into();
    format!("event: response.{kind}\ndata: {data}\n\n")
}

fn opening(item: &Value) -> String {
    event("created", json!({ "response": { "id": "resp_1" } }))
        + &event("output_item.added", json!({ "output_index": 0, "item": item }))
}

fn closing(item: &Value) -> String {
    let usage = json!({ "input_tokens": 100, "output_tokens": 10, "total_tokens": 110 });
    event("output_item.done", json!({ "output_index": 0, "item": item }))
        + &event("completed", json!({ "response": { "id": "resp_1", "status": "completed", "usage": usage } }))
}

/// The events up to the last word, and those after it.
fn text_events(words: &[String]) -> (Vec<String>, String) {
    let message = |content| json!({ "type": "message", "id": "msg_1", "role": "assistant", "content": content });
    let delta = |word| json!({ "item_id": "msg_1", "output_index": 0, "content_index": 0, "delta": word });
    let deltas = words.iter().map(|word| event("output_text.delta", delta(word)));
    let whole = message(json!([{ "type": "output_text", "text": words.concat(), "annotations": [] }]));
    ([opening(&message(json!([])))].into_iter().chain(deltas).collect(), closing(&whole))
}

impl Reply {
    pub fn text(words: &[String]) -> Self {
        let (events, closing) = text_events(words);
        Self::AtOnce((events.concat() + &closing).into())
    }

    pub fn paced(words: &[String], every: Duration) -> Self {
        let (events, closing) = text_events(words);
        Self::Paced { events: events.into_iter().map(Bytes::from).collect(), every, closing: closing.into() }
    }

    /// `tool` holds the fields that name it, in which agents differ.
    pub fn call(number: usize, mut tool: Value, arguments: Value) -> Self {
        tool["type"] = "function_call".into();
        tool["call_id"] = format!("call_{number}").into();
        tool["arguments"] = arguments.to_string().into();
        Self::AtOnce((opening(&tool) + &closing(&tool)).into())
    }
}

/// Markdown as models write it, a word at a time: paragraphs, bold words and short lists. It ends on `last`.
pub fn prose(words: usize, last: &str) -> Vec<String> {
    const WORDS: [&str; 9] = ["The", "warranty", "page", "now", "names", "three", "years", "for", "batteries."];
    let word = |place: usize| {
        let word = WORDS[place % WORDS.len()];
        match place % 120 {
            0 | 45 => format!("\n\n{word}"),
            90 | 100 | 110 => format!("\n- {word}"),
            20 | 70 => format!(" **{word}**"),
            _ => format!(" {word}"),
        }
    };
    (1..words).map(word).chain([format!(" {last}")]).collect()
}
