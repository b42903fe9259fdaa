//! The `harena` program where there is no display. The scenarios in `tests/` drive its window.

use std::path::Path;
use std::process::{Command, Stdio};

/// The exit status, and all that was printed.
fn run(home: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut game = Command::new(env!("CARGO_BIN_EXE_harena"));
    game.env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .stdin(Stdio::null());
    game.args(["+set", "cl_motd", "0", "+set", "fs_homepath"]).arg(home);
    (1..=5).for_each(|number| _ = game.args(["+set", &format!("sv_master{number}"), ""]));
    let output = game.args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_how_to_run_without_one() {
    let (status, text) = run(tempfile::tempdir().unwrap().path(), "+quit");

    assert!(status == Some(1) && text.contains("r_offscreen") && !text.contains(".rs:"), "{text}");
}

#[test]
fn screenshots_just_before_quit_are_all_taken() {
    let home = tempfile::tempdir().unwrap();
    let (status, text) =
        run(home.path(), "+set r_offscreen 1 +set r_mode 0 +screenshotPNG first +screenshot last +quit");

    assert_eq!(status, Some(0), "{text}");
    let taken = |file: &str| home.path().join("baseoa/screenshots").join(file).exists();
    assert!(taken("first.png") && taken("last.tga"), "{text}");
}

/// `HARENA_UPDATE=1` rewrites the page.
#[test]
fn the_reference_in_the_docs_is_current_and_describes_everything() {
    let home = tempfile::tempdir().unwrap();
    let small = "+set net_enabled 0 +set r_offscreen 1 +set r_mode 0 +set r_skipBackEnd 1";
    std::fs::create_dir(home.path().join("baseoa")).unwrap();
    std::fs::write(
        home.path().join("baseoa/go.cfg"),
        "set activeAction \"togglemenu; wait 2; writereference page; quit\"; map oa_dm1",
    )
    .unwrap();
    let (_, text) = run(home.path(), &format!("{small} +exec go"));
    let page = std::fs::read_to_string(home.path().join("baseoa/page.md")).expect(&text);
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md");
    if std::env::var_os("HARENA_UPDATE").is_some() {
        std::fs::write(&docs, &page).unwrap();
    }

    let bare: Vec<_> = page.lines().filter(|row| row.contains("` |  |")).collect();
    assert!(bare.is_empty(), "{bare:#?}");
    let kept = std::fs::read_to_string(docs).unwrap().replace("\r\n", "\n");
    assert!(kept == page, "docs/reference.md is out of date: run this test with HARENA_UPDATE=1");
}
