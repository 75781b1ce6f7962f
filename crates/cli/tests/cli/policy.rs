//! A policy as an administrator tries it out.

use docket_engine::DataFolder;
use docket_engine::handover::Offer;

use crate::pages::assert_ran;
use crate::program::*;

#[tokio::test]
async fn a_misspelt_policy_stops_every_command_and_nothing_is_contacted() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    cli.write("policy.toml", "updates = false\nalowed_hosts = []");
    let under_it = |arguments| ended(cli.command(arguments).env("DOCKET_POLICY", "policy.toml").spawn().unwrap());

    for arguments in [&["ask", "Hello"][..], &["tools"], &["changes"]] {
        assert_ran(&under_it(arguments).await, 2, &["policy", "line 2", "“alowed_hosts”", "administrator"]);
    }
    for (arguments, status) in [(&["doctor"], 2), (&["diagnostics"], 0)] {
        let ran = under_it(arguments).await;
        assert!(ran.status == status && ran.out.contains("“alowed_hosts”"), "{ran:?}");
    }
    assert!(service.messages().is_empty() && cli.model.requests().is_empty());
}

#[tokio::test]
async fn the_workspace_that_it_names_opens_by_default_and_under_its_cap() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    cli.write("policy.toml", format!("workspace = '{}'\nmax_profile = 'observe'", cli.path("").display()));
    let mut command = cli.unnamed();
    command.arg("tools").current_dir(cli.path("..")).env("DOCKET_POLICY", cli.path("policy.toml"));

    let ran = ended(command.spawn().unwrap()).await;
    assert!(ran.status == 0 && ran.out.contains("find") && !ran.out.contains("publish"), "{ran:?}");
}

#[tokio::test]
async fn a_workspace_file_that_it_names_opens_once_it_is_accepted_also_when_out_of_reach() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    assert_eq!(cli.run(&["export", "team.docket"]).await.status, 0);
    cli.write("policy.toml", format!("workspace = '{}'", cli.path("team.docket").display()));
    let tools = || ended(cli.unnamed().arg("tools").env("DOCKET_POLICY", "policy.toml").spawn().unwrap());
    assert_ran(&tools().await, 2, &["has not been accepted"]);

    let data = DataFolder::at(&cli.path("../data")).unwrap();
    Offer::read(&cli.path("team.docket"), &data).unwrap().accept().unwrap();
    let ran = tools().await;
    assert!(ran.status == 0 && ran.out.contains("publish"), "{ran:?}");

    std::fs::remove_file(cli.path("team.docket")).unwrap();
    let ran = tools().await;
    assert!(ran.status == 0 && ran.out.contains("publish"), "{ran:?}");
}

#[tokio::test]
async fn where_every_change_is_reviewed_approve_is_refused() {
    let service = cms().await;
    let cli = Cli::new(&service, [calls("a", "publish"), says("Done.")]);
    cli.write("policy.toml", "always_allow = false");
    let under_it = |arguments| ended(cli.command(arguments).env("DOCKET_POLICY", "policy.toml").spawn().unwrap());

    for arguments in [&["ask", "--approve", "Publish"][..], &["undo", "--approve", "1"]] {
        assert_ran(&under_it(arguments).await, 2, &["policy does not allow sending changes without a review"]);
    }
    assert_eq!(under_it(&["ask", "Publish"]).await.status, 4);
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_policy_is_checked_alone() {
    let cli = Cli::new(&cms().await, []);
    cli.write("good.toml", "keep_days = 90");
    cli.write("bad.toml", "workspace = 'team.docket'");
    let good = cli.run(&["policy", "good.toml"]).await;
    assert!(good.status == 0 && good.out.contains("90 days"), "{good:?}");
    assert_ran(&cli.run(&["policy", "bad.toml"]).await, 2, &["line 1", "a folder or a .docket file"]);
}

#[tokio::test]
async fn a_preview_promises_only_what_the_policy_allows_and_says_what_is_needed() {
    let cli = Cli::new(&cms().await, []);
    let headers = json!({"X-Key": "${secret:A}", "X-Other": "${secret:B}"});
    let connections = json!({
        "cms": {"title": "Website", "url": "https://cms.example", "profile": "execute", "headers": headers},
        "far": {"url": "https://far.example"},
        "notes": {"command": "notes", "env": {"TOKEN": "${secret:TOKEN}"}},
    });
    cli.write("team.docket", json!({"docket": 1, "id": "t", "name": "Team", "connections": connections}).to_string());
    cli.write("policy.toml", "max_profile = 'observe'\nallowed_hosts = ['cms.example']");
    let preview = cli.command(&["preview", "team.docket"]).env("DOCKET_POLICY", "policy.toml").spawn().unwrap();
    let shown = ended(preview).await.out;
    for words in [
        "Service “Website”\nhttps://cms.example\nAccess: Look only, the most",
        "asked for 2 keys",
        "https://far.example\nBlocked by",
        "policy\nWould run notes\nWith TOKEN=[your key]",
        "It has no model",
    ] {
        assert!(shown.contains(words), "{words} is not in {shown}");
    }
}
