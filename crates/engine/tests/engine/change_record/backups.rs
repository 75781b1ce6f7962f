//! Restoring a backup sends nothing, and forgets nothing that was sent.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use docket_engine::backup::{Checked, back_up};
use docket_engine::{Variables, Workspace};
use docket_store::{Label, Store};

use super::*;

impl App {
    fn backed_up(&self) -> PathBuf {
        let file = self.folder.path().join("friday.docket-backup");
        back_up(&self.path(""), &self.data(), &file).unwrap();
        file
    }

    async fn restore(&mut self, file: &Path) -> Restored {
        let checked = Checked::read(&self.path(""), &self.data(), file).unwrap();
        self.engine.close().await;
        let restored = checked.restore().unwrap();
        self.restart().await;
        restored
    }

    /// Oldest first.
    async fn record(&self) -> Vec<ChangeView> {
        self.engine.list_changes(None, 500).await.unwrap().into_iter().rev().filter_map(|it| it.call.change).collect()
    }

    async fn record_states(&self) -> Vec<ChangeState> {
        self.record().await.iter().map(|change| change.state).collect()
    }
}

/// With one change in the outbox and one in review. The service stays offline.
async fn with_unsent_changes() -> (App, Orders, Chat) {
    let (app, orders) = start().await;
    let record = app.look_up("1").await;
    let review = app.review([json!({"id": "2", "status": "done"})]).await;
    orders.service.go_offline().await;
    assert_eq!(states(&app.approved(&app.edit(record, json!({"notes": "Queued"})).await).await), [Queued]);
    (app, orders, review)
}

#[tokio::test]
async fn what_was_sent_since_the_backup_stays_sent_and_can_be_undone() {
    let (mut app, orders, review) = with_unsent_changes().await;
    let file = app.backed_up();
    orders.service.go_online();
    app.engine.send_outbox().await.unwrap();
    app.until_state(app.record().await[1].id, Verified).await;
    app.engine.always_allow(review.changes()[0].id).await.unwrap();
    app.approved(&review).await;
    app.model.push([step(UPDATE, [json!({"id": "2", "crew": "South"})]), says("Afterwards.")]);
    let later = app.ask("Move it").await;
    assert_eq!(orders.writes().len(), 3);

    let restored = app.restore(&file).await;
    assert_eq!((restored.held, restored.unknown, app.record_states().await), (0, 0, vec![Verified; 3]));
    assert!(app.engine.open_conversation(later.id).await.is_err() && app.found("afterwards").await.is_empty());
    assert_eq!(app.approved(&review).await.turn, Turn::Idle);
    assert_eq!(states(&app.review([json!({"id": "2", "crew": "West"})]).await), [Proposed], "always allow is off");
    assert_eq!(orders.writes().len(), 3);
    app.approved(&app.rest(app.engine.undo(vec![later.changes()[0].id], None).await.unwrap()).await).await;
    assert_eq!(orders.get("2", "crew"), "North");

    app.restore(Path::new(&restored.kept)).await;
    assert_eq!(app.found("afterwards").await.len(), 1);
    assert_eq!(states(&app.stored(later.id).await), [Undone]);
    assert_eq!((app.record_states().await, orders.writes().len()), (vec![Verified, Verified, Undone, Verified], 4));
}

#[tokio::test]
async fn the_outbox_goes_back_to_review() {
    let (mut app, orders, review) = with_unsent_changes().await;
    let file = app.backed_up();
    app.engine.close().await;
    orders.service.go_online();

    assert_eq!(app.restore(&file).await.held, 1);
    assert_eq!((app.record_states().await, app.stored(review.id).await.turn), (vec![Proposed; 2], Turn::Waiting));
    let held = app.record().await[1].id;
    app.engine.approve_change(held).await.unwrap();
    app.until_state(held, Verified).await;
    assert_eq!(orders.writes(), [json!({"id": "1", "notes": "Queued"})]);
}

