use std::process::Command;

use docket_engine::{DataFolder, Policy, diagnostics, logbook};

const PANICS: &str = "DOCKET_TEST_PANICS_INTO";

/// The log belongs to a whole process, so the test runs itself again in another.
#[test]
fn a_panic_is_logged_by_its_place_and_no_library_gets_a_word_in() {
    if let Some(folder) = std::env::var_os(PANICS) {
        logbook::start("a test", &DataFolder::at(folder.as_ref()).unwrap(), &Policy::default());
        tracing::error!(target: "rmcp::service", "planted by a library");
        panic!("{} by the person", String::from("planted"));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.arg("logbook::a_panic_is_logged").env(PANICS, folder.path()).output().unwrap();

    let report = diagnostics("a test", &DataFolder::at(folder.path()).unwrap(), &Policy::default(), None);
    assert!(report.contains("Panic at") && report.contains("logbook.rs:") && !report.contains("planted"), "{report}");
}
