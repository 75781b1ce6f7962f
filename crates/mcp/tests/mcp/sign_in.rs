use std::time::Duration;

use docket_practice::testing::{Era, Mishap, StandInIssuer, StandInService};
use docket_protocol::{ConnectionState, Consent, Remedy};
use docket_workspace::{Auth, ConnectionConfig, OauthConfig};
use futures::future::join_all;

use crate::fixture::*;

const SIGNED_OUT: ConnectionState = ConnectionState::NeedsSignIn { problem: None };

async fn signed_out(era: Era) -> (StandInIssuer, StandInService, Fixture) {
    let issuer = StandInIssuer::start().await;
    let service = site().era(era).issuer(&issuer).start().await;
    let app = Fixture::of(at(&service.url())).await;
    assert_eq!(app.state(), SIGNED_OUT);
    (issuer, service, app)
}

pub async fn signed_in(era: Era) -> (StandInIssuer, StandInService, Fixture) {
    let (issuer, service, app) = signed_out(era).await;
    app.connections.sign_in(NAME).await.unwrap();
    (issuer, service, app)
}

#[tokio::test]
async fn only_sign_in_opens_the_browser_and_a_restart_needs_no_new_one() {
    for era in ERAS {
        let (_issuer, service, app) = signed_out(era).await;
        assert_eq!(not_sent(app.call("get_page").await).remedy, Some(Remedy::SignIn { connection: NAME.into() }));
        assert_eq!(app.test().await.pop(), Some(("Sign in".into(), false)));
        assert_eq!((app.host.opened().len(), app.host.asked().len()), (0, 0));

        app.connections.sign_in(NAME).await.unwrap();
        assert_eq!((app.state(), app.connection().signed_in), (ConnectionState::Connected, true));
        let consent = Consent::Origin { name: NAME.into(), origin: service.origin(), variables: Vec::new() };
        assert_eq!(app.host.asked(), [consent]);

        let app = app.restart().await;
        app.apply(at(&service.url()), &[]).await;
        assert!(app.call("get_page").await.is_ok());
        assert_eq!((app.host.opened().len(), app.host.asked().len()), (0, 0));
    }
}

#[tokio::test]
async fn after_a_401_calls_share_one_refresh_and_each_runs_once() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    issuer.expire_tokens();

    let outcomes = join_all((0..4).map(|_| app.call("publish"))).await;

    assert!(outcomes.iter().all(Result::is_ok), "{outcomes:?}");
    assert_eq!((service.calls().len(), issuer.refreshes().len()), (4, 1));
}

#[tokio::test]
async fn a_server_that_refuses_every_token_gets_the_call_only_twice() {
    let (_issuer, service, app) = signed_in(Era::Sessions).await;
    (0..3).for_each(|_| service.fail_next("publish", Mishap::Refuse(401)));

    assert_says(&not_sent(app.call("publish").await), "no longer accepts");
    assert_eq!(service.count("tools/call"), 2);
}

#[tokio::test]
async fn a_revoked_sign_in_is_asked_for_again_without_opening_the_browser() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    service.wait_for_listener().await;
    issuer.revoke_tokens();

    not_sent(app.call("publish").await);
    assert!(matches!(app.state(), ConnectionState::NeedsSignIn { .. }));
    assert_eq!((app.connection().signed_in, app.host.opened().len(), service.calls().len()), (false, 1, 0));

    app.connections.sign_in(NAME).await.unwrap();
    assert!(app.call("publish").await.is_ok());
}

#[tokio::test]
async fn a_sign_in_that_ended_while_the_app_was_closed_is_asked_for_again() {
    let (issuer, service, app) = signed_out(Era::Sessions).await;
    issuer.set_token_lifetime(Duration::ZERO);
    app.connections.sign_in(NAME).await.ok();
    let app = app.restart().await;
    issuer.revoke_tokens();

    app.apply(at(&service.url()), &[]).await;

    assert!(matches!(app.state(), ConnectionState::NeedsSignIn { .. }), "{:?}", app.state());
    assert!(!app.connection().signed_in);
}

#[tokio::test]
async fn an_issuer_that_is_down_signs_nobody_out() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    issuer.expire_tokens();
    issuer.set_down(true);

    not_sent(app.call("publish").await);
    issuer.set_down(false);

    assert!(app.call("publish").await.is_ok());
    assert_eq!((service.calls().len(), app.host.opened().len()), (1, 1));
}

#[tokio::test]
async fn a_missing_scope_is_asked_for_at_the_next_sign_in() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    service.fail_next("publish", Mishap::NeedScope("pages.publish".into()));

    assert_says(&not_sent(app.call("publish").await), "further permission");
    assert!(app.call("get_page").await.is_ok(), "what it may do still works");
    assert_eq!(service.count("initialize"), 1);
    app.connections.sign_in(NAME).await.unwrap();

    assert!(issuer.requests_to("/authorize")[1].get("scope").unwrap().contains("pages.publish"));
    assert_eq!(service.calls_to("publish").len(), 1);
}

