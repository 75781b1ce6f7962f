//! What branches and the search make of changes.

use super::*;

fn closing() -> ModelReply {
    step(UPDATE, [json!({"id": "1", "status": "done"})])
}

#[tokio::test]
async fn a_sent_change_stays_on_record_and_always_allow_does_not_send_it_again() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"})]).await;
    app.engine.always_allow(review.changes()[0].id).await.unwrap();
    let sent = app.approved(&review).await;
    let (id, message) = (sent.id, &sent.items[0]);

    assert_eq!(app.engine.turns_left(id, message.id).await.unwrap(), TurnsLeft { sent: 1, queued: 0, remote: false });
    assert!(app.engine.resend(id, message.id, None, false).await.is_err());
    app.model.push([closing()]);
    let again = app.resent(id, message, None).await;
    assert_eq!((states(&again), again.changes()[0].may_repeat), (vec![Proposed], true));
    assert_ne!(again.calls()[0].id, sent.calls()[0].id);
    assert!(app.engine.call_detail(id, sent.calls()[0].id.clone()).await.unwrap().raw_result.is_some());

    let back = app.on_branch(id, message.id).await;
    assert_eq!((states(&back), &back.turn), (vec![Verified], &Turn::Idle));
    app.approve(&again).await;
    assert_eq!(states(&app.on_branch(id, again.items[0].id).await), [Cancelled]);
    assert_eq!((orders.writes().len(), app.model.requests().len()), (1, 3));
}

#[tokio::test]
async fn the_outbox_of_a_left_branch_goes_out_and_what_comes_back_can_be_decided() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"}), json!({"id": "2", "status": "done"})]).await;
    orders.service.go_offline().await;
    let queued = app.approved(&review).await;
    let [clash, clean] = [0, 1].map(|at| queued.changes()[at].id);
    assert_eq!(app.engine.turns_left(queued.id, queued.items[0].id).await.unwrap().queued, 2);
    app.model.push([says("Something else.")]);
    app.resent(queued.id, &queued.items[0], Some("Never mind")).await;

    orders.set("1", "status", "cancelled");
    orders.service.go_online();
    app.engine.send_outbox().await.unwrap();
    app.until_state(clash, Stale).await;
    app.until_state(clean, Verified).await;
    app.engine.review_again(clash).await.unwrap();
    app.engine.approve_change(clash).await.unwrap();
    app.until_state(clash, Verified).await;
    assert_eq!((orders.writes().len(), app.model.requests().len()), (2, 3));
    assert_eq!(app.rest(queued.id).await.calls(), []);
}

#[tokio::test]
async fn a_conversation_with_a_change_on_any_branch_keeps_its_title() {
    let (app, _orders) = start().await;
    let mut chat = app.approved(&app.review([json!({"id": "1", "status": "done"})]).await).await;
    for text in ["Quince", "Medlar"] {
        app.model.push([says("Something else.")]);
        chat = app.resent(chat.id, &chat.items[0], Some(text)).await;
        let hits = app.found(text).await;
        assert!(matches!(&hits[..], [hit] if hit.title != text), "{hits:?}");
    }
}

#[tokio::test]
async fn what_a_button_drew_up_is_never_drawn_up_again() {
    let (app, _orders) = start().await;
    let chat = app.edit(app.look_up("1").await, json!({"status": "done"})).await;
    assert!(app.engine.resend(chat.id, chat.items[0].id, None, true).await.unwrap_err().message.contains("button"));
    assert_eq!((states(&app.rest(chat.id).await), app.model.requests().len()), (vec![Proposed], 0));
}

#[tokio::test]
async fn changes_and_saved_records_are_found_by_their_values() {
    let (app, _orders) = start().await;
    let record = app.look_up("2").await;
    let chat = app.approved(&app.review([json!({"id": "1", "notes": "<p>Gate code <b>chang</b>ed</p>"})]).await).await;
    let targets = async |query| -> Vec<HitTarget> { app.found(query).await.into_iter().map(|it| it.target).collect() };

    let spot = Some(Spot { conversation: chat.id, entry: chat.items[1].id, on_other_branch: false });
    assert_eq!(targets("code changed").await[0], HitTarget::Change { spot });
    assert!(
        matches!(targets("elm street").await[..], [HitTarget::Record { record: it }, HitTarget::Result { .. }] if it == record)
    );
    app.delete(chat.id).await;
    assert_eq!(targets("mill call first").await[0], HitTarget::Change { spot: None });
}
