//! Asks a model: sends the request, and adapts it to what the deployment refuses.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use docket_protocol::ModelApi;

use crate::{
    Endpoint, MAX_TOOLS, Progress, Reply, Request,
    chat::{self, ChatDecoder},
    client::{Client, Exchange},
    error::{Failure, Fault},
    messages::{self, MessagesDecoder},
    outgoing::Outgoing,
    output::{Listener, Output},
    quirks::{Fix, Quirks},
    response::{self, Decoder, Manner},
    responses::{self, ResponsesDecoder},
};

/// Reasoning models think for minutes without a word.
const MANNER: Manner = Manner { patience: Duration::from_secs(300), by_line: false };
/// More than there are changes to make, so that only a server that never stops asking for them meets it.
const MOST_ATTEMPTS: usize = 12;

/// What a deployment has refused so far. Clones share it.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Quirks>>);

impl Memory {
    fn quirks(&self) -> MutexGuard<'_, Quirks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where requests go now.
    pub fn route(&self, endpoint: &Endpoint) -> Endpoint {
        route(endpoint, &self.quirks())
    }
}

fn route(endpoint: &Endpoint, quirks: &Quirks) -> Endpoint {
    endpoint.moved().filter(|_| quirks.moved).unwrap_or_else(|| endpoint.clone())
}

/// Sends the request, and again for each change to it that the server asks for.
pub async fn ask(
    client: &Client,
    endpoint: &Endpoint,
    memory: &Memory,
    request: &Request,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    if request.tools.len() > MAX_TOOLS {
        return Err(Fault::TooManyTools.into());
    }
    // A copy, since another conversation may learn the same thing while this request is out.
    let mut quirks = memory.quirks().clone();
    let mut may_move = endpoint.moved().is_some();
    let mut moved_by = None;
    for _ in 0..MOST_ATTEMPTS {
        let here = route(endpoint, &quirks);
        let mut failure = match attempt(client, &here, &quirks, request, listener).await {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        match learn(&mut quirks, memory, &here, request, &failure, may_move) {
            // An answer that never saw what was asked about could lead to changes, so the person decides.
            Some(Fix::WithoutPictures) if request.ends_with_picture() => {
                return Err(Failure { detail: failure.detail, ..Fault::PictureRefused.into() });
            }
            Some(_) => continue,
            None => {}
        }
        let is_not_served = matches!(failure.fault, Fault::WrongEndpoint | Fault::WrongApi | Fault::ApiVersion);
        let lacks_responses = is_not_served && here.api() == Some(ModelApi::Responses) && failure.status.is_some();
        if may_move && (failure.wants_other_api || lacks_responses) {
            (may_move, moved_by) = (false, Some(failure));
            quirks.moved = !quirks.moved;
            memory.quirks().moved = quirks.moved;
            continue;
        }
        // A gateway may not offer, or not allow, the API that the model asked for.
        let is_shut =
            is_not_served || matches!(failure.fault, Fault::Forbidden | Fault::KeyRefused | Fault::UnknownModel);
        if let Some(first) = moved_by.take().filter(|_| is_shut && failure.status.is_some()) {
            quirks.moved = !quirks.moved;
            memory.quirks().moved = quirks.moved;
            let back = route(endpoint, &quirks);
            if learn(&mut quirks, memory, &back, request, &first, false).is_some() {
                continue;
            }
            failure = first;
        }
        return Err(failure);
    }
    Err(Fault::Rejected.because("The service went on refusing the request, however it was changed."))
}

/// Makes the first of the suggested changes that is new. Another API is better than any change.
fn learn(
    quirks: &mut Quirks,
    memory: &Memory,
    here: &Endpoint,
    request: &Request,
    failure: &Failure,
    may_move: bool,
) -> Option<Fix> {
    let api = here.api().filter(|_| !(may_move && failure.wants_other_api))?;
    let owner = here.owner();
    let fix = *failure.fixes.iter().find(|&&fix| quirks.apply(fix, api, &owner, request))?;
    memory.quirks().apply(fix, api, &owner, request);
    Some(fix)
}

async fn attempt(
    client: &Client,
    endpoint: &Endpoint,
    quirks: &Quirks,
    request: &Request,
    listener: &mut Listener<'_>,
) -> Result<Reply, Failure> {
    let owner = endpoint.owner();
    let outgoing = Outgoing { model: endpoint.model(), owner: &owner, request, quirks };
    let (body, mut decoder): (_, Box<dyn Decoder>) = match endpoint.api().expect("an agent is not asked as a model") {
        ModelApi::Chat => (chat::encode(&outgoing), Box::<ChatDecoder>::default()),
        ModelApi::Responses => (responses::encode(&outgoing), Box::<ResponsesDecoder>::default()),
        ModelApi::Messages => (messages::encode(&outgoing), Box::<MessagesDecoder>::default()),
    };
    let mut listener = |progress: Progress<'_>| listener(progress);
    let mut output = Output::new(&mut listener);
    let exchange = Exchange { endpoint, url: endpoint.url(), body: Some(&body), patience: MANNER.patience };
    match client.exchange(exchange, |response| response::read(response, MANNER, &mut *decoder, &mut output)).await {
        Ok(mut decoded) => {
            if endpoint.api() == Some(ModelApi::Messages) {
                messages::restore(&mut decoded.calls, &request.tools);
            }
            Ok(decoded.owned_by(owner))
        }
        // What has been shown cannot be taken back, so nothing is sent again.
        Err(failure) if output.has_begun() => {
            Err(Failure { passing: false, fixes: Vec::new(), wants_other_api: false, ..failure })
        }
        Err(failure) => Err(failure),
    }
}
