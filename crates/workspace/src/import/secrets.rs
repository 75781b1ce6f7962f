//! Puts `${secret:NAME}` in place of each key that an entry spells out.

use std::collections::HashSet;

use secrecy::SecretString;

use crate::keys::{self, Key};
use crate::problems::import::Note;
use crate::{Auth, ConnectionConfig, Reference, Transport, dialect, references};

pub fn names(config: &ConnectionConfig) -> impl Iterator<Item = String> {
    config.templates().into_iter().flat_map(references).filter_map(|reference| match reference {
        Reference::Secret(name) => Some(name),
        Reference::Env(_) => None,
    })
}

/// Every variable named in `private` counts as a key, whatever it looks like. No name `in_use` is given again:
/// two connections to one origin share a secret of one name, and would end up with the same account.
pub fn take_out(
    config: &mut ConnectionConfig,
    private: &[String],
    in_use: &HashSet<String>,
    notes: &mut Vec<Note>,
) -> Vec<(String, SecretString)> {
    let names = Names::besides(names(config).chain(in_use.iter().cloned()));
    let mut taken = Taken { names, values: Vec::new(), notes };
    match &mut config.transport {
        Transport::Http { url, headers } => {
            taken.take(url, "", keys::in_address(url));
            for (name, value) in headers {
                *value = with_braces(value);
                taken.take(value, name, keys::in_header(name, value));
            }
        }
        Transport::Stdio { args, env, .. } => {
            for (keys, argument) in keys::in_arguments(args).into_iter().zip(args) {
                taken.take(argument, "", keys);
            }
            for (name, value) in env {
                *value = with_braces(value);
                let keys = if private.contains(name) { keys::whole(name, value) } else { keys::in_value(name, value) };
                taken.take(value, name, keys);
            }
        }
    }
    if let Auth::Automatic(oauth) | Auth::Oauth(oauth) = &mut config.auth
        && let Some(secret) = &mut oauth.client_secret
    {
        taken.take(secret, "client_secret", keys::whole("client_secret", secret));
    }
    taken.values
}

struct Taken<'a> {
    names: Names,
    values: Vec<(String, SecretString)>,
    notes: &'a mut Vec<Note>,
}

impl Taken<'_> {
    /// `holder` is the header or variable whose value `text` is.
    fn take(&mut self, text: &mut String, holder: &str, keys: Vec<Key>) {
        let without_keys = keys::replace(text, keys, |name, value| {
            let name = self.names.after(name);
            if value.split("${").skip(1).any(dialect::is_foreign) {
                self.notes.push(Note::AskedFor(name.clone()));
            } else {
                self.values.push((name.clone(), value.into()));
            }
            format!("${{secret:{name}}}")
        });
        *text = dialect::rewrite(&without_keys, |inside| {
            if dialect::is_foreign(inside) {
                let name = self.names.after(holder);
                self.notes.push(Note::AskedFor(name.clone()));
                return Some(format!("${{secret:{name}}}"));
            }
            let (name, default) = inside.strip_prefix("env:")?.split_once(":-")?;
            [name, holder].iter().any(|name| !keys::in_value(name, default).is_empty()).then(|| {
                self.notes.push(Note::DefaultLeft(name.to_owned()));
                format!("${{env:{name}}}")
            })
        });
    }
}

/// Gives out names for secrets, each once.
pub struct Names {
    taken: HashSet<String>,
    next_number: usize,
}

impl Names {
    pub fn besides(taken: impl Iterator<Item = String>) -> Self {
        Self { taken: taken.collect(), next_number: 2 }
    }

    pub fn after(&mut self, hint: &str) -> String {
        let words: Vec<_> = hint.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = if words.is_empty() { "KEY".to_owned() } else { words.join("_").to_ascii_uppercase() };
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            name = format!("{stem}_{}", self.next_number);
            self.next_number += 1;
        }
        name
    }
}

/// Some apps fill in a bare `$NAME`. A password can start with `$`, so only a name with `_` in it counts.
fn with_braces(value: &str) -> String {
    let is_name = |name: &str| {
        name.contains('_') && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    match value.split_once('$') {
        Some((scheme @ ("" | "Bearer "), name)) if is_name(name) => format!("{scheme}${{env:{name}}}"),
        _ => value.to_owned(),
    }
}
