//! The native menu. The pages bind no key with Ctrl or Cmd, apart from the editor's own and Undo on Linux.

use docket_protocol::MenuAction;
use tauri::menu::{AboutMetadata, Menu, MenuItem, SubmenuBuilder};
use tauri::{Manager, Wry};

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

impl Item {
    fn shortcut(self) -> Option<&'static str> {
        Some(match self {
            Self::Page(MenuAction::NewConversation) => "CmdOrCtrl+N",
            Self::Page(MenuAction::Search) => "CmdOrCtrl+K",
            Self::Page(MenuAction::OpenFile) => "CmdOrCtrl+O",
            Self::Page(MenuAction::OpenFolder) => "CmdOrCtrl+Shift+O",
            Self::Page(MenuAction::ExportWorkspace) => "CmdOrCtrl+Shift+E",
            Self::Page(MenuAction::Settings) => "CmdOrCtrl+,",
            Self::Page(MenuAction::Practice | MenuAction::CheckForUpdate | MenuAction::About) => return None,
            Self::Quit => "CmdOrCtrl+Q",
            Self::ZoomIn => "CmdOrCtrl+=",
            Self::ZoomOut => "CmdOrCtrl+-",
            Self::ActualSize => "CmdOrCtrl+0",
        })
    }
}

/// Before the window, so that its page is laid out once.
pub fn create(shell: &Shell) -> tauri::Result<()> {
    let (handle, mut items) = (&shell.handle, Vec::new());
    let mut item = |item: Item| -> tauri::Result<MenuItem<Wry>> {
        let native = MenuItem::new(handle, wording::menu_item(item), true, item.shortcut())?;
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
