//! What becomes of the players when the game module fails, or cannot keep up.

use std::fs;
use std::sync::atomic::{AtomicI32, Ordering};

use harena_console::{ModuleKind, Rights};
use harena_dedicated::Host;

use super::{bare_home, output, refusal, with_bare_game};
use crate::arena::{Arena, Visitor};
use crate::home::{self, Home};
use crate::mods;
use crate::packing::pak;

/// Makes the game fault, and returns the seconds until it runs again.
fn outage(arena: &mut Arena) -> usize {
    arena.operate("misbehave panic");
    assert!(arena.host.server.is_recovering());
    (1..100).find(|_| arena.run_until(1000, |arena| arena.host.server.is_running())).unwrap()
}

#[test]
fn players_stay_through_a_fault_are_told_and_play_on_the_same_map() {
    let mut arena = with_bare_game("+set rconPassword x +map oa_dm4 +nextmap rotate");
    let [ana] = arena.join(["ana"]);
    let (time, snapshots) = (arena[ana].snapshot.server_time, arena[ana].snapshots);

    arena.operate("misbehave panic; say patience");
    arena.run_for(900);

    assert!(arena[ana].was_told("The match starts again in 1 second.") && arena[ana].was_told("patience"));
    assert!(arena[ana].snapshots == snapshots + 18 && arena[ana].snapshot.server_time == time + 900);
    assert!(arena.ask("10.9.9.9:1", "getinfo")[0].contains("\\mapname\\oa_dm4\\clients\\1"));
    assert!(arena.ask("10.9.9.9:1", "rcon x status")[0].contains("ana"));
    assert!(refusal(&mut arena, Visitor::named("bo")).contains("starts again in 1 second"));

    arena.run_for(600);
    assert!(
        arena[ana].gamestates == 2
            && arena[ana].state().command_time > 0
            && !arena[ana].was_told("disconnect")
    );
    assert_eq!([arena.cvar("mapname"), arena.cvar("nextmap")], ["oa_dm4", "rotate"]);
}

#[test]
fn the_wait_doubles_up_to_a_minute_until_the_game_has_been_healthy_or_the_operator_steps_in() {
    let mut arena = with_bare_game("+set sv_timeout 5 +map oa_dm1");
    let [ana] = arena.join(["ana"]);

    assert_eq!([(); 8].map(|()| outage(&mut arena)), [1, 2, 4, 8, 16, 32, 64, 64]);
    arena.run_for(120_000);
    assert_eq!([(); 2].map(|()| outage(&mut arena)), [1, 2]);

    arena.operate("misbehave panic; map_restart");
    assert!(arena.host.server.is_running() && outage(&mut arena) == 1);
    arena.run_for(500);
    assert!(arena[ana].state().command_time > 0 && !arena[ana].was_told("disconnect"));
}

#[test]
fn a_game_that_cannot_start_or_be_loaded_is_tried_until_it_is_mended() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);
    let file = arena.home.path("baseoa/vm/qagame.wasm");

    arena.operate("set game_at_init panic; map oa_dm4");
    arena.run_for(1500);
    fs::write(&file, "torn").unwrap();
    arena.run_for(2000);
    assert!(
        arena[ana].was_told("in 2 seconds") && arena[ana].was_told("in 4 seconds"),
        "{:?}",
        arena[ana].commands
    );
    assert_eq!(arena[ana].gamestates, 1);

    fs::write(&file, mods::component("unruly_game")).unwrap();
    arena.operate("set game_at_init \"\"");
    arena.run_for(5000);
    assert!(arena[ana].configstrings.get(0).contains("oa_dm4") && arena[ana].state().command_time > 0);
}

#[test]
fn a_fault_that_a_remote_command_causes_is_logged_too() {
    let mut arena = with_bare_game("+set rconPassword x +map oa_dm1");

    arena.ask("10.9.9.9:1", "rcon x misbehave panic");

    assert!(arena.console().contains("a planted panic"), "{}", arena.console());
}

#[test]
fn bots_come_back_after_one_fault_but_not_after_two() {
    let mut arena = with_bare_game("+map oa_dm1 +misbehave bot");

    let is_kept = [(); 2].map(|()| outage(&mut arena) > 0 && arena.host.server.player(0).is_some());

    assert_eq!(is_kept, [true, false]);
}

#[test]
fn the_stock_game_stands_in_until_the_operator_loads_a_map() {
    let code = pak(&[("vm/qagame.wasm", &mods::component("unruly_game")), ("vm/cgame.wasm", b"c")]);
    let home = Home::default().with("mod/code.pk3", code);
    let mut arena = Arena::start(home, "+set fs_game mod +set vm_onFault Stock +map oa_dm1");
    let [ana] = arena.join(["ana"]);
    // Clients must leave the mod's cgame along with its game.
    let is_modded = |arena: &mut Arena| {
        arena.run_for(500);
        let systeminfo = arena[ana].configstrings.get(1);
        let signs = ["\\fs_game\\mod", "mod/code"].map(|sign| systeminfo.contains(sign));
        assert!(signs[0] == signs[1] && arena[ana].state().command_time > 0, "{systeminfo}");
        assert_eq!(output(arena, "vminfo").contains("stock game"), !signs[0]);
        signs[0]
    };
    assert!(is_modded(&mut arena));

    arena.operate("misbehave panic");
    assert!(!is_modded(&mut arena) && arena[ana].was_told("The stock game takes over"));
    arena.host.common.queue("map oa_dm4; map_restart 0", Rights::Module(ModuleKind::Game));
    assert!(!is_modded(&mut arena));

    arena.operate("map oa_dm1");
    assert!(is_modded(&mut arena));
}

#[test]
fn the_match_stops_if_the_operator_prefers_that_or_ends_it_meanwhile() {
    for command in ["set vm_onFault stop; misbehave panic", "misbehave panic; killserver"] {
        let mut arena = with_bare_game("+map oa_dm1");
        let [ana] = arena.join(["ana"]);

        arena.operate(command);
        arena.run_for(3000);

        assert!(arena[ana].was_told("disconnect") && arena.cvar("sv_running") == "0");
        assert!(!arena.host.server.is_running() && !arena.host.server.is_recovering());
    }
}

#[test]
fn a_fault_as_the_game_ends_costs_nobody_the_next_map() {
    let mut arena = with_bare_game("+set vm_onFault stop +set game_at_shutdown panic +map oa_dm1");
    let [ana] = arena.join(["ana"]);

    for command in ["map_restart 0", "map oa_dm4"] {
        assert!(output(&mut arena, command).contains("a planted panic"));
        arena.run_for(500);
        assert!(arena[ana].state().command_time > arena[ana].snapshot.server_time - 100);
    }
}

#[test]
fn frames_that_are_owed_are_given_up_after_half_a_second() {
    let home = bare_home();
    let level_time_after_a_stall = |milliseconds_per_reading: i32| {
        let readings = AtomicI32::new(0);
        let clock = Box::new(move || readings.fetch_add(milliseconds_per_reading, Ordering::Relaxed));
        let mut arena = Arena::start(Home::default(), "");
        arena.host =
            Host::new(home.start_with_clock("+set sv_pure 0 +map oa_dm1", true, clock).0, home::runtime(), 1);
        arena.run_for(100);
        let [ana] = arena.join(["ana"]);
        let before = arena[ana].snapshot.server_time;
        arena.host.frame(5000);
        arena.run_for(25);
        arena[ana].snapshot.server_time - before
    };

    assert_eq!(level_time_after_a_stall(0), 5000);
    assert!((50..=250).contains(&level_time_after_a_stall(100)));
}
