//! Real files, damaged as a disk or a half-done copy would damage them.

use std::fs;
use std::path::PathBuf;

use docket_protocol::*;
use docket_store::{Move, Proposal, Store};
use tempfile::TempDir;

use crate::proposal;

const PAGE: usize = 4096;
const CONVERSATIONS: usize = 24;

struct Filled {
    folder: TempDir,
    path: PathBuf,
}

impl Filled {
    /// Each conversation has a message, an answer with a write, and a second message. The first write is queued.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data.sqlite");
        let store = Store::open(&path).unwrap();
        for number in 0..CONVERSATIONS {
            let (id, _) =
                store.begin_turn(None, "Talk", format!("first {number};{}", "x".repeat(900)), vec![]).unwrap();
            let (alias, arguments) = ("cms__update_page".into(), "{}".into());
            let call =
                ToolCall { id: "a".into(), alias, arguments, inner_arguments: None, target: None, part_of: None };
            let answer = Answer { calls: vec![call], state: AnswerState::Complete, ..Answer::default() };
            let sheet = store.append(id, EntryBody::Answer(answer)).unwrap().id;
            let origin = Origin { sheet, ..proposal().origin };
            let change = store.propose(id, &Proposal { origin, ..proposal() }).unwrap().id;
            let to = if number == 0 { ChangeState::Queued } else { ChangeState::Sent };
            store.move_change(change, &Move::new(ChangeState::Proposed, to)).unwrap();
            store.begin_turn(Some(id), "", format!("last {number};"), vec![]).unwrap();
        }
        store.close();
        Self { folder, path }
    }

    fn damage(&self, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = fs::read(&self.path).unwrap();
        edit(&mut bytes);
        fs::write(&self.path, &bytes).unwrap();
        bytes
    }

    fn execute(&self, sql: &str) {
        rusqlite::Connection::open(&self.path).unwrap().execute_batch(sql).unwrap();
    }

    /// Does as the message says: opens it again once damage has been met.
    fn read(&self) -> (Store, Seen) {
        let store = Store::open(&self.path).unwrap();
        if let Err(problem) = see(&store) {
            assert!(
                problem.message.contains("is damaged") && problem.next_step.contains("open it again"),
                "{problem:?}"
            );
        }
        store.close();
        let store = Store::open(&self.path).unwrap();
        let seen = see(&store).unwrap();
        (store, seen)
    }

    fn kept(&self) -> Vec<u8> {
        fs::read(self.folder.path().join("data.damaged-1.backup")).unwrap()
    }
}

#[derive(Debug, PartialEq)]
struct Seen {
    /// The person's own.
    messages: usize,
    changes: usize,
}

/// Reads everything, and checks that no call looks as if it had yet to run.
fn see(store: &Store) -> Result<Seen, Problem> {
    let mut messages = 0;
    for conversation in store.conversations()? {
        let log = store.log(conversation.id)?;
        assert!(matches!(log.entries()[0].body, EntryBody::Message { .. }));
        let is_settled = log.change("a").is_some() || matches!(log.fate("a"), Some((Fate::Unanswered { .. }, _)));
        assert!(is_settled || log.answers().next().is_none(), "{log:?}");
        let is_own = |entry: &&Entry| matches!(&entry.body, EntryBody::Message { text, .. } if text.contains(';'));
        messages += log.entries().iter().filter(is_own).count();
    }
    Ok(Seen { messages, changes: store.changes(None, u32::MAX)?.len() })
}

const ALL: Seen = Seen { messages: 2 * CONVERSATIONS, changes: CONVERSATIONS };

fn count(bytes: &[u8], words: &str) -> usize {
    String::from_utf8_lossy(bytes).matches(words).count()
}

#[test]
fn a_destroyed_header_or_first_page_costs_nothing_and_nothing_then_leaves_by_itself() {
    for length in [100, PAGE] {
        let file = Filled::new();
        let damaged = file.damage(|bytes| bytes[..length].fill(0x5a));

        let (store, seen) = file.read();

        assert_eq!(seen, ALL);
        assert!(file.kept() == damaged);
        assert!(store.repair_notice().unwrap().unwrap().message.contains("nothing missing"));
        assert_eq!(store.changes_in(ChangeState::Queued).unwrap(), []);
        assert_eq!(store.changes_in(ChangeState::Proposed).unwrap().len(), 1);
    }
}

