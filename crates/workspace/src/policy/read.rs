//! Reads `policy.toml`. Any slip refuses the whole file, since a rule that is passed over would allow too much.

use std::path::{Path, PathBuf};
use std::time::Duration;

use docket_protocol::Problem;
use url::Url;

use super::hosts::Pattern;
use super::{Hosts, Policy, wording};
use crate::address;
use crate::connections::PROFILES;
use crate::file::File;
use crate::node::{Checked, Node};
use crate::problems::{self, Fault};

const KEYS: [&str; 10] = [
    "workspace",
    "max_profile",
    "allowed_hosts",
    "unencrypted_hosts",
    "commands",
    "always_allow",
    "proxy",
    "no_proxy",
    "updates",
    "keep_days",
];
const MAX_KILOBYTES: usize = 256;
const MOST_DAYS: f64 = 36_500.0;
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub fn policy(path: &Path) -> Result<Policy, Problem> {
    let name = path.to_string_lossy();
    let file = File { name: &name, max_kilobytes: MAX_KILOBYTES };
    // A workspace's file that is not there reads as empty, which here would allow everything.
    std::fs::metadata(&*name).map_err(|error| wording::unreadable(path, &error))?;
    let text = file.read(Path::new(""))?.text;
    if text.trim().is_empty() {
        return Err(wording::empty(path));
    }
    let root = Node::parse_toml(file, &text)?;
    let rules = rules(&root).map_err(|flaw| problems::broken_file(file, &text, flaw))?;
    Ok(Policy { file: Some(path.to_owned()), ..rules })
}

fn rules(root: &Node) -> Checked<Policy> {
    root.only(&KEYS)?;
    let usual = Policy::default();
    let allowed_hosts = given(root, "allowed_hosts", hosts)?;
    let proxy = given(root, "proxy", proxy)?;
    if let (None, Some(exceptions)) = (&proxy, root.member("no_proxy")?) {
        return Err(exceptions.flaw(Fault::Missing("proxy")));
    }
    Ok(Policy {
        workspace: given(root, "workspace", folder)?,
        max_profile: given(root, "max_profile", |node| node.choice(&PROFILES))?.unwrap_or(usual.max_profile),
        unencrypted_hosts: given(root, "unencrypted_hosts", hosts)?.unwrap_or_default(),
        // A program can reach any host.
        commands: given(root, "commands", Node::flag)?.unwrap_or(allowed_hosts.is_none()),
        always_allow: given(root, "always_allow", Node::flag)?.unwrap_or(usual.always_allow),
        no_proxy: given(root, "no_proxy", hosts)?.unwrap_or_default(),
        updates: given(root, "updates", Node::flag)?.unwrap_or(usual.updates),
        keep: given(root, "keep_days", |node| node.number(1.0, MOST_DAYS))?.map(|days| DAY * days.ceil() as u32),
        allowed_hosts,
        proxy,
        ..usual
    })
}

/// An empty text is a mistake here, such as a template that was not filled in.
fn given<T>(root: &Node, key: &str, read: impl FnOnce(&Node) -> Checked<T>) -> Checked<Option<T>> {
    root.member(key)?.map(read).transpose()
}

fn hosts(list: &Node) -> Checked<Hosts> {
    list.items().iter().map(|item| Pattern::parse(&item.text()?).ok_or_else(|| item.flaw(Fault::NotAHost))).collect()
}

fn proxy(node: &Node) -> Checked<Url> {
    let text = node.text()?;
    let url = address::parse(&if text.contains("://") { text } else { format!("http://{text}") });
    url.filter(|url| url.path() == "/" && url.query().is_none() && url.fragment().is_none())
        .ok_or_else(|| node.flaw(Fault::NotAProxy))
}

fn folder(node: &Node) -> Checked<PathBuf> {
    let path = PathBuf::from(node.text()?);
    let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    Some(in_home.unwrap_or(path)).filter(|path| path.is_absolute()).ok_or_else(|| node.flaw(Fault::NotAFullPath))
}
