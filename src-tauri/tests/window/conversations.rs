//! Branches, the palette, the sidebar's shelves, and the files that a person makes of their data.

use fantoccini::key::Key;

use crate::practice::practising;
use crate::window::*;

async fn type_path(desktop: &Desktop, dialog: &str, name: &str) {
    let path = desktop.path(name).display().to_string();
    let letters: Vec<String> = path.chars().map(|letter| format!("U{:04X}", u32::from(letter))).collect();
    let keys = ["ctrl+l", "ctrl+a"].into_iter().chain(letters.iter().map(String::as_str)).chain(["Return"]);
    desktop.answer_dialog(dialog, &keys.collect::<Vec<_>>()).await;
}

async fn search(desktop: &Desktop, window: &Window, query: &str) {
    desktop.press(&["ctrl+k"]);
    window.fill("Search, or type a command", query).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_opens_an_early_message_on_another_branch_and_an_answer_copies_both_ways() {
    const TURNS: usize = 30;
    let filler = (1..TURNS).map(|turn| ModelReply::says(&format!("Answer {turn}.")));
    let replies = [ModelReply::says("The **Café** page.")]
        .into_iter()
        .chain(filler)
        .chain([ModelReply::says("A **bold** plan.")]);
    let (desktop, model) = (Desktop::start().await, StandInModel::start(replies).without_key());
    let window = Window::with_model(&desktop, json!({}), &model).await;
    window.ask("Which page?").await;
    window.sees("The Café page.").await;
    // A message is refused until the turn before it has ended.
    let talk = "const [turns, done] = arguments;
        const command = (text) => ({command: {name: 'send', input: {conversation: 1, text, attachments: []}}});
        const send = (turn) => turn === turns ? done() : __TAURI_INTERNALS__.invoke('engine', command(`Next ${turn}`))
            .then(() => send(turn + 1), () => requestAnimationFrame(() => send(turn)));
        send(1)";
    window.page.execute_async(talk, vec![json!(TURNS)]).await.unwrap();
    window.sees("Answer 29.").await;

    search(&desktop, &window, "quince").await;
    window.sees("Nothing matches “quince”.").await;
    window.check_screen("nothing-found").await;
    window.fill("Search, or type a command", "which").await;
    window.sees("Messages").await;
    window.type_keys(&format!("{}{}", Key::Down, Key::Enter)).await;
    window.sees_no("Answer 29.").await;
    let edit = window.find("//article[.//p='Which page?']//button[@aria-label='Edit message']").await;
    edit.send_keys(&Key::Enter.to_string()).await.unwrap();
    window.fill("Edited message", "Which plan?").await;
    window.check_screen("edit-message").await;
    window.type_keys(&Key::Enter.to_string()).await;
    window.sees("A bold plan.").await;
    window.sees("2 of 2").await;
    assert_eq!(model.requests().pop().unwrap().texts("user"), ["Which plan?"]);

    window.script("addEventListener('paste', (it) => { it.preventDefault(); window.pasted = ['html', 'plain'].map((kind) => it.clipboardData.getData(`text/${kind}`)) })").await;
    for (button, html, plain) in
        [("Copy answer", "bold</strong>", "A bold plan."), ("Copy as Markdown", "", "A **bold** plan.")]
    {
        window.click(button).await;
        window.field("Message").await.click().await.unwrap();
        let paste = async || {
            desktop.press(&["ctrl+v"]);
            Some(window.script("return window.pasted ?? null").await).filter(|pasted| pasted[1] == plain)
        };
        assert!(window.until(plain, paste).await[0].as_str().unwrap().contains(html));
    }

    search(&desktop, &window, "CAFE").await;
    window.sees("Other branch").await;
    window.type_keys(&Key::Enter.to_string()).await;
    window.sees("1 of 2").await;
    window.check_screen("found").await;
    assert!(!window.text().await.contains("Answer 29."));
    let in_sight = "const { top, bottom } = [...document.querySelectorAll('.prose')].find((it) => it.textContent.includes('Café')).getBoundingClientRect();
        return top > 0 && bottom < innerHeight";
    assert_eq!(window.script(in_sight).await, true);
    window.click("Go to the latest").await;
    window.sees("Answer 29.").await;
    assert_eq!(model.requests().len(), TURNS + 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_edit_of_a_message_outlasts_a_look_at_another_screen() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Look up a procedure").await;
    window.sees("0.10 dB").await;
    // A message can be edited only once the turn has ended.
    let edit = window.find("//*[not(contains(@class, 'busy'))]/button[@aria-label='Edit message']").await;
    edit.send_keys(&Key::Enter.to_string()).await.unwrap();
    let has_focus = async || window.script("return document.activeElement.ariaLabel").await == "Edited message";
    window.until("the focus", async || has_focus().await.then_some(())).await;
    window.fill("Edited message", "What torque").await;
    window.click("Changes").await;
    window.click("What splice loss is acceptable?").await;
    assert_eq!(window.value("Edited message").await, "What torque");
    assert!(!has_focus().await, "Enter would send the old message again");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conversation_is_retried_shelved_exported_deleted_and_restored_from_a_backup() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Close a work order").await;
    window.click("Send 1 change").await;
    window.sees("Verified").await;
    // The order's card comes last, and moves the answer up.
    window.sees("Add note").await;
    window.click("Try this answer again").await;
    window.sees("1 change went out after this message").await;
    window.check_screen("resend-warning").await;
    window.click("Send again").await;
    window.sees("already").await;
    window.click("Previous branch").await;
    window.sees("Verified").await;

    window.click_at("//main//button[starts-with(@aria-label, 'Options for')]").await;
    window.click("Rename").await;
    window.fill("Title", "Mill Lane").await;
    window.click("Rename").await;
    let choose = async |item: &str| {
        window.click("Options for Mill Lane").await;
        window.click(item).await;
    };
    choose("Pin").await;
    window.sees("Pinned").await;
    search(&desktop, &window, "bakery").await;
    window.sees("Saved records").await;
    window.check_screen("palette").await;
    window.fill("Search, or type a command", "export mark").await;
    window.type_keys(&Key::Enter.to_string()).await;
    type_path(&desktop, "Export the conversation", "talk").await;
    window.sees("talk.md").await;
    assert!(desktop.read("talk.md").starts_with("# Mill Lane\n") && desktop.read("talk.md").contains(": verified"));
    window.click("Dismiss").await;

    choose("Archive").await;
    window.click("Archived").await;
    window.check_screen("archive").await;
    window.click("Dismiss").await;
    choose("Take out of the archive").await;
    choose("Delete").await;
    window.sees("Your conversations will be listed here.").await;
    window.click("Undo").await;
    window.sees("Verified").await;

    search(&desktop, &window, "back up").await;
    window.type_keys(&Key::Enter.to_string()).await;
    type_path(&desktop, "Back up this workspace", "friday").await;
    window.sees("friday.docket-backup").await;
    choose("Delete").await;
    window.click("Settings").await;
    window.click("Data").await;
    window.click("Restore…").await;
    type_path(&desktop, "Choose a backup", "friday.docket-backup").await;
    desktop.allow("Restore this backup").await;
    window.sees("The backup is restored.").await;
    window.check_screen("restored").await;
    window.click("Mill Lane").await;
    window.sees("Verified").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_opens_the_step_whose_result_holds_the_words() {
    let page = StandInTool::reads("get_page").json(json!({"title": "Preserves", "body": "<p>Quince jelly</p>"}));
    let service = StandInService::builder().tool(page).start().await;
    let replies = [ModelReply::calls("a", "cms__get_page", "{}"), ModelReply::says("I have read it.")];
    let (desktop, model) = (Desktop::start().await, StandInModel::start(replies).without_key());
    let window = Window::with_model(&desktop, json!({"cms": {"url": service.url()}}), &model).await;
    window.ask("Read the page").await;
    window.sees("I have read it.").await;
    desktop.press(&["ctrl+n"]);
    window.sees_no("I have read it.").await;

    search(&desktop, &window, "quince").await;
    window.sees("Results from services").await;
    window.check_screen("search-result").await;
    window.type_keys(&Key::Enter.to_string()).await;
    window.sees("I have read it.").await;
}
