//! The change record as a whole: listing it, deciding on single changes, and settling what is unknown.

use docket_gate::record::{values_of, would_undo_others};
use docket_mcp::Caller;
use docket_protocol::*;
use docket_store::{Setting, Store};

use crate::carry_over::carried_over;
use crate::turn::spliced_again;
use crate::{Engine, change_view, wording};

const MOST_LISTED: u32 = 500;

/// The text of a file with these changes, or with all that ever got past a review or still wait for one.
pub(crate) fn export(store: &Store, ids: Option<Vec<ChangeId>>, format: ExportFormat) -> Result<String, Problem> {
    let changes = match ids {
        Some(ids) => ids.into_iter().filter_map(|id| store.change(id).transpose()).collect::<Result<_, _>>()?,
        None => store.changes(None, u32::MAX)?,
    };
    let with_values = |change: Change| {
        let values = values_of(&change);
        (change, values)
    };
    Ok(docket_documents::export(&changes.into_iter().map(with_values).collect::<Vec<_>>(), format))
}

impl Engine {
    pub(crate) fn show_change(&self, change: &Change) {
        let shown = change_view::recorded(change);
        if let Some(conversation) = change.conversation {
            self.emit(Event::Call { conversation, entry: change.origin.sheet, call: shown.call.clone() });
        }
        self.emit(Event::Change { change: shown });
    }

    pub(crate) fn change(&self, id: ChangeId) -> Result<Change, Problem> {
        self.0.store.change(id)?.ok_or_else(|| wording::no_such_change(id))
    }

    /// A tick is for the change as it stood. One that has moved since, as by going stale and coming back, has none.
    fn ticks(&self) -> Result<Vec<ChangeId>, Problem> {
        let saved = self.0.store.setting(Setting::Ticks)?.and_then(|pair| serde_json::from_str(&pair).ok());
        let Some((at, mut ticked)): Option<(Timestamp, Vec<ChangeId>)> = saved else { return Ok(Vec::new()) };
        ticked.retain(|&id| self.change(id).is_ok_and(|it| it.state == ChangeState::Proposed && it.updated_at <= at));
        Ok(ticked)
    }

    fn keep_ticks(&self, changes: &[ChangeId]) -> Result<(), Problem> {
        Ok(self.0.store.set_setting(Setting::Ticks, &serde_json::json!([Timestamp::now(), changes]).to_string())?)
    }

    pub(crate) fn background_caller(&self) -> Caller {
        Caller { cancel: self.0.closing.clone(), dismiss: self.0.closing.clone(), ..Caller::default() }
    }
}

impl ChangeCommands for Engine {
    async fn list_changes(&self, before: Option<ChangeId>, most: u32) -> Result<Vec<RecordedChange>, Problem> {
        Ok(self.0.store.changes(before, most.min(MOST_LISTED))?.iter().map(change_view::recorded).collect())
    }

    async fn changes_needing_person(&self) -> Result<Vec<RecordedChange>, Problem> {
        let mut changes = Vec::new();
        for state in [ChangeState::Proposed, ChangeState::Stale, ChangeState::Mismatch, ChangeState::Unknown] {
            changes.extend(self.0.store.changes_in(state)?);
        }
        changes.sort_by_key(|change| std::cmp::Reverse(change.id));
        Ok(changes.iter().map(change_view::recorded).filter(|change| change.needs_person).collect())
    }

    async fn outbox(&self) -> Result<Vec<RecordedChange>, Problem> {
        let outbox = self.0.store.outbox()?;
        Ok(outbox.iter().filter(|it| it.state == ChangeState::Queued).map(change_view::recorded).collect())
    }

    async fn changes_of_sheet(&self, sheet: EntryId) -> Result<Vec<RecordedChange>, Problem> {
        Ok(self.0.store.changes_of_sheet(sheet)?.iter().map(change_view::recorded).collect())
    }

    async fn send_outbox(&self) -> Result<(), Problem> {
        self.try_whole_outbox()
    }

    async fn approve_change(&self, change: ChangeId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let change = self.change(change)?;
        self.take_up(Vec::from_iter(self.0.gate.approve(&change, self.sheet_in_turn(change.conversation)?)?))
    }

    async fn drop_change(&self, change: ChangeId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let dropped = match self.change(change)?.state {
            ChangeState::Queued => self.0.gate.cancel(change)?,
            _ => self.0.gate.decline(change, None)?,
        };
        self.take_up(vec![dropped.ok_or_else(wording::too_late_to_drop)?])
    }

    async fn correct(&self, change: ChangeId, field: String, text: String) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let ticked = self.ticks()?;
        let corrected = self.0.gate.correct(&self.change(change)?, &field, text)?;
        self.show_change(&corrected.ok_or_else(wording::no_longer_in_review)?);
        // The person's own correction keeps its tick.
        if ticked.contains(&change) { self.keep_ticks(&ticked) } else { Ok(()) }
    }

    async fn review_again(&self, change: ChangeId) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        let change = self.change(change)?;
        let Some(tracking) = change.tracking.as_ref().filter(|_| change.state == ChangeState::Stale) else {
            return Ok(());
        };
        if would_undo_others(&change) {
            return Err(wording::undo_overtaken());
        }
        let gate = &self.0.gate;
        let values = spliced_again(&change)?.or_else(|| {
            let carried = carried_over(&change, tracking.outdated.as_ref(), tracking.before.as_ref());
            carried.filter(|values| gate.with_values(&change, values.clone()).is_ok())
        });
        gate.review_again(&change, values)?.inspect(|change| self.show_change(change));
        Ok(())
    }

    async fn check_again(&self, change: ChangeId) -> Result<(), Problem> {
        self.0.gate.settle(change, &self.background_caller()).await?.iter().for_each(|change| self.show_change(change));
        self.try_whole_outbox()?;
        Ok(())
    }

    async fn dismiss(&self, change: ChangeId) -> Result<(), Problem> {
        self.0.store.dismiss(change)?.inspect(|change| self.show_change(change));
        self.try_whole_outbox()
    }

    async fn ticked_changes(&self) -> Result<Vec<ChangeId>, Problem> {
        self.ticks()
    }

    async fn save_ticks(&self, changes: Vec<ChangeId>) -> Result<(), Problem> {
        let _one_at_a_time = self.0.turns.command().await;
        self.keep_ticks(&changes)
    }

    async fn export_changes(&self, changes: Option<Vec<ChangeId>>, format: ExportFormat) -> Result<String, Problem> {
        export(&self.0.store, changes, format)
    }
}
