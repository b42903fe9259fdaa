//! The warm-up, tournaments and single player.

use super::*;
use crate::numbers::ATTACK;

const WARMUP: usize = 5;

fn await_start(arena: &mut Arena, seat: Seat) {
    assert!(arena.run_until(1000, |arena| {
        arena[seat].configstrings.get(WARMUP).parse::<i32>().is_ok_and(|end| end > 0)
    }));
    assert!(arena.run_until(4000, |arena| arena[seat].configstrings.get(WARMUP).is_empty()));
    arena.run_for(600);
}

#[test]
fn a_warm_up_waits_for_players_scores_nothing_and_ends_in_a_restart() {
    on_both(0, "g_doWarmup 1, g_warmup 3, fraglimit 1", |arena| {
        let [ana] = arena.enter(["ana"]);
        arena.run_for(4000);
        assert_eq!(arena[ana].configstrings.get(WARMUP), "-1");
        assert!(arena.log().contains(" Warmup:"));

        let [bo] = arena.enter(["bo"]);
        arena.order(bo, "kill");
        assert_eq!(arena[ana].score(), 0);
        await_start(arena, ana);
        assert!(arena[ana].was_told("map_restart") && arena[bo].health() > 100);

        arena.frag(ana, bo, MIDDLE);
        arena.assert_ends(bo, "ana^7 hit the fraglimit.");
    });
}

#[test]
fn a_frag_in_a_warm_up_is_not_for_the_statistics() {
    let counted = ["g_doWarmup 0", "g_doWarmup 1"].map(|setting| {
        let mut arena = open(0, setting);
        let [ana, bo] = arena.enter(["ana", "bo"]);
        arena.frag(ana, bo, MIDDLE);
        arena[ana].was_told("ch 208")
    });
    assert_eq!(counted, [true, false]);
}

#[test]
fn the_winner_of_a_duel_stays_on_against_the_next_in_the_queue() {
    on_both(1, "g_warmup 3, fraglimit 1", |arena| {
        let seats @ [ana, bo, cy, di] = arena.enter(["ana", "bo", "cy", "di"]);
        await_start(arena, ana);
        arena.order(di, "team free");
        assert_eq!(seats.map(|seat| arena.team_of(seat)), [0, 0, SPECTATOR, SPECTATOR]);

        for (winner, loser, teams) in
            [(ana, bo, [0, SPECTATOR, 0, SPECTATOR]), (cy, ana, [SPECTATOR, SPECTATOR, 0, 0])]
        {
            arena.frag(winner, loser, MIDDLE);
            arena.assert_ends(di, "hit the fraglimit.");
            seats.into_iter().for_each(|seat| arena.tap(seat, ATTACK));
            arena.run_for(5000);
            await_start(arena, ana);
            assert_eq!(seats.map(|seat| arena.team_of(seat)), teams);
        }
        assert_eq!(
            seats.map(|seat| ["w", "l"].map(|key| arena.detail(seat, key))),
            [[1, 1], [0, 1], [1, 0], [0, 0]]
        );
    });
}

#[test]
fn walking_out_of_a_duel_loses_it_and_a_camera_does_not_queue() {
    let mut arena = open(1, "g_warmup 3");
    let seats @ [ana, bo, cy, _] = arena.enter(["ana", "bo", "cy", "di"]);
    arena.order(cy, "team follow2");
    await_start(&mut arena, ana);
    assert_eq!(arena[cy].state().client, 1);

    arena.order(bo, "team spectator");
    await_start(&mut arena, ana);
    assert_eq!(seats.map(|seat| arena.team_of(seat)), [0, SPECTATOR, SPECTATOR, 0]);
    assert_eq!((arena.detail(ana, "w"), arena.detail(bo, "l"), arena[cy].state().client), (1, 1, 3));
}

#[test]
fn single_player_ends_on_a_podium() {
    let stage = Stage::new().entity("info_player_intermission", "origin=0 0 200");
    let mut arena = stage.open();
    let [ana, bo] = arena.enter(["ana", "bo"]);
    arena.operate("spdevmap stage; fraglimit 1; sv_cheats 1");
    arena.run_for(2000);
    arena.frag(bo, ana, FAR_CORNER);
    arena.assert_ends(ana, "bo^7 hit the fraglimit.");

    let figures: Vec<_> =
        arena[ana].of_kind(1).map(|it| (it.client, it.position.base.round().to_array())).collect();
    assert!(
        figures.contains(&(1, [80.0, 0.0, 204.0])) && figures.contains(&(0, [90.0, 60.0, 184.0])),
        "{figures:?}"
    );
    let gestures = |arena: &Arena| arena[ana].of_kind(1).any(|it| it.torso_anim & 127 == 6);
    assert!(arena.run_until(2500, gestures));
    arena.operate("abort_podium");
    arena.run_for(200);
    assert!(!gestures(&arena));
}
