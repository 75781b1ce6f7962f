use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs, thread};

use docket_protocol::{ConnectionState, Consent, Content};
use docket_workspace::{ConnectionConfig, Transport};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;
use tokio::sync::mpsc;

use crate::fixture::*;

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/server.sh");
/// Set for a test that runs as a process of its own. Its value is a folder.
const RERUN: &str = "DOCKET_TEST_RERUN";

fn program(command: &str, args: &[&str], env: &[(&str, &str)]) -> ConnectionConfig {
    let args = args.iter().map(|arg| arg.to_string()).collect();
    entry(Transport::Stdio { command: command.to_owned(), args, env: pairs(env) })
}

fn server() -> ConnectionConfig {
    program("sh", &[SERVER], &[])
}

fn noted(app: &Fixture, file: &str) -> String {
    fs::read_to_string(app.folder.path().join(file)).unwrap_or_default()
}

/// Runs the calling test again, as a process that can be killed or given another environment.
fn rerun(folder: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).env(RERUN, folder).env("TMPDIR", folder);
    command.kill_on_drop(true);
    command
}

#[tokio::test]
async fn a_command_runs_only_after_a_consent_that_shows_it_unexpanded() {
    let app = Fixture::new();
    app.host.hold_consents();
    let config = program("sh", &[SERVER, "${env:CREW}", "two words; $HOME"], &[("TOKEN", "${env:CREW}")]);
    app.connections.apply(&[config], &pairs(&[("CREW", "north-2")]).into_iter().collect());

    let Consent::Command { command_line, environment, folder, .. } = app.host.wait_for_consent(0).await else {
        panic!("the consent should be for a command");
    };
    assert!(command_line.ends_with(" '${env:CREW}' 'two words; $HOME'"), "{command_line}");
    assert_eq!((environment, Path::new(&folder)), (vec!["TOKEN=${env:CREW}".to_owned()], app.folder.path()));
    assert_eq!((app.state(), noted(&app, "starts")), (ConnectionState::Confirming, String::new()));

    app.host.answer_consents(true);
    assert_eq!(app.call("arguments").await.unwrap().text(), "north-2 two words; $HOME");
    assert_eq!(noted(&app, "starts"), "started\n");
}

#[tokio::test]
async fn a_declined_command_never_runs() {
    let app = Fixture::new();
    app.host.answer_consents(false);
    app.apply(server(), &[]).await;

    not_sent(app.call("arguments").await);
    assert_eq!((app.host.asked().len(), noted(&app, "starts")), (1, String::new()));
}

#[tokio::test]
async fn a_program_gets_its_own_variables_and_none_of_ours() {
    assert!(env::var("CARGO_MANIFEST_DIR").is_ok(), "this stands for a key in Docket's own environment");
    let app = Fixture::new();
    let config = program("sh", &[SERVER], &[("TEAM", "${env:CREW}"), ("TOKEN", "${secret:token}")]);
    app.apply(config, &[("CREW", "north-2"), ("OPENAI_API_KEY", "hush"), ("HOME", "/hush")]).await;
    app.connections.provide_secret(NAME, Some("token"), "t-123".into()).await.unwrap();

    app.call("environment").await.unwrap();

    let environment = noted(&app, "environment");
    assert!(environment.contains("TEAM=north-2\n") && environment.contains("TOKEN=t-123\n"));
    assert!(!environment.contains("hush") && !environment.contains("CARGO_MANIFEST_DIR"));
}

#[tokio::test]
async fn a_named_secret_does_not_pass_to_another_command() {
    let config = |argument| program("sh", &[SERVER, argument], &[("TOKEN", "${secret:token}")]);
    let app = Fixture::of(config("one")).await;
    app.connections.provide_secret(NAME, Some("token"), "t-123".into()).await.unwrap();

    app.apply(config("two"), &[]).await;

    assert_eq!(app.state(), ConnectionState::NeedsSecret { name: Some("token".into()), problem: None });
}

