//! Models and remote agents: how one is set up, and what it leaves beside its words.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Entra, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProviderKind {
    Azure,
    /// OpenAI, or any endpoint that speaks one of its APIs.
    #[serde(rename = "openai")]
    OpenAi,
    Anthropic,
    /// An agent hosted in Azure AI Foundry.
    HostedAgent,
    /// An agent behind `POST /api/chat`.
    ContainerAgent,
}

impl ProviderKind {
    /// Such an agent runs its own tools, where the gate cannot see them.
    pub fn is_remote_agent(self) -> bool {
        matches!(self, Self::HostedAgent | Self::ContainerAgent)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelApi {
    Chat,
    Responses,
    Messages,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelForm {
    pub provider: ProviderKind,
    pub endpoint: String,
    /// The deployment on Azure, the name of an agent, else the model's id.
    pub model: String,
    pub api_version: Option<String>,
    /// `None` follows the address.
    pub api: Option<ModelApi>,
    /// Sign in with Microsoft in place of a key.
    pub entra: Option<Entra>,
    /// How many tokens the model can hold. `None` leaves it to Docket to find out.
    pub context: Option<u32>,
}

impl ModelForm {
    pub fn new(provider: ProviderKind, endpoint: impl Into<String>, model: impl Into<String>) -> Self {
        let (endpoint, model) = (endpoint.into(), model.into());
        Self { provider, endpoint, model, api_version: None, api: None, entra: None, context: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ModelView {
    pub name: String,
    pub form: ModelForm,
    pub source: ModelSource,
    /// A key or a browser sign-in is stored for it.
    pub has_key: bool,
    /// A script, not an AI.
    pub scripted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelSource {
    /// `docket.toml`. The only kind that Settings can edit.
    Workspace,
    /// `.env`, or the environment that Docket was started in.
    Environment,
    /// The person's own workspace, while they are in the practice one.
    Borrowed,
}

/// A model that a program on this computer serves.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LocalModel {
    /// "Ollama".
    pub server: String,
    pub form: ModelForm,
}

/// The tokens of one request, as the provider counted them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// With the cached ones.
    pub input: u64,
    pub cached: u64,
    /// With those spent on reasoning.
    pub output: u64,
}

/// How much of the active model's window a conversation takes up, in tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct ContextUse {
    pub used: u64,
    pub window: u64,
    /// The window is neither set nor stated by the provider.
    pub is_guess: bool,
}

/// What a provider wants back with an answer: sealed reasoning, or a remote agent's session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// Names the endpoint, model and API that it came from. It goes to no other.
    pub owner: String,
    pub data: Value,
}

/// A call that a remote agent reports having made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RemoteCall {
    /// A later report with the same id replaces this one.
    pub id: String,
    pub tool: String,
    /// JSON text, which may not parse.
    pub arguments: String,
    pub result: String,
    pub failed: bool,
    pub started_at: Timestamp,
    /// `None` while it runs.
    pub ended_at: Option<Timestamp>,
}
