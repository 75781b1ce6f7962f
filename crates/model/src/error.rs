//! The ways in which asking a model fails.

use std::time::Duration;

use docket_auth::{SendError, causes};
use docket_protocol::{Problem, Remedy};

use crate::quirks::Fix;

/// What servers write just before the size of the window. Their refusals also hold the size of the request.
const BEFORE_WINDOW: [&str; 8] = [
    "maximum context length is",
    "context length of only",
    "configured limit of",
    "available context size",
    "context window of",
    "maximum number of tokens allowed",
    "tokens >",
    "n_ctx",
];
const SMALLEST_WINDOW: u64 = 1_000;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{problem}")]
pub struct ModelError {
    pub(crate) fault: Fault,
    pub(crate) problem: Problem,
}

impl ModelError {
    pub fn problem(&self) -> Problem {
        self.problem.clone()
    }

    /// A shorter request may succeed.
    pub fn is_context_overflow(&self) -> bool {
        self.fault == Fault::Overflow
    }

    /// The model was out of reach, busy or closed to the person, which says nothing about the request.
    pub fn is_out_of_reach(&self) -> bool {
        use Fault::{Barred, Certificate, KeyRefused, Quota, SignIn, WebPage};
        Failure::from(self.fault).passing
            || matches!(self.fault, Barred | Certificate | KeyRefused | Quota | SignIn | WebPage)
    }

    pub fn is_tools_refused(&self) -> bool {
        self.fault == Fault::NoTools
    }

    /// The window in tokens, where a refusal for length names it.
    pub fn stated_window(&self) -> Option<u64> {
        let words = self.problem.detail.as_ref().filter(|_| self.is_context_overflow())?.to_lowercase();
        BEFORE_WINDOW.iter().find_map(|lead| {
            let after = words.split_once(lead)?.1.trim_start_matches([' ', '(', ':', '=', '"']);
            let number = after.split(|it: char| !it.is_ascii_digit() && it != ',').next()?;
            number.replace(',', "").parse().ok().filter(|tokens| *tokens >= SMALLEST_WINDOW)
        })
    }

    /// A content filter refused the request or its answer, and may do so again while the same words are sent.
    pub fn is_prompt_blocked(&self) -> bool {
        matches!(self.fault, Fault::PromptBlocked | Fault::Filtered)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Unreachable,
    /// The policy or a proxy stood in the way, and has its own words for that.
    Barred,
    Certificate,
    /// The address says `https`, and the server speaks plain HTTP.
    NotEncrypted,
    WrongEndpoint,
    /// Something other than a model's API answered.
    WebPage,
    ApiVersion,
    NoKey,
    /// The key holds characters that no header can carry.
    MalformedKey,
    KeyRefused,
    /// No token was to be had. The sign-in has its own words for that.
    SignIn,
    /// A key or a token would have gone over plain HTTP.
    Exposed,
    Forbidden,
    UnknownModel,
    /// The model exists, and is not served over the API that was used.
    WrongApi,
    NoTools,
    TooManyTools,
    Quota,
    RateLimited,
    Unavailable,
    Overflow,
    PromptBlocked,
    /// Refused for a reason that has no variant of its own.
    Rejected,
    Cut,
    Stalled,
    Capped,
    Filtered,
    Empty,
    Unreadable,
    TooLarge,
    /// An agent no longer knows the conversation.
    SessionLost,
    /// An agent's tool needs the person's permission.
    Consent,
    /// The conversation does not end with a message for the agent.
    NothingToSend,
    PictureForAgent,
    /// In the newest message. It is left out from now on.
    PictureRefused,
}

/// One failed attempt. It has no `Debug`, because `detail` may still hold a key that the server echoed.
pub struct Failure {
    pub fault: Fault,
    pub detail: Option<String>,
    /// How long the server asked us to wait.
    pub wait: Option<Duration>,
    /// Whether the same request may succeed later.
    pub passing: bool,
    /// The changes to the request that the server's words suggest, likeliest first.
    pub fixes: Vec<Fix>,
    /// The server says that its other API would serve this request.
    pub wants_other_api: bool,
    /// Of the response itself. An error inside a stream has none.
    pub status: Option<u16>,
    /// Set where the words are not this crate's own, or hold more than the fault tells.
    pub problem: Option<Box<Problem>>,
}

impl Fault {
    pub fn because(self, detail: impl ToString) -> Failure {
        Failure { detail: Some(detail.to_string()), ..self.into() }
    }

    pub fn worded(self, problem: Problem) -> Failure {
        Failure { problem: Some(Box::new(problem)), ..self.into() }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let passing = matches!(fault, Fault::Unreachable | Fault::RateLimited | Fault::Unavailable | Fault::Cut);
        Self {
            fault,
            detail: None,
            wait: None,
            passing,
            fixes: Vec::new(),
            wants_other_api: false,
            status: None,
            problem: None,
        }
    }
}

impl From<SendError> for Failure {
    fn from(error: SendError) -> Self {
        match error {
            SendError::Barred(problem) => {
                let passing = problem.remedy == Some(Remedy::TryAgain);
                Self { passing, ..Fault::Barred.worded(problem) }
            }
            SendError::Failed(error) => error.into(),
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = causes(&error);
        // TLS errors arrive wrapped in I/O errors, which pass on only their words.
        let fault = if error.is_redirect() {
            Fault::WrongEndpoint
        } else if !error.is_connect() {
            Fault::Cut
        } else if causes.contains("certificate") {
            Fault::Certificate
        } else if causes.contains("corrupt message") {
            Fault::NotEncrypted
        } else {
            Fault::Unreachable
        };
        fault.because(causes)
    }
}
