//! Remote agents. They run tools that write, so a message that may have reached one is never sent again.

mod container;
mod hosted;
mod prompt;
mod timeline;

use std::time::Duration;

use docket_protocol::ProviderKind;
use serde_json::{Value, json};
use url::Url;
use uuid::Uuid;

use self::{container::ContainerDecoder, hosted::HostedDecoder, prompt::Prompt};
use crate::{
    Endpoint, Message, ModelError, Progress, Reply,
    client::{Client, Exchange},
    error::{Failure, Fault},
    output::{Listener, Output},
    response::{self, Decoder, Manner},
    wording,
};

/// An agent is silent while its tools run.
const PATIENCE: Duration = Duration::from_secs(600);

pub async fn ask(
    client: &Client,
    endpoint: &Endpoint,
    messages: &[Message],
    listener: &mut Listener<'_>,
) -> Result<Reply, ModelError> {
    let failure = match converse(client, endpoint, messages, listener).await {
        Ok(reply) => return Ok(reply),
        Err(failure) => failure,
    };
    let mut problem = client.problem(&failure, endpoint);
    if failure.problem.is_none() && !never_ran(&failure, endpoint) {
        let detail = problem.detail;
        problem = wording::agent::interrupted(failure.fault, endpoint.model());
        problem.detail = detail;
    }
    // An overflow would invite the caller to ask again with less.
    let fault = if failure.fault == Fault::Overflow { Fault::Rejected } else { failure.fault };
    Err(ModelError { fault, problem })
}

async fn converse(
    client: &Client,
    endpoint: &Endpoint,
    messages: &[Message],
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let prompt = Prompt::new(messages, Some(&endpoint.owner()))?;
    match send(client, endpoint, &prompt, listener).await {
        Err(failure)
            if failure.fault == Fault::SessionLost && prompt.session.is_some() && never_ran(&failure, endpoint) =>
        {
            send(client, endpoint, &Prompt::new(messages, None)?, listener).await
        }
        outcome => outcome,
    }
}

/// Any other status may be the agent's own, passed on from its model after a tool has run.
fn never_ran(failure: &Failure, endpoint: &Endpoint) -> bool {
    use Fault::*;
    // A container agent is sent neither a response's id nor a version, so such a refusal is its model's.
    if matches!(failure.fault, SessionLost | ApiVersion) {
        return endpoint.provider() == ProviderKind::HostedAgent && matches!(failure.status, Some(400 | 404));
    }
    matches!(
        (failure.fault, failure.status),
        (
            Unreachable
                | Barred
                | Certificate
                | NotEncrypted
                | MalformedKey
                | SignIn
                | Exposed
                | NothingToSend
                | PictureForAgent,
            _
        ) | (NoKey | KeyRefused | Forbidden, Some(401 | 403))
            | (WrongEndpoint, Some(_))
    )
}

async fn send(
    client: &Client,
    endpoint: &Endpoint,
    Prompt { text, session }: &Prompt<'_>,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let is_hosted = endpoint.provider() == ProviderKind::HostedAgent;
    let (body, mut decoder): (Value, Box<dyn Decoder>) = if is_hosted {
        let mut body = json!({ "input": text, "stream": true });
        if let Some(session) = *session {
            body["previous_response_id"] = session.into();
        }
        (body, Box::new(HostedDecoder::new(endpoint.model())))
    } else {
        let session = session.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned);
        (json!({ "message": text, "session_id": session }), Box::new(ContainerDecoder::new(session)))
    };
    let mut listener = |progress: Progress<'_>| listener(progress);
    let mut output = Output::new(&mut listener);
    let manner = Manner { patience: PATIENCE, by_line: !is_hosted };
    let exchange = Exchange { endpoint, url: endpoint.url(), body: Some(&body), patience: PATIENCE };
    let decoded = client.exchange(exchange, |response| response::read(response, manner, &mut *decoder, &mut output));
    Ok(decoded.await?.owned_by(endpoint.owner()))
}

/// Checks that the agent is there, without giving it anything to do.
pub async fn find(client: &Client, endpoint: &Endpoint, health: &Url, patience: Duration) -> Result<(), Failure> {
    let body = client.exchange(Exchange { endpoint, url: health, body: None, patience }, response::read_all).await?;
    // A web app answers any path with its own page.
    if body.trim_ascii_start().starts_with(b"<") { Err(Fault::WebPage.into()) } else { Ok(()) }
}
