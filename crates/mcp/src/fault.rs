//! What can go wrong between Docket and a server, and what each case proves.

use std::time::Duration;

use docket_auth::{AuthError, SendError, causes};
use docket_protocol::{Problem, Remedy};
use http::StatusCode;
use rmcp::ServiceError;
use rmcp::model::ErrorData;
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use serde_json::Value;
use tokio::sync::watch;

use crate::elicitation::Page;
use crate::wording::Wording;
use crate::{MAX_MESSAGE_BYTES, MAX_MESSAGE_VALUES};

/// The text of each is the technical detail. It may quote a server, so it is redacted before it is shown.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    /// No connection was made.
    #[error("{0}")]
    Unreachable(String),
    #[error("{0}")]
    Certificate(String),
    /// The policy or a proxy stood in the way.
    #[error("{}", .0.message)]
    Barred(Box<Problem>),
    /// A token could not be had, although the sign-in may still be good.
    #[error("{}", problem.message)]
    SignIn { problem: Box<Problem>, may_pass: bool },
    #[error("the sign-in can no longer be refreshed")]
    SignInEnded,
    #[error("the stored sign-in or key is another account's now")]
    AccountChanged,
    /// There is no session, for this reason.
    #[error("{}", .0.message)]
    Unavailable(Box<Problem>),
    #[error("HTTP 401")]
    Unauthorized { challenge: Option<String> },
    #[error("HTTP 403, insufficient_scope")]
    NeedsScope { challenge: String },
    /// A 404 means just that. A 400 may have another cause, so it does not allow sending again.
    #[error("the server does not know the session (HTTP {})", if *certainly { 404 } else { 400 })]
    Forgotten { certainly: bool },
    #[error("HTTP {status} {body}")]
    Status { status: StatusCode, body: String, retry_after: Option<Duration> },
    #[error("the answer is HTML")]
    WebPage,
    #[error("the server speaks the HTTP+SSE transport of MCP 2024-11-05, not Streamable HTTP")]
    OldTransport,
    #[error("{0}")]
    Incompatible(String),
    #[error("{0}")]
    Cut(String),
    #[error("{0}")]
    Unreadable(String),
    #[error("a message is over {MAX_MESSAGE_BYTES} bytes or {MAX_MESSAGE_VALUES} values, or has no end")]
    TooLarge,
    #[error("the list of {0} has too many entries, pages or bytes")]
    TooMany(&'static str),
    #[error("no answer within {0:?}")]
    TimedOut(Duration),
    #[error("JSON-RPC error {code}: {message}")]
    Rpc { code: i32, message: String, data: Option<Box<Value>> },
    /// A JSON-RPC error in a later round. Whatever its code, it says nothing of what the earlier rounds did.
    #[error("{0}")]
    Midway(Box<Fault>),
    /// At least one. Their addresses can grant access, so they stay out of the text.
    #[error("the server wants a page visited first")]
    NeedsVisits(Vec<Page>),
    #[error("the page that the server named was not visited")]
    NotVisited,
    /// Why a question cannot be shown.
    #[error("{0}")]
    Unaskable(String),
    #[error("the server still asks after the most rounds that are allowed")]
    KeepsAsking,
    #[error("cancelled")]
    Stopped,
    #[error("`{0}` is on neither the PATH nor the login shell's")]
    MissingCommand(String),
    #[error("{0}")]
    NotStarted(String),
    #[error("{status}\n{last_lines}")]
    Exited { code: Option<i32>, status: String, last_lines: String },
}

impl Fault {
    /// Whether a request that left and then met this fault was still not run.
    pub fn proves_not_run(&self) -> bool {
        match self {
            Self::Unreachable(_)
            | Self::Certificate(_)
            | Self::Barred(_)
            | Self::SignIn { .. }
            | Self::SignInEnded
            | Self::Unauthorized { .. }
            | Self::NeedsScope { .. }
            | Self::Forgotten { .. }
            | Self::AccountChanged
            | Self::Unavailable(_)
            | Self::NeedsVisits(_)
            | Self::NotVisited
            | Self::Unaskable(_)
            | Self::KeepsAsking
            | Self::MissingCommand(_)
            | Self::NotStarted(_) => true,
            // Gateways answer 408 and 499 when they give up on a request that they passed on.
            Self::Status { status, .. } => status.is_client_error() && !matches!(status.as_u16(), 408 | 499),
            Self::WebPage
            | Self::OldTransport
            | Self::Incompatible(_)
            | Self::Cut(_)
            | Self::Unreadable(_)
            | Self::TooLarge
            | Self::TooMany(_)
            | Self::TimedOut(_)
            | Self::Rpc { .. }
            | Self::Midway(_)
            | Self::Stopped
            | Self::Exited { .. } => false,
        }
    }

