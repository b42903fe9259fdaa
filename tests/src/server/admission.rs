//! Who gets a slot.

use std::net::SocketAddr;

use harena_dedicated::Host;
use harena_formats::info::Info;
use harena_protocol::{Address, ConnectRequest, Dialect, OutOfBand, Packet};

use super::{bare_home, output, refusal, with_bare_game};
use crate::arena::{Arena, Visitor};
use crate::home;
use crate::packing::pak;

const FAR: &str = "203.0.113.5:27960";

fn far() -> SocketAddr {
    FAR.parse().unwrap()
}

fn challenge(arena: &mut Arena) -> i32 {
    arena.ask(FAR, "getchallenge 7")[0].split(' ').nth(1).unwrap().parse().unwrap()
}

fn connect_packet(challenge: i32) -> Packet {
    OutOfBand::Connect(ConnectRequest::new(71, 5, challenge, Info::parse("\\name\\ana")).unwrap()).encode()
}

fn answer(arena: &mut Arena, from: SocketAddr, packet: &[u8]) -> String {
    String::from_utf8_lossy(&arena.exchange(from, packet).concat()).into_owned()
}

#[test]
fn each_protocol_is_spoken_with_the_framing_that_the_base_game_gives_it() {
    let quake = "+set com_legacyprotocol 68";
    for (settings, dialect) in
        [("", Dialect::OPENARENA), (quake, Dialect::QUAKE3), (quake, Dialect::IOQUAKE3)]
    {
        let mut arena = with_bare_game(&format!("{settings} +map oa_dm1"));
        let ana = arena.connect_as(Visitor::named("ana").speaking(dialect)).unwrap();
        arena.run_for(500);
        assert!(arena[ana].state().command_time > 0, "{dialect:?}");
    }

    let mut arena = with_bare_game("+map oa_dm1");
    assert!(
        refusal(&mut arena, Visitor::named("bo").speaking(Dialect::QUAKE3)).contains("protocol 71, not 68")
    );
    let other =
        Arena::start(bare_home().with("baseq3/pak0.pk3", pak(&[("a", b"a")])), "+set com_basegame baseq3");
    assert_eq!(
        ["protocol", "com_legacyprotocol", "com_protocol"].map(|name| other.cvar(name)),
        ["68", "68", "71"]
    );
}

#[test]
fn a_client_of_another_game_gets_no_challenge() {
    let mut arena = with_bare_game("+map oa_dm1");

    assert!(arena.ask(FAR, "getchallenge 7 Tremulous")[0].contains("this is a Quake3Arena server"));
    assert!(arena.ask(FAR, "getchallenge")[0].starts_with("challengeResponse "));
    assert!(arena.ask(FAR, "getchallenge 7 Quake3Arena")[0].ends_with(" 7 71"));
}

#[test]
fn no_slot_is_given_for_a_challenge_that_is_guessed_borrowed_or_old() {
    let mut arena = with_bare_game("+map oa_dm1");
    assert!(answer(&mut arena, far(), &connect_packet(0)).contains("challenge is wrong"));

    let number = challenge(&mut arena);
    assert!(answer(&mut arena, far(), &connect_packet(number ^ 1)).contains("challenge is wrong"));
    let thief = "203.0.113.6:27960".parse().unwrap();
    assert!(answer(&mut arena, thief, &connect_packet(number)).contains("challenge is wrong"));
    arena.run_for(61_000);
    assert!(answer(&mut arena, far(), &connect_packet(number)).contains("has expired"));

    assert!(arena.host.server.player(0).is_none() && challenge(&mut arena) != number);
}

#[test]
fn a_client_that_waits_minutes_for_a_place_gets_it_with_its_first_challenge() {
    let mut arena = with_bare_game("+set sv_maxclients 1 +map oa_dm1");
    arena.join(["bo"]);
    let request = connect_packet(challenge(&mut arena));
    for _ in 0..40 {
        assert!(answer(&mut arena, far(), &request).contains("full"));
        arena.run_for(3000);
    }

    arena.operate("kick bo");

    assert!(answer(&mut arena, far(), &request).contains("connectResponse"));
}

#[test]
fn a_repeated_request_gets_the_same_slot_and_a_replayed_one_none() {
    let mut arena = with_bare_game("+map oa_dm1");
    let request = connect_packet(challenge(&mut arena));
    for _ in 0..2 {
        assert!(answer(&mut arena, far(), &request).contains("connectResponse"));
    }
    assert!(arena.host.server.player(0).is_some() && arena.host.server.player(1).is_none());

    arena.run_for(16_000);
    assert!(arena.console().contains("ana timed out"), "{}", arena.console());
    assert!(answer(&mut arena, far(), &request).contains("challenge is wrong"));
}

