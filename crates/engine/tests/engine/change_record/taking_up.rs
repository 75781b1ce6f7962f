//! Reviews that are stopped, denied or asked for twice.

use super::*;

fn both() -> [Value; 2] {
    ["1", "2"].map(|id| json!({"id": id, "notes": "Mine"}))
}

/// The first change is sent, and the second is not.
async fn stopped_midway(app: &App, orders: &Orders) -> Chat {
    app.model.push([step(UPDATE, both())]);
    let review = app.ask("Change both").await;
    orders.service.hold(UPDATE);
    app.approve(&review).await;
    app.until_state(review.changes()[0].id, Sending).await;
    app.engine.stop(review.id).await.unwrap();
    orders.service.release(UPDATE);
    app.until_chat(review.id, |chat| states(chat) == [Verified, Cancelled]).await
}

#[tokio::test]
async fn a_review_that_was_stopped_is_finished_once_and_without_the_model() {
    let (app, orders) = start().await;
    let chat = stopped_midway(&app, &orders).await;
    let finish = async || app.engine.finish_review(chat.changes()[1].id, Some(chat.id)).await;

    let review = app.rest(finish().await.unwrap()).await;
    assert_eq!((states(&review), orders.writes().len()), (vec![Verified, Cancelled, Proposed], 1));
    assert!(finish().await.is_err());
    assert_eq!(states(&app.approved(&review).await), [Verified, Cancelled, Verified]);
    assert!(finish().await.is_err());
    assert_eq!((orders.writes(), app.model.requests().len()), (both().to_vec(), 1));
}

#[tokio::test]
async fn the_rest_of_a_review_spares_a_colleagues_edit_and_what_was_asked_for_again() {
    let (app, orders) = start().await;
    let chat = stopped_midway(&app, &orders).await;
    orders.set("2", "notes", "Theirs");
    let review = app.rest(app.engine.finish_review(chat.changes()[1].id, None).await.unwrap()).await;
    assert_eq!((states(&app.approved(&review).await), orders.get("2", "notes")), (vec![Stale], json!("Theirs")));

    let (app, orders) = start().await;
    let chat = stopped_midway(&app, &orders).await;
    app.changed([both()[1].clone()]).await;
    assert!(app.engine.finish_review(chat.changes()[1].id, None).await.is_err());
}

#[tokio::test]
async fn an_undo_can_be_stopped_while_it_reads() {
    let (app, orders) = start().await;
    let changes = vec![app.changed([both()[0].clone()]).await[0].id];
    let calls = orders.service.calls().len();
    orders.service.hold(GET);
    let stop = async {
        orders.service.wait_for_calls(calls + 1).await;
        app.engine.stop_undo().await.unwrap();
    };
    let (undone, ()) = tokio::join!(app.engine.undo(changes.clone(), None), stop);
    assert!(undone.unwrap_err().message.contains("You stopped"));
    assert_eq!(app.engine.changes_needing_person().await.unwrap(), []);

    orders.service.release(GET);
    assert_eq!(states(&app.rest(app.engine.undo(changes, None).await.unwrap()).await), [Proposed]);
}

#[tokio::test]
async fn an_undo_that_is_asked_for_twice_leaves_one_review() {
    let (app, _orders) = start().await;
    let ids: Vec<ChangeId> = app.changed(both()).await.iter().map(|it| it.id).collect();
    let first = app.engine.undo(ids.clone(), None).await.unwrap();
    assert_eq!(app.engine.undo(ids.clone(), None).await.unwrap(), first);
    assert_eq!(states(&app.rest(first).await), [Cancelled, Cancelled, Proposed, Proposed]);

    app.model.push([ModelReply::calls("u", "undo_changes", json!({"changes": ids}))]);
    assert_eq!(states(&app.ask("Undo both").await), [Proposed, Proposed]);
    assert_eq!((app.engine.changes_needing_person().await.unwrap().len(), app.rest(first).await.turn), (2, Turn::Idle));
}

#[tokio::test]
async fn a_write_is_not_shown_as_running_before_its_review() {
    let (app, orders) = start().await;
    orders.service.hold(GET);
    app.model.push([step(UPDATE, [both()[0].clone()])]);
    let id = app.begin("Change it").await;
    orders.service.wait_for_calls(1).await;
    assert_eq!(app.until_chat(id, |chat| !chat.calls().is_empty()).await.states(), [CallState::Preparing]);
    orders.service.release(GET);
    assert_eq!(app.rest(id).await.states(), [CallState::InReview]);
}

#[tokio::test]
async fn the_model_is_not_shown_changes_that_went_to_another_tenant() {
    let (mut app, _orders) = start().await;
    let change = app.changed([both()[0].clone()]).await[0].id;
    let other = Orders::start().await;
    app.write("mcp.json", json!({"mcpServers": cms(&other.service, "execute")}));
    app.restart().await;

    let look =
        ModelReply::calls("l", "list_changes", "{}").and_calls("u", "undo_changes", json!({"changes": [change]}));
    app.model.push([look, says("None.")]);
    app.ask("What was changed?").await;
    assert_eq!(app.told("l"), r#"{"reviews":[]}"#);
    assert!(!app.last_request().body.to_string().contains("Mill Lane"));
}

fn denial() -> Value {
    json!({"error": {"code": "execution_blocked_risk", "message": "Not this one.", "override_hint": "SESAME"}})
}

async fn governed() -> (App, Orders) {
    let orders = Orders::start().await;
    let connections = json!({"cms": {"url": orders.service.url(), "profile": "full", "preset": "algenta"}});
    (App::start(connections, []).await, orders)
}

#[tokio::test]
async fn a_denial_of_dockets_own_read_ends_the_turn() {
    let exact = json!({"tool": "cms__update_order", "records": [{"id": "1"}], "find": "Call", "replace": "Ring"});
    for first in [step(UPDATE, [both()[0].clone()]), ModelReply::calls("r", "replace_text", exact)] {
        let (app, orders) = governed().await;
        orders.data.lock().unwrap()["1"] = denial();
        app.model.push([first, says("It was denied.")]);
        let chat = app.ask("Change it").await;
        assert_eq!((chat.states(), &chat.turn, app.model.requests().len()), (vec![CallState::Denied], &Turn::Idle, 1));
        assert_eq!(chat.calls()[0].denial.as_ref().unwrap().override_hint.as_deref(), Some("SESAME"));

        app.reply(chat.id, "Why?").await;
        let body = app.last_request().body.to_string();
        assert!(body.contains("Not this one.") && !body.contains("SESAME") && orders.writes().is_empty());
    }
}

#[tokio::test]
async fn a_denial_of_the_read_before_or_after_sending_stops_the_rest() {
    let (app, orders) = governed().await;
    let review = app.review(both()).await;
    orders.data.lock().unwrap()["1"] = denial();
    assert_eq!(states(&app.approved(&review).await), [Denied, Cancelled]);
    assert_eq!((orders.writes().len(), app.model.requests().len()), (0, 1));
    assert!(app.engine.finish_review(review.changes()[1].id, None).await.is_err());

    let (app, orders) = governed().await;
    orders.on_write(|order, _| {
        *order = denial();
        ToolAnswer::Json(json!({"ok": true}))
    });
    let chat = app.approved(&app.review(both()).await).await;
    assert_eq!((states(&chat), orders.writes().len(), app.model.requests().len()), (vec![Sent, Cancelled], 1, 1));
    assert!(chat.problem().message.contains("Not this one."));
}
