//! The window under axe, at twice the size, and from right to left.

use crate::field::out_of_reach;
use crate::keyboard::{BACK, TAB, choose, practise};
use crate::practice::practising;
use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn axe_finds_faint_text_and_a_button_with_no_name() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop, &[]).await;
    window.sees("Try the practice workspace").await;
    let spoil = "const heading = document.querySelector('h1');
        heading.style.color = 'var(--line)'; heading.after(document.createElement('button'))";
    window.script(spoil).await;
    let found = window.violations(json!({})).await;
    let rules: Vec<_> = found.iter().filter_map(|line| line.split(':').next()).collect();
    assert_eq!(rules, ["button-name", "color-contrast"], "{found:?}");
}

async fn holds(window: &Window, screen: &str) {
    window.check_screen(&format!("zoomed-{screen}")).await;
    assert_eq!(out_of_reach(window, 0).await, json!([]), "{screen}");
}

#[tokio::test(flavor = "multi_thread")]
async fn at_twice_the_size_everything_is_in_reach() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    desktop.press(&["ctrl+equal"; 8]);
    window.until("200%", async || (window.script("return innerWidth <= 640").await == true).then_some(())).await;
    holds(&window, "welcome").await;

    choose(&window, BACK, "Fix one sentence").await;
    window.sees("Nothing has been sent").await;
    holds(&window, "review").await;
    assert!(window.has_in_sight("Send 1 change").await);
    choose(&window, BACK, "Send 1 change").await;
    window.sees("the German page needs the same correction").await;

    choose(&window, BACK, "Show conversations").await;
    window.sees("Practise a bad day").await;
    holds(&window, "sidebar").await;
    choose(&window, TAB, "Changes").await;
    window.sees_no("Practise a bad day").await;
    window.sees("Warranty").await;
    holds(&window, "changes").await;

    desktop.press(&["ctrl+comma"]);
    window.sees("Connections").await;
    holds(&window, "settings").await;

    desktop.press(&["ctrl+n"]);
    choose(&window, BACK, "Audit the pages").await;
    window.sees("0 could not be read.").await;
    choose(&window, BACK, "Open larger").await;
    window.find("//*[@role='dialog']//table").await;
    holds(&window, "table").await;
}

/// The direction of the line that holds these words.
async fn direction(window: &Window, within: &str, words: &str) -> String {
    let found = window.find(&format!("{within}//*[text()[contains(., '{words}')]]")).await;
    found.css_value("direction").await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn messages_lists_tables_and_titles_run_from_right_to_left() {
    let answer = "هذه قطع الطلب WO-001 في المخزن:\n\n1. كابل الألياف\n2. صينية الوصل\n\n\
        | القطعة | العدد |\n|---|---|\n| موصل | 12 |\n\n> أغلق الخزانة!\n\nThe rest is in English.";
    let model = StandInModel::start([ModelReply::says(answer)]).without_key();
    let desktop = Desktop::start().await;
    let window = Window::with_model(&desktop, json!({}), &model).await;
    window.ask("ما قطع الطلب WO-001 اليوم؟").await;
    window.sees("The rest is in English.").await;
    window.check_screen("right-to-left").await;
    for place in ["//article", "//h1", "//nav"] {
        assert_eq!(direction(&window, place, "ما قطع").await, "rtl", "{place}");
    }
    for words in ["هذه قطع", "صينية", "العدد", "أغلق"] {
        assert_eq!(direction(&window, "//main", words).await, "rtl", "{words}");
    }
    assert_eq!(direction(&window, "//main", "The rest").await, "ltr");
    let columns =
        "const [first, second] = document.querySelectorAll('.prose th'); return first.offsetLeft > second.offsetLeft";
    assert_eq!(window.script(columns).await, true);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_runs_from_right_to_left() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Build a page from a brief").await;
    window.click("Correct Title of Create page").await;
    window.fill("Title", "الضمان 3 سنوات مع SunVault اليوم!").await;
    window.click("Use this text").await;
    assert_eq!(direction(&window, "//ins", "الضمان").await, "rtl");
    window.check_screen("right-to-left-review").await;
}
