//! Running a tool from its form, with no model.

mod inputs;
mod refusal;

use docket_gate::{Admission, Listed, catalogue};
use docket_mcp::Connection;
use docket_protocol::*;

pub(crate) use self::inputs::edit_form;
use self::inputs::form_of;
pub(crate) use self::refusal::refusal;
use crate::turn::tool_title;
use crate::{Engine, wording};

impl Engine {
    pub(crate) fn known_connections(&self) -> Vec<Connection> {
        self.0.connections.all().iter().filter_map(|it| self.0.gate.known(&it.config.name)).collect()
    }
}

impl FormCommands for Engine {
    async fn runnable_tools(&self) -> Result<Vec<RunnableTool>, Problem> {
        let runnable = |listed: Listed| RunnableTool {
            connection: listed.connection.config.name.clone(),
            service: listed.connection.title(),
            name: listed.tool.name.clone(),
            title: tool_title(listed.tool),
            description: listed.tool.description.clone(),
            writes: !listed.reads(),
        };
        let connections = self.known_connections();
        let offered = connections.iter().flat_map(catalogue).filter(|it| it.is_offered() && !it.is_carrier());
        Ok(offered.map(runnable).collect())
    }

    async fn tool_form(&self, connection: String, tool: String) -> Result<Vec<FormField>, Problem> {
        let connection = self.0.gate.known(&connection);
        let listed = connection.as_ref().and_then(|it| Listed::find(it, &tool));
        Ok(form_of(&listed.ok_or_else(|| wording::form_refused(&format!("{tool} is not offered now.")))?))
    }

    async fn run_tool(
        &self,
        conversation: Option<ConversationId>,
        connection: String,
        tool: String,
        values: Arguments,
    ) -> Result<ConversationId, Problem> {
        let call = self.call_for(&connection, &tool, &values);
        match self.0.gate.admit(&connection, &tool, &call.arguments, &self.background_caller()).await {
            Admission::Refused(why) => {
                let connection = self.0.gate.known(&connection);
                let listed = connection.as_ref().and_then(|it| Listed::find(it, &tool));
                Err(refusal(listed.as_ref(), &values, &why))
            }
            Admission::Read(_) | Admission::Write(_) => self.run_directly(conversation, call).await,
        }
    }
}
