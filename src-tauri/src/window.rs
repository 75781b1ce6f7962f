//! The native window, which shows Docket's own pages and nothing else.

use docket_protocol::Theme;
use docket_workspace::DataFolder;
use tauri::plugin::TauriPlugin;
use tauri::webview::NewWindowResponse;
use tauri::window::Color;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent, Wry};
use tauri_plugin_window_state::{AppHandleExt, StateFlags, WindowExt};
use tokio::sync::oneshot;
use url::Url;

use crate::shell::Shell;
use crate::{dropping, leaving};

const LABEL: &str = "main";
const PLACE: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);
const ZOOM_STEP: f64 = 1.1;
const ZOOM_STEPS: (i8, i8) = (-4, 8);

/// Keeps the window's size and place in the data folder.
pub fn place_keeper() -> TauriPlugin<Wry> {
    let keeper = tauri_plugin_window_state::Builder::new().with_state_flags(PLACE).skip_initial_state(LABEL);
    match DataFolder::locate() {
        // The plugin joins this to a folder of its own, which a full path replaces.
        Ok(data) => keeper.with_filename(data.path().join("window.json").to_string_lossy()).build(),
        Err(_) => keeper.build(),
    }
}

/// The plugin does so by itself when Docket ends in the usual way.
pub fn remember_place(handle: &AppHandle) {
    let saved = handle.clone();
    // On another thread it would hold a lock that the window's events wait for.
    handle.run_on_main_thread(move || drop(saved.save_window_state(PLACE))).ok();
}

pub fn create(shell: &Shell, has_workspace: bool) -> tauri::Result<()> {
    // The page's first frame is then an outline of the workspace, with a place to type.
    let page = if has_workspace { "index.html#opening" } else { "index.html" };
    let mut builder = WebviewWindowBuilder::new(&shell.handle, LABEL, WebviewUrl::App(page.into()))
        .title("Docket")
        .inner_size(1280.0, 800.0)
        .min_inner_size(420.0, 500.0)
        .prevent_overflow()
        .center()
        .theme(native(shell.stage.view().theme))
        // Shown once it has the page's colour, which the system's theme may decide.
        .visible(false)
        // WebView2 would keep what is typed into Settings in a store of its own.
        .general_autofill_enabled(false)
        // In WebView2, F5 and Ctrl+R would reload the page and lose what was typed.
        .browser_accelerator_keys(false)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false);
    if let Ok(data) = shell.data() {
        builder = builder.data_directory(data.path().join("webview"));
    }
    #[cfg(target_os = "macos")]
    {
        // A hard press on a link would load its page inside Docket.
        builder = builder.allow_link_preview(false);
    }
    let window = builder.build()?;
    paint(&window, window.theme()?)?;
    // If this fails, the window has its usual size.
    window.restore_state(PLACE).ok();
    if let Some(steps) = shell.data().ok().map(|data| data.preferences().zoom).filter(|&steps| steps != 0) {
        window.set_zoom(zoom_factor(steps))?;
    }

    let (shell, painted) = (shell.clone(), window.clone());
    window.on_window_event(move |event| match event {
        WindowEvent::ThemeChanged(theme) => drop(paint(&painted, *theme)),
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            tauri::async_runtime::spawn(leaving::quit(shell.clone()));
        }
        WindowEvent::DragDrop(drag) => dropping::on_drag(&shell, drag),
        _ => {}
    });
    window.show()
}

/// The window, or `None` once it has closed. A workspace can ask a question before there is one.
pub async fn once_created(handle: &AppHandle) -> Option<WebviewWindow> {
    // The main thread takes up other work only when it has built the window.
    let (sender, created) = oneshot::channel();
    handle.run_on_main_thread(|| sender.send(()).unwrap_or_default()).ok()?;
    created.await.ok()?;
    handle.get_webview_window(LABEL)
}

/// Asks nothing. The app ends with its window.
pub fn close(handle: &AppHandle) {
    if handle.get_webview_window(LABEL).is_none_or(|window| window.destroy().is_err()) {
        handle.exit(0);
    }
}

pub fn set_theme(handle: &AppHandle, theme: Theme) -> tauri::Result<()> {
    let window = handle.get_webview_window(LABEL).ok_or(tauri::Error::WindowNotFound)?;
    window.set_theme(native(theme))?;
    paint(&window, window.theme()?)
}

pub fn zoom(shell: &Shell, change: impl FnOnce(i8) -> i8) {
    let Some(window) = shell.handle.get_webview_window(LABEL) else { return };
    let saved = shell.save_preferences(|preferences| {
        preferences.zoom = change(preferences.zoom).clamp(ZOOM_STEPS.0, ZOOM_STEPS.1);
        window.set_zoom(zoom_factor(preferences.zoom)).ok();
    });
    if let Err(problem) = saved {
        shell.show_problem(problem);
    }
}

fn zoom_factor(steps: i8) -> f64 {
    ZOOM_STEP.powi(steps.clamp(ZOOM_STEPS.0, ZOOM_STEPS.1).into())
}

fn native(theme: Theme) -> Option<tauri::Theme> {
    match theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    }
}

/// Gives the window the page's background, which shows before the first frame and during a resize.
fn paint(window: &WebviewWindow, theme: tauri::Theme) -> tauri::Result<()> {
    let colour = match theme {
        tauri::Theme::Dark => Color(0x17, 0x1a, 0x19, 0xff),
        _ => Color(0xff, 0xff, 0xff, 0xff),
    };
    window.set_background_color(Some(colour))
}

fn is_own_page(url: &Url) -> bool {
    // Elsewhere than on Windows, the first would be a real server on this computer.
    let (scheme, host) = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme && url.host_str() == Some(host) && url.port().is_none()
}
