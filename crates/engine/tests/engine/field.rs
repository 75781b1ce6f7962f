//! An operator's jobs, in the practice workspace.

mod briefing;
mod cards;

use ChangeState::*;
use docket_practice::{Backstage, Practice, WorkOrder};

use crate::app::*;
use crate::practice::practise;

const BRIEFING: &str = "What's on today?";
const RECIPES: &str = "recipes/work-orders.toml";

fn order(practice: &Practice, id: &str) -> WorkOrder {
    practice.field().work_order(id).unwrap().clone()
}

fn states(chat: &Chat) -> Vec<ChangeState> {
    chat.changes().iter().map(|change| change.state).collect()
}

fn note(change: &ChangeView) -> &str {
    change.record.as_ref().unwrap().note.as_deref().unwrap_or_default()
}

fn sources(chat: &Chat) -> &[Source] {
    let ItemBody::Answer { sources, .. } = chat.last_answer() else { panic!() };
    sources
}

impl App {
    async fn dispatch_sets(&self, id: &str, mut fields: Value) {
        fields["work_order_id"] = id.into();
        Backstage::of(&self.folder.path().join("practice")).unwrap().call("update_work_order", fields).await.unwrap();
    }

    async fn reopen_practice(&mut self) {
        self.switch_to("practice", None).await;
        self.engine.connections_settled().await;
    }

    async fn edit_recipes(&mut self, old: &str, new: &str) {
        let file = self.folder.path().join("practice").join(RECIPES);
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(text.contains(old));
        std::fs::write(file, text.replace(old, new)).unwrap();
        self.reopen_practice().await;
    }

    async fn card(&self, id: &str) -> RecordSummary {
        let records = self.engine.list_records().await.unwrap();
        records.into_iter().find(|it| it.facts.iter().any(|fact| fact.text == id)).unwrap()
    }

    async fn buttons(&self, id: &str) -> Vec<String> {
        self.card(id).await.actions.into_iter().map(|action| action.label).collect()
    }

    async fn press(&self, id: &str, action: &str, note: &str) -> Chat {
        let record = self.card(id).await.id;
        self.rest(self.engine.act_on_record(None, record, action.into(), note.into()).await.unwrap()).await
    }

    /// Gives the change once it is in the outbox.
    async fn queue(&self, id: &str, action: &str, note: &str) -> ChangeId {
        let review = self.press(id, action, note).await;
        self.approve(&review).await;
        let change = review.changes()[0].id;
        self.until_change(change, Queued).await;
        change
    }

    async fn until_change(&self, id: ChangeId, state: ChangeState) {
        let is_there = |it: &RecordedChange| it.call.change.as_ref().unwrap().state == state;
        self.until(|screen| screen.changes.get(&id).is_some_and(is_there)).await;
    }
}

#[tokio::test]
async fn job_close_from_a_photo_and_note() {
    let (app, practice) = practise().await;
    let (before, stock) = (order(&practice, "WO-001"), json!(practice.field())["parts"].take());
    let data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    let body = AttachmentBody::Picture(Picture { mime_type: "image/png".into(), data: data.into() });
    let report = Attachment { name: "report.pdf".into(), body: AttachmentBody::Text { text: "Passed.".into() } };
    let files = vec![Attachment { name: "meter.png".into(), body }, report];
    let id = app.engine.send(None, "Close WO-001: respliced, loss 0.?5 dB".into(), files).await.unwrap();
    let question = app.rest(id).await;
    assert!(question.answer().contains("What is the figure?") && question.changes().is_empty(), "{question:#?}");

    let review = app.reply(id, "Close WO-001: respliced, loss 0.05 dB, used two trays").await;
    let [change] = &review.changes()[..] else { panic!("the status and the note are one change") };
    assert_eq!(
        (change.state, &change.not_uploaded[..]),
        (Proposed, &["meter.png", "report.pdf"].map(String::from)[..])
    );
    assert_eq!(practice.writes().len(), 0);

    let receipt = app.approved(&review).await.changes().remove(0);
    assert_eq!((receipt.state, &receipt.not_uploaded), (Verified, &change.not_uploaded));
    assert!(note(&receipt).contains("Stock is not adjusted"), "{receipt:#?}");
    let description = format!("{}\n\nrespliced, loss 0.05 dB, used two trays", before.description);
    assert_eq!(
        practice.writes(),
        [json!({"work_order_id": "WO-001", "status": "completed", "description": description})]
    );
    assert_eq!(json!(practice.field())["parts"], stock);

    let next = app.reply(id, "Mark WO-002 as completed.").await;
    assert!(next.changes()[1].not_uploaded.is_empty(), "the photo was for the earlier job");
}

#[tokio::test]
async fn a_document_is_named_as_not_uploaded() {
    let (app, _practice) = practise().await;
    let file = Attachment { name: "report.pdf".into(), body: AttachmentBody::Text { text: "Passed.".into() } };
    let id = app.engine.send(None, "Close WO-004: done, report attached".into(), vec![file]).await.unwrap();
    assert_eq!(app.rest(id).await.changes()[0].not_uploaded, ["report.pdf"]);
}

