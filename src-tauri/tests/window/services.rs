//! What a service can offer and ask besides plain tools.

use fantoccini::key::Key;

use crate::window::*;

async fn working(desktop: &Desktop, service: &StandInService, model: &StandInModel) -> Window {
    let window =
        Window::with_model(desktop, json!({"depot": {"url": service.url(), "profile": "execute"}}), model).await;
    window.sees("Connected").await;
    window
}

fn booking() -> Value {
    json!({"type": "object", "required": ["contact", "crew"], "properties": {
        "contact": {"type": "string", "title": "Contact", "format": "email"},
        "crew": {"type": "integer", "title": "Crew size", "minimum": 1, "maximum": 6, "default": 2},
        "day": {"type": "string", "title": "Day", "format": "date", "default": "2027-03-04"},
        "shift": {"type": "string", "title": "Shift", "enum": ["Early", "Late"], "default": "Early"},
        "kit": {"type": "array", "title": "Kit", "items": {"type": "string", "enum": ["Ladder", "Splicer"]}},
        "urgent": {"type": "boolean", "title": "Urgent", "default": true}}})
}

#[tokio::test(flavor = "multi_thread")]
async fn a_services_form_is_answered_from_any_conversation_and_its_page_opens_only_when_asked() {
    let page = "https://pay.depot.example/confirm?booking=7";
    let tools = [
        StandInTool::reads("find_slot").asks_form("Who is going, and when?", booking()),
        StandInTool::reads("see_invoice").asks_visit("Confirm that it is you.", page),
    ];
    let service = StandInService::builder().tools(tools).start().await;
    let model = StandInModel::start([ModelReply::calls("a", "depot__find_slot", "{}"), ModelReply::says("Found one.")])
        .without_key();
    let desktop = Desktop::start().await;
    let window = working(&desktop, &service, &model).await;

    window.ask("Find a slot").await;
    window.sees("depot asks").await;
    window.check_screen("form").await;
    window.fill("Contact", "crew@depot.example").await;
    window.fill("Crew size", "9").await;
    window.click("New conversation").await;
    window.click("Splicer").await;
    let send = "//section[header[contains(., 'depot asks')]]//button[normalize-space()='Send']";
    window.click_at(send).await;
    window.find("//*[@role='alert'][contains(., 'Crew size')]").await;
    assert_eq!((window.value("Contact").await, service.replies()), ("crew@depot.example".into(), vec![]));
    window.check_screen("form-refused").await;

    window.fill("Crew size", "3").await;
    window.click_at(send).await;
    let content = json!({"contact": "crew@depot.example", "crew": 3, "day": "2027-03-04", "shift": "Early",
        "kit": ["Splicer"], "urgent": true});
    window.sees_no("depot asks").await;
    assert_eq!(service.wait_for_replies(1).await, [json!({"action": "accept", "content": content})]);
    window.click("Find a slot").await;
    window.sees("Found one.").await;

    model.push([ModelReply::calls("b", "depot__see_invoice", "{}"), ModelReply::says("It is paid.")]);
    window.ask("Show the invoice").await;
    window.sees(page).await;
    window.find("//strong[.='pay.depot.example']").await;
    window.narrow(&desktop).await;
    window.check_screen("visit-narrow").await;
    assert!(desktop.opened().is_empty());
    window.click("Open the page").await;
    assert_eq!(desktop.wait_for_browser(0).await, page);
    window.sees("It is paid.").await;
    window.sees_no("depot asks").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prompt_and_a_document_go_into_the_message_and_reach_the_model() {
    let service = StandInService::builder()
        .tool(StandInTool::reads("find_slot"))
        .prompt(StandInPrompt::new("briefing", "Brief me on today."))
        .prompt(StandInPrompt::new("handover", "Write a handover for {job}.").blank("job", true))
        .resource(StandInResource::text("depot://rota", "Rota", "Nights: crew B."))
        .resource(StandInResource::text("depot://safety", "Safety rules", "Wear a harness above two metres."));
    let (service, model) =
        (service.start().await, StandInModel::start([ModelReply::says("Here it is.")]).without_key());
    let desktop = Desktop::start().await;
    let window = working(&desktop, &service, &model).await;

    window.fill("Message", "/").await;
    window.sees("/handover").await;
    window.check_screen("prompts").await;
    window.type_keys(&format!("{}{}", Key::Down, Key::Enter)).await;
    window.sees("Add to message").await;
    window.check_screen("prompt-blanks").await;
    window.type_keys(&format!("WO-7{}", Key::Enter)).await;
    window.sees_no("Add to message").await;
    assert_eq!(window.value("Message").await, "Write a handover for WO-7.");

    window.click("Attach from a service").await;
    window.sees("Rota").await;
    window.check_screen("resources").await;
    window.fill("Find a document", "safe").await;
    window.sees_no("Rota").await;
    window.click("Safety rules").await;
    window.find("//button[@aria-label='Remove Safety rules']").await;
    window.check_screen("attached").await;
    assert!(model.requests().is_empty(), "the person reads it first");

    window.click("Send").await;
    window.sees("Here it is.").await;
    let sent = model.requests()[0].messages().last().unwrap().to_string();
    assert!(sent.contains("handover for WO-7") && sent.contains("Wear a harness"), "{sent}");
    window.check_screen("attachment-sent").await;
    window.click("Open Safety rules").await;
    window.sees("Wear a harness above two metres.").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_always_allowed_tool_is_marked_as_such_until_it_is_taken_back() {
    let service = StandInService::builder().tool(StandInTool::writes("add_note").progress(1.0, Some(4.0), "Filing it"));
    let (service, model) = (service.start().await, StandInModel::start([]).without_key());
    let note = |id: &str| ModelReply::calls(id, "depot__add_note", json!({"text": id}));
    let desktop = Desktop::start().await;
    let window = working(&desktop, &service, &model).await;

    model.push([note("first"), note("second"), ModelReply::says("Both are filed.")]);
    window.ask("File two notes").await;
    window.click("Always allow this tool").await;
    window.check_screen("always-allow").await;
    window.click("Send 1 change").await;
    window.sees("Both are filed.").await;
    assert_eq!(window.text().await.matches("Always allowed, not reviewed").count(), 1);
    window.check_screen("always-allowed").await;

    window.click("Settings").await;
    window.click("Connections").await;
    window.sees("sent without a review").await;
    window.check_screen("always-allowed-settings").await;
    window.click("Review again: Add note").await;
    window.sees_no("sent without a review").await;
    window.click("Close settings").await;

    model.push([note("third"), ModelReply::says("That too.")]);
    window.ask("And one more").await;
    window.sees("Nothing has been sent").await;
    assert_eq!(service.calls().len(), 2);
    service.hold("add_note");
    window.click("Send 1 change").await;
    window.sees("Filing it").await;
    window.check_screen("progress").await;
    service.release("add_note");
    window.sees("That too.").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_review_has_its_buttons_in_sight_also_when_it_is_reopened() {
    let service = StandInService::builder().tool(StandInTool::writes("add_note")).start().await;
    let notes = (0..25).fold(ModelReply::says("Here they are."), |reply, number| {
        reply.and_calls(&format!("n{number}"), "depot__add_note", json!({"text": format!("Note {number}")}))
    });
    let (desktop, model) = (Desktop::start().await, StandInModel::start([notes]).without_key());
    let window = working(&desktop, &service, &model).await;
    let in_sight = async || window.has_in_sight("Send 25 changes").await.then_some(());

    window.ask("File them all").await;
    window.until("the buttons", in_sight).await;
    window.click("New conversation").await;
    window.sees_no("Send 25 changes").await;
    window.click("File them all").await;
    window.until("the buttons again", in_sight).await;
    window.check_screen("long-review").await;
    window.narrow(&desktop).await;
    window.check_screen("long-review-narrow").await;
    window.until("the buttons in a narrow window", in_sight).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recording_loads_and_a_link_opens_outside() {
    let silence = "UklGRjQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YRAAAACAgICAgICAgICAgICAgICA";
    let content = json!([
        {"type": "audio", "mimeType": "audio/wav", "data": silence},
        {"type": "resource_link", "uri": "https://depot.example/calls/7", "name": "The whole call"}]);
    let tool = StandInTool::reads("get_voicemail").answer(ToolAnswer::Raw(json!({"content": content})));
    let service = StandInService::builder().tool(tool).start().await;
    let replies = [ModelReply::calls("a", "depot__get_voicemail", "{}"), ModelReply::says("There is one.")];
    let (desktop, model) = (Desktop::start().await, StandInModel::start(replies).without_key());
    let window = working(&desktop, &service, &model).await;

    window.ask("Any messages?").await;
    window.sees("There is one.").await;
    window.click("Get voicemail").await;
    window.click("The whole call").await;
    assert_eq!(desktop.wait_for_browser(0).await, "https://depot.example/calls/7");
    let load = "const sound = document.querySelector('audio');
        sound.onloadedmetadata = sound.onerror = (event) => arguments[0](event.type);
        sound.preload = 'metadata'; sound.load()";
    assert_eq!(window.page.execute_async(load, vec![]).await.unwrap(), "loadedmetadata");
    window.check_screen("recording").await;
}
