//! Overload and Harvester.

use glam::Vec3;

use super::*;
use crate::numbers::ATTACK;

pub(super) fn shoot_obelisk(arena: &mut Arena, seat: Seat, [x, y]: [f32; 2]) {
    arena[seat].aim_at(Vec3::new(x, y, 50.0));
    arena.tap(seat, ATTACK);
    arena.run_for(1600);
}

/// The frame of the blue obelisk's model, and how brightly it glows.
fn blue_look(arena: &Arena, seat: Seat) -> (i32, i32) {
    let model = arena[seat].of_kind(12).find(|it| it.model == BLUE).expect("an obelisk");
    (model.frame, model.model2)
}

#[test]
fn an_obelisk_yields_only_to_the_enemy_and_returns() {
    on_both(6, "g_obeliskHealth 150, g_obeliskRegenAmount 0, g_obeliskRespawnDelay 3", |arena| {
        let [ana, bo] = arena.pair();
        for (seat, y) in [(ana, 300.0), (bo, -300.0)] {
            arena.visit(seat, [1000.0, y]);
            arena.arm(seat, RAILGUN);
        }
        shoot_obelisk(arena, bo, BLUE_BASE);
        assert_eq!(blue_look(arena, ana), (0, 255));

        shoot_obelisk(arena, ana, BLUE_BASE);
        assert_eq!((arena.latest(bo, "oh").as_str(), arena[ana].score()), ("oh 100 33", 10));
        shoot_obelisk(arena, ana, BLUE_BASE);
        assert_eq!((blue_look(arena, ana).0, arena.team_scores(ana), arena[ana].score()), (2, [1, 0], 15));

        arena.run_for(2000);
        assert_eq!(blue_look(arena, ana), (0, 255));
        shoot_obelisk(arena, ana, BLUE_BASE);
        shoot_obelisk(arena, ana, BLUE_BASE);
        arena.assert_red_wins_at(bo, 2);
    });
}

#[test]
fn an_obelisk_mends_itself() {
    let mut arena = open(6, "g_obeliskHealth 1000, g_obeliskRegenAmount 10");
    let [ana, _] = arena.pair();
    arena.visit(ana, [1000.0, 300.0]);
    arena.arm(ana, RAILGUN);
    shoot_obelisk(&mut arena, ana, BLUE_BASE);
    assert!(arena[ana].was_told("oh 100 90"));
    arena.run_for(9000);
    assert_eq!(arena.latest(ana, "oh"), "oh 100 100");
}

fn skulls(arena: &Arena, seat: Seat) -> Vec<Vec3> {
    arena[seat]
        .of_kind(2)
        .filter(|item| [47, 48].contains(&item.model))
        .map(|item| item.position.base)
        .collect()
}

/// OpenArena makes no skull unless some entity slot has been used and freed, so bullets use some.
fn pair_for_skulls(arena: &mut Arena) -> [Seat; 2] {
    let [ana, bo] = arena.pair();
    arena[ana].aim_at(Vec3::ZERO);
    (arena[ana].input.weapon, arena[ana].input.buttons) = (2, ATTACK);
    arena.run_for(2000);
    arena[ana].input.buttons = 0;
    [ana, bo]
}

/// Walks over the only skull there is, once it has come to rest.
pub(super) fn fetch_skull(arena: &mut Arena, seat: Seat) {
    arena.run_for(2000);
    let skull = skulls(arena, seat)[0];
    arena.visit(seat, [skull.x, skull.y]);
    arena.visit(seat, [-300.0, -1600.0]);
}

#[test]
fn the_enemys_skulls_score_at_the_enemys_base() {
    on_both(7, "", |arena| {
        let [ana, bo] = pair_for_skulls(arena);
        arena.frag(ana, bo, FAR_CORNER);
        arena.respawn(bo);
        fetch_skull(arena, bo);
        assert_eq!((arena[bo].state().generic, skulls(arena, bo).len()), (0, 0), "one's own is destroyed");

        for carried in 1..=2 {
            arena.frag(ana, bo, FAR_CORNER);
            arena.respawn(bo);
            fetch_skull(arena, ana);
            assert_eq!(arena[ana].state().generic, carried);
        }
        arena.visit(ana, RED_BASE);
        assert_eq!(arena.team_scores(ana), [0, 0]);
        arena.visit(ana, BLUE_BASE);

        arena.assert_red_wins_at(bo, 2);
        assert_eq!((arena.team_scores(ana), arena[ana].score()), ([2, 0], 13));
    });
}

#[test]
fn skulls_die_with_their_carrier_and_do_not_lie_for_ever() {
    on_both(7, "g_cubeTimeout 6", |arena| {
        let [ana, bo] = pair_for_skulls(arena);
        arena.frag(ana, bo, FAR_CORNER);
        arena.respawn(bo);
        fetch_skull(arena, ana);
        arena.frag(bo, ana, FAR_CORNER);
        assert_eq!((arena[ana].state().generic, arena[bo].score(), skulls(arena, bo).len()), (0, 3, 1));
        arena.run_for(6000);
        assert!(skulls(arena, bo).is_empty());
    });
}
