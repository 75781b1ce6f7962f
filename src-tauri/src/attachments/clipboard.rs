//! WebKitGTK tells a page of a paste, and keeps pasted files and pictures from it.

use docket_engine::Incoming;
use gtk::{Clipboard, gdk, glib};
use tauri::AppHandle;
use tokio::sync::oneshot;

use crate::wording;

/// In order of preference.
const PICTURES: [&str; 2] = ["image/png", "image/jpeg"];

pub async fn files(handle: &AppHandle) -> Vec<Incoming> {
    let (sender, found) = oneshot::channel();
    // Waiting for the clipboard runs GTK's loop, which must not happen inside one of Tauri's own events.
    let read_soon = || {
        glib::idle_add_local_once(|| drop(sender.send(read())));
    };
    handle.run_on_main_thread(read_soon).ok();
    found.await.unwrap_or_default()
}

fn read() -> Vec<Incoming> {
    // The page can write to the clipboard, and could name a path in that way.
    let owner = gdk::selection_owner_get(&gdk::SELECTION_CLIPBOARD);
    if owner.is_some_and(|window| window.window_type() != gdk::WindowType::Foreign) {
        return Vec::new();
    }
    let clipboard = Clipboard::get(&gdk::SELECTION_CLIPBOARD);
    let offered = clipboard.wait_for_targets().unwrap_or_default();
    let on_offer = |kind: &str| offered.iter().find(|target| target.name() == kind);

    let uris = on_offer("text/uri-list").map(|_| clipboard.wait_for_uris()).unwrap_or_default();
    let paths = uris.iter().filter_map(|uri| url::Url::parse(uri).ok().filter(|url| url.scheme() == "file"));
    let files: Vec<_> = paths.filter_map(|url| url.to_file_path().ok()).map(Incoming::at).collect();
    // A spreadsheet offers a picture of its cells beside their text, and the text is what was meant.
    if !files.is_empty() || clipboard.wait_is_text_available() {
        return files;
    }
    let picture = PICTURES.into_iter().find_map(|kind| clipboard.wait_for_contents(on_offer(kind)?));
    Vec::from_iter(picture.map(|picture| Incoming::bytes(wording::PASTED_PICTURE.to_owned(), picture.data())))
}
