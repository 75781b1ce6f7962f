//! Where things are, and how programs are run there.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

pub fn root() -> PathBuf {
    // Cargo says it again at run time, which stays true when the checkout has moved.
    let mut folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}

/// Cargo's target folder, wherever it is configured to be: this program is `debug/xtask` in it.
pub fn target() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("xtask is not in a target folder")?.to_owned())
}

pub fn built(profile: &str, program: &str) -> Result<PathBuf> {
    Ok(target()?.join(profile).join(format!("{program}{}", env::consts::EXE_SUFFIX)))
}

pub fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("{} could not be emptied", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    // Cargo set these for xtask. Some build scripts watch them, and would run again after each plain `cargo` command.
    remove_variables(&mut command, &["CARGO_PKG_", "CARGO_MANIFEST_"]);
    command.current_dir(root());
    command
}

pub fn remove_variables(command: &mut Command, prefixes: &[&str]) {
    for (name, _) in env::vars_os() {
        if prefixes.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(name);
        }
    }
}

pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub fn npm(folder: &str) -> Command {
    // On Windows it is npm.cmd, which `Command` does not find by itself.
    let mut npm = command(which::which("npm").unwrap_or("npm".into()));
    npm.current_dir(root().join(folder));
    npm
}

pub trait Run {
    /// Prints the command, runs it, and fails if it does.
    fn run(&mut self) -> Result<()>;
    /// What it prints, or `None` if it is missing or fails.
    fn answer(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_stem().unwrap_or_default();
        let words: Vec<_> = [program].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy).collect();
        let line = words.join(" ");
        match self.get_current_dir().and_then(|folder| folder.strip_prefix(root()).ok()) {
            Some(folder) if folder != Path::new("") => eprintln!("{}$ {line}", folder.display()),
            _ => eprintln!("$ {line}"),
        }
        let status = self.status().with_context(|| format!("`{line}` could not start"))?;
        ensure!(status.success(), "`{line}` failed ({status}).");
        Ok(())
    }

    fn answer(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Building the pages rewrites them all, and the app would then be compiled again for nothing.
pub fn build_pages_if_changed() -> Result<()> {
    let changed = last_change(&root().join("ui"))?.max(last_change(&root().join("icons"))?);
    if last_change(&root().join("ui/dist/index.html")).is_ok_and(|built| built > changed) {
        return Ok(());
    }
    npm("ui").args(["run", "build"]).run()
}

fn last_change(path: &Path) -> io::Result<SystemTime> {
    let metadata = fs::symlink_metadata(path)?;
    let mut latest = metadata.modified()?;
    if metadata.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if entry.file_name() != "node_modules" && entry.file_name() != "dist" {
                latest = latest.max(last_change(&entry.path())?);
            }
        }
    }
    Ok(latest)
}
