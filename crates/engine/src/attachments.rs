//! Files on their way into a message. Only a host can name a path: no command takes one.

pub mod reader;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

pub use docket_documents::attachments::Incoming;
use docket_protocol::*;
use tokio_util::sync::CancellationToken;

use crate::{Engine, lock};

const MOST_AT_ONCE: usize = 20;

#[derive(Default)]
pub(crate) struct Readings {
    last: AtomicI64,
    under_way: Mutex<HashMap<FileId, CancellationToken>>,
    /// A large photo takes hundreds of megabytes to unpack, so files take turns.
    turn: tokio::sync::Mutex<()>,
}

impl Engine {
    /// Reads a file for a host that sends the message itself.
    pub async fn read_attachment(&self, path: PathBuf) -> Result<Attachment, Problem> {
        reader::read(Incoming::at(path), |_| ()).await
    }

    /// Reads these in their order, and tells of each in `File` events.
    pub async fn attach(&self, files: Vec<Incoming>) -> Result<(), Problem> {
        if files.len() > MOST_AT_ONCE {
            return Err(Problem::setup(
                format!("A message takes {MOST_AT_ONCE} attachments at most, so none of these was attached."),
                "Attach fewer files.",
            ));
        }
        let readings = &self.0.readings;
        let line_up = |incoming: Incoming| {
            let (file, stop) = (FileId(readings.last.fetch_add(1, Ordering::Relaxed)), self.0.closing.child_token());
            lock(&readings.under_way).insert(file, stop.clone());
            self.emit(Event::File { file, name: incoming.name(), state: FileState::Reading { fraction: None } });
            (file, incoming, stop)
        };
        for (file, incoming, stop) in files.into_iter().map(line_up).collect::<Vec<_>>() {
            let name = incoming.name();
            let tell = |state| self.emit(Event::File { file, name: name.clone(), state });
            let outcome = stop.run_until_cancelled(async {
                let _turn = readings.turn.lock().await;
                reader::read(incoming, |it| tell(FileState::Reading { fraction: Some(it) })).await
            });
            match outcome.await.filter(|_| !stop.is_cancelled()) {
                Some(Ok(attachment)) => tell(FileState::Read { attachment }),
                Some(Err(problem)) => tell(FileState::Refused { problem }),
                None => {}
            }
            lock(&readings.under_way).remove(&file);
        }
        Ok(())
    }
}

impl AttachmentCommands for Engine {
    async fn unsent_attachments(&self, conversation: Option<ConversationId>) -> Result<Vec<Attachment>, Problem> {
        Ok(self.0.store.unsent_attachments(conversation)?)
    }

    async fn save_unsent_attachments(
        &self,
        conversation: Option<ConversationId>,
        attachments: Vec<Attachment>,
    ) -> Result<(), Problem> {
        Ok(self.0.store.save_unsent_attachments(conversation, &attachments)?)
    }

    async fn attach_pasted(&self, files: Vec<PastedFile>) -> Result<(), Problem> {
        self.attach(files.into_iter().map(|file| Incoming::base64(file.name, file.data)).collect()).await
    }

    async fn stop_reading(&self, file: FileId) -> Result<(), Problem> {
        lock(&self.0.readings.under_way).get(&file).inspect(|stop| stop.cancel());
        Ok(())
    }
}
