//! An editor's jobs with no mouse, judged by what the website holds afterwards.

use fantoccini::key::Key;

use crate::changes::{assert_site_holds, english, renamed, texts};
use crate::keyboard::{BACK, TAB, choose, move_to, practise, reach, type_into};
use crate::window::*;

async fn ask(window: &Window, text: &str) {
    // Enter sends nothing until the last answer has ended.
    window.find("//button[@aria-label='Send']").await;
    type_into(window, TAB, "Message", &format!("{text}{}", Key::Enter)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_spares_an_unticked_row_and_is_undone() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    let before = texts(&desktop);
    choose(&window, BACK, "Rename a product").await;
    reach(&window, BACK, "Include change 45: ").await;
    window.type_keys(" ").await;
    choose(&window, TAB, "Send 44 changes").await;
    window.sees("To take it back").await;
    let all = renamed(before.clone());
    let mut spared: Vec<_> = texts(&desktop).into_iter().filter(|(field, text)| all[field] != *text).collect();
    assert!(spared.iter().all(|(field, text)| before[field] == *text), "{spared:?}");
    spared.dedup_by_key(|((path, language, _), _)| (path.clone(), language.clone()));
    assert_eq!(spared.len(), 1, "{spared:?}");

    choose(&window, BACK, "Undo all").await;
    window.sees("Send 44 changes").await;
    let starts_in_sight = "return document.querySelector('[data-hold]').getBoundingClientRect().top >= 0";
    window.until("the undo's start", async || (window.script(starts_in_sight).await == true).then_some(())).await;
    choose(&window, BACK, "Send 44 changes").await;
    window.until("the earlier text", async || (texts(&desktop) == before).then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sentence_is_corrected_and_a_page_translated() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    let mut expected = texts(&desktop);
    ask(&window, "In the warranty text, change two years to three.").await;
    choose(&window, BACK, "Correct Content of Warranty").await;
    type_into(&window, TAB, "Content", "five").await;
    window.check_screen("correct-words").await;
    choose(&window, TAB, "Use this text").await;
    window.find("//ins[.='five']").await;
    choose(&window, TAB, "Send 1 change").await;
    window.sees("the German page needs the same correction").await;
    let warranty = expected.get_mut(&english("support/warranty")).unwrap();
    *warranty = warranty.replacen("two years", "five years", 1);
    assert_site_holds(&desktop, &expected);

    ask(&window, "Translate Pricing into French.").await;
    choose(&window, BACK, "Send 3 changes").await;
    window.sees("I left the English and the images alone.").await;
    expected.extend(texts(&desktop).into_iter().filter(|((_, language, _), _)| language == "fr-FR"));
    assert_site_holds(&desktop, &expected);
    assert_eq!(expected[&(english("pricing").0, "fr-FR".into(), "Title".into())], "Tarifs");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_is_built_and_an_audit_exported() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    choose(&window, BACK, "Build a page from a brief").await;
    window.sees("Template: Campaign").await;
    choose(&window, BACK, "Send 1 change").await;
    window.sees("Component: Hero").await;
    choose(&window, BACK, "Send 3 changes").await;
    window.sees("has 3 of 3 components").await;
    move_to(&window, BACK, "a[starts-with(@aria-label, 'Open source: Question 1')]").await;
    window.press_together(&[Key::Enter]).await;
    assert!(desktop.wait_for_browser(0).await.contains("/practice/items/"));
    assert!(texts(&desktop)[&english("offers/autumn-check")].contains("Short days ask more of a battery."));

    ask(&window, "Which pages lack a meta description or alt text? Make a spreadsheet.").await;
    window.sees("Nothing was changed.").await;
    choose(&window, BACK, "Export").await;
    desktop.answer_dialog("Export the table", &["Return"]).await;
    window.sees("Saved as").await;
    assert!(desktop.read("Pages that lack a description or alt text.csv").contains("Cleaning your panels"));
}

#[tokio::test(flavor = "multi_thread")]
async fn typing_over_a_link_says_that_it_goes_and_undo_brings_it_back() {
    let desktop = Desktop::start().await;
    let window = practise(&desktop).await;
    choose(&window, BACK, "Rename a product").await;
    let pencil = "//dd[contains(., 'a few cents')]//button[starts-with(@aria-label, 'Correct Content')]";
    window.find(pencil).await.send_keys(&Key::Enter.to_string()).await.unwrap();
    window.fill("Content", "X").await;
    window.sees("This removes 1 link.").await;
    window.check_screen("correct-loses-link").await;
    desktop.press(&["ctrl+z"]);
    window.sees_no("This removes").await;
}
