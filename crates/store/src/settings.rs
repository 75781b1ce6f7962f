//! What one person keeps about a workspace, and would not hand over with its folder.

use docket_protocol::Timestamp;
use rusqlite::{OptionalExtension, Transaction, params};
use serde::Serialize;

use crate::column::Word;
use crate::{Result, Store};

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
    /// When the ticks of reviews were saved, and the changes that had one, as a JSON pair.
    Ticks,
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
}

pub(crate) fn write(db: &Transaction, name: Setting, value: &str) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO settings (name, value, at) VALUES (?, ?, ?)";
    db.execute(sql, params![Word(name), value, Timestamp::now().0])?;
    Ok(())
}
