use super::*;

fn replace(id: &str, records: &[&str], more: Value) -> (String, Value) {
    let records: Vec<_> = records.iter().map(|id| json!({"id": id})).collect();
    let mut arguments = json!({"tool": "cms__update_order", "records": records});
    apply(&mut arguments, &more);
    (id.to_owned(), arguments)
}

async fn ask(app: &App, calls: impl IntoIterator<Item = (String, Value)>) -> Chat {
    let add = |reply: ModelReply, (id, arguments): (String, Value)| reply.and_calls(&id, "replace_text", arguments);
    app.model.push([calls.into_iter().fold(ModelReply::empty(), add), says("So.")]);
    app.ask("Replace").await
}

fn report(app: &App, call: &str) -> Value {
    serde_json::from_str(&app.told(call)).unwrap()
}

#[tokio::test]
async fn one_call_changes_many_records_and_no_other_byte() {
    let (mut app, orders) = start().await;
    let long = |words: &str| format!("{}<p>For {words}.</p>\r\n{}", "<p>Caf\u{e9}&nbsp; </p>\r\n".repeat(900), "\t ");
    orders.set("1", "notes", &long("two years"));
    orders.set("2", "title", "Check in two years");
    let review =
        ask(&app, [replace("r", &["1", "2", "1", "9"], json!({"find": "two years", "replace": "three years"}))]).await;
    assert!(remarks(&review).contains("Could not be read: 1"));
    app.restart().await;

    let ids: Vec<_> = review.changes().iter().map(|change| change.id).collect();
    app.engine.decide(review.id, vec![ids[0]], vec![ids[1]], Some("Not that one".into())).await.unwrap();
    assert_eq!(states(&app.rest(review.id).await), [Verified, Declined]);
    assert_eq!(orders.writes(), [json!({"id": "1", "notes": long("three years")})]);

    let report = report(&app, "r");
    assert_eq!(
        (&report["changes"][0]["state"], &report["changes"][0]["records"]),
        (&json!("verified"), &json!(["Mill Lane (1)"]))
    );
    assert!(report["changes"][1]["outcome"].as_str().unwrap().ends_with("Not that one"));
    assert_eq!(report["could_not_read"]["count"], 1);
    assert_eq!(
        app.last_request().roles(),
        ["system", "user", "assistant", "tool"],
        "its parts are not the model's calls"
    );
}

#[tokio::test]
async fn no_match_and_several_matches_are_reported_and_change_nothing() {
    let (app, orders) = start().await;
    orders.set("1", "notes", "Gate code first, then the gate. The gate sticks.");
    let edit = json!({"find": "gate", "replace": "door", "field": "notes"});
    let chat = ask(&app, [replace("r", &["1", "2"], edit)]).await;
    let report = report(&app, "r");
    let counts = ["several_matches_ask_which", "no_match", "left_with_other_capitals"].map(|key| &report[key]["count"]);
    assert_eq!((json!(counts), states(&chat)), (json!([1, 1, 1]), vec![]));

    for wrong in [
        json!({"find": " ", "replace": "x"}),
        json!({"find": "gate"}),
        json!({"find": "a", "replace": "b", "tool": "cms__notify"}),
    ] {
        assert_eq!(ask(&app, [replace("w", &["1"], wrong)]).await.states(), [CallState::Refused]);
    }
    assert!(orders.writes().is_empty());
}

#[tokio::test]
async fn choices_and_keys_are_not_text_to_replace() {
    let (app, orders) = start().await;
    orders.set("1", "notes", "Gate 1 is open.");
    let calls =
        [("open", "shut"), ("1", "7")].map(|(find, to)| replace(find, &["1"], json!({"find": find, "replace": to})));
    assert_eq!(
        states(&app.approved(&ask(&app, calls).await).await),
        [Verified, Verified],
        "the second builds on the first"
    );
    assert_eq!(orders.writes()[1], json!({"id": "1", "notes": "Gate 7 is shut."}));
    assert_eq!(orders.get("1", "status"), "open");
}

#[tokio::test]
async fn a_stale_edit_is_made_again_on_the_colleagues_text() {
    let (app, orders) = start().await;
    let review = ask(&app, [replace("r", &["1", "2"], json!({"find": "Call", "replace": "Ring"}))]).await;
    orders.set("1", "notes", "Dog. Call first.");
    orders.set("2", "notes", "No phone.");
    let stale = app.approved(&review).await.changes();

    app.engine.review_again(stale[0].id).await.unwrap();
    assert!(app.engine.review_again(stale[1].id).await.is_err());
    app.engine.drop_change(stale[1].id).await.unwrap();
    assert_eq!(states(&app.approved(&review).await), [Verified, Declined]);
    assert_eq!([orders.get("1", "notes"), orders.get("2", "notes")], ["Dog. Ring first.", "No phone."]);
}

#[tokio::test]
async fn stop_while_it_reads_proposes_nothing() {
    let (app, orders) = start().await;
    orders.service.hold(GET);
    let (id, arguments) = replace("r", &["1", "2"], json!({"find": "Call", "replace": "Ring"}));
    app.model.push([ModelReply::calls(&id, "replace_text", arguments)]);
    let conversation = app.begin("Replace").await;
    orders.service.wait_for_calls(1).await;
    assert_eq!(app.stopped(conversation).await.states(), [CallState::Stopped]);
}

