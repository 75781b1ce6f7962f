//! The latest briefing, and the pins that it holds.

use docket_protocol::{Briefing, ToolOutput};
use rusqlite::{OptionalExtension, Row, params};

use crate::column::Json;
use crate::{Result, Store};

pub struct KeptBriefing {
    pub connection: String,
    pub briefing: Briefing,
    /// The answers of its further reads, each with its label.
    pub also: Vec<(String, ToolOutput)>,
}

pub(crate) fn kept(row: &Row) -> rusqlite::Result<KeptBriefing> {
    Ok(KeptBriefing {
        connection: row.get("connection")?,
        briefing: row.get::<_, Json<_>>("briefing")?.0,
        also: row.get::<_, Json<_>>("also")?.0,
    })
}

impl Store {
    /// Takes the place of the last one, and of its pins. The person's own pins stay. Its service must have been kept.
    pub fn keep_briefing(&self, KeptBriefing { connection, briefing, also }: &KeptBriefing) -> Result<()> {
        self.transact(|db| {
            db.execute_batch("DELETE FROM briefings; UPDATE records SET pinned = 0 WHERE pinned = 2")?;
            db.execute(
                "INSERT INTO briefings (connection, at, briefing, also) VALUES (?, ?, ?, ?)",
                params![connection, briefing.at.0, Json(briefing), Json(also)],
            )?;
            for job in &briefing.jobs {
                db.execute("UPDATE records SET pinned = 2 WHERE id = ? AND NOT pinned", [job.record.0])?;
            }
            Ok(())
        })
    }

    pub fn briefing(&self) -> Result<Option<KeptBriefing>> {
        self.transact(|db| Ok(db.query_row("SELECT * FROM briefings", [], kept).optional()?))
    }
}
