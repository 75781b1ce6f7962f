use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, SystemTime};

use axum::Router;
use axum::body::Body;
use axum::http::{Response, Uri};
use docket_auth::{AuthError, Challenge, SignIn, Vault, http_client};
use docket_practice::testing::{StandInIssuer, TestHost};
use docket_workspace::OauthConfig;
use proptest::test_runner::{Config, RngSeed};
use secrecy::ExposeSecret;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource/mcp";
pub const ISSUER_METADATA: &str = "/.well-known/oauth-authorization-server";

/// A server with fixed answers by path, and 404 for the rest.
pub struct Site {
    pub origin: String,
    answers: Arc<Mutex<HashMap<String, Response<String>>>>,
    asked: Arc<Mutex<Vec<String>>>,
    server: AbortOnDropHandle<()>,
}

impl Site {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let answers = Arc::<Mutex<HashMap<String, Response<String>>>>::default();
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let (known, log) = (answers.clone(), asked.clone());
        let router = Router::new().fallback(async move |uri: Uri| {
            log.lock().unwrap().push(uri.to_string());
            let answer = known.lock().unwrap().get(uri.path()).cloned();
            answer.unwrap_or_else(|| answer_with(404, "")).map(Body::from)
        });
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { origin, answers, asked, server: AbortOnDropHandle::new(server) }
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    pub fn serve(&self, path: &str, body: impl ToString) {
        self.answer(path, 200, body);
    }

    pub fn answer(&self, path: &str, status: u16, body: impl ToString) {
        self.answers.lock().unwrap().insert(path.into(), answer_with(status, body));
    }

    pub fn redirect(&self, path: &str, status: u16, to: &str) {
        let mut answer = answer_with(status, "");
        answer.headers_mut().insert("location", to.parse().unwrap());
        self.answers.lock().unwrap().insert(path.into(), answer);
    }

    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }

    pub async fn stop(&mut self) {
        self.server.abort();
        (&mut self.server).await.unwrap_err();
    }
}

fn answer_with(status: u16, body: impl ToString) -> Response<String> {
    Response::builder().status(status).header("connection", "close").body(body.to_string()).unwrap()
}

/// A server, its issuer, and a person with a browser.
pub struct World {
    pub site: Site,
    pub issuer: StandInIssuer,
    pub host: Arc<TestHost>,
    pub vault: Vault,
    pub config: OauthConfig,
    pub http: docket_auth::Http,
    pub server: String,
    pub cancel: CancellationToken,
    seconds: Arc<AtomicU64>,
}

impl World {
    pub async fn new() -> Self {
        let world = Self::without_metadata().await;
        world.site.serve(RESOURCE_METADATA, world.issuer.resource_metadata(&world.server));
        world
    }

    pub async fn without_metadata() -> Self {
        let site = Site::start().await;
        Self {
            server: site.at("/mcp"),
            site,
            issuer: StandInIssuer::start().await,
            host: TestHost::new(),
            vault: Vault::in_memory(),
            config: OauthConfig { redirect_uri: Some(own_redirect_uri("127.0.0.1")), ..OauthConfig::default() },
            http: http_client(),
            cancel: CancellationToken::new(),
            seconds: Arc::new(AtomicU64::new(1_800_000_000)),
        }
    }

    pub async fn signed_in() -> Self {
        let world = Self::new().await;
        world.run().await.unwrap();
        world
    }

    pub fn configure_client(&mut self, secret: Option<&str>) {
        self.issuer.disable_registration();
        self.issuer.add_client("docket app", secret, self.redirect_uri());
        self.config.client_id = Some("docket app".into());
        self.config.client_secret = secret.map(String::from);
    }

    pub fn redirect_uri(&self) -> &str {
        self.config.redirect_uri.as_ref().unwrap()
    }

    /// A new one each time, as after a restart.
    pub fn sign_in(&self) -> SignIn {
        let seconds = self.seconds.clone();
        SignIn::new("Website", self.server.parse().unwrap(), self.config.clone(), self.http.clone(), self.vault.clone())
            .with_clock(move || SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.load(Ordering::SeqCst)))
    }

    pub async fn run(&self) -> Result<(), AuthError> {
        self.run_after("Bearer").await
    }

    pub async fn run_after(&self, challenge: &str) -> Result<(), AuthError> {
        self.sign_in().run(&Challenge::parse(Some(challenge)), &*self.host, &self.cancel).await
    }

    pub async fn token(&self) -> Option<String> {
        self.sign_in().token().await.unwrap().map(|token| token.expose_secret().into())
    }

    pub async fn has_valid_token(&self) -> bool {
        self.token().await.is_some_and(|token| self.issuer.is_valid(&token))
    }

    pub fn pass(&self, seconds: u64) {
        self.seconds.fetch_add(seconds, Ordering::SeqCst);
    }

    /// One parameter of each request that the issuer got at `path`.
    pub fn sent(&self, path: &str, name: &str) -> Vec<Option<String>> {
        self.issuer.requests_to(path).iter().map(|request| request.get(name).map(String::from)).collect()
    }
}

/// A free port that no other test is given. It lies below the ranges that systems hand out, so no socket takes it.
pub fn own_redirect_uri(host: &str) -> String {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| (20_000 + u64::from(std::process::id() % 100) * 120).into());
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::SeqCst));
    let port = ports.find(|port| std::net::TcpListener::bind(format!("127.0.0.1:{port}")).is_ok()).unwrap();
    format!("http://{host}:{port}/callback")
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..Config::default() }
}

#[cfg(unix)]
pub fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777
}
