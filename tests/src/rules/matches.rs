//! Limits, the intermission and the next map.

use super::{Reading, Stage};
use crate::arena::{Arena, Seat};
use crate::home::Home;
use crate::numbers::{ATTACK, INTERMISSION};

/// A duel that Bo has just lost, as an accident is the opponent's point.
fn decided(mut arena: Arena) -> (Arena, Seat, Seat) {
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.operate("fraglimit 1");
    arena.order(bo, "kill");
    arena.run_for(1200);
    (arena, ana, bo)
}

fn all_ready(arena: &mut Arena, seats: [Seat; 2]) {
    seats.into_iter().for_each(|seat| arena.tap(seat, ATTACK));
    arena.run_for(6000);
}

#[test]
fn the_frag_limit_ends_a_match_and_nextmap_follows() {
    let (mut arena, ana, bo) = decided(Stage::new().open());
    arena.operate("set nextmap \"map oa_dm1\"");
    assert_eq!([ana, bo].map(|seat| arena[seat].state().move_kind), [INTERMISSION; 2]);
    assert!(arena[bo].was_told("ana^7 hit the fraglimit.") && arena[bo].configstrings.get(22) == "1");

    arena.run_for(30_000);
    assert_eq!(arena.cvar("mapname"), "stage", "nobody is ready yet");
    arena.tap(ana, ATTACK);
    arena.run_for(11_000);

    assert_eq!((arena.cvar("mapname"), arena[ana].score(), arena[bo].state().move_kind), ("oa_dm1", 0, 0));
    let log = arena.log();
    let mut rest = log.as_str();
    for line in [
        "InitGame: \\",
        "ClientConnect: 0",
        "ClientBegin: 1",
        "Exit: Fraglimit hit.",
        "score: 1 ",
        "ShutdownGame:",
    ] {
        rest = rest.split_once(line).unwrap_or_else(|| panic!("{line}\n{log}")).1;
    }
}

#[test]
fn without_a_next_map_the_match_restarts() {
    let (mut arena, ana, bo) = decided(Stage::new().open());

    all_ready(&mut arena, [ana, bo]);

    assert!(arena[ana].was_told("map_restart"));
    assert_eq!(
        (arena[ana].state().move_kind, arena[ana].score(), arena[ana].configstrings.get(22)),
        (0, 0, "")
    );
}

#[test]
fn a_missing_next_map_does_not_strand_the_players() {
    let (mut arena, ana, bo) = decided(Stage::new().open());
    arena.operate("set nextmap \"map nowhere\"");

    all_ready(&mut arena, [ana, bo]);

    assert!(arena.run_until(11_000, |arena| arena[ana].state().move_kind == 0));
}

#[test]
fn g_autonextmap_draws_another_installed_map_from_the_pool() {
    let home = Home::default().with("baseoa/maps_dm.cfg", "stage nowhere\r\n// oa_dm2\r\nOA_DM1.bsp,\r\n");
    let (mut arena, ana, bo) = decided(Stage::new().open_in(home, "+set g_autonextmap 1"));
    all_ready(&mut arena, [ana, bo]);
    assert_eq!(arena.cvar("mapname"), "oa_dm1");
}

#[test]
fn without_a_pool_g_autonextmap_goes_on_to_the_next_deathmatch_map() {
    let arguments = "+set g_autonextmap 1 +set g_mappools none +map oa_dm1";
    let (mut arena, ana, bo) = decided(Arena::start(Home::default(), arguments));
    all_ready(&mut arena, [ana, bo]);
    assert_eq!(arena.cvar("mapname"), "oa_dm2");
}

#[test]
fn the_time_limit_waits_for_a_tie_to_be_broken() {
    let mut arena = Stage::new().open_with("+set timelimit 1");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.run_for(65_000);
    assert!(!arena[ana].was_told("Timelimit hit."));

    arena.order(bo, "kill");

    assert!(arena.log().contains("  1:05 Exit: Timelimit hit.") || arena.log().contains("  1:06 Exit: Time"));
}

#[test]
fn players_are_told_once_when_the_operator_changes_a_rule() {
    let mut arena = Stage::new().open_with("+set timelimit 9");
    let [ana] = arena.join(["ana"]);
    arena.operate("g_quadfactor 2.5");
    arena.run_for(3000);

    let notices: Vec<_> = arena[ana].commands.iter().filter(|it| it.contains("Server: ")).collect();
    assert!(matches!(notices[..], [it] if it.contains("g_quadfactor changed to 2.5")), "{notices:?}");
}
