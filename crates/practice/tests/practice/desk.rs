//! The practice workspace in the real engine, used as a person uses it.

use std::time::Duration;

use docket_engine::{DataFolder, Engine, Options, Policy, Variables, Vault};
use docket_practice::testing::TestHost;
use docket_practice::{Practice, Version, WorkOrder};
use docket_protocol::*;
use tempfile::TempDir;
use tokio::sync::watch;

use crate::support::HOME;

pub const RENAME: &str = "Rename SunVault to Solterra Home everywhere.";
pub const UNDO: &str = "Undo the rename.";
pub const WARRANTY: &str = "In the warranty text, change two years to three.";
pub const COMPLETE: &str = "Mark WO-002 as completed.";

/// Only so that a test that would hang fails.
const GIVE_UP: Duration = Duration::from_secs(120);

pub struct Desk {
    pub engine: Engine,
    pub practice: Practice,
    pub folder: TempDir,
    events: watch::Sender<()>,
}

#[derive(Debug)]
pub struct Chat {
    pub id: ConversationId,
    pub changes: Vec<ChangeView>,
    /// The last one, without the padding of its tables.
    pub answer: String,
    is_running: bool,
}

impl Chat {
    pub fn ids(&self, state: ChangeState) -> Vec<ChangeId> {
        self.changes.iter().filter(|change| change.state == state).map(|change| change.id).collect()
    }

    pub fn states(&self) -> Vec<ChangeState> {
        self.changes.iter().map(|change| change.state).collect()
    }
}

impl Desk {
    pub async fn open() -> Self {
        Self::open_in(TempDir::new().unwrap()).await
    }

    pub async fn restart(self) -> Self {
        self.engine.close().await;
        self.practice.stop().await;
        Self::open_in(self.folder).await
    }

    async fn open_in(folder: TempDir) -> Self {
        let (root, events) = (folder.path().join("practice"), watch::Sender::new(()));
        let (practice, heard) = (Practice::start(&root, false).await.unwrap(), events.clone());
        let options = Options {
            folder: root,
            data: DataFolder::at(&folder.path().join("data")).unwrap(),
            environment: Variables::default(),
            policy: Policy::default(),
            host: TestHost::new(),
            vault: Vault::in_memory(),
            borrow_models_from: None,
            events: Box::new(move |_| heard.send_replace(())),
        };
        let engine = Engine::open(options).await.unwrap();
        engine.connections_settled().await;
        Self { engine, practice, folder, events }
    }

    pub async fn switch(&self, switch: PracticeSwitch, on: bool) {
        self.practice.set_switch(switch, on).await.unwrap();
    }

    /// In a new conversation.
    pub async fn ask(&self, prompt: &str) -> Chat {
        self.rest(self.engine.send(None, prompt.into(), vec![]).await.unwrap()).await
    }

    pub async fn decide(&self, chat: &Chat, approve: Vec<ChangeId>, decline: Vec<ChangeId>) -> Chat {
        self.engine.decide(chat.id, approve, decline, None).await.unwrap();
        self.rest(chat.id).await
    }

    pub async fn approve(&self, chat: &Chat) -> Chat {
        self.decide(chat, chat.ids(ChangeState::Proposed), vec![]).await
    }

    pub async fn carry_out(&self, prompt: &str) -> Chat {
        self.approve(&self.ask(prompt).await).await
    }

    pub async fn review_again_and_approve(&self, chat: &Chat) -> Chat {
        let stale = chat.ids(ChangeState::Stale);
        for &change in &stale {
            self.engine.review_again(change).await.unwrap();
        }
        self.decide(chat, stale, vec![]).await
    }

    pub async fn rest(&self, id: ConversationId) -> Chat {
        self.until(id, |chat| !chat.is_running).await
    }

    pub async fn until(&self, id: ConversationId, is_reached: impl Fn(&Chat) -> bool) -> Chat {
        let mut events = self.events.subscribe();
        loop {
            let chat = self.chat(id).await;
            if is_reached(&chat) {
                return chat;
            }
            assert!(tokio::time::timeout(GIVE_UP, events.changed()).await.is_ok(), "gave up on {chat:#?}");
            // Drawing a long conversation for each of its events would take longer than the turn.
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn chat(&self, id: ConversationId) -> Chat {
        let view = self.engine.open_conversation(id).await.unwrap();
        let mut chat = Chat { id, changes: vec![], answer: String::new(), is_running: view.summary.turn.is_running() };
        for item in view.items {
            if let ItemBody::Answer { markdown, calls, .. } = item.body {
                chat.answer = markdown.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
                chat.changes.extend(calls.into_iter().filter_map(|call| call.change));
            }
        }
        chat
    }

    /// The English version of the page at this address of the main site.
    pub fn page(&self, address: &str) -> Version {
        self.practice.website().item_at(&format!("{HOME}{address}")).unwrap().versions["en"].clone()
    }

    pub fn order(&self, id: &str) -> WorkOrder {
        self.practice.field().work_order(id).unwrap().clone()
    }
}
