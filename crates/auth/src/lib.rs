//! Sign-in, consent, stored secrets, and the HTTP client that they and all other parts use.

mod azure;
mod browser;
mod clock;
mod consents;
mod error;
mod files;
mod http;
mod oauth;
mod proxy;
mod tasks;
mod vault;
mod wording;

pub use azure::{AzureRequest, AzureSignIn};
pub use browser::{named_browser, open_in_browser};
pub use consents::Consents;
pub use error::AuthError;
pub use http::{Http, SendError, causes, http_client, is_loopback, is_private, retry_after};
pub use oauth::{Challenge, SignIn};
pub use proxy::usual_proxy;
pub use vault::{Keychain, SecretName, Vault};
