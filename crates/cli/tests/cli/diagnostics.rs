//! The log, and the report that quotes it.

use std::fs;
use std::path::PathBuf;

use crate::program::*;

fn log_files(cli: &Cli) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(cli.path("../data/logs")).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files
}

#[tokio::test]
async fn neither_the_log_nor_the_report_holds_a_key_a_message_a_record_or_the_home_folder() {
    let tools = [StandInTool::reads("find").text("planted result"), StandInTool::writes("publish").text("planted")];
    let service = StandInService::builder().key("planted-key").tools(tools).start().await;
    let replies = [
        calls("a", "find"),
        ModelReply::says("planted answer").and_calls("b", "cms__publish", json!({"title": "planted argument"})),
        ModelReply::error(400, "odd", &format!("planted message, {}", StandInModel::KEY)),
    ];
    let cli = Cli::new(&service, replies);
    let home = cli.path("..").canonicalize().unwrap();
    let name = home.file_name().unwrap().to_str().unwrap();
    cli.connect(json!({
        "cms": {"url": service.url(), "profile": "execute", "headers": {"Authorization": "Bearer planted-key"}},
        "lost": {"url": format!("{}/planted-path?token=planted-token", service.origin())},
        format!("files of {name}"): {"command": home.join("planted-program"), "args": ["planted"]},
    }));
    // Loopback goes past it.
    cli.write("policy.toml", format!("proxy = '{}'", service.origin().replace("//", "//planted:planted@")));
    let run = |arguments: &[&str]| {
        let mut command = cli.command(arguments);
        ended(
            command
                .env("HOME", &home)
                .env("USERPROFILE", &home)
                .env("DOCKET_POLICY", cli.path("policy.toml"))
                .spawn()
                .unwrap(),
        )
    };
    run(&["ask", "--approve", "planted message"]).await;
    assert_eq!(service.calls().len(), 2);

    let report = run(&["diagnostics"]).await.out;
    let log: String = log_files(&cli).iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    for text in [&report, &log] {
        for words in ["Started docket-cli", "cms: connected", "lost: failed", "publish at cms: Sent", "HTTP 400"] {
            assert!(text.contains(words), "{words} is not in {text}");
        }
        for private in ["planted", StandInModel::KEY, name] {
            assert!(!text.contains(private), "{private} is in {text}");
        }
    }
    for words in [
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        "Proxy: Requests go",
        "Azure",
        "Change after",
        "Problems\n",
        "headers",
    ] {
        assert!(report.contains(words), "{words} is not in {report}");
    }
}

#[tokio::test]
async fn the_log_keeps_to_its_size_and_its_number_of_files_and_to_its_owner() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    fs::create_dir_all(cli.path("../data/logs")).unwrap();
    (10..70).for_each(|year| cli.write(&format!("../data/logs/docket.19{year}-01-01-00.log"), "old\n"));
    cli.run(&["tools"]).await;
    let files = log_files(&cli);
    let newest = files.last().unwrap();
    assert!(files.len() <= 40 && fs::read_to_string(newest).unwrap().contains("Started"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&newest.metadata().unwrap().permissions()) & 0o777, 0o600);

    fs::write(newest, vec![b'\n'; 256 * 1024]).unwrap();
    assert_eq!((cli.run(&["tools"]).await.status, newest.metadata().unwrap().len()), (0, 256 * 1024));
}

#[tokio::test]
async fn a_log_that_cannot_be_written_stops_nothing_and_is_not_complained_of() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Hi.")]);
    fs::create_dir(cli.path("../data")).unwrap();
    cli.write("../data/logs", "not a folder");
    let ran = cli.run(&["ask", "Hello"]).await;
    assert_eq!((ran.status, ran.out.trim(), ran.err.as_str()), (0, "Hi.", ""));
}
