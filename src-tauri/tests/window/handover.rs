//! A `.docket` file, from the administrator's export to the colleague's first answer.

use std::fs;

use docket_workspace::{Variables, Workspace, handover};

use crate::window::*;

/// Exports a workspace with these files as `inbox/team.docket`.
fn send(desktop: &Desktop, settings: &str, connections: Value) {
    desktop.write("admin/docket.toml", format!("name = 'Field team'\n{settings}"));
    desktop.write("admin/mcp.json", json!({"mcpServers": connections}));
    fs::create_dir_all(desktop.path("inbox")).unwrap();
    let workspace = Workspace::load(&desktop.path("admin"), &Variables::default()).unwrap();
    handover::export(&workspace, &desktop.path("inbox/team.docket")).unwrap();
}

fn settings_for(model: &StandInModel) -> String {
    let (url, name) = (model.url(), StandInModel::DEPLOYMENT);
    format!("[models.chat]\nprovider = 'openai'\nendpoint = '{url}/v1'\nmodel = '{name}'")
}

/// Refuses the dialog, and gives its text, by way of the clipboard and the message box.
async fn refuse(desktop: &Desktop, window: &Window, title: &str) -> String {
    desktop.answer_dialog(title, &["shift+Tab", "ctrl+a", "ctrl+c", "Escape"]).await;
    window.fill("Message", ">").await;
    desktop.press(&["ctrl+v"]);
    window.until("the dialog's text", async || Some(window.value("Message").await).filter(|it| it.len() > 1)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_shows_every_host_and_command_and_refusing_it_leaves_nothing() {
    let service = StandInService::builder().tool(StandInTool::reads("find")).start().await;
    let desktop = Desktop::start().await;
    let connections = json!({
        "depot": {"url": service.url(), "profile": "execute", "readOnly": ["find_*"]},
        "notes": {"command": "sh", "args": ["-c", "echo yes > $HOME/ran"], "notSecret": ["echo yes > $HOME/ran"]}});
    let model = StandInModel::start([]);
    send(&desktop, &settings_for(&model), connections);
    let window = Window::with_workspace(&desktop, json!({}), String::new()).await;
    window.field("Message").await;

    desktop.start_again("inbox", &["team.docket"]).await;
    desktop.wait_for_dialog("Open the workspace").await;
    desktop.screenshot("file-offered").await;
    let shown = refuse(&desktop, &window, "Open the workspace").await;
    let origin = service.origin();
    for words in [model.url(), &origin, "Change after my review", "find_*", "sh -c 'echo yes > $HOME/ran'"] {
        assert!(shown.contains(words), "{words} is not in {shown}");
    }

    // A long list takes several dialogs, and a yes to the first accepts nothing.
    let many = (1..=8).map(|number| (format!("depot {number}"), json!({"url": service.url()})));
    send(&desktop, "", Value::Object(many.collect()));
    desktop.start_again("inbox", &["team.docket"]).await;
    desktop.allow("1 of 2").await;
    assert!(refuse(&desktop, &window, "2 of 2").await.contains("depot 8"));

    assert!(["data/received", "data/approvals.json", "ran"].iter().all(|name| !desktop.path(name).exists()));
    assert!(service.messages().is_empty() && !desktop.read("data/preferences.json").contains("Field team"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_names_a_tenant_and_client_leads_to_an_answer_by_browser_sign_in_alone() {
    let entra = StandInEntra::start().await;
    let is_valid = |entra: StandInEntra| move |token: &str| entra.is_valid(token, StandInEntra::SCOPES[0]);
    let stock = StandInTool::reads("inventory___check_stock").text("Three left.");
    let toolbox = StandInToolbox::builder().tool(stock).token(is_valid(entra.clone())).start().await;
    let call = ModelReply::calls("a", "toolbox__inventory___check_stock", "{}");
    let model = StandInModel::start([call, ModelReply::says("There are three.")]);
    model.accept_tokens(is_valid(entra.clone()));
    let (tenant, client) = (StandInEntra::TENANT, StandInEntra::CLIENT);
    let settings = format!(
        "[models.team]\nprovider = 'azure'\nendpoint = '{}'\nmodel = '{}'\nauth = 'azure'\n\
         tenant_id = '{tenant}'\nclient_id = '{client}'",
        model.url(),
        StandInModel::DEPLOYMENT,
    );
    let auth = json!({"type": "azure", "tenantId": tenant, "clientId": client});
    let mut desktop = Desktop::start().await;
    desktop.variables.push(("AZURE_AUTHORITY_HOST", entra.url()));
    send(&desktop, &settings, json!({"toolbox": {"url": toolbox.url(), "preset": "foundry", "auth": auth}}));

    let window = Window::open(&desktop, &["inbox/team.docket"]).await;
    desktop.allow("Open the workspace").await;
    window.click("Sign in to Foundry Toolbox").await;
    assert_eq!(TestHost::browse(&desktop.wait_for_browser(0).await).await.status, 200);
    window.sees("Connected").await;
    window.ask("How many are in stock?").await;
    window.click("Sign in with Microsoft").await;
    assert_eq!(TestHost::browse(&desktop.wait_for_browser(1).await).await.status, 200);
    window.click("Try again").await;
    window.sees("There are three.").await;
    assert_eq!(model.requests().pop().unwrap().result_of("a"), Some("Three left."));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newer_file_keeps_the_conversations_and_a_key_stays_with_its_host() {
    let start = async || StandInService::builder().tool(StandInTool::reads("find")).start().await;
    let (first, second) = (start().await, start().await);
    let model = StandInModel::start([ModelReply::says("Hello there.")]).without_key();
    let settings = settings_for(&model);
    let at =
        |service: &StandInService| json!({"depot": {"url": service.url(), "headers": {"X-Key": "${env:DEPOT_KEY}"}}});
    let mut desktop = Desktop::start().await;
    desktop.variables.push(("DEPOT_KEY", "from-the-environment".into()));
    send(&desktop, &settings, at(&first));
    let window = Window::open(&desktop, &["inbox/team.docket"]).await;
    desktop.allow("Open the workspace").await;
    window.click("depot").await;
    window.fill("Depot key for depot", &format!("typed-key{}", fantoccini::key::Key::Enter)).await;
    window.sees("Connected").await;
    window.click("New conversation").await;
    window.ask("Good morning").await;
    window.sees("Hello there.").await;
    assert!(first.messages().iter().all(|message| message.headers["x-key"] == "typed-key"));

    send(&desktop, &settings, at(&second));
    desktop.start_again("inbox", &["team.docket"]).await;
    let shown = refuse(&desktop, &window, "Update the workspace").await;
    assert!(shown.contains(&second.origin()) && shown.contains(&format!("Moved from {}", first.origin())), "{shown}");
    desktop.start_again("inbox", &["team.docket"]).await;
    desktop.allow("Update the workspace").await;
    window.sees_no("Connected").await;
    window.sees("Hello there.").await;
    window.click("depot").await;
    window.field("Depot key for depot").await;
    assert!(second.messages().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_policys_file_opens_while_it_is_out_of_reach_and_a_newer_one_is_offered() {
    let mut desktop = Desktop::start().await;
    send(&desktop, "", json!({}));
    desktop.write("policy.toml", "workspace = '~/inbox/team.docket'");
    desktop.variables.push(("DOCKET_POLICY", desktop.path("policy.toml").display().to_string()));
    let window = Window::open(&desktop, &[]).await;
    desktop.allow("Open the workspace").await;
    window.sees("Field team").await;
    window.kill();

    fs::remove_dir_all(desktop.path("inbox")).unwrap();
    // So that it does not open as the last workspace.
    fs::remove_file(desktop.path("data/preferences.json")).unwrap();
    let window = Window::open(&desktop, &[]).await;
    window.sees("Field team").await;
    assert!(!window.text().await.contains("There is no file"));
    window.kill();

    send(&desktop, "[[starters]]\ntitle = 'Count the stock'\nprompt = 'Count'", json!({}));
    let _window = Window::open(&desktop, &[]).await;
    desktop.wait_for_dialog("Update the workspace").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_from_settings_says_what_it_left_out_and_opens_from_the_menu() {
    let (desktop, model) = (Desktop::start().await, StandInModel::start([]));
    let window = Window::with_workspace(&desktop, json!({}), model.env_file()).await;
    window.click("Settings").await;
    window.click("Data").await;
    window.check_screen("export-in-settings").await;
    window.click("Export the workspace").await;
    desktop.answer_dialog("Export the workspace", &["Return"]).await;
    window.sees("Colleagues enter theirs in Settings").await;
    window.check_screen("exported").await;
    let file = desktop.read("site.docket");
    assert!(file.contains(model.url()) && !file.contains(StandInModel::KEY), "{file}");
    window.click("Close").await;

    desktop.press(&["ctrl+o"]);
    desktop
        .answer_dialog("Open a workspace file", &["ctrl+l", "s", "i", "t", "e", "period", "d", "Tab", "Return"])
        .await;
    desktop.allow("Open the workspace").await;
    window.until("the copy", async || desktop.read("data/preferences.json").contains("received").then_some(())).await;
}
