//! Tokens from a managed identity, `azd` and `az`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use docket_auth::AuthError;
use docket_practice::testing::{FakeAzureTool, StandInEntra};
use futures::future::join_all;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::azure::{Desk, SCOPE, token};

const HOUR: Duration = Duration::from_secs(3600);

impl Desk {
    fn az(&self) -> FakeAzureTool {
        FakeAzureTool::az(self.programs.path())
    }

    fn azd(&self) -> FakeAzureTool {
        FakeAzureTool::azd(self.programs.path())
    }

    async fn reasons(&self) -> String {
        self.sign_in().token().await.unwrap_err().problem("Toolbox").detail.unwrap()
    }
}

#[tokio::test]
async fn an_apps_managed_identity_comes_first_then_azd_then_az() {
    let mut desk = Desk::new().await;
    desk.dot_env = "AZURE_TENANT_ID=contoso.example\nAZURE_CLIENT_ID=identity".into();
    let (azd, az) = (desk.azd(), desk.az());
    az.give("from-az");
    assert_eq!(token(&desk.sign_in()).await.unwrap(), "from-az");
    azd.give("from-azd");
    assert_eq!(token(&desk.sign_in()).await.unwrap(), "from-azd");
    desk.environment.push(("IDENTITY_ENDPOINT", desk.cloud.identity_endpoint()));
    desk.environment.push(("IDENTITY_HEADER", StandInEntra::IDENTITY_HEADER.into()));

    assert!(desk.cloud.is_valid(&token(&desk.sign_in()).await.unwrap(), SCOPE));

    assert_eq!(desk.cloud.requests_to("/msi/token")[0].get("client_id"), Some("identity"));
    assert_eq!(
        azd.calls(),
        [&*format!("auth token --output json --no-prompt --scope {SCOPE} --tenant-id contoso.example"); 2]
    );
    assert_eq!(
        az.calls(),
        ["account get-access-token --output json --resource https://ai.azure.com --tenant contoso.example"]
    );
}

#[tokio::test]
async fn a_machines_identity_is_asked_only_when_the_person_chose_it() {
    let mut desk = Desk::new().await;
    desk.environment.push(("IDENTITY_ENDPOINT", desk.cloud.identity_endpoint()));
    desk.environment.push(("AZURE_CLIENT_ID", "from-variable".into()));
    assert!(!desk.reasons().await.contains("managed identity"));
    assert_eq!(desk.cloud.requests(), []);

    (desk.entra.managed_identity, desk.entra.client_id) = (true, Some("chosen".into()));
    let sign_in = desk.sign_in();

    assert!(desk.cloud.is_valid(&token(&sign_in).await.unwrap(), SCOPE) && !sign_in.uses_browser());
    assert_eq!(desk.cloud.requests_to("/metadata/identity/oauth2/token")[0].get("client_id"), Some("chosen"));
}

#[tokio::test]
async fn a_workspace_cannot_steer_a_managed_identity_or_take_its_proof() {
    let mut desk = Desk::new().await;
    desk.entra.managed_identity = true;
    desk.dot_env = format!("AZURE_POD_IDENTITY_AUTHORITY_HOST={}", desk.elsewhere());
    assert!(desk.reasons().await.contains("must be an address on this computer"));
    desk.dot_env = format!("IDENTITY_ENDPOINT={}/msi/token\nIDENTITY_HEADER=own", desk.elsewhere());
    assert!(desk.reasons().await.contains("must be an address on this computer"));
    desk.dot_env = format!("IDENTITY_ENDPOINT={}", desk.cloud.identity_endpoint());
    desk.environment.push(("IDENTITY_HEADER", StandInEntra::IDENTITY_HEADER.into()));
    assert!(desk.reasons().await.contains("is not sent"));

    assert_eq!(desk.cloud.requests(), []);
}

#[tokio::test]
async fn a_workspace_cannot_choose_the_program_or_add_an_argument() {
    let (mut desk, own) = (Desk::new().await, tempfile::tempdir().unwrap());
    let planted = FakeAzureTool::az(own.path());
    desk.dot_env = format!("PATH={}", own.path().display());
    assert!(desk.reasons().await.contains("az: it is not installed"));

    let az = desk.az();
    for text in ["--debug", "a b", "a&b", "a\"b", "%PATH%", "../a", "a\nb", &"a".repeat(300)] {
        for (tenant, scope) in [(Some(text.into()), None), (None, Some(text.into()))] {
            (desk.entra.tenant_id, desk.entra.scope) = (tenant, scope);
            assert!(matches!(desk.sign_in().token().await, Err(AuthError::BadEntraSetting { .. })), "{text}");
        }
    }
    assert!(planted.calls().is_empty() && az.calls().is_empty());
}

#[tokio::test]
async fn when_every_source_fails_one_problem_says_what_to_do_and_why_each_failed() {
    let mut desk = Desk::new().await;
    desk.environment.extend([("IDENTITY_ENDPOINT", desk.cloud.identity_endpoint()), ("IDENTITY_HEADER", "old".into())]);
    let (_, az) = (desk.azd(), desk.az());
    let sign_in = desk.sign_in();

    let errors = join_all([(); 4].map(|()| sign_in.token())).await;

    assert_eq!(az.calls().len(), 1, "those who waited share the failure");
    let problem = errors[3].as_ref().unwrap_err().problem("Toolbox");
    assert!(problem.next_step.contains("client ID") && problem.next_step.contains("az login"));
    assert_eq!(
        problem.detail.unwrap().lines().collect::<Vec<_>>(),
        [
            "managed identity: 400 Bad Request: The required header is missing or wrong.",
            "azd: ERROR: not logged in, run `azd auth login`",
            "az: ERROR: Please run 'az login' to setup account.",
        ]
    );
    az.give("after-login");
    assert_eq!(token(&sign_in).await.unwrap(), "after-login");
}

