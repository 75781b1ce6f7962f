//! Everything that this crate says to the person.

use std::io;
use std::path::Path;

use docket_protocol::{Consent, Problem, Remedy, visible};

use crate::AuthError;
use crate::vault::Obstacle;

impl AuthError {
    pub fn problem(&self, connection: &str) -> Problem {
        let name = visible(connection);
        let sign_in = Remedy::SignIn { connection: connection.into() };
        let settings = Remedy::ConnectionSettings { connection: connection.into() };
        let problem = match self {
            Self::Local(problem) | Self::Barred(problem) => return problem.clone(),
            Self::Unreachable { reason, .. } if reason.contains("certificate") => Problem::failure(
                format!("The sign-in for “{name}” has a security certificate that this computer does not trust."),
                "Check this computer’s date. On a company network, ask your administrator to install its certificate.",
            )
            .with_remedy(Remedy::TryAgain),
            Self::Unreachable { .. } => Problem::failure(
                format!("Docket could not reach the sign-in for “{name}”."),
                "Check your network connection or VPN, then try again.",
            )
            .with_remedy(Remedy::TryAgain),
            Self::Unavailable { .. } => Problem::failure(
                format!("The sign-in for “{name}” is not working at the moment."),
                "Try again in a few minutes.",
            )
            .with_remedy(Remedy::TryAgain),
            Self::Unusable(_) => Problem::failure(
                format!("The sign-in for “{name}” gave an answer that Docket cannot use."),
                "Check the service’s address in Settings. If it is right, send the details to whoever runs the service.",
            )
            .with_remedy(settings),
            Self::Unsafe(_) => Problem::failure(
                format!("Docket stopped the sign-in to “{name}” because it could not be sure that it was safe."),
                "Check the service’s address in Settings. If it is right, send the details to whoever runs the service.",
            )
            .with_remedy(settings),
            Self::NeedsClient { redirect_uri } => Problem::setup(
                format!("“{name}” only lets apps sign in that it already knows."),
                format!(
                    "Ask whoever runs the service for a client ID with the return address {redirect_uri}, \
                     and enter it in Settings."
                ),
            )
            .with_remedy(settings),
            Self::BadRedirect => Problem::setup(
                format!("The return address for signing in to “{name}” does not lead to this computer."),
                "In Settings, clear it or change it to one such as http://localhost:8888/callback.",
            )
            .with_remedy(settings),
            Self::PortBusy { port, .. } => Problem::failure(
                format!("Docket needs port {port} on this computer to sign in to “{name}”, and it is not free."),
                "Finish any other sign-in or close the program that uses the port, then sign in again.",
            )
            .with_remedy(sign_in),
            Self::BadClientMetadataUrl => Problem::setup(
                format!("The address that tells “{name}” about Docket is not a full https address."),
                "Ask whoever set up this workspace to correct “auth.clientMetadataUrl” in mcp.json.",
            )
            .with_remedy(settings),
            Self::BadEntraSetting { setting, rule } => Problem::setup(
                format!("The Microsoft sign-in for “{name}” is set up wrongly: the {setting} {rule}."),
                "Correct it in Settings or in the workspace’s .env file, or ask whoever set up this workspace.",
            )
            .with_remedy(settings),
            Self::NoEntraToken { .. } => Problem::setup(
                format!("“{name}” needs a Microsoft sign-in, and Docket found none on this computer."),
                "Ask your administrator for a client ID and enter it in Settings, so that you can sign in with your \
                 browser. Or, if you use the Azure CLI, run “az login” and try again.",
            )
            .with_remedy(settings),
            Self::TokenRefused { .. } => Problem::setup(
                format!("“{name}” did not accept the Microsoft account that this computer is signed in to."),
                "Ask your administrator to check the tenant ID and the scope, and that the account has a role there.",
            )
            .with_remedy(settings),
            Self::Refused { description: Some(said), .. } if entra_refusal(said).is_some() => {
                let (cause, next_step) = entra_refusal(said).expect("the guard found it");
                Problem::setup(format!("Microsoft refused the sign-in to “{name}”: {cause}."), next_step)
                    .with_remedy(settings)
            }
            Self::Refused { code, description } => {
                let said = description.as_ref().unwrap_or(code);
                let message = format!("The sign-in to “{name}” was refused: “{said}”.");
                match code.as_str() {
                    _ if self.is_about_client() => {
                        Problem::setup(message, "Check the client ID and secret under “auth” in mcp.json.")
                            .with_remedy(settings)
                    }
                    "invalid_target" => Problem::setup(
                        message,
                        "Check the service’s address. If it is right, ask whoever set up this workspace to change \
                         “auth.resource” in mcp.json: false leaves it out.",
                    )
                    .with_remedy(settings),
                    "invalid_scope" => {
                        Problem::setup(message, "Ask whoever set up this workspace to check “auth.scopes” in mcp.json.")
                            .with_remedy(settings)
                    }
                    _ => Problem::failure(
                        message,
                        "Sign in again. If it is refused again, ask whoever runs the service for access.",
                    )
                    .with_remedy(sign_in),
                }
            }
            Self::Cancelled => {
                return Problem::failure(format!("The sign-in to “{name}” was cancelled."), "Sign in when you are ready.")
                    .with_remedy(sign_in);
            }
            Self::Abandoned => Problem::failure(
                format!("The sign-in to “{name}” was not finished in the browser."),
                "Sign in again, and follow the steps on the page that opens. If that page shows an error, send it to \
                 whoever set up this workspace.",
            )
            .with_remedy(sign_in),
        };
        problem.with_detail(self)
    }
}

