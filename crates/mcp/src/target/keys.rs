//! The keys among what a connection sends: kept out of logs and dialogs, and told apart by a digest.

use std::collections::BTreeMap;

use docket_protocol::Consent;
use docket_workspace::{Transport, references};
use secrecy::ExposeSecret;
use url::Url;

use super::{Target, Values, digest};
use crate::log::HIDDEN;

/// Enough to tell two keys apart, and too little to confirm a guess at a weak one.
const KEY_DIGEST_CHARACTERS: usize = 8;

impl Target {
    /// Everything that must not show in a log or an error.
    pub fn private_texts(&self, values: &Values) -> Vec<String> {
        let mut texts: Vec<String> = values.variables.values().cloned().collect();
        texts.extend(values.secrets.values().map(|secret| secret.expose_secret().to_owned()));
        texts.extend(self.found_keys(values));
        match &self.transport {
            Transport::Http { url, headers } => {
                // A server that quotes a credential leaves out the scheme before it.
                let credentials = headers.values().filter_map(|value| value.split(' ').next_back());
                texts.extend(credentials.chain(self.client_secret()).map(|value| values.fill(value)));
                if let Ok(url) = Url::parse(&values.fill(url)) {
                    texts.extend(url.query_pairs().filter(|(name, _)| sounds_secret(name)).map(|pair| pair.1.into()));
                }
            }
            Transport::Stdio { env, .. } => {
                texts.extend(env.iter().filter(|(name, _)| sounds_secret(name)).map(|(_, value)| values.fill(value)));
            }
        }
        texts
    }

    /// Tells one set of keys and secrets from another. `None` where there are none.
    pub fn keys_digest(&self, values: &Values, stored_key: Option<String>) -> Option<String> {
        let (settings, url) = match &self.transport {
            Transport::Http { url, headers } => (headers, Url::parse(&values.fill(url)).ok()),
            Transport::Stdio { env, .. } => (env, None),
        };
        let mut keys: Vec<String> = stored_key.into_iter().chain(self.found_keys(values)).collect();
        keys.extend(values.secrets.values().map(|secret| secret.expose_secret().to_owned()));
        keys.extend(values.variables.iter().filter(|(name, _)| sounds_secret(name)).map(|(_, value)| value.clone()));
        keys.extend(settings.iter().filter(|(name, _)| sounds_secret(name)).map(|(_, value)| values.fill(value)));
        keys.extend(
            url.iter().flat_map(Url::query_pairs).filter(|(name, _)| sounds_secret(name)).map(|pair| pair.1.into()),
        );
        let salt = ["account".to_owned(), self.destination()];
        (!keys.is_empty()).then(|| digest(salt.into_iter().chain(keys))[..KEY_DIGEST_CHARACTERS].to_owned())
    }

    pub fn command_consent(
        &self,
        connection: String,
        command: &String,
        args: &[String],
        env: &BTreeMap<String, String>,
    ) -> Consent {
        let is_hidden = |name, value| sounds_secret(name) && references(value).is_empty();
        let shown = env.iter().map(|(name, it)| format!("{name}={}", if is_hidden(name, it) { HIDDEN } else { it }));
        let mut unshown: Vec<String> =
            env.iter().filter(|(name, it)| is_hidden(name, it)).map(|it| it.1.clone()).collect();
        unshown.extend(self.variables.values().map(|value| value.clone().unwrap_or_default()));
        Consent::Command {
            connection,
            command_line: shell_words::join([command].into_iter().chain(args)),
            environment: shown.collect(),
            unshown: digest(unshown),
            folder: self.folder.display().to_string(),
        }
    }

    /// Those that an import would find. Most headers count, so one that picks a tenant does too.
    fn found_keys(&self, values: &Values) -> Vec<String> {
        self.transport.map_templates(|template| values.fill(template)).keys()
    }
}

/// Narrower than the workspace's search for keys: what this hides, the person cannot check before they allow it.
fn sounds_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["key", "token", "secret", "password"].iter().any(|word| name.contains(word))
}
