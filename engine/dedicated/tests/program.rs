//! The `harena-server` program, as an operator runs it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

fn start(home: &Path, arguments: &str) -> Child {
    let mut server = Command::new(env!("CARGO_BIN_EXE_harena-server"));
    server.args(["+set", "fs_homepath"]).arg(home).args(["+set", "cl_motd", "0"]);
    (1..=5).for_each(|number| _ = server.args(["+set", &format!("sv_master{number}"), ""]));
    server
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    server.spawn().unwrap()
}

fn run(arguments: &str, input: &str) -> (Output, String) {
    let home = tempfile::tempdir().unwrap();
    let mut server = start(home.path(), arguments);
    server.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = server.wait_with_output().unwrap();
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).into_owned();
    (output, text)
}

#[test]
fn bots_fight_at_full_speed_and_the_end_of_input_does_not_quit() {
    let arguments = "+set fixedtime 50 +set timedemo 1 +set fraglimit 0 +map oa_dm1 \
                     +addbot sarge 4 +addbot major 4 +addbot tony 4 +wait 4000 +status +quit";
    let (output, text) = run(arguments, "");

    assert!(output.status.success() && text.contains("Kill: ") && text.contains("map: oa_dm1"), "{text}");
}

#[test]
fn commands_come_from_standard_input() {
    let (output, text) = run("", "map oa_dm1\r\nnonsense\nstatus\nquit");

    assert!(output.status.success() && text.contains("Unknown command \"nonsense\"\nmap: oa_dm1"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn it_keeps_running_as_a_background_job_of_a_terminal() {
    let home = tempfile::tempdir().unwrap();
    let job = "set -m; \"$SERVER\" +set fs_homepath \"$SCRATCH\" +set cl_motd 0 +wait 10 +echo still running +quit & wait";
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--command", job, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    terminal
        .env("SHELL", "bash")
        .env("SERVER", env!("CARGO_BIN_EXE_harena-server"))
        .env("SCRATCH", home.path());
    let mut terminal = terminal.spawn().unwrap();
    let _keyboard = terminal.stdin.take();

    let text = String::from_utf8(terminal.wait_with_output().unwrap().stdout).unwrap();
    assert!(text.lines().any(|line| line.trim() == "still running"), "{text}");
}

#[test]
#[cfg(unix)]
fn a_signal_to_end_finishes_the_log() {
    for signal in ["-INT", "-TERM"] {
        let home = tempfile::tempdir().unwrap();
        let mut server = start(home.path(), "+map oa_dm1 +echo ready");
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "ready"));

        Command::new("sh").args(["-c", &format!("kill {signal} {}", server.id())]).status().unwrap();

        assert!(server.wait().unwrap().success());
        assert!(
            std::fs::read_to_string(home.path().join("baseoa/games.log")).unwrap().contains("ShutdownGame")
        );
    }
}

#[test]
fn missing_game_data_is_an_error_that_says_where_it_was_sought() {
    let (output, text) = run("+set fs_basepath /no/such/folder", "");

    assert!(output.status.code() == Some(1) && text.contains("/no/such/folder"), "{text}");
}

#[test]
fn no_graphics_or_audio_library_is_linked() {
    let arguments = ["tree", "--offline", "--package=harena-dedicated", "--edges=normal", "--prefix=none"];
    let tree =
        String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();

    let uses = |name: &str| tree.lines().any(|line| line.starts_with(name));
    assert!(uses("wasmtime"), "{tree}");
    assert!(!["wgpu", "winit", "cpal", "symphonia", "image"].into_iter().any(uses), "{tree}");
}
