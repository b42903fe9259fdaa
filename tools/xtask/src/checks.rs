//! Everything that must pass before a change lands.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::packages;
use crate::setup::{self, WASM_TARGET};
use crate::workspace::{Workspace, announce, run};

/// The tools that compare Harena with ioquake3, relative to the repository. They are optional.
const PEERS: &str = "../shared/peers";

/// The steps so far, and how long each took.
#[derive(Default)]
struct Steps(Vec<(&'static str, Duration)>);

/// Sets the machine up, and runs the checks until one fails.
pub fn run_all(workspace: &Workspace) -> Result<()> {
    let peers = Some(workspace.root.join(PEERS)).filter(|folder| folder.is_dir());
    let cargo = |arguments: &str| run(&mut workspace.cargo(arguments));
    let mut steps = Steps::default();

    steps.run("Set-up", || install_tools(workspace, peers.is_some()))?;
    steps.run("Formatting", || cargo("fmt --all --check"))?;
    steps.run("Build", || setup::build(workspace))?;
    steps.run("Game data", || setup::game_data(workspace))?;
    steps.run("Lints", || cargo("clippy --release --workspace --all-targets -- -D warnings"))?;
    steps.run("Lints for wasm", || {
        cargo(&format!(
            "clippy --release --target {WASM_TARGET} -p harena-sdk -p harena-shared \
             -p harena-game -p harena-cgame -p harena-ui --features export -- -D warnings"
        ))
    })?;
    steps.run("Tests", || cargo("test --release --workspace"))?;
    if let Some(peers) = &peers {
        steps.run("Pictures beside ioquake3", || compare_pictures(workspace, peers))?;
    }

    announce("All checks passed");
    for (name, time) in steps.0 {
        println!("    {name:<26}{:>7.1} s", time.as_secs_f32());
    }
    Ok(())
}

impl Steps {
    fn run(&mut self, name: &'static str, step: impl FnOnce() -> Result<()>) -> Result<()> {
        announce(name);
        let start = Instant::now();
        let outcome = step();
        println!("{name}: {:.1} s", start.elapsed().as_secs_f32());
        self.0.push((name, start.elapsed()));
        outcome.context(name)
    }
}

fn install_tools(workspace: &Workspace, with_peers: bool) -> Result<()> {
    setup::wasm_target(workspace)?;
    setup::lint_tools(workspace)?;

    let mut groups: Vec<_> = packages::PLAY.iter().chain([&packages::TEST]).collect();
    if with_peers {
        groups.push(&packages::PEERS);
    }
    // Debian's OpenArena runs without the community maps, but the tests load those too.
    if with_peers || packages::is_installed("openarena") {
        groups.push(&packages::DATA);
    }
    packages::install(&groups)
}

fn compare_pictures(workspace: &Workspace, peers: &Path) -> Result<()> {
    let mut pictures = Command::new(peers.join("pictures"));
    pictures.current_dir(&workspace.root).env("PYTHONDONTWRITEBYTECODE", "1");
    pictures
        .arg("--engine")
        .arg(workspace.binary("harena"))
        .arg("--out")
        .arg(workspace.target.join("pictures"));
    run(pictures.args(["--min", "0.9", "--share", "0.8"]))
}
