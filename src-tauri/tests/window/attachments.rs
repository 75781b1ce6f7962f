use crate::practice::practising;
use crate::window::*;

/// Copies a file's bytes as another program would, and pastes them with real keys.
async fn paste(desktop: &Desktop, window: &Window, kind: &str, file: &str) {
    assert!(desktop.command("xclip").args(["-selection", "clipboard", "-t", kind, file]).status().unwrap().success());
    window.field("Message").await.click().await.unwrap();
    desktop.press(&["ctrl+v"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn files_are_picked_and_pasted_and_survive_a_crash_until_they_are_sent() {
    let (desktop, model) = (Desktop::start().await, StandInModel::start([ModelReply::says("Got them.")]).without_key());
    desktop.write("z.csv", "Crew;Shift\r\nNorth;Nights\r\n");
    desktop.write("site notes.txt", "Mind the dog.");
    desktop.write("letter.rtf", r"{\rtf1 Hello}");
    let copied = ["site%20notes.txt", "letter.rtf"].map(|name| format!("file://{}\r\n", desktop.path(name).display()));
    desktop.write("copied", copied.concat());
    let window = Window::with_model(&desktop, json!({}), &model).await;

    window.click("Attach files").await;
    desktop.answer_dialog("Attach files", &["ctrl+l", "z", "period", "c", "s", "v", "Return"]).await;
    window.find("//button[@aria-label='Remove z.csv']").await;
    paste(&desktop, &window, "image/png", concat!(env!("CARGO_MANIFEST_DIR"), "/../icons/256x256.png")).await;
    window.find("//button[@aria-label='Open Pasted picture']/img").await;
    paste(&desktop, &window, "text/uri-list", "copied").await;
    window.sees("“letter.rtf” is in a document format that Docket cannot read.").await;
    assert_eq!(window.value("Message").await, "");
    window.check_screen("files-attached").await;

    // What the page itself puts on the clipboard names no file to read.
    let copy = "addEventListener('copy', (event) => {
        event.clipboardData.setData('text/uri-list', arguments[0]); event.preventDefault(); window.copied = true })";
    window.page.execute(copy, vec![json!(format!("file://{}", desktop.path("copied").display()))]).await.unwrap();
    window.fill("Message", "Look").await;
    desktop.press(&["ctrl+a", "ctrl+c"]);
    window.until("the copy", async || (window.script("return window.copied").await == true).then_some(())).await;
    let attach = "window.__TAURI_INTERNALS__.invoke('app', {command: {name: 'attach_clipboard', input: {}}})
        .then(arguments[0])";
    assert_eq!(window.page.execute_async(attach, vec![]).await.unwrap(), false);

    let unsent = "window.__TAURI_INTERNALS__.invoke('engine',
        {command: {name: 'unsent_attachments', input: {conversation: null}}}).then((all) => arguments[0](all.length))";
    window.until("the save", async || (window.page.execute_async(unsent, vec![]).await.ok()? == 3).then_some(())).await;
    window.kill();
    let window = Window::open(&desktop, &["--workspace", "site"]).await;
    window.click("Open z.csv").await;
    window.sees("North;Nights").await;
    window.check_screen("file-preview").await;
    window.click("Close").await;
    // Commands travel by `fetch`, so this stands for a message that is slow to be stored.
    let hold = r#"const pass = fetch, held = new Promise((go) => (window.release = go));
        window.fetch = async (to, how) => { if (`${how?.body}`.includes('"name":"send"')) await held; return pass(to, how) }"#;
    window.script(hold).await;
    window.click("Send").await;
    window.sees("Sending your message…").await;
    window.check_screen("files-sending").await;
    window.script("window.release()").await;
    window.sees("Got them.").await;
    let sent = model.requests()[0].messages().last().unwrap().to_string();
    assert!(["North;Nights", "Mind the dog.", "data:image/png;base64,"].iter().all(|part| sent.contains(part)));
    window.check_screen("files-sent").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_translation_stands_beside_its_source_and_a_brief_becomes_a_page() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Translate a page").await;
    for words in ["Every price includes", "Chaque prix comprend", "Replaces existing text in French"] {
        window.sees(words).await;
    }
    window.find("//button[normalize-space()='Send 3 changes']").await;
    window.sees("Demandez votre devis").await;
    window.sees_no("<link").await;
    window.check_screen("translation").await;

    window.click("New conversation").await;
    window.click("Build a page from a brief").await;
    window.sees("Under: /sitecore/content/Solterra/solterra/Home/offers").await;
    window.sees_no("<p>").await;
    window.check_screen("page-from-brief").await;
    window.click("Send 1 change").await;
    window.click("Send 3 changes").await;
    window.sees("has 3 of 3 components").await;
    window.check_screen("page-built").await;
}
