//! A service that answers 429.

use std::time::{Duration, Instant};

use crate::app::*;

async fn start(tool: &str, waits: &[&'static str]) -> (App, StandInService) {
    let service = serve([StandInTool::reads("find").text("Found."), StandInTool::writes("publish")]).await;
    waits.iter().for_each(|wait| service.fail_next(tool, Mishap::Busy(wait)));
    (App::start(cms(&service, "execute"), [calls("a", tool), says("So.")]).await, service)
}

#[tokio::test]
async fn a_read_waits_as_long_as_a_busy_service_asks() {
    let (app, service) = start("find", &["2"]).await;
    let began = Instant::now();

    app.ask("Find it").await;

    assert!(began.elapsed() >= Duration::from_secs(2));
    assert_eq!((app.told("a").as_str(), service.calls().len()), ("Found.", 2));
}

#[tokio::test]
async fn a_read_gives_up_on_a_long_wait_at_once_and_on_short_ones_after_three() {
    for (waits, tries) in [(&["31"][..], 1), (&["0"; 9], 4)] {
        let (app, service) = start("find", waits).await;

        app.ask("Find it").await;

        assert!(app.told("a").contains("too many requests"));
        assert_eq!(service.calls().len(), tries);
    }
}

#[tokio::test]
async fn a_write_that_a_busy_service_refuses_is_sent_again_only_by_the_person() {
    let (app, service) = start("publish", &["20"]).await;

    let chat = app.approved(&app.ask("Publish it").await).await;

    let change = chat.changes().remove(0);
    assert_eq!((change.state, service.calls().len()), (ChangeState::Proposed, 1));
    assert!(change.reason.unwrap().ends_with("Try again in 20 seconds."));
    assert_eq!(app.approved(&chat).await.changes()[0].state, ChangeState::Sent);
}
