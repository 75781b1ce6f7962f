use std::path::Path;

use docket_gate::catalogue;
use docket_mcp::Connection;
use docket_protocol::*;
use docket_store::Allowance;
use docket_workspace::edit;
use url::Url;

use crate::Engine;
use crate::turn::tool_title;

pub(super) fn view(connection: &Connection, allowances: &[Allowance]) -> ConnectionView {
    let allowed = |tool: &str| allowances.iter().any(|it| it.connection == connection.config.name && it.tool == tool);
    let tools = catalogue(connection).into_iter().map(|listed| ToolView {
        name: listed.tool.name.clone(),
        title: tool_title(listed.tool),
        description: listed.tool.description.clone(),
        class: listed.class,
        marked_as_read: listed.is_marked_as_read(),
        offered: listed.is_offered(),
        always_allowed: allowed(&listed.tool.name),
        needs_approval: listed.tool.needs_approval,
    });
    ConnectionView {
        form: connection.config.form(),
        title: connection.title(),
        state: connection.state.clone(),
        profile: connection.profile(),
        signed_in: connection.signed_in,
        bound_to: connection.preset().and_then(|preset| preset.connection.bound_to.clone()),
        tools: tools.collect(),
        prompts: connection.prompts.to_vec(),
        has_resources: connection.has_resources,
        questions: connection.questions.clone(),
    }
}

impl Engine {
    /// An origin that the person typed may get their sign-in or the key that they type for it. The value of a
    /// variable, or a command, is still confirmed natively.
    pub(super) fn trust_typed_origin(&self, name: &str, origin: String) -> Result<(), Problem> {
        self.0.consents.grant(&Consent::Origin { name: name.to_owned(), origin, variables: Vec::new() })
    }

    /// One that only a variable gives gets its entry in `mcp.json` first.
    fn edit_connection(&self, name: &str, change: impl FnOnce(&Path) -> Result<(), Problem>) -> Result<(), Problem> {
        self.edit(|root| edit::adopt_connection(&self.0.settings.workspace(), name).and_then(|()| change(root)))
    }

    /// Drops what belongs to its sign-in: saved records, and "always allow".
    fn forget_account(&self, connection: &str) -> Result<(), Problem> {
        self.0.gate.forget_service(connection)?;
        let mut allowances = self.0.gate.allowances()?.into_iter().filter(|it| it.connection == connection);
        allowances.try_for_each(|it| self.0.gate.always_review(connection, &it.tool))
    }

    /// Resolves once no service is still connecting.
    pub async fn connections_settled(&self) {
        self.0.connections.settled().await;
    }

    /// Why the model gets no tools from each connection that gives it none.
    pub fn connection_problems(&self) -> Vec<Problem> {
        self.0.connections.all().iter().filter(|it| it.tools.is_empty()).filter_map(crate::wording::no_tools).collect()
    }
}

impl ConnectionCommands for Engine {
    async fn save_connection(&self, previous: Option<String>, form: ConnectionForm) -> Result<(), Problem> {
        self.check_address(&form.address)?;
        let old = previous.as_deref().and_then(|name| self.0.connections.get(name));
        let before = old.as_ref().map(|it| it.config.form().address);
        let old = old.map(|old| (self.0.connections.sign_out(&old.config.name), old));
        self.edit_connection(previous.as_deref().unwrap_or_default(), |root| {
            edit::save_connection(root, previous.as_deref(), &form)?;
            match &form.address {
                // An address that came with the file and was left as it is has not been typed.
                Address::Url { url } if before.as_ref() != Some(&form.address) => match Url::parse(url.trim()) {
                    Ok(url) => self.trust_typed_origin(&form.name, url.origin().ascii_serialization()),
                    Err(_) => Ok(()),
                },
                _ => Ok(()),
            }
        })?;
        // Its sign-in stays with the old name and address, where no button could end it any more.
        let remains = |old: &Connection| {
            self.0.connections.get(&old.config.name).is_some_and(|it| it.destination == old.destination)
        };
        match old {
            Some((sign_out, old)) if !remains(&old) => sign_out.await.and(self.forget_account(&old.config.name)),
            _ => Ok(()),
        }
    }

    async fn remove_connection(&self, connection: String) -> Result<(), Problem> {
        self.0.settings.workspace().check_removable(&connection)?;
        // Otherwise its sign-in would stay behind with no button to end it, and come back with its name.
        if self.0.connections.get(&connection).is_some() {
            self.0.connections.sign_out(&connection).await?;
        }
        self.edit(|root| edit::remove_connection(root, &connection))?;
        self.forget_account(&connection)
    }

    async fn set_profile(&self, connection: String, profile: Profile) -> Result<(), Problem> {
        self.policy().check_profile(profile)?;
        self.edit_connection(&connection, |root| edit::set_profile(root, &connection, profile))
    }

    async fn set_disabled(&self, connection: String, disabled: bool) -> Result<(), Problem> {
        self.edit_connection(&connection, |root| edit::set_disabled(root, &connection, disabled))
    }

    async fn mark_as_reads(&self, connection: String, tools: Vec<String>, only_reads: bool) -> Result<(), Problem> {
        if only_reads {
            self.check_read_marks(&connection, &tools)?;
        }
        self.edit_connection(&connection, |root| edit::mark_as_reads(root, &connection, &tools, only_reads))
    }

    async fn sign_in(&self, connection: String) -> Result<(), Problem> {
        self.0.connections.sign_in(&connection).await
    }

    async fn cancel_sign_in(&self, connection: String) -> Result<(), Problem> {
        self.0.connections.cancel_sign_in(&connection);
        Ok(())
    }

    async fn sign_out(&self, connection: String) -> Result<(), Problem> {
        self.forget_account(&connection)?;
        self.0.connections.sign_out(&connection).await?;
        // A read that was under way may have saved its record meanwhile.
        self.forget_account(&connection)
    }

    async fn switch_account(&self, connection: String) -> Result<(), Problem> {
        self.0.connections.switch_account(&connection).await
    }

    async fn provide_secret(&self, connection: String, name: Option<String>, value: String) -> Result<(), Problem> {
        self.0.connections.provide_secret(&connection, name.as_deref(), value.trim().into()).await
    }

    async fn test_connection(&self, connection: String) -> Result<TestReport, Problem> {
        self.0.connections.test(&connection).await
    }

    async fn connection_log(&self, connection: String) -> Result<Vec<LogLine>, Problem> {
        Ok(self.0.connections.log(&connection))
    }

    async fn always_allow(&self, change: ChangeId) -> Result<(), Problem> {
        self.0.gate.always_allow(change).inspect(|()| self.announce_workspace())
    }

    async fn always_review(&self, connection: String, tool: String) -> Result<(), Problem> {
        self.0.gate.always_review(&connection, &tool).inspect(|()| self.announce_workspace())
    }
}
