use docket_protocol::{Address, ConnectionForm};
use docket_workspace::{Reference, Transport, Workspace, edit, expand};

use crate::{Folder, assert_says, variables};

const VS_CODE: &str = r#"{
    "inputs": [{ "id": "key", "type": "promptString", "password": true }],
    "servers": {
        "cms": {
            "type": "http",
            "serverUrl": "https://cms.example/mcp",
            "headers": { "X-Key": "${input:key}" },
            "oauth": { "clientId": "one" }
        }
    }
}"#;

#[test]
fn another_apps_file_reads_like_ours_and_is_edited_in_its_own_spelling() {
    let folder = Folder::with("mcp.json", VS_CODE);
    let ours =
        r#""url": "https://cms.example/mcp", "headers": {"X-Key": "${secret:key}"}, "auth": {"clientId": "one"}"#;
    assert_eq!(folder.connection(), Folder::with_connection(ours).connection());

    let address = Address::Url { url: "https://cms.example/v2".into() };
    let form = ConnectionForm { address, client_id: Some("two".into()), ..folder.connection().form() };
    edit::save_connection(folder.path(), Some("cms"), &form).unwrap();
    assert_eq!(folder.read("mcp.json"), VS_CODE.replace("/mcp", "/v2").replace("one", "two"));
}

#[test]
fn other_apps_references_are_filled_in() {
    let folder = Folder::with_connection(
        r#""command": "${workspaceFolder}/run", "env": {"OWN": "1"},
           "args": ["${workspaceFolder}", "${userHome}", "${SET}", "${SET:-no}", "${UNSET:-yes}", "${UNSET:-}", "${OWN} ${name}"]"#,
    );
    let process = variables(&[("SET", "set"), ("HOME", "/home"), ("USERPROFILE", "/home")]);
    let workspace = Workspace::load(folder.path(), &process).unwrap();
    let Transport::Stdio { command, args, .. } = &workspace.connections[0].transport else { panic!() };
    let value = |reference: &Reference| match reference {
        Reference::Env(name) => workspace.variables.get(name).unwrap().to_owned(),
        Reference::Secret(name) => panic!("{name} is taken for a secret"),
    };
    let filled: Vec<_> = args.iter().map(|argument| expand(argument, value)).collect();
    assert_eq!(command, "./run");
    assert_eq!(filled, [workspace.root.to_str().unwrap(), "/home", "set", "set", "yes", "", "${OWN} ${name}"]);
}

#[test]
fn enabled_false_turns_it_off_and_can_be_undone() {
    let folder = Folder::with_connection(r#""command": "demo", "enabled": false"#);
    assert!(folder.connection().disabled);
    edit::set_disabled(folder.path(), "cms", false).unwrap();
    assert!(!folder.connection().disabled);
}

#[test]
fn two_lists_of_services_are_refused() {
    assert_says(&Folder::with("mcp.json", r#"{"mcpServers": {}, "servers": {}}"#).problem(), "more than one list");
}
