//! A plain MCP server with 39 reads and one write, over HTTP or as a program.

use std::io::stdin;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::model::serve;

pub const AS_PROGRAM: &str = "--serve-stdio";
pub const TOOLS: usize = 40;

#[derive(Default)]
pub struct Service {
    pub calls: usize,
    note: Value,
}

fn tool(name: &str, reads: bool, extra: &str) -> Value {
    let described = |kind| json!({ "type": kind, "description": "What the record is looked up by, as people see it." });
    json!({
        "name": name,
        "description": "Works on one record of the content system, found by its id, and gives all of its fields.",
        "inputSchema": {
            "type": "object",
            "properties": { "id": described("string"), "bytes": described("integer"), extra: described("string") },
            "required": ["id"],
        },
        "annotations": { "readOnlyHint": reads },
    })
}

/// The name of the read with this number.
pub fn read(number: usize) -> String {
    format!("get_item_{}", number % (TOOLS - 2))
}

impl Service {
    pub async fn start() -> (String, Arc<Mutex<Self>>) {
        async fn answer(State(service): State<Arc<Mutex<Service>>>, Json(request): Json<Value>) -> Response {
            match service.lock().unwrap().answer(&request) {
                Some(answer) => Json(answer).into_response(),
                None => StatusCode::ACCEPTED.into_response(),
            }
        }
        let service = Arc::<Mutex<Self>>::default();
        (serve(Router::new().route("/mcp", post(answer)).with_state(service.clone())).await + "/mcp", service)
    }

    fn answer(&mut self, request: &Value) -> Option<Value> {
        let (id, params) = (request.get("id")?, &request["params"]);
        let result = match request["method"].as_str()? {
            "initialize" => json!({
                "protocolVersion": params["protocolVersion"],
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "bench", "version": "1" },
            }),
            "tools/list" => {
                let reads = (0..TOOLS - 2).map(|number| tool(&read(number), true, "language"));
                let notes = [tool("get_note", true, "language"), tool("update_note", false, "text")];
                json!({ "tools": reads.chain(notes).collect::<Value>() })
            }
            "tools/call" => json!({ "content": [{ "type": "text", "text": self.call(params).to_string() }] }),
            _ => return Some(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "Unknown" } })),
        };
        Some(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
    }

    fn call(&mut self, params: &Value) -> Value {
        self.calls += 1;
        let Value::Object(arguments) = &params["arguments"] else { panic!("{params} has no arguments") };
        if let Some(text) = arguments.get("text") {
            self.note = text.clone();
        }
        let bytes = arguments.get("bytes").and_then(Value::as_u64).unwrap_or(0) as usize;
        json!({ "id": arguments["id"], "text": self.note, "body": "Ten bytes ".repeat(bytes / 10) })
    }
}

pub fn serve_stdio() {
    let mut service = Service::default();
    for line in stdin().lines() {
        if let Some(answer) = service.answer(&serde_json::from_str(&line.unwrap()).unwrap()) {
            println!("{answer}");
        }
    }
}
