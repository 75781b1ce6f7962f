//! A release build's window, under WebDriver.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use fantoccini::Client;
use serde_json::Value;

use super::desktop::{Desktop, Program};
use super::driver::drive;
use super::processes::{Holdings, holdings};
use super::run::program;

const PAGE_SCRIPT: &str = include_str!("../../../ui/bench/page.js");

pub struct Screen {
    page: Client,
    process: u32,
    /// In milliseconds since 1970.
    pub started_at: f64,
    driver: Program,
}

impl Screen {
    pub async fn open(desktop: &Desktop, name: &str, arguments: &[&str]) -> Self {
        // The driver starts the program when it sees fit, so the program's first act is to note the time.
        desktop.write("launch", "#!/bin/sh\necho $$ $(date +%s%3N) > started\nexec \"$@\"\n");
        fs::set_permissions(desktop.path("launch"), fs::Permissions::from_mode(0o700)).unwrap();
        let (launch, program) = (desktop.path("launch"), program(name));
        let line = [&[program.to_str().unwrap()], arguments].concat();
        let (page, driver) = drive(desktop, launch.to_str().unwrap(), &line).await;

        let started = desktop.read("started");
        let (process, started_at) = started.trim().split_once(' ').unwrap();
        Self { page, process: process.parse().unwrap(), started_at: started_at.parse().unwrap(), driver }
    }

    /// Calls a function of `page.js`.
    pub async fn call(&self, function: &str, arguments: Value) -> Value {
        let script = format!(
            "{}; const [given, done] = arguments;
             {function}(...given).then((value) => done({{ value }}), (error) => done({{ failed: String(error) }}));",
            PAGE_SCRIPT.replace("export ", ""),
        );
        let mut outcome = self.page.execute_async(&script, vec![arguments]).await.unwrap();
        assert!(outcome["failed"].is_null(), "{function}: {outcome}");
        outcome["value"].take()
    }

    pub fn holdings(&self) -> Holdings {
        holdings(self.process)
    }
}

impl Drop for Screen {
    /// The next window must not find this one still on its way out.
    fn drop(&mut self) {
        self.driver.kill();
    }
}
