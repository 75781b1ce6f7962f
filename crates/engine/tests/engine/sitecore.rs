//! What the Sitecore preset does, against a stand-in with the Marketer MCP's names and shapes.

use crate::app::*;

fn marketer(service: &StandInService, profile: &str) -> Value {
    json!({"cms": {"url": service.url(), "preset": "sitecore", "profile": profile}})
}

fn all_that_the_model_got(app: &App) -> String {
    app.model.requests().iter().map(|request| request.body.to_string()).collect()
}

fn is_on_disk(app: &App, text: &str) -> bool {
    fn holds(path: &std::path::Path, text: &str) -> bool {
        match std::fs::read_dir(path) {
            Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
            Err(_) => std::fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text)),
        }
    }
    holds(app.folder.path(), text)
}

#[tokio::test]
async fn known_reads_run_unasked_and_unknown_names_are_writes_whatever_they_claim() {
    let known = ["list_sites", "update_content", "delete_content"].map(StandInTool::new);
    let service = serve(known.into_iter().chain([StandInTool::reads("get_something_new")])).await;
    let app = App::start(marketer(&service, "observe"), []).await;
    for (profile, offered) in [
        (Profile::Observe, &["cms__list_sites"][..]),
        (Profile::Full, &["cms__delete_content", "cms__get_something_new", "cms__list_sites", "cms__update_content"]),
        (Profile::Execute, &["cms__get_something_new", "cms__list_sites", "cms__update_content"]),
    ] {
        app.engine.set_profile("cms".into(), profile).await.unwrap();
        app.model.push([says("Hello.")]);
        app.ask("Hello").await;
        assert_eq!(app.last_request().service_tools(), offered);
    }

    app.model.push([calls("a", "list_sites").and_calls("b", "cms__get_something_new", "{}")]);
    assert_eq!(app.ask("Look").await.states(), [CallState::Done, CallState::InReview]);
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn a_confirmation_flag_is_hidden_from_the_model_and_set_only_after_review() {
    for (tool, flag, other) in [
        ("set_component_variant", "userConfirmed", "userConfirmation"),
        ("update_perso_version", "userConfirmation", "userConfirmed"),
    ] {
        let properties = json!({"pageId": {"type": "string"}, flag: {"type": "boolean"}});
        let schema = json!({"type": "object", "properties": properties, "required": ["pageId", flag]});
        let service = serve([StandInTool::new(tool).schema(schema)]).await;
        let call = |value: bool| {
            ModelReply::calls("a", &format!("cms__{tool}"), json!({"pageId": "7", flag: value, other: value}))
        };
        let app =
            App::start(marketer(&service, "execute"), [call(true), says("Left."), call(false), says("Set.")]).await;

        let review = app.ask("Change it").await;
        let change = &review.changes()[0];
        assert!(!app.last_request().body["tools"].to_string().contains("userConfirm"));
        assert_eq!((change.confirmations.as_slice(), change.may_always_allow), (&[flag.to_owned()][..], false));
        assert!(app.engine.always_allow(change.id).await.is_err(), "the flag says that a person confirmed this call");
        app.engine.decide(review.id, vec![], vec![change.id], None).await.unwrap();
        app.rest(review.id).await;
        assert_eq!(service.calls(), []);

        app.approved(&app.ask("Change it").await).await;
        let sent: Vec<Value> = service.calls().into_iter().map(|call| call.arguments).collect();
        assert_eq!(sent, [json!({"pageId": "7", flag: true})]);
    }
}

#[tokio::test]
async fn a_screenshot_is_a_picture_for_the_person_and_its_bytes_never_reach_the_model() {
    let picture = format!("iVBORw0KGgoA{}", "QUJD".repeat(400_000));
    let shot = json!({"type": "png", "fullPage": true, "encoding": "base64", "screenshot_base64": picture});
    for answer in [ToolAnswer::Text(shot.to_string()), ToolAnswer::Json(shot.clone())] {
        let service = serve([StandInTool::new("get_page_screenshot").answer(answer)]).await;
        let replies = [calls("a", "get_page_screenshot"), says("There.")];
        let app = App::start(marketer(&service, "observe"), replies).await;
        let chat = app.ask("Show it").await;

        assert_eq!(chat.calls()[0].pictures, 1);
        let shown = app.engine.call_detail(chat.id, "a".into()).await.unwrap().result;
        assert!(shown.contains(&Shown::Picture { source: format!("data:image/png;base64,{picture}") }));
        assert!(app.told("a").contains("fullPage") && !all_that_the_model_got(&app).contains("QUJDQUJD"));
    }
}

#[tokio::test]
async fn a_preview_secret_is_never_shown_stored_or_written_back() {
    let address = |secret: &str| format!("https://site.example/api/render?sc_itemid=7&secret={secret}&sc_lang=en");
    let (real, hidden) = (address("0pen-sesame"), address("hidden-by-docket"));
    let service = serve([
        StandInTool::new("get_page_preview_url").json(json!({"previewUrl": real})),
        StandInTool::new("get_page_html").answer(ToolAnswer::Rpc { code: -32603, message: format!("{real} failed") }),
        StandInTool::new("update_content"),
    ])
    .await;
    let write_back = ModelReply::calls("c", "cms__update_content", json!({"fields": {"Link": hidden}}));
    let replies =
        [calls("a", "get_page_preview_url").and_calls("b", "cms__get_page_html", "{}"), write_back, says("No.")];
    let app = App::start(marketer(&service, "execute"), replies).await;
    let chat = app.ask("Link to the preview").await;

    assert_eq!(chat.states(), [CallState::Done, CallState::Failed, CallState::Refused]);
    assert!(app.told("a").contains(&hidden) && app.told("b").contains(&hidden));
    let detail = app.engine.call_detail(chat.id, "a".into()).await.unwrap();
    let log = app.engine.connection_log("cms".into()).await.unwrap();
    assert!(!format!("{chat:?}{detail:?}{log:?}{}", all_that_the_model_got(&app)).contains("sesame"));
    assert!(is_on_disk(&app, "hidden-by-docket") && !is_on_disk(&app, "sesame"));
    assert_eq!(service.calls_to("update_content"), []);
}

#[tokio::test]
async fn signing_in_names_the_resource_and_a_switch_of_tenant_returns_a_change_to_review() {
    let issuer = StandInIssuer::start().await;
    let service = StandInService::builder().tool(StandInTool::new("update_content")).issuer(&issuer).start().await;
    let app = App::start(marketer(&service, "execute"), [calls("a", "update_content"), says("Done.")]).await;
    app.engine.sign_in("cms".into()).await.unwrap();
    assert_eq!(app.connection("cms").await.bound_to.as_deref(), Some("tenant"));
    let review = app.ask("Change it").await;
    let first_token = service.messages().pop().unwrap().headers["authorization"].clone();

    app.engine.switch_account("cms".into()).await.unwrap();
    let sign_ins = issuer.requests_to("/authorize");
    assert_eq!(sign_ins.iter().map(|it| it.get("resource")).collect::<Vec<_>>(), [Some(service.url().as_str()); 2]);
    assert!(sign_ins[1].get("prompt").is_some(), "or the browser would pass straight through to the same tenant");

    let again = app.approved(&review).await;
    assert_eq!((again.states(), service.calls()), (vec![CallState::InReview], vec![]));
    assert!(again.changes()[0].reason.as_ref().unwrap().contains("tenant"));
    assert_eq!(app.approved(&again).await.states(), [CallState::Done]);
    assert_ne!(service.calls()[0].headers["authorization"], first_token);
}

#[tokio::test]
async fn a_hidden_secret_is_not_written_back_however_the_model_escapes_it() {
    let service = serve([StandInTool::new("update_content")]).await;
    let arguments = r#"{"fields": {"Link": "https://site.example/?secret=hidden\u002dby\u002ddocket"}}"#;
    let replies = [ModelReply::calls("a", "cms__update_content", arguments), says("No.")];
    let app = App::start(marketer(&service, "execute"), replies).await;
    assert_eq!(app.ask("Link to the preview").await.states(), [CallState::Refused]);
}

#[tokio::test]
async fn a_preview_secret_is_hidden_in_prompts_and_resources_too() {
    let text = "Open https://site.example/api/render?secret=0pen-sesame&sc_lang=en";
    let embedded = json!({"type": "resource", "resource": {"uri": "cms://notes", "text": text}});
    let service = StandInService::builder()
        .tool(StandInTool::new("list_sites"))
        .prompt(StandInPrompt::new("preview", text).content(embedded))
        .resource(StandInResource::text("cms://notes", "Notes", text))
        .start()
        .await;
    let app = App::start(marketer(&service, "observe"), []).await;

    let prompt = app.engine.fill_prompt("cms".into(), "preview".into(), Default::default()).await.unwrap();
    let resource = app.engine.read_resource("cms".into(), "cms://notes".into()).await.unwrap();
    let all = format!("{prompt:?}{resource:?}");
    assert_eq!((all.matches("secret=hidden-by-docket&").count(), all.contains("sesame")), (3, false), "{all}");
}
