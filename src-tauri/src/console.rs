//! What the app says when it has no window. On Windows it has no console either, unless its output is redirected.

use clap::Parser;

/// Ends the program after `--help`, `--version` or a mistake.
pub fn arguments<T: Parser>() -> T {
    T::try_parse().unwrap_or_else(|message| {
        show_if_unread(&message.to_string());
        message.exit()
    })
}

pub fn complain(text: &str) {
    show_if_unread(text);
    eprintln!("{text}");
}

#[cfg(windows)]
fn show_if_unread(text: &str) {
    use std::io::{stderr, stdout};
    use std::os::windows::io::AsRawHandle;

    if stdout().as_raw_handle().is_null() && stderr().as_raw_handle().is_null() {
        rfd::MessageDialog::new().set_title("Docket").set_description(text).show();
    }
}

#[cfg(not(windows))]
fn show_if_unread(_: &str) {}
