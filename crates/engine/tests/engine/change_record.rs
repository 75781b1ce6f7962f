//! The change record, over a service of work orders that knows nothing about Docket.

mod backups;
mod branches;
mod carry_over;
mod checks;
mod coincidences;
mod cut_values;
mod exact_edits;
mod forms;
#[cfg(unix)]
mod full_disk;
mod long_work;
mod outbox;
mod pages;
mod repeats;
mod taking_up;
mod undo;

use std::sync::{Arc, Mutex};

use ChangeState::*;

use crate::app::*;

const GET: &str = "get_order";
const UPDATE: &str = "update_order";

type Write = dyn FnMut(&mut Value, &Value) -> ToolAnswer + Send;

struct Orders {
    service: StandInService,
    data: Arc<Mutex<Value>>,
    write: Arc<Mutex<Box<Write>>>,
}

fn apply(order: &mut Value, arguments: &Value) -> ToolAnswer {
    for (name, value) in arguments.as_object().unwrap() {
        order[name] = value.clone();
    }
    ToolAnswer::Json(json!({"ok": true}))
}

impl Orders {
    async fn start() -> Self {
        Self::requiring(&["id"]).await
    }

    /// `required` are the arguments that the update insists on.
    async fn requiring(required: &[&str]) -> Self {
        let order = |id: &str, title: &str| json!({"id": id, "title": title, "status": "open", "crew": "North", "notes": "Call first.", "due": null});
        let data = Arc::new(Mutex::new(json!({"1": order("1", "Mill Lane"), "2": order("2", "Elm Street")})));
        let write: Arc<Mutex<Box<Write>>> = Arc::new(Mutex::new(Box::new(apply)));
        let schema = |more: Value, required: &[&str]| {
            let mut schema = json!({"type": "object", "required": required, "properties": more});
            schema["properties"]["id"] = json!({"type": "string"});
            schema
        };
        let (read, written, writer) = (data.clone(), data.clone(), write.clone());
        let get = StandInTool::reads(GET).schema(schema(json!({}), &["id"])).handler(move |arguments| {
            match read.lock().unwrap().get(arguments["id"].as_str().unwrap()) {
                Some(Value::String(garble)) => ToolAnswer::Raw(garble.as_str().into()),
                Some(order) => ToolAnswer::Json(order.clone()),
                None => ToolAnswer::Error("Order not found".into()),
            }
        });
        let text = json!({"type": "string"});
        let fields = json!({
            "title": text, "crew": text, "notes": text, "pin": text, "due": {"type": ["string", "null"]},
            "status": {"type": "string", "enum": ["open", "done", "cancelled"]},
            "size": {"anyOf": [{"enum": ["small", "large"]}, {"type": "null"}]},
        });
        let update = StandInTool::writes(UPDATE).schema(schema(fields, required)).handler(move |arguments| {
            writer.lock().unwrap()(&mut written.lock().unwrap()[arguments["id"].as_str().unwrap()], arguments)
        });
        Self { service: serve([get, update, StandInTool::writes("notify")]).await, data, write }
    }

    fn get(&self, id: &str, field: &str) -> Value {
        self.data.lock().unwrap()[id][field].clone()
    }

    /// A colleague's edit.
    fn set(&self, id: &str, field: &str, value: &str) {
        self.data.lock().unwrap()[id][field] = value.into();
    }

    fn on_write(&self, write: impl FnMut(&mut Value, &Value) -> ToolAnswer + Send + 'static) {
        *self.write.lock().unwrap() = Box::new(write);
    }

    fn writes(&self) -> Vec<Value> {
        self.service.calls_to(UPDATE).into_iter().map(|call| call.arguments).collect()
    }
}

async fn start() -> (App, Orders) {
    let orders = Orders::start().await;
    (App::start(cms(&orders.service, "execute"), []).await, orders)
}

fn step(tool: &str, calls: impl IntoIterator<Item = Value>) -> ModelReply {
    let add =
        |reply: ModelReply, (n, arguments)| reply.and_calls(&format!("{tool}{n}"), &format!("cms__{tool}"), arguments);
    calls.into_iter().enumerate().fold(ModelReply::empty(), add)
}

fn states(chat: &Chat) -> Vec<ChangeState> {
    chat.changes().iter().map(|change| change.state).collect()
}

fn spell(pieces: &[Piece]) -> (String, String) {
    let without = |kind| pieces.iter().filter(|it| it.kind != kind).map(|it| it.text.as_str()).collect();
    (without(PieceKind::Added), without(PieceKind::Removed))
}

/// Each field, with its old and new value.
fn edits(change: &ChangeView) -> Vec<String> {
    let edit = |edit: &Edit| format!("{}: {} → {}", edit.name, spell(&edit.pieces).0, spell(&edit.pieces).1);
    change.record.as_ref().unwrap().edits.iter().map(edit).collect()
}

fn remarks(chat: &Chat) -> String {
    let remarks = chat.items.iter().flat_map(|item| match &item.body {
        ItemBody::Answer { remarks, .. } => remarks.clone(),
        _ => vec![],
    });
    remarks.collect::<Vec<_>>().join("\n")
}

impl App {
    /// The review of these updates. The model says one more thing once it is over.
    async fn review(&self, updates: impl IntoIterator<Item = Value>) -> Chat {
        self.model.push([step(UPDATE, updates), says("So.")]);
        self.ask("Change it").await
    }

    async fn changed(&self, updates: impl IntoIterator<Item = Value>) -> Vec<ChangeView> {
        self.approved(&self.review(updates).await).await.changes()
    }

    async fn recorded(&self, id: ChangeId) -> ChangeView {
        let all = self.engine.list_changes(None, 500).await.unwrap();
        all.into_iter().filter_map(|it| it.call.change).find(|it| it.id == id).unwrap()
    }

    async fn until_state(&self, id: ChangeId, state: ChangeState) {
        self.until(|screen| screen.changes.get(&id).is_some_and(|it| it.call.change.as_ref().unwrap().state == state))
            .await;
    }

    /// Reads an order from a form, which saves it.
    async fn look_up(&self, id: &str) -> RecordId {
        let values = json!({"id": id}).as_object().unwrap().clone();
        self.rest(self.engine.run_tool(None, "cms".into(), GET.into(), values).await.unwrap()).await;
        self.engine.list_records().await.unwrap().into_iter().max_by_key(|it| it.id).unwrap().id
    }

    async fn edit(&self, record: RecordId, values: Value) -> Chat {
        self.rest(self.engine.edit_record(record, values.as_object().unwrap().clone()).await.unwrap()).await
    }
}
