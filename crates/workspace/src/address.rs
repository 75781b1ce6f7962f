//! The web addresses of services and models.

use docket_protocol::ProviderKind;
use url::{Host, Url};

use crate::problems::Fault;
use crate::references;

/// An address with variables in it can only be judged once they are filled in.
pub fn check(address: &str) -> Result<(), Fault> {
    if !references(address).is_empty() {
        return Ok(());
    }
    match parse(address) {
        None => Err(Fault::NotAnAddress),
        Some(url) if has_user(&url) => Err(Fault::PasswordInAddress),
        Some(_) => Ok(()),
    }
}

/// A model's endpoint may leave off its scheme, as in `localhost:11434`.
pub fn check_endpoint(endpoint: &str) -> Result<(), Fault> {
    let names_a_host = !endpoint.contains(":/") && (endpoint.contains(['.', ':']) || endpoint.starts_with("localhost"));
    if names_a_host { check(&format!("https://{endpoint}")) } else { check(endpoint) }
}

/// Only an `http` or `https` address.
pub fn parse(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Whether a user name or password stands before its host.
pub fn has_user(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

pub fn origin(address: &str) -> Option<String> {
    let url = parse(address)?;
    Some(url.origin().ascii_serialization()).filter(|origin| !origin.contains('$'))
}

pub fn same_origin(one: &str, other: &str) -> bool {
    one == other || origin(one).is_some_and(|one| Some(one) == origin(other))
}

/// What a model goes by when none is given: the deployment or agent that an address from the Azure portal names.
pub fn implied_model(provider: ProviderKind, address: &str) -> Option<String> {
    let (_, rest) = match provider {
        // A container runs one agent, and is asked for none by name.
        ProviderKind::ContainerAgent => return Some(String::new()),
        ProviderKind::HostedAgent => address.split_once("/agents/")?,
        _ => address.split_once("/openai/deployments/")?,
    };
    rest.split(['/', '?', '#']).next().filter(|name| !name.is_empty()).map(str::to_owned)
}
