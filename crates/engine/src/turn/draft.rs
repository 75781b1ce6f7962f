//! An answer on its way. It enters the log with the first thing that it has to show.

use std::time::Duration;

use docket_documents::MarkdownStream;
use docket_model::Reply;
use docket_protocol::*;
use docket_store::Log;
use docket_workspace::ModelConfig;
use tokio::time::Instant;

use super::Run;
use super::sources::{self, Numbers};
use crate::view;

const STORE_EVERY: Duration = Duration::from_secs(1);

/// What has come from the model since the last frame.
#[derive(Default, PartialEq)]
pub(super) struct Arrived {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<RemoteCall>,
    pub cited: Vec<Passage>,
}

pub(super) struct Draft<'a> {
    run: &'a Run,
    log: &'a Log,
    /// All but the text and the reasoning.
    answer: Answer,
    text: MarkdownStream,
    reasoning: MarkdownStream,
    cited: Vec<Passage>,
    entry: Option<Entry>,
    /// When what is not on disk yet must be.
    store_by: Option<Instant>,
    stored_at: Option<Instant>,
}

impl<'a> Draft<'a> {
    pub fn new(run: &'a Run, log: &'a Log, model: &ModelConfig, load: Option<Load>) -> Self {
        let remote_calls = model.form.provider.is_remote_agent().then(Vec::new);
        let (model, scripted) = (model.name.clone(), model.scripted);
        let answer = Answer { model, scripted, remote_calls, load, ..Answer::default() };
        let (text, reasoning) = Default::default();
        Self { run, log, answer, text, reasoning, cited: Vec::new(), entry: None, store_by: None, stored_at: None }
    }

    pub fn has_begun(&self) -> bool {
        self.entry.is_some()
    }

    pub fn grow(&mut self, mut arrived: Arrived) -> Result<(), Problem> {
        let Run { engine, conversation, .. } = self.run;
        self.cited.append(&mut arrived.cited);
        if arrived != Arrived::default() {
            self.begin()?;
            // A remote agent's call has happened for real, so it is stored at once.
            let due = self.stored_at.filter(|_| arrived.calls.is_empty()).map(|at| at + STORE_EVERY);
            self.store_by = Some(due.unwrap_or_else(Instant::now));
        }
        let Some(Entry { id: entry, .. }) = self.entry else { return Ok(()) };
        self.text.push(&arrived.text);
        self.reasoning.push(&arrived.reasoning);
        let calls: Vec<CallView> = arrived.calls.into_iter().map(|call| self.take_call(entry, call)).collect();
        if self.store_by.take_if(|due| *due <= Instant::now()).is_some() {
            engine.0.store.update_answer(entry, self.whole())?;
            self.stored_at = Some(Instant::now());
        }

        if !arrived.reasoning.is_empty() {
            engine.stream(*conversation, entry, AnswerPart::Reasoning, arrived.reasoning, self.reasoning.redraw());
        }
        for call in calls {
            engine.emit(Event::Call { conversation: *conversation, entry, call });
        }
        if !arrived.text.is_empty() {
            engine.stream(*conversation, entry, AnswerPart::Text, arrived.text, self.text.redraw());
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<(), Problem> {
        if self.entry.is_none() {
            let Run { engine, conversation, .. } = self.run;
            self.run.enter(Turn::Answering);
            let entry = engine.0.store.append(*conversation, EntryBody::Answer(self.whole()))?;
            engine.show(*conversation, &entry);
            self.entry = Some(entry);
        }
        Ok(())
    }

    fn take_call(&mut self, entry: EntryId, call: RemoteCall) -> CallView {
        // An agent may use the same ids in each of its answers.
        let call = RemoteCall { id: format!("{entry}:{}", call.id), ..call };
        let shown = view::remote(&self.answer, &call);
        let calls = self.answer.remote_calls.get_or_insert_default();
        match calls.iter_mut().find(|known| known.id == call.id) {
            Some(known) => *known = call,
            None => calls.push(call),
        }
        shown
    }

    fn whole(&self) -> Answer {
        Answer { text: self.text.text().to_owned(), reasoning: self.reasoning.text().to_owned(), ..self.answer.clone() }
    }

    /// With no reply, what has come is kept as incomplete.
    pub fn finish(self, reply: Option<(Reply, Vec<ToolCall>)>) -> Result<(), Problem> {
        let mut answer = Answer { state: AnswerState::Incomplete, finished_at: Some(Timestamp::now()), ..self.whole() };
        match reply {
            Some((Reply { replay, usage, .. }, calls)) => {
                answer = Answer { state: AnswerState::Complete, calls, replay, usage, ..answer };
            }
            None if self.has_begun() => {}
            None => return Ok(()),
        }
        answer.sources = sources::listed(self.log, &answer.text, answer.calls.is_empty());
        if !self.cited.is_empty() {
            let mut numbers = Numbers::of(self.log);
            answer.sources.extend(self.cited.into_iter().map(|passage| numbers.give(passage)));
            answer.sources.sort_by_key(|source| source.number);
            answer.sources.dedup();
        }

        let Run { engine, conversation, .. } = self.run;
        let entry = match self.entry {
            Some(entry) => {
                engine.0.store.update_answer(entry.id, answer.clone())?;
                Entry { body: EntryBody::Answer(answer), ..entry }
            }
            None => engine.0.store.append(*conversation, EntryBody::Answer(answer))?,
        };
        engine.show(*conversation, &entry);
        Ok(())
    }
}
