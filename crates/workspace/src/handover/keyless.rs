//! Takes out of connections and models all that belongs to this computer, and notes what went.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use docket_protocol::{Entra, Problem};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::harmless;
use super::listing::{self, FOLDERS};
use super::problems::{self, LeftOut};
use crate::import::secrets;
use crate::{
    Auth, ConnectionConfig, ModelConfig, Reference, Transport, Variables, Workspace, dialect, file, keys, masking,
    references,
};

const TENANT: &str = "AZURE_TENANT_ID";
/// A shorter value could be an ordinary word.
const SHORTEST_KEY: usize = 8;

pub struct Keyless<'a> {
    variables: &'a Variables,
    left_out: Vec<LeftOut>,
    /// Names and values, none of which may be anywhere in the file.
    known_keys: Vec<(String, String)>,
}

impl<'a> Keyless<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self, Problem> {
        let dot_env = Variables::parse(&file::VARIABLES.read(&workspace.root)?.text)?.into_pairs();
        let left_out = (!dot_env.is_empty()).then_some(LeftOut::Variables).into_iter().collect();
        let known_keys = dot_env.into_iter().filter(|(name, _)| keys::sounds_secret(name)).collect();
        Ok(Self { variables: &workspace.variables, left_out, known_keys })
    }

    pub fn connection(&mut self, config: &ConnectionConfig) -> Option<ConnectionConfig> {
        let (mut config, name) = (config.clone(), config.name.clone());
        match &mut config.transport {
            Transport::Http { url, .. } => {
                let Some(with_host) = self.with_host(url) else {
                    self.left_out.push(LeftOut::NoAddress(name));
                    return None;
                };
                *url = with_host;
            }
            Transport::Stdio { command, .. } => {
                if let Some(rest) = self.variables.home_folder().and_then(|home| command.strip_prefix(home))
                    && rest.starts_with(['/', '\\'])
                {
                    *command = format!("${{{}}}{rest}", dialect::USER_HOME);
                }
                self.left_out.push(LeftOut::Program(name.clone()));
            }
        }

        let names = config.templates().into_iter().flat_map(references);
        let in_use: HashSet<_> = names.map(|(Reference::Env(name) | Reference::Secret(name))| name).collect();
        for name in in_use.iter().filter(|name| keys::sounds_secret(name)) {
            self.known_keys.extend(self.variables.get(name).map(|key| (name.clone(), key.to_owned())));
        }
        let values = named_values(&mut config.transport);
        let vouched: Vec<_> = values.extract_if(.., |name, _| is_listed(&config.not_secret, name)).collect();
        let vouched_arguments = take_vouched_arguments(&mut config);
        for (name, value) in secrets::take_out(&mut config, &[], &in_use, &mut Vec::new()) {
            if keys::sounds_secret(&name) || keys::looks_random(value.expose_secret()) {
                self.known_keys.push((name, value.expose_secret().to_owned()));
            }
        }
        named_values(&mut config.transport).extend(vouched);
        if let Transport::Stdio { args, .. } = &mut config.transport {
            vouched_arguments.into_iter().for_each(|(place, argument)| args[place] = argument);
        }
        ask_for_variables(&mut config);
        let has_doubts = ask_for_doubtful(&mut config);
        let asked: BTreeSet<_> = secrets::names(&config).collect();
        if !asked.is_empty() {
            self.left_out.push(LeftOut::AskedFor(name.clone(), asked.into_iter().collect()));
        }
        self.left_out.extend(has_doubts.then(|| LeftOut::Doubtful(name.clone())));

        if listing::uses_computers_sign_in(&config) {
            config.auth = Auth::Key { header: None };
            self.left_out.push(LeftOut::ComputersSignIn(name));
        } else if let Auth::Azure(entra) = &mut config.auth {
            self.name_tenant(entra);
        }
        Some(config)
    }

    pub fn model(&mut self, config: &ModelConfig) -> Option<ModelConfig> {
        let (mut config, name) = (config.clone(), config.name.clone());
        let endpoint = without_query_keys(&config.form.endpoint);
        if config.scripted || !masking::in_endpoint(&endpoint).is_empty() {
            self.left_out.push(if config.scripted { LeftOut::Script(name) } else { LeftOut::KeyInAddress(name) });
            return None;
        }
        if endpoint != config.form.endpoint {
            config.form.endpoint = endpoint;
            self.left_out.push(LeftOut::Query(name.clone()));
        }
        if let Some(variable) = config.key_variable.take() {
            self.known_keys.extend(self.variables.get(&variable).map(|key| (variable.clone(), key.to_owned())));
        }
        match &mut config.form.entra {
            Some(entra) if listing::opens_browser(entra) => self.name_tenant(entra),
            Some(_) => {
                config.form.entra = None;
                self.left_out.push(LeftOut::ComputersSignIn(name));
            }
            None => self.left_out.push(LeftOut::ModelKey(name)),
        }
        Some(config)
    }

    /// Refuses a file in which a key is repeated, such as in the instructions.
    pub fn finish(self, file: &str, places: &[(String, Value)]) -> Result<Vec<String>, Problem> {
        for (name, key) in self.known_keys.iter().filter(|(_, key)| key.trim().len() >= SHORTEST_KEY) {
            let quoted = Value::from(key.trim()).to_string();
            let key = &quoted[1..quoted.len() - 1];
            if file.contains(key) {
                let place = places.iter().find(|(_, part)| part.to_string().contains(key));
                return Err(problems::key_repeated(name, place.map(|(place, _)| place.as_str())));
            }
        }
        Ok(self.left_out.iter().map(LeftOut::to_string).collect())
    }

    /// Fills in as few variables as it takes for the address to name its host.
    fn with_host(&self, url: &str) -> Option<String> {
        let mut url = url.to_owned();
        for _ in references(&url.clone()) {
            if listing::origin(&url).is_some() {
                break;
            }
            let mut is_filled = false;
            url = dialect::rewrite(&url, |inside| {
                let value = self.variables.get(&variable_in(inside).filter(|_| !is_filled)?)?.trim();
                is_filled = true;
                // What is kept in a variable is more likely a key than what is spelt out in `mcp.json`.
                let hidden = keys::in_address_where(value, |name, _| name != "api-version");
                Some(keys::replace(value, hidden, |name, _| secret(if name.is_empty() { "KEY" } else { name })))
            });
        }
        listing::origin(&url).map(|_| url)
    }

    fn name_tenant(&self, entra: &mut Entra) {
        entra.tenant_id = entra.tenant_id.take().or_else(|| Some(self.variables.get(TENANT)?.trim().to_owned()));
    }
}

