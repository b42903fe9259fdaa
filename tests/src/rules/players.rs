//! Joining, watching, talking and cheating.

use super::{Reading, Stage};
use crate::arena::Arena;
use crate::home::Home;
use crate::numbers::ATTACK;

#[test]
fn a_newcomer_gets_what_the_cgame_of_openarena_needs() {
    let mut arena = Stage::new().open_with("+set g_motd Hello");
    let [ana] = arena.join(["ana"]);

    let string = |index| arena[ana].configstrings.get(index);
    assert_eq!([3, 4, 7, 20].map(string), ["The stage", "Hello", "-9999", "baseoa-1"]);
    assert!(string(544).starts_with(r"n\ana\t\0\model\sarge\hmodel\sarge\"));
    assert!([r"\g_gametype\0", r"\fraglimit\20", r"\dmflags\0"].iter().all(|it| string(0).contains(it)));
    assert!(
        [r"\pmove_float\1", r"\pmove_msec\11", r"\pmove_fixed\0"].iter().all(|it| string(1).contains(it))
    );
    let state = arena[ana].state();
    assert_eq!((state.stats[0], state.stats[3], state.ammo[2]), (125, 0b110, 100));
}

#[test]
fn a_player_respawns_at_any_point_but_the_nearest() {
    let stage = [-500, 500].iter().fold(Stage::new(), |stage, x| {
        stage.entity("info_player_deathmatch", &format!("origin={x} 1500 24"))
    });
    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);

    let places = (0..20).map(|_| {
        arena.order(ana, "setviewpos 1400 1500 24");
        arena.order(ana, "kill");
        arena.respawn(ana);
        arena[ana].state().origin.x as i32
    });

    assert_eq!(places.collect::<std::collections::BTreeSet<_>>(), [-1500, -500, 500].into());
}

#[test]
fn with_every_spawn_point_taken_a_newcomer_telefrags() {
    let mut arena = Stage::new().open();
    let seats = arena.join(["ana", "bo", "cy"]);
    assert_eq!(seats.iter().filter(|&&seat| arena[seat].health() > 0).count(), 2);
    assert_eq!(arena.log().matches("MOD_TELEFRAG").count(), 1);
}

#[test]
fn a_dead_player_who_waits_is_brought_back() {
    let mut arena = Stage::new().open_with("+set g_forcerespawn 3");
    let [ana] = arena.join(["ana"]);
    arena.order(ana, "kill");
    arena.tap(ana, ATTACK);

    assert!(!arena.run_until(4000, |arena| arena[ana].health() > 0));
    assert!(arena.run_until(1000, |arena| arena[ana].health() > 0));
}

#[test]
fn a_spectator_is_unseen_stays_one_on_the_next_map_and_can_join_again() {
    let mut arena = Stage::new().open();
    let [ana, bo] = arena.join(["ana", "bo"]);
    let players_seen = |arena: &Arena| arena[bo].of_kind(1).count();
    assert_eq!(players_seen(&arena), 1);

    arena.order(ana, "team spectator");
    arena.operate("devmap stage");
    arena.run_for(1000);
    assert_eq!((arena[ana].state().move_kind, players_seen(&arena)), (2, 0));

    arena.order(ana, "team free");
    assert_eq!((arena[ana].state().move_kind, players_seen(&arena)), (0, 1));
}

#[test]
fn chat_reaches_everybody_and_the_log() {
    let mut arena = Stage::new().open();
    let [ana, bo] = arena.join(["ana", "bo"]);

    arena.order(ana, "say good game");

    assert!(arena[bo].was_told("chat \"ana^7\x19: ^2good game\""), "{:?}", arena[bo].commands);
    assert!(
        arena.log().contains("  0:00 say: ana: good game\n") && arena.console().contains("say: ana: good")
    );
}

#[test]
fn cheats_need_a_server_that_allows_them() {
    let mut arena = Arena::start(Home::default(), "+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.order(ana, "give all");

    assert!(arena[ana].was_told("That is a cheat"));
    assert_eq!(arena[ana].armor(), 0);
}
