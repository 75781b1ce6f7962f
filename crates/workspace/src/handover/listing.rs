//! What a file's connections and models would do, checked and then put in words for the person who accepts them.

use std::convert::Infallible;

use docket_protocol::{AuthKind, Entra, Problem, visible};
use url::Host;

use super::{Files, problems};
use crate::dialect::{USER_HOME, WORKSPACE_FOLDER};
use crate::{
    Auth, ConnectionConfig, ModelConfig, Preset, Reference, Transport, address, connections, expand, file, references,
    settings,
};

/// The only variables that a received program may name.
pub const FOLDERS: [&str; 2] = [WORKSPACE_FOLDER, USER_HOME];

/// A connection or a model.
#[derive(PartialEq)]
pub struct Entry {
    /// Its kind and name.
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

pub fn entries(files: &Files) -> Vec<Entry> {
    let (models, connections) = parsed(files);
    models.iter().map(model).chain(connections.iter().map(connection)).collect()
}

/// Every value in which a key could be spelt out, a line each.
pub fn values(files: &Files) -> Vec<String> {
    let (models, connections) = parsed(files);
    let mut lines: Vec<_> = models.iter().map(|it| format!("{}: {}", model(it).title, it.form.endpoint)).collect();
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
    let with = |filler: &str| address::origin(&expand(url, |_| Ok::<_, Infallible>(filler.to_owned())).ok()?);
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
    let is_loopback = match address::parse(&format!("https://{endpoint}"))?.host()? {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    address::origin(&format!("{}://{endpoint}", if is_loopback { "http" } else { "https" }))
}

fn model(ModelConfig { name, form, .. }: &ModelConfig) -> Entry {
    let is_agent = form.provider.is_remote_agent();
    let details = is_agent.then(|| problems::UNREVIEWED.to_owned()).into_iter();
    Entry {
        title: problems::model_title(name, is_agent),
        origin: endpoint_origin(&form.endpoint),
        details: details.chain(form.entra.as_ref().map(problems::microsoft_sign_in)).collect(),
    }
}

fn connection(config: &ConnectionConfig) -> Entry {
    let (origin, mut details) = match &config.transport {
        Transport::Http { url, .. } => (origin(url), Vec::new()),
        // Nothing is masked: whatever looks like a key could as well be code.
        Transport::Stdio { command, args, env } => {
            let runs = format!("Runs {}", shell_words::join([command].into_iter().chain(args)));
            (None, [runs].into_iter().chain(env.iter().map(|(name, value)| format!("With {name}={value}"))).collect())
        }
    };
    details.push(format!("Access: {}", config.profile.label()));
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
        title: problems::service_title(&config.name),
        origin,
        details: details.iter().map(|line| visible(line)).collect(),
    }
}
