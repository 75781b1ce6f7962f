//! Reads the body of an HTTP response, within the size limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::StreamExt;
use futures::stream::BoxStream;
use http::header::CONTENT_TYPE;
use reqwest::Response;
use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use sse_stream::{Sse, SseStream};

use crate::fault::{Alarm, Fault};
use crate::{MAX_MESSAGE_BYTES, MAX_STREAM_BYTES, envelope};

pub type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

pub fn header(response: &Response, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

pub fn media_type(response: &Response) -> String {
    let content_type = header(response, CONTENT_TYPE.as_str()).unwrap_or_default();
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub async fn read(mut response: Response, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Fault::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// `rmcp` drops a message that answers no request, which would leave the caller waiting.
pub fn answer_to(id: &RequestId, body: &[u8]) -> Result<ServerJsonRpcMessage, Fault> {
    match envelope::message(body)? {
        JsonRpcMessage::Response(response) if response.id.to_string() == id.to_string() => {
            Ok(JsonRpcMessage::Response(response))
        }
        JsonRpcMessage::Error(error) => Ok(JsonRpcMessage::error(error.error, Some(id.clone()))),
        _ => Err(Fault::Unreadable("the message does not answer the request".to_owned())),
    }
}

/// The alarm of the call that these answer is for an event that is too large or broken. `rmcp` would skip it, or fetch
/// it again and again. A stream that answers no call may go on for ever.
pub fn events(response: Response, of_call: Option<Alarm>) -> Events {
    let (most, mut total) = (if of_call.is_some() { MAX_STREAM_BYTES } else { usize::MAX }, 0_usize);
    let alarm = of_call.unwrap_or_default();
    let unfinished = Arc::new(AtomicUsize::new(0));
    let bytes = response.bytes_stream().map({
        let (unfinished, alarm) = (unfinished.clone(), alarm.clone());
        move |chunk| {
            let chunk = chunk?;
            total = total.saturating_add(chunk.len());
            if unfinished.fetch_add(chunk.len(), Ordering::Relaxed) + chunk.len() > MAX_MESSAGE_BYTES || total > most {
                alarm.raise(Fault::TooLarge);
                return Err(Fault::TooLarge);
            }
            Ok(chunk)
        }
    });
    let events = SseStream::from_bytes_stream(bytes).map(move |event| {
        unfinished.store(0, Ordering::Relaxed);
        let mut event = event?;
        if let Some(data) = event.data.as_mut().filter(|data| data.trim_start().starts_with('{')) {
            match envelope::parse(data.as_bytes()) {
                Ok(message) => *data = message.to_string(),
                Err(fault) => {
                    alarm.raise(fault);
                    // `rmcp` must not parse what was too much to parse here.
                    event.data = None;
                }
            }
        }
        Ok(event)
    });
    events.boxed()
}