/// The cause and the next step, for those of Entra's numbered errors that signing in again does not cure.
fn entra_refusal(description: &str) -> Option<(&'static str, &'static str)> {
    let number = description.split_once("AADSTS")?.1.split(|c: char| !c.is_ascii_digit()).next()?;
    Some(match number {
        "65001" | "90094" | "90095" => (
            "your organisation has not approved Docket",
            "Ask your administrator to grant admin consent to Docket’s app registration, then sign in again.",
        ),
        "50011" | "500113" => (
            "Docket’s return address is not registered",
            "Ask your administrator to add the redirect URI http://localhost to Docket’s app registration, under \
             “Mobile and desktop applications”.",
        ),
        "7000218" | "9002327" => (
            "Docket is registered as a website, not as a desktop app",
            "Ask your administrator to move the redirect URI http://localhost to “Mobile and desktop applications” in \
             Docket’s app registration.",
        ),
        "700016" | "700038" => (
            "your organisation has no app with this client ID",
            "Check the client ID and the tenant ID in Settings with your administrator.",
        ),
        "50194" | "90002" | "900023" => {
            ("the tenant ID is missing or wrong", "Ask your administrator for the tenant ID, and enter it in Settings.")
        }
        "650057" | "650052" | "500011" | "70011" => (
            "Docket’s app registration has no permission for this service",
            "Ask your administrator to check the scope, and to add its API permission to Docket’s app registration.",
        ),
        "50105" | "50020" => (
            "this account may not use Docket",
            "Sign in with your work account. If you did, ask your administrator to assign it to Docket’s app.",
        ),
        "53000" | "53001" | "53003" => (
            "your organisation’s access rules do not allow it from this computer",
            "Send the details to your administrator, who can look the sign-in up under Conditional Access.",
        ),
        _ => return None,
    })
}

/// What the browser shows when it comes back.
pub struct Page {
    pub title: &'static str,
    pub text: String,
}

pub fn signed_in_page(connection: &str) -> Page {
    let text = format!("Docket can now work with “{}”. Close this tab and go back to Docket.", visible(connection));
    Page { title: "You are signed in", text }
}

pub fn failed_page(problem: &Problem) -> Page {
    Page { title: "You are not signed in", text: format!("{} Go back to Docket for the next step.", problem.message) }
}

pub fn stray_page() -> Page {
    let text = "It is not part of a sign-in that Docket is waiting for. Close this tab and go back to Docket.".into();
    Page { title: "This page is out of date", text }
}

pub fn for_this_run_only(file: &Path, obstacle: &Obstacle) -> Problem {
    let (cause, next_step, detail) = match obstacle {
        Obstacle::Keychain(reason) => (
            "This computer’s keychain is locked or missing",
            if cfg!(target_os = "linux") {
                "Unlock the keychain, or install one such as GNOME Keyring, then start Docket again."
            } else {
                "Unlock the keychain and allow Docket to use it, then start Docket again."
            },
            reason.clone(),
        ),
        Obstacle::OtherVersion => (
            "Your saved sign-ins are from a newer version of Docket",
            "Update Docket to use them.",
            file.display().to_string(),
        ),
        Obstacle::File(error) => ("Docket cannot write to its data folder", CHECK_FOLDER, about(file, error)),
    };
    Problem::failure(format!("{cause}, so sign-ins and keys last only until you close Docket."), next_step)
        .with_detail(detail)
}

const CHECK_FOLDER: &str = "Check that the disk has room and that you may change Docket’s data folder.";

pub fn secrets_not_read(file: &Path, error: &io::Error) -> Problem {
    Problem::failure("Docket could not read your saved sign-ins and keys.", "Check that you may open its data folder.")
        .with_remedy(Remedy::TryAgain)
        .with_detail(about(file, error))
}

pub fn secret_not_removed(file: &Path, error: &io::Error) -> Problem {
    Problem::failure(
        "Docket could not remove the saved sign-in or key, so it will be back at the next start.",
        CHECK_FOLDER,
    )
    .with_detail(about(file, error))
}

pub fn held_elsewhere() -> Problem {
    Problem::failure(
        "Another copy of Docket is renewing this sign-in and has not finished.",
        "Close the other copy, or stop docket-cli, then try again.",
    )
    .with_remedy(Remedy::TryAgain)
}

pub fn approval_not_saved(file: &Path, error: &io::Error) -> Problem {
    Problem::failure("Docket could not save what you allowed, so it will ask at the next start.", CHECK_FOLDER)
        .with_detail(about(file, error))
}

pub fn not_allowed(consent: &Consent) -> Problem {
    let message = match consent {
        Consent::Command { connection, .. } => {
            format!("“{}” was not started, because running its program was not allowed.", visible(connection))
        }
        Consent::Origin { name, origin, .. } => {
            format!(
                "“{}” was not given your sign-in or key, because sending it to {origin} was not allowed.",
                visible(name)
            )
        }
    };
    Problem::setup(message, "If you trust this workspace, try again and allow it.").with_remedy(Remedy::TryAgain)
}

fn about(file: &Path, error: &io::Error) -> String {
    format!("{}: {error}", file.display())
}
