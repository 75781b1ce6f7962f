//! `backup` and `restore`.

use crate::program::*;

#[tokio::test]
async fn a_restore_takes_conversations_back_and_keeps_what_was_sent() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Hello."), calls("a", "publish"), says("Published."), says("Again.")]);
    cli.run(&["ask", "Before"]).await;
    assert_eq!(cli.run(&["backup", "mcp.json"]).await.status, 2);
    assert_eq!(cli.run(&["backup", "friday.docket-backup"]).await.status, 0);
    cli.run(&["ask", "--continue", "--approve", "After"]).await;

    assert_eq!(cli.run(&["restore", "mcp.json"]).await.status, 2);
    let restored = cli.run(&["restore", "friday.docket-backup"]).await;
    assert!(restored.status == 0 && restored.out.contains("before-restore-1"), "{restored:?}");
    cli.run(&["ask", "--continue", "Now"]).await;
    assert_eq!((cli.last_request().texts("user"), service.calls().len()), (vec!["Before", "Now"], 1));
    assert!(cli.run(&["changes"]).await.out.contains("Publish"));
}
