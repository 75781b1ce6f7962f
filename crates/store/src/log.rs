use std::collections::HashMap;

use docket_protocol::{Answer, Change, ChangeId, ConversationId, Entry, EntryBody, EntryId, Fate, Timestamp};
use rusqlite::{OptionalExtension, Row, Transaction, params};

use crate::column::Json;
use crate::{Result, Store, StoreError, changes};

/// The branch of a conversation that is shown, oldest first, with the changes that it points to.
#[derive(Debug, Clone, Default)]
pub struct Log {
    entries: Vec<Entry>,
    changes: HashMap<ChangeId, Change>,
    /// For each call, where the latest entry about it is.
    fates: HashMap<String, usize>,
}

impl Log {
    pub fn new(entries: Vec<Entry>, changes: Vec<Change>) -> Self {
        let mut log = Self { changes: changes.into_iter().map(|it| (it.id, it)).collect(), ..Self::default() };
        log.extend(entries);
        log
    }

    fn extend(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            if let EntryBody::Call { call, .. } = &entry.body {
                self.fates.insert(call.clone(), self.entries.len());
            }
            self.entries.push(entry);
        }
    }

    /// Any of them may have moved on, however old its entry. Only those that rest where they did are not read again.
    fn read_changes(&mut self, db: &Transaction) -> Result<()> {
        let mut held = std::mem::take(&mut self.changes);
        for entry in &self.entries {
            if let EntryBody::Call { fate: Fate::Proposed { change }, .. } = entry.body {
                let now = match held.remove(&change) {
                    Some(held) if changes::rests(db, &held)? => Some(held),
                    _ => changes::by_id(db, change)?,
                };
                self.changes.extend(now.map(|it| (change, it)));
            }
        }
        Ok(())
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn answers(&self) -> impl DoubleEndedIterator<Item = (&Entry, &Answer)> {
        self.entries.iter().filter_map(|entry| match &entry.body {
            EntryBody::Answer(answer) => Some((entry, answer)),
            _ => None,
        })
    }

    /// What became of a call, and when. `None` while it runs.
    pub fn fate(&self, call: &str) -> Option<(&Fate, Timestamp)> {
        let entry = &self.entries[*self.fates.get(call)?];
        match &entry.body {
            EntryBody::Call { fate, .. } => Some((fate, entry.at)),
            _ => None,
        }
    }

    /// The change that a call proposed, if it is a write.
    pub fn change(&self, call: &str) -> Option<&Change> {
        match self.fate(call)? {
            (Fate::Proposed { change }, _) => self.changes.get(change),
            _ => None,
        }
    }
}

impl Store {
    pub fn log(&self, id: ConversationId) -> Result<Log> {
        self.log_back_to(id, None, |_| false)
    }

    /// From the person's last message on.
    pub fn last_turn(&self, id: ConversationId) -> Result<Log> {
        self.log_back_to(id, None, |entry| matches!(entry.body, EntryBody::Message { .. }))
    }

    /// The stretch of a branch that ends at `end`, or else at the latest entry. It is read backwards, up to and with
    /// the entry that `is_start`.
    pub fn log_back_to(
        &self,
        id: ConversationId,
        end: Option<EntryId>,
        is_start: impl FnMut(&Entry) -> bool,
    ) -> Result<Log> {
        self.transact(|db| {
            let mut log = Log::new(stretch(db, id, end, is_start)?, Vec::new());
            log.read_changes(db)?;
            Ok(log)
        })
    }

    /// Brings a log up to date. Of what it holds, only the last answer can have been edited, so nothing before that
    /// is read again unless another branch is shown now.
    pub fn catch_up(&self, id: ConversationId, log: &mut Log) -> Result<()> {
        let last_answer = log.answers().next_back().map(|(entry, _)| entry.id);
        self.transact(|db| {
            let fresh = stretch(db, id, None, |entry| Some(entry.id) == last_answer)?;
            let shared = fresh.first().and_then(|first| first.parent);
            log.entries.truncate(log.entries.partition_point(|it| Some(it.id) <= shared));
            log.fates.retain(|_, place| *place < log.entries.len());
            log.extend(fresh);
            log.read_changes(db)
        })
    }

