//! The record as a review should show it.

use docket_mcp::Caller;
use docket_protocol::*;
use docket_store::Log;
use serde_json::Value;
use tokio::time::timeout;

use super::recipes::{reads_unasked, recipe_for};
use super::snapshot::{key, record_in, set_fields, snapshot};
use super::{WEAK_SIGNAL, identity, record_of, written};
use crate::Gate;

/// A record, and when it was read.
type Seen = (Value, Timestamp);

/// The record as the model last read it in this conversation, with what the conversation has written to it since.
/// With it comes the latest reading back of those writes.
fn as_last_read<'a>(log: &'a Log, connection: &str, tracking: &Tracking) -> Option<(Seen, Option<&'a Snapshot>)> {
    let Tracking { recipe, key, .. } = tracking;
    let (wanted, mut since) = (identity(connection, &recipe.read, key), Vec::new());
    for (answer, call) in log.answers().rev().flat_map(|(_, it)| it.calls.iter().rev().map(move |call| (it, call))) {
        if let Some(Change { write, tracking: Some(tracking), state: ChangeState::Verified, .. }) = log.change(&call.id)
            && record_of(write, Some(tracking)).as_ref() == Some(&wanted)
        {
            since.push((write, tracking, answer.direct || call.part_of.is_some()));
        }
        if let Some(target) = call.target.as_ref().filter(|target| target.tool == recipe.read)
            && let Some((Fate::Answered { output, .. }, at)) = log.fate(&call.id)
            && !output.is_error
            && let Ok(asked) = serde_json::from_str(call.target_arguments())
            && identity(&target.connection, &target.tool, &asked) == wanted
        {
            let mut record = record_in(output)?;
            for &(write, Tracking { recipe, before, after, .. }, is_drawn_up) in since.iter().rev() {
                let seen = snapshot(recipe, &write.arguments, &record, at).values;
                let mut values =
                    after.as_ref().map_or_else(|| written(recipe, &write.arguments), |it| it.values.clone());
                // Docket draws up a write from a fresh reading, which may hold words that the model has never seen.
                let was_seen = |name: &str| before.as_ref().is_some_and(|it| it.values.get(name) == seen.get(name));
                values.retain(|name, _| !is_drawn_up || was_seen(name));
                set_fields(recipe, &mut record, &values);
            }
            return Some(((record, at), since.iter().find_map(|(_, tracking, _)| tracking.after.as_ref())));
        }
    }
    None
}

impl Gate {
    /// The model wrote its new values from the record as it read it. Comparing with that catches every edit since.
    pub async fn track(&self, write: &Write, log: &Log, caller: &Caller) -> Result<Option<Tracking>, Problem> {
        let name = &write.connection;
        let Some(recipe) = self.known(name).and_then(|it| recipe_for(&it, &write.tool)) else { return Ok(None) };
        self.look_up(name, &recipe.read, caller).await;
        let Some(connection) = self.known(name).filter(|it| reads_unasked(it, &recipe.read)) else { return Ok(None) };
        if recipe.kind == RecipeKind::Update && written(&recipe, &write.arguments).is_empty() {
            return Ok(None);
        }
        let key = key(&recipe, &write.arguments);
        let mut tracking = Tracking {
            recipe,
            key,
            before: None,
            outdated: None,
            after: None,
            related: None,
            names: Default::default(),
        };
        tracking.related = self.related(write, &tracking, caller).await;
        tracking.names = self.names_of_ids(write, &tracking.recipe, caller).await;
        let Some(record) = record_of(write, Some(&tracking)) else { return Ok(Some(tracking)) };

        let Tracking { recipe, key, .. } = &tracking;
        let (seen, read_back) = match as_last_read(log, name, &tracking) {
            Some((seen, read_back)) => (Some(seen), read_back),
            None => {
                let saved = self.store.record_known_as(&record)?.map(|it| (it.reading.record, it.reading.at));
                let patience = if saved.is_some() { WEAK_SIGNAL } else { WEAK_SIGNAL * 3 };
                let now = timeout(patience, self.fetch(&connection, &recipe.read, key, caller)).await;
                (now.ok().and_then(Result::ok).map(|record| (record, Timestamp::now())).or(saved), None)
            }
        };
        let pending = self.pending()?;
        tracking.before = seen.map(|(seen, at)| {
            let before = snapshot(recipe, &write.arguments, &pending.laid_over(name, recipe, key, seen), at);
            // A write can move more than its own fields: a version, or a workflow state.
            match read_back.filter(|_| !pending.touches(&record)) {
                Some(after) => Snapshot { shown: after.shown.clone(), watched: after.watched.clone(), ..before },
                None => before,
            }
        });
        Ok(Some(tracking))
    }
}
