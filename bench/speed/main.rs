//! `cargo xtask bench`: release builds against a peer, an empty window and themselves, as ratios within one run.

#[cfg(target_os = "linux")]
mod linux {
    pub mod agents;
    #[allow(dead_code, reason = "the window tests use the rest")]
    #[path = "../../../src-tauri/tests/window/desktop.rs"]
    pub mod desktop;
    #[path = "../../../src-tauri/tests/window/driver.rs"]
    pub mod driver;
    pub mod endurance;
    pub mod model;
    pub mod processes;
    pub mod report;
    pub mod run;
    pub mod screen;
    pub mod service;
    pub mod window;
}

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    return linux::run::run();
    #[cfg(not(target_os = "linux"))]
    panic!("The benchmark runs on Linux only.")
}
