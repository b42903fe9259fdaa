//! Getting into another machine's match, staying in it, and getting out.

use harena_client::Key;
use harena_console::Rights;
use harena_protocol::OutOfBand;
use harena_vm::host::{Awaited, Phase};

use super::{SERVER, Wire};
use crate::arena::{Arena, Line};
use crate::home::Home;
use crate::packing::pak;

const MAP: &str = "+devmap oa_dm1";

fn in_menu(server: &str, player: &str) -> Wire {
    Wire::new(Arena::start(Home::default(), &format!("{server} {MAP}")), Home::default(), player)
}

fn is_moving_on(wire: &mut Wire) -> bool {
    let time = |wire: &Wire| wire.desk.engine.client.player().map(|player| player.command_time);
    let before = time(wire);
    wire.run_for(1000);
    before.is_some() && time(wire) > before
}

#[test]
fn a_player_joins_a_pure_server_moves_chats_and_leaves() {
    let mut wire = Wire::playing(MAP);
    wire.delay = 50;
    let start = wire.arena.host.server.player(0).unwrap().origin;

    wire.operate("name Ana; +back; +moveleft; wait 2; say hello; clientinfo; configstrings");
    wire.run_for(1000);

    assert!(wire.arena.host.server.player(0).unwrap().origin.distance(start) > 30.0);
    for text in ["Ana: hello", "Server: arena.test", "192.0.2.1:27960, protocol 71", r"\mapname\oa_dm1"] {
        assert!(wire.desk.console().contains(text), "{text}\n{}", wire.consoles());
    }
    wire.operate("disconnect");
    wire.run_for(200);
    assert!(wire.arena.host.server.player(0).is_none() && wire.phase() == Phase::Disconnected);

    wire.operate("reconnect");
    wire.wait_for(Phase::Playing);
}

#[test]
fn each_protocol_is_spoken_to_a_server_that_wants_it() {
    let quake3 = "+set com_legacyprotocol 68";
    for (server, player, number) in
        [(quake3, quake3, 71), ("+set com_protocol 68 +set com_legacyprotocol 68", quake3, 68), ("", "", 71)]
    {
        let mut wire = in_menu(server, player);
        wire.join();
        wire.operate("clientinfo");
        assert!(wire.desk.console().contains(&format!("protocol {number}")), "{}", wire.consoles());
    }
}

#[test]
fn an_address_family_can_be_chosen_and_a_failed_lookup_says_why() {
    let mut wire = in_menu("", "");
    for (flag, address) in [("-6", "[2001:db8::1]:27960"), ("-4", "192.0.2.1:27960")] {
        wire.operate(&format!("connect {flag} {SERVER}"));
        assert!(wire.desk.take_console().contains(&format!("Connecting to {address}")));
    }
    for (words, cause) in [("nowhere.test", "no such host"), ("-6 192.0.2.1:5", "no IPv6 address")] {
        wire.operate(&format!("connect {words}"));
        wire.wait_for(Phase::Disconnected);
        assert!(wire.desk.take_console().contains(cause));
    }
}

#[test]
fn a_refusal_a_kick_and_a_silence_each_end_in_the_menu_with_the_reason() {
    let mut wire = in_menu("+set g_password secret", "+set cl_timeout 10");
    assert!(wire.fail_to_join().to_lowercase().contains("password"), "{}", wire.consoles());

    wire.operate("password secret");
    wire.join();
    wire.arena.operate("clientkick 0");
    wire.wait_for(Phase::Disconnected);
    assert!(wire.desk.take_console().contains("Disconnected: was kicked"));

    wire.run_for(5000);
    wire.join();
    wire.downlink.loss = 100;
    wire.run_for(9000);
    assert_eq!(wire.phase(), Phase::Playing);
    wire.run_for(2000);
    assert!(
        wire.phase() == Phase::Disconnected && wire.desk.take_console().contains("silent for 10 seconds")
    );

    assert!(wire.fail_to_join().contains("did not answer within 30 seconds"));
}

