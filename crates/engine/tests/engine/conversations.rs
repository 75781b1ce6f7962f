//! Branches, titles, shelves, deleting and exporting.

use crate::app::*;

async fn titles(app: &App) -> Vec<(String, Shelf)> {
    app.engine.list_conversations().await.unwrap().into_iter().map(|it| (it.title, it.shelf)).collect()
}

#[tokio::test]
async fn an_edit_and_a_second_try_are_branches_and_the_model_sees_only_the_one_shown() {
    let mut app = App::start(json!({}), ["A", "B", "C", "B again", "D", "E"].map(says)).await;
    let id = app.ask("One").await.id;
    app.reply(id, "Two").await;
    let first = app.reply(id, "Three").await;
    app.engine.save_draft(Some(id), "Half a thought".into()).await.unwrap();

    let retried = app.resent(id, first.messages()[1], None).await;
    assert_eq!((app.last_request().texts("user"), retried.answer()), (vec!["One", "Two"], "B again"));
    let edited = app.resent(id, retried.messages()[1], Some("Deux")).await;
    assert_eq!(app.last_request().texts("user"), ["One", "Deux"]);
    let starts = [&first, &retried, &edited].map(|chat| chat.messages()[1].id);
    assert_eq!((&edited.messages()[0].branches, &edited.messages()[1].branches), (&None, &Some(starts.to_vec())));
    assert_eq!(app.engine.draft(Some(id)).await.unwrap(), "Half a thought");

    assert_eq!(app.on_branch(id, starts[0]).await.answers(), first.answers());
    assert_eq!(app.model.requests().len(), 5);
    assert!(app.engine.resend(id, starts[2], None, true).await.is_err(), "it is not on the branch that is shown");
    app.restart().await;
    app.reply(id, "Four").await;
    assert_eq!(app.last_request().texts("user"), ["One", "Two", "Three", "Four"]);
}

#[tokio::test]
async fn no_branch_is_switched_or_made_while_a_turn_runs() {
    let app = App::start(json!({}), [says("A"), says("B").hold()]).await;
    let first = app.ask("One").await;
    app.engine.resend(first.id, first.items[0].id, Some("Uno".into()), false).await.unwrap();
    let running = app.until_chat(first.id, |chat| chat.answers() == [("B", AnswerState::Streaming)]).await;

    assert!(app.engine.show_branch(first.id, first.items[0].id).await.is_err());
    assert!(app.engine.resend(first.id, running.items[0].id, None, true).await.is_err());
    app.engine.show_branch(first.id, running.items[0].id).await.unwrap();
    assert_eq!(app.stopped(first.id).await.answer(), "B");
    assert_eq!(titles(&app).await[0].0, "Uno");
}

#[tokio::test]
async fn a_remote_agent_gets_a_message_again_only_after_a_warning() {
    let agent =
        StandInAgent::start(ProviderKind::ContainerAgent, [AgentReply::says("Closed."), AgentReply::says("Again.")]);
    let app = App::start(json!({}), []).await;
    app.pick(agent.form(), None).await;
    let chat = app.ask("Close WO-001").await;

    assert!(app.engine.turns_left(chat.id, chat.items[0].id).await.unwrap().remote);
    assert!(app.engine.resend(chat.id, chat.items[0].id, None, false).await.is_err());
    assert_eq!(app.resent(chat.id, &chat.items[0], None).await.answer(), "Again.");
    assert_eq!((app.on_branch(chat.id, chat.items[0].id).await.answer(), agent.requests().len()), ("Closed.", 2));
}

#[tokio::test]
async fn a_title_says_what_was_asked_for() {
    let cases = [
        ("Hi, could you please list the open orders?", "List the open orders"),
        ("Hello,\n\nwhich pages are long?", "which pages are long?"),
        ("Hello!", "Hello!"),
        (
            "We renamed SunVault to Solterra Home. Update every page of the site that names it.",
            "We renamed SunVault to Solterra Home",
        ),
    ];
    let app = App::start(json!({}), cases.map(|_| says("Yes."))).await;
    for (message, title) in cases {
        app.ask(message).await;
        assert_eq!(titles(&app).await[0].0, title);
    }
}

#[tokio::test]
async fn pins_and_the_archive_last_and_a_new_message_ends_archiving() {
    let mut app = App::start(json!({}), ["A", "B", "C", "D"].map(says)).await;
    let (pinned, archived) = (app.ask("One").await.id, app.ask("Two").await.id);
    app.engine.shelve_conversation(pinned, Shelf::Pinned).await.unwrap();
    app.engine.shelve_conversation(archived, Shelf::Archived).await.unwrap();
    app.restart().await;
    assert_eq!(titles(&app).await, [("Two".into(), Shelf::Archived), ("One".into(), Shelf::Pinned)]);

    app.reply(archived, "More").await;
    app.reply(pinned, "More").await;
    assert_eq!(titles(&app).await, [("One".into(), Shelf::Pinned), ("Two".into(), Shelf::Recent)]);
}

