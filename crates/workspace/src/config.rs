//! What a workspace's files say, with `${env:NAME}` and `${secret:NAME}` still unexpanded.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use docket_protocol::{Address, AuthKind, ConnectionForm, Entra, ModelForm, ModelSource, Problem, Profile};
use wildmatch::WildMatch;

use crate::{Preset, command_line, keys, masking, problems};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, PartialEq)]
pub struct ConnectionConfig {
    pub name: String,
    /// The name for people, where the file gives one.
    pub title: Option<String>,
    pub transport: Transport,
    pub auth: Auth,
    pub profile: Profile,
    /// As named in the file. A preset may also be recognised from the host or the server's name.
    pub preset: Option<String>,
    /// Patterns with `*` for the tools that the person says only read.
    pub read_only: Vec<String>,
    pub scrub: Vec<String>,
    /// What an export keeps although it could be a key: headers and variables by name, arguments as they are spelt.
    pub not_secret: Vec<String>,
    /// From the workspace's `recipes/`. They come before the preset's.
    pub recipes: Vec<docket_protocol::Recipe>,
    pub timeout: Duration,
    pub disabled: bool,
}

impl ConnectionConfig {
    /// What an entry with only an address or a command means.
    pub(crate) fn new(name: String, transport: Transport) -> Self {
        Self {
            name,
            title: None,
            transport,
            auth: Auth::Automatic(OauthConfig::default()),
            profile: Profile::default(),
            preset: None,
            read_only: Vec::new(),
            scrub: Vec::new(),
            not_secret: Vec::new(),
            recipes: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
            disabled: false,
        }
    }

    /// Every text that may hold references.
    pub(crate) fn templates(&self) -> Vec<&str> {
        let client_secret = match &self.auth {
            Auth::Automatic(oauth) | Auth::Oauth(oauth) => oauth.client_secret.as_deref(),
            Auth::Azure(_) | Auth::Key { .. } | Auth::None => None,
        };
        self.transport.templates().into_iter().chain(client_secret).collect()
    }

    /// The part that Settings edits. It leaves out headers and variables, and masks a key in the address or command.
    pub fn form(&self) -> ConnectionForm {
        let (auth, oauth, key_header) = match &self.auth {
            Auth::Automatic(oauth) => (AuthKind::Automatic, Some(oauth), None),
            Auth::Oauth(oauth) => (AuthKind::Oauth, Some(oauth), None),
            Auth::Azure(_) => (AuthKind::Azure, None, None),
            Auth::Key { header } => (AuthKind::Key, None, header.clone()),
            Auth::None => (AuthKind::None, None, None),
        };
        ConnectionForm {
            name: self.name.clone(),
            address: match &self.transport {
                Transport::Http { url, .. } => Address::Url { url: masking::hide(url, keys::in_address) },
                Transport::Stdio { command, args, .. } => {
                    Address::Command { command_line: command_line::join(command, &masking::hide_in_arguments(args)) }
                }
            },
            preset: self.preset.clone(),
            auth,
            key_header,
            client_id: oauth.and_then(|oauth| oauth.client_id.clone()),
            redirect_uri: oauth.and_then(|oauth| oauth.redirect_uri.clone()),
            entra: if let Auth::Azure(entra) = &self.auth { Some(entra.clone()) } else { None },
        }
    }

    /// The name for people. Two connections to one kind of service never look alike.
    pub fn title(&self, server_name: Option<&str>) -> String {
        match (&self.title, Preset::of(self, server_name)) {
            (Some(title), _) => title.clone(),
            (None, Some(preset)) if self.name == preset.connection.name => preset.title.clone(),
            (None, Some(preset)) if !self.name.eq_ignore_ascii_case(&preset.title) => {
                format!("{} ({})", preset.title, self.name)
            }
            (None, _) => self.name.clone(),
        }
    }

    /// The first pattern of `read_only` that covers this tool.
    pub fn read_mark(&self, tool: &str) -> Option<&str> {
        self.read_only.iter().map(String::as_str).find(|pattern| WildMatch::new(pattern).matches(tool))
    }
}

#[derive(Clone, PartialEq)]
pub enum Transport {
    Http { url: String, headers: BTreeMap<String, String> },
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String> },
}

