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
