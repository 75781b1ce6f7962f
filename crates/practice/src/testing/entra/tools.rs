//! Scripts that play `az` and `azd`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

/// A program in a folder, which a test then makes the whole `PATH`. It starts signed out.
pub struct FakeAzureTool {
    path: PathBuf,
}

impl FakeAzureTool {
    pub fn az(folder: &Path) -> Self {
        Self::install(folder.join("az"))
    }

    pub fn azd(folder: &Path) -> Self {
        Self::install(folder.join("azd"))
    }

    /// From now on it gives this token, which ends an hour from now.
    pub fn give(&self, token: &str) {
        self.give_for(token, Duration::from_secs(3600));
    }

    pub fn give_for(&self, token: &str, lifetime: Duration) {
        let end = Timestamp::now() + lifetime;
        let answer = if self.path.ends_with("azd") {
            json!({ "token": token, "expiresOn": end.strftime("%Y-%m-%dT%H:%M:%SZ").to_string() })
        } else {
            let local = TimeZone::system().to_datetime(end).strftime("%Y-%m-%d %H:%M:%S.000000").to_string();
            json!({ "accessToken": token, "expiresOn": local, "expires_on": end.as_second(), "tokenType": "Bearer" })
        };
        self.print(&format!("{answer:#}\n"));
    }

    /// From now on it succeeds with just this output.
    pub fn print(&self, output: &str) {
        self.write("answer", output);
        fs::remove_file(self.beside("complaint")).ok();
    }

    pub fn sign_out(&self) {
        let complaint = if self.path.ends_with("azd") {
            json!({ "type": "consoleMessage", "data": { "message": "ERROR: not logged in, run `azd auth login`\n" } })
                .to_string()
        } else {
            "ERROR: Please run 'az login' to setup account.".into()
        };
        self.write("complaint", &complaint);
    }

    /// From now on it cannot reach Microsoft.
    pub fn lose_network(&self) {
        self.write("complaint", "ERROR: HTTPSConnectionPool(host='login.example', port=443): Max retries exceeded");
    }

    /// From now on it never answers.
    #[cfg(unix)]
    pub fn hang(&self) {
        self.write("hangs", "");
    }

    /// The process id of the child that a hung tool waits for, once there is one.
    #[cfg(unix)]
    pub fn worker(&self) -> Option<u32> {
        fs::read_to_string(self.beside("worker")).ok()?.trim().parse().ok()
    }

    /// The arguments of each run.
    pub fn calls(&self) -> Vec<String> {
        fs::read_to_string(self.beside("calls")).unwrap_or_default().lines().map(|line| line.trim().into()).collect()
    }

    fn install(path: PathBuf) -> Self {
        let tool = Self { path };
        tool.sign_out();
        // A link, because a program that was just written cannot run while another thread's child holds it open.
        #[cfg(unix)]
        std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/src/testing/entra/tool.sh"), &tool.path)
            .expect("the folder is writable");
        #[cfg(windows)]
        tool.write(
            "cmd",
            "@echo off\r\n>>\"%~dpn0.calls\" echo %*\r\n\
             if exist \"%~dpn0.complaint\" (type \"%~dpn0.complaint\" 1>&2 & exit /b 1)\r\ntype \"%~dpn0.answer\"\r\n",
        );
        tool
    }

    fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_extension(extension)
    }

    fn write(&self, extension: &str, text: &str) {
        fs::write(self.beside(extension), text).expect("the folder is writable");
    }
}
