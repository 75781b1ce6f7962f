//! What the window must never do.

use std::net::TcpListener;

use crate::window::*;

async fn chatting(desktop: &Desktop, model: &StandInModel, text: &str) -> Window {
    let window = Window::with_workspace(desktop, json!({}), model.env_file()).await;
    window.ask(text).await;
    desktop.allow("Trust this address").await;
    window
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_loads_nothing_runs_nothing_and_its_links_open_in_the_browser() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let outside = format!("http://{}", listener.local_addr().unwrap());
    let answer = format!(
        "![Chart]({outside}/a.png) <img src='{outside}/b.png' onerror='document.title=1'> \
         [Run](javascript:document.title=1) [The manual]({outside}/manual) The end."
    );
    let (desktop, model) = (Desktop::start().await, StandInModel::start([ModelReply::says(&answer)]));
    let window = chatting(&desktop, &model, "Show me").await;
    window.sees("The end.").await;
    let home = window.page.current_url().await.unwrap();

    window.click("The manual").await;
    assert_eq!(desktop.wait_for_browser(0).await, format!("{outside}/manual"));
    let refused = format!(
        "const image = new Image(); image.src = '{outside}/c.png';
         Promise.allSettled([image.decode(), fetch('{outside}/d'), window.__TAURI_INTERNALS__.invoke('plugin:dialog|open')])
             .then((all) => arguments[0](all.map((it) => it.status)))"
    );
    assert_eq!(window.page.execute_async(&refused, vec![]).await.unwrap(), json!(["rejected", "rejected", "rejected"]));
    assert_eq!((window.page.current_url().await.unwrap(), window.page.title().await.unwrap()), (home, "Docket".into()));
    assert!(listener.accept().is_err(), "nothing came near the address");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_command_runs_only_once_it_is_allowed_natively_and_enter_does_not_allow_it() {
    let desktop = Desktop::start().await;
    let connections = json!({"files": {"command": "sh", "args": ["-c", "echo yes > ran"]}});
    let window = Window::with_workspace(&desktop, connections, String::new()).await;
    desktop.answer_dialog("Run a program", &["Return"]).await;
    window.sees("Not connected").await;
    assert_eq!(desktop.read("site/ran"), "");

    window.click("Settings").await;
    window.click("Connections").await;
    window.click("Test files").await;
    desktop.allow("Run a program").await;
    window.until("the command", async || (desktop.read("site/ran") == "yes\n").then_some(())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_scroll_upward_is_not_undone_by_the_stream() {
    let lines = |from: u32| (from..from + 150).map(|number| format!("Line {number}\n\n")).collect::<String>();
    let reply = ModelReply::says(&lines(0)).hold().and_says(&lines(150)).hold().and_says(&lines(300));
    let (desktop, model) = (Desktop::start().await, StandInModel::start([reply]));
    let window = chatting(&desktop, &model, "Count").await;
    let view = "let view = [...document.querySelectorAll('p')].find((it) => it.innerText === 'Line 0');
                while (getComputedStyle(view).overflowY !== 'auto') view = view.parentElement;";
    let follows = async || {
        let gap = window.script(&format!("{view} return view.scrollHeight - view.scrollTop - view.clientHeight")).await;
        (gap.as_f64().unwrap() < 2.0).then_some(())
    };
    window.sees("Line 149").await;
    window.until("the view at the bottom", follows).await;

    let place = window.script(&format!("{view} view.scrollTop -= 40; return view.scrollTop")).await;
    model.release();
    window.sees("Line 299").await;
    assert_eq!(window.script(&format!("{view} return view.scrollTop")).await, place);

    window.click("Go to the latest").await;
    model.release();
    window.sees("Line 449").await;
    window.until("the view at the bottom again", follows).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn prices_stay_text_and_a_wide_table_scrolls_inside_its_message() {
    let prices = "**Basic** R$ 5, **Plus** R$ 9, or $10-$20";
    let row = |cell: &str| format!("|{}\n", format!(" {cell} |").repeat(12));
    let answer = format!("{prices}\n\n{}{}{}\nThe end.", row("Plan"), row("---"), row(prices));
    let (desktop, model) = (Desktop::start().await, StandInModel::start([ModelReply::says(&answer)]));
    let window = chatting(&desktop, &model, "Prices?").await;
    window.sees("The end.").await;
    window.sees("Basic R$ 5, Plus R$ 9, or $10-$20").await;
    window.check_screen("wide-table").await;

    let shape = "const box = document.querySelector('.table');
        return [box.querySelectorAll('td strong').length, box.scrollWidth > box.clientWidth, box.getBoundingClientRect().right < innerWidth]";
    assert_eq!(window.script(shape).await, json!([24, true, true]));
}

#[tokio::test(flavor = "multi_thread")]
async fn on_nvidia_the_window_paints_with_the_plain_renderer() {
    let mut desktop = Desktop::start().await;
    desktop.variables.push(("__GLX_VENDOR_LIBRARY_NAME", "nvidia".into()));
    desktop.write("browser", "#!/bin/sh\necho \"$WEBKIT_DISABLE_DMABUF_RENDERER\" >> \"$HOME/opened\"\n");
    let model = StandInModel::start([ModelReply::says("[A link](https://docket.example)")]);
    let window = chatting(&desktop, &model, "Hello").await;

    // What the app starts inherits its environment, as WebKit's own processes do.
    window.click("A link").await;
    assert_eq!(desktop.wait_for_browser(0).await, "1");
    assert!(window.field("Message").await.is_displayed().await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_file_is_named_with_its_line_and_left_as_it_is() {
    let desktop = Desktop::start().await;
    let broken = "{\n  \"mcpServers\": {\n    \"cms\" { }\n  }\n}\n";
    desktop.write("site/mcp.json", broken);
    let window = Window::open(&desktop, &["--workspace", "site"]).await;
    window.sees("mcp.json").await;
    window.sees("line 3").await;
    window.check_screen("broken-file").await;
    assert_eq!(desktop.read("site/mcp.json"), broken);
}
