use docket_protocol::*;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};

use crate::column::{Json, Word};
use crate::{Result, Store, log, search};

/// It never left, and its conversation is gone, so nothing shows it any more.
pub(crate) const ABANDONED: &str = "conversation IS NULL AND state IN ('declined', 'cancelled')";

/// A step from one state of a change to the next.
#[derive(Debug, Clone)]
pub struct Move {
    pub from: ChangeState,
    pub to: ChangeState,
    pub reason: Option<String>,
    pub output: Option<ToolOutput>,
    pub ruling: Option<Ruling>,
    /// Its record has yet to be read back.
    pub awaits_check: bool,
    /// The sign-in that the change belongs to from now on.
    pub account: Option<Option<String>>,
    /// What is known of its record from now on.
    pub tracking: Option<Tracking>,
    /// What it sends from now on.
    pub arguments: Option<Arguments>,
    /// It was the person who altered them.
    pub corrected: bool,
}

/// A write on its way into the record.
pub struct Proposal {
    pub origin: Origin,
    pub write: Write,
    pub tracking: Option<Tracking>,
    /// Approved by "always allow".
    pub automatic: bool,
}

impl Move {
    /// A step that keeps the change's answer.
    pub fn of(change: &Change, to: ChangeState) -> Self {
        Self { output: change.output.clone(), ruling: change.ruling.clone(), ..Self::new(change.state, to) }
    }

    pub fn new(from: ChangeState, to: ChangeState) -> Self {
        Self {
            from,
            to,
            reason: None,
            output: None,
            ruling: None,
            awaits_check: false,
            account: None,
            tracking: None,
            arguments: None,
            corrected: false,
        }
    }

    pub fn because(self, reason: impl Into<Option<String>>) -> Self {
        Self { reason: reason.into(), ..self }
    }
}

pub(crate) fn change(row: &Row) -> rusqlite::Result<Change> {
    Ok(Change {
        id: ChangeId(row.get("id")?),
        conversation: row.get::<_, Option<i64>>("conversation")?.map(ConversationId),
        origin: row.get::<_, Json<_>>("origin")?.0,
        tracking: row.get::<_, Option<Json<_>>>("tracking")?.map(|json| json.0),
        corrected: row.get("corrected")?,
        dismissed: row.get("dismissed")?,
        write: Write {
            connection: row.get("connection")?,
            destination: row.get("destination")?,
            account: row.get("account")?,
            tool: row.get("tool")?,
            arguments: row.get::<_, Json<_>>("arguments")?.0,
            scrubbed: row.get::<_, Json<_>>("scrubbed")?.0,
            destructive: row.get("destructive")?,
            confirmations: row.get::<_, Json<_>>("confirmations")?.0,
            allowable: row.get("allowable")?,
        },
        state: row.get::<_, Word<_>>("state")?.0,
        reason: row.get("reason")?,
        output: row.get::<_, Option<Json<_>>>("output")?.map(|json| json.0),
        ruling: row.get::<_, Option<Json<_>>>("ruling")?.map(|json| json.0),
        awaits_check: row.get("awaits_check")?,
        automatic: row.get("automatic")?,
        proposed_at: Timestamp(row.get("proposed_at")?),
        queued_at: row.get::<_, Option<i64>>("queued_at")?.map(Timestamp),
        sent_at: row.get::<_, Option<i64>>("sent_at")?.map(Timestamp),
        updated_at: Timestamp(row.get("updated_at")?),
    })
}

fn propose(db: &Transaction, conversation: ConversationId, proposal: &Proposal) -> Result<Change> {
    let Proposal { origin, write, tracking, automatic } = proposal;
    let mut insert = db.prepare_cached(
        "INSERT INTO changes (conversation, connection, destination, account, tool, arguments, scrubbed,
                              destructive, confirmations, allowable, state, automatic, proposed_at, updated_at,
                              origin, tracking)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?13, ?14, ?15) RETURNING *",
    )?;
    let values = params![
        conversation.0,
        write.connection,
        write.destination,
        write.account,
        write.tool,
        Json(&write.arguments),
        Json(&write.scrubbed),
        write.destructive,
        Json(&write.confirmations),
        write.allowable,
        Word(if *automatic { ChangeState::Approved } else { ChangeState::Proposed }),
        automatic,
        Timestamp::now().0,
        Json(origin),
        tracking.as_ref().map(Json),
    ];
    let change = insert.query_row(values, change)?;
    let fate = Fate::Proposed { change: change.id };
    log::append(db, conversation, EntryBody::Call { call: origin.call.clone(), fate })?;
    Ok(change)
}

