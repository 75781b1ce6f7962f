//! The part of a long result or attachment that the model gets, and the name by which it asks for the rest.

use docket_protocol::{AttachmentBody, Entry, EntryBody};
use docket_store::Log;

use super::results::with_parts;
use super::{Budget, size};

pub(crate) const READ_MORE: &str = "read_more";
/// Starts every note that stands where a text was cut.
pub(crate) const CUT_MARK: &str = "[Cut by Docket";
/// Of the window, for all results of one step or all attachments of one message.
const TOGETHER_PERCENT: u64 = 40;
const SMALLEST_SLICE: usize = 200;

/// Cuts texts that reach the model together. Later steps change no slice, so the provider's cache holds.
pub(super) struct Slicer {
    budget: Budget,
    bytes: usize,
    pub has_cut: bool,
}

impl Slicer {
    pub fn new(lengths: impl Iterator<Item = usize>, budget: Budget) -> Self {
        let share = size::fair_share(lengths.map(|it| it.min(budget.slice())), budget.bytes(TOGETHER_PERCENT));
        Self { budget, bytes: share.min(budget.slice()).max(SMALLEST_SLICE), has_cut: false }
    }

    pub fn slice(&mut self, text: &str, source: &str) -> String {
        let kept = first_characters(size::start_of(text, self.bytes), self.budget.result_characters);
        self.has_cut |= kept.len() < text.len();
        with_note(kept, text, Some(source).filter(|_| self.budget.reads_on))
    }
}

/// For a text whose rest cannot be asked for.
pub(super) fn cut(text: &str, bytes: usize) -> String {
    with_note(size::start_of(text, bytes), text, None)
}

fn first_characters(text: &str, most: usize) -> &str {
    if text.len() <= most { text } else { text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end]) }
}

fn with_note(kept: &str, whole: &str, source: Option<&str>) -> String {
    if kept.len() == whole.len() {
        return whole.to_owned();
    }
    let (given, all) = (kept.chars().count(), whole.chars().count());
    let rest = match source {
        Some(source) => format!("{READ_MORE} reads on or filters, with source {source:?}."),
        None => "The person can see all of it.".to_owned(),
    };
    format!("{kept}\n{CUT_MARK} after {given} of {all} characters. {rest} Never write back a value that is cut.]")
}

pub(super) fn attachment_source(message: &Entry, place: usize) -> String {
    format!("attachment-{}-{}", message.id, place + 1)
}

/// The source, name and text of each text that is attached to this entry.
pub(super) fn attached_texts(entry: &Entry) -> impl Iterator<Item = (String, &str, &str)> {
    let attachments = match &entry.body {
        EntryBody::Message { attachments, .. } => attachments.as_slice(),
        _ => &[],
    };
    attachments.iter().enumerate().filter_map(|(place, attachment)| match &attachment.body {
        AttachmentBody::Text { text, .. } => Some((attachment_source(entry, place), &*attachment.name, &**text)),
        _ => None,
    })
}

/// What a slice is the start of. It is worded as for the history, so it holds nothing that the model may not see.
pub(crate) fn whole_text(log: &Log, source: &str) -> Option<String> {
    let result = log.answers().rev().find_map(|(_, answer)| {
        let call = answer.calls.iter().find(|call| call.id == source && call.part_of.is_none())?;
        Some(with_parts(log, answer, call))
    });
    result.or_else(|| Some(log.entries().iter().flat_map(attached_texts).find(|it| it.0 == source)?.2.to_owned()))
}
