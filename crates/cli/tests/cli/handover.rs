//! `export` and `preview`.

use crate::program::*;

#[tokio::test]
async fn an_export_holds_the_hosts_and_no_key_and_contacts_nobody() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    assert_eq!(cli.run(&["export", "mcp.json"]).await.status, 2);

    let exported = cli.run(&["export", "team.docket"]).await;
    assert!(exported.status == 0 && exported.out.contains("Left out: The file .env."), "{exported:?}");
    assert!(exported.out.contains(&format!("Service “cms”: {}", service.url())), "{exported:?}");
    assert!(!std::fs::read_to_string(cli.path("team.docket")).unwrap().contains(StandInModel::KEY));

    let shown = cli.run(&["preview", "team.docket"]).await.out;
    assert!(shown.contains(&service.origin()) && shown.contains(cli.model.url()), "{shown}");
    assert!(service.messages().is_empty() && cli.model.requests().is_empty());
}

#[tokio::test]
async fn the_operators_name_is_kept_and_is_not_handed_over() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    assert_eq!(cli.run(&["name", "Crew 9"]).await.status, 0);
    assert_eq!(cli.run(&["name", "Crew\n10"]).await.status, 2);
    assert_eq!(cli.run(&["name"]).await.out, "Crew 9\n");
    cli.run(&["export", "team.docket"]).await;
    assert!(!std::fs::read_to_string(cli.path("team.docket")).unwrap().contains("Crew 9"));
}

#[tokio::test]
async fn only_a_header_that_is_listed_as_no_secret_keeps_its_value_and_a_repeated_key_names_its_file() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    let headers = json!({"X-Region": "emea", "X-Site": "north"});
    cli.connect(json!({"cms": {"url": service.url(), "headers": headers, "notSecret": ["x-region"]}}));
    let exported = cli.run(&["export", "team.docket"]).await.out;
    assert!(exported.contains("X-Region=emea") && exported.contains("X-Site=${secret:X_SITE}"), "{exported}");

    cli.write("instructions.md", format!("Use {}.", StandInModel::KEY));
    let refused = cli.run(&["export", "team.docket"]).await;
    assert!(refused.status == 2 && refused.err.contains("written out in instructions.md"), "{refused:?}");
}
