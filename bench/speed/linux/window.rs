//! The window against an empty one, and a long conversation against a short one.

use std::time::Duration;

use docket_protocol::{Answer, AnswerState, EntryBody};
use docket_store::{Standing, Store};
use docket_workspace::DataFolder;
use serde_json::json;
use tokio::time::sleep;

use super::desktop::Desktop;
use super::model::{self, Model, Reply, prose};
use super::report::{Report, median, percentile};
use super::screen::Screen;
use super::service::Service;

const STARTS: usize = 9;
const OPENINGS: usize = 21;
const STREAMS: usize = 3;
/// For a window to finish starting before it counts as idle.
const SETTLING: Duration = Duration::from_secs(3);
const CHUNK_EVERY: Duration = Duration::from_millis(5);
const CHUNKS: usize = 2_000;
const LONG: &str = "5,000 messages";
const SHORT: &str = "50 messages";
const LAST_WORD: &str = "Finished";

pub async fn measure(report: &mut Report) {
    let (desktop, model, (service, _)) = (Desktop::start().await, Model::start().await, Service::start().await);
    desktop.write("work/docket.toml", model.settings());
    desktop.write("work/mcp.json", json!({ "mcpServers": { "s": { "url": service } } }));
    store_conversations(&desktop);

    let mut starts = Vec::new();
    for _ in 0..=STARTS {
        starts.push([start(&desktop, "docket", "complete").await, start(&desktop, "empty-window", "ready").await]);
    }
    // The first start of each fills the disk's cache and the font cache.
    let medians = |figure: usize| [0, 1].map(|app| median(starts[1..].iter().map(|it| it[app][figure]))).into();
    report.ratio("Start until one can type, with 2,000 conversations, against an empty window", medians(0), "ms", 1.25);
    report.note("The same start until the whole screen is drawn", medians(1), "ms");
    report.ratio("Idle memory, against an empty window", medians(2), "MB", 1.25);

    // Docket would ask any other model to summarise the long conversation first.
    desktop.write("work/docket.toml", model.settings() + "scripted = true");
    let screen = Screen::open(&desktop, "docket", &["--workspace", "work"]).await;
    screen.call("markedAt", json!(["complete"])).await;
    let open = async |title: &str| screen.call("timeOpening", json!([title, LAST_WORD])).await.as_f64().unwrap();
    let mut openings = Vec::new();
    for _ in 0..OPENINGS {
        openings.push([open(LONG).await, open(SHORT).await]);
    }
    let medians = [0, 1].map(|which| median(openings.iter().map(|it| it[which])));
    report.ratio("Opening 5,000 messages, against 50", medians.into(), "ms", 1.5);

    open(LONG).await;
    let (mut long, mut empty) = (Streams::default(), Streams::default());
    for round in 0..STREAMS {
        long.watch(&screen, &model, &format!("Long{round}")).await;
        screen.call("startAfresh", json!([])).await;
        empty.watch(&screen, &model, &format!("Empty{round}")).await;
        screen.call("timeOpening", json!([LONG, format!("Long{round}")])).await;
    }
    let frames = (percentile(long.frames, 0.95), percentile(empty.frames, 0.95));
    report.ratio("Frame time (95th percentile) streaming into 5,000 messages, against none", frames, "ms", 1.2);
    report.at_most("From the last chunk until it is drawn, at worst", percentile(long.lags, 1.0), 100.0, "ms");
}

/// The time until one can type, the time until the `last_mark`, and the memory once idle.
async fn start(desktop: &Desktop, program: &str, last_mark: &str) -> [f64; 3] {
    let screen = Screen::open(desktop, program, &["--workspace", "work"]).await;
    // Asking the page anything sooner would compete with its start.
    sleep(SETTLING).await;
    let megabytes = screen.holdings().megabytes;
    let until = async |mark: &str| screen.call("markedAt", json!([mark])).await.as_f64().unwrap() - screen.started_at;
    [until("ready").await, until(last_mark).await, megabytes]
}

#[derive(Default)]
struct Streams {
    frames: Vec<f64>,
    lags: Vec<f64>,
}

impl Streams {
    async fn watch(&mut self, screen: &Screen, model: &Model, last_word: &str) {
        model.will_reply([Reply::paced(&prose(CHUNKS, last_word), CHUNK_EVERY)]);
        let seen = screen.call("watchStream", json!([last_word])).await;
        self.frames.extend(seen["frames"].as_array().unwrap().iter().map(|frame| frame.as_f64().unwrap()));
        let last_chunk_at = model.script.lock().unwrap().last_chunk_at.take().unwrap();
        self.lags.push(seen["drawnAt"].as_f64().unwrap() - last_chunk_at.0 as f64);
    }
}

fn store_conversations(desktop: &Desktop) {
    let store = Store::open(&DataFolder::at(&desktop.path("data")).unwrap().database("bench")).unwrap();
    let answer = Answer {
        text: prose(120, LAST_WORD).concat(),
        state: AnswerState::Complete,
        model: model::NAME.into(),
        ..Answer::default()
    };
    let others = (2..2_000).map(|number| (format!("What changed on page {number} since last week?"), 2));
    for (title, messages) in others.chain([(SHORT.into(), 50), (LONG.into(), 5_000)]) {
        let id = store.create_conversation(&title).unwrap();
        for _ in 0..messages / 2 {
            store.begin_turn(Some(id), &title, "What does the warranty page say now?".into(), Vec::new()).unwrap();
            store.append(id, EntryBody::Answer(answer.clone())).unwrap();
        }
        store.set_standing(id, Standing::Idle).unwrap();
    }
    store.close();
}
