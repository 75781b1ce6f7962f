//! Keeping records and tool lists for when there is no signal.

use std::sync::Arc;

use docket_mcp::Connection;
use docket_protocol::{Arguments, ConnectionState, Problem, Timestamp, ToolOutput, Tracking, Write};
use docket_store::{Reading, SavedRecord, Service};

use super::snapshot::{record_in, set_fields};
use super::{Editor, identity, record_of, written};
use crate::{Gate, catalogue};

/// A list of tools is replaced and never edited, so it need not be gone through.
fn is_same_service(one: &Connection, other: &Connection) -> bool {
    Arc::ptr_eq(&one.tools, &other.tools)
        && Arc::ptr_eq(&one.found, &other.found)
        && (&one.destination, &one.account, &one.server_name)
            == (&other.destination, &other.account, &other.server_name)
}

impl Gate {
    /// The connection as it is, or while it cannot be reached, with the tools and the sign-in that it last had.
    pub fn known(&self, name: &str) -> Option<Connection> {
        let mut connection = self.connections.get(name)?;
        if connection.tools.is_empty()
            && !matches!(connection.state, ConnectionState::Connected | ConnectionState::Disabled)
            && let Ok(Some(last)) = self.store.service(name)
            && last.destination == connection.destination
        {
            (connection.tools, connection.account) = (last.tools.into(), last.account);
            connection.server_name = last.server_name;
        }
        Some(connection)
    }

    /// For one that is connected. What was saved under another address or sign-in is dropped.
    pub fn keep_service(&self, connection: &Connection) -> Result<(), Problem> {
        let (name, mut kept) = (&connection.config.name, self.kept.lock().expect("nothing panics with it"));
        if kept.get(name).is_some_and(|kept| is_same_service(kept, connection)) {
            return Ok(());
        }
        let service = Service {
            destination: connection.destination.clone(),
            account: connection.account.clone(),
            server_name: connection.server_name.clone(),
            tools: catalogue(connection).iter().map(|listed| listed.tool.clone()).collect(),
        };
        self.store.keep_service(name, &service)?;
        kept.insert(name.clone(), connection.clone());
        Ok(())
    }

    /// With its saved records.
    pub fn forget_service(&self, name: &str) -> Result<(), Problem> {
        let mut kept = self.kept.lock().expect("nothing panics with it");
        kept.remove(name);
        Ok(self.store.forget_service(name)?)
    }

    /// Keeps the answer of a read if it is a record that some recipe knows.
    pub(crate) fn keep_record(
        &self,
        connection: &Connection,
        read: &str,
        key: Arguments,
        output: &ToolOutput,
    ) -> Result<(), Problem> {
        // The person may have signed out, or switched, while it was being read.
        let is_same = |now: &Connection| {
            (&now.state, &now.destination, &now.account)
                == (&ConnectionState::Connected, &connection.destination, &connection.account)
        };
        if !output.is_error
            && let Some(now) = self.connections.get(&connection.config.name).filter(is_same)
            && Editor::of_read(&now, read).is_some()
            && let Some(record) = record_in(output)
        {
            self.keep_service(&now)?;
            let (identity, connection) = (identity(&now.config.name, read, &key), now.config.name);
            let reading = Reading { connection, identity, read: read.to_owned(), key, record, at: Timestamp::now() };
            self.store.keep_record(&reading)?;
        }
        Ok(())
    }

    /// For a write that was accepted just as the signal went. Its card would otherwise invite the person to repeat it.
    pub(super) fn apply_to_saved_copy(&self, write: &Write, tracking: &Tracking) -> Result<(), Problem> {
        let Some(identity) = record_of(write, Some(tracking)) else { return Ok(()) };
        let Some(SavedRecord { mut reading, .. }) = self.store.record_known_as(&identity)? else { return Ok(()) };
        set_fields(&tracking.recipe, &mut reading.record, &written(&tracking.recipe, &write.arguments));
        Ok(self.store.keep_record(&reading)?)
    }

    /// Docket's own reads add no record, or one search through a site would push out all that the person has read.
    pub(super) fn renew_record(
        &self,
        connection: &Connection,
        read: &str,
        key: &Arguments,
        output: &ToolOutput,
    ) -> Result<(), Problem> {
        match self.store.record_known_as(&identity(&connection.config.name, read, key))? {
            Some(_) => self.keep_record(connection, read, key.clone(), output),
            None => Ok(()),
        }
    }
}
