//! `.docket` files: exporting the open workspace, and accepting one that somebody sent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use docket_engine::Consents;
use docket_protocol::{ExportedWorkspace, Problem};
use docket_workspace::handover::{self, EXTENSION, Offer, Standing};
use docket_workspace::{Variables, Workspace};
use tokio::sync::Mutex;

use crate::dialogs::{self, NativeHost};
use crate::shell::Shell;
use crate::{saving, window, wording};

/// A native dialog does not scroll, and these fit a small laptop's screen.
const PAGE_LINES: usize = 22;
const LINE_CHARACTERS: usize = 60;

pub async fn export(shell: &Shell) -> Result<Option<ExportedWorkspace>, Problem> {
    let open = shell.settled_view().await.open.ok_or_else(wording::no_workspace)?;
    if open.practice {
        return Err(wording::practice_stays());
    }
    let load = || Workspace::load(Path::new(&open.folder), &Variables::of_process());
    let name = load()?.name;
    let picked = saving::pick(shell, wording::EXPORT_WORKSPACE, &name, wording::FILE_KIND, EXTENSION);
    let Some(file) = picked.await? else { return Ok(None) };
    handover::export(&load()?, &file).map(Some)
}

pub async fn open(shell: &Shell, file: &Path) -> Result<(), Problem> {
    // A double click too many finds the file accepted, and asks nothing.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());
    let _turn = ONE_AT_A_TIME.lock().await;
    let data = shell.data()?;
    shell.policy.check()?;
    let offer = Offer::read(file, data)?.under(&shell.policy);
    if !offer.is_accepted() {
        let (pages, hosts) = (pages(&offer.differences()), offer.hosts_shown());
        for (index, page) in pages.iter().enumerate() {
            if !dialogs::ask(&shell.handle, wording::offer(&offer, page, index + 1, pages.len())).await {
                return Ok(());
            }
        }
        let consents = Consents::new(data.approvals(), Arc::new(NativeHost(shell.handle.clone())));
        offer.accept()?;
        let consents = consents.within(offer.folder());
        hosts.iter().try_for_each(|host| consents.grant_here(host))?;
    }
    shell.open(offer.folder()).await
}

/// Opens the policy's file, unless it has nothing to add to the folder that was `opened` for it.
pub async fn follow_policy(shell: &Shell, file: PathBuf, opened: Option<PathBuf>) -> Result<(), Problem> {
    let (data, path) = (shell.data()?.clone(), file.clone());
    let standing = tokio::task::spawn_blocking(move || Standing::look_up(&path, &data));
    let standing = standing.await.map_err(wording::internal_fault)?;
    window::once_created(&shell.handle).await;
    // The person may have gone to another workspace while the share kept Docket waiting.
    let is_opened = |folder: &Path| opened.as_deref() == Some(folder);
    match standing? {
        Standing::File(offer) if offer.is_accepted() && is_opened(offer.folder()) => Ok(()),
        Standing::File(_) => open(shell, &file).await,
        Standing::Folder(folder) if is_opened(&folder) => Ok(()),
        Standing::Folder(folder) => shell.open(&folder).await,
    }
}

/// Leaves nothing out, and splits only a paragraph that is longer than a page.
fn pages(paragraphs: &[String]) -> Vec<String> {
    let height = |text: &str| text.lines().map(|line| line.chars().count() / LINE_CHARACTERS + 1).sum::<usize>();
    let mut pages = vec![String::new()];
    let mut add = |text: &str, gap: &str| match pages.last_mut() {
        Some(page) if page.is_empty() => *page += text,
        Some(page) if height(page) + height(text) < PAGE_LINES => page.extend([gap, text]),
        _ => pages.push(text.to_owned()),
    };
    for paragraph in paragraphs {
        if height(paragraph) < PAGE_LINES {
            add(paragraph, "\n\n");
            continue;
        }
        let mut gap = "\n\n";
        for line in paragraph.lines() {
            for piece in line.chars().collect::<Vec<_>>().chunks(PAGE_LINES * LINE_CHARACTERS / 2) {
                add(&String::from_iter(piece), gap);
                gap = "\n";
            }
        }
    }
    pages
}
