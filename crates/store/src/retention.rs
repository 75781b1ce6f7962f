//! Deleting what is older than the policy allows, and nothing that still waits for something.

use docket_protocol::{ConversationId, Timestamp};

use crate::{Result, Store, search};

/// How long a copy from before a restore, a migration or a repair stays. It holds what the person has deleted since.
pub const COPIES_KEPT_DAYS: u64 = 14;

const NOT_SENT: &str = "state IN ('proposed', 'approved', 'queued', 'stale', 'sending')";

/// What has expired before `?1`, each as the end of a query. Conversations come first, which frees their changes.
fn expired() -> [String; 7] {
    let unsettled = format!("({NOT_SENT} OR state = 'unknown' OR state = 'mismatch' AND NOT dismissed)");
    [
        // One with no entry yet is being started.
        format!(
            "FROM conversations WHERE updated_at < ?1 AND head IS NOT NULL AND standing = 'idle' AND NOT EXISTS
                 (SELECT 1 FROM changes WHERE conversation = conversations.id AND {unsettled} AND NOT dismissed)"
        ),
        // A log points to its changes, an undo to what it reverses, and a waiting change builds on those ahead of it.
        format!(
            "FROM changes WHERE updated_at < ?1 AND conversation IS NULL AND NOT {unsettled}
             AND id NOT IN (SELECT coalesce(origin ->> '$.undoes.change', 0) FROM changes WHERE {unsettled})
             AND NOT EXISTS (SELECT 1 FROM changes AS later WHERE later.{NOT_SENT} AND later.id > changes.id
                 AND later.connection = changes.connection AND later.proposed_at <= changes.sent_at)"
        ),
        "FROM records WHERE read_at < ?1".to_owned(),
        "FROM briefings WHERE at < ?1".to_owned(),
        "FROM instruction_versions WHERE at < ?1".to_owned(),
        "FROM unsent_attachments WHERE at < ?1".to_owned(),
        "FROM settings WHERE name = 'new_draft' AND value != '' AND at < ?1".to_owned(),
    ]
}

impl Store {
    /// Whether [`Self::forget_before`] would delete anything. It only reads.
    pub fn holds_expired(&self, cutoff: Timestamp) -> Result<bool> {
        let any = expired().map(|rows| format!("EXISTS (SELECT 1 {rows})")).join(" OR ");
        self.transact(|db| Ok(db.query_row(&format!("SELECT {any}"), [cutoff.0], |row| row.get(0))?))
    }

    /// Gives the conversations that went.
    pub fn forget_before(&self, cutoff: Timestamp) -> Result<Vec<ConversationId>> {
        if !self.holds_expired(cutoff)? {
            return Ok(Vec::new());
        }
        let [conversations, others @ ..] = expired();
        let gone = self.transact(|db| {
            let mut delete = db.prepare(&format!("DELETE {conversations} RETURNING id"))?;
            let gone = delete.query_map([cutoff.0], |row| row.get(0).map(ConversationId))?;
            let gone = gone.collect::<rusqlite::Result<_>>()?;
            for rows in &others {
                db.execute(&format!("DELETE {rows}"), [cutoff.0])?;
            }
            search::erase_deleted(db)?;
            Ok(gone)
        })?;
        self.empty_journal();
        Ok(gone)
    }
}
