//! The files that the person makes of their data: a conversation, a table, the changes, or a backup.

use std::fs;
use std::path::PathBuf;

use docket_engine::backup::{self, Checked, EXTENSION};
use docket_protocol::{ConversationFormat, ConversationId, ExportFormat, Problem, Restored};
use tokio::task::block_in_place;

use crate::shell::Shell;
use crate::{dialogs, wording};

/// Of a suggested name. Systems take 255 bytes.
const NAME_CHARACTERS: usize = 60;

/// Where to save a file. `name` is only suggested, and the file always gets its ending.
pub async fn pick(
    shell: &Shell,
    title: &str,
    name: &str,
    kind: &str,
    extension: &str,
) -> Result<Option<PathBuf>, Problem> {
    let name: String =
        name.chars().filter(|&it| it.is_alphanumeric() || " -".contains(it)).take(NAME_CHARACTERS).collect();
    let name = if name.trim().is_empty() { wording::NAME } else { name.trim() };
    let Some(mut file) = dialogs::pick_new_file(&shell.handle, title, name, kind, extension).await else {
        return Ok(None);
    };
    if !file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
        file.add_extension(extension);
        // The dialog asked about replacing a file of another name.
        if file.exists() {
            return Err(wording::already_there(&file));
        }
    }
    Ok(Some(file))
}

fn write(picked: Option<PathBuf>, text: String) -> Result<Option<String>, Problem> {
    let Some(file) = picked else { return Ok(None) };
    fs::write(&file, text).map_err(|error| wording::export_failed(&file, error))?;
    Ok(Some(file.display().to_string()))
}

async fn open_folder(shell: &Shell) -> Result<PathBuf, Problem> {
    Ok(shell.settled_view().await.open.ok_or_else(wording::no_workspace)?.folder.into())
}

pub async fn conversation(
    shell: &Shell,
    id: ConversationId,
    format: ConversationFormat,
) -> Result<Option<String>, Problem> {
    let (title, text) = shell.engine().await?.transcript(id, format)?;
    let (kind, extension) = match format {
        ConversationFormat::Markdown => ("Markdown", "md"),
        ConversationFormat::Json => ("JSON", "json"),
    };
    write(pick(shell, wording::EXPORT_CONVERSATION, &title, kind, extension).await?, text)
}

pub async fn table(shell: &Shell, title: &str, text: String) -> Result<Option<String>, Problem> {
    write(pick(shell, wording::EXPORT_TABLE, title, "CSV", "csv").await?, text)
}

pub async fn changes(shell: &Shell, format: ExportFormat, text: String) -> Result<Option<String>, Problem> {
    let (kind, extension) = match format {
        ExportFormat::Csv => ("CSV", "csv"),
        ExportFormat::Json => ("JSON", "json"),
    };
    write(pick(shell, wording::EXPORT_CHANGES, wording::EXPORT_FILE, kind, extension).await?, text)
}

pub async fn back_up(shell: &Shell) -> Result<Option<String>, Problem> {
    let (folder, data) = (open_folder(shell).await?, shell.data()?);
    let name = backup::suggested_name(&folder)?;
    let Some(file) = pick(shell, wording::BACK_UP, &name, wording::BACKUP_KIND, EXTENSION).await? else {
        return Ok(None);
    };
    block_in_place(|| backup::back_up(&folder, data, &file))?;
    Ok(Some(file.display().to_string()))
}

pub async fn restore(shell: &Shell) -> Result<Option<Restored>, Problem> {
    let (folder, data) = (open_folder(shell).await?, shell.data()?);
    let picked = dialogs::pick_file(&shell.handle, wording::PICK_BACKUP, wording::BACKUP_KIND, EXTENSION);
    let Some(file) = picked.await else { return Ok(None) };
    let checked = block_in_place(|| Checked::read(&folder, data, &file))?;
    if !dialogs::ask(&shell.handle, wording::restore(checked.consequences())).await {
        return Ok(None);
    }
    let restored = shell.with_workspace_closed(|| block_in_place(|| checked.restore())).await?;
    shell.open(&folder).await?;
    Ok(Some(restored))
}
