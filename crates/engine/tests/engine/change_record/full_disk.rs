//! The system refuses every write to a file for a while, as it does on a full disk.

use super::*;

const ALONE: &str = "DOCKET_TEST_ALONE";

/// The limit is the whole process's, so the test runs again in one of its own. Gives `true` in that one.
fn is_alone(test: &str) -> bool {
    if std::env::var_os(ALONE).is_some() {
        return true;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        again.args(["--exact", &format!("change_record::full_disk::{test}")]).env(ALONE, "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}");
    false
}

#[allow(unsafe_code, reason = "the standard library sets no limits")]
fn set_disk_full(is_full: bool) {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` outlives the calls, and ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        assert_eq!(libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit), 0);
        limit.rlim_cur = if is_full { 0 } else { limit.rlim_max };
        assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &limit), 0);
    }
}

async fn until_told(app: &App) {
    app.until(|screen| screen.problems.iter().any(|it| it.next_step.contains("the disk has room"))).await;
}

/// Approves two changes, and fills the disk while the service holds the next call to `tool`.
async fn fill_during(tool: &str) -> (App, Orders, ConversationId) {
    let (app, orders) = start().await;
    let chat = app.review(["1", "2"].map(|id| json!({"id": id, "status": "done"}))).await;
    let calls = orders.service.calls().len() + if tool == GET { 1 } else { 2 };
    orders.service.hold(tool);
    app.approve(&chat).await;
    orders.service.wait_for_calls(calls).await;
    set_disk_full(true);
    orders.service.release(tool);
    until_told(&app).await;
    (app, orders, chat.id)
}

async fn finish_review(app: &App, chat: &Chat) {
    app.approve(chat).await;
    let done = app.until_chat(chat.id, |chat| chat.turn == Turn::Idle).await;
    assert_eq!((states(&done), done.answer()), (vec![Verified, Verified], "So."));
    assert_eq!(done, app.stored(chat.id).await);
}

#[tokio::test]
async fn a_write_that_cannot_be_recorded_is_not_sent() {
    if !is_alone("a_write_that_cannot_be_recorded_is_not_sent") {
        return;
    }
    let (app, orders, id) = fill_during(GET).await;
    set_disk_full(false);

    let chat = app.until_chat(id, |chat| chat.turn == Turn::Waiting).await;
    assert_eq!((states(&chat), orders.writes().len()), (vec![Proposed, Proposed], 0));
    finish_review(&app, &chat).await;
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn an_answer_is_held_until_there_is_room() {
    if !is_alone("an_answer_is_held_until_there_is_room") {
        return;
    }
    let (app, orders, id) = fill_during(UPDATE).await;
    set_disk_full(false);

    let chat = app.until_chat(id, |chat| chat.turn == Turn::Waiting && states(chat) == [Verified, Proposed]).await;
    assert_eq!(orders.writes().len(), 1);
    finish_review(&app, &chat).await;
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn an_answer_that_was_never_saved_is_settled_by_reading() {
    if !is_alone("an_answer_that_was_never_saved_is_settled_by_reading") {
        return;
    }
    let (mut app, orders, id) = fill_during(UPDATE).await;
    app.engine.close().await;
    set_disk_full(false);
    app.restart().await;

    app.engine.check_again(app.stored(id).await.changes()[0].id).await.unwrap();
    assert_eq!((states(&app.stored(id).await), orders.writes().len()), (vec![Verified, Proposed], 1));
}

#[tokio::test]
async fn a_cut_answer_is_kept_and_the_conversation_goes_on() {
    if !is_alone("a_cut_answer_is_kept_and_the_conversation_goes_on") {
        return;
    }
    let app = App::start(json!({}), [says("One").hold().and_says(" two"), says("Hi.")]).await;
    let id = app.begin("Count").await;
    app.until_chat(id, |chat| !chat.answers().is_empty()).await;
    set_disk_full(true);
    app.model.release();
    until_told(&app).await;
    assert!(app.engine.send(Some(id), "Unsaved".into(), vec![]).await.is_err());
    set_disk_full(false);

    let chat = app.until_chat(id, |chat| !chat.notices().is_empty()).await;
    assert!(chat.problem().message.contains("could not save"));
    assert!(matches!(chat.answers()[..], [(text, AnswerState::Incomplete)] if text.starts_with("One")));
    app.engine.send(Some(id), "Hello".into(), vec![]).await.unwrap();
    app.until_chat(id, |chat| chat.answers().last() == Some(&("Hi.", AnswerState::Complete))).await;
    assert_eq!(app.last_request().texts("user"), ["Count", "Hello"]);
}
