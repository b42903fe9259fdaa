//! Capture the flag, with two flags and with one.

use super::*;

const FLAG_STATUS: usize = 23;
const BLUE_FLAG: usize = 8;
const TEAM_SOUND: i32 = 47;
const BESIDE_BLUE_BASE: [f32; 2] = [1200.0, 400.0];

fn status(arena: &Arena, seat: Seat) -> &str {
    arena[seat].configstrings.get(FLAG_STATUS)
}

#[test]
fn a_capture_needs_ones_own_flag_at_home_and_the_limit_ends_the_match() {
    on_both(4, "", |arena| {
        let [ana, bo] = arena.pair();
        let [_, di] = arena.enter(["cy", "di"]);
        assert!(arena[ana].state().origin.y < 0.0 && arena[bo].state().origin.y > 0.0, "each is in its base");

        arena.visit(bo, RED_BASE);
        arena.visit(bo, FAR_CORNER);
        arena.visit(ana, BLUE_BASE);
        arena.visit(ana, RED_BASE);
        assert_eq!((status(arena, ana), arena.team_scores(ana)), ("11", [0, 0]));
        assert_ne!(arena[ana].state().powerups[BLUE_FLAG], 0);
        arena.visit(ana, MIDDLE);

        arena.frag(di, bo, FAR_CORNER);
        arena.run_for(1500);
        assert_eq!(status(arena, ana), "21");
        let flag = arena[di].of_kind(2).find(|item| item.model == 34).expect("the red flag").position.base;
        arena.visit(di, [flag.x, flag.y]);
        assert_eq!(status(arena, ana), "01");
        arena.visit(ana, RED_BASE);

        arena.assert_red_wins_at(ana, 1);
        // Di has a frag, the bonuses for a carrier and a return, and an assist for each.
        assert_eq!([ana, di].map(|seat| arena[seat].score()), [5, 7]);
        assert_eq!((status(arena, bo), arena.team_scores(bo)), ("00", [1, 0]));
    });
}

#[test]
fn a_frag_near_ones_flag_is_a_defence() {
    on_both(4, "", |arena| {
        let [ana, bo] = arena.pair();
        arena.frag(bo, ana, BESIDE_BLUE_BASE);
        assert_eq!((arena[bo].score(), arena[bo].state().persistant[11]), (2, 1));
    });
}

#[test]
fn a_flag_is_never_lost() {
    let mut arena = open(4, "");
    let [ana, bo] = arena.pair();
    let take = |arena: &mut Arena| {
        arena.visit(ana, BLUE_BASE);
        assert_eq!(status(arena, bo), "01");
    };

    take(&mut arena);
    arena.frag(bo, ana, FAR_CORNER);
    arena.run_for(29_000);
    assert_eq!(status(&arena, bo), "02");
    assert!(arena.run_until(1000, |arena| arena[bo].event(TEAM_SOUND).is_some()), "it has lain for too long");
    assert!(status(&arena, bo) == "00" && arena[bo].was_told("The BLUE flag has returned!"));

    for farewell in ["kill", "team spectator"] {
        arena.respawn(ana);
        take(&mut arena);
        arena.order(ana, farewell);
        assert_eq!(status(&arena, bo), "00", "{farewell}");
    }

    arena.run_for(5000);
    arena.order(ana, "team red");
    take(&mut arena);
    arena[ana].leave();
    arena.run_for(300);
    assert_eq!(status(&arena, bo), "00");
    assert_eq!(arena.log().matches("CTF: -1 2 2: The BLUE flag was returned!").count(), 4);
}

#[test]
fn a_map_without_flags_says_so_and_plays_on() {
    let mut arena = Stage::new().open_with("+set g_gametype 4 +set g_teamAutoJoin 1");
    let [ana, _] = arena.pair();
    assert!(arena.console().contains("maps/stage.bsp has no team_CTF_redflag"));
    assert_eq!(arena[ana].health(), 125);
}

#[test]
fn the_neutral_flag_scores_at_the_enemys_base() {
    on_both(5, "capturelimit 1", |arena| {
        let [ana, bo] = arena.pair();
        arena.visit(bo, MIDDLE);
        assert_eq!(status(arena, ana), "3");
        arena.frag(ana, bo, FAR_CORNER);
        arena.run_for(1500);
        assert_eq!(status(arena, ana), "4");

        let flag = arena[ana].of_kind(2).find(|item| item.model == 46).expect("the flag").position.base;
        arena.visit(ana, [flag.x, flag.y]);
        arena.visit(ana, RED_BASE);
        assert_eq!((status(arena, ana), arena.team_scores(ana)), ("2", [0, 0]));
        assert_eq!(arena[ana].of_kind(12).count(), 3, "each flag has a pedestal");
        arena.visit(ana, BLUE_BASE);

        arena.assert_ends(bo, "Red hit the capturelimit.");
        assert_eq!(arena[ana].score(), 8);
    });
}

#[test]
fn no_mover_does_away_with_a_flag() {
    const NO_DROP: u32 = 0x8000_0000;
    let stage = Stage::new()
        .entity("team_CTF_blueflag", "origin=1200 0 24")
        .volume("func_door", [1100, -99, 100], [1300, 99, 200], "angle=-2, lip=0, targetname=trap")
        .entity("team_CTF_redflag", "origin=-1200 0 240")
        .volume("func_door", [-1300, -99, 190], [-1100, 99, 200], "angle=0, targetname=trap")
        .block([-1180, -200, 200], [-1170, 200, 300], crate::numbers::SOLID)
        .block([-1400, -200, 0], [-1000, 200, 100], NO_DROP)
        .entity("trigger_always", "target=trap");
    let mut arena = stage.open_with("+set g_gametype 4 +set g_teamAutoJoin 1");
    let [ana, bo] = arena.pair();
    arena.run_for(3000);

    arena.visit(ana, BLUE_BASE);
    arena.order(bo, "setviewpos -1200 0 226");

    assert_eq!(status(&arena, ana), "11");
}
