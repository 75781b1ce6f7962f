//! What the person can ask of the window itself.

use std::fs;
use std::path::Path;

use docket_protocol::{
    AppCommands, AppView, ConversationFormat, ConversationId, ExportFormat, ExportedWorkspace, Folder, PracticeSwitch,
    Problem, Restored, Theme,
};
use docket_workspace::handover::EXTENSION;
use docket_workspace::{edit, is_workspace};

use crate::shell::Shell;
use crate::{dialogs, handover, menu, opener, practice, saving, updates, window, wording};

impl AppCommands for Shell {
    async fn app(&self) -> Result<AppView, Problem> {
        Ok(self.settled_view().await)
    }

    async fn open_practice(&self) -> Result<(), Problem> {
        self.open(&self.data()?.practice_workspace()).await
    }

    async fn reset_practice(&self) -> Result<(), Problem> {
        self.restart_practice_afresh().await
    }

    async fn practice_switches(&self) -> Result<Vec<PracticeSwitch>, Problem> {
        match self.settled_view().await.open.filter(|open| open.practice) {
            Some(open) => practice::switches(Path::new(&open.folder), None).await,
            None => Ok(Vec::new()),
        }
    }

    async fn set_practice_switch(&self, switch: PracticeSwitch, on: bool) -> Result<Vec<PracticeSwitch>, Problem> {
        let open = self.settled_view().await.open.filter(|open| open.practice).ok_or_else(wording::no_workspace)?;
        practice::switches(Path::new(&open.folder), Some((switch, on))).await
    }

    async fn open_own_workspace(&self) -> Result<(), Problem> {
        let folder = self.data()?.own_workspace();
        edit::create_own(&folder)?;
        self.open(&folder).await
    }

    async fn pick_workspace(&self) -> Result<(), Problem> {
        match dialogs::pick_folder(&self.handle).await {
            None => Ok(()),
            Some(folder) if is_workspace(&folder) || is_empty(&folder) => self.open(&folder).await,
            Some(folder) => Err(wording::not_a_workspace(&folder)),
        }
    }

    async fn pick_workspace_file(&self) -> Result<(), Problem> {
        match dialogs::pick_file(&self.handle, wording::PICK_FILE, wording::FILE_KIND, EXTENSION).await {
            None => Ok(()),
            Some(file) => handover::open(self, &file).await,
        }
    }

    async fn export_workspace(&self) -> Result<Option<ExportedWorkspace>, Problem> {
        handover::export(self).await
    }

    async fn export_conversation(
        &self,
        id: ConversationId,
        format: ConversationFormat,
    ) -> Result<Option<String>, Problem> {
        saving::conversation(self, id, format).await
    }

    async fn back_up(&self) -> Result<Option<String>, Problem> {
        saving::back_up(self).await
    }

    async fn restore_backup(&self) -> Result<Option<Restored>, Problem> {
        saving::restore(self).await
    }

    async fn check_for_update(&self) -> Result<(), Problem> {
        updates::check(self).await
    }

    async fn install_update(&self) -> Result<(), Problem> {
        updates::install(self).await
    }

    async fn open_recent(&self, folder: String) -> Result<(), Problem> {
        // The page may name only a folder that the person once chose.
        if !self.stage.view().recent.iter().any(|recent| recent.folder == folder) {
            return Err(wording::not_recent());
        }
        self.open(Path::new(&folder)).await
    }

    async fn set_theme(&self, theme: Theme) -> Result<(), Problem> {
        window::set_theme(&self.handle, theme).map_err(wording::internal_fault)?;
        self.stage.update(|view| view.theme = theme);
        self.save_preferences(|preferences| preferences.theme = theme)
    }

    async fn page_shortcuts(&self) -> Result<Vec<String>, Problem> {
        Ok(menu::page_shortcuts())
    }

    async fn press_shortcut(&self, keys: String) -> Result<(), Problem> {
        menu::press(self, &keys).map_err(wording::internal_fault)
    }

    async fn open_link(&self, url: String) -> Result<(), Problem> {
        opener::open_link(&url, &["http", "https", "mailto"])
    }

    async fn show_folder(&self, folder: Folder) -> Result<(), Problem> {
        match folder {
            Folder::Data => opener::show_folder(self.data()?.path()),
            Folder::Workspace => {
                let open = self.stage.view().open.ok_or_else(wording::no_workspace)?;
                opener::show_folder(Path::new(&open.folder))
            }
        }
    }

    async fn diagnostics(&self) -> Result<String, Problem> {
        let program = format!("window with web view {}", tauri::webview_version().unwrap_or_default());
        Ok(docket_engine::diagnostics(&program, self.data()?, &self.policy, self.open_engine().as_ref()))
    }

    async fn save_table(&self, title: String, text: String) -> Result<Option<String>, Problem> {
        saving::table(self, &title, text).await
    }

    async fn save_export(&self, format: ExportFormat, text: String) -> Result<Option<String>, Problem> {
        saving::changes(self, format, text).await
    }
}

/// Empty as the person sees it: file managers and Git leave hidden files.
fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder)
        .is_ok_and(|entries| entries.flatten().all(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")))
}
