//! Docket uploads no attachment. A change that was asked for with a photo says so, or the person would take it as sent.

use docket_protocol::{AttachmentBody, Change, EntryBody};
use docket_store::Log;

/// The model may ask a question or two about a photo before it proposes anything.
const MESSAGES_BACK: usize = 3;

/// The names of the photos in the latest messages, back to an earlier turn in which a change left.
pub(super) fn at_hand(log: &Log) -> Vec<String> {
    let (mut names, mut messages) = (Vec::new(), 0);
    for entry in log.entries().iter().rev() {
        match &entry.body {
            _ if messages == MESSAGES_BACK => break,
            EntryBody::Call { call, .. }
                if messages > 0 && log.change(call).is_some_and(Change::was_sent_or_queued) =>
            {
                break;
            }
            EntryBody::Message { attachments, .. } => {
                let photos = attachments.iter().filter(|it| matches!(it.body, AttachmentBody::Picture(_)));
                names.splice(..0, photos.map(|it| it.name.clone()));
                messages += 1;
            }
            _ => {}
        }
    }
    names
}
