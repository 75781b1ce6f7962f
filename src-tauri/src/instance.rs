//! One Docket for each data folder. A second start hands its arguments to the first, and ends.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use clap::Parser;
use docket_workspace::DataFolder;
use docket_workspace::handover::{has_extension, is_workspace_file, last_unpacked};
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Config, Manager, Wry};

use crate::shell::Shell;
use crate::{handover, window};

#[derive(Parser)]
#[command(version, about)]
pub struct Arguments {
    /// Open this workspace folder instead of the last one
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Show what this .docket file names, and open it after a yes
    #[arg(conflicts_with = "workspace")]
    pub file: Option<PathBuf>,
}

pub fn plugin(config: &mut Config) -> TauriPlugin<Wry> {
    let mut name = config.identifier.clone();
    if std::env::var_os("DOCKET_DATA_DIR").is_some_and(|path| !path.is_empty())
        && let Ok(data) = DataFolder::locate()
    {
        name += &format!(".data{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(data.path()));
    }
    // Only on Linux does the plugin take a name of its own.
    if !cfg!(target_os = "linux") {
        config.identifier.clone_from(&name);
    }
    let started_again = |handle: &AppHandle, arguments: Vec<String>, folder: String| {
        // The second program has refused bad arguments itself.
        if let Ok(Arguments { workspace, file }) = Arguments::try_parse_from(arguments) {
            bring_forward(handle, workspace.or(file).map(|path| Path::new(&folder).join(path)));
        }
    };
    tauri_plugin_single_instance::Builder::new().dbus_id(name).callback(started_again).build()
}

/// Starts to open what the arguments or the policy name, and gives whether a workspace is on its way.
///
/// The first window waits for this, so it looks up no path that may be on a share out of reach.
pub fn begin(shell: &Shell, Arguments { workspace, file }: Arguments) -> bool {
    // This one was double-clicked a moment ago.
    let is_clicked_file = file.as_deref().is_some_and(|path| has_extension(path) || path.is_file());
    match (workspace.or(file), shell.policy.workspace.clone()) {
        (Some(file), _) if is_clicked_file || has_extension(&file) => {
            // Whoever refuses a file is left in their last workspace.
            let has_workspace = shell.begin(None);
            bring_forward(&shell.handle, Some(file));
            has_workspace
        }
        (None, Some(file)) if has_extension(&file) => {
            let unpacked = shell.data().ok().and_then(|data| last_unpacked(&file, data));
            let (has_workspace, shell) = (shell.begin(unpacked.clone()), shell.clone());
            tauri::async_runtime::spawn(async move {
                if let Err(problem) = handover::follow_policy(&shell, file, unpacked).await {
                    // A workspace that opens takes away any problem from before.
                    shell.settled_view().await;
                    shell.show_problem(problem);
                }
            });
            has_workspace
        }
        (asked, of_policy) => shell.begin(asked.or(of_policy)),
    }
}

/// Whether a path that was asked for means a `.docket` file, and not a folder.
fn is_file(path: &Path) -> bool {
    is_workspace_file(path) || path.is_file()
}

/// Raises the window, and opens a workspace folder or file in it.
pub fn bring_forward(handle: &AppHandle, asked: Option<PathBuf>) {
    let handle = handle.clone();
    tauri::async_runtime::spawn(async move {
        let Some(window) = window::once_created(&handle).await else { return };
        // A desktop may refuse, and then marks the window as wanting attention.
        window.unminimize().and_then(|()| window.set_focus()).ok();
        let (shell, Some(path)) = (handle.state::<Shell>().inner().clone(), asked) else { return };
        shell
            .report(async {
                if is_file(&path) { handover::open(&shell, &path).await } else { shell.open(&path).await }
            })
            .await;
    });
}
