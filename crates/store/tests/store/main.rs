mod damage;
mod retention;

use std::path::Path;

use docket_protocol::*;
use docket_store::{Move, Setting, Standing, Store, StoreError};
use serde_json::json;

fn write() -> Write {
    Write {
        connection: "cms".into(),
        destination: "https://cms.example/mcp".into(),
        tool: "update_page".into(),
        arguments: json!({"z": "Grüße 日本", "a": [1, null]}).as_object().unwrap().clone(),
        scrubbed: vec!["force".into()],
        destructive: false,
        account: Some("one".into()),
        confirmations: vec!["userConfirmed".into()],
        allowable: None,
    }
}

fn with_one_conversation(path: &Path) -> ConversationId {
    let store = Store::open(path).unwrap();
    store.set_setting(Setting::ChosenModel, "team-chat").unwrap();
    store.begin_turn(None, "Hello", "hello".into(), vec![]).unwrap().0
}

fn assert_whole(store: &Store, id: ConversationId) {
    assert_eq!(
        store.log(id).unwrap().entries()[0].body,
        EntryBody::Message { text: "hello".into(), attachments: vec![] }
    );
    assert_eq!(store.setting(Setting::ChosenModel).unwrap().as_deref(), Some("team-chat"));
}

fn proposal() -> docket_store::Proposal {
    let origin = Origin {
        sheet: EntryId(1),
        call: "a".into(),
        service: "Cms".into(),
        title: "Update".into(),
        undoes: None,
        repeats: None,
        replacement: None,
        may_repeat: false,
        not_uploaded: Default::default(),
    };
    docket_store::Proposal { origin, write: write(), tracking: None, automatic: false }
}

#[test]
fn a_log_reopens_in_order_with_its_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    let id = with_one_conversation(&path);
    let store = Store::open(&path).unwrap();
    store.begin_turn(None, "Other", "other".into(), vec![]).unwrap();
    let change = store.propose(id, &proposal()).unwrap();
    store.close();

    let log = Store::open(&path).unwrap().log(id).unwrap();
    let [first, second] = log.entries() else { panic!("{log:?}") };
    assert_eq!((first.parent, second.parent), (None, Some(first.id)));
    assert_eq!(log.change("a"), Some(&change));
    assert_eq!(change.write, write());
}

#[test]
fn a_step_is_taken_once() {
    let store = Store::in_memory().unwrap();
    let (id, _) = store.begin_turn(None, "Hello", "hello".into(), vec![]).unwrap();
    let change = store.propose(id, &proposal()).unwrap().id;
    let approve = Move::new(ChangeState::Proposed, ChangeState::Approved);
    assert_eq!(store.move_change(change, &approve).unwrap().unwrap().state, ChangeState::Approved);
    assert_eq!(store.move_change(change, &approve).unwrap(), None);
}

#[test]
fn deleting_a_conversation_keeps_its_changes_and_retires_its_id() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("data.sqlite")).unwrap();
    let (id, _) = store.begin_turn(None, "Hello", "hello".into(), vec![]).unwrap();
    store.propose(id, &proposal()).unwrap();
    store.set_discarded(id, true).unwrap();
    store.delete(id).unwrap();

    assert!(matches!(store.log(id), Err(StoreError::NoConversation)));
    assert_eq!(store.changes_in(ChangeState::Proposed).unwrap()[0].conversation, None);
    assert_ne!(store.begin_turn(None, "Next", "next".into(), vec![]).unwrap().0, id);
}

#[test]
fn a_change_that_is_dropped_after_its_conversation_went_is_blanked_too() {
    let store = Store::in_memory().unwrap();
    let (id, _) = store.begin_turn(None, "Hello", "hello".into(), vec![]).unwrap();
    let change = store.propose(id, &proposal()).unwrap().id;
    store.set_discarded(id, true).unwrap();
    store.delete_discarded().unwrap();
    assert_eq!(store.change(change).unwrap().unwrap().write, write());

    store.move_change(change, &Move::new(ChangeState::Proposed, ChangeState::Cancelled)).unwrap();
    store.delete_discarded().unwrap();
    assert!(store.change(change).unwrap().unwrap().write.arguments.is_empty());
}

#[test]
fn sending_clears_the_draft_that_was_sent_and_no_other() {
    let store = Store::in_memory().unwrap();
    let (id, _) = store.begin_turn(None, "Hello", "hello".into(), vec![]).unwrap();
    store.save_draft(None, "new").unwrap();
    store.save_draft(Some(id), "reply").unwrap();
    store.begin_turn(Some(id), "", "reply".into(), vec![]).unwrap();

    assert_eq!((store.draft(None).unwrap(), store.draft(Some(id)).unwrap()), ("new".into(), String::new()));
    assert_eq!(store.conversation(id).unwrap().standing, Standing::Running);
}

#[test]
fn a_second_writer_is_refused_until_the_first_closes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    let first = Store::open(&path).unwrap();
    assert!(matches!(Store::open(&path), Err(StoreError::InUse(_))));
    first.close();
    assert!(Store::open(&path).is_ok());
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    with_one_conversation(&path);
    let store = Store::open_with(&path, &["CREATE TABLE later (a)"]).unwrap();
    store.save_draft(None, "text").unwrap();

    let modes: Vec<_> =
        folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().permissions().mode()).collect();
    assert_eq!(modes, [0o100600; 5], "the database, its two journal files, the lock and the backup");
}

#[test]
fn an_update_over_two_versions_backs_up_and_keeps_everything() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    let id = with_one_conversation(&path);
    let later = ["ALTER TABLE conversations ADD shortcuts TEXT", "CREATE TABLE later (a)"];

    assert_whole(&Store::open_with(&path, &later).unwrap(), id);
    assert_whole(&Store::open(&folder.path().join("data.format-1.backup")).unwrap(), id);
}

#[test]
fn a_migration_that_fails_halfway_leaves_the_store_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    let id = with_one_conversation(&path);

    for _ in 0..2 {
        let failed = Store::open_with(&path, &["DELETE FROM settings", "not sql"]);
        assert!(matches!(failed, Err(StoreError::Migration { .. })));
    }
    assert_whole(&Store::open(&path).unwrap(), id);
}

#[test]
fn with_no_backup_there_is_no_migration() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    let id = with_one_conversation(&path);
    let before = std::fs::read(&path).unwrap();
    std::fs::create_dir(folder.path().join("data.format-1.backup")).unwrap();

    let problem = Problem::from(Store::open_with(&path, &["DELETE FROM settings"]).err().unwrap());

    assert!(problem.message.contains("could not back up"), "{problem:?}");
    assert_eq!(std::fs::read(&path).unwrap(), before);
    assert_whole(&Store::open(&path).unwrap(), id);
}

#[test]
fn a_newer_file_is_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.sqlite");
    Store::open_with(&path, &["CREATE TABLE later (a)"]).unwrap().close();
    let before = std::fs::read(&path).unwrap();

    for opened in [Store::open(&path), Store::read_only(&path)] {
        let problem = Problem::from(opened.err().unwrap());
        assert!(problem.message.contains("newer Docket"), "{problem:?}");
    }
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_version_of_the_instructions_is_kept_once() {
    let store = Store::in_memory().unwrap();
    for text in ["a", "b", "a"] {
        store.keep_instructions(text).unwrap();
    }
    let texts: Vec<_> = store.instruction_versions().unwrap().into_iter().map(|version| version.text).collect();
    assert_eq!(texts, ["a", "b"]);
}
