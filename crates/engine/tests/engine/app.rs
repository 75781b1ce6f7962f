//! An engine in a scratch workspace, with a stand-in model and a record of what a window would show.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use docket_engine::{DataFolder, Engine, Options, Policy, Variables, Vault};
pub use docket_practice::testing::*;
pub use docket_protocol::*;
pub use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::watch;

/// Only so that a test that would hang fails with what was on screen.
const GIVE_UP: Duration = Duration::from_secs(90);

#[derive(Debug, Default)]
pub struct Screen {
    pub items: HashMap<ConversationId, BTreeMap<EntryId, Item>>,
    pub turns: HashMap<ConversationId, Turn>,
    pub changes: BTreeMap<ChangeId, RecordedChange>,
    pub workspace: Option<WorkspaceView>,
    pub instructions: Option<String>,
    pub problems: Vec<Problem>,
}

impl Screen {
    fn apply(&mut self, event: Event) {
        match event {
            Event::Workspace { workspace } => self.workspace = Some(workspace),
            Event::Instructions { text } => self.instructions = Some(text),
            Event::Conversation { summary } => drop(self.turns.insert(summary.id, summary.turn)),
            Event::Item { conversation, item } => {
                drop(self.items.entry(conversation).or_default().insert(item.id, item))
            }
            Event::Branch { conversation, page } => {
                self.items.insert(conversation, page.items.into_iter().map(|item| (item.id, item)).collect());
            }
            Event::Change { change } => drop(self.changes.insert(change.call.change.as_ref().unwrap().id, change)),
            Event::Problem { problem } => self.problems.push(problem),
            Event::Call { conversation, entry, call } => {
                if let Some(ItemBody::Answer { calls, .. }) = self.body(conversation, entry) {
                    match calls.iter_mut().find(|it| it.id == call.id) {
                        Some(known) => *known = call,
                        None => calls.push(call),
                    }
                }
            }
            Event::Streamed { conversation, entry, part, text, from, blocks: new } => {
                let Some(ItemBody::Answer { markdown, blocks, reasoning, .. }) = self.body(conversation, entry) else {
                    panic!()
                };
                if part == AnswerPart::Text {
                    *markdown += &text;
                    blocks.splice(from.., new);
                } else {
                    reasoning.splice(from.., new);
                }
            }
            Event::ConversationDeleted { conversation } => drop(self.turns.remove(&conversation)),
            Event::App { .. } | Event::Dragging { .. } | Event::File { .. } | Event::Menu { .. } => {}
        }
    }

    fn body(&mut self, conversation: ConversationId, entry: EntryId) -> Option<&mut ItemBody> {
        Some(&mut self.items.get_mut(&conversation)?.get_mut(&entry)?.body)
    }

    pub fn chat(&self, id: ConversationId) -> Chat {
        let items = self.items.get(&id).into_iter().flat_map(|items| items.values().cloned()).collect();
        Chat { id, items, turn: self.turns.get(&id).cloned().unwrap_or(Turn::Idle) }
    }
}

#[derive(Debug, PartialEq)]
pub struct Chat {
    pub id: ConversationId,
    pub turn: Turn,
    pub items: Vec<Item>,
}

impl Chat {
    pub fn calls(&self) -> Vec<CallView> {
        let calls = |item: &Item| match &item.body {
            ItemBody::Answer { calls, .. } => calls.clone(),
            _ => vec![],
        };
        self.items.iter().flat_map(calls).collect()
    }

    /// The person's own.
    pub fn messages(&self) -> Vec<&Item> {
        self.items.iter().filter(|item| matches!(item.body, ItemBody::Message { .. })).collect()
    }

    pub fn states(&self) -> Vec<CallState> {
        self.calls().iter().map(|call| call.state).collect()
    }

    pub fn changes(&self) -> Vec<ChangeView> {
        self.calls().into_iter().filter_map(|call| call.change).collect()
    }

    pub fn answers(&self) -> Vec<(&str, AnswerState)> {
        let answers = self.items.iter().filter_map(|item| match &item.body {
            ItemBody::Answer { markdown, state, .. } if !markdown.is_empty() => Some((markdown.as_str(), *state)),
            _ => None,
        });
        answers.collect()
    }

