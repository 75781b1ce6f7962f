//! Everything that this crate says to a person.

use std::time::Duration;

use docket_auth::AuthError;
use docket_protocol::{ConnectionState, Problem, Remedy};
use docket_workspace::preset;

use crate::attachments::{MAX_ATTACHMENTS, MAX_PICTURE_BYTES, MAX_TEXT_BYTES, Unfit};
use crate::fault::Fault;
use crate::form::{Bounds, Misfit, Rule};
use crate::log::Log;
use crate::{Connection, MAX_MESSAGE_BYTES};

const MAX_DETAIL_CHARACTERS: usize = 12_000;
const CHECK_ADDRESS: &str = "Check the address in Settings against the one that you were given.";
const ASK_ITS_OWNER: &str = "Ask whoever runs the service, and show them the details.";
pub const CONSENT_QUESTION: &str = "The service needs you to allow access on its own page before it can do this.";
const TRY_LATER: &str = "Try again in a moment.";

/// The steps of a test.
pub mod step {
    pub const SETTINGS: &str = "Check the settings";
    pub const REACH: &str = "Reach the service";
    pub const START: &str = "Start the program";
    pub const SIGN_IN: &str = "Sign in";
    pub const TOOLS: &str = "List its tools";
}

fn try_after(wait: Option<Duration>) -> String {
    match wait.map_or(0, |wait| wait.as_secs()) {
        0..=1 => TRY_LATER.to_owned(),
        seconds @ ..120 => format!("Try again in {seconds} seconds."),
        seconds @ ..7200 => format!("Try again in {} minutes.", seconds.div_ceil(60)),
        seconds => format!("Try again in {} hours.", seconds.div_ceil(3600)),
    }
}

/// The words about one connection.
#[derive(Clone)]
pub struct Wording {
    pub title: String,
    name: String,
    role: Option<&'static str>,
    log: Log,
}

impl Wording {
    pub fn new(connection: &Connection, rules: &'static preset::Wire, log: Log) -> Self {
        Self { title: connection.title(), name: connection.config.name.clone(), role: rules.role.as_deref(), log }
    }

    /// Something to put right in Settings or in the workspace's files. `predicate` follows the title.
    fn setup(&self, predicate: &str, next_step: &str) -> Problem {
        Problem::setup(format!("“{}” {predicate}", self.title), next_step).with_remedy(self.settings())
    }

    fn failure(&self, predicate: &str, next_step: &str, remedy: Remedy) -> Problem {
        Problem::failure(format!("“{}” {predicate}", self.title), next_step).with_remedy(remedy)
    }

    fn settings(&self) -> Remedy {
        Remedy::ConnectionSettings { connection: self.name.clone() }
    }

    fn sign_in(&self) -> Remedy {
        Remedy::SignIn { connection: self.name.clone() }
    }

