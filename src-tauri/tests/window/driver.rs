//! Starting a program under WebDriver.

use std::net::TcpListener;
use std::time::Duration;

use fantoccini::wd::TimeoutConfiguration;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;

use super::desktop::{Desktop, GIVE_UP, Program, eventually};

/// A check of a long screen outlasts the usual 30 s on a busy machine.
const LONGEST_SCRIPT: Duration = Duration::from_secs(300);

/// Gives the program's page, and the driver, with which it ends.
pub async fn drive(desktop: &Desktop, program: &str, arguments: &[&str]) -> (Client, Program) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut driver = desktop.command("WebKitWebDriver");
    let driver = Program::start(driver.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
    let address = format!("127.0.0.1:{port}");
    eventually(async || tokio::net::TcpStream::connect(&address).await.ok()).await.expect("no driver listens");

    let app = json!({"webkitgtk:browserOptions": {"binary": program, "args": arguments}});
    let mut session = ClientBuilder::new(HttpConnector::new());
    session.capabilities(app.as_object().unwrap().clone());
    let page = tokio::time::timeout(GIVE_UP, session.connect(&format!("http://{address}"))).await;
    let page = page.expect("the program opened no window").unwrap();
    page.update_timeouts(TimeoutConfiguration::new(Some(LONGEST_SCRIPT), None, None)).await.unwrap();
    (page, driver)
}
