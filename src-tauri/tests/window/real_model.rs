use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the llama-server of tests/real-model/README.md, named by REAL_MODEL_URL"]
async fn a_real_model_calls_a_real_servers_tool() {
    let url = std::env::var("REAL_MODEL_URL").expect("REAL_MODEL_URL is not set");
    let desktop = Desktop::start().await;
    let server = OutsideServer::fastmcp().await;
    let env_file = format!("OPENAI_BASE_URL={url}\nOPENAI_MODEL=smollm2\n");
    let window = Window::with_workspace(&desktop, json!({"notes": {"url": server.url()}}), env_file).await;
    window.click("Sign in to notes").await;
    desktop.allow("Trust this address").await;
    TestHost::browse(&desktop.wait_for_browser(0).await).await;
    window.sees("Connected").await;

    // So small a model calls the first tool that it is offered, so that is the one asked for.
    window.ask("Count the notes.").await;
    window.find("//aside//summary[contains(., 'Count Notes')][contains(., 'Done')]").await;
    // Only the server knows how many there are.
    window.find("//article[@aria-label='Answer']//p[contains(., '1')]").await;
    window.find("//button[@aria-label='Send']").await;
    window.check_screen("real-model").await;
}
