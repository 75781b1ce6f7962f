//! Translating a page, and building one from a brief, on the practice website.

use ChangeState::*;
use docket_practice::{Item, Practice, WorkflowState};

use crate::app::*;
use crate::practice::practise;

const HOME: &str = "/sitecore/content/Solterra/solterra/Home";
const TRANSLATE: &str = "Translate Pricing into French.";

fn states(chat: &Chat) -> Vec<ChangeState> {
    chat.changes().iter().map(|change| change.state).collect()
}

fn spelt(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

fn item(practice: &Practice, address: &str) -> Item {
    practice.website().item_at(&format!("{HOME}{address}")).unwrap().clone()
}

#[tokio::test]
async fn job_translate() {
    let (app, practice) = practise().await;
    let instructions = app.engine.instructions().await.unwrap();
    let edited = instructions.replace("| package | formule |", "| package | solution |");
    app.engine.save_instructions(instructions, edited).await.unwrap();
    let (before, english) = (practice.website(), item(&practice, "/pricing").versions["en"].clone());

    let review = app.ask(TRANSLATE).await;
    assert_eq!((states(&review), practice.website()), (vec![Proposed; 3], before.clone()));
    let page = review.changes().remove(0);
    let shown: Vec<_> = page.record.unwrap().edits.into_iter().map(|it| (it.name, it.translation.unwrap())).collect();
    assert_eq!(shown.iter().map(|(_, it)| it.replaces).collect::<Vec<_>>(), [true, true, false], "existing French");

    app.engine.correct(page.id, "Title".into(), "Nos tarifs".into()).await.unwrap();
    assert_eq!(states(&app.approved(&review).await), [Verified; 3]);
    let french = item(&practice, "/pricing").versions["fr-FR"].clone();
    for (field, Translation { source, translated, .. }) in &shown {
        assert_eq!(spelt(source), english.field(field));
        assert_eq!(french.field(field), if field == "Title" { "Nos tarifs".into() } else { spelt(translated) });
        assert!(source.iter().chain(translated).all(|piece| piece.kind == PieceKind::Same), "the markup is the same");
    }
    assert!(french.field("MetaDescription").starts_with("Trois solutions solaires"), "it follows the glossary");
    assert!(french.field("Content").contains("<li><strong>Family</strong>, 16 panneaux et une batterie SunVault"));
    let hero = item(&practice, "/pricing/Data/Hero").versions;
    assert_eq!(hero["fr-FR"].field("Heading"), "Un seul prix, tout compris");
    assert_eq!(hero["fr-FR"].field("Image"), hero["en"].field("Image"));

    let [mut before, mut after] = [before, practice.website()];
    before.items.iter_mut().chain(&mut after.items).for_each(|item| drop(item.versions.remove("fr-FR")));
    assert_eq!(after, before, "nothing but French has changed");
}

async fn build(app: &App) -> Chat {
    let starters = app.engine.workspace().await.unwrap().starters;
    let starter = starters.into_iter().find(|it| it.title == "Build a page from a brief").unwrap();
    app.rest(app.engine.send(None, starter.prompt, vec![starter.attachment.unwrap().into()]).await.unwrap()).await
}

/// The paths of all that was built, below the offers.
fn built(practice: &Practice) -> Vec<String> {
    let paths = practice.website().items.into_iter().map(|item| item.path);
    paths.filter_map(|path| Some(path.strip_prefix(&format!("{HOME}/offers/autumn-check"))?.to_owned())).collect()
}

const WHOLE: [&str; 5] = ["", "/Data", "/Data/Hero 1", "/Data/Promo 1", "/Data/Question 1"];

#[tokio::test]
async fn job_page_from_a_brief() {
    let (app, practice) = practise().await;
    let first = build(&app).await;
    let page = first.changes().remove(0).record.unwrap();
    assert!(page.facts.contains(&Fact { label: "Under".into(), text: format!("{HOME}/offers") }), "{page:?}");
    assert!(page.facts.contains(&Fact { label: "Template".into(), text: "Campaign".into() }), "{page:?}");
    assert_eq!(spelt(&page.edits[0].pieces), "A free battery check this autumn");
    assert_eq!((states(&first), built(&practice)), (vec![Proposed], vec![]));

    let second = app.approved(&first).await;
    assert_eq!(states(&second), [Verified, Proposed, Proposed, Proposed]);
    assert!(second.changes().iter().all(|it| it.not_uploaded.is_empty()), "the brief is only the source");
    let hero = second.changes().remove(1).record.unwrap();
    assert!(hero.facts.contains(&Fact { label: "Component".into(), text: "Hero".into() }), "{hero:?}");
    let done = app.approved(&second).await;
    assert_eq!(states(&done), [Verified; 4]);
    assert!(
        done.answer().contains("**3 of 3**")
            && done.answer().contains("<https://www.solterra.example/offers/autumn-check>")
    );
    let made = item(&practice, "/offers/autumn-check").versions["en"].clone();
    assert_eq!((made.state, made.field("OfferCode")), (Some(WorkflowState::Draft), "AUTUMN"));
    assert!(made.field("Content").starts_with("<p>Short days ask more of a battery."));

    assert_eq!(states(&build(&app).await), [], "asking again builds nothing twice");
    assert_eq!(built(&practice), WHOLE);
}

#[tokio::test]
async fn job_page_from_a_brief_makes_one_page_when_every_answer_is_lost() {
    let (app, practice) = practise().await;
    practice.set_switch(PracticeSwitch::LostAnswer, true).await.unwrap();
    let second = app.approved(&build(&app).await).await;
    let page = second.changes().remove(0);
    assert_eq!((page.state, page.can_undo), (Verified, true), "Docket finds it by its name");
    let done = app.approved(&second).await;
    assert_eq!(states(&done), [Verified; 4], "and each component as the one that is new on the page");
    assert!(done.answer().contains("**3 of 3**") && done.answer().contains("/offers/autumn-check>"), "{done:#?}");
    assert_eq!(built(&practice), WHOLE);
}

#[tokio::test]
async fn job_page_from_a_brief_lists_what_remains_and_builds_only_that() {
    let (app, practice) = practise().await;
    let declined = build(&app).await;
    app.engine.decide(declined.id, vec![], vec![declined.changes()[0].id], None).await.unwrap();
    assert!(app.rest(declined.id).await.answer().contains("- The page itself\n- Hero “Ready for the long evenings”"));

    let second = app.approved(&build(&app).await).await;
    let ids: Vec<_> = second.changes().iter().map(|change| change.id).collect();
    app.engine.decide(second.id, vec![ids[1], ids[3]], vec![ids[2]], None).await.unwrap();
    let partial = app.rest(second.id).await;
    assert!(partial.answer().contains("**2 of 3**"), "{}", partial.answer());
    assert!(
        partial
            .answer()
            .ends_with("**Still to build**\n\n- Promo “Pick a day that suits you”. Skipped: You declined it.")
    );

    assert_eq!(states(&app.approved(&build(&app).await).await), [Verified]);
    assert_eq!(built(&practice), ["", "/Data", "/Data/Hero 1", "/Data/Question 1", "/Data/Promo 1"]);
}

#[tokio::test]
async fn a_page_that_took_the_name_after_the_review_is_not_taken_for_one_whose_answer_was_lost() {
    let (app, practice) = practise().await;
    let (ours, theirs) = (build(&app).await, build(&app).await);
    app.approved(&theirs).await;
    for switch in [PracticeSwitch::LostAnswer, PracticeSwitch::FalseSuccess] {
        practice.set_switch(switch, true).await.unwrap();
    }
    let page = app.approved(&ours).await.changes().remove(0);
    assert!(page.state != Verified && !page.can_undo, "{page:#?}");
    assert_eq!(built(&practice), [""]);
}

#[tokio::test]
async fn a_colleagues_component_is_not_taken_for_one_whose_answer_was_lost() {
    let (app, practice) = practise().await;
    let ours = app.approved(&build(&app).await).await;
    let ids: Vec<_> = ours.changes().iter().map(|change| change.id).collect();
    let theirs = build(&app).await;
    let lost_on_its_way = [PracticeSwitch::LostAnswer, PracticeSwitch::FalseSuccess];
    for switch in lost_on_its_way {
        practice.set_switch(switch, true).await.unwrap();
    }
    app.engine.decide(ours.id, vec![ids[1]], ids[2..].to_vec(), None).await.unwrap();
    assert_eq!(states(&app.rest(ours.id).await)[1], Unknown);

    for switch in lost_on_its_way {
        practice.set_switch(switch, false).await.unwrap();
    }
    let others: Vec<_> = theirs.changes().iter().map(|change| change.id).collect();
    app.engine.decide(theirs.id, vec![others[1]], vec![others[0], others[2]], None).await.unwrap();
    assert_eq!(states(&app.rest(theirs.id).await)[1], Verified);
    app.engine.check_again(ids[1]).await.unwrap();
    assert_eq!(states(&app.rest(ours.id).await)[1], Unknown);
}

#[tokio::test]
async fn what_a_repeat_made_is_not_taken_for_the_create_that_never_arrived() {
    let (app, practice) = practise().await;
    let lost_on_its_way = [PracticeSwitch::LostAnswer, PracticeSwitch::FalseSuccess];
    for switch in lost_on_its_way {
        practice.set_switch(switch, true).await.unwrap();
    }
    let first = app.approved(&build(&app).await).await;
    let lost = first.changes()[0].id;
    for switch in lost_on_its_way {
        practice.set_switch(switch, false).await.unwrap();
    }
    let repeat = app.rest(app.engine.repeat(lost).await.unwrap()).await;
    assert_eq!(states(&app.approved(&repeat).await), [Verified]);

    app.engine.check_again(lost).await.unwrap();
    let page = app.stored(first.id).await.changes().remove(0);
    assert_eq!((page.state, page.can_undo), (Unknown, false));
}
