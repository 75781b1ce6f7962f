//! How a stand-in service is set up.

use std::sync::{Arc, Mutex};

use tokio::sync::{broadcast, watch};

use super::{Era, Port, Shared, StandInPrompt, StandInResource, StandInService, StandInTool, State};
use crate::testing::StandInIssuer;
use crate::testing::reserve_port;

#[derive(Default)]
pub(super) enum Guard {
    #[default]
    Open,
    Key {
        header: String,
        value: String,
    },
    Issuer(StandInIssuer),
}

#[derive(Default)]
pub struct ServiceBuilder {
    pub(super) name: Option<String>,
    pub(super) era: Era,
    tools: Vec<StandInTool>,
    pub(super) prompts: Vec<StandInPrompt>,
    pub(super) resources: Vec<StandInResource>,
    pub(super) guard: Guard,
    pub(super) guards_only_calls: bool,
    pub(super) answers_in_streams: bool,
}

impl ServiceBuilder {
    /// The name that the server gives itself.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub fn era(self, era: Era) -> Self {
        Self { era, ..self }
    }

    pub fn tool(self, tool: StandInTool) -> Self {
        self.tools([tool])
    }

    pub fn tools(mut self, tools: impl IntoIterator<Item = StandInTool>) -> Self {
        self.tools.extend(tools);
        self
    }

    /// The server declares prompts only if it starts with one.
    pub fn prompt(mut self, prompt: StandInPrompt) -> Self {
        self.prompts.push(prompt);
        self
    }

    pub fn resource(mut self, resource: StandInResource) -> Self {
        self.resources.push(resource);
        self
    }

    /// Requires `Authorization: Bearer key`.
    pub fn key(self, key: &str) -> Self {
        self.key_in("authorization", &format!("Bearer {key}"))
    }

    pub fn key_in(self, header: &str, value: &str) -> Self {
        Self { guard: Guard::Key { header: header.to_owned(), value: value.to_owned() }, ..self }
    }

    /// Requires an access token of this issuer, which the protected-resource metadata names.
    pub fn issuer(self, issuer: &StandInIssuer) -> Self {
        Self { guard: Guard::Issuer(issuer.clone()), ..self }
    }

    /// Lets anyone connect and list the tools.
    pub fn guard_only_calls(self) -> Self {
        Self { guards_only_calls: true, ..self }
    }

    /// Sends results as event streams, not as JSON bodies.
    pub fn answer_in_streams(self) -> Self {
        Self { answers_in_streams: true, ..self }
    }

    pub async fn start(mut self) -> StandInService {
        let socket = reserve_port();
        let address = socket.local_addr().expect("a bound socket has an address");
        let (tools, prompts) = (std::mem::take(&mut self.tools), self.prompts.clone());
        let state = State { tools, prompts, forgotten_status: 404, ..State::default() };
        let shared = Arc::new(Shared {
            setup: self,
            address,
            state: watch::Sender::new(state),
            notices: broadcast::Sender::new(16),
        });
        StandInService { port: Mutex::new(Some(Port::serve(socket, &shared))), shared }
    }
}
