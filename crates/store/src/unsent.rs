//! The attachments of messages that are still being written.

use docket_protocol::{Attachment, ConversationId, Timestamp};
use rusqlite::{OptionalExtension, Transaction, params};

use crate::column::Json;
use crate::{Result, Store};

impl Store {
    pub fn unsent_attachments(&self, id: Option<ConversationId>) -> Result<Vec<Attachment>> {
        self.transact(|db| {
            let sql = "SELECT attachments FROM unsent_attachments WHERE conversation IS ?";
            let found = db.query_row(sql, [id.map(|id| id.0)], |row| row.get::<_, Json<Vec<Attachment>>>(0));
            Ok(found.optional()?.map(|json| json.0).unwrap_or_default())
        })
    }

    pub fn save_unsent_attachments(&self, id: Option<ConversationId>, attachments: &[Attachment]) -> Result<()> {
        self.transact(|db| {
            clear(db, id)?;
            if !attachments.is_empty() {
                db.execute(
                    "INSERT INTO unsent_attachments (conversation, at, attachments) VALUES (?, ?, ?)",
                    params![id.map(|id| id.0), Timestamp::now().0, Json(attachments)],
                )?;
            }
            Ok(())
        })
    }
}

pub(crate) fn clear(db: &Transaction, id: Option<ConversationId>) -> Result<()> {
    db.execute("DELETE FROM unsent_attachments WHERE conversation IS ?", [id.map(|id| id.0)])?;
    Ok(())
}
