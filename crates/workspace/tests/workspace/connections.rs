use std::time::Duration;

use docket_protocol::Profile;
use docket_workspace::{Auth, ConnectionConfig, OauthConfig, Resource, Transport};

use crate::{Folder, assert_says};

const URL: &str = r#""url": "https://cms.example/mcp""#;

#[test]
fn a_bare_address_is_look_only_and_signs_in_when_asked() {
    let connection = Folder::with_connection(URL).connection();
    assert_eq!(connection.profile, Profile::Observe);
    assert_eq!(connection.auth, Auth::Automatic(OauthConfig::default()));
    assert_eq!((connection.timeout, connection.disabled), (Duration::from_secs(120), false));
}

#[test]
fn every_key_is_read_and_references_stay_unexpanded() {
    let folder = Folder::with_connection(
        r#""title": "Website", "url": "${env:BASE}/mcp", "headers": {"X-Key": "${secret:KEY}"},
           "auth": {"type": "oauth", "clientId": "c", "clientSecret": "s", "scopes": ["a b", "c"],
                    "redirectUri": "http://localhost:8888/callback", "resource": false,
                    "clientMetadataUrl": "https://a.example/client.json"},
           "profile": "full", "preset": "sitecore", "readOnly": ["get_*"], "scrub": ["force"],
           "timeout": 1.5, "disabled": true"#,
    );
    let expected = ConnectionConfig {
        recipes: Vec::new(),
        name: "cms".into(),
        title: Some("Website".into()),
        transport: Transport::Http {
            url: "${env:BASE}/mcp".into(),
            headers: [("X-Key".into(), "${secret:KEY}".into())].into(),
        },
        auth: Auth::Oauth(OauthConfig {
            client_id: Some("c".into()),
            client_secret: Some("s".into()),
            client_metadata_url: Some("https://a.example/client.json".into()),
            scopes: vec!["a".into(), "b".into(), "c".into()],
            redirect_uri: Some("http://localhost:8888/callback".into()),
            resource: Resource::Omitted,
        }),
        profile: Profile::Full,
        preset: Some("sitecore".into()),
        read_only: vec!["get_*".into()],
        scrub: vec!["force".into()],
        not_secret: Vec::new(),
        timeout: Duration::from_millis(1500),
        disabled: true,
    };
    assert_eq!(folder.connection(), expected);
}

