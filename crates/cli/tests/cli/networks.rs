//! Company networks. Only on Linux can a test choose the trusted roots, and keep `doctor` from a real keychain.

#![cfg(target_os = "linux")]

use crate::program::*;
use crate::proxy::{self, PASSWORD, Proxy};

struct Office {
    cli: Cli,
    service: StandInService,
    proxy: Proxy,
}

impl Office {
    /// Neither the service nor the model has a key.
    async fn new(scheme: &str, asks: Option<&'static str>) -> Self {
        let service = cms().await;
        let mut cli = Cli::new(&service, []);
        cli.model = StandInModel::start([calls("a", "find"), says("Found it.")]).without_key();
        let proxy = Proxy::start(&[("cms.test", &service.url()), ("model.test", cli.model.url())], asks).await;
        cli.connect(json!({"cms": {"url": format!("{scheme}://cms.test/mcp")}}));
        let model = StandInModel::DEPLOYMENT;
        cli.write(".env", format!("OPENAI_BASE_URL={scheme}://model.test/v1\nOPENAI_MODEL={model}\n"));
        cli.write("roots.pem", &proxy.root);
        cli.write("policy.toml", "# No rules");
        Self { cli, service, proxy }
    }

    /// `proxy` is the system's, with `HERE` for its address. All that is printed comes as `out`.
    async fn run(&self, proxy: &str, arguments: &[&str]) -> Ran {
        let mut command = self.cli.command(arguments);
        command.env("ALL_PROXY", proxy.replace("HERE", &self.proxy.address));
        let ran = ended(command.env("SSL_CERT_FILE", "roots.pem").env("DOCKET_POLICY", "policy.toml").spawn().unwrap());
        let ran = ran.await;
        Ran { out: format!("{}{}", ran.out, ran.err), ..ran }
    }

    fn assert_nothing_arrived(&self) {
        assert!(self.service.messages().is_empty() && self.cli.model.requests().is_empty());
    }
}

/// Once for the model, and once for the service.
#[track_caller]
fn assert_both_fail(ran: &Ran, words: &str) {
    let failed = ran.out.lines().filter(|line| line.contains("FAILED") && line.contains(words));
    assert!(ran.status != 0 && failed.count() == 2, "{}", ran.out);
}

#[tokio::test]
async fn a_turn_runs_through_a_proxy_whose_root_is_trusted_and_contacts_no_other_host() {
    let office = Office::new("https", Some("Basic")).await;
    let ran = office.run(&format!("http://{PASSWORD}@HERE"), &["ask", "Find it"]).await;

    assert!(ran.status == 0 && ran.out.contains("Found it.") && office.service.calls().len() == 1, "{ran:?}");
    let is_ours =
        |head: &String| ["cms", "model"].iter().any(|it| head.starts_with(&format!("CONNECT {it}.test:443 ")));
    assert!(office.proxy.heard().iter().all(is_ours), "{:?}", office.proxy.heard());
}

#[tokio::test]
async fn a_root_that_is_not_trusted_is_named_as_the_cause() {
    let office = Office::new("https", None).await;
    office.cli.write("roots.pem", proxy::root().pem());
    let ran = office.run("http://HERE", &["doctor"]).await;

    assert_both_fail(&ran, "does not trust the certificate");
    assert!(ran.out.contains("install its root certificate"), "{ran:?}");
    office.assert_nothing_arrived();
}

#[tokio::test]
async fn a_407_is_explained_for_a_tunnel_and_for_plain_http_without_the_password() {
    for scheme in ["https", "http"] {
        let office = Office::new(scheme, Some("Basic")).await;
        assert_both_fail(&office.run("http://HERE", &["doctor"]).await, "asks for a sign-in (HTTP 407)");

        let ran = office.run("http://crew:outdated@HERE", &["doctor"]).await;
        assert_both_fail(&ran, "refused the user name and password (HTTP 407)");
        assert!(!ran.out.contains("outdated"));

        let ran = office.run("http://HERE", &["ask", "Hello"]).await;
        assert!(ran.status == 2 && ran.out.contains("407") && ran.out.contains("NTLM"), "{ran:?}");
        office.assert_nothing_arrived();
    }
}

#[tokio::test]
async fn a_kind_of_proxy_that_cannot_work_is_named() {
    let office = Office::new("http", Some("NTLM")).await;
    assert_both_fail(&office.run("socks5://HERE", &["doctor"]).await, "SOCKS");
    assert!(office.proxy.heard().is_empty());
    assert_both_fail(&office.run("http://HERE", &["doctor"]).await, "cannot give, NTLM");
}

#[tokio::test]
async fn the_proxy_of_the_policy_wins_over_the_system_and_doctor_lists_the_locks() {
    let (office, other) =
        (Office::new("https", Some("Basic")).await, Proxy::start(&[("none.test", "//-")], None).await);
    let policy = format!("proxy = '{PASSWORD}@{}'\nallowed_hosts = ['*.test']", office.proxy.address);
    office.cli.write("policy.toml", policy);
    let ran = office.run(&format!("http://{}", other.address), &["doctor"]).await;

    assert!(ran.status == 0 && ran.out.contains("locked  Proxy") && !ran.out.contains("crew"), "{ran:?}");
    assert!(other.heard().is_empty() && !office.service.messages().is_empty());
}

#[tokio::test]
async fn no_key_travels_over_plain_http_unless_the_policy_names_the_host() {
    let office = Office::new("http", None).await;
    let env = std::fs::read_to_string(office.cli.path(".env")).unwrap();
    office.cli.write(".env", env + "OPENAI_API_KEY=hunter2\n");
    for entry in [
        json!({"url": "http://cms.test/mcp?api_key=hunter2"}),
        json!({"url": "http://cms.test/3f2504e0-4f89-41d3-9a0c-0305e82c3301/mcp"}),
        json!({"url": "http://cms.test/mcp", "headers": {"Authorization": "Bearer ${env:OPENAI_API_KEY}"}}),
    ] {
        office.cli.connect(json!({"cms": entry}));
        let ran = office.run("http://HERE", &["doctor"]).await;
        assert_both_fail(&ran, "key");
        assert!(ran.out.contains("unprotected") && ran.out.contains("unencrypted address"), "{ran:?}");
        assert!(office.proxy.heard().is_empty());
    }

    office.cli.write("policy.toml", "unencrypted_hosts = ['cms.test', 'model.test']");
    let ran = office.run("http://HERE", &["doctor"]).await;
    assert!(ran.status == 0 && office.proxy.heard().iter().all(|head| head.contains("hunter2")), "{ran:?}");
}
