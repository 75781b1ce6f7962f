//! The HTTP client that every part of Docket uses.

use std::error::Error;
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use docket_protocol::Problem;
use docket_workspace::Policy;
pub use docket_workspace::is_loopback;
use reqwest::header::{DATE, HeaderMap, RETRY_AFTER};
use reqwest::redirect::{self, Action, Attempt};
use reqwest::{Client, ClientBuilder, Proxy, Request, RequestBuilder, Response, StatusCode};
use url::Url;

use crate::proxy::{self, Refusals};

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
    refusals: Arc<Refusals>,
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
    /// Goes through the policy's proxy, or else the system's as it is at each request.
    pub fn new(policy: Arc<Policy>) -> Self {
        let rules = policy.clone();
        let proxy_for = Arc::new(move |url: &Url| proxy::choose(&rules, url));
        let client = build(|| {
            let proxy_for = proxy_for.clone();
            builder().proxy(Proxy::custom(move |url| proxy_for(url)))
        });
        Self { client, policy, proxy_for, refusals: Arc::default() }
    }

    /// For an address that only this computer can reach, and whose answers no proxy may see.
    pub(crate) fn direct(policy: Arc<Policy>) -> Self {
        Self { client: build(|| builder().no_proxy()), policy, proxy_for: Arc::new(|_| None), refusals: Arc::default() }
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
        self.refusals.check(proxy.as_ref(), &url).map_err(SendError::Barred)?;
        let refused = |headers: &HeaderMap| SendError::Barred(self.refusals.note(proxy.as_ref(), &url, headers));
        match (self.client.execute(request).await, &proxy) {
            (Ok(response), _) if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                Err(refused(response.headers()))
            }
            (Err(error), Some(proxy)) if error.is_connect() => Err(match causes(&error.without_url()) {
                causes if proxy::is_refused_tunnel(&causes) => refused(&HeaderMap::new()),
                causes => SendError::Barred(proxy::not_connected(proxy, &url, &causes)),
            }),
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

/// An error and all that led to it, on one line. Take the address out of it first, since that may hold a key.
pub fn causes(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// `Retry-After` is given in seconds or as a date, which is measured by the server's own clock.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let date = |name| httpdate::parse_http_date(header(name)?).ok();
    match header(RETRY_AFTER)?.parse::<f64>() {
        Ok(seconds) if seconds < 0.0 || !seconds.is_finite() => None,
        Ok(seconds) => Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        Err(_) => date(RETRY_AFTER)?.duration_since(date(DATE).unwrap_or_else(SystemTime::now)).ok(),
    }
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
