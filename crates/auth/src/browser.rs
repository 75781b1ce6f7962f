//! The person's web browser: the program that `BROWSER` names, or else the system's.

use std::{env, io};

pub fn named_browser() -> Option<String> {
    env::var("BROWSER").ok().filter(|browser| !browser.is_empty())
}

/// Blocks for a moment, to learn whether the launcher failed. The error's text repeats the address.
pub fn open_in_browser(url: &str) -> io::Result<()> {
    match named_browser() {
        // `with_detached` would hand a `.cmd` file the address unquoted, and `&` would start a second command.
        Some(browser) if cfg!(windows) => open::with_command(url, browser).spawn().map(drop),
        Some(browser) => open::with_detached(url, browser),
        None => open::that_detached(url),
    }
}
