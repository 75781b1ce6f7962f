//! Updates from a feed on loopback. What gets replaced is a scratch file that plays the AppImage.

use std::fs;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::Uri;
use base64::prelude::{BASE64_STANDARD, Engine};
use minisign::{KeyAlgorithm, KeyPair};
use tokio::net::TcpListener;

use crate::window::*;

const INSTALLED: &str = "Docket.AppImage";
const OLD: &str = "the old version";
const NEWER: &str = "99.0.0";

struct Feed {
    origin: String,
    keys: KeyPair,
    served: Arc<Mutex<Served>>,
}

#[derive(Default)]
struct Served {
    release: Value,
    package: Vec<u8>,
    requests: Vec<String>,
}

/// The installer takes only a program.
fn package() -> Vec<u8> {
    fs::read("/bin/true").unwrap()
}

impl Feed {
    async fn start(desktop: &mut Desktop) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (origin, served) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Served>>::default());
        let shared = served.clone();
        let answer = move |uri: Uri| {
            let mut served = shared.lock().unwrap();
            served.requests.push(uri.to_string());
            let body =
                if uri.path() == "/package" { served.package.clone() } else { served.release.to_string().into() };
            std::future::ready(body)
        };
        tokio::spawn(async { axum::serve(listener, Router::new().fallback(answer)).await.unwrap() });

        let keys = KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519).unwrap();
        desktop.write(INSTALLED, OLD);
        desktop.variables.extend([
            ("APPIMAGE", desktop.path(INSTALLED).display().to_string()),
            ("TMPDIR", desktop.path("").display().to_string()),
            ("DOCKET_UPDATE_FEED", format!("{origin}/latest.json")),
            ("DOCKET_UPDATE_KEY", BASE64_STANDARD.encode(keys.pk.to_box().unwrap().into_string())),
        ]);
        let feed = Self { origin, keys, served };
        feed.publish(NEWER, NEWER);
        feed
    }

    fn publish(&self, announced: &str, signed: &str) {
        let comment = format!("version:{signed}");
        let signature = minisign::sign(None, &self.keys.sk, &package()[..], Some(&comment), None).unwrap();
        let (url, signature) = (format!("{}/package", self.origin), BASE64_STANDARD.encode(signature.into_string()));
        let mut served = self.served.lock().unwrap();
        (served.release, served.package) =
            (json!({"version": announced, "url": url, "signature": signature}), package());
    }

    fn requests(&self) -> Vec<String> {
        self.served.lock().unwrap().requests.clone()
    }
}

fn check_from_the_menu(desktop: &Desktop) {
    desktop.press(&["alt+h", "u"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_newer_version_is_offered_and_a_tampered_one_is_refused() {
    let mut desktop = Desktop::start().await;
    let feed = Feed::start(&mut desktop).await;
    let window = Window::with_workspace(&desktop, json!({}), String::new()).await;
    window.sees("Docket 99.0.0 is available").await;
    window.check_screen("update-offered").await;
    assert_eq!(feed.requests(), ["/latest.json"], "nothing is downloaded unasked");
    window.click("Later").await;
    window.sees_no("is available").await;
    desktop.press(&["alt+h", "a"]);
    window.sees(concat!("Version ", env!("CARGO_PKG_VERSION"))).await;
    window.check_screen("about").await;

    for version in [env!("CARGO_PKG_VERSION"), "0.0.1"] {
        feed.publish(version, version);
        window.click("Check for updates").await;
        window.sees("You have the newest version").await;
        window.click("Close").await;
    }

    // A changed byte, and then an old release under a new number.
    for (signed, flipped) in [(NEWER, 1), ("0.0.1", 0)] {
        feed.publish(NEWER, signed);
        *feed.served.lock().unwrap().package.last_mut().unwrap() ^= flipped;
        window.click("Check for updates").await;
        window.click("Install and restart").await;
        window.sees("Docket refused the update, because it does not match its signature.").await;
        window.check_screen("update-refused").await;
        window.click("Dismiss").await;
        assert_eq!(desktop.read(INSTALLED), OLD);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_update_asks_about_the_outbox_and_waits_for_a_change_in_flight() {
    let mut desktop = Desktop::start().await;
    let feed = Feed::start(&mut desktop).await;
    let start = async || StandInService::builder().tool(StandInTool::writes("close_job")).start().await;
    let (depot, yard) = (start().await, start().await);
    let closes = |id: &str, service: &str| ModelReply::calls(id, &format!("{service}__close_job"), "{}");
    let model = StandInModel::start([closes("a", "yard"), ModelReply::says("It waits."), closes("b", "depot")]);
    let model = model.without_key();
    let connection = |service: &StandInService| json!({"url": service.url(), "profile": "execute"});
    let window =
        Window::with_model(&desktop, json!({"depot": connection(&depot), "yard": connection(&yard)}), &model).await;
    window.find("//button[@title='yard: Connected']").await;
    window.click("Later").await;

    window.ask("Close the first").await;
    window.sees("Nothing has been sent").await;
    yard.go_offline().await;
    window.click("Send 1 change").await;
    window.sees("It waits.").await;
    depot.hold("close_job");
    window.ask("Close the second").await;
    window.click("Send 1 change").await;
    depot.wait_for_calls(1).await;

    check_from_the_menu(&desktop);
    window.click("Install and restart").await;
    desktop.answer_dialog("Update with unsent changes", &["Escape"]).await;
    window.click("Install and restart").await;
    desktop.allow("Update with unsent changes").await;
    window.sees("Updating Docket").await;
    assert_eq!((desktop.read(INSTALLED), feed.requests().pop()), (OLD.to_owned(), Some("/package".to_owned())));

    depot.release("close_job");
    desktop.has_quit().await;
    assert!(fs::read(desktop.path(INSTALLED)).unwrap() == package());
    window.kill();

    let window = Window::open(&desktop, &[]).await;
    window.sees("1 change waits to be sent").await;
    window.click("Changes").await;
    window.sees("Sent").await;
    assert!(!window.text().await.contains("nknown"), "its answer was recorded");
    assert_eq!((depot.calls().len(), yard.calls().len()), (1, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_requested_without_a_key_or_against_the_policy() {
    for (variable, value) in [("DOCKET_UPDATE_KEY", ""), ("DOCKET_POLICY", "policy.toml")] {
        let mut desktop = Desktop::start().await;
        let feed = Feed::start(&mut desktop).await;
        desktop.write("policy.toml", "updates = false");
        desktop.variables.push((variable, value.into()));
        let window = Window::open(&desktop, &[]).await;
        window.sees("Welcome to Docket").await;
        check_from_the_menu(&desktop);
        window.sees("Updates are turned off").await;
        assert_eq!(feed.requests(), [""; 0]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_policys_proxy_carries_the_check() {
    let mut desktop = Desktop::start().await;
    // The feed plays the proxy, and so sees where the check wants to go.
    let proxy = Feed::start(&mut desktop).await;
    desktop.write("policy.toml", format!("proxy = '{}'", proxy.origin));
    // Its own port, under an address that does not count as loopback.
    let target = proxy.origin.replace("http://127.0.0.1", "0.0.0.0");
    let feed = format!("https://{target}/latest.json");
    desktop.variables.extend([("DOCKET_POLICY", "policy.toml".into()), ("DOCKET_UPDATE_FEED", feed)]);
    let window = Window::open(&desktop, &[]).await;
    window.sees("Welcome to Docket").await;
    check_from_the_menu(&desktop);
    window.sees("could not check for updates").await;
    assert_eq!(proxy.requests()[0], target);
}
