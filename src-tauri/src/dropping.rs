//! Files and folders that the person drags onto the window.

use std::path::{Path, PathBuf};

use docket_protocol::Problem;
use docket_workspace::handover::is_workspace_file;
use docket_workspace::is_workspace;
use tauri::DragDropEvent;

use crate::shell::Shell;
use crate::{attachments, handover, wording};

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
            let (shell, paths) = (shell.clone(), paths.clone());
            tauri::async_runtime::spawn(async move { shell.report(take(&shell, paths)).await });
        }
        _ => {}
    }
}

async fn take(shell: &Shell, paths: Vec<PathBuf>) -> Result<(), Problem> {
    match paths.first() {
        None => Ok(()),
        Some(_) if are_to_attach(shell, &paths) => attachments::attach(shell, paths).await,
        Some(path) if is_workspace_file(path) => handover::open(shell, path).await,
        Some(path) if is_workspace(path) => shell.open(path).await,
        Some(path) => Err(wording::not_a_dropped_workspace(path)),
    }
}
