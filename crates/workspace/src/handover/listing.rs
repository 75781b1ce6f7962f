//! What a file's connections and models would do, checked and then put in words for the person who accepts them.

use std::collections::HashSet;

use docket_protocol::{AuthKind, Entra, Problem, visible};

use super::{Files, problems};
use crate::dialect::{self, USER_HOME, WORKSPACE_FOLDER};
use crate::import::secrets;
use crate::{
    Auth, ConnectionConfig, ModelConfig, Policy, Preset, Reference, Transport, address, connections, expand, file,
    is_loopback, references, settings,
};

/// The only variables that a received program may name.
pub const FOLDERS: [&str; 2] = [WORKSPACE_FOLDER, USER_HOME];

/// A connection or a model.
#[derive(PartialEq)]
pub struct Entry {
    /// Its kind and its name in the file, by which an update finds it again.
    pub id: String,
    /// Its kind and its name in the window.
    pub title: String,
    /// `None` for a program.
    pub origin: Option<String>,
    pub details: Vec<String>,
}

/// Refuses files that are faulty, that hide a host, or that would use a key or sign-in which is on this computer.
pub fn check(files: &Files) -> Result<(), Problem> {
    let connections = connections::parse(&files[file::CONNECTIONS.name]).map_err(problems::unusable)?;
    let settings = settings::parse(&files[file::SETTINGS.name]).map_err(problems::unusable)?;
    if let Some(problem) = connections.problems.into_iter().chain(settings.problems).next() {
        return Err(problems::unusable(problem));
    }
    for config in &connections.sound {
        let allowed: &[&str] = match &config.transport {
            Transport::Http { url, .. } if origin(url).is_none() => return Err(problems::no_host(&config.name)),
            Transport::Http { .. } => &[],
            Transport::Stdio { .. } => &FOLDERS,
        };
        for reference in config.templates().into_iter().flat_map(references) {
            if let Reference::Env(variable) = reference
                && !allowed.contains(&variable.as_str())
            {
                return Err(problems::reads_variable(&config.name, &variable));
            }
        }
        if uses_computers_sign_in(config) {
            return Err(problems::uses_computers_sign_in(&config.name));
        }
    }
    for ModelConfig { name, form, key_variable, scripted, .. } in &settings.models {
        if let Some(variable) = key_variable {
            return Err(problems::reads_variable(name, variable));
        }
        if form.entra.as_ref().is_some_and(|entra| !opens_browser(entra)) {
            return Err(problems::uses_computers_sign_in(name));
        }
        if *scripted {
            return Err(problems::claims_to_be_a_script(name));
        }
        endpoint_origin(&form.endpoint).ok_or_else(|| problems::no_host(name))?;
    }
    Ok(())
}

pub fn entries(files: &Files, policy: &Policy) -> Vec<Entry> {
    let (models, connections) = parsed(files);
    models.iter().map(|it| model(it, policy)).chain(connections.iter().map(|it| connection(it, policy))).collect()
}

pub fn has_model(files: &Files) -> bool {
    !parsed(files).0.is_empty()
}

/// Every value in which a key could be spelt out, a line each.
pub fn values(files: &Files) -> Vec<String> {
    let (models, connections) = parsed(files);
    let title = |it: &ModelConfig| problems::model_title(&it.name, it.form.provider.is_remote_agent());
    let mut lines: Vec<_> = models.iter().map(|it| format!("{}: {}", title(it), it.form.endpoint)).collect();
    for config in &connections {
        let (address, named) = match &config.transport {
            Transport::Http { url, headers } => (url.clone(), headers),
            Transport::Stdio { command, args, env } => (shell_words::join([command].into_iter().chain(args)), env),
        };
        let mut values = vec![address];
        values.extend(named.iter().map(|(name, value)| format!("{name}={value}")));
        if let Auth::Automatic(oauth) | Auth::Oauth(oauth) = &config.auth {
            values.extend(oauth.client_secret.iter().map(|value| format!("clientSecret={value}")));
        }
        lines.extend(values.iter().map(|value| format!("{}: {value}", problems::service_title(&config.name))));
    }
    lines.iter().map(|line| visible(line)).collect()
}

/// Of a file that does not parse there are none, as when the workspace opens.
fn parsed(files: &Files) -> (Vec<ModelConfig>, Vec<ConnectionConfig>) {
    let text = |file: file::File| files.get(file.name).map_or("", String::as_str);
    let models = settings::parse(text(file::SETTINGS)).map(|it| it.models).unwrap_or_default();
    let connections = connections::parse(text(file::CONNECTIONS)).map(|it| it.sound).unwrap_or_default();
    (models, connections)
}

/// `None` if a reference has a say in it.
pub fn origin(url: &str) -> Option<String> {
    let with = |filler: &str| address::origin(&expand(url, |_| filler.to_owned()));
    with("1").filter(|origin| Some(origin) == with("2").as_ref())
}

