//! What one person keeps about a workspace, and would not hand over with its folder.

use docket_protocol::{InstructionsVersion, Timestamp};
use rusqlite::{OptionalExtension, Transaction, params};
use serde::Serialize;

use crate::column::Word;
use crate::{Result, Store};

const VERSIONS_KEPT: u32 = 200;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    ChosenModel,
    /// The unsent text of a conversation that does not exist yet.
    NewDraft,
    /// As dispatch spells it. Empty once the person has chosen to give none.
    OperatorName,
    /// What the person has yet to be told of a repair.
    RepairNotice,
    /// The windows that providers have stated in refusals, as a JSON object by address and model.
    StatedWindows,
}

impl Store {
    pub fn setting(&self, name: Setting) -> Result<Option<String>> {
        self.transact(|db| {
            Ok(db.query_row("SELECT value FROM settings WHERE name = ?", [Word(name)], |row| row.get(0)).optional()?)
        })
    }

    pub fn set_setting(&self, name: Setting, value: &str) -> Result<()> {
        self.transact(|db| write(db, name, value))
    }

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

pub(crate) fn write(db: &Transaction, name: Setting, value: &str) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO settings (name, value, at) VALUES (?, ?, ?)";
    db.execute(sql, params![Word(name), value, Timestamp::now().0])?;
    Ok(())
}
