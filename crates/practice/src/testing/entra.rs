//! Microsoft Entra on loopback: the v2.0 sign-in for a desktop app, and both managed identity endpoints.

mod rules;
mod tools;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use tokio_util::task::AbortOnDropHandle;

use self::rules::Directory;
pub use self::tools::FakeAzureTool;
use super::{IssuerRequest, loopback};

/// It knows one tenant and one app, registered with `http://localhost`, and approves every well-formed sign-in by
/// itself. Clones share one server, which stops with the last of them.
#[derive(Clone)]
pub struct StandInEntra {
    url: String,
    directory: Arc<Mutex<Directory>>,
    _server: Arc<AbortOnDropHandle<()>>,
}

impl StandInEntra {
    pub const TENANT: &str = "7e4a4700-1111-4222-8333-444455556666";
    pub const CLIENT: &str = "d0c4e700-aaaa-4bbb-8ccc-ddddeeeeffff";
    /// The app may ask for these and no others.
    pub const SCOPES: [&str; 2] = ["https://ai.azure.com/.default", "https://cognitiveservices.azure.com/.default"];
    /// The `IDENTITY_HEADER` that goes with [`Self::identity_endpoint`].
    pub const IDENTITY_HEADER: &str = "proof-of-this-app";

    pub async fn start() -> Self {
        let (listener, address) = loopback::bind().await;
        let url = format!("http://{address}");
        let directory = Arc::new(Mutex::new(Directory::new()));
        let router = Router::new().fallback(answer).with_state(directory.clone());
        Self { url, directory, _server: Arc::new(loopback::serve(listener, router)) }
    }

    /// For `AZURE_AUTHORITY_HOST`, and for `AZURE_POD_IDENTITY_AUTHORITY_HOST`, where it plays a virtual machine's.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// For `IDENTITY_ENDPOINT`.
    pub fn identity_endpoint(&self) -> String {
        format!("{}/msi/token", self.url)
    }

    /// Whether this access token, without `Bearer `, is good now for `scope`.
    pub fn is_valid(&self, token: &str, scope: &str) -> bool {
        self.directory().is_valid(token, scope)
    }

    /// An access token such as `az` would hold, for a [`FakeAzureTool`] to give.
    pub fn issue(&self, scope: &str) -> String {
        let mut directory = self.directory();
        let user = directory.user.clone();
        directory.issue(scope, &user)
    }

    pub fn requests(&self) -> Vec<IssuerRequest> {
        self.directory().requests.clone()
    }

    /// Those whose path has this ending, such as `/authorize` or `/v2.0/token`.
    pub fn requests_to(&self, ending: &str) -> Vec<IssuerRequest> {
        self.requests().into_iter().filter(|request| request.path.ends_with(ending)).collect()
    }

    /// Who signs in from now on.
    pub fn set_user(&self, user: &str) {
        self.directory().user = user.into();
    }

    /// For access tokens issued from now on. It starts at one hour.
    pub fn set_token_lifetime(&self, lifetime: Duration) {
        self.directory().lifetime = lifetime;
    }

    /// As when no administrator has consented, and people may not.
    pub fn withhold_consent(&self) {
        self.directory().has_consent = false;
    }

    /// As when the redirect URI was added under “Web”, so that a client secret is expected.
    pub fn register_as_web_app(&self) {
        self.directory().is_public_client = false;
    }

    /// Ends every access token. Refresh tokens still work.
    pub fn expire_tokens(&self) {
        self.directory().access_tokens.clear();
    }

    /// Ends every access token and refresh token, so that only a new sign-in helps.
    pub fn revoke_tokens(&self) {
        self.expire_tokens();
        self.directory().refresh_tokens.clear();
    }

    fn directory(&self) -> MutexGuard<'_, Directory> {
        self.directory.lock().expect("no rule panics")
    }
}

async fn answer(
    State(directory): State<Arc<Mutex<Directory>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let encoded = if method == Method::GET { uri.query().unwrap_or_default().as_bytes() } else { &body };
    let request = IssuerRequest {
        path: uri.path().into(),
        parameters: url::form_urlencoded::parse(encoded).into_owned().collect(),
        authorization: headers.get("authorization").and_then(|value| value.to_str().ok()).map(String::from),
    };
    let mut directory = directory.lock().expect("no rule panics");
    directory.requests.push(request.clone());
    directory.answer(&method, &request, &headers)
}
