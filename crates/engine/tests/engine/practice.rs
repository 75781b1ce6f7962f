//! The practice workspace's starters, played by its guide through the real engine.

use docket_practice::Practice;

use crate::app::*;

pub async fn practise() -> (App, Practice) {
    let mut app = App::with_files(StandInModel::start([]), &[]).await;
    let practice = Practice::start(&app.folder.path().join("practice"), false).await.unwrap();
    app.switch_to("practice", None).await;
    app.engine.connections_settled().await;
    (app, practice)
}

async fn play(app: &App, title: &str) -> Chat {
    app.ask(&docket_practice::scripts().iter().find(|starter| starter.title == title).unwrap().prompt).await
}

#[tokio::test]
async fn every_starter_plays_to_its_end_with_each_skill_that_it_loads() {
    let (app, _practice) = practise().await;
    let workspace = app.engine.workspace().await.unwrap();
    let titles: Vec<&str> = workspace.connections.iter().map(|connection| connection.title.as_str()).collect();
    assert_eq!(titles, ["Practice website", "Practice field work", "Practice decisions"]);
    let tools = workspace.connections.iter().flat_map(|connection| &connection.tools).count();
    assert!(tools < 60, "the guide cannot use the search for tools");

    let mut loaded = Vec::new();
    for starter in &docket_practice::scripts() {
        let attached = starter.attachment.iter().cloned().map(Into::into).collect();
        let mut chat = app.rest(app.engine.send(None, starter.prompt.clone(), attached).await.unwrap()).await;
        while chat.states().contains(&CallState::InReview) {
            chat = app.approved(&chat).await;
        }
        let ran = |state: &CallState| matches!(state, CallState::Done | CallState::Denied);
        assert!(!chat.states().is_empty() && chat.states().iter().all(ran), "{chat:#?}");
        assert!(!chat.answer().contains("could not") && chat.notices().is_empty(), "{chat:#?}");
        if let Some(call) = chat.calls().first().filter(|call| call.tool == "load_skill") {
            loaded.push(app.engine.call_detail(chat.id, call.id.clone()).await.unwrap().raw_arguments);
        }
    }
    assert!(!workspace.skills.is_empty());
    assert!(workspace.skills.iter().all(|skill| loaded.iter().any(|it| it.contains(&skill.name))), "{loaded:?}");
}

#[tokio::test]
async fn one_decision_gets_a_receipt_and_the_other_a_denial_that_ends_the_turn() {
    let (app, practice) = practise().await;
    let chat = app.approved(&play(&app, "Carry out a decision").await).await;
    assert!(chat.changes()[0].receipt.as_ref().unwrap().delivered && chat.answer().starts_with("Done."));
    assert!(play(&app, "Carry out a decision").await.answer().contains("already delivered"));

    let review = play(&app, "See a policy say no").await;
    let chat = app.approved(&review).await;
    let denial = chat.calls().pop().unwrap().denial.unwrap();
    assert_eq!((denial.gate.as_str(), denial.override_hint.is_some()), ("confidence", true));
    assert_eq!((chat.items.len(), chat.turn), (review.items.len(), Turn::Idle), "the guide says no more");
    let delivered: Vec<bool> = practice.decisions().logged.iter().map(|it| it.delivered_at.is_some()).collect();
    assert_eq!(delivered, [true, false, false, false]);
}

#[tokio::test]
async fn the_guide_cites_the_passages_by_their_numbers_and_folds_what_can_wait() {
    let (app, _practice) = practise().await;
    for (title, words) in
        [("Look up a procedure", "call the core team."), ("Today's briefing", "stop and call dispatch.")]
    {
        let chat = play(&app, title).await;
        let ItemBody::Answer { markdown, sources, blocks, .. } = chat.last_answer() else { panic!() };
        let source = sources.iter().find(|source| source.passage.text.ends_with(words)).unwrap();
        assert!(markdown.contains(&format!("{words} [{}]", source.number)), "{markdown}");
        assert_eq!(blocks.concat().contains("<summary>Coming up"), title == "Today's briefing");
    }
}

#[tokio::test]
async fn a_page_is_shown_as_a_picture_and_its_preview_address_without_the_secret() {
    let (app, _practice) = practise().await;
    let chat = play(&app, "See a page").await;
    assert_eq!(chat.calls().iter().map(|call| call.pictures).collect::<Vec<_>>(), [0, 1, 0]);
    let preview = app.engine.call_detail(chat.id, chat.calls()[2].id.clone()).await.unwrap();
    assert!(preview.raw_result.unwrap().contains("&secret=hidden-by-docket&"));
}

#[tokio::test]
async fn a_search_finds_a_tables_cells_and_nothing_that_was_written_for_the_model() {
    let (app, _practice) = practise().await;
    let starter = docket_practice::scripts().iter().find(|it| it.title.contains("parts")).unwrap().title.clone();
    let chat = play(&app, &starter).await;
    let entry = chat.items.iter().find(|item| format!("{item:?}").contains("show_table")).unwrap().id;
    let spot = Spot { conversation: chat.id, entry, on_other_branch: false };
    assert!(app.found("aisle").await.iter().any(|hit| hit.target == HitTarget::Result { spot }));
    assert_eq!(app.found("retype").await, []);
}