pub fn opens_browser(entra: &Entra) -> bool {
    entra.client_id.is_some() && !entra.managed_identity
}

/// Whether its token would come from `az`, `azd` or a managed identity.
pub fn uses_computers_sign_in(config: &ConnectionConfig) -> bool {
    match &config.auth {
        Auth::Azure(entra) => !opens_browser(entra),
        Auth::Automatic(oauth) if oauth.client_id.is_none() => {
            Preset::of(config, None).is_some_and(|preset| preset.connection.auth == AuthKind::Azure)
        }
        Auth::Automatic(_) | Auth::Oauth(_) | Auth::Key { .. } | Auth::None => false,
    }
}

fn endpoint_origin(endpoint: &str) -> Option<String> {
    if endpoint.contains(":/") {
        return address::origin(endpoint);
    }
    let is_loopback = is_loopback(&address::parse(&format!("https://{endpoint}"))?);
    address::origin(&format!("{}://{endpoint}", if is_loopback { "http" } else { "https" }))
}

fn model(ModelConfig { name, form, .. }: &ModelConfig, policy: &Policy) -> Entry {
    let (is_agent, origin) = (form.provider.is_remote_agent(), endpoint_origin(&form.endpoint));
    let url = origin.as_deref().and_then(address::parse);
    let mut details = Vec::new();
    if policy.check_provider(form.provider).is_err() || url.as_ref().is_some_and(|url| policy.check_host(url).is_err())
    {
        details.push(problems::BLOCKED.to_owned());
    } else {
        details.extend(is_agent.then(|| problems::UNREVIEWED.to_owned()));
        let key = url.filter(|url| !is_loopback(url)).map(|_| problems::MODEL_KEY.to_owned());
        details.extend(form.entra.as_ref().map(problems::microsoft_sign_in).or(key));
    }
    let title = problems::model_title(name, is_agent);
    Entry { id: title.clone(), title, origin, details }
}

/// Puts words in the place of each `${secret:NAME}`.
fn readable(template: &str) -> String {
    dialect::rewrite(template, |inside| {
        matches!(references(&format!("${{{inside}}}")).pop()?, Reference::Secret(_))
            .then(|| problems::YOUR_KEY.to_owned())
    })
}

fn keys_needed(config: &ConnectionConfig) -> usize {
    let takes_key = match &config.auth {
        Auth::Key { .. } => true,
        Auth::Automatic(_) => Preset::of(config, None).is_some_and(|preset| preset.connection.auth == AuthKind::Key),
        Auth::Oauth(_) | Auth::Azure(_) | Auth::None => false,
    };
    secrets::names(config).collect::<HashSet<_>>().len().max(takes_key.into())
}

fn connection(config: &ConnectionConfig, policy: &Policy) -> Entry {
    let (origin, is_blocked, mut details) = match &config.transport {
        Transport::Http { url, .. } => {
            let origin = origin(url);
            let url = origin.as_deref().and_then(address::parse);
            (origin, url.is_some_and(|url| policy.check_host(&url).is_err()), Vec::new())
        }
        // Nothing that is spelt out is masked: whatever looks like a key could as well be code.
        Transport::Stdio { command, args, env } => {
            let words = [command.clone()].into_iter().chain(args.iter().map(|it| readable(it)));
            let runs = format!("{} {}", if policy.commands { "Runs" } else { "Would run" }, shell_words::join(words));
            let with = env.iter().map(|(name, value)| format!("With {name}={}", readable(value)));
            (None, !policy.commands, [runs].into_iter().chain(with).collect())
        }
    };
    if is_blocked {
        details.insert(0, problems::BLOCKED.to_owned());
    } else {
        details.push(problems::access(config.profile, policy.max_profile));
        details.extend(problems::asks_for_keys(keys_needed(config)));
    }
    details.extend(Preset::of(config, None).map(|preset| format!("Treated as {}", preset.title)));
    if !config.read_only.is_empty() {
        details.push(format!("Marked as only reading, so never reviewed: {}", config.read_only.join(", ")));
    }
    match &config.auth {
        Auth::Azure(entra) => details.push(problems::microsoft_sign_in(entra)),
        Auth::Automatic(oauth) | Auth::Oauth(oauth) => {
            let publisher = oauth.client_metadata_url.as_deref().and_then(address::origin);
            details.extend(publisher.map(|origin| format!("You sign in as the app that {origin} describes")));
        }
        Auth::Key { .. } | Auth::None => {}
    }
    details.extend(config.disabled.then(|| "Turned off".to_owned()));
    Entry {
        id: problems::service_title(&config.name),
        title: problems::service_title(&config.title(None)),
        origin,
        details: details.iter().map(|line| visible(line)).collect(),
    }
}