impl Transport {
    /// Every text that may hold references.
    pub fn templates(&self) -> Vec<&str> {
        match self {
            Self::Http { url, headers } => headers.values().chain([url]).map(String::as_str).collect(),
            Self::Stdio { args, env, .. } => env.values().chain(args).map(String::as_str).collect(),
        }
    }

    /// With each of those texts changed.
    pub fn map_templates(&self, change: impl Fn(&str) -> String) -> Self {
        let pairs =
            |pairs: &BTreeMap<String, String>| pairs.iter().map(|(name, it)| (name.clone(), change(it))).collect();
        match self {
            Self::Http { url, headers } => Self::Http { url: change(url), headers: pairs(headers) },
            Self::Stdio { command, args, env } => Self::Stdio {
                command: command.clone(),
                args: args.iter().map(|it| change(it)).collect(),
                env: pairs(env),
            },
        }
    }

    /// The keys that it spells out.
    pub fn keys(&self) -> Vec<String> {
        let found: Vec<_> = match self {
            Self::Http { url, headers } => {
                let in_headers = headers.iter().map(|(name, value)| (value, keys::in_header(name, value)));
                in_headers.chain([(url, keys::in_address(url))]).collect()
            }
            Self::Stdio { args, env, .. } => {
                let in_variables = env.iter().map(|(name, value)| (value, keys::in_value(name, value)));
                in_variables.chain(args.iter().zip(keys::in_arguments(args))).collect()
            }
        };
        found.into_iter().flat_map(|(text, keys)| keys.into_iter().map(|key| text[key.place].to_owned())).collect()
    }
}

/// People paste keys into addresses, headers, arguments and variables, so none of them is shown.
impl fmt::Debug for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Http { url, headers } => f
                .debug_struct("Http")
                .field("origin", &crate::address::origin(url))
                .field("headers", &headers.keys())
                .finish_non_exhaustive(),
            Self::Stdio { command, env, .. } => {
                f.debug_struct("Stdio").field("command", command).field("env", &env.keys()).finish_non_exhaustive()
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Auth {
    /// No `auth` in the file: a 401 leads to a sign-in, or to a key where there is no OAuth metadata.
    Automatic(OauthConfig),
    Oauth(OauthConfig),
    Azure(Entra),
    Key {
        header: Option<String>,
    },
    None,
}

#[derive(Clone, Default, PartialEq)]
pub struct OauthConfig {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// The address of a client ID metadata document, which is the client id where the issuer takes one.
    pub client_metadata_url: Option<String>,
    pub scopes: Vec<String>,
    pub redirect_uri: Option<String>,
    pub resource: Resource,
}

impl fmt::Debug for OauthConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OauthConfig")
            .field("client_id", &self.client_id)
            .field("scopes", &self.scopes)
            .field("redirect_uri", &self.redirect_uri)
            .field("resource", &self.resource)
            .finish_non_exhaustive()
    }
}

/// The `resource` parameter of a sign-in: `auth.resource` absent, `false` or a text.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Resource {
    #[default]
    Server,
    Omitted,
    Named(String),
}

#[derive(Clone, PartialEq)]
pub struct ModelConfig {
    /// Unique in the workspace.
    pub name: String,
    pub form: ModelForm,
    /// The variable that holds its key. Without one, the key is looked up among the stored secrets.
    pub key_variable: Option<String>,
    pub source: ModelSource,
    pub scripted: bool,
}

impl ModelConfig {
    /// The form with any key in its address masked.
    pub fn shown_form(&self) -> ModelForm {
        ModelForm { endpoint: masking::hide(&self.form.endpoint, masking::in_endpoint), ..self.form.clone() }
    }

    /// Puts the masked keys back into a form that began as `shown_form`. Refuses if it now names another origin.
    pub fn restored(&self, form: ModelForm) -> Result<ModelForm, Problem> {
        let endpoint = masking::restore(form.endpoint.trim(), &self.form.endpoint, masking::in_endpoint);
        Ok(ModelForm { endpoint: endpoint.map_err(problems::refused_form)?, ..form })
    }
}

impl fmt::Debug for ModelConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelConfig")
            .field("name", &self.name)
            .field("form", &self.shown_form())
            .field("key_variable", &self.key_variable)
            .field("source", &self.source)
            .field("scripted", &self.scripted)
            .finish()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// How often the model is asked in one turn before the person is asked whether to go on.
    pub steps: u32,
    /// How much of one tool result the model gets.
    pub result_characters: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 25, result_characters: 60_000 }
    }
}
