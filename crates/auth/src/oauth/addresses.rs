//! Which addresses a server may send a sign-in to.

use std::net::IpAddr;
use std::time::Duration;

use docket_workspace::has_user;
use url::{Host, Url};

use super::wire::{printable, without_secrets};
use crate::AuthError;
use crate::http::{is_loopback, is_private};

const LOOKUP_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    Public,
    Private,
    ThisComputer,
}

/// Accepts an address that `server` named if it is encrypted and no nearer to this computer than the server itself.
pub async fn discovered(text: &str, server: &Url) -> Result<Url, AuthError> {
    let url = Url::parse(text)
        .map_err(|error| AuthError::Unusable(format!("“{}” is not an address: {error}", printable(text))))?;
    let refuse = |why: &str| Err(AuthError::Unsafe(format!("{} {why}", printable(&without_secrets(&url)))));
    if !is_private(&url) {
        return refuse("does not use https");
    }
    if has_user(&url) {
        return refuse("holds a user name");
    }
    if url.host() != server.host() {
        // A name that changes its address after this look-up gains nothing: a private host has no certificate for it.
        let target = nearness(&url).await.into_iter().max().unwrap_or(Nearness::Public);
        if target > Nearness::Public && nearness(server).await.into_iter().min() < Some(target) {
            return refuse("is a private address, and the server that named it is further away");
        }
    }
    Ok(url)
}

/// Empty for a name that does not resolve here, as is usual behind a proxy.
async fn nearness(url: &Url) -> Vec<Nearness> {
    match url.host() {
        _ if is_loopback(url) => vec![Nearness::ThisComputer],
        Some(Host::Ipv4(address)) => vec![of_address(address.into())],
        Some(Host::Ipv6(address)) => vec![of_address(address.into())],
        Some(Host::Domain(name)) => {
            let found = tokio::time::timeout(LOOKUP_LIMIT, tokio::net::lookup_host((name, 0))).await;
            found.into_iter().flatten().flatten().map(|address| of_address(address.ip())).collect()
        }
        None => Vec::new(),
    }
}

fn of_address(address: IpAddr) -> Nearness {
    match address.to_canonical() {
        address if address.is_loopback() || address.is_unspecified() => Nearness::ThisComputer,
        IpAddr::V4(address) if address.is_private() || address.is_link_local() => Nearness::Private,
        // Shared address space, which carriers and VPNs use.
        IpAddr::V4(address) if matches!(address.octets(), [100, 64..=127, ..]) => Nearness::Private,
        IpAddr::V6(address) if address.is_unique_local() || address.is_unicast_link_local() => Nearness::Private,
        _ => Nearness::Public,
    }
}
