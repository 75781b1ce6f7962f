//! Backing up and restoring a workspace's data. Neither connects to anything.

use std::path::{Path, PathBuf};

use docket_protocol::{Problem, Restored, Timestamp};
pub use docket_store::COPIES_KEPT_DAYS;
use docket_store::{Backup, BackupFault, Label, Merged, Store};
use docket_workspace::{DataFolder, Variables, Workspace};

use crate::times::local;

pub const EXTENSION: &str = "docket-backup";

const BEFORE_RESTORE: &str = "before-restore";
const UNCHANGED: &str = "Nothing was restored.";

fn label_of(folder: &Path) -> Result<Label, Problem> {
    let Workspace { id, name, .. } = Workspace::load(folder, &Variables::default())?;
    Ok(Label { workspace: id, name, made_at: Timestamp::now() })
}

/// Whether Docket made this backup by itself, as `HASH.PURPOSE-N.ENDING`. The person may have saved their own beside it.
pub(crate) fn is_automatic(file: &Path) -> bool {
    // The last three are what a crash leaves of a backup or a restore.
    const PURPOSES: [&str; 6] = [BEFORE_RESTORE, "format", "damaged", "partial", "checked", "restored"];
    let mark = file.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str()?.rsplit_once('-'));
    mark.is_some_and(|(purpose, number)| PURPOSES.contains(&purpose) && number.parse::<u32>().is_ok())
}

/// A name for today's backup, without its ending.
pub fn suggested_name(folder: &Path) -> Result<String, Problem> {
    label_of(folder).map(|label| format!("{} {}", label.name, local(label.made_at, "%Y-%m-%d")))
}

/// Works while the workspace is open, here or in another process, and holds up none of its turns.
pub fn back_up(folder: &Path, data: &DataFolder, file: &Path) -> Result<(), Problem> {
    // Any other name could be that of the database itself.
    if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(EXTENSION)) {
        let example = format!("Give a name such as friday.{EXTENSION}.");
        return Err(Problem::setup(format!("The file's name must end in .{EXTENSION}."), example));
    }
    let label = label_of(folder)?;
    let store = Store::read_only(&data.database(&label.workspace))?;
    let written = store.back_up(file, &label);
    store.close();
    written.map_err(|error| {
        if error.is_damage() {
            return error.into();
        }
        let message = format!("The backup could not be written to {}.", file.display());
        Problem::failure(message, "Check that its folder exists, has room and can be written.").with_detail(error)
    })
}

/// A backup that is whole, and of this workspace.
pub struct Checked {
    backup: Backup,
    present: Label,
    database: PathBuf,
}

impl Checked {
    /// Changes nothing, and works while the workspace is open.
    pub fn read(folder: &Path, data: &DataFolder, file: &Path) -> Result<Self, Problem> {
        let present = label_of(folder)?;
        let database = data.database(&present.workspace);
        let backup = Backup::check(file, &database).map_err(|fault| refusal(file, fault))?;
        if backup.label.workspace != present.workspace {
            let Label { workspace, name, .. } = &backup.label;
            return Err(Problem::setup(
                format!("This backup is of another workspace, “{name}”. {UNCHANGED}"),
                "Open that workspace first. If this one has taken its place, put the line from the detail at the top \
                 of its docket.toml.",
            )
            .with_detail(format!("id = {}", serde_json::Value::from(workspace.as_str()))));
        }
        Ok(Self { backup, present, database })
    }

    /// What the person is asked to agree to.
    pub fn consequences(&self) -> String {
        let (made, count) = (local(self.backup.label.made_at, "%Y-%m-%d at %H:%M"), self.backup.conversations);
        format!(
            "This backup was made on {made}. Its conversations ({count}) take the place of the present ones, which are \
             kept in a backup of their own for up to {COPIES_KEPT_DAYS} days.\n\nNothing is sent or undone. Every change \
             that was sent stays on record. What waits in the outbox goes back to review, and “always allow” is \
             turned off."
        )
    }

    /// The workspace must be closed.
    pub fn restore(self) -> Result<Restored, Problem> {
        let mut names =
            (1..u32::MAX).map(|it| self.database.with_extension(format!("{BEFORE_RESTORE}-{it}.{EXTENSION}")));
        let kept = names.find(|name| !name.exists()).expect("the numbers do not run out");
        let Merged { held, unknown } =
            self.backup.restore(&kept, &Label { made_at: Timestamp::now(), ..self.present })?;
        Ok(Restored { kept: kept.display().to_string(), held, unknown })
    }
}

fn refusal(file: &Path, fault: BackupFault) -> Problem {
    let (what, next_step) = match fault {
        BackupFault::Store(error) => return error.into(),
        BackupFault::Unreadable(_) => ("could not be read", "Check its name, and that you may read it."),
        BackupFault::NotABackup => ("is not a backup made by Docket", "Choose a file that ends in .docket-backup."),
        BackupFault::Damaged => ("is damaged or incomplete", "Copy it again, or choose another backup."),
        BackupFault::TooNew => ("was made by a newer Docket", "Install the newer version, then restore it."),
    };
    Problem::setup(format!("{} {what}. {UNCHANGED}", file.display()), next_step).with_detail(fault)
}