    /// Those that were sent or queued on the conversation's other branches than the whole one in `log`. Oldest first.
    pub fn changes_elsewhere(&self, id: ConversationId, log: &Log) -> Result<Vec<Change>> {
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT id FROM changes WHERE conversation = ? AND coalesce(sent_at, queued_at) IS NOT NULL ORDER BY id",
            )?;
            let all: Vec<_> = select.query_map([id.0], |row| row.get(0).map(ChangeId))?.collect::<rusqlite::Result<_>>()?;
            let elsewhere = all.into_iter().filter(|change| !log.changes.contains_key(change));
            elsewhere.filter_map(|change| changes::by_id(db, change).transpose()).collect()
        })
    }

    /// The entries of all its branches together, in the order in which they were written, and the last one shown.
    pub fn all_branches(&self, id: ConversationId) -> Result<(Log, Option<EntryId>)> {
        self.transact(|db| {
            let mut select =
                db.prepare("SELECT id, parent, at, body FROM entries WHERE conversation = ? ORDER BY id")?;
            let mut log = Log::new(select.query_map([id.0], entry)?.collect::<rusqlite::Result<_>>()?, Vec::new());
            log.read_changes(db)?;
            Ok((log, head(db, id)?))
        })
    }

    /// The latest entry about a call, on whichever branch.
    pub fn last_word_on(&self, id: ConversationId, call: &str) -> Result<Option<EntryId>> {
        self.transact(|db| {
            let mut select = db.prepare_cached("SELECT max(id) FROM entries WHERE conversation = ? AND call = ?")?;
            Ok(select.query_row(params![id.0, call], |row| row.get::<_, Option<i64>>(0))?.map(EntryId))
        })
    }

    pub fn append(&self, id: ConversationId, body: EntryBody) -> Result<Entry> {
        self.transact(|db| append(db, id, body))
    }

    /// The one edit that the log allows: an answer grows while it streams, and by the writes that Docket draws up.
    pub fn update_answer(&self, entry: EntryId, answer: Answer) -> Result<()> {
        self.transact(|db| update_answer(db, entry, answer))
    }
}

/// From the columns `id, parent, at, body`.
pub(crate) fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let parent = row.get::<_, Option<i64>>(1)?.map(EntryId);
    Ok(Entry { id: EntryId(row.get(0)?), parent, at: Timestamp(row.get(2)?), body: row.get::<_, Json<_>>(3)?.0 })
}

fn stretch(
    db: &Transaction,
    id: ConversationId,
    end: Option<EntryId>,
    mut is_start: impl FnMut(&Entry) -> bool,
) -> Result<Vec<Entry>> {
    let mut select = db.prepare_cached("SELECT id, parent, at, body FROM entries WHERE id = ? AND conversation = ?")?;
    let mut entries = Vec::new();
    let mut next = end.or(head(db, id)?);
    while let Some(own) = next {
        let entry = match select.query_row([own.0, id.0], entry) {
            // The caller may name an entry that never was. The file itself may not.
            Err(rusqlite::Error::QueryReturnedNoRows) if end != Some(own) => return Err(StoreError::MissingEntry(own)),
            found => found?,
        };
        // A damaged file must not lead in a circle.
        next = entry.parent.filter(|parent| *parent < own && !is_start(&entry));
        entries.push(entry);
    }
    entries.reverse();
    Ok(entries)
}

pub(crate) fn head(db: &Transaction, id: ConversationId) -> Result<Option<EntryId>> {
    let mut select = db.prepare_cached("SELECT head FROM conversations WHERE id = ? AND NOT discarded")?;
    let head: Option<Option<i64>> = select.query_row([id.0], |row| row.get(0)).optional()?;
    Ok(head.ok_or(StoreError::NoConversation)?.map(EntryId))
}

pub(crate) fn update_answer(db: &Transaction, entry: EntryId, answer: Answer) -> Result<()> {
    let mut update = db.prepare_cached("UPDATE entries SET body = ? WHERE id = ?")?;
    update.execute(params![Json(EntryBody::Answer(answer)), entry.0])?;
    Ok(())
}

pub(crate) fn append(db: &Transaction, id: ConversationId, body: EntryBody) -> Result<Entry> {
    let parent = head(db, id)?;
    let at = Timestamp::now();
    let call = if let EntryBody::Call { call, .. } = &body { Some(call) } else { None };
    let entry = db
        .prepare_cached("INSERT INTO entries (conversation, parent, at, body, call) VALUES (?, ?, ?, ?, ?)")?
        .insert(params![id.0, parent.map(|it| it.0), at.0, Json(&body), call])?;
    db.prepare_cached("UPDATE conversations SET head = ?, updated_at = ? WHERE id = ?")?
        .execute([entry, at.0, id.0])?;
    Ok(Entry { id: EntryId(entry), parent, at, body })
}
