use docket_protocol::{Address, ConnectionForm, ModelForm};
use docket_workspace::{edit, hide_keys};

use crate::{Folder, assert_says};

fn save(folder: &Folder, address: Address) -> Result<(), docket_protocol::Problem> {
    edit::save_connection(folder.path(), Some("cms"), &ConnectionForm { address, ..folder.connection().form() })
}

#[test]
fn a_key_in_an_address_is_masked_and_stays_with_its_origin() {
    let folder =
        Folder::with_connection(r#""url": "https://a.example/mcp?site=web&api_key=hunter2&token=${secret:T}""#);
    let before = folder.read("mcp.json");
    let shown = "https://a.example/mcp?site=web&api_key=••••&token=${secret:T}";
    assert_eq!(folder.connection().form().address, Address::Url { url: shown.into() });

    save(&folder, Address::Url { url: shown.into() }).unwrap();
    let moved = save(&folder, Address::Url { url: shown.replace("a.example", "b.example") });
    assert_says(&moved.unwrap_err(), "Type the key in their place");
    assert_eq!(folder.read("mcp.json"), before);

    save(&folder, Address::Url { url: shown.replace("web", "shop") }).unwrap();
    assert_eq!(folder.read("mcp.json"), before.replace("web", "shop"));
}

#[test]
fn a_key_in_a_command_is_masked_and_stays_with_its_program() {
    let folder =
        Folder::with_connection(r#""command": "npx", "args": ["one", "--token", "hunter2"], "profile": "full""#);
    let before = folder.read("mcp.json");
    let line = |text: &str| Address::Command { command_line: text.into() };
    assert_eq!(folder.connection().form().address, line("npx one --token ••••"));
    save(&folder, line("npx one --token ••••")).unwrap();
    assert_says(&save(&folder, line("npx two --token ••••")).unwrap_err(), "Type the key");
    assert_eq!(folder.read("mcp.json"), before);
}

#[test]
fn a_models_key_is_masked_and_restored_only_at_its_origin() {
    let workspace =
        Folder::with(".env", "OPENAI_BASE_URL=https://gw.example/v1?api-version=1&k=hunter2\nOPENAI_MODEL=m").load();
    let model = &workspace.models[0];
    let shown = model.shown_form();
    assert_eq!(shown.endpoint, "https://gw.example/v1?api-version=1&k=••••");
    assert!(!format!("{workspace:?}").contains("hunter2"));

    assert_eq!(model.restored(shown.clone()).unwrap(), model.form);
    let with = |from, to| model.restored(ModelForm { endpoint: shown.endpoint.replace(from, to), ..shown.clone() });
    assert_eq!(with("v1", "v2").unwrap().endpoint, "https://gw.example/v2?api-version=1&k=hunter2");
    assert_eq!(with("••••", "new").unwrap().endpoint, "https://gw.example/v1?api-version=1&k=new");
    assert_says(&with("gw.", "other.").unwrap_err(), "Type the key");
}

#[test]
fn a_uuid_that_nothing_names_is_masked_as_a_key() {
    let key = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
    for (address, shown) in [("/KEY/mcp", "/••••/mcp"), ("/s/sk-KEY", "/s/••••"), ("/mcp?KEY", "/mcp?••••")]
    {
        let folder = Folder::with_connection(&format!(r#""url": "https://a.example{}""#, address.replace("KEY", key)));
        let url = format!("https://a.example{shown}");
        assert_eq!(folder.connection().form().address, Address::Url { url: url.clone() });

        save(&folder, Address::Url { url: url.replace("example", "example/v2") }).unwrap();
        assert!(folder.read("mcp.json").contains(key));
    }
}

#[test]
fn a_password_with_a_slash_or_a_question_mark_is_masked_and_an_at_sign_elsewhere_is_not() {
    let folder = Folder::with_connection(r#""command": "db", "args": ["postgresql://app:Tr0ub/4d?r@db/stock"]"#);
    let (before, shown) = (folder.read("mcp.json"), folder.connection().form().address);
    assert!(matches!(&shown, Address::Command { command_line } if command_line.contains("//app:••••@db/stock")));
    save(&folder, shown).unwrap();
    assert_eq!(folder.read("mcp.json"), before);

    for shown in [
        "https://app:••••@a.example/mcp",
        "mysql://${env:USER}:••••@db:3306/stock?as=me@a.example&token=••••",
        "https://a.example:8443/@team/mcp?as=me@a.example",
        "http://[::1]:8080/@team",
        "https://${env:HOST}:${env:PORT}/@team",
        "postgresql://db:5432/stock?user=me@a.example",
        "git+ssh://git@a.example:22/team/server@v1",
    ] {
        assert_eq!(hide_keys(&shown.replace("••••", "Tr0ub/4dör")), shown);
    }
}
