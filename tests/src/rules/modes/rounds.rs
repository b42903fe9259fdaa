//! Elimination, CTF elimination and Last Man Standing.

use super::*;
use crate::numbers::ATTACK;

const WEAPONS_LOCKED: i32 = 32768;
const FOLLOWING: i32 = 4096;
const FLYING: i32 = 2;
/// One slug kills, and a round soon follows another.
pub(super) const BRISK: &str =
    "elimination_startHealth 100, elimination_startArmor 0, elimination_warmup 4, elimination_activewarmup 2";

fn brisk(settings: &str) -> String {
    format!("{BRISK}, {settings}")
}

fn is_locked(arena: &Arena, seat: Seat) -> bool {
    arena[seat].state().move_flags & WEAPONS_LOCKED != 0
}

#[track_caller]
pub(super) fn await_round(arena: &mut Arena, number: i32) {
    let line = format!("Round {number} has started!");
    let started = (0..20).any(|_| {
        arena.run_for(500);
        arena.log().contains(&line)
    });
    assert!(started, "{}", arena.log());
}

#[test]
fn elimination_is_won_by_two_rounds() {
    on_both(8, &brisk("capturelimit 1"), |arena| {
        let [ana, bo] = arena.pair();
        arena.run_for(2000);
        assert!(is_locked(arena, ana));
        await_round(arena, 1);
        assert!(!is_locked(arena, ana));
        assert_eq!(arena[ana].state().ammo[1..=8], [-1, 500, 500, 100, 50, 300, 20, 200]);
        let first_end = arena[ana].state().origin.y;

        arena.frag(ana, bo, MIDDLE);
        assert!(arena[bo].was_told("Blue Team eliminated!") && is_locked(arena, ana));
        await_round(arena, 2);
        assert_eq!((arena.team_scores(ana), arena[bo].health()), ([1, 0], 100));
        assert!(arena[ana].state().origin.y * first_end < 0.0, "the teams have changed ends");

        arena.frag(ana, bo, MIDDLE);
        arena.assert_ends(bo, "Red hit the capturelimit.");
    });
}

#[test]
fn when_the_time_is_up_survivors_count_and_then_health() {
    on_both(8, &brisk("elimination_roundtime 5"), |arena| {
        let [ana, bo, _] = arena.enter(["bo", "ana", "cy"]);
        await_round(arena, 1);
        arena.frag(bo, ana, MIDDLE);
        await_round(arena, 2);
        assert_eq!(arena.team_scores(ana), [1, 0]);
        await_round(arena, 3);
        assert_eq!(arena.team_scores(ana), [1, 1]);
    });

    let mut arena = open(8, &brisk("elimination_roundtime 1"));
    let [ana, _] = arena.pair();
    await_round(&mut arena, 2);
    assert!(
        arena.team_scores(ana) == [0, 0]
            && arena.log().contains("ELIMINATION: 1 -1 4: Round 1 ended in a draw!")
    );
}

#[test]
fn the_eliminated_and_latecomers_watch_until_the_next_round() {
    let mut arena = open(8, BRISK);
    let [bo, ana, cy] = arena.enter(["bo", "ana", "cy"]);
    await_round(&mut arena, 1);
    let [di] = arena.enter(["di"]);
    arena.frag(ana, bo, MIDDLE);
    arena.run_for(1500);
    assert_eq!([bo, di].map(|seat| (arena[seat].state().move_kind, arena[seat].health())), [(FLYING, 0); 2]);

    arena.order(bo, "follow ana");
    assert_eq!((arena[bo].state().client, arena[bo].state().persistant[3]), (1, BLUE));
    arena.operate("elimination_lockspectator 2");
    arena.run_for(200);
    for buttons in [ATTACK, 4] {
        arena.tap(bo, buttons);
        arena.run_for(200);
        assert_eq!((arena[bo].state().client, arena[bo].state().move_flags & FOLLOWING), (2, FOLLOWING));
    }
    assert_eq!(arena.cvar("elimflags"), "2");

    arena.order(cy, "kill");
    await_round(&mut arena, 2);
    for seat in [ana, bo, cy, di] {
        assert_eq!((arena[seat].state().client, arena[seat].health()), (arena[seat].client.into(), 100));
    }
}

#[test]
fn a_lone_player_is_free_to_shoot_and_return() {
    let mut arena = open(8, "");
    let [bo] = arena.enter(["bo"]);
    arena.run_for(10_000);
    arena.order(bo, "kill");
    arena.run_for(2000);
    assert!(!is_locked(&arena, bo) && arena[bo].health() > 190 && !arena.log().contains("ELIMINATION"));
}

#[test]
fn a_capture_wins_a_round() {
    on_both(9, BRISK, |arena| {
        let [ana, bo] = arena.pair();
        arena.visit(ana, BLUE_BASE);
        arena.visit(ana, MIDDLE);
        assert_eq!(arena[ana].configstrings.get(23), "00", "the round has yet to start");
        await_round(arena, 1);
        arena.visit(ana, BLUE_BASE);
        arena.visit(ana, RED_BASE);
        assert!(is_locked(arena, ana));
        arena.assert_red_wins_at(bo, 1);
    });
}

