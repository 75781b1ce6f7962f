//! The outbox goes out only while its workspace is open, so leaving one in which changes wait needs a yes.

use std::sync::atomic::{AtomicBool, Ordering};

use docket_protocol::ChangeCommands;

use crate::shell::Shell;
use crate::{dialogs, window, wording};

#[derive(Clone, Copy)]
pub enum Leaving {
    Quit,
    Switch,
    Update,
}

pub async fn is_agreed(shell: &Shell, how: Leaving) -> bool {
    let Some(engine) = shell.open_engine() else { return true };
    // A database that cannot be read must not keep the person in it.
    match engine.outbox().await.map_or(0, |waiting| waiting.len()) {
        0 => true,
        waiting => dialogs::ask(&shell.handle, wording::leaving(how, waiting)).await,
    }
}

pub async fn quit(shell: Shell) {
    static IS_ASKING: AtomicBool = AtomicBool::new(false);
    if IS_ASKING.swap(true, Ordering::SeqCst) {
        return;
    }
    if is_agreed(&shell, Leaving::Quit).await {
        window::close(&shell.handle);
    }
    IS_ASKING.store(false, Ordering::SeqCst);
}