#[test]
fn nothing_from_another_address_is_believed() {
    let mut wire = in_menu("", "");
    let strangers = ["192.0.2.2:27960", "192.0.2.1:27961"].map(|address| address.parse().unwrap());
    let pester = |wire: &mut Wire| {
        for line in ["challengeResponse 5", "connectResponse", "print\nForged", "disconnect"] {
            strangers
                .iter()
                .for_each(|&from| wire.desk.engine.receive(from, OutOfBand::Other(line.into()).encode()));
        }
        wire.run_for(100);
    };
    wire.uplink.loss = 100;
    wire.operate(&format!("connect {SERVER}"));
    pester(&mut wire);
    assert_eq!(wire.desk.engine.client.joining().unwrap().awaited, Awaited::Challenge);

    wire.uplink.loss = 0;
    wire.wait_for(Phase::Playing);
    pester(&mut wire);
    // Even with the server's address on it, a goodbye outside the connection proves nothing.
    wire.desk.engine.receive(wire.server_address, OutOfBand::Disconnect.encode());
    assert!(is_moving_on(&mut wire) && !wire.desk.console().contains("Forged"));
}

#[test]
fn the_match_goes_on_through_restarts_and_map_changes_on_a_bad_line() {
    let mut wire = in_menu("+set sv_pure 1", "");
    (wire.uplink, wire.downlink) = (Line::bad(1), Line::bad(2));
    wire.join();
    for (number, command) in
        ["map_restart 0", "map oa_dm4", "map oa_dm1; map_restart 0"].into_iter().enumerate()
    {
        wire.arena.operate(command);
        wire.run_for(8000);
        wire.operate(&format!("vid_restart; say line {number}"));
        wire.run_for(3000);

        assert!(is_moving_on(&mut wire), "{command}\n{}", wire.consoles());
        assert_eq!(wire.desk.console().matches(&format!("Player: line {number}")).count(), 1, "{command}");
    }
}

#[test]
fn packets_keep_to_cl_maxpackets_and_lose_no_input() {
    let mut wire = Wire::playing(MAP);
    for (limit, expected) in [(125, 40), (20, 20)] {
        wire.operate(&format!("cl_maxpackets {limit}; cl_packetdup 0; cg_showmiss 1; +back; +left"));
        let before = wire.packets_sent;
        wire.run_for(1000);
        assert_eq!(wire.packets_sent - before, expected);
    }
    assert!(!wire.desk.console().contains("Prediction miss"), "{}", wire.desk.console());
}

#[test]
fn each_server_gets_a_guid_of_its_own_which_lasts() {
    let guid = |wire: &mut Wire, server: &str| {
        wire.operate(&format!("connect {server}"));
        wire.desk.cvar("cl_guid").to_owned()
    };
    let mut wire = in_menu("", "");
    let [first, second] = ["192.0.2.1:1", "192.0.2.1:2"].map(|server| guid(&mut wire, server));
    assert!(first != second && first.len() == 32 && first.chars().all(|digit| digit.is_ascii_hexdigit()));
    wire.operate("disconnect");
    assert_eq!(wire.desk.cvar("cl_guid"), "");

    let mut wire = Wire::new(wire.arena, wire.desk.quit(), "");
    assert_eq!(guid(&mut wire, "192.0.2.1:1"), first);
    assert_ne!(guid(&mut in_menu("", ""), "192.0.2.1:1"), first, "another player has another key");
}

#[test]
fn a_server_sets_only_shared_cvars_and_its_own_and_all_is_undone_on_leaving() {
    let mut wire = in_menu("", "+set sensitivity 3 +set mine kept +set rconPassword secret");
    wire.operate("timescale 0.99");
    let cvars = &mut wire.arena.host.common.cvars;
    let attempts = ["sensitivity", "mine", "cl_allowDownload", "fs_homepath2", "activeAction", "sv_novelty"];
    for name in attempts {
        cvars.set(name, "quit", Rights::Operator).unwrap();
        cvars.add_flags(name, harena_console::CvarFlags::SYSTEMINFO, Rights::Operator).unwrap();
    }
    wire.arena.operate("map oa_dm1");
    wire.join();

    assert_eq!(attempts.map(|name| wire.desk.cvar(name)), ["3", "kept", "1", "", "", "quit"]);
    wire.operate("timescale 2; vstr sv_novelty");
    assert!(wire.desk.cvar("timescale") == "1" && !wire.desk.engine.common.quit_requested());
    wire.arena.operate("set sv_novelty changed");
    wire.run_for(200);
    assert_eq!(wire.desk.cvar("sv_novelty"), "changed");

    wire.operate("disconnect; timescale 2");
    assert!(wire.desk.engine.common.cvars.iter().all(|(_, cvar)| cvar.writer() != Rights::Remote));
    assert_eq!(["sv_novelty", "sv_serverid", "timescale"].map(|name| wire.desk.cvar(name)), ["", "0", "2"]);
}

