//! The commands behind `cargo xtask`: `play`, `test`, `dist` and `bench`, and the set-up that they share.
//!
//! This is the first thing that a fresh machine builds, so it depends on no part of the engine.

mod checks;
mod offscreen;
mod packages;
mod python_tools;
mod setup;
mod source;
mod workspace;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::workspace::{Workspace, announce, run};

const USAGE: &str = "\
usage: cargo xtask COMMAND

    play [ENGINE ARGUMENTS]   Install what is missing, build, and start the game
    test                      Install what is missing, build, and run every check
    dist [--help]             Install what is missing, build, and pack a tarball and a .deb in target/dist
    bench [ARGUMENTS]         Install what is missing, build, and print the benchmarks
    bench peers [--help]      The same, beside ioquake3 and any other engine
    source                    Fetch the real mods and tools that some tests use";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match dispatch(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: &[OsString]) -> Result<()> {
    let Some((command, rest)) = arguments.split_first() else { bail!("no command given\n\n{USAGE}") };
    match command.to_str() {
        Some("play") => play(&Workspace::locate()?, rest),
        Some("test") if rest.is_empty() => checks::run_all(&Workspace::locate()?),
        Some("test") => {
            bail!("test takes no arguments; for one test, run: cargo test --release --workspace NAME")
        }
        Some("dist") => dist(&Workspace::locate()?, rest),
        Some("bench") => bench(&Workspace::locate()?, rest),
        Some("source") if rest.is_empty() => checks::fetch_peers(&Workspace::locate()?),
        Some("source") => bail!("source takes no arguments"),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown command \"{}\"\n\n{USAGE}", command.display()),
    }
}

fn play(workspace: &Workspace, arguments: &[OsString]) -> Result<()> {
    setup::prepare(workspace, &[packages::BUILD, packages::PLAY])?;
    if !has_display() {
        announce("There is no display (neither DISPLAY nor WAYLAND_DISPLAY is set): playing off screen");
        return offscreen::play(workspace, arguments);
    }
    announce("Starting Harena");
    run(workspace.program("harena").args(arguments))
}

fn dist(workspace: &Workspace, arguments: &[OsString]) -> Result<()> {
    setup::prepare(workspace, &[packages::BUILD])?;
    announce("Packing");
    run(workspace.program("harena-packager").args(arguments))
}

fn bench(workspace: &Workspace, arguments: &[OsString]) -> Result<()> {
    setup::prepare(workspace, &[packages::BUILD, packages::PLAY])?;
    setup::game_data(workspace)?;
    announce("Running the benchmarks");
    if let Some((_, rest)) = arguments.split_first().filter(|(first, _)| *first == "peers") {
        return checks::measure_beside_peers(workspace, rest);
    }
    run(workspace.program("harena-bench").args(arguments))
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Whether the engine's `arguments` have any of `words`, in any letter case.
fn mentions(arguments: &[OsString], words: &[&str]) -> bool {
    arguments.iter().any(|argument| words.iter().any(|word| argument.eq_ignore_ascii_case(word)))
}
