use fantoccini::key::Key;

use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_policy_opens_its_workspace_shows_its_locks_offers_nothing_forbidden_and_is_in_the_diagnostics() {
    let service = StandInService::builder().tool(StandInTool::writes("publish")).start().await;
    let model = StandInModel::start([ModelReply::calls("a", "cms__publish", json!({"page": "Home"}))]).without_key();
    let mut desktop = Desktop::start().await;
    let connections = json!({"cms": {"url": service.url(), "profile": "full"}, "files": {"command": "true"}});
    desktop.write("site/mcp.json", json!({"mcpServers": connections}));
    desktop
        .write("site/.env", format!("OPENAI_BASE_URL={}/v1\nOPENAI_MODEL={}", model.url(), StandInModel::DEPLOYMENT));
    let hosts = [&service.origin(), model.url()].map(|origin| origin.replace("http://", ""));
    let rules = "max_profile = 'execute'\nalways_allow = false\nupdates = false\nkeep_days = 90";
    desktop.write("policy.toml", format!("workspace = '~/site'\nallowed_hosts = {hosts:?}\n{rules}"));
    desktop.variables.push(("DOCKET_POLICY", desktop.path("policy.toml").display().to_string()));
    let window = Window::open(&desktop, &[]).await;

    window.ask("Publish the tamarind page").await;
    window.sees("Decline").await;
    assert!(!window.text().await.contains("Always allow"));
    window.click("Up to: Change after my review: change what the model may do").await;
    window.sees("Your administrator allows at most “Change after my review”.").await;
    assert!(!window.text().await.contains("Everything"));
    window.check_screen("policy-profile").await;
    window.type_keys(&Key::Escape).await;

    window.click("Settings").await;
    window.click("Connections").await;
    window.sees("“files” is blocked by the policy.").await;
    window.check_screen("policy-blocked").await;
    window.click("Add a connection").await;
    window.click("Another MCP server").await;
    window.sees("only services at a web address").await;
    assert!(!window.text().await.contains("On this computer"));
    window.check_screen("policy-connection").await;
    window.click("Cancel").await;

    window.click("Policy").await;
    window.sees("deleted after 90 days").await;
    window.check_screen("policy").await;

    window.click("About").await;
    window.click("Show the report").await;
    window.click("Copy diagnostics").await;
    window.sees("Copied").await;
    window.check_screen("diagnostics").await;
    window.click("Close settings").await;
    window.fill("Message", &format!("{}v{}", Key::Control, Key::Null)).await;
    let pasted = async || Some(window.value("Message").await).filter(|text| text.contains("Recent log"));
    let report = window.until("the report", pasted).await;
    assert!(report.contains("File: ~/policy.toml") && report.contains("publish at cms: Proposed"), "{report}");
    assert!(!report.contains("tamarind") && service.calls().is_empty(), "{report}");
}
