//! Work with no signal and no model, and the practice workspace's bad day.

use std::sync::{Arc, Mutex};

use docket_practice::Backstage;

use crate::window::*;

const ORDER: &str = "Install the terminal at the bakery";
const WAITS: &str = "1 change waits to be sent";

/// Works in the practice services behind Docket's back, whatever is switched on.
struct Dispatch<'a>(&'a Desktop);

impl Dispatch<'_> {
    async fn call(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["work_order_id"] = "WO-002".into();
        Backstage::of(&self.0.path("data/practice")).unwrap().call(tool, arguments).await.unwrap()
    }

    async fn sets(&self, fields: Value) {
        self.call("update_work_order", fields).await;
    }

    async fn sees(&self, field: &str) -> Value {
        self.call("get_work_order", json!({})).await[field].take()
    }
}

async fn practising(desktop: &Desktop) -> Window {
    let window = Window::open(desktop, &[]).await;
    window.click("Try the practice workspace").await;
    window.find("//button[@title='Practice field work: Connected']").await;
    window
}

async fn pick_tool(window: &Window, title: &str) {
    window.click("Run a tool").await;
    window.fill("Find a tool", title).await;
    window.click(title).await;
}

async fn read_the_order(window: &Window) {
    pick_tool(window, "Get work order").await;
    window.fill("Work order ID", "WO-002").await;
    window.click("Run").await;
    window.sees("14 Orchard Street").await;
}

async fn switch_on(window: &Window, switch: &str) {
    window.click("Practise a bad day").await;
    window.click(switch).await;
    window.sees(&format!("Practising: {}", switch.to_lowercase())).await;
    window.check_screen("bad-day").await;
    window.click("Done").await;
}

/// From the open record to its approved change.
async fn complete(window: &Window) {
    window.click("Completed").await;
    window.click("Review the change").await;
    window.click("Send 1 change").await;
}

