use std::time::Duration;

use docket_protocol::Profile;
use docket_workspace::Policy;

use crate::{Folder, assert_says};

fn read(text: impl AsRef<[u8]>) -> Policy {
    let folder = Folder::with("policy.toml", text);
    Policy::at(&folder.path().join("policy.toml"), None)
}

fn allows(policy: &Policy, address: &str) -> bool {
    policy.check_host(&address.parse().unwrap()).is_ok()
}

#[track_caller]
fn assert_closed(policy: &Policy, words: &str) {
    assert_says(&policy.check().unwrap_err(), words);
    assert!(!(policy.updates || policy.commands || policy.always_allow || allows(policy, "http://localhost")));
    assert_eq!((policy.max_profile, policy.keep), (Profile::Observe, None));
}

#[test]
fn a_policy_as_notepad_saves_it_is_read_whole_and_shows_no_password() {
    let policy = read(
        "\u{feff}# Ours\r\nworkspace = '~/Team'\r\nMax-Profile = 'Execute'\r\nallowed_hosts = ['cms.test']\r\n\
         always_allow = false\r\nproxy = 'crew:hunter2@proxy.test:8080'\r\nno_proxy = ['*.lan.test']\r\n\
         updates = false\r\nkeep_days = 30\r\n",
    );
    assert_eq!((policy.check(), policy.max_profile), (Ok(()), Profile::Execute));
    assert_eq!(policy.keep, Some(Duration::from_secs(30 * 86_400)));
    assert!(!(policy.updates || policy.always_allow || policy.allows_remote_agents()));
    assert!(policy.workspace.as_ref().is_some_and(|it| it.is_absolute() && it.ends_with("Team")));
    let proxied = |address: &str| policy.proxy_for(&address.parse().unwrap()).is_some();
    assert_eq!(["https://cms.test", "https://a.lan.test", "http://localhost"].map(proxied), [true, false, false]);

    let shown = format!("{policy:?} {:?}", policy.locks());
    assert!(shown.contains("http://proxy.test:8080") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_host_is_allowed_by_its_whole_name_and_its_port() {
    let policy = read("allowed_hosts = ['CMS.test', '*.ai.test', 'erp.test:8443', 'localhost:1234', '[fd00::1]']");
    let listed = ["cms.test", "cms.test.:81", "a.b.ai.test", "erp.test:8443", "127.0.0.1:1234", "[fd00:0::1]"];
    let others =
        ["a.cms.test", "cms.test.other.test", "cms.test@other.test", "ai.test", "xai.test", "erp.test", "localhost"];
    for host in listed.into_iter().chain(others) {
        assert_eq!(allows(&policy, &format!("https://{host}/cms.test")), listed.contains(&host), "{host}");
    }
    assert!(!allows(&read("allowed_hosts = []"), "https://cms.test"));
}

#[test]
fn a_list_of_hosts_rules_out_programs_unless_it_says_otherwise() {
    let texts = ["# No rules", "allowed_hosts = []", "allowed_hosts = []\ncommands = true"];
    assert_eq!(texts.map(|text| read(text).commands), [true, false, true]);
}

#[test]
fn any_slip_closes_everything_and_is_named_with_its_line() {
    for (line, words) in [
        ("max_profil = 'observe'", "“max_profil” is not a key"),
        ("[policy]\ncommands = false", "“policy” is not a key"),
        ("max_profile = ''", "must be observe"),
        ("commands = 'no'", "must be true or false"),
        ("allowed_hosts = ''", "Each host"),
        ("allowed_hosts = ['https://cms.test']", "Each host"),
        ("allowed_hosts = ['a.test, b.test']", "Each host"),
        ("allowed_hosts = ['*']", "Each host"),
        ("proxy = 'socks5://proxy.test:1080'", "SOCKS"),
        ("proxy = 'http://proxy.test/proxy.pac'", "PAC"),
        ("no_proxy = ['a.test']", "“proxy” is missing"),
        ("workspace = 'Team'", "full path"),
        ("Keep-Days = 0", "twice"),
        ("commands = ", "mistake"),
    ] {
        let policy = read(format!("keep_days = 1\n{line}"));
        assert_closed(&policy, words);
        assert_closed(&policy, "line 2");
    }
    assert_closed(&read(b"commands = false\0\0"), "cannot read");
    assert_closed(&read("\r\n"), "is empty");
    assert_closed(&read("#".repeat(300_000)), "at most 256 KB");
}

#[test]
fn a_policy_on_trial_counts_only_where_the_machine_has_none() {
    let folder = Folder::with("trial.toml", "max_profile = 'execute'");
    let (machine, trial) = (folder.path().join("docket/policy.toml"), folder.path().join("trial.toml"));
    assert!(Policy::at(&machine, None).file.is_none());
    assert_eq!(Policy::at(&machine, Some(&trial)).max_profile, Profile::Execute);
    assert_closed(&Policy::at(&machine, Some(&folder.path().join("misspelt.toml"))), "could not be read");

    folder.write("docket/policy.toml", "max_profile = 'govern'");
    assert_eq!(Policy::at(&machine, Some(&trial)).max_profile, Profile::Govern);

    std::fs::remove_file(&machine).unwrap();
    std::fs::create_dir(&machine).unwrap();
    assert_closed(&Policy::at(&machine, Some(&trial)), "could not be read");
}

#[cfg(unix)]
#[test]
fn one_that_anyone_may_change_or_that_leads_nowhere_closes_everything() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with("policy.toml", "");
    let (machine, link) = (folder.path().join("policy.toml"), folder.path().join("link.toml"));
    std::fs::set_permissions(&machine, PermissionsExt::from_mode(0o666)).unwrap();
    assert_closed(&Policy::at(&machine, None), "Anyone may change");

    symlink("gone", &link).unwrap();
    assert_closed(&Policy::at(&link, None), "could not be read");
}