#[test]
fn a_client_that_comes_back_takes_its_own_place_but_not_at_once() {
    let mut arena = with_bare_game("+map oa_dm1");
    let first = arena.connect_as(Visitor::named("ana").at(FAR)).unwrap();
    arena.run_for(200);
    arena[first].uplink.loss = 100;

    let request = connect_packet(challenge(&mut arena));
    assert_eq!(answer(&mut arena, far(), &request), "");
    arena.run_for(3000);
    assert!(answer(&mut arena, far(), &request).contains("connectResponse"));

    assert!(arena.console().contains("ana reconnected") && arena.host.server.player(1).is_none());
}

#[test]
fn private_slots_are_for_those_who_know_the_password() {
    let mut arena = with_bare_game("+set sv_maxclients 3 +set sv_privateClients 2 +map oa_dm1");
    let [ana] = arena.join(["ana"]);
    assert!(refusal(&mut arena, Visitor::named("bo")).contains("full"));

    arena.operate("set sv_privatePassword sesame");
    assert!(refusal(&mut arena, Visitor::named("bo").with("password", "Sesame")).contains("full"));
    let bo = arena.connect_as(Visitor::named("bo").with("password", "sesame")).unwrap();
    arena.run_for(200);

    assert_eq!([arena[ana].client, arena[bo].client], [2, 0]);
    assert!(arena.ask(FAR, "getinfo")[0].contains("\\clients\\1\\g_humanplayers\\1\\sv_maxclients\\1\\"));

    // The game reads userinfo, and may not learn that password.
    assert!(!output(&mut arena, "dumpuser bo").contains("password"));
    arena.command(bo, "userinfo \\name\\bob\\password\\sesame");
    arena.run_for(200);
    let userinfo = output(&mut arena, "dumpuser bob");
    assert!(userinfo.contains("name") && !userinfo.contains("password"), "{userinfo}");
}

#[test]
fn a_ping_limit_turns_away_all_but_the_lan() {
    let mut arena = with_bare_game("+set sv_maxPing 100 +map oa_dm1");
    let request = connect_packet(challenge(&mut arena));
    arena.run_for(150);
    assert!(answer(&mut arena, far(), &request).contains("pings up to 100; yours is 150"));

    arena.operate("sv_minPing 50");
    assert!(refusal(&mut arena, Visitor::named("bo").at("203.0.113.9:1")).contains("50 or more"));
    assert!(arena.connect("cy").is_ok());
}

#[test]
fn the_ip_key_is_the_servers_word_even_in_a_full_userinfo() {
    let mut arena = with_bare_game("+map oa_dm1");
    let bare = Visitor::named("ana").at(FAR).with("ip", "1").with("cl_guid", "A1");
    let handshake = "\\protocol\\71\\qport\\0\\challenge\\2147483647";
    let room = Info::LIMIT - bare.userinfo.to_string().len() - handshake.len() - "\\pad\\".len();
    let ana = arena.connect_as(bare.with("pad", &"x".repeat(room))).unwrap();
    arena.run_for(500);
    let listed =
        |arena: &mut Arena| output(arena, "dumpuser 0").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(listed(&mut arena).contains("ip 203.0.113.5 "));

    arena.command(ana, "userinfo \"\\name\\anna\\ip\\localhost\\IP\\localhost\\cl_guid\\B2\"");
    arena.run_for(200);
    assert!(listed(&mut arena).contains("name anna ip 203.0.113.5 cl_guid A1"));

    arena.command(ana, &format!("userinfo \"\\name\\full\\pad\\{}\"", "x".repeat(990)));
    arena.run_for(200);
    assert!(listed(&mut arena).contains("name anna ip 203.0.113.5") && arena[ana].was_told("limit is 1023"));
}

#[test]
fn too_many_slots_are_explained() {
    let arena = with_bare_game("+set sv_maxclients 100 +map oa_dm1");

    assert!(arena.console().contains("sv_maxclients is 100, but the protocol's limit is 64"));
    assert_eq!(arena.cvar("sv_maxclients"), "64");
}

#[test]
fn a_players_own_match_is_open_to_the_lan_unless_told_otherwise() {
    let home = bare_home();
    for (arguments, is_open) in [
        ("+map oa_dm1", [true, false]),
        ("+set net_guests 0 +map oa_dm1", [false, false]),
        ("+set net_guests 2 +map oa_dm1", [true, true]),
        ("+set net_guests 2 +spmap oa_dm1", [false, false]),
    ] {
        let (common, transcript) = home.start(arguments, false);
        let mut host = Host::new(common, home::runtime(), 1);
        host.run_commands();
        let mut is_answered = |from: Address| {
            host.receive(from, &OutOfBand::Other("getchallenge".to_owned()).encode());
            host.server.poll_packet().is_some()
        };

        let guests = ["192.168.1.9:27960", FAR].map(|guest| guest.parse::<SocketAddr>().unwrap());
        assert_eq!(guests.map(|guest| is_answered(guest.into())), is_open, "{arguments}");
        assert!(is_answered(Address::Loopback));
        assert_eq!(transcript.text().contains("`net_guests 2` allows"), is_open == [true, false]);
    }
}
