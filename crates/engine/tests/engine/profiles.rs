use crate::app::*;

async fn every_class() -> StandInService {
    let unannotated = ["get_page", "update_page", "delete_page"].map(StandInTool::new);
    serve(unannotated.into_iter().chain([StandInTool::reads("find")])).await
}

#[tokio::test]
async fn each_profile_offers_its_own_tools_and_look_only_is_the_default() {
    let service = every_class().await;
    let app = App::start(json!({"cms": {"url": service.url()}}), vec![says("Hi."); 4]).await;
    app.ask("Hello").await;
    assert_eq!(app.last_request().service_tools(), ["cms__find", "cms__get_page"]);
    assert!(app.last_request().system().contains("“Look only”, which hides 2"));

    for (profile, count) in [(Profile::Govern, 2), (Profile::Execute, 3), (Profile::Full, 4)] {
        app.engine.set_profile("cms".into(), profile).await.unwrap();
        app.ask("Hello").await;
        let request = app.last_request();
        assert_eq!(request.service_tools().len(), count);
        assert_eq!(request.service_tools().contains(&"cms__delete_page"), profile == Profile::Full);
        assert_eq!(request.system().contains("hides"), profile != Profile::Full);
    }
}

#[tokio::test]
async fn a_hidden_tool_is_refused_at_the_gate() {
    let service = every_class().await;
    let app = App::start(cms(&service, "observe"), [calls("a", "update_page"), says("I cannot.")]).await;
    assert_eq!(app.ask("Change it").await.states(), [CallState::Refused]);
    assert_eq!(app.told("a"), "Not sent. cms is set to “Look only”, and this needs “Change after my review”.");
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_delete_is_reviewed_even_at_everything_and_the_profile_holds_until_it_leaves() {
    let service = every_class().await;
    let app = App::start(cms(&service, "full"), [calls("a", "delete_page"), says("Not done.")]).await;
    let review = app.ask("Delete it").await;
    assert!(review.changes()[0].destructive);

    app.engine.set_profile("cms".into(), Profile::Execute).await.unwrap();
    assert_eq!(app.approved(&review).await.states(), [CallState::Failed]);
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_likely_read_runs_once_confirmed_and_is_not_asked_about_again() {
    let service = every_class().await;
    let twice = calls("a", "get_page").and_calls("b", "cms__get_page", "{}");
    let mut app =
        App::start(cms(&service, "observe"), [twice, says("Read."), calls("c", "get_page"), says("Again.")]).await;
    let chat = app.ask("Read").await;
    assert_eq!((chat.states(), service.calls().len()), (vec![CallState::Unconfirmed; 2], 0));

    app.restart().await;
    app.engine.confirm_read(chat.id, "a".into(), true).await.unwrap();
    assert_eq!(app.rest(chat.id).await.answer(), "Read.");
    app.restart().await;
    assert_eq!(app.reply(chat.id, "Again").await.states(), [CallState::Done; 3]);
    assert!(app.read("mcp.json").contains("readOnly"));
}

#[tokio::test]
async fn a_likely_read_that_the_person_doubts_does_not_run() {
    let service = every_class().await;
    let app = App::start(cms(&service, "observe"), [calls("a", "get_page"), says("Fine.")]).await;
    let id = app.ask("Read").await.id;
    app.engine.confirm_read(id, "a".into(), false).await.unwrap();
    app.rest(id).await;
    app.engine.confirm_read(id, "a".into(), true).await.unwrap();

    assert_eq!(app.rest(id).await.states(), [CallState::Declined]);
    assert!(service.calls().is_empty() && !app.read("mcp.json").contains("readOnly"));
}

#[tokio::test]
async fn the_sitecore_preset_classes_tools_that_carry_no_hints() {
    let service = serve(["list_sites", "update_content", "delete_content", "brand_new"].map(StandInTool::new)).await;
    let connections = json!({"cms": {"url": service.url(), "preset": "sitecore"}});
    let app = App::start(connections, [calls("a", "list_sites"), says("One site.")]).await;

    let chat = app.ask("Sites?").await;
    assert_eq!((chat.states(), chat.calls()[0].service.as_deref()), (vec![CallState::Done], Some("Sitecore (cms)")));
    assert_eq!(app.last_request().service_tools(), ["cms__list_sites"]);
    assert!(!app.engine.workspace().await.unwrap().starters.is_empty());
}
