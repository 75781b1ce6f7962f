//! Drawing up the writes that reverse changes. They go through the gate like any others.

use docket_mcp::{Caller, Connection};
use docket_protocol::*;
use futures::StreamExt;
use serde_json::Value;

use super::draft::with_required;
use super::recipes::recipe_for;
use super::snapshot::{rewritten, snapshot};
use super::{Draft, Pending, READS_AT_ONCE, as_text, moved, same_meaning, written};
use crate::{Gate, Listed};

#[derive(Default)]
pub struct Reversal {
    /// In the order in which they must be sent.
    pub drafts: Vec<Draft>,
    /// What is left as it is, and why, in whole sentences.
    pub remains: Vec<String>,
}

pub fn assurance(change: &Change) -> Assurance {
    let Some(Tracking { recipe, before, .. }) = &change.tracking else { return Assurance::Unchecked };
    let can_restore = |before: &Snapshot| {
        recipe.clear.is_some()
            || written(recipe, &change.write.arguments).keys().all(|it| before.values.contains_key(it))
    };
    match recipe.kind {
        RecipeKind::Update if before.as_ref().is_some_and(can_restore) => Assurance::Undoable,
        RecipeKind::Create if recipe.delete.is_some() => Assurance::Undoable,
        _ => Assurance::Irreversible,
    }
}

/// Some of it, at least.
pub fn can_undo(change: &Change) -> bool {
    let has_landed = matches!(change.state, ChangeState::Verified | ChangeState::Sent | ChangeState::Mismatch);
    has_landed
        && change.tracking.as_ref().is_some_and(|Tracking { recipe, before, after, .. }| match recipe.kind {
            RecipeKind::Update => before.as_ref().is_some_and(|it| !it.values.is_empty() || recipe.clear.is_some()),
            RecipeKind::Create => recipe.delete.is_some() && after.is_some(),
            RecipeKind::Delete => false,
        })
}

/// Whether this is a stale undo that would take a colleague's edit away with it.
pub fn would_undo_others(change: &Change) -> bool {
    let Some(Tracking { recipe, outdated: Some(old), before: Some(now), .. }) = &change.tracking else { return false };
    change.origin.undoes.is_some() && (recipe.kind == RecipeKind::Delete || old.values != now.values)
}

/// The name of its record, or else of its tool.
pub fn record_name(change: &Change) -> &str {
    let snapshots = change.tracking.iter().flat_map(|it| it.before.iter().chain(&it.after));
    snapshots.filter_map(|it| it.name.as_ref()).next().unwrap_or(&change.origin.title)
}

fn name(change: &Change) -> String {
    format!("“{}”", record_name(change))
}

/// The old values of the fields that still hold what the change wrote, and a sentence on each of the others.
fn restorable(change: &Change, tracking: &Tracking, now: &Snapshot) -> (Arguments, Vec<String>) {
    let (mut values, mut remains) = (Arguments::new(), Vec::new());
    for (field, value) in written(&tracking.recipe, &change.write.arguments) {
        let old =
            tracking.before.as_ref().and_then(|before| before.values.get(&field)).or(tracking.recipe.clear.as_ref());
        // The server's own spelling, where there is one: a colleague's edit may differ from ours in little else.
        let read_back =
            tracking.after.as_ref().and_then(|after| after.values.get(&field)).filter(|it| same_meaning(&value, it));
        let is_ours = |held: &Value| read_back.map_or_else(|| same_meaning(&value, held), |ours| ours == held);
        let record = name(change);
        match (old, now.values.get(&field)) {
            (Some(old), Some(held)) if old == held => {}
            (Some(old), Some(held)) if is_ours(held) => drop(values.insert(field, old.clone())),
            // Some services leave out a field that is empty.
            (Some(old), None) if same_meaning(&value, &Value::Null) => drop(values.insert(field, old.clone())),
            (Some(_), Some(_)) => {
                remains.push(format!("{field} of {record} has been changed since, and is left alone."))
            }
            _ => remains.push(format!("{field} of {record} has no earlier value that Docket can put back.")),
        }
    }
    (values, remains)
}

/// What the service did on top of the write, such as starting a draft. Writing old values back does not reverse it.
fn side_effects(change: &Change, Tracking { recipe, before, after, .. }: &Tracking) -> Vec<String> {
    let own = written(recipe, &change.write.arguments);
    let remark = |(label, old): (&String, &Value)| {
        let new = after.as_ref()?.watched.get(label).filter(|new| *new != old)?;
        let is_own = recipe.watch.get(label)?.rsplit('.').next().is_some_and(|field| own.contains_key(field));
        let (old, new) = (as_text(old), as_text(new));
        (!is_own).then(|| format!("Saving moved “{label}” from “{old}” to “{new}”. An undo does not move it back."))
    };
    before.iter().flat_map(|before| &before.watched).filter_map(remark).collect()
}

