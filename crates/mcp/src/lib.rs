//! Live MCP connections and their tools.
//!
//! One rule shapes this crate: a `tools/call` is never sent twice, except after a refusal which proves that it did not
//! run, or when the server asks for more input. A 401 is dealt with in `wire`, and all the rest in `rounds`.

mod account;
mod answers;
mod attachments;
mod call;
mod client;
mod connections;
mod elicitation;
mod envelope;
mod environment;
mod errand;
mod fault;
mod follow;
mod form;
mod inbox;
mod keeper;
mod link;
mod lists;
mod log;
mod pipes;
mod program;
mod questions;
mod responses;
mod rounds;
mod service;
mod session;
mod target;
mod tokens;
mod wire;
mod wording;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use docket_auth::{Consents, Http, Vault};
use docket_protocol::{CallProgress, ConnectionState, Denial, Host, Problem, Profile, Prompt, Question, Tool};
use docket_workspace::{ConnectionConfig, Policy, Preset};
use tokio_util::sync::CancellationToken;

pub use connections::Connections;
pub use form::{has_fixed_form, tool_fields};

/// The largest message that is read from a server.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024 * 1024;
/// The most values in one message. Once parsed, a value takes a hundred times the two bytes that it can be written in.
pub const MAX_MESSAGE_VALUES: usize = 1_000_000;
/// How much is read while waiting for the end of an answer or of a line, before it counts as endless.
const MAX_STREAM_BYTES: usize = 4 * MAX_MESSAGE_BYTES;

pub struct Surroundings {
    pub http: Http,
    pub vault: Vault,
    pub consents: Consents,
    pub host: Arc<dyn Host>,
    /// The workspace's canonical path, by which its programs' consents and secrets go.
    pub folder: PathBuf,
    /// The same folder, spelt so that commands can run in it.
    pub working_folder: PathBuf,
}

/// A connection as it is at one moment.
#[derive(Debug, Clone)]
pub struct Connection {
    pub config: ConnectionConfig,
    pub policy: Arc<Policy>,
    pub state: ConnectionState,
    /// A sign-in, a key or a named secret is stored.
    pub signed_in: bool,
    pub server_name: Option<String>,
    /// Kept while a dropped connection may come back. Empty when disabled, signed out or moved.
    pub tools: Arc<[Tool]>,
    /// Identifies where calls go. What might be secret is in it only as a digest.
    pub destination: String,
    /// Differs between sign-ins and keys, and is no secret. Up to date whenever the state is `Connected`.
    pub account: Option<String>,
    /// What the server's own search has turned up, beside `tools`. Forgotten with each new session or list.
    pub found: Arc<[Tool]>,
    pub prompts: Arc<[Prompt]>,
    pub has_resources: bool,
    /// Oldest first. Each holds up a call.
    pub questions: Vec<Question>,
}

impl Connection {
    /// The workspace's, as far as the policy allows it.
    pub fn profile(&self) -> Profile {
        self.config.profile.min(self.policy.max_profile)
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        Preset::of(&self.config, self.server_name.as_deref())
    }

    /// The name for people.
    pub fn title(&self) -> String {
        self.config.title(self.server_name.as_deref())
    }
}

/// How the one who makes a call follows it and ends it.
#[derive(Clone, Default)]
pub struct Caller {
    pub cancel: CancellationToken,
    /// Nobody is there to answer any more: its questions are cancelled, and the call itself runs on.
    pub dismiss: CancellationToken,
    /// Called at most ten times a second, and never after the call has returned.
    pub progress: Option<Arc<dyn Fn(CallProgress) + Send + Sync>>,
    /// Where the gate leaves a denial of one of Docket's own reads. Once it is there, no other such read starts.
    pub denial: Option<Arc<OnceLock<Denial>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CallError {
    /// Certainly not run: it never left, or the server refused it before running it.
    NotSent(Problem),
    /// Refused with 429, and so not run. `wait` is its `Retry-After`.
    Busy { problem: Problem, wait: Option<Duration> },
    /// The server's JSON-RPC error.
    Rpc { code: i32, message: String },
    /// It may have run: a time-out, a cut, a 5xx, an answer that cannot be read, or rounds that failed or were
    /// given up on after the server had kept state.
    Unknown(Problem),
    /// Cancelled after it left, so it may have run. The server was told.
    Cancelled,
}
