//! Everything that must pass before a change lands.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::setup::{self, WASM_TARGET};
use crate::workspace::{Workspace, announce, run};
use crate::{packages, python_tools, source};

/// The tools that compare Harena with ioquake3, relative to the repository. They are optional.
const PEERS: &str = "../shared/peers";

/// A mod that asks both engines the same questions, relative to the repository. It is optional too.
const PROBES: &str = "../shared/probes";

/// The questions whose answers are the same for bytecode and for C.
const PROBE_MODES: [&str; 6] = ["trace", "capsule", "entities", "lang", "aas", "botfiles"];

/// For bot matches: two maps of rooms, and one of platforms in the void.
const BOT_MAPS: &str = "oa_dm1,wrackdm17,oa_dm4";

/// The crates that become modules.
const WASM_PACKAGES: &str = "harena-sdk harena-shared harena-game harena-cgame harena-ui harena-test-mods \
                             instagib homing invasion starter full";

/// The steps so far, and how long each took.
#[derive(Default)]
struct Steps(Vec<(&'static str, Duration)>);

/// Sets the machine up, and runs the checks until one fails.
pub fn run_all(workspace: &Workspace) -> Result<()> {
    let optional = |folder| Some(workspace.root.join(folder)).filter(|folder| folder.is_dir());
    let (peers, probes) = (optional(PEERS), optional(PROBES));
    let cargo = |arguments: &str| run(&mut workspace.cargo(arguments));
    let mut steps = Steps::default();

    steps.run("Set-up", || install_tools(workspace, peers.is_some(), probes.is_some()))?;
    steps.run("Real mods and tools", || fetch_peers(workspace))?;
    steps.run("Formatting", || cargo("fmt --all --check"))?;
    steps.run("Build", || setup::build(workspace))?;
    steps.run("Game data", || setup::game_data(workspace))?;
    steps.run("Lints", || cargo("clippy --release --workspace --all-targets -- -D warnings"))?;
    // Without the client's crates, which turn on features that the server's might lean on unawares.
    steps.run("The server alone", || cargo("check --release -p harena --no-default-features"))?;
    steps.run("Lints for wasm", || {
        let packages = WASM_PACKAGES.replace(' ', " -p ");
        cargo(&format!(
            "clippy --release --target {WASM_TARGET} -p {packages} --features export -- -D warnings"
        ))
    })?;
    steps.run("Lints for the fuzzers", || {
        cargo("fmt --check --manifest-path tools/fuzz/Cargo.toml")?;
        let mut clippy =
            workspace.cargo("clippy --manifest-path tools/fuzz/Cargo.toml --all-targets -- -D warnings");
        run(clippy.env("CARGO_TARGET_DIR", workspace.target.join("fuzz")))
    })?;
    steps.run("Tests", || cargo("test --release --workspace --no-fail-fast"))?;
    if let Some(probes) = &probes {
        steps.run("Probes as bytecode", || compare_bytecode(workspace, probes))?;
        steps.run("Probes as C", || compare_c(workspace, probes))?;
    }
    if let Some(peers) = &peers {
        steps.run("Pictures beside ioquake3", || compare_pictures(workspace, peers))?;
        steps.run("Their client, our server", || crossplay(workspace, peers, "--server", "harena-server"))?;
        steps.run("Our client, their server", || crossplay(workspace, peers, "--client", "harena"))?;
        steps.run("Our bots beside theirs", || matches(workspace, peers, None))?;
        steps.run("Their bots on our library", || matches_of_openarena(workspace, peers))?;
    }

    announce("All checks passed");
    for (name, time) in steps.0 {
        println!("    {name:<26}{:>7.1} s", time.as_secs_f32());
    }
    Ok(())
}

/// Fetches the outside programs that tests build or run.
pub fn fetch_peers(workspace: &Workspace) -> Result<()> {
    source::fetch(workspace)?;
    python_tools::install(workspace)
}

/// Prints the table of Harena's speed beside other engines.
pub fn measure_beside_peers(workspace: &Workspace, arguments: &[OsString]) -> Result<()> {
    let has_tools = [PEERS, PROBES].iter().all(|folder| workspace.root.join(folder).is_dir());
    ensure!(has_tools, "this needs the comparison tools in {PEERS} and {PROBES}");
    install_tools(workspace, true, true)?;
    source::fetch(workspace)?;
    let mut table = script(workspace, &workspace.root.join("tools/bench"), "peers.py");
    run(table.arg("--target").arg(&workspace.target).args(arguments))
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

fn install_tools(workspace: &Workspace, with_peers: bool, with_probes: bool) -> Result<()> {
    setup::wasm_target(workspace)?;
    setup::lint_tools(workspace)?;

    let mut groups: Vec<_> = packages::BUILD.iter().chain(packages::PLAY).collect();
    // Whatever other data there is, the tests run Debian's OpenArena and load its community maps.
    groups.extend([&packages::TEST, &packages::FUZZ, &packages::C_TOOLS, &packages::DATA]);
    if with_probes {
        groups.push(&packages::PROBES);
    }
    if with_peers {
        groups.push(&packages::PEERS);
    }
    packages::install(&groups)
}

/// One of the comparison tools in `folder`, set to leave nothing there.
fn script(workspace: &Workspace, folder: &Path, name: &str) -> Command {
    let mut script = Command::new(folder.join(name));
    script.current_dir(&workspace.root).env("PYTHONDONTWRITEBYTECODE", "1");
    script
}

fn compare_bytecode(workspace: &Workspace, probes: &Path) -> Result<()> {
    run(compare_answers(workspace, probes).args(["edges", "faults"]))
}

fn compare_c(workspace: &Workspace, probes: &Path) -> Result<()> {
    let built = workspace.target.join("probe-wasm");
    run(workspace.program("harena-mod").arg("build").arg(probes.join("src")).arg("-o").arg(&built))?;
    run(compare_answers(workspace, probes).arg("--engine-mod").arg(built))
}

fn compare_answers(workspace: &Workspace, probes: &Path) -> Command {
    let mut compare = script(workspace, probes, "compare");
    compare.arg("--engine").arg(workspace.binary("harena-server")).args(PROBE_MODES);
    compare
}

/// A round in real time depends on the machine's load, so it gets a second try.
fn crossplay(workspace: &Workspace, peers: &Path, side: &str, program: &str) -> Result<()> {
    let mut crossplay = script(workspace, peers, "crossplay");
    crossplay.arg(side).arg(workspace.binary(program));
    run(&mut crossplay).or_else(|_| run(&mut crossplay))
}

/// Bots are random, so they get a second try.
fn matches(workspace: &Workspace, peers: &Path, game: Option<&Path>) -> Result<()> {
    let mut matches = script(workspace, peers, "matches");
    matches.arg("--engine").arg(workspace.binary("harena-server")).args([
        "--maps",
        BOT_MAPS,
        "--minutes",
        "3",
    ]);
    matches.args(game.into_iter().flat_map(|folder| [Path::new("--mod"), folder]));
    run(&mut matches).or_else(|_| run(&mut matches))
}

fn matches_of_openarena(workspace: &Workspace, peers: &Path) -> Result<()> {
    // The scenarios build it in the same place.
    let (source, built) =
        (workspace.target.join("openarena-source"), workspace.target.join("c-mods/openarena"));
    run(workspace.program("harena-mod").arg("build").arg(source).arg("-o").arg(&built))?;
    matches(workspace, peers, Some(&built))
}

fn compare_pictures(workspace: &Workspace, peers: &Path) -> Result<()> {
    let mut pictures = script(workspace, peers, "pictures");
    pictures
        .arg("--engine")
        .arg(workspace.binary("harena"))
        .arg("--out")
        .arg(workspace.target.join("pictures"));
    run(pictures.args(["--min", "0.9", "--share", "0.8"]))
}
