//! What the page is shown, and the one way that events reach it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use docket_protocol::{AppView, Event, MenuAction};
use tauri::ipc::Channel;

#[derive(Clone)]
pub struct Stage(Arc<Mutex<Inner>>);

/// One lock holds both, so that no event of a workspace can follow the view that replaced it.
struct Inner {
    view: AppView,
    page: Option<Channel<Event>>,
}

impl Stage {
    pub fn new(view: AppView) -> Self {
        Self(Arc::new(Mutex::new(Inner { view, page: None })))
    }

    /// A page that reloads subscribes again, and takes the place of the one before.
    pub fn subscribe(&self, page: Channel<Event>) {
        self.lock().page = Some(page);
    }

    pub fn view(&self) -> AppView {
        self.lock().view.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut AppView)) {
        let mut inner = self.lock();
        change(&mut inner.view);
        inner.send(Event::App { app: inner.view.clone() });
    }

    pub fn pass_on(&self, action: MenuAction) {
        self.lock().send(Event::Menu { action });
    }

    pub fn show_dragging(&self, over: bool) {
        self.lock().send(Event::Dragging { over });
    }

    /// Passes an engine's events on only while its workspace is the one shown. The page reads a
    /// workspace afresh when it appears, so it misses nothing that came earlier.
    pub fn events_of(&self, opening: u32) -> Box<dyn Fn(Event) + Send + Sync> {
        let stage = self.clone();
        Box::new(move |event| {
            let inner = stage.lock();
            if inner.view.open.as_ref().is_some_and(|open| open.opening == opening) {
                inner.send(event);
            }
        })
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inner {
    fn send(&self, event: Event) {
        if let Some(page) = &self.page {
            // This fails only once the window has closed.
            page.send(event).ok();
        }
    }
}
