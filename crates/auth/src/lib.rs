//! Sign-in, consent and stored secrets.

mod azure;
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
pub use consents::Consents;
pub use error::AuthError;
pub use http::{Http, SendError, http_client, is_loopback, is_private};
pub use oauth::{Challenge, SignIn};
pub use proxy::usual_proxy;
pub use vault::{Keychain, SecretName, Vault};
