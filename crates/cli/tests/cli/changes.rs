//! Reviews of a record, `changes` and `undo`.

use crate::pages::*;
use crate::program::*;

const RENAME: [&str; 3] = ["ask", "--approve", "Rename it"];

async fn renamed(pages: &Pages) -> Cli {
    let cli = Cli::new(&pages.service, [updates("a", AFTER), says("Done.")]);
    let review = ["Record: Pricing", "Body: Meet [-SunVault-]{+Solterra Home+} today", "ID: 7", "can undo it"];
    let ran = cli.run(&RENAME).await;
    assert_ran(&ran, 0, &review);
    assert_ran(&ran, 0, &["[verified] Update page · cms · Pricing · change 1"]);
    cli
}

#[tokio::test]
async fn a_change_is_listed_and_undone_with_no_model() {
    let pages = Pages::start().await;
    let cli = renamed(&pages).await;
    cli.write(".env", "");
    assert_ran(&cli.run(&["undo", "1"]).await, 4, &["[-Solterra Home-]{+SunVault+}", "It undoes change 1."]);
    assert_eq!(pages.writes(), 1);

    assert_ran(&cli.run(&["undo", "--approve", "1"]).await, 0, &["[verified]", "[undone]"]);
    assert_eq!((pages.body(), pages.writes()), (BEFORE.into(), 2));
    assert_eq!(states(&cli).await, ["verified", "undone"], "the second undo took the place of the first");
    let listed = cli.run(&["changes"]).await.out;
    let newest: Vec<&str> = listed.lines().next().unwrap().split('\t').collect();
    assert_eq!(
        (newest[0], &newest[2..]),
        ("3", &["verified", "cms", "Update page", "Pricing", "Undoes change 1."][..])
    );

    assert_ran(&cli.run(&["undo", "--approve", "1"]).await, 1, &["undone already"]);
    assert_ran(&cli.run(&["undo", "99"]).await, 2, &["no change 99"]);
}

#[tokio::test]
async fn undo_leaves_a_colleagues_edit_alone() {
    let pages = Pages::start().await;
    let cli = renamed(&pages).await;
    pages.set("body", "Theirs");
    assert_ran(&cli.run(&["undo", "--approve", "1"]).await, 1, &["has been changed since"]);
    assert_eq!(pages.writes(), 1);
}

#[tokio::test]
async fn changes_works_while_the_workspace_is_open_and_contacts_nothing() {
    let pages = Pages::start().await;
    let cli = Cli::new(&pages.service, [updates("a", AFTER)]);
    assert_eq!(cli.run(&["changes", "--json"]).await.out, "[]\n");
    assert_eq!(pages.service.messages().len(), 0);

    pages.service.hold("update_page");
    let _open = cli.start(&RENAME);
    pages.service.wait_for_calls(3).await;
    assert_eq!(states(&cli).await, ["sending"]);
}

#[tokio::test]
async fn a_change_that_did_not_stick_fails_the_run() {
    let pages = Pages::start().await;
    pages.set("locked", true);
    let ran = Cli::new(&pages.service, [updates("a", AFTER), says("Oh.")]).run(&RENAME).await;
    assert_ran(&ran, 1, &["[did not stick]", " is still “"]);
}

#[tokio::test]
async fn a_lost_answer_that_reading_back_settles_is_no_failure() {
    let pages = Pages::start().await;
    pages.service.fail_next("update_page", Mishap::DropConnection);
    let ran = Cli::new(&pages.service, [updates("a", AFTER), says("Done.")]).run(&RENAME).await;
    assert_ran(&ran, 0, &["[verified]", "reading back shows it"]);
    assert_eq!(pages.writes(), 1);
}

