//! 2,000 turns typed into one window, with reads over HTTP and reviewed writes to a stdio server.

use docket_gate::alias;
use docket_protocol::ChangeState;
use docket_store::Store;
use docket_workspace::DataFolder;
use serde_json::json;

use super::desktop::Desktop;
use super::model::{Model, Reply, prose};
use super::processes::Holdings;
use super::report::{Report, median};
use super::screen::Screen;
use super::service::{self, Service};

const CONVERSATIONS: usize = 100;
const TURNS_EACH: usize = 20;
const REVIEW_EVERY: usize = 10;

pub async fn measure(report: &mut Report) {
    let (desktop, model, (url, service)) = (Desktop::start().await, Model::start().await, Service::start().await);
    let notes =
        json!({ "command": std::env::current_exe().unwrap(), "args": [service::AS_PROGRAM], "profile": "execute" });
    desktop.write("work/docket.toml", model.settings());
    desktop.write("work/mcp.json", json!({ "mcpServers": { "s": { "url": url }, "notes": notes } }));
    let screen = Screen::open(&desktop, "docket", &["--workspace", "work"]).await;
    desktop.allow("Run a program").await;
    screen.call("markedAt", json!(["complete"])).await;

    let mut samples: Vec<Holdings> = Vec::new();
    for conversation in 0..CONVERSATIONS {
        screen.call("reconnect", json!(["notes"])).await;
        let turns = conversation * TURNS_EACH..(conversation + 1) * TURNS_EACH;
        model.will_reply(turns.clone().flat_map(replies));
        let turns: Vec<_> = turns.map(|turn| (has_review(turn), last_word(turn))).collect();
        screen.call("work", json!([turns])).await;
        samples.push(screen.holdings());
        if samples.len().is_multiple_of(10) {
            eprintln!("After {} turns: {:.0?}", samples.len() * TURNS_EACH, samples[conversation]);
        }
    }

    let store = Store::read_only(&DataFolder::at(&desktop.path("data")).unwrap().database("bench")).unwrap();
    let writes = CONVERSATIONS * TURNS_EACH / REVIEW_EVERY;
    assert_eq!(store.changes_in(ChangeState::Verified).unwrap().len(), writes);
    assert_eq!(service.lock().unwrap().calls, CONVERSATIONS * TURNS_EACH - writes);

    let quarters: Vec<&[Holdings]> = samples.chunks(CONVERSATIONS / 4).collect();
    let mut compare = |what: &str, figure: fn(&Holdings) -> f64, unit: &str, most: f64| {
        let [last, second] = [3, 1].map(|quarter| median(quarters[quarter].iter().map(figure)));
        report.ratio(&format!("{what} in turns 1,501 to 2,000, against 501 to 1,000"), (last, second), unit, most);
    };
    compare("Memory", |it| it.megabytes, "MB", 1.1);
    compare("File handles", |it| it.handles as f64, "", 1.05);
    compare("Processes", |it| it.processes as f64, "", 1.0);
}

fn has_review(turn: usize) -> bool {
    turn.is_multiple_of(REVIEW_EVERY)
}

fn last_word(turn: usize) -> String {
    format!("Turn{turn}.")
}

fn replies(turn: usize) -> [Reply; 2] {
    let (tool, arguments) = match has_review(turn) {
        true => (alias("notes", "update_note"), json!({ "id": "note", "text": format!("Text {turn}") })),
        false => (alias("s", &service::read(turn)), json!({ "id": format!("item-{turn}"), "bytes": 4_000 })),
    };
    [Reply::call(turn, json!({ "name": tool }), arguments), Reply::text(&prose(60, &last_word(turn)))]
}
