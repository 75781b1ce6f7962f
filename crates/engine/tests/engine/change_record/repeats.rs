//! "Review again" on a change that went wrong.

use super::*;

async fn repeat(app: &App, change: ChangeId) -> Chat {
    app.rest(app.engine.repeat(change).await.unwrap()).await
}

#[tokio::test]
async fn a_failed_change_has_one_new_review_at_a_time_and_none_once_that_is_approved() {
    let (app, orders) = start().await;
    orders.on_write(|_, _| ToolAnswer::Error("Locked".into()));
    let failed = app.changed([json!({"id": "1", "status": "done"})]).await[0].id;
    orders.on_write(apply);

    let stopped = app.stopped(repeat(&app, failed).await.id).await.changes()[0].id;
    let review = app.rest(app.engine.finish_review(stopped, None).await.unwrap()).await;
    assert_eq!(repeat(&app, failed).await, review);
    assert_eq!(states(&app.approved(&review).await), [Verified]);

    app.until(|screen| screen.changes[&failed].call.change.as_ref().unwrap().dismissed).await;
    assert!(app.engine.repeat(failed).await.unwrap_err().message.contains("approved a new review"));
    assert_eq!(orders.writes().len(), 2);
}

#[tokio::test]
async fn an_unknown_change_needs_the_person_until_its_new_review_is_approved() {
    let (app, orders) = start().await;
    orders.service.fail_next(UPDATE, Mishap::Refuse(504));
    let both = [json!({"id": "1", "status": "done"}), json!({"id": "1", "notes": "Behind"})];
    let [lost, behind] = &app.changed(both).await[..] else { panic!() };
    assert_eq!((lost.state, behind.state), (Unknown, Queued));

    app.engine.drop_change(repeat(&app, lost.id).await.changes()[0].id).await.unwrap();
    let needing = app.engine.changes_needing_person().await.unwrap();
    assert_eq!(Vec::from_iter(needing.into_iter().map(|it| it.call.change.unwrap().id)), [lost.id]);
    let review = repeat(&app, lost.id).await;
    assert_eq!((review.changes()[0].may_repeat, app.recorded(behind.id).await.state), (true, Queued));

    app.approve(&review).await;
    app.until_state(behind.id, Verified).await;
    app.until_state(review.changes()[0].id, Verified).await;
    assert_eq!((app.engine.changes_needing_person().await.unwrap(), orders.writes().len()), (vec![], 3));
}
