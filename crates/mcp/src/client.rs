//! What a server sends of its own accord: notices, and in the older era its questions.

use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientResult, CustomResult, ErrorCode, ErrorData, Implementation,
    ProtocolVersion, ServerNotification, ServerRequest,
};
use rmcp::service::{InboundStreamOrigin, NotificationContext, RequestContext};
use serde_json::{Value, json};

use crate::elicitation::{self, Elicitation};
use crate::inbox::Inbox;
use crate::link::Link;
use crate::questions::{Reply, Wanted};
use crate::{envelope, wording};

pub struct Client {
    pub link: Arc<Link>,
    pub inbox: Arc<Inbox>,
}

impl Client {
    async fn elicit(&self, params: &Value, context: &RequestContext<RoleClient>) -> Result<Reply, ErrorData> {
        let elicitation = Elicitation::read(params).map_err(|reason| {
            self.link.log.write(&wording::question_not_shown(&reason));
            ErrorData::invalid_params(reason, None)
        })?;
        // Only a request's own stream tells whose question it is. Any other holds up every request in flight.
        let errands = match context.extensions.get() {
            Some(InboundStreamOrigin::OutboundRequest(origin)) => self.inbox.errands(|id, _| id == origin).await,
            _ => self.inbox.errands(|_, _| true).await,
        };
        let page = match elicitation {
            Elicitation::Form { message, form } => {
                return Ok(self.link.ask(&message, Wanted::Form(form), &errands).await);
            }
            Elicitation::Visit(page) => page,
        };
        let completion = self.inbox.completion(&page);
        let reply = self.link.ask(&page.message, Wanted::Visit(page.url.clone()), &errands).await;
        if reply.is_accepted() {
            // The server hears of the consent at once, and may then hold the call until the person is done.
            let link = self.link.clone();
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    () = completion => {}
                    _ = link.ask(&page.message, Wanted::Finish(page.url.clone()), &errands) => {}
                }
            });
        }
        Ok(reply)
    }
}

impl rmcp::Service<RoleClient> for Client {
    fn get_info(&self) -> ClientConfig {
        let capabilities: ClientCapabilities =
            serde_json::from_value(json!({ "elicitation": { "form": {}, "url": {} } }))
                .expect("these are capabilities");
        ClientConfig::new(capabilities, Implementation::new("docket", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        let request = match request {
            ServerRequest::PingRequest(_) => return Ok(ClientResult::empty(())),
            ServerRequest::CustomRequest(sealed) => sealed.params.as_ref().and_then(envelope::open),
            _ => None,
        };
        let may_ask = context.peer.peer_info().is_some_and(|info| info.protocol_version.has_initialize());
        let Some(request) = request.filter(|request| may_ask && request["method"] == elicitation::CREATE) else {
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None));
        };
        let reply = context.ct.run_until_cancelled(self.elicit(&request["params"], &context)).await;
        Ok(ClientResult::CustomResult(CustomResult(reply.unwrap_or(Ok(Reply::Cancel))?.into_json())))
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        _context: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        self.inbox.take(notification).await;
        Ok(())
    }
}
