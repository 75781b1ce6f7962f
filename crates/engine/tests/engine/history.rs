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
    let origin = Origin { sheet: EntryId(1), call, service, title, undoes: None, replacement: None, may_repeat: false };
    let (account, arguments, scrubbed, destructive, confirmations, allowable) = Default::default();
    let write =
        Write { connection, destination, account, tool, arguments, scrubbed, destructive, confirmations, allowable };
    let proposal = Proposal { origin, write, tracking: None, automatic: false };
    let change = store.propose(conversation, &proposal).unwrap();
    states.into_iter().zip(1..).map(|(state, id)| Change { id: ChangeId(id), state, ..change.clone() }).collect()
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
        EntryBody::Notice { notice: Notice::Blocked { problem: Problem::failure("", "") } },
    ]);
    (prop_oneof![answer, others], prop::collection::vec((select(vec!["{}", "{\"a\":", "[]"]), fate()), 0..4))
}

fn log(pieces: Vec<Piece>) -> Log {
    let mut bodies = vec![EntryBody::Message { text: "First".into(), attachments: vec![] }];
    for (number, (mut body, calls)) in pieces.into_iter().enumerate() {
        let mut fates = vec![];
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
    let entries =
        bodies.into_iter().zip(1..).map(|(body, id)| Entry { id: EntryId(id), parent: None, at: Timestamp(0), body });
    Log::new(entries.collect(), CHANGES.clone())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_log_gives_a_history_that_providers_take(pieces in prop::collection::vec(piece(), 0..20), turns in 1..6usize) {
        let messages = history(&log(pieces), Budget { result_characters: 500, turns }).messages;
        prop_assert!(matches!(messages.first(), None | Some(Message::User { .. })), "it starts with the person");
        prop_assert!(messages.iter().filter(|message| matches!(message, Message::User { .. })).count() <= turns, "too many turns");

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
    }
}
