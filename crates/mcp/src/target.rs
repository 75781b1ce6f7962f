//! Where a connection goes and what it sends there, as far as its entry and the variables tell.

mod keys;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use docket_auth::{AzureSignIn, SecretName};
use docket_protocol::{AuthKind, Entra};
use docket_workspace::{
    Auth, ConnectionConfig, OauthConfig, Preset, Reference, Transport, Variables, expand, has_user, hide_keys, preset,
    references,
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use url::Url;

/// A connection is made anew exactly when this changes.
#[derive(PartialEq)]
pub struct Target {
    pub transport: Transport,
    /// With `Automatic` decided, where the preset decides it.
    pub auth: Auth,
    pub rules: &'static preset::Wire,
    pub disabled: bool,
    pub folder: PathBuf,
    /// Only those that the entry names.
    variables: BTreeMap<String, Option<String>>,
    azure_variables: Option<AzureVariables>,
}

/// All of the workspace's, of which only those that Entra's sources read make a difference.
struct AzureVariables(Variables);

impl PartialEq for AzureVariables {
    fn eq(&self, other: &Self) -> bool {
        AzureSignIn::VARIABLES.iter().all(|name| self.0.get(name) == other.0.get(name))
    }
}

/// What the entry's references stand for.
pub struct Values {
    pub variables: BTreeMap<String, String>,
    pub secrets: BTreeMap<String, SecretString>,
}

impl Values {
    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    pub fn fill(&self, template: &str) -> String {
        expand(template, |reference| match reference {
            Reference::Env(name) => self.variables.get(name).cloned().unwrap_or_default(),
            Reference::Secret(name) => self.secrets.get(name).map_or("", |value| value.expose_secret()).to_owned(),
        })
    }
}

impl Target {
    pub fn new(config: &ConnectionConfig, variables: &Variables, folder: &Path) -> Self {
        static NO_RULES: LazyLock<preset::Wire> = LazyLock::new(preset::Wire::default);
        let preset = Preset::of(config, None);
        let auth = match &config.auth {
            Auth::Automatic(oauth) if preset.is_some_and(|preset| preset.connection.auth == AuthKind::Azure) => {
                Auth::Azure(Entra { client_id: oauth.client_id.clone(), ..Entra::default() })
            }
            auth => auth.clone(),
        };
        let mut target = Self {
            transport: config.transport.clone(),
            azure_variables: matches!(auth, Auth::Azure(_)).then(|| AzureVariables(variables.clone())),
            auth,
            rules: preset.map_or(&*NO_RULES, |preset| &preset.wire),
            disabled: config.disabled,
            folder: folder.to_owned(),
            variables: BTreeMap::new(),
        };
        for reference in target.templates().into_iter().flat_map(references).collect::<Vec<_>>() {
            if let Reference::Env(name) = reference {
                let value = variables.get(&name).map(str::to_owned);
                target.variables.insert(name, value);
            }
        }
        target
    }

    /// Every text that may hold references.
    fn templates(&self) -> Vec<&str> {
        self.transport.templates().into_iter().chain(self.client_secret()).collect()
    }

    /// The settings of the sign-in, where there can be one.
    pub fn oauth(&self) -> Option<&OauthConfig> {
        match (&self.transport, &self.auth) {
            (Transport::Stdio { .. }, _) => None,
            (_, Auth::Oauth(oauth)) => Some(oauth),
            (_, Auth::Automatic(oauth)) if self.own_authorization().is_none() => Some(oauth),
            _ => None,
        }
    }

    /// The settings for Entra tokens, unless the entry brings a credential of its own.
    pub fn azure(&self) -> Option<(&Entra, &Variables)> {
        match (&self.transport, &self.auth, &self.azure_variables) {
            (Transport::Http { .. }, Auth::Azure(entra), Some(variables)) if self.own_authorization().is_none() => {
                Some((entra, &variables.0))
            }
            _ => None,
        }
    }

    pub fn key_header(&self) -> Option<&str> {
        match &self.auth {
            Auth::Key { header: Some(name) } => Some(name),
            _ => self.rules.key_header.as_deref(),
        }
    }

    pub fn takes_key(&self) -> bool {
        match (&self.transport, &self.auth) {
            (Transport::Http { .. }, Auth::Key { .. }) => true,
            (Transport::Http { .. }, Auth::Automatic(_)) => self.own_authorization().is_none(),
            _ => self.azure().is_some() && self.rules.key_header.is_some(),
        }
    }

    fn client_secret(&self) -> Option<&str> {
        self.oauth()?.client_secret.as_deref()
    }

    fn headers(&self) -> impl Iterator<Item = (&String, &String)> {
        let headers = match &self.transport {
            Transport::Http { headers, .. } => Some(headers),
            Transport::Stdio { .. } => None,
        };
        headers.into_iter().flatten()
    }

    pub fn has_headers(&self) -> bool {
        self.headers().next().is_some()
    }

    fn own_authorization(&self) -> Option<&str> {
        let carriers = ["authorization"].into_iter().chain(self.rules.key_header.as_deref());
        self.headers()
            .find(|(name, _)| carriers.clone().any(|it| name.eq_ignore_ascii_case(it)))
            .map(|(_, value)| value.as_str())
    }

    /// The error is the name of a variable that is not set.
    pub fn variables(&self) -> Result<BTreeMap<String, String>, &str> {
        self.variables.iter().map(|(name, value)| Ok((name.clone(), value.clone().ok_or(name.as_str())?))).collect()
    }

    pub fn set_variables(&self) -> BTreeMap<String, String> {
        self.variables.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect()
    }

    pub fn secret_names(&self) -> BTreeSet<String> {
        self.templates().into_iter().flat_map(secrets_in).collect()
    }

    /// The named secret to ask for again after a 401.
    pub fn likeliest_secret(&self) -> Option<String> {
        match self.own_authorization() {
            Some(template) => secrets_in(template).next(),
            None => self.templates().into_iter().flat_map(secrets_in).next(),
        }
    }

    /// What the files would send to the origin: variables by their names, literal values by their keys.
    pub fn credential_names(&self) -> Vec<String> {
        let keyed = self.headers().map(|(name, value)| (name.as_str(), value.as_str()));
        let keyed = keyed.chain(self.client_secret().map(|secret| ("clientSecret", secret)));
        let literal = keyed.filter(|(_, value)| references(value).is_empty()).map(|(name, _)| name);
        self.variables.keys().map(String::as_str).chain(literal).map(str::to_owned).collect()
    }

    pub fn destination(&self) -> String {
        match &self.transport {
            Transport::Http { url, .. } => {
                let has_password = Url::parse(url).is_ok_and(|url| has_user(&url));
                let shown = if has_password { "" } else { url.split('?').next().unwrap_or_default() };
                let (shown, actual) = (hide_keys(shown), self.without_secrets(url, ""));
                if shown == actual { actual } else { format!("{shown}#{}", digest([url.clone(), actual])) }
            }
            Transport::Stdio { command, args, env } if args.is_empty() && env.is_empty() => command.clone(),
            Transport::Stdio { command, args, env } => {
                let spelt = args.iter().cloned().chain(assignments(env));
                let parts = spelt.flat_map(|template| [self.without_secrets(&template, ""), template]);
                format!("{command}#{}", digest(parts))
            }
        }
    }

    pub fn key(&self) -> SecretName {
        SecretName::ServiceKey { url: self.destination() }
    }

    pub fn named_secret(&self, name: &str) -> SecretName {
        let owner = match &self.transport {
            Transport::Http { url, .. } => {
                let origin = |filler| Url::parse(&self.without_secrets(url, filler)).ok().map(|url| url.origin());
                match (origin("1"), origin("2")) {
                    (Some(origin), Some(again)) if origin == again => origin.ascii_serialization(),
                    // A secret decides the origin, so it must not reach the secrets of any other address.
                    _ => self.destination(),
                }
            }
            Transport::Stdio { command, args, env } => {
                let command_line = shell_words::join([command].into_iter().chain(args));
                digest([self.folder.display().to_string(), command_line].into_iter().chain(assignments(env)))
            }
        };
        SecretName::Named { owner, name: name.to_owned() }
    }

    fn without_secrets(&self, template: &str, filler: &str) -> String {
        expand(template, |reference| match reference {
            Reference::Env(name) => self.variables.get(name).cloned().flatten().unwrap_or_default(),
            Reference::Secret(_) => filler.to_owned(),
        })
    }
}

fn secrets_in(template: &str) -> impl Iterator<Item = String> {
    references(template).into_iter().filter_map(|reference| match reference {
        Reference::Secret(name) => Some(name),
        Reference::Env(_) => None,
    })
}

fn assignments(env: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    env.iter().map(|(name, value)| format!("{name}={value}"))
}

fn digest(parts: impl IntoIterator<Item = String>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
