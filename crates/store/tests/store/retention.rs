use docket_protocol::ChangeState::*;
use docket_protocol::*;
use docket_store::{Move, Proposal, Reading, Service, Setting, Standing, Store};

use crate::proposal;

const LATER: Timestamp = Timestamp(i64::MAX);

fn finished(store: &Store, text: &str) -> ConversationId {
    let (id, _) = store.begin_turn(None, "Title", text.into(), vec![]).unwrap();
    store.set_standing(id, Standing::Idle).unwrap();
    id
}

fn change_in(store: &Store, conversation: ConversationId, proposal: &Proposal, state: ChangeState) -> ChangeId {
    let id = store.propose(conversation, proposal).unwrap().id;
    store.move_change(id, &Move::new(Proposed, state)).unwrap().unwrap().id
}

#[test]
fn what_is_settled_goes_with_its_conversation_and_what_waits_stays() {
    let waiting = [Proposed, Approved, Queued, Stale, Sending, Unknown, Mismatch];
    for state in waiting.into_iter().chain([Declined, Cancelled, Verified, Sent, Failed, Denied, Undone]) {
        let store = Store::in_memory().unwrap();
        let conversation = finished(&store, "Hello");
        let change = change_in(&store, conversation, &proposal(), state);
        assert_eq!(store.forget_before(Timestamp(1)).unwrap(), []);

        let gone = store.forget_before(LATER).unwrap();
        let stays = waiting.contains(&state);
        assert_eq!((gone.is_empty(), store.change(change).unwrap().is_some()), (stays, stays), "{state:?}");
    }
}

#[test]
fn a_turn_that_waits_stays_and_so_does_what_a_waiting_undo_reverses() {
    let store = Store::in_memory().unwrap();
    let (old, asking) = (finished(&store, "Old"), finished(&store, "Asks"));
    store.set_standing(asking, Standing::Waiting).unwrap();
    let change = change_in(&store, old, &proposal(), Verified);
    let mut undo = proposal();
    undo.origin.undoes = Some(Undoes { change, wholly: true });
    change_in(&store, finished(&store, "Undo"), &undo, Queued);

    assert_eq!(store.forget_before(LATER).unwrap(), [old]);
    assert!(store.change(change).unwrap().is_some() && !store.holds_expired(LATER).unwrap());
}

#[test]
fn what_has_expired_is_in_no_file_any_more() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("data.sqlite")).unwrap();
    finished(&store, "tamarind message");
    store.keep_instructions("tamarind instructions").unwrap();
    let service = Service { destination: "there".into(), account: None, server_name: None, tools: vec![] };
    store.keep_service("cms", &service).unwrap();
    let (connection, identity, read, record) = ("cms".into(), "7".into(), "get".into(), "tamarind record".into());
    store
        .keep_record(&Reading { connection, identity, read, key: Arguments::new(), record, at: Timestamp(5) })
        .unwrap();
    let is_on_disk = || {
        let mut files = std::fs::read_dir(folder.path()).unwrap().flat_map(|it| std::fs::read(it.unwrap().path()));
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains("tamarind"))
    };
    store.update_index(|_| "tamarind".into()).unwrap();
    assert!(is_on_disk());

    store.forget_before(LATER).unwrap();
    assert!(!is_on_disk());
}

#[test]
fn the_draft_of_a_new_conversation_expires_and_other_settings_stay() {
    let store = Store::in_memory().unwrap();
    store.save_draft(None, "Half a thought").unwrap();
    store.set_setting(Setting::ChosenModel, "team-chat").unwrap();
    store.forget_before(Timestamp(1)).unwrap();
    assert_eq!(store.draft(None).unwrap(), "Half a thought");

    store.forget_before(LATER).unwrap();
    assert_eq!(store.draft(None).unwrap(), "");
    assert_eq!(store.setting(Setting::ChosenModel).unwrap().as_deref(), Some("team-chat"));
}
