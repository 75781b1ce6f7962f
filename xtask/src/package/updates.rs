//! Where the app looks for updates, and the signatures and feed that it finds there.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::format::Format;
use super::{VERSION, setting, tauri};
use crate::project::{Run, command};

const FEED: &str = "DOCKET_UPDATE_FEED";
const PUBLIC_KEY: &str = "DOCKET_UPDATE_KEY";
const DOWNLOADS: &str = "DOCKET_UPDATE_DOWNLOADS";
/// Tauri's signer reads these two.
const PRIVATE_KEY: &str = "TAURI_SIGNING_PRIVATE_KEY";
const PASSWORD: &str = "TAURI_SIGNING_PRIVATE_KEY_PASSWORD";

pub struct Updates {
    feed: String,
    public_key: String,
    /// The address of the folder that this version's files will be in.
    downloads: String,
}

impl Updates {
    /// `None` leaves updates off. Half a set-up is refused, since the app that it makes could never be updated.
    pub fn from_environment() -> Result<Option<Self>> {
        let (feed, public_key) = match (setting(FEED), setting(PUBLIC_KEY)) {
            (Some(feed), Some(public_key)) => (feed, public_key),
            (None, None) if setting(PRIVATE_KEY).is_none() => return Ok(None),
            _ => bail!("Updates need both {FEED} and {PUBLIC_KEY}. See docs/releasing.md."),
        };
        ensure!(feed.starts_with("https://"), "{FEED} must start with https://.");
        let beside_the_feed = feed.rsplit_once('/').map_or("", |(folder, _)| folder);
        let downloads = setting(DOWNLOADS).as_deref().unwrap_or(beside_the_feed).trim_end_matches('/').to_owned();
        Ok(Some(Self { feed, public_key, downloads }))
    }

    pub fn app_config(&self) -> Value {
        // The feed is not signed, so without the last setting it could pass an old release off as a new one.
        json!({"plugins": {"updater": {"endpoints": [self.feed], "pubkey": self.public_key, "requireSignedVersion": true}}})
    }

    /// Signs the finished installers, and lists them in `latest.json`.
    pub fn publish(&self, made: &[(Format, PathBuf)], bundles: &Path, folder: &Path) -> Result<()> {
        if setting(PRIVATE_KEY).is_none() {
            eprintln!("{PRIVATE_KEY} is not set, so these installers cannot be offered as updates.");
            return Ok(());
        }
        let mut platforms = Map::new();
        for (format, installer) in made {
            let (platform, update) = match format {
                Format::Dmg => (format!("darwin-{ARCH}-app"), archive_app(bundles, installer)?),
                _ => (format!("{OS}-{ARCH}-{}", format.name()), installer.clone()),
            };
            let url = format!("{}/{}", self.downloads, update.file_name().unwrap_or_default().display());
            platforms.insert(platform, json!({"url": url, "signature": sign(&update)?}));
        }
        let feed = json!({"version": VERSION, "platforms": platforms});
        Ok(fs::write(folder.join("latest.json"), format!("{feed:#}\n"))?)
    }
}

/// On macOS an update is the app itself, not its disk image.
fn archive_app(bundles: &Path, image: &Path) -> Result<PathBuf> {
    let archive = image.with_extension("app.tar.gz");
    let mut tar = command("tar");
    // Finder's metadata would come out as extra files, which break the app's signature.
    tar.env("COPYFILE_DISABLE", "1").current_dir(bundles.join("macos"));
    tar.arg("-czf").arg(&archive).arg("Docket.app").run()?;
    Ok(archive)
}

fn sign(file: &Path) -> Result<String> {
    let mut signer = tauri();
    signer.args(["signer", "sign", "--app-version", VERSION]);
    // Told nothing, it would ask for one.
    signer.args(env::var_os(PASSWORD).unwrap_or_default().is_empty().then_some("--password=")).arg(file).run()?;
    let mut signature = file.as_os_str().to_owned();
    signature.push(".sig");
    Ok(fs::read_to_string(signature)?.trim().to_owned())
}
