//! Tokens from what this computer is signed in to already. They are kept in memory only.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use secrecy::SecretString;
use serde_json::Value;

use super::AzureRequest;
use super::managed::ManagedIdentity;
use super::tools::{self, Tool};
use crate::clock::Clock;
use crate::oauth::{PAUSE_SECONDS, Tokens};
use crate::tasks::held;
use crate::{AuthError, Http};

pub struct Ambient {
    /// In the order in which they are asked.
    sources: Vec<Source>,
    current: Mutex<Option<Current>>,
    /// Held while the sources are asked. It keeps how that last failed, for those who waited meanwhile.
    flight: tokio::sync::Mutex<Option<AuthError>>,
    landings: AtomicU64,
    pub clock: Clock,
}

enum Source {
    Managed(ManagedIdentity),
    Tool(Tool),
}

#[derive(Clone)]
struct Current {
    tokens: Tokens,
    source: usize,
    paused_until: u64,
}

impl Ambient {
    pub fn new(request: &AzureRequest, scope: &str, tenant: Option<&str>, http: &Http) -> Self {
        let managed = ManagedIdentity::if_wanted(request, scope, http.policy()).map(Source::Managed);
        let tools = [Tool::azd, Tool::az].map(|tool| Source::Tool(tool(request.variables, scope, tenant)));
        Self {
            sources: managed.into_iter().chain(tools).collect(),
            current: Mutex::default(),
            flight: tokio::sync::Mutex::default(),
            landings: AtomicU64::default(),
            clock: Clock::system(),
        }
    }

    pub async fn token(&self, rejected: Option<&str>) -> Result<SecretString, AuthError> {
        let fresh = || {
            self.usable(rejected).filter(|it| !it.tokens.is_due(self.clock.now()) || self.clock.now() < it.paused_until)
        };
        if let Some(current) = fresh() {
            return Ok(current.tokens.access.into());
        }
        let landings = self.landings.load(Ordering::SeqCst);
        let mut failure = self.flight.lock().await;
        if let Some(current) = fresh() {
            return Ok(current.tokens.access.into());
        }
        if let Some(error) = failure.as_ref().filter(|_| self.landings.load(Ordering::SeqCst) != landings) {
            return Err(error.clone());
        }

        let outcome = self.ask_sources(rejected).await;
        *failure = outcome.as_ref().err().cloned();
        self.landings.fetch_add(1, Ordering::SeqCst);
        let current = outcome?;
        *held(&self.current) = Some(current.clone());
        Ok(current.tokens.access.into())
    }

    pub fn live_token(&self) -> Option<SecretString> {
        self.usable(None).map(|current| current.tokens.access.into())
    }

    pub fn token_and_source(&self) -> Option<(String, String)> {
        let current = held(&self.current).clone()?;
        Some((current.tokens.access, self.sources[current.source].name().into()))
    }

    pub fn forget(&self) {
        *held(&self.current) = None;
    }

    fn usable(&self, rejected: Option<&str>) -> Option<Current> {
        held(&self.current)
            .clone()
            .filter(|it| it.tokens.is_live(self.clock.now()) && Some(&*it.tokens.access) != rejected)
    }

    /// The source that answered last goes first: another may be signed in as somebody else.
    async fn ask_sources(&self, rejected: Option<&str>) -> Result<Current, AuthError> {
        let last = held(&self.current).as_ref().map(|current| current.source);
        let (mut reasons, mut lacks_network) = (Vec::new(), false);
        for source in last.into_iter().chain((0..self.sources.len()).filter(|&source| Some(source) != last)) {
            let name = self.sources[source].name();
            match self.sources[source].token(&self.clock).await {
                Ok(tokens) if Some(&*tokens.access) == rejected => return Err(AuthError::TokenRefused { from: name }),
                Ok(tokens) => return Ok(Current { tokens, source, paused_until: 0 }),
                Err(reason) => {
                    let is_tool = matches!(self.sources[source], Source::Tool(_));
                    lacks_network |= is_tool && tools::lacks_network(&reason);
                    reasons.push(format!("{name}: {reason}"));
                }
            }
            if let Some(current) = self.usable(rejected) {
                return Ok(Current { paused_until: self.clock.now() + PAUSE_SECONDS, ..current });
            }
        }
        if lacks_network {
            return Err(AuthError::Unreachable { origin: "Microsoft Entra".into(), reason: reasons.join("\n") });
        }
        Err(AuthError::NoEntraToken { reasons })
    }
}

impl Source {
    fn name(&self) -> &'static str {
        match self {
            Self::Managed(_) => "managed identity",
            Self::Tool(tool) => tool.name,
        }
    }

    /// The error is the reason, which never quotes the answer: that can hold a token.
    async fn token(&self, clock: &Clock) -> Result<Tokens, String> {
        let answer = match self {
            Self::Managed(identity) => identity.ask().await?,
            Self::Tool(tool) => tool.ask().await?,
        };
        let now = clock.now();
        let tokens = tokens_in(&answer, now).ok_or("its answer holds no token with an expiry")?;
        if tokens.is_live(now) {
            Ok(tokens)
        } else {
            Err("its token has expired; check this computer’s clock".into())
        }
    }
}

/// Each source has its own spelling. A tool may print a notice before or after its JSON.
fn tokens_in(answer: &[u8], now: u64) -> Option<Tokens> {
    let json = &answer[answer.iter().position(|&byte| byte == b'{')?..];
    let answer: Value = serde_json::Deserializer::from_slice(json).into_iter().next()?.ok()?;
    let access = ["access_token", "accessToken", "token"].into_iter().find_map(|name| answer[name].as_str())?;
    let seconds = |name: &str| answer[name].as_u64().or_else(|| answer[name].as_str()?.parse().ok());
    // A managed identity's `expires_in` can be the whole lifetime of a token that it has had for hours.
    let end = seconds("expires_on").or_else(|| seconds_at(answer["expiresOn"].as_str()?));
    let lifetime = end.map(|end| end.saturating_sub(now)).or_else(|| seconds("expires_in"))?;
    Tokens::new(access.into(), None, Some(lifetime), now)
}

/// `azd` names the zone. `az` gives local time.
fn seconds_at(time: &str) -> Option<u64> {
    let local = || TimeZone::system().to_timestamp(time.parse::<DateTime>().ok()?).ok();
    time.parse::<Timestamp>().ok().or_else(local)?.as_second().try_into().ok()
}
