//! Running a call of a built-in tool.

use docket_protocol::{Change, ChangeState, Fate, Problem, Timestamp, ToolCall};

use super::built_in::{self, Drawn, FIND_TOOLS, LIST_CHANGES, LOAD_SKILL, REPLACE_TEXT, SHOW_TABLE, USE_TOOL};
use super::step::{Place, last_step};
use super::{Run, brief};

impl Run {
    pub(super) fn run_built_in(&self, call: &ToolCall) -> Result<Fate, Problem> {
        let started_at = Timestamp::now();
        let output = match call.alias.as_str() {
            LOAD_SKILL => built_in::load_skill(call, &self.engine.0.settings.workspace().skills),
            FIND_TOOLS => {
                let connections = self.engine.0.connections.all();
                built_in::find_tools(call, &connections.iter().flat_map(brief::offered).collect::<Vec<_>>())
            }
            LIST_CHANGES => self.engine.list_changes_for_model(call)?,
            SHOW_TABLE => match super::tables::show_table(call, &self.engine.0.store.log(self.conversation)?) {
                Ok(output) => output,
                Err(reason) => return Ok(Fate::Refused { reason }),
            },
            USE_TOOL => return Ok(Fate::Refused { reason: format!("`name` must be a name that {FIND_TOOLS} gave.") }),
            alias => return Ok(Fate::Refused { reason: format!("There is no tool called {alias}.") }),
        };
        Ok(built_in::answered(output, started_at))
    }

    /// Runs a built-in tool that draws up writes, on top of those that wait in this step and in the outbox.
    pub(super) async fn draw(&self, place: Place) -> Result<(), Problem> {
        let (engine, log, started_at) =
            (&self.engine, self.engine.0.store.last_turn(self.conversation)?, Timestamp::now());
        if self.cancel.is_cancelled()
            || self.denial.get().is_some()
            || last_step(self.conversation, &log)
                .iter()
                .any(|it| log.change(&it.call.id).is_some_and(Change::ends_turn))
        {
            return Ok(());
        }
        if place.call.alias == built_in::PREPARE_BRIEFING {
            return self.prepare_briefing(&place).await;
        }
        let mut pending = engine.0.gate.pending()?;
        let step = last_step(self.conversation, &log).into_iter().filter_map(|it| log.change(&it.call.id));
        for change in step.filter(|it| matches!(it.state, ChangeState::Proposed | ChangeState::Approved)) {
            pending.add(&change.write, change.tracking.as_ref());
        }
        let caller = self.own_caller(Some(self.progress_of(&place)));
        let drawn = match place.call.alias.as_str() {
            REPLACE_TEXT => engine.replace_text(&place.call, &pending, &caller).await,
            _ => engine.undo_changes(&place.call, pending, &caller).await,
        };
        if let Some(fate) = self.denied() {
            return engine.record(&place, fate);
        }
        match drawn {
            _ if self.cancel.is_cancelled() => Ok(()),
            Ok(Drawn { drafts, remarks, report }) => {
                let fate = built_in::answered(built_in::answer(report.to_string()), started_at);
                engine.add_to_step(self.conversation, drafts, remarks, Some((place.call.id, fate)))
            }
            Err(reason) => engine.record(&place, Fate::Refused { reason }),
        }
    }
}