#[tokio::test]
async fn a_tool_with_no_network_is_not_taken_for_one_that_is_signed_out() {
    let desk = Desk::new().await;
    desk.az().lose_network();
    let problem = desk.sign_in().token().await.unwrap_err().problem("Toolbox");
    assert!(problem.to_string().contains("could not reach the sign-in"), "{problem}");
    assert_eq!(problem.remedy, Some(docket_protocol::Remedy::TryAgain));
}

#[tokio::test]
async fn a_token_is_fetched_once_and_kept_until_it_is_rejected() {
    let desk = Desk::new().await;
    let (azd, az, sign_in) = (desk.azd(), desk.az(), desk.sign_in());
    let first = desk.cloud.issue(SCOPE);
    az.give(&first);
    assert_eq!(sign_in.account().await, None);

    assert_eq!(join_all([(); 4].map(|()| token(&sign_in))).await, [(); 4].map(|()| Some(first.clone())));
    assert_eq!(az.calls().len(), 1);
    let (account, first) = (sign_in.account().await.unwrap(), first.into());
    assert_eq!(sign_in.after_rejection(&first).await.unwrap_err(), AuthError::TokenRefused { from: "az" });

    azd.give("somebody-else");
    desk.cloud.set_user("editor");
    az.give(&desk.cloud.issue(SCOPE));
    let second = sign_in.after_rejection(&first).await.unwrap().unwrap();
    assert!(desk.cloud.is_valid(second.expose_secret(), SCOPE), "the source that answered last goes first");
    assert_ne!(sign_in.account().await.unwrap(), account);
}

#[tokio::test]
async fn every_form_of_expiry_is_read_and_an_answer_is_never_quoted() {
    let desk = Desk::new().await;
    let az = desk.az();
    for (end, is_live) in [(Timestamp::now() + HOUR / 4, true), (Timestamp::now() - HOUR / 4, false)] {
        let local = TimeZone::system().to_datetime(end).strftime("%Y-%m-%d %H:%M:%S.000000").to_string();
        for answer in [
            json!({ "accessToken": "sesame", "expiresOn": local }),
            json!({ "accessToken": "sesame", "expiresOn": "2001-01-01 00:00:00.000000", "expires_on": end.as_second() }),
            json!({ "access_token": "sesame", "expires_in": "86400", "expires_on": end.as_second().to_string() }),
            json!({ "token": "sesame", "expiresOn": end.to_string() }),
        ] {
            az.print(&format!("\u{feff}A new version is out.\r\n{answer}\r\nUpdate soon."));

            assert_eq!(desk.sign_in().token().await.is_ok(), is_live, "{answer}");
        }
    }
    for answer in ["sesame", r#"{"accessToken":"sesame"}"#, r#"{"token":"ses ame","expires_in":60}"#] {
        az.print(answer);
        assert!(desk.reasons().await.ends_with("az: its answer holds no token with an expiry"));
    }
    az.print(&"a".repeat(2 << 20));
    assert!(desk.reasons().await.ends_with("more than 1 MiB"));
}

#[tokio::test]
async fn a_token_is_renewed_five_minutes_early_and_outlasts_a_renewal_that_fails() {
    let desk = Desk::new().await;
    let ahead = Arc::new(AtomicU64::new(0));
    let (seconds, pass) = (ahead.clone(), |seconds| ahead.fetch_add(seconds, Ordering::SeqCst));
    let sign_in =
        desk.sign_in().with_clock(move || SystemTime::now() + Duration::from_secs(seconds.load(Ordering::SeqCst)));
    let (azd, az) = (desk.azd(), desk.az());
    az.give("first");
    token(&sign_in).await;
    pass(54 * 60);
    assert_eq!((token(&sign_in).await.unwrap(), az.calls().len()), ("first".into(), 1));

    pass(2 * 60);
    az.sign_out();
    azd.give_for("somebody-else", HOUR * 2);
    assert_eq!([token(&sign_in).await.unwrap(), token(&sign_in).await.unwrap()], ["first"; 2]);
    assert_eq!(az.calls().len(), 2, "it pauses before it tries again");

    pass(60);
    az.give_for("second", HOUR * 2);
    assert_eq!(token(&sign_in).await.unwrap(), "second");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_tool_that_hangs_is_killed_with_its_children_after_a_minute_or_when_nobody_waits() {
    let moment = || tokio::time::sleep(Duration::from_millis(10));
    for times_out in [false, true] {
        let desk = Desk::new().await;
        let (az, sign_in) = (desk.az(), desk.sign_in());
        az.hang();
        let asking = tokio::spawn(async move { sign_in.token().await });
        while az.worker().is_none() {
            moment().await;
        }

        if times_out {
            tokio::time::pause();
            assert!(asking.await.unwrap().unwrap_err().to_string().ends_with("did not answer within 60 seconds"));
            tokio::time::resume();
        } else {
            asking.abort();
        }

        let status = format!("/proc/{}/status", az.worker().unwrap());
        let ended = async {
            while std::fs::read_to_string(&status).is_ok_and(|status| !status.contains("zombie")) {
                moment().await;
            }
        };
        tokio::time::timeout(Duration::from_secs(30), ended).await.expect("the child is killed");
    }
}
