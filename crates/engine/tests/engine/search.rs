//! Searching a workspace. Changes and saved records are in `change_record/branches.rs`.

use crate::app::*;

/// With each match in brackets.
fn snippets(hits: &[Hit]) -> Vec<String> {
    let spell = |it: &Stretch| if it.matches { format!("[{}]", it.text) } else { it.text.clone() };
    let messages = hits.iter().filter(|hit| matches!(hit.target, HitTarget::Message { .. }));
    messages.map(|hit| hit.snippet.iter().map(spell).collect()).collect()
}

#[tokio::test]
async fn accents_case_and_scripts_without_spaces_are_found_and_a_query_is_only_text() {
    let texts = [
        "Le **Café** d’Øresund",
        "plain cafe, Straße",
        "東京都の天気です",
        "서울에서 만나요",
        "ЁЛКА Οδός مَرْحَبًا",
        "WO-001 NOT near",
    ];
    let app = App::start(json!({}), texts.map(says)).await;
    let id = app.ask("1").await.id;
    for _ in 1..texts.len() {
        app.reply(id, "2").await;
    }
    let both = ["plain [cafe], Straße", "Le [Café] d’Øresund "];
    let cases: [(&str, &[&str]); 16] = [
        ("cafe", &both),
        ("CAFÉ", &both),
        ("cafe\u{301}", &both),
        ("oresund caf", &["Le [Café] d’[Øresund]"]),
        ("STRASSE", &["plain cafe, [Straße]"]),
        ("京", &["東[京]都の天気です"]),
        ("天気", &["東京都の[天気]です"]),
        ("気天", &[]),
        ("서울", &["[서울]에서 만나요"]),
        ("елка οδοσ مرحبا", &["[ЁЛКА] [Οδός] [مَرْحَبًا]"]),
        ("\"wo-001", &["[WO-001] NOT near"]),
        ("NOT NEAR(", &["WO-001 [NOT] [near]"]),
        ("cafe OR near", &[]),
        ("words:cafe", &[]),
        ("* \" ' -- ; \0", &[]),
        ("", &[]),
    ];
    for (query, expected) in cases {
        let found = snippets(&app.found(query).await);
        assert!(found.iter().map(|it| it.trim()).eq(expected.iter().map(|it| it.trim())), "{query}: {found:?}");
    }
    assert!(app.engine.search("x".repeat(501)).await.unwrap_err().message.contains("500"));
}

#[tokio::test]
async fn titles_attachments_and_other_branches_are_found_as_they_are_now() {
    let app = App::start(json!({}), [says("Walnut").hold().and_says(" and pecan."), says("Hazel.")]).await;
    let text = format!("{}the splice loss{}", "filler ".repeat(40), " more".repeat(60));
    let attached = vec![Attachment { name: "Field manual.txt".into(), body: AttachmentBody::Text { text } }];
    let id = app.engine.send(None, "Nuts".into(), attached).await.unwrap();
    app.until_chat(id, |chat| !chat.answers().is_empty()).await;
    assert_eq!(app.found("pecan").await, []);
    app.model.release();
    let first = app.rest(id).await;

    assert_eq!(snippets(&app.found("manual").await), ["Field [manual].txt"]);
    let snippet = snippets(&app.found("splice").await).remove(0);
    assert!(snippet.starts_with("…filler filler filler the [splice] loss") && snippet.ends_with('…'), "{snippet}");

    app.resent(id, &first.items[0], None).await;
    let spot = Spot { conversation: id, entry: first.items[1].id, on_other_branch: true };
    assert_eq!(app.found("pecan").await[0].target, HitTarget::Message { spot });
    assert_eq!(app.on_branch(id, spot.entry).await.answer(), "Walnut and pecan.");

    app.engine.rename_conversation(id, "Orchard".into()).await.unwrap();
    assert_eq!(app.found("orch").await[0].target, HitTarget::Conversation { conversation: id });
    assert!(app.found("nuts").await.iter().all(|hit| matches!(hit.target, HitTarget::Message { .. })));
}

#[tokio::test]
async fn what_can_be_read_in_a_result_is_found_at_its_step_until_the_conversation_is_deleted() {
    let page = json!({
        "headline": "<p class=\"banner\">Quince <b>jel</b>ly</p>",
        "photo": format!("data:image/png;base64,iVBOR/{}", "A".repeat(300)),
        "wrapped": json!({"flavour": "Medlar"}).to_string(),
        "long": "filler ".repeat(15_000) + "damson",
    });
    let service = serve([StandInTool::reads("list").text("Two pages."), StandInTool::reads("get").json(page)]).await;
    let app = App::start(cms(&service, "observe"), [calls("a", "list"), calls("b", "get"), says("Done.")]).await;
    let chat = app.ask("Look").await;

    let spot = Spot { conversation: chat.id, entry: chat.items[2].id, on_other_branch: false };
    for query in ["quince jelly", "medlar"] {
        let targets: Vec<_> = app.found(query).await.into_iter().map(|hit| hit.target).collect();
        assert_eq!(targets, [HitTarget::Result { spot }], "{query}");
    }
    for key_markup_file_or_past_the_limit in ["headline", "flavour", "banner", "ivbor", "damson"] {
        assert_eq!(app.found(key_markup_file_or_past_the_limit).await, []);
    }

    app.delete(chat.id).await;
    assert_eq!(app.found("quince").await, []);
    for file in std::fs::read_dir(app.data().databases()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("quince"));
    }
}
