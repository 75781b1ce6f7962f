use std::fs;
use std::net::TcpListener;
use std::path::Path;

use docket_practice::{Error, Practice, starters};
use docket_protocol::Profile;
use docket_workspace::{Auth, Transport, Variables, Workspace, edit};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Running, assert_says};

fn load(folder: &Path) -> Workspace {
    let workspace = Workspace::load(folder, &Variables::default()).unwrap();
    assert_eq!(workspace.problems, []);
    workspace
}

async fn start_and_stop(folder: &Path, reset: bool) -> u16 {
    let practice = Practice::start(folder, reset).await.unwrap();
    let port = practice.port();
    practice.stop().await;
    port
}

async fn refusal(folder: &Path, reset: bool) -> Error {
    Practice::start(folder, reset).await.err().expect("it started")
}

#[tokio::test]
async fn it_writes_an_ordinary_workspace() {
    let Running { practice, folder, .. } = Running::start().await;
    let workspace = load(folder.path());

    assert_eq!(workspace.name, "Practice");
    let mut written = starters();
    for attachment in written.iter_mut().flat_map(|starter| &mut starter.attachment) {
        attachment.text = attachment.text.trim().to_owned();
    }
    assert_eq!(workspace.starters, written);
    assert_says(&workspace.instructions, "Solterra");
    let [guide] = &workspace.models[..] else { panic!("{:?}", workspace.models) };
    assert_eq!((&*guide.name, guide.scripted, &guide.form.endpoint), ("guide", true, &practice.guide_url()));
    let expected = [
        ("website", "Practice website", Some("sitecore"), practice.website_url()),
        ("field", "Practice field work", None, practice.field_url()),
        ("decisions", "Practice decisions", None, practice.decisions_url()),
    ];
    assert_eq!(workspace.connections.len(), expected.len());
    let tools: Vec<_> = workspace.connections[1].recipes.iter().flat_map(|recipe| &recipe.tools).collect();
    assert_eq!(tools, ["update_work_order", "create_work_order"]);
    for (connection, (name, title, preset, url)) in workspace.connections.iter().zip(expected) {
        assert_eq!((&*connection.name, connection.title.as_deref()), (name, Some(title)));
        assert_eq!((connection.preset.as_deref(), &connection.auth), (preset, &Auth::None));
        assert_eq!(connection.profile, Profile::Execute);
        assert_eq!(connection.transport, Transport::Http { url, headers: Default::default() });
    }
}

