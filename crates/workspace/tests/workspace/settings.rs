use docket_protocol::{ModelForm, ModelSource, ProviderKind, Starter};
use docket_workspace::{Limits, ModelConfig, Variables, Workspace};

use crate::{Folder, assert_says};

#[test]
fn without_the_file_the_path_is_the_id_and_the_folder_gives_the_name() {
    let folder = Folder::empty();
    std::fs::create_dir(folder.path().join("Web team")).unwrap();
    let workspace = Workspace::load(&folder.path().join("Web team/../Web team"), &Variables::default()).unwrap();
    assert_eq!(workspace.id, folder.load().root.join("Web team").to_str().unwrap());
    assert_eq!((&*workspace.name, workspace.limits, workspace.problems), ("Web team", Limits::default(), vec![]));
}

#[test]
fn every_key_is_read() {
    let text = r#"
        id = "web"
        name = "Web team"
        [models.team]
        provider = " Azure"
        endpoint = "https://team.openai.azure.com"
        model = "chat"
        api_version = 2024-10-21
        key_variable = "TEAM_KEY"
        scripted = true
        context = 32_000
        [[starters]]
        title = "Sites"
        prompt = "List my sites"
        [limits]
        steps = 5
        result_characters = 2_000"#;
    let workspace = Folder::with("docket.toml", text).load();
    let model = ModelConfig {
        name: "team".into(),
        form: ModelForm {
            provider: ProviderKind::Azure,
            endpoint: "https://team.openai.azure.com".into(),
            model: "chat".into(),
            api_version: Some("2024-10-21".into()),
            api: None,
            entra: None,
            context: Some(32_000),
        },
        key_variable: Some("TEAM_KEY".into()),
        source: ModelSource::Workspace,
        scripted: true,
    };
    assert_eq!((&*workspace.id, &*workspace.name, workspace.problems), ("web", "Web team", vec![]));
    assert_eq!(workspace.models, [model]);
    assert_eq!(
        workspace.starters,
        [Starter { title: "Sites".into(), prompt: "List my sites".into(), attachment: None }]
    );
    assert_eq!(workspace.limits, Limits { steps: 5, result_characters: 2000 });
}

#[test]
fn a_broken_file_does_not_open_and_its_text_is_not_echoed() {
    for (text, place) in [("id = 'web'\nkey = hunter2", "line 2, column 7"), ("\n\nid = ['hunter2']", "line 3.")] {
        let folder = Folder::with("docket.toml", text);
        let problem = Workspace::load(folder.path(), &Variables::default()).unwrap_err();
        assert_says(&problem, &format!("docket.toml has a mistake at {place}"));
        assert!(!format!("{problem:?}").contains("hunter2"));
    }
}

#[test]
fn a_faulty_entry_is_left_out_with_its_line() {
    let faults = [
        (
            "[models.a]\nprovider = 'gemini'",
            "line 3. “provider” must be azure, openai, anthropic, hosted-agent or container-agent",
        ),
        ("[models.a]\nprovider = 'openai'\nmodel = 'm'", "line 2. “endpoint” is missing"),
        ("[models.gpt-4.1]\nprovider = 'openai'", "line 2. A name with a dot needs quotes"),
        ("[[starters]]\ntitle = 'Sites'", "line 2. “prompt” is missing"),
        ("[limits]\nsteps = 0", "line 3. “steps” must be a number from 1 to 1000"),
    ];
    for (text, words) in faults {
        let folder = Folder::with("docket.toml", format!("id = 'web'\n{text}"));
        let workspace = folder.load();
        assert_eq!((workspace.models, workspace.starters, workspace.limits), (vec![], vec![], Limits::default()));
        assert_says(&folder.problem(), &format!("docket.toml, {words}"));
    }
}

#[test]
fn endless_nesting_is_refused() {
    for text in [format!("a = {}", "[".repeat(200_000)), format!("{}a = 1", "a.".repeat(200_000))] {
        let folder = Folder::with("docket.toml", text);
        assert_says(&Workspace::load(folder.path(), &Variables::default()).unwrap_err(), "has a mistake");
    }
}
