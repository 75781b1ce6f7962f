//! Reviewing changes and taking them back, judged by what the service holds afterwards.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use docket_practice::{Backstage, Website};
use docket_protocol::PracticeSwitch;

use crate::practice::practising;
use crate::window::*;

const HOME: &str = "/sitecore/content/Solterra/solterra/Home";

/// The text of each field of the website, by path, language and name.
type Texts = BTreeMap<(String, String, String), String>;

fn website(desktop: &Desktop) -> Website {
    serde_json::from_str(&desktop.read("data/practice/practice-data/website.json")).unwrap()
}

pub fn texts(desktop: &Desktop) -> Texts {
    let mut texts = Texts::new();
    for item in website(desktop).items {
        for (language, version) in item.versions {
            for (name, value) in version.fields {
                let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
                texts.insert((item.path.clone(), language.clone(), name), text);
            }
        }
    }
    texts
}

pub fn english(page: &str) -> (String, String, String) {
    (format!("{HOME}/{page}"), "en".into(), "Content".into())
}

/// Only the fields that differ are printed, since the whole site would be pages long.
pub fn assert_site_holds(desktop: &Desktop, expected: &Texts) {
    let held = texts(desktop);
    let differing: Vec<_> = held.iter().filter(|(field, text)| expected.get(*field) != Some(*text)).collect();
    assert_eq!((differing, held.len()), (vec![], expected.len()));
}

/// The site as the rename must leave it. Addresses stay, and the media library is not part of any page.
pub fn renamed(mut texts: Texts) -> Texts {
    for (_, text) in texts.iter_mut().filter(|((path, ..), _)| path.starts_with("/sitecore/content/")) {
        *text = text.replace("SunVault", "Solterra Home").replace("/Solterra Home", "/SunVault");
    }
    texts
}

fn backstage(desktop: &Desktop) -> Backstage {
    Backstage::of(&desktop.path("data/practice")).unwrap()
}

/// A colleague adds a paragraph to a page. Gives its new text.
async fn colleague_adds_to(desktop: &Desktop, page: &str) -> String {
    let text = format!("{}<p>Ask us about winter offers.</p>", texts(desktop)[&english(page)]);
    let id = website(desktop).item_at(&format!("{HOME}/{page}")).unwrap().id.clone();
    let edit = json!({"itemId": id, "language": "en", "fields": {"Content": text}});
    backstage(desktop).call("update_fields_on_item", edit).await.unwrap();
    text
}

const SEND: &str = "//footer/button[starts-with(normalize-space(), 'Send ')][not(@disabled)]";

async fn send(window: &Window) {
    window.click_at(SEND).await;
}

