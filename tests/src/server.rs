//! The server's own duties, seen by clients over the wire protocol.

mod admission;
mod bans;
mod console;
mod downloads;
mod faults;
mod links;
mod masters;
mod paks;
mod queries;

use harena_protocol::ConnectError;

use crate::arena::{Arena, Seat, Visitor};
use crate::home::Home;
use crate::mods;

/// A home whose game has no rules, echoes each client's command, and misbehaves on request.
fn bare_home() -> Home {
    Home::default().with("baseoa/vm/qagame.wasm", mods::component("unruly_game"))
}

fn with_bare_game(arguments: &str) -> Arena {
    Arena::start(bare_home(), arguments)
}

/// Why the server turns `visitor` away.
#[track_caller]
fn refusal(arena: &mut Arena, visitor: Visitor) -> String {
    match arena.connect_as(visitor) {
        Err(ConnectError::Refused(reason)) => reason,
        other => panic!("{other:?}"),
    }
}

/// What the console prints for `command`.
fn output(arena: &mut Arena, command: &str) -> String {
    arena.take_console();
    arena.operate(command);
    arena.take_console()
}

#[test]
fn a_command_arrives_once_despite_packet_loss() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena[ana].packets_to_lose = 3;
    arena.command(ana, "hello there");
    arena.run_for(500);

    assert_eq!(arena[ana].commands, ["print \"heard hello|there\n\""]);
}

#[test]
fn a_clients_words_cannot_hold_a_second_command() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.command(ana, "callvote \"map x;quit\nquit\"");
    arena.run_for(200);

    assert!(arena[ana].was_told("heard callvote|map x quit quit"), "{:?}", arena[ana].commands);
}

#[test]
fn a_long_configstring_reaches_those_who_play_and_those_who_come_later() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("misbehave essay");
    let [bo] = arena.join(["bo"]);

    for seat in [ana, bo] {
        assert_eq!(arena[seat].configstrings.get(30), "long ".repeat(900));
    }
}

#[test]
fn a_burst_of_commands_arrives_in_order_and_a_flood_ends_with_the_reason() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("misbehave lecture 300");
    arena.run_for(3000);
    let lines: Vec<_> = (0..300).map(|line| format!("print \"{line:900}\n\"")).collect();
    assert!(arena[ana].commands == lines, "{} arrived", arena[ana].commands.len());

    arena.operate("misbehave lecture 2000");
    arena.run_for(100);
    assert!(arena[ana].was_told("disconnect \"fell too far behind"));
}

#[test]
fn a_refused_or_surplus_client_is_told_why_and_takes_no_slot() {
    let mut arena = with_bare_game("+set sv_maxclients 1 +map oa_dm1");
    let refusal = |arena: &mut Arena, name| refusal(arena, Visitor::named(name));

    assert!(refusal(&mut arena, "banned").contains("Not you."));
    assert!(refusal(&mut arena, "bounced").contains("dropped") && arena.console().contains("was bounced"));
    arena.join(["ana"]);
    assert!(refusal(&mut arena, "bo").contains("full"));
}

#[test]
fn a_client_that_the_game_or_the_operator_drops_is_told_why_and_so_are_the_others() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana, bo, cy] = arena.join(["ana", "^1bo", "cy"]);

    arena.command(ana, "leave");
    arena.operate("kick BO");
    arena.run_for(200);

    assert!(arena[ana].was_told("disconnect \"was shown the door\""));
    assert!(arena[bo].was_told("disconnect \"was kicked\""));
    assert!(arena[cy].was_told("ana was shown the door") && arena[cy].was_told("bo was kicked"));
    assert!(arena.host.server.player(0).is_none() && arena.host.server.player(2).is_some());
}

#[test]
fn players_follow_a_restart_without_loading_and_a_new_map_with_it() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);
    let parity = arena[ana].snapshot.flags;

    arena.operate("map_restart 0");
    arena.run_for(500);
    assert!(arena[ana].was_told("map_restart") && arena[ana].snapshot.flags != parity);
    assert_eq!(arena[ana].gamestates, 1);
    assert!(arena[ana].state().command_time > arena[ana].snapshot.server_time - 100);

    arena.operate("map oa_dm4");
    arena.run_for(500);
    assert_eq!(arena[ana].gamestates, 2);
    assert!(arena[ana].configstrings.get(0).contains("\\mapname\\oa_dm4"));
    assert!(arena[ana].state().command_time > 400);
}

