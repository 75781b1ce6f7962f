//! Takes a request to its result. It is sent again only after a refusal that proves that it did not run, or when the
//! server asks for more input.

use std::sync::Arc;
use std::time::Duration;

use docket_protocol::{Arguments, ToolOutput};
use http::StatusCode;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::call::{self, Failure};
use crate::elicitation::{self, Elicitation, Page};
use crate::errand::Errand;
use crate::fault::Fault;
use crate::link::Link;
use crate::questions::Wanted;
use crate::session::Session;
use crate::{CallError, Caller, answers};

const MAX_INPUT_ROUNDS: usize = 10;
const MAX_VISIT_ROUNDS: usize = 3;
/// Before a round that the server asked for with no question.
const ROUND_PAUSE: Duration = Duration::from_millis(100);

struct Rounds<'a> {
    link: &'a Arc<Link>,
    caller: &'a Caller,
    errand: Arc<Errand>,
    /// The account that the caller saw, unless there has been no connection yet.
    account: Option<Option<String>>,
    /// The server has kept state between rounds, so it may have done a part of the work. One that keeps none must
    /// start over with each round, and so can have done nothing that lasts.
    begun: bool,
}

impl Link {
    pub async fn call(
        self: &Arc<Self>,
        tool: &str,
        arguments: Arguments,
        caller: &Caller,
    ) -> Result<ToolOutput, CallError> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }), caller).await;
        let read = |result| answers::output(result).map_err(|fault| Failure { fault, may_have_run: true });
        match result.and_then(read) {
            // Only errors, since the log also hides the values of ordinary variables.
            Ok(output) if output.is_error => Ok(answers::redacted(output, &self.log)),
            Ok(output) => Ok(output),
            Err(Failure { fault, may_have_run }) => Err(match fault {
                Fault::Rpc { code, message, .. } => CallError::Rpc { code, message: self.log.redact(&message) },
                Fault::Stopped if may_have_run => CallError::Cancelled,
                fault if may_have_run => CallError::Unknown(self.wording().unknown_outcome(&fault)),
                Fault::Status { status: StatusCode::TOO_MANY_REQUESTS, retry_after: wait, .. } => {
                    CallError::Busy { problem: self.wording().fault(&fault), wait }
                }
                fault => CallError::NotSent(self.wording().fault(&fault)),
            }),
        }
    }

    /// `params` is an object.
    pub async fn request(self: &Arc<Self>, method: &str, params: Value, caller: &Caller) -> Result<Value, Failure> {
        let errand = Errand::new(caller);
        let _on_end = errand.unattended.clone().drop_guard();
        let account = {
            let status = self.status();
            let account = status.connection.account.clone();
            (status.session.is_some() || account.is_some()).then_some(account)
        };
        let mut rounds = Rounds { link: self, caller, errand: errand.clone(), account, begun: false };
        let result = tokio::select! {
            result = rounds.run(method, params) => result,
            never = errand.report(caller) => match never {},
        };
        result.map_err(|failure| match failure.fault {
            _ if !rounds.begun => failure,
            fault @ Fault::Rpc { .. } => Failure { fault: Fault::Midway(Box::new(fault)), may_have_run: true },
            fault => Failure { fault, may_have_run: true },
        })
    }
}

impl Rounds<'_> {
    async fn run(&mut self, method: &str, original: Value) -> Result<Value, Failure> {
        let mut params = original.clone();
        let (mut inputs, mut visits, mut may_reopen) = (0..MAX_INPUT_ROUNDS, 0..MAX_VISIT_ROUNDS, true);
        loop {
            let session = self.session().await?;
            let sent = call::send(self.link, session.clone(), method, params.clone(), &self.errand, self.caller).await;
            let Failure { fault, may_have_run } = match sent {
                Ok(result) if result["resultType"] == "input_required" => {
                    self.begun |= !result["requestState"].is_null();
                    inputs.next().ok_or(Failure::not_run(Fault::KeepsAsking))?;
                    params = self.unless_stopped(self.supply(original.clone(), &result, &session)).await?;
                    continue;
                }
                Ok(result) => return Ok(result),
                Err(failure) => failure,
            };
            match elicitation::recognise(fault, &self.link.target.rules.consent_codes) {
                Fault::NeedsVisits(pages) => {
                    visits.next().ok_or(Failure::not_run(Fault::KeepsAsking))?;
                    self.unless_stopped(self.visit_all(&pages, &session)).await?;
                }
                fault @ Fault::Unaskable(_) => return Err(Failure::not_run(fault)),
                fault if may_have_run => {
                    return Err(Failure { fault, may_have_run });
                }
                Fault::Forgotten { certainly: true } if std::mem::take(&mut may_reopen) => {}
                fault => return Err(Failure::not_run(self.explain(fault).await)),
            }
        }
    }

    async fn session(&mut self) -> Result<Arc<Session>, Failure> {
        let connecting = async { self.link.reconnected().await.map_err(|problem| Fault::Unavailable(problem.into())) };
        let session = self.unless_stopped(connecting).await?;
        if *self.account.get_or_insert_with(|| session.account()) == session.account() {
            Ok(session)
        } else {
            Err(Failure::not_run(Fault::AccountChanged))
        }
    }

    async fn unless_stopped<T>(&self, step: impl Future<Output = Result<T, Fault>>) -> Result<T, Failure> {
        self.caller.cancel.run_until_cancelled(step).await.unwrap_or(Err(Fault::Stopped)).map_err(Failure::not_run)
    }

    /// The `params` of the next round.
    async fn supply(&self, mut params: Value, result: &Value, session: &Session) -> Result<Value, Fault> {
        let questions = Elicitation::of_round(result).map_err(Fault::Unaskable)?;
        if questions.is_empty() {
            if result["requestState"].is_null() {
                return Err(Fault::Unaskable("the result has neither `inputRequests` nor `requestState`".to_owned()));
            }
            sleep(ROUND_PAUSE).await;
        }
        for (key, question) in questions {
            let reply = match question {
                Elicitation::Form { message, form } => {
                    self.link.ask(&message, Wanted::Form(form), std::slice::from_ref(&self.errand)).await
                }
                Elicitation::Visit(page) => self.link.visit(&page, &session.inbox, &self.errand).await,
            };
            params["inputResponses"][key] = reply.into_json();
        }
        if !result["requestState"].is_null() {
            params["requestState"] = result["requestState"].clone();
        }
        Ok(params)
    }

    async fn visit_all(&self, pages: &[Page], session: &Session) -> Result<(), Fault> {
        for page in pages {
            if !self.link.visit(page, &session.inbox, &self.errand).await.is_accepted() {
                return Err(Fault::NotVisited);
            }
        }
        Ok(())
    }

    /// What a refusal asks of the person.
    async fn explain(&self, fault: Fault) -> Fault {
        match &fault {
            // Everything else still works, so the session stays.
            Fault::NeedsScope { challenge } => self.link.update(|status| status.challenge = Some(challenge.clone())),
            // The keeper finds out whether a sign-in or a key is wanted, or whose sign-in it is now.
            _ if fault.wants_credential() || matches!(fault, Fault::AccountChanged) => {
                if let Some(Err(problem)) = self.caller.cancel.run_until_cancelled(self.link.settled()).await {
                    return Fault::Unavailable(problem.into());
                }
            }
            _ => {}
        }
        fault
    }
}
