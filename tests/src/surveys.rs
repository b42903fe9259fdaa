//! Maps without a navigation file: the survey, its progress and its cache.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;
use std::{fs, thread};

use harena_arena::Simulation;
use harena_dedicated::Host;
use harena_vm::{Limits, Runtime};
use tempfile::TempDir;

use crate::arena::Arena;
use crate::home::{self, Home, Transcript};
use crate::stage::Stage;

/// A cache folder that holds compiled code, but no surveys yet.
struct Cache(TempDir);

impl Cache {
    fn new() -> Self {
        // This leaves the game's code in the shared cache, so that it need not be compiled again.
        Arena::on_map("oa_dm4");
        let folder = TempDir::new_in(home::target_folder()).unwrap();
        for file in fs::read_dir(home::runtime().cache_folder().unwrap()).unwrap().flatten() {
            fs::hard_link(file.path(), folder.path().join(file.file_name())).ok();
        }
        Self(folder)
    }

    fn runtime(&self) -> Arc<Runtime> {
        home::runtime_in(self.0.path().to_owned(), Limits::default())
    }

    fn surveys(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.0.path().join("surveys"));
        files.into_iter().flatten().map(|file| file.unwrap().path()).collect()
    }
}

/// Runs frames, while other threads get on, until the console shows `text`.
fn run_until(server: &mut Simulation, console: &Transcript, text: &str) {
    let is_shown = (0..60_000).any(|_| {
        thread::sleep(Duration::from_millis(1));
        server.step();
        console.text().contains(text)
    });
    assert!(is_shown, "no \"{text}\" in:\n{}", console.text());
}

#[test]
fn bots_fight_and_collect_items_on_a_map_with_no_file() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set bot_nochat 1 +map islandctf");
    for name in ["sarge", "major", "grism", "tony", "kyonshi", "merman", "sergei", "beret"] {
        arena.operate(&format!("addbot {name} 4"));
    }

    let plays = (0..24).any(|_| {
        arena.run_for(5000);
        let log = fs::read_to_string(arena.home.path("baseoa/games.log")).unwrap();
        let frags = log.lines().filter(|line| line.contains("Kill: ") && !line.contains("<world>")).count();
        frags >= 3 && log.matches("Item: ").count() >= 20
    });
    assert!(plays, "{}", arena.console());
}

#[test]
fn a_survey_shows_its_progress_while_the_match_runs_and_ends_with_its_map_or_its_time() {
    let (cache, home, clock) = (Cache::new(), Home::default(), Arc::new(AtomicI32::new(0)));
    let hands = clock.clone();
    let (common, console) = home.start_with_clock("", true, Box::new(move || hands.load(Ordering::Relaxed)));
    let mut server = Simulation::new(Host::new(common, cache.runtime(), 1));

    server.operate("sv_navigationWait 0; map islandctf; addbot sarge 4");
    run_until(&mut server, &console, "Surveying islandctf for bots");
    clock.fetch_add(1000, Ordering::Relaxed);
    run_until(&mut server, &console, "Surveying islandctf: ");

    server.operate("map oa_dm4");
    server.run_for(500);
    assert!(!console.take().contains("Surveyed"), "oa_dm4 has a file");

    server.operate("map islandctf; addbot major 4");
    run_until(&mut server, &console, "Surveying islandctf for bots");
    // The same survey goes on through a load of the same map, so its time runs out.
    clock.fetch_add(61_000, Ordering::Relaxed);
    server.operate("map islandctf");
    clock.fetch_add(60_000, Ordering::Relaxed);
    run_until(&mut server, &console, "bots cannot find their way: it takes more than 120 seconds");
    server.run_for(500);
    assert!(server.host.server.is_running() && cache.surveys().is_empty());

    console.take();
    server.operate("map oa_dm4; map islandctf");
    run_until(&mut server, &console, "bots cannot find their way: it takes more than 120 seconds");
    assert!(!console.text().contains("Surveying"), "a failed survey is tried again");
}

#[test]
fn a_survey_is_cached_and_made_again_if_the_file_is_damaged() {
    let cache = Cache::new();
    let mut arena = Arena::start_on(cache.runtime(), Home::default(), "+set sv_navigation survey");
    let mut play = || {
        arena.operate("map oa_dm4; addbot sarge 4");
        arena.run_for(1000);
        arena.take_console()
    };

    assert!(play().contains("Surveyed oa_dm4 in "));
    let [file] = &cache.surveys()[..] else { panic!("{:?}", cache.surveys()) };
    let whole = fs::read(file).unwrap();

    let again = play();
    assert!(again.contains("Using the cached survey of oa_dm4") && !again.contains("Surveying"), "{again}");

    fs::write(file, &whole[..whole.len() / 2]).unwrap();
    assert!(play().contains("Surveyed oa_dm4 in "));
    assert!(fs::read(file).unwrap() == whole, "the same map gave another survey");
}

#[test]
fn game_types_share_a_survey_only_if_they_spawn_the_same_entities() {
    let stage = Stage::new().volume("trigger_hurt", [0, 0, 0], [256, 256, 64], "notsingle=1");
    let (cache, home) = (Cache::new(), Home::default().with("baseoa/maps/stage.bsp", stage.to_bytes()));
    let mut arena = Arena::start_on(cache.runtime(), home, "");

    let counts = ["map", "spmap", "map"].map(|start| {
        arena.operate(&format!("{start} stage; addbot sarge 4"));
        arena.run_for(500);
        cache.surveys().len()
    });

    assert_eq!(counts, [1, 2, 2], "{}", arena.console());
}

#[test]
fn an_operator_can_forbid_surveys() {
    let mut arena = Arena::start(Home::default(), "+set sv_navigation file +map islandctf +addbot sarge 4");
    arena.run_for(1000);

    let console = arena.console();
    assert_eq!(console.matches("cannot find their way without maps/islandctf.aas").count(), 1, "{console}");
    assert!(arena.host.server.is_running() && !console.contains("Survey"));
}
