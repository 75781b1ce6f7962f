//! Writes the members of one connection's entry in `mcp.json`, and leaves the others as they are spelt.

use docket_protocol::{AuthKind, ConnectionForm};
use jsonc_parser::cst::{CstInputValue, CstObject};

use super::filled;
use super::json::{group, member, remove, set};
use crate::connections::AUTH_KINDS;
use crate::dialect::{self, URL_KEYS};
use crate::node::word_for;
use crate::{Auth, ConnectionConfig, Resource, Transport, references};

/// Writes where it leads and how it signs in. It starts with no trust: no profile and no `readOnly`.
pub fn write_new(values: &CstObject, config: &ConnectionConfig) {
    write_transport(values, config.transport.clone());
    let (key, pairs) = match &config.transport {
        Transport::Http { headers, .. } => ("headers", headers),
        Transport::Stdio { env, .. } => ("env", env),
    };
    let pairs: Vec<_> = pairs.iter().map(|(name, value)| (name.clone(), value.clone().into())).collect();
    set(values, key, (!pairs.is_empty()).then_some(CstInputValue::Object(pairs)));
    set(values, "preset", config.preset.as_deref());
    write_auth(values, &config.form(), None);
    if let Auth::Automatic(oauth) | Auth::Oauth(oauth) = &config.auth {
        let auth = group(values, "auth");
        set(&auth, "clientSecret", oauth.client_secret.as_deref());
        set(&auth, "clientMetadataUrl", oauth.client_metadata_url.as_deref());
        set(&auth, "scopes", Some(oauth.scopes.clone()).filter(|scopes| !scopes.is_empty()));
        match &oauth.resource {
            Resource::Server => {}
            Resource::Omitted => set(&auth, "resource", Some(false)),
            Resource::Named(resource) => set(&auth, "resource", Some(resource.as_str())),
        }
        if auth.properties().is_empty() {
            remove(values, "auth");
        }
    }
    set(values, "scrub", Some(config.scrub.clone()).filter(|names| !names.is_empty()));
    set(values, "disabled", config.disabled.then_some(true));
}

/// What was granted to one service does not pass to another. Values with `${…}` stay, because the
/// person is asked before those go to a new origin; nobody would be asked about a key that is spelt out.
pub fn withdraw_trust(values: &CstObject) {
    remove(values, "readOnly");
    remove(values, "profile");
    let inner = |key| member(values, key).and_then(|member| member.object_value());
    let pairs = ["headers", "env"].into_iter().filter_map(inner).flat_map(|pairs| pairs.properties());
    let client_secrets = ["auth", "oauth"].into_iter().filter_map(|key| member(&inner(key)?, "clientSecret"));
    for secret in pairs.chain(client_secrets) {
        let text = secret.value().map(|value| dialect::own_spelling(&value.to_string(), &Default::default()));
        if text.is_none_or(|text| references(&text).is_empty()) {
            secret.remove();
        }
    }
}

pub fn write_transport(values: &CstObject, transport: Transport) {
    let url_key = URL_KEYS.into_iter().find(|key| member(values, key).is_some());
    let was_remote = url_key.is_some();
    let (is_remote, foreign) = match transport {
        Transport::Http { url, .. } => {
            set(values, url_key.unwrap_or("url"), Some(url));
            (true, vec!["command", "args", "env"])
        }
        Transport::Stdio { command, args, .. } => {
            set(values, "command", Some(command));
            set(values, "args", Some(args).filter(|args| !args.is_empty()));
            (false, [&URL_KEYS[..], &["headers"]].concat())
        }
    };
    for key in foreign {
        remove(values, key);
    }
    // Another app may read this file too, and goes by the type.
    if is_remote != was_remote && member(values, "type").is_some() {
        set(values, "type", Some(if is_remote { "http" } else { "stdio" }));
    }
}

pub fn write_auth(values: &CstObject, form: &ConnectionForm, before: Option<&ConnectionForm>) {
    let sign_in = |it: &ConnectionForm| {
        (it.auth, it.key_header.clone(), it.client_id.clone(), it.redirect_uri.clone(), it.entra.clone())
    };
    if before.is_some_and(|before| sign_in(before) == sign_in(form)) {
        return;
    }
    let entra = form.entra.clone().filter(|_| form.auth == AuthKind::Azure).unwrap_or_default();
    let (header, client, redirect) = match form.auth {
        AuthKind::Automatic | AuthKind::Oauth => (None, filled(&form.client_id), filled(&form.redirect_uri)),
        AuthKind::Azure => (None, filled(&entra.client_id), None),
        AuthKind::Key => (filled(&form.key_header), None, None),
        AuthKind::None => (None, None, None),
    };
    let is_vs_codes =
        member(values, "auth").is_none() && member(values, "oauth").is_some_and(|it| it.object_value().is_some());
    let key = if is_vs_codes { "oauth" } else { "auth" };
    let auth = group(values, key);
    // An unchanged type keeps its spelling, such as `external`.
    if before.is_none_or(|before| before.auth != form.auth) || member(&auth, "type").is_none() {
        set(&auth, "type", word_for(&AUTH_KINDS, form.auth));
    }
    set(&auth, "header", header);
    set(&auth, "tenantId", filled(&entra.tenant_id));
    set(&auth, "clientId", client);
    set(&auth, "redirectUri", redirect);
    set(&auth, "managedIdentity", entra.managed_identity.then_some(true));
    set(&auth, "scope", filled(&entra.scope));
    if auth.properties().is_empty() {
        remove(values, key);
    }
}

/// Touches only the marks that come or go, so that comments among the others stay.
pub fn write_marks(values: &CstObject, before: &[String], after: Vec<String>) {
    let Some(list) = member(values, "readOnly").and_then(|marks| marks.array_value()).filter(|_| !after.is_empty())
    else {
        return set(values, "readOnly", Some(after).filter(|marks| !marks.is_empty()));
    };
    for (element, mark) in list.elements().into_iter().zip(before) {
        if !after.contains(mark) {
            element.remove();
        }
    }
    for mark in after.iter().filter(|mark| !before.contains(mark)) {
        list.append(mark.into());
    }
}