impl Store {
    /// Records a write for review, or as approved if it is `automatic`, together with the log entry that points to it.
    pub fn propose(&self, conversation: ConversationId, proposal: &Proposal) -> Result<Change> {
        self.transact(|db| propose(db, conversation, proposal))
    }

    /// Records the writes that Docket has drawn up, all or none. `answer` is their step with their calls added, and
    /// `closing` the result of the call that asked for them.
    pub fn add_to_step(
        &self,
        conversation: ConversationId,
        (entry, answer): (EntryId, Answer),
        proposals: &[Proposal],
        closing: Option<EntryBody>,
    ) -> Result<Vec<Change>> {
        self.transact(|db| {
            log::update_answer(db, entry, answer)?;
            closing.map(|body| log::append(db, conversation, body)).transpose()?;
            proposals.iter().map(|proposal| propose(db, conversation, proposal)).collect()
        })
    }

    /// Takes the step only if the change is still in `step.from`, so that no step is ever taken twice.
    /// Approving a repeat dismisses the change that it repeats.
    pub fn move_change(&self, id: ChangeId, step: &Move) -> Result<Option<Change>> {
        self.transact(|db| {
            // A change that is back in review never left, and the person will be the one who approves it.
            let mut update = db.prepare_cached(
                "UPDATE changes SET state = ?1, reason = ?2, output = ?3, ruling = ?4, updated_at = ?5,
                     sent_at = CASE ?1 WHEN 'sending' THEN ?5 WHEN 'proposed' THEN NULL WHEN 'queued' THEN NULL
                                       ELSE sent_at END,
                     queued_at = coalesce(queued_at, iif(?1 = 'queued', ?5, NULL)),
                     automatic = automatic AND ?1 NOT IN ('proposed', 'stale'),
                     account = iif(?6, ?7, account),
                     tracking = coalesce(?10, tracking),
                     arguments = coalesce(?11, arguments), corrected = corrected OR ?12, awaits_check = ?13
                 WHERE id = ?8 AND state = ?9 RETURNING *",
            )?;
            let values = params![
                Word(step.to),
                step.reason,
                step.output.as_ref().map(Json),
                step.ruling.as_ref().map(Json),
                Timestamp::now().0,
                step.account.is_some(),
                step.account.clone().flatten(),
                id.0,
                Word(step.from),
                step.tracking.as_ref().map(Json),
                step.arguments.as_ref().map(Json),
                step.corrected,
                step.awaits_check,
            ];
            let moved = update.query_row(values, change).optional()?;
            if let (ChangeState::Proposed, ChangeState::Approved | ChangeState::Queued) = (step.from, step.to)
                && let Some(first) = moved.as_ref().and_then(|it| it.origin.repeats)
            {
                let sql =
                    "UPDATE changes SET dismissed = 1 WHERE id = ? AND state IN ('failed', 'unknown', 'mismatch')";
                db.execute(sql, [first.0])?;
            }
            Ok(moved)
        })
    }

    pub fn change(&self, id: ChangeId) -> Result<Option<Change>> {
        self.transact(|db| by_id(db, id))
    }

    pub fn dismiss(&self, id: ChangeId) -> Result<Option<Change>> {
        let sql = "UPDATE changes SET dismissed = 1 WHERE id = ? AND state IN ('unknown', 'mismatch') RETURNING *";
        self.transact(|db| Ok(select(db, sql, id.0)?.pop()))
    }

    /// Newest first, without those that the person never let go.
    pub fn changes(&self, before: Option<ChangeId>, most: u32) -> Result<Vec<Change>> {
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT * FROM changes WHERE id < ? AND state NOT IN ('declined', 'cancelled') ORDER BY id DESC LIMIT ?",
            )?;
            let rows = select.query_map(params![before.map_or(i64::MAX, |id| id.0), most], change)?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Oldest first, without those that the person never let go.
    pub fn changes_after(&self, id: ChangeId) -> Result<Vec<Change>> {
        let sql = "SELECT * FROM changes WHERE id > ? AND state NOT IN ('declined', 'cancelled') ORDER BY id";
        self.transact(|db| select(db, sql, id.0))
    }

