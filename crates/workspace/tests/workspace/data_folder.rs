use std::collections::BTreeSet;

use docket_protocol::{RecentWorkspace, Theme};
use docket_workspace::{DataFolder, Preferences};

use crate::{Folder, assert_says};

#[test]
fn every_id_has_a_database_of_its_own_inside_the_folder() {
    let folder = Folder::empty();
    let data = DataFolder::at(folder.path()).unwrap();
    let ids = ["web", "WEB", "../../etc/passwd", r"C:\Team", "CON", "", &"x".repeat(5000)];
    let paths: BTreeSet<_> = ids.iter().map(|id| data.database(id)).collect();
    assert_eq!(paths.len(), ids.len());
    for path in paths {
        assert_eq!(path.parent().unwrap().parent(), Some(data.path()));
        std::fs::write(path, "").unwrap();
    }
}

#[test]
fn preferences_come_back_and_an_older_file_keeps_what_it_has() {
    let folder = Folder::with("preferences.json", r#"{"theme": "dark"}"#);
    let data = DataFolder::at(folder.path()).unwrap();
    assert_eq!(data.preferences(), Preferences { theme: Theme::Dark, ..Preferences::default() });

    let recent = vec![RecentWorkspace { name: "Team".into(), folder: "team".into() }];
    let preferences = Preferences { theme: Theme::Light, zoom: 2, last_workspace: Some("team".into()), recent };
    data.save_preferences(&preferences).unwrap();
    assert_eq!(data.preferences(), preferences);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let folder = Folder::with("taken", "");
    assert_says(&DataFolder::at(&folder.path().join("taken")).unwrap_err(), "taken");
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_enter_it() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::empty();
    let data = DataFolder::at(&folder.path().join("docket")).unwrap();
    for path in [data.path(), data.database("web").parent().unwrap()] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[test]
fn a_byte_order_mark_or_a_value_from_a_newer_version_costs_no_other_preference() {
    let rest = r#""last_workspace": "team", "recent": [{"name": "Team", "folder": "team"}]"#;
    for (text, theme) in [
        (format!("\u{feff}{{\"theme\": \"dark\",\r\n{rest}}}\r\n"), Theme::Dark),
        (format!(r#"{{"theme": "sepia", "shortcuts": [], {rest}}}"#), Theme::default()),
    ] {
        let folder = Folder::with("preferences.json", text);
        let read = DataFolder::at(folder.path()).unwrap().preferences();
        assert_eq!((read.theme, read.last_workspace, read.recent.len()), (theme, Some("team".into()), 1));
    }
}
