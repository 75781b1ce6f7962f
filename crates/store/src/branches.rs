//! A conversation's branches. Each starts with a message that has the same parent as an earlier one.

use std::collections::HashSet;

use docket_protocol::{Change, ChangeId, ConversationId, Entry, EntryBody, EntryId, Spot, Write};
use rusqlite::{Transaction, params};

use crate::{Result, Store, changes, conversations, log};

/// The shown branch, from `oldest` on.
fn shown_since(db: &Transaction, id: ConversationId, oldest: EntryId) -> Result<HashSet<EntryId>> {
    let mut select = db.prepare_cached(
        "WITH RECURSIVE shown (id) AS (
             SELECT head FROM conversations WHERE id = ?1 AND head >= ?2
             UNION ALL SELECT parent FROM entries JOIN shown USING (id) WHERE parent >= ?2 AND parent < entries.id)
         SELECT id FROM shown",
    )?;
    Ok(select.query_map([id.0, oldest.0], |row| row.get(0).map(EntryId))?.collect::<rusqlite::Result<_>>()?)
}

fn set_head(db: &Transaction, id: ConversationId, head: Option<EntryId>) -> Result<()> {
    Ok(db.execute("UPDATE conversations SET head = ? WHERE id = ?", params![head.map(|it| it.0), id.0]).map(drop)?)
}

impl Store {
    /// The entries that follow `parent`, oldest first.
    pub fn children(&self, id: ConversationId, parent: Option<EntryId>) -> Result<Vec<EntryId>> {
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT id FROM entries INDEXED BY entries_by_parent WHERE conversation = ? AND parent IS ? ORDER BY id",
            )?;
            let rows = select.query_map(params![id.0, parent.map(|it| it.0)], |row| row.get(0).map(EntryId))?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Starts a turn on a new branch, with `message` in the place of an earlier one. The draft stays.
    pub fn fork(&self, id: ConversationId, in_place_of: &Entry, message: EntryBody) -> Result<()> {
        self.transact(|db| {
            set_head(db, id, in_place_of.parent)?;
            log::append(db, id, message)?;
            conversations::start_running(db, id)
        })
    }

    /// Of the branches that hold this entry, shows the one that was written to last.
    pub fn show_branch(&self, Spot { conversation, entry, .. }: Spot) -> Result<()> {
        self.transact(|db| {
            let sql = "WITH RECURSIVE later (id) AS (
                           VALUES (?2)
                           UNION ALL SELECT entries.id FROM later CROSS JOIN entries INDEXED BY entries_by_parent
                           WHERE conversation = ?1 AND parent = later.id AND entries.id > later.id)
                       SELECT max(id) FROM later";
            set_head(db, conversation, Some(EntryId(db.query_row(sql, [conversation.0, entry.0], |row| row.get(0))?)))
        })
    }

    /// Those of these entries that the conversation has, with one walk along its branch for all.
    pub fn locate(&self, conversation: ConversationId, entries: &[EntryId]) -> Result<Vec<Spot>> {
        let Some(&oldest) = entries.iter().min() else { return Ok(Vec::new()) };
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT 1 FROM entries JOIN conversations ON conversations.id = conversation
                 WHERE entries.id = ? AND conversation = ? AND NOT discarded",
            )?;
            let (shown, mut spots) = (shown_since(db, conversation, oldest)?, Vec::new());
            for &entry in entries {
                if select.exists([entry.0, conversation.0])? {
                    spots.push(Spot { conversation, entry, on_other_branch: !shown.contains(&entry) });
                }
            }
            Ok(spots)
        })
    }

    /// The changes by this write's tool that went out, or are going to, from turns that are no longer shown.
    pub fn left_behind(&self, id: ConversationId, write: &Write) -> Result<Vec<Change>> {
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT id, origin ->> 'sheet' FROM changes WHERE conversation = ? AND connection = ? AND tool = ?
                     AND state IN ('queued', 'sending', 'verified', 'sent', 'mismatch', 'unknown')",
            )?;
            let sent = select.query_map(params![id.0, write.connection, write.tool], |row| {
                Ok((ChangeId(row.get(0)?), EntryId(row.get(1)?)))
            })?;
            let sent: Vec<_> = sent.collect::<rusqlite::Result<_>>()?;
            let Some(oldest) = sent.iter().map(|(_, sheet)| *sheet).min() else { return Ok(Vec::new()) };
            let shown = shown_since(db, id, oldest)?;
            let left = sent.into_iter().filter(|(_, sheet)| !shown.contains(sheet));
            left.filter_map(|(change, _)| changes::by_id(db, change).transpose()).collect()
        })
    }
}
