//! Remote players: who gets in, what they may say, and what becomes of the slow and the idle.

use super::{Reading, Stage};
use crate::arena::{Arena, Seat, Visitor};
use crate::home::Home;
use crate::numbers::ATTACK;

const PLAYER: i32 = 1;
const SPECTATOR: i32 = 2;
const STALLED: i32 = 0x2000;
const GUID: &str = "0123456789ABCDEF0123456789ABCDEF";

fn admit(arena: &mut Arena, visitor: Visitor) -> Seat {
    let seat = arena.connect_as(visitor).unwrap();
    arena.run_for(500);
    seat
}

#[test]
fn a_password_keeps_strangers_out_and_browsers_learn_of_it_at_once() {
    let mut arena = Stage::new().open();
    let [ana] = arena.join(["ana"]);
    let advertised = |arena: &mut Arena, password: &str| {
        arena.operate(&format!("g_password {password}"));
        arena.run_for(200);
        arena[ana].configstrings.get(0).contains(r"\g_needpass\1")
    };
    assert!(!advertised(&mut arena, "none") && advertised(&mut arena, "sesame"));

    let refusal = arena.connect_as(Visitor::named("bo").with("password", "Sesame")).unwrap_err();
    assert!(refusal.to_string().contains("Invalid password"), "{refusal}");
    let cy = admit(&mut arena, Visitor::named("cy").with("password", "sesame"));
    arena.operate("addbot sarge");

    assert_eq!((arena[cy].health(), arena.log().matches("ClientBegin").count()), (125, 3));
    assert!(!arena.log().contains("sesame"));
}

#[test]
fn a_tell_reaches_only_its_listener_and_its_speaker() {
    let mut arena = Stage::new().open();
    let [ana, bo, cy] = arena.join(["ana", "^1Bo", "cy"]);

    for command in ["tell 1 by slot", "tell bo by name", "tell 9 to nobody"] {
        arena.order(ana, command);
    }

    let heard = |seat: Seat| arena[seat].commands.iter().filter(|it| it.starts_with("chat")).count();
    assert_eq!([ana, bo, cy].map(heard), [2, 2, 0]);
    assert!(arena[bo].was_told("chat \"\x19[ana^7\x19]\x19: ^6by name\""), "{:?}", arena[bo].commands);
    assert!(arena[ana].was_told("There is no player 9"));
}

#[test]
fn nothing_that_a_player_writes_starts_a_line_of_the_log() {
    let mut arena = Stage::new().open();
    let ana = admit(&mut arena, Visitor::named("ana").with("cl_guid", "AB 0:01 Exit: forged"));

    arena.order(ana, "say \"hi\n  0:01 Exit: forged\r  0:01 Exit: forged\"");
    arena.order(ana, "tell 0 \"hi\n  0:01 Exit: forged\"");
    arena.order(ana, "userinfo \"\\name\\x\n  0:01 Exit:\\model\\y\r  0:01 Exit:\"");
    arena.run_for(2000);

    let log = arena.log();
    assert!(log.contains("say: ana: hi") && log.contains("\\id\\AB\n"), "{log}");
    assert!(log.split(['\n', '\r']).all(|line| !line.starts_with("  0:01 Exit")), "{log}");
}

#[test]
fn without_logsync_lines_wait_for_a_few_seconds_or_the_end() {
    let mut arena = Stage::new().open_with("+set g_logsync 0");
    let [ana] = arena.join(["ana"]);
    arena.run_for(5000);

    arena.order(ana, "say first");
    assert!(arena.log().contains("ClientBegin: 0") && !arena.log().contains("first"));
    arena.run_for(5000);
    arena.order(ana, "say last");
    assert!(arena.log().contains("first") && !arena.log().contains("last"));
    arena.operate("killserver");

    assert!(arena.log().contains("say: ana: last\n") && arena.log().ends_with("----\n"));
}

#[test]
fn a_log_that_cannot_be_written_is_warned_of_once_and_tried_again() {
    let mut arena = Arena::start(Home::default().with("baseoa/games.log/in-the-way", ""), "+map oa_dm1");
    let [ana] = arena.join(["ana"]);
    for _ in 0..3 {
        arena.order(ana, "say lost");
        arena.run_for(5000);
    }
    assert_eq!(arena.console().matches("so its lines wait").count(), 1, "{}", arena.console());

    std::fs::remove_dir_all(arena.home.path("baseoa/games.log")).unwrap();
    arena.order(ana, "say kept");
    arena.run_for(5000);

    assert!(arena.log().contains("say: ana: kept"));
}

#[test]
fn a_player_who_comes_back_to_the_match_has_her_score() {
    let mut arena = Stage::new().open();
    let visitor = || Visitor::named("ana").with("cl_guid", GUID);
    let (ana, [bo]) = (admit(&mut arena, visitor()), arena.join(["bo"]));
    arena.order(bo, "kill");
    arena.order(ana, "disconnect");

    let (ana, namesake) = (admit(&mut arena, visitor()), admit(&mut arena, Visitor::named("ana")));

    assert_eq!([ana, namesake].map(|seat| arena[seat].score()), [1, 0]);
}

