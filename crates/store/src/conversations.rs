use docket_protocol::{Attachment, ConversationId, Entry, EntryBody, Shelf, Timestamp};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::{Deserialize, Serialize};

use crate::column::Word;
use crate::{Result, Setting, Store, StoreError, changes, log, search, settings};

#[derive(Debug, Clone, PartialEq)]
pub struct Conversation {
    pub id: ConversationId,
    pub title: String,
    pub updated_at: Timestamp,
    pub standing: Standing,
    pub shelf: Shelf,
}

/// Where a conversation's turn stood when it was last written down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Idle,
    Running,
    Waiting,
}

const SELECT: &str = "SELECT id, title, updated_at, standing, shelf FROM conversations WHERE NOT discarded";

fn conversation(row: &Row) -> rusqlite::Result<Conversation> {
    Ok(Conversation {
        id: ConversationId(row.get(0)?),
        title: row.get(1)?,
        updated_at: Timestamp(row.get(2)?),
        standing: row.get::<_, Word<_>>(3)?.0,
        shelf: row.get::<_, Word<_>>(4)?.0,
    })
}

pub(crate) fn by_id(db: &Transaction, id: ConversationId) -> Result<Option<Conversation>> {
    Ok(db.prepare_cached(&format!("{SELECT} AND id = ?"))?.query_row([id.0], conversation).optional()?)
}

/// A turn that starts takes its conversation out of the archive.
pub(crate) fn start_running(db: &Transaction, id: ConversationId) -> Result<()> {
    let sql = "UPDATE conversations SET standing = ?, shelf = iif(shelf = 'archived', 'recent', shelf) WHERE id = ?";
    Ok(db.prepare_cached(sql)?.execute(params![Word(Standing::Running), id.0]).map(drop)?)
}

impl Store {
    /// Newest first.
    pub fn conversations(&self) -> Result<Vec<Conversation>> {
        self.transact(|db| {
            let mut select = db.prepare_cached(&format!("{SELECT} ORDER BY updated_at DESC, head DESC"))?;
            Ok(select.query_map([], conversation)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    pub fn conversation(&self, id: ConversationId) -> Result<Conversation> {
        self.transact(|db| by_id(db, id)?.ok_or(StoreError::NoConversation))
    }

    /// Moves the person's text from the draft into the log. With no `id` it starts a conversation called `title`.
    pub fn begin_turn(
        &self,
        id: Option<ConversationId>,
        title: &str,
        text: String,
        attachments: Vec<Attachment>,
    ) -> Result<(ConversationId, Entry)> {
        self.transact(|db| {
            crate::unsent::clear(db, id)?;
            let id = match id {
                Some(id) => id,
                None => {
                    settings::write(db, Setting::NewDraft, "")?;
                    db.execute("INSERT INTO conversations (title, updated_at) VALUES (?, 0)", [title])?;
                    ConversationId(db.last_insert_rowid())
                }
            };
            let entry = log::append(db, id, EntryBody::Message { text, attachments })?;
            db.execute("UPDATE conversations SET draft = '' WHERE id = ?", [id.0])?;
            start_running(db, id)?;
            Ok((id, entry))
        })
    }

    /// A conversation with nothing in it, for a turn that is not typed and so leaves the drafts alone.
    pub fn create_conversation(&self, title: &str) -> Result<ConversationId> {
        self.transact(|db| {
            db.execute("INSERT INTO conversations (title, updated_at) VALUES (?, 0)", [title])?;
            Ok(ConversationId(db.last_insert_rowid()))
        })
    }

    pub fn set_standing(&self, id: ConversationId, standing: Standing) -> Result<()> {
        self.update("UPDATE conversations SET standing = ? WHERE id = ?", params![Word(standing), id.0])
    }

    pub fn rename(&self, id: ConversationId, title: &str) -> Result<()> {
        self.update("UPDATE conversations SET title = ? WHERE id = ?", params![title, id.0])
    }

    pub fn shelve(&self, id: ConversationId, shelf: Shelf) -> Result<()> {
        self.update("UPDATE conversations SET shelf = ? WHERE id = ?", params![Word(shelf), id.0])
    }

    /// One that is discarded can be neither found nor added to.
    pub fn set_discarded(&self, id: ConversationId, discarded: bool) -> Result<()> {
        self.update("UPDATE conversations SET discarded = ? WHERE id = ?", params![discarded, id.0])
    }

    /// Only if it is discarded. Its changes stay on record.
    pub fn delete(&self, id: ConversationId) -> Result<()> {
        self.erase("discarded AND id = ?", [id.0])
    }

    pub fn delete_discarded(&self) -> Result<()> {
        self.erase("discarded", [])
    }

    /// Leaves no word of these conversations in the file, nor of a change that was dropped after its conversation went.
    fn erase(&self, which: &str, values: impl rusqlite::Params) -> Result<()> {
        let any = self.transact(|db| {
            let deleted = db.execute(&format!("DELETE FROM conversations WHERE {which}"), values)?;
            match deleted + changes::blank_abandoned(db)? {
                0 => Ok(false),
                _ => search::erase_deleted(db).map(|()| true),
            }
        })?;
        if any {
            self.empty_journal();
        }
        Ok(())
    }

    pub fn draft(&self, id: Option<ConversationId>) -> Result<String> {
        let Some(id) = id else { return Ok(self.setting(Setting::NewDraft)?.unwrap_or_default()) };
        self.transact(|db| {
            let draft = db.query_row("SELECT draft FROM conversations WHERE id = ?", [id.0], |row| row.get(0));
            draft.optional()?.ok_or(StoreError::NoConversation)
        })
    }

    pub fn save_draft(&self, id: Option<ConversationId>, text: &str) -> Result<()> {
        match id {
            Some(id) => self.update("UPDATE conversations SET draft = ? WHERE id = ?", params![text, id.0]),
            None => self.set_setting(Setting::NewDraft, text),
        }
    }

    fn update(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.transact(|db| match db.prepare_cached(sql)?.execute(values)? {
            0 => Err(StoreError::NoConversation),
            _ => Ok(()),
        })
    }
}
