//! The machine's policy, against workspaces and stored choices that say otherwise.

use std::time::{Duration, SystemTime};

use docket_auth::Http;
use docket_engine::Policy;
use docket_practice::Practice;

use crate::app::*;

fn policy(app: &App, text: &str) -> Policy {
    let file = app.folder.path().join("policy.toml");
    std::fs::write(&file, text).unwrap();
    Policy::at(&file, None)
}

async fn restart_under(app: &mut App, text: &str) {
    app.policy = policy(app, text);
    app.restart().await;
}

/// Each stand-in has a port of its own.
fn only(addresses: &[&str]) -> String {
    let hosts: Vec<_> = addresses.iter().map(|address| address.split('/').nth(2).unwrap()).collect();
    format!("allowed_hosts = {hosts:?}")
}

#[track_caller]
fn assert_forbidden(problem: &Problem) {
    assert!(problem.message.contains("policy does not allow"), "{problem:?}");
}

async fn assert_blocked(app: &App, connection: &str) {
    match app.connection(connection).await.state {
        ConnectionState::Failed { problem } => assert_forbidden(&problem),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_capped_profile_holds_at_the_gate_whatever_the_workspace_calls_a_read() {
    let service = serve([StandInTool::writes("publish"), StandInTool::new("get_page")]).await;
    let mut app = App::start(json!({"cms": {"url": service.url(), "profile": "full", "readOnly": ["*"]}}), []).await;
    restart_under(&mut app, "max_profile = 'observe'").await;
    assert_eq!(app.connection("cms").await.profile, Profile::Observe);

    app.model.push([calls("a", "publish").and_calls("b", "cms__get_page", "{}"), says("I may only look.")]);
    assert_eq!(app.ask("Publish").await.states(), [CallState::Refused, CallState::Done]);
    assert!(app.told("a").contains("policy"));
    assert_forbidden(&app.engine.set_profile("cms".into(), Profile::Govern).await.unwrap_err());
    assert_forbidden(&app.engine.mark_as_reads("cms".into(), vec!["publish".into()], true).await.unwrap_err());
    assert!(app.engine.run_tool(None, "cms".into(), "publish".into(), Arguments::new()).await.is_err());
    assert!(service.calls_to("publish").is_empty());
}

#[tokio::test]
async fn a_change_that_was_queued_or_in_review_before_the_policy_is_not_sent() {
    for cap in [true, false] {
        let service = serve([StandInTool::writes("publish")]).await;
        let mut app = App::start(cms(&service, "execute"), [calls("a", "publish"), calls("b", "publish")]).await;
        let (first, second) = (app.ask("Publish").await, app.ask("Again").await);
        service.go_offline().await;
        app.model.push([says("It waits."), says("It was not sent.")]);
        assert_eq!(app.approved(&first).await.states(), [CallState::Queued]);
        app.engine.close().await;
        service.go_online();

        let text = if cap { "max_profile = 'govern'".to_owned() } else { only(&[app.model.url()]) };
        restart_under(&mut app, &text).await;
        app.approve(&second).await;
        let has = |screen: &Screen, chat: &Chat, state: ChangeState| {
            let change = screen.changes.get(&chat.changes()[0].id).and_then(|it| it.call.change.as_ref());
            change.is_some_and(|it| it.state == state && (it.reason.is_some() || chat.id == second.id))
        };
        let state = if cap { ChangeState::Failed } else { ChangeState::Queued };
        app.until(|screen| has(screen, &first, state) && has(screen, &second, state)).await;
        app.engine.close().await;
        assert!(service.calls().is_empty());
    }
}

#[tokio::test]
async fn an_always_allow_from_before_the_policy_sends_nothing_and_no_new_one_is_taken() {
    let service = serve([StandInTool::writes("publish")]).await;
    let mut app = App::start(cms(&service, "execute"), [calls("a", "publish"), calls("b", "publish")]).await;
    app.engine.always_allow(app.ask("Publish").await.changes()[0].id).await.unwrap();
    restart_under(&mut app, "always_allow = false").await;

    let review = app.ask("Again").await;
    assert_eq!((review.states(), service.calls().len()), (vec![CallState::InReview], 0));
    assert_forbidden(&app.engine.always_allow(review.changes()[0].id).await.unwrap_err());
    assert!(!app.connection("cms").await.tools[0].always_allowed);
}

#[tokio::test]
async fn a_forbidden_service_or_program_is_neither_asked_about_nor_contacted_however_it_is_given() {
    let (listed, other) = (serve([StandInTool::reads("find")]).await, serve([StandInTool::reads("find")]).await);
    let mut app = App::start(json!({}), []).await;
    restart_under(&mut app, &only(&[&listed.url()])).await;
    app.engine.close().await;
    app.write(".env", format!("OTHER={0}\nTOOLBOX_MCP_URL={0}/toolbox\n", other.url()));
    let connections = json!({
        "cms": {"url": listed.url()},
        "filled": {"url": "${env:OTHER}"},
        "files": {"command": "sh", "args": ["-c", "echo > ran"]},
    });
    app.write("mcp.json", json!({"mcpServers": connections}));
    app.restart().await;

    assert_eq!(app.connection("cms").await.state, ConnectionState::Connected);
    for name in ["filled", "files", "toolbox"] {
        assert_blocked(&app, name).await;
        assert_forbidden(app.engine.test_connection(name.into()).await.unwrap().problem().unwrap());
    }
    assert_forbidden(&app.engine.sign_in("filled".into()).await.unwrap_err());
    for address in [Address::Url { url: other.url() }, Address::Command { command_line: "sh".into() }] {
        let form = ConnectionForm { name: "new".into(), address, ..app.connection("cms").await.form };
        assert_forbidden(&app.engine.save_connection(None, form).await.unwrap_err());
    }
    assert!(other.messages().is_empty() && app.host.asked().is_empty() && !app.path("ran").exists());
}

#[tokio::test]
async fn what_is_forbidden_is_not_imported_and_the_preview_says_why() {
    let mut app = App::start(json!({}), []).await;
    restart_under(&mut app, "allowed_hosts = ['127.0.0.1:1']").await;
    let servers = json!({"mcpServers": {
        "cms": {"url": "http://127.0.0.1:1/mcp"},
        "other": {"url": "http://127.0.0.1:2/mcp?token=abc"},
        "files": {"command": "files"},
    }});
    let from = || ImportFrom::Text { text: servers.to_string() };

    let ImportPreview { connections, problems } = app.engine.preview_import(from()).await.unwrap();
    assert_eq!((connections.len(), connections[0].name.as_str(), problems.len()), (1, "cms", 2));
    problems.iter().for_each(assert_forbidden);
    assert_forbidden(&app.engine.import_connections(from(), vec!["cms".into(), "files".into()]).await.unwrap_err());
    assert!(app.engine.workspace().await.unwrap().connections.is_empty());
}

#[tokio::test]
async fn a_sign_in_goes_to_no_issuer_that_is_not_listed_not_even_to_renew_or_revoke() {
    let issuer = StandInIssuer::start().await;
    let service = StandInService::builder().tool(StandInTool::reads("find")).issuer(&issuer).start().await;
    let mut app = App::start(cms(&service, "observe"), []).await;
    app.engine.sign_in("cms".into()).await.unwrap();
    app.engine.close().await;
    issuer.expire_tokens();
    let before = (issuer.requests().len(), app.host.opened().len());

    restart_under(&mut app, &only(&[&service.url()])).await;
    assert_blocked(&app, "cms").await;
    app.engine.sign_out("cms".into()).await.unwrap();
    assert_forbidden(&app.engine.sign_in("cms".into()).await.unwrap_err());
    assert_eq!((issuer.requests().len(), app.host.opened().len()), before);
}

#[tokio::test]
async fn the_browser_is_not_sent_to_a_microsoft_sign_in_that_is_not_listed() {
    let (entra, service) = (StandInEntra::start().await, serve([]).await);
    let auth = json!({"type": "azure", "clientId": StandInEntra::CLIENT, "scope": StandInEntra::SCOPES[0]});
    let mut app = App::start(json!({"cms": {"url": service.url(), "auth": auth}}), []).await;
    app.write(".env", format!("AZURE_AUTHORITY_HOST={}", entra.url()));
    restart_under(&mut app, &only(&[&service.url()])).await;

    assert_forbidden(&app.engine.sign_in("cms".into()).await.unwrap_err());
    assert!(app.host.opened().is_empty() && entra.requests().is_empty());
}

#[tokio::test]
async fn a_forbidden_model_is_not_asked_tested_saved_or_found() {
    let mut app = App::start(json!({}), []).await;
    restart_under(&mut app, "allowed_hosts = []").await;
    let (engine, form) = (&app.engine, app.model.form(ProviderKind::OpenAi));
    let name = engine.workspace().await.unwrap().policy.unwrap().forbidden_models.remove(0);

    assert_forbidden(app.ask("Hello").await.problem());
    assert_forbidden(engine.test_model(name).await.unwrap().problem().unwrap());
    assert_forbidden(engine.try_model(None, form.clone(), Some("key".into())).await.unwrap().problem().unwrap());
    assert_forbidden(&engine.save_model(None, form, None).await.unwrap_err());
    assert!(app.model.requests().is_empty() && app.host.asked().is_empty());

    let local = StandInModel::start([]).without_key();
    let address = format!("{}/v1", local.url());
    let found = async |policy: Policy| docket_model::find_local(&Http::new(policy.into()), &[("It", &address)]).await;
    assert_eq!((found(Policy::default()).await.len(), found(app.policy.clone()).await.len()), (1, 0));
}

#[tokio::test]
async fn under_any_cap_a_chosen_remote_agent_gives_way_to_a_model() {
    let agent = StandInAgent::start(ProviderKind::ContainerAgent, []);
    let mut app = App::start(json!({}), [says("From the model.")]).await;
    let name = app.pick(agent.form(), Some(StandInAgent::KEY)).await;
    restart_under(&mut app, "max_profile = 'execute'").await;

    assert_eq!(app.ask("Hello").await.answer(), "From the model.");
    assert_forbidden(&app.engine.choose_model(name.clone()).await.unwrap_err());
    assert_forbidden(app.engine.test_model(name).await.unwrap().problem().unwrap());
    assert!(agent.requests().is_empty());
}

#[tokio::test]
async fn practice_works_with_no_host_allowed_and_lends_that_to_no_borrowed_model() {
    let mut app = App::start(json!({}), []).await;
    let _practice = Practice::start(&app.folder.path().join("data/practice"), false).await.unwrap();
    app.policy = policy(&app, "allowed_hosts = []");
    app.switch_to("data/practice", Some(app.path(""))).await;
    app.engine.connections_settled().await;

    let chat = app.ask(&docket_practice::scripts()[0].prompt).await;
    assert!(chat.states().contains(&CallState::Done) && chat.notices().is_empty(), "{chat:#?}");
    assert!(app.model.requests().is_empty());
}

#[tokio::test]
async fn data_expires_while_docket_runs_and_in_workspaces_that_stay_closed_but_a_review_waits_on() {
    let service = serve([StandInTool::writes("publish")]).await;
    let mut app = App::start(cms(&service, "execute"), [says("Hi."), calls("a", "publish"), says("Hi.")]).await;
    let (old, review) = (app.ask("Hello").await.id, app.ask("Publish").await.id);
    let stale = ["data/databases/a.format-1.backup", "data/logs/docket.2001-01-01-00.log"];
    let stale = stale.map(|file| app.folder.path().join(file));
    for file in &stale {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::File::create(file)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30))
            .unwrap();
    }
    std::fs::create_dir(app.folder.path().join("other")).unwrap();
    std::fs::write(app.folder.path().join("other/.env"), app.model.env_file()).unwrap();

    app.policy = Policy { keep: Some(Duration::from_millis(200)), ..Policy::default() };
    app.switch_to("other", None).await;
    let fresh = app.begin("Hello").await;
    app.until(|screen| screen.items.contains_key(&fresh) && !screen.turns.contains_key(&fresh)).await;
    assert_eq!(app.engine.list_conversations().await.unwrap(), []);

    app.policy = Policy::default();
    app.restart().await;
    let left: Vec<_> = app.engine.list_conversations().await.unwrap().iter().map(|it| it.id).collect();
    assert!(left.contains(&review) && !left.contains(&old) && !stale.iter().any(|file| file.exists()));
    assert_eq!(app.stored(review).await.states(), [CallState::InReview]);
}
