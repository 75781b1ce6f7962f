//! Files that the person drops, picks or pastes. Their paths come from the system, and never from the page.

#[cfg(target_os = "linux")]
mod clipboard;

use std::path::{Path, PathBuf};

use docket_engine::Incoming;
use docket_protocol::{FileCommands, Problem};
use docket_workspace::handover::is_workspace_file;
use tauri::DragDropEvent;

use crate::shell::Shell;
use crate::{commands, dialogs};

impl FileCommands for Shell {
    async fn pick_attachments(&self) -> Result<(), Problem> {
        let engine = self.engine().await?;
        engine.attach(incoming(dialogs::pick_attachments(&self.handle).await)).await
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

fn incoming(paths: Vec<PathBuf>) -> Vec<Incoming> {
    paths.into_iter().map(Incoming::at).collect()
}

/// A lone folder or `.docket` file is opened. With no workspace open, there is nothing to attach to.
fn are_to_attach(shell: &Shell, paths: &[PathBuf]) -> bool {
    let opens = |path: &Path| is_workspace_file(path) || path.is_dir();
    // A link that is dragged arrives as a path too.
    let are_files = !paths.is_empty() && paths.iter().all(|path| path.is_absolute());
    shell.open_engine().is_some() && are_files && !matches!(paths, [path] if opens(path))
}

pub fn on_drag(shell: &Shell, event: &DragDropEvent) {
    match event {
        DragDropEvent::Enter { paths, .. } => shell.stage.show_dragging(are_to_attach(shell, paths)),
        DragDropEvent::Leave => shell.stage.show_dragging(false),
        DragDropEvent::Drop { paths, .. } => {
            shell.stage.show_dragging(false);
            tauri::async_runtime::spawn(take_dropped(shell.clone(), paths.clone()));
        }
        _ => {}
    }
}

async fn take_dropped(shell: Shell, paths: Vec<PathBuf>) {
    if are_to_attach(&shell, &paths) {
        shell.report(async { shell.engine().await?.attach(incoming(paths)).await }).await;
    } else if let Some(path) = paths.into_iter().next() {
        commands::open_dropped(shell, path).await;
    }
}