#[tokio::test]
async fn a_crash_during_a_call_is_unknown_and_the_next_call_starts_it_again() {
    let app = Fixture::of(program("sh", &[SERVER], &[("TOKEN", "hush-hush")])).await;

    let detail = unknown(app.call("crash").await).detail.unwrap();
    assert!(detail.contains("exit status: 3") && detail.ends_with("out of disk, with [hidden]"), "{detail}");

    assert!(app.call("arguments").await.is_ok());
    assert_eq!(noted(&app, "received").matches("crash").count(), 1);
    assert!(app.log().contains("out of disk") && !app.log().contains("hush"));
}

#[tokio::test]
async fn an_answer_just_before_the_program_ends_still_counts() {
    let app = Fixture::of(server()).await;

    assert_eq!(app.call("answer_and_exit").await.unwrap().text(), "Goodbye.");
    app.until(|site| site.state != ConnectionState::Connected).await;
    assert_says(&app.problem(), "stopped running");
}

#[tokio::test]
async fn a_command_is_found_and_run_in_the_working_folder_and_its_consent_goes_by_the_canonical_one() {
    let drive = TempDir::new().unwrap();
    script(drive.path().join("run"), &format!("#!/bin/sh\nexec sh '{SERVER}'\n"));
    let app = Fixture::working_in(drive.path().into(), TempDir::new().unwrap().into(), docket_auth::Vault::in_memory());
    app.apply(program("./run", &[], &[]), &[]).await;

    assert_eq!(fs::read_to_string(drive.path().join("starts")).unwrap(), "started\n");
    let consent = app.host.wait_for_consent(0).await;
    assert!(matches!(consent, Consent::Command { folder, .. } if Path::new(&folder) == app.folder.path()));
}

#[tokio::test]
async fn a_command_that_exits_at_once_shows_its_last_words() {
    let app = Fixture::of(program("sh", &["-c", "echo 'no such folder' >&2; exit 2"], &[])).await;

    assert_says(&app.problem(), "stopped running");
    assert_eq!(app.problem().detail.unwrap(), "exit status: 2\nno such folder");
    assert_eq!(app.test().await, steps(&[("Check the settings", true), ("Start the program", false)]));
}

#[tokio::test]
async fn a_program_that_dies_of_the_probe_is_started_again_the_older_way() {
    assert_eq!(Fixture::of(program("sh", &[SERVER, "brittle"], &[])).await.state(), ConnectionState::Connected);
}

#[tokio::test]
async fn a_flood_on_stderr_neither_blocks_the_program_nor_grows_the_log() {
    let app = Fixture::of(server()).await;

    assert!(app.call("chatter").await.is_ok());
    assert_eq!(app.connections.log(NAME).len(), 500);
}

#[tokio::test]
async fn a_program_can_ask_the_person_but_not_the_model() {
    let app = Fixture::of(server()).await;

    let (call, question) = app.asked_by("elicit").await;
    app.accept(&question, json!({})).await.unwrap();

    assert_eq!((question.message.as_str(), call.await.unwrap().unwrap().text().as_str()), ("Sure?", "Accepted."));
    assert_eq!(app.call("sample").await.unwrap().text(), "Refused.");
}

#[tokio::test]
async fn a_resource_with_a_null_uri_arrives_whole_in_both_eras() {
    for (era, handshakes) in [("older", 1), ("stateless", 0)] {
        let app = Fixture::of(program("sh", &[SERVER, era], &[])).await;

        let whole = Content::Resource { uri: None, text: "Splice".into(), meta: Some(json!({ "title": "Guide" })) };
        assert_eq!(app.call("cite").await.unwrap().content, [whole]);
        assert_eq!(noted(&app, "received").matches("\"initialize\"").count(), handshakes);
    }
}

#[tokio::test]
async fn an_unreadable_line_is_logged_and_ends_the_call_that_it_answers() {
    let app = Fixture::of(server()).await;

    for (tool, words) in [("garble", "cannot read"), ("garble_with_id_last", "cannot read"), ("flood", "too large")] {
        assert_says(&unknown(app.call(tool).await), words);
    }

    assert!(app.call("arguments").await.is_ok());
    assert!(app.log().contains("not an MCP message: a banner") && app.log().contains("NaN"), "{}", app.log());
}

