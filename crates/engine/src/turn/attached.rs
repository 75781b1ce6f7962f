//! Docket uploads no attachment. A change that was asked for with a file says so, or the person would take it as sent.

use docket_protocol::{AttachmentBody, Change, EntryBody, RecipeKind, Tracking};
use docket_store::Log;

/// The model may ask a question or two about a file before it proposes anything.
const MESSAGES_BACK: usize = 3;

#[derive(Default)]
pub(super) struct Attached {
    names: Vec<String>,
    has_photo: bool,
}

impl Attached {
    /// Documents alone are the source of a new record's text, and nobody expects them to go with it.
    pub fn not_uploaded(&self, tracking: Option<&Tracking>) -> Vec<String> {
        let are_sources = !self.has_photo && tracking.is_some_and(|it| it.recipe.kind == RecipeKind::Create);
        if are_sources { Vec::new() } else { self.names.clone() }
    }
}

/// The files of the latest messages, back to an earlier turn in which a change left.
pub(super) fn at_hand(log: &Log) -> Attached {
    let (mut attached, mut messages) = (Attached::default(), 0);
    for entry in log.entries().iter().rev() {
        match &entry.body {
            _ if messages == MESSAGES_BACK => break,
            EntryBody::Call { call, .. }
                if messages > 0 && log.change(call).is_some_and(Change::was_sent_or_queued) =>
            {
                break;
            }
            EntryBody::Message { attachments, .. } => {
                attached.has_photo |= attachments.iter().any(|it| matches!(it.body, AttachmentBody::Picture(_)));
                attached.names.splice(..0, attachments.iter().map(|it| it.name.clone()));
                messages += 1;
            }
            _ => {}
        }
    }
    attached
}
