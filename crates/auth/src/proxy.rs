//! Which proxy a request goes through, and what to say when it gets no further.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use docket_protocol::{Problem, Remedy};
use docket_workspace::{Policy, has_user, is_loopback};
use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{HeaderMap, PROXY_AUTHENTICATE};
use tokio::time::Instant;
use url::{Origin, Position, Url};

use crate::tasks::held;

const SCHEMES: [&str; 5] = ["Basic", "Digest", "NTLM", "Negotiate", "Kerberos"];
/// Long enough for a directory to forget a failed sign-in, as most are set up.
const PASSWORD_PAUSE: Duration = Duration::from_secs(30 * 60);

/// Where a proxy has refused its password lately. The outbox would send an outdated one until its account is locked.
/// They go by the proxy and the destination, since a proxy may refuse an account for only some hosts.
#[derive(Default)]
pub struct Refusals(Mutex<HashMap<Route, (Instant, Problem)>>);

type Route = (Option<Url>, Origin);

impl Refusals {
    pub fn check(&self, proxy: Option<&Url>, url: &Url) -> Result<(), Problem> {
        match held(&self.0).get(&(proxy.cloned(), url.origin())) {
            Some((at, problem)) if at.elapsed() < PASSWORD_PAUSE => Err(problem.clone()),
            _ => Ok(()),
        }
    }

    /// Takes in a 407, and words it.
    pub fn note(&self, proxy: Option<&Url>, url: &Url, headers: &HeaderMap) -> Problem {
        let mut problem = wants_sign_in(proxy, headers);
        if proxy.is_some_and(has_user) {
            problem.next_step += " So that the account is not locked, Docket tries again only after half an hour, or \
                                  when you start it again.";
            held(&self.0).insert((proxy.cloned(), url.origin()), (Instant::now(), problem.clone()));
        }
        problem
    }
}

/// reqwest's own use of the system proxy would send loopback traffic there too.
pub fn choose(policy: &Policy, url: &Url) -> Option<Url> {
    if policy.proxy.is_some() || is_loopback(url) {
        return policy.proxy_for(url).cloned();
    }
    // A VPN turns the setting on and off. Reading it takes a few values from the registry, and no network.
    let intercept = Matcher::from_system().intercept(&url.as_str().parse().ok()?)?;
    let mut proxy: Url = intercept.uri().to_string().parse().ok()?;
    // A custom proxy can carry its password only in its URL.
    if let Some(header) = intercept.basic_auth() {
        let pair = BASE64_STANDARD.decode(header.as_bytes().strip_prefix(b"Basic ")?).ok()?;
        let pair = String::from_utf8_lossy(&pair).replace('%', "%25");
        let (user, password) = pair.split_once(':')?;
        proxy.set_username(user).ok()?;
        proxy.set_password(Some(password)).ok()?;
    }
    Some(proxy)
}

/// The proxy for an encrypted address that no exception names, without its password.
pub fn usual_proxy(policy: &Policy) -> Option<String> {
    let anywhere = Url::parse("https://anywhere.invalid").expect("it is an address");
    choose(policy, &anywhere).as_ref().map(shown)
}

fn shown(proxy: &Url) -> String {
    format!("{}://{}", proxy.scheme(), &proxy[Position::BeforeHost..Position::AfterPort])
}

/// Built without SOCKS, reqwest would speak HTTP to such a proxy.
pub fn check(proxy: &Url) -> Result<(), Problem> {
    if matches!(proxy.scheme(), "http" | "https") {
        return Ok(());
    }
    Err(Problem::setup(
        format!("This computer is set to use the SOCKS proxy {}, which Docket cannot use.", shown(proxy)),
        "Ask your administrator for an HTTP proxy, and name it in HTTPS_PROXY and HTTP_PROXY.",
    ))
}

/// `proxy` is `None` for one that the network puts in the way. The headers of a refused tunnel are not to be had.
fn wants_sign_in(proxy: Option<&Url>, headers: &HeaderMap) -> Problem {
    let who = proxy.map_or("A proxy on this network".to_owned(), |proxy| format!("The proxy {}", shown(proxy)));
    let challenges = headers.get_all(PROXY_AUTHENTICATE).iter().filter_map(|value| value.to_str().ok());
    let words: Vec<&str> = challenges.flat_map(|challenge| challenge.split([' ', ','])).collect();
    let offered: Vec<&str> =
        SCHEMES.into_iter().filter(|scheme| words.iter().any(|word| word.eq_ignore_ascii_case(scheme))).collect();
    let (what, next_step) = if !offered.is_empty() && !offered.contains(&"Basic") {
        (
            format!("asks for a kind of sign-in that Docket cannot give, {}", offered.join(" or ")),
            "Ask your administrator to let Docket’s addresses through without a sign-in, or with Basic authentication.",
        )
    } else if proxy.is_some_and(has_user) {
        (
            "refused the user name and password".to_owned(),
            "Ask your administrator to check them, and that the proxy takes Basic authentication. Docket cannot use \
             NTLM or Kerberos.",
        )
    } else {
        (
            "asks for a sign-in".to_owned(),
            "Ask your administrator to let Docket’s addresses through, or to name the proxy as \
             http://USER:PASSWORD@HOST:PORT in the policy or in HTTPS_PROXY and HTTP_PROXY. Docket cannot use NTLM or \
             Kerberos.",
        )
    };
    Problem::setup(format!("{who} {what} (HTTP 407). Nothing was passed on."), next_step)
}

/// The libraries tell the ways in which a connection was never made apart only in their words.
pub fn is_refused_tunnel(causes: &str) -> bool {
    causes.contains("proxy authorization required")
}

/// For any other connection that was never made.
pub fn not_connected(proxy: &Url, url: &Url, causes: &str) -> Problem {
    let (through, origin) = (shown(proxy), url.origin().ascii_serialization());
    let problem = if causes.contains("certificate") {
        Problem::setup(
            format!("This computer does not trust the certificate that came for {origin} through the proxy {through}."),
            "If the proxy inspects traffic, ask your administrator to install its root certificate on this computer. \
             Otherwise check the address and this computer’s date.",
        )
    } else if causes.contains("tunnel error: unsuccessful") {
        Problem::failure(
            format!("The proxy {through} would not or could not connect to {origin}."),
            "Check the address and try again. If it lasts, ask your administrator whether the proxy allows it.",
        )
        .with_remedy(Remedy::TryAgain)
    } else {
        Problem::failure(
            format!("Docket could not reach {origin} through the proxy {through}."),
            "Check your network or VPN and the proxy’s address, then try again.",
        )
        .with_remedy(Remedy::TryAgain)
    };
    problem.with_detail(causes)
}
