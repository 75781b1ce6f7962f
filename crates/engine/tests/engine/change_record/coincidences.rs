//! Two things at once, of the kind that the fault test meets only by chance.

use super::*;

async fn with_recipe(app: &mut App, recipe: &str) {
    std::fs::create_dir(app.path("recipes")).unwrap();
    app.write("recipes/cms.toml", format!("connection = 'cms'\n[[recipes]]\nread = '{GET}'\n{recipe}"));
    app.restart().await;
}

#[tokio::test]
async fn a_change_is_sent_though_it_was_approved_while_the_outbox_sent_another_of_its_review() {
    let (app, orders) = start().await;
    let review = app.review([json!({"id": "1", "status": "done"}), json!({"id": "2", "status": "done"})]).await;
    let [first, second] = [0, 1].map(|at| review.changes()[at].id);
    orders.service.go_offline().await;
    app.engine.approve_change(first).await.unwrap();
    app.rest(review.id).await;

    orders.service.hold(UPDATE);
    orders.service.go_online();
    app.engine.send_outbox().await.unwrap();
    app.until_state(first, Sending).await;
    app.engine.approve_change(second).await.unwrap();
    orders.service.release(UPDATE);
    app.until_state(second, Verified).await;
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn a_reassignment_is_not_taken_for_the_doing_of_a_change_whose_answer_was_lost() {
    let (mut app, orders) = start().await;
    with_recipe(&mut app, "tools = ['update_order']\nkey = { id = 'id' }\nwatch = { Crew = 'crew' }").await;
    orders.service.fail_next(UPDATE, Mishap::DropConnection);
    orders.on_write(|order, arguments| {
        order["crew"] = "South".into();
        apply(order, arguments)
    });
    let sheet = app.changed([json!({"id": "1", "notes": "Mine"}), json!({"id": "1", "status": "done"})]).await;
    assert_eq!((sheet[0].state, sheet[1].state, orders.writes().len()), (Verified, Stale, 1));
}

#[tokio::test]
async fn a_record_that_a_colleague_edited_before_it_was_read_back_is_not_deleted_by_an_undo() {
    let service = serve([
        StandInTool::writes("create_order").json(json!({"id": "1"})),
        StandInTool::reads(GET).json(json!({"id": "1", "title": "Theirs"})),
        StandInTool::writes("delete_order"),
    ])
    .await;
    let mut app =
        App::start(cms(&service, "full"), [step("create_order", [json!({"title": "Mine"})]), says("So.")]).await;
    with_recipe(&mut app, "tools = ['create_order']\nkind = 'create'\nmade = { id = 'id' }\ndelete = 'delete_order'")
        .await;
    let made = app.approved(&app.ask("Make it").await).await.changes().remove(0);
    assert_eq!(made.state, Mismatch);
    assert!(app.engine.undo(vec![made.id], None).await.unwrap_err().message.contains("someone may have edited it"));
}

#[tokio::test]
async fn a_repeated_note_keeps_a_colleagues_edit_to_a_field_that_the_tool_requires() {
    let orders = Orders::requiring(&["id", "title"]).await;
    let mut app = App::start(cms(&orders.service, "execute"), []).await;
    let recipe = "tools = ['update_order']\nkey = { id = 'id' }\nactions = [{ label = 'Note', append = 'notes' }]";
    with_recipe(&mut app, recipe).await;
    orders.on_write(|_, _| ToolAnswer::Error("Locked".into()));
    let failed = app.changed([json!({"id": "1", "title": "Mill Lane", "notes": "Call first.\n\nDone."})]).await;

    orders.set("1", "title", "Call box");
    orders.set("1", "notes", "Dog.");
    orders.on_write(apply);
    app.approved(&app.rest(app.engine.repeat(failed[0].id).await.unwrap()).await).await;
    assert_eq!(orders.writes()[1], json!({"id": "1", "title": "Call box", "notes": "Dog.\n\nDone."}));
}

#[tokio::test]
async fn a_sibling_passes_for_new_only_if_the_list_before_the_write_was_whole() {
    let recipe = "tools = ['update_order']\nkind = 'create'\nkey = { id = 'id' }\nmade = { id = 'made' }
        parent.key = { id = 'id' }
        parent.siblings = { read = 'get_order', with = { id = 'id' }, each = 'parts.*', gives = 'id' }";
    for (before, state) in [
        (json!({"title": "Mill Lane", "parts": []}), Verified),
        (json!({"title": "Mill Lane"}), Unknown),
        (json!({"title": "Mill Lane", "parts": [], "has_more": true}), Unknown),
    ] {
        let (mut app, orders) = start().await;
        with_recipe(&mut app, recipe).await;
        orders.data.lock().unwrap()["1"] = before.clone();
        orders.service.fail_next(UPDATE, Mishap::DropConnection);
        orders.on_write(|order, _| {
            *order = json!({"title": "Mill Lane", "parts": ["2"]});
            ToolAnswer::Json(json!({"made": "2"}))
        });
        let change = app.changed([json!({"id": "1", "title": "Elm Street"})]).await[0].id;
        app.engine.check_again(change).await.unwrap();
        assert_eq!(app.recorded(change).await.state, state, "{before}");
    }
}

#[tokio::test]
async fn a_saved_tick_outlasts_a_correction_and_a_restart_but_not_a_return_to_review() {
    let (mut app, orders) = start().await;
    let review = app.review(["1", "2"].map(|id| json!({"id": id, "notes": "Call first. Done."}))).await;
    let [stale, corrected] = [0, 1].map(|at| review.changes()[at].id);
    app.engine.save_ticks(vec![stale, corrected]).await.unwrap();
    orders.set("1", "notes", "Dog. Call first.");
    app.engine.approve_change(stale).await.unwrap();
    app.until_state(stale, Stale).await;
    app.rest(review.id).await;
    app.engine.review_again(stale).await.unwrap();
    app.engine.correct(corrected, "notes".into(), "Fixed.".into()).await.unwrap();

    app.restart().await;
    assert_eq!(states(&app.stored(review.id).await), [Proposed; 2]);
    assert_eq!(app.engine.ticked_changes().await.unwrap(), [corrected]);
}