async fn untick(window: &Window, page: &str) {
    let tick = window.find(&format!("//li[contains(., '/Home/{page} · English')]/*[@role='checkbox']")).await;
    window.click(&tick.attr("aria-label").await.unwrap().unwrap()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_waits_across_a_restart_and_spares_an_unticked_page_and_a_colleagues_edit() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Rename a product").await;
    window.find(SEND).await;
    let before = texts(&desktop);
    for words in ["Nothing has been sent", "These can be undone", "Languages: de-DE, en, fr-FR", "· German (Germany) ·"]
    {
        window.sees(words).await;
    }
    let text = window.text().await;
    assert_eq!(text.matches("It does not publish it.").count(), 1);
    assert!(text.contains("An approved page may become a draft, and stays one after an undo."));
    assert_eq!(text.matches("/Data/Battery teaser · English").count(), 1, "shared content appears once");
    assert!(!text.contains("<p>"), "unchanged tags are out of sight");
    window.check_screen("review").await;
    untick(&window, "news/village-bakery").await;
    window.sees("1 unticked change will be declined").await;
    let saved = "window.__TAURI_INTERNALS__.invoke('engine', {command: {name: 'ticked_changes', input: {}}})
        .then((all) => arguments[0](all.length))";
    window.until("the save", async || (window.page.execute_async(saved, vec![]).await.ok()? == 44).then_some(())).await;

    window.kill();
    let window = Window::open(&desktop, &[]).await;
    window.find("//nav//*[@aria-label='1 needs you']").await;
    window.click("Changes").await;
    window.click("Open the review").await;
    window.sees("1 unticked change will be declined").await;
    window.check_screen("review-reopened").await;
    assert_site_holds(&desktop, &before);

    let theirs = colleague_adds_to(&desktop, "pricing").await;
    send(&window).await;
    window.sees("Someone else changed “Content”").await;
    window.find("//button[normalize-space()='Review again']").await;
    window.find("//dt[.='Now']/following-sibling::dd[1][contains(., 'winter offers')]").await;
    window.check_screen("out-of-date").await;
    let mut expected = renamed(before.clone());
    let (spared, ..) = english("news/village-bakery");
    expected.extend(before.into_iter().filter(|((path, language, _), _)| *path == spared && language == "en"));
    assert_eq!(texts(&desktop)[&english("pricing")], theirs);

    window.click("Review again").await;
    window.sees("Someone else changed this since the first review").await;
    window.check_screen("reviewed-again").await;
    assert_eq!(texts(&desktop)[&english("pricing")], theirs, "it needs an approval of its own");
    window.click("Send 1 change").await;
    window.sees("To take it back").await;
    window.check_screen("renamed").await;
    expected.insert(english("pricing"), theirs.replace("SunVault", "Solterra Home"));
    assert_site_holds(&desktop, &expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_sentence_is_fixed_and_corrected_and_every_other_byte_stays() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Fix one sentence").await;
    window.find(SEND).await;
    let mut expected = texts(&desktop);
    let warranty = expected.get_mut(&english("support/warranty")).unwrap();
    assert!(warranty.len() >= 20_000);
    window.find("//dd//del[.='two']/following-sibling::ins[1][.='three']").await;
    window.sees_no("Serial numbers").await;
    window.check_screen("one-sentence").await;
    window.click("Show all").await;
    window.sees("Serial numbers").await;
    window.click("Show less").await;

    window.click("Correct Content of Warranty").await;
    window.field("Content").await;
    window.check_screen("correct").await;
    window.type_keys("four").await;
    window.click("Use this text").await;
    window.find("//dd//del[.='two']/following-sibling::ins[1][.='four']").await;
    window.click("Send 1 change").await;
    window.sees("the German page needs the same correction").await;
    window.find("//main//li//*[normalize-space()='Verified']").await;
    window.check_screen("one-sentence-sent").await;
    *warranty = warranty.replacen("two years", "four years", 1);
    assert_site_holds(&desktop, &expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_is_undone_from_another_conversation_except_where_a_colleague_has_edited_since() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Rename a product").await;
    window.find(SEND).await;
    let mut expected = texts(&desktop);
    send(&window).await;
    window.sees("To take it back").await;
    assert_site_holds(&desktop, &renamed(expected.clone()));
    window.kill();

    let window = Window::open(&desktop, &[]).await;
    window.click("New conversation").await;
    window.sees("Connected").await;
    expected.insert(english("pricing"), colleague_adds_to(&desktop, "pricing").await);
    window.click("Undo the rename").await;
    window.find(SEND).await;
    window.sees("has been changed since, and is left alone.").await;
    window.find("//dd//del[.='Solterra Home']/following-sibling::ins[1][.='SunVault']").await;
    window.check_screen("undo-review").await;
    send(&window).await;
    window.sees("has its earlier text again").await;
    assert_site_holds(&desktop, &expected);

    window.click("Changes").await;
    window.sees("undone, 1 verified").await;
    window.click_at("//li[contains(., 'Partly undone')]//h3/button").await;
    window.find("//li//li[contains(., 'Verified')][contains(., 'Pricing')]").await;
    window.check_screen("changes-undone").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_undo_pressed_far_up_a_conversation_brings_its_review_into_sight() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Fix one sentence").await;
    window.click("Send 1 change").await;
    window.sees("the German page needs the same correction").await;
    window.ask("Do we have everything for WO-001?").await;
    window.sees("Add note").await;

    window.click("Undo").await;
    window.until("the review", async || window.has_in_sight("Send 1 change").await.then_some(())).await;
}

async fn status_of_order(desktop: &Desktop) -> Value {
    backstage(desktop).call("get_work_order", json!({"work_order_id": "WO-002"})).await.unwrap()["status"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_changes_screen_outlasts_a_conversation_undoes_and_exports_what_its_filter_shows() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Changes").await;
    window.sees("No changes yet").await;
    window.check_screen("changes-empty").await;
    let (site, status) = (texts(&desktop), status_of_order(&desktop).await);

    window.click("New conversation").await;
    window.click("Fix one sentence").await;
    window.click("Send 1 change").await;
    window.sees("the German page needs the same correction").await;
    window.click("Options for In the warranty text, change two years to three.").await;
    window.click("Delete").await;
    window.sees("Deleted “In the warranty text").await;

    backstage(&desktop).set(PracticeSwitch::FalseSuccess, true).await.unwrap();
    window.click("Close a work order").await;
    window.click("Send 1 change").await;
    window.sees("Did not stick").await;
    window.check_screen("did-not-stick").await;
    backstage(&desktop).set(PracticeSwitch::FalseSuccess, false).await.unwrap();
    window.find("//nav//*[@aria-label='1 needs you']").await;
    window.click("Changes").await;
    window.find("//section[h2='Needs you']//li[contains(., 'Did not stick')]").await;
    window.find("//section[h2='Today']//li[contains(., 'Warranty')][contains(., 'from a conversation that is no longer here')]").await;
    window.check_screen("changes").await;
    assert_eq!(status_of_order(&desktop).await, status);

    window.click("Filter").await;
    window.fill("Words", "three years").await;
    window.sees_no("Did not stick").await;
    window.check_screen("changes-filtered").await;
    window.click("Export").await;
    window.click("Spreadsheet (CSV)").await;
    desktop.answer_dialog("Export changes", &["Return"]).await;
    window.sees("Saved as").await;
    let export = desktop.read("changes.csv");
    assert!(export.contains("three years") && !export.contains("WO-002"), "{export}");
    window.click("Clear the filter").await;

    // It comes back as out of date, and is approved again on this screen.
    window.click("Review again").await;
    window.find(SEND).await;
    let elsewhere = json!({"work_order_id": "WO-002", "status": "cancelled"});
    backstage(&desktop).call("update_work_order", elsewhere).await.unwrap();
    send(&window).await;
    window.sees("You saw").await;
    window.click("Changes").await;
    window.find("//section[h2='Needs you']//li[contains(., 'Out of date')][contains(., 'Cancelled')]").await;
    window.check_screen("changes-out-of-date").await;
    window.click("Review again").await;
    window.sees("This can be undone").await;
    window.check_screen("changes-reviewed-again").await;
    assert_eq!(status_of_order(&desktop).await, "cancelled");
    window.click("Send 1 change").await;
    window.sees_no("Needs you").await;
    window.find("//li[contains(., 'Verified')][contains(., 'Status')]").await;
    assert_eq!(status_of_order(&desktop).await, "completed");

    window.narrow(&desktop).await;
    window.click("Warranty").await;
    window.find("//dd//ins[.='three']").await;
    window.check_screen("changes-narrow").await;
    window.click("Undo: Warranty").await;
    window.click("Send 1 change").await;
    window.find("//main//li//*[normalize-space()='Verified']").await;
    window.check_screen("undo-narrow").await;
    assert_site_holds(&desktop, &site);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_outcome_is_checked_again_and_its_repeat_is_taken_out_of_the_outbox() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Close a work order").await;
    window.find(SEND).await;
    let (status, backstage) = (status_of_order(&desktop).await, backstage(&desktop));
    let lost_on_its_way = [PracticeSwitch::FalseSuccess, PracticeSwitch::LostAnswer];
    for switch in lost_on_its_way {
        backstage.set(switch, true).await.unwrap();
    }
    send(&window).await;
    window.click("Check again").await;
    window.sees("Still unknown at").await;
    window.check_screen("unknown").await;
    for switch in lost_on_its_way {
        backstage.set(switch, false).await.unwrap();
    }

    window.click("New conversation").await;
    window.click("Close a work order").await;
    window.sees("Sending this could do it twice.").await;
    window.find(SEND).await;
    window.check_screen("may-repeat").await;
    backstage.set(PracticeSwitch::NoSignal, true).await.unwrap();
    send(&window).await;
    window.sees("In the outbox").await;
    window.click("Changes").await;
    window.click("Send now").await;
    window.find("//section[header/h2='Waiting for a connection']//ins[.='Completed']").await;
    window.check_screen("changes-outbox").await;
    window.click("Cancel").await;
    window.sees_no("Waiting for a connection").await;
    backstage.set(PracticeSwitch::NoSignal, false).await.unwrap();
    window.click_at("//section[h2='Needs you']//button[normalize-space()='Dismiss']").await;
    window.find("//section[h2='Today']//li[contains(., 'Outcome unknown')]").await;
    window.sees_no("Needs you").await;
    assert_eq!(status_of_order(&desktop).await, status);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_whole_outbox_is_cancelled_and_nothing_of_it_is_sent_when_the_signal_returns() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Rename a product").await;
    window.find(SEND).await;
    let site = texts(&desktop);
    backstage(&desktop).set(PracticeSwitch::NoSignal, true).await.unwrap();
    send(&window).await;
    window.sees("45 changes wait to be sent").await;
    window.click("Changes").await;
    window.click("Cancel all").await;
    window.sees("Keep them").await;
    window.check_screen("cancel-all").await;
    window.click("Cancel 45 changes").await;
    window.sees("No changes yet").await;

    backstage(&desktop).set(PracticeSwitch::NoSignal, false).await.unwrap();
    window.kill();
    let window = Window::open(&desktop, &[]).await;
    window.sees("Connected").await;
    window.sees_no("to be sent").await;
    assert_site_holds(&desktop, &site);
}

/// A service of notes, whose plain pair of tools needs no recipe.
async fn notes(count: usize) -> (StandInService, Arc<Mutex<Vec<String>>>) {
    let held = Arc::new(Mutex::new(vec!["Call the depot before you set off.".to_owned(); count]));
    let schema = |properties: Value| json!({"type": "object", "properties": properties, "required": ["id"]});
    let (id, read, written) = (json!({"type": "integer"}), held.clone(), held.clone());
    let place = |arguments: &Value| arguments["id"].as_u64().unwrap() as usize;
    let get = StandInTool::reads("get_note").schema(schema(json!({"id": id}))).handler(move |arguments| {
        let id = place(arguments);
        ToolAnswer::Json(json!({"id": id, "title": format!("Note {id}"), "text": read.lock().unwrap()[id]}))
    });
    let update = StandInTool::writes("update_note").schema(schema(json!({"id": id, "text": {"type": "string"}})));
    let update = update.handler(move |arguments| {
        written.lock().unwrap()[place(arguments)] = arguments["text"].as_str().unwrap().to_owned();
        ToolAnswer::Text("Saved.".into())
    });
    (StandInService::builder().tools([get, update]).start().await, held)
}

async fn ask_to_reword(desktop: &Desktop, service: &StandInService, count: usize) -> (Window, StandInModel) {
    let records: Vec<_> = (0..count).map(|id| json!({"id": id})).collect();
    let edit = json!({"tool": "depot__update_note", "records": records, "find": "Call", "replace": "Ring"});
    let model = StandInModel::start([ModelReply::calls("a", "replace_text", edit), ModelReply::says("All reworded.")]);
    let model = model.without_key();
    let connections = json!({"depot": {"url": service.url(), "profile": "execute"}});
    let window = Window::with_model(desktop, connections, &model).await;
    window.sees("Connected").await;
    window.ask("Say ring, not call").await;
    (window, model)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_review_of_500_draws_only_what_is_in_sight_and_stop_holds_back_the_rest() {
    let (desktop, (service, held)) = (Desktop::start().await, notes(500).await);
    let (window, _model) = ask_to_reword(&desktop, &service, 500).await;
    window.click("Include change 1: Note 0").await;
    window.until("the buttons", async || window.has_in_sight("Send 499 changes").await.then_some(())).await;
    window.check_screen("review-500").await;
    window.script("document.querySelector('[aria-label=\"500 changes\"]').scrollTop = 1e6").await;
    window.sees("Note 499").await;
    assert!(window.script("return document.querySelectorAll('main li, aside li').length").await.as_u64() < Some(50));

    service.hold("update_note");
    window.click("Send 499 changes").await;
    window.sees("Sending 1 of 499").await;
    window.until("the first write", async || service.calls().into_iter().find(|it| it.tool == "update_note")).await;
    window.check_screen("sending-500").await;
    window.click("Stop sending").await;
    window.sees("You stopped this.").await;
    service.release("update_note");
    window.sees("1 declined, 1 verified, 498 cancelled").await;
    window.sees("498 changes were not sent.").await;
    window.check_screen("stopped-500").await;
    window.click("Review the rest").await;
    window.sees("Review 498 changes").await;
    let held = held.lock().unwrap();
    assert_eq!((0..500).filter(|&id| held[id].starts_with("Ring")).collect::<Vec<_>>(), [1]);
}
