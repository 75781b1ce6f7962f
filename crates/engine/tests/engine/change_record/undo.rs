use super::*;

async fn undo(app: &App, changes: &[ChangeView]) -> Result<Chat, Problem> {
    Ok(app.rest(app.engine.undo(changes.iter().map(|it| it.id).collect(), None).await?).await)
}

#[tokio::test]
async fn an_undo_outlives_its_conversation_and_writes_only_what_was_touched() {
    let (mut app, orders) = start().await;
    let chat = app.approved(&app.review([json!({"id": "1", "status": "done", "due": "2027-03-01"})]).await).await;
    app.delete(chat.id).await;
    app.restart().await;
    orders.set("1", "crew", "South");

    let (asked, review) = (app.model.requests().len(), undo(&app, &chat.changes()).await.unwrap());
    assert_eq!((states(&review), orders.writes().len()), (vec![Proposed], 1));
    let done = app.approved(&review).await;
    assert_eq!((states(&done), done.turn), (vec![Verified], Turn::Idle));
    assert_eq!(orders.writes()[1], json!({"id": "1", "status": "open", "due": null}));
    assert_eq!((app.recorded(chat.changes()[0].id).await.state, app.model.requests().len()), (Undone, asked));
    assert!(undo(&app, &chat.changes()).await.unwrap_err().message.contains("undone already"));
}

#[tokio::test]
async fn an_undo_brings_back_a_text_that_the_service_leaves_out_once_it_is_empty() {
    let (app, orders) = start().await;
    orders.on_write(|order, arguments| {
        let answer = apply(order, arguments);
        order.as_object_mut().unwrap().retain(|_, value| value != "");
        answer
    });
    let emptied = app.changed([json!({"id": "1", "notes": ""})]).await;
    assert_eq!(states(&app.approved(&undo(&app, &emptied).await.unwrap()).await), [Verified]);
    assert_eq!(orders.get("1", "notes"), "Call first.");
}

#[tokio::test]
async fn an_undo_leaves_what_a_colleague_has_changed_and_names_it() {
    let (app, orders) = start().await;
    let sheet =
        app.changed([json!({"id": "1", "status": "done", "notes": "Mine"}), json!({"id": "2", "notes": "Mine"})]).await;
    orders.set("1", "notes", "Theirs");
    orders.set("2", "notes", "Theirs");

    let review = undo(&app, &sheet).await.unwrap();
    assert!(["notes of “Mill Lane”", "notes of “Elm Street”"].iter().all(|it| remarks(&review).contains(it)));
    assert_eq!(states(&app.approved(&review).await), [Verified]);
    assert_eq!(orders.writes()[2..], [json!({"id": "1", "status": "open"})]);
    assert_eq!(app.recorded(sheet[0].id).await.state, Verified, "it is not wholly undone");
}

#[tokio::test]
async fn an_undo_goes_stale_like_any_change() {
    let (app, orders) = start().await;
    let review = undo(&app, &app.changed([json!({"id": "1", "notes": "Mine"})]).await).await.unwrap();
    orders.set("1", "notes", "Theirs");
    assert_eq!((states(&app.approved(&review).await), orders.writes().len()), (vec![Stale], 1));
    assert!(app.engine.review_again(review.changes()[0].id).await.is_err(), "it would take their edit away");
}

#[tokio::test]
async fn changes_to_one_field_are_undone_last_first() {
    let (app, orders) = start().await;
    let mut both = app.changed([json!({"id": "1", "notes": "One"})]).await;
    both.extend(app.changed([json!({"id": "1", "notes": "Two"})]).await);
    assert_eq!(states(&app.approved(&undo(&app, &both).await.unwrap()).await), [Verified, Verified]);
    assert_eq!(orders.get("1", "notes"), "Call first.");
}

#[tokio::test]
async fn an_undo_obeys_the_profile() {
    let (app, orders) = start().await;
    let sheet = app.changed([json!({"id": "1", "notes": "Mine"})]).await;
    app.engine.set_profile("cms".into(), Profile::Observe).await.unwrap();
    assert!(undo(&app, &sheet).await.unwrap_err().message.contains("Look only"));
    assert_eq!(orders.writes().len(), 1);
}

#[tokio::test]
async fn the_model_finds_an_earlier_review_and_has_docket_undo_it() {
    let (app, orders) = start().await;
    let first = app
        .approved(&app.review([json!({"id": "1", "notes": "Ladder"}), json!({"id": "2", "notes": "Ladder"})]).await)
        .await;
    app.changed([json!({"id": "1", "status": "done"})]).await;
    app.engine.always_allow(first.changes()[0].id).await.unwrap();

    app.model.push([ModelReply::calls("l", "list_changes", json!({"search": "ladder"})), says("Found.")]);
    let chat = app.ask("Which?").await;
    let found: Value = serde_json::from_str(&app.told("l")).unwrap();
    assert_eq!((found["reviews"].as_array().unwrap().len(), &found["reviews"][0]["count"]), (1, &json!(2)));

    let undo = ModelReply::calls("u", "undo_changes", json!({"reviews": [found["reviews"][0]["review"]]}));
    app.model.push([undo, says("Undone."), says("Yes.")]);
    let review = app.reply(chat.id, "Undo it").await;
    assert_eq!(states(&review), [Proposed, Proposed], "“always allow” does not cover it");
    assert_eq!(states(&app.approved(&review).await), [Verified, Verified]);
    assert_eq!([orders.get("1", "notes"), orders.get("1", "status")], ["Call first.", "done"]);
    assert!(app.told("u").contains(r#""state":"verified""#));

    app.reply(first.id, "Is it still there?").await;
    assert!(app.told("update_order0").starts_with("Undone."));
}

#[tokio::test]
async fn the_undo_of_a_whole_review_is_summed_up_for_the_model() {
    let (app, _orders) = start().await;
    let sheet = app.changed([json!({"id": "1", "notes": "Mine"}), json!({"id": "2", "notes": "Mine"})]).await;
    let undone = app.approved(&undo(&app, &sheet).await.unwrap()).await;
    app.model.push([says("Yes.")]);
    app.reply(undone.id, "Did it work?").await;
    let request = app.last_request();
    assert_eq!(request.roles(), ["system", "user", "assistant", "user"], "a provider takes only so many calls");
    assert!(["verified", "Mill Lane", "Elm Street"].iter().all(|it| request.body.to_string().contains(it)));
}

#[tokio::test]
async fn an_undo_of_what_waits_in_the_outbox_says_that_it_will_still_be_sent() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"})]).await;
    orders.service.go_offline().await;
    app.approve(&review).await;
    app.until_state(review.changes()[0].id, Queued).await;
    let refusal = undo(&app, &review.changes()).await.unwrap_err();
    assert!(refusal.to_string().contains("will be sent unless it is cancelled"), "{refusal:?}");
}
