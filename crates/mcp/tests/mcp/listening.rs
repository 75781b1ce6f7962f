//! A server drops a question that it puts on the stream of notices before that is open.

use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::fixture::*;

const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Its stream opens when `open` is cancelled. A call answers whether that had happened.
async fn slow_to_listen(open: &CancellationToken) -> Fixture {
    let (is_open, opened) = (open.clone(), open.clone());
    let receive = move |Json(message): Json<Value>| async move {
        let result = match message["method"].as_str().unwrap() {
            "initialize" => json!({
                "protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": { "name": "slow", "version": "1" },
            }),
            "tools/list" => json!({ "tools": [{ "name": "ask" }] }),
            "tools/call" => json!({ "content": [{ "type": "text", "text": is_open.is_cancelled().to_string() }] }),
            "server/discover" => return StatusCode::BAD_REQUEST.into_response(),
            _ => return StatusCode::ACCEPTED.into_response(),
        };
        let answer = Json(json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }));
        ([("mcp-session-id", "one")], answer).into_response()
    };
    let listen = move || async move {
        opened.cancelled().await;
        let silence = Body::from_stream(futures::stream::pending::<std::io::Result<String>>());
        Response::builder().header("content-type", "text/event-stream").body(silence).unwrap()
    };
    Fixture::of(at(&serve(Router::new().route("/mcp", post(receive).get(listen))).await)).await
}

#[tokio::test]
async fn the_first_call_waits_for_the_stream_of_notices() {
    let open = CancellationToken::new();
    let app = slow_to_listen(&open).await;
    let (began, mut call) = (Instant::now(), app.begin("ask", &CancellationToken::new()));

    // Long enough for a call that does not wait to be answered.
    let early = timeout(LONGEST_WAIT / 4, &mut call).await;
    open.cancel();

    let was_open = early.is_err() && call.await.unwrap().unwrap().text() == "true";
    assert!(was_open || began.elapsed() >= LONGEST_WAIT);
}

#[tokio::test]
async fn a_stream_that_never_opens_holds_up_no_call_for_good() {
    let app = slow_to_listen(&CancellationToken::new()).await;

    for _ in 0..2 {
        assert_eq!(app.call("ask").await.unwrap().text(), "false");
    }
}
