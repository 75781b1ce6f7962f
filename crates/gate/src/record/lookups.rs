//! The reads behind a briefing. None keeps the person waiting on a weak signal for long.

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, Lookup, ToolOutput};
use serde_json::Value;
use tokio::time::timeout;

use super::blanks::filled;
use super::snapshot::{record_in, unwrapped};
use super::{Unread, WEAK_SIGNAL};
use crate::Gate;
use crate::verdict::json_in;

/// The data in an answer, or null.
pub fn data_in(output: &ToolOutput) -> Value {
    json_in(output).next().map(unwrapped).unwrap_or_default()
}

impl Gate {
    async fn read_briefly(
        &self,
        connection: &Connection,
        read: &str,
        arguments: &Arguments,
        caller: &Caller,
    ) -> Result<ToolOutput, Unread> {
        let output = timeout(WEAK_SIGNAL * 3, self.read_unasked(connection, read, arguments, caller)).await;
        output.unwrap_or(Err(Unread::Unanswered))
    }

    /// `values` fill the blanks of its arguments.
    pub async fn consult(
        &self,
        connection: &Connection,
        lookup: &Lookup,
        values: &Value,
        caller: &Caller,
    ) -> Result<ToolOutput, Unread> {
        let Some(Value::Object(arguments)) = filled(&lookup.with.clone().into(), values) else {
            return Err(Unread::Barred(format!("The recipe gives {} a blank that has no value.", lookup.read)));
        };
        self.read_briefly(connection, &lookup.read, &arguments, caller).await
    }

    /// Reads one record, and saves it whether or not it was saved before.
    pub async fn fetch_to_keep(
        &self,
        connection: &Connection,
        read: &str,
        key: &Arguments,
        caller: &Caller,
    ) -> Result<(), Unread> {
        let output = self.read_briefly(connection, read, key, caller).await?;
        record_in(&output).ok_or_else(|| Unread::Refused(output.text()))?;
        self.keep_record(connection, read, key.clone(), &output).map_err(|problem| Unread::Barred(problem.message))
    }
}