    pub fn fault(&self, fault: &Fault) -> Problem {
        let passing = |predicate: &str, next_step| self.failure(predicate, next_step, Remedy::TryAgain);
        let lasting = |predicate: &str, next_step| self.failure(predicate, next_step, self.settings());
        let problem = match fault {
            Fault::SignIn { problem, .. } | Fault::Unavailable(problem) | Fault::Barred(problem) => {
                return (**problem).clone();
            }
            Fault::Unreachable(_) => {
                passing("cannot be reached.", "Check your network and the service's address, then try again.")
            }
            Fault::Certificate(_) => passing(
                "has a security certificate that this computer does not trust.",
                "On a guest network, sign in to that first. Check the address and this computer's date. On a company \
                 network, ask your administrator to install its certificate.",
            ),
            Fault::SignInEnded | Fault::Unauthorized { .. } => self.sign_in_refused(),
            Fault::NeedsScope { .. } => self.needs_scope(),
            Fault::Forgotten { .. } => passing("had closed the connection, and refused the request.", "Try again."),
            Fault::Status { status, retry_after, .. } => match status.as_u16() {
                300..=399 => self.setup("sends Docket on to another address.", CHECK_ADDRESS),
                403 => {
                    let need = self.role.map_or("access".to_owned(), |role| format!("the role “{role}”"));
                    self.failure(
                        "does not allow this for your account.",
                        &format!("Ask its administrator for {need}."),
                        self.settings(),
                    )
                }
                404 => self.setup("was not found at its address.", CHECK_ADDRESS),
                405 => self.setup("does not take requests from Docket at its address.", CHECK_ADDRESS),
                408 | 499 | 504 => passing("took too long to answer.", TRY_LATER),
                413 => lasting("refused the request as too large.", "Send less at once."),
                429 => self.failure("is getting too many requests.", &try_after(*retry_after), Remedy::TryAgain),
                500.. => passing("has a fault of its own.", "Try again later. If it lasts, tell whoever runs it."),
                _ => lasting("refused the request.", ASK_ITS_OWNER),
            },
            Fault::WebPage => self.setup(
                "answered with a web page, not as a service.",
                "Check the address in Settings: it often ends in /mcp. On a guest network, sign in to that first.",
            ),
            Fault::OldTransport => self.setup(
                "uses an old way of connecting that Docket does not support.",
                "Ask whoever runs it for its Streamable HTTP address, which often ends in /mcp instead of /sse.",
            ),
            Fault::Incompatible(_) => lasting("speaks a version that Docket does not know.", "Update Docket."),
            Fault::Cut(_) => passing("broke off the connection before it had answered.", TRY_LATER),
            Fault::Unreadable(_) => lasting("sent an answer that Docket cannot read.", ASK_ITS_OWNER),
            Fault::TooLarge => lasting(
                &format!(
                    "sent an answer that is too large. Docket takes {} MB, or a million values.",
                    MAX_MESSAGE_BYTES >> 20
                ),
                "Ask for less at once.",
            ),
            Fault::TooMany(kind) => lasting(&format!("lists more {kind} than Docket can take."), ASK_ITS_OWNER),
            Fault::TimedOut(_) => passing("took too long to answer.", TRY_LATER),
            Fault::Rpc { .. } | Fault::Midway(_) => lasting("answered with an error.", ASK_ITS_OWNER),
            Fault::NeedsVisits(pages) => self.needs_consent(pages[0].url.as_str()),
            Fault::NotVisited => passing(
                "needs you to finish something on its own page first.",
                "Ask again, and open the page when it is offered.",
            ),
            Fault::Unaskable(_) => {
                lasting("wants to ask you something that Docket cannot show.", "Do this in the service itself.")
            }
            Fault::KeepsAsking => lasting("kept asking for more, so Docket gave up.", ASK_ITS_OWNER),
            Fault::AccountChanged => passing(
                "is now signed in as another account than when this was prepared.",
                "Ask again if it is meant for the account that you are in now.",
            ),
            Fault::Stopped => {
                passing("did not carry this out, because you stopped first.", "Ask again if you still want it.")
            }
            Fault::MissingCommand(command) => self.setup(
                &format!("needs the program “{command}”, which was not found on this computer."),
                "Install it, or give its full path in Settings.",
            ),
            Fault::NotStarted(_) => self.setup("could not be started.", "Check its command in Settings."),
            Fault::Exited { .. } => lasting(
                "stopped running.",
                "Its last messages are in the details. Check its command in Settings, then test it.",
            ),
        };
        problem.with_detail(self.log.excerpt(&fault.to_string(), MAX_DETAIL_CHARACTERS))
    }

    pub fn unknown_outcome(&self, fault: &Fault) -> Problem {
        let cause = self.fault(fault);
        let message = format!("{} The request may have been carried out.", cause.message);
        Problem { detail: cause.detail, ..Problem::failure(message, "Check in the service before you ask again.") }
    }

    /// Why a connection in this state takes no call.
    pub fn unavailable(&self, state: &ConnectionState) -> Problem {
        match state {
            ConnectionState::NeedsConsent { url, .. } => self.needs_consent(url),
            ConnectionState::Failed { problem }
            | ConnectionState::NeedsSignIn { problem: Some(problem) }
            | ConnectionState::NeedsSecret { problem: Some(problem), .. } => problem.clone(),
            ConnectionState::NeedsSignIn { problem: None } => {
                self.failure("needs you to sign in.", "Sign in, then try again.", self.sign_in())
            }
            ConnectionState::NeedsSecret { name: None, .. } => self.setup("needs a key.", "Enter it in Settings."),
            ConnectionState::NeedsSecret { name: Some(name), .. } => {
                self.setup(&format!("needs a value for “{name}”."), "Enter it in Settings.")
            }
            ConnectionState::SigningIn => {
                self.failure("is waiting for you to sign in.", "Finish signing in in your browser.", Remedy::TryAgain)
            }
            ConnectionState::Disabled => {
                self.failure("was changed or turned off just now.", "Check it in Settings.", self.settings())
            }
            ConnectionState::Confirming | ConnectionState::Connecting | ConnectionState::Connected => {
                self.failure("is still connecting.", TRY_LATER, Remedy::TryAgain)
            }
        }
    }

    pub fn disabled(&self) -> Problem {
        self.setup("is turned off.", "Turn it on in Settings.")
    }

