//! The parts of the benchmark, and where the programs that they measure are.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::report::Report;
use super::{agents, endurance, service, window};

const PARTS: [&str; 4] = ["cli", "window", "endurance", "size"];
const DEB_MEGABYTES: f64 = 15.0;

/// A release build.
pub fn program(name: &str) -> PathBuf {
    Path::new(&env::var_os("RELEASE_FOLDER").expect("`cargo xtask bench` sets RELEASE_FOLDER")).join(name)
}

#[tokio::main]
pub async fn run() -> ExitCode {
    let parts: Vec<String> = env::args().skip(1).collect();
    if parts == [service::AS_PROGRAM] {
        service::serve_stdio();
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = parts.iter().find(|part| !PARTS.contains(&part.as_str())) {
        eprintln!("There is no part “{unknown}”. There are: {}.", PARTS.join(", "));
        return ExitCode::from(2);
    }
    let is_wanted = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);
    let mut report = Report::default();
    if is_wanted("cli") {
        agents::measure(&mut report).await;
    }
    if is_wanted("window") {
        window::measure(&mut report).await;
    }
    if is_wanted("endurance") {
        endurance::measure(&mut report).await;
    }
    if is_wanted("size") {
        let packages = program("installers").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let deb = packages.filter(|path| path.extension().is_some_and(|it| it == "deb")).max().unwrap();
        report.at_most("The `.deb`", deb.metadata().unwrap().len() as f64 / 1e6, DEB_MEGABYTES, "MB");
    }
    report.finish()
}
