//! Lists of hosts, as an administrator writes them.

use std::fmt;

use url::{Host, Url};

use crate::is_loopback;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hosts(Vec<Pattern>);

#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    /// As `Url` spells it: lower case, and in ASCII. With a leading dot it stands for every name below.
    host: String,
    port: Option<u16>,
}

impl Hosts {
    pub fn contains(&self, url: &Url) -> bool {
        self.0.iter().any(|pattern| pattern.matches(url))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Pattern> for Hosts {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        Self(patterns.into_iter().collect())
    }
}

impl fmt::Display for Hosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Pattern { host, port }) in self.0.iter().enumerate() {
            let (comma, star) = (if index > 0 { ", " } else { "" }, if host.starts_with('.') { "*" } else { "" });
            write!(f, "{comma}{star}{host}")?;
            port.map_or(Ok(()), |port| write!(f, ":{port}"))?;
        }
        Ok(())
    }
}

impl Pattern {
    /// `cms.example.com`, `*.example.com` or an IP address, each with or without a port.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((name, port)) => (name, Some(port.parse().ok()?)),
            None => (text, None),
        };
        let below = name.strip_prefix("*.");
        let is_label = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let host = match Host::parse(without_root(below.unwrap_or(name))).ok()? {
            Host::Domain(name) if !name.split('.').all(is_label) => return None,
            Host::Domain(name) if below.is_some() => format!(".{name}"),
            _ if below.is_some() => return None,
            host => host.to_string(),
        };
        Some(Self { host, port })
    }

    fn matches(&self, url: &Url) -> bool {
        let host = without_root(url.host_str().unwrap_or_default());
        let is_named = match self.host.as_str() {
            "localhost" => is_loopback(url),
            below if below.starts_with('.') => host.ends_with(below),
            exact => host == exact,
        };
        is_named && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

/// `example.com.` is `example.com`.
fn without_root(name: &str) -> &str {
    name.strip_suffix('.').unwrap_or(name)
}
