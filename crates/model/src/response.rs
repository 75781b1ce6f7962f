//! Reads a response within limits of size and time, whatever format its events are in.

use std::{
    pin::pin,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use docket_protocol::{Replay, Usage};
use futures::{StreamExt, stream};
use reqwest::{Response, header::CONTENT_TYPE};
use serde_json::Value;
use sse_decoder::SseByteStream;
use tokio::time::timeout;

use crate::{
    Call, Reply,
    error::{Failure, Fault},
    lines::EventPerLine,
    output::Output,
    rejection,
};

/// The most that one event may hold, and also the text, the reasoning or the calls of one reply.
pub const MAX_REPLY: usize = 4 << 20;
/// Framing and hidden reasoning make a stream far larger than its reply.
const MAX_STREAM: usize = 256 << 20;
const MAX_ERROR: usize = 64 << 10;

/// For what should follow at once: the body of an error, or the last events of a finished answer.
const TAIL_LIMIT: Duration = Duration::from_secs(10);

/// The part of reading that depends on the provider's format.
pub trait Decoder: Send {
    fn event(&mut self, name: Option<&str>, data: &str, output: &mut Output) -> Result<(), Failure>;
    /// For a server that answered in one piece.
    fn whole(&mut self, body: &Value, output: &mut Output) -> Result<(), Failure>;
    fn stage(&self) -> Stage;
    /// Only for an answer that was read to its end.
    fn finish(&mut self, output: &Output) -> Result<Decoded, Failure>;
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Answering,
    /// The model has finished, but a content filter may still object, or an error may say why.
    Finished,
    /// Nothing more will come.
    Closed,
}

#[derive(Default)]
pub struct Decoded {
    pub calls: Vec<Call>,
    pub replay: Option<Value>,
    pub usage: Option<Usage>,
}

impl Decoded {
    pub fn owned_by(self, owner: String) -> Reply {
        Reply { calls: self.calls, replay: self.replay.map(|data| Replay { owner, data }), usage: self.usage }
    }
}

/// How a stream is read.
#[derive(Clone, Copy)]
pub struct Manner {
    /// The longest silence.
    pub patience: Duration,
    /// Every `data:` line is an event, whether or not a blank line follows.
    pub by_line: bool,
}

/// Passes a successful response on, and reads the reason out of any other.
pub async fn accept(mut response: Response) -> Result<Response, Failure> {
    if response.status().is_success() {
        return Ok(response);
    }
    let mut body = Vec::new();
    // The status says enough when the body is slow, broken or endless.
    let _ = timeout(TAIL_LIMIT, fill(&mut response, &mut body, MAX_ERROR)).await;
    body.truncate(MAX_ERROR);
    Err(rejection::from_response(response.status(), &body))
}

/// Feeds the body to `decoder` until the answer is at its end.
pub async fn read(
    response: Response,
    manner: Manner,
    decoder: &mut dyn Decoder,
    output: &mut Output<'_>,
) -> Result<Decoded, Failure> {
    let mut response = accept(response).await?;
    // Some servers ignore `stream` and some gateways mislabel a stream, so the body itself decides.
    let mut body = within(manner.patience, first_bytes(&mut response)).await?;
    match body.trim_ascii_start().first() {
        Some(b'<') => return Err(Fault::WebPage.into()),
        Some(b'{') => {
            within(manner.patience, fill(&mut response, &mut body, MAX_REPLY)).await?;
            decoder.whole(&serde_json::from_slice(&body).map_err(|error| Fault::Unreadable.because(error))?, output)?;
        }
        _ => read_events(body, response, manner, decoder, output).await?,
    }
    decoder.finish(output)
}

/// The whole body of a successful response.
pub async fn read_all(response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    fill(&mut accept(response).await?, &mut body, MAX_REPLY).await?;
    Ok(body)
}

pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    timeout(limit, work).await.map_err(|_| Fault::Stalled)?
}

async fn first_bytes(response: &mut Response) -> Result<Vec<u8>, Failure> {
    let mut blanks = 0;
    while let Some(chunk) = response.chunk().await? {
        if !chunk.trim_ascii().is_empty() {
            return Ok(chunk.into());
        }
        blanks += chunk.len();
        if blanks > MAX_REPLY {
            return Err(Fault::TooLarge.into());
        }
    }
    Ok(Vec::new())
}

async fn fill(response: &mut Response, body: &mut Vec<u8>, limit: usize) -> Result<(), Failure> {
    while body.len() <= limit {
        let Some(chunk) = response.chunk().await? else { return Ok(()) };
        body.extend_from_slice(&chunk);
    }
    Err(Fault::TooLarge.into())
}

async fn read_events(
    first: Vec<u8>,
    response: Response,
    manner: Manner,
    decoder: &mut dyn Decoder,
    output: &mut Output<'_>,
) -> Result<(), Failure> {
    let label = response.headers().get(CONTENT_TYPE);
    let mut is_stream = label.is_some_and(|label| label.as_bytes().starts_with(b"text/event-stream"));

    // The parser buffers an event without limit, so what it is fed is counted here.
    let since_event = AtomicUsize::new(0);
    let mut total = 0;
    let mut relay = manner.by_line.then(EventPerLine::default);
    // The relay's last line may have no end.
    let last = manner.by_line.then(|| Ok("\n".into()));
    let chunks =
        stream::iter([Ok(first.into())]).chain(response.bytes_stream()).chain(stream::iter(last)).map(|chunk| {
            let mut chunk = chunk.map_err(Interruption::Network)?;
            if let Some(relay) = &mut relay {
                chunk = relay.mend(&chunk).into();
            }
            total += chunk.len();
            let buffered = since_event.fetch_add(chunk.len(), Ordering::Relaxed);
            if buffered > MAX_REPLY || total > MAX_STREAM { Err(Interruption::TooLarge) } else { Ok(chunk) }
        });
    let mut events = pin!(SseByteStream::new(chunks));

    let failure = loop {
        let patience = match decoder.stage() {
            Stage::Answering => manner.patience,
            Stage::Finished => TAIL_LIMIT,
            Stage::Closed => return Ok(()),
        };
        let event = match timeout(patience, events.next()).await {
            Ok(Some(Ok(event))) => event,
            Ok(Some(Err(error))) => break interrupted(error),
            Ok(None) if is_stream => break Fault::Cut.because("The stream ended with no finish reason."),
            Ok(None) => break Fault::WebPage.into(),
            Err(_) => break Fault::Stalled.into(),
        };
        since_event.store(0, Ordering::Relaxed);
        match event.data {
            Some(data) if data.len() > MAX_REPLY => return Err(Fault::TooLarge.into()),
            Some(data) => {
                is_stream = true;
                decoder.event(event.event.as_deref(), &data, output)?;
            }
            None => {}
        }
    };
    if decoder.stage() == Stage::Finished { Ok(()) } else { Err(failure) }
}

#[derive(Debug, thiserror::Error)]
enum Interruption {
    #[error(transparent)]
    Network(reqwest::Error),
    #[error("too large")]
    TooLarge,
}

fn interrupted(error: sse_decoder::Error) -> Failure {
    let sse_decoder::Error::Body(cause) = error else { return Fault::Unreadable.because(error) };
    match cause.downcast().map(|interruption| *interruption) {
        Ok(Interruption::Network(error)) => error.into(),
        Ok(Interruption::TooLarge) | Err(_) => Fault::TooLarge.into(),
    }
}