#[test]
fn a_restart_counts_down_unless_told_not_to() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("map_restart");
    arena.run_for(4500);
    assert!(!arena[ana].was_told("map_restart"));
    arena.run_for(1000);
    assert!(arena[ana].was_told("map_restart"));
}

#[test]
fn a_lower_client_limit_waits_for_the_next_map_and_evicts_nobody() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [_, _, cy] = arena.join(["ana", "bo", "cy"]);

    arena.operate("sv_maxclients 2");
    assert_eq!(arena.cvar("sv_maxclients"), "8");
    arena.operate("map_restart 0");
    arena.run_for(500);

    assert_eq!((arena.cvar("sv_maxclients"), arena[cy].gamestates), ("3", 2));
}

#[test]
fn a_client_limit_with_an_exponent_counts_as_its_value() {
    for (typed, slots) in [("64000e-3", "64"), (".8e1", "8"), ("1e9", "64")] {
        assert_eq!(
            with_bare_game(&format!("+set sv_maxclients {typed} +map oa_dm1")).cvar("sv_maxclients"),
            slots
        );
    }
}

#[test]
fn single_player_commands_set_their_game_type_and_leave_the_bots_behind() {
    let mut arena = with_bare_game("+set sv_maxclients 12 +map oa_dm1 +misbehave bot +map oa_dm4");
    assert!(arena.host.server.player(0).is_some());

    arena.operate("spdevmap oa_dm1");
    assert_eq!(["g_gametype", "sv_maxclients", "sv_cheats"].map(|name| arena.cvar(name)), ["2", "8", "1"]);
    assert!(arena.host.server.player(0).is_none());

    arena.operate("map oa_dm1; set sv_killserver 1");
    assert_eq!(["g_gametype", "sv_cheats"].map(|name| arena.cvar(name)), ["0", "0"]);
    arena.run_for(100);
    assert!(!arena.host.server.is_running());
}

#[test]
fn cvar_restart_returns_settings_to_their_defaults() {
    let mut arena = with_bare_game("+set sv_hostname mine +set made_up 1 +map oa_dm1");

    arena.operate("cvar_restart");

    assert_eq!(["sv_hostname", "made_up", "mapname"].map(|name| arena.cvar(name)), ["Harena", "", "oa_dm1"]);
}

#[test]
fn a_dedicated_server_keeps_its_match_when_the_next_map_is_missing_or_damaged() {
    let mut arena = Arena::start(Home::default().with("baseoa/maps/torn.bsp", "IBSP.\0\0\0"), "+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("map nowhere; map torn; map \"caf\u{e9}\"");
    arena.run_for(200);

    let console = arena.console();
    assert!(
        console.contains("maps/nowhere.bsp: there is no such map")
            && console.contains("ERROR: maps/torn.bsp: ")
    );
    assert!(console.contains("rename the map to ASCII"));
    assert!(arena.cvar("mapname") == "oa_dm1" && !arena[ana].was_told("disconnect"));
}

#[test]
fn a_player_before_an_old_mods_portal_is_sent_what_its_camera_sees() {
    let home = Home::default().with("mod/vm/qagame.wasm", crate::legacy::openarena("qagame"));
    let mut arena = Arena::start(home, "+set fs_game mod +devmap oa_dm3");
    let [ana, bo] = arena.join(["ana", "bo"]);

    for (seat, place) in [(ana, "1208 -904 8"), (bo, "1328 608 104")] {
        arena.command(seat, "noclip");
        arena.command(seat, &format!("setviewpos {place} 0"));
    }
    arena.run_for(75);

    let sees = |seat: Seat, other: Seat| {
        arena[seat].entities().iter().any(|it| it.number == u16::from(arena[other].client))
    };
    assert_eq!([sees(ana, bo), sees(bo, ana)], [true, false]);
}
