//! Sends one request, once, and says whether it may have run.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::model::{ClientRequest, CustomRequest};
use serde_json::Value;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::errand::Errand;
use crate::fault::{Alarm, Fault};
use crate::link::Link;
use crate::session::Session;
use crate::{Caller, envelope};

/// How long a cancellation may take to deliver.
const NOTICE_LIMIT: Duration = Duration::from_secs(1);

pub struct Failure {
    pub fault: Fault,
    pub may_have_run: bool,
}

impl Failure {
    pub fn not_run(fault: Fault) -> Self {
        Self { fault, may_have_run: false }
    }
}

/// Travels with a request through the queues of `rmcp`, so that its caller can learn whether it left.
#[derive(Clone, Default)]
pub struct Ticket {
    whereabouts: Arc<Mutex<Whereabouts>>,
    pub alarm: Alarm,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Whereabouts {
    #[default]
    Here,
    Left,
    Withdrawn,
}

impl Ticket {
    /// Whether the request may leave. It then counts as having left.
    pub fn depart(&self) -> bool {
        self.shift(Whereabouts::Here, Whereabouts::Left)
    }

    /// The server sent it back unread.
    pub fn come_back(&self) {
        self.shift(Whereabouts::Left, Whereabouts::Here);
    }

    /// Whether the request was still here. It then never leaves.
    fn withdraw(&self) -> bool {
        self.shift(Whereabouts::Here, Whereabouts::Withdrawn)
    }

    fn shift(&self, from: Whereabouts, to: Whereabouts) -> bool {
        let mut whereabouts = self.whereabouts.lock().unwrap_or_else(PoisonError::into_inner);
        let allowed = *whereabouts == from;
        if allowed {
            *whereabouts = to;
        }
        allowed
    }
}

/// Runs in a task of its own, so that the server is told even when the caller just drops the future.
pub async fn send(
    link: &Link,
    session: Arc<Session>,
    method: &str,
    params: Value,
    errand: &Arc<Errand>,
    caller: &Caller,
) -> Result<Value, Failure> {
    let cancel = caller.cancel.child_token();
    let _on_drop = cancel.clone().drop_guard();
    let (request, errand) = (CustomRequest::new(method, Some(params)), errand.clone());
    let limit = link.status().connection.config.timeout;
    let exchange =
        link.context.runtime.spawn(async move { exchange(&session, request, &errand, limit, &cancel).await });
    exchange.await.unwrap_or_else(|error| Err(Failure { fault: Fault::Cut(error.to_string()), may_have_run: true }))
}

async fn exchange(
    session: &Session,
    mut request: CustomRequest,
    errand: &Arc<Errand>,
    limit: Duration,
    cancel: &CancellationToken,
) -> Result<Value, Failure> {
    if cancel.is_cancelled() {
        return Err(Failure::not_run(Fault::Stopped));
    }
    let ticket = Ticket::default();
    request.extensions.insert(ticket.clone());
    if session.service().is_none() {
        // A pipe reports nothing, so the request counts as gone once it is queued.
        ticket.depart();
    }
    errand.begin_round();
    let queued = session.inbox.queue(&session.peer, ClientRequest::CustomRequest(request), errand).await;
    let (mut handle, _in_flight) = queued.map_err(|error| Failure::not_run(error.into()))?;

    let ending = tokio::select! {
        // An answer that has come wins over a cancellation, since it tells what happened.
        biased;
        answer = &mut handle.rx => Ok(answer.unwrap_or(Err(ServiceError::TransportClosed))),
        fault = ticket.alarm.raised() => Err(fault),
        () = cancel.cancelled() => Err(Fault::Stopped),
        limit = errand.time_out(limit) => Err(Fault::TimedOut(limit)),
    };
    let withdrawn = ticket.withdraw();
    let fault = match ending {
        Ok(answer) => match answer.map_err(Fault::from).and_then(envelope::open_result) {
            Ok(result) => return Ok(result),
            Err(fault) => session.explain(ticket.alarm.fault().unwrap_or(fault)).await,
        },
        Err(fault) => {
            timeout(NOTICE_LIMIT, handle.cancel(Some(fault.to_string()))).await.ok();
            fault
        }
    };
    session.note(&fault);
    Err(Failure { may_have_run: !withdrawn && !fault.proves_not_run(), fault })
}
