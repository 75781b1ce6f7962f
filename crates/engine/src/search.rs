//! Searching all that a workspace has stored.

use std::collections::HashMap;

use docket_documents::{Query, index_words, searchable_result, searchable_values, without_markdown};
use docket_gate::record::record_name;
use docket_protocol::*;
use docket_store::{Kind, Log, Searchable, Store, StoreError};
use serde_json::json;

use crate::{Engine, wording};

const LONGEST_QUERY: usize = 500;
const MOST_HITS: [(Kind, usize); 5] =
    [(Kind::Title, 8), (Kind::Entry, 30), (Kind::Change, 10), (Kind::Record, 10), (Kind::Call, 10)];

/// What can be found of a thing, with what makes the best snippet first.
fn texts(store: &Store, thing: &Searchable) -> Vec<String> {
    let mut texts = Vec::new();
    match thing {
        Searchable::Title(conversation) => texts.push(conversation.title.clone()),
        Searchable::Entry(conversation, entry) => match &entry.body {
            EntryBody::Message { text, attachments } => {
                texts.push(text.clone());
                for attachment in attachments {
                    texts.push(attachment.name.clone());
                    if let AttachmentBody::Text { text, .. } = &attachment.body {
                        texts.push(text.clone());
                    }
                }
            }
            EntryBody::Answer(answer) => {
                texts.push(without_markdown(&answer.text));
                for call in answer.remote_calls.iter().flatten() {
                    let content = vec![Content::Text { text: call.result.clone() }];
                    texts.push(searchable_result(&ToolOutput { content, ..ToolOutput::default() }));
                }
            }
            EntryBody::Call { call, fate: Fate::Answered { output, .. } } => {
                let step = step_of(store, *conversation, entry.id, call);
                match step
                    .as_ref()
                    .and_then(|step| step.answers().flat_map(|(_, it)| &it.calls).find(|it| it.id == *call))
                {
                    // What Docket's own tools answer is written for the model.
                    Some(call) if call.target.is_none() => texts.extend(table_in(output)),
                    _ => texts.push(searchable_result(output)),
                }
            }
            EntryBody::Call { .. } | EntryBody::Notice { .. } => {}
        },
        Searchable::Change(change) => {
            let seen = || change.tracking.iter().flat_map(|it| it.before.iter().chain(&it.after));
            let values = change
                .write
                .arguments
                .values()
                .chain(seen().flat_map(|it| it.values.values().chain(it.shown.values())));
            texts.extend(values.flat_map(searchable_values));
            texts.extend(seen().filter_map(|it| it.name.clone()));
            texts.extend([change.origin.title.clone(), change.origin.service.clone()]);
            texts.extend(change.output.iter().map(searchable_result));
        }
        Searchable::Record(saved) => texts.extend(searchable_values(&saved.reading.record)),
    }
    texts
}

/// The title and the cells, if a built-in tool made a table.
fn table_in(output: &ToolOutput) -> Option<String> {
    let table = output.structured.as_ref()?;
    let structured = Some(json!({ "table": [table.get("title")?, table.get("rows")?] }));
    Some(searchable_result(&ToolOutput { structured, ..ToolOutput::default() }))
}

/// From the answer that made `call` to `entry`.
fn step_of(store: &Store, conversation: ConversationId, entry: EntryId, call: &str) -> Option<Log> {
    let made_it = |it: &Entry| matches!(&it.body, EntryBody::Answer(answer) if answer.has_call(call));
    store.log_back_to(conversation, Some(entry), made_it).ok()
}

/// Where a conversation shows it. A result is shown at the answer that asked for it.
fn place_of(store: &Store, thing: &Searchable) -> Option<(ConversationId, EntryId)> {
    match thing {
        Searchable::Entry(conversation, entry) => {
            let EntryBody::Call { call, .. } = &entry.body else { return Some((*conversation, entry.id)) };
            let step = step_of(store, *conversation, entry.id, call)?;
            Some((*conversation, step.entries().first()?.id))
        }
        Searchable::Change(change) => Some((change.conversation?, change.origin.sheet)),
        Searchable::Title(_) | Searchable::Record(_) => None,
    }
}

/// `records` are those that the Records screen lists.
fn find(store: &Store, query: &Query, records: &[RecordSummary]) -> Result<Findings, StoreError> {
    store.update_index(|thing| index_words(&texts(store, thing)))?;
    let (mut found, mut more) = (Vec::new(), false);
    for (kind, most) in MOST_HITS.into_iter().filter(|_| !query.phrases.is_empty()) {
        let matching = store.matching(kind, &query.phrases, most + 1)?;
        more |= matching.len() > most;
        found.extend(matching.into_iter().take(most));
    }

    let places: Vec<_> = found.iter().map(|thing| place_of(store, thing)).collect();
    let mut by_conversation: HashMap<ConversationId, Vec<EntryId>> = HashMap::new();
    for &(conversation, entry) in places.iter().flatten() {
        by_conversation.entry(conversation).or_default().push(entry);
    }
    let mut spots = HashMap::new();
    for (conversation, entries) in by_conversation {
        spots.extend(store.locate(conversation, &entries)?.into_iter().map(|it| ((conversation, it.entry), it)));
    }

    let hit = |(thing, place): (&Searchable, Option<(ConversationId, EntryId)>)| {
        let spot = place.and_then(|place| spots.get(&place)).copied();
        let (target, title, at) = match thing {
            Searchable::Title(it) => (HitTarget::Conversation { conversation: it.id }, it.title.clone(), it.updated_at),
            Searchable::Entry(conversation, entry) => {
                let target = match entry.body {
                    EntryBody::Call { .. } => HitTarget::Result { spot: spot? },
                    _ => HitTarget::Message { spot: spot? },
                };
                (target, store.conversation(*conversation).ok()?.title, entry.at)
            }
            Searchable::Change(change) => (
                HitTarget::Change { spot },
                record_name(change).to_owned(),
                change.sent_at.unwrap_or(change.proposed_at),
            ),
            Searchable::Record(saved) => {
                let listed = records.iter().find(|it| it.id == saved.id)?;
                (HitTarget::Record { record: saved.id }, listed.name.clone(), listed.as_of)
            }
        };
        Some(Hit { target, title, snippet: query.snippet(&texts(store, thing)), at })
    };
    Ok(Findings { hits: found.iter().zip(places).filter_map(hit).collect(), more })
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
