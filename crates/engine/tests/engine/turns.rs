use crate::app::*;

#[tokio::test]
async fn with_no_connection_it_is_a_plain_chat_with_history() {
    let app = App::start(json!({}), [says("**Grüße** 日本"), says("Again.")]).await;
    let chat = app.ask("Hello").await;
    let ItemBody::Answer { blocks, .. } = &chat.items[1].body else { panic!() };
    assert!(blocks[0].contains("<strong>Grüße</strong> 日本"));

    app.reply(chat.id, "More").await;
    let request = app.last_request();
    assert_eq!(request.roles(), ["system", "user", "assistant", "user"]);
    assert_eq!(request.texts("assistant"), ["**Grüße** 日本"]);
    assert_eq!(request.body.get("tools"), None);
}

#[tokio::test]
async fn an_answer_shows_as_it_streams_and_can_be_opened_midway() {
    let reply = says("One.").hold().and_says("\n\nTwo").hold().and_says(" and three.");
    let app = App::start(json!({}), [reply]).await;
    let id = app.begin("Count").await;
    app.until_chat(id, |chat| chat.answers() == [("One.", AnswerState::Streaming)]).await;
    app.model.release();
    let live = app.until_chat(id, |chat| chat.answer() == "One.\n\nTwo").await;
    assert_eq!(app.stored(id).await, live);

    app.model.release();
    assert_eq!(app.rest(id).await.answers(), [("One.\n\nTwo and three.", AnswerState::Complete)]);
}

#[tokio::test]
async fn stop_keeps_what_was_said_and_the_conversation_goes_on() {
    let app = App::start(json!({}), [says("Step 1").hold().and_says(" never"), says("Fine.")]).await;
    let id = app.begin("Go").await;
    app.until_chat(id, |chat| chat.answers() == [("Step 1", AnswerState::Streaming)]).await;
    assert!(app.engine.send(Some(id), "Too soon".into(), vec![]).await.is_err());

    let chat = app.stopped(id).await;
    assert_eq!((chat.answers(), chat.notices()), (vec![("Step 1", AnswerState::Incomplete)], vec![&Notice::Stopped]));
    assert_eq!(app.reply(id, "Carry on").await.answer(), "Fine.");
    assert_eq!(app.last_request().texts("assistant"), ["Step 1"]);
}

#[tokio::test]
async fn conversations_run_side_by_side() {
    let app = App::start(json!({}), [ModelReply::empty().hold().and_says("Slow."), says("Quick.")]).await;
    let slow = app.begin("First").await;
    app.model.arrived(1).await;

    assert_eq!(app.ask("Second").await.answer(), "Quick.");
    assert_eq!(app.last_request().texts("user"), ["Second"]);
    app.model.release();
    assert_eq!(app.rest(slow).await.answer(), "Slow.");
}

