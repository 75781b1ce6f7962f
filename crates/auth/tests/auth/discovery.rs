use docket_auth::{AuthError, Challenge};
use docket_workspace::Resource;
use serde_json::{Value, json};

use crate::fixture::{ISSUER_METADATA, RESOURCE_METADATA, Site, World};

async fn is_offered(world: &World) -> Result<bool, AuthError> {
    world.sign_in().is_offered(&Challenge::default()).await
}

async fn assert_stopped(world: &World, because: &str) {
    let error = world.run().await.unwrap_err();
    assert!(matches!(&error, AuthError::Unsafe(why) if why.contains(because)), "{error}");
    assert_eq!(world.host.opened(), [""; 0]);
    assert_eq!(world.issuer.requests_to("/register"), []);
}

#[tokio::test]
async fn resource_metadata_is_sought_in_the_challenge_then_by_path_then_at_the_root() {
    let places = ["/named.json", RESOURCE_METADATA, "/.well-known/oauth-protected-resource"];
    for (index, place) in places.iter().enumerate() {
        let world = World::without_metadata().await;
        world.site.serve(place, world.issuer.resource_metadata(&world.site.origin));

        world.run_after(&format!(r#"Bearer resource_metadata="{}""#, world.site.at("/named.json"))).await.unwrap();

        assert_eq!(world.site.asked(), places[..=index]);
        assert_eq!(world.sent("/authorize", "resource"), [Some(world.site.origin.clone())], "as the server spells it");
    }
}

#[tokio::test]
async fn an_issuer_with_a_path_is_sought_in_three_places() {
    let places = [
        "/.well-known/oauth-authorization-server/north",
        "/.well-known/openid-configuration/north",
        "/north/.well-known/openid-configuration",
    ];
    for (index, place) in places.iter().enumerate() {
        let (world, tenants) = (World::without_metadata().await, Site::start().await);
        let id = tenants.at("/north");
        world.site.serve(RESOURCE_METADATA, json!({ "resource": world.server, "authorization_servers": [id] }));
        world.issuer.set_metadata("issuer", json!(id));
        world.issuer.set_iss(Some(&id));
        tenants.serve(place, world.issuer.metadata());

        world.run().await.unwrap();

        assert_eq!(tenants.asked(), places[..=index]);
    }
}

#[tokio::test]
async fn a_server_may_offer_only_its_issuers_metadata_at_its_own_origin() {
    let mut world = World::without_metadata().await;
    world.server = world.site.at("/mcp?key=private");
    world.site.serve(RESOURCE_METADATA, "<html>Home</html>");
    world.site.answer("/.well-known/oauth-protected-resource", 500, "");
    world.issuer.set_metadata("scopes_supported", json!(["pages"]));
    world.site.serve(ISSUER_METADATA, world.issuer.metadata());

    assert_eq!(is_offered(&world).await, Ok(true));
    world.run().await.unwrap();

    assert!(world.has_valid_token().await);
    assert_eq!(world.sent("/authorize", "resource"), [Some(world.site.at("/mcp"))]);
    assert_eq!(world.sent("/authorize", "scope"), [Some("pages".into())]);
    assert!(!world.site.asked().concat().contains("private"));
}

#[tokio::test]
async fn a_server_cannot_name_another_issuer_and_take_the_code_itself() {
    let world = World::without_metadata().await;
    world.issuer.set_metadata("token_endpoint", json!(world.site.at("/token")));
    world.site.serve(ISSUER_METADATA, world.issuer.metadata());

    assert!(matches!(world.run().await, Err(AuthError::Unsafe(_))));
    assert!(!world.site.asked().contains(&"/token".into()));
}

#[tokio::test]
async fn a_server_with_no_metadata_wants_a_key_unless_a_sign_in_is_asked_for() {
    let world = World::without_metadata().await;
    assert_eq!(is_offered(&world).await, Ok(false));
    assert!(matches!(world.run().await, Err(AuthError::NeedsClient { .. })));

    world.site.answer("/register", 201, json!({ "client_id": "one" }));
    world.site.serve("/token", json!({ "access_token": "plain", "token_type": "bearer" }));
    let person = async {
        let opened = world.host.wait_for_browser(0).await;
        assert!(opened.starts_with(&world.site.at("/authorize?")));
        crate::callback::come_back(&world, "code=one").await
    };
    tokio::join!(world.run(), person).0.unwrap();

    world.pass(365 * 24 * 3600);
    assert_eq!(world.token().await.as_deref(), Some("plain"), "it named no expiry");
}

#[tokio::test]
async fn an_outage_is_not_taken_for_a_server_that_wants_a_key() {
    let mut world = World::without_metadata().await;
    world.site.answer(RESOURCE_METADATA, 503, "");
    assert!(matches!(is_offered(&world).await, Err(AuthError::Unavailable { .. })));

    world.site.stop().await;
    let problem = is_offered(&world).await.unwrap_err().problem("Website");
    assert!(problem.message.contains("could not reach") && problem.next_step.contains("network"));
}

#[tokio::test]
async fn metadata_about_another_resource_is_refused() {
    let world = World::without_metadata().await;
    for other in [world.issuer.url() + "/mcp", world.site.at("/mc"), world.site.at("/mcp/deeper")] {
        world.site.serve(RESOURCE_METADATA, world.issuer.resource_metadata(&other));
        assert_stopped(&world, "describes").await;
    }
}

#[tokio::test]
async fn a_server_may_call_itself_what_the_workspace_calls_it() {
    let mut world = World::without_metadata().await;
    world.config.resource = Resource::Named("api://demo".into());
    world.site.serve(RESOURCE_METADATA, world.issuer.resource_metadata("api://demo"));

    assert_eq!(world.run().await, Ok(()));
}

#[tokio::test]
async fn unsafe_issuer_metadata_stops_the_sign_in_before_the_browser_opens() {
    for (member, value, because) in [
        ("issuer", json!("https://other.invalid"), "another issuer"),
        ("code_challenge_methods_supported", json!(["plain"]), "S256"),
        ("code_challenge_methods_supported", Value::Null, "S256"),
        ("authorization_endpoint", json!("javascript:void(0)"), "https"),
        ("authorization_endpoint", json!("file:///sign-in"), "https"),
        ("authorization_endpoint", json!("http://other.invalid/authorize"), "https"),
        ("token_endpoint", json!("http://other.invalid/token"), "https"),
        ("token_endpoint", json!("https://name@other.invalid/token"), "user name"),
    ] {
        let world = World::new().await;
        world.issuer.set_metadata(member, value);
        assert_stopped(&world, because).await;
    }
}

#[tokio::test]
async fn a_public_server_cannot_steer_the_sign_in_to_this_computer() {
    let mut world = World::without_metadata().await;
    // The site answers for a documentation address, as its proxy, so nothing leaves loopback.
    let policy = docket_workspace::Policy { proxy: Some(world.site.origin.parse().unwrap()), ..Default::default() };
    world.http = docket_auth::Http::new(policy.into());
    world.server = "http://203.0.113.7/mcp".into();
    let port = world.issuer.url().rsplit(':').next().unwrap().to_owned();

    for host in ["127.0.0.1", "localhost", "2130706433", "[::1]", "[::ffff:127.0.0.1]"] {
        let issuers = [format!("http://{host}:{port}")];
        world.site.serve(RESOURCE_METADATA, json!({ "resource": world.server, "authorization_servers": issuers }));
        assert_stopped(&world, "private address").await;
    }
    let named = format!(r#"Bearer resource_metadata="{}/metadata""#, world.issuer.url());
    assert!(matches!(world.run_after(&named).await, Err(AuthError::Unsafe(_))));
    assert!(world.site.asked().iter().all(|url| url.starts_with("http://203.0.113.7/")));
}

#[tokio::test]
async fn an_oversized_document_is_refused() {
    let world = World::without_metadata().await;
    world.site.serve(RESOURCE_METADATA, " ".repeat(1024 * 1024 + 1));

    assert!(matches!(world.run().await, Err(AuthError::Unusable(why)) if why.contains("1 MiB")));
}

#[tokio::test]
async fn a_server_that_never_answers_is_given_up_on() {
    let silent = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut world = World::without_metadata().await;
    world.server = format!("http://{}/mcp", silent.local_addr().unwrap());
    let hear = async {
        let (stream, _) = silent.accept().await.unwrap();
        stream.readable().await.unwrap();
        tokio::time::pause();
        stream
    };

    let (outcome, _open) = tokio::join!(world.run(), hear);

    assert!(matches!(outcome, Err(AuthError::Unreachable { reason, .. }) if reason.contains("timed out")));
}
