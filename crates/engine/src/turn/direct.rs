//! Calls that Docket draws up itself: at the press of a button, or for a built-in tool. They are reviewed, stopped
//! and recovered like the model's own.

use docket_gate::alias;
use docket_gate::record::Draft;
use docket_protocol::*;
use docket_store::{Proposal, Standing};
use serde_json::Value;

use super::brief::target_of;
use crate::titles::title_from;
use crate::{Engine, change_view, view, wording};

pub(crate) struct Step {
    /// What the button stands for, as the person's message.
    pub request: String,
    pub drafts: Vec<Draft>,
    /// What they should know before they approve.
    pub remarks: Vec<String>,
}

impl Engine {
    pub(crate) async fn draw_up(
        &self,
        conversation: Option<ConversationId>,
        step: Step,
    ) -> Result<ConversationId, Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let conversation = self.begin_directly(conversation, step.request, Vec::new())?;
        self.add_to_step(conversation, step.drafts, step.remarks, None)
            .inspect_err(|_| self.mend_later(conversation))?;
        self.0.store.set_standing(conversation, Standing::Waiting)?;
        self.announce(conversation);
        Ok(conversation)
    }

    pub(crate) async fn run_directly(
        &self,
        conversation: Option<ConversationId>,
        call: ToolCall,
    ) -> Result<ConversationId, Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let request = wording::run_request(call.target.as_ref().map_or(&call.alias, |target| &target.title));
        let conversation = self.begin_directly(conversation, request, vec![call])?;
        self.wake(conversation, Turn::Calling)?;
        Ok(conversation)
    }

    fn begin_directly(
        &self,
        conversation: Option<ConversationId>,
        request: String,
        mut calls: Vec<ToolCall>,
    ) -> Result<ConversationId, Problem> {
        let store = &self.0.store;
        let conversation = match conversation {
            Some(id) => self.refuse_if_running(id).and_then(|()| self.close_open_calls(id)).map(|()| id)?,
            None => store.create_conversation(&title_from(&request))?,
        };
        store.set_standing(conversation, Standing::Running)?;
        self.give_unique_ids(conversation, &store.log(conversation)?, &mut calls)?;
        let (state, finished_at) = (AnswerState::Complete, Some(Timestamp::now()));
        let answer = Answer { calls, state, direct: true, finished_at, ..Answer::default() };
        for body in [EntryBody::Message { text: request, attachments: Vec::new() }, EntryBody::Answer(answer)] {
            self.show(conversation, &store.append(conversation, body)?);
        }
        Ok(conversation)
    }

    /// Puts writes into the review of the conversation's last answer. They always need the person's approval.
    /// `asked` is the built-in call that they are part of, and its result.
    pub(super) fn add_to_step(
        &self,
        conversation: ConversationId,
        drafts: Vec<Draft>,
        remarks: Vec<String>,
        asked: Option<(String, Fate)>,
    ) -> Result<(), Problem> {
        let (store, log) = (&self.0.store, self.0.store.log(conversation)?);
        let (sheet, mut answer) =
            log.answers().next_back().map(|(entry, answer)| (entry.id, answer.clone())).expect("a step is an answer");
        self.withdraw_undos(&drafts, (conversation, sheet))?;
        let call = |Draft { write, .. }: &Draft| ToolCall {
            part_of: asked.as_ref().map(|(call, _)| call.clone()),
            ..self.call_for(&write.connection, &write.tool, &write.arguments)
        };
        let mut calls: Vec<ToolCall> = drafts.iter().map(call).collect();
        self.give_unique_ids(conversation, &log, &mut calls)?;
        let attached = if answer.direct { Default::default() } else { super::attached::at_hand(&log) };
        let proposal = |(call, Draft { write, tracking, undoes, repeats, replacement }): (&ToolCall, Draft)| {
            let not_uploaded = attached.not_uploaded(tracking.as_ref());
            let origin = Origin { undoes, repeats, replacement, not_uploaded, ..origin(sheet, call) };
            Proposal { origin, write, tracking, automatic: false }
        };
        let mut proposals: Vec<Proposal> = calls.iter().zip(drafts).map(proposal).collect();
        self.0.gate.mark_repeats(&mut proposals)?;
        answer.remarks.extend(remarks.into_iter().filter(|_| !calls.is_empty()));
        answer.calls.extend(calls);
        let closing = asked.map(|(call, fate)| EntryBody::Call { call, fate });
        let changes = store.add_to_step(conversation, (sheet, answer), &proposals, closing)?;

        let log = store.last_turn(conversation)?;
        let item = log.answers().next_back().and_then(|(entry, _)| view::item(&log, entry));
        item.into_iter().for_each(|item| self.emit(Event::Item { conversation, item }));
        changes.iter().for_each(|change| self.emit(Event::Change { change: change_view::recorded(change) }));
        Ok(())
    }

    pub(crate) fn call_for(&self, connection: &str, tool: &str, arguments: &Arguments) -> ToolCall {
        let target = match self.0.gate.known(connection) {
            Some(known) => target_of(&known, tool.to_owned()),
            None => CallTarget {
                connection: connection.to_owned(),
                service: connection.to_owned(),
                tool: tool.to_owned(),
                title: docket_documents::label(tool),
                is_write: false,
                scrub: Vec::new(),
            },
        };
        ToolCall {
            id: "docket".to_owned(),
            alias: alias(connection, tool),
            arguments: Value::from(arguments.clone()).to_string(),
            inner_arguments: None,
            target: Some(target),
            part_of: None,
        }
    }
}

pub(super) fn origin(sheet: EntryId, call: &ToolCall) -> Origin {
    let CallTarget { service, title, .. } = call.target.clone().expect("a write has a target");
    Origin {
        sheet,
        call: call.id.clone(),
        service,
        title,
        undoes: None,
        repeats: None,
        replacement: None,
        may_repeat: false,
        not_uploaded: Vec::new(),
    }
}