#[test]
fn a_pure_server_hides_the_players_own_files_until_they_leave() {
    let home =
        Home::default().with("baseoa/zz.pk3", pak(&[("packed.tga", b"x")])).with("baseoa/loose.tga", "x");
    let mut wire = Wire::new(Arena::start(Home::default(), &format!("+set sv_pure 1 {MAP}")), home, "");
    let seen = |wire: &Wire| ["packed.tga", "loose.tga"].map(|file| wire.desk.engine.common.vfs.exists(file));

    wire.join();
    assert_eq!(seen(&wire), [false; 2]);

    wire.operate("map oa_dm4");
    wire.wait_for(Phase::Playing);
    assert!(seen(&wire) == [true; 2] && wire.arena.host.server.player(0).is_none());
}

#[test]
fn joining_ends_a_local_match_and_escape_gives_up() {
    let mut wire = in_menu("", "+map oa_dm4");
    wire.wait_for(Phase::Playing);
    wire.uplink.loss = 100;

    wire.operate(&format!("connect {SERVER}"));
    assert!(!wire.desk.engine.server.is_running() && wire.phase() == Phase::Connecting);
    wire.desk.tap(Key::ESCAPE);
    assert_eq!(wire.phase(), Phase::Disconnected);
}

#[test]
fn rcon_works_in_the_menu_and_in_a_match_and_its_password_is_never_shown() {
    let mut wire = in_menu("+set rconPassword hunter2", "");
    wire.desk.tap(Key::CONSOLE);
    for line in [
        "set RconPassword hunter2",
        "set copy hunter2",
        &format!("rconAddress {SERVER}"),
        "rcon set a \"b c\"",
    ] {
        wire.desk.type_text(line);
        wire.desk.tap(Key::ENTER);
        wire.run_for(200);
    }
    assert_eq!(wire.arena.cvar("a"), "b c");

    (0..4).for_each(|_| wire.desk.tap(Key::UP));
    wire.desk.type_text("recalled");
    wire.desk.tap(Key::ENTER);
    assert_eq!(wire.desk.cvar("rconPassword"), "recalled");
    wire.operate("rconPassword hunter2; rconAddress \"\"");
    wire.join();
    wire.operate("rcon echo from afar");
    wire.run_for(200);
    wire.operate("rconPassword; condump log; condump log.cfg; condump ../log.txt");

    let dump = std::fs::read_to_string(wire.desk.home.path("baseoa/log.txt")).unwrap();
    assert!(dump.contains("from afar") && dump.contains("]set RconPassword ..."), "{dump}");
    assert!(!wire.desk.home.path("baseoa/log.cfg").exists() && !wire.desk.home.path("log.txt").exists());
    assert!(!wire.consoles().contains("hunter2") && !dump.contains("hunter2"), "{}", wire.consoles());
}

#[test]
fn a_map_that_the_player_lacks_costs_no_match() {
    let mut wire = Wire::playing(MAP);
    wire.operate("map nosuch");
    assert!(wire.desk.console().contains("maps/nosuch.bsp: not found") && is_moving_on(&mut wire));
}

#[test]
fn an_answer_to_rcon_is_no_refusal_but_a_refusal_still_is() {
    let mut wire = in_menu("+set rconPassword secret", "+set rconPassword secret");
    wire.join();
    wire.run_for(5000);
    wire.operate("rcon echo from afar; reconnect");
    wire.wait_for(Phase::Playing);
    assert!(wire.desk.console().contains("from afar"));

    wire.run_for(5000);
    wire.operate("rcon set g_password other; reconnect");
    wire.wait_for(Phase::Disconnected);
    assert!(wire.desk.console().contains("the server refused"), "{}", wire.consoles());
}
