//! What the desktop sees of Docket: one instance, its place, its menu and its notifications.

use std::fs::File;

use crate::desktop::Program;
use crate::window::*;

async fn chatting(desktop: &Desktop, model: &StandInModel) -> Window {
    let window = Window::with_model(desktop, json!({}), model).await;
    window.ask("Hi").await;
    window.sees("Hello there.").await;
    window
}

fn model() -> StandInModel {
    StandInModel::start([ModelReply::says("Hello there.")]).without_key()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_start_hands_over_its_workspace_unless_it_has_another_data_folder() {
    let desktop = Desktop::start().await;
    desktop.write("elsewhere/team/docket.toml", "name = 'Night shift'");
    let window = Window::open(&desktop, &[]).await;
    window.sees("Welcome to Docket").await;

    desktop.look_away();
    desktop.start_again("elsewhere", &["--workspace", "team"]).await;
    window.sees("Night shift").await;
    window.until("the focus", async || (window.script("return document.hasFocus()").await == true).then_some(())).await;
    desktop.start_again("", &["--workspace", "team"]).await;
    window.sees("There is no folder at").await;
    assert_eq!(desktop.windows(), 1);

    let mut docket = desktop.command(env!("CARGO_BIN_EXE_docket"));
    let _other = Program::start(docket.env("DOCKET_DATA_DIR", desktop.path("other-data")));
    window.until("a second window", async || (desktop.windows() == 2).then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn it_starts_where_there_is_no_session_bus() {
    let mut desktop = Desktop::start().await;
    let no_bus = format!("unix:path={}", desktop.path("no-bus").display());
    desktop.variables.push(("DBUS_SESSION_BUS_ADDRESS", no_bus));
    chatting(&desktop, &model()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_menus_keys_act_once_and_size_place_and_zoom_outlast_a_quit() {
    let (desktop, model) = (Desktop::start().await, model());
    let window = chatting(&desktop, &model).await;
    desktop.press(&["ctrl+comma"]);
    window.sees("Connections").await;
    for theme in ["dark", "light"] {
        let command = json!({"command": {"name": "set_theme", "input": {"theme": theme}}});
        window.script(&format!("window.__TAURI_INTERNALS__.invoke('app', {command})")).await;
        window.find(&format!("//html[@data-theme='{theme}']")).await;
        desktop.press(&["alt+f"]);
        desktop.screenshot(&format!("menu-{theme}")).await;
        desktop.press(&["Escape"]);
    }
    desktop.press(&["ctrl+n"]);
    window.fill("Message", "ab").await;
    assert!(!window.text().await.contains("Hello there."));
    desktop.press(&["ctrl+a", "ctrl+x", "ctrl+v", "ctrl+v", "c"]);
    window.until("two pastes", async || (window.value("Message").await == "ababc").then_some(())).await;
    desktop.press(&["ctrl+shift+o"]);
    desktop.answer_dialog("Open a workspace folder", &["Escape"]).await;

    desktop.resize_window(1210, 700);
    desktop.move_window(30, 40);
    let is_as_wide = async |window: &Window, width: u32| {
        let measure = async || window.script("return innerWidth").await.as_u64().unwrap().abs_diff(width.into()) <= 1;
        window.until(&format!("a width of {width}"), async || measure().await.then_some(())).await;
    };
    for (key, width) in [("ctrl+equal", 1100), ("ctrl+0", 1210), ("ctrl+minus", 1331)] {
        desktop.press(&[key]);
        is_as_wide(&window, width).await;
    }
    let place = desktop.geometry();
    desktop.press(&["ctrl+q"]);
    desktop.has_quit().await;
    eventually(async || desktop.read("data/window.json").contains("1210").then_some(())).await.expect("nothing kept");
    window.kill();

    let window = Window::open(&desktop, &[]).await;
    is_as_wide(&window, 1331).await;
    window.until("the same place", async || (desktop.geometry() == place).then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shortcut_that_the_page_passes_on_works_its_menu_item() {
    let (desktop, model) = (Desktop::start().await, model());
    let window = chatting(&desktop, &model).await;
    let invoke = |name: &str, input: Value| {
        format!("window.__TAURI_INTERNALS__.invoke('app', {})", json!({"command": {"name": name, "input": input}}))
    };
    let asked = format!("{}.then(arguments[0])", invoke("page_shortcuts", json!({})));
    assert_eq!(window.page.execute_async(&asked, vec![]).await.unwrap(), json!([]), "here the menu gets the keys");

    for keys in ["Ctrl+X", "Ctrl+=", "Ctrl+,"] {
        window.script(&invoke("press_shortcut", json!({"keys": keys}))).await;
    }
    window.sees("Connections").await;
    let is_zoomed = async || desktop.read("data/preferences.json").contains("\"zoom\": 1,").then_some(());
    window.until("one step of zoom", is_zoomed).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_review_or_question_in_the_background_gives_one_notification_that_names_nothing() {
    let form = json!({"type": "object", "properties": {"crew": {"type": "string"}}});
    let tools = [StandInTool::writes("close_job"), StandInTool::reads("find_slot").asks_form("Which crew?", form)];
    let service = StandInService::builder().tools(tools).start().await;
    let closes = |id: &str| ModelReply::calls(id, "depot__close_job", json!({"job": "Bakery"}));
    let model = StandInModel::start([closes("a")]).without_key();
    let desktop = Desktop::start().await;
    let mut monitor = desktop.command("dbus-monitor");
    monitor.arg("interface=org.freedesktop.Notifications,member=Notify");
    let _monitor = Program::start(monitor.stdout(File::create(desktop.path("notified")).unwrap()));
    let connections = json!({"depot": {"url": service.url(), "profile": "execute"}});
    let window = Window::with_model(&desktop, connections, &model).await;
    let notified = async |words: &str| {
        window.until(words, async || desktop.read("notified").contains(words).then_some(())).await;
    };
    window.sees("Connected").await;

    desktop.press(&["shift"]);
    window.ask("Close the bakery job").await;
    window.sees("Nothing has been sent").await;

    // The page is driven without the focus coming back.
    desktop.look_away();
    window.until("no focus", async || (window.script("return document.hasFocus()").await == false).then_some(())).await;
    let send = "window.__TAURI_INTERNALS__.invoke('engine',
        {command: {name: 'send', input: {conversation: null, text: 'Bakery again', attachments: []}}})";
    model.push([closes("b"), ModelReply::calls("c", "depot__find_slot", "{}")]);
    window.script(send).await;
    notified("A review is waiting for you.").await;
    window.script(send).await;
    notified("A service has a question for you.").await;

    let all = desktop.read("notified");
    assert_eq!(all.matches("member=Notify").count(), 2, "{all}");
    assert!(["Bakery", "depot", "crew"].iter().all(|word| !all.contains(word)), "{all}");
}
