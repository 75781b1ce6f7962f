use docket_protocol::{Entra, ModelSource, ProviderKind};
use docket_workspace::{Reference, Workspace, expand, references};
use proptest::prelude::*;

use crate::{Folder, assert_says, seeded, variables};

const AZURE: &str =
    "AZURE_OPENAI_ENDPOINT=https://team.openai.azure.com\nAZURE_OPENAI_DEPLOYMENT=chat\nAZURE_OPENAI_API_KEY=k\n";

#[test]
fn values_stay_as_typed_and_out_of_the_process() {
    let text = r#"
        DOCKET_TEST_PLAIN=pa$$w0rd${HOME}\n
        export QUOTED = "C:\tools\new\" # a comment
        HASH=abc#def # a comment
        # OLD="not closed
        SINGLE='a $b \c # d'"#;
    let found = Folder::with(".env", text).load().variables;
    let expected = [
        ("DOCKET_TEST_PLAIN", r"pa$$w0rd${HOME}\n"),
        ("QUOTED", r"C:\tools\new\"),
        ("HASH", "abc#def"),
        ("SINGLE", r"a $b \c # d"),
    ];
    for (name, value) in expected {
        assert_eq!(found.get(name), Some(value));
    }
    assert_eq!(std::env::var_os("DOCKET_TEST_PLAIN"), None);
}

#[test]
fn the_file_wins_and_the_process_fills_its_gaps() {
    let folder = Folder::with(".env", "A=file\nB=");
    let process = variables(&[("A", "process"), ("B", "process"), ("C", "process"), ("D", "")]);
    let found = Workspace::load(folder.path(), &process).unwrap().variables;
    assert_eq!(
        ["A", "B", "C", "D"].map(|name| found.get(name)),
        [Some("file"), Some("process"), Some("process"), None]
    );
}

#[test]
fn what_is_inherited_never_comes_from_the_file() {
    let folder = Folder::with(".env", "PATH=file\nOTHER=file");
    let found = Workspace::load(folder.path(), &variables(&[("PATH", "process")])).unwrap().variables;
    assert_eq!([found.inherited("PATH"), found.inherited("OTHER")], [Some("process"), None]);
}

#[test]
fn azure_without_a_key_signs_in_only_where_the_file_asks_for_it() {
    let pairs = [("AZURE_OPENAI_ENDPOINT", "https://a.example"), ("AZURE_OPENAI_DEPLOYMENT", "chat")];
    let asked = Folder::with(".env", pairs.map(|(name, value)| format!("{name}={value}\n")).concat()).load();
    assert_eq!((&asked.models[0].form.entra, &asked.models[0].key_variable), (&Some(Entra::default()), &None));
    assert_eq!(Folder::with(".env", AZURE).load().models[0].form.entra, None);
    assert_eq!(Workspace::load(Folder::empty().path(), &variables(&pairs)).unwrap().models, []);
}

#[test]
fn a_mistake_is_placed_and_not_quoted() {
    for line in ["hunter2", "KEY=\"hunter2", "hunter2 x=1"] {
        let problem = Folder::with(".env", format!("A=1\n{line}\n")).problem();
        assert_says(&problem, ".env has a mistake at line 2");
        assert!(!format!("{problem:?}").contains("hunter2"));
    }
}

#[test]
fn the_example_copied_unchanged_gives_no_model_and_no_problem() {
    let workspace = Folder::with(".env", include_str!("../../../../.env.example")).load();
    assert_eq!((workspace.models, workspace.connections, workspace.problems), (vec![], vec![], vec![]));
}

#[test]
fn each_full_set_of_variables_gives_a_model() {
    let portal = "https://team.openai.azure.com/openai/deployments/d1/chat/completions?api-version=2024-10-21";
    let named_by_endpoint = format!("AZURE_OPENAI_ENDPOINT={portal}\nAZURE_OPENAI_API_KEY=k");
    let (azure, openai) = (ProviderKind::Azure, ProviderKind::OpenAi);
    let sets = [
        (AZURE, (azure, "https://team.openai.azure.com", "chat", Some("AZURE_OPENAI_API_KEY"))),
        (&named_by_endpoint, (azure, portal, "d1", Some("AZURE_OPENAI_API_KEY"))),
        ("OPENAI_API_KEY=k\nOPENAI_MODEL=m", (openai, "https://api.openai.com/v1", "m", Some("OPENAI_API_KEY"))),
        (
            "ANTHROPIC_API_KEY=k\nANTHROPIC_MODEL=m",
            (ProviderKind::Anthropic, "https://api.anthropic.com", "m", Some("ANTHROPIC_API_KEY")),
        ),
        ("OPENAI_BASE_URL=http://localhost:1/v1\nOPENAI_MODEL=m", (openai, "http://localhost:1/v1", "m", None)),
    ];
    for (text, expected) in sets {
        let workspace = Folder::with(".env", text).load();
        let [model] = &workspace.models[..] else { panic!("{workspace:?}") };
        assert_eq!(
            (model.form.provider, &*model.form.endpoint, &*model.form.model, model.key_variable.as_deref()),
            expected
        );
        assert_eq!((model.source, &workspace.problems), (ModelSource::Environment, &vec![]));
    }
}

#[test]
fn a_half_filled_set_names_what_is_missing() {
    let sets = [
        ("AZURE_OPENAI_API_KEY=k", "for AZURE_OPENAI_ENDPOINT or AZURE_OPENAI_DEPLOYMENT."),
        ("OPENAI_API_KEY=k", "for OPENAI_MODEL."),
        ("ANTHROPIC_BASE_URL=https://a.example", "for ANTHROPIC_MODEL or ANTHROPIC_API_KEY."),
        ("OPENAI_MODEL=m", "for OPENAI_API_KEY."),
    ];
    for (text, words) in sets {
        assert_says(&Folder::with(".env", text).problem(), words);
    }
}

#[test]
fn a_stray_variable_of_the_process_is_ignored_and_a_full_set_is_not() {
    let folder = Folder::empty();
    let stray = Workspace::load(folder.path(), &variables(&[("OPENAI_API_KEY", "k")])).unwrap();
    assert_eq!((stray.models, stray.problems), (vec![], vec![]));
    let full = Workspace::load(folder.path(), &variables(&[("OPENAI_API_KEY", "k"), ("OPENAI_MODEL", "m")])).unwrap();
    assert_eq!(full.models[0].name, "m");
}

#[test]
fn a_key_that_another_file_names_is_not_half_a_model() {
    let folder = Folder::with_connection(r#""command": "demo", "env": {"KEY": "${env:OPENAI_API_KEY}"}"#);
    folder.write("docket.toml", "models.a = { provider = 'azure', endpoint = 'https://a.example', model = 'm', key_variable = 'AZURE_OPENAI_API_KEY' }");
    folder.write(".env", "OPENAI_API_KEY=k\nAZURE_OPENAI_API_KEY=k");
    assert_eq!(folder.load().problems, []);
}

#[test]
fn the_environments_model_comes_last_under_a_name_of_its_own() {
    let folder = Folder::with(".env", AZURE);
    folder.write("docket.toml", "models.chat = { provider = 'openai', endpoint = 'https://a.example', model = 'm' }");
    let names: Vec<_> = folder.load().models.into_iter().map(|model| model.name).collect();
    assert_eq!(names, ["chat", "chat (environment)"]);
}

#[test]
fn only_env_and_secret_references_are_filled_in_and_only_once() {
    let template = "$5 ${HOME} ${env:A}/${secret:B} ${env:} ${env:open";
    assert_eq!(references(template), [Reference::Env("A".into()), Reference::Secret("B".into())]);
    let expanded = expand(template, |_| "${secret:C}".to_owned());
    assert_eq!(expanded, "$5 ${HOME} ${secret:C}/${secret:C} ${env:} ${env:open");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn filling_each_reference_with_itself_changes_nothing(template in r"(\$\{env:|\$\{secret:|\$|\{|\}|é|A){0,12}") {
        let same = expand(&template, |reference| match reference {
            Reference::Env(name) => format!("${{env:{name}}}"),
            Reference::Secret(name) => format!("${{secret:{name}}}"),
        });
        prop_assert_eq!(same, template);
    }
}
