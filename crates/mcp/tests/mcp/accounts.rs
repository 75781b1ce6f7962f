use std::sync::Arc;
use std::time::Duration;

use docket_auth::{Keychain, Vault};
use docket_practice::testing::{Era, StandInIssuer, StandInTool, ToolAnswer};
use docket_protocol::ConnectionState;
use docket_workspace::ConnectionConfig;
use keyring_core::api::CredentialStoreApi;
use keyring_core::mock;
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::*;
use crate::sign_in::signed_in;

#[tokio::test]
async fn the_account_of_a_key_is_stable_differs_between_keys_and_does_not_show_it() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    assert_eq!(app.connection().account, None);

    let mut accounts = Vec::new();
    for key in ["key-one", "key-two", "key-one"] {
        let app = app.beside();
        app.apply(with_headers(&service.url(), &[("X-Api-Key", "${env:PASS}")]), &[("PASS", key)]).await;
        accounts.push(app.connection().account.unwrap());
    }

    assert!(accounts[0] == accounts[2] && accounts[0] != accounts[1] && !accounts[0].contains("key"));
}

#[tokio::test]
async fn a_header_that_picks_another_tenant_or_session_makes_another_account() {
    let (service, app) = (site().start().await, Fixture::new());
    for header in ["X-Tenant", "Cookie"] {
        app.apply(with_headers(&service.url(), &[(header, "north")]), &[]).await;
        let before = app.connection().account;
        app.apply(with_headers(&service.url(), &[(header, "south")]), &[]).await;
        assert_ne!(app.connection().account, before, "{header}");
    }
}

#[tokio::test]
async fn two_connections_to_one_address_are_two_sign_ins() {
    let (_issuer, service, app) = signed_in(Era::Sessions).await;
    let staging = ConnectionConfig { name: "staging".into(), ..at(&service.url()) };
    app.connections.apply(&[at(&service.url()), staging], &Default::default());
    app.connections.settled().await;
    assert_eq!(app.connections.get("staging").unwrap().state, ConnectionState::NeedsSignIn { problem: None });

    app.connections.sign_in("staging").await.unwrap();
    assert_ne!(app.connections.get("staging").unwrap().account, app.connection().account);
    app.connections.sign_out("staging").await.unwrap();

    assert!(app.call("publish").await.is_ok());
}

#[tokio::test]
async fn a_call_does_not_leave_under_an_account_that_another_process_signed_in_to() {
    let (_issuer, service, app) = signed_in(Era::Sessions).await;
    service.wait_for_listener().await;
    let (other, before) = (app.beside(), app.connection().account);
    other.apply(at(&service.url()), &[]).await;
    assert_eq!(other.connection().account, before);
    other.connections.switch_account(NAME).await.unwrap();

    assert_says(&not_sent(app.call("publish").await), "another account");

    assert_eq!(service.calls(), []);
    assert!(app.connection().account != before && app.connection().account == other.connection().account);
    assert!(app.call("publish").await.is_ok());
}

#[tokio::test]
async fn a_switch_that_fails_leaves_the_earlier_account() {
    let (issuer, _service, app) = signed_in(Era::Sessions).await;
    let before = app.connection().account;
    issuer.deny(Some("Not on this tenant"));

    app.connections.switch_account(NAME).await.unwrap_err();

    assert!(app.call("publish").await.is_ok());
    assert!(before.is_some() && app.connection().account == before);
}

#[tokio::test]
async fn a_connection_that_is_turned_off_can_be_signed_out_of() {
    let (_issuer, service, app) = signed_in(Era::Sessions).await;
    app.apply(ConnectionConfig { disabled: true, ..at(&service.url()) }, &[]).await;

    app.connections.sign_out(NAME).await.unwrap();

    app.apply(at(&service.url()), &[]).await;
    assert_eq!(app.state(), ConnectionState::NeedsSignIn { problem: None });
}

#[tokio::test]
async fn signing_out_works_with_a_keychain_that_does_not_open() {
    let (service, folder) = (site().key("k-7f3a9c51").start().await, Arc::new(TempDir::new().unwrap()));
    let store = mock::Store::new().unwrap();
    let master_key = store.build("Docket", "master-key", None).unwrap();
    let locked = keyring_core::Error::NoStorageAccess("locked".into());
    master_key.as_any().downcast_ref::<mock::Cred>().unwrap().set_error(locked);
    let vault = Vault::with_keychain(folder.path().join("secrets"), Keychain::of(store));
    let app = Fixture::with(folder, vault.clone());
    app.apply(at(&service.url()), &[]).await;
    app.connections.provide_secret(NAME, None, "k-7f3a9c51".into()).await.unwrap();
    assert!(vault.problem().is_some() && app.connection().signed_in);

    app.connections.sign_out(NAME).await.unwrap();

    assert_eq!(app.state(), ConnectionState::NeedsSecret { name: None, problem: None });
}

#[tokio::test]
async fn quitting_never_spends_the_refresh_token() {
    let issuer = StandInIssuer::start().await;
    issuer.set_token_lifetime(Duration::from_secs(2));
    let service = site().issuer(&issuer).start().await;
    let app = Fixture::of(at(&service.url())).await;
    app.connections.sign_in(NAME).await.unwrap();
    service.wait_for_listener().await;
    // Tokens expire by the wall clock.
    tokio::time::sleep(Duration::from_millis(2100)).await;
    let refreshes = issuer.refreshes().len();

    app.connections.shutdown().await;

    assert_eq!(issuer.refreshes().len(), refreshes);
}

#[tokio::test]
async fn quitting_waits_for_the_successor_of_a_refresh_token_that_is_spent_already() {
    let (issuer, _service, app) = crate::sign_in::signed_in(Era::Stateless).await;
    issuer.expire_tokens();
    issuer.hold_refreshes(true);
    let _call = app.begin("get_page", &Default::default());
    issuer.wait_for_refreshes(1).await;

    let mut quitting = std::pin::pin!(app.connections.shutdown());
    assert!(tokio::time::timeout(Duration::from_millis(300), &mut quitting).await.is_err());
    issuer.hold_refreshes(false);
    quitting.await;
}

#[tokio::test]
async fn a_key_that_a_tool_error_quotes_is_hidden() {
    let quote = "401 for url https://stock.invalid/?key=k-7f3a9c51";
    let result = json!({ "content": [{ "type": "text", "text": quote }], "structuredContent": { "a": [quote] }, "isError": true });
    let service = site().tool(StandInTool::reads("stock").answer(ToolAnswer::Raw(result))).start().await;
    let app = Fixture::of(with_headers(&service.url(), &[("X-Key", "k-7f3a9c51")])).await;

    let output = app.call("stock").await.unwrap();

    let hidden = "401 for url https://stock.invalid/?key=[hidden]";
    assert!(output.text().starts_with(hidden));
    assert_eq!(output.structured, Some(json!({ "a": [hidden] })));
}
