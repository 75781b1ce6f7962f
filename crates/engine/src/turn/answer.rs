//! Asking the model once.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use docket_model::{ModelError, Progress, Provider, Reply, Request};
use docket_protocol::*;
use docket_store::Log;
use docket_workspace::ModelConfig;
use tokio::time::{Instant, sleep, timeout_at};

use super::brief::Brief;
use super::draft::{Arrived, Draft};
use super::room::{Fit, Tries};
use super::window::has_window;
use super::{Run, read_more};
use crate::history::{Budget, history, size};
use crate::{lock, wording};

const DRAW_EVERY: Duration = Duration::from_millis(25);

pub(super) enum Asked {
    Answered,
    /// Room was made, or the model refused the request and a shorter one may do.
    Again,
    /// The turn ends with this notice.
    Ended(Notice),
    Cancelled,
}

/// An agent is silent while its tools run, so a turn with no answer may have reached it too.
fn was_broken_off(log: &Log) -> bool {
    let bodies = log.entries().iter().rev().map(|entry| &entry.body);
    bodies
        .take_while(|body| !matches!(body, EntryBody::Message { .. }))
        .any(|body| matches!(body, EntryBody::Notice { notice: Notice::Stopped | Notice::Interrupted }))
}

impl Run {
    pub(super) async fn ask(&self, log: &Log, tries: &mut Tries) -> Result<Asked, Problem> {
        let (model, provider) = match self.cancel.run_until_cancelled(self.prepare()).await {
            None => return Ok(Asked::Cancelled),
            Some(Err(problem)) => return Ok(Asked::Ended(Notice::Failed { problem })),
            Some(Ok(prepared)) => prepared,
        };
        let (connections, workspace) = (self.engine.0.connections.all(), self.engine.0.settings.workspace());
        let is_agent = model.form.provider.is_remote_agent();
        if is_agent && was_broken_off(log) {
            return Ok(Asked::Ended(Notice::Failed { problem: wording::agent_not_asked_again() }));
        }
        let mut window = self.engine.window(&model, log)?;
        window.size = window.size.min(tries.window.unwrap_or(u64::MAX));
        let mut brief = if is_agent { Brief::default() } else { Brief::of(&connections, window.size, &workspace) };
        if let Some(operator) = self.engine.operator().filter(|_| !is_agent) {
            brief.meet(&operator);
        }
        for warning in &brief.warnings {
            self.warn_once(log, warning.clone())?;
        }

        let budget = self.engine.budget(&model, &window);
        let budget = Budget { reads_on: budget.reads_on && !tries.takes_no_tools, ..budget };
        let mut history = history(log, &self.engine.0.store.changes_elsewhere(self.conversation, log)?, budget);
        let mut tools = brief.tools.clone();
        tools.extend(history.has_more.then(read_more::tool));
        let system = brief.system(&workspace.instructions, &history.unseen_changes);
        let request = Request { system, messages: std::mem::take(&mut history.messages), tools };
        let fit = Fit { model: &model, window, budget, estimate: size::of_request(&request) };
        if !is_agent && let Some(asked) = self.make_room((log, &history), (&provider, &fit), tries).await? {
            return Ok(asked);
        }

        let mut draft = Draft::new(self, log, &model, has_window(&model).then(|| window.load(fit.estimate)));
        let error = match self.stream(&provider, &request, &mut draft).await? {
            Some(Ok(mut reply)) => {
                let mut calls: Vec<ToolCall> = reply.calls.drain(..).map(|call| brief.resolve(call)).collect();
                self.engine.give_unique_ids(self.conversation, log, &mut calls)?;
                draft.finish(Some((reply, calls)))?;
                tries.refused = None;
                return Ok(Asked::Answered);
            }
            // Asking an agent again could have it do its work again.
            Some(Err(error)) if error.is_context_overflow() && !draft.has_begun() && !is_agent => {
                self.learn(&fit, &request, &error, tries)?;
                tries.refused = Some((fit.estimate, error));
                return Ok(Asked::Again);
            }
            // Such a model is still good for a plain chat about the start of an attachment.
            Some(Err(error)) if error.is_tools_refused() && history.has_more && brief.tools.is_empty() => {
                tries.takes_no_tools = true;
                return Ok(Asked::Again);
            }
            Some(Err(error)) => Some(error),
            None => None,
        };

        draft.finish(None)?;
        Ok(match error {
            Some(error) if error.is_prompt_blocked() => Asked::Ended(Notice::Blocked { problem: error.problem() }),
            Some(error) => Asked::Ended(Notice::Failed { problem: error.problem() }),
            None => Asked::Cancelled,
        })
    }

    async fn prepare(&self) -> Result<(ModelConfig, Arc<Provider>), Problem> {
        let (engine, connections) = (&self.engine, &self.engine.0.connections);
        let model = engine.active_model()?;
        let provider = engine.provider(&model).await?;
        let deadline = engine.0.settings.connecting_until();
        let has_own_tools = model.config.form.provider.is_remote_agent();
        if !has_own_tools
            && Instant::now() < deadline
            && connections.all().iter().any(|connection| connection.state.is_pending())
        {
            self.enter(Turn::Connecting);
            timeout_at(deadline, connections.settled()).await.ok();
        }
        Ok((model.config, provider))
    }

    fn warn_once(&self, log: &Log, problem: Problem) -> Result<(), Problem> {
        let told = log.entries().iter().any(|entry| {
            matches!(&entry.body, EntryBody::Notice { notice: Notice::Warning { problem: told } } if told.message == problem.message)
        });
        if told { Ok(()) } else { self.engine.notice(self.conversation, Notice::Warning { problem }) }
    }

    /// Gives `None` when cancelled. What arrives is gathered between frames, so drawing never holds up reading.
    async fn stream(
        &self,
        provider: &Provider,
        request: &Request,
        draft: &mut Draft<'_>,
    ) -> Result<Option<Result<Reply, ModelError>>, Problem> {
        self.enter(Turn::Answering);
        let arrived = Mutex::new(Arrived::default());
        let mut on_progress = |progress: Progress<'_>| match progress {
            Progress::Text(text) => lock(&arrived).text.push_str(text),
            Progress::Reasoning(text) => lock(&arrived).reasoning.push_str(text),
            Progress::Call(call) => lock(&arrived).calls.push(call),
            Progress::Cited(passage) => lock(&arrived).cited.push(passage),
            Progress::Retrying { wait, problem } => {
                self.enter(Turn::Retrying { until: (SystemTime::now() + wait).into(), problem });
            }
        };
        let mut answering = std::pin::pin!(self.cancel.run_until_cancelled(provider.answer(request, &mut on_progress)));
        loop {
            let ended = tokio::select! {
                ended = &mut answering => Some(ended),
                () = sleep(DRAW_EVERY) => None,
            };
            let news = std::mem::take(&mut *lock(&arrived));
            draft.grow(news)?;
            if let Some(ended) = ended {
                return Ok(ended);
            }
        }
    }
}
