use std::sync::LazyLock;

use docket_engine::history::{Budget, history};
use docket_model::Message;
use docket_protocol::*;
use docket_store::{Log, Proposal, Store};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// One in each state, numbered from 1.
fn changes() -> Vec<Change> {
    use ChangeState::*;
    #[rustfmt::skip]
    let states = [
        Proposed, Declined, Cancelled, Approved, Queued, Stale, Sending, Verified, Sent, Mismatch, Failed, Denied, Unknown, Undone,
    ];
    let store = Store::in_memory().unwrap();
    let conversation = store.create_conversation("").unwrap();
    let (call, service, title, connection, destination, tool) = Default::default();
    let origin = Origin {
        sheet: EntryId(1),
        call,
        service,
        title,
        undoes: None,
        repeats: None,
        replacement: None,
        may_repeat: false,
        not_uploaded: vec![],
    };
    let (account, arguments, scrubbed, destructive, confirmations, allowable) = Default::default();
    let write =
        Write { connection, destination, account, tool, arguments, scrubbed, destructive, confirmations, allowable };
    let proposal = Proposal { origin, write, tracking: None, automatic: false };
    let change = store.propose(conversation, &proposal).unwrap();
    let sent_at = Some(Timestamp(0));
    states
        .into_iter()
        .zip(1..)
        .map(|(state, id)| Change { id: ChangeId(id), state, sent_at, ..change.clone() })
        .collect()
}

static CHANGES: LazyLock<Vec<Change>> = LazyLock::new(changes);

fn fate() -> impl Strategy<Value = Option<Fate>> {
    // The last number is of a change that is missing.
    let write = (1..=15_i64).prop_map(|id| Fate::Proposed { change: ChangeId(id) });
    let answered = |output| Fate::Answered { output, scrubbed: vec![], sources: vec![], started_at: Timestamp(0) };
    let read = select(vec![
        answered(ToolOutput::default()),
        answered(ToolOutput::error("é".repeat(900))),
        Fate::Refused { reason: "No.".into() },
        Fate::Unanswered { problem: Problem::failure("", ""), started_at: Timestamp(0) },
        Fate::Confirmed,
        Fate::Declined,
        Fate::Unconfirmed,
        Fate::Unapproved,
        Fate::Interrupted,
    ]);
    prop::option::of(prop_oneof![read, write])
}

