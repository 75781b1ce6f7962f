//! Which conversations are at work. Each has at most one task.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use docket_protocol::{AnswerPart, AnswerState, ConversationId, EntryId, Event, Item, ItemBody, Problem, Turn};
use docket_store::{Log, Standing};
use tokio_util::sync::CancellationToken;

use super::Run;
use crate::{Engine, lock};

#[derive(Default)]
pub(crate) struct Turns {
    running: Mutex<HashMap<ConversationId, Running>>,
    commands: tokio::sync::Mutex<()>,
    /// Those that the store failed in the middle of, until they are mended.
    pub(super) cut: Mutex<HashSet<ConversationId>>,
    /// That of the long conversation that last had a turn.
    pub(super) long_log: Mutex<Option<(ConversationId, Log)>>,
    /// Ends the reading of the undos that are being drawn up at a button's press.
    pub(crate) undoing: Mutex<Option<CancellationToken>>,
    /// Held while a repeat or the rest of a review is drawn up, so that it is drawn up once.
    pub(crate) finishing: tokio::sync::Mutex<()>,
}

struct Running {
    turn: Turn,
    cancel: CancellationToken,
    ended: CancellationToken,
    /// The person decided something while the task ran, so it must look at the log once more.
    woken: bool,
    streaming: Option<Streaming>,
}

/// An answer as the window has been told it, which is up to a second ahead of the store.
struct Streaming {
    entry: EntryId,
    text: String,
    blocks: Vec<String>,
    reasoning: Vec<String>,
}

impl Turns {
    /// Held by each command that starts or ends a turn, so that no two overlap.
    pub(crate) async fn command(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.commands.lock().await
    }

    pub(crate) fn state(&self, conversation: ConversationId) -> Option<Turn> {
        lock(&self.running).get(&conversation).map(|running| running.turn.clone())
    }

    /// Brings a stored answer up to what has been streamed, so that the next event fits it.
    pub(crate) fn catch_up(&self, conversation: ConversationId, item: &mut Item) {
        if let Some(Running { streaming: Some(live), .. }) = lock(&self.running).get(&conversation)
            && let ItemBody::Answer { markdown, blocks, reasoning, state: AnswerState::Streaming, .. } = &mut item.body
            && live.entry == item.id
        {
            markdown.clone_from(&live.text);
            blocks.clone_from(&live.blocks);
            reasoning.clone_from(&live.reasoning);
        }
    }
}

impl Engine {
    /// Has the conversation do whatever its log leaves to do.
    pub(super) fn wake(&self, conversation: ConversationId, turn: Turn) -> Result<(), Problem> {
        let mut all = lock(&self.0.turns.running);
        if let Some(running) = all.get_mut(&conversation) {
            running.woken = true;
            return Ok(());
        }
        self.0.store.set_standing(conversation, Standing::Running).inspect_err(|_| self.mend_later(conversation))?;
        let (cancel, ended) = (self.0.closing.child_token(), CancellationToken::new());
        self.emit_summary(conversation, Some(turn.clone()));
        let running = Running { turn, cancel: cancel.clone(), ended: ended.clone(), woken: false, streaming: None };
        all.insert(conversation, running);

        let run = Run { engine: self.clone(), conversation, cancel, denial: Default::default() };
        self.0.tasks.spawn(async move {
            let _ended = ended.drop_guard();
            loop {
                let outcome = run.go().await;
                if run.engine.rest(conversation, outcome) {
                    break;
                }
            }
        });
        Ok(())
    }

    /// Ends a run, unless the person answered while it was making up its mind to wait for them.
    fn rest(&self, conversation: ConversationId, outcome: Result<Option<Standing>, Problem>) -> bool {
        let mut all = lock(&self.0.turns.running);
        let woken = all.get_mut(&conversation).is_some_and(|running| std::mem::take(&mut running.woken));
        let stored = match outcome {
            Ok(Some(Standing::Waiting)) if woken => return false,
            Ok(Some(standing)) => self.0.store.set_standing(conversation, standing).map_err(Problem::from),
            Ok(None) => {
                all.remove(&conversation);
                return true;
            }
            Err(problem) => Err(problem),
        };
        if let Err(problem) = stored {
            self.emit(Event::Problem { problem });
            self.mend_later(conversation);
        }
        all.remove(&conversation);
        self.emit_summary(conversation, None);
        true
    }

    /// Cancels the conversation's task, if it has one, and waits for it to end.
    pub(super) async fn cancel_run(&self, conversation: ConversationId) {
        let tokens = lock(&self.0.turns.running).get(&conversation).map(|it| (it.cancel.clone(), it.ended.clone()));
        if let Some((cancel, ended)) = tokens {
            cancel.cancel();
            ended.cancelled().await;
            // It is still listed only if it panicked.
            lock(&self.0.turns.running).remove(&conversation);
        }
    }

    pub(super) fn enter(&self, conversation: ConversationId, turn: Turn) {
        if let Some(running) = lock(&self.0.turns.running).get_mut(&conversation)
            && running.turn != turn
        {
            running.turn = turn.clone();
            self.emit_summary(conversation, Some(turn));
        }
    }

    pub(super) fn stream(
        &self,
        conversation: ConversationId,
        entry: EntryId,
        part: AnswerPart,
        text: String,
        (from, blocks): (usize, Vec<String>),
    ) {
        if let Some(Running { streaming, .. }) = lock(&self.0.turns.running).get_mut(&conversation) {
            streaming.take_if(|live| live.entry != entry);
            let live = streaming.get_or_insert(Streaming {
                entry,
                text: String::new(),
                blocks: Vec::new(),
                reasoning: Vec::new(),
            });
            let drawn = match part {
                AnswerPart::Reasoning => &mut live.reasoning,
                AnswerPart::Text => {
                    live.text += &text;
                    &mut live.blocks
                }
            };
            drawn.truncate(from);
            drawn.extend_from_slice(&blocks);
            self.emit(Event::Streamed { conversation, entry, part, text, from, blocks });
        }
    }

    pub(crate) fn announce(&self, conversation: ConversationId) {
        let all = lock(&self.0.turns.running);
        self.emit_summary(conversation, all.get(&conversation).map(|running| running.turn.clone()));
    }

    /// Called with the list of running turns locked, so that summaries go out in the order in which they were true.
    fn emit_summary(&self, conversation: ConversationId, running: Option<Turn>) {
        self.emit(match self.0.store.conversation(conversation) {
            Ok(stored) => Event::Conversation { summary: Self::summary(stored, running) },
            Err(error) => Event::Problem { problem: error.into() },
        });
    }
}
