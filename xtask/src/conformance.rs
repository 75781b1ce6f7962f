//! The official MCP client conformance suite, run against Docket's own connections and sign-in.

mod scenarios;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::scenarios::{Passes, REVISIONS, Scenario};
use crate::project::{Run, cargo, command, emptied, root, target};

const SUITE: &str = "tests/outside/node_modules/@modelcontextprotocol/conformance";
/// Left to itself the suite starts every scenario at once, which runs out its own time limits on a small machine.
const AT_ONCE: usize = 2;

pub fn run() -> Result<()> {
    cargo().args(["build", "--workspace", "--example", "conformance"]).run()?;
    let results = emptied(target()?.join("conformance"))?;

    let mut failed = 0;
    for (revision, groups) in REVISIONS {
        let scenarios = groups.concat();
        ensure_complete(revision, &scenarios)?;
        let failures = play_all(revision, &scenarios, &results.join(revision));
        failures.iter().for_each(|failure| eprintln!("{failure}"));
        eprintln!("MCP {revision}: {} of {} scenarios pass.", scenarios.len() - failures.len(), scenarios.len());
        failed += failures.len();
    }
    ensure!(failed == 0, "Conformance failed. What crossed the wire is in {}.", results.display());
    Ok(())
}

/// A newer suite may require more than the table knows.
fn ensure_complete(revision: &str, scenarios: &[Scenario]) -> Result<()> {
    let requirements = fs::read_to_string(root().join(SUITE).join(format!("requirements/{revision}.yaml")))?;
    let section = requirements.lines().skip_while(|line| *line != "client:").skip(1);
    let mut required: Vec<&str> = section.map_while(|line| line.strip_prefix("  - ")).collect();
    let mut known: Vec<&str> = scenarios.iter().map(|scenario| scenario.name).collect();
    required.sort_unstable();
    known.sort_unstable();
    ensure!(required == known, "For {revision} the suite requires {required:?}, and xtask knows {known:?}.");
    Ok(())
}

fn play_all(revision: &str, scenarios: &[Scenario], results: &Path) -> Vec<String> {
    let waiting = Mutex::new(scenarios.iter());
    let work = || {
        let mut failures = Vec::new();
        while let Some(scenario) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            if let Err(error) = play(revision, scenario, &results.join(scenario.name)) {
                failures.push(format!("{revision} {}: {error:#}", scenario.name));
            }
        }
        failures
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..AT_ONCE).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("playing does not panic")).collect()
    })
}

/// Where the suite expects a refusal it takes a crash for one, so the client also says how it ended.
fn play(revision: &str, scenario: &Scenario, results: &Path) -> Result<()> {
    // The suite hands this to a shell, so it is given with no folder that might need quoting.
    let driver = Path::new(".").join(format!("conformance{}", env::consts::EXE_SUFFIX));
    let mut suite = command("node");
    suite.current_dir(target()?.join("debug/examples")).stdin(Stdio::null());
    for preload in ["loopback.cjs", "node-20.cjs"] {
        suite.arg("--require").arg(root().join("tests/outside").join(preload));
    }
    suite.arg(root().join(SUITE).join("dist/index.js"));
    suite.args(["client", "--scenario", scenario.name, "--spec-version", revision, "--force", "--timeout", "90000"]);
    let ended = suite.arg("--command").arg(driver).arg("--output-dir").arg(results).output()?;

    let checks = find(results, "checks.json")
        .with_context(|| format!("the suite left no results: {}", String::from_utf8_lossy(&ended.stderr)))?;
    let passed = passed_checks(&serde_json::from_slice::<Vec<Value>>(&fs::read(&checks)?)?)?;
    let said = |file: &str| fs::read_to_string(checks.with_file_name(file));
    let ending = scenario.ending;
    ensure!(said("stdout.txt")?.trim() == ending, "the client has not {ending}:\n{}", said("stderr.txt")?.trim());
    let (all, different) = (passed.len(), BTreeSet::from_iter(passed).len());
    match scenario.passes {
        Passes::Exactly(count) => ensure!(all == count, "{all} checks passed, not {count}"),
        Passes::AtLeastDifferent(count) => {
            ensure!(different >= count, "{different} different checks passed, not {count}")
        }
    }
    ensure!(ended.status.success(), "the suite failed ({})", ended.status);
    Ok(())
}

/// Their ids.
fn passed_checks(checks: &[Value]) -> Result<Vec<String>> {
    let faults = checks.iter().filter(|check| check["status"] == "FAILURE" || check["status"] == "WARNING");
    let faults: String = faults
        .map(|check| format!("\n  {}: {}", check["id"], check.get("errorMessage").unwrap_or(&check["description"])))
        .collect();
    ensure!(faults.is_empty(), "these checks did not pass:{faults}");
    Ok(checks.iter().filter(|check| check["status"] == "SUCCESS").map(|check| check["id"].to_string()).collect())
}

/// The suite puts its files in a folder named after the time.
fn find(folder: &Path, file: &str) -> Option<PathBuf> {
    let here = Some(folder.join(file)).filter(|path| path.is_file());
    here.or_else(|| fs::read_dir(folder).ok()?.flatten().find_map(|entry| find(&entry.path(), file)))
}
