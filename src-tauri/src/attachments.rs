//! Files that the person drops, picks or pastes. Their paths come from the system, and never from the page.

#[cfg(target_os = "linux")]
mod clipboard;

use std::path::PathBuf;

use docket_engine::Incoming;
use docket_protocol::{FileCommands, Problem};

use crate::dialogs;
use crate::shell::Shell;

impl FileCommands for Shell {
    async fn pick_attachments(&self) -> Result<(), Problem> {
        attach(self, dialogs::pick_attachments(&self.handle).await).await
    }

    async fn attach_clipboard(&self) -> Result<bool, Problem> {
        #[cfg(target_os = "linux")]
        let files = clipboard::files(&self.handle).await;
        // The other web views give the page what is pasted.
        #[cfg(not(target_os = "linux"))]
        let files = Vec::new();
        let has_files = !files.is_empty();
        self.engine().await?.attach(files).await.map(|()| has_files)
    }
}

pub async fn attach(shell: &Shell, paths: Vec<PathBuf>) -> Result<(), Problem> {
    shell.engine().await?.attach(paths.into_iter().map(Incoming::at).collect()).await
}