#[tokio::test]
async fn the_id_belongs_to_the_folder_and_outlasts_a_reset_and_its_own_file() {
    let (one, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    start_and_stop(one.path(), false).await;
    start_and_stop(other.path(), false).await;
    let id = load(one.path()).id;
    assert_ne!(id, load(other.path()).id);

    fs::remove_file(one.path().join("docket.toml")).unwrap();
    start_and_stop(one.path(), true).await;
    assert_eq!(load(one.path()).id, id);
}

#[tokio::test]
async fn the_port_is_kept_where_it_is_free() {
    let folder = TempDir::new().unwrap();
    // Another test may be handed the port in between, which is the case in which it need not be kept.
    let mut ports = Vec::new();
    for _ in 0..4 {
        ports.push(start_and_stop(folder.path(), false).await);
    }
    assert!(ports.windows(2).any(|pair| pair[0] == pair[1]), "{ports:?}");
}

#[tokio::test]
async fn on_a_new_port_only_its_own_addresses_change() {
    let folder = TempDir::new().unwrap();
    let old = start_and_stop(folder.path(), false).await;
    let _taken = TcpListener::bind(("127.0.0.1", old));
    let edit = |name: &str, change: &dyn Fn(String) -> String| {
        let file = folder.path().join(name);
        let text = format!("\u{feff}{}", change(fs::read_to_string(&file).unwrap()).replace('\n', "\r\n"));
        fs::write(&file, &text).unwrap();
        (file, text)
    };
    let files = [
        edit("instructions.md", &|_| "Answer in German.\n".into()),
        edit("docket.toml", &|text| {
            text + "\n# Mine\n[models.local]\nprovider = 'openai'\nendpoint = 'http://127.0.0.1:1/v1'\nmodel = 'small'\n"
        }),
        edit("mcp.json", &|text| {
            let mine = "// Mine\n\"crm\": { \"url\": \"http://127.0.0.1:1/mcp\" },\n\"jobs\":";
            text.replacen("execute", "observe", 1).replace("\"field\":", mine)
        }),
    ];

    let new = start_and_stop(folder.path(), false).await;

    assert_ne!(new, old);
    for (file, text) in files {
        assert_eq!(fs::read_to_string(file).unwrap(), text.replace(&format!(":{old}/"), &format!(":{new}/")));
    }
}

#[tokio::test]
async fn what_the_person_removed_stays_away_until_a_reset() {
    let folder = TempDir::new().unwrap();
    start_and_stop(folder.path(), false).await;
    edit::remove_connection(folder.path(), "decisions").unwrap();
    edit::remove_model(folder.path(), "guide").unwrap();
    fs::remove_dir_all(folder.path().join("skills")).unwrap();
    edit::set_profile(folder.path(), "website", Profile::Observe).unwrap();

    start_and_stop(folder.path(), false).await;
    let workspace = load(folder.path());
    assert_eq!((workspace.connections.len(), workspace.models.len(), workspace.skills.len()), (2, 0, 0));

    start_and_stop(folder.path(), true).await;
    let workspace = load(folder.path());
    let profiles: Vec<_> = workspace.connections.iter().map(|connection| connection.profile).collect();
    assert_eq!((profiles, workspace.models.len()), (vec![Profile::Observe, Profile::Execute, Profile::Execute], 1));
    assert_eq!(workspace.skills.len(), 8);
}

#[tokio::test]
async fn a_real_workspace_is_refused_and_left_untouched() {
    for (name, text) in
        [("mcp.json", "{}"), ("instructions.md", "Be brief."), (".env", "A=b"), ("docket.toml", "id = 'practice-team'")]
    {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        assert!(matches!(refusal(folder.path(), true).await, Error::RealWorkspace(_)), "{name}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[tokio::test]
async fn a_second_copy_is_refused_before_it_resets_anything() {
    let running = Running::start().await;
    running.field.call("update_work_order", json!({ "work_order_id": "WO-002", "status": "completed" })).await;
    assert!(matches!(refusal(running.folder.path(), true).await, Error::AlreadyRunning(_)));
    assert_eq!(running.restart(false).await.status("WO-002"), "completed");
}

#[tokio::test]
async fn changes_last_until_a_reset() {
    let running = Running::start().await;
    let pricing = running.item("/pricing");
    running
        .website
        .call("update_fields_on_item", json!({ "itemId": pricing.id, "fields": { "Title": "Größe 日本" } }))
        .await;
    running.field.call("update_work_order", json!({ "work_order_id": "WO-002", "status": "completed" })).await;
    assert_says(&fs::read_to_string(running.folder.path().join("practice-data/website.json")).unwrap(), "Größe 日本");

    let running = running.restart(false).await;
    assert_eq!(running.item("/pricing").versions["en"].field("Title"), "Größe 日本");
    assert_eq!(running.status("WO-002"), "completed");

    let running = running.restart(true).await;
    assert_eq!(running.item("/pricing").versions["en"].field("Title"), "Pricing");
    assert_eq!(running.item("/pricing").id, pricing.id);
    assert_eq!(running.status("WO-002"), "in_progress");
}

#[tokio::test]
async fn a_write_that_cannot_be_saved_is_an_error_and_changes_nothing() {
    let running = Running::start().await;
    let file = running.folder.path().join("practice-data/field.json");
    fs::remove_file(&file).unwrap();
    fs::create_dir(&file).unwrap();
    let arguments = json!({ "work_order_id": "WO-002", "status": "completed" });
    assert_says(&running.field.error("update_work_order", arguments).await, "Nothing was changed.");
    assert_eq!(running.status("WO-002"), "in_progress");
}

#[tokio::test]
async fn a_damaged_data_file_is_named_and_kept_until_a_reset() {
    let folder = TempDir::new().unwrap();
    start_and_stop(folder.path(), false).await;
    let file = folder.path().join("practice-data/website.json");
    fs::write(&file, "{\"items\": [").unwrap();

    let message = refusal(folder.path(), false).await.to_string();
    assert_says(&message, "website.json is damaged");
    assert_says(&message, "Reset in the window, or with --reset");
    assert_eq!(fs::read_to_string(&file).unwrap(), "{\"items\": [");
    assert!(Practice::start(folder.path(), true).await.unwrap().website().items.len() > 60);
}

#[tokio::test]
async fn a_broken_workspace_file_is_named_with_its_line_and_never_overwritten() {
    for (name, text) in [("mcp.json", "{\n  \"mcpServers\": ]"), ("docket.toml", "name = 'Practice'\nid = ")] {
        let folder = TempDir::new().unwrap();
        start_and_stop(folder.path(), false).await;
        fs::write(folder.path().join(name), text).unwrap();

        let message = refusal(folder.path(), true).await.to_string();
        assert_says(&message, name);
        assert_says(&message, "line 2");
        assert_eq!(message.lines().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}