#[tokio::test]
async fn everywhere_covers_each_language_and_shared_content_once() {
    let shared = "7f3a0000-0000-4000-8000-00000000000a";
    let takes = |names: &[&str], required: &[&str]| {
        let properties: Arguments = names.iter().map(|name| (name.to_string(), json!({}))).collect();
        json!({"type": "object", "properties": properties, "required": required})
    };
    let tools = [
        StandInTool::new("list_sites").json(json!({"sites": [{"name": "shop"}]})),
        StandInTool::new("get_all_languages").text(r#"[{"name": "en"}, {"name": "de"}]"#),
        StandInTool::new("get_all_pages_by_site").text(r#"[{"id": "home"}, {"id": "about"}, {"id": "home"}]"#),
        StandInTool::new("get_components_on_page").handler(move |asked| {
            match (asked["pageId"].as_str(), asked["language"].as_str()) {
                (Some("about"), Some("de")) => ToolAnswer::Error("Layout is broken".into()),
                (Some("about"), _) => {
                    ToolAnswer::Json(json!({"components": [{"dataSource": format!("{{{}}}", shared.to_uppercase())}]}))
                }
                _ => ToolAnswer::Json(json!({"components": [{"dataSource": shared}, {"dataSource": ""}, {}]})),
            }
        }),
        StandInTool::new("get_content_item_by_id").handler(|asked| {
            let text = if asked["itemId"] == "about" { "<a href=\"/Acme\">Us</a>" } else { "Acme and Acme" };
            ToolAnswer::Json(json!({"name": asked["itemId"], "fields": {"Text": text, "__Renderings": "Acme"}}))
        }),
        StandInTool::new("update_content")
            .schema(takes(&["itemId", "siteName", "language", "fields"], &["itemId", "siteName", "fields"])),
    ];
    let service = serve(tools).await;
    let app = App::start(json!({"cms": {"url": service.url(), "profile": "execute", "preset": "sitecore"}}), []).await;
    let mut arguments = json!({"tool": "cms__update_content", "everywhere": true, "find": "Acme", "replace": "Apex"});
    let review = ask(&app, [("r".to_owned(), arguments.clone())]).await;

    let rows: Vec<_> =
        review.changes().iter().map(|it| (it.record.clone().unwrap().name.unwrap(), edits(it))).collect();
    let row = |name: &str| (name.to_owned(), vec!["Text: Acme and Acme → Apex and Apex".to_owned()]);
    assert_eq!(rows, [row("home"), row(shared), row("home"), row(shared)]);
    for words in ["Languages: de, en.", "Layout is broken", "Left alone in tags and addresses: 2"] {
        assert!(remarks(&review).contains(words), "{}", remarks(&review));
    }

    app.engine.decide(review.id, vec![], review.changes().iter().map(|it| it.id).collect(), None).await.unwrap();
    app.rest(review.id).await;
    arguments["within"] = json!({"lang": "EN"});
    assert_eq!(ask(&app, [("r".to_owned(), arguments.clone())]).await.changes(), []);
    assert!(app.told("r").contains("cannot narrow by lang"));
    arguments["within"] = json!({"language": "EN"});
    assert_eq!(ask(&app, [("r".to_owned(), arguments)]).await.changes().len(), 2);
}

#[tokio::test]
async fn an_edit_that_a_colleague_has_made_in_one_field_goes_on_in_the_other() {
    let (app, orders) = start().await;
    orders.set("1", "title", "Call Mill Lane");
    let review =
        ask(&app, [replace("r", &["1"], json!({"find": "Call", "replace": "Ring", "every_match": true}))]).await;
    orders.set("1", "title", "Visit Mill Lane");
    app.engine.review_again(app.approved(&review).await.changes()[0].id).await.unwrap();
    assert_eq!(states(&app.approved(&review).await), [Verified]);
    assert_eq!(orders.writes(), [json!({"id": "1", "notes": "Ring first."})]);
}

#[tokio::test]
async fn errors_that_differ_for_each_record_do_not_push_a_state_out_of_the_result() {
    let (app, orders) = start().await;
    let ids: Vec<String> = (10..40).map(|id| id.to_string()).collect();
    ids.iter().for_each(|id| orders.set(id, "notes", "Call first."));
    orders.on_write(|order, arguments| match arguments["id"].as_str().unwrap() {
        "39" => apply(order, arguments),
        id => ToolAnswer::Error(format!("{id} is locked")),
    });
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    app.approved(&ask(&app, [replace("r", &ids, json!({"find": "Call", "replace": "Ring"}))]).await).await;
    let told = report(&app, "r")["changes"].take();
    assert_eq!((&told[10]["count"], &told[11]["state"]), (&json!(19), &json!("verified")));
}

#[tokio::test]
async fn each_api_takes_the_tools_and_a_history_with_an_edit_and_its_undo() {
    let (app, _orders) = start().await;
    for api in [ModelApi::Chat, ModelApi::Responses, ModelApi::Messages] {
        app.pick(app.model.form_over(api), Some(StandInModel::KEY)).await;
        let review = ask(&app, [replace("r", &["1", "2"], json!({"find": "Call", "replace": "Ring"}))]).await;
        let sent = app.approved(&review).await.changes().iter().map(|it| it.id).collect();
        app.approved(&app.rest(app.engine.undo(sent, Some(review.id)).await.unwrap()).await).await;
        app.model.push([says("Yes.")]);
        let chat = app.reply(review.id, "Is it back?").await;
        assert_eq!((states(&chat), chat.answer()), (vec![Undone, Undone, Verified, Verified], "Yes."), "{api:?}");
    }
    assert_eq!(app.model.refusals(), [""; 0]);
}

#[tokio::test]
async fn a_choice_is_no_prose_also_where_it_is_optional() {
    let (app, orders) = start().await;
    orders.set("1", "size", "small");
    orders.set("1", "notes", "Take the small van.");
    let review = ask(&app, [replace("r", &["1"], json!({"find": "small", "replace": "large"}))]).await;
    assert_eq!(edits(&review.changes()[0]), ["notes: Take the small van. → Take the large van."]);
}
