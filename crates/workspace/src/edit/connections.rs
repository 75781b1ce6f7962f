//! Edits `mcp.json` through its syntax tree.

use std::path::Path;

use docket_protocol::{Address, AuthKind, ConnectionForm, Problem, Profile};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};

use super::entry::{withdraw_trust, write_auth, write_marks, write_new, write_transport};
use super::json::{group, key_of, member, rename, set};
use super::{NO_CONNECTIONS, filled, rewrite};
use crate::connections::{self, MAX_CONNECTIONS, PROFILES, check_name};
use crate::dialect::SERVERS;
use crate::file::CONNECTIONS;
use crate::node::word_for;
use crate::problems::{self, Fault};
use crate::{ConnectionConfig, Preset, Transport, Workspace, address, command_line, masking};

/// Adds a connection, or replaces the one named `previous`.
pub fn save_connection(root: &Path, previous: Option<&str>, form: &ConnectionForm) -> Result<(), Problem> {
    let name = form.name.trim();
    let transport = check(form).map_err(problems::refused_form)?;
    edit(root, |servers| {
        let others: Vec<_> = servers.names().filter(|other| Some(other.as_str()) != previous).collect();
        if previous != Some(name) && others.iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
            return Err(problems::refused_form(Fault::NameTaken(name.to_owned())));
        }
        if others.len() >= MAX_CONNECTIONS {
            return Err(problems::refused_form(Fault::TooMany(SERVERS, MAX_CONNECTIONS)));
        }
        let (entry, before) = match previous {
            Some(previous) => servers.find(previous).map(|(entry, before)| (entry, Some(before)))?,
            None => (servers.tree.append(name, CstInputValue::Object(Vec::new())), None),
        };
        let values = entry.object_value_or_set();
        let transport =
            masking::restore_transport(transport, before.map(|it| &it.transport)).map_err(problems::refused_form)?;
        if before.is_some_and(|before| !same_destination(&before.transport, &transport)) {
            withdraw_trust(&values);
        }
        let before = before.map(ConnectionConfig::form);
        if before.as_ref().is_none_or(|before| before.address != form.address) {
            write_transport(&values, transport);
        }
        set(&values, "preset", filled(&form.preset));
        write_auth(&values, form, before.as_ref());
        if previous.is_some_and(|previous| previous != name) {
            rename(&entry, name);
        }
        Ok(())
    })
}

/// Gives a connection that only a variable describes an entry, so that it can be edited like any other.
pub fn adopt_connection(workspace: &Workspace, name: &str) -> Result<(), Problem> {
    let Some(config) = workspace.unwritten_connection(name) else { return Ok(()) };
    edit(
        &workspace.root,
        |servers| if servers.names().any(|other| other == name) { Ok(()) } else { servers.add(config) },
    )
}

/// Adds those that `choose` returns, given what the file has. No other edit comes in between.
pub(crate) fn add_connections(
    root: &Path,
    choose: impl FnOnce(&connections::Connections) -> Result<Vec<ConnectionConfig>, Problem>,
) -> Result<(), Problem> {
    edit(root, |servers| choose(&servers.read)?.iter().try_for_each(|config| servers.add(config)))
}

pub fn remove_connection(root: &Path, name: &str) -> Result<(), Problem> {
    edit(root, |servers| servers.find(name).map(|(entry, _)| entry.remove()))
}

pub fn set_profile(root: &Path, name: &str, profile: Profile) -> Result<(), Problem> {
    edit_one(root, name, |values, _| {
        set(values, "profile", word_for(&PROFILES, profile));
        Ok(())
    })
}

pub fn set_disabled(root: &Path, name: &str, disabled: bool) -> Result<(), Problem> {
    edit_one(root, name, |values, _| {
        set(values, "disabled", disabled.then_some(true));
        if member(values, "enabled").is_some() {
            set(values, "enabled", Some(!disabled));
        }
        Ok(())
    })
}