#[test]
fn slips_of_case_spacing_and_quoting_read_the_same() {
    let tidy = format!(
        r#"{URL}, "auth": {{"type": "oauth"}}, "profile": "execute", "preset": "sitecore",
           "readOnly": ["get_*"], "timeout": 30, "disabled": true"#
    );
    let typed = r#""type": "http", "URL": " https://cms.example/mcp ", "auth": "External", "Profile": " EXECUTE",
        "preset": "Sitecore ", "read_only": "get_*", "timeout": "30", "Disabled": "True", "title": null, "command": """#;
    assert_eq!(Folder::with_connection(typed).connection(), Folder::with_connection(&tidy).connection());
}

#[test]
fn a_programs_arguments_are_passed_as_written() {
    let folder =
        Folder::with_connection(r#""command": "demo", "args": ["--port", 8080, " x ", ""], "env": {"DEBUG": true}"#);
    let args = ["--port", "8080", " x ", ""].map(String::from).to_vec();
    let env = [("DEBUG".into(), "true".into())].into();
    assert_eq!(folder.connection().transport, Transport::Stdio { command: "demo".into(), args, env });
}

#[test]
fn a_faulty_connection_is_left_out_with_its_line_and_the_others_stay() {
    let with_url = |rest: &str| format!("{URL}, {rest}");
    let faults = [
        (with_url(r#""profile": "exec""#), "“profile” must be observe, govern, execute or full"),
        (with_url(r#""profile": "observe", "Profile": "full""#), "“profile” is there twice"),
        (with_url(r#""command": "demo""#), "both “url” and “command”"),
        (r#""profile": "full""#.to_owned(), "needs a “url” or a “command”"),
        (with_url(r#""auth": {"clientMetadataUrl": "http://a.example/c"}"#), "starts with https://"),
        (with_url(r#""type": "sse""#), "older “sse” transport"),
        (with_url(r#""serverUrl": "https://b.example""#), "more than one of"),
        (with_url(r#""headers": {"X-Key": "${file:~/key}"}"#), "cannot fill in"),
        (r#""command": "demo", "envFile": ".env""#.to_owned(), "does not read “envFile”"),
        (r#""command": "demo", "cwd": "/srv""#.to_owned(), "cannot follow “cwd”"),
        (with_url(r#""auth": {"type": "basic"}"#), "“type” must be oauth, external, azure, key or none"),
        (with_url(r#""preset": "sitecor""#), "“preset” must be sitecore"),
        (with_url(r#""readOnly": true"#), "“readOnly” must be text"),
        (with_url(r#""disabled": "maybe""#), "“disabled” must be true or false"),
        (with_url(r#""timeout": -1"#), "“timeout” must be a number from"),
        (with_url(r#""timeout": NaN"#), "“timeout” must be a number from"),
        (r#""url": "cms.example""#.to_owned(), "starts with https://"),
        (r#""url": "https://me:hunter2@cms.example""#.to_owned(), "user name or password"),
    ];
    for (members, words) in faults {
        let text = format!("{{\"mcpServers\": {{\n\"sound\": {{{URL}}},\n\"cms\": {{{members}}}\n}}}}");
        let folder = Folder::with("mcp.json", text);
        let names: Vec<_> = folder.load().connections.into_iter().map(|connection| connection.name).collect();
        assert_eq!(names, ["sound"], "{members}");
        assert_says(&folder.problem(), "“cms” was left out because of mcp.json, line 3.");
        assert_says(&folder.problem(), words);
    }
}

#[test]
fn neither_of_two_connections_with_one_name_is_used() {
    let text = format!("{{\"mcpServers\": {{\n\"cms\": {{{URL}}},\n\"cms \": {{{URL}, \"profile\": \"full\"}}}}}}");
    let folder = Folder::with("mcp.json", text);
    assert_eq!(folder.load().connections, []);
    assert_says(&folder.problem(), "line 3. “cms” is there twice");
}

#[test]
fn connections_under_another_key_are_reported() {
    let folder = Folder::with("mcp.json", format!(r#"{{"services": {{"cms": {{{URL}}}}}}}"#));
    assert_says(&folder.problem(), "“mcpServers” is missing");
}

#[test]
fn an_empty_file_has_no_connections_and_no_problems() {
    for text in ["", "// none yet\n", "{}", r#"{"mcpServers": {}}"#] {
        let workspace = Folder::with("mcp.json", text).load();
        assert_eq!((workspace.connections, workspace.problems), (vec![], vec![]), "{text}");
    }
}

#[test]
fn too_many_connections_and_endless_nesting_are_refused() {
    let many: String = (0..101).map(|number| format!(r#""c{number}": {{{URL}}},"#)).collect();
    assert_says(&Folder::with("mcp.json", format!(r#"{{"mcpServers": {{{many}}}}}"#)).problem(), "at most 100");
    assert_says(&Folder::with("mcp.json", "[".repeat(500_000)).problem(), "mcp.json has a mistake at line 1");
    let deep = format!(r#"{URL}, "extra": {}{}"#, "[".repeat(500), "]".repeat(500));
    assert_eq!(Folder::with_connection(&deep).connection().name, "cms");
}

#[test]
fn debug_output_holds_no_key() {
    let folder = Folder::with(
        "mcp.json",
        r#"{"mcpServers": {
            "a": {"url": "https://a.example/?key=hunter2", "headers": {"X-Key": "hunter2"}, "auth": {"clientSecret": "hunter2"}},
            "b": {"command": "demo", "args": ["hunter2"], "env": {"KEY": "hunter2"}}}}"#,
    );
    folder.write(".env", "OPENAI_API_KEY=hunter2\nOPENAI_MODEL=m");
    let shown = format!("{:?}", folder.load());
    assert!(shown.contains("X-Key") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_misspelt_key_that_matters_is_named_and_another_apps_keys_are_not() {
    let load =
        |key: &str| Folder::with_connection(&format!(r#""url": "https://cms.example/mcp", "{key}": true"#)).load();
    let slips = [("profil", "profile"), ("redOnly", "readOnly"), ("dissable", "disabled"), ("srcub", "scrub")];
    for (typed, meant) in slips {
        let workspace = load(typed);
        let said = &workspace.problems[0].message;
        assert!(workspace.connections.is_empty() && said.contains(typed) && said.contains(meant), "{said}");
    }
    for other in ["disabledTools", "timeoutMs", "description", "path", "provider", "autoApprove", "type", "dev"] {
        assert_eq!(load(other).problems, [], "{other}");
    }
}

#[test]
fn a_title_keeps_to_one_line_of_visible_characters() {
    let workspace = Folder::with_connection(r#""url": "https://cms.example/mcp", "title": "Site\nTwo""#).load();
    assert_eq!(workspace.connections[0].title.as_deref(), Some(r"Site\nTwo"));
}
