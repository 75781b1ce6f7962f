use docket_protocol::Problem;

/// Why a sign-in or a renewal failed. No variant holds a key or a token. [`Self::problem`] words it for the person.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum AuthError {
    #[error("{origin} could not be reached: {reason}")]
    Unreachable { origin: String, reason: String },
    /// The policy or a proxy stood in the way.
    #[error(transparent)]
    Barred(Problem),
    /// The issuer is down or overloaded. Nothing follows from it about the sign-in.
    #[error("{origin} answered {answer}")]
    Unavailable { origin: String, answer: String },
    /// An answer or a metadata document that is not what OAuth describes.
    #[error("{0}")]
    Unusable(String),
    /// Going on could hand a credential to the wrong party.
    #[error("{0}")]
    Unsafe(String),
    #[error("the authorization server offers no dynamic client registration, and no client ID is configured")]
    NeedsClient { redirect_uri: String },
    #[error("auth.redirectUri must be an http address on localhost, 127.0.0.1 or [::1], without a fragment")]
    BadRedirect,
    #[error("{reason}")]
    PortBusy { port: u16, reason: String },
    /// The issuer's own error, cut short and made safe to print.
    #[error("{code}{}", description.as_ref().map(|text| format!(": {text}")).unwrap_or_default())]
    Refused { code: String, description: Option<String> },
    #[error("auth.clientMetadataUrl must be an https address with a path, and without a fragment or a user name")]
    BadClientMetadataUrl,
    #[error("the {setting} {rule}")]
    BadEntraSetting { setting: &'static str, rule: &'static str },
    /// No managed identity or Azure tool gave a token. Each has its reason.
    #[error("{}", reasons.join("\n"))]
    NoEntraToken { reasons: Vec<String> },
    #[error("the token from {from} was answered with 401, and {from} has no other")]
    TokenRefused { from: &'static str },
    #[error("the sign-in was cancelled")]
    Cancelled,
    /// The browser did not come back within the time limit.
    #[error("no OAuth callback arrived")]
    Abandoned,
    /// The browser or the stored secrets failed.
    #[error(transparent)]
    Local(#[from] Problem),
}

impl AuthError {
    /// The issuer does not know the client, or does not accept its secret.
    pub(crate) fn is_about_client(&self) -> bool {
        matches!(self, Self::Refused { code, .. } if code == "invalid_client" || code == "unauthorized_client")
    }
}
