//! This system's installers, each with the app, `docket-cli` and `docket-practice` in it.

mod debian;
mod format;
mod signing;
mod updates;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;

use self::format::Format;
use self::updates::Updates;
use crate::project::{self, Run, built, cargo, command, emptied, npm, root, target};
use crate::{libraries, system, toolchain};

const APP: &str = "docket";
const SIDECARS: [&str; 2] = ["docket-cli", "docket-practice"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn build(arguments: &[OsString]) -> Result<()> {
    let debug = arguments.iter().any(|argument| argument == "--debug");
    let formats = Format::chosen(arguments.iter().filter(|argument| *argument != "--debug"))?;
    let updates = Updates::from_environment()?;
    toolchain::rust()?;
    toolchain::node()?;
    system::provide(&[system::WINDOW, if formats.contains(&Format::Deb) { system::DEBIAN } else { &[] }])?;
    libraries::npm_packages("ui", &[])?;
    libraries::npm_packages("src-tauri", &[])?;

    project::build_pages_if_changed()?;
    let mut compile = cargo();
    compile.args(["build", "--workspace", "--locked", "--bin", APP]);
    compile.args(SIDECARS.iter().flat_map(|sidecar| ["--bin", sidecar])).args((!debug).then_some("--release"));
    compile.envs(updates.as_ref().map(|updates| ("TAURI_CONFIG", updates.app_config().to_string()))).run()?;

    let bench = Workbench::new(debug)?;
    let installers = emptied(target()?.join(bench.profile()).join("installers"))?;
    let mut made = Vec::new();
    for format in formats {
        made.push((format, bench.bundle(format, &installers)?));
    }
    if let Some(updates) = updates {
        updates.publish(&made, &bench.bundles(), &installers)?;
    }

    for (format, installer) in &made {
        println!("{} ({:.2} MB)", installer.display(), fs::metadata(installer)?.len() as f64 / 1e6);
        if *format == Format::Deb {
            println!("Install it with: sudo apt install {}", installer.display());
        }
    }
    Ok(())
}

/// A target folder for Tauri alone, with copies of the programs. Tauri signs them, and writes into the app which
/// installer it came in, so that an update comes in the same kind. Cargo's own files must stay as it built them.
struct Workbench {
    folder: PathBuf,
    debug: bool,
}

impl Workbench {
    fn new(debug: bool) -> Result<Self> {
        let bench = Self { folder: emptied(target()?.join("bundler"))?, debug };
        let (profile, suffix) = (bench.profile(), env::consts::EXE_SUFFIX);
        fs::create_dir(bench.folder.join(profile))?;
        fs::copy(built(profile, APP)?, bench.folder.join(profile).join(format!("{APP}{suffix}")))?;

        // Tauri looks for each sidecar under a name that ends in the target triple.
        let triple = command("rustc").args(["--print", "host-tuple"]).answer().context("rustc named no host.")?;
        let sidecars = emptied(root().join("src-tauri/gen/sidecars"))?;
        for sidecar in SIDECARS {
            fs::copy(built(profile, sidecar)?, sidecars.join(format!("{sidecar}-{triple}{suffix}")))?;
        }
        Ok(bench)
    }

    fn profile(&self) -> &'static str {
        if self.debug { "debug" } else { "release" }
    }

    fn bundles(&self) -> PathBuf {
        self.folder.join(self.profile()).join("bundle")
    }

    /// Returns the installer, which is in `installers`.
    fn bundle(&self, format: Format, installers: &Path) -> Result<PathBuf> {
        let config = match format {
            Format::Deb => {
                let programs = [APP].iter().chain(&SIDECARS).map(|program| built(self.profile(), program));
                let depends = debian::depends(&programs.collect::<Result<Vec<_>>>()?, &self.folder)?;
                json!({"bundle": {"linux": {"deb": {"depends": depends}}}})
            }
            Format::Rpm | Format::AppImage => json!({}),
            Format::Nsis => json!({"bundle": {"windows": signing::windows()}}),
            // Under one publisher, the MSI would install for everyone into the folder of a per-user installation.
            Format::Msi => json!({"bundle": {"windows": signing::windows(), "publisher": "Docket"}}),
            Format::Dmg => json!({"bundle": {"macOS": signing::macos()}}),
        };
        // In a file, because JSON would not survive the quoting of `npm.cmd`.
        let config_file = self.folder.join("config.json");
        fs::write(&config_file, config.to_string())?;

        let mut bundler = tauri();
        bundler.args(["bundle", "--ci", "--bundles", format.bundles()]).args(self.debug.then_some("--debug"));
        for file in ["common", env::consts::OS] {
            bundler.arg("--config").arg(format!("packaging/{file}.conf.json"));
        }
        bundler.arg("--config").arg(config_file).env("CARGO_TARGET_DIR", &self.folder).run()?;

        let bundled = format.find_in(&self.bundles())?;
        let installer = installers.join(bundled.file_name().unwrap_or_default());
        match format {
            Format::Deb => debian::recompress(&bundled, &installer, self.debug)?,
            _ => fs::rename(bundled, &installer)?,
        }
        Ok(installer)
    }
}

fn tauri() -> Command {
    let mut tauri = npm("src-tauri");
    tauri.args(["run", "--silent", "tauri", "--"]);
    // A workflow passes a missing secret as an empty variable, and Tauri would try to sign with that.
    for (name, _) in env::vars_os().filter(|(_, value)| value.is_empty()) {
        tauri.env_remove(name);
    }
    tauri
}

/// An empty variable counts as unset.
fn setting(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