#[tokio::test]
async fn a_cut_answer_is_kept_as_incomplete_and_its_half_call_never_runs() {
    let service = serve([StandInTool::reads("find")]).await;
    let cut = says("Step 1: close the").and_calls("a", "cms__find", "{}").cut();
    let app = App::start(cms(&service, "observe"), [cut, says("Whole.")]).await;

    let chat = app.ask("How?").await;
    assert_eq!(chat.answers(), [("Step 1: close the", AnswerState::Incomplete)]);
    assert_eq!(chat.problem().remedy, Some(Remedy::TryAgain));
    assert_eq!(app.gone_on(chat.id).await.answer(), "Whole.");
    assert_eq!(app.last_request().roles(), ["system", "user"]);
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_blocked_prompt_is_never_sent_again() {
    let app = App::start(json!({}), [ModelReply::error(400, "content_filter", "Filtered"), says("Hi.")]).await;
    let chat = app.ask("Blocked words").await;
    assert!(chat.problem().message.contains("filter"), "{chat:?}");

    app.gone_on(chat.id).await;
    assert_eq!(app.reply(chat.id, "Hello").await.answer(), "Hi.");
    assert_eq!(app.model.requests().len(), 2);
    assert_eq!(app.last_request().texts("user"), ["Hello"]);
}

#[tokio::test]
async fn the_wait_that_a_provider_asks_for_is_shown_and_can_be_stopped() {
    let busy = ModelReply::error(429, "rate_limit_exceeded", "Slow down").header("retry-after", 100);
    let app = App::start(json!({}), [busy]).await;
    let before = Timestamp::now();
    let id = app.begin("Hello").await;

    let chat = app.until_chat(id, |chat| matches!(chat.turn, Turn::Retrying { .. })).await;
    assert!(matches!(chat.turn, Turn::Retrying { until, .. } if until.0 >= before.0 + 100_000));
    assert_eq!(app.stopped(id).await.notices(), [&Notice::Stopped]);
    assert_eq!(app.model.requests().len(), 1);
}

#[tokio::test]
async fn the_step_limit_offers_to_go_on() {
    let service = serve([StandInTool::reads("find")]).await;
    let steps = [calls("a", "find"), calls("a", "find"), calls("a", "find"), says("Found.")];
    let mut app = App::start(cms(&service, "observe"), steps).await;
    app.write("docket.toml", "[limits]\nsteps = 2\n");
    app.restart().await;

    let chat = app.ask("Look").await;
    assert_eq!((chat.notices(), service.calls().len()), (vec![&Notice::StepLimit { steps: 2 }], 2));
    let chat = app.gone_on(chat.id).await;
    assert_eq!((chat.answer(), chat.states()), ("Found.", vec![CallState::Done; 3]));
}

#[tokio::test]
async fn a_refusal_that_names_no_size_gets_old_turns_summarised_but_not_what_they_changed() {
    let service = serve([StandInTool::writes("rename")]).await;
    let replies = [calls("a", "rename"), says("Renamed."), says("Notes."), says("Hi.")];
    let model = StandInModel::start(replies).with_body_limit(30_000);
    let files = [("mcp.json", json!({"mcpServers": cms(&service, "execute")}).to_string()), (".env", model.env_file())];
    let app = App::with_files(model, &files).await;
    app.engine.connections_settled().await;
    let chat = app.approved(&app.ask(&"old ".repeat(5_000)).await).await;

    let chat = app.reply(chat.id, &"new ".repeat(5_000)).await;
    assert_eq!(chat.answer(), "Hi.");
    assert!(matches!(chat.notices()[..], [Notice::Summary { complete: true, .. }]));
    assert_eq!(app.last_request().roles(), ["system", "user", "assistant", "user"]);
    assert!(app.last_request().system().contains("1 × Sent.\n- cms__rename \"{}\""));
}

#[tokio::test]
async fn conversations_are_named_renamed_and_deleted() {
    let app = App::start(json!({}), [says("One."), ModelReply::empty().hold()]).await;
    let first = app.ask(&format!("\n  Which   pages {}\nSecond line", "are long ".repeat(20))).await.id;
    let second = app.begin("Running").await;
    let titles = async || -> Vec<String> {
        app.engine.list_conversations().await.unwrap().into_iter().map(|it| it.title).collect()
    };
    assert_eq!(titles().await, ["Running", "Which pages are long are long are long are long are long…"]);

    app.engine.rename_conversation(first, " Long pages ".into()).await.unwrap();
    assert!(app.engine.rename_conversation(first, " ".into()).await.is_err());
    app.delete(second).await;
    assert_eq!(titles().await, ["Long pages"]);
    assert!(app.engine.open_conversation(second).await.is_err());
}

#[tokio::test]
async fn a_message_that_cannot_be_sent_stays_in_the_draft() {
    let app = App::with_files(StandInModel::start([]), &[]).await;
    app.engine.save_draft(None, "Hello".into()).await.unwrap();

    let problem = app.engine.send(None, "Hello".into(), vec![]).await.unwrap_err();
    assert_eq!(problem.remedy, Some(Remedy::ModelSettings));
    assert!(app.engine.send(None, "x".repeat(500_001), vec![]).await.unwrap_err().message.contains("longer than"));
    assert_eq!(app.engine.draft(None).await.unwrap(), "Hello");
    assert_eq!(app.engine.list_conversations().await.unwrap(), []);
}

#[tokio::test]
async fn a_long_conversation_opens_on_its_latest_whole_turns() {
    let app = App::start(json!({}), (0..30).map(|turn| says(&format!("Answer {turn}")))).await;
    let id = app.ask("Question 0").await.id;
    for turn in 1..30 {
        app.reply(id, &format!("Question {turn}")).await;
    }
    let latest = app.engine.open_conversation(id).await.unwrap();
    let earlier = app.engine.earlier_turns(id, latest.earlier.unwrap()).await.unwrap();
    assert!(matches!(&latest.items[0].body, ItemBody::Message { text, .. } if text == "Question 5"));
    assert_eq!((earlier.items.len(), latest.items.len(), earlier.earlier), (10, 50, None));
}
