//! Making what was recovered hang together, so that it can be shown and nothing is sent again.

use std::collections::HashSet;

use docket_protocol::{ChangeId, ConversationId, EntryBody, Fate, Notice, Problem};
use rusqlite::{OptionalExtension, Transaction, params};

use crate::column::Json;
use crate::{Result, Store};

const LOST_MESSAGES: &str = "Part of this conversation was lost when Docket's file was damaged.";
const LOST_OUTCOME: &str = "What became of this was lost when Docket's file was damaged. It may have been carried out.";

/// Gives the conversations that have lost entries.
pub fn close(db: &Transaction) -> Result<HashSet<ConversationId>> {
    // What showed that a queued change had left, or had to wait for another, may be among what was lost.
    db.execute_batch(
        "UPDATE changes SET state = 'proposed', automatic = 0, reason =
             'Docket''s file was damaged while this was in the outbox. Check the record, then send it if it is needed.'
         WHERE state = 'queued';
         INSERT INTO conversations (id, title, updated_at, head, standing)
             SELECT conversation, 'Recovered conversation', max(at), max(id), 'running' FROM entries
             WHERE conversation NOT IN (SELECT id FROM conversations) GROUP BY conversation;
         UPDATE conversations SET standing = 'running' WHERE standing != 'idle';
         UPDATE changes SET conversation = NULL WHERE conversation NOT IN (SELECT id FROM conversations);
         DELETE FROM records WHERE connection NOT IN (SELECT connection FROM services);",
    )?;

    let mut select = db.prepare(
        "SELECT * FROM (SELECT conversation, parent AS lost, at FROM entries
                        UNION ALL SELECT id, head, updated_at FROM conversations)
         WHERE lost IS NOT NULL AND lost NOT IN (SELECT id FROM entries) ORDER BY lost",
    )?;
    let gaps = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let gaps: Vec<(i64, i64, i64)> = gaps.collect::<rusqlite::Result<_>>()?;
    for &(conversation, lost, at) in &gaps {
        let before = "SELECT max(id) FROM entries WHERE conversation = ? AND id < ?";
        let parent: Option<i64> = db.query_row(before, [conversation, lost], |row| row.get(0))?;
        let problem = Problem::failure(LOST_MESSAGES, "Look in Changes for what was sent.");
        let body = match parent {
            Some(_) => EntryBody::Notice { notice: Notice::Warning { problem } },
            // A model takes only a history that starts with a message.
            None => EntryBody::Message { text: format!("[{LOST_MESSAGES}]"), attachments: Vec::new() },
        };
        db.execute(
            "INSERT OR IGNORE INTO entries (id, conversation, parent, at, body) VALUES (?, ?, ?, ?, ?)",
            params![lost, conversation, parent, at, Json(body)],
        )?;
    }
    Ok(gaps.into_iter().map(|(conversation, ..)| ConversationId(conversation)).collect())
}

/// A call whose outcome is lost would look as if it had yet to run.
pub fn settle_calls(store: &Store, with_gaps: &HashSet<ConversationId>) -> Result<()> {
    for conversation in store.conversations()?.into_iter().map(|it| it.id) {
        // One that cannot be read even now must not cost the others.
        let Ok(log) = store.log(conversation) else { continue };
        for (entry, answer) in log.answers() {
            let is_lost = |call: &str| match log.fate(call) {
                Some((Fate::Proposed { .. }, _)) => log.change(call).is_none(),
                Some(_) => false,
                None => with_gaps.contains(&conversation),
            };
            for call in answer.calls.iter().map(|call| &call.id).filter(|call| is_lost(call)) {
                let sql = "SELECT id FROM changes WHERE origin ->> 'sheet' = ? AND origin ->> 'call' = ?";
                let change =
                    store.transact(|db| Ok(db.query_row(sql, (entry.id.0, call), |row| row.get(0)).optional()?))?;
                let problem = Problem::failure(LOST_OUTCOME, "Look in the service before you ask again.");
                let lost = Fate::Unanswered { problem, started_at: entry.at };
                let fate = change.map_or(lost, |id| Fate::Proposed { change: ChangeId(id) });
                store.append(conversation, EntryBody::Call { call: call.clone(), fate })?;
            }
        }
    }
    Ok(())
}
