//! The HTTP client that every part of Docket uses.

use std::error::Error;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use docket_protocol::Problem;
use docket_workspace::Policy;
pub use docket_workspace::is_loopback;
use hyper_util::client::proxy::matcher::Matcher;
use reqwest::redirect::{self, Action, Attempt};
use reqwest::{Client, ClientBuilder, Proxy, Request, RequestBuilder, Response, StatusCode};
use url::Url;

use crate::proxy;

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
/// A request on a connection that the other end has dropped cannot be told from one that it ran and never answered.
/// Common servers drop an idle one after two to five seconds, and a change of network does so without a word.
const IDLE_LIMIT: Duration = Duration::from_secs(1);
const MOST_REDIRECTS: usize = 5;

type ProxyFor = dyn Fn(&Url) -> Option<Url> + Send + Sync;

/// Uses the system's certificates, and never repeats a request or carries one to another origin.
///
/// Requests are built on the client that it derefs to, and leave through [`Self::send`], which applies the policy.
#[derive(Clone)]
pub struct Http {
    client: Client,
    policy: Arc<Policy>,
    proxy_for: Arc<ProxyFor>,
}

#[derive(Debug)]
pub enum SendError {
    /// The policy or a proxy stood in the way, so it never got to its server. `Remedy::TryAgain` means that may pass.
    Barred(Problem),
    Failed(reqwest::Error),
}

/// With no policy.
pub fn http_client() -> Http {
    Http::new(Arc::default())
}

impl Http {
    /// Goes through the policy's proxy, or else the system's.
    pub fn new(policy: Arc<Policy>) -> Self {
        let (rules, system) = (policy.clone(), Matcher::from_system());
        let proxy_for = Arc::new(move |url: &Url| proxy::choose(&rules, &system, url));
        let client = build(|| {
            let proxy_for = proxy_for.clone();
            builder().proxy(Proxy::custom(move |url| proxy_for(url)))
        });
        Self { client, policy, proxy_for }
    }

    /// For an address that only this computer can reach, and whose answers no proxy may see.
    pub(crate) fn direct(policy: Arc<Policy>) -> Self {
        Self { client: build(|| builder().no_proxy()), policy, proxy_for: Arc::new(|_| None) }
    }

    pub fn policy(&self) -> &Arc<Policy> {
        &self.policy
    }

    pub fn may_carry_key(&self, url: &Url) -> bool {
        is_private(url) || self.policy.unencrypted_hosts.contains(url)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response, SendError> {
        self.execute(request.build().map_err(SendError::Failed)?).await
    }

    pub async fn execute(&self, request: Request) -> Result<Response, SendError> {
        let url = request.url().clone();
        self.policy.check_host(&url).map_err(SendError::Barred)?;
        let proxy = (self.proxy_for)(&url);
        proxy.iter().try_for_each(proxy::check).map_err(SendError::Barred)?;
        match (self.client.execute(request).await, &proxy) {
            (Ok(response), _) if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                Err(SendError::Barred(proxy::wants_sign_in(proxy.as_ref(), response.headers())))
            }
            (Err(error), Some(proxy)) if error.is_connect() => {
                Err(SendError::Barred(proxy::not_connected(proxy, &url, &causes(error))))
            }
            (outcome, _) => outcome.map_err(SendError::Failed),
        }
    }
}

impl Deref for Http {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

/// Without the address, which may hold a key.
pub(crate) fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn build(builder: impl Fn() -> ClientBuilder) -> Client {
    // Fails only when a provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A system with no certificates can still reach the services on this computer.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).expect("ring supports the default TLS versions")
}

fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("Docket/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::custom(within_origin))
        .referer(false)
        .retry(reqwest::retry::never())
        .connect_timeout(CONNECT_LIMIT)
        .pool_idle_timeout(IDLE_LIMIT)
}

fn within_origin(attempt: Attempt) -> Action {
    let keeps_method = matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let stays = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
    if keeps_method && stays && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

/// Whether nobody on the network can read what goes there.
pub fn is_private(url: &Url) -> bool {
    url.scheme() == "https" || url.scheme() == "http" && is_loopback(url)
}