#[test]
fn a_destroyed_page_in_the_middle_costs_only_what_was_on_it() {
    let file = Filled::new();
    let mut lost = 0;
    file.damage(|bytes| {
        let page = bytes.chunks_mut(PAGE).rfind(|page| count(page, "first 12;") > 0).unwrap();
        lost = count(page, r#""text":"first "#) + count(page, r#""text":"last "#);
        page.fill(0x5a);
    });

    let (store, seen) = file.read();

    assert!((1..12).contains(&lost));
    assert_eq!(seen, Seen { messages: ALL.messages - lost, ..ALL });
    assert!(store.repair_notice().unwrap().unwrap().message.contains("may be missing"));
}

#[test]
fn whichever_page_is_destroyed_the_workspace_opens_again_and_takes_new_work() {
    let file = Filled::new();
    let sound = fs::read(&file.path).unwrap();
    for page in 1..sound.len() / PAGE {
        file.damage(|bytes| {
            bytes.clone_from(&sound);
            bytes[page * PAGE..][..PAGE].fill(0);
        });
        let work = |store: &Store| -> Result<_, Problem> {
            let (id, _) = store.begin_turn(None, "New", "new".into(), vec![])?;
            store.propose(id, &proposal())?;
            see(store)
        };
        let seen = (0..2).find_map(|_| {
            let store = Store::open(&file.path).unwrap();
            let seen = work(&store).ok();
            store.close();
            seen
        });
        assert!(seen.is_some_and(|seen| seen.messages > 0 || seen.changes > 1), "page {page}");
    }
}

#[test]
fn a_file_that_was_cut_short_gives_what_is_left_of_it() {
    let file = Filled::new();
    let damaged = file.damage(|bytes| bytes.truncate(bytes.len() - 3 * PAGE));

    let (_, seen) = file.read();

    assert!((CONVERSATIONS..ALL.messages).contains(&seen.messages) && seen.changes > 0, "{seen:?}");
    assert!(file.kept() == damaged);
}

#[test]
fn a_broken_entry_spares_the_other_conversations_and_the_record_and_is_then_marked() {
    let file = Filled::new();
    file.execute("UPDATE entries SET body = '{\"type\":' WHERE conversation = 2 AND body LIKE '%proposed%'");
    let store = Store::open(&file.path).unwrap();
    assert!(store.log(ConversationId(2)).is_err() && store.log(ConversationId(3)).is_ok());
    assert_eq!(store.changes(None, u32::MAX).unwrap().len(), CONVERSATIONS);
    store.close();

    let (store, seen) = file.read();

    assert_eq!(seen, ALL);
    let log = store.log(ConversationId(2)).unwrap();
    assert_eq!(log.change("a").unwrap().state, ChangeState::Sent);
    assert!(matches!(log.entries()[2].body, EntryBody::Notice { notice: Notice::Warning { .. } }));
}

#[test]
fn a_change_outlives_a_broken_answer_and_one_that_is_lost_may_have_been_sent() {
    let file = Filled::new();
    file.execute("UPDATE changes SET output = '{' WHERE id = 2; UPDATE changes SET arguments = '{' WHERE id = 3");

    let (store, seen) = file.read();

    assert_eq!(seen, Seen { changes: CONVERSATIONS - 1, ..ALL });
    let log = store.log(ConversationId(3)).unwrap();
    let Some((Fate::Unanswered { problem, .. }, _)) = log.fate("a") else { panic!("{log:?}") };
    assert!(problem.message.contains("may have been carried out"));
}

#[test]
fn a_repair_that_cannot_be_written_leaves_the_file_alone() {
    let file = Filled::new();
    let damaged = file.damage(|bytes| bytes[..100].fill(0x5a));
    let obstacle = file.folder.path().join("data.repaired");
    fs::create_dir(&obstacle).unwrap();

    let problem = Problem::from(Store::open(&file.path).err().unwrap());

    assert!(problem.message.contains("could not write a repaired one"), "{problem:?}");
    assert!(fs::read(&file.path).unwrap() == damaged);
    fs::remove_dir(obstacle).unwrap();
    assert_eq!(file.read().1, ALL);
}

#[test]
fn an_entry_that_is_gone_is_called_damage_and_repaired() {
    for lost in ["body LIKE '%last 3;%'", "conversation = 4 AND call IS NOT NULL"] {
        let file = Filled::new();
        file.execute(&format!("DELETE FROM entries WHERE {lost}"));

        let (store, seen) = file.read();

        assert!(seen.messages >= ALL.messages - 1 && seen.changes == ALL.changes, "{seen:?}");
        assert!(store.repair_notice().unwrap().is_some(), "{lost}");
    }
}
