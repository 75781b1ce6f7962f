use docket_protocol::{Entra, ModelApi, ModelForm, ProviderKind};
use docket_workspace::edit;

use crate::{Folder, assert_says};

const HANDED_OVER: &str = r#"# Ask the web team before editing.
id = "web"

# Production
[models.team]
provider = "openai"
endpoint = "https://a.example/v1" # through the gateway
model = "small"
key_variable = "TEAM_KEY"
owner = "web team"

[limits]
steps = 5
"#;

fn form(endpoint: &str, model: &str) -> ModelForm {
    ModelForm::new(ProviderKind::OpenAi, endpoint, model)
}

#[test]
fn the_first_model_gives_a_folder_no_id() {
    let folder = Folder::empty();
    let id = folder.load().id;
    let form =
        ModelForm { provider: ProviderKind::Azure, api_version: Some("2024-10-21".into()), ..form("a.example", "m") };
    edit::save_model(folder.path(), None, "gpt-4.1", &form).unwrap();
    let workspace = folder.load();
    assert_eq!((workspace.id, &*workspace.models[0].name, &workspace.models[0].form), (id, "gpt-4.1", &form));
}

#[test]
fn an_edit_changes_only_what_it_names() {
    let original = HANDED_OVER.replace('\n', "\r\n");
    let folder = Folder::with("docket.toml", &original);
    edit::save_model(folder.path(), None, "spare", &form("http://localhost:1", "m")).unwrap();
    edit::remove_model(folder.path(), "spare").unwrap();
    edit::save_model(folder.path(), Some("team"), "crew", &form("https://a.example/v2", "large")).unwrap();
    let expected = original.replace("models.team", "models.crew").replace("/v1", "/v2").replace("small", "large");
    assert_eq!(folder.read("docket.toml"), expected);
}

#[test]
fn models_can_be_edited_however_the_tables_are_written() {
    let inline = "{ provider = 'openai', endpoint = 'https://a.example', model = 'm' }";
    let dotted = "models.a.provider = 'openai'\nmodels.a.endpoint = 'https://a.example'\nmodels.a.model = 'm'";
    for text in [&format!("models = {{ a = {inline} }}"), &format!("[Models]\na = {inline}"), dotted] {
        let folder = Folder::with("docket.toml", text);
        edit::save_model(folder.path(), None, "b", &form("https://b.example", "m")).unwrap();
        edit::save_model(folder.path(), Some("a"), "c", &form("https://c.example", "m")).unwrap();
        let mut found: Vec<_> =
            folder.load().models.into_iter().map(|model| model.name + " " + &model.form.endpoint).collect();
        found.sort();
        assert_eq!(found, ["b https://b.example", "c https://c.example"], "{text}");
    }
}

#[test]
fn a_key_does_not_follow_a_model_to_another_origin() {
    let folder = Folder::with("docket.toml", HANDED_OVER);
    edit::save_model(folder.path(), Some("team"), "team", &form("https://b.example/v1", "small")).unwrap();
    assert_eq!(folder.load().models[0].key_variable, None);
}

#[test]
fn a_faulty_form_or_file_is_refused_and_nothing_is_saved() {
    let faults = [
        (HANDED_OVER, "team", form("https://a.example", "m"), "already in use"),
        (HANDED_OVER, "new", form("ftp://a.example", "m"), "starts with https://"),
        (HANDED_OVER, "new", form("hunter2", "m"), "starts with https://"),
        (HANDED_OVER, "new", form("https://a.example", " "), "“model” is missing"),
        ("id = ", "new", form("https://a.example", "m"), "docket.toml has a mistake"),
    ];
    for (text, name, form, words) in faults {
        let folder = Folder::with("docket.toml", text);
        assert_says(&edit::save_model(folder.path(), None, name, &form).unwrap_err(), words);
        assert_eq!(folder.read("docket.toml"), text);
    }
}

#[test]
fn the_own_workspace_starts_with_nothing_to_contact_and_is_made_once() {
    let folder = Folder::empty();
    edit::create_own(folder.path()).unwrap();
    let first = folder.load();
    assert_eq!(
        (&*first.name, first.connections, first.models, first.problems),
        ("My workspace", vec![], vec![], vec![])
    );
    assert!(first.instructions.starts_with("# Content assistant"));
    assert_ne!(first.id, first.root.to_str().unwrap());

    edit::write_instructions(folder.path(), "Mine").unwrap();
    edit::create_own(folder.path()).unwrap();
    assert_eq!((folder.load().id, &*folder.load().instructions), (first.id, "Mine"));
}

#[test]
fn a_workspace_that_goes_by_its_path_never_gets_an_id() {
    let folder = Folder::with("instructions.md", "Mine");
    let id = folder.load().id;
    edit::create_own(folder.path()).unwrap();
    assert_eq!(folder.load().id, id);
}

#[test]
fn each_kind_of_model_reads_back_as_it_was_saved() {
    let entra = Entra {
        tenant_id: Some("t".into()),
        client_id: Some("c".into()),
        managed_identity: true,
        scope: Some("s".into()),
    };
    let of = |provider, model| ModelForm::new(provider, "https://a.example", model);
    let forms = [
        ModelForm { api: Some(ModelApi::Responses), entra: Some(entra), ..of(ProviderKind::Azure, "m") },
        ModelForm { entra: Some(Entra::default()), ..of(ProviderKind::HostedAgent, "helper") },
        ModelForm { api: Some(ModelApi::Messages), context: Some(200_000), ..of(ProviderKind::Anthropic, "m") },
        of(ProviderKind::ContainerAgent, ""),
    ];
    let folder = Folder::with("docket.toml", "models.a = { provider = 'openai', endpoint = 'a.example', model = 'm' }");
    for form in forms {
        edit::save_model(folder.path(), Some("a"), "a", &form).unwrap();
        assert_eq!(folder.load().models[0].form, form);
    }
    assert!(!folder.read("docket.toml").contains("auth"));
}
