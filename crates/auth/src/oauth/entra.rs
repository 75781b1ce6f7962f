//! The sign-in at Microsoft Entra, which needs no discovery and takes no `resource`.

use docket_protocol::Host;
use docket_workspace::OauthConfig;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::SignIn;
use super::callback::Callback;
use super::client::{Client, Method};
use super::discovery::{Iss, Issuer};
use super::flow::{Flow, OFFLINE_ACCESS, until_cancelled};
use crate::{AuthError, Http, SecretName, Vault};

pub struct EntraSignIn {
    /// Holds, renews and removes the tokens.
    pub tokens: SignIn,
    client: String,
    scope: String,
}

impl EntraSignIn {
    /// `tenant` is the tenant's address at its authority, and `origin` is where the tokens go.
    pub fn new(name: &str, origin: &str, tenant: Url, client: &str, scope: &str, http: Http, vault: Vault) -> Self {
        let stored_as = SecretName::EntraSignIn {
            origin: origin.into(),
            tenant: tenant.to_string(),
            client: client.into(),
            scope: scope.into(),
        };
        let mut tokens = SignIn::new(name, tenant, OauthConfig::default(), http, vault);
        tokens.0.name = stored_as;
        Self { tokens, client: client.into(), scope: scope.into() }
    }

    pub async fn run(&self, host: &dyn Host, cancel: &CancellationToken) -> Result<(), AuthError> {
        let flow = Flow {
            account: &self.tokens.0,
            host,
            issuer: self.issuer(),
            resource: None,
            scopes: vec![self.scope.clone(), OFFLINE_ACCESS.into()],
            repeats_scopes: true,
            // Not `consent`, which would stop everyone who may not consent, even after an administrator has.
            prompts: vec![("prompt", "select_account")],
        };
        let client = Client { id: self.client.clone(), secret: None, method: Method::Public };
        // The portal takes plain http only for `localhost`, and then matches any port.
        until_cancelled(cancel, async { flow.authorize(client, Callback::on_any_localhost_port().await?).await }).await
    }

    fn issuer(&self) -> Issuer {
        let tenant = &self.tokens.0.server;
        let endpoint = |name: &str| {
            let mut url = tenant.clone();
            url.set_path(&format!("{}/oauth2/v2.0/{name}", tenant.path()));
            url
        };
        Issuer {
            id: tenant.to_string(),
            authorization: endpoint("authorize"),
            token: endpoint("token"),
            registration: None,
            revocation: None,
            client_methods: None,
            takes_client_metadata: false,
            iss: Iss::Unpredictable,
            offers_offline_access: true,
        }
    }
}
