use std::collections::BTreeSet;

use super::*;

fn values(value: Value) -> Arguments {
    value.as_object().unwrap().clone()
}

#[tokio::test]
async fn a_record_that_was_read_stays_readable_and_follows_our_own_writes() {
    let (mut app, orders) = start().await;
    app.model.push([step(GET, [json!({"id": "1"}), json!({"id": "9"})]), says("Read.")]);
    app.ask("Read").await;
    app.changed([json!({"id": "1", "notes": "Mine"}), json!({"id": "2", "notes": "Mine"})]).await;
    orders.service.go_offline().await;
    app.restart().await;

    let [saved] = &app.engine.list_records().await.unwrap()[..] else { panic!("Docket's own reads save nothing") };
    assert!(app.engine.refresh_record(saved.id).await.is_err());
    let form = app.engine.open_record(saved.id).await.unwrap().form;
    let form: Vec<_> = form.iter().map(|field| (field.label.as_str(), field.default.clone())).collect();
    let expected =
        json!([["Title", "Mill Lane"], ["Crew", "North"], ["Notes", "Mine"], ["Due", null], ["Status", "open"]]);
    assert_eq!((saved.name.as_str(), json!(form)), ("Mill Lane", expected));

    orders.service.go_online();
    orders.set("1", "title", "Quay Road");
    assert_eq!(app.engine.refresh_record(saved.id).await.unwrap().summary.name, "Quay Road");
    app.engine.sign_out("cms".into()).await.unwrap();
    assert_eq!(app.engine.list_records().await.unwrap(), []);

    app.engine.connections_settled().await;
    let again = app.look_up("2").await;
    assert_eq!(app.engine.open_record(again).await.unwrap().summary.name, "Elm Street");
}

#[tokio::test]
async fn a_form_sends_only_what_differs_and_obeys_the_schema_and_the_profile() {
    let (app, orders) = start().await;
    let record = app.look_up("1").await;
    for refused in [json!({"crew": "North"}), json!({"status": "finished"})] {
        assert!(app.engine.edit_record(record, values(refused)).await.is_err());
    }
    let review = app.edit(record, json!({"crew": "North", "status": "done", "id": "2"})).await;
    assert_eq!(states(&app.approved(&review).await), [Verified]);
    assert_eq!((orders.writes(), app.model.requests().len()), (vec![json!({"id": "1", "status": "done"})], 0));

    app.engine.set_profile("cms".into(), Profile::Observe).await.unwrap();
    assert_eq!(app.engine.open_record(record).await.unwrap().form, []);
    assert!(app.engine.edit_record(record, values(json!({"status": "open"}))).await.is_err());
    let names: Vec<_> = app.engine.runnable_tools().await.unwrap().into_iter().map(|tool| tool.name).collect();
    assert_eq!(names, [GET]);
}

#[tokio::test]
async fn a_field_that_the_tool_requires_goes_as_the_record_holds_it_and_never_over_a_colleagues_edit() {
    let orders = Orders::requiring(&["id", "title"]).await;
    let app = App::start(cms(&orders.service, "execute"), []).await;
    let by_form = app.edit(app.look_up("1").await, json!({"status": "done"})).await;
    let edit = json!({"tool": "cms__update_order", "records": [{"id": "2"}], "field": "notes", "find": "Call", "replace": "Ring"});
    app.model.push([ModelReply::empty().and_calls("edit", "replace_text", edit), says("So.")]);
    let exact = app.ask("Change it").await;

    for (id, review) in [("1", by_form), ("2", exact)] {
        orders.set(id, "title", "Call box");
        let change = review.changes()[0].id;
        app.approve(&review).await;
        app.until_state(change, Stale).await;
        app.rest(review.id).await;
        app.engine.review_again(change).await.unwrap();
        app.engine.approve_change(change).await.unwrap();
        app.until_state(change, Verified).await;
    }
    let sent = json!([
        {"id": "1", "status": "done", "title": "Call box"},
        {"id": "2", "notes": "Ring first.", "title": "Call box"},
    ]);
    assert_eq!(json!(orders.writes()), sent);
}

#[tokio::test]
async fn a_tool_runs_from_its_form_with_no_model_and_the_conversation_can_go_on() {
    let (app, orders) = start().await;
    let run = |arguments| app.engine.run_tool(None, "cms".into(), UPDATE.into(), values(arguments));
    assert_eq!(
        run(json!({"status": "lost"})).await.unwrap_err().message.split_inclusive(". ").collect::<BTreeSet<_>>(),
        ["“ID” must be filled in. ", "“Status” must be one of: open, done, cancelled. ", "Nothing was sent."].into()
    );
    let review = app.rest(run(json!({"id": "1", "status": "done"})).await.unwrap()).await;
    assert_eq!(edits(&review.changes()[0]), ["status: open → done"]);
    assert_eq!(states(&app.approved(&review).await), [Verified]);
    assert_eq!((orders.writes().len(), app.model.requests().len()), (1, 0));

    app.model.push([says("It is done.")]);
    app.reply(review.id, "Did it work?").await;
    assert!(app.last_request().last_result().is_none_or(|it| it.starts_with("Sent.")));
    assert!(app.told(&review.calls()[0].id).starts_with("Sent."));
}

#[tokio::test]
async fn a_form_nests_as_its_schema_does_and_ends_where_that_refers_to_itself() {
    let part = json!({"type": "object", "properties": {"part_id": {"type": "string"}, "parts": {"$ref": "#/properties/parts"}}});
    let schema = json!({"type": "object", "properties": {
        "parts": {"type": "array", "items": part}, "fields": {"type": "object"}, "force": {"type": "boolean"},
    }});
    let service = serve([StandInTool::writes("order").schema(schema)]).await;
    let app = App::start(json!({"cms": {"url": service.url(), "profile": "execute", "scrub": ["force"]}}), []).await;
    let form = app.engine.tool_form("cms".into(), "order".into()).await.unwrap();
    let [FormField { input: Input::List { item }, .. }, FormField { input: Input::Pairs, .. }] = &form[..] else {
        panic!("{form:#?}")
    };
    assert!(matches!(&**item, Input::Group { fields } if fields[0].label == "Part ID"));
}