    pub fn moved(&self) -> Problem {
        self.failure(
            "has a different address or command than when this was prepared, so nothing was sent.",
            "Check it in Settings, then ask again.",
            self.settings(),
        )
    }

    pub fn no_tools(&self) -> Problem {
        self.failure(
            "is connected but offers no tools.",
            "Ask its administrator whether your account has access to any.",
            self.settings(),
        )
    }

    pub fn unset_variable(&self, name: &str) -> Problem {
        self.setup(&format!("needs the variable {name}, which is not set."), "Add it to the workspace's .env file.")
            .with_remedy(Remedy::WorkspaceFolder)
    }

    pub fn malformed_address(&self) -> Problem {
        self.setup("has no valid address.", "In Settings, give it one that starts with https://.")
    }

    pub fn password_in_address(&self) -> Problem {
        self.setup("has a user name or password in its address.", "Take it out, and give the service a key instead.")
    }

    pub fn malformed_header(&self, name: &str) -> Problem {
        self.setup(
            &format!("has a header, “{name}”, with a character that cannot be sent."),
            "Remove any line break from its value, and any space from its name.",
        )
    }

    pub fn malformed_key(&self) -> Problem {
        self.setup("cannot use a key that is empty or has a line break in it.", "Copy the key again and paste it.")
    }

    pub fn needs_no_such_secret(&self) -> Problem {
        self.setup("is not set up to use this key.", "Check how it signs in, in Settings.")
    }

    pub fn key_refused(&self) -> Problem {
        self.setup("refused the key.", "Check that it is complete and still valid, then enter it again in Settings.")
    }

    /// A 401 to what the workspace's files sent, which may be nothing.
    pub fn settings_refused(&self, names: &[String]) -> Problem {
        match names {
            [] => self.setup("asks for a sign-in or a key, but is set up with neither.", "Choose one in Settings."),
            names => self.setup(
                &format!("refused the value of {}.", names.join(", ")),
                "Correct it in the workspace's .env or mcp.json.",
            ),
        }
    }

    pub fn has_no_sign_in(&self) -> Problem {
        self.setup("is not set up for signing in.", "Check how it signs in, in Settings.")
    }

    pub fn sign_in_failed(&self, error: &AuthError) -> Problem {
        let mut problem = error.problem(&self.title);
        if let Some(Remedy::SignIn { connection } | Remedy::ConnectionSettings { connection }) = &mut problem.remedy {
            connection.clone_from(&self.name);
        }
        Problem { detail: problem.detail.as_deref().map(|detail| self.log.redact(detail)), ..problem }
    }

    pub fn sign_in_cancelled(&self) -> Problem {
        self.failure(
            "is not signed in, because the sign-in was cancelled.",
            "Sign in when you are ready.",
            self.sign_in(),
        )
    }

    pub fn sign_in_refused(&self) -> Problem {
        self.failure("no longer accepts your sign-in.", "Sign in again.", self.sign_in())
    }

    pub fn needs_scope(&self) -> Problem {
        self.failure("needs a further permission for this.", "Sign in again to grant it.", self.sign_in())
    }

    fn needs_consent(&self, url: &str) -> Problem {
        let remedy = Remedy::OpenLink { url: url.to_owned() };
        self.failure("needs you to allow access first.", "Allow it on the service's page, then try again.", remedy)
    }

    pub fn no_scope(&self) -> Problem {
        self.setup(
            "signs in with Microsoft Entra, but names no scope for its token.",
            "In mcp.json, set auth.scope to the scope of the service, such as api://APP-ID/.default.",
        )
    }

    pub fn token_in_the_clear(&self) -> Problem {
        self.setup(
            "has an unencrypted address, so Docket sends it no sign-in.",
            "In Settings, give it an address that starts with https://.",
        )
    }

    pub fn key_in_the_clear(&self) -> Problem {
        self.setup(
            "has an unencrypted address, so Docket sends it no key, and no header that could be one.",
            "In Settings, give it an address that starts with https://. An administrator can make an exception in the \
             policy, with unencrypted_hosts.",
        )
    }

    pub fn forbidden(&self, why: Problem) -> Problem {
        self.setup(&format!("is blocked by the policy. {}", why.message), &why.next_step)
    }

    pub fn azure_token_refused(&self) -> Problem {
        self.setup(
            "refused the Microsoft sign-in of this computer.",
            "Check that you are signed in to the service's own tenant, and check the tenant in Settings.",
        )
    }

    pub fn no_such_prompt(&self, name: &str) -> Problem {
        Problem::failure(format!("“{}” does not offer “{name}” any more.", self.title), "Pick another from the list.")
    }

