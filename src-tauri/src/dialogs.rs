//! Native dialogs, which no page content can draw over or answer.

mod warning;

use std::path::PathBuf;

use async_trait::async_trait;
use docket_protocol::{Consent, Host, Problem};
use tauri::{AppHandle, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};
use tokio::sync::oneshot;

use crate::{opener, window, wording};

pub struct NativeHost(pub AppHandle);

#[async_trait]
impl Host for NativeHost {
    fn open_browser(&self, url: &str) -> Result<(), Problem> {
        opener::open_link(url, &["http", "https"])
    }

    async fn confirm(&self, consent: &Consent) -> bool {
        let (title, text) = (consent.title().to_string(), consent.question());
        ask(&self.0, Warning { title, text, no: wording::DONT_ALLOW, yes: wording::ALLOW }).await
    }
}

/// A question to which "no" is the safe answer.
pub struct Warning {
    pub title: String,
    pub text: String,
    pub no: &'static str,
    pub yes: &'static str,
}

pub async fn ask(handle: &AppHandle, question: Warning) -> bool {
    let Some(parent) = window::once_created(handle).await else { return false };
    let (sender, answer) = oneshot::channel();
    handle.run_on_main_thread(move || warning::show(&parent, question, sender)).ok();
    answer.await.unwrap_or(false)
}

/// `None` if the person picked nothing.
pub async fn pick_folder(handle: &AppHandle) -> Option<PathBuf> {
    let (sender, answer) = oneshot::channel();
    file_dialog(handle, wording::PICK_WORKSPACE).await?.pick_folder(|folder| drop(sender.send(folder)));
    answer.await.ok()??.into_path().ok()
}

/// `None` if the person picked nothing.
pub async fn pick_file(handle: &AppHandle, title: &str, kind: &str, extension: &str) -> Option<PathBuf> {
    let (sender, answer) = oneshot::channel();
    file_dialog(handle, title).await?.add_filter(kind, &[extension]).pick_file(|file| drop(sender.send(file)));
    answer.await.ok()??.into_path().ok()
}

/// With no filter, since text comes under any ending and one that cannot be read gets its reason.
pub async fn pick_attachments(handle: &AppHandle) -> Vec<PathBuf> {
    let (sender, answer) = oneshot::channel();
    let Some(dialog) = file_dialog(handle, wording::PICK_ATTACHMENTS).await else { return Vec::new() };
    dialog.pick_files(|files| drop(sender.send(files)));
    answer.await.ok().flatten().into_iter().flatten().filter_map(|file| file.into_path().ok()).collect()
}

/// `None` if the person picked nothing. The dialog itself asks before a file is replaced.
pub async fn pick_new_file(
    handle: &AppHandle,
    title: &str,
    name: &str,
    kind: &str,
    extension: &str,
) -> Option<PathBuf> {
    let (sender, answer) = oneshot::channel();
    file_dialog(handle, title)
        .await?
        .add_filter(kind, &[extension])
        .set_file_name(format!("{name}.{extension}"))
        .save_file(|file| drop(sender.send(file)));
    answer.await.ok()??.into_path().ok()
}

async fn file_dialog(handle: &AppHandle, title: &str) -> Option<FileDialogBuilder<Wry>> {
    let parent = window::once_created(handle).await?;
    let dialog = handle.dialog().file().set_title(title).set_parent(&parent);
    // GTK would start in its list of recent files, which shows no folders.
    Some(match std::env::home_dir() {
        Some(home) if cfg!(target_os = "linux") => dialog.set_directory(home),
        _ => dialog,
    })
}
