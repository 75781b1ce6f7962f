use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn one_click_opens_the_practice_workspace_and_its_data_lasts_until_reset() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop, &[]).await;
    window.click("Try the practice workspace").await;
    window.sees("Scripted guide, not an AI").await;
    window.check_screen("practice").await;
    window.ask("Write me a poem").await;
    window.sees("script").await;
    window.find("//button[normalize-space()='Set up a model']").await;

    window.click("New conversation").await;
    window.click("Rename a product").await;
    window.sees("Nothing has been sent").await;
    window.click("Settings").await;
    window.click("Appearance").await;
    window.click("Dark").await;
    window.click("Close settings").await;
    window.sees("Nothing has been sent").await;
    assert_eq!(window.script("return document.documentElement.dataset.theme").await, "dark");

    window.click("New conversation").await;
    window.click("Close a work order").await;
    window.click("Send 1 change").await;
    window.sees("Verified").await;

    window.kill();
    let window = Window::open(&desktop, &[]).await;
    window.click("New conversation").await;
    window.click("Close a work order").await;
    window.sees("already").await;

    window.click("Settings").await;
    window.click("Data").await;
    window.click("Reset").await;
    window.click("Reset practice data").await;
    window.sees("Done").await;
    window.click("Close settings").await;
    window.sees("What would you like to do?").await;
    window.click("Close a work order").await;
    window.sees("Nothing has been sent").await;
}

pub async fn practising(desktop: &Desktop, starter: &str) -> Window {
    let window = Window::open(desktop, &[]).await;
    window.click("Try the practice workspace").await;
    window.click(starter).await;
    window
}

#[tokio::test(flavor = "multi_thread")]
async fn a_decision_ends_in_a_receipt_or_in_a_denial_with_all_its_fields() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "New conversation").await;
    window.ask("Carry out the decision to restock splice trays.").await;
    window.click("Send 1 change").await;
    window.sees("the receipt is above").await;
    window
        .find("//section[header[contains(., 'Receipt from')][contains(., 'Delivered')]]//dd[contains(., 'DEC-001')]")
        .await;
    window.check_screen("receipt").await;

    window.click("New conversation").await;
    window.click("See a policy say no").await;
    window.click("Send 1 change").await;
    window.sees("Nothing of it was carried out, and the turn ended here.").await;
    for field in ["Message", "Gate", "Code", "Override hint"] {
        window.find(&format!("//dt[.='{field}']/following-sibling::dd[1][normalize-space()]")).await;
    }
    window.find("//button[@aria-label='Send']").await;
    window.sees_no("None given").await;
    window.sees_no("Receipt from").await;
    window.check_screen("denial").await;
    window.narrow(&desktop).await;
    window.check_screen("denial-narrow").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_citation_opens_its_passage_and_a_screenshot_is_a_picture_that_enlarges() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "New conversation").await;
    window.ask("What splice loss is acceptable?").await;
    window.find("//ol[@aria-label='Sources']//button").await;
    window.check_screen("sources").await;
    let citation = window.find("//*[@class='prose']//button[starts-with(@aria-label, 'Source ')]").await;
    window.click(&citation.attr("aria-label").await.unwrap().unwrap()).await;
    window.find("//*[@role='dialog']//blockquote[contains(., ' dB')]").await;
    window.check_screen("passage").await;
    window.click("Close").await;

    window.click("New conversation").await;
    window.ask("Show me what the home page looks like.").await;
    window.sees("Only you can see it").await;
    window.find("//main//button/img").await;
    window.check_screen("picture").await;
    window.click("Enlarge: Get page screenshot").await;
    let drawn = "return document.querySelector('[role=dialog] img')?.naturalWidth > 0";
    window.until("the picture", async || (window.script(drawn).await == true).then_some(())).await;
    window.check_screen("picture-enlarged").await;

    window.click("Close").await;
    window.click("Settings").await;
    window.click("Skills").await;
    window.sees("Procedure lookup").await;
    window.check_screen("skills").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn damaged_practice_data_is_reset_from_the_first_screen() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Close a work order").await;
    window.find("//button[normalize-space()='Send 1 change'][not(@disabled)]").await;
    window.check_screen("work-order-review").await;
    window.click("Send 1 change").await;
    window.sees("Verified").await;
    window.kill();
    let holding = desktop.files_holding("WO-002");
    desktop.write(holding.lines().find(|file| file.ends_with("field.json")).unwrap(), "{\"orders\": [");

    let window = Window::open(&desktop, &[]).await;
    window.sees("its sample data is damaged").await;
    window.check_screen("practice-damaged").await;
    window.click("Reset practice data").await;
    window.sees("Mark WO-002 as completed").await;
    window.click("Close a work order").await;
    window.sees("Nothing has been sent").await;
}
