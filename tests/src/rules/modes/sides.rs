//! Team deathmatch, choosing a team, and watching.

use super::*;
use crate::arena::Visitor;
use crate::numbers::ATTACK;

#[test]
fn frags_count_for_the_team_and_a_tie_plays_on() {
    on_both(3, "timelimit 1, fraglimit 2", |arena| {
        let [ana, bo] = arena.pair();
        assert_eq!(arena[ana].state().ammo[2], 50);
        for (killer, victim) in [(ana, bo), (bo, ana)] {
            arena.frag(killer, victim, MIDDLE);
            arena.respawn(victim);
        }
        assert_eq!((arena.team_scores(ana), arena[ana].state().persistant[2]), ([1, 1], 2));
        arena.frag(bo, ana, MIDDLE);
        arena.assert_ends(ana, "Blue hit the fraglimit.");
        assert!(arena.latest(ana, "scores").starts_with("scores 2 1 2 "));
    });
}

#[test]
fn a_teammates_shot_only_pushes_unless_friendly_fire_is_on() {
    let mut arena = open(3, "");
    let [bo, ana, cy] = arena.enter(["bo", "ana", "cy"]);
    arena.frag(cy, ana, FAR_CORNER);
    arena.stand(bo, 0.0, 0.0);
    arena.stand(cy, 0.0, 200.0);
    arena.shoot(cy, bo);
    assert!(arena[bo].health() == 100 && arena[bo].state().origin.y < -20.0);

    arena.operate("g_friendlyFire 1");
    arena.frag(cy, bo, MIDDLE);
    assert_eq!((arena[cy].score(), arena.team_scores(cy)), (0, [0, 0]), "it costs the point that Cy had");
}

#[test]
fn newcomers_watch_and_then_join_where_balance_allows() {
    let mut arena = open(3, "g_teamAutoJoin 0, g_teamForceBalance 1");
    let seats @ [ana, bo, cy] = arena.enter(["ana", "bo", "cy"]);
    assert_eq!(seats.map(|seat| arena.team_of(seat)), [SPECTATOR; 3]);

    seats.into_iter().for_each(|seat| arena.order(seat, "team red"));
    assert!(
        arena[cy].was_told("Red team has too many players.")
            && arena[cy].was_told("bo^7 joined the red team.")
    );
    arena.order(cy, "team auto");
    assert_eq!(
        seats.map(|seat| (arena.team_of(seat), arena.detail(seat, "tl"))),
        [(RED, 1), (RED, 0), (BLUE, 1)]
    );

    arena.frag(ana, cy, MIDDLE);
    arena.operate("forceteam ana blue");
    arena.run_for(200);
    assert_eq!((arena.team_scores(ana), arena.detail(bo, "tl"), arena.detail(ana, "tl")), ([1, 0], 1, 0));
}

#[test]
fn teams_outlive_the_map_but_not_a_game_without_them() {
    let mut arena = open(3, "g_teamAutoJoin 0");
    let seats @ [ana, bo, _] = arena.enter(["ana", "bo", "cy"]);
    arena.order(bo, "team blue");
    arena.order(ana, "team blue");
    for (change, teams) in [
        ("map_restart 0", [BLUE, BLUE, SPECTATOR]),
        ("g_gametype 4; devmap stage", [BLUE, BLUE, SPECTATOR]),
        ("g_gametype 0; devmap stage", [0; 3]),
    ] {
        arena.operate(change);
        arena.run_for(2000);
        assert_eq!(seats.map(|seat| arena.team_of(seat)), teams, "{change}");
        assert_eq!(
            seats.map(|seat| arena.detail(seat, "tl")),
            [0, i32::from(teams[1] == BLUE), 0],
            "{change}"
        );
    }
}

#[test]
fn shuffle_parts_the_best_two() {
    let mut arena = open(3, "");
    let seats @ [bo, ana, cy, di] = arena.enter(["bo", "ana", "cy", "di"]);
    arena.frag(bo, ana, MIDDLE);
    arena.frag(cy, di, FAR_CORNER);
    arena.operate("shuffle");
    arena.run_for(1000);
    assert_eq!(
        seats.map(|seat| (arena.team_of(seat), arena[seat].score())),
        [(RED, 0), (BLUE, 0), (BLUE, 0), (RED, 0)]
    );
}

#[test]
fn a_team_is_told_where_its_own_players_are_and_how_they_fare() {
    let mut arena = open(3, "");
    let [ana, bo] = arena.pair();
    let visitor = Visitor::numbered("cy", 2).with("model", "sarge").with("team_model", "major");
    let cy = arena.connect_as(visitor).unwrap();
    arena.stand(bo, -1000.0, 0.0);
    arena.stand(cy, 1000.0, 0.0);
    arena.order(cy, "teamtask 2");
    arena.run_for(1000);

    assert_eq!(arena.latest(bo, "tinfo"), "tinfo 2 0 1 100 0 2 0 2 2 100 0 2 0");
    assert!(arena.latest(ana, "tinfo").starts_with("tinfo 1 1 "));
    assert_eq!([609, 610].map(|index| arena[bo].configstrings.get(index)), ["red base", "blue base"]);
    assert!(arena[bo].configstrings.get(546).contains(r"\model\major\") && arena.detail(cy, "tt") == 2);
}

#[test]
fn a_spectator_sees_through_a_players_eyes_until_it_lets_go() {
    let mut arena = open(0, "");
    let [ana, bo, cy] = arena.enter(["ana", "bo", "cy"]);
    arena.stand(ana, 0.0, 0.0);
    arena.order(cy, "follow ana");
    assert_eq!(
        (arena.team_of(cy), arena[cy].state().origin, arena[cy].health()),
        (SPECTATOR, arena[ana].state().origin, 100)
    );

    arena.tap(cy, ATTACK);
    arena.run_for(150);
    assert_eq!(arena[cy].state().client, 1);
    for (command, eyes) in [("followprev", 0), ("freespectator", 2), ("follownext", 0)] {
        arena.order(cy, command);
        assert_eq!(arena[cy].state().client, eyes, "{command}");
    }

    let last_seen = arena[ana].state().origin;
    arena[ana].leave();
    arena.run_for(300);
    let own = arena[cy].state();
    assert!((own.client, own.move_kind) == (2, 2) && own.origin.distance(last_seen) < 1.0);
    assert!(arena[bo].of_kind(1).next().is_none(), "a spectator has no body");
}

#[test]
fn the_dead_return_in_waves() {
    let mut arena = open(3, "g_respawntime 10");
    let seats = arena.pair();
    for seat in seats {
        arena.order(seat, "kill");
        arena[seat].input.buttons = ATTACK;
        arena.run_for(2000);
    }
    assert_eq!(seats.map(|seat| arena.latest(seat, "respawn")), ["respawn 10000"; 2]);
    assert!(arena.run_until(10_000, |arena| arena[seats[0]].health() > 0));
    arena.run_for(100);
    assert!(arena[seats[1]].health() > 0);
}

#[test]
fn admin_tools_can_read_who_is_on_each_side() {
    let mut arena = open(3, "");
    let [bo, ..] = arena.enter(["bo", "ana", "cy", "di"]);
    arena.order(bo, "team spectator");
    arena.run_for(1000);

    let names = ["g_humanplayers", "g_redTeamClientNumbers", "g_blueTeamClientNumbers"];
    assert_eq!(names.map(|name| arena.cvar(name)), ["4", "1,3", "2"]);
}
