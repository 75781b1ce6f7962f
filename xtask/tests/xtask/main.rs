#![cfg(target_os = "linux")]

mod checkout;
mod conformance;
mod package;

use checkout::Checkout;

const DISPLAY: &[(&str, &str)] = &[("DISPLAY", ":1")];
const NPM_CI: &str = "npm ci --include=dev --no-audit --no-fund";

fn lacking_only_xvfb() -> Checkout {
    let checkout = Checkout::conforming();
    for program in ["WebKitWebDriver", "xdotool", "xclip", "dbus-daemon", "dbus-launch", "gnome-keyring-daemon"] {
        checkout.add(&format!("bin/{program}"));
    }
    checkout
}

#[test]
fn test_installs_what_is_missing_then_runs_every_check() {
    let outcome = lacking_only_xvfb().xtask(&["test"], &[]);

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert!(outcome.said.starts_with("These system packages are missing, and will now be installed: xvfb\n"));
    assert_eq!(
        outcome.ran,
        [
            "env DEBIAN_FRONTEND=noninteractive apt-get update",
            "env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends xvfb",
            NPM_CI,
            &format!("{NPM_CI} --ignore-scripts"),
            "python3 -m venv --clear ROOT/tests/outside/.venv",
            "python -m pip install --quiet --requirement ROOT/tests/outside/requirements.txt",
            "python3 -m venv --clear ROOT/tests/outside/.venv-algenta",
            "python -m pip install --quiet --requirement ROOT/tests/outside/requirements-algenta.txt",
            "cargo fmt --all --check",
            "npm run lint",
            "npm run check",
            "npm run test",
            "npm run build",
            "cargo clippy --workspace --all-targets -- -D warnings",
            "cargo test --workspace -- --include-ignored --skip real_model",
            conformance::BUILD,
        ]
    );
}

#[test]
fn a_failed_check_fails_the_command() {
    let checkout = lacking_only_xvfb();
    checkout.write("fails/cargo", "");

    let outcome = checkout.xtask(&["test"], &[]);

    assert_eq!(outcome.code, Some(1));
    assert_eq!(outcome.ran.last().unwrap(), "cargo fmt --all --check");
}

#[test]
fn someone_who_is_not_root_installs_through_sudo_or_is_told_the_command() {
    let checkout = lacking_only_xvfb();
    checkout.write("answers/id", "1000");

    let without = checkout.xtask(&["test"], &[]);
    checkout.add("bin/sudo");
    let with = checkout.xtask(&["test"], &[]);

    assert_eq!((without.code, without.ran.len()), (Some(1), 0));
    assert!(without.said.contains("Run `apt-get install xvfb` as root"), "{}", without.said);
    assert_eq!(with.ran[0], "sudo env DEBIAN_FRONTEND=noninteractive apt-get update");
}

#[test]
fn without_apt_what_is_missing_is_named() {
    let checkout = lacking_only_xvfb();
    checkout.remove("bin/apt-get");

    let outcome = checkout.xtask(&["test"], &[]);

    assert_eq!((outcome.code, outcome.ran.len()), (Some(1), 0));
    assert_eq!(outcome.said.trim(), "Install these, then try again:\n  the program Xvfb");
}

#[test]
fn an_old_toolchain_is_named_before_anything_is_installed() {
    for (program, version, needed) in
        [("rustc", "rustc 1.9.0", "Rust 1.94"), ("node", "v20.18.3", "Node 20.19"), ("node", "v22.11.0", "Node 22.12")]
    {
        let checkout = Checkout::new();
        checkout.write(&format!("answers/{program}"), version);

        let outcome = checkout.xtask(&["run"], DISPLAY);

        assert_eq!((outcome.code, outcome.ran.len()), (Some(1), 0));
        assert!(outcome.said.contains(needed) && outcome.said.contains(version), "{}", outcome.said);
    }
}

#[test]
fn npm_packages_are_installed_again_only_when_the_lock_file_changes() {
    let checkout = Checkout::new();
    let installs = || checkout.xtask(&["run"], DISPLAY).ran[0] == NPM_CI;

    assert!(installs());
    assert!(!installs());
    checkout.write("ui/package-lock.json", "second");
    assert!(installs());
}

#[test]
fn run_opens_the_repository_when_it_has_a_dot_env_and_no_other_workspace_is_named() {
    let checkout = Checkout::new();
    let opened = |arguments| checkout.xtask(arguments, DISPLAY).ran.pop().unwrap();

    assert_eq!(opened(&["run"]), "docket");
    checkout.write(".env", "");
    assert_eq!(opened(&["run"]), "docket --workspace ROOT");
    assert_eq!(opened(&["run", "--", "--workspace", "other"]), "docket --workspace other");
}

#[test]
fn with_no_display_run_plays_the_demo_with_only_rust_and_none_of_the_persons_keys() {
    let checkout = Checkout::new();
    for program in ["node", "npm", "pkg-config", "python3"] {
        checkout.remove(&format!("bin/{program}"));
    }

    let outcome = checkout.xtask(&["run"], &[("OPENAI_API_KEY", "KEY")]);

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert!(outcome.said.contains("no display") && outcome.said.contains("approved by `--approve`"));
    assert_eq!(
        outcome.ran,
        [
            "cargo build --package docket-cli --package docket-practice KEY",
            "docket-practice --workspace ROOT/target/demo/workspace --sidecar",
            "docket-cli --workspace ROOT/target/demo/workspace ask Give me today's briefing.",
            "docket-cli --workspace ROOT/target/demo/workspace ask --continue --approve Mark WO-002 as completed.",
        ]
    );
}
