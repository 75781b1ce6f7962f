//! The only place that hands anything to another program of the desktop.

use std::path::Path;

use docket_engine::open_in_browser;
use docket_protocol::Problem;
use tokio::task::block_in_place;
use url::Url;

use crate::wording;

/// Links come from models and servers, and any other scheme could start a program or open a file.
pub fn open_link(link: &str, schemes: &[&str]) -> Result<(), Problem> {
    let url = Url::parse(link).ok().filter(|url| schemes.contains(&url.scheme())).ok_or_else(wording::refused_link)?;
    let opened = block_in_place(|| open_in_browser(url.as_str()));
    // Only the kind: the full error repeats the address, which may belong to a sign-in.
    opened.map_err(|error| wording::link_failed(url.scheme()).with_detail(error.kind()))
}

pub fn show_folder(folder: &Path) -> Result<(), Problem> {
    block_in_place(|| open::that_detached(folder)).map_err(|error| wording::folder_failed(folder).with_detail(error))
}
