//! Docket's window: IPC, native dialogs and the system browser around the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod console;
mod dialogs;
mod ipc;
mod leaving;
#[cfg(target_os = "linux")]
mod linux;
mod opener;
mod practice;
mod shell;
mod stage;
mod window;
mod wording;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use docket_protocol::Problem;
use tauri::{Manager, RunEvent};

use crate::shell::Shell;

/// Every step is already on disk, so a slow service is no reason to linger after the window has gone.
const EXIT_LIMIT: Duration = Duration::from_secs(3);

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// Open this workspace folder instead of the last one
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
}

fn main() {
    let arguments: Arguments = console::arguments();
    #[cfg(target_os = "linux")]
    {
        if !linux::has_display() {
            give_up(wording::no_display());
        }
        #[expect(unsafe_code)]
        if linux::needs_plain_renderer() {
            // SAFETY: no other thread has started, so nothing reads the environment meanwhile.
            unsafe { std::env::set_var(linux::PLAIN_RENDERER, "1") };
        }
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![ipc::engine, ipc::app, ipc::subscribe])
        .setup(|app| {
            let shell = Shell::new(app.handle().clone());
            app.manage(shell.clone());
            // The workspace opens while the window is being built, since each takes a moment.
            shell.begin(arguments.workspace);
            // Tauri would turn an error from here into a panic.
            window::create(&shell).unwrap_or_else(|error| give_up(wording::no_window(error)));
            if cfg!(target_os = "macos") {
                // If this fails, the standard menu stays, and the outbox is on disk all the same.
                leaving::ask_before_menu_quits(app.handle()).ok();
            }
            Ok(())
        })
        .build(tauri::generate_context!())
        .unwrap_or_else(|error| give_up(wording::no_window(error)));

    app.run(|app, event| {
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
