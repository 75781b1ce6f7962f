//! An editor's first day, from the first start to a restart.

use docket_protocol::{ModelForm, ProviderKind};
use fantoccini::key::Key;

use crate::window::*;

fn rename(id: &str, title: &str) -> ModelReply {
    ModelReply::calls(id, "marketer__update_fields_on_item", json!({"itemId": "7", "fields": {"Title": title}}))
}

async fn set_up_model(window: &Window, model: &StandInModel) {
    window.click("Connect my services").await;
    window.fill("Endpoint", model.url()).await;
    window.fill("Deployment", StandInModel::DEPLOYMENT).await;
    window.fill("API key", "mistyped").await;
    window.click("Test and continue").await;
    window.sees("refused the API key").await;
    window.check_screen("model-refused").await;
    assert!(window.has_in_sight("Test and continue").await);
    assert_eq!(window.value("Endpoint").await, model.url(), "what was typed is kept");

    window.fill("API key", StandInModel::KEY).await;
    window.click("Test and continue").await;
}

async fn sign_in(window: &Window, desktop: &Desktop, service: &StandInService) {
    window.click("Sitecore").await;
    window.fill("Address", &service.url()).await;
    window.click("Connect").await;
    window.click("Sign in to Sitecore").await;
    window.sees("Finish signing in").await;
    assert_eq!(TestHost::browse(&desktop.wait_for_browser(0).await).await.status, 200);
    window.sees("3 tools").await;
    window.check_screen("service-found").await;
    window.click("Start a conversation").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_editor_sets_up_signs_in_works_and_finds_it_all_after_a_restart() {
    let issuer = StandInIssuer::start().await;
    let sites = StandInTool::new("list_sites").json(json!({"sites": [{"name": "solterra"}, {"name": "careers"}]}));
    let tools = [sites, StandInTool::new("update_fields_on_item"), StandInTool::new("delete_content")];
    let service = StandInService::builder().tools(tools).issuer(&issuer).start().await;
    let model = StandInModel::start([ModelReply::says("Ready.")]);
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop, &[]).await;

    window.sees("Welcome to Docket").await;
    window.check_screen("first-start").await;
    set_up_model(&window, &model).await;
    sign_in(&window, &desktop, &service).await;
    let authorize = &issuer.requests_to("/authorize")[0];
    assert_eq!(authorize.get("code_challenge_method"), Some("S256"));
    assert_eq!(authorize.get("resource"), Some(service.url().as_str()));
    assert!(authorize.get("state").is_some() && issuer.requests_to("/token")[0].get("code_verifier").is_some());

    // A streamed answer with a tool call, at Look only.
    let table = "\n\n| Site | Pages |\n| --- | ---: |\n| solterra | 60 |\n\n```html\n<h1>Hi</h1>\n```";
    model.push([
        ModelReply::calls("a", "marketer__list_sites", "{}"),
        ModelReply::says("We have two").hold().and_says(" sites.").and_says(table),
    ]);
    window.ask("Which sites do we have?").await;
    window.sees("We have two").await;
    window.find("//button[@aria-label='Stop']").await;
    model.release();
    window.find("//table//td[.='solterra']").await;
    window.find("//pre[contains(., '<h1>Hi</h1>')]").await;
    window.find("//aside//*[normalize-space()='List sites']").await;
    let request = model.requests().pop().unwrap();
    assert_eq!(request.service_tools(), ["marketer__list_sites"]);
    assert!(request.result_of("a").unwrap().contains("careers"));

    // Settings: test the connection, and allow changes.
    window.click("Settings").await;
    window.click("Connections").await;
    window.click("Test Sitecore").await;
    window.sees("3 tools").await;
    window.click("Profile: Look only").await;
    window.click("Change after my review").await;
    window.sees("Profile: Change after my review").await;
    window.check_screen("connections").await;
    window.click("Close settings").await;

    // An approved write, which Enter does not approve.
    model.push([rename("b", "Solterra Home"), ModelReply::says("The title is saved.")]);
    window.ask("Rename the home page").await;
    window.sees("Nothing has been sent").await;
    window.sees("Item ID").await;
    window.page.active_element().await.unwrap().send_keys(&Key::Enter).await.unwrap();
    window.check_screen("one-review").await;
    assert_eq!(service.calls().len(), 1);
    window.click("Send 1 change").await;
    window.sees("The title is saved.").await;

    // A declined write.
    model.push([rename("c", "SOLTERRA!!!"), ModelReply::says("I have left it.")]);
    window.ask("Make it louder").await;
    window.click("Decline").await;
    window.fill("Reason (optional)", "Too loud").await;
    window.click("Decline 1 change").await;
    window.sees("I have left it.").await;
    assert!(model.requests().pop().unwrap().result_of("c").unwrap().ends_with("Too loud"));

    // An edit of the instructions, and a message that is never sent.
    window.click("Instructions").await;
    let focus = "const text = document.querySelector('.editor')?.shadowRoot?.querySelector('.cm-content');\
                 text?.focus(); return Boolean(text)";
    window.until("the editor", async || (window.script(focus).await == true).then_some(())).await;
    window.type_keys("Use British spelling. ").await;
    let saved = || desktop.read("data/workspace/instructions.md").starts_with("Use British spelling. #");
    window.until("the instructions on disk", async || saved().then_some(())).await;
    window.check_screen("instructions").await;
    window.click("Earlier versions").await;
    window.sees("Restore this version").await;
    window.check_screen("instruction-versions").await;
    window.click("Close").await;
    window.fill("Message", "An unsent thought").await;
    window
        .until("the draft on disk", async || (!desktop.files_holding("An unsent thought").is_empty()).then_some(()))
        .await;

    window.kill();
    let window = Window::open(&desktop, &[]).await;
    window.click("Which sites do we have?").await;
    for words in ["We have two sites.", "The title is saved.", "Sent", "Your reason: Too loud", "Connected"] {
        window.sees(words).await;
    }
    assert_eq!(window.value("Message").await, "An unsent thought");
    model.push([ModelReply::calls("d", "marketer__list_sites", "{}"), ModelReply::says("Still two.")]);
    window.ask("And now?").await;
    window.sees("Still two.").await;
    window.check_screen("restarted").await;

    let request = model.requests().pop().unwrap();
    assert!(request.system().starts_with("Use British spelling."));
    assert_eq!(
        request.texts("user"),
        ["Which sites do we have?", "Rename the home page", "Make it louder", "And now?"]
    );
    let calls = service.calls();
    let received: Vec<_> = calls.iter().map(|call| json!([call.tool, call.arguments])).collect();
    let write = json!(["update_fields_on_item", {"itemId": "7", "fields": {"Title": "Solterra Home"}}]);
    assert_eq!(received, [json!(["list_sites", {}]), write, json!(["list_sites", {}])]);
    assert_eq!((desktop.opened().len(), issuer.requests_to("/authorize").len()), (1, 1), "one sign-in was enough");

    let token = calls[2].headers["authorization"].to_str().unwrap().strip_prefix("Bearer ").unwrap();
    assert_eq!(
        (desktop.files_holding(token), desktop.files_holding(StandInModel::KEY)),
        (String::new(), String::new())
    );

    window.click("Sitecore").await;
    window.click("Options for Sitecore").await;
    window.click("Switch tenant").await;
    window.sees("Finish signing in").await;
    TestHost::browse(&desktop.wait_for_browser(1).await).await;
    window.sees("Connected").await;
    assert_eq!(issuer.requests_to("/authorize").len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_local_model_is_picked_and_the_reads_of_an_unknown_server_are_confirmed() {
    let tools =
        [("list_tickets", "Lists the tickets of a queue."), ("get_ticket", "Gives one ticket with its history.")];
    let tools = tools.map(|(name, description)| StandInTool::new(name).description(description));
    let service = StandInService::builder().tools(tools).start().await;
    let (desktop, model) = (Desktop::start().await, StandInModel::start([ModelReply::says("Ready.")]).without_key());
    let window = Window::open(&desktop, &[]).await;
    window.click("Connect my services").await;

    // The real search asks fixed ports, which belong to whoever runs the tests.
    let form = ModelForm::new(ProviderKind::OpenAi, format!("{}/v1", model.url()), StandInModel::DEPLOYMENT);
    let found = r#"const pass = fetch, found = JSON.stringify(arguments[0]);
        const headers = {'Content-Type': 'application/json', 'Tauri-Response': 'ok'};
        window.fetch = async (to, how) =>
            `${how?.body}`.includes('find_local_models') ? new Response(found, {headers}) : pass(to, how)"#;
    window.page.execute(found, vec![json!([{"server": "Ollama", "form": form}])]).await.unwrap();
    window.click("Find models on this computer").await;
    window.click("Ollama").await;
    assert_eq!(window.value("Endpoint").await, form.endpoint);
    window.check_screen("local-models").await;
    window.click("Test and continue").await;

    window.click("Another MCP server").await;
    window.fill("Name", "helpdesk").await;
    window.fill("Address", &service.url()).await;
    window.click("Connect").await;
    window.sees("2 tools look as if they only read").await;
    window.check_screen("likely-reads").await;
    window.click("Only reads: Get ticket").await;
    window.click("Confirm 1 tool").await;
    window.sees("1 tool looks as if it only reads").await;
    let saved: Value = serde_json::from_str(&desktop.read("data/workspace/mcp.json")).unwrap();
    assert_eq!(saved["mcpServers"]["helpdesk"]["readOnly"], json!(["list_tickets"]));
}
