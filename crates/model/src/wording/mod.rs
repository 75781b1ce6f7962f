//! Everything that this crate says to a person, and the little that it says to a model.

pub mod agent;

use std::time::Duration;

use docket_protocol::{ModelApi, Problem, ProviderKind, Remedy};

use crate::{Credential, Endpoint, MAX_TOOLS, error::Fault, schema};

pub const TEST_PROMPT: &str = "Reply with the one word OK.";
pub const TEST_TOOL: &str = "Does nothing. There is no need to call it.";
pub const NO_TEXT: &str = "[This message has no text.]";
pub const NO_ANSWER: &str = "[This turn ended without an answer.]";
pub const PICTURE_LEFT_OUT: &str =
    "[Your service refused a picture in this message, so Docket left it out. Tell the person that you cannot see it.]";

/// Why a tool cannot be offered to a model.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("Its name is not 1 to 64 letters, digits, hyphens or underscores.")]
    Name,
    #[error("Its input is not a set of named fields.")]
    NotAnObject,
    #[error("The description of its input is not a valid schema.")]
    Malformed,
    #[error("The description of its input refers to a part that it does not contain.")]
    Reference,
    #[error("The description of its input is nested more than {} levels deep.", schema::MAX_DEPTH)]
    TooDeep,
    #[error("The description of its input is larger than {} KiB.", schema::MAX_BYTES / 1024)]
    TooLarge,
}

/// What is wrong with a model's settings. The address is never repeated, since it may be a misplaced key.
pub enum BadForm {
    NoAddress,
    NotAnAddress,
    Password,
    Unencrypted,
    Portal,
    AgentAsModel,
    NoProject,
    NoModel,
}

impl BadForm {
    pub fn problem(self, provider: ProviderKind) -> Problem {
        let enter_address = match provider {
            ProviderKind::Azure => {
                "Copy the endpoint from the Azure portal. It looks like https://NAME.openai.azure.com."
            }
            ProviderKind::Anthropic => "Enter the service's address. It looks like https://api.anthropic.com.",
            ProviderKind::HostedAgent => {
                "Copy the project endpoint from Foundry. It looks like https://NAME.services.ai.azure.com/api/projects/PROJECT."
            }
            ProviderKind::ContainerAgent => {
                "Enter the agent's address. It looks like https://NAME.azurecontainerapps.io."
            }
            ProviderKind::OpenAi => "Enter the service's address. It looks like https://api.openai.com/v1.",
        };
        match (self, provider) {
            (Self::NoAddress, _) => settings("The model has no endpoint.", enter_address),
            (Self::NotAnAddress, _) => settings("The model's endpoint is not a web address.", enter_address),
            (Self::Password, _) => settings(
                "The model's endpoint holds a user name or password.",
                "Take it out of the address, and enter the API key in its own field.",
            ),
            (Self::Unencrypted, _) => settings(
                "The model's endpoint starts with http://, so the API key or sign-in would travel unprotected.",
                "Change it to start with https://.",
            ),
            (Self::Portal, _) => settings("This is the address of a portal page, not of a model.", enter_address),
            (Self::AgentAsModel, _) => settings(
                "This is the address of an agent, which runs tools of its own, not of a model.",
                "Add it as an agent hosted in Foundry.",
            ),
            (Self::NoProject, _) => settings("The agent's endpoint names no Foundry project.", enter_address),
            (Self::NoModel, ProviderKind::Azure) => {
                settings("No deployment is named.", "Enter the deployment's name as the Azure portal shows it.")
            }
            (Self::NoModel, ProviderKind::HostedAgent | ProviderKind::ContainerAgent) => {
                settings("No agent is named.", "Enter the agent's name.")
            }
            (Self::NoModel, _) => settings("No model is named.", "Enter the model's name as the service lists it."),
        }
    }
}

pub fn key_in_the_clear() -> Problem {
    settings(
        "The model's endpoint starts with http://, so its key would travel unprotected. Nothing was sent.",
        "Change it to start with https://, or leave the key out if the server needs none. An administrator can make an \
         exception in the policy, with unencrypted_hosts.",
    )
}

