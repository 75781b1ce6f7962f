//! `tools` and `doctor`.

use crate::program::*;

#[tokio::test]
async fn tools_lists_what_the_profile_offers() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    cli.connect(json!({"cms": {"url": service.url()}}));
    let ran = cli.run(&["tools"]).await;
    assert_eq!(ran.out, "find\tcms\tread\tcms__find\nget_page\tcms\tunconfirmed-read\tcms__get_page\n");
    assert!(ran.status == 0 && ran.err.contains("hides 1"), "{ran:?}");
}

#[tokio::test]
async fn tools_lists_the_living_and_fails_for_the_dead() {
    let (service, dead) = (cms().await, cms().await);
    dead.go_offline().await;
    let cli = Cli::new(&service, []);
    cli.connect(json!({"dead": {"url": dead.url()}, "cms": {"url": service.url()}}));
    let ran = cli.run(&["tools"]).await;
    assert!(ran.status == 1 && ran.out.contains("find") && ran.err.contains("dead"), "{ran:?}");
}

#[tokio::test]
async fn tools_works_while_the_workspace_is_in_use_and_ask_says_why_it_cannot() {
    let service = cms().await;
    let cli = Cli::new(&service, [ModelReply::empty().hold()]);
    let _busy = cli.start(&["ask", "Hello"]);
    cli.model.arrived(1).await;

    assert_eq!(cli.run(&["tools"]).await.status, 0);
    let ran = cli.run(&["ask", "Hello"]).await;
    assert!(ran.status == 1 && ran.err.contains("already open"), "{ran:?}");
}

// Elsewhere these would reach the keychain of whoever runs them.
#[cfg(target_os = "linux")]
mod with_no_keychain {
    use std::os::unix::fs::PermissionsExt;

    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;

    #[tokio::test]
    async fn doctor_passes_a_sound_workspace_and_names_the_step_that_fails() {
        let service = cms().await;
        let cli = Cli::new(&service, [says("Hi.")]);
        let ran = cli.run(&["doctor"]).await;
        assert!(ran.status == 0 && !ran.out.contains("FAILED"), "{ran:?}");
        assert!(ran.out.contains("3 tools") && ran.out.contains("Keychain\n  warning"), "{ran:?}");

        cli.write(".env", cli.model.env_file().replace(StandInModel::KEY, "a-wrong-secret"));
        let ran = cli.run(&["doctor"]).await;
        let failed: Vec<_> = ran.out.lines().filter(|line| line.contains("FAILED")).collect();
        assert!(ran.status != 0 && failed.len() == 1 && failed[0].contains("key"), "{ran:?}");
        assert!(!format!("{ran:?}").contains("a-wrong-secret"));
    }

    #[tokio::test]
    async fn doctor_names_the_tools_that_a_recipe_needs_and_the_service_lacks() {
        let service = cms().await;
        let cli = Cli::new(&service, [says("Hi."), says("Hi.")]);
        std::fs::create_dir(cli.path("recipes")).unwrap();
        let doctor = async |tools: &str, read: &str| {
            let recipe = format!("connection = 'cms'\n[[recipes]]\ntools = [{tools}]\nread = '{read}'\nkey.id = 'id'");
            cli.write("recipes/cms.toml", recipe);
            cli.run(&["doctor"]).await
        };
        let ran = doctor("'publish'", "get_page").await;
        assert!(ran.status == 0 && ran.out.contains("ok      Check the recipes"), "{ran:?}");
        let ran = doctor("'publish', 'unpublish'", "get_pgae").await;
        assert!(ran.status == 2 && ran.out.contains("does not have: “get_pgae”, “unpublish”."), "{ran:?}");
    }

    #[tokio::test]
    async fn sign_in_opens_the_named_browser_and_otherwise_waits_for_nobody() {
        let issuer = StandInIssuer::start().await;
        let service = StandInService::builder().tool(StandInTool::reads("find")).issuer(&issuer).start().await;
        let cli = Cli::new(&service, []);
        let ran = cli.run(&["tools"]).await;
        assert!(ran.status == 1 && ran.err.contains("sign in"), "{ran:?}");

        // The browser hands its address over through a pipe, and this test follows it.
        let (browser, pipe) = (cli.path("browser"), cli.path("pipe"));
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        cli.write("browser", format!("#!/bin/sh\necho \"$1\" > '{}'\n", pipe.display()));
        std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o700)).unwrap();
        let child = cli.command(&["tools"]).env("BROWSER", browser).spawn().unwrap();
        let mut opened = BufReader::new(tokio::fs::File::open(pipe).await.unwrap()).lines();
        TestHost::browse(&opened.next_line().await.unwrap().unwrap()).await;

        let ran = ended(child).await;
        assert!(ran.status == 0 && ran.out.starts_with("find") && ran.err.contains("keychain"), "{ran:?}");
    }
}