#[test]
fn any_split_of_a_programs_output_gives_the_same_result() {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let app = runtime.block_on(Fixture::of(server()));
    let lines = [
        "a stray line: ü",
        "",
        r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"日本"}}"#,
        "\u{feff}{\"jsonrpc\":\"2.0\",\"id\":@ID@,\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"Grüße\\n🚧\"}]}}",
    ];
    let seeded =
        ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() };
    proptest!(seeded, |(line_end in "\r?\n", sizes in prop::collection::vec(1..16u8, 10..40))| {
        fs::write(app.folder.path().join("template"), lines.join(&line_end) + &line_end).unwrap();
        fs::write(app.folder.path().join("sizes"), sizes.iter().map(|size| format!("{size} ")).collect::<String>()).unwrap();
        prop_assert_eq!(runtime.block_on(app.call("in_pieces")).unwrap().text(), "Grüße\n🚧");
    });
    runtime.block_on(app.connections.shutdown());
}

#[tokio::test]
async fn a_changed_variable_is_asked_about_again_and_a_key_is_never_shown() {
    let config = |key| program("sh", &[SERVER, "${env:PACKAGE}"], &[("API_TOKEN", key)]);
    let app = Fixture::new();

    for (key, package) in [("ghp-one", "a"), ("ghp-one", "b"), ("ghp-two", "b"), ("ghp-one", "a")] {
        app.apply(config(key), &[("PACKAGE", package)]).await;
    }

    let questions: Vec<String> = app.host.asked().iter().map(Consent::question).collect();
    assert_eq!(questions.len(), 3);
    assert!(questions.iter().all(|it| it.contains("API_TOKEN=[hidden]") && !it.contains("ghp-")), "{questions:?}");
}

