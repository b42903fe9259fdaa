//! Each game type plays on through a reload of its code, and through a saved game.

use super::bases::{fetch_skull, shoot_obelisk};
use super::rounds::{BRISK, await_round};
use super::*;
use crate::rules::hooks::reload;

/// Passes the match through both. Whoever is killed between the save and the load must be none the worse.
fn interrupt(arena: &mut Arena, seat: Seat) {
    reload(arena);
    arena.operate("savegame pause");
    arena.order(seat, "kill");
    arena.operate("loadgame pause");
    arena.run_for(500);
}

#[test]
fn flags_and_points_stay_with_those_who_have_them() {
    let carry: [(i32, &[[f32; 2]]); 4] = [
        (4, &[BLUE_BASE, RED_BASE]),
        (5, &[MIDDLE, BLUE_BASE]),
        (11, &[RED_BASE, BLUE_BASE]),
        (12, &[RED_BASE]),
    ];
    for (game_type, route) in carry {
        let mut arena = open(game_type, "");
        let [ana, _] = arena.pair();
        for &place in route {
            arena.visit(ana, place);
            interrupt(&mut arena, ana);
        }
        assert!(
            arena.run_until(11_000, |arena| matches!(arena.team_scores(ana), [(1..), 0])),
            "game type {game_type}"
        );
    }
}

#[test]
fn an_obelisk_keeps_its_wounds_and_a_harvester_her_skull() {
    let mut arena = open(6, "g_obeliskHealth 150, g_obeliskRegenAmount 0");
    let [ana, _] = arena.pair();
    arena.visit(ana, [1000.0, 300.0]);
    arena.arm(ana, RAILGUN);
    shoot_obelisk(&mut arena, ana, BLUE_BASE);
    interrupt(&mut arena, ana);
    shoot_obelisk(&mut arena, ana, BLUE_BASE);
    assert_eq!(arena.team_scores(ana), [1, 0]);

    let mut arena = open(7, "");
    let [ana, bo] = arena.pair();
    arena.frag(ana, bo, FAR_CORNER);
    interrupt(&mut arena, ana);
    fetch_skull(&mut arena, ana);
    interrupt(&mut arena, ana);
    arena.visit(ana, BLUE_BASE);
    assert_eq!(arena.team_scores(ana), [1, 0]);
}

#[test]
fn a_round_goes_on_without_those_who_were_out() {
    for (game_type, news) in [(8, "Blue Team eliminated!"), (9, "Blue Team eliminated!"), (10, "a winner!")] {
        let mut arena = open(game_type, BRISK);
        let [bo, ana, cy] = arena.enter(["bo", "ana", "cy"]);
        await_round(&mut arena, 1);
        arena.order(bo, "kill");
        interrupt(&mut arena, ana);
        arena.run_for(2000);
        assert_eq!([ana, bo].map(|seat| arena[seat].health()), [100, 0], "game type {game_type}");

        arena.order(cy, "kill");
        assert!(arena[ana].was_told(news), "game type {game_type}");
        await_round(&mut arena, 2);
        assert_eq!(arena[bo].health(), 100);
    }
}