    pub fn answer(&self) -> &str {
        self.answers().last().unwrap_or_else(|| panic!("no answer in {self:#?}")).0
    }

    pub fn last_answer(&self) -> &ItemBody {
        self.items.iter().map(|item| &item.body).rfind(|body| matches!(body, ItemBody::Answer { .. })).unwrap()
    }

    pub fn notices(&self) -> Vec<&Notice> {
        let notices = self.items.iter().filter_map(|item| match &item.body {
            ItemBody::Notice { notice } => Some(notice),
            _ => None,
        });
        notices.collect()
    }

    pub fn problem(&self) -> &Problem {
        match self.notices().last() {
            Some(Notice::Failed { problem } | Notice::Blocked { problem } | Notice::Warning { problem }) => problem,
            _ => panic!("no problem in {self:#?}"),
        }
    }
}

pub struct App {
    pub engine: Engine,
    pub model: StandInModel,
    pub host: Arc<TestHost>,
    pub folder: TempDir,
    /// Counts from the next restart.
    pub policy: Policy,
    vault: Vault,
    screen: watch::Sender<Screen>,
}

/// The one connection `cms`.
pub fn cms(service: &StandInService, profile: &str) -> Value {
    json!({"cms": {"url": service.url(), "profile": profile}})
}

pub async fn serve(tools: impl IntoIterator<Item = StandInTool>) -> StandInService {
    StandInService::builder().tools(tools).start().await
}

pub fn says(text: &str) -> ModelReply {
    ModelReply::says(text)
}

/// A call with no arguments to a tool of `cms`.
pub fn calls(id: &str, tool: &str) -> ModelReply {
    ModelReply::calls(id, &format!("cms__{tool}"), "{}")
}

impl App {
    /// Returns once every connection has connected or failed.
    pub async fn start(connections: Value, replies: impl IntoIterator<Item = ModelReply>) -> Self {
        let model = StandInModel::start(replies);
        let files = [("mcp.json", json!({"mcpServers": connections}).to_string()), (".env", model.env_file())];
        let app = Self::with_files(model, &files).await;
        app.engine.connections_settled().await;
        app
    }

