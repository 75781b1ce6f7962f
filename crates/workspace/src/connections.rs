//! Reads `mcp.json`. A faulty connection is left out whole: no value falls back to a default.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use docket_protocol::{AuthKind, Entra, Problem, Profile};

use crate::dialect::{self, SERVERS};
use crate::file::CONNECTIONS;
use crate::node::{Checked, Node};
use crate::problems::{self, Entry, Fault};
use crate::{Auth, ConnectionConfig, OauthConfig, Preset, Resource, Transport, address};

pub const MAX_CONNECTIONS: usize = 100;
pub const MAX_NAME_CHARACTERS: usize = 100;
pub const PROFILES: [(&str, Profile); 4] = [
    ("observe", Profile::Observe),
    ("govern", Profile::Govern),
    ("execute", Profile::Execute),
    ("full", Profile::Full),
];
pub const AUTH_KINDS: [(&str, AuthKind); 5] = [
    ("oauth", AuthKind::Oauth),
    ("external", AuthKind::Oauth),
    ("azure", AuthKind::Azure),
    ("key", AuthKind::Key),
    ("none", AuthKind::None),
];
/// Without one of these, a connection would work, and do other things than its file says.
const WEIGHTY_KEYS: [&str; 11] =
    ["profile", "readOnly", "scrub", "disabled", "enabled", "preset", "auth", "oauth", "headers", "env", "timeout"];

#[derive(Debug, Clone)]
pub struct Connections {
    /// The keys under which they stand.
    pub path: &'static [&'static str],
    pub sound: Vec<ConnectionConfig>,
    /// The faulty ones too, each with where it leads if that much can be read.
    pub entries: Vec<(String, Option<Transport>)>,
    pub problems: Vec<Problem>,
}

pub fn parse(text: &str) -> Result<Connections, Problem> {
    let mut connections =
        Connections { path: &[SERVERS], sound: Vec::new(), entries: Vec::new(), problems: Vec::new() };
    let Some(root) = Node::parse_json(CONNECTIONS, text)? else { return Ok(connections) };
    let broken = |flaw| problems::broken_file(CONNECTIONS, text, flaw);
    let Some((path, servers)) = dialect::servers(&root).map_err(broken)? else {
        // Connections that stand anywhere else would go missing without a word.
        let has_groups = root.members().map_err(broken)?.iter().any(Node::is_group);
        return if has_groups { Err(broken(root.flaw(Fault::Missing(SERVERS)))) } else { Ok(connections) };
    };
    let entries = entries(servers).map_err(broken)?;

    connections.path = path;
    connections.entries = entries.iter().map(|entry| (entry.key.trim().to_owned(), transport(entry).ok())).collect();
    for (index, entry) in entries.iter().enumerate() {
        let name = entry.key.trim();
        let namesake = |other: &Node| other.key.trim() == name;
        // Neither of two namesakes is used, and the last one reports it.
        if entries[index + 1..].iter().any(namesake) {
            continue;
        }
        let repeated = entries[..index].iter().any(namesake);
        match if repeated { Err(entry.flaw(Fault::Repeated(name.to_owned()))) } else { connection(entry) } {
            Ok(config) => connections.sound.push(config),
            Err(flaw) => connections.problems.push(problems::left_out(Entry::Service(name), text, flaw)),
        }
    }
    Ok(connections)
}

pub fn entries(servers: &Node) -> Checked<&[Node]> {
    match servers.members()? {
        entries if entries.len() > MAX_CONNECTIONS => Err(servers.flaw(Fault::TooMany(SERVERS, MAX_CONNECTIONS))),
        entries => Ok(entries),
    }
}

/// The name, with a number if it is taken.
pub fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a String>) -> String {
    let taken: HashSet<String> = taken.map(|name| name.to_lowercase()).collect();
    let stem: String = name.chars().take(MAX_NAME_CHARACTERS - " 999".len()).collect();
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(&name.to_lowercase())).expect("the numbers are endless")
}

pub fn check_name(name: &str) -> Result<(), Fault> {
    let sound = (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) && docket_protocol::visible(name) == name;
    if sound { Ok(()) } else { Err(Fault::NotAName) }
}

fn connection(entry: &Node) -> Checked<ConnectionConfig> {
    let name = entry.key.trim();
    check_name(name).map_err(|fault| entry.flaw(fault))?;
    entry.not_misspelt(&WEIGHTY_KEYS)?;
    let usual = ConnectionConfig::new(name.to_owned(), transport(entry)?);
    check_supported(entry, &usual.transport)?;
    Ok(ConnectionConfig {
        title: entry.optional("title", Node::text)?.map(|title| docket_protocol::visible(&title)),
        auth: sign_in(entry)?,
        profile: entry.optional("profile", |node| node.choice(&PROFILES))?.unwrap_or(usual.profile),
        preset: entry.optional("preset", preset)?,
        read_only: entry.optional("readOnly", Node::texts)?.unwrap_or_default(),
        scrub: entry.optional("scrub", Node::texts)?.unwrap_or_default(),
        not_secret: entry.optional("notSecret", Node::texts)?.unwrap_or_default(),
        recipes: Vec::new(),
        timeout: entry
            .optional("timeout", |node| node.number(0.01, 3600.0))?
            .map_or(usual.timeout, Duration::from_secs_f64),
        disabled: entry.optional("disabled", Node::flag)? == Some(true)
            || entry.optional("enabled", Node::flag)? == Some(false),
        ..usual
    })
}

