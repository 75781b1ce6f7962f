//! What a server program inherits.
//!
//! All of it comes from Docket's own process and none from `.env`, where a new `PATH` or `SHELL`
//! could swap the program that the person approved.

use std::env;
use std::ffi::OsString;

/// What programs need in order to run, and nothing that grants access.
#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "HOME", "LANG", "LC_ALL", "LC_CTYPE", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER",
    "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
    "NODE_EXTRA_CA_CERTS", "SSL_CERT_DIR", "SSL_CERT_FILE",
    // Windows
    "ALLUSERSPROFILE", "APPDATA", "COMMONPROGRAMFILES", "COMPUTERNAME", "COMSPEC", "HOMEDRIVE", "HOMEPATH",
    "LOCALAPPDATA", "OS", "PATHEXT", "PROCESSOR_ARCHITECTURE", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
    "PROGRAMW6432", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERDOMAIN", "USERNAME", "USERPROFILE", "WINDIR",
];

pub fn inherited() -> impl Iterator<Item = (&'static str, OsString)> {
    INHERITED.iter().filter_map(|name| Some((*name, env::var_os(name)?)))
}

/// The `PATH` of a terminal. An app that is started from the desktop often has a much shorter one.
#[cfg(unix)]
pub async fn login_path() -> Option<OsString> {
    use std::os::unix::ffi::OsStringExt;
    use std::process::Stdio;
    use std::time::Duration;

    use process_wrap::tokio::{CommandWrap, KillOnDrop, ProcessSession};
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

    const LIMIT: Duration = Duration::from_secs(5);
    const MAX_OUTPUT_BYTES: u64 = 1024 * 1024;

    let mut command = CommandWrap::with_new(env::var_os("SHELL")?, |command| {
        // Interactive too, since version managers add to the `PATH` only then. The mark skips greetings.
        command.args(["-l", "-i", "-c", r#"echo; echo "DOCKET_PATH=$PATH""#]).env_clear().envs(inherited());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    });
    // In a session of its own, an interactive shell cannot take over the terminal of `docket-cli`.
    let mut shell = command.wrap(ProcessSession).wrap(KillOnDrop).spawn().ok()?;
    let mut lines = BufReader::new(shell.stdout().take()?.take(MAX_OUTPUT_BYTES)).split(b'\n');
    let search = async {
        loop {
            if let Some(path) = lines.next_segment().await.ok()??.strip_prefix(b"DOCKET_PATH=") {
                return Some(OsString::from_vec(path.to_vec()));
            }
        }
    };
    let path = tokio::time::timeout(LIMIT, search).await.ok().flatten();
    if path.is_none() {
        // The whole group, since what hangs is usually something that the shell started.
        shell.start_kill().ok();
    }
    path
}

/// Windows gives every program the same `PATH`.
#[cfg(not(unix))]
pub async fn login_path() -> Option<OsString> {
    None
}
