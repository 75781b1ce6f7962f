//! The full-text index. It holds the words that its caller makes of each thing, with spaces between them.
//!
//! The schema's triggers note what is due. Nothing is indexed until somebody searches, so a turn never waits for it.

use docket_protocol::{Change, ChangeId, ChangeState, ConversationId, Entry};
use rusqlite::{Connection, OptionalExtension, Transaction, params};

use crate::{Conversation, Result, SavedRecord, Store, changes, conversations, log, records};

/// The bits of a key that hold an id. The schema's triggers make the same keys.
const ID_BITS: u32 = 48;
/// Few enough that a streaming answer does not notice the wait for the store.
const INDEXED_AT_ONCE: usize = 100;
const BYTES_AT_ONCE: usize = 256 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Title = 1,
    Entry = 2,
    Change = 3,
    Record = 4,
    /// An entry that says what became of a call. They have a kind of their own, so as not to crowd out the messages.
    Call = 5,
}

pub enum Searchable {
    Title(Conversation),
    Entry(ConversationId, Box<Entry>),
    Change(Box<Change>),
    Record(SavedRecord),
}

fn load(db: &Transaction, key: i64) -> Result<Option<Searchable>> {
    let (kind, id) = (key >> ID_BITS, key & ((1 << ID_BITS) - 1));
    Ok(if kind == Kind::Title as i64 {
        conversations::by_id(db, ConversationId(id))?.map(Searchable::Title)
    } else if kind == Kind::Entry as i64 || kind == Kind::Call as i64 {
        let mut select = db.prepare_cached(
            "SELECT entries.id, parent, at, body, conversation FROM entries
             JOIN conversations ON conversations.id = conversation WHERE entries.id = ? AND NOT discarded",
        )?;
        select
            .query_row([id], |row| Ok(Searchable::Entry(ConversationId(row.get(4)?), log::entry(row)?.into())))
            .optional()?
    } else if kind == Kind::Change as i64 {
        changes::by_id(db, ChangeId(id))?.map(|change| Searchable::Change(change.into()))
    } else {
        let mut select = db.prepare_cached("SELECT * FROM records WHERE id = ?")?;
        select.query_row([id], records::saved).optional()?.map(Searchable::Record)
    })
}

/// As on the Changes screen.
fn is_listed(thing: &Searchable) -> bool {
    !matches!(thing, Searchable::Change(it) if matches!(it.state, ChangeState::Declined | ChangeState::Cancelled))
}

pub(crate) fn forget(db: &Connection, kind: Kind, id: i64) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM search_index WHERE rowid = ?")?;
    Ok(delete.execute([((kind as i64) << ID_BITS) + id]).map(drop)?)
}

/// A delete only marks its words as gone. This writes the index anew without them, which for a long conversation is
/// many times quicker than FTS5's own `secure-delete`.
pub(crate) fn erase_deleted(db: &Transaction) -> Result<()> {
    Ok(db.execute("INSERT INTO search_index (search_index) VALUES ('optimize')", []).map(drop)?)
}

/// A key, and how often its row had been edited when it was read.
type Due = (i64, i64);

impl Store {
    /// Indexes what has been written since the last time. The store is free while `words` runs.
    pub fn update_index(&self, words: impl Fn(&Searchable) -> String) -> Result<()> {
        let (mut last, mut batch, mut bytes) = (0, Vec::new(), 0);
        while let Some((due, thing)) = self.next_due(last)? {
            last = due.0;
            // What is hidden now may be brought back, so it stays due.
            let Some(words) = thing.as_ref().map(&words) else { continue };
            bytes += words.len();
            batch.push((due, words));
            if batch.len() >= INDEXED_AT_ONCE || bytes >= BYTES_AT_ONCE {
                self.index(std::mem::take(&mut batch))?;
                bytes = 0;
            }
        }
        self.index(batch)
    }

    fn next_due(&self, after: i64) -> Result<Option<(Due, Option<Searchable>)>> {
        self.transact(|db| {
            let mut select =
                db.prepare_cached("SELECT key, edits FROM search_due WHERE key > ? ORDER BY key LIMIT 1")?;
            let due: Option<Due> = select.query_row([after], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
            due.map(|due| Ok((due, load(db, due.0)?))).transpose()
        })
    }

    fn index(&self, batch: Vec<(Due, String)>) -> Result<()> {
        self.transact(|db| {
            let mut settle = db.prepare_cached("DELETE FROM search_due WHERE key = ? AND edits = ?")?;
            let mut insert = db.prepare_cached("INSERT OR REPLACE INTO search_index (rowid, words) VALUES (?, ?)")?;
            for ((key, edits), words) in batch {
                // One that was edited or deleted meanwhile is passed over.
                if settle.execute([key, edits])? > 0 {
                    insert.execute(params![key, words])?;
                }
            }
            Ok(())
        })
    }

    /// Newest first, those that hold all these phrases. A phrase's last word may be the start of a longer one.
    pub fn matching(&self, kind: Kind, phrases: &[Vec<String>], most: usize) -> Result<Vec<Searchable>> {
        let quoted = |words: &Vec<String>| format!("\"{}\"*", words.join(" ").replace('"', "\"\""));
        let query = phrases.iter().map(quoted).collect::<Vec<_>>().join(" ");
        let first = (kind as i64) << ID_BITS;
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT rowid FROM search_index WHERE search_index MATCH ? AND rowid >= ? AND rowid < ?
                 ORDER BY rowid DESC",
            )?;
            let keys = select.query_map(params![query, first, first + (1 << ID_BITS)], |row| row.get(0))?;
            let load = |key: rusqlite::Result<i64>| load(db, key?).map(|thing| thing.filter(is_listed));
            keys.filter_map(|key| load(key).transpose()).take(most).collect()
        })
    }
}
