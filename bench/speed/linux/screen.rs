//! A release build's window, under WebDriver.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use fantoccini::wd::TimeoutConfiguration;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use super::desktop::{Desktop, Program, eventually};
use super::processes::{Holdings, holdings};
use super::run::program;

const PAGE_SCRIPT: &str = include_str!("../../../ui/bench/page.js");
const LONGEST_SCRIPT: Duration = Duration::from_secs(600);

pub struct Screen {
    page: Client,
    process: u32,
    /// In milliseconds since 1970.
    pub started_at: f64,
    driver: Program,
}

impl Screen {
    pub async fn open(desktop: &Desktop, name: &str, arguments: &[&str]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut driver = desktop.command("WebKitWebDriver");
        let driver = Program::start(driver.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let address = format!("127.0.0.1:{port}");
        eventually(async || tokio::net::TcpStream::connect(&address).await.ok()).await.expect("no driver listens");

        // The driver starts the program when it sees fit, so the program's first act is to note the time.
        desktop.write("launch", "#!/bin/sh\necho $$ $(date +%s%3N) > started\nexec \"$@\"\n");
        fs::set_permissions(desktop.path("launch"), fs::Permissions::from_mode(0o700)).unwrap();
        let line: Value = [program(name).to_str().unwrap()].into_iter().chain(arguments.iter().copied()).collect();
        let app = json!({ "webkitgtk:browserOptions": { "binary": desktop.path("launch"), "args": line } });
        let mut session = ClientBuilder::new(HttpConnector::new());
        let page = session.capabilities(app.as_object().unwrap().clone()).connect(&format!("http://{address}")).await;
        let page = page.unwrap();
        page.update_timeouts(TimeoutConfiguration::new(Some(LONGEST_SCRIPT), None, None)).await.unwrap();

        let started = desktop.read("started");
        let (process, started_at) = started.trim().split_once(' ').unwrap();
        Self { page, process: process.parse().unwrap(), started_at: started_at.parse().unwrap(), driver }
    }

    /// Calls a function of `page.js`.
    pub async fn call(&self, function: &str, arguments: Value) -> Value {
        let script = format!(
            "{}; const [given, done] = arguments;
             {function}(...given).then((value) => done({{ value }}), (error) => done({{ failed: String(error) }}));",
            PAGE_SCRIPT.replace("export ", ""),
        );
        let mut outcome = self.page.execute_async(&script, vec![arguments]).await.unwrap();
        assert!(outcome["failed"].is_null(), "{function}: {outcome}");
        outcome["value"].take()
    }

    pub fn holdings(&self) -> Holdings {
        holdings(self.process)
    }
}

impl Drop for Screen {
    /// The next window must not find this one still on its way out.
    fn drop(&mut self) {
        self.driver.kill();
    }
}
