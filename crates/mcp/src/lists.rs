//! A session's lists of tools, prompts and resources, and the notices that they have changed.

use std::collections::HashSet;
use std::future::pending;
use std::time::Duration;

use docket_protocol::{Prompt, Resource, Tool};
use rmcp::model::{ClientRequest, CustomRequest, ErrorCode, SubscriptionFilter};
use rmcp::service::PeerRequestOptions;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::fault::Fault;
use crate::session::Session;
use crate::{MAX_MESSAGE_BYTES, MAX_MESSAGE_VALUES, answers, elicitation, envelope};

const MAX_PAGES: usize = 200;
const MAX_TOOLS: usize = 2000;
const MAX_PROMPTS: usize = 2000;
const MAX_RESOURCES: usize = 10_000;
const PAGE_LIMIT: Duration = Duration::from_secs(30);
/// Short, since connecting waits for it.
const PROMPTS_LIMIT: Duration = Duration::from_secs(5);
const UNSTEADY_PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LAST_PAUSE: Duration = Duration::from_secs(60);

impl Session {
    pub async fn list_tools(&self) -> Result<Vec<Tool>, Fault> {
        let mut pauses = UNSTEADY_PAUSES.into_iter().filter(|_| self.rules.unsteady_list);
        loop {
            let listed = self.list("tools", "name", MAX_TOOLS, Tool::from_json).await;
            let is_doubtful = match &listed {
                Ok(tools) => tools.is_empty(),
                Err(Fault::Status { status, .. }) => status.is_server_error(),
                Err(fault) => {
                    matches!(fault, Fault::Rpc { code, .. } if *code == ErrorCode::INTERNAL_ERROR.0)
                }
            };
            match pauses.next().filter(|_| is_doubtful) {
                Some(pause) => sleep(pause).await,
                None => return listed,
            }
        }
    }

    pub async fn list_prompts(&self) -> Result<Vec<Prompt>, Fault> {
        if !self.has_prompts() {
            return Ok(Vec::new());
        }
        let listing = self.list("prompts", "name", MAX_PROMPTS, answers::prompt);
        tokio::time::timeout(PROMPTS_LIMIT, listing).await.unwrap_or(Err(Fault::TimedOut(PROMPTS_LIMIT)))
    }

    pub async fn list_resources(&self) -> Result<Vec<Resource>, Fault> {
        if !self.has_resources() {
            return Ok(Vec::new());
        }
        self.list("resources", "uri", MAX_RESOURCES, answers::resource).await.inspect_err(|fault| self.note(fault))
    }

    fn has_prompts(&self) -> bool {
        self.sends("prompts/list") && self.peer.peer_info().is_some_and(|info| info.capabilities.prompts.is_some())
    }

    pub fn has_resources(&self) -> bool {
        self.sends("resources/list") && self.peer.peer_info().is_some_and(|info| info.capabilities.resources.is_some())
    }

    /// Asks the server itself, never the cache of `rmcp`. Of entries with the same `identity`, the first counts.
    async fn list<T>(
        &self,
        kind: &'static str,
        identity: &str,
        most: usize,
        read: fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, Fault> {
        let (mut entries, mut seen, mut params) = (Vec::new(), HashSet::new(), json!({}));
        let (mut bytes, mut values) = (0, 0);
        for _ in 0..MAX_PAGES {
            let page = match self.page(format!("{kind}/list"), params).await {
                Ok(page) => page,
                Err(Fault::Rpc { code, .. }) if code == ErrorCode::METHOD_NOT_FOUND.0 => {
                    return Ok(entries);
                }
                Err(fault) => {
                    return Err(elicitation::recognise(self.explain(fault).await, &self.rules.consent_codes));
                }
            };
            let text = page.to_string();
            (bytes, values) = (bytes + text.len(), values + envelope::count_values(text.as_bytes()));
            let listed =
                page[kind].as_array().ok_or_else(|| Fault::Unreadable(format!("the result has no `{kind}`")))?;
            entries.extend(listed.iter().filter(|entry| seen.insert(entry[identity].to_string())).filter_map(read));
            params = match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
                _ if entries.len() > most || bytes > MAX_MESSAGE_BYTES || values > MAX_MESSAGE_VALUES => break,
                None => return Ok(entries),
                Some(cursor) => json!({ "cursor": cursor }),
            };
        }
        Err(Fault::TooMany(kind))
    }

    async fn page(&self, method: String, params: Value) -> Result<Value, Fault> {
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let options = PeerRequestOptions::with_timeout(PAGE_LIMIT.max(self.patience));
        envelope::open_result(self.peer.send_request_with_option(request, options).await?.await_response().await?)
    }

    /// The newer era sends notices only to those who ask. Returns when asking no longer works.
    pub async fn subscribe(&self) -> Fault {
        let info = self.peer.peer_info().filter(|info| !info.protocol_version.has_initialize());
        let Some(info) = info.filter(|_| self.sends("subscriptions/listen")) else {
            return pending().await;
        };
        let tools = info.capabilities.tools.as_ref().is_some_and(|it| it.list_changed == Some(true));
        let prompts = info.capabilities.prompts.as_ref().is_some_and(|it| it.list_changed == Some(true));
        let listen = || {
            let mut filter = SubscriptionFilter::builder();
            if tools {
                filter = filter.tools_list_changed();
            }
            if prompts {
                filter = filter.prompts_list_changed();
            }
            self.peer.listen(filter.build())
        };
        let first = if tools || prompts { listen().await.ok() } else { None };
        let Some(mut subscription) = first else {
            return pending().await;
        };
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            // The lists may have changed while nobody listened.
            self.inbox.tools_changed.notify_one();
            self.inbox.prompts_changed.notify_one();
            while let Ok(Some(notice)) = subscription.next().await {
                self.inbox.take(notice).await;
            }
            // A server that ends every subscription at once is asked less and less often.
            if began.elapsed() > pause {
                pause = FIRST_PAUSE;
            }
            sleep(pause).await;
            pause = LAST_PAUSE.min(pause * 2);
            subscription = match listen().await {
                Ok(subscription) => subscription,
                Err(error) => return self.explain(error.into()).await,
            };
        }
    }
}
