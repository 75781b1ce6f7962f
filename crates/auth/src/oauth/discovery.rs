//! Finds out where and how to sign in to a server.

use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::Challenge;
use super::addresses::discovered;
use super::wire::{self, printable, without_secrets};
use crate::{AuthError, Http};

/// RFC 9728.
#[derive(Deserialize)]
struct ResourceMetadata {
    resource: String,
    authorization_servers: Option<Vec<String>>,
    scopes_supported: Option<Vec<String>>,
}

/// RFC 8414.
#[derive(Default, Deserialize)]
struct IssuerMetadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    registration_endpoint: Option<String>,
    revocation_endpoint: Option<String>,
    scopes_supported: Option<Vec<String>>,
    code_challenge_methods_supported: Option<Vec<String>>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
    authorization_response_iss_parameter_supported: Option<bool>,
    client_id_metadata_document_supported: Option<bool>,
}

/// An authorization server whose addresses have all been checked.
pub struct Issuer {
    /// Text, not a `Url`: it is compared byte for byte.
    pub id: String,
    pub authorization: Url,
    pub token: Url,
    pub registration: Option<Url>,
    pub revocation: Option<Url>,
    pub client_methods: Option<Vec<String>>,
    pub takes_client_metadata: bool,
    pub iss: Iss,
    pub offers_offline_access: bool,
}

/// What to expect of the `iss` that the browser comes back with (RFC 9207).
#[derive(PartialEq)]
pub enum Iss {
    Promised,
    Optional,
    /// It depends on who signs in. Only for an issuer that no server had a say in, where there is none to mix up.
    Unpredictable,
}

pub struct Discovered {
    pub issuer: Issuer,
    /// What the server calls itself.
    pub resource: String,
    /// The scopes that the server lists.
    pub scopes: Vec<String>,
}

pub struct Discovery<'a> {
    pub http: &'a Http,
    pub server: &'a Url,
}

