//! The requests in flight in one session, and the notices that concern them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::model::{ClientRequest, ProgressToken, RequestId, ServerNotification};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::{Notify, broadcast};

use crate::elicitation::{self, Page};
use crate::errand::Errand;

/// Takes what arrives in a session to whoever waits for it.
pub struct Inbox {
    pub tools_changed: Notify,
    pub prompts_changed: Notify,
    /// The ids of the pages on which the person is done.
    completions: broadcast::Sender<String>,
    in_flight: Mutex<HashMap<RequestId, (ProgressToken, Arc<Errand>)>>,
    /// Held from queueing a request until it is in `in_flight`, since the server may be quicker than that.
    queueing: tokio::sync::Mutex<()>,
}

/// A request's place in the inbox, until this is dropped.
pub struct InFlight<'a>(&'a Inbox, RequestId);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.in_flight().remove(&self.1);
    }
}

impl Inbox {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            tools_changed: Notify::new(),
            prompts_changed: Notify::new(),
            completions: broadcast::Sender::new(64),
            in_flight: Mutex::default(),
            queueing: tokio::sync::Mutex::default(),
        })
    }

    pub async fn queue(
        &self,
        peer: &Peer<RoleClient>,
        request: ClientRequest,
        errand: &Arc<Errand>,
    ) -> Result<(RequestHandle<RoleClient>, InFlight<'_>), ServiceError> {
        let _queueing = self.queueing.lock().await;
        let handle = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
        self.in_flight().insert(handle.id.clone(), (handle.progress_token.clone(), errand.clone()));
        let place = InFlight(self, handle.id.clone());
        Ok((handle, place))
    }

    /// Listens from now on, and ends when the server says that the person is done on this page.
    pub fn completion(&self, page: &Page) -> impl Future<Output = ()> + Send + use<> {
        let (mut completions, id) = (self.completions.subscribe(), page.id.clone());
        async move {
            loop {
                match completions.recv().await {
                    Ok(done) if id.as_ref() == Some(&done) => return,
                    Err(broadcast::error::RecvError::Closed) => std::future::pending().await,
                    _ => {}
                }
            }
        }
    }

    pub async fn take(&self, notification: ServerNotification) {
        match notification {
            ServerNotification::ToolListChangedNotification(_) => self.tools_changed.notify_one(),
            ServerNotification::PromptListChangedNotification(_) => self.prompts_changed.notify_one(),
            ServerNotification::ProgressNotification(notice) => {
                let step = notice.params;
                for errand in self.errands(|_, token| *token == step.progress_token).await {
                    errand.advance(step.progress, step.total, step.message.as_deref());
                }
            }
            ServerNotification::CustomNotification(notice) if notice.method == elicitation::COMPLETE => {
                if let Some(id) = notice.params.unwrap_or_default()["elicitationId"].as_str() {
                    self.completions.send(id.to_owned()).ok();
                }
            }
            _ => {}
        }
    }

    pub async fn errands(&self, wanted: impl Fn(&RequestId, &ProgressToken) -> bool) -> Vec<Arc<Errand>> {
        let _queueing = self.queueing.lock().await;
        self.in_flight().iter().filter(|(id, (token, _))| wanted(id, token)).map(|(_, (_, it))| it.clone()).collect()
    }

    fn in_flight(&self) -> MutexGuard<'_, HashMap<RequestId, (ProgressToken, Arc<Errand>)>> {
        self.in_flight.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
