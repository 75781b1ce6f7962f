//! How other apps spell what `mcp.json` says. All of it is turned into Docket's own spelling as it is read.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path};

use crate::node::{Checked, Node, same_key};
use crate::problems::Fault;
use crate::{ConnectionConfig, Reference, Transport, Variables, references, spelling};

pub const SERVERS: &str = "mcpServers";
/// The keys that lead to the connections. The last is VS Code's `settings.json`, which takes either form.
pub const ROOTS: [&[&str]; 4] = [&[SERVERS], &["servers"], &["mcp.servers"], &["mcp", "servers"]];
pub const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
pub const WORKSPACE_FOLDER: &str = "workspaceFolder";
pub const USER_HOME: &str = "userHome";
const DEFAULT_MARK: &str = ":-";
/// References that only the other app can fill in.
const FOREIGN: [&str; 3] = ["file:", "command:", "config:"];

/// The group that holds the connections, and the keys that lead to it.
pub fn servers(root: &Node) -> Checked<Option<(&'static [&'static str], &Node)>> {
    root.members()?;
    let mut found = None;
    for path in ROOTS {
        let mut node = Some(root);
        for key in path {
            node = node.filter(|node| node.is_group()).map(|node| node.get(key)).transpose()?.flatten();
        }
        match (node, found) {
            (Some(node), None) => found = Some((path, node)),
            (Some(node), Some(_)) if node.is_group() => return Err(node.flaw(Fault::TwoLists)),
            _ => {}
        }
    }
    Ok(found)
}

pub fn url(entry: &Node) -> Checked<Option<&Node>> {
    let mut found = None;
    for key in URL_KEYS {
        match (entry.get(key)?, found) {
            (Some(second), Some(_)) => return Err(second.flaw(Fault::TwoAddresses)),
            (node, _) => found = found.or(node),
        }
    }
    Ok(found)
}

/// The value by which the entry asks for the HTTP+SSE transport, which Streamable HTTP replaced.
pub fn old_transport(entry: &Node) -> Checked<Option<&Node>> {
    let kinds = [entry.get("type")?, entry.get("transport")?, entry.get("transportType")?];
    Ok(kinds.into_iter().flatten().find(|kind| kind.text().is_ok_and(|word| same_key(&word, "sse"))))
}

/// A `cwd` other than the workspace's folder, where every program runs.
pub fn other_folder(entry: &Node) -> Checked<Option<&Node>> {
    let is_own = |folder: String| matches!(folder.trim_end_matches(['/', '\\']), "." | "${workspaceFolder}");
    Ok(entry.get("cwd")?.filter(|folder| !folder.text().is_ok_and(is_own)))
}

/// Replaces each `${…}` for whose inside `replace` has a text.
pub fn rewrite(text: &str, mut replace: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = text.split("${");
    let mut rewritten = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(inside, rest)| Some(replace(inside)? + rest)) {
            Some(replaced) => rewritten += &replaced,
            None => rewritten.extend(["${", piece]),
        }
    }
    rewritten
}

/// A bare `${X}` that the program's `own` variables define is meant for its shell, and one in lower case is text.
pub fn own_spelling(text: &str, own: &BTreeMap<String, String>) -> String {
    rewrite(text, |inside| {
        let name = inside.split_once(DEFAULT_MARK).map_or(inside, |(name, _)| name);
        let is_variable = name.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
            && !own.contains_key(name);
        match inside {
            "/" | "pathSeparator" => Some(MAIN_SEPARATOR_STR.to_owned()),
            _ if is_variable || [WORKSPACE_FOLDER, USER_HOME].contains(&inside) => Some(format!("${{env:{inside}}}")),
            _ => inside.strip_prefix("input:").map(|id| format!("${{secret:{id}}}")),
        }
    })
}

/// A command takes no references. It starts in the workspace's folder, so `.` is that.
pub fn command(text: &str, home: Option<&str>) -> String {
    rewrite(text, |inside| match inside {
        WORKSPACE_FOLDER => Some(".".to_owned()),
        USER_HOME => home.map(str::to_owned),
        "/" | "pathSeparator" => Some(MAIN_SEPARATOR_STR.to_owned()),
        _ => None,
    })
}

pub fn is_foreign(inside: &str) -> bool {
    FOREIGN.iter().any(|kind| inside.starts_with(kind))
}

pub fn has_foreign_reference(transport: &Transport) -> bool {
    transport.templates().into_iter().any(|text| text.split("${").skip(1).any(is_foreign))
}

/// Gives the two folders and each `NAME:-default` a value, so that they are filled in like any variable.
pub fn define(variables: &mut Variables, root: &Path, connections: &[ConnectionConfig]) {
    variables.set(WORKSPACE_FOLDER, spelling::plain(root).to_string_lossy().into_owned());
    if let Some(home) = variables.home_folder().map(str::to_owned) {
        variables.set(USER_HOME, home);
    }
    for reference in connections.iter().flat_map(ConnectionConfig::templates).flat_map(references) {
        if let Reference::Env(whole) = reference
            && let Some((name, default)) = whole.split_once(DEFAULT_MARK)
        {
            variables.set(&whole, variables.get(name).unwrap_or(default).to_owned());
        }
    }
}
