//! The commands that need only the change record. They connect to nothing, so the outbox stays as it is.

use std::path::Path;

use docket_engine::{DataFolder, Engine};
use docket_protocol::{ChangeId, ExportFormat, Problem, RecordedChange, visible};
use jiff::tz::TimeZone;

use crate::terminal::{print, report, tell};
use crate::{Exit, outcome};

pub fn list(folder: &Path, data: &DataFolder, as_json: bool) -> Result<Exit, Problem> {
    let record = Engine::record_of(folder, data)?;
    record.repair_notice()?.as_ref().map(report);
    if as_json {
        print(&record.export(ExportFormat::Json)?);
        return Ok(Exit::Done);
    }
    let (changes, zone) = (record.changes()?, TimeZone::system());
    changes.iter().filter_map(|change| line(change, &zone)).for_each(|line| print(&line));
    if changes.is_empty() {
        tell("This workspace has no changes yet.");
    }
    Ok(Exit::Done)
}

fn line(RecordedChange { call, proposed_at, .. }: &RecordedChange, zone: &TimeZone) -> Option<String> {
    let change = call.change.as_ref()?;
    let at = jiff::Timestamp::from_millisecond(call.started_at.unwrap_or(*proposed_at).0).unwrap_or_default();
    let remarks = change.undoes.map(|id| format!("Undoes change {id}.")).into_iter().chain(change.reason.clone());
    let columns = [
        &change.id.to_string(),
        &at.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M").to_string(),
        outcome::state(change.state),
        call.service.as_deref().unwrap_or_default(),
        &call.title,
        outcome::subject(call),
        &remarks.collect::<Vec<_>>().join(" "),
    ];
    Some(columns.map(visible).join("\t") + "\n")
}

pub fn cancel(folder: &Path, data: &DataFolder, changes: &[ChangeId]) -> Result<Exit, Problem> {
    for cancelled in Engine::cancel_in_outbox(folder, data, changes)? {
        tell(&outcome::line(&cancelled.call));
    }
    Ok(Exit::Done)
}

pub fn dismiss(folder: &Path, data: &DataFolder, changes: &[ChangeId]) -> Result<Exit, Problem> {
    for dismissed in Engine::dismiss_in_record(folder, data, changes)? {
        tell(&outcome::with_verdict("dismissed", &dismissed.call));
    }
    Ok(Exit::Done)
}
