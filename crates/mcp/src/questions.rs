//! The questions that are open on one connection, and the person's replies.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use docket_protocol::{Arguments, Asks, Problem, Question, QuestionId, QuestionReply};
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use url::Url;

use crate::elicitation::{MAX_QUESTIONS, Page};
use crate::errand::Errand;
use crate::form::Form;
use crate::inbox::Inbox;
use crate::link::Link;
use crate::wording;

/// Counts for the whole process, so that a late reply cannot reach the question of a connection that was made anew.
static NEXT_ID: AtomicI64 = AtomicI64::new(1);

pub enum Wanted {
    Form(Form),
    Visit(Url),
    Finish(Url),
}

pub enum Reply {
    /// With the content of a form.
    Accept(Option<Arguments>),
    Decline,
    Cancel,
}

impl Reply {
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accept(_))
    }

    pub fn into_json(self) -> Value {
        match self {
            Self::Accept(Some(content)) => json!({ "action": "accept", "content": content }),
            Self::Accept(None) => json!({ "action": "accept" }),
            Self::Decline => json!({ "action": "decline" }),
            Self::Cancel => json!({ "action": "cancel" }),
        }
    }
}

type Open = HashMap<QuestionId, (Wanted, oneshot::Sender<Reply>)>;

#[derive(Default)]
pub struct Questions(Mutex<Open>);

impl Questions {
    fn open(&self) -> MutexGuard<'_, Open> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes a question down, however the wait for it ends.
struct Shown<'a>(&'a Link, QuestionId);

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        self.0.questions.open().remove(&self.1);
        self.0.take_down(self.1);
    }
}

impl Link {
    /// Holds up these errands until the person replies. It is cancelled once none of them is attended.
    pub async fn ask(&self, message: &str, wanted: Wanted, errands: &[Arc<Errand>]) -> Reply {
        let _pauses: Vec<_> = errands.iter().map(Errand::pause).collect();
        tokio::select! {
            biased;
            _ = join_all(errands.iter().map(|errand| errand.unattended.cancelled())) => Reply::Cancel,
            () = self.stopped.cancelled() => Reply::Cancel,
            reply = self.show(message, wanted) => reply,
        }
    }

    /// Accepted once the person has been to the page, by their own word or the server's.
    pub async fn visit(&self, page: &Page, inbox: &Inbox, errand: &Arc<Errand>) -> Reply {
        let errands = std::slice::from_ref(errand);
        let completion = inbox.completion(page);
        match self.ask(&page.message, Wanted::Visit(page.url.clone()), errands).await {
            Reply::Accept(_) => tokio::select! {
                biased;
                () = completion => Reply::Accept(None),
                reply = self.ask(&page.message, Wanted::Finish(page.url.clone()), errands) => reply,
            },
            refusal => refusal,
        }
    }

    async fn show(&self, message: &str, wanted: Wanted) -> Reply {
        let host = |url: &Url| url.host_str().unwrap_or_default().to_owned();
        let asks = match &wanted {
            Wanted::Form(form) => Asks::Form { fields: form.fields() },
            Wanted::Visit(url) => Asks::Visit { url: url.to_string(), host: host(url) },
            Wanted::Finish(url) => Asks::Finish { url: url.to_string(), host: host(url) },
        };
        let id = QuestionId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let (reply, replied) = oneshot::channel();
        {
            let mut open = self.questions.open();
            if open.len() >= MAX_QUESTIONS {
                self.log.write(&wording::question_not_shown(&format!("{MAX_QUESTIONS} are open already")));
                return Reply::Cancel;
            }
            open.insert(id, (wanted, reply));
        }
        let _shown = Shown(self, id);
        self.update(|status| status.connection.questions.push(Question { id, message: message.to_owned(), asks }));
        replied.await.unwrap_or(Reply::Cancel)
    }

    pub fn answer(&self, id: QuestionId, reply: QuestionReply) -> Result<(), Problem> {
        let wording = self.wording();
        let mut open = self.questions.open();
        let Some((wanted, _)) = open.get(&id) else {
            return Ok(());
        };
        let reply = match (reply, wanted) {
            (QuestionReply::Decline, _) => Reply::Decline,
            (QuestionReply::Cancel, _) => Reply::Cancel,
            (QuestionReply::Accept { values }, Wanted::Form(form)) => {
                Reply::Accept(Some(form.fill(values).map_err(|misfit| wording.misfit(&misfit))?))
            }
            (QuestionReply::Accept { .. }, Wanted::Visit(url)) => {
                self.context.surroundings.host.open_browser(url.as_str())?;
                Reply::Accept(None)
            }
            (QuestionReply::Accept { .. }, Wanted::Finish(_)) => Reply::Accept(None),
        };
        let (_, waiting) = open.remove(&id).expect("it was just found");
        drop(open);
        self.take_down(id);
        waiting.send(reply).ok();
        Ok(())
    }

    fn take_down(&self, id: QuestionId) {
        self.update(|status| status.connection.questions.retain(|question| question.id != id));
    }
}
