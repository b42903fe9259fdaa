//! The command line. Having this test also makes `cargo test` build the program, which the examples' tests run.

use std::process::Command;

/// The exit status, and all that was printed.
fn harena_mod(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_harena-mod")).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn the_help_of_new_lists_every_template() {
    let (status, help) = harena_mod(&["new", "--help"]);
    assert_eq!(status, Some(0));
    for template in ["starter", "full", "instagib", "homing", "invasion", "hill", "bare"] {
        assert!(help.contains(&format!("\n  {template} ")), "{help}");
    }
}

#[test]
fn bad_usage_and_failure_have_their_own_statuses() {
    let (status, said) = harena_mod(&["new", "mymod", "--lang", "go"]);
    assert!(status == Some(2) && said.contains("rust, c"), "{said}");
    let (status, said) = harena_mod(&["build", "no such folder"]);
    assert!(status == Some(1) && said.contains("cannot read the source folder no such folder"), "{said}");
}