#[tokio::test]
async fn a_call_that_is_stopped_during_a_refresh_is_not_sent_afterwards() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    service.wait_for_listener().await;
    issuer.expire_tokens();
    issuer.hold_refreshes(true);
    let cancel = Default::default();
    let call = app.begin("publish", &cancel);
    issuer.wait_for_refreshes(1).await;

    cancel.cancel();
    not_sent(call.await.unwrap());
    issuer.hold_refreshes(false);

    assert!(app.call("get_page").await.is_ok());
    assert_eq!(service.calls_to("publish"), []);
}

#[tokio::test]
async fn a_cancelled_a_denied_and_a_declined_sign_in_can_each_be_tried_again() {
    let (issuer, _service, app) = signed_out(Era::Sessions).await;

    app.host.answer_consents(false);
    assert_eq!(app.connections.sign_in(NAME).await.unwrap_err(), app.problem());
    assert_eq!(app.host.opened().len(), 0);
    app.host.answer_consents(true);

    app.host.follow_browser(false);
    let (abandoned, ()) = tokio::join!(app.connections.sign_in(NAME), async {
        app.host.wait_for_browser(0).await;
        assert_eq!(app.state(), ConnectionState::SigningIn);
        app.connections.cancel_sign_in(NAME);
    });
    assert_says(&abandoned.unwrap_err(), "cancelled");
    assert_eq!(app.state(), SIGNED_OUT);
    app.host.follow_browser(true);

    issuer.deny(Some("Not on this tenant"));
    assert_eq!(app.connections.sign_in(NAME).await.unwrap_err(), app.problem());
    issuer.deny(None);

    assert_eq!(app.connections.sign_in(NAME).await, Ok(()));
}

#[tokio::test]
async fn signing_out_forgets_the_token_and_the_tools() {
    let (_issuer, service, app) = signed_in(Era::Sessions).await;

    app.connections.sign_out(NAME).await.unwrap();

    assert_eq!((app.state(), app.connection().signed_in, app.tool_names().len()), (SIGNED_OUT, false, 0));
    assert!(!service.messages().last().unwrap().headers.contains_key("authorization"));
}

#[tokio::test]
async fn a_client_secret_is_filled_in_and_named_in_the_consent() {
    let issuer = StandInIssuer::start().await;
    let service = site().issuer(&issuer).start().await;
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let redirect = format!("http://127.0.0.1:{port}/callback");
    issuer.add_client("editors", Some("hush-hush"), &redirect);
    let oauth = OauthConfig {
        client_id: Some("editors".into()),
        client_secret: Some("${env:CLIENT_SECRET}".into()),
        redirect_uri: Some(redirect),
        ..OauthConfig::default()
    };
    let app = Fixture::new();
    app.apply(ConnectionConfig { auth: Auth::Oauth(oauth), ..at(&service.url()) }, &[("CLIENT_SECRET", "hush-hush")])
        .await;

    assert_eq!(app.connections.sign_in(NAME).await, Ok(()));
    assert!(matches!(&app.host.asked()[0], Consent::Origin { variables, .. } if variables == &["CLIENT_SECRET"]));
}

#[tokio::test]
async fn nobody_signs_in_to_an_unencrypted_address() {
    // The header may be a key, so no request leaves.
    let app = Fixture::new();
    app.host.answer_consents(false);
    app.apply(with_headers("http://cms.invalid/mcp", &[("X-Site", "north")]), &[]).await;

    assert_says(&app.connections.sign_in(NAME).await.unwrap_err(), "unencrypted");
    assert_eq!((app.host.asked().len(), app.host.opened().len()), (0, 0));
}

#[tokio::test]
async fn after_a_long_sleep_the_token_and_the_session_are_both_renewed_and_a_write_runs_once() {
    let (issuer, service, app) = signed_in(Era::Sessions).await;
    service.wait_for_listener().await;
    issuer.expire_tokens();
    service.forget_sessions();

    assert!(app.call("publish").await.is_ok());
    assert_eq!((service.calls().len(), issuer.refreshes().len(), app.host.opened().len()), (1, 1, 1));

    // A longer one, which the refresh token does not outlast.
    issuer.revoke_tokens();
    service.forget_sessions();
    assert_eq!(not_sent(app.call("publish").await).remedy, Some(Remedy::SignIn { connection: NAME.into() }));
    app.connections.sign_in(NAME).await.unwrap();
    assert!(app.call("publish").await.is_ok());
    assert_eq!(service.calls().len(), 2);
}