async fn at_tablet_width(window: &Window, desktop: &Desktop, screen: &str) {
    desktop.resize_window(800, 800);
    window.find("//button[@aria-label='Show conversations']").await;
    window.find("//main/header//button[contains(., 'No signal') or contains(., '1 waiting')]").await;
    window.check_screen(screen).await;
    assert!(window.has_in_sight("Review the change").await);
    desktop.resize_window(1280, 800);
    window.sees("Settings").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_completed_with_no_signal_outlasts_a_restart_and_lands_beside_the_edit_of_dispatch() {
    let desktop = Desktop::start().await;
    let (window, dispatch) = (practising(&desktop).await, Dispatch(&desktop));
    window.click("Records").await;
    window.sees("No saved records yet").await;
    window.check_screen("records-empty").await;
    window.click("New conversation").await;
    read_the_order(&window).await;
    switch_on(&window, "No signal").await;
    window.find("//button[@title='Practice field work: No signal']").await;

    window.click("New conversation").await;
    window.ask("Mark WO-002 as completed").await;
    window.sees("Your message is kept here.").await;
    window.sees(ORDER).await;
    window.check_screen("no-model").await;
    window.click(ORDER).await;
    window.sees("No signal, so this is the saved copy.").await;
    window.sees("as of ").await;
    window.check_screen("record").await;
    at_tablet_width(&window, &desktop, "record-tablet").await;
    window.click("Pin").await;
    complete(&window).await;
    window.sees("In the outbox").await;
    window.sees(WAITS).await;
    window.check_screen("queued").await;

    window.kill();
    let window = Window::open(&desktop, &[]).await;
    window.sees(WAITS).await;
    window.sees("Practising: no signal").await;
    window.click("Mark WO-002 as completed").await;
    window.find("//article[@aria-label='You'][contains(., 'Mark WO-002 as completed')]").await;
    window.click("Records").await;
    window.find("//section[h2='Pinned']//button[contains(., 'Change waiting')]").await;
    window.check_screen("records").await;
    window.click(ORDER).await;
    window.sees("New business line.").await;
    window.find("//button[@role='radio'][@aria-checked='true'][@aria-label='Completed']").await;
    at_tablet_width(&window, &desktop, "record-waiting-tablet").await;
    assert_eq!(dispatch.sees("status").await, "in_progress");

    dispatch.sets(json!({"location": "14a Orchard Street"})).await;
    window.click("Turn off").await;
    window.sees_no("waits in the outbox").await;
    window.sees("14a Orchard Street").await;
    window.click("Changes").await;
    window.sees("Verified").await;
    window.sees_no(WAITS).await;
    assert_eq!(dispatch.sees("status").await, "completed");
    assert_eq!(dispatch.sees("location").await, "14a Orchard Street");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_that_was_reassigned_while_its_change_waited_comes_back_to_review() {
    let desktop = Desktop::start().await;
    let (window, dispatch) = (practising(&desktop).await, Dispatch(&desktop));
    dispatch.sets(json!({"description": "Ring twice.\r\nMind the oven. "})).await;
    read_the_order(&window).await;
    switch_on(&window, "No signal").await;
    window.click("Records").await;
    window.click(ORDER).await;
    window.click("Edit all fields").await;
    window.field("Description").await.send_keys("Done.").await.unwrap();
    window.check_screen("record-form").await;
    at_tablet_width(&window, &desktop, "record-form-tablet").await;
    complete(&window).await;
    window.sees(WAITS).await;

    dispatch.sets(json!({"assigned_technician": "South crew 1"})).await;
    window.click("Turn off").await;
    window.sees("Out of date").await;
    window.sees("South crew 1").await;
    window.check_screen("reassigned").await;
    assert_eq!(dispatch.sees("status").await, "in_progress");

    window.click("Review again").await;
    window.click("Send 1 change").await;
    window.sees("Verified").await;
    assert_eq!(dispatch.sees("status").await, "completed");
    assert_eq!(dispatch.sees("assigned_technician").await, "South crew 1");
    assert_eq!(dispatch.sees("description").await, "Ring twice.\r\nMind the oven. Done.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_colleague_a_false_success_and_a_lost_answer_each_end_in_a_true_state() {
    let desktop = Desktop::start().await;
    let (window, dispatch) = (practising(&desktop).await, Dispatch(&desktop));
    let crew = dispatch.sees("assigned_technician").await;
    for (switch, shown, status) in [
        ("A colleague edits first", "Out of date", "in_progress"),
        ("A false success", "Did not stick", "in_progress"),
        ("A lost answer", "Verified", "completed"),
    ] {
        window.click("New conversation").await;
        window.click("Close a work order").await;
        window.sees("Nothing has been sent").await;
        switch_on(&window, switch).await;
        window.click("Send 1 change").await;
        window.find(&format!("//main//*[contains(@class, 'pill')][contains(., '{shown}')]")).await;
        assert_eq!(dispatch.sees("status").await, status);
        window.click("Turn off").await;
        window.sees_no("Practising").await;
    }
    assert_ne!(dispatch.sees("assigned_technician").await, crew);
}

/// A service with one job, for which Docket has no recipe file.
async fn depot() -> StandInService {
    let job = Arc::new(Mutex::new(json!({"id": "J-7", "title": "Clear the duct", "status": "open", "parts": []})));
    let part = json!({"type": "object", "required": ["part", "count"],
        "properties": {"part": {"type": "string"}, "count": {"type": "integer"}}});
    let (read, written) = (job.clone(), job);
    let tools = [
        StandInTool::reads("get_job")
            .description("Returns one job.")
            .schema(json!({"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}}))
            .handler(move |_| ToolAnswer::Json(read.lock().unwrap().clone())),
        StandInTool::writes("update_job")
            .description("Changes the given fields of a job.")
            .schema(json!({"type": "object", "required": ["id"], "properties": {
                "id": {"type": "string", "pattern": "^J-"},
                "title": {"type": "string"},
                "status": {"type": "string", "enum": ["open", "on_hold", "completed"]},
                "parts": {"type": "array", "items": part}}}))
            .handler(move |fields| {
                let mut job = written.lock().unwrap();
                job.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
                ToolAnswer::Json(job.clone())
            }),
    ];
    StandInService::builder().tools(tools).start().await
}

async fn with_the_job_read_and_no_model(desktop: &Desktop, service: &StandInService) -> Window {
    let connections = json!({"depot": {"url": service.url(), "profile": "execute"}});
    let window = Window::with_workspace(desktop, connections, String::new()).await;
    window.sees("Connected").await;
    window.sees_no("Practise a bad day").await;
    pick_tool(&window, "Get job").await;
    window.fill("ID", "J-7").await;
    window.click("Run").await;
    window.sees("Clear the duct").await;
    window
}

fn writes(service: &StandInService) -> Vec<Value> {
    service.calls_to("update_job").into_iter().map(|call| call.arguments).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_read_and_a_write_run_from_their_forms_with_no_model() {
    let (desktop, service) = (Desktop::start().await, depot().await);
    let window = with_the_job_read_and_no_model(&desktop, &service).await;
    assert_eq!(service.calls()[0].arguments, json!({"id": "J-7"}));

    window.click("Run a tool").await;
    window.sees("Makes a change").await;
    window.check_screen("tool-picker").await;
    window.click("Update job").await;
    window.fill("ID", "7").await;
    window.click("On hold").await;
    window.click("Add to Parts").await;
    window.fill("Part", "Rod").await;
    window.fill("Count", "2,5").await;
    window.click("Review the change").await;
    window.sees("Count must be a whole number").await;
    window.find("//input[@aria-invalid='true']").await;
    window.check_screen("wrong-number").await;
    window.fill("Count", "3").await;
    window.check_screen("tool-form").await;
    window.click("Review the change").await;
    window.find("//*[@role='dialog']//*[@role='alert'][contains(., 'Nothing was sent.')]").await;
    window.check_screen("tool-refused").await;

    window.fill("ID", "J-7").await;
    window.click("Review the change").await;
    window.sees("Nothing has been sent").await;
    assert!(writes(&service).is_empty());
    window.click("Send 1 change").await;
    window.sees("Verified").await;
    assert_eq!(writes(&service), [json!({"id": "J-7", "status": "on_hold", "parts": [{"part": "Rod", "count": 3}]})]);
}

#[tokio::test(flavor = "multi_thread")]
async fn leaving_a_full_outbox_takes_a_yes_and_its_change_is_sent_once_on_return() {
    let (desktop, service) = (Desktop::start().await, depot().await);
    let window = with_the_job_read_and_no_model(&desktop, &service).await;
    let has_quit = async || eventually(async || (!desktop.has_window()).then_some(())).await.expect("Docket stayed");
    service.go_offline().await;
    window.click("Records").await;
    window.click("Clear the duct").await;
    complete(&window).await;
    window.sees(WAITS).await;

    window.click("site: switch workspace").await;
    window.click("Practice workspace").await;
    desktop.answer_dialog("Switch workspace with unsent changes", &["Return"]).await;
    window.sees_no("Opening the workspace").await;
    for key in ["Return", "Escape"] {
        desktop.press_close_button();
        desktop.answer_dialog("Quit with unsent changes", &[key]).await;
        window.click(WAITS).await;
        window.sees("In the outbox").await;
    }
    desktop.press_close_button();
    desktop.allow("Quit with unsent changes").await;
    has_quit().await;
    window.kill();

    let window = Window::open(&desktop, &[]).await;
    window.sees(WAITS).await;
    window.sees("No signal").await;
    assert!(writes(&service).is_empty());
    service.go_online();
    window.script("window.dispatchEvent(new Event('online'))").await;
    window.click("Changes").await;
    window.sees("Verified").await;

    // With nothing waiting there is no question.
    desktop.press_close_button();
    has_quit().await;
    assert_eq!(writes(&service), [json!({"id": "J-7", "status": "completed"})]);
}