pub fn preset(node: &Node) -> Checked<String> {
    let presets: Vec<_> = Preset::all().iter().map(|preset| (preset.name.as_str(), &preset.name)).collect();
    node.choice(&presets).cloned()
}

/// Refuses what another app would act on, and Docket would pass over.
fn check_supported(entry: &Node, transport: &Transport) -> Checked<()> {
    if let Some(kind) = dialect::old_transport(entry)? {
        return Err(kind.flaw(Fault::OldTransport));
    }
    if let Some(file) = entry.get("envFile")? {
        return Err(file.flaw(Fault::EnvFile));
    }
    if let Some(folder) = dialect::other_folder(entry)? {
        return Err(folder.flaw(Fault::OtherFolder));
    }
    if dialect::has_foreign_reference(transport) { Err(entry.flaw(Fault::ForeignReference)) } else { Ok(()) }
}

fn transport(entry: &Node) -> Checked<Transport> {
    transport_at_home(entry, dirs::home_dir().as_deref().and_then(|home| home.to_str()))
}

pub fn transport_at_home(entry: &Node, home: Option<&str>) -> Checked<Transport> {
    let pairs = |key| -> Checked<BTreeMap<_, _>> {
        let pairs = entry.optional(key, Node::pairs)?.unwrap_or_default();
        Ok(pairs.into_iter().map(|(name, value)| (name, template(&value))).collect())
    };
    match (dialect::url(entry)?, entry.get("command")?) {
        (Some(node), None) => {
            let url = template(&node.text()?);
            address::check(&url).map_err(|fault| node.flaw(fault))?;
            Ok(Transport::Http { url, headers: pairs("headers")? })
        }
        (None, Some(command)) => {
            let env = pairs("env")?;
            let argument = |node: &Node| Ok(dialect::own_spelling(&node.verbatim()?, &env));
            let args = entry.optional("args", |args| args.items().iter().map(argument).collect())?.unwrap_or_default();
            Ok(Transport::Stdio { command: dialect::command(&command.text()?, home), args, env })
        }
        (Some(_), Some(_)) => Err(entry.flaw(Fault::UrlAndCommand)),
        (None, None) => Err(entry.flaw(Fault::NoUrlOrCommand)),
    }
}

fn template(text: &str) -> String {
    dialect::own_spelling(text, &BTreeMap::new())
}

fn web_address(node: &Node) -> Checked<String> {
    let text = node.text()?;
    address::check(&text).map_err(|fault| node.flaw(fault))?;
    Ok(text)
}

/// Whoever could alter the document on its way could redirect the sign-in.
fn client_metadata_url(node: &Node) -> Checked<String> {
    let is_https = |text: &String| address::parse(text).is_some_and(|url| url.scheme() == "https");
    web_address(node).ok().filter(is_https).ok_or_else(|| node.flaw(Fault::NotHttps(node.key.clone())))
}

/// `auth` is either a group with a `type`, or the type alone. VS Code has `oauth` in its place.
pub fn sign_in(entry: &Node) -> Checked<Auth> {
    let Some(node) = entry.get("auth")?.or(entry.get("oauth")?.filter(|node| node.is_group())) else {
        return Ok(Auth::Automatic(OauthConfig::default()));
    };
    let group = Some(node).filter(|node| node.is_group());
    let kind = group.map_or(Ok(Some(node)), |group| group.get("type"))?.map(|kind| kind.choice(&AUTH_KINDS));
    Ok(match kind.transpose()?.unwrap_or(AuthKind::Automatic) {
        AuthKind::Automatic => Auth::Automatic(oauth(node)?),
        AuthKind::Oauth => Auth::Oauth(group.map(oauth).transpose()?.unwrap_or_default()),
        AuthKind::Azure => Auth::Azure(group.map(entra).transpose()?.unwrap_or_default()),
        AuthKind::Key => Auth::Key { header: group.map_or(Ok(None), |group| group.optional("header", Node::text))? },
        AuthKind::None => Auth::None,
    })
}

pub fn entra(node: &Node) -> Checked<Entra> {
    Ok(Entra {
        tenant_id: node.optional("tenantId", Node::text)?,
        client_id: node.optional("clientId", Node::text)?,
        managed_identity: node.optional("managedIdentity", Node::flag)?.unwrap_or(false),
        scope: node.optional("scope", Node::text)?,
    })
}

fn oauth(auth: &Node) -> Checked<OauthConfig> {
    let scopes = auth.optional("scopes", Node::texts)?.unwrap_or_default();
    let resource = |node: &Node| match node.flag() {
        Ok(true) => Ok(Resource::Server),
        Ok(false) => Ok(Resource::Omitted),
        Err(_) => node.text().map(Resource::Named),
    };
    Ok(OauthConfig {
        client_id: auth.optional("clientId", Node::text)?,
        client_secret: auth.optional("clientSecret", Node::text)?.map(|secret| template(&secret)),
        client_metadata_url: auth.optional("clientMetadataUrl", client_metadata_url)?,
        scopes: scopes.iter().flat_map(|scopes| scopes.split_whitespace()).map(str::to_owned).collect(),
        redirect_uri: auth.optional("redirectUri", web_address)?,
        resource: auth.optional("resource", resource)?.unwrap_or_default(),
    })
}
