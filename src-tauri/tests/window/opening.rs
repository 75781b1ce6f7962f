//! The outline that stands in for a workspace until it is open.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fantoccini::key::Key;

use crate::window::*;

#[tokio::test(flavor = "multi_thread")]
async fn what_is_typed_into_the_first_frame_is_in_the_message_box_once_the_workspace_is_open() {
    // Docket waits for the `docket-practice` beside it, and this one waits for the test.
    let programs = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (docket, gate) = (programs.path().join("docket"), programs.path().join("docket-practice"));
    let built = Path::new(env!("CARGO_BIN_EXE_docket"));
    fs::hard_link(built, &docket).unwrap();
    let practice = built.with_file_name("docket-practice");
    fs::write(&gate, format!("#!/bin/sh\nuntil [ -e ~/go ]; do sleep 0.1; done\nexec {practice:?} \"$@\"\n")).unwrap();
    fs::set_permissions(&gate, fs::Permissions::from_mode(0o700)).unwrap();
    let desktop = Desktop::start().await;
    fs::create_dir_all(desktop.path("data/practice")).unwrap();
    let window = Window::of(&desktop, docket.to_str().unwrap(), &["--workspace", "data/practice"]).await;

    let has_focus = "return document.activeElement?.matches('.outline textarea') ?? false";
    window.until("the outline", async || (window.script(has_focus).await == true).then_some(())).await;
    window.type_keys(&format!("Which sites{}", Key::Enter)).await;
    assert_eq!(window.value("Message, while Docket opens").await, "Which sites");

    desktop.write("go", "");
    window.sees("What would you like to do?").await;
    window.type_keys(" do we have?").await;
    assert_eq!(window.value("Message").await, "Which sites do we have?");
}
