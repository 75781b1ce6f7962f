//! Undo by asking: the model finds earlier changes, and Docket draws up what reverses them.

use docket_gate::record::{Pending, can_undo, written};
use docket_mcp::Caller;
use docket_model::ToolSpec;
use docket_protocol::{Change, ChangeId, EntryId, Problem, ToolCall, ToolOutput};
use serde::Deserialize;
use serde_json::{Value, json};

use super::built_in::{Drawn, LIST_CHANGES, UNDO_CHANGES, answer, request, spec, text_argument};
use crate::change_view::described_change;
use crate::{Engine, times};

const CHANGES_SEARCHED: u32 = 5_000;
const REVIEWS_TOLD: usize = 20;
/// Of each review.
const CHANGES_TOLD: usize = 10;

pub(super) fn tools() -> [ToolSpec; 2] {
    let numbers = |about: &str| json!({ "type": "array", "items": { "type": "integer" }, "description": about });
    let search = json!({ "type": "string", "description": "Keeps those whose record, values or request hold this." });
    [
        spec(
            LIST_CHANGES,
            "Lists the changes that Docket has sent from any conversation, newest first, by the review they were in.",
            json!({ "search": search }),
            &[],
        ),
        spec(
            UNDO_CHANGES,
            "Takes back changes that list_changes gave. Docket restores the old values from its own record, and leaves \
             alone what others have edited since. Always use this to undo, and never write old values yourself.",
            json!({ "reviews": numbers("All changes of these reviews."), "changes": numbers("Single changes.") }),
            &[],
        ),
    ]
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    reviews: Vec<EntryId>,
    changes: Vec<ChangeId>,
}

fn told(change: &Change) -> Value {
    let values = change.tracking.as_ref().map(|it| written(&it.recipe, &change.write.arguments));
    json!({
        "change": change.id,
        "tool": change.origin.title,
        "record": described_change(change),
        "fields": values.iter().flat_map(|it| it.keys()).collect::<Vec<_>>(),
        "state": change.state,
        "can_undo": can_undo(change),
    })
}

impl Engine {
    /// The records of another account or tenant are not for the model that works in this one.
    fn keep_those_of_this_sign_in(&self, changes: &mut Vec<Change>) {
        let now = self.known_connections();
        changes.retain(|Change { write, .. }| {
            let made_under = (&write.connection, &write.destination, &write.account);
            now.iter().any(|it| (&it.config.name, &it.destination, &it.account) == made_under)
        });
    }

    pub(super) fn list_changes_for_model(&self, call: &ToolCall) -> Result<ToolOutput, Problem> {
        let search = text_argument(call, "search").to_lowercase();
        let conversations = self.0.store.conversations()?;
        let title =
            |change: &Change| conversations.iter().find(|it| Some(it.id) == change.conversation).map(|it| &it.title);
        let holds_search = |change: &Change| {
            let before = change.tracking.as_ref().and_then(|it| it.before.as_ref());
            json!([title(change), change.write.arguments, before]).to_string().to_lowercase().contains(&search)
        };
        let mut changes = self.0.store.changes(None, CHANGES_SEARCHED)?;
        changes.retain(Change::was_sent_or_queued);
        self.keep_those_of_this_sign_in(&mut changes);
        changes.sort_by_key(|change| (std::cmp::Reverse(change.origin.sheet), change.id));
        let review = |changes: &[Change]| {
            let (first, matching): (_, Vec<_>) = (&changes[0], changes.iter().filter(|it| holds_search(it)).collect());
            (!matching.is_empty()).then(|| {
                json!({
                    "review": first.origin.sheet,
                    "conversation": title(first),
                    "service": first.origin.service,
                    "when": times::local(first.sent_at.unwrap_or(first.proposed_at), "%A %Y-%m-%d %H:%M"),
                    "is_an_undo": first.origin.undoes.is_some(),
                    "replaced": first.origin.replacement.as_ref().map(|it| json!({ "old": it.find, "new": it.replace })),
                    "count": changes.len(),
                    "can_undo": changes.iter().filter(|it| can_undo(it)).count(),
                    "first_changes": matching.into_iter().take(CHANGES_TOLD).map(told).collect::<Vec<_>>(),
                })
            })
        };
        let reviews = changes.chunk_by(|one, other| one.origin.sheet == other.origin.sheet).filter_map(review);
        Ok(answer(json!({ "reviews": reviews.take(REVIEWS_TOLD).collect::<Vec<_>>() }).to_string()))
    }

    pub(super) async fn undo_changes(
        &self,
        call: &ToolCall,
        pending: Pending,
        caller: &Caller,
    ) -> Result<Drawn, String> {
        let wanted: Wanted = request(call)?;
        let mut changes = Vec::new();
        for id in wanted.changes {
            changes.push(self.change(id).map_err(|problem| problem.message)?);
        }
        for sheet in wanted.reviews {
            let all = self.0.store.changes_of_sheet(sheet).map_err(|error| Problem::from(error).message)?;
            changes.extend(all.into_iter().filter(Change::was_sent_or_queued));
        }
        self.keep_those_of_this_sign_in(&mut changes);
        if changes.is_empty() {
            return Err(format!("Name `reviews` or `changes` that {LIST_CHANGES} gave."));
        }
        let reversal = self.0.gate.reverse(changes, pending, caller).await;
        let report = json!({ "left_alone": reversal.remains });
        Ok(Drawn { drafts: reversal.drafts, remarks: reversal.remains, report })
    }
}
