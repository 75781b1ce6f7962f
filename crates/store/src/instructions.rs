//! Earlier versions of the instructions.

use docket_protocol::{InstructionsVersion, Timestamp};
use rusqlite::params;

use crate::{Result, Store};

const VERSIONS_KEPT: u32 = 200;

impl Store {
    /// A text that is kept already moves to the top.
    pub fn keep_instructions(&self, text: &str) -> Result<()> {
        self.transact(|db| {
            db.execute("DELETE FROM instruction_versions WHERE text = ?", [text])?;
            db.execute("INSERT INTO instruction_versions (at, text) VALUES (?, ?)", params![Timestamp::now().0, text])?;
            db.execute(
                "DELETE FROM instruction_versions
                 WHERE id NOT IN (SELECT id FROM instruction_versions ORDER BY id DESC LIMIT ?)",
                [VERSIONS_KEPT],
            )?;
            Ok(())
        })
    }

    /// Newest first.
    pub fn instruction_versions(&self) -> Result<Vec<InstructionsVersion>> {
        self.transact(|db| {
            let mut select = db.prepare("SELECT at, text FROM instruction_versions ORDER BY id DESC")?;
            let versions = select
                .query_map([], |row| Ok(InstructionsVersion { at: Timestamp(row.get(0)?), text: row.get(1)? }))?;
            Ok(versions.collect::<rusqlite::Result<_>>()?)
        })
    }
}
