//! The reads that Docket makes by itself.

use std::time::Duration;

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, Change, Fate, Snapshot, Timestamp, ToolOutput, Tracking, Write};
use heck::ToSnakeCase;
use serde_json::Value;
use tokio::time::timeout;

use super::snapshot::{record_in, snapshot};
use crate::admit::admit;
use crate::{Admission, Gate, without_hint};

/// Enough to feel instant, and few enough that a live service is not flooded.
pub const READS_AT_ONCE: usize = 16;
/// A service that takes this long counts as out of reach, where there is something else to do.
pub const WEAK_SIGNAL: Duration = Duration::from_secs(10);
/// A bare 404 may be part of an id.
const GONE: [&str; 7] = ["not found", "does not exist", "no such", "http 404", "error 404", "status 404", "code 404"];
/// What a program on this computer answers when it has lost the signal itself.
const NO_NETWORK: [&str; 2] = ["no such host", "host not found"];

/// Why something could not be read.
#[derive(Clone)]
pub enum Unread {
    /// The service answered, with these words.
    Refused(String),
    /// Docket may not read it unasked, or the connection is no longer the same.
    Barred(String),
    Unanswered,
}

impl Unread {
    pub fn is_gone(&self) -> bool {
        let Self::Refused(said) = self else { return false };
        let words = format!(" {} ", said.to_snake_case().replace('_', " "));
        let says = |phrase: &&str| words.contains(&format!(" {phrase} "));
        GONE.iter().any(says) && !NO_NETWORK.iter().any(says)
    }

    pub fn why(&self) -> String {
        match self {
            Self::Refused(words) | Self::Barred(words) => without_hint(words).chars().take(200).collect(),
            Self::Unanswered => "The service did not answer.".to_owned(),
        }
    }
}

impl Gate {
    pub(super) async fn read_unasked(
        &self,
        connection: &Connection,
        tool: &str,
        arguments: &Arguments,
        caller: &Caller,
    ) -> Result<ToolOutput, Unread> {
        let (name, caller) = (&connection.config.name, Caller { progress: None, ..caller.clone() });
        if let Some(denial) = caller.denial.as_ref().and_then(|it| it.get()) {
            return Err(Unread::Refused(denial.message.clone()));
        }
        self.look_up(name, tool, &caller).await;
        let now = self.connection(name).map_err(Unread::Barred)?;
        if (&now.destination, &now.account) != (&connection.destination, &connection.account) {
            return Err(Unread::Barred("The service's address or sign-in has changed.".to_owned()));
        }
        let read = match admit(&now, tool, &Value::from(arguments.clone()).to_string()).map_err(Unread::Barred)? {
            Admission::Read(read) if !read.needs_confirming && !read.needs_approval => read,
            _ => return Err(Unread::Barred(format!("Docket may not run {tool} without asking."))),
        };
        match self.run(read, &caller).await {
            Fate::Answered { output, .. } if output.is_error => Err(Unread::Refused(output.text())),
            Fate::Answered { output, .. } => Ok(output),
            Fate::Denied { denial, .. } => {
                if let Some(first) = &caller.denial {
                    first.get_or_init(|| denial.clone());
                }
                Err(Unread::Refused(denial.message))
            }
            _ => Err(Unread::Unanswered),
        }
    }

    /// Reads one record, and brings its saved copy up to date if it has one.
    pub async fn fetch(
        &self,
        connection: &Connection,
        read: &str,
        key: &Arguments,
        caller: &Caller,
    ) -> Result<Value, Unread> {
        let output = self.read_unasked(connection, read, key, caller).await?;
        let record = record_in(&output).ok_or_else(|| Unread::Refused(output.text()))?;
        // The copy says how old it is, so one that could not be renewed misleads nobody.
        self.renew_record(connection, read, key, &output).ok();
        Ok(record)
    }

    /// Whether the service gives the record of this change in good time.
    pub(crate) async fn gives_record_of(&self, change: &Change, caller: &Caller) -> bool {
        let Some(tracking) = &change.tracking else { return false };
        matches!(timeout(WEAK_SIGNAL, self.snapshot(&change.write, tracking, caller)).await, Ok(Ok(_)))
    }

    /// For reading where the write goes, and as the one who made it.
    pub(super) fn connection_of(&self, write: &Write) -> Result<Connection, Unread> {
        let mut connection = self.connection(&write.connection).map_err(Unread::Barred)?;
        (connection.destination, connection.account) = (write.destination.clone(), write.account.clone());
        Ok(connection)
    }

    pub(super) async fn fetch_for(
        &self,
        write: &Write,
        read: &str,
        key: &Arguments,
        caller: &Caller,
    ) -> Result<Value, Unread> {
        self.fetch(&self.connection_of(write)?, read, key, caller).await
    }

    /// The record of a change, as it is now.
    pub(super) async fn snapshot(
        &self,
        write: &Write,
        tracking: &Tracking,
        caller: &Caller,
    ) -> Result<Snapshot, Unread> {
        let record = self.fetch_for(write, &tracking.recipe.read, &tracking.key, caller).await?;
        Ok(snapshot(&tracking.recipe, &write.arguments, &record, Timestamp::now()))
    }
}
