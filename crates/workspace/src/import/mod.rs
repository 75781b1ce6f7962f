//! Taking connections over from another app.

mod entry;
mod mcp_remote;
mod places;
pub(crate) mod secrets;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use docket_protocol::{Address, ImportFrom, ImportPreview, ImportedConnection, Problem};
use secrecy::SecretString;

use self::entry::Candidate;
use self::places::Source;
use crate::connections::{self, Connections, free_name};
use crate::node::{Checked, Node};
use crate::problems::import::{self as wording, Note};
use crate::{
    ConnectionConfig, Reference, Transport, Variables, command_line, dialect, edit, environment_connections, expand,
    file, keys, problems, references,
};

/// A key that stood in the other app's file, and is now `${secret:name}` in ours.
pub struct FoundSecret {
    pub connection: String,
    pub name: String,
    pub value: SecretString,
}

/// `environment` says where the home and configuration folders are.
pub fn apps(environment: &Variables) -> Vec<String> {
    places::apps(environment)
}

pub fn preview(root: &Path, from: &ImportFrom, environment: &Variables) -> Result<ImportPreview, Problem> {
    let own = connections::parse(&file::CONNECTIONS.read(root)?.text)?;
    let (candidates, problems) = plan(root, &own, from, environment)?;
    Ok(ImportPreview { connections: candidates.iter().map(shown).collect(), problems })
}

/// Adds the named connections to `mcp.json`, turned off. The caller stores the keys.
pub fn add(
    root: &Path,
    from: &ImportFrom,
    names: &[String],
    environment: &Variables,
) -> Result<Vec<FoundSecret>, Problem> {
    let mut found = Vec::new();
    edit::add_connections(root, |own| {
        let (mut candidates, _) = plan(root, own, from, environment)?;
        if let Some(gone) = names.iter().find(|name| candidates.iter().all(|it| it.config.name != **name)) {
            return Err(wording::no_longer_offered(gone));
        }
        candidates.retain(|candidate| names.contains(&candidate.config.name));
        let configs = candidates.into_iter().map(|Candidate { config, secrets, .. }| {
            let secret = |(name, value)| FoundSecret { connection: config.name.clone(), name, value };
            found.extend(secrets.into_iter().map(secret));
            config
        });
        Ok(configs.collect())
    })?;
    Ok(found)
}

/// Every entry of the source, either under the name that it would get or with why it cannot come.
fn plan(
    root: &Path,
    own: &Connections,
    from: &ImportFrom,
    environment: &Variables,
) -> Result<(Vec<Candidate>, Vec<Problem>), Problem> {
    let source = Source::open(from, environment)?;
    let tree = Node::parse_json(source.file(), &source.text).map_err(wording::of_source)?;
    let entries = tree.as_ref().map_or(Ok(&[][..]), entries);
    let entries =
        entries.map_err(|flaw| wording::of_source(problems::broken_file(source.file(), &source.text, flaw)))?;
    if entries.is_empty() {
        return Err(wording::nothing_in(source.file()));
    }

    // A broken `.env` is reported with the workspace.
    let dot_env = file::VARIABLES.read(root).and_then(|it| Variables::parse(&it.text)).unwrap_or_default();
    let variables = dot_env.over(environment);
    let unwritten = environment_connections::read(own, &variables);
    let present: Vec<_> = own.sound.iter().chain(&unwritten).map(|it| (&it.name, place(it, &variables))).collect();
    let mut taken: Vec<_> = own.entries.iter().map(|(name, _)| name.clone()).collect();
    taken.extend(unwritten.iter().map(|config| config.name.clone()));

    let mut secrets_in_use: HashSet<_> = own.sound.iter().flat_map(secrets::names).collect();

    let (mut candidates, mut problems) = (Vec::new(), Vec::new());
    for node in entries {
        let mut candidate = match entry::read(node, &source, environment, &secrets_in_use) {
            Ok(candidate) => candidate,
            Err(flaw) => {
                problems.push(wording::left_out(&node.key, source.file(), &source.text, flaw));
                continue;
            }
        };
        let (wanted, leads_to) = (candidate.config.name.clone(), place(&candidate.config, &variables));
        let twins: Vec<_> = present.iter().filter(|(_, place)| *place == leads_to).map(|(name, _)| *name).collect();
        if let Some(twin) = twins.iter().find(|twin| is_named_after(twin, &wanted)) {
            problems.push(wording::already_there(twin));
            continue;
        }
        // Under another name it may be a second account, so the person decides.
        candidate.notes.extend(twins.first().map(|twin| Note::SameAs((*twin).clone())));
        candidate.config.name = free_name(&wanted, taken.iter());
        candidate.notes.extend((candidate.config.name != wanted).then_some(Note::Renamed(wanted)));
        taken.push(candidate.config.name.clone());
        secrets_in_use.extend(secrets::names(&candidate.config));
        candidates.push(candidate);
    }
    Ok((candidates, problems))
}

/// A service's own instructions often show its entry with no list around it.
fn entries(root: &Node) -> Checked<&[Node]> {
    let is_entry =
        |node: &Node| matches!(dialect::url(node), Ok(Some(_))) || matches!(node.get("command"), Ok(Some(_)));
    match dialect::servers(root)? {
        Some((_, servers)) => connections::entries(servers),
        None if root.members()?.iter().all(is_entry) => connections::entries(root),
        None => Ok(&[]),
    }
}

fn is_named_after(name: &str, wanted: &str) -> bool {
    let stem = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u8>().is_ok()).map_or(name, |(stem, _)| stem);
    [name, stem].iter().any(|it| it.to_lowercase() == wanted.to_lowercase())
}

/// Where a connection leads, however its keys are given.
fn place(config: &ConnectionConfig, variables: &Variables) -> String {
    let transport = config.transport.map_templates(|text| {
        expand(text, |reference| match reference {
            Reference::Env(name) => variables.get(name).unwrap_or(name).to_owned(),
            Reference::Secret(_) => keys::MASK.to_owned(),
        })
    });
    let config = ConnectionConfig { transport, ..config.clone() };
    match config.form().address {
        Address::Url { url } => url.trim_end_matches('/').to_owned(),
        Address::Command { command_line } => command_line,
    }
}

fn shown(Candidate { config, notes, .. }: &Candidate) -> ImportedConnection {
    let (mut variables, mut secrets) = (BTreeSet::new(), BTreeSet::new());
    for reference in config.templates().into_iter().flat_map(references) {
        match reference {
            Reference::Env(name) => variables.extend(name.split(':').next().map(str::to_owned)),
            Reference::Secret(name) => secrets.extend([name]),
        }
    }
    variables.remove(dialect::USER_HOME);
    let folder = variables.remove(dialect::WORKSPACE_FOLDER).then_some(&Note::WorkspaceFolder);
    ImportedConnection {
        name: config.name.clone(),
        address: match &config.transport {
            Transport::Http { url, .. } => Address::Url { url: url.clone() },
            Transport::Stdio { command, args, .. } => {
                Address::Command { command_line: command_line::join(command, args) }
            }
        },
        variables: variables.into_iter().collect(),
        secrets: secrets.into_iter().collect(),
        notes: notes.iter().chain(folder).map(Note::to_string).collect(),
    }
}
