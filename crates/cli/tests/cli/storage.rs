//! The data folder is full, read-only or damaged.

use std::fs;
use std::path::PathBuf;

use crate::program::*;

/// After a conversation with one change.
async fn used() -> (Cli, StandInService, PathBuf) {
    let service = cms().await;
    let cli = Cli::new(&service, [calls("a", "publish"), says("Done."), says("Hi.")]);
    assert_eq!(cli.run(&["ask", "--approve", "Publish"]).await.status, 0);
    let mut files = fs::read_dir(cli.path("../data/databases")).unwrap().map(|file| file.unwrap().path());
    let database = files.find(|path| path.extension().is_some_and(|it| it == "sqlite")).unwrap();
    (cli, service, database)
}

async fn assert_goes_on(cli: &Cli, service: &StandInService) -> Ran {
    let ran = cli.run(&["ask", "--continue", "Hello"]).await;
    assert_eq!((ran.status, ran.out.as_str()), (0, "Hi.\n"), "{ran:?}");
    assert_eq!(cli.last_request().texts("user"), ["Publish", "Hello"]);
    assert_eq!(service.calls().len(), 1);
    ran
}

#[tokio::test]
async fn a_damaged_file_is_repaired_and_the_person_is_told() {
    let (cli, service, database) = used().await;
    let mut bytes = fs::read(&database).unwrap();
    bytes[..100].fill(0);
    fs::write(&database, bytes).unwrap();

    let listed = cli.run(&["changes"]).await;
    assert!(listed.out.contains("Publish") && listed.err.contains("was damaged"), "{listed:?}");
    assert!(assert_goes_on(&cli, &service).await.err.contains("damaged-1.backup"));
    assert_eq!(cli.run(&["changes"]).await.err, "");
}

#[cfg(unix)]
#[tokio::test]
async fn with_no_room_nothing_is_asked_or_sent() {
    let (cli, service, _) = used().await;
    let no_room = ["sh", "-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" "$@""#];

    let ran = ended(wrapped(&no_room, &cli.command(&["ask", "--continue", "Unsaved"])).spawn().unwrap()).await;

    assert!(ran.status == 1 && ran.err.contains("the disk has room"), "{ran:?}");
    assert_goes_on(&cli, &service).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_disk_that_fills_while_a_change_is_on_its_way_is_reported_once() {
    let service = cms().await;
    let cli = Cli::new(&service, [calls("a", "publish")]);
    service.hold("publish");
    let unharmed = ["sh", "-c", r#"trap '' XFSZ; exec "$0" "$@""#];
    let child = wrapped(&unharmed, &cli.command(&["ask", "--approve", "Publish"])).spawn().unwrap();
    service.wait_for_calls(1).await;
    let no_room = [format!("--pid={}", child.id().unwrap()), "--fsize=0".to_owned()];
    assert!(std::process::Command::new("prlimit").args(no_room).status().unwrap().success());
    service.release("publish");

    let ran = ended(child).await;
    assert_eq!((ran.status, ran.err.matches("the disk has room").count(), service.calls().len()), (1, 1, 1), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_read_only_file_or_folder_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let (cli, service, database) = used().await;
    // Permissions bind root only once it has given up its right to pass over them.
    let is_root = fs::metadata(&database).unwrap().uid() == 0;
    let bound: &[&str] = if is_root { &["setpriv", "--bounding-set=-dac_override"] } else { &["env"] };
    for (path, read_only, usual) in [(&*database, 0o400, 0o600), (database.parent().unwrap(), 0o500, 0o700)] {
        fs::set_permissions(path, fs::Permissions::from_mode(read_only)).unwrap();
        let ran = ended(wrapped(bound, &cli.command(&["ask", "--continue", "Unsaved"])).spawn().unwrap()).await;
        fs::set_permissions(path, fs::Permissions::from_mode(usual)).unwrap();

        assert!(ran.status == 1 && ran.err.contains("not allowed to write") && ran.err.contains(".sqlite"), "{ran:?}");
    }
    assert_goes_on(&cli, &service).await;
}
