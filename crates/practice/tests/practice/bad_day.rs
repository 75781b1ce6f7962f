//! What a person sees of each switch, through the real engine.

use docket_practice::Backstage;
use docket_protocol::ChangeState::{Mismatch, Proposed, Queued, Stale, Unknown, Verified};
use docket_protocol::PracticeSwitch::{ColleagueEdits, FalseSuccess, LostAnswer, NoSignal};
use docket_protocol::{ChangeCommands, RecordCommands};
use rmcp::model::object;
use serde_json::{Value, json};

use crate::desk::*;
use crate::support::assert_says;

const PARTS: &str = "Do we have all the parts for WO-001?";

/// Opens the record that was read last, as the window does, and fills in its form.
async fn edit_in_form(desk: &Desk, values: Value) -> Chat {
    let record = desk.engine.list_records().await.unwrap()[0].id;
    // With no signal, the saved copy is used.
    let _ = desk.engine.refresh_record(record).await;
    desk.rest(desk.engine.edit_record(record, object(values)).await.unwrap()).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_work_order_goes_stale_once_whether_the_switch_is_set_before_or_during_its_review() {
    for is_set_before in [true, false] {
        let desk = Desk::open().await;
        desk.switch(ColleagueEdits, is_set_before).await;
        let review = desk.ask(COMPLETE).await;
        assert_eq!(desk.order("WO-002").assigned_technician, "North crew 2");
        desk.switch(ColleagueEdits, true).await;

        let chat = desk.approve(&review).await;
        assert_eq!((chat.states(), &*desk.order("WO-002").status), (vec![Stale], "in_progress"));
        assert_eq!(desk.review_again_and_approve(&chat).await.states(), [Verified]);
        let order = desk.order("WO-002");
        assert_eq!((&*order.status, &*order.assigned_technician), ("completed", "South crew 1"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn one_row_of_the_rename_goes_stale_and_keeps_the_colleagues_words_and_so_does_the_next_edit() {
    let desk = Desk::open().await;
    desk.switch(ColleagueEdits, true).await;
    let chat = desk.carry_out(RENAME).await;
    assert_eq!((chat.ids(Stale).len(), chat.ids(Verified).len()), (1, chat.changes.len() - 1));
    assert_eq!(desk.review_again_and_approve(&chat).await.ids(Verified).len(), chat.changes.len());
    assert_eq!(json!(desk.practice.website()).to_string().matches("Questions? Our team").count(), 1);

    let chat = desk.carry_out(WARRANTY).await;
    assert_eq!(chat.states(), [Stale]);
    assert_eq!(desk.review_again_and_approve(&chat).await.states(), [Verified]);
    let page = desk.page("/support/warranty");
    assert!(page.field("Content").contains("three years") && page.field("Content").ends_with("happy to help.</p>"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_in_a_form_goes_stale_once_and_its_date_is_verified_in_the_services_spelling() {
    let desk = Desk::open().await;
    desk.ask(PARTS).await;
    desk.switch(ColleagueEdits, true).await;
    let chat = desk.approve(&edit_in_form(&desk, json!({ "due_date": "2030-03-01T14:00:00+01:00" })).await).await;
    assert_eq!(chat.states(), [Stale]);
    assert_eq!(desk.review_again_and_approve(&chat).await.states(), [Verified]);
    assert_eq!(desk.order("WO-001").due_date, "2030-03-01T13:00:00Z");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_false_success_does_not_stick_and_with_a_lost_answer_stays_unknown() {
    let desk = Desk::open().await;
    let before = (desk.practice.website(), desk.practice.field());
    desk.switch(FalseSuccess, true).await;
    for (prompt, said) in [(COMPLETE, "**did not stick**"), (WARRANTY, "| Did not stick | 1 |")] {
        let chat = desk.carry_out(prompt).await;
        assert_eq!(chat.states(), [Mismatch]);
        assert_says(&chat.answer, said);
    }
    desk.switch(LostAnswer, true).await;
    let chat = desk.carry_out(COMPLETE).await;
    assert_eq!(chat.states(), [Unknown]);
    assert_says(&chat.answer, "I cannot tell");
    assert_eq!((desk.practice.website(), desk.practice.field()), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_answer_is_settled_by_reading() {
    let desk = Desk::open().await;
    desk.switch(LostAnswer, true).await;
    for prompt in [COMPLETE, WARRANTY] {
        let chat = desk.carry_out(prompt).await;
        assert_eq!(chat.states(), [Verified]);
        assert_says(&chat.answer, "No usable answer came");
    }
    assert_eq!(desk.order("WO-002").status, "completed");
    assert_says(desk.page("/support/warranty").field("Content"), "three years");
}

#[tokio::test(flavor = "multi_thread")]
async fn with_no_signal_a_change_waits_across_a_restart_and_lands_beside_dispatchs_edit() {
    let desk = Desk::open().await;
    desk.ask(PARTS).await;
    desk.switch(NoSignal, true).await;
    let chat = desk.approve(&edit_in_form(&desk, json!({ "status": "completed" })).await).await;
    assert_eq!(chat.states(), [Queued]);

    let desk = desk.restart().await;
    let backstage = Backstage::of(&desk.folder.path().join("practice")).unwrap();
    let order = backstage.call("update_work_order", json!({ "work_order_id": "WO-001", "priority": "low" })).await;
    assert_eq!(order.unwrap()["status"], "open");
    assert_eq!(backstage.set(NoSignal, false).await.unwrap(), []);
    desk.until(chat.id, |chat| chat.states() == [Verified]).await;
    let order = desk.order("WO-001");
    assert_eq!((&*order.status, &*order.priority), ("completed", "low"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_in_the_outbox_goes_stale_once_when_the_signal_returns() {
    let desk = Desk::open().await;
    desk.ask(PARTS).await;
    desk.switch(NoSignal, true).await;
    let chat = desk.approve(&edit_in_form(&desk, json!({ "status": "completed" })).await).await;
    desk.switch(ColleagueEdits, true).await;
    desk.switch(NoSignal, false).await;

    let change = desk.until(chat.id, |chat| chat.states() == [Stale]).await.changes[0].id;
    desk.engine.review_again(change).await.unwrap();
    desk.until(chat.id, |chat| chat.states() == [Proposed]).await;
    desk.engine.approve_change(change).await.unwrap();
    desk.until(chat.id, |chat| chat.states() == [Verified]).await;
    assert_eq!(desk.order("WO-001").status, "completed");
}
