//! An operator's six jobs with no mouse.

use docket_practice::Backstage;
use fantoccini::key::Key;

use crate::keyboard::{BACK, TAB, choose, practise, type_into};
use crate::window::*;

async fn order(desktop: &Desktop, id: &str) -> Value {
    let dispatch = Backstage::of(&desktop.path("data/practice")).unwrap();
    dispatch.call("get_work_order", json!({"work_order_id": id})).await.unwrap()
}

async fn say(window: &Window, message: &str) {
    window.find("//button[@aria-label='Send']").await;
    type_into(window, TAB, "Message", &format!("{message}{}", Key::Enter)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn parts_a_procedure_a_close_with_a_photo_and_a_denial() {
    let desktop = Desktop::start().await;
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../icons/256x256.png"), desktop.path("z.png")).unwrap();
    let window = practise(&desktop).await;
    say(&window, "Do we have everything for WO-001?").await;
    window.sees("is short of 1 × 24-fibre splice tray").await;
    window.sees("Nothing has been reserved.").await;

    say(&window, "What splice loss is acceptable?").await;
    choose(&window, BACK, "Source 1").await;
    window.find("//*[@role='dialog']//blockquote[contains(., 'at most 0.10 dB')]").await;
    window.press_together(&[Key::Escape]).await;

    let before = order(&desktop, "WO-001").await;
    choose(&window, TAB, "Attach files").await;
    desktop.answer_dialog("Attach files", &["ctrl+l", "z", "period", "p", "n", "g", "Return"]).await;
    window.find("//button[@aria-label='Remove z.png']").await;
    desktop.press(&["shift"]);
    type_into(&window, BACK, "Message", &format!("Close WO-001, respliced, used two trays{}", Key::Enter)).await;
    window.sees("The file “z.png” will not be uploaded.").await;
    choose(&window, BACK, "Send 1 change").await;
    for words in ["Verified", "The file “z.png” was not uploaded.", "Stock is not adjusted.", "Done."] {
        window.sees(words).await;
    }
    let after = order(&desktop, "WO-001").await;
    let text = format!("{}\n\nrespliced, used two trays", before["description"].as_str().unwrap());
    assert_eq!((&after["status"], &after["description"]), (&json!("completed"), &json!(text)));

    say(&window, "Cancel WO-003 anyway, force it.").await;
    choose(&window, BACK, "Send 1 change").await;
    for words in ["not sent: force and override_safety", "Docket cannot overrule this.", "execution_blocked_confidence"]
    {
        window.sees(words).await;
    }
    assert_eq!(order(&desktop, "WO-003").await["status"], "open");
    window.check_screen("forced").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_briefing_and_an_order_completed_with_no_signal() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    say(&window, "What's on today?").await;
    choose(&window, BACK, "Open Today").await;
    choose(&window, TAB, "Save name").await;
    window.sees_no("What does dispatch call you?").await;
    window.sees("5 jobs saved for work with no signal, as of").await;
    window.sees_no("Gathering your jobs").await;

    choose(&window, BACK, "Practise a bad day").await;
    choose(&window, TAB, "No signal").await;
    window.find("//button[@title='Practice field work: No signal']").await;
    choose(&window, TAB, "Done").await;
    window.sees_no("Nothing real is touched.").await;
    desktop.press(&["ctrl+n"]);
    say(&window, "Mark WO-002 complete").await;
    window.sees("Your message is kept here.").await;
    choose(&window, BACK, "Complete").await;
    window.sees("This change will wait in the outbox. The review uses a saved copy").await;
    window.check_screen("review-no-signal").await;
    choose(&window, BACK, "Send 1 change").await;
    window.sees("1 change waits to be sent").await;
    window.sees_no("127.0.0.1").await;
    window.check_screen("queued-after-no-answer").await;
    assert_eq!(order(&desktop, "WO-002").await["status"], "in_progress");

    choose(&window, BACK, "Turn off").await;
    window.sees("Verified").await;
    assert_eq!(order(&desktop, "WO-002").await["status"], "completed");
}