/// The headers or the variables.
fn named_values(transport: &mut Transport) -> &mut BTreeMap<String, String> {
    let (Transport::Http { headers: values, .. } | Transport::Stdio { env: values, .. }) = transport;
    values
}

fn client_secret(auth: &mut Auth) -> Option<&mut String> {
    match auth {
        Auth::Automatic(oauth) | Auth::Oauth(oauth) => oauth.client_secret.as_mut(),
        Auth::Azure(_) | Auth::Key { .. } | Auth::None => None,
    }
}

fn is_listed(not_secret: &[String], text: &str) -> bool {
    not_secret.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// Empties them, and gives each with its place. An option stays, since it names the value after it.
fn take_vouched_arguments(config: &mut ConnectionConfig) -> Vec<(usize, String)> {
    let Transport::Stdio { args, .. } = &mut config.transport else { return Vec::new() };
    let is_vouched = |argument: &str| {
        let (_, value) = keys::named_value(argument, "");
        !value.starts_with('-') && [argument, value].iter().any(|text| is_listed(&config.not_secret, text))
    };
    let vouched = args.iter_mut().enumerate().filter(|(_, argument)| is_vouched(argument));
    vouched.map(|(place, argument)| (place, std::mem::take(argument))).collect()
}

/// A variable would be read from the colleague's own environment, so each becomes a secret that they are asked for.
fn ask_for_variables(config: &mut ConnectionConfig) {
    let kept: &[&str] = if matches!(config.transport, Transport::Stdio { .. }) { &FOLDERS } else { &[] };
    config.transport = config.transport.map_templates(|text| ask_in(text, kept));
    if let Some(text) = client_secret(&mut config.auth) {
        *text = ask_in(text, kept);
    }
}

/// Makes a secret of each value that is not known as a key, and not plainly harmless either. Says whether there was any.
fn ask_for_doubtful(config: &mut ConnectionConfig) -> bool {
    let (mut names, mut has_asked) = (secrets::Names::besides(secrets::names(config)), false);
    let mut ask = |hint: &str| {
        has_asked = true;
        secret(&names.after(hint))
    };
    let is_program = matches!(config.transport, Transport::Stdio { .. });
    for (name, value) in named_values(&mut config.transport) {
        // A header that is still wholly spelt out is of a harmless kind.
        let is_judged = !is_program && references(value).is_empty() || is_listed(&config.not_secret, name);
        if !is_judged && !harmless::is_setting(name, value) {
            *value = ask(name);
        }
    }
    if let Transport::Stdio { args, env, .. } = &mut config.transport {
        let mut before = String::new();
        for argument in args {
            let (option, value) = keys::named_value(argument, &before);
            let is_vouched = is_listed(&config.not_secret, argument) || is_listed(&config.not_secret, value);
            if !is_vouched && !harmless::is_argument(option, value, env) {
                let asked = ask(if option.is_empty() { "argument" } else { option });
                argument.replace_range(argument.len() - value.len().., &asked);
            }
            before.clone_from(argument);
        }
    }
    if let Some(value) = client_secret(&mut config.auth).filter(|value| !harmless::is_setting("", value)) {
        *value = ask("client_secret");
    }
    has_asked
}

fn ask_in(text: &str, kept: &[&str]) -> String {
    dialect::rewrite(text, |inside| {
        let variable = variable_in(inside).filter(|name| !kept.contains(&name.as_str()))?;
        // What follows a colon is a default value.
        variable.split(':').next().map(secret)
    })
}

fn variable_in(inside: &str) -> Option<String> {
    match references(&format!("${{{inside}}}")).pop()? {
        Reference::Env(name) => Some(name),
        Reference::Secret(_) => None,
    }
}

fn secret(name: &str) -> String {
    format!("${{secret:{name}}}")
}

/// A model's address takes no references, so what may be a key has to go.
fn without_query_keys(endpoint: &str) -> String {
    let Some((before, query)) = endpoint.split_once('?') else { return endpoint.to_owned() };
    match query.split(['&', '#']).find(|pair| pair.starts_with("api-version=")) {
        Some(version) => format!("{before}?{version}"),
        None => before.to_owned(),
    }
}
