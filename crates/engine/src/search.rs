//! Searching all that a workspace has stored.

use std::collections::HashMap;

use docket_documents::{Query, index_words, without_markdown, without_tags};
use docket_protocol::*;
use docket_store::{Kind, Searchable, Store, StoreError};
use serde_json::Value;

use crate::{Engine, wording};

const LONGEST_QUERY: usize = 500;
const MOST_HITS: [(Kind, usize); 4] = [(Kind::Title, 8), (Kind::Entry, 30), (Kind::Change, 10), (Kind::Record, 10)];

fn add_values(value: &Value, to: &mut Vec<String>) {
    match value {
        Value::String(text) => to.push(without_tags(text)),
        Value::Number(number) => to.push(number.to_string()),
        Value::Array(values) => values.iter().for_each(|value| add_values(value, to)),
        Value::Object(values) => values.values().for_each(|value| add_values(value, to)),
        Value::Null | Value::Bool(_) => {}
    }
}

/// What can be found of a thing, with what makes the best snippet first.
fn texts(thing: &Searchable) -> Vec<String> {
    let mut texts = Vec::new();
    match thing {
        Searchable::Title(conversation) => texts.push(conversation.title.clone()),
        Searchable::Entry(_, entry) => match &entry.body {
            EntryBody::Message { text, attachments } => {
                texts.push(text.clone());
                for attachment in attachments {
                    texts.push(attachment.name.clone());
                    if let AttachmentBody::Text { text, .. } = &attachment.body {
                        texts.push(text.clone());
                    }
                }
            }
            EntryBody::Answer(answer) => texts.push(without_markdown(&answer.text)),
            EntryBody::Call { .. } | EntryBody::Notice { .. } => {}
        },
        Searchable::Change(change) => {
            let seen = || change.tracking.iter().flat_map(|it| it.before.iter().chain(&it.after));
            let values = change
                .write
                .arguments
                .values()
                .chain(seen().flat_map(|it| it.values.values().chain(it.shown.values())));
            values.for_each(|value| add_values(value, &mut texts));
            texts.extend(seen().filter_map(|it| it.name.clone()));
            texts.extend([change.origin.title.clone(), change.origin.service.clone()]);
        }
        Searchable::Record(saved) => add_values(&saved.reading.record, &mut texts),
    }
    texts
}

fn place_of(thing: &Searchable) -> Option<(ConversationId, EntryId)> {
    match thing {
        Searchable::Entry(conversation, entry) => Some((*conversation, entry.id)),
        Searchable::Change(change) => Some((change.conversation?, change.origin.sheet)),
        Searchable::Title(_) | Searchable::Record(_) => None,
    }
}

/// `records` are those that the Records screen lists.
fn find(store: &Store, query: &Query, records: &[RecordSummary]) -> Result<Findings, StoreError> {
    store.update_index(|thing| index_words(&texts(thing)))?;
    let (mut found, mut more) = (Vec::new(), false);
    for (kind, most) in MOST_HITS.into_iter().filter(|_| !query.phrases.is_empty()) {
        let matching = store.matching(kind, &query.phrases, most + 1)?;
        more |= matching.len() > most;
        found.extend(matching.into_iter().take(most));
    }

    let mut places: HashMap<ConversationId, Vec<EntryId>> = HashMap::new();
    for (conversation, entry) in found.iter().filter_map(place_of) {
        places.entry(conversation).or_default().push(entry);
    }
    let mut spots = HashMap::new();
    for (conversation, entries) in places {
        spots.extend(store.locate(conversation, &entries)?.into_iter().map(|it| ((conversation, it.entry), it)));
    }

    let hit = |thing: &Searchable| {
        let spot = place_of(thing).and_then(|place| spots.get(&place)).copied();
        let (target, title, at) = match thing {
            Searchable::Title(it) => (HitTarget::Conversation { conversation: it.id }, it.title.clone(), it.updated_at),
            Searchable::Entry(conversation, entry) => {
                (HitTarget::Message { spot: spot? }, store.conversation(*conversation).ok()?.title, entry.at)
            }
            Searchable::Change(change) => {
                let mut seen = change.tracking.iter().flat_map(|it| it.before.iter().chain(&it.after));
                let name = seen.find_map(|it| it.name.as_ref()).unwrap_or(&change.origin.title);
                (HitTarget::Change { spot }, name.clone(), change.sent_at.unwrap_or(change.proposed_at))
            }
            Searchable::Record(saved) => {
                let listed = records.iter().find(|it| it.id == saved.id)?;
                (HitTarget::Record { record: saved.id }, listed.name.clone(), listed.as_of)
            }
        };
        Some(Hit { target, title, snippet: query.snippet(&texts(thing)), at })
    };
    Ok(Findings { hits: found.iter().filter_map(hit).collect(), more })
}

impl SearchCommands for Engine {
    async fn search(&self, query: String) -> Result<Findings, Problem> {
        if query.chars().nth(LONGEST_QUERY).is_some() {
            return Err(wording::query_too_long(LONGEST_QUERY));
        }
        let (store, records) = (self.0.store.clone(), self.list_records().await?);
        let finding = tokio::task::spawn_blocking(move || find(&store, &Query::new(&query), &records));
        Ok(finding.await.expect("a search does not panic")?)
    }
}
