use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_toolbox_is_connected_with_a_key_then_consent_and_a_read_that_it_guards_is_approved() {
    let tool = StandInTool::reads("find_orders").require_approval("always").text("Two are open.");
    let toolbox = StandInToolbox::builder().key("toolbox-key").tool(tool).start().await;
    toolbox.demand_consent(ConsentAt::List, -32006);
    let (desktop, model) = (Desktop::start().await, StandInModel::start([]).without_key());
    let window = Window::with_model(&desktop, json!({}), &model).await;

    window.click("Connect a service").await;
    window.check_screen("service-picker").await;
    window.click("Foundry Toolbox").await;
    window.sees("Tenant ID").await;
    window.check_screen("toolbox-form").await;
    window.fill("Address", &toolbox.url()).await;
    window.click("API key").await;
    window.click("Connect").await;
    window.fill("Key for Foundry Toolbox", "toolbox-key").await;
    window.click("Connect").await;

    window.sees("Needs your consent").await;
    window.check_screen("consent").await;
    assert!(desktop.opened().is_empty());
    window.click("Allow access for Foundry Toolbox").await;
    assert_eq!(desktop.wait_for_browser(0).await, toolbox.consent_url());
    toolbox.grant_consent();
    window.click("Try Foundry Toolbox again").await;
    window.click("Tools (1)").await;
    window.sees("Asks each time").await;
    window.click("Log").await;
    window.sees("Refresh").await;
    window.check_screen("tools-and-log").await;
    window.click("Close settings").await;

    model.push([ModelReply::calls("a", "toolbox__find_orders", json!({"crew": "B"})), ModelReply::says("Two.")]);
    window.ask("How many are open?").await;
    window.sees("Run “Find orders”?").await;
    window.check_screen("approval").await;
    assert!(toolbox.runs().is_empty());
    window.click("Run it").await;
    window.sees("Two.").await;
    assert_eq!(toolbox.runs().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_shows_where_keys_would_go_and_contacts_nothing_until_it_is_turned_on() {
    let service =
        StandInService::builder().key("depot-key-0123456789").tool(StandInTool::reads("find_slot")).start().await;
    let desktop = Desktop::start().await;
    let theirs = json!({"mcpServers": {
        "depot": {"url": service.url(), "headers": {"Authorization": "Bearer depot-key-0123456789"}},
        "files": {"command": "sh", "args": ["-c", "echo yes > ran"], "env": {"TOKEN": "${env:FILES_TOKEN}"}}}});
    desktop.write(".cursor/mcp.json", theirs);
    let window = Window::with_workspace(&desktop, json!({}), String::new()).await;

    window.click("Settings").await;
    window.click("Connections").await;
    window.sees("No service is connected yet").await;
    window.check_screen("connections-empty").await;
    window.click("Add a connection").await;
    window.click("Import from another app").await;
    window.sees("Found on this computer").await;
    window.check_screen("import").await;
    window.click("Cursor").await;
    window.sees(&format!("would go to {}.", service.origin().trim_start_matches("http://"))).await;
    window.sees("FILES_TOKEN would go to this program.").await;
    assert!(!window.text().await.contains("depot-key-0123456789"));
    window.check_screen("import-preview").await;

    window.click("Import files").await;
    window.click("Import 1 connection").await;
    window.sees("Imported 1 connection").await;
    window.check_screen("imported").await;
    let written = desktop.read("site/mcp.json");
    assert!(written.contains("depot") && !written.contains("files") && !written.contains("depot-key-0123456789"));
    assert!(service.messages().is_empty());

    window.click("Turn on depot").await;
    desktop.allow("Trust this address").await;
    window.sees("Connected").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_write_says_why_and_a_wrong_address_is_edited_from_its_problem() {
    let service = StandInService::builder().tool(StandInTool::writes("add_note")).start().await;
    let replies = [ModelReply::calls("a", "depot__add_note", "{}"), ModelReply::says("I could not.")];
    let (desktop, model) = (Desktop::start().await, StandInModel::start(replies).without_key());
    let wrong = format!("{}/nowhere", service.origin());
    let connections = json!({"depot": {"url": service.url(), "profile": "observe"}, "yard": {"url": wrong}});
    let window = Window::with_model(&desktop, connections, &model).await;
    window.sees("Connected").await;

    window.ask("File a note").await;
    window.sees("I could not.").await;
    window.find("//main//p[contains(., 'was not allowed.')][contains(., 'Look only')]").await;
    window.check_screen("refused").await;
    assert!(service.calls().is_empty());

    window.click("Settings").await;
    window.click("Connections").await;
    window.sees("Check the address").await;
    window.check_screen("wrong-address").await;
    window.click("Edit").await;
    assert_eq!(window.value("Address").await, wrong);
}
