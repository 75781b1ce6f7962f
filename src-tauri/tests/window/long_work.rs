use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_small_memory_is_set_fills_up_and_gives_way_to_a_summary() {
    let notes = "The person is checking the Mill Lane cabinet.\nمفتاح الخزانة عند الحارس.";
    let story = "The seals are sound, and the door closes well. ".repeat(60);
    let model = StandInModel::answering(move |request| match request.system().starts_with("You keep the notes") {
        true => ModelReply::says(notes),
        false => ModelReply::says(&format!("{story}\n\nThat was: {}", request.prompt())),
    });
    let (desktop, model) = (Desktop::start().await, model.without_key());
    let window = Window::with_workspace(&desktop, json!({}), String::new()).await;
    window.click("Set up a model").await;
    window.fill("Endpoint", model.url()).await;
    window.fill("Deployment", StandInModel::DEPLOYMENT).await;
    window.fill("API key", StandInModel::KEY).await;
    window.click("Advanced").await;
    window.fill("Memory (context window)", "3,000").await;
    window.check_screen("memory-setting").await;
    window.click("Save").await;

    for question in ["First", "Second", "Third"] {
        window.ask(question).await;
        window.sees(&format!("That was: {question}")).await;
        window.find("//button[@aria-label='Send']").await;
    }
    window.click_at("//button[starts-with(@aria-label, \"The model's memory is 9\")]").await;
    window.sees("000 tokens.").await;
    window.check_screen("memory").await;
    window.type_keys("\u{e00c}").await;
    window.sees_no("000 tokens.").await;

    window.ask("Fourth").await;
    window.sees("That was: Fourth").await;
    assert!(!window.text().await.contains("Mill Lane"));
    window.click("Earlier messages were summarised to make room").await;
    window.sees("The person is checking the Mill Lane cabinet.").await;
    window.check_screen("summary").await;
}