#[tokio::test]
async fn a_key_in_an_argument_or_an_address_stays_out_of_the_log() {
    let args = ["-c", r#"echo "with $1 at $DATABASE" >&2; exit 3"#, "--api-key", "k-7f3a"];
    let app = Fixture::of(program("sh", &args, &[("DATABASE", "db://crew:hunter2@depot")])).await;

    assert!(app.log().contains("with [hidden] at db://crew:[hidden]@depot"), "{}", app.log());
}

#[tokio::test]
async fn a_secret_is_stored_and_forgotten_while_the_connection_is_off() {
    let config = |disabled| ConnectionConfig { disabled, ..program("sh", &[SERVER], &[("TOKEN", "${secret:token}")]) };
    let app = Fixture::of(config(true)).await;

    app.connections.store_secret(NAME, "token", "t-123".into()).await.unwrap();
    assert_eq!((app.state(), noted(&app, "starts")), (ConnectionState::Disabled, String::new()));
    app.apply(config(false), &[]).await;
    assert!(app.state() == ConnectionState::Connected && app.connection().account.is_some());

    app.apply(config(true), &[]).await;
    app.connections.sign_out(NAME).await.unwrap();
    app.apply(config(false), &[]).await;
    assert_eq!(app.state(), ConnectionState::NeedsSecret { name: Some("token".into()), problem: None });
}

#[tokio::test]
async fn signing_out_of_a_declined_program_does_not_ask_about_it_again() {
    let app = Fixture::new();
    app.host.answer_consents(false);
    app.apply(server(), &[]).await;

    app.connections.sign_out(NAME).await.unwrap();

    assert!(matches!(app.state(), ConnectionState::Failed { .. }));
    assert_eq!(app.host.asked().len(), 1);
}

#[tokio::test]
async fn a_command_is_found_on_the_login_shells_path_or_else_named() {
    if let Some(folder) = env::var_os(RERUN) {
        let by_full_path = format!("{}/bin/demo-mcp", folder.display());
        for command in ["demo-mcp", &by_full_path] {
            assert_eq!(Fixture::of(program(command, &[], &[])).await.state(), ConnectionState::Connected);
        }
        let missing = Fixture::of(program("absent-mcp", &[], &[])).await;
        assert_says(&missing.problem(), "“absent-mcp”, which was not found");
        return;
    }
    let folder = TempDir::new().unwrap();
    let bin = folder.path().join("bin");
    fs::create_dir(&bin).unwrap();
    script(bin.join("demo-mcp"), "#!/usr/bin/env demo-interpreter\n");
    script(bin.join("demo-interpreter"), &format!("#!/bin/sh\nexec sh '{SERVER}'\n"));
    let login = format!("#!/bin/sh\nprintf 'Welcome'\nPATH='{}':$PATH\nshift 3\neval \"$1\"\n", bin.display());
    let shell = script(folder.path().join("shell"), &login);

    assert_passes_with_shell(folder.path(), &shell).await;
}

#[tokio::test]
async fn a_login_shell_that_hangs_is_given_up_on() {
    if env::var_os(RERUN).is_some() {
        return assert_says(&Fixture::of(program("absent-mcp", &[], &[])).await.problem(), "was not found");
    }
    let folder = TempDir::new().unwrap();
    let shell = script(folder.path().join("shell"), "#!/bin/sh\nsleep 600\n");

    assert_passes_with_shell(folder.path(), &shell).await;
}

fn script(path: PathBuf, text: &str) -> PathBuf {
    fs::write(&path, text).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

async fn assert_passes_with_shell(folder: &Path, shell: &Path) {
    let output = rerun(folder).env("PATH", "/usr/bin:/bin").env("SHELL", shell).output().await.unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}");
}

/// A wrapper with a grandchild, both deaf to a closed stdin and to SIGTERM. They hold a named pipe open.
fn stubborn(folder: &Path) -> ConnectionConfig {
    let script = r#"trap '' TERM; exec 3> "$1/alive"; sleep 600 & sh "$0"; wait"#;
    program("sh", &["-c", script, SERVER, folder.to_str().unwrap()], &[])
}

/// Hears once when the pipe is opened, and once when its last holder is gone.
struct Watch {
    folder: TempDir,
    events: mpsc::UnboundedReceiver<()>,
}

impl Watch {
    async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let pipe = folder.path().join("alive");
        assert!(Command::new("mkfifo").arg(&pipe).status().await.unwrap().success());
        let (tell, events) = mpsc::unbounded_channel();
        thread::spawn(move || {
            let mut pipe = fs::File::open(pipe).unwrap();
            tell.send(()).unwrap();
            std::io::copy(&mut pipe, &mut std::io::sink()).unwrap();
            tell.send(()).unwrap();
        });
        Self { folder, events }
    }

    async fn started(&mut self) {
        self.events.recv().await.unwrap();
    }

    async fn all_gone_in_time(mut self) -> bool {
        assert!(self.events.is_empty(), "they ended too early to prove anything");
        tokio::time::timeout(Duration::from_secs(5), self.events.recv()).await.is_ok()
    }

    async fn running() -> (Self, Fixture) {
        let mut watch = Self::new().await;
        let app = Fixture::of(stubborn(watch.folder.path())).await;
        watch.started().await;
        assert_eq!(app.state(), ConnectionState::Connected);
        (watch, app)
    }
}

#[tokio::test]
async fn disabling_ends_the_wrapper_and_its_grandchild() {
    let (watch, app) = Watch::running().await;

    app.apply(ConnectionConfig { disabled: true, ..stubborn(watch.folder.path()) }, &[]).await;

    assert!(watch.all_gone_in_time().await);
}

#[tokio::test]
async fn shutting_down_ends_the_wrapper_and_its_grandchild() {
    let (watch, app) = Watch::running().await;

    let (gone, ()) = tokio::join!(watch.all_gone_in_time(), app.connections.shutdown());

    assert!(gone);
}

#[tokio::test]
async fn dropping_the_connections_ends_the_wrapper_and_its_grandchild() {
    let (watch, app) = Watch::running().await;

    drop(app);

    assert!(watch.all_gone_in_time().await);
}

#[tokio::test]
async fn killing_docket_ends_the_wrapper_and_its_grandchild() {
    if let Some(folder) = env::var_os(RERUN) {
        let _app = Fixture::of(stubborn(Path::new(&folder))).await;
        return std::future::pending().await;
    }
    let mut watch = Watch::new().await;
    let mut docket = rerun(watch.folder.path()).stdout(Stdio::null()).spawn().unwrap();
    watch.started().await;

    docket.start_kill().unwrap();

    assert!(watch.all_gone_in_time().await);
}
