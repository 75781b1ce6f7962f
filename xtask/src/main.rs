//! The project's commands. Each installs or names what it needs, and nothing more.

mod bench;
mod conformance;
mod demo;
mod libraries;
mod package;
mod project;
mod system;
mod toolchain;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;

use crate::project::{Run, built, cargo, command, npm, root};

const USAGE: &str = "\
cargo xtask run [-- ARGS]       build the app and open it, passing ARGS on
cargo xtask test                run every check and test, the real window's included
cargo xtask conformance         run the official MCP client conformance suite
cargo xtask bench [PARTS]       measure release builds: cli, window, endurance, size
cargo xtask demo                play a practice conversation in the terminal; needs only Rust
cargo xtask package [KIND...]   build this system's installers, or those named; --debug is quicker";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let (task, rest) = arguments.split_first().map_or((None, &[][..]), |(task, rest)| (task.to_str(), rest));
    let outcome = match (task, rest) {
        (Some("run"), [dashes, rest @ ..]) if dashes == "--" => run(rest),
        (Some("run"), rest) => run(rest),
        (Some("test"), []) => test(),
        (Some("conformance"), []) => conformance(),
        (Some("bench"), parts) => bench::run(parts),
        (Some("demo"), []) => demo::play(),
        (Some("package"), rest) => package::build(rest),
        (Some("help" | "--help" | "-h"), []) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("\n{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[OsString]) -> Result<()> {
    if !has_display() {
        eprintln!("There is no display for Docket's window, so here is a practice conversation in the terminal.");
        return demo::play();
    }
    toolchain::rust()?;
    toolchain::node()?;
    system::provide(&[system::WINDOW])?;
    libraries::npm_packages("ui", &[])?;
    project::build_pages_if_changed()?;
    cargo().args(["build", "--workspace", "--bin", "docket", "--bin", "docket-practice"]).run()?;

    let mut app = command(built("debug", "docket")?);
    let names_workspace = arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(b"--workspace"));
    if !names_workspace && root().join(".env").is_file() {
        app.arg("--workspace").arg(root());
    }
    // A relative path among the arguments means what it meant where it was typed.
    app.args(arguments).current_dir(env::current_dir()?).run()
}

fn test() -> Result<()> {
    toolchain::rust()?;
    toolchain::node()?;
    toolchain::linters()?;
    system::provide(&[system::WINDOW, system::TESTS])?;
    libraries::npm_packages("ui", &[])?;
    libraries::npm_packages("tests/outside", &["--ignore-scripts"])?;
    libraries::python_packages("tests/outside", "requirements.txt", ".venv")?;
    libraries::python_packages("tests/outside", "requirements-algenta.txt", ".venv-algenta")?;

    // The quick checks come first.
    cargo().args(["fmt", "--all", "--check"]).run()?;
    for script in ["lint", "check", "test", "build"] {
        npm("ui").args(["run", script]).run()?;
    }
    cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]).run()?;

    let mut tests = cargo();
    tests.args(["test", "--workspace"]);
    if cfg!(windows) {
        // Testing xtask would replace this very program, which Windows does not allow.
        tests.args(["--exclude", "xtask"]);
    }
    // The ignored tests are those that need what was just installed, and the one that needs a real model.
    tests.args(["--", "--include-ignored", "--skip", "real_model"]).run()?;
    conformance::run()
}

fn conformance() -> Result<()> {
    toolchain::rust()?;
    toolchain::node()?;
    libraries::npm_packages("tests/outside", &["--ignore-scripts"])?;
    conformance::run()
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
