//! "Always allow": the one way in which a write leaves without a review.

use docket_mcp::Connection;
use docket_protocol::{Change, ChangeId, ChangeState, ConnectionState, ConversationId, Problem, Write};
use docket_store::Allowance;

use crate::{Gate, Listed};

fn covering(write: &Write) -> Option<Allowance> {
    let Write { connection, destination, account, tool, allowable, .. } = write.clone();
    Some(Allowance { connection, tool, destination, account, definition: allowable? })
}

/// A connection that is down proves nothing, nor does a tool that its search has yet to find.
fn has_lapsed(allowance: &Allowance, connection: &Connection) -> bool {
    let redefined = |listed: Listed| listed.allowable().as_ref() != Some(&allowance.definition);
    connection.destination != allowance.destination
        || (connection.state == ConnectionState::Connected
            && (connection.account != allowance.account
                || Listed::find(connection, &allowance.tool).is_some_and(redefined)))
}

impl Gate {
    /// Covers the tool as it was defined when the person was shown this change.
    pub fn always_allow(&self, change: ChangeId) -> Result<(), Problem> {
        self.connections.policy().check_always_allow()?;
        let allowance = self.store.change(change)?.and_then(|change| covering(&change.write)).ok_or_else(|| {
            Problem::setup("Every change by this tool needs a review.", "Approve each one as it comes.")
        })?;
        Ok(self.store.allow(&allowance)?)
    }

    pub fn always_review(&self, connection: &str, tool: &str) -> Result<(), Problem> {
        Ok(self.store.disallow(connection, tool)?)
    }

    /// Those that hold. One that has lapsed is dropped for good, so a definition that changes back does not revive it.
    pub fn allowances(&self) -> Result<Vec<Allowance>, Problem> {
        let mut held = Vec::new();
        if !self.connections.policy().always_allow {
            return Ok(held);
        }
        for allowance in self.store.allowances()? {
            match self.connections.get(&allowance.connection) {
                Some(connection) if has_lapsed(&allowance, &connection) => {
                    self.store.disallow(&allowance.connection, &allowance.tool)?;
                }
                _ => held.push(allowance),
            }
        }
        Ok(held)
    }

    /// Only the person repeats a write, so one that may repeat a change of unknown outcome is always reviewed.
    pub(crate) fn is_allowed(&self, conversation: Option<ConversationId>, write: &Write) -> Result<bool, Problem> {
        let Some(needed) = covering(write) else { return Ok(false) };
        let may_repeat = |Change { write: earlier, conversation: place, .. }: &Change| {
            (&earlier.connection, &earlier.tool) == (&write.connection, &write.tool)
                && (*place == conversation || earlier.arguments == write.arguments)
        };
        let repeats = |state| self.store.changes_in(state).map(|changes| changes.iter().any(may_repeat));
        Ok(self.allowances()?.contains(&needed) && !repeats(ChangeState::Sending)? && !repeats(ChangeState::Unknown)?)
    }
}
