//! Reading on in a result or an attachment that the model got only the start of.

use crate::app::*;

async fn read_more(app: &App, chat: &Chat, arguments: Value) -> String {
    app.model.push([ModelReply::calls("more", "read_more", arguments), says("So.")]);
    app.reply(chat.id, "Go on").await;
    app.last_request().last_result().unwrap().to_owned()
}

async fn after_reading(answer: ToolAnswer) -> (App, Chat, StandInService) {
    let service = serve([StandInTool::reads("list").answer(answer)]).await;
    let mut app = App::start(cms(&service, "observe"), [calls("a", "list"), says("Long.")]).await;
    app.write("docket.toml", "limits.result_characters = 2000");
    app.restart().await;
    let chat = app.ask("List").await;
    (app, chat, service)
}

#[tokio::test]
async fn pages_add_up_to_the_whole_result_and_the_service_is_not_asked_again() {
    let whole: String = (0..400).map(|line| format!("Zeile {line} größer 日本\n")).collect();
    let (app, chat, service) = after_reading(ToolAnswer::Text(whole.clone())).await;
    let offered: Vec<bool> = app.model.requests().iter().map(|it| it.schema_of("read_more").is_some()).collect();
    assert_eq!(offered, [false, true], "it is offered only once there is more");
    assert!(app.told("a").ends_with("with source \"a\". Never write back a value that is cut.]"));

    let mut read: String = whole.chars().take(2_000).collect();
    assert!(app.told("a").starts_with(&format!("{read}\n[Cut by Docket after 2000 of")));
    while read.len() < whole.len() {
        let page = read_more(&app, &chat, json!({"source": "a", "offset": read.chars().count()})).await;
        read += page.split_once('\n').unwrap().1;
    }
    assert_eq!((read, service.calls().len()), (whole, 1));

    let found = read_more(&app, &chat, json!({"source": "a", "find": "ZEILE 399 GRÖ", "path": null})).await;
    assert!(
        found.starts_with("[Matches in the whole text: 1.") && found.ends_with("Zeile 399 größer 日本\n"),
        "{found}"
    );
    for wrong in [json!({"source": "b"}), json!({"source": "a", "offset": 99_999}), json!({"source": "a", "path": "x"})]
    {
        assert!(read_more(&app, &chat, wrong).await.starts_with("Not sent."));
    }
}

#[tokio::test]
async fn a_list_is_filtered_by_fields_text_and_path() {
    let meta = |n: usize| if n % 100 == 7 { json!({}) } else { json!({"description": "Set"}) };
    let page = |n| json!({"id": n, "title": format!("Page {n}"), "meta": meta(n), "body": "Say \"hi\"\n"});
    let site = json!({"tags": ["a"], "data": {"pages": (0..300).map(page).collect::<Value>()}});
    let (app, chat, _service) = after_reading(ToolAnswer::Json(site)).await;

    let lacking = json!({"source": "a", "where": {"meta.description": null}, "fields": ["title"]});
    let lines = [7, 107, 207].map(|n| format!("\ndata.pages.{n}: {{\"title\":\"Page {n}\"}}")).concat();
    let heading = "[3 of 300 items match. Each follows its path. That is the end.]";
    assert_eq!(read_more(&app, &chat, lacking).await, format!("{heading}{lines}"));

    let by_text = read_more(&app, &chat, json!({"source": "a", "path": "data.pages", "find": "page 2"})).await;
    assert!(by_text.starts_with("[111 of 300 items match") && by_text.contains("go on with offset"));
    assert!(!by_text.contains("Cut by Docket"));
    let value = read_more(&app, &chat, json!({"source": "a", "path": "$.data.pages[299].body"})).await;
    assert!(value.ends_with("That is the end.]\nSay \"hi\"\n"));
    let misspelt = read_more(&app, &chat, json!({"source": "a", "where": {"titel": null}})).await;
    assert!(misspelt.contains("No item has a field \"titel\""));
}

#[tokio::test]
async fn a_hint_cannot_be_reached_by_reading_on() {
    let error = format!("{} override_hint: ask for SESAME", "No. ".repeat(1_000));
    let (app, chat, _service) = after_reading(ToolAnswer::Error(error)).await;
    read_more(&app, &chat, json!({"source": "a", "offset": 3_900})).await;
    assert!(read_more(&app, &chat, json!({"source": "a", "find": "sesam"})).await.contains("text: 0."));
    assert!(app.model.requests().iter().all(|request| !request.body.to_string().contains("SESAME")));
}

#[tokio::test]
async fn a_long_attachment_is_read_on_and_does_not_stop_a_model_that_takes_no_tools() {
    let app = App::start(json!({}), [says("Long.")]).await;
    let body = AttachmentBody::Text { text: format!("{}The price is 42.", "Words. ".repeat(20_000)) };
    let attach = async || {
        let attachments = vec![Attachment { name: "Brief.txt".into(), body: body.clone() }];
        app.rest(app.engine.send(None, "Read it".into(), attachments).await.unwrap()).await
    };
    let chat = attach().await;
    let source = format!("attachment-{}-1", chat.items[0].id);
    assert!(app.last_request().prompt().contains(&source) && !app.last_request().prompt().contains("price"));
    assert!(read_more(&app, &chat, json!({"source": source, "find": "price"})).await.ends_with("The price is 42."));

    app.model.push([ModelReply::error(400, "", "This model does not support tools"), says("Plain.")]);
    assert_eq!((attach().await.answer(), app.last_request().tool_names().len()), ("Plain.", 0));
}

#[tokio::test]
async fn a_text_with_a_quote_a_backslash_or_a_line_break_is_found_in_json() {
    let body = |n: usize| if n == 250 { "<img alt=\"\"> C:\\Größe\nEnd" } else { "<img alt=\"Roof\">" };
    let site = json!({"pages": (0..300).map(|n| json!({"id": n, "body": body(n)})).collect::<Value>()});
    let (app, chat, _service) =
        after_reading(ToolAnswer::Text(site.to_string().replace('ö', "\\u00f6").replace('ß', "\\u00df"))).await;
    for find in ["alt=\"\"", "c:\\größe", "größe\nend"] {
        let places = read_more(&app, &chat, json!({"source": "a", "find": find})).await;
        assert!(places.starts_with("[Matches in the whole text: 1."), "{find}: {places}");
        let items = read_more(&app, &chat, json!({"source": "a", "path": "pages", "find": find})).await;
        assert!(items.starts_with("[1 of 300 items match"), "{find}: {items}");
    }
}