    pub fn empty_blank(&self, label: &str) -> Problem {
        self.misfit(&Misfit(label.to_owned(), Rule::Required))
    }

    pub fn misfit(&self, Misfit(label, rule): &Misfit) -> Problem {
        let span = |bounds: &Bounds| match *bounds {
            Bounds(Some(least), Some(most)) => format!("from {least} to {most}"),
            Bounds(Some(least), None) => format!("at least {least}"),
            Bounds(None, most) => format!("at most {}", most.unwrap_or_default()),
        };
        let demand = match rule {
            Rule::Required => "must be filled in".to_owned(),
            Rule::NoSuchField => "is not in this form".to_owned(),
            Rule::Text => "must be text".to_owned(),
            Rule::Format(format) => match format.as_str() {
                "email" => "must be an email address",
                "uri" => "must be a whole address, such as https://example.com",
                "date" => "must be a date, such as 2030-01-31",
                _ => "must be a date and time, such as 2030-01-31T09:00:00Z",
            }
            .to_owned(),
            Rule::Pattern => "is not written the way that the service wants".to_owned(),
            Rule::Length(bounds) => format!("must have {} characters", span(bounds)),
            Rule::Number { whole } => {
                format!("must be a {}number", if *whole { "whole " } else { "" })
            }
            Rule::Range(bounds) => format!("must be {}", span(bounds)),
            Rule::Flag => "must be yes or no".to_owned(),
            Rule::Choice => "takes only the choices that are offered".to_owned(),
            Rule::Count(bounds) => format!("needs {} of its choices", span(bounds)),
        };
        Problem::setup(format!("“{label}” {demand}, so nothing went to “{}”.", self.title), "Correct it and try again.")
    }

    pub fn unfit(&self, unfit: &Unfit) -> Problem {
        let (text, picture) = (MAX_TEXT_BYTES >> 20, MAX_PICTURE_BYTES >> 20);
        let what = match unfit {
            Unfit::Kind(_) => "a kind of file that Docket cannot attach: it takes only text and pictures".to_owned(),
            Unfit::TooLarge => format!("more than Docket can attach: {text} MB of text, or a picture of {picture} MB"),
            Unfit::TooMany => {
                format!("more than the {MAX_ATTACHMENTS} parts that Docket can attach")
            }
            Unfit::Empty => "nothing for this".to_owned(),
        };
        let problem =
            Problem::failure(format!("“{}” sent {what}.", self.title), "Pick another, or open it in the service.");
        match unfit {
            Unfit::Kind(kind) if !kind.is_empty() => problem.with_detail(self.log.excerpt(kind, MAX_DETAIL_CHARACTERS)),
            _ => problem,
        }
    }
}

pub fn no_such_connection(name: &str) -> Problem {
    Problem::setup(format!("This workspace has no service named “{name}”."), "Add it in Settings.")
}

pub fn tool_count(count: usize) -> String {
    if count == 1 { "1 tool".to_owned() } else { format!("{count} tools") }
}

pub fn state_line(connection: &Connection) -> String {
    let explained = |what: &str, problem: Option<&Problem>| match problem {
        Some(problem) => format!("{what} {} {}", problem.message, problem.detail.as_deref().unwrap_or_default()),
        None => what.to_owned(),
    };
    match &connection.state {
        ConnectionState::Disabled => "Closed.".to_owned(),
        ConnectionState::Confirming => "Waiting for your permission.".to_owned(),
        ConnectionState::Connecting => "Connecting.".to_owned(),
        ConnectionState::Connected => {
            format!("Connected, with {}.", tool_count(connection.tools.len()))
        }
        ConnectionState::SigningIn => "Signing in.".to_owned(),
        ConnectionState::NeedsSignIn { problem } => explained("Needs a sign-in.", problem.as_ref()),
        ConnectionState::NeedsSecret { problem, .. } => explained("Needs a key.", problem.as_ref()),
        ConnectionState::NeedsConsent { .. } => "Waits for consent.".to_owned(),
        ConnectionState::Failed { problem } => explained("Failed.", Some(problem)),
    }
}

pub fn tools_changed(count: usize) -> String {
    format!("The tools changed. It now has {}.", tool_count(count))
}

pub fn listing_failed(what: &str, fault: &Fault) -> String {
    format!("The {what} could not be listed: {fault}")
}

pub fn question_not_shown(reason: &str) -> String {
    format!("A question was not shown: {reason}")
}

pub fn stray_line(excerpt: &str) -> String {
    format!("The program wrote a line that is not an MCP message: {excerpt}")
}

pub fn session_ended(fault: &Fault) -> String {
    format!("The connection ended: {fault}")
}
