use super::*;

impl App {
    async fn cards(&self, chat: &Chat) -> Vec<RecordId> {
        let last = chat.items.iter().rfind(|item| matches!(item.body, ItemBody::Answer { .. })).unwrap();
        self.engine.records_of_turn(chat.id, last.id).await.unwrap()
    }
}

fn link_to(practice: &Practice, order: &str) -> String {
    format!("http://127.0.0.1:{}/practice/orders/{order}", practice.port())
}

#[tokio::test]
async fn the_record_that_a_turn_was_about_gets_a_card_and_those_of_a_search_get_none() {
    let (app, practice) = practise().await;
    let chat = app.ask("Do we have all the parts for WO-001?").await;
    let card = app.card("WO-001").await;
    assert_eq!(app.cards(&chat).await, [card.id]);
    assert_eq!(card.link, Some(link_to(&practice, "WO-001")));
    assert_eq!((&*card.card[0].label, &*card.card[0].text), ("Status", "open"));
    assert_eq!(app.cards(&app.approved(&app.press("WO-001", "Start", "").await).await).await, [card.id]);

    let rename = app.ask("Rename SunVault to Solterra Home everywhere.").await;
    assert_eq!(app.cards(&rename).await, []);
    let link = rename.changes().remove(0).record.unwrap().link.unwrap();
    assert!(link.starts_with("http://127.0.0.1:") && link.contains("/practice/items/"), "{link}");
}

#[tokio::test]
async fn a_link_has_its_values_encoded_and_leads_only_to_the_web() {
    let (mut app, practice) = practise().await;
    app.dispatch_sets("WO-001", json!({"location": "a/../b?c=d&e#é", "title": "javascript:alert(1)"})).await;
    app.ask("Do we have all the parts for WO-001?").await;
    app.edit_recipes("{id}\"", "{location}\"").await;
    let link = app.card("WO-001").await.link.unwrap();
    assert_eq!(link, link_to(&practice, "a%2F..%2Fb%3Fc%3Dd%26e%23%C3%A9"));
    app.edit_recipes(&link_to(&practice, "{location}"), "title").await;
    assert_eq!(app.card("WO-001").await.link, None);
    app.edit_recipes("link = \"title\"", "link = \"https://{location}/x\"").await;
    assert!(app.engine.file_problems()[0].message.contains("spells out its host"));
}

#[tokio::test]
async fn a_note_whose_answer_is_lost_lands_once_and_its_undo_keeps_the_words_of_dispatch() {
    let (app, practice) = practise().await;
    app.ask(BRIEFING).await;
    let review = app.press("WO-002", "Add note", "Level -19 dBm.").await;
    assert!(note(&review.changes()[0]).contains("as it is when this is sent"));
    app.dispatch_sets("WO-002", json!({"description": "Ring twice."})).await;
    practice.set_switch(PracticeSwitch::LostAnswer, true).await.unwrap();
    let chat = app.approved(&review).await;
    assert_eq!((states(&chat), practice.writes().len()), (vec![Verified], 1));
    let text = order(&practice, "WO-002").description;
    assert!(text.starts_with("Ring twice.\n\n") && text.ends_with(": Level -19 dBm."), "{text}");

    practice.set_switch(PracticeSwitch::LostAnswer, false).await.unwrap();
    let undo = app.engine.undo(vec![chat.changes()[0].id], None).await.unwrap();
    app.approved(&app.rest(undo).await).await;
    assert_eq!(order(&practice, "WO-002").description, "Ring twice.");
}

#[tokio::test]
async fn a_rewrite_of_the_text_is_no_note_and_an_action_obeys_its_conditions_and_the_profile() {
    let (app, practice) = practise().await;
    app.ask(BRIEFING).await;
    let review = app.press("WO-002", "Add note", "Done.").await;
    app.engine.correct(review.changes()[0].id, "description".into(), "All new.".into()).await.unwrap();
    app.dispatch_sets("WO-002", json!({"description": "Ring twice."})).await;
    assert_eq!(states(&app.approved(&review).await), [Stale]);

    let record = app.card("WO-002").await.id;
    for (action, note) in [("Start", ""), ("Add note", " \n"), ("Delete", "")] {
        assert!(app.engine.act_on_record(None, record, action.into(), note.into()).await.is_err(), "{action}");
    }
    app.engine.set_profile("field".into(), Profile::Observe).await.unwrap();
    assert_eq!((app.buttons("WO-002").await.len(), practice.writes().len()), (0, 0));
}

#[tokio::test]
async fn a_note_that_the_text_has_gained_since_its_review_is_not_added_twice() {
    let (app, practice) = practise().await;
    app.ask(BRIEFING).await;
    let review = app.press("WO-002", "Add note", "Respliced.").await;
    let noted = format!("{}\n\nRespliced.", order(&practice, "WO-002").description);
    app.engine.correct(review.changes()[0].id, "description".into(), noted.clone()).await.unwrap();
    let text = format!("{noted}\n\nThank you.");
    app.dispatch_sets("WO-002", json!({"description": text})).await;

    assert_eq!(states(&app.approved(&review).await), [Stale]);
    assert_eq!(order(&practice, "WO-002").description, text);
}

#[tokio::test]
async fn a_button_whose_read_gets_no_answer_reviews_the_saved_copy() {
    let service =
        serve([StandInTool::reads("get").json(json!({"id": 1, "state": "open"})), StandInTool::writes("save")]).await;
    let recipe = "connection = 'cms'\n[[recipes]]\ntools = ['save']\nread = 'get'\nkey = { id = 'id' }\n\
        actions = [{ label = 'Close', set = { state = 'closed' } }]";
    let files = [
        ("mcp.json", json!({"mcpServers": cms(&service, "execute")}).to_string()),
        ("recipes/cms.toml", recipe.into()),
    ];
    let app = App::with_files(StandInModel::start([]), &files).await;
    app.engine.connections_settled().await;
    let key = json!({"id": 1}).as_object().unwrap().clone();
    app.rest(app.engine.run_tool(None, "cms".into(), "get".into(), key).await.unwrap()).await;

    service.hold("get");
    let record = app.engine.list_records().await.unwrap()[0].id;
    let review = app.rest(app.engine.act_on_record(None, record, "Close".into(), String::new()).await.unwrap()).await;
    let edit = review.changes().remove(0).record.unwrap().edits.remove(0);
    assert_eq!((&*edit.pieces[0].text, service.calls_to("get").len()), ("open", 2));
}
