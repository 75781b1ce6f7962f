//! From whatever address a person pasted to the URL that requests go to.

mod routes;

use std::fmt;

use docket_auth::{is_loopback, is_private};
use docket_protocol::{ModelApi, ModelForm, Problem, ProviderKind};
use docket_workspace::{address_keys, has_user, hide_keys, web_address};
use url::{Position, Url};

use crate::wording::BadForm;

const VERSION: &str = "api-version";
/// Pages for people. Their addresses are pasted by mistake, and must not get the key.
const PORTALS: [&str; 4] = ["portal.azure.com", "ai.azure.com", "oai.azure.com", "platform.openai.com"];

/// Where a model is served. `Display` and `Debug` leave out the query and any key in the path.
#[derive(Clone, PartialEq)]
pub struct Endpoint {
    provider: ProviderKind,
    model: String,
    url: Url,
    service: Service,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Service {
    /// `other` is for a model that turns out to need another API. There is none when the form named one.
    Model { api: ModelApi, other: Option<(ModelApi, Url)> },
    /// Asking for `health` makes the agent do no work.
    Agent { health: Url },
}

impl Endpoint {
    /// A deployment, agent or API version in the address wins over the form's.
    pub fn new(form: &ModelForm) -> Result<Self, Problem> {
        Self::read(form).map_err(|fault| fault.problem(form.provider))
    }

    fn read(form: &ModelForm) -> Result<Self, BadForm> {
        let pasted = parse(form.endpoint.trim())?;
        let is_microsoft =
            form.entra.is_some() || matches!(form.provider, ProviderKind::Azure | ProviderKind::HostedAgent);
        if is_microsoft && !is_private(&pasted) {
            return Err(BadForm::Unencrypted);
        }
        if pasted.domain().is_some_and(|host| PORTALS.contains(&host)) {
            return Err(BadForm::Portal);
        }
        let endpoint = routes::find(form, &pasted)?;
        // No URL can carry `.` or `..` as a path segment.
        if matches!(endpoint.model.as_str(), "" | "." | "..") { Err(BadForm::NoModel) } else { Ok(endpoint) }
    }

    /// Whom a key for this endpoint belongs to: `https://example.openai.azure.com`.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The deployment, the model's id or the agent's name, also when it was the address that named it.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// What an Entra token for it must be good for. Azure's models, projects and agents share one scope.
    pub fn token_scope(&self) -> &'static str {
        "https://ai.azure.com/.default"
    }

    pub(crate) fn provider(&self) -> ProviderKind {
        self.provider
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    pub(crate) fn service(&self) -> &Service {
        &self.service
    }

    /// `None` for an agent.
    pub(crate) fn api(&self) -> Option<ModelApi> {
        if let Service::Model { api, .. } = self.service { Some(api) } else { None }
    }

    /// The same model over its other API.
    pub(crate) fn moved(&self) -> Option<Self> {
        let Service::Model { other: Some((api, url)), .. } = &self.service else { return None };
        Some(Self { url: url.clone(), service: Service::Model { api: *api, other: None }, ..self.clone() })
    }

    /// The name on its replays. The path tells the API, and a container agent's name is only a label.
    pub(crate) fn owner(&self) -> String {
        let model = if self.provider == ProviderKind::ContainerAgent { "" } else { &self.model };
        format!("{}#{model}", &self.url[..Position::AfterPath])
    }

    pub(crate) fn is_local(&self) -> bool {
        is_loopback(&self.url)
    }

    /// Whether nobody on the network can read what is sent.
    pub(crate) fn is_private(&self) -> bool {
        is_private(&self.url)
    }

    /// The parts of the address that may be keys. Those in the query come both as sent and decoded.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = String> {
        let sent = other_parameters(&self.url).map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
        let decoded = self.url.query_pairs().filter(|(name, _)| name != VERSION);
        sent.map(str::to_owned)
            .chain(decoded.map(|(_, value)| value.into_owned()))
            .chain(address_keys(self.url.as_str()))
    }
}

fn version(url: &Url) -> Option<String> {
    url.query_pairs().find(|(name, _)| name == VERSION).map(|(_, version)| version.into_owned())
}

fn other_parameters(url: &Url) -> impl Iterator<Item = &str> {
    let pairs = url.query().unwrap_or_default().split('&');
    pairs.filter(|pair| !pair.is_empty() && pair.split('=').next() != Some(VERSION))
}

fn parse(address: &str) -> Result<Url, BadForm> {
    if address.is_empty() {
        return Err(BadForm::NoAddress);
    }
    let has_scheme = address.contains(":/");
    let parsed = if has_scheme { web_address(address) } else { web_address(&format!("https://{address}")) };
    let mut url = parsed.ok_or(BadForm::NotAnAddress)?;
    if has_user(&url) {
        return Err(BadForm::Password);
    }
    if !has_scheme {
        if is_loopback(&url) {
            url.set_scheme("http").map_err(|()| BadForm::NotAnAddress)?;
        } else if url.port().is_none() && url.domain().is_some_and(|name| !name.contains('.')) {
            // A single word may be the key, pasted in the wrong field. It must not be looked up as a name.
            return Err(BadForm::NotAnAddress);
        }
    }
    url.set_fragment(None);
    Ok(url)
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hide_keys(&self.url[..Position::AfterPath]))?;
        version(&self.url).map_or(Ok(()), |version| write!(f, "?{VERSION}={version}"))
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {self}", self.model)
    }
}