#[tokio::test]
async fn a_deleted_conversation_can_be_brought_back_and_is_then_in_no_file() {
    let mut app = App::start(json!({}), [says("Tamarind is sour."), says("Quince is hard."), says("Figs.")]).await;
    let (one, two) = (app.ask("About tamarind").await, app.ask("About quince").await);
    app.ask("About figs").await;
    let databases = app.data().databases();
    let is_on_disk = |word: &str| {
        let mut files = std::fs::read_dir(&databases).unwrap().flat_map(|it| std::fs::read(it.unwrap().path()));
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains(word))
    };

    app.engine.discard_conversation(one.id).await.unwrap();
    assert_eq!((titles(&app).await.len(), app.found("tamarind").await), (2, vec![]));
    assert!(app.engine.send(Some(one.id), "More".into(), vec![]).await.is_err());
    app.engine.bring_back_conversation(one.id).await.unwrap();
    // As a timer that fires late would.
    app.engine.delete_conversation(one.id).await.unwrap();
    assert_eq!((&app.stored(one.id).await, app.found("tamarind").await.len()), (&one, 3));

    for id in [one.id, two.id] {
        app.engine.discard_conversation(id).await.unwrap();
    }
    app.engine.delete_conversation(one.id).await.unwrap();
    assert!(!is_on_disk("amarind") && is_on_disk("uince"));
    app.restart().await;
    assert!(!is_on_disk("uince") && app.engine.bring_back_conversation(two.id).await.is_err());
    assert_eq!(app.found("figs").await.len(), 3);
}

#[tokio::test]
async fn markdown_holds_the_shown_branch_as_text_and_json_holds_all() {
    let service = serve([StandInTool::reads("find").text("Three pages.")]).await;
    let answer = "**Three** <img src=x> ![logo](https://evil.example/a.png)\n\n```\nopen";
    let look = ModelReply::calls("a", "cms__find", json!({"query": "long", "token": "s3cret"}));
    let connections = json!({"cms": {"url": service.url(), "scrub": ["token"]}});
    let app = App::start(connections, [says("None."), look, says(answer)]).await;
    let first = app.ask("Short pages?").await;
    app.resent(first.id, &first.items[0], Some("# <b>Long</b> pages?")).await;

    let (_, markdown) = app.engine.transcript(first.id, ConversationFormat::Markdown).unwrap();
    let page = docket_documents::render(&markdown).concat();
    assert!(page.contains("# &lt;b&gt;Long&lt;/b&gt; pages?") && page.contains("<strong>Three</strong>"), "{page}");
    assert!(markdown.contains("&lt;img src=x> \\![logo]") && markdown.ends_with("open\n```\n"), "{markdown}");
    assert!(markdown.contains("- Find (") && !markdown.contains("None."), "{markdown}");

    let (_, text) = app.engine.transcript(first.id, ConversationFormat::Json).unwrap();
    let file: Value = serde_json::from_str(&text).unwrap();
    let [short, _, long, step, last] = &file["entries"].as_array().unwrap()[..] else { panic!("{text}") };
    assert_eq!((&short["parent"], &long["parent"], &last["parent"]), (&Value::Null, &Value::Null, &step["id"]));
    assert_eq!(
        (&step["calls"][0]["arguments"], &step["calls"][0]["result"]),
        (&json!({"query": "long"}), &json!("Three pages."))
    );
    assert_eq!((&file["shown"], &last["text"]), (&last["id"], &json!(answer)));
    assert!(!text.contains("s3cret") && !markdown.contains("s3cret"));
}

#[tokio::test]
async fn no_export_has_a_scrubbed_argument_of_a_call_that_was_refused_or_stopped() {
    let find = StandInTool::reads("find").schema(json!({"type": "object", "required": ["query"]}));
    let service = serve([find]).await;
    service.hold("find");
    let step = ModelReply::calls("unfit", "cms__find", json!({"token": "s3cret"}))
        .and_calls("broken", "cms__find", r#"{"Token": "s3cret", "#)
        .and_calls("stopped", "cms__find", json!({"token": "s3cret", "query": "long"}));
    let mut app = App::start(json!({"cms": {"url": service.url(), "scrub": ["token"]}}), [step]).await;
    let id = app.begin("Look").await;
    service.wait_for_calls(1).await;
    let chat = app.stopped(id).await;
    assert_eq!(chat.states(), [CallState::Refused, CallState::Refused, CallState::Stopped]);
    app.write("mcp.json", json!({"mcpServers": {}}));
    app.restart().await;

    for format in [ConversationFormat::Json, ConversationFormat::Markdown] {
        let (_, text) = app.engine.transcript(id, format).unwrap();
        assert!(text.contains("long") && !text.contains("s3cret"), "{text}");
    }
    assert_eq!(app.engine.call_detail(id, "unfit".into()).await.unwrap().scrubbed, ["token"]);
}
