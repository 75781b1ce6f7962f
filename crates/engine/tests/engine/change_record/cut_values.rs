//! A model that got only the start of a text must not write that over the whole.

use super::*;

fn story() -> String {
    (0..150).map(|line| format!("Line {line} says \"größer\".\n")).collect()
}

async fn with_short_results(service: &StandInService) -> App {
    let mut app = App::start(cms(service, "execute"), []).await;
    app.write("docket.toml", "limits.result_characters = 2000");
    app.restart().await;
    app
}

async fn after_a_cut_read() -> (App, Orders, ConversationId) {
    let orders = Orders::start().await;
    orders.set("1", "notes", &story());
    let app = with_short_results(&orders.service).await;
    app.model.push([ModelReply::calls("a", "cms__get_order", json!({"id": "1"})), says("Long.")]);
    let id = app.ask("Read").await.id;
    (app, orders, id)
}

impl App {
    /// The state of the call, and what the model is told if it was refused.
    async fn tries(&self, id: ConversationId, tool: &str, arguments: Value) -> (CallState, String) {
        self.model.push([ModelReply::calls("w", tool, arguments), says("So.")]);
        let chat = self.reply(id, "Go on").await;
        let call = chat.calls().pop().unwrap();
        if call.state == CallState::InReview {
            self.approved(&chat).await;
        }
        (call.state, self.last_request().last_result().unwrap().to_owned())
    }
}

#[tokio::test]
async fn a_field_that_was_seen_cut_is_written_only_once_all_of_it_has_been_read() {
    let (by_result, by_path) = ([(None, 2_000), (None, 3_400)], [0, 1_400, 2_800].map(|at| (Some("notes"), at)));
    for pages in [&by_result[..], &by_path] {
        let (app, orders, id) = after_a_cut_read().await;
        let rewrite = json!({"id": "1", "notes": "A tidier story."});
        for (path, offset) in pages {
            let (state, told) = app.tries(id, "cms__update_order", rewrite.clone()).await;
            assert_eq!((state, orders.writes().len()), (CallState::Refused, 0), "before {offset}");
            assert!(["notes", "replace_text", "read_more"].iter().all(|it| told.contains(it)), "{told}");
            app.tries(id, "read_more", json!({"source": "a", "path": path, "offset": offset})).await;
        }
        app.tries(id, "cms__update_order", rewrite.clone()).await;
        assert_eq!(orders.writes(), [rewrite]);
    }
}

#[tokio::test]
async fn other_fields_exact_edits_and_emptying_need_no_whole_text() {
    let (app, orders, id) = after_a_cut_read().await;
    app.tries(id, "cms__update_order", json!({"id": "1", "status": "done"})).await;
    let edit = json!({"tool": "cms__update_order", "records": [{"id": "1"}], "find": "Line 0", "replace": "First"});
    app.tries(id, "replace_text", edit).await;
    let edited = story().replace("Line 0", "First");
    assert_eq!([orders.get("1", "status"), orders.get("1", "notes")], ["done", edited.as_str()]);

    let (state, _) = app.tries(id, "cms__update_order", json!({"id": "1", "notes": "First says"})).await;
    assert_eq!(state, CallState::Refused, "the edited text has not been seen whole either");
    app.tries(id, "cms__update_order", json!({"id": "1", "notes": ""})).await;
    assert_eq!(orders.get("1", "notes"), "");
}

#[tokio::test]
async fn with_no_recipe_a_copy_of_the_start_or_of_the_mark_is_refused() {
    let service = serve([StandInTool::reads("read_file").text(&story()), StandInTool::writes("write_file")]).await;
    let app = with_short_results(&service).await;
    app.model.push([calls("a", "read_file"), says("Long.")]);
    let id = app.ask("Read").await.id;

    let told = app.told("a");
    let (start, mark) = told.rsplit_once('\n').unwrap();
    for content in [start.replace("Line 30", "Thirty"), format!("New. {mark}")] {
        assert_eq!(app.tries(id, "cms__write_file", json!({"content": content})).await.0, CallState::Refused);
    }
    let quotation = json!({"content": start.lines().take(5).collect::<Vec<_>>().join("\n")});
    app.tries(id, "cms__write_file", quotation.clone()).await;
    assert_eq!(Vec::from_iter(service.calls_to("write_file").into_iter().map(|it| it.arguments)), [quotation]);
}

#[tokio::test]
async fn a_record_that_comes_as_a_text_inside_json_is_followed_too() {
    let intro = "It says \"größer\". ".repeat(10);
    let record = json!({"id": "1", "intro": intro, "notes": story()});
    let wrapped = json!({"result": record.to_string()}).to_string().replace('ö', "\\u00f6");
    let service = serve([StandInTool::reads("get").text(&wrapped), StandInTool::writes("save")]).await;
    let mut app = with_short_results(&service).await;
    std::fs::create_dir_all(app.path("recipes")).unwrap();
    app.write(
        "recipes/cms.toml",
        "connection = 'cms'\n[[recipes]]\ntools = ['save']\nread = 'get'\nkey = { id = 'id' }",
    );
    app.restart().await;
    app.model.push([ModelReply::calls("a", "cms__get", json!({"id": "1"})), says("Long.")]);
    let id = app.ask("Read").await.id;

    let rewrite = |field: &str| json!({"id": "1", field: "Tidier."});
    assert_eq!(app.tries(id, "cms__save", rewrite("notes")).await.0, CallState::Refused);
    assert_eq!(app.tries(id, "cms__save", rewrite("intro")).await.0, CallState::InReview);
    for offset in (1_400..wrapped.chars().count()).step_by(1_400) {
        app.tries(id, "read_more", json!({"source": "a", "offset": offset})).await;
    }
    assert_eq!(app.tries(id, "cms__save", rewrite("notes")).await.0, CallState::InReview);
}

#[tokio::test]
async fn after_a_summary_a_long_text_is_written_only_once_it_has_been_read_again() {
    let (app, orders, id) = after_a_cut_read().await;
    let title = "The house at the far end of Mill Lane, behind the old water tower and the second gate";
    orders.set("2", "title", title);
    app.tries(id, "cms__get_order", json!({"id": "2"})).await;
    // The next message fits only once all before it is summarised.
    app.model.push([says("Yes.")]);
    app.reply(id, &"文".repeat(60_000)).await;
    app.model.push([says("Notes."), says("Yes.")]);
    let chat = app.reply(id, &"字".repeat(45_000)).await;
    assert!(matches!(chat.notices()[..], [Notice::Summary { .. }]) && app.last_request().result_of("a").is_none());

    let (cut, whole) = (json!({"id": "1", "notes": "Tidier."}), json!({"id": "2", "title": "Mill Lane"}));
    for rewrite in [&cut, &whole] {
        assert_eq!(app.tries(id, "cms__update_order", rewrite.clone()).await.0, CallState::Refused);
    }
    let short = json!({"id": "1", "status": "done"});
    app.tries(id, "cms__update_order", short.clone()).await;
    app.tries(id, "cms__get_order", json!({"id": "2"})).await;
    app.tries(id, "cms__update_order", whole.clone()).await;

    app.model.push([ModelReply::calls("again", "cms__get_order", json!({"id": "1"})), says("Long.")]);
    app.reply(id, "Read").await;
    for offset in [2_000, 3_400] {
        assert_eq!(app.tries(id, "cms__update_order", cut.clone()).await.0, CallState::Refused);
        app.tries(id, "read_more", json!({"source": "again", "offset": offset})).await;
    }
    app.tries(id, "cms__update_order", cut.clone()).await;
    assert_eq!(orders.writes(), [short, whole, cut]);
}
