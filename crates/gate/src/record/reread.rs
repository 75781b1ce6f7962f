//! Reading the record just before a change leaves, to see whether it has moved since the review.

use docket_mcp::Caller;
use docket_protocol::{Arguments, Change, Problem, RecipeKind, Snapshot, Tracking};
use serde_json::Value;

use super::{Unread, identity, record_of, same_value, written};
use crate::Gate;

/// The change's new arguments, where it adds a note to a text that has changed.
type Renewed = Option<Arguments>;

pub(crate) enum Reread {
    /// With the record as it is now, which is what an undo restores.
    Unmoved(Option<Tracking>, Renewed),
    Moved(Tracking, Renewed),
    Unreadable(Unread),
}

/// The labels or names of what differs between two snapshots, with the old and the new value.
pub fn moved<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Vec<(&'a str, Option<&'a Value>, Option<&'a Value>)> {
    let differences = |(old, new): (&'a Arguments, &'a Arguments)| {
        let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
        // The old value may be one that waited in the outbox, in our spelling and not the server's.
        names.map(|name| (name.as_str(), old.get(name), new.get(name))).filter(|&(_, old, new)| {
            let (old, new) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
            !same_value(old, new)
        })
    };
    let mut moved: Vec<_> = differences((&old.values, &new.values)).collect();
    // A field may be both written and watched.
    let watched =
        differences((&old.watched, &new.watched)).filter(|it| !moved.iter().any(|own| (own.1, own.2) == (it.1, it.2)));
    moved.extend(watched.collect::<Vec<_>>());
    moved
}

impl Gate {
    pub(crate) async fn reread(&self, change: &Change, caller: &Caller) -> Result<Reread, Problem> {
        let Some(tracking) = &change.tracking else { return Ok(Reread::Unmoved(None, None)) };
        if tracking.recipe.kind == RecipeKind::Create {
            // Its name may have been taken since the review.
            let related = self.related(&change.write, tracking, caller).await;
            return Ok(Reread::Unmoved(Some(Tracking { related, ..tracking.clone() }), None));
        }
        let (mut expected, now) = match (&tracking.before, self.snapshot(&change.write, tracking, caller).await) {
            (Some(before), Ok(now)) => (before.clone(), now),
            // The review showed no old values, so the person has yet to see what this would overwrite.
            (None, Ok(now)) => return Ok(Reread::Moved(Tracking { before: Some(now), ..tracking.clone() }, None)),
            (None, Err(Unread::Refused(_) | Unread::Barred(_))) => return Ok(Reread::Unmoved(None, None)),
            (_, Err(unread)) => return Ok(Reread::Unreadable(unread)),
        };
        if tracking.recipe.kind == RecipeKind::Update {
            // An exact edit that was made again may write fewer fields than it first did.
            let values = written(&tracking.recipe, &change.write.arguments);
            expected.values.retain(|name, _| values.contains_key(name));
        }
        // A change that stood in line ahead of it may itself have moved what is watched, such as a workflow state.
        let record = identity(&change.write.connection, &tracking.recipe.read, &tracking.key);
        let ahead = if expected.watched == now.watched { Vec::new() } else { self.store.sent_ahead_of(change)? };
        // One that got no answer may have been read back hours later, with a colleague's edits in between.
        for earlier in ahead.into_iter().filter(|it| it.output.as_ref().is_some_and(|output| !output.is_error)) {
            if record_of(&earlier.write, earlier.tracking.as_ref()).as_ref() == Some(&record)
                && let Some(Tracking { before: Some(before), after: Some(after), .. }) = earlier.tracking
            {
                for (label, value) in after.watched {
                    if before.watched.get(&label) == expected.watched.get(&label) {
                        expected.watched.insert(label, value);
                    }
                }
            }
        }
        let (renewed, noted) = self.noted_again(change, &now).unzip();
        for field in noted.into_iter().flatten() {
            expected.values.insert(field.clone(), now.values[&field].clone());
        }
        let has_moved = !moved(&expected, &now).is_empty();
        let current = Tracking { before: Some(now), ..tracking.clone() };
        Ok(if has_moved {
            Reread::Moved(Tracking { outdated: Some(expected), ..current }, renewed)
        } else {
            Reread::Unmoved(Some(current), renewed)
        })
    }
}
