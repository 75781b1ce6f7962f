//! The one call that asks a model or an agent, and the test of its settings.

use std::{fmt, time::Duration};

use docket_auth::Http;
use docket_protocol::{Problem, TestReport};
use serde_json::Value;
use tokio::{sync::Notify, time::sleep};

use crate::{
    Credential, Endpoint, Message, ModelError, Progress, Reply, Request, ToolSpec, agent,
    client::Client,
    endpoint::Service,
    error::{Failure, Fault},
    model::{self, Memory},
    response, retry,
    wording::{self, Step},
};

/// Long enough for a local server to load its model, or for a container to start.
const TEST_LIMIT: Duration = Duration::from_secs(60);

/// One model at one endpoint. Keep it between requests: it and its clones remember what the deployment refuses.
#[derive(Clone)]
pub struct Provider {
    client: Client,
    endpoint: Endpoint,
    memory: Memory,
}

impl Provider {
    pub fn new(http: Http, endpoint: Endpoint, credential: Credential) -> Self {
        Self { client: Client::new(http, credential), endpoint, memory: Memory::default() }
    }

    /// Streams one answer. A model's failure that may pass is retried, unless some of the answer had come.
    /// An agent's never is.
    ///
    /// Dropping the future stops the request, or the wait for the next one.
    pub async fn answer(
        &self,
        request: &Request,
        progress: &mut (dyn FnMut(Progress<'_>) + Send),
    ) -> Result<Reply, ModelError> {
        if self.endpoint.provider().is_remote_agent() {
            return agent::ask(&self.client, &self.endpoint, &request.messages, progress).await;
        }
        let mut retries = 0;
        loop {
            let failure = match model::ask(&self.client, &self.endpoint, &self.memory, request, progress).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let problem = self.client.problem(&failure, &self.memory.route(&self.endpoint));
            let Some(wait) = retry::wait_after(&failure, retries) else {
                return Err(ModelError { fault: failure.fault, problem });
            };
            progress(Progress::Retrying { wait, problem });
            sleep(wait).await;
            retries += 1;
        }
    }

    /// Asks a model one small question, or an agent whether it is there, and names the step that failed.
    pub async fn test(&self) -> TestReport {
        let (last, outcome) = match self.endpoint.service() {
            Service::Model { .. } => (Step::Answer, self.try_model().await),
            Service::Agent { health } => {
                let found = agent::find(&self.client, &self.endpoint, health, TEST_LIMIT);
                (Step::Agent, response::within(TEST_LIMIT, found).await.map(|()| true))
            }
        };
        let endpoint = self.memory.route(&self.endpoint);
        let credential = if matches!(self.client.credential, Credential::Tokens(_)) { Step::SignIn } else { Step::Key };
        let has_key = !matches!(self.client.credential, Credential::None);

        let mut report = TestReport::default();
        for step in [Step::Address, Step::Reach, credential, last] {
            match &outcome {
                Err(failure) if step == failing_step(failure.fault, credential, last) => {
                    return report.fail(step.name(), self.client.problem(failure, &endpoint));
                }
                // Nothing was sent, so nothing was reached.
                Err(Failure { fault: Fault::MalformedKey | Fault::SignIn, .. }) if step == Step::Reach => {}
                _ => report.pass(step.name(), step.found(&endpoint, has_key, matches!(outcome, Ok(true)))),
            }
        }
        report
    }

    /// The report for a form that [`Endpoint::new`] refused.
    pub fn failed_address(problem: Problem) -> TestReport {
        TestReport::default().fail(Step::Address.name(), problem)
    }

    /// Returns whether the model takes tools.
    async fn try_model(&self) -> Result<bool, Failure> {
        let tool = ToolSpec::new("confirm", wording::TEST_TOOL, &Value::Null);
        let messages = vec![Message::user(wording::TEST_PROMPT)];
        let request = Request { system: String::new(), messages, tools: tool.into_iter().collect() };
        match self.probe(&request).await {
            // Such a model is still good for a plain chat.
            Err(Failure { fault: Fault::NoTools, .. }) => {
                self.probe(&Request { tools: Vec::new(), ..request }).await.map(|()| false)
            }
            outcome => outcome.map(|()| true),
        }
    }

    /// The first word proves that the model answers, so the rest is not waited for.
    async fn probe(&self, request: &Request) -> Result<(), Failure> {
        let spoke = Notify::new();
        let mut listen = |progress: Progress<'_>| {
            if matches!(progress, Progress::Text(text) | Progress::Reasoning(text) if !text.trim().is_empty()) {
                spoke.notify_one();
            }
        };
        tokio::select! {
            outcome = model::ask(&self.client, &self.endpoint, &self.memory, request, &mut listen) => outcome.map(drop),
            () = spoke.notified() => Ok(()),
            () = sleep(TEST_LIMIT) => Err(Fault::Stalled.into()),
        }
    }
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Provider").field(&self.endpoint).finish()
    }
}

fn failing_step(fault: Fault, credential: Step, last: Step) -> Step {
    use Fault::*;
    match fault {
        Exposed => Step::Address,
        Unreachable | Barred | Certificate | NotEncrypted | WrongEndpoint | WebPage | ApiVersion | Unavailable
        | Cut | Stalled => Step::Reach,
        NoKey | MalformedKey | KeyRefused | SignIn | Forbidden => credential,
        UnknownModel | WrongApi | NoTools | TooManyTools | Quota | RateLimited | Overflow | PromptBlocked
        | Rejected | Capped | Filtered | Empty | Unreadable | TooLarge | SessionLost | Consent | NothingToSend
        | PictureForAgent | PictureRefused => last,
    }
}
