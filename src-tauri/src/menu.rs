//! The native menu and its shortcuts. The pages bind no other key with Ctrl or Cmd, apart from the editor's own and
//! Undo on Linux.

use docket_protocol::MenuAction;
use tauri::menu::{AboutMetadata, Menu, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::shell::Shell;
use crate::{leaving, window, wording};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Item {
    Page(MenuAction),
    Quit,
    ZoomIn,
    ZoomOut,
    ActualSize,
}

struct Items(Vec<(Item, MenuItem<Wry>)>);

/// On macOS, Ctrl stands for Cmd.
const SHORTCUTS: [(Item, &str); 10] = [
    (Item::Page(MenuAction::NewConversation), "Ctrl+N"),
    (Item::Page(MenuAction::Search), "Ctrl+K"),
    (Item::Page(MenuAction::OpenFile), "Ctrl+O"),
    (Item::Page(MenuAction::OpenFolder), "Ctrl+Shift+O"),
    (Item::Page(MenuAction::ExportWorkspace), "Ctrl+Shift+E"),
    (Item::Page(MenuAction::Settings), "Ctrl+,"),
    (Item::Quit, "Ctrl+Q"),
    (Item::ZoomIn, "Ctrl+="),
    (Item::ZoomOut, "Ctrl+-"),
    (Item::ActualSize, "Ctrl+0"),
];

/// WebView2 takes keys in a process of its own, so they never pass the loop in which Tauri looks for shortcuts.
/// Either the page or the menu binds them, never both, so none can act twice.
const PAGE_TAKES_KEYS: bool = cfg!(windows);

impl Item {
    fn native(self, handle: &AppHandle) -> tauri::Result<MenuItem<Wry>> {
        let label = wording::menu_item(self);
        let (label, bound) = match SHORTCUTS.iter().find(|(item, _)| *item == self) {
            // Windows shows what follows a tab as the item's shortcut.
            Some((_, keys)) if PAGE_TAKES_KEYS => (format!("{label}\t{keys}"), None),
            Some((_, keys)) => (label.to_owned(), Some(keys.replace("Ctrl", "CmdOrCtrl"))),
            None => (label.to_owned(), None),
        };
        MenuItem::new(handle, label, true, bound)
    }
}

pub fn page_shortcuts() -> Vec<String> {
    SHORTCUTS.iter().filter(|_| PAGE_TAKES_KEYS).map(|(_, keys)| (*keys).to_owned()).collect()
}

/// Like a click on the item: on the main thread, and not while it is greyed out.
pub fn press(shell: &Shell, keys: &str) -> tauri::Result<()> {
    let Some(&(pressed, _)) = SHORTCUTS.iter().find(|(_, own)| *own == keys) else { return Ok(()) };
    let shown = shell.clone();
    shell.handle.run_on_main_thread(move || {
        let items = shown.handle.state::<Items>();
        if items.0.iter().any(|(item, native)| *item == pressed && native.is_enabled().unwrap_or(false)) {
            carry_out(pressed, &shown);
        }
    })
}

/// Before the window, so that its page is laid out once.
pub fn create(shell: &Shell) -> tauri::Result<()> {
    let (handle, mut items) = (&shell.handle, Vec::new());
    let mut item = |item: Item| -> tauri::Result<MenuItem<Wry>> {
        let native = item.native(handle)?;
        items.push((item, native.clone()));
        Ok(native)
    };
    let submenu = |title: &str| SubmenuBuilder::new(handle, title);
    let about = Some(AboutMetadata {
        name: Some(wording::NAME.into()),
        version: Some(shell.stage.view().version),
        ..AboutMetadata::default()
    });
    // The system's own Quit would end the app with no event that could hold it back.
    let (settings, quit) = (item(Item::Page(MenuAction::Settings))?, item(Item::Quit)?);

    let file = submenu(wording::FILE_MENU)
        .item(&item(Item::Page(MenuAction::NewConversation))?)
        .item(&item(Item::Page(MenuAction::Search))?)
        .separator()
        .item(&item(Item::Page(MenuAction::OpenFile))?)
        .item(&item(Item::Page(MenuAction::OpenFolder))?)
        .item(&item(Item::Page(MenuAction::ExportWorkspace))?);
    let mut edit = submenu(wording::EDIT_MENU);
    // GTK would take Ctrl+Z from the instructions' editor, which has a history of its own.
    if !cfg!(target_os = "linux") {
        edit = edit.undo().redo().separator();
    }
    let edit = edit.cut().copy().paste().select_all();
    let view = submenu(wording::VIEW_MENU)
        .item(&item(Item::ZoomIn)?)
        .item(&item(Item::ZoomOut)?)
        .item(&item(Item::ActualSize)?);
    let help = submenu(wording::HELP_MENU)
        .item(&item(Item::Page(MenuAction::Practice))?)
        .item(&item(Item::Page(MenuAction::CheckForUpdate))?);

    let submenus = if cfg!(target_os = "macos") {
        let own = submenu(wording::NAME).about(about).separator().item(&settings).separator().services().separator();
        let own = own.hide().hide_others().show_all().separator().item(&quit);
        let window = submenu(wording::WINDOW_MENU).minimize().maximize().separator().close_window();
        vec![own, file, edit, view.separator().fullscreen(), window, help]
    } else {
        let file = file.separator().item(&settings).separator().item(&quit);
        vec![file, edit, view, help.separator().item(&item(Item::Page(MenuAction::About))?)]
    };
    let menu = Menu::new(handle)?;
    for submenu in submenus {
        menu.append(&submenu.build()?)?;
    }
    handle.manage(Items(items));
    handle.set_menu(menu)?;
    handle.on_menu_event(|handle, event| {
        if let Some((item, _)) = handle.state::<Items>().0.iter().find(|(_, native)| native.id() == event.id()) {
            carry_out(*item, handle.state::<Shell>().inner());
        }
    });
    refresh(shell);
    Ok(())
}

/// Greys out what needs a workspace while none is open.
pub fn refresh(shell: &Shell) {
    let shown = shell.clone();
    let enable = move || {
        let open = shown.stage.view().open;
        let Some(items) = shown.handle.try_state::<Items>() else { return };
        for (item, native) in &items.0 {
            let is_possible = match item {
                Item::Page(
                    MenuAction::NewConversation | MenuAction::Search | MenuAction::Settings | MenuAction::About,
                ) => open.is_some(),
                Item::Page(MenuAction::ExportWorkspace) => open.as_ref().is_some_and(|open| !open.practice),
                _ => continue,
            };
            native.set_enabled(is_possible).ok();
        }
    };
    // This fails only once the app is ending.
    shell.handle.run_on_main_thread(enable).ok();
}

fn carry_out(item: Item, shell: &Shell) {
    match item {
        Item::Page(action) => shell.stage.pass_on(action),
        Item::Quit => drop(tauri::async_runtime::spawn(leaving::quit(shell.clone()))),
        Item::ZoomIn => window::zoom(shell, |steps| steps.saturating_add(1)),
        Item::ZoomOut => window::zoom(shell, |steps| steps.saturating_sub(1)),
        Item::ActualSize => window::zoom(shell, |_| 0),
    }
}
