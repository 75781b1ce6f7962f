use super::*;

async fn queued(app: &App, record: RecordId, values: Value) -> ChangeView {
    let chat = app.approved(&app.edit(record, values).await).await;
    assert_eq!((states(&chat), &chat.turn), (vec![Queued], &Turn::Idle));
    chat.changes().remove(0)
}

async fn back_online(app: &App, orders: &Orders) {
    orders.service.go_online();
    app.engine.send_outbox().await.unwrap();
}

#[tokio::test]
async fn changes_made_with_no_signal_survive_restarts_and_go_out_once_in_order() {
    let (mut app, orders) = start().await;
    let (one, two) = (app.look_up("1").await, app.look_up("2").await);
    orders.service.go_offline().await;
    app.restart().await;

    queued(&app, one, json!({"notes": "First", "due": "2027-03-01T14:00:00+01:00"})).await;
    queued(&app, two, json!({"status": "done"})).await;
    app.restart().await;
    let last = queued(&app, one, json!({"notes": "Second"})).await;
    assert_eq!(edits(&last), ["notes: First → Second"]);
    assert!(app.engine.open_record(one).await.unwrap().summary.waiting);
    orders.set("1", "crew", "South");

    orders.service.go_online();
    app.restart().await;
    app.until_state(last.id, Verified).await;
    app.restart().await;
    let order: Vec<_> = orders.writes().iter().map(|it| (it["id"].clone(), it["notes"].clone())).collect();
    assert_eq!(json!(order), json!([["1", "First"], ["2", null], ["1", "Second"]]));
    assert_eq!((orders.get("1", "crew"), app.engine.outbox().await.unwrap()), (json!("South"), vec![]));
}

#[tokio::test]
async fn a_stale_change_holds_up_only_its_own_record_and_needs_no_conversation() {
    let (app, orders) = start().await;
    let (one, two) = (app.look_up("1").await, app.look_up("2").await);
    orders.service.go_offline().await;
    let clash = queued(&app, one, json!({"status": "done"})).await;
    let behind = queued(&app, one, json!({"notes": "Done"})).await;
    let other = queued(&app, two, json!({"status": "done"})).await;
    for conversation in app.engine.list_conversations().await.unwrap() {
        app.delete(conversation.id).await;
    }
    orders.set("1", "status", "cancelled");

    back_online(&app, &orders).await;
    app.until_state(other.id, Verified).await;
    assert_eq!((app.recorded(clash.id).await.state, app.recorded(behind.id).await.state), (Stale, Queued));
    assert_eq!(orders.writes().len(), 1);

    app.engine.review_again(clash.id).await.unwrap();
    app.engine.approve_change(clash.id).await.unwrap();
    app.until_state(behind.id, Verified).await;
    assert_eq!(orders.writes()[1..], [json!({"id": "1", "status": "done"}), json!({"id": "1", "notes": "Done"})]);
}

#[tokio::test]
async fn the_turn_goes_on_and_neither_stop_nor_a_new_message_takes_a_change_out() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"}), json!({"id": "2", "status": "done"})]).await;
    orders.service.go_offline().await;
    let chat = app.approved(&review).await;
    assert_eq!((states(&chat), chat.answer()), (vec![Queued, Queued], "So."));
    assert!(app.told("update_order0").starts_with("Not sent yet."));

    app.model.push([step(UPDATE, [json!({"id": "1", "status": "done"})])]);
    assert!(app.reply(chat.id, "Again").await.changes()[2].may_repeat);
    assert_eq!(states(&app.stopped(chat.id).await), [Queued, Queued, Cancelled]);

    app.engine.drop_change(chat.changes()[0].id).await.unwrap();
    back_online(&app, &orders).await;
    app.until_state(chat.changes()[1].id, Verified).await;
    assert_eq!(orders.writes(), [json!({"id": "2", "status": "done"})]);
    assert!(app.engine.drop_change(chat.changes()[1].id).await.is_err());
}

#[tokio::test]
async fn a_read_before_sending_that_fails_or_hangs_queues_the_change() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"})]).await;
    (0..3).for_each(|_| orders.service.fail_next(GET, Mishap::Refuse(503)));
    app.approve(&review).await;
    app.until_state(review.changes()[0].id, Verified).await;
    assert!(app.recorded(review.changes()[0].id).await.queued_at.is_some());
    app.until_chat(review.id, |chat| chat.turn == Turn::Idle).await;

    let review = app.review([json!({"id": "2", "status": "done"})]).await;
    orders.service.hold(GET);
    assert_eq!((states(&app.approved(&review).await), orders.writes().len()), (vec![Queued], 1));
    orders.service.release(GET);
    app.until_state(review.changes()[0].id, Verified).await;
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn a_change_waits_behind_an_unknown_one_to_its_record_until_the_person_has_seen_that() {
    let (app, orders) = start().await;
    let record = app.look_up("1").await;
    orders.service.fail_next(UPDATE, Mishap::Refuse(504));
    let lost = app.changed([json!({"id": "1", "status": "done"})]).await.remove(0);
    orders.service.go_offline().await;
    let later = queued(&app, record, json!({"status": "cancelled"})).await;
    assert!(later.may_repeat);

    back_online(&app, &orders).await;
    app.until(|screen| screen.changes[&later.id].call.change.as_ref().unwrap().reason.is_some()).await;
    assert_eq!(orders.writes().len(), 1);
    app.engine.dismiss(lost.id).await.unwrap();
    app.until_state(later.id, Verified).await;
}