/// Records that these tools only read, or takes that back. Either all are changed or none.
pub fn mark_as_reads(root: &Path, name: &str, tools: &[String], only_reads: bool) -> Result<(), Problem> {
    edit_one(root, name, |values, config| {
        let mut after = config.clone();
        if only_reads {
            for tool in tools {
                if after.read_mark(tool).is_some() {
                    continue;
                }
                // The server chooses its tools' names, and one called `*` would mark them all.
                if tool.contains(['*', '?']) || tool.trim() != tool {
                    return Err(problems::name_is_a_pattern(tool));
                }
                after.read_only.push(tool.clone());
            }
        } else {
            after.read_only.retain(|mark| !tools.contains(mark));
            if let Some((tool, pattern)) = tools.iter().find_map(|tool| Some((tool, after.read_mark(tool)?))) {
                return Err(problems::marked_by_pattern(tool, pattern));
            }
        }
        write_marks(values, &config.read_only, after.read_only);
        Ok(())
    })
}

/// The file's connections, both as they read and as they are spelt.
struct Servers {
    tree: CstObject,
    read: connections::Connections,
}

impl Servers {
    fn names(&self) -> impl Iterator<Item = String> {
        self.tree.properties().into_iter().map(|entry| key_of(&entry))
    }

    fn find(&self, name: &str) -> Result<(CstObjectProp, &ConnectionConfig), Problem> {
        let entry = self.tree.properties().into_iter().find(|entry| key_of(entry) == name);
        entry
            .zip(self.read.sound.iter().find(|config| config.name == name))
            .ok_or_else(|| problems::no_longer_there(CONNECTIONS, name))
    }

    fn add(&self, config: &ConnectionConfig) -> Result<(), Problem> {
        if self.names().count() >= MAX_CONNECTIONS {
            return Err(problems::refused_form(Fault::TooMany(SERVERS, MAX_CONNECTIONS)));
        }
        let values = self.tree.append(&config.name, CstInputValue::Object(Vec::new())).object_value_or_set();
        write_new(&values, config);
        Ok(())
    }
}

fn edit(root: &Path, change: impl FnOnce(&Servers) -> Result<(), Problem>) -> Result<(), Problem> {
    rewrite(root, CONNECTIONS, |text| {
        let text = if text.trim().is_empty() { NO_CONNECTIONS } else { text };
        let read = connections::parse(text)?;
        let tree = CstRootNode::parse(text, &ParseOptions::default())
            .map_err(|error| problems::broken_syntax(CONNECTIONS, text, error.range().start, error.kind()))?;
        let servers = read.path.iter().fold(tree.object_value_or_set(), |outer, key| group(&outer, key));
        change(&Servers { tree: servers, read })?;
        Ok(tree.to_string())
    })
}

fn edit_one(
    root: &Path,
    name: &str,
    change: impl FnOnce(&CstObject, &ConnectionConfig) -> Result<(), Problem>,
) -> Result<(), Problem> {
    edit(root, |servers| {
        let (entry, config) = servers.find(name)?;
        change(&entry.object_value_or_set(), config)
    })
}

fn check(form: &ConnectionForm) -> Result<Transport, Fault> {
    check_name(form.name.trim())?;
    let presets: Vec<_> = Preset::all().iter().map(|preset| preset.name.as_str()).collect();
    if filled(&form.preset).is_some_and(|preset| !presets.contains(&preset)) {
        return Err(Fault::NotOneOf("preset".to_owned(), presets));
    }
    let is_header = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    match form.auth {
        AuthKind::Key if !filled(&form.key_header).is_none_or(is_header) => return Err(Fault::NotAHeader),
        AuthKind::Automatic | AuthKind::Oauth => {
            filled(&form.redirect_uri).map_or(Ok(()), address::check).map_err(|_| Fault::NotARedirect)?;
        }
        AuthKind::Key | AuthKind::None | AuthKind::Azure => {}
    }
    match &form.address {
        Address::Url { url } => {
            address::check(url.trim())?;
            Ok(Transport::Http { url: url.trim().to_owned(), headers: Default::default() })
        }
        Address::Command { command_line } => {
            let (command, args) = command_line::split(command_line)?;
            Ok(Transport::Stdio { command, args, env: Default::default() })
        }
    }
}

fn same_destination(before: &Transport, after: &Transport) -> bool {
    match (before, after) {
        (Transport::Http { url, .. }, Transport::Http { url: new, .. }) => address::same_origin(url, new),
        (Transport::Stdio { command, args, .. }, Transport::Stdio { command: new, args: new_args, .. }) => {
            command == new && args == new_args
        }
        _ => false,
    }
}
