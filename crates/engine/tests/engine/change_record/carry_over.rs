//! A colleague's words, when a change was written without them.

use super::*;

#[tokio::test]
async fn a_stale_text_is_carried_over_to_the_colleagues_each_time_and_the_model_hears_what_was_sent() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "notes": "Call first. Done.", "crew": "North"})]).await;
    for theirs in ["Dog. Call first.", "Big dog. Call first. Bring oil."] {
        orders.set("1", "notes", theirs);
        orders.set("1", "crew", "South");
        assert_eq!(states(&app.approved(&review).await), [Stale]);
        app.engine.review_again(review.changes()[0].id).await.unwrap();
    }
    assert_eq!(states(&app.approved(&review).await), [Verified]);
    let notes = "Big dog. Call first. Bring oil. Done.";
    assert_eq!(orders.writes(), [json!({"id": "1", "notes": notes, "crew": "South"})]);
    assert!(app.told("update_order0").contains(notes));
}

#[tokio::test]
async fn a_text_that_clashes_is_reviewed_again_as_it_was() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "notes": "Ring first."})]).await;
    orders.set("1", "notes", "Knock first.");
    app.engine.review_again(app.approved(&review).await.changes()[0].id).await.unwrap();
    assert_eq!(edits(&app.stored(review.id).await.changes()[0]), ["notes: Knock first. → Ring first."]);
}

#[tokio::test]
async fn a_repeat_keeps_what_was_written_since_and_an_undo_is_not_repeated_over_it() {
    let (app, orders) = start().await;
    let refuse = || orders.on_write(|_, _| ToolAnswer::Error("Locked".into()));
    refuse();
    let failed = app.changed([json!({"id": "1", "notes": "Call first. Done."})]).await.remove(0);
    orders.set("1", "notes", "Dog. Call first.");
    orders.on_write(apply);
    let again = app.approved(&app.rest(app.engine.repeat(failed.id).await.unwrap()).await).await;
    assert_eq!(orders.get("1", "notes"), "Dog. Call first. Done.");

    refuse();
    let undo = app.rest(app.engine.undo(vec![again.changes()[0].id], None).await.unwrap()).await;
    assert_eq!(states(&app.approved(&undo).await), [Failed]);
    orders.set("1", "notes", "Theirs");
    assert!(app.engine.repeat(undo.changes()[0].id).await.unwrap_err().message.contains("someone else"));
}

#[tokio::test]
async fn an_exact_edit_does_not_pass_a_colleagues_words_off_as_read_by_the_model() {
    let (app, orders) = start().await;
    app.model.push([step(GET, [json!({"id": "1"})]), says("Read.")]);
    let chat = app.ask("Read").await;
    orders.set("1", "notes", "Call first. Dog.");
    let edit = json!({"tool": "cms__update_order", "records": [{"id": "1"}], "find": "Call", "replace": "Ring"});
    let rewrite = step(UPDATE, [json!({"id": "1", "notes": "Ring first. Done."})]);
    app.model.push([ModelReply::calls("r", "replace_text", edit), rewrite]);
    let review = app.reply(chat.id, "Change").await;
    app.engine.always_allow(review.changes()[0].id).await.unwrap();
    assert_eq!(states(&app.approved(&review).await), [Verified, Stale]);
    assert_eq!(orders.get("1", "notes"), "Ring first. Dog.");
}

#[tokio::test]
async fn activity_and_the_export_have_a_corrected_text_as_it_was_sent() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "notes": "Knock."})]).await;
    app.engine.correct(review.changes()[0].id, "notes".into(), "Ring.".into()).await.unwrap();
    app.approved(&review).await;

    let detail = app.engine.call_detail(review.id, review.calls()[0].id.clone()).await.unwrap();
    assert_eq!(orders.writes(), [serde_json::from_str::<Value>(&detail.raw_arguments).unwrap()]);
    let (_, file) = app.engine.transcript(review.id, ConversationFormat::Json).unwrap();
    assert!(file.contains("Ring.") && !file.contains("Knock."), "{file}");
}