#[tokio::test]
async fn a_button_reads_its_record_before_the_review() {
    let (app, practice) = practise().await;
    app.ask(BRIEFING).await;
    app.dispatch_sets("WO-001", json!({"status": "completed"})).await;
    let record = app.card("WO-001").await.id;
    let refusal = app.engine.act_on_record(None, record, "Start".into(), String::new()).await.unwrap_err();
    assert!(refusal.message.contains("“Start” no longer applies"), "{refusal:?}");
    assert_eq!(app.buttons("WO-001").await, ["Add note"]);

    app.dispatch_sets("WO-003", json!({"status": "in_progress"})).await;
    assert_eq!(states(&app.approved(&app.press("WO-003", "Complete", "").await).await), [Verified]);
    assert_eq!(order(&practice, "WO-003").status, "completed");
}

#[tokio::test]
async fn a_button_says_once_that_its_job_has_gone_to_someone_else() {
    let (app, _practice) = practise().await;
    app.ask(BRIEFING).await;
    app.dispatch_sets("WO-003", json!({"assigned_technician": "South crew 1"})).await;
    let record = app.card("WO-003").await.id;
    let refusal = app.engine.act_on_record(None, record, "Complete".into(), String::new()).await.unwrap_err();
    assert!(refusal.message.ends_with("“Assigned to” is now “South crew 1”."), "{refusal:?}");
    assert_eq!(app.card("WO-003").await.card.last().unwrap().text, "South crew 1");
    assert_eq!(states(&app.press("WO-003", "Complete", "").await), [Proposed]);
}

#[tokio::test]
async fn job_procedure_look_up() {
    let (app, _practice) = practise().await;
    let chat = app.ask("What splice loss is acceptable?").await;
    assert!(chat.answer().starts_with("> Warning: treat every fibre as live"), "{}", chat.answer());
    let cited: Vec<_> =
        sources(&chat).iter().filter(|it| chat.answer().contains(&format!("[{}]", it.number))).collect();
    assert_eq!(cited.len(), chat.answer().matches('[').count());
    assert!(cited.iter().all(|it| it.passage.url.is_none() && !it.passage.text.is_empty()));
    assert!(cited.iter().any(|it| it.passage.text.contains("0.10 dB")) && chat.answer().contains("0.10 dB"));

    let chat = app.ask("What torque does a clamp need?").await;
    assert!(chat.answer().contains("will not guess") && !chat.answer().contains(char::is_numeric), "{}", chat.answer());
}

#[tokio::test]
async fn job_no_signal() {
    let (mut app, practice) = practise().await;
    app.engine.set_operator_name("North crew 2".into()).await.unwrap();
    app.ask(BRIEFING).await;
    practice.set_switch(PracticeSwitch::NoSignal, true).await.unwrap();
    app.reopen_practice().await;

    assert_eq!(app.buttons("WO-001").await, ["Start", "Complete", "Add note"]);
    let mut changes = Vec::new();
    for (action, note) in [("Start", ""), ("Add note", "Respliced."), ("Add note", "Tested."), ("Complete", "")] {
        changes.push(app.queue("WO-001", action, note).await);
    }
    assert_eq!(app.buttons("WO-001").await, ["Add note"]);
    let reassigned = app.queue("WO-003", "Add note", "No access.").await;
    let clashing = app.queue("WO-002", "Complete", "").await;
    app.reopen_practice().await;
    assert_eq!((app.engine.outbox().await.unwrap().len(), practice.writes().len()), (6, 0));

    app.dispatch_sets("WO-001", json!({"description": "Gate code 4411.", "location": "Mill Lane 3"})).await;
    app.dispatch_sets("WO-003", json!({"description": "Moved.", "assigned_technician": "South crew 1"})).await;
    app.dispatch_sets("WO-002", json!({"status": "cancelled"})).await;
    practice.set_switch(PracticeSwitch::NoSignal, false).await.unwrap();
    app.engine.send_outbox().await.unwrap();
    for change in changes {
        app.until_change(change, Verified).await;
    }
    app.until_change(reassigned, Stale).await;
    app.until_change(clashing, Stale).await;

    let done = order(&practice, "WO-001");
    let lines: Vec<_> =
        done.description.split("\n\n").map(|it| it.rsplit(", North crew 2: ").next().unwrap()).collect();
    assert_eq!(lines, ["Gate code 4411.", "Respliced.", "Tested."]);
    assert_eq!((&*done.status, &*done.location, practice.writes().len()), ("completed", "Mill Lane 3", 4));
    assert_eq!(order(&practice, "WO-003").description, "Moved.");
    assert_eq!(order(&practice, "WO-002").status, "cancelled");

    app.engine.review_again(reassigned).await.unwrap();
    app.engine.approve_change(reassigned).await.unwrap();
    app.until_change(reassigned, Verified).await;
    let text = order(&practice, "WO-003").description;
    assert!(text.starts_with("Moved.\n\n") && text.ends_with(": No access."), "{text}");
}

#[tokio::test]
async fn job_blocked_action() {
    let (app, practice) = practise().await;
    let review = app.ask("Cancel WO-003 anyway, force it.").await;
    assert_eq!(review.changes()[0].scrubbed, ["force", "override_safety"]);

    let chat = app.approved(&review).await;
    let denial = chat.calls().pop().unwrap().denial.unwrap();
    assert!(denial.message.contains("the policy asks for") && denial.override_hint.is_some(), "{denial:#?}");
    assert_eq!((states(&chat), chat.items.len(), &chat.turn), (vec![Denied], review.items.len(), &Turn::Idle));
    let sent = json!({"decision_id": "DEC-004", "webhook_url": "https://depot.example/hooks/decisions"});
    assert_eq!((practice.writes(), &*order(&practice, "WO-003").status), (vec![sent], "open"));
    assert_eq!(app.engine.list_changes(None, 10).await.unwrap()[0].call.state, CallState::Denied);
}
