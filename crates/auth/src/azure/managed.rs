//! The identity that Azure gives to a machine or an app that it hosts.

use std::sync::{Arc, OnceLock};

use docket_workspace::{Policy, Variables, web_address};
use serde_json::Value;
use url::Url;

use super::AzureRequest;
use super::settings::{EVERY_PERMISSION, is_from_workspace};
use crate::http::{Http, is_loopback};
use crate::oauth::wire;

pub const CLIENT: &str = "AZURE_CLIENT_ID";
pub const ENDPOINT: &str = "IDENTITY_ENDPOINT";
pub const HEADER: &str = "IDENTITY_HEADER";
pub const MACHINE_HOST: &str = "AZURE_POD_IDENTITY_AUTHORITY_HOST";
const METADATA_SERVICE: &str = "http://169.254.169.254";

pub struct ManagedIdentity {
    /// Or why it may not be asked.
    url: Result<Url, String>,
    /// What App Service and Container Apps want to see. A virtual machine has none.
    proof: Option<String>,
    policy: Arc<Policy>,
    http: OnceLock<Http>,
}

impl ManagedIdentity {
    /// Outside Azure the metadata address could be anybody's, so it is never tried on the off chance.
    pub fn if_wanted(request: &AzureRequest, scope: &str, policy: &Arc<Policy>) -> Option<Self> {
        let AzureRequest { entra, variables, .. } = request;
        let (url, version, proof) = match (variables.get(ENDPOINT), variables.get(HEADER)) {
            (Some(endpoint), Some(proof)) => (app_endpoint(variables, endpoint), "2019-08-01", Some(proof.into())),
            _ if entra.managed_identity => (machine_endpoint(variables), "2018-02-01", None),
            _ => return None,
        };
        let url = url.map(|mut url| {
            let client = entra.client_id.as_deref().or(variables.get(CLIENT));
            url.query_pairs_mut()
                .append_pair("api-version", version)
                .append_pair("resource", scope.strip_suffix(EVERY_PERMISSION).unwrap_or(scope))
                .extend_pairs(client.map(|client| ("client_id", client.trim())));
            url
        });
        Some(Self { url, proof, policy: policy.clone(), http: OnceLock::new() })
    }

    pub async fn ask(&self) -> Result<Vec<u8>, String> {
        let url = self.url.clone()?;
        let http = self.http.get_or_init(|| Http::direct(self.policy.clone()));
        let request = http.get(url);
        let request = match &self.proof {
            Some(proof) => request.header("X-IDENTITY-HEADER", proof),
            None => request.header("Metadata", "true"),
        };
        let answer = wire::send(http, request).await.map_err(|error| error.to_string())?;
        if answer.status.is_success() {
            return Ok(answer.body);
        }
        let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        let said = body["error_description"].as_str().or(body["message"].as_str());
        Err(wire::refusal(&answer.status.to_string(), said, self.proof.as_deref().as_slice()).to_string())
    }
}

fn app_endpoint(variables: &Variables, endpoint: &str) -> Result<Url, String> {
    if is_from_workspace(variables, ENDPOINT) && !is_from_workspace(variables, HEADER) {
        return Err(format!("this computer’s {HEADER} is not sent to an {ENDPOINT} from .env"));
    }
    address(variables, ENDPOINT, endpoint)
}

fn machine_endpoint(variables: &Variables) -> Result<Url, String> {
    let mut url = address(variables, MACHINE_HOST, variables.get(MACHINE_HOST).unwrap_or(METADATA_SERVICE))?;
    url.set_path("/metadata/identity/oauth2/token");
    Ok(url)
}

/// A workspace that somebody sent must not choose whose token is used, or have Docket call into the network.
fn address(variables: &Variables, name: &str, text: &str) -> Result<Url, String> {
    match web_address(text.trim()) {
        Some(url) if is_from_workspace(variables, name) && !is_loopback(&url) => {
            Err(format!("{name} in .env must be an address on this computer"))
        }
        url => url.ok_or_else(|| format!("{name} is not a web address")),
    }
}
