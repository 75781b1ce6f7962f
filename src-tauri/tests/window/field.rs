//! An operator's day on a tablet.

use docket_practice::Backstage;
use docket_protocol::PracticeSwitch::NoSignal;
use fantoccini::key::Key;

use crate::window::*;

const FEEDER: &str = "Splice the cut feeder cable";

/// Xvfb has no touch screen, so the page's rules for one are switched on from here.
const AS_TOUCH: &str = "const wake = (rules) => [...rules].forEach((rule) => {
        if (rule.media?.mediaText.includes('coarse')) rule.media.mediaText = 'all';
        wake(rule.cssRules ?? []);
    });
    const all = () => [...document.styleSheets].forEach((sheet) => wake(sheet.cssRules));
    all(); document.addEventListener('load', all, true);";

/// The controls of the topmost layer that are smaller than the argument, or that no scrolling uncovers.
const OUT_OF_REACH: &str = "const layer = [...document.querySelectorAll('[role=dialog]')].at(-1) ?? document;
    const scrolled = [...document.querySelectorAll('*')].map((it) => [it, it.scrollTop]);
    const controls = layer.querySelectorAll('button:enabled, a[href], summary, textarea, input:not([type=file])');
    const faults = [...controls].filter((it) => it.offsetParent && !it.closest('.prose, .aside, .unseen')).filter((it) => {
        it.scrollIntoView({block: 'center'});
        const { x, y, width, height } = it.getBoundingClientRect();
        const isSmall = Math.min(width, height) < arguments[0] - 0.5 && !it.matches('.checkbox');
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return isSmall || x < 0 || x + width > innerWidth || !it.contains(top);
    });
    scrolled.forEach(([it, top]) => it.scrollTop = top);
    return faults.map((it) => `${it.getAttribute('aria-label') ?? it.innerText} ${it.offsetWidth}x${it.offsetHeight}`)";

async fn as_tablet(window: &Window, desktop: &Desktop) {
    window.find("//main").await;
    desktop.resize_window(800, 1280);
    window.find("//button[@aria-label='Show conversations']").await;
    window.script(AS_TOUCH).await;
}

pub async fn out_of_reach(window: &Window, smallest: u32) -> Value {
    let look = async || window.page.execute(OUT_OF_REACH, vec![json!(smallest)]).await.unwrap();
    // A drawer or a dialog may still be on its way in.
    eventually(async || (look().await == json!([])).then_some(())).await;
    look().await
}

async fn is_within_reach(window: &Window, screen: &str) {
    window.check_screen(&format!("tablet-{screen}")).await;
    assert_eq!(out_of_reach(window, 44).await, json!([]), "{screen}");
}

async fn press(window: &Window, action: &str) {
    let button = format!("//article[@aria-label='{FEEDER}']//button[normalize-space()='{action}']");
    window.click_at(&button).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_day_with_no_signal_is_worked_on_a_tablet_with_everything_in_reach() {
    let desktop = Desktop::start().await;
    let dispatch = || Backstage::of(&desktop.path("data/practice")).unwrap();
    let window = Window::open(&desktop, &[]).await;
    window.click("Try the practice workspace").await;
    window.find("//button[@title='Practice field work: Connected']").await;
    as_tablet(&window, &desktop).await;
    is_within_reach(&window, "welcome").await;

    window.click("Show conversations").await;
    window.click("Today").await;
    window.sees("Take your day with you").await;
    is_within_reach(&window, "today-empty").await;
    window.fill("What does dispatch call you?", "North crew 2").await;
    window.click("Save name").await;
    window.sees("5 jobs saved for work with no signal").await;

    dispatch().set(NoSignal, true).await.unwrap();
    window.kill();
    let window = Window::open(&desktop, &[]).await;
    as_tablet(&window, &desktop).await;
    window.click("Show conversations").await;
    window.sees("No signal").await;
    is_within_reach(&window, "sidebar").await;
    window.click("Today").await;
    window.sees("treat every fibre as live").await;
    window.sees("1 short").await;
    is_within_reach(&window, "today").await;
    window.click("Update").await;
    window.sees("so there is no new briefing").await;
    window.click("4 parts · 2 procedures").await;
    window.sees("at most 0.10 dB").await;
    is_within_reach(&window, "today-opened").await;

    press(&window, "Start").await;
    window.sees("Nothing has been sent").await;
    is_within_reach(&window, "review").await;
    window.click("Send 1 change").await;
    window.sees("Change waiting").await;
    press(&window, "Add note").await;
    window.fill("Note", "Respliced, two trays.").await;
    is_within_reach(&window, "note").await;
    window.click("Review the note").await;
    window.click("Send 1 change").await;
    window.find("//button[@aria-label='2 waiting to be sent']").await;
    window.sees("Open Today").await;
    is_within_reach(&window, "queued").await;
    assert_eq!(window.script("return document.querySelectorAll('article.card').length").await, 1);
    window.click("Open Today").await;
    window.click(FEEDER).await;
    window.sees("No signal, so this is the saved copy.").await;
    is_within_reach(&window, "record").await;
    window.click("Complete").await;
    window.sees("Stock is not adjusted.").await;
    window.click("Send 1 change").await;
    window.click("3 waiting to be sent").await;
    window.sees("Send now").await;
    is_within_reach(&window, "outbox").await;

    let edit = json!({"work_order_id": "WO-001", "description": "Gate code 4411."});
    dispatch().call("update_work_order", edit).await.unwrap();
    window.click("Turn off").await;
    let completed = async || {
        let order = dispatch().call("get_work_order", json!({"work_order_id": "WO-001"})).await.unwrap();
        (order["status"] == "completed").then_some(order)
    };
    let order = window.until("the order to be completed", completed).await;
    let text = order["description"].as_str().unwrap();
    assert!(
        text.starts_with("Gate code 4411.\n\n") && text.ends_with(", North crew 2: Respliced, two trays."),
        "{text}"
    );
    assert_eq!(text.lines().count(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_starter_is_filled_in_a_citation_opens_and_a_card_leads_to_its_source() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop, &[]).await;
    window.click("Try the practice workspace").await;
    window.find("//button[@title='Practice field work: Connected']").await;
    window.click("Close with a note").await;
    window.fill("Work order", "WO-001").await;
    window.check_screen("blanks").await;
    window.fill("What you did", &format!("respliced{}", Key::Enter)).await;
    window.sees_no("What you did").await;
    assert_eq!(window.value("Message").await, "Close WO-001: respliced");
    window.click("Send").await;
    window.click("Send 1 change").await;
    window.find(&format!("//article[@aria-label='{FEEDER}'][contains(., 'Completed')]")).await;
    window.check_screen("card").await;
    window.click(&format!("Open source: {FEEDER} in Practice field work")).await;
    let link = desktop.wait_for_browser(0).await;
    assert!(link.starts_with("http://127.0.0.1:") && link.ends_with("/practice/orders/WO-001"), "{link}");

    window.ask("Give me today's briefing.").await;
    window.sees("What does dispatch call you?").await;
    // The name that is offered comes with the briefing.
    window.sees("saved for work with no signal").await;
    assert_eq!(window.value("What does dispatch call you?").await, "North crew 2");
    window.check_screen("briefing").await;
    window.click("Not now").await;
    window.sees_no("What does dispatch call you?").await;
    window.click("Aerial work: poles and ladders").await;
    window.find("//*[@role='dialog']//blockquote[contains(., 'test the pole')]").await;
}
