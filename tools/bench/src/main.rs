//! Prints what a syscall, a trace, a server frame, a client frame and loading a map cost.
//!
//! Everything runs through the real sandbox with its limits on. Each figure is the median of several rounds.
//! Each argument is a game module, such as a QVM, whose start is timed as well.
//!
//! `harena-bench crowd [SECONDS]` instead runs a full server under a flood, and fails if a frame is late.
//! `harena-bench fleet [SECONDS]` runs 50 matches in one `harena-server`, and fails if they are late or large.
//! `harena-bench soak [MINUTES]` keeps a few changing in real time, and fails if the memory keeps growing.
//! `harena-bench marathon [MINUTES]` lets 63 bots play in simulated time, and fails if the memory keeps growing.
//! `harena-bench reload` times a saved change on its way into a running match.
//! `harena-bench scale` shows how costs grow with ten times the entities, clients, paks, map or module.

mod crowd;
mod fleet;
mod marathon;
mod players;
mod reload;
mod scale;
mod site;
mod soak;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use glam::UVec2;
use harena_tests::arena::Arena;
use harena_tests::desk::{Desk, FRAME};
use harena_tests::home::{self, Home};
use harena_tests::mods;
use harena_vm::Limits;
use harena_vm::host::Phase;

const MAP: &str = "oa_dm1";
const ROUNDS: usize = 5;
const SCREEN: UVec2 = UVec2::new(640, 360);
const ENDLESS: &str = "+set fraglimit 0 +set timelimit 0 +set sv_maxclients 64";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let length = |usual| arguments.get(1).map_or(Some(usual), |word| word.to_str()?.parse::<u16>().ok());
    let passed = match arguments.first().and_then(|first| first.to_str()) {
        Some("crowd") => length(600).filter(|&it| it > 0).map(|seconds| crowd::run(seconds.into())),
        Some("fleet") => length(180).filter(|&it| it > 0).map(fleet::run),
        Some("soak") => length(60).filter(|&it| it > 0).map(soak::run),
        Some("marathon") => length(60).filter(|&it| it > 0).map(marathon::run),
        Some("reload") => {
            reload::run();
            Some(true)
        }
        Some("scale") => {
            scale::run();
            Some(true)
        }
        _ => {
            costs(&arguments);
            Some(true)
        }
    };
    let Some(passed) = passed else {
        eprintln!(
            "usage: harena-bench [MODULE... | crowd [SECONDS] | fleet [SECONDS] | soak [MINUTES] | marathon [MINUTES] | reload | scale]"
        );
        return ExitCode::from(2);
    };
    ExitCode::from(u8::from(!passed))
}

fn costs(modules: &[std::ffi::OsString]) {
    println!("On {MAP}; the median of {ROUNDS} rounds.");
    boundary();
    server_frames();
    client_frames();
    loading();
    modules.iter().for_each(|file| starting(Path::new(file)));
}

fn boundary() {
    let home = Home::default().with("baseoa/vm/qagame.wasm", mods::component("meter"));
    let mut arena = Arena::start(home, &format!("+map {MAP}"));
    for (what, command, count) in [
        ("Syscall with no arguments", "syscalls", 1_000_000),
        ("Trace from a module: a player's step", "moves", 100_000),
        ("Trace from a module: a shot across the map", "shots", 100_000),
    ] {
        report(what, median(|| time(|| arena.operate(&format!("{command} {count}")))) / count);
    }
    assert!(arena.host.server.is_running(), "{}", arena.console());
}

fn server_frames() {
    const FRAMES: u32 = 1000;
    for bots in [8, 32] {
        let mut arena = Arena::start(Home::default(), &format!("{ENDLESS} +map {MAP}"));
        arena.operate(&add_bots(bots));
        arena.join(["watcher"]);
        arena.run_for(5000);
        let round = median(|| time(|| arena.run_for(FRAMES as i32 * 50)));
        assert!(arena.host.server.is_running(), "{}", arena.console());
        report(&format!("Server frame: {bots} bots and a client"), round / FRAMES);
    }
}

fn client_frames() {
    const FRAMES: u32 = 100;
    let mut desk =
        Desk::start_with(home::runtime(), SCREEN, Home::default(), &format!("{ENDLESS} +devmap {MAP}"));
    desk.wait_for(Phase::Playing);
    desk.operate(&format!("{}; god; +left; +forward", add_bots(4)));
    desk.run_for(3000);
    for (what, skip) in [("Client frame up to the back end", 1), ("Client frame, drawn at 640x360", 0)] {
        desk.operate(&format!("r_skipBackEnd {skip}"));
        report(what, median(|| time(|| desk.run_for(FRAMES as i32 * FRAME))) / FRAMES);
    }
    let console = desk.console();
    assert_eq!(desk.engine.client.phase(), Phase::Playing, "{console}");
    println!("{}", console.lines().find(|line| line.starts_with("Graphics: ")).unwrap_or_default());
}

/// Each round is a new engine at its menu, so only the caches on disk are warm.
fn loading() {
    let round = || {
        let runtime = home::runtime_with(Limits::default());
        let mut desk = Desk::start_with(runtime, SCREEN, Home::default(), "+set r_skipBackEnd 0");
        time(|| {
            desk.operate(&format!("map {MAP}; {}", add_bots(3)));
            desk.wait_for(Phase::Playing);
            desk.picture();
        })
    };
    report("From choosing the map to its first picture", median(round));
}

/// From a game module's file to a running match, with and without its compiled code on disk.
fn starting(file: &Path) {
    let module = std::fs::read(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let start = |cache: &Home| {
        let runtime = home::runtime_in(cache.path("cache"), Limits::default());
        let mut arena = Arena::start_on(runtime, Home::default().with("baseoa/vm/qagame.qvm", &module), "");
        let cost = time(|| arena.operate(&format!("map {MAP}")));
        assert!(arena.host.server.is_running(), "{}", arena.console());
        cost
    };
    let (name, kept) = (format!("Starting a game of {} kB", module.len() / 1000), Home::default());
    report(&format!("{name}, cold"), median(|| start(&Home::default())));
    start(&kept);
    report(&format!("{name}, cached"), median(|| start(&kept)));
}

fn add_bots(count: usize) -> String {
    let names = ["sarge", "major", "tony", "gargoyle"].iter().cycle().take(count);
    names.map(|name| format!("addbot {name} 4")).collect::<Vec<_>>().join("; ")
}

fn time(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn median(round: impl FnMut() -> Duration) -> Duration {
    let mut rounds: Vec<Duration> = std::iter::repeat_with(round).take(ROUNDS).collect();
    rounds.sort();
    rounds[ROUNDS / 2]
}

fn report(what: &str, cost: Duration) {
    println!("{what:46}{cost:>10.1?}");
}