    pub fn wants_credential(&self) -> bool {
        matches!(self, Self::Unauthorized { .. } | Self::NeedsScope { .. } | Self::SignInEnded)
    }

    /// Whether the session is of no more use.
    pub fn ends_session(&self) -> bool {
        matches!(
            self,
            Self::Unauthorized { .. }
                | Self::SignInEnded
                | Self::AccountChanged
                | Self::Forgotten { .. }
                | Self::Unreachable(_)
                | Self::Certificate(_)
                | Self::Barred(_)
        )
    }

    /// Whether waiting may be all that it takes.
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Cut(_) | Self::TimedOut(_) | Self::AccountChanged => true,
            // A guest network shows its own until the person has signed in to it.
            Self::Certificate(_) => true,
            Self::Status { status, .. } => status.is_server_error(),
            Self::SignIn { may_pass, .. } => *may_pass,
            Self::Barred(problem) => problem.remedy == Some(Remedy::TryAgain),
            _ => false,
        }
    }

    pub fn of_sign_in(error: &AuthError, wording: &Wording) -> Self {
        let may_pass = match error {
            AuthError::Barred(problem) => problem.remedy == Some(Remedy::TryAgain),
            other => matches!(other, AuthError::Unreachable { .. } | AuthError::Unavailable { .. }),
        };
        Self::SignIn { problem: Box::new(wording.sign_in_failed(error)), may_pass }
    }

    pub fn closed() -> Self {
        Self::Cut("the connection closed before the answer came".to_owned())
    }
}

impl From<SendError> for Fault {
    fn from(error: SendError) -> Self {
        match error {
            SendError::Barred(problem) => Self::Barred(problem.into()),
            SendError::Failed(error) => error.into(),
        }
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let never_connected = error.is_connect();
        // The URL may hold a key.
        let detail = causes(&error.without_url());
        match never_connected {
            true if detail.contains("certificate") => Self::Certificate(detail),
            true => Self::Unreachable(detail),
            false => Self::Cut(detail),
        }
    }
}

impl From<ErrorData> for Fault {
    fn from(error: ErrorData) -> Self {
        Self::Rpc { code: error.code.0, message: error.message.into_owned(), data: error.data.map(Box::new) }
    }
}

impl From<DynamicTransportError> for Fault {
    fn from(transport: DynamicTransportError) -> Self {
        match transport.error.downcast_ref() {
            Some(StreamableHttpError::<Self>::Client(fault)) => fault.clone(),
            _ => Self::Cut(causes(&*transport.error)),
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => Self::closed(),
            ServiceError::ResponseTooLarge { .. } => Self::TooLarge,
            ServiceError::Timeout { timeout } => Self::TimedOut(timeout),
            other => Self::Unreadable(other.to_string()),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(error) => error.into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::ConnectionClosed(_) | ClientInitializeError::Cancelled => Self::closed(),
            ClientInitializeError::ResponseTooLarge { .. } => Self::TooLarge,
            ClientInitializeError::NoCompatibleProtocolVersion { .. } => Self::Incompatible(error.to_string()),
            other => Self::Unreadable(other.to_string()),
        }
    }
}

/// Carries the first fault past `rmcp`, which would only log it, to whoever waits.
#[derive(Clone, Default)]
pub struct Alarm(watch::Sender<Option<Fault>>);

impl Alarm {
    pub fn raise(&self, fault: Fault) {
        self.0.send_modify(|first| _ = first.get_or_insert(fault));
    }

    pub fn fault(&self) -> Option<Fault> {
        self.0.borrow().clone()
    }

    pub async fn raised(&self) -> Fault {
        self.0.subscribe().wait_for(Option::is_some).await.ok();
        self.fault().expect("an alarm is never reset")
    }
}
