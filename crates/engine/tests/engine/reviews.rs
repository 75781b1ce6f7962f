use crate::app::*;

async fn proposing(service: &StandInService, more: impl IntoIterator<Item = ModelReply>) -> (App, Chat) {
    let publish = ModelReply::calls("a", "cms__publish", json!({"itemId": "7", "fields": {"Title": "New"}}));
    let app = App::start(cms(service, "execute"), [publish].into_iter().chain(more)).await;
    let chat = app.ask("Publish").await;
    assert_eq!((&chat.turn, chat.states()), (&Turn::Waiting, vec![CallState::InReview]));
    assert!(service.calls().is_empty());
    (app, chat)
}

fn three_writes() -> ModelReply {
    (1..=3).fold(ModelReply::empty(), |reply, n| reply.and_calls(&format!("w{n}"), "cms__publish", json!({"n": n})))
}

fn numbers(service: &StandInService) -> Vec<Value> {
    service.calls().into_iter().map(|call| call.arguments["n"].clone()).collect()
}

#[tokio::test]
async fn a_write_is_shown_as_fields_and_sent_as_shown_once_approved() {
    let service = serve([StandInTool::writes("publish").text("Version 2")]).await;
    let (app, chat) = proposing(&service, [says("Published.")]).await;
    let labels: Vec<_> = chat.changes()[0].fields.iter().map(|field| field.label.clone()).collect();
    assert_eq!(labels, ["Item ID", "Fields"]);

    let chat = app.approved(&chat).await;
    assert_eq!((chat.changes()[0].state, chat.answer()), (ChangeState::Sent, "Published."));
    let sent: Vec<_> = service.calls().into_iter().map(|call| call.arguments).collect();
    assert_eq!(sent, [json!({"itemId": "7", "fields": {"Title": "New"}})]);
    assert_eq!(app.told("a"), "Sent.\nVersion 2");
}

#[tokio::test]
async fn unticked_rows_are_declined_with_a_reason_and_the_rest_go_in_order() {
    let service = serve([StandInTool::writes("publish")]).await;
    let app = App::start(cms(&service, "execute"), [three_writes(), says("Two of three.")]).await;
    let chat = app.ask("Publish").await;
    let ids: Vec<_> = chat.changes().iter().map(|change| change.id).collect();

    app.engine.decide(chat.id, vec![ids[2], ids[0]], vec![ids[1]], Some("Old news".into())).await.unwrap();
    assert_eq!(app.rest(chat.id).await.states(), [CallState::Done, CallState::Declined, CallState::Done]);
    assert_eq!(numbers(&service), [1, 3]);
    assert_eq!(app.told("w2"), "Not sent. The person declined it, and said:\nOld news");
}

