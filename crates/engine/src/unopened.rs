//! What works on a workspace's data without opening the workspace, which would connect and start to send the outbox.

use std::path::{Path, PathBuf};

use docket_protocol::{ChangeId, ChangeState, ExportFormat, Problem, RecordedChange};
use docket_store::{Move, Store};
use docket_workspace::{DataFolder, Variables, Workspace};

use crate::field::operator;
use crate::{Engine, change_view, changes, wording};

/// A workspace's change record, which can be read while another process has the workspace open.
pub struct Record(Store);

impl Record {
    /// Newest first.
    pub fn changes(&self) -> Result<Vec<RecordedChange>, Problem> {
        Ok(self.0.changes(None, u32::MAX)?.iter().map(change_view::recorded).collect())
    }

    /// What a repair found, until the workspace is next opened.
    pub fn repair_notice(&self) -> Result<Option<Problem>, Problem> {
        Ok(self.0.repair_notice()?)
    }

    pub fn export(&self, format: ExportFormat) -> Result<String, Problem> {
        changes::export(&self.0, None, format)
    }
}

fn database(folder: &Path, data: &DataFolder) -> Result<PathBuf, Problem> {
    Ok(data.database(&Workspace::load(folder, &Variables::default())?.id))
}

impl Engine {
    pub fn record_of(folder: &Path, data: &DataFolder) -> Result<Record, Problem> {
        Ok(Record(Store::read_only(&database(folder, data)?)?))
    }

    /// Takes changes out of the outbox, all or none.
    pub fn cancel_in_outbox(
        folder: &Path,
        data: &DataFolder,
        ids: &[ChangeId],
    ) -> Result<Vec<RecordedChange>, Problem> {
        let store = Store::open(&database(folder, data)?)?;
        let outbox = store.outbox()?;
        if let Some(&id) = ids.iter().find(|&&id| outbox.iter().all(|change| change.id != id)) {
            return Err(if store.change(id)?.is_some() {
                wording::not_in_outbox(id)
            } else {
                wording::no_such_change(id)
            });
        }
        let mut cancelled = Vec::new();
        for change in outbox.iter().filter(|change| ids.contains(&change.id)) {
            cancelled.extend(store.move_change(change.id, &Move::new(change.state, ChangeState::Cancelled))?);
        }
        Ok(cancelled.iter().map(change_view::recorded).collect())
    }

    /// Notes that the person has looked into changes that are unknown or did not stick, all or none.
    pub fn dismiss_in_record(
        folder: &Path,
        data: &DataFolder,
        ids: &[ChangeId],
    ) -> Result<Vec<RecordedChange>, Problem> {
        let store = Store::open(&database(folder, data)?)?;
        for &id in ids {
            let change = store.change(id)?.ok_or_else(|| wording::no_such_change(id))?;
            if !matches!(change.state, ChangeState::Unknown | ChangeState::Mismatch) {
                return Err(wording::not_dismissable(id));
            }
        }
        ids.iter().filter_map(|&id| store.dismiss(id).transpose()).map(|it| Ok(change_view::recorded(&it?))).collect()
    }

    /// The person's name as dispatch spells it, after setting it if one is given.
    pub fn operator_name_in(folder: &Path, data: &DataFolder, new: Option<&str>) -> Result<Option<String>, Problem> {
        let database = database(folder, data)?;
        let store = if new.is_some() { Store::open(&database) } else { Store::read_only(&database) }?;
        new.map(|name| operator::keep_name(&store, name)).transpose()?;
        operator::name(&store)
    }
}
