//! Who Docket is to an issuer: a client that the workspace names or describes, or one that Docket registers.

use docket_workspace::has_user;
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::discovery::Issuer;
use super::wire::{self, printable};
use crate::{AuthError, Http};

/// How a client proves itself at the token endpoint.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Method {
    #[serde(rename = "none")]
    Public,
    #[serde(rename = "client_secret_basic")]
    Basic,
    #[serde(rename = "client_secret_post")]
    Post,
}

impl Method {
    fn first_offered(issuer: &Issuer, liked: &[Self]) -> Option<Self> {
        let offered = issuer.client_methods.as_ref()?;
        liked.iter().copied().find(|method| offered.iter().any(|name| json!(method) == **name))
    }

    /// Basic is the default of RFC 8414.
    fn for_secret(issuer: &Issuer) -> Self {
        Self::first_offered(issuer, &[Self::Basic, Self::Post]).unwrap_or(Self::Basic)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub id: String,
    pub secret: Option<String>,
    pub method: Method,
}

impl Client {
    pub fn configured(id: &str, secret: Option<&str>, issuer: &Issuer) -> Self {
        Self { id: id.into(), secret: secret.map(String::from), method: Method::for_secret(issuer) }
    }

    /// A client whose id is the address of its metadata document, which the issuer fetches.
    pub fn described_at(address: &str) -> Result<Self, AuthError> {
        let is_sound =
            |url: Url| url.scheme() == "https" && url.path() != "/" && url.fragment().is_none() && !has_user(&url);
        if !Url::parse(address).is_ok_and(is_sound) {
            return Err(AuthError::BadClientMetadataUrl);
        }
        Ok(Self { id: address.into(), secret: None, method: Method::Public })
    }

    pub fn secret(&self) -> Option<&str> {
        self.secret.as_deref().filter(|_| self.method != Method::Public)
    }
}

/// A client that an issuer made for Docket (RFC 7591), and what it was made for.
#[derive(Serialize, Deserialize)]
pub struct Registration {
    pub client: Client,
    issuer: String,
    redirect_uri: String,
    /// `None` if it was not tied to any.
    scopes: Option<Vec<String>>,
    expires_at: Option<u64>,
}

#[derive(Deserialize)]
struct Registered {
    client_id: String,
    client_secret: Option<String>,
    client_secret_expires_at: Option<u64>,
    token_endpoint_auth_method: Option<Method>,
}

impl Registration {
    pub fn fits(&self, issuer: &Issuer, redirect_uri: &str, scopes: &[String], now: u64) -> bool {
        self.issuer == issuer.id
            && self.redirect_uri == redirect_uri
            && self.scopes.as_ref().is_none_or(|allowed| scopes.iter().all(|scope| allowed.contains(scope)))
            && self.expires_at.is_none_or(|end| now < end)
    }

    pub async fn request(
        http: &Http,
        issuer: &Issuer,
        redirect_uri: &str,
        scopes: &[String],
    ) -> Result<Self, AuthError> {
        // Some issuers grant only the scopes that were registered. Others refuse to register a server's scopes.
        match Self::request_for(http, issuer, redirect_uri, Some(scopes)).await {
            Err(AuthError::Refused { code, .. }) if code == "invalid_client_metadata" && !scopes.is_empty() => {
                Self::request_for(http, issuer, redirect_uri, None).await
            }
            other => other,
        }
    }

    async fn request_for(
        http: &Http,
        issuer: &Issuer,
        redirect_uri: &str,
        scopes: Option<&[String]>,
    ) -> Result<Self, AuthError> {
        let needs_client = || AuthError::NeedsClient { redirect_uri: redirect_uri.into() };
        let endpoint = issuer.registration.clone().ok_or_else(needs_client)?;
        let method = Method::first_offered(issuer, &[Method::Public, Method::Basic, Method::Post]);
        let mut request = json!({
            "client_name": "Docket",
            "application_type": "native",
            "redirect_uris": [redirect_uri],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method.unwrap_or(Method::Public),
        });
        if let Some(scopes @ [_, ..]) = scopes {
            request["scope"] = scopes.join(" ").into();
        }

        let answer = wire::send(http, http.post(endpoint).json(&request)).await?;
        if matches!(
            answer.status,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED
        ) {
            return Err(needs_client());
        }
        let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        if let Some(code) = body["error"].as_str() {
            return Err(wire::refusal(code, body["error_description"].as_str(), &[]));
        }
        let registered =
            Registered::deserialize(body).ok().filter(|_| answer.status.is_success()).ok_or_else(|| {
                let issuer = printable(&issuer.id);
                AuthError::Unusable(format!(
                    "{issuer} answered a registration with {} and no usable client",
                    answer.status
                ))
            })?;

        let method = registered.token_endpoint_auth_method.or(method).unwrap_or(Method::Basic);
        Ok(Self {
            client: Client { id: registered.client_id, secret: registered.client_secret, method },
            issuer: issuer.id.clone(),
            redirect_uri: redirect_uri.into(),
            scopes: scopes.map(<[String]>::to_vec),
            // Zero means never.
            expires_at: registered.client_secret_expires_at.filter(|&end| end > 0),
        })
    }
}
