//! The test binary in its other role: the real engine, which takes commands and reports over one socket.

use std::io::{BufRead, BufReader, Write as _};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use docket_engine::{DataFolder, Engine, Options, Variables, Vault};
use docket_practice::testing::TestHost;
use docket_protocol::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::journal::{Fields, Report, Write};
use crate::service::WATCHED;

pub const ORDERS: &str = "FAULT_CHILD";
/// More than can be proposed and not yet reported when a kill comes.
const NEWEST_LISTED: u32 = 50;

#[derive(Serialize, Deserialize)]
pub struct Orders {
    pub parent: SocketAddr,
    pub folder: PathBuf,
    /// Reported at the start, as a window shows them after a restart.
    pub sheets: Vec<EntryId>,
}

#[derive(Serialize, Deserialize)]
pub enum ToChild {
    Command(u64, Value),
    GoOn,
}

#[derive(Serialize, Deserialize)]
pub enum ToParent {
    /// The record as it is after recovery. Commands may follow.
    Opened(Vec<Report>),
    /// The task that moved the change stands still until `GoOn`, which is how a kill finds it in this very state.
    Moved(Report),
    Running(ConversationId, bool),
    Reply(u64, Result<Value, Problem>),
    Problem(String),
}

pub fn orders() -> Option<Orders> {
    std::env::var(ORDERS).ok().map(|text| serde_json::from_str(&text).unwrap())
}

fn arguments(fields: &[Field]) -> Value {
    let value = |field: &Field| match &field.value {
        Shown::Text { text } => text.as_str().into(),
        Shown::Fields { fields } => arguments(fields),
        other => panic!("no write holds {other:?}"),
    };
    fields.iter().map(|field| (field.name.clone(), value(field))).collect()
}

/// Only from what the person is shown.
fn report(RecordedChange { call, conversation, sheet, needs_person, .. }: RecordedChange) -> Report {
    let (change, mut before) = (call.change.unwrap(), Fields::new());
    if let Some(record) = &change.record {
        for edit in &record.edits {
            let old = edit.pieces.iter().filter(|it| it.kind != PieceKind::Added);
            old.for_each(|piece| *before.entry(edit.name.clone()).or_default() += &piece.text);
        }
        before.extend(record.facts.iter().filter(|it| it.label == WATCHED).map(|it| (WATCHED.into(), it.text.clone())));
    }
    Report {
        id: change.id,
        connection: call.connection.unwrap(),
        conversation: conversation.unwrap(),
        sheet,
        state: change.state,
        write: Write::of(&call.tool, &arguments(&change.fields)),
        before,
        has_recipe: change.record.is_some(),
        undoes: change.undoes,
        can_undo: change.can_undo,
        was_queued: change.queued_at.is_some(),
        needs_person,
        reason: change.reason,
    }
}

#[derive(Clone)]
struct Parent(Arc<Mutex<TcpStream>>);

impl Parent {
    fn tell(&self, message: ToParent) {
        let line = serde_json::to_string(&message).unwrap() + "\n";
        self.0.lock().unwrap().write_all(line.as_bytes()).ok();
    }
}

pub async fn run(Orders { parent, folder, sheets }: Orders) {
    let socket = TcpStream::connect(parent).unwrap();
    socket.set_nodelay(true).unwrap();
    let (lines, parent) = (BufReader::new(socket.try_clone().unwrap()).lines(), Parent(Arc::new(Mutex::new(socket))));
    let told = parent.clone();
    std::panic::set_hook(Box::new(move |panic| told.tell(ToParent::Problem(panic.to_string()))));

    let ((go_on, may_go_on), (commands, mut commanded)) = (mpsc::channel(), tokio::sync::mpsc::unbounded_channel());
    let acknowledge = go_on.clone();
    std::thread::spawn(move || {
        for line in lines.map_while(Result::ok) {
            match serde_json::from_str(&line).unwrap() {
                ToChild::Command(number, command) => commands.send((number, command)).unwrap(),
                ToChild::GoOn => acknowledge.send(()).unwrap(),
            }
        }
        std::process::exit(0);
    });

    // One leave goes round, so reports come one at a time, and none before the record has been listed.
    let (told, may_go_on, leave) = (parent.clone(), Mutex::new(may_go_on), go_on.clone());
    let opener = std::thread::current().id();
    let events = move |event| match event {
        // What recovery moves is in that list.
        Event::Change { .. } if std::thread::current().id() == opener => {}
        Event::Change { change } => {
            let may_go_on = may_go_on.lock().unwrap();
            may_go_on.recv().unwrap();
            told.tell(ToParent::Moved(report(change)));
            may_go_on.recv().unwrap();
            leave.send(()).unwrap();
        }
        Event::Conversation { summary } => told.tell(ToParent::Running(summary.id, summary.turn.is_running())),
        Event::Problem { problem } => told.tell(ToParent::Problem(problem.to_string())),
        _ => {}
    };
    let options = Options {
        folder: folder.join("workspace"),
        data: DataFolder::at(&folder.join("data")).unwrap(),
        environment: Variables::default(),
        policy: docket_engine::Policy::default(),
        host: TestHost::new(),
        vault: Vault::in_memory(),
        borrow_models_from: None,
        events: Box::new(events),
    };
    let engine = Engine::open(options).await.unwrap();

    let mut listed = engine.list_changes(None, NEWEST_LISTED).await.unwrap();
    for sheet in sheets {
        listed.extend(engine.changes_of_sheet(sheet).await.unwrap());
    }
    parent.tell(ToParent::Opened(listed.into_iter().map(report).collect()));
    go_on.send(()).unwrap();

    while let Some((number, command)) = commanded.recv().await {
        let (engine, parent) = (engine.clone(), parent.clone());
        let command: Command = serde_json::from_value(command).unwrap();
        tokio::spawn(async move { parent.tell(ToParent::Reply(number, command.run(&engine).await)) });
    }
}
