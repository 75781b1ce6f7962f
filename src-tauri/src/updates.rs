//! Signed updates. The feed and key come from the build or from Docket's own environment, and never from a workspace
//! or the page. Without both, nothing is requested.

use std::env;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use docket_engine::is_loopback;
use docket_protocol::{Problem, Updates};
use docket_workspace::Policy;
use serde_json::{Value, json};
use tauri::utils::platform::bundle_type;
use tauri::{AppHandle, Config, Manager};
use tauri_plugin_updater::{Error, Update, UpdaterExt};
use tokio::sync::Notify;
use tokio::task::block_in_place;
use url::Url;

use crate::leaving::{self, Leaving};
use crate::shell::Shell;
use crate::{window, wording};

const PLUGIN: &str = "updater";
/// Out of the way of the start.
const FIRST_CHECK: Duration = Duration::from_secs(5);
const BETWEEN_CHECKS: Duration = Duration::from_secs(12 * 60 * 60);
const CHECK_LIMIT: Duration = Duration::from_secs(30);
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(30 * 60);
/// The download is held in memory until its signature is verified.
const MOST_MEGABYTES: usize = 300;

static OFFERED: Mutex<Option<Update>> = Mutex::new(None);

/// Lets the environment name another feed. Its key counts only in a build that has none, so a mirror can serve
/// nothing but what the build's makers signed.
pub fn configure(config: &mut Config) {
    let variable = |name: &str| env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let settings = config.plugins.0.entry(PLUGIN.to_owned()).or_insert_with(|| json!({}));
    if let Some(feed) = variable("DOCKET_UPDATE_FEED") {
        settings["dangerousInsecureTransportProtocol"] = Url::parse(&feed).is_ok_and(|url| is_loopback(&url)).into();
        settings["endpoints"] = json!([feed]);
    }
    if !is_filled(&settings["pubkey"]) {
        settings["pubkey"] = variable("DOCKET_UPDATE_KEY").into();
    }
    // The feed itself is not signed, and could pass an old release off under a higher number.
    settings["requireSignedVersion"] = true.into();
}

/// Checks soon after the start, and twice a day.
pub fn begin(shell: &Shell) {
    let settings = &shell.handle.config().plugins.0[PLUGIN];
    if !is_filled(&settings["endpoints"][0]) || !is_filled(&settings["pubkey"]) || !shell.policy.updates {
        return;
    }
    shell.stage.update(|view| view.updates = Updates::NoneKnown);
    let shell = shell.clone();
    tauri::async_runtime::spawn(async move {
        tokio::time::sleep(FIRST_CHECK).await;
        loop {
            // No signal is an ordinary day. A check that the person asks for says what is wrong.
            check(&shell).await.ok();
            tokio::time::sleep(BETWEEN_CHECKS).await;
        }
    });
}

pub async fn check(shell: &Shell) -> Result<(), Problem> {
    if shell.stage.view().updates == Updates::Off {
        return Err(wording::updates_off());
    }
    add_plugin(&shell.handle)?;
    let feed = shell.handle.config().plugins.0[PLUGIN]["endpoints"][0].as_str().unwrap_or_default();
    let feed = Url::parse(feed).map_err(wording::bad_feed)?;
    // The plugin's own hook would take the window apart before a Windows installer that may yet fail to start.
    let builder = shell.handle.updater_builder().timeout(CHECK_LIMIT).on_before_exit(|| ());
    let builder = match shell.policy.proxy_for(&feed) {
        Some(proxy) => builder.proxy(proxy.clone()),
        None if goes_direct(&shell.policy, &feed) => builder.no_proxy(),
        None => builder,
    };
    let found = builder.build().map_err(wording::bad_feed)?.check().await.map_err(wording::feed_failed)?;
    let updates = found.as_ref().map_or(Updates::NoneKnown, |it| Updates::Offered { version: it.version.clone() });
    *offered() = found;
    shell.stage.update(|view| view.updates = updates);
    Ok(())
}

pub async fn install(shell: &Shell) -> Result<(), Problem> {
    let mut update = offered().clone().ok_or_else(wording::no_update)?;
    update.timeout = Some(DOWNLOAD_LIMIT);
    update.proxy = shell.policy.proxy_for(&update.download_url).cloned();
    update.no_proxy = goes_direct(&shell.policy, &update.download_url);
    let package = download(&update).await?;
    if !is_installed(&shell.handle) {
        return Err(wording::not_installed());
    }
    if !leaving::is_agreed(shell, Leaving::Update).await {
        return Ok(());
    }
    // On Windows the plugin ends the process as soon as the installer has started.
    window::remember_place(&shell.handle);
    shell
        .with_workspace_closed(|| {
            block_in_place(|| update.install(&package)).map_err(wording::install_failed)?;
            shell.handle.request_restart();
            Ok(())
        })
        .await
}

/// Only what the key has signed comes back.
async fn download(update: &Update) -> Result<Vec<u8>, Problem> {
    let (too_large, mut received) = (Notify::new(), 0);
    let count = |bytes: usize, _| {
        received += bytes;
        if received > MOST_MEGABYTES << 20 {
            too_large.notify_one();
        }
    };
    tokio::select! {
        () = too_large.notified() => Err(wording::update_too_large(MOST_MEGABYTES)),
        package = update.download(count, || ()) => package.map_err(|error| match error {
            Error::Minisign(_)
            | Error::Base64(_)
            | Error::SignatureUtf8(_)
            | Error::SignedVersionMismatch { .. }
            | Error::MissingSignedVersion => wording::update_refused(error),
            error => wording::download_failed(error),
        }),
    }
}

/// Otherwise it goes through the policy's proxy, or else the system's.
fn goes_direct(policy: &Policy, url: &Url) -> bool {
    is_loopback(url) || policy.proxy.is_some() && policy.proxy_for(url).is_none()
}

/// Added at the first check, so that a wrong setting cannot keep Docket from starting.
fn add_plugin(handle: &AppHandle) -> Result<(), Problem> {
    static ADDED: OnceLock<Result<(), Problem>> = OnceLock::new();
    ADDED.get_or_init(|| handle.plugin(tauri_plugin_updater::Builder::new().build()).map_err(wording::bad_feed)).clone()
}

/// The plugin would write over a program that was built in place, or on macOS over its whole folder.
fn is_installed(handle: &AppHandle) -> bool {
    #[cfg(target_os = "linux")]
    if handle.env().appimage.is_some() {
        return true;
    }
    let is_in_bundle = |program: std::path::PathBuf| program.parent().is_some_and(|it| it.ends_with("Contents/MacOS"));
    bundle_type().is_some()
        && (!cfg!(target_os = "macos") || tauri::process::current_binary(&handle.env()).is_ok_and(is_in_bundle))
}

fn is_filled(setting: &Value) -> bool {
    setting.as_str().is_some_and(|text| !text.trim().is_empty())
}

fn offered() -> MutexGuard<'static, Option<Update>> {
    OFFERED.lock().unwrap_or_else(PoisonError::into_inner)
}