    /// Those that were proposed before this change, in its review or the outbox, and have left since. Oldest first.
    pub fn sent_ahead_of(&self, change: &Change) -> Result<Vec<Change>> {
        let values = params![change.proposed_at.0, change.write.connection, change.id.0, change.origin.sheet.0];
        self.transact(|db| {
            let mut select = db.prepare_cached(
                "SELECT * FROM changes WHERE sent_at >= ? AND connection = ? AND id < ?
                     AND (origin ->> 'sheet' = ? OR queued_at IS NOT NULL) ORDER BY id",
            )?;
            Ok(select.query_map(values, self::change)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Oldest first.
    pub fn changes_of_sheet(&self, sheet: EntryId) -> Result<Vec<Change>> {
        self.transact(|db| select(db, "SELECT * FROM changes WHERE origin ->> 'sheet' = ? ORDER BY id", sheet.0))
    }

    /// What waits in the outbox, and what came back from it to review, in the order in which they went in.
    pub fn outbox(&self) -> Result<Vec<Change>> {
        let sql = "SELECT * FROM changes WHERE state IN (?, 'stale', 'proposed') AND queued_at IS NOT NULL
                   ORDER BY queued_at, id";
        self.transact(|db| select(db, sql, Word(ChangeState::Queued)))
    }

    /// Those whose records have yet to be read back, newest first.
    pub fn awaiting_check(&self) -> Result<Vec<Change>> {
        let sql = "SELECT * FROM changes WHERE state = ? AND awaits_check ORDER BY id DESC";
        self.transact(|db| select(db, sql, Word(ChangeState::Sent)))
    }

    /// Oldest first.
    pub fn changes_in(&self, state: ChangeState) -> Result<Vec<Change>> {
        self.transact(|db| select(db, "SELECT * FROM changes WHERE state = ? ORDER BY id", Word(state)))
    }
}

pub(crate) fn by_id(db: &Transaction, id: ChangeId) -> Result<Option<Change>> {
    Ok(select(db, "SELECT * FROM changes WHERE id = ?", id.0)?.pop())
}

/// Fails if any change is damaged.
pub(crate) fn check_all(db: &Transaction) -> Result<()> {
    Ok(db.prepare("SELECT * FROM changes")?.query_map([], change)?.try_for_each(|change| change.map(drop))?)
}

/// Takes out of each abandoned change what the person, the model or the record said, and gives how many there were.
/// The row stays, since it tells a restore that the change was never sent. Why it was cancelled is in Docket's words.
pub(crate) fn blank_abandoned(db: &Connection) -> Result<usize> {
    let mut blank = db.prepare(&format!(
        "UPDATE changes SET arguments = '{{}}', tracking = NULL, reason = iif(state = 'declined', NULL, reason),
             origin = json_set(origin, '$.replacement', NULL, '$.not_uploaded', json_array())
         WHERE {ABANDONED}
             AND (arguments != '{{}}' OR tracking IS NOT NULL OR state = 'declined' AND reason IS NOT NULL)
         RETURNING id"
    ))?;
    let blanked: Vec<i64> = blank.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    blanked.iter().try_for_each(|&id| search::forget(db, search::Kind::Change, id))?;
    Ok(blanked.len())
}

/// Whether the change had come to its end when it was read, and has taken no step since. It parses no JSON.
pub(crate) fn rests(db: &Transaction, change: &Change) -> Result<bool> {
    let mut select = db.prepare_cached(
        "SELECT 1 FROM changes WHERE id = ? AND state = ? AND updated_at = ?
             AND state IN ('verified', 'undone', 'declined', 'cancelled', 'denied')",
    )?;
    Ok(select.exists(params![change.id.0, Word(change.state), change.updated_at.0])?)
}

fn select(db: &Transaction, sql: &str, value: impl rusqlite::ToSql) -> Result<Vec<Change>> {
    Ok(db.prepare_cached(sql)?.query_map([value], change)?.collect::<rusqlite::Result<_>>()?)
}
