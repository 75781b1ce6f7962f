//! A warning with two buttons, in which Enter, Escape and closing all mean no.
//!
//! It can appear while the person is typing. The dialog plugin reports Escape as a press of the last button, and Enter
//! presses the first, so with two buttons one of them would say yes.

use tauri::WebviewWindow;
use tokio::sync::oneshot::Sender;

use super::Warning;

/// On the main thread. Dropping `answer` counts as no.
#[cfg(target_os = "linux")]
pub fn show(parent: &WebviewWindow, Warning { title, text, no, yes }: Warning, answer: Sender<bool>) {
    use gtk::prelude::*;
    use gtk::{MessageDialog, MessageType, ResponseType};

    let Ok(parent) = parent.gtk_window() else { return };
    let dialog = MessageDialog::builder().transient_for(&parent).modal(true).message_type(MessageType::Warning);
    let dialog = dialog.title(&title).text(&title).secondary_text(text).build();
    dialog.add_buttons(&[(no, ResponseType::No), (yes, ResponseType::Yes)]);
    dialog.set_default_response(ResponseType::No);
    // So that a host or a command can be copied and looked into.
    let area = dialog.message_area().downcast::<gtk::Container>().map(|area| area.children()).unwrap_or_default();
    if let Some(text) = area.last().and_then(|text| text.downcast_ref::<gtk::Label>()) {
        text.set_selectable(true);
    }
    let answer = std::cell::Cell::new(Some(answer));
    dialog.connect_response(move |dialog, pressed| {
        if let Some(answer) = answer.take() {
            answer.send(pressed == ResponseType::Yes).ok();
            dialog.close();
        }
    });
    dialog.show();
}

/// On the main thread. Dropping `answer` counts as no.
#[cfg(not(target_os = "linux"))]
pub fn show(parent: &WebviewWindow, Warning { title, text, no, yes }: Warning, answer: Sender<bool>) {
    use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult, MessageLevel};

    let pressed = AsyncMessageDialog::new()
        .set_parent(parent)
        .set_level(MessageLevel::Warning)
        .set_title(title)
        .set_description(text)
        .set_buttons(MessageButtons::OkCancelCustom(no.into(), yes.into()))
        .show();
    std::thread::spawn(move || {
        let pressed = tauri::async_runtime::block_on(pressed);
        answer.send(matches!(pressed, MessageDialogResult::Custom(label) if label == yes)).ok();
    });
}