#[tokio::test]
async fn on_a_new_computer_what_was_unsent_is_unknown_and_its_own_changes_stay() {
    let (mut app, orders, review) = with_unsent_changes().await;
    let file = app.backed_up();
    app.engine.close().await;
    fs::remove_dir_all(app.data().databases()).unwrap();
    orders.service.go_online();
    // The old computer sent this before it was lost.
    orders.set("1", "notes", "Queued");
    app.restart().await;
    // This takes the answer that the model still had for the old computer.
    app.ask("Hello").await;
    let own = app.changed([json!({"id": "1", "crew": "South"})]).await;
    app.approved(&app.rest(app.engine.undo(vec![own[0].id], None).await.unwrap()).await).await;

    assert_eq!(app.restore(&file).await.unknown, 2);
    let record = app.record().await;
    app.engine.check_again(record[1].id).await.unwrap();
    app.approve(&review).await;
    assert_eq!(app.record_states().await, [Unknown, Verified, Undone, Verified]);
    assert_eq!((record[3].undoes, orders.writes().len()), (Some(record[2].id), 2));
    let listed = app.engine.list_changes(None, 2).await.unwrap();
    assert!(listed.iter().all(|it| it.conversation.is_none()));
    assert_eq!(app.engine.changes_of_sheet(listed[1].sheet).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_file_that_is_damaged_newer_or_foreign_is_refused_and_a_backup_holds_no_key() {
    let app = App::start(json!({}), [says("Tamarind."), says("Quince.")]).await;
    let (kept, discarded) = (app.ask("One").await, app.ask("Two").await);
    app.found("quince").await;
    app.engine.discard_conversation(discarded.id).await.unwrap();
    let file = app.backed_up();
    let sound = fs::read(&file).unwrap();
    let holds = |text: &str| String::from_utf8_lossy(&sound).contains(text);
    assert!(holds("Tamarind") && !holds("uince") && !holds(StandInModel::KEY));
    let refusal = || Checked::read(&app.path(""), &app.data(), &file).err().unwrap().message;

    let mut flipped = sound.clone();
    flipped[sound.windows(8).position(|it| it == b"Tamarind").unwrap()] ^= 1;
    for (bytes, words) in
        [(&flipped[..], "damaged"), (&sound[..9000], "damaged"), (b"Hello", "not a backup"), (b"", "not a backup")]
    {
        fs::write(&file, bytes).unwrap();
        assert!(refusal().contains(words), "{}", refusal());
    }
    let label = Label { workspace: "elsewhere".into(), name: "Night shift".into(), made_at: Timestamp(0) };
    for (further, words) in
        [(&[][..], "another workspace, “Night shift”"), (&["CREATE TABLE later (a)"][..], "newer Docket")]
    {
        let other = Store::open_with(&app.folder.path().join("other.sqlite"), further).unwrap();
        other.back_up(&file, &label).unwrap();
        other.close();
        assert!(refusal().contains(words), "{}", refusal());
    }

    fs::write(&file, &sound).unwrap();
    let while_open = Checked::read(&app.path(""), &app.data(), &file).unwrap().restore().unwrap_err();
    assert!(while_open.message.contains("already open"));
    assert_eq!(app.stored(kept.id).await, kept);
    assert!(
        fs::read_dir(app.data().databases()).unwrap().all(|it| !it
            .unwrap()
            .path()
            .to_string_lossy()
            .contains("backup"))
    );
}

#[tokio::test]
async fn going_back_from_a_restore_brings_back_the_review_that_it_cancelled() {
    let (mut app, orders) = start().await;
    let file = app.backed_up();
    let review = app.review([json!({"id": "1", "status": "done"})]).await;
    let with_review = PathBuf::from(app.restore(&file).await.kept);
    assert_eq!(app.record_states().await, []);

    let back = app.restore(&with_review).await;
    assert_eq!((&app.stored(review.id).await, back.unknown), (&review, 0));
    app.restore(Path::new(&back.kept)).await;
    assert_eq!(app.record_states().await, [], "that file has the change without its review");

    app.restore(&with_review).await;
    assert!(orders.writes().is_empty());
    assert_eq!(states(&app.approved(&review).await), [Verified]);
}

#[tokio::test]
async fn what_a_deleted_conversation_never_sent_is_in_no_file_and_a_restore_does_not_send_it() {
    let (mut app, orders) = start().await;
    orders.set("1", "notes", "Damson");
    let review = app.review([json!({"id": "1", "notes": "Tamarind"}), json!({"id": "2", "notes": "Quince"})]).await;
    let [declined, cancelled] = [0, 1].map(|it| review.changes()[it].id);
    app.engine.decide(review.id, vec![], vec![declined], Some("Medlar".into())).await.unwrap();
    app.rest(review.id).await;
    app.found("tamarind").await;
    let earlier = app.folder.path().join("earlier.docket-backup");
    fs::rename(app.backed_up(), &earlier).unwrap();
    let words_in = |file: PathBuf| {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        ["amarind", "uince", "edlar"].into_iter().filter(|word| text.contains(word)).count()
    };

    app.engine.discard_conversation(review.id).await.unwrap();
    assert_eq!(words_in(app.backed_up()), 0);
    app.engine.delete_conversation(review.id).await.unwrap();
    assert_eq!(fs::read_dir(app.data().databases()).unwrap().map(|it| words_in(it.unwrap().path())).max(), Some(0));
    let blank = app.engine.changes_of_sheet(review.items[1].id).await.unwrap();
    assert!(blank.len() == 2 && !format!("{blank:?}").contains("Damson"));
    app.engine.export_changes(Some(vec![declined, cancelled]), ExportFormat::Json).await.unwrap();
    assert!(app.engine.finish_review(cancelled, None).await.is_err());
    assert!(app.engine.undo(vec![declined, cancelled], None).await.is_err());

    assert_eq!(app.restore(&earlier).await.unknown, 0);
    let chat = app.stored(review.id).await;
    assert_eq!((states(&chat), orders.writes().len()), (vec![Declined, Cancelled], 0));
    assert_eq!(edits(&chat.changes()[0]), ["notes: Damson → Tamarind"]);
    assert_eq!(chat.changes()[0].reason.as_deref(), Some("Medlar"));
}

#[tokio::test]
async fn damage_that_a_backup_or_a_restore_meets_is_repaired() {
    for meets_it_in_a_backup in [true, false] {
        let mut app = App::start(json!({}), [says("Tamarind.")]).await;
        let chat = app.ask("One").await;
        let file = app.backed_up();
        app.engine.close().await;
        let database = app.data().database(&Workspace::load(&app.path(""), &Variables::default()).unwrap().id);
        let mut bytes = fs::read(&database).unwrap();
        bytes
            .chunks_mut(4096)
            .filter(|it| String::from_utf8_lossy(it).contains("Tamarind"))
            .for_each(|it| it.fill(0x5a));
        fs::write(&database, bytes).unwrap();

        if meets_it_in_a_backup {
            let problem = back_up(&app.path(""), &app.data(), &file).unwrap_err();
            assert!(problem.message.contains("is damaged"), "{problem:?}");
            app.restart().await;
            app.backed_up();
        } else {
            app.restore(&file).await;
            assert_eq!(app.stored(chat.id).await, chat);
        }
        assert!(app.engine.repair_notice().is_some());
    }
}

fn make_old(file: &Path, days: u64) {
    let made = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    fs::File::create(file).unwrap().set_modified(made).unwrap();
}

#[tokio::test]
async fn the_copies_that_docket_makes_go_after_two_weeks_and_the_persons_own_stay() {
    let mut app = App::start(json!({}), []).await;
    let file = app.backed_up();
    let (older, newer) = (app.restore(&file).await.kept, app.restore(&file).await.kept);
    let folder = app.data().databases();
    let ages = [
        (PathBuf::from(older), 15),
        (folder.join("a.format-1.backup"), 15),
        (folder.join("a.damaged-1.backup"), 15),
        (PathBuf::from(newer), 13),
        (folder.join("friday.docket-backup"), 400),
        (folder.join("before-restore-2.docket-backup"), 400),
        (folder.join("a.sqlite.backup"), 400),
    ];
    app.engine.close().await;
    for (file, days) in &ages {
        make_old(file, *days);
    }

    app.restart().await;
    app.engine.close().await;
    assert_eq!(ages.map(|(file, _)| file.exists()), [false, false, false, true, true, true, true]);
}

#[tokio::test]
async fn a_copy_stays_until_the_person_has_heard_of_its_repair_and_while_its_database_does_not_open() {
    let mut app = App::start(json!({}), []).await;
    let own = app.data().database(&Workspace::load(&app.path(""), &Variables::default()).unwrap().id);
    let [closed, newer] = ["closed", "newer"].map(|id| app.data().database(id));
    app.engine.close().await;
    for database in [&own, &closed] {
        fs::write(database, [0x5a; 8192]).unwrap();
        Store::open(database).unwrap().close();
    }
    Store::open_with(&newer, &["CREATE TABLE later (a)"]).unwrap().close();
    let copies = [(own, "damaged"), (closed, "damaged"), (newer, "format")]
        .map(|(database, purpose)| database.with_extension(format!("{purpose}-1.backup")));
    copies.iter().for_each(|copy| make_old(copy, 15));

    for is_told in [true, false] {
        app.restart().await;
        assert_eq!(app.engine.repair_notice().is_some(), is_told);
        app.engine.close().await;
        assert!(copies.iter().all(|copy| copy.exists()));
    }
}