#[tokio::test]
async fn approve_does_not_cover_a_stale_change() {
    let pages = Pages::start().await;
    let reads = ModelReply::calls("a", "cms__get_page", json!({ "id": "7" }));
    let cli = Cli::new(&pages.service, [reads, says("Read."), updates("b", AFTER)]);
    cli.run(&["ask", "Read it"]).await;
    pages.set("body", "Meet SunVault tomorrow");
    let ran = cli.run(&["ask", "--continue", "--approve", "Rename it"]).await;
    assert_ran(&ran, 4, &["[stale]", "[-today-]{+tomorrow+}", "never covers a stale change"]);
    assert_eq!(pages.writes(), 0);
}

#[tokio::test]
async fn approve_does_not_cover_what_may_repeat_an_earlier_run() {
    let service = cms().await;
    service.fail_next("publish", Mishap::DropConnection);
    let cli = Cli::new(&service, [calls("a", "publish"), says("Oh."), calls("b", "publish")]);
    assert_ran(&cli.run(&RENAME).await, 1, &["neither check it nor undo it", "[outcome unknown]"]);
    assert_ran(&cli.run(&RENAME).await, 4, &["This may repeat", "never covers a possible repeat"]);
    assert_eq!(service.calls().len(), 1);
}

#[tokio::test]
async fn an_exact_edit_by_a_workspaces_recipe_shows_its_remarks_its_note_and_little_else() {
    let pages = Pages::named("show", "save").await;
    let text = |name| format!("{0}{name} at /shop/SunVault. {0}", "Filler. ".repeat(500));
    pages.set("body", text("SunVault"));
    let edit = json!({ "tool": "cms__save", "records": [{ "id": "7" }], "find": "SunVault", "replace": "Solterra" });
    let cli = Cli::new(&pages.service, [ModelReply::calls("a", "replace_text", edit), says("Done.")]);
    std::fs::create_dir(cli.path("recipes")).unwrap();
    let recipe = "tools = ['save']\nread = 'show'\nkey = { id = 'id' }\nnote = 'Not published.'";
    cli.write("recipes/cms.toml", format!("connection = 'cms'\n[[recipes]]\n{recipe}"));

    let ran = cli.run(&RENAME).await;
    assert_ran(&ran, 0, &["Note: Left alone in tags and addresses: 1", "Not published.", "{+Solterra+}", "[verified]"]);
    assert!(ran.err.len() < 1_000, "{ran:?}");
    assert_eq!(pages.body(), text("Solterra"));
}

#[tokio::test]
async fn a_value_can_neither_steer_the_terminal_nor_fake_a_mark() {
    let pages = Pages::start().await;
    pages.set("title", "A\tB\n\u{1b}[2K");
    let cli = Cli::new(&pages.service, [updates("a", "x+}\u{200b}\u{1b}[2K\n  Title: y")]);
    let ran = cli.run(&["ask", "Rename it"]).await;
    assert_ran(&ran, 4, &["{+x+\\}\\u{200b}"]);
    assert!(!ran.err.contains('\u{1b}') && !ran.err.contains("\n  Title:"), "{ran:?}");
    let listed = cli.run(&["changes"]).await.out;
    assert_eq!((listed.lines().count(), listed.split('\t').count(), listed.contains('\u{1b}')), (1, 7, false));
}

#[tokio::test]
async fn an_unknown_change_holds_up_its_record_until_it_is_dismissed() {
    let pages = Pages::start().await;
    pages.service.fail_next("update_page", Mishap::Refuse(504));
    let cli = Cli::new(&pages.service, [updates("a", "Lost"), says("Oh."), updates("b", AFTER)]);
    assert_ran(&cli.run(&RENAME).await, 1, &["[outcome unknown]"]);
    assert_ran(&cli.run(&RENAME).await, 4, &["This may repeat"]);

    assert_ran(&cli.run(&["dismiss", "1", "2"]).await, 1, &["nothing was dismissed"]);
    assert_ran(&cli.run(&["dismiss", "1"]).await, 0, &["[dismissed] Update page"]);
    cli.model.push([updates("c", AFTER), says("Done.")]);
    assert_ran(&cli.run(&RENAME).await, 0, &["[verified]"]);
    assert_eq!(pages.body(), AFTER);
}
