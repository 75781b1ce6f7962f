//! Saved records: reading and editing them with no model, and as far as it can be, with no signal.

use std::collections::HashMap;

use docket_documents::{argument_fields, web_address};
use docket_gate::record::{Editor, Pending, Unread, WEAK_SIGNAL, fields, same_value, snapshot};
use docket_mcp::Connection;
use docket_protocol::*;
use docket_store::{Reading, SavedRecord};
use serde_json::Value;
use tokio::time::timeout;

use crate::field::cards;
use crate::forms::{edit_form, refusal};
use crate::turn::Step;
use crate::{Engine, change_view, wording};

fn summary(SavedRecord { id, reading, pinned }: &SavedRecord, editor: &Editor, pending: &Pending) -> RecordSummary {
    let seen = snapshot(&editor.recipe, &Arguments::new(), &reading.record, reading.at);
    let ahead = expected(reading, editor, pending);
    let action = |it: &Action| RecordAction { label: it.label.clone(), takes_note: it.append.is_some() };
    RecordSummary {
        id: *id,
        connection: reading.connection.clone(),
        service: editor.listed.connection.title(),
        name: seen.name.clone().unwrap_or_else(|| change_view::described(None, &reading.key)),
        facts: change_view::facts(&editor.recipe, Some(&seen), &reading.key),
        card: cards::facts(&editor.recipe, &ahead),
        link: seen.link.as_deref().and_then(web_address),
        actions: cards::actions(editor, &ahead).into_iter().map(action).collect(),
        as_of: reading.at,
        pinned: *pinned,
        waiting: pending.touches(&reading.identity),
    }
}

fn expected(Reading { connection, key, record, .. }: &Reading, editor: &Editor, pending: &Pending) -> Value {
    pending.laid_over(connection, &editor.recipe, key, record.clone())
}

impl Engine {
    /// `None` once it has another address or sign-in than the one that its records were read under.
    pub(crate) fn service_of_records(&self, name: &str) -> Result<Option<Connection>, Problem> {
        let both = self.0.gate.known(name).zip(self.0.store.service(name)?);
        let same = both.filter(|(now, then)| (&now.destination, &now.account) == (&then.destination, &then.account));
        Ok(same.map(|(now, _)| now))
    }

    pub(crate) fn saved(&self, id: RecordId) -> Result<(SavedRecord, Connection), Problem> {
        let saved = self.0.store.record(id)?.ok_or_else(wording::no_such_record)?;
        let connection = self.service_of_records(&saved.reading.connection)?.ok_or_else(wording::no_such_record)?;
        Ok((saved, connection))
    }

    /// The review of the values that `choose` gives, with its words for the request. It is shown the record as that will
    /// be once the outbox has gone out, and its name.
    pub(crate) fn record_step(
        &self,
        record: RecordId,
        choose: impl FnOnce(&Editor, &Value, &str) -> Result<(String, Arguments), Problem>,
    ) -> Result<Step, Problem> {
        let ((saved, connection), pending) = (self.saved(record)?, self.0.gate.pending()?);
        let editor = Editor::of_read(&connection, &saved.reading.read).ok_or_else(wording::no_such_record)?;
        let record = expected(&saved.reading, &editor, &pending);
        let (request, values) = choose(&editor, &record, &summary(&saved, &editor, &pending).name)?;
        let key = editor.recipe.key.iter();
        let which = key.filter_map(|(read, write)| Some((write.clone(), saved.reading.key.get(read)?.clone())));
        let which: Arguments = which.collect();
        let draft = editor.draft(which.clone(), values.clone(), (&record, saved.reading.at));
        let draft = draft.map_err(|why| refusal(Some(&editor.listed), &editor.arguments(which, values), &why))?;
        Ok(Step { request, drafts: vec![draft], remarks: Vec::new() })
    }
}

impl RecordCommands for Engine {
    async fn list_records(&self) -> Result<Vec<RecordSummary>, Problem> {
        let mut connections = Vec::new();
        for connection in self.0.connections.all() {
            connections.extend(self.service_of_records(&connection.config.name)?);
        }
        let editors = connections.iter().flat_map(Editor::all);
        let editors: HashMap<_, _> =
            editors.map(|it| ((it.listed.connection.config.name.clone(), it.recipe.read.clone()), it)).collect();
        let pending = self.0.gate.pending()?;
        let summary = |saved: SavedRecord| {
            let editor = editors.get(&(saved.reading.connection.clone(), saved.reading.read.clone()))?;
            Some(summary(&saved, editor, &pending))
        };
        Ok(self.0.store.records()?.into_iter().filter_map(summary).collect())
    }

    async fn open_record(&self, record: RecordId) -> Result<RecordDetail, Problem> {
        let ((saved, connection), pending) = (self.saved(record)?, self.0.gate.pending()?);
        let editor = Editor::of_read(&connection, &saved.reading.read).ok_or_else(wording::no_such_record)?;
        Ok(RecordDetail {
            summary: summary(&saved, &editor, &pending),
            fields: fields(&editor.recipe, &saved.reading.record).map(argument_fields).unwrap_or_default(),
            form: edit_form(&editor, &expected(&saved.reading, &editor, &pending)),
        })
    }

    async fn refresh_record(&self, record: RecordId) -> Result<RecordDetail, Problem> {
        let ((SavedRecord { reading, .. }, connection), caller) = (self.saved(record)?, self.background_caller());
        let read = timeout(WEAK_SIGNAL, self.0.gate.fetch(&connection, &reading.read, &reading.key, &caller)).await;
        read.unwrap_or(Err(Unread::Unanswered)).map_err(|it| wording::record_unread(&connection.title(), &it.why()))?;
        self.open_record(record).await
    }

    async fn pin_record(&self, record: RecordId, pinned: bool) -> Result<(), Problem> {
        Ok(self.0.store.pin_record(record, pinned)?)
    }

    async fn edit_record(&self, record: RecordId, mut values: Arguments) -> Result<ConversationId, Problem> {
        let step = self.record_step(record, |editor, record, name| {
            let form = edit_form(editor, record);
            values.retain(|name, value| {
                let Some(field) = form.iter().find(|field| field.name == *name) else { return false };
                !same_value(value, field.default.as_ref().unwrap_or(&Value::Null))
            });
            if values.is_empty() { Err(wording::nothing_edited()) } else { Ok((wording::edit_request(name), values)) }
        })?;
        self.draw_up(None, step).await
    }
}
