//! The guide's exact edits and their undo, through the real engine.

use std::collections::BTreeMap;

use docket_practice::{Backstage, Website};
use docket_protocol::ChangeState::{Proposed, Verified};
use docket_protocol::{ChangeCommands, TurnCommands};
use serde_json::json;

use crate::desk::*;
use crate::support::{HOME, assert_says};

/// Every field by its item's path, language and name.
fn texts(website: &Website) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for item in &website.items {
        for (language, version) in &item.versions {
            let fields = version.fields.keys();
            texts.extend(fields.map(|name| (format!("{} {language} {name}", item.path), version.field(name).into())));
        }
    }
    texts
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rename_is_one_review_that_spares_addresses_and_is_undone_from_another_conversation() {
    let desk = Desk::open().await;
    assert_says(&desk.ask(UNDO).await.answer, "nothing to undo");
    let before = texts(&desk.practice.website());
    let review = desk.ask(RENAME).await;
    let all = review.ids(Proposed).len();
    assert!(all >= 40, "{all}");
    assert_eq!(texts(&desk.practice.website()), before);

    let answer = desk.approve(&review).await.answer;
    assert_says(&answer, &format!("**{all} of {all} changes** were verified."));
    for part in ["Languages: de-DE, en, fr-FR.", "solterra, solterra-installers", "Left alone in tags", "media library"]
    {
        assert_says(&answer, part);
    }
    for (field, now) in texts(&desk.practice.website()) {
        let renamed = before[&field].replace("SunVault", "Solterra Home").replace("/Solterra Home", "/SunVault");
        assert_eq!(
            now,
            if field.starts_with("/sitecore/content") { renamed } else { before[&field].clone() },
            "{field}"
        );
    }
    assert_says(&desk.ask(RENAME).await.answer, "nothing to change");

    let pricing = desk.practice.website().item_at(&format!("{HOME}/pricing")).unwrap().id.clone();
    let backstage = Backstage::of(&desk.folder.path().join("practice")).unwrap();
    let edit = json!({ "itemId": pricing, "fields": { "Content": "<p>Ask for a price.</p>" } });
    backstage.call("update_fields_on_item", edit).await.unwrap();

    let answer = desk.carry_out(UNDO).await.answer;
    assert_says(&answer, &format!("**{0} of {0} changes** were verified.", all - 1));
    assert_says(&answer, "Content of “Pricing” has been changed since");
    let mut expected = before;
    expected.insert(format!("{HOME}/pricing en Content"), "<p>Ask for a price.</p>".into());
    assert_eq!(texts(&desk.practice.website()), expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rename_names_the_rows_that_were_skipped_and_then_proposes_only_those() {
    let desk = Desk::open().await;
    let review = desk.ask(RENAME).await;
    let mut declined = review.ids(Proposed);
    let approved = declined.split_off(declined.len() - 2);
    let answer = desk.decide(&review, approved, declined.clone()).await.answer;

    assert_says(&answer, &format!("**2 of {} changes** were verified.", declined.len() + 2));
    assert_says(&answer, &format!("| Skipped | {} | You declined it. |", declined.len()));
    assert_says(&answer, "- Solar power for your home (en)");
    assert_eq!(desk.ask(RENAME).await.changes.len(), declined.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn one_sentence_of_the_long_warranty_changes_and_no_other_byte() {
    let desk = Desk::open().await;
    let (mut expected, field) = (texts(&desk.practice.website()), format!("{HOME}/support/warranty en Content"));
    assert!((18_000..25_000).contains(&expected[&field].len()), "{}", expected[&field].len());
    assert_eq!(expected[&field].matches("two years").count(), 1);

    let chat = desk.carry_out(WARRANTY).await;
    assert_eq!(chat.states(), [Verified]);
    assert_says(&chat.answer, "**1 of 1 change** was verified.");
    expected.insert(field.clone(), expected[&field].replace("two years", "three years"));
    assert_eq!(texts(&desk.practice.website()), expected);
    assert_says(&desk.ask(WARRANTY).await.answer, "nothing to change");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sentence_that_is_there_twice_is_left_alone() {
    let desk = Desk::open().await;
    let page = desk.practice.website().item_at(&format!("{HOME}/support/warranty")).unwrap().id.clone();
    let edit = json!({ "itemId": page, "fields": { "Content": "<p>Roof: two years.</p><p>Cables: two years.</p>" } });
    let backstage = Backstage::of(&desk.folder.path().join("practice")).unwrap();
    backstage.call("update_fields_on_item", edit).await.unwrap();

    let chat = desk.ask(WARRANTY).await;
    assert_eq!(chat.states(), []);
    assert_says(&chat.answer, "more than once");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_in_ones_own_words_is_undone_without_the_translation_that_followed() {
    let desk = Desk::open().await;
    let before = texts(&desk.practice.website());
    assert_says(&desk.ask("Rename SolarMax to SolarOne everywhere.").await.answer, "found no SolarMax");
    desk.carry_out("Please replace “scaffolding” with “ladders” on every page").await;
    assert!(desk.page("/pricing").field("Content").contains("includes ladders, fitting"));
    desk.carry_out("can you translate the pricing page to French?").await;
    let french = |texts: BTreeMap<String, String>| -> (Vec<_>, Vec<_>) {
        texts.into_iter().partition(|(field, _)| field.contains(" fr-FR "))
    };
    let (translated, _) = french(texts(&desk.practice.website()));
    assert!(translated.iter().any(|(_, text)| text == "Tarifs"));

    desk.carry_out("Undo yesterday's rename.").await;
    assert_eq!(french(texts(&desk.practice.website())), (translated, french(before).1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rename_that_a_restart_interrupts_repeats_nothing() {
    let desk = Desk::open().await;
    let review = desk.ask(RENAME).await;
    let ids = review.ids(Proposed);
    desk.engine.save_ticks(ids.clone()).await.unwrap();
    desk.engine.decide(review.id, ids[..5].to_vec(), vec![], None).await.unwrap();
    desk.rest(review.id).await;

    let desk = desk.restart().await;
    assert_eq!(desk.engine.ticked_changes().await.unwrap(), ids[5..]);
    let home = desk.practice.website().item_at(HOME).unwrap().id.clone();
    assert_says(desk.page("").field("MetaDescription"), "Solterra Home");
    let edit = json!({ "itemId": home, "fields": { "MetaDescription": "SunVault is back." } });
    Backstage::of(&desk.folder.path().join("practice")).unwrap().call("update_fields_on_item", edit).await.unwrap();
    let done = desk.approve(&desk.rest(review.id).await).await;
    assert_eq!(done.states(), vec![Verified; ids.len()]);
    assert_eq!(desk.page("").field("MetaDescription"), "SunVault is back.", "its change was not sent again");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_link_of_a_change_opens_what_the_website_holds() {
    let desk = Desk::open().await;
    let link = desk.carry_out(WARRANTY).await.changes.remove(0).record.unwrap().link.unwrap();
    let page = crate::support::http().get(link).send().await.unwrap().text().await.unwrap();
    assert_says(&page, "Our work on your roof: three years");
}