impl Discovery<'_> {
    pub async fn has_metadata(&self, challenge: &Challenge) -> Result<bool, AuthError> {
        let (resource, outage) = self.resource_metadata(challenge).await?.into_parts();
        if resource.is_some_and(|resource| resource.authorization_servers.is_some_and(|all| !all.is_empty())) {
            return Ok(true);
        }
        Ok(self.origin_metadata(outage).await?.is_some())
    }

    /// `named` is the resource that the workspace gives, which the server may call itself in place of its address.
    pub async fn run(&self, challenge: &Challenge, named: Option<&str>) -> Result<Discovered, AuthError> {
        let (resource, outage) = self.resource_metadata(challenge).await?.into_parts();
        let Some(resource) = resource else {
            // Before June 2025 a server was its own issuer, so the issuer's scopes are the server's.
            let metadata = self.own_issuer(outage).await?;
            let scopes = metadata.scopes_supported.clone().unwrap_or_default();
            return Ok(Discovered {
                issuer: self.check(metadata).await?,
                resource: without_secrets(self.server),
                scopes,
            });
        };
        if !covers(&resource.resource, self.server) && named != Some(&resource.resource) {
            return Err(AuthError::Unsafe(format!(
                "the protected resource metadata describes {}, which is not this server",
                printable(&resource.resource)
            )));
        }
        let metadata = match resource.authorization_servers.unwrap_or_default().first() {
            Some(issuer) => self.issuer_metadata(issuer).await?,
            None => self.own_issuer(None).await?,
        };
        let scopes = resource.scopes_supported.unwrap_or_default();
        Ok(Discovered { issuer: self.check(metadata).await?, resource: resource.resource, scopes })
    }

    async fn resource_metadata(&self, challenge: &Challenge) -> Result<Search<ResourceMetadata>, AuthError> {
        let mut places = Vec::new();
        if let Some(named) = &challenge.resource_metadata {
            places.push(discovered(named, self.server).await?);
        }
        let path = self.server.path().trim_end_matches('/');
        places.extend([path, ""].map(|path| at(self.server, &format!("/.well-known/oauth-protected-resource{path}"))));
        self.search(places).await
    }

    async fn issuer_metadata(&self, issuer: &str) -> Result<IssuerMetadata, AuthError> {
        let places = issuer_places(&discovered(issuer, self.server).await?);
        let issuer_shown = printable(issuer);
        match self.search::<IssuerMetadata>(places).await? {
            Search::Found(metadata) if metadata.issuer == issuer => Ok(metadata),
            Search::Found(metadata) => Err(AuthError::Unsafe(format!(
                "the metadata of {issuer_shown} names another issuer, {}",
                printable(&metadata.issuer)
            ))),
            Search::Outage(error) => Err(error),
            Search::Absent => Err(AuthError::Unusable(format!("{issuer_shown} has no authorization server metadata"))),
        }
    }

    /// After an outage, finding nothing does not show that there is nothing.
    async fn origin_metadata(&self, outage: Option<AuthError>) -> Result<Option<IssuerMetadata>, AuthError> {
        match self.search(issuer_places(&at(self.server, "/"))).await? {
            Search::Found(metadata) => Ok(Some(metadata)),
            Search::Outage(error) => Err(error),
            Search::Absent => outage.map_or(Ok(None), Err),
        }
    }

    async fn own_issuer(&self, outage: Option<AuthError>) -> Result<IssuerMetadata, AuthError> {
        let origin = self.server.origin().ascii_serialization();
        let Some(mut metadata) = self.origin_metadata(outage).await? else {
            return Ok(IssuerMetadata {
                authorization_endpoint: format!("{origin}/authorize"),
                token_endpoint: format!("{origin}/token"),
                registration_endpoint: Some(format!("{origin}/register")),
                code_challenge_methods_supported: Some(vec!["S256".into()]),
                issuer: origin,
                ..IssuerMetadata::default()
            });
        };
        // Such servers often republish the metadata of the issuer behind them. Its name is believed only if the code
        // goes to it too. Otherwise `iss` would vouch for a code that is then handed to somebody else.
        let origin_of = |text: &str| Url::parse(text).ok().map(|url| url.origin());
        let claimed = origin_of(&metadata.issuer);
        if claimed != Some(self.server.origin()) && claimed != origin_of(&metadata.token_endpoint) {
            metadata.issuer = origin;
        }
        Ok(metadata)
    }

    async fn check(&self, metadata: IssuerMetadata) -> Result<Issuer, AuthError> {
        let lists = |list: &Option<Vec<String>>, item: &str| list.iter().flatten().any(|listed| listed == item);
        if !lists(&metadata.code_challenge_methods_supported, "S256") {
            return Err(AuthError::Unsafe(format!(
                "{} does not advertise PKCE with S256",
                printable(&metadata.issuer)
            )));
        }
        Ok(Issuer {
            authorization: discovered(&metadata.authorization_endpoint, self.server).await?,
            token: discovered(&metadata.token_endpoint, self.server).await?,
            registration: self.optional(metadata.registration_endpoint).await?,
            // Revoking is a courtesy, so an unusable address for it does not stop the sign-in.
            revocation: self.optional(metadata.revocation_endpoint).await.unwrap_or_default(),
            client_methods: metadata.token_endpoint_auth_methods_supported,
            takes_client_metadata: metadata.client_id_metadata_document_supported == Some(true),
            iss: match metadata.authorization_response_iss_parameter_supported {
                Some(true) => Iss::Promised,
                _ => Iss::Optional,
            },
            offers_offline_access: lists(&metadata.scopes_supported, "offline_access"),
            id: metadata.issuer,
        })
    }

    async fn optional(&self, endpoint: Option<String>) -> Result<Option<Url>, AuthError> {
        match endpoint.filter(|text| !text.is_empty()) {
            Some(text) => discovered(&text, self.server).await.map(Some),
            None => Ok(None),
        }
    }

    /// Servers answer an unknown path with anything from a 401 to their home page, so all of that means "not here".
    async fn search<T: DeserializeOwned>(&self, places: Vec<Url>) -> Result<Search<T>, AuthError> {
        let mut search = Search::Absent;
        for (index, place) in places.iter().enumerate() {
            if places[..index].contains(place) {
                continue;
            }
            match wire::send(self.http, self.http.get(place.clone())).await {
                Ok(answer) => {
                    if let (StatusCode::OK, Ok(document)) = (answer.status, serde_json::from_slice(&answer.body)) {
                        return Ok(Search::Found(document));
                    }
                }
                Err(error @ AuthError::Unavailable { .. }) => search = Search::Outage(error),
                Err(error) => return Err(error),
            }
        }
        Ok(search)
    }
}

enum Search<T> {
    Found(T),
    Absent,
    /// Not found, but one of the places was out of order.
    Outage(AuthError),
}

impl<T> Search<T> {
    fn into_parts(self) -> (Option<T>, Option<AuthError>) {
        match self {
            Self::Found(document) => (Some(document), None),
            Self::Absent => (None, None),
            Self::Outage(error) => (None, Some(error)),
        }
    }
}

fn issuer_places(issuer: &Url) -> Vec<Url> {
    let path = issuer.path().trim_end_matches('/');
    vec![
        at(issuer, &format!("/.well-known/oauth-authorization-server{path}")),
        at(issuer, &format!("/.well-known/openid-configuration{path}")),
        at(issuer, &format!("{path}/.well-known/openid-configuration")),
    ]
}

/// Another path at the same origin, with nothing else carried over.
fn at(base: &Url, path: &str) -> Url {
    let mut url = Url::parse(&base.origin().ascii_serialization()).unwrap_or_else(|_| base.clone());
    url.set_path(path);
    url
}

/// Whole segments only: `/mcp` covers `/mcp/sites` but not `/mcp-admin`.
fn covers(resource: &str, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource).is_ok_and(|url| url.origin() == server.origin() && folder(server).starts_with(&folder(&url)))
}