#[test]
fn a_player_whose_connection_was_lost_gets_her_name_and_score_back_at_once() {
    let mut arena = Stage::new().open();
    let visitor = || Visitor::named("ana").with("cl_guid", GUID);
    let (ghost, [bo]) = (admit(&mut arena, visitor()), arena.join(["bo"]));
    arena.order(bo, "kill");
    let twin = admit(&mut arena, visitor());
    assert!(arena[ghost].is_connected && arena[bo].was_told("ana(2)^7 connected"));
    arena.order(twin, "team spectator");

    arena[ghost].packets_to_lose = 1000;
    arena.run_for(1500);
    let ana = admit(&mut arena, visitor());

    assert!(arena[ana].configstrings.get(544 + usize::from(arena[ana].client)).starts_with(r"n\ana\"));
    assert!(arena[ana].score() == 1 && arena[bo].was_told("has connected again") && arena[twin].is_connected);
}

#[test]
fn players_beyond_the_limit_watch_until_a_place_is_free() {
    let mut arena = Stage::new().open_with("+set g_maxGameClients 1");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.order(bo, "team free");
    assert!(arena[bo].state().move_kind == SPECTATOR && arena[bo].was_told("The match is full"));

    arena.operate("forceteam ana spectator");
    arena.order(bo, "team free");
    arena.order(bo, "team spectator");

    assert_eq!([ana, bo].map(|seat| arena[seat].state().move_kind), [SPECTATOR, 0]);
    assert!(arena[bo].was_told("once in five seconds"));
}

#[test]
fn a_silent_player_runs_on_for_a_moment_and_then_wears_the_sign() {
    let mut arena = Stage::new().open();
    let [ana, bo] = arena.join(["ana", "bo"]);
    let seen = |arena: &Arena| *arena[bo].of_kind(PLAYER).next().unwrap();
    arena.stand(ana, 0.0, 0.0);
    arena[ana].input.forward = 127;
    arena.run_for(1000);
    assert_eq!(seen(&arena).flags & STALLED, 0);

    arena[ana].packets_to_lose = 20;
    arena.run_for(400);
    let ahead = seen(&arena).position.base.x - arena[ana].state().origin.x;
    assert!((30.0..=33.0).contains(&ahead) && seen(&arena).flags & STALLED != 0, "{ahead}");

    arena.run_for(300);
    assert_eq!(seen(&arena).flags & STALLED, 0);
}

#[test]
fn an_idle_player_is_warned_and_then_dropped() {
    let mut arena = Stage::new().open_with("+set g_inactivity 15");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena[bo].input.up = -127;

    arena.run_for(9000);
    assert!(arena[ana].was_told("dropped as idle") && !arena.log().contains("ClientDisconnect"));
    arena.run_for(7000);

    assert!(arena.log().contains("ClientDisconnect: 0") && !arena.log().contains("ClientDisconnect: 1"));
}

#[test]
fn synchronous_clients_move_once_a_frame_whatever_they_send() {
    let mut arena = Stage::new().open_with("+set g_synchronousClients 1");
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    arena[ana].input.forward = 127;
    arena.run_for(500);
    let start = arena[ana].state().origin.x;

    arena[ana].packets_to_lose = 40;
    arena.run_for(1000);

    assert!(arena[ana].configstrings.get(1).contains(r"\g_synchronousClients\1"));
    assert!((arena[ana].state().origin.x - start - 320.0).abs() < 1.0, "{:?}", arena[ana].state());
}

#[test]
fn accuracy_is_reported_for_each_gun() {
    let mut arena = Stage::new().open();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.stand(ana, 0.0, 0.0);
    arena.stand(bo, 300.0, 200.0);
    arena.arm(ana, 3);
    arena.tap(ana, ATTACK);
    arena.run_for(1000);
    arena.shoot(ana, bo);

    arena.order(ana, "acc");

    assert!(arena[ana].was_told(&format!("accs 0 0 2 1{}", " 0".repeat(20))), "{:?}", arena[ana].commands);
}

#[test]
fn the_operator_greets_announces_and_ends_a_match() {
    let home = Home::default().with("baseoa/motd.cfg", "\u{feff}Be \"nice\"\r\nHave fun");
    let mut arena = Arena::start(home, "+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("cp Last round; chat Bye all; endgamenow; forceteam");
    arena.run_for(200);

    for command in ["cp \"Be 'nice'\nHave fun\"", "cp \"Last round\"", "chat \"Bye all\""] {
        assert!(arena[ana].was_told(command), "{command}: {:?}", arena[ana].commands);
    }
    assert!(
        arena.log().contains("Exit: Ended by the operator.") && arena.console().contains("usage: forceteam")
    );
}
