//! Input with no end, while the system gives the program little memory.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Json;
use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::stream;

use crate::program::*;

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

/// With 256 MiB for all its data, stacks included, and so with a fixed number of threads.
pub async fn run_capped(cli: &Cli, arguments: &[&str]) -> Ran {
    let mut command = wrapped(&["sh", "-c", r#"ulimit -d 262144; exec "$0" "$@""#], &cli.command(arguments));
    ended(command.env("TOKIO_WORKER_THREADS", "2").spawn().unwrap()).await
}

#[derive(Clone)]
struct Flood {
    status: u16,
    media_type: &'static str,
    start: String,
    repeated: Bytes,
    times: usize,
}

fn endless(status: u16, media_type: &'static str, start: &str, unit: &str) -> Flood {
    let repeated = unit.repeat(65_536 / unit.len() + 1).into();
    Flood { status, media_type, start: start.into(), repeated, times: usize::MAX }
}

impl IntoResponse for Flood {
    fn into_response(self) -> Response {
        let chunks = [Bytes::from(self.start)].into_iter().chain(std::iter::repeat_n(self.repeated, self.times));
        let body = Body::from_stream(stream::iter(chunks.map(Ok::<_, Infallible>)));
        (StatusCode::from_u16(self.status).unwrap(), [("content-type", self.media_type)], body).into_response()
    }
}

async fn serve(router: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    origin
}

/// A workspace whose service answers `method` with the flood, and how often it has.
async fn flooded_at(method: &'static str, flood: Flood) -> (Cli, Arc<AtomicUsize>) {
    let floods = Arc::new(AtomicUsize::new(0));
    let counted = floods.clone();
    let receive = move |Json(message): Json<Value>| async move {
        let result = match message["method"].as_str().unwrap() {
            asked if asked == method => {
                counted.fetch_add(1, Ordering::Relaxed);
                return flood.into_response();
            }
            "initialize" => json!({
                "protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": {"name": "flood", "version": "1"},
            }),
            "tools/list" => json!({"tools": [{"name": "publish"}]}),
            "server/discover" => return StatusCode::BAD_REQUEST.into_response(),
            _ => return StatusCode::ACCEPTED.into_response(),
        };
        Json(json!({"jsonrpc": "2.0", "id": message["id"], "result": result})).into_response()
    };
    let origin = serve(axum::Router::new().route("/mcp", axum::routing::post(receive))).await;
    (publishing(json!({"url": origin + "/mcp", "profile": "execute"})).await, floods)
}

async fn publishing(connection: Value) -> Cli {
    let cli = Cli::new(&cms().await, [calls("a", "publish"), says("So.")]);
    cli.connect(json!({"cms": connection}));
    cli
}

/// Gives the change's state, and its reason.
async fn publish(cli: &Cli) -> String {
    let ran = run_capped(cli, &["ask", "--approve", "Publish"]).await;
    assert_eq!(ran.out, "So.\n", "{ran:?}");
    let changes: Value = serde_json::from_str(&cli.run(&["changes", "--json"]).await.out).unwrap();
    format!("{}: {}", changes[0]["state"].as_str().unwrap(), cli.last_request().result_of("a").unwrap())
}

#[tokio::test]
async fn a_write_whose_answer_is_too_much_is_unknown_and_sent_once() {
    let numbers = |media_type, start| Flood { times: 150, ..endless(200, media_type, start, "0,") };
    for (flood, words) in [
        (endless(200, JSON, r#"{"result":""#, "x"), "too large"),
        (endless(200, EVENTS, "data: ", "x"), "too large"),
        (endless(200, EVENTS, "", &format!("event: tick\ndata: {}\n\n", "x".repeat(8000))), "too large"),
        (numbers(JSON, r#"{"result":["#), "too large"),
        (Flood { times: 1, ..endless(200, JSON, r#"{"result":"#, "[") }, "cannot read"),
        (endless(500, JSON, "", "x"), "fault of its own"),
    ] {
        let (cli, floods) = flooded_at("tools/call", flood).await;

        let outcome = publish(&cli).await;

        assert!(outcome.starts_with("unknown") && outcome.contains(words), "{outcome}");
        assert_eq!(floods.load(Ordering::Relaxed), 1);
    }
}

#[tokio::test]
async fn a_programs_endless_line_is_unknown_and_its_noise_is_harmless() {
    let script = r#"
        while read -r line; do
          id=${line#*'"id":'}
          start='{"jsonrpc":"2.0","id":'${id%%,*}
          case $line in
            *'"server/discover"'*) echo "$start"',"error":{"code":-32601,"message":"No"}}' ;;
            *'"initialize"'*) echo "$start"',"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"sh","version":"1"}}}' ;;
            *'"tools/list"'*) echo "$start"',"result":{"tools":[{"name":"publish"}]}}' ;;
            *'"tools/call"'*) echo call >> calls; eval "$0" ;;
          esac
        done"#;
    for (on_call, state, words) in [
        (r#"printf %s "$start"',"result":"'; cat /dev/zero"#, "unknown", "too large"),
        (r#"head -c 300000000 /dev/zero >&2; echo "$start"',"result":{"content":[]}}'"#, "sent", "Sent."),
    ] {
        let cli = publishing(json!({"command": "sh", "args": ["server.sh"], "profile": "execute"})).await;
        cli.write("server.sh", script.replace(r#"eval "$0""#, on_call));

        let outcome = publish(&cli).await;

        assert!(outcome.starts_with(state) && outcome.contains(words), "{outcome}");
        assert_eq!(std::fs::read_to_string(cli.path("calls")).unwrap(), "call\n");
    }
}

#[tokio::test]
async fn an_endless_list_of_tools_or_sign_in_document_is_refused() {
    let (cli, _) = flooded_at("tools/list", endless(200, JSON, r#"{"result":{"tools":["#, r#"{"name":"a"},"#)).await;
    let ran = run_capped(&cli, &["tools"]).await;
    assert!(ran.err.contains("too large"), "{ran:?}");

    let refuse = axum::routing::post(async || (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")]));
    let origin = serve(axum::Router::new().route("/mcp", refuse).fallback(async || endless(200, JSON, "", " "))).await;
    cli.connect(json!({"cms": {"url": origin + "/mcp"}}));
    let ran = run_capped(&cli, &["tools"]).await;
    assert!(ran.err.contains("more than 1 MiB"), "{ran:?}");
}

#[tokio::test]
async fn a_models_or_an_agents_endless_answer_is_refused() {
    let call = json!({"index": 0, "function": {"name": "a", "arguments": "x".repeat(1000)}});
    let small_event = format!("data: {}\n\n", json!({"choices": [{"delta": {"tool_calls": [call]}}]}));
    let too_large = "larger than Docket accepts";
    for (provider, flood, words) in [
        ("openai", endless(200, EVENTS, "data: ", "x"), too_large),
        ("openai", endless(200, EVENTS, "", &small_event), too_large),
        ("openai", endless(200, JSON, "", " "), too_large),
        ("openai", endless(400, JSON, "", "x"), "refused"),
        ("container-agent", endless(200, EVENTS, "data: ", "x"), "may have done part of the work"),
    ] {
        let origin = serve(axum::Router::new().fallback(move || async move { flood })).await;
        let cli = publishing(json!({"url": origin, "disabled": true})).await;
        cli.write(".env", "");
        cli.write("docket.toml", format!("[models.a]\nprovider = '{provider}'\nendpoint = '{origin}'\nmodel = 'a'"));

        let ran = run_capped(&cli, &["ask", "Hello"]).await;

        assert!(ran.status == 1 && ran.err.contains(words), "{ran:?}");
    }
}

#[tokio::test]
async fn a_workspace_of_pipes_devices_and_thousands_of_files_is_refused_by_name() {
    let cli = Cli::new(&cms().await, []);
    for number in 0..2000 {
        std::fs::create_dir_all(cli.path(&format!("skills/{number}"))).unwrap();
        cli.write(&format!("skills/{number}/SKILL.md"), "Do it.");
        std::fs::create_dir_all(cli.path("recipes")).unwrap();
        cli.write(&format!("recipes/{number}.toml"), "");
    }
    let oddities = "rm mcp.json .env recipes/0.toml skills/0/SKILL.md; mkfifo mcp.json recipes/0.toml skills/0/SKILL.md
        ln -s /dev/zero .env; truncate -s 1G instructions.md";
    let made = std::process::Command::new("sh").args(["-ec", oddities]).current_dir(cli.path("")).status();
    assert!(made.unwrap().success());

    let ran = run_capped(&cli, &["ask", "Hello"]).await;

    assert_eq!(ran.status, 2, "{ran:?}");
    for words in
        ["mcp.json", ".env", "instructions.md", "recipes/0.toml", "skills/0/SKILL.md", "100 skills", "100 files"]
    {
        assert!(ran.err.contains(words), "{words}: {ran:?}");
    }
}
