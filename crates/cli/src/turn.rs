//! What `ask` and `undo` share: connecting, following a turn, and closing. The outbox can send at any point of that,
//! so every event is shown.

use std::time::Duration;

use docket_engine::Engine;
use docket_protocol::*;
use tokio::time::{sleep, timeout};

use crate::activity::Activity;
use crate::ledger::Ledger;
use crate::reviewer::Reviewer;
use crate::terminal::{tell, until_interrupted};
use crate::workspace::Opened;
use crate::{Exit, question};

/// How long a question waits for slow services once another one is ready.
const STRAGGLERS: Duration = Duration::from_secs(10);
/// How long it waits for the outbox's next word. What comes later is still shown.
const OUTBOX_PATIENCE: Duration = Duration::from_secs(5);

pub struct Run {
    pub opened: Opened,
    activity: Activity,
}

impl Run {
    pub async fn new(opened: Opened) -> Result<Self, Problem> {
        let activity = Activity::new(Ledger::open(&opened.engine).await?);
        Ok(Self { opened, activity })
    }

    /// Waits for the services, but lets none that hangs hold up the others for long.
    pub async fn connect(&mut self) -> Result<(), Problem> {
        let Self { opened: Opened { engine, events }, activity } = self;
        let one_is_ready = async {
            while let Some(event) = events.recv().await {
                activity.show(&event);
                if let Event::Workspace { workspace } = event
                    && workspace.connections.iter().any(|it| it.state == ConnectionState::Connected)
                    && workspace.connections.iter().all(|it| it.state != ConnectionState::Confirming)
                {
                    break;
                }
            }
            sleep(STRAGGLERS).await;
        };
        tokio::select! {
            () = engine.connections_settled() => {}
            () = one_is_ready => {}
        }
        self.opened.provide_credentials().await?;
        self.let_outbox_go_first().await?;
        self.catch_up();
        Ok(())
    }

    /// A turn that began sooner would read records that are about to change.
    async fn let_outbox_go_first(&mut self) -> Result<(), Problem> {
        let mut connected = self.opened.engine.workspace().await?.connections;
        connected.retain(|it| it.state == ConnectionState::Connected);
        while connected.iter().any(|it| self.activity.ledger.has_waiting_for(&it.form.name))
            && let Ok(Some(event)) = timeout(OUTBOX_PATIENCE, self.opened.events.recv()).await
        {
            self.activity.show(&event);
        }
        Ok(())
    }

    /// Gives `Done` if the turn came to its end, whatever became of it.
    pub async fn see_through(&mut self, conversation: ConversationId, approve: bool) -> Result<Exit, Problem> {
        if let Some(exit) = until_interrupted(self.follow(conversation, approve)).await {
            return exit;
        }
        self.opened.engine.stop(conversation).await?;
        Ok(Exit::Failed)
    }

    async fn follow(&mut self, conversation: ConversationId, approve_all: bool) -> Result<Exit, Problem> {
        let Self { opened: Opened { engine, events }, activity } = self;
        activity.has_begun = true;
        // A change from the outbox may have raised one already.
        let mut asked = Vec::new();
        answer_questions(engine, &engine.workspace().await?, &mut asked).await?;
        while let Some(event) = events.recv().await {
            activity.show(&event);
            match event {
                Event::Workspace { workspace } => answer_questions(engine, &workspace, &mut asked).await?,
                Event::Conversation { summary } if summary.id != conversation => {}
                Event::Conversation { summary } if summary.turn == Turn::Idle => break,
                Event::Conversation { summary } if summary.turn == Turn::Waiting => {
                    // Only the person repeats a write, and the model may be repeating one whose answer was lost.
                    let approve = approve_all && !activity.ledger.has_unknown();
                    if approve != approve_all {
                        tell(
                            "A change's outcome is unknown, so --approve no longer applies. \
                             Check it in the service first.",
                        );
                    }
                    if !(Reviewer { engine, conversation, approve }).answer().await? {
                        return Ok(Exit::NeedsReview);
                    }
                }
                _ => {}
            }
        }
        Ok(Exit::Done)
    }

    /// Only once the engine has closed is it sure what was sent.
    pub async fn close(mut self, ended: Result<Exit, Problem>) -> Exit {
        let ended = ended.unwrap_or_else(|problem| self.activity.report_once(&problem));
        self.catch_up();
        if self.activity.ledger.is_sending() {
            tell("A change has already left. Waiting for its answer; press Ctrl-C to leave it unknown.");
        }
        if until_interrupted(self.opened.engine.close()).await.is_none() {
            return Exit::Failed;
        }
        self.catch_up();
        self.activity.ledger.tell_what_waits();
        if ended == Exit::Done { self.activity.exit() } else { ended }
    }

    fn catch_up(&mut self) {
        while let Ok(event) = self.opened.events.try_recv() {
            self.activity.show(&event);
        }
    }
}

async fn answer_questions(
    engine: &Engine,
    workspace: &WorkspaceView,
    asked: &mut Vec<Question>,
) -> Result<(), Problem> {
    for connection in &workspace.connections {
        for question in &connection.questions {
            if !asked.contains(question) {
                question::answer(engine, connection, question).await?;
                asked.push(question.clone());
            }
        }
    }
    Ok(())
}