#[tokio::test]
async fn under_another_key_or_address_nothing_is_sent_and_saved_records_are_gone() {
    let orders = Orders::start().await;
    let entry =
        |url: String, key: &str| json!({"cms": {"url": url, "profile": "execute", "headers": {"X-Api-Key": key}}});
    let mut app = App::start(entry(orders.service.url(), "one"), []).await;
    let record = app.look_up("1").await;
    orders.service.go_offline().await;
    let change = queued(&app, record, json!({"status": "done"})).await;

    let elsewhere = Orders::start().await;
    for connections in [entry(elsewhere.service.url(), "one"), entry(orders.service.url(), "two")] {
        app.engine.close().await;
        let is_back = connections["cms"]["url"] == orders.service.url();
        is_back.then(|| orders.service.go_online());
        app.write("mcp.json", json!({"mcpServers": connections}));
        app.restart().await;
        app.engine.send_outbox().await.unwrap();
        while app.recorded(change.id).await.reason.is_none() {
            app.until(|screen| screen.changes.contains_key(&change.id)).await;
        }
        assert_eq!(app.engine.list_records().await.unwrap(), []);
    }
    app.engine.close().await;
    assert_eq!((orders.writes(), elsewhere.writes()), (vec![], vec![]));
}

#[tokio::test]
async fn a_denial_in_the_outbox_ends_the_rest_of_its_review() {
    let denial = json!({"error": {"code": "execution_blocked_confidence", "gate": "confidence", "message": "Too low"}});
    let service = serve([StandInTool::new("execute_decision").answer(ToolAnswer::Error(denial.to_string()))]).await;
    let connections = json!({"cms": {"url": service.url(), "profile": "execute", "preset": "algenta"}});
    let both = step("execute_decision", [json!({"decision_id": "a"}), json!({"decision_id": "b"})]);
    let app = App::start(connections, [both, says("So.")]).await;
    let review = app.ask("Go").await;
    service.go_offline().await;
    app.engine.test_connection("cms".into()).await.unwrap();
    assert_eq!(states(&app.approved(&review).await), [Queued, Queued]);

    service.go_online();
    app.until_chat(review.id, |chat| states(chat) == [Denied, Cancelled]).await;
    app.engine.close().await;
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn a_change_that_could_not_be_read_back_is_checked_later_and_never_called_a_mismatch() {
    let (app, orders) = start().await;
    for (id, notes, state) in [("1", "Mine", Verified), ("2", "Theirs", Sent)] {
        orders.on_write(|order, _| (*order = "garble".into(), ToolAnswer::Text("Saved".into())).1);
        let change = app.changed([json!({"id": id, "notes": "Mine"})]).await.remove(0);
        assert_eq!(change.state, Sent);

        orders.data.lock().unwrap()[id] = json!({"id": id, "notes": notes});
        app.until(|screen| screen.changes[&change.id].call.change.as_ref().unwrap().reason != change.reason).await;
        assert_eq!(app.recorded(change.id).await.state, state);
    }
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn a_change_that_was_accepted_as_the_signal_went_shows_in_the_saved_copy() {
    let (app, orders) = start().await;
    let record = app.look_up("1").await;
    orders.on_write(|order, _| (*order = "garble".into(), ToolAnswer::Text("Saved".into())).1);
    assert_eq!(states(&app.approved(&app.edit(record, json!({"status": "done"})).await).await), [Sent]);

    let fields = app.engine.open_record(record).await.unwrap().fields;
    assert_eq!(fields.iter().find(|it| it.name == "status").unwrap().value, Shown::Text { text: "done".into() });
}

#[tokio::test]
async fn a_record_that_gets_no_answer_does_not_hold_up_the_others() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"}), json!({"id": "2", "status": "done"})]).await;
    let order = std::mem::replace(&mut orders.data.lock().unwrap()["1"], "garble".into());
    app.approve(&review).await;
    app.until_state(review.changes()[1].id, Verified).await;
    assert_eq!(app.recorded(review.changes()[0].id).await.state, Queued);

    orders.data.lock().unwrap()["1"] = order;
    app.until_state(review.changes()[0].id, Verified).await;
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn a_change_that_came_back_after_its_turn_had_moved_on_is_still_sent() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"})]).await;
    let id = review.changes()[0].id;
    orders.service.hold(UPDATE);
    orders.service.fail_next(UPDATE, Mishap::Refuse(401));
    app.approve(&review).await;
    app.until_state(id, Sending).await;
    app.delete(review.id).await;
    orders.service.release(UPDATE);
    app.until_state(id, Proposed).await;

    app.engine.test_connection("cms".into()).await.unwrap();
    app.engine.approve_change(id).await.unwrap();
    app.until_state(id, Verified).await;
}

#[tokio::test]
async fn a_row_does_not_overtake_a_lost_one_of_its_review_to_the_same_record() {
    let (app, orders) = start().await;
    orders.service.fail_next(UPDATE, Mishap::Refuse(504));
    let rows = [
        json!({"id": "1", "status": "done"}),
        json!({"id": "1", "notes": "Done"}),
        json!({"id": "2", "notes": "Done"}),
    ];
    let review = app.review(rows).await;
    app.approve(&review).await;
    let chat = app.until_chat(review.id, |chat| chat.turn == Turn::Idle).await;
    assert_eq!((states(&chat), orders.writes().len()), (vec![Unknown, Queued, Verified], 2));
}