/// The steps of the Test button.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Address,
    Reach,
    Key,
    SignIn,
    Answer,
    Agent,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Address => "Check the address",
            Self::Reach => "Reach the service",
            Self::Key => "Check the key",
            Self::SignIn => "Check the sign-in",
            Self::Answer => "Get an answer from the model",
            Self::Agent => "Find the agent",
        }
    }

    pub fn found(self, endpoint: &Endpoint, has_key: bool, takes_tools: bool) -> Option<String> {
        let model = endpoint.model();
        match self {
            Self::Address if !endpoint.is_private() => Some(format!("{endpoint} (not encrypted)")),
            Self::Address => Some(endpoint.to_string()),
            Self::Reach | Self::SignIn => None,
            Self::Agent => Some(format!("{model} is there, and was not asked to do anything")),
            Self::Key => (!has_key).then(|| "No key is needed".to_owned()),
            Self::Answer if takes_tools => Some(format!("{model} answered")),
            Self::Answer => Some(format!("{model} answered, but it takes no tools, so it cannot use your services")),
        }
    }
}

pub fn problem(fault: Fault, wait: Option<Duration>, endpoint: &Endpoint, credential: &Credential) -> Problem {
    let (service, noun) = match endpoint.provider() {
        ProviderKind::Azure => ("Azure", "deployment"),
        ProviderKind::HostedAgent => ("Foundry", "agent"),
        ProviderKind::ContainerAgent => ("The agent's service", "agent"),
        ProviderKind::OpenAi | ProviderKind::Anthropic => ("The model's service", "model"),
    };
    let is_signed_in = matches!(credential, Credential::Tokens(_));
    let (origin, model) = (endpoint.origin(), endpoint.model());
    let try_later = match wait {
        Some(wait) => format!("Try again in {}.", span(wait)),
        None => "Try again in a moment.".to_owned(),
    };
    match fault {
        Fault::Unreachable if endpoint.is_local() => again(
            format!("Nothing on this computer answers at {origin}."),
            match endpoint.url().scheme() {
                // A plain server may sit silent through the secure handshake.
                "https" => "Check that the model's program is running, and whether its address starts with http://.",
                _ => "Start the program that serves the model, or correct the endpoint, then try again.",
            },
        ),
        Fault::Unreachable | Fault::Barred => again(
            format!("Docket could not reach {origin}."),
            "Check your network or VPN and the spelling of the endpoint, then try again.",
        ),
        Fault::Certificate => settings(
            format!("This computer does not trust the certificate of {origin}. Nothing was sent."),
            "Check the endpoint and this computer's date. If your company inspects traffic, ask for its certificate to be installed.",
        ),
        Fault::NotEncrypted => settings(
            format!("{origin} does not offer a secure connection. Nothing was sent."),
            "Check the endpoint. A model on your own computer usually starts with http://.",
        ),
        Fault::WrongEndpoint => settings(
            format!(
                "Docket looked for the {noun} “{model}” at {endpoint}, but no {} is served there.",
                if endpoint.api().is_some() { "model" } else { noun }
            ),
            format!("Check the endpoint and the {noun} name."),
        ),
        Fault::WebPage => settings(
            format!("{endpoint} answered with a web page or other content, not as a model does."),
            "Check that the endpoint is the address of the API, and that your network is not waiting for you to sign in.",
        ),
        Fault::ApiVersion => settings(
            format!("{service} does not accept the API version in {endpoint}."),
            "Correct the API version, or leave it empty.",
        ),
        Fault::SignIn => settings("Docket could not sign in with Microsoft. Nothing was sent.", "Sign in again."),
        Fault::Exposed => BadForm::Unencrypted.problem(endpoint.provider()),
        Fault::KeyRefused if is_signed_in => settings(
            format!("{service} refused your Microsoft sign-in."),
            format!(
                "Check that you use the account and tenant that {origin} belongs to, and ask your administrator for the role {} there.",
                role(endpoint)
            ),
        ),
        Fault::Forbidden if is_signed_in => settings(
            format!("{service} does not allow your account to use “{model}”."),
            format!(
                "Ask your administrator for the role {}, and whether the network you are on may reach {origin}.",
                role(endpoint)
            ),
        ),
        Fault::NoKey => settings(format!("{service} needs an API key, and none is set."), "Enter the key."),
        Fault::MalformedKey => settings(
            "The API key holds a line break or another character that no key has. Nothing was sent.",
            "Copy the key again, on its own.",
        ),
        Fault::KeyRefused => settings(
            format!("{service} refused the API key."),
            format!("Enter the key again, and check that it belongs to {origin}."),
        ),
        Fault::Forbidden => settings(
            format!("{service} does not allow this request."),
            format!("Ask your administrator whether this key, and the network you are on, may use “{model}”."),
        ),
        Fault::UnknownModel => settings(
            format!("{service} has no {noun} named “{model}” at {endpoint}."),
            format!("Enter the {noun} name exactly as the service lists it."),
        ),
        Fault::WrongApi => {
            let api = match endpoint.api() {
                Some(ModelApi::Chat) => "Chat Completions",
                Some(ModelApi::Messages) => "Messages",
                Some(ModelApi::Responses) | None => "Responses",
            };
            settings(
                format!("The {noun} “{model}” does not work over the {api} API."),
                "Choose a chat model, or another API in its settings.",
            )
        }
        Fault::NoTools => settings(
            format!("The {noun} “{model}” takes no tools, so it cannot use your services."),
            "Choose a model that supports tool calls, or turn your connections off for a plain chat.",
        ),
        Fault::TooManyTools => Problem::setup(
            format!("Your services offer more tools than the {MAX_TOOLS} that a model takes."),
            "Turn off a connection that you do not need now.",
        ),
        Fault::Quota => Problem::failure(
            format!("{service} says that this account has used up its quota or credit."),
            "Ask whoever manages the account to raise it, or choose another model.",
        )
        .with_remedy(Remedy::ModelSettings),
        Fault::RateLimited => again(format!("{service} has had too many requests, and asks for a pause."), try_later),
        Fault::Unavailable => again(format!("{service} is busy or has a fault of its own."), try_later),
        Fault::Overflow => Problem::failure(
            "This conversation is longer than the model can read.",
            "Start a new conversation, or ask for less at a time.",
        )
        .with_remedy(Remedy::NewConversation),
        Fault::PromptBlocked => Problem::failure(
            format!("{service} blocked this request with its content filter."),
            "Put your message in other words.",
        ),
        Fault::Filtered => {
            Problem::failure(format!("{service} stopped this answer with its content filter."), "Ask in other words.")
        }
        Fault::Rejected | Fault::SessionLost => Problem::failure(
            format!("{service} refused the request."),
            "Try a new conversation or another model. The details hold its reason, for whoever helps you.",
        )
        .with_remedy(Remedy::ModelSettings),
        Fault::Cut => again("The model's answer broke off before it was complete.", "Try again."),
        Fault::Stalled => again("The model sent nothing for so long that Docket stopped waiting.", "Try again."),
        Fault::Capped => again(
            "The model reached its length limit, so its answer is incomplete.",
            "Ask it to go on, or ask for less at a time.",
        ),
        Fault::Empty => again("The model sent an empty answer.", "Try again, or ask in other words."),
        Fault::Unreadable => again(
            "The model's answer came in a form that Docket cannot read.",
            "Try again. If it keeps happening, check the endpoint.",
        ),
        Fault::TooLarge => again("The model's answer is larger than Docket accepts.", "Ask for less at a time."),
        Fault::Consent => agent::consent(model, None, false),
        Fault::NothingToSend => Problem::failure(
            "An agent cannot take over a step that a model began. Nothing was sent.",
            "Send the agent a new message.",
        ),
        Fault::PictureRefused => again(
            format!("The model “{model}” did not take the picture, so it has not answered."),
            "Try again to go on without the picture, or choose a model that can see pictures.",
        ),
        Fault::PictureForAgent => Problem::failure(
            format!("The agent “{model}” takes no pictures. Nothing was sent."),
            "Send the message without the picture, or choose a model.",
        ),
    }
}

/// The Azure role that lets an account use this endpoint.
fn role(endpoint: &Endpoint) -> &'static str {
    let path = endpoint.url().path();
    let is_foundry = path.contains("/api/projects/") || path.ends_with("/models/chat/completions");
    match endpoint.api() {
        Some(ModelApi::Chat | ModelApi::Responses) if !is_foundry => "“Cognitive Services OpenAI User”",
        _ => "“Foundry User” (formerly “Azure AI User”)",
    }
}

fn settings(message: impl Into<String>, next_step: impl Into<String>) -> Problem {
    Problem::setup(message, next_step).with_remedy(Remedy::ModelSettings)
}

fn again(message: impl Into<String>, next_step: impl Into<String>) -> Problem {
    Problem::failure(message, next_step).with_remedy(Remedy::TryAgain)
}

fn span(wait: Duration) -> String {
    match wait.as_secs_f64().ceil() as u64 {
        0..=1 => "a moment".to_owned(),
        seconds @ 2..120 => format!("{seconds} seconds"),
        seconds @ 120..7200 => format!("{} minutes", seconds.div_ceil(60)),
        seconds @ 7200..172_800 => format!("{} hours", seconds.div_ceil(3600)),
        _ => "a few days".to_owned(),
    }
}