#[test]
fn in_one_way_rounds_the_teams_attack_in_turn() {
    let mut arena = open(9, &brisk("elimination_ctf_oneway 1, elimination_roundtime 4, capturelimit 1"));
    let [ana, bo] = arena.pair();
    await_round(&mut arena, 1);
    let first = arena.latest(ana, "attackingteam");
    let (keeper, goal, home) =
        if first == "attackingteam 1" { (bo, RED_BASE, BLUE_BASE) } else { (ana, BLUE_BASE, RED_BASE) };
    arena.visit(keeper, goal);
    assert_eq!((arena[ana].configstrings.get(23), arena.cvar("elimflags")), ("00", "1"));

    await_round(&mut arena, 2);
    assert!(arena[ana].was_told("team defended the base") && arena.latest(ana, "attackingteam") != first);
    arena.visit(keeper, goal);
    arena.visit(keeper, home);
    arena.assert_ends(ana, "hit the capturelimit.");
    assert_eq!(arena.team_scores(ana).iter().sum::<i32>(), 2);
}

#[test]
fn the_last_man_standing_scores_the_round() {
    on_both(10, &brisk("g_lms_lives 2, fraglimit 1"), |arena| {
        let [ana, bo] = arena.enter(["ana", "bo"]);
        await_round(arena, 1);
        arena.frag(ana, bo, MIDDLE);
        arena.run_for(1600);
        assert_eq!((arena[ana].score(), arena[bo].health()), (0, 100), "a frag scores nothing");
        arena.order(bo, "score");
        assert!(arena.latest(bo, "scores").ends_with(" 1"), "the scoreboard shows lives");

        arena.frag(ana, bo, MIDDLE);
        arena.run_for(1000);
        arena.assert_ends(bo, "ana^7 hit the fraglimit.");
    });
}

#[test]
fn g_lms_mode_chooses_what_scores_and_whether_there_is_overtime() {
    for (mode, scores, overtime) in
        [(0, [0; 3], true), (1, [1, 1, 0], false), (2, [1, 1, 0], true), (3, [1, 1, 0], false)]
    {
        let mut arena = open(10, &brisk(&format!("elimination_roundtime 2, g_lms_mode {mode}")));
        let seats @ [ana, _, cy] = arena.enter(["ana", "bo", "cy"]);
        await_round(&mut arena, 1);
        arena.order(cy, "kill");
        assert_eq!(arena[ana].score(), mode / 2, "mode {mode}");
        arena.run_for(3200);
        assert_eq!(
            (seats.map(|seat| arena[seat].score()), arena[ana].health() < 100),
            (scores, overtime),
            "mode {mode}"
        );
    }
}

#[test]
fn g_elimination_gives_the_kit_in_any_game_type() {
    let stage = Stage::new().entity("item_armor_body", "origin=0 0 24");
    let mut arena =
        stage.open_with("+set g_elimination 1 +set elimination_machinegun 0 +set elimination_bfg 5");
    let [ana] = arena.enter(["ana"]);
    let state = arena[ana].state();
    assert_eq!((state.ammo[2], state.ammo[9], arena[ana].armor(), arena[ana].items()), (0, 5, 150, vec![]));

    arena[ana].input.weapon = 5;
    arena.run_for(1000);
    let (feet, before) = (arena[ana].state().origin.with_z(-100.0), arena[ana].health());
    arena[ana].aim_at(feet);
    arena.tap(ana, ATTACK);
    arena.run_for(300);
    assert!(arena[ana].state().origin.z > 60.0 && arena[ana].health() >= before - 1, "a rocket jump is free");
}

#[test]
fn watching_a_round_from_the_sidelines_is_not_idling() {
    let mut arena = open(10, &brisk("g_inactivity 10"));
    let [ana, bo, cy] = arena.enter(["ana", "bo", "cy"]);
    [ana, bo, cy].into_iter().for_each(|seat| arena[seat].input.up = -127);
    await_round(&mut arena, 1);
    arena[ana].input.up = 0;
    arena.order(ana, "kill");
    arena.run_for(12_000);

    arena.order(bo, "kill");
    await_round(&mut arena, 2);
    assert!(arena[ana].is_connected && arena[ana].health() == 100);
    assert!(arena.run_until(10_000, |arena| !arena[ana].is_connected), "she still does nothing");
}

#[test]
fn the_final_scores_are_sent_once_however_many_were_out() {
    let mut arena = open(10, BRISK);
    let [ana, _, fallen @ ..] = arena.enter(["ana", "bo", "cy", "di", "ed"]);
    await_round(&mut arena, 1);
    fallen.into_iter().for_each(|seat| arena.order(seat, "kill"));
    arena.run_for(2000);
    arena[ana].commands.clear();

    arena.operate("endgamenow");
    arena.run_for(2000);

    assert_eq!(arena[ana].commands.iter().filter(|it| it.starts_with("scores 5 ")).count(), 1);
}

#[test]
fn more_players_than_spawn_points_line_up_side_by_side() {
    let mut arena = Stage::new().open_with("+set g_gametype 10 +set elimination_warmup 2");
    let seats = arena.join(["ana", "bo", "cy", "di", "ed"]);

    await_round(&mut arena, 1);

    assert!(seats.iter().all(|&seat| arena[seat].health() == 200) && !arena.log().contains("Kill:"));
}
