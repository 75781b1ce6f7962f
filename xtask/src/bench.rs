//! Builds what `bench/speed` measures, and runs it.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::project::{Run, cargo, target};
use crate::{libraries, package, system};

pub fn run(parts: &[OsString]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "The benchmark runs on Linux only.");
    system::provide(&[system::TESTS, system::BENCH])?;
    package::build(&[])?;
    libraries::npm_packages("bench", &[])?;
    cargo().args(["build", "--workspace", "--locked", "--release", "--bin", "empty-window"]).run()?;
    // The measuring program is a debug build, which shares its libraries with the tests.
    cargo()
        .args(["test", "--workspace", "--bench", "speed", "--"])
        .args(parts)
        .env("RELEASE_FOLDER", target()?.join("release"))
        .run()
}
