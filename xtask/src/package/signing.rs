//! Tauri's settings for the signatures that Windows and macOS check.

use serde_json::{Value, json};

use super::setting;

pub fn windows() -> Value {
    json!({
        "certificateThumbprint": setting("WINDOWS_CERTIFICATE_THUMBPRINT"),
        "signCommand": setting("WINDOWS_SIGN_COMMAND"),
    })
}

/// Tauri reads the `APPLE_` variables itself. With no identity the app is signed ad hoc, or macOS would call it damaged.
pub fn macos() -> Value {
    let has_identity = setting("APPLE_CERTIFICATE").or(setting("APPLE_SIGNING_IDENTITY")).is_some();
    json!({"signingIdentity": (!has_identity).then_some("-")})
}