/// The write that reverses a change, if any of it can be, and what remains.
fn reverse_one(
    change: &Change,
    tracking: &Tracking,
    connection: &Connection,
    record: &Value,
) -> Result<(Option<Draft>, Vec<String>), String> {
    let (write, seen) = (&change.write, (record, Timestamp::now()));
    let now = snapshot(&tracking.recipe, &write.arguments, record, seen.1);
    let (mut draft, remains) = match &tracking.recipe.delete {
        Some(delete) if tracking.recipe.kind == RecipeKind::Create => {
            if tracking.after.as_ref().is_some_and(|made| !moved(made, &now).is_empty()) {
                return Err("It has been edited since it was made.".to_owned());
            }
            if change.state == ChangeState::Mismatch {
                return Err("It does not hold what Docket wrote, so someone may have edited it.".to_owned());
            }
            let key = tracking.key.keys().map(|name| (name.clone(), name.clone())).collect();
            let note = recipe_for(connection, delete).and_then(|recipe| recipe.note);
            let recipe = Recipe {
                kind: RecipeKind::Delete,
                key,
                made: [].into(),
                parent: None,
                values: None,
                note,
                ..tracking.recipe.clone()
            };
            (Draft::new(connection, delete, recipe, tracking.key.clone(), seen)?, Vec::new())
        }
        _ => {
            let (values, mut remains) = restorable(change, tracking, &now);
            if values.is_empty() {
                remains
                    .extend(remains.is_empty().then(|| format!("{} already holds its earlier values.", name(change))));
                return Ok((None, remains));
            }
            let tool = Listed::find(connection, &write.tool).map(|it| it.tool);
            let values = with_required(tool, &tracking.recipe, values, Some(&now.values));
            let arguments = rewritten(&tracking.recipe, &write.arguments, values);
            (Draft::new(connection, &write.tool, tracking.recipe.clone(), arguments, seen)?, remains)
        }
    };
    draft.undoes = Some(Undoes { change: change.id, wholly: remains.is_empty() });
    Ok((Some(draft), remains))
}

impl Gate {
    /// Reads each record as it is now, and expects `pending` to be sent first. Sends no write.
    pub async fn reverse(&self, mut changes: Vec<Change>, mut pending: Pending, caller: &Caller) -> Reversal {
        changes.sort_by_key(|change| std::cmp::Reverse((change.sent_at, change.id)));
        changes.dedup_by_key(|change| change.id);
        let read = |change: Change| async move { (self.as_it_is(&change, caller).await, change) };
        let mut records = futures::stream::iter(changes).map(read).buffered(READS_AT_ONCE);
        let mut reversal = Reversal::default();
        while let Some((read, change)) = records.next().await {
            let reversed = read.and_then(|(tracking, connection, record)| {
                let warning = (connection.account != change.write.account).then(|| {
                    let service = connection.title();
                    format!(
                        "The sign-in to {service} has changed since. Check that you are in the same account or tenant."
                    )
                });
                for remark in warning.into_iter().chain(side_effects(&change, &tracking)) {
                    if !reversal.remains.contains(&remark) {
                        reversal.remains.push(remark);
                    }
                }
                let record = pending.laid_over(&change.write.connection, &tracking.recipe, &tracking.key, record);
                reverse_one(&change, &tracking, &connection, &record)
            });
            let (draft, remains) =
                reversed.unwrap_or_else(|why| (None, vec![format!("{} is left as it is. {why}", name(&change))]));
            draft.iter().for_each(|draft| pending.add(&draft.write, draft.tracking.as_ref()));
            reversal.drafts.extend(draft);
            reversal.remains.extend(remains);
        }
        reversal
    }

    async fn as_it_is(&self, change: &Change, caller: &Caller) -> Result<(Tracking, Connection, Value), String> {
        let (write, name) = (&change.write, &change.write.connection);
        let tracking = change.tracking.clone().filter(|_| can_undo(change)).ok_or(match change.state {
            ChangeState::Verified | ChangeState::Sent | ChangeState::Mismatch => "It cannot be undone.",
            ChangeState::Undone => "It has been undone already.",
            ChangeState::Sending | ChangeState::Unknown => "Its outcome is unknown.",
            ChangeState::Queued => {
                "Its change waits in the outbox, and will be sent unless it is cancelled under Changes."
            }
            _ => "Its change was not made.",
        })?;
        let revived = caller.cancel.run_until_cancelled(self.connections.revive(name)).await;
        revived.ok_or("It was stopped.")?.map_err(|problem| problem.message)?;
        self.look_up(name, tracking.recipe.delete.as_ref().unwrap_or(&write.tool), caller).await;
        let connection = self.connection(name)?;
        if connection.destination != write.destination {
            return Err(format!("The address of {} has changed since.", connection.title()));
        }
        let record = self.fetch(&connection, &tracking.recipe.read, &tracking.key, caller).await;
        Ok((tracking, connection, record.map_err(|unread| format!("It could not be read: {}", unread.why()))?))
    }
}
