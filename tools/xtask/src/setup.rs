//! From a machine with only Rust to a finished build and the game's data.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::packages::{self, Group};
use crate::workspace::{Workspace, announce, output_of, run};

/// The target that modules are built for.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// How the engine's message starts when it finds no data.
const NO_DATA: &str = "found no game data";

/// Installs `groups` of packages and Rust's target, and builds.
pub fn prepare(workspace: &Workspace, groups: &[&[Group]]) -> Result<()> {
    wasm_target(workspace)?;
    packages::install(&groups.iter().copied().flatten().collect::<Vec<_>>())?;
    announce("Building Harena (the first build takes about twenty minutes on two cores)");
    build(workspace)
}

/// Builds the whole workspace, so that playing and testing share one set of features and one build.
pub fn build(workspace: &Workspace) -> Result<()> {
    run(&mut workspace.cargo("build --release --workspace"))
}

/// Adds Rust's standard library for modules, if it is missing.
pub fn wasm_target(workspace: &Workspace) -> Result<()> {
    let mut rustc = Command::new("rustc");
    rustc.args(["--print", "target-libdir", "--target", WASM_TARGET]).current_dir(&workspace.root);
    if output_of(&mut rustc).is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    announce(&format!("Installing Rust's {WASM_TARGET} target with rustup, to build the game's modules"));
    run(Command::new("rustup").args(["target", "add", WASM_TARGET]).current_dir(&workspace.root)).with_context(|| {
        format!(
            "the {WASM_TARGET} target is missing: install Rust from https://rustup.rs, or add the target \
             from where your Rust came (conda-forge has rust-std-{WASM_TARGET}, Debian libstd-rust-dev-wasm32)"
        )
    })
}

/// Adds rustfmt and clippy, if they are missing.
pub fn lint_tools(workspace: &Workspace) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output_of(workspace.cargo(subcommand).arg("--version")).is_none() {
            announce(&format!("Installing {component} with rustup"));
            run(Command::new("rustup").args(["component", "add", component]).current_dir(&workspace.root))
                .with_context(|| format!("{component} is missing: install it from where your Rust came"))?;
        }
    }
    Ok(())
}

/// Installs OpenArena's data, unless the built engine finds it.
pub fn game_data(workspace: &Workspace) -> Result<()> {
    let Some(complaint) = missing_data(workspace)? else { return Ok(()) };
    ensure!(packages::has_apt(), "{complaint}");
    packages::install(&[&packages::DATA])?;
    match missing_data(workspace)? {
        Some(complaint) => bail!("{complaint}"),
        None => Ok(()),
    }
}

/// What the engine says if it finds no data but its own. Only it knows everywhere to look.
pub fn missing_data(workspace: &Workspace) -> Result<Option<String>> {
    let mut server = workspace.program("harena-server");
    server.args(["+set", "fs_homepath"]).arg(workspace.target.join("data-check"));
    server.args(["+set", "net_enabled", "0", "+set", "fs_builtin", "0", "+quit"]).stdin(Stdio::null());
    let output = server.output().context("cannot run harena-server")?;
    if output.status.success() {
        return Ok(None);
    }
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    ensure!(said.contains(NO_DATA), "harena-server does not start ({}):\n{said}", output.status);
    Ok(Some(said))
}
