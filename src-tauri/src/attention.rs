//! A notification when something starts to wait for the person while the window is in the background.
//!
//! It names no record and no conversation, since it may show on a locked or shared screen.

use std::collections::HashSet;
use std::sync::{Mutex, Once, PoisonError};

use docket_protocol::{ChangeId, ChangeState, ConversationId, Event, QuestionId, Turn};
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

use crate::{window, wording};

/// What waited before the workspace opened is no news, so this goes by what it has seen under way.
#[derive(Default)]
struct Seen {
    running: HashSet<ConversationId>,
    questions: HashSet<(String, QuestionId)>,
    /// Those from the outbox that wait for review again. The first speaks for all.
    returned: HashSet<ChangeId>,
}

/// Passes an engine's events on to `then`.
pub fn watch(handle: AppHandle, then: Box<dyn Fn(Event) + Send + Sync>) -> Box<dyn Fn(Event) + Send + Sync> {
    let seen = Mutex::new(Seen::default());
    Box::new(move |event| {
        if let Some(text) = seen.lock().unwrap_or_else(PoisonError::into_inner).news(&event) {
            tauri::async_runtime::spawn(notify(handle.clone(), text));
        }
        then(event);
    })
}

impl Seen {
    fn news(&mut self, event: &Event) -> Option<&'static str> {
        match event {
            Event::Conversation { summary } if summary.turn.is_running() => {
                self.running.insert(summary.id);
                None
            }
            Event::Conversation { summary } => {
                (self.running.remove(&summary.id) && summary.turn == Turn::Waiting).then_some(wording::REVIEW_WAITS)
            }
            Event::Workspace { workspace } => {
                let connections = workspace.connections.iter();
                let now = connections.flat_map(|it| it.questions.iter().map(|asked| (it.form.name.clone(), asked.id)));
                let before = std::mem::replace(&mut self.questions, now.collect());
                (!self.questions.is_subset(&before)).then_some(wording::QUESTION_WAITS)
            }
            Event::Change { change } => {
                let change = change.call.change.as_ref()?;
                if change.queued_at.is_none() || !matches!(change.state, ChangeState::Stale | ChangeState::Proposed) {
                    self.returned.remove(&change.id);
                    return None;
                }
                (self.returned.insert(change.id) && self.returned.len() == 1).then_some(wording::OUTBOX_WAITS)
            }
            _ => None,
        }
    }
}

async fn notify(handle: AppHandle, text: &'static str) {
    let Some(window) = window::once_created(&handle).await else { return };
    if window.is_focused().unwrap_or(true) {
        return;
    }
    // Added only now, the plugin costs the start nothing, and its script never reaches the page.
    static PLUGIN: Once = Once::new();
    PLUGIN.call_once(|| {
        handle.plugin(tauri_plugin_notification::init()).expect("the plugin has no settings to get wrong");
        let raised = handle.clone();
        handle.notification().on_action(move |_| crate::instance::bring_forward(&raised, None)).ok();
    });
    // The window says the same, so a desktop without notifications loses nothing.
    handle.notification().builder().title(wording::NAME).body(text).show().ok();
}
