//! What an administrator has locked on this computer, as the window needs to know it.

use serde::Serialize;
use ts_rs::TS;

use crate::Profile;

/// It decides only what is offered. The engine refuses the rest whatever the window sends.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PolicyView {
    pub file: String,
    pub locks: Vec<Lock>,
    pub max_profile: Profile,
    pub remote_agents: bool,
    pub local_models: bool,
    pub commands: bool,
    pub always_allow: bool,
    /// Whether the person may say of any tool that it only reads, and not just of one whose name says so.
    pub any_read_mark: bool,
    /// The names of the workspace's models that it rules out.
    pub forbidden_models: Vec<String>,
}

/// One rule of the policy, in words.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Lock {
    /// "Updates".
    pub subject: String,
    /// In whole sentences.
    pub rule: String,
}
