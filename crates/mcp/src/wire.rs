//! The HTTP requests behind `rmcp`'s Streamable HTTP transport.
//!
//! Its own client fixes the token for good, and drops the status of an answer that holds a JSON-RPC
//! error. That status is what tells a refused call from one that may have run.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use docket_auth::{Http, retry_after};
use futures::StreamExt;
use http::header::{ACCEPT, AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reqwest::{RequestBuilder, Response};
use rmcp::model::{ClientJsonRpcMessage, ErrorData, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::common::http_header::{HEADER_LAST_EVENT_ID, HEADER_SESSION_ID};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use secrecy::{ExposeSecret, SecretString};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::call::Ticket;
use crate::fault::{Alarm, Fault};
use crate::link::Link;
use crate::log::Log;
use crate::responses::{Events, answer_to, events, header, media_type, read};
use crate::service::{self, Credential, Service};
use crate::wording::Wording;
use crate::{MAX_MESSAGE_BYTES, elicitation};

const PARALLEL_REQUESTS: usize = 64;
const RESUME_ATTEMPTS: usize = 2;
const MAX_REFUSAL_BYTES: usize = 64 * 1024;
const GOODBYE_LIMIT: Duration = Duration::from_secs(1);
/// Some servers send nothing on their stream, not even its headers, until they have news.
const LISTEN_LIMIT: Duration = Duration::from_secs(2);
const DIAGNOSIS_LIMIT: Duration = Duration::from_secs(3);

type Headers = HashMap<HeaderName, HeaderValue>;

#[derive(Clone)]
pub struct Wire {
    http: Http,
    service: Arc<Service>,
    log: Log,
    wording: Wording,
    consent_codes: &'static [i32],
    /// Raised when the stream of notices, once open, cannot be opened again.
    pub alarm: Alarm,
    has_listened: Arc<AtomicBool>,
    /// The stream of notices is open, was refused, or has been waited for long enough.
    listening_settled: CancellationToken,
    /// Nothing in `rmcp` ends the requests of a start that was given up on.
    closed: CancellationToken,
}

impl Wire {
    pub fn new(link: &Link, service: Arc<Service>, closed: CancellationToken) -> Self {
        Self {
            http: link.context.surroundings.http.clone(),
            service,
            log: link.log.clone(),
            wording: link.wording(),
            consent_codes: &link.target.rules.consent_codes,
            alarm: Alarm::default(),
            has_listened: Arc::default(),
            listening_settled: CancellationToken::new(),
            closed,
        }
    }

    pub fn into_transport(self) -> StreamableHttpClientTransport<Self> {
        let mut resuming = ExponentialBackoff::default();
        resuming.max_times = Some(RESUME_ATTEMPTS);
        // The address stays here, out of reach of what `rmcp` logs.
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.service.origin())
            .reinit_on_expired_session(false)
            .max_concurrent_requests(PARALLEL_REQUESTS);
        config.retry_config = Arc::new(resuming);
        StreamableHttpClientTransport::with_client(self, config)
    }

    /// What an address that refuses every POST is instead.
    pub async fn diagnose(&self) -> Option<Fault> {
        let look = async {
            let response = self.send(Method::GET, None, &Headers::new(), None, |request| request).await.ok()?;
            match media_type(&response).as_str() {
                _ if !response.status().is_success() => None,
                "text/html" => Some(Fault::WebPage),
                "text/event-stream" => {
                    let first = events(response, None).next().await?.ok()?;
                    (first.event? == "endpoint").then_some(Fault::OldTransport)
                }
                _ => None,
            }
        };
        timeout(DIAGNOSIS_LIMIT, look).await.ok().flatten()
    }

    /// Sends a request, and after a 401 sends it once more if the token could be renewed.
    async fn send(
        &self,
        method: Method,
        session: Option<&str>,
        protocol_headers: &Headers,
        ticket: Option<&Ticket>,
        finish: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Fault> {
        let attempt = async |token: Option<&SecretString>| {
            let headers = self.headers(protocol_headers, token)?;
            let mut request = self.http.request(method.clone(), self.service.url.clone()).headers(headers);
            if let Some(session) = session {
                request = request.header(HEADER_SESSION_ID, session);
            }
            if ticket.is_some_and(|ticket| !ticket.depart()) {
                return Err(Fault::Stopped);
            }
            Ok(self.http.send(finish(request)).await?)
        };
        let Credential::SignIn(bearer) = &self.service.credential else {
            return attempt(None).await;
        };
        let no_token = |error| Fault::of_sign_in(&error, &self.wording);

        let token = bearer.vouch(bearer.tokens.token().await.map_err(no_token)?.ok_or(Fault::SignInEnded)?).await?;
        let response = attempt(Some(&token)).await?;
        if response.status() != StatusCode::UNAUTHORIZED {
            return Ok(response);
        }
        ticket.inspect(|ticket| ticket.come_back());
        match bearer.tokens.after_rejection(&token).await.map_err(no_token)? {
            Some(renewed) => attempt(Some(&bearer.vouch(renewed).await?)).await,
            None => Ok(response),
        }
    }

    fn headers(&self, protocol_headers: &Headers, token: Option<&SecretString>) -> Result<HeaderMap, Fault> {
        let mut headers = self.service.headers.clone();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        for (name, value) in protocol_headers {
            headers.insert(name, value.clone());
        }
        if let Credential::Key { header, value } = &self.service.credential {
            headers.insert(header, value.clone());
        }
        if let Some(token) = token {
            self.log.hide(token.expose_secret());
            headers.insert(AUTHORIZATION, service::bearer(token.expose_secret()).ok_or(Fault::SignInEnded)?);
        }
        Ok(headers)
    }

    async fn post(
        &self,
        message: ClientJsonRpcMessage,
        session: Option<&str>,
        headers: &Headers,
    ) -> Result<StreamableHttpPostResponse, Fault> {
        let (id, ticket) = match &message {
            JsonRpcMessage::Request(request) => (Some(&request.id), request.request.extensions().get::<Ticket>()),
            _ => (None, None),
        };
        let response = self.send(Method::POST, session, headers, ticket, |request| request.json(&message)).await?;
        if !response.status().is_success() {
            let fault = self.refusal(response, session.is_some()).await;
            // The stateless era sends its JSON-RPC errors with 400 and 404. One that asks for consent may have any status.
            if let (Fault::Status { status, body, .. }, Some(id)) = (&fault, id)
                && let Ok(JsonRpcMessage::Error(error)) = serde_json::from_str::<ServerJsonRpcMessage>(body)
                && error.id.as_ref() == Some(id)
                && (matches!(status.as_u16(), 400 | 404) || self.asks_for_consent(&error.error))
            {
                return Ok(StreamableHttpPostResponse::Json(JsonRpcMessage::Error(error), None));
            }
            return Err(fault);
        }
        let Some(id) = id else {
            return Ok(StreamableHttpPostResponse::Accepted);
        };

        let new_session = header(&response, HEADER_SESSION_ID);
        match media_type(&response).as_str() {
            "application/json" => {
                let body = read(response, MAX_MESSAGE_BYTES).await?;
                Ok(StreamableHttpPostResponse::Json(answer_to(id, &body)?, new_session))
            }
            "text/event-stream" => {
                let events = events(response, ticket.map(|ticket| ticket.alarm.clone()))
                    .take_until(self.closed.clone().cancelled_owned());
                Ok(StreamableHttpPostResponse::Sse(events.boxed(), new_session))
            }
            "text/html" => Err(Fault::WebPage),
            other => Err(Fault::Unreadable(format!("HTTP {} with the content type `{other}`", response.status()))),
        }
    }

    fn asks_for_consent(&self, error: &ErrorData) -> bool {
        matches!(elicitation::recognise(error.clone().into(), self.consent_codes), Fault::NeedsVisits(_))
    }

    /// Never renews the token: the program may end before it has stored the successor of a spent refresh token.
    async fn say_goodbye(&self, session: &str, headers: &Headers) -> Option<Response> {
        let token = match &self.service.credential {
            Credential::SignIn(bearer) => Some(bearer.vouch(bearer.tokens.live_token().await?).await.ok()?),
            _ => None,
        };
        let request = self.http.delete(self.service.url.clone()).headers(self.headers(headers, token.as_ref()).ok()?);
        self.http.send(request.header(HEADER_SESSION_ID, session)).await.ok()
    }

    async fn refusal(&self, response: Response, in_session: bool) -> Fault {
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let challenges = response.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|value| value.to_str().ok());
        let challenge = Some(challenges.collect::<Vec<_>>().join(", ")).filter(|challenge| !challenge.is_empty());
        let could_sign_in = self.service.tokens.is_some() && !self.service.is_azure() && self.service.key().is_none();
        match (status, challenge) {
            (StatusCode::UNAUTHORIZED, challenge) => return Fault::Unauthorized { challenge },
            (StatusCode::FORBIDDEN, Some(challenge)) if could_sign_in && challenge.contains("insufficient_scope") => {
                return Fault::NeedsScope { challenge };
            }
            (StatusCode::NOT_FOUND, _) if in_session => {
                return Fault::Forgotten { certainly: true };
            }
            _ => {}
        }
        let body = timeout(DIAGNOSIS_LIMIT, read(response, MAX_REFUSAL_BYTES)).await;
        let body = String::from_utf8_lossy(&body.ok().and_then(Result::ok).unwrap_or_default()).into_owned();
        if status == StatusCode::BAD_REQUEST && in_session && body.to_ascii_lowercase().contains("session") {
            return Fault::Forgotten { certainly: false };
        }
        Fault::Status { status, body, retry_after }
    }

    async fn listen(&self, session: Option<&str>, from: Option<String>, headers: &Headers) -> Result<Events, Fault> {
        let resume = |request: RequestBuilder| match &from {
            Some(event) => request.header(HEADER_LAST_EVENT_ID, event),
            None => request,
        };
        let response = self.send(Method::GET, session, headers, None, resume).await?;
        if !response.status().is_success() {
            return Err(self.refusal(response, session.is_some()).await);
        }
        if media_type(&response) != "text/event-stream" {
            return Err(Fault::Unreadable("the answer to GET is not an event stream".to_owned()));
        }
        Ok(events(response, None))
    }
}

impl StreamableHttpClient for Wire {
    type Error = Fault;

    async fn post_message(
        &self,
        _uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _auth: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, StreamableHttpError<Fault>> {
        let is_call = matches!(&message, JsonRpcMessage::Request(it) if it.request.method() == "tools/call");
        let post = async {
            // A server may put its question on the stream of notices, and drops it if that is not open yet.
            if is_call && session.is_some() {
                timeout(LISTEN_LIMIT, self.listening_settled.cancelled()).await.ok();
                self.listening_settled.cancel();
            }
            self.post(message, session.as_deref(), &headers).await
        };
        let posted = self.closed.run_until_cancelled(post).await;
        posted.unwrap_or_else(|| Err(Fault::closed())).map_err(StreamableHttpError::Client)
    }

    async fn get_stream(
        &self,
        _uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event_id: Option<String>,
        _auth: Option<String>,
        headers: Headers,
    ) -> Result<Events, StreamableHttpError<Fault>> {
        let from_the_start = last_event_id.is_none();
        let listened = self.listen(session.as_deref(), last_event_id, &headers).await;
        self.listening_settled.cancel();
        match listened {
            Ok(events) => {
                self.has_listened.fetch_or(from_the_start, Ordering::Relaxed);
                Ok(events)
            }
            Err(fault) => {
                // A server with no such stream refuses it in many ways, 404 among them, and is still fine.
                if self.has_listened.load(Ordering::Relaxed) && (from_the_start || fault.ends_session()) {
                    self.alarm.raise(fault.clone());
                }
                // This error is the one after which `rmcp` does not try again.
                Err(if fault.may_pass() {
                    StreamableHttpError::Client(fault)
                } else {
                    StreamableHttpError::ServerDoesNotSupportSse
                })
            }
        }
    }

    async fn delete_session(
        &self,
        _uri: Arc<str>,
        session: Arc<str>,
        _auth: Option<String>,
        headers: Headers,
    ) -> Result<(), StreamableHttpError<Fault>> {
        // A courtesy: the server lets an idle session expire anyway.
        timeout(GOODBYE_LIMIT, self.say_goodbye(&session, &headers)).await.ok();
        Ok(())
    }
}