    pub async fn with_files(model: StandInModel, files: &[(&str, String)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("workspace")).unwrap();
        for (name, text) in files {
            let path = folder.path().join("workspace").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let (host, vault, screen) = (TestHost::new(), Vault::in_memory(), watch::Sender::default());
        let engine = open(&folder, "workspace", None, &Policy::default(), &host, &vault, &screen).await;
        Self { engine, model, host, folder, policy: Policy::default(), vault, screen }
    }

    /// Saves a model as Settings does, which makes it the one that answers.
    pub async fn pick(&self, form: ModelForm, key: Option<&str>) -> String {
        self.engine.save_model(None, form, key.map(Into::into)).await.unwrap()
    }

    pub async fn restart(&mut self) {
        self.switch_to("workspace", None).await;
        self.engine.connections_settled().await;
    }

    pub async fn switch_to(&mut self, name: &str, lender: Option<PathBuf>) {
        self.engine.close().await;
        self.screen = watch::Sender::default();
        self.engine = open(&self.folder, name, lender, &self.policy, &self.host, &self.vault, &self.screen).await;
        for summary in self.engine.list_conversations().await.unwrap() {
            let Chat { id, turn, items } = self.stored(summary.id).await;
            self.screen.send_modify(|screen| {
                screen.turns.insert(id, turn);
                screen.items.insert(id, items.into_iter().map(|item| (item.id, item)).collect());
            });
        }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("workspace").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: impl ToString) {
        std::fs::write(self.path(file), text.to_string()).unwrap();
    }

    pub async fn until(&self, seen: impl Fn(&Screen) -> bool) {
        let mut screen = self.screen.subscribe();
        let came = tokio::time::timeout(GIVE_UP, screen.wait_for(seen)).await.is_ok();
        assert!(came, "gave up on {:#?}", *self.screen.borrow());
    }

    pub async fn until_workspace(&self, seen: impl Fn(&WorkspaceView) -> bool) {
        self.until(|screen| screen.workspace.as_ref().is_some_and(&seen)).await;
    }

    pub async fn until_chat(&self, id: ConversationId, seen: impl Fn(&Chat) -> bool) -> Chat {
        self.until(|screen| seen(&screen.chat(id))).await;
        self.screen.borrow().chat(id)
    }

    pub async fn stored(&self, id: ConversationId) -> Chat {
        let ConversationView { summary, mut items, mut earlier } = self.engine.open_conversation(id).await.unwrap();
        while let Some(end) = earlier {
            let page = self.engine.earlier_turns(id, end).await.unwrap();
            (items, earlier) = ([page.items, items].concat(), page.earlier);
        }
        Chat { id, turn: summary.turn, items }
    }

    /// Waits for the turn to end or to need the person, and checks what must hold after any turn.
    pub async fn rest(&self, id: ConversationId) -> Chat {
        let live = self.until_chat(id, |chat| !chat.turn.is_running()).await;
        assert_eq!(live, self.stored(id).await, "a reopened conversation looks like the live one");
        assert_eq!(self.screen.borrow().problems, []);
        live
    }

    pub async fn begin(&self, text: &str) -> ConversationId {
        self.engine.send(None, text.into(), vec![]).await.unwrap()
    }

    pub async fn ask(&self, text: &str) -> Chat {
        self.rest(self.begin(text).await).await
    }

    pub async fn reply(&self, id: ConversationId, text: &str) -> Chat {
        self.rest(self.engine.send(Some(id), text.into(), vec![]).await.unwrap()).await
    }

    pub async fn approve(&self, chat: &Chat) {
        let all = chat.changes().iter().map(|change| change.id).collect();
        self.engine.decide(chat.id, all, vec![], None).await.unwrap();
    }

    pub async fn approved(&self, chat: &Chat) -> Chat {
        self.approve(chat).await;
        self.rest(chat.id).await
    }

    /// Sends a message again, as a person who has read any warning.
    pub async fn resent(&self, id: ConversationId, message: &Item, text: Option<&str>) -> Chat {
        self.engine.resend(id, message.id, text.map(Into::into), true).await.unwrap();
        self.rest(id).await
    }

    pub async fn on_branch(&self, id: ConversationId, entry: EntryId) -> Chat {
        self.engine.show_branch(id, entry).await.unwrap();
        self.rest(id).await
    }

    pub async fn found(&self, query: &str) -> Vec<Hit> {
        self.engine.search(query.into()).await.unwrap().hits
    }

    pub fn data(&self) -> DataFolder {
        DataFolder::at(&self.folder.path().join("data")).unwrap()
    }

    /// As a person who lets the offer to undo it pass.
    pub async fn delete(&self, id: ConversationId) {
        self.engine.discard_conversation(id).await.unwrap();
        self.engine.delete_conversation(id).await.unwrap();
    }

    pub async fn stopped(&self, id: ConversationId) -> Chat {
        self.engine.stop(id).await.unwrap();
        self.rest(id).await
    }

    pub async fn gone_on(&self, id: ConversationId) -> Chat {
        self.engine.go_on(id).await.unwrap();
        self.rest(id).await
    }

    pub fn last_request(&self) -> ModelRequest {
        let request = self.model.requests().pop().unwrap();
        assert_eq!(request.refusal, None);
        request
    }

    /// What the model was last told about a call.
    pub fn told(&self, call: &str) -> String {
        self.last_request().result_of(call).unwrap().to_owned()
    }

    pub async fn connection(&self, name: &str) -> ConnectionView {
        self.engine.workspace().await.unwrap().connections.into_iter().find(|it| it.form.name == name).unwrap()
    }
}

async fn open(
    folder: &TempDir,
    name: &str,
    borrow_models_from: Option<PathBuf>,
    policy: &Policy,
    host: &Arc<TestHost>,
    vault: &Vault,
    screen: &watch::Sender<Screen>,
) -> Engine {
    let screen = screen.clone();
    let options = Options {
        folder: folder.path().join(name),
        data: DataFolder::at(&folder.path().join("data")).unwrap(),
        environment: Variables::default(),
        policy: policy.clone(),
        host: host.clone(),
        vault: vault.clone(),
        borrow_models_from,
        events: Box::new(move |event| screen.send_modify(|screen| screen.apply(event))),
    };
    Engine::open(options).await.unwrap()
}
