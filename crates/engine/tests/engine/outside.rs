//! Programs that were written elsewhere. `cargo xtask test` installs them and runs these.

use crate::app::*;

fn stdio(OutsideCommand { command, args }: OutsideCommand) -> Value {
    json!({"cms": {"command": command, "args": args, "profile": "execute", "env": {"GREETING": "hello"}}})
}

fn call(id: &str, tool: &str, arguments: Value) -> ModelReply {
    ModelReply::calls(id, &format!("cms__{tool}"), arguments)
}

/// Approves any review, since these servers mark few tools as reads.
async fn run(app: &App, replies: ModelReply) -> Chat {
    app.model.push([replies, says("Done.")]);
    let chat = app.approved(&app.ask("Go").await).await;
    assert_eq!(chat.notices(), [&Notice::Stopped; 0]);
    chat
}

#[tokio::test]
#[ignore = "needs the programs in tests/outside"]
async fn everything_works_over_stdio_and_gets_none_of_our_keys() {
    let app = App::start(stdio(OutsideCommand::everything()), []).await;
    assert!(matches!(app.host.asked()[0], Consent::Command { .. }));

    let step = call("sum", "get-sum", json!({"a": 17, "b": 25})).and_calls("env", "cms__get-env", "{}");
    let chat = run(&app, step.and_calls("picture", "cms__get-tiny-image", "{}")).await;
    assert!(app.told("sum").contains("42"));
    assert!(app.told("env").contains("GREETING"));
    assert!(!app.told("env").contains(StandInModel::KEY) && !app.told("env").contains("CARGO_PKG"));
    assert!(app.told("picture").contains("[image/png, not included here]"));
    let shown = app.engine.call_detail(chat.id, "picture".into()).await.unwrap().result;
    assert!(shown.iter().any(|part| matches!(part, Shown::Picture { .. })));
    app.engine.close().await;
}

#[tokio::test]
#[ignore = "needs the programs in tests/outside"]
async fn everything_works_over_http() {
    let server = OutsideServer::everything().await;
    let app = App::start(json!({"cms": {"url": server.url(), "profile": "execute"}}), []).await;
    run(&app, call("a", "echo", json!({"message": "Grüße 日本"}))).await;
    assert!(app.told("a").contains("Grüße 日本"));
}

#[tokio::test]
#[ignore = "needs the programs in tests/outside"]
async fn the_filesystem_server_writes_only_after_a_review() {
    let folder = tempfile::tempdir().unwrap();
    let file = dunce::canonicalize(folder.path()).unwrap().join("note.txt");
    let write = call("a", "write_file", json!({"path": file, "content": "Checked."}));
    let replies = [write, call("b", "read_text_file", json!({"path": file})), says("Done.")];
    let app = App::start(stdio(OutsideCommand::filesystem(folder.path())), replies).await;

    let review = app.ask("Write").await;
    assert!(review.changes()[0].destructive && !file.exists());
    app.approved(&review).await;
    assert_eq!((std::fs::read_to_string(file).unwrap(), app.told("b")), ("Checked.".into(), "Checked.".into()));
    app.engine.close().await;
}

#[tokio::test]
#[ignore = "needs the programs in tests/outside"]
async fn fastmcp_signs_in_and_stays_signed_in() {
    let server = OutsideServer::fastmcp().await;
    let mut app = App::start(json!({"cms": {"url": server.url(), "profile": "execute"}}), []).await;
    app.engine.sign_in("cms".into()).await.unwrap();
    run(&app, call("a", "add_note", json!({"text": "Oil the hinge."}))).await;

    app.restart().await;
    run(&app, call("b", "list_notes", json!({}))).await;
    assert_eq!(app.told("b").matches("Oil the hinge.").count(), 1);
    assert_eq!(app.host.opened().len(), 1);
}

#[tokio::test]
#[ignore = "needs the programs in tests/outside"]
async fn aimock_streams_a_tool_call_as_azure_and_as_openai() {
    let fixtures = json!({"fixtures": [
        {"match": {"userMessage": "weather", "hasToolResult": true}, "response": {"content": "Sunny in Paris."}},
        {"match": {"userMessage": "weather"}, "response": {"toolCalls": [{"name": "cms__weather", "arguments": {"city": "Paris"}}]}},
    ]});
    let mock = OutsideServer::aimock(&fixtures, "mock-key").await;
    for (provider, endpoint) in [(ProviderKind::Azure, mock.origin()), (ProviderKind::OpenAi, mock.url())] {
        let service = serve([StandInTool::reads("weather")]).await;
        let app = App::start(cms(&service, "observe"), []).await;
        let form = ModelForm::new(provider, endpoint, "any");
        let refused = app.engine.try_model(None, form.clone(), Some("wrong".into())).await.unwrap();
        assert!(refused.problem().unwrap().message.contains("key"));

        app.engine.save_model(None, form, Some("mock-key".into())).await.unwrap();
        assert_eq!(app.ask("The weather?").await.answer(), "Sunny in Paris.");
        assert_eq!(service.calls()[0].arguments, json!({"city": "Paris"}));
    }
}
