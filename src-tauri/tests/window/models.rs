use docket_protocol::ProviderKind;
use fantoccini::Locator;

use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn reasoning_is_folded_and_what_the_person_opens_stays_open_while_it_streams() {
    let reply = ModelReply::thinks("The cabinet is old.").hold().and_thinks(" So check the seals.");
    let reply = reply.and_says("Check it.\n\n<details>\n<summary>Steps</summary>\n\nOpen the door").hold();
    let reply = reply.and_says(" and look inside.\n\n</details>\n\nThat is all.").usage(1200, 0, 84);
    let (desktop, model) = (Desktop::start().await, StandInModel::start([reply]).without_key());
    let window = Window::with_model(&desktop, json!({}), &model).await;

    window.ask("What about the cabinet?").await;
    window.sees("Thinking…").await;
    assert!(!window.text().await.contains("The cabinet is old."));
    window.click("Thinking…").await;
    window.sees("The cabinet is old.").await;
    model.release();
    window.sees("So check the seals.").await;

    window.sees("Steps").await;
    assert!(!window.text().await.contains("Open the door"));
    window.click("Steps").await;
    window.sees("Open the door").await;
    model.release();
    window.sees("tokens in, 84 out").await;
    window.sees("Open the door and look inside.").await;
    window.check_screen("reasoning").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_remote_agent_is_said_to_run_its_tools_outside_the_review_wherever_it_shows() {
    let reply = AgentReply::says("I will close it.").and_begins("a", "close_order", json!({"order": "WO-7"})).hold();
    let agent =
        StandInAgent::start(ProviderKind::ContainerAgent, [reply.and_ends("a", "Closed").and_says("It is closed.")]);
    let service = StandInService::builder().tool(StandInTool::reads("find_slot")).start().await;
    let desktop = Desktop::start().await;
    let window = Window::with_workspace(&desktop, json!({"depot": {"url": service.url()}}), String::new()).await;
    window.sees("Look only").await;

    window.click("Set up a model").await;
    window.check_screen("model-form").await;
    window.click("Agent hosted in Foundry").await;
    window.sees("Client ID").await;
    window.check_screen("agent-form").await;
    window.click("Agent in a container app").await;
    window.sees("This is a remote agent.").await;
    window.fill("Endpoint", agent.url()).await;
    window.fill("Name", StandInAgent::NAME).await;
    window.click("Save").await;
    window.sees("field-agent is a remote agent. Its tools run outside Docket’s review").await;
    window.sees_no("Look only").await;

    window.ask("Close WO-7").await;
    window.find("//aside[contains(., 'ran these itself, outside Docket’s review')]//*[.='Close order']").await;
    window.sees("I will close it.").await;
    agent.release();
    window.sees("It is closed.").await;
    window.click("Model: field-agent").await;
    window.find("//*[@role='menuitemradio'][contains(., 'outside Docket’s review')]").await;
    window.check_screen("agent").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_is_signed_in_to_with_microsoft_from_the_problem_that_asks_for_it() {
    let (entra, model) = (StandInEntra::start().await, StandInModel::start([ModelReply::says("Hello again.")]));
    let directory = entra.clone();
    model.accept_tokens(move |token| StandInEntra::SCOPES.iter().any(|scope| directory.is_valid(token, scope)));
    let mut desktop = Desktop::start().await;
    desktop.variables.push(("AZURE_AUTHORITY_HOST", entra.url()));
    let window = Window::with_workspace(&desktop, json!({}), String::new()).await;

    window.click("Set up a model").await;
    window.fill("Endpoint", model.url()).await;
    window.fill("Deployment", StandInModel::DEPLOYMENT).await;
    window.click("Microsoft account").await;
    window.fill("Client ID", StandInEntra::CLIENT).await;
    window.fill("Tenant ID", StandInEntra::TENANT).await;
    window.click("Test").await;
    desktop.wait_for_browser(0).await;
    window.check_screen("model-signing-in").await;
    assert!(window.has_in_sight("Cancel sign-in").await);
    window.click("Cancel sign-in").await;
    window.sees_no("Cancel sign-in").await;
    window.click("Save").await;

    window.ask("Hello").await;
    window.click("Sign in with Microsoft").await;
    let page = desktop.wait_for_browser(1).await;
    assert!(page.starts_with(&entra.url()), "{page}");
    TestHost::browse(&page).await;
    window.sees_no("Cancel sign-in").await;
    assert!(window.page.find(Locator::XPath("//button[normalize-space()='Sign in with Microsoft']")).await.is_err());
    window.click("Try again").await;
    window.sees("Hello again.").await;

    window.click("Settings").await;
    window.sees("Signed in with Microsoft").await;
    window.check_screen("model-signed-in").await;
    window.click("Sign out").await;
    window.sees("Sign in with Microsoft").await;
}
