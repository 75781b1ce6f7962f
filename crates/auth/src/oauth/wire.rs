//! Requests to an issuer, bounded in time and size, and errors that are safe to show.

use std::time::Duration;

use docket_protocol::visible;
use reqwest::header::ACCEPT;
use reqwest::{Request, RequestBuilder, StatusCode};
use url::Url;

use crate::http::causes;
use crate::{AuthError, Http, SendError};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MOST_BYTES: usize = 1024 * 1024;
const MOST_SHOWN_CHARACTERS: usize = 400;

pub struct Answer {
    pub status: StatusCode,
    pub body: Vec<u8>,
}

pub async fn send(http: &Http, request: RequestBuilder) -> Result<Answer, AuthError> {
    execute(http, request.header(ACCEPT, "application/json").build().map_err(unsendable)?).await
}

/// A status that says "not now" is an error here, so that no caller takes it for a refusal.
pub async fn execute(http: &Http, mut request: Request) -> Result<Answer, AuthError> {
    request.timeout_mut().get_or_insert(TIME_LIMIT);
    let origin = request.url().origin().ascii_serialization();
    let unreachable =
        |error: reqwest::Error| AuthError::Unreachable { origin: origin.clone(), reason: causes(&error.without_url()) };

    let mut response = http.execute(request).await.map_err(|error| match error {
        SendError::Barred(problem) => AuthError::Barred(problem),
        SendError::Failed(error) => unreachable(error),
    })?;
    let status = response.status();
    if status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT) {
        return Err(AuthError::Unavailable { origin, answer: status.to_string() });
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        if body.len() + chunk.len() > MOST_BYTES {
            return Err(AuthError::Unusable(format!("{origin} sent an answer of more than 1 MiB")));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Answer { status, body })
}

pub fn unsendable(error: reqwest::Error) -> AuthError {
    AuthError::Unusable(causes(&error.without_url()))
}

/// An issuer's error. Some issuers quote what they were sent, so `sent` is blanked out.
pub fn refusal(code: &str, description: Option<&str>, sent: &[&str]) -> AuthError {
    let clean = |text: &str| {
        let sent = sent.iter().filter(|secret| !secret.is_empty());
        printable(&sent.fold(text.to_owned(), |text, secret| text.replace(secret, "…")))
    };
    let description = description.map(clean).filter(|text| !text.is_empty());
    AuthError::Refused { code: clean(code), description }
}

/// A stranger's text as one short line.
pub fn printable(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    visible(&line.chars().take(MOST_SHOWN_CHARACTERS).collect::<String>())
}

/// A key can sit in an address's query or before its host.
pub fn without_secrets(url: &Url) -> String {
    let path = if url.path() == "/" { "" } else { url.path() };
    if url.origin().is_tuple() { url.origin().ascii_serialization() + path } else { format!("{}:{path}", url.scheme()) }
}
