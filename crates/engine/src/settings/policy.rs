//! The policy as Settings meets it: refusing early, in words, what the gate and the HTTP client would refuse later.

use docket_gate::catalogue;
use docket_model::{Endpoint, LOCAL_SERVERS};
use docket_protocol::*;
use docket_workspace::Policy;
use url::Url;

use crate::Engine;

impl Engine {
    pub(crate) fn policy(&self) -> &Policy {
        self.0.http.policy()
    }

    /// A form with no valid address passes, and is refused by whatever uses it.
    pub(super) fn check_model(&self, form: &ModelForm) -> Result<(), Problem> {
        let origin = Endpoint::new(form).ok().and_then(|endpoint| Url::parse(&endpoint.origin()).ok());
        let host = origin.map_or(Ok(()), |origin| self.policy().check_host(&origin));
        self.policy().check_provider(form.provider).and(host).map_err(|it| it.with_remedy(Remedy::ModelSettings))
    }

    /// An address with a variable in its host is judged when it connects.
    pub(super) fn check_address(&self, address: &Address) -> Result<(), Problem> {
        match address {
            Address::Command { .. } => self.policy().check_commands(),
            Address::Url { url } => match Url::parse(url.trim()) {
                Ok(url) if url.has_host() && !url.authority().contains('$') => self.policy().check_host(&url),
                _ => Ok(()),
            },
        }
    }

    pub(super) fn check_read_marks(&self, connection: &str, tools: &[String]) -> Result<(), Problem> {
        let Some(connection) = self.0.gate.known(connection) else { return Ok(()) };
        let mut marked = catalogue(&connection).into_iter().filter(|listed| tools.contains(&listed.tool.name));
        let all_read = marked.all(|listed| listed.reads());
        if all_read { Ok(()) } else { self.policy().check_any_read_mark() }
    }

    pub(super) fn policy_view(&self) -> Option<PolicyView> {
        let policy = self.policy();
        let file = policy.file.as_ref()?.display().to_string();
        let is_allowed = |address: &str| Url::parse(address).is_ok_and(|url| policy.check_host(&url).is_ok());
        let forbidden = self.models().into_iter().filter(|model| self.check_model(&model.config.form).is_err());
        Some(PolicyView {
            file,
            locks: policy.locks(),
            max_profile: policy.max_profile,
            remote_agents: policy.allows_remote_agents(),
            local_models: LOCAL_SERVERS.iter().any(|(_, address)| is_allowed(address)),
            commands: policy.commands,
            always_allow: policy.always_allow,
            any_read_mark: policy.allows_any_read_mark(),
            forbidden_models: forbidden.map(|model| model.config.name).collect(),
        })
    }
}
