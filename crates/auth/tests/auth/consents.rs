use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use docket_auth::Consents;
use docket_practice::testing::TestHost;
use docket_protocol::{Consent, Remedy};
use tempfile::TempDir;

struct Person {
    folder: TempDir,
    host: Arc<TestHost>,
}

impl Person {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), host: TestHost::new() }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("approvals.json")
    }

    fn start(&self) -> Consents {
        Consents::new(self.file(), self.host.clone())
    }
}

fn command(connection: &str, command_line: &str, environment: &[&str], folder: &str) -> Consent {
    let environment = environment.iter().map(ToString::to_string).collect();
    Consent::Command {
        connection: connection.into(),
        command_line: command_line.into(),
        environment,
        unshown: String::new(),
        folder: folder.into(),
    }
}

fn origin(origin: &str, variables: &[&str]) -> Consent {
    let variables = variables.iter().map(ToString::to_string).collect();
    Consent::Origin { name: "Website".into(), origin: origin.into(), variables }
}

fn files() -> Consent {
    command("Files", "files-server docs", &["MODE=read"], "/handbook")
}

#[tokio::test]
async fn a_yes_outlasts_a_restart_as_a_digest_in_an_owner_only_file() {
    let person = Person::new();
    person.start().require(&files()).await.unwrap();
    person.start().require(&files()).await.unwrap();

    assert_eq!(person.host.asked(), [files()]);
    assert!(!fs::read_to_string(person.file()).unwrap().contains("files-server"));
    #[cfg(unix)]
    assert_eq!(crate::fixture::mode(&person.file()), 0o600);
}

#[test]
fn a_yes_covers_another_name_but_no_other_change() {
    let person = Person::new();
    person.start().grant(&files()).unwrap();
    person.start().grant(&origin("https://cms.example", &["A", "B"])).unwrap();
    let consents = person.start();

    assert!(consents.has(&command("Renamed", "files-server docs", &["MODE=read"], "/handbook")));
    assert!(consents.has(&origin("https://cms.example", &["B", "A"])));
    for other in [
        command("Files", "files-server /", &["MODE=read"], "/handbook"),
        command("Files", "files-server docs", &["MODE=write"], "/handbook"),
        command("Files", "files-server docs", &["MODE=read"], "/elsewhere"),
        command("Files", "files-server docs", &["MODE=", "read"], "/handbook"),
        origin("https://cms.example:8443", &["A", "B"]),
        origin("https://cms.example", &["A", "B", "C"]),
    ] {
        assert!(!consents.has(&other), "{other:?}");
    }
    assert_eq!(person.host.asked(), []);
}

#[tokio::test]
async fn a_refusal_is_a_problem_with_a_remedy_and_the_next_try_asks_again() {
    let person = Person::new();
    let consents = person.start();
    person.host.answer_consents(false);

    let problem = consents.require(&files()).await.unwrap_err();
    assert!(problem.message.contains("“Files” was not started"));
    assert_eq!(problem.remedy, Some(Remedy::TryAgain));

    person.host.answer_consents(true);
    consents.require(&files()).await.unwrap();
    assert_eq!(person.host.asked().len(), 2);
}

#[tokio::test]
async fn dialogs_come_one_at_a_time_and_two_askers_share_one_answer() {
    for allow in [true, false] {
        let person = Person::new();
        let (consents, same, other) = (person.start(), files(), origin("https://cms.example", &[]));
        person.host.hold_consents();

        let answer = async {
            person.host.wait_for_consent(0).await;
            assert_eq!(person.host.asked().len(), 1);
            person.host.answer_consents(allow);
        };
        let (first, third, second, ()) =
            tokio::join!(consents.require(&same), consents.require(&other), consents.require(&same), answer);

        assert_eq!([first.is_ok(), second.is_ok(), third.is_ok()], [allow; 3]);
        assert_eq!(person.host.asked(), [same, other]);
    }
}

#[tokio::test]
async fn an_open_dialog_still_counts_after_its_asker_has_gone() {
    let person = Person::new();
    let (consents, consent) = (person.start(), files());
    person.host.hold_consents();
    tokio::select! {
        _ = consents.require(&consent) => panic!("nobody has answered"),
        _ = person.host.wait_for_consent(0) => {}
    }

    person.host.answer_consents(true);
    consents.require(&consent).await.unwrap();

    assert_eq!(person.host.asked().len(), 1);
}

#[tokio::test]
async fn a_host_that_does_not_remember_allows_for_this_run_only() {
    let person = Person::new();
    person.host.remember_consents(false);
    let consents = person.start();

    consents.require(&files()).await.unwrap();

    assert!(consents.has(&files()));
    assert!(!person.start().has(&files()));
}

#[tokio::test]
async fn a_damaged_file_allows_nothing_and_mends_with_the_next_yes() {
    let person = Person::new();
    fs::write(person.file(), "[\"torn").unwrap();
    assert!(!person.start().has(&files()));

    person.start().require(&files()).await.unwrap();

    assert!(person.start().has(&files()));
}

#[test]
fn what_is_granted_in_one_workspace_holds_in_no_other() {
    let (person, consent) = (Person::new(), origin("https://cms.example", &[]));
    let within = |folder: &str| person.start().within(&person.folder.path().join(folder));
    within("received").grant_here(&consent).unwrap();
    assert!(within("received").has(&consent));
    assert!(!within("other").has(&consent) && !person.start().has(&consent));
}
