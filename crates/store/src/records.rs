//! What stays readable with no signal: records, and the tools of their services.

use docket_protocol::{Arguments, RecordId, Timestamp, Tool};
use rusqlite::{OptionalExtension, Row, params};
use serde_json::Value;

use crate::column::Json;
use crate::{Result, Store};

/// Besides the pinned ones.
const RECORDS_KEPT: u32 = 200;

/// A service as it was when last connected.
pub struct Service {
    pub destination: String,
    pub account: Option<String>,
    pub server_name: Option<String>,
    pub tools: Vec<Tool>,
}

/// A record as one read gave it.
pub struct Reading {
    pub connection: String,
    /// The same for every reading of one record.
    pub identity: String,
    pub read: String,
    pub key: Arguments,
    pub record: Value,
    pub at: Timestamp,
}

pub struct SavedRecord {
    pub id: RecordId,
    pub reading: Reading,
    pub pinned: bool,
}

pub(crate) fn saved(row: &Row) -> rusqlite::Result<SavedRecord> {
    let reading = Reading {
        connection: row.get("connection")?,
        identity: row.get("identity")?,
        read: row.get("read")?,
        key: row.get::<_, Json<_>>("key")?.0,
        record: row.get::<_, Json<_>>("record")?.0,
        at: Timestamp(row.get("read_at")?),
    };
    Ok(SavedRecord { id: RecordId(row.get("id")?), reading, pinned: row.get("pinned")? })
}

impl Store {
    /// Records that were read at another address, or under another sign-in, are dropped.
    pub fn keep_service(&self, connection: &str, service: &Service) -> Result<()> {
        let Service { destination, account, server_name, tools } = service;
        self.transact(|db| {
            db.prepare_cached("DELETE FROM services WHERE connection = ? AND (destination, account) IS NOT (?, ?)")?
                .execute(params![connection, destination, account])?;
            db.prepare_cached(
                "INSERT INTO services (connection, destination, account, server_name, tools) VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET server_name = ?4, tools = ?5 WHERE (server_name, tools) IS NOT (?4, ?5)",
            )?
            .execute(params![connection, destination, account, server_name, Json(tools)])?;
            Ok(())
        })
    }

    pub fn service(&self, connection: &str) -> Result<Option<Service>> {
        let service = |row: &Row| {
            Ok(Service {
                destination: row.get("destination")?,
                account: row.get("account")?,
                server_name: row.get("server_name")?,
                tools: row.get::<_, Json<_>>("tools")?.0,
            })
        };
        let sql = "SELECT * FROM services WHERE connection = ?";
        self.transact(|db| Ok(db.prepare_cached(sql)?.query_row([connection], service).optional()?))
    }

    /// With its records.
    pub fn forget_service(&self, connection: &str) -> Result<()> {
        self.transact(|db| Ok(db.execute("DELETE FROM services WHERE connection = ?", [connection]).map(drop)?))
    }

    /// Its service must have been kept.
    pub fn keep_record(&self, reading: &Reading) -> Result<()> {
        let Reading { connection, identity, read, key, record, at } = reading;
        self.transact(|db| {
            db.prepare_cached(
                "INSERT INTO records (connection, identity, read, key, record, read_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET record = ?5, read_at = ?6",
            )?
            .execute(params![connection, identity, read, Json(key), Json(record), at.0])?;
            db.prepare_cached(
                "DELETE FROM records WHERE id IN
                     (SELECT id FROM records WHERE NOT pinned ORDER BY read_at DESC, id DESC LIMIT -1 OFFSET ?)",
            )?
            .execute([RECORDS_KEPT])?;
            Ok(())
        })
    }

    /// Pinned first, then the latest read.
    pub fn records(&self) -> Result<Vec<SavedRecord>> {
        self.select_records("SELECT * FROM records ORDER BY pinned DESC, read_at DESC, id DESC", [])
    }

    pub fn record(&self, id: RecordId) -> Result<Option<SavedRecord>> {
        Ok(self.select_records("SELECT * FROM records WHERE id = ?", [id.0])?.pop())
    }

    pub fn record_known_as(&self, identity: &str) -> Result<Option<SavedRecord>> {
        Ok(self.select_records("SELECT * FROM records WHERE identity = ?", [identity])?.pop())
    }

    pub fn pin_record(&self, id: RecordId, pinned: bool) -> Result<()> {
        self.transact(|db| {
            Ok(db.execute("UPDATE records SET pinned = ? WHERE id = ?", params![pinned, id.0]).map(drop)?)
        })
    }

    pub fn drop_record(&self, id: RecordId) -> Result<()> {
        self.transact(|db| Ok(db.execute("DELETE FROM records WHERE id = ?", [id.0]).map(drop)?))
    }

    fn select_records(&self, sql: &str, values: impl rusqlite::Params) -> Result<Vec<SavedRecord>> {
        self.transact(|db| Ok(db.prepare_cached(sql)?.query_map(values, saved)?.collect::<rusqlite::Result<_>>()?))
    }
}
