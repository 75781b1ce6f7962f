//! Keeps the keys in an address or a command from the window, and puts them back when its form returns.

use crate::keys::{self, Key, MASK};
use crate::problems::Fault;
use crate::{Transport, address};

/// Finds the keys in an address.
pub type Finder = fn(&str) -> Vec<Key>;

/// A gateway in front of a model may call its key anything.
pub fn in_endpoint(endpoint: &str) -> Vec<Key> {
    keys::in_address_where(endpoint, |name, _| name != "api-version")
}

pub fn hide(address: &str, find: Finder) -> String {
    keys::replace(address, find(address), |_, _| MASK.to_owned())
}

pub fn hide_keys(address: &str) -> String {
    hide(address, keys::in_address)
}

pub fn address_keys(address: &str) -> Vec<String> {
    keys::in_address(address).into_iter().map(|key| address[key.place].to_owned()).collect()
}

/// Whether a request to this address, with these headers, would carry a key.
pub fn has_key<'a>(address: &str, headers: impl IntoIterator<Item = (&'a String, String)>) -> bool {
    let is_key = |(name, value): (&String, String)| !keys::in_header(name, &value).is_empty();
    !keys::in_address(address).is_empty() || headers.into_iter().any(is_key)
}

pub fn hide_in_arguments(args: &[String]) -> Vec<String> {
    args.iter()
        .zip(keys::in_arguments(args))
        .map(|(it, keys)| keys::replace(it, keys, |_, _| MASK.to_owned()))
        .collect()
}

/// A key belongs to an origin, so it is not put back into an address at another.
pub fn restore(typed: &str, before: &str, find: Finder) -> Result<String, Fault> {
    if typed == hide(before, find) {
        return Ok(before.to_owned());
    }
    let mut hidden = if address::same_origin(typed, before) { find(before) } else { Vec::new() };
    let restored = keys::replace(typed, find(typed), |name, value| {
        match hidden.iter().position(|key| key.name == name).map(|index| hidden.remove(index)) {
            Some(key) if value == MASK => before[key.place].to_owned(),
            _ => value.to_owned(),
        }
    });
    check(&restored).map(|()| restored)
}

pub fn restore_transport(typed: Transport, before: Option<&Transport>) -> Result<Transport, Fault> {
    match (typed, before) {
        (Transport::Http { url, headers }, Some(Transport::Http { url: old, .. })) => {
            Ok(Transport::Http { url: restore(&url, old, keys::in_address)?, headers })
        }
        // Any other argument may make it another program.
        (Transport::Stdio { command, args, env }, Some(Transport::Stdio { command: old, args: old_args, .. }))
            if command == *old && args == hide_in_arguments(old_args) =>
        {
            Ok(Transport::Stdio { command, args: old_args.clone(), env })
        }
        (typed, _) => typed.templates().into_iter().try_for_each(check).map(|()| typed),
    }
}

pub fn check(typed: &str) -> Result<(), Fault> {
    if typed.contains('•') { Err(Fault::HiddenKey) } else { Ok(()) }
}