/// A message, a notice, or an answer with what became of its calls.
type Piece = (EntryBody, Vec<(&'static str, Option<Fate>)>);

fn piece() -> impl Strategy<Value = Piece> {
    let states = select(vec![AnswerState::Complete, AnswerState::Incomplete, AnswerState::Streaming]);
    let answer =
        (select(vec!["", " ", "Text"]), states, prop::bool::weighted(0.2)).prop_map(|(text, state, direct)| {
            EntryBody::Answer(Answer { text: text.into(), state, direct, ..Answer::default() })
        });
    let others = select(vec![
        EntryBody::Message { text: "Hello".into(), attachments: vec![] },
        EntryBody::Notice { notice: Notice::Stopped },
        EntryBody::Notice { notice: Notice::Summary { text: "Notes".into(), through: EntryId(0), complete: true } },
        EntryBody::Notice { notice: Notice::Blocked { problem: Problem::failure("", "") } },
    ]);
    (prop_oneof![answer, others], prop::collection::vec((select(vec!["{}", "{\"a\":", "[]"]), fate()), 0..4))
}

/// `reach` picks how far back each summary goes, which may be any earlier entry.
fn entries(pieces: Vec<Piece>, reach: usize) -> Vec<Entry> {
    let mut bodies = vec![EntryBody::Message { text: "First".into(), attachments: vec![] }];
    for (number, (mut body, calls)) in pieces.into_iter().enumerate() {
        let mut fates = vec![];
        if let EntryBody::Notice { notice: Notice::Summary { through, .. } } = &mut body {
            *through = EntryId((1 + reach % bodies.len()) as i64);
        }
        if let EntryBody::Answer(answer) = &mut body {
            for (index, (arguments, fate)) in calls.into_iter().enumerate() {
                let id = format!("{number}-{index}");
                fates.extend(fate.map(|fate| EntryBody::Call { call: id.clone(), fate }));
                answer.calls.push(ToolCall {
                    part_of: (index == 2).then(|| format!("{number}-0")),
                    id,
                    alias: "tool".into(),
                    arguments: arguments.into(),
                    inner_arguments: None,
                    target: None,
                });
            }
        }
        bodies.push(body);
        bodies.extend(fates.into_iter().rev());
    }
    bodies
        .into_iter()
        .zip(1..)
        .map(|(body, id)| Entry { id: EntryId(id), parent: None, at: Timestamp(0), body })
        .collect()
}

const BUDGET: Budget = Budget { result_characters: 500, window: 4_000, reads_on: true };

fn check(messages: Vec<Message>) -> Result<(), TestCaseError> {
    prop_assert!(matches!(messages.first(), None | Some(Message::User { .. })), "it starts with the person");
    let mut unanswered = vec![];
    for message in messages {
        if let Message::Tool { call, text } = message {
            prop_assert_eq!(Some(call), unanswered.pop());
            prop_assert!((1..700).contains(&text.chars().count()));
            continue;
        }
        prop_assert!(unanswered.is_empty());
        if let Message::Assistant { text, calls, .. } = message {
            prop_assert!(!text.trim().is_empty() || !calls.is_empty());
            unanswered = calls.into_iter().rev().map(|call| call.id).collect();
        }
    }
    prop_assert!(unanswered.is_empty());
    Ok(())
}

fn counted(lists: &[String]) -> usize {
    lists.iter().flat_map(|list| list.lines()).filter_map(|line| line.split_once(" × ")?.0.parse::<usize>().ok()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A branch is the log up to any entry, with the changes after that entry made elsewhere.
    #[test]
    fn any_branch_of_any_log_gives_a_history_that_providers_take(
        pieces in prop::collection::vec(piece(), 0..20),
        (reach, fork, kept) in (0..60usize, 1..80usize, 0..600u64),
    ) {
        let mut entries = entries(pieces, reach);
        let elsewhere: Vec<Change> = entries.split_off(fork.min(entries.len())).into_iter().filter_map(|it| match it.body {
            EntryBody::Call { fate: Fate::Proposed { change }, .. } => CHANGES.get(change.0 as usize - 1).cloned(),
            _ => None,
        }).collect();
        let log = Log::new(entries.clone(), CHANGES.clone());
        let before = history(&log, &elsewhere, BUDGET);
        prop_assert_eq!(counted(&before.unseen_changes), counted(&history(&log, &[], BUDGET).unseen_changes) + elsewhere.len());
        prop_assert!(before.unseen_changes.concat().len() < 4_500, "the lists stay short");
        let cut = before.cut_to(kept, &log);
        check(before.messages.clone())?;

        let Some(cut) = cut else { return Ok(()) };
        let notice = Notice::Summary { text: "Notes".into(), through: cut.through, complete: true };
        for body in [EntryBody::Message { text: "Last".into(), attachments: vec![] }, EntryBody::Notice { notice }] {
            entries.push(Entry { id: EntryId(entries.len() as i64 + 1), parent: None, at: Timestamp(0), body });
        }
        let log = Log::new(entries, CHANGES.clone());
        let after = history(&log, &[], BUDGET);
        let summarised = log.answers().filter(|(entry, _)| entry.id <= cut.through).flat_map(|(_, it)| &it.calls);
        prop_assert!(counted(&after.unseen_changes) >= summarised.filter_map(|call| log.change(&call.id)).count());
        prop_assert_eq!(after.messages.last(), Some(&Message::user("Last")));
        check(after.messages)?;
    }
}
