//! The open workspace as Settings shows and edits it. No key or token travels towards the window.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ModelView, Operator, PolicyView, Problem, Profile, Prompt, Question, Timestamp, ToolClass};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WorkspaceView {
    pub name: String,
    pub folder: String,
    pub starters: Vec<Starter>,
    pub models: Vec<ModelView>,
    /// The name of the model that the next message goes to.
    pub active_model: Option<String>,
    pub connections: Vec<ConnectionView>,
    /// The services that can be picked when adding a connection.
    pub services: Vec<KnownService>,
    pub skills: Vec<SkillView>,
    /// `None` in a workspace that has no briefing, and so no use for the person's name.
    pub operator: Option<Operator>,
    /// `None` on a computer that has none.
    pub policy: Option<PolicyView>,
    /// Broken files and a missing keychain.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Starter {
    pub title: String,
    pub prompt: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub attachment: Option<crate::StarterAttachment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SkillView {
    pub name: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct KnownService {
    pub preset: String,
    /// "Sitecore".
    pub title: String,
    pub description: String,
    /// What its addresses look like.
    pub example_address: String,
    /// The form to start from.
    pub form: ConnectionForm,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConnectionForm {
    pub name: String,
    pub address: Address,
    pub preset: Option<String>,
    pub auth: AuthKind,
    /// For `Key`: the header that carries it, when that is not `Authorization: Bearer`.
    pub key_header: Option<String>,
    /// For `Oauth`: a client that an administrator registered.
    pub client_id: Option<String>,
    pub redirect_uri: Option<String>,
    /// For `Azure`.
    pub entra: Option<Entra>,
}

/// How a Microsoft Entra token is got: in the browser if there is a `client_id`, else from a managed identity, `azd`
/// or `az`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Entra {
    pub tenant_id: Option<String>,
    /// An app registration, or with `managed_identity` a user-assigned identity.
    pub client_id: Option<String>,
    /// The person chose it. Nothing else lets Docket contact a metadata address.
    pub managed_identity: bool,
    /// In place of the preset's or the provider's.
    pub scope: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Address {
    Url {
        url: String,
    },
    /// A program and its arguments, quoted as in a shell. No shell runs it.
    Command {
        command_line: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AuthKind {
    /// Whatever the server asks for.
    Automatic,
    Oauth,
    Azure,
    Key,
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConnectionView {
    pub form: ConnectionForm,
    /// The name for people: "Sitecore".
    pub title: String,
    pub state: ConnectionState,
    pub profile: Profile,
    /// A sign-in or key is stored, so there is something to sign out of.
    pub signed_in: bool,
    /// What the service calls the thing that a sign-in is bound to: "tenant". It can be switched.
    pub bound_to: Option<String>,
    pub tools: Vec<ToolView>,
    pub prompts: Vec<Prompt>,
    pub has_resources: bool,
    /// Oldest first. Each holds up a call.
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ConnectionState {
    Disabled,
    /// A native dialog asks the person about this connection.
    Confirming,
    Connecting,
    Connected,
    /// `problem` says why the last sign-in failed, if one did.
    NeedsSignIn {
        problem: Option<Problem>,
    },
    /// The browser is open.
    SigningIn,
    /// Needs its key (`name` is `None`), or the value of `${secret:name}`.
    NeedsSecret {
        name: Option<String>,
        problem: Option<Problem>,
    },
    /// The person must allow access on this page. `test_connection` then tries again.
    NeedsConsent {
        url: String,
        host: String,
    },
    Failed {
        problem: Problem,
    },
}

impl ConnectionState {
    /// On its way to being connected or failing, with nothing more to start.
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Connecting | Self::Confirming)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ToolView {
    pub name: String,
    pub title: String,
    pub description: String,
    pub class: ToolClass,
    /// The person said that it only reads, and can take that back.
    pub marked_as_read: bool,
    /// Whether the connection's profile offers it to the model.
    pub offered: bool,
    /// Its changes are sent without a review.
    pub always_allowed: bool,
    /// Its service wants each call approved, even a read.
    pub needs_approval: bool,
}

/// The steps of a test in order, up to the first that failed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct TestReport {
    pub steps: Vec<TestStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TestStep {
    /// "Reach the service".
    pub name: String,
    /// What a step that passed found: "24 tools".
    pub found: Option<String>,
    pub problem: Option<Problem>,
}

impl TestReport {
    pub fn pass(&mut self, name: &str, found: Option<String>) {
        self.steps.push(TestStep { name: name.to_owned(), found, problem: None });
    }

    pub fn fail(mut self, name: &str, problem: Problem) -> Self {
        self.steps.push(TestStep { name: name.to_owned(), found: None, problem: Some(problem) });
        self
    }

    pub fn problem(&self) -> Option<&Problem> {
        self.steps.iter().find_map(|step| step.problem.as_ref())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LogLine {
    pub at: Timestamp,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum InstructionsSaved {
    Saved,
    /// The file changed since the editor read it, and was left alone. Both texts are kept as versions.
    Conflict {
        on_disk: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct InstructionsVersion {
    pub at: Timestamp,
    pub text: String,
}