#[tokio::test]
async fn an_approval_is_spent_on_one_call() {
    let service = serve([StandInTool::writes("publish")]).await;
    let (mut app, review) = proposing(&service, [says("Done."), says("Welcome."), calls("a", "publish")]).await;
    tokio::join!(app.approve(&review), app.approve(&review));
    app.rest(review.id).await;
    app.reply(review.id, "thanks").await;
    app.restart().await;
    app.reply(review.id, "hello").await;

    assert_eq!(app.approved(&review).await.states(), [CallState::Done, CallState::InReview]);
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn a_new_message_stop_or_a_delete_cancels_a_review_for_good() {
    let service = serve([StandInTool::writes("publish")]).await;
    let (app, review) = proposing(&service, [says("Fine.")]).await;
    app.reply(review.id, "Never mind").await;
    assert_eq!(app.told("a"), "Not sent. It was cancelled before it left.");
    assert_eq!(app.approved(&review).await.changes()[0].state, ChangeState::Cancelled);

    let (app, review) = proposing(&service, []).await;
    app.stopped(review.id).await;
    assert_eq!(app.approved(&review).await.changes()[0].state, ChangeState::Cancelled);

    let (app, review) = proposing(&service, []).await;
    app.delete(review.id).await;
    app.approve(&review).await;
    app.engine.close().await;
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_write_with_no_usable_answer_is_unknown_and_never_repeated() {
    for era in [Era::Sessions, Era::Stateless] {
        for mishap in [Mishap::DropConnection, Mishap::CutStream, Mishap::ServerError, Mishap::Garble] {
            let tools = [StandInTool::writes("publish"), StandInTool::reads("find")];
            let service = StandInService::builder().era(era).tools(tools).start().await;
            service.fail_next("publish", mishap.clone());
            let (app, review) = proposing(&service, [calls("b", "find"), says("Unsure.")]).await;

            assert_eq!(app.approved(&review).await.states(), [CallState::Unknown, CallState::Done], "{mishap:?}");
            assert!(app.told("a").starts_with("Outcome unknown."));
            assert_eq!(service.calls_to("publish").len(), 1);
        }
    }
}

#[tokio::test]
async fn only_an_error_that_proves_a_refusal_counts_as_failed() {
    let rpc = |code| ToolAnswer::Rpc { code, message: "No".into() };
    let cases = [
        (ToolAnswer::Error("No".into()), ChangeState::Failed),
        (rpc(-32602), ChangeState::Failed),
        (rpc(-32603), ChangeState::Unknown),
    ];
    for (answer, state) in cases {
        let service = serve([StandInTool::writes("publish").answer(answer)]).await;
        let (app, review) = proposing(&service, [says("Oh.")]).await;
        let change = app.approved(&review).await.changes().remove(0);
        assert_eq!((change.state, change.reason.as_deref(), service.calls().len()), (state, Some("No"), 1));
    }
}

#[tokio::test]
async fn stop_cancels_what_has_not_left_and_still_records_what_has() {
    let service = serve([StandInTool::writes("publish")]).await;
    service.hold("publish");
    let app = App::start(cms(&service, "execute"), [three_writes(), says("Hi.")]).await;
    let review = app.ask("Publish").await;
    app.approve(&review).await;
    service.wait_for_calls(1).await;

    assert_eq!(app.stopped(review.id).await.states(), [CallState::Running, CallState::Stopped, CallState::Stopped]);
    service.release("publish");
    app.until_chat(review.id, |chat| chat.changes()[0].state == ChangeState::Sent).await;
    app.reply(review.id, "hello").await;
    assert!(app.told("w1").starts_with("Sent."));
    assert_eq!(numbers(&service), [1]);
}

#[tokio::test]
async fn writes_from_two_conversations_go_one_at_a_time() {
    let service = serve([StandInTool::writes("publish"), StandInTool::reads("find")]).await;
    service.hold("publish");
    let write = |n| ModelReply::calls("a", "cms__publish", json!({"n": n}));
    let replies = [write(1), write(2), calls("a", "find"), says("Found."), says("Done."), says("Done.")];
    let app = App::start(cms(&service, "execute"), replies).await;
    let (first, second) = (app.ask("One").await, app.ask("Two").await);
    app.approve(&first).await;
    service.wait_for_calls(1).await;
    app.approve(&second).await;

    assert_eq!(app.ask("A read is not held up").await.answer(), "Found.");
    assert_eq!(app.stored(second.id).await.changes()[0].state, ChangeState::Approved);
    service.release("publish");
    app.rest(second.id).await;
    assert_eq!(numbers(&service), [json!(1), Value::Null, json!(2)]);
}

#[tokio::test]
async fn a_review_can_be_answered_while_the_reads_beside_it_still_run() {
    let service = serve([StandInTool::writes("publish"), StandInTool::reads("find")]).await;
    service.hold("find");
    let step = calls("a", "find").and_calls("b", "cms__publish", "{}");
    let app = App::start(cms(&service, "execute"), [step, says("Both.")]).await;
    let id = app.begin("Go").await;
    app.approve(&app.until_chat(id, |chat| !chat.changes().is_empty()).await).await;

    service.release("find");
    assert_eq!(app.rest(id).await.states(), [CallState::Done; 2]);
}

#[tokio::test]
async fn a_review_is_not_sent_to_an_address_that_it_was_not_made_for() {
    let (old, new) = (serve([StandInTool::writes("publish")]).await, serve([StandInTool::writes("publish")]).await);
    let (mut app, review) = proposing(&old, [says("Moved.")]).await;
    app.write("mcp.json", json!({"mcpServers": cms(&new, "execute")}));
    app.restart().await;

    assert_eq!(app.approved(&review).await.changes()[0].state, ChangeState::Failed);
    assert!(app.told("a").starts_with("Not sent.\nThe address of cms has changed"));
    assert_eq!((old.calls().len(), new.calls().len()), (0, 0));
}

#[tokio::test]
async fn a_review_waits_on_while_its_service_is_not_connected() {
    let service = serve([StandInTool::writes("publish")]).await;
    let (app, review) = proposing(&service, [says("Done.")]).await;
    app.engine.set_disabled("cms".into(), true).await.unwrap();
    let chat = app.approved(&review).await;
    assert_eq!(chat.turn, Turn::Waiting);
    assert!(chat.changes()[0].reason.as_ref().unwrap().contains("not connected"));

    app.engine.set_disabled("cms".into(), false).await.unwrap();
    assert_eq!(app.approved(&review).await.states(), [CallState::Done]);
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn a_scrubbed_argument_is_hidden_taken_out_and_named() {
    let schema = json!({"type": "object", "properties": {"id": {}, "force": {}}, "required": ["force"]});
    let service = serve([StandInTool::writes("publish").schema(schema)]).await;
    let connections = json!({"cms": {"url": service.url(), "profile": "execute", "scrub": ["force"]}});
    let forced = ModelReply::calls("a", "cms__publish", json!({"id": 1, "force": true}));
    let app = App::start(connections, [forced, says("Done.")]).await;

    let chat = app.approved(&app.ask("Force it").await).await;
    assert!(!app.last_request().body["tools"].to_string().contains("force"));
    assert_eq!(service.calls()[0].arguments, json!({"id": 1}));
    assert_eq!(chat.changes()[0].scrubbed, ["force"]);
    assert!(!app.engine.call_detail(chat.id, "a".into()).await.unwrap().raw_arguments.contains("force"));
}

#[tokio::test]
async fn approved_changes_wait_in_the_outbox_when_their_service_has_dropped() {
    let service = serve([StandInTool::writes("publish")]).await;
    let app = App::start(cms(&service, "execute"), [three_writes(), says("Done.")]).await;
    let review = app.ask("Publish").await;
    service.go_offline().await;
    app.engine.test_connection("cms".into()).await.unwrap();
    let chat = app.approved(&review).await;
    assert_eq!(chat.states(), [CallState::Queued; 3]);
    assert!(chat.calls().iter().all(|call| call.started_at.is_none()));

    service.go_online();
    app.until_chat(chat.id, |chat| chat.states() == [CallState::Done; 3]).await;
    assert_eq!(numbers(&service), [1, 2, 3]);
}

#[tokio::test]
async fn two_connections_to_one_kind_of_service_never_look_alike() {
    let service = serve([StandInTool::new("update_content")]).await;
    let entry = json!({"url": service.url(), "preset": "sitecore", "profile": "execute"});
    let step = ModelReply::calls("a", "marketer__update_content", "{}").and_calls("b", "staging__update_content", "{}");
    let app = App::start(json!({"marketer": entry, "staging": entry}), [step]).await;
    let services: Vec<_> = app.ask("Update").await.calls().into_iter().filter_map(|call| call.service).collect();
    assert_eq!(services, ["Sitecore", "Sitecore (staging)"]);
}
