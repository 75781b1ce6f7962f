use crate::program::*;

#[tokio::test]
async fn the_answer_goes_to_stdout_and_activity_to_stderr() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Looking.").and_calls("a", "cms__find", "{}"), says("Here."), says("More.")]);
    let ran = cli.run(&["ask", "Find it"]).await;
    assert_eq!((ran.status, ran.out.as_str()), (0, "Looking.\n\nHere.\n"), "{ran:?}");
    assert!(ran.err.starts_with("[read] Find · cms"), "{ran:?}");

    assert_eq!(cli.run(&["ask", "--continue", "And?"]).await.out, "More.\n");
    assert_eq!(cli.last_request().texts("user"), ["Find it", "And?"]);
}

#[tokio::test]
async fn a_change_is_shown_and_not_sent_without_approval() {
    let service = cms().await;
    let cli = Cli::new(&service, [calls("a", "publish"), calls("b", "publish"), says("Done.")]);
    let ran = cli.run(&["ask", "Publish"]).await;
    assert_eq!((ran.status, service.calls().len()), (4, 0));
    assert!(ran.err.contains("Review: Publish in cms") && ran.err.contains("Item ID: 7"), "{ran:?}");

    let ran = cli.run(&["ask", "--continue", "--approve", "Do publish"]).await;
    assert_eq!((ran.status, service.calls().len()), (0, 1), "{ran:?}");
    assert!(cli.last_request().result_of("a").unwrap().starts_with("Not sent."));
}

#[tokio::test]
async fn approving_a_likely_read_holds_for_that_run_only() {
    let service = cms().await;
    let cli = Cli::new(&service, [calls("a", "get_page"), says("Read."), calls("a", "get_page")]);
    assert_eq!(cli.run(&["ask", "--approve", "Read"]).await.status, 0);
    assert_eq!((cli.run(&["ask", "Read"]).await.status, service.calls().len()), (4, 1));
}

#[tokio::test]
async fn a_change_that_failed_or_may_have_fails_the_run() {
    for (mishap, words) in [(Mishap::DropConnection, "[outcome unknown]"), (Mishap::Refuse(403), "[failed]")] {
        let service = cms().await;
        service.fail_next("publish", mishap);
        let ran = Cli::new(&service, [calls("a", "publish"), says("Oh.")]).run(&["ask", "--approve", "Publish"]).await;
        assert!(ran.status == 1 && ran.err.contains(words), "{ran:?}");
    }
}

#[tokio::test]
async fn approve_does_not_cover_a_write_after_one_whose_answer_was_lost() {
    let service = cms().await;
    service.fail_next("publish", Mishap::DropConnection);
    let cli = Cli::new(&service, [calls("a", "publish"), calls("b", "publish")]);
    let ran = cli.run(&["ask", "--approve", "Publish"]).await;
    assert_eq!((ran.status, service.calls().len()), (4, 1), "{ran:?}");
    assert!(ran.err.contains("--approve no longer applies"), "{ran:?}");
}

#[tokio::test]
async fn a_failing_model_is_status_1_and_bad_usage_or_files_status_2() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Half").cut()]);
    assert_eq!(cli.run(&["ask", "Hello"]).await.status, 1);
    assert_eq!(cli.run(&["ask"]).await.status, 2);

    cli.write("mcp.json", "{\n  \"mcpServers\": {\n");
    let ran = cli.run(&["ask", "Hello"]).await;
    assert!(ran.status == 2 && ran.err.contains("mcp.json") && ran.err.contains("line"), "{ran:?}");

    cli.connect(json!({}));
    cli.write(".env", "");
    let ran = cli.run(&["ask", "Hello"]).await;
    assert!(ran.status == 2 && ran.err.contains("No model"), "{ran:?}");
    assert_eq!(cli.model.requests().len(), 1);
}

#[tokio::test]
async fn naming_a_workspace_is_consent_for_that_run_and_standing_in_it_is_not() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Hi.")]);
    assert_eq!(cli.run(&["ask", "Hello"]).await.status, 0);

    let ran = ended(cli.unnamed().args(["ask", "Hello"]).spawn().unwrap()).await;
    assert!(ran.status != 0 && ran.err.contains("--workspace"), "{ran:?}");
    assert_eq!(cli.model.requests().len(), 1);
}

#[tokio::test]
async fn a_servers_text_cannot_steer_the_terminal() {
    let service = cms().await;
    let call = ModelReply::calls("a", "cms__publish", json!({"title": "Safe\u{1b}[2K\rEvil\n  Path: /home"}));
    let ran = Cli::new(&service, [call]).run(&["ask", "Publish"]).await;
    assert!(!ran.err.contains(['\u{1b}', '\r']) && !ran.err.contains("\n  Path:"), "{ran:?}");
}
