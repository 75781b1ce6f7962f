//! Docket's window: IPC, native dialogs and the system browser around the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]
// The future that runs any command of the engine is a deeply nested type.
#![recursion_limit = "256"]

mod attachments;
mod attention;
mod commands;
mod console;
mod dialogs;
mod dropping;
mod handover;
mod instance;
mod ipc;
mod leaving;
#[cfg(target_os = "linux")]
mod linux;
mod menu;
mod opener;
mod practice;
mod saving;
mod shell;
mod stage;
mod updates;
mod window;
mod wording;

use std::time::Duration;

use docket_protocol::Problem;
use tauri::{Manager, RunEvent};

use crate::instance::Arguments;
use crate::shell::Shell;

/// Every step is already on disk, so a slow service is no reason to linger after the window has gone.
const EXIT_LIMIT: Duration = Duration::from_secs(3);

fn main() {
    docket_engine::read_attachment_if_asked();
    let arguments: Arguments = console::arguments();
    #[cfg(target_os = "linux")]
    {
        if !linux::has_display() {
            give_up(wording::no_display());
        }
        #[expect(unsafe_code)]
        for switch in linux::drawing_switches() {
            // SAFETY: no other thread has started, so nothing reads the environment meanwhile.
            unsafe { std::env::set_var(switch, "1") };
        }
    }

    let mut context = tauri::generate_context!();
    updates::configure(context.config_mut());
    let app = tauri::Builder::default()
        // First, so that a second start ends before it has touched anything.
        .plugin(instance::plugin(context.config_mut()))
        .plugin(window::place_keeper())
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![ipc::engine, ipc::app, ipc::subscribe])
        .setup(|app| {
            let shell = Shell::new(app.handle().clone());
            app.manage(shell.clone());
            // The workspace opens while the window is being built, since each takes a moment.
            let has_workspace = instance::begin(&shell, arguments);
            // Tauri would turn an error from here into a panic.
            let shown = menu::create(&shell).and_then(|()| window::create(&shell, has_workspace));
            shown.unwrap_or_else(|error| give_up(wording::no_window(error)));
            updates::begin(&shell);
            Ok(())
        })
        .build(context)
        .unwrap_or_else(|error| give_up(wording::no_window(error)));

    app.run(|app, event| {
        // The Finder hands over a file in this way, and not as an argument.
        #[cfg(target_os = "macos")]
        if let RunEvent::Opened { urls } = &event {
            instance::bring_forward(app, urls.iter().find_map(|url| url.to_file_path().ok()));
        }
        if let RunEvent::Exit = event {
            let shell = app.state::<Shell>();
            tauri::async_runtime::block_on(async { tokio::time::timeout(EXIT_LIMIT, shell.close()).await.ok() });
        }
    });
}

/// For when there is no window to say it in.
fn give_up(problem: Problem) -> ! {
    let detail = problem.detail.as_ref().map(|detail| format!("\n{detail}"));
    console::complain(&format!("{problem}{}", detail.unwrap_or_default()));
    std::process::exit(1)
}
