//! The connections that a preset's variable, such as `TOOLBOX_MCP_URL`, gives with no entry in `mcp.json`.

use docket_protocol::{AuthKind, Entra};

use crate::connections::{Connections, free_name};
use crate::{
    Auth, ConnectionConfig, OauthConfig, Preset, Reference, Transport, Variables, address, expand, references,
};

pub fn read(file: &Connections, variables: &Variables) -> Vec<ConnectionConfig> {
    Preset::all().iter().filter_map(|preset| connection(preset, file, variables)).collect()
}

/// The variable that would give this connection again if its entry were removed.
pub fn source(config: &ConnectionConfig, file: Option<&Connections>, variables: &Variables) -> Option<&'static str> {
    let others = || file.into_iter().flat_map(|file| &file.entries).filter(|(name, _)| *name != config.name);
    let mut names = Preset::all().iter().filter_map(|preset| preset.connection.url_variable.as_deref());
    names.find(|&name| {
        variables.get(name).is_some()
            && uses(&config.transport, name)
            && !others().filter_map(|(_, transport)| transport.as_ref()).any(|other| covers(other, name, variables))
    })
}

fn connection(preset: &Preset, file: &Connections, variables: &Variables) -> Option<ConnectionConfig> {
    let variable = preset.connection.url_variable.as_deref().filter(|name| variables.get(name).is_some())?;
    if file.entries.iter().filter_map(|(_, transport)| transport.as_ref()).any(|it| covers(it, variable, variables)) {
        return None;
    }
    let key = preset.connection.key_variable.as_deref().filter(|name| variables.get(name).is_some());
    let header = key.map(|key| match &preset.wire.key_header {
        Some(header) => (header.clone(), format!("${{env:{key}}}")),
        None => ("Authorization".to_owned(), format!("Bearer ${{env:{key}}}")),
    });
    let auth = match preset.connection.auth {
        _ if key.is_some() => Auth::None,
        AuthKind::Automatic => Auth::Automatic(OauthConfig::default()),
        AuthKind::Oauth => Auth::Oauth(OauthConfig::default()),
        AuthKind::Azure => Auth::Azure(Entra::default()),
        AuthKind::Key => Auth::Key { header: None },
        AuthKind::None => Auth::None,
    };
    let name = free_name(&preset.connection.name, file.entries.iter().map(|(name, _)| name));
    let transport = Transport::Http { url: format!("${{env:{variable}}}"), headers: header.into_iter().collect() };
    Some(ConnectionConfig { auth, preset: Some(preset.name.clone()), ..ConnectionConfig::new(name, transport) })
}

fn uses(transport: &Transport, variable: &str) -> bool {
    let names_it = |reference| matches!(reference, Reference::Env(name) if name.split(':').next() == Some(variable));
    transport.templates().into_iter().flat_map(references).any(names_it)
}

fn covers(transport: &Transport, variable: &str, variables: &Variables) -> bool {
    // The preset adds its query, so one address may have it and the other not.
    let place = |url: &str| address::parse(url).map(|url| (url.origin(), url.path().trim_end_matches('/').to_owned()));
    let has_address = |url: &str| {
        let url = expand(url, |reference| match reference {
            Reference::Env(name) => variables.get(name).unwrap_or_default().to_owned(),
            Reference::Secret(_) => String::new(),
        });
        place(&url).is_some_and(|own| Some(own) == variables.get(variable).and_then(place))
    };
    uses(transport, variable) || matches!(transport, Transport::Http { url, .. } if has_address(url))
}
