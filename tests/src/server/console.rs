//! The operator's commands.

use super::{bare_home, output, with_bare_game};
use crate::arena::{Arena, Visitor};

#[test]
fn status_has_ioquake3s_columns() {
    let mut arena = with_bare_game("+set rconPassword x +map oa_dm1 +misbehave bot");
    arena.connect_as(Visitor::named("^1ana").with("rate", "25000").at("203.0.113.5:1")).unwrap();
    arena.run_for(500);
    arena.connect("bo").unwrap();

    let lines = [
        "print\nmap: oa_dm1",
        "cl score ping name            address                                 rate ",
        "-- ----- ---- --------------- --------------------------------------- -----",
        " 0     0    0 unnamed         ^7bot                                     16384",
        " 1     0    0 ^1ana             ^7203.0.113.5                             25000",
        " 2     0 CON bo              ^710.0.0.2                                99999",
        "\n",
    ];
    assert_eq!(arena.ask("10.9.9.9:1", "rcon x status"), [lines.join("\n")]);
}

#[test]
fn each_kick_drops_those_that_it_names() {
    let mut arena = with_bare_game("+map oa_dm1");
    arena.join(["ana", "bo", "cy", "di", "ed"]);
    arena.operate("misbehave bot");
    for (command, left) in [
        ("kick nobody; clientkick 9; kicknum", "012345"),
        ("clientkick 0", "12345"),
        ("kicknum 1", "2345"),
        ("kick 2", "345"),
        ("kickbots", "34"),
        ("kickall", ""),
    ] {
        arena.operate(command);
        let present = (0..8).filter(|&client| arena.host.server.player(client).is_some());
        assert_eq!(present.map(|client| client.to_string()).collect::<String>(), left, "{command}");
    }
}

#[test]
fn the_operator_speaks_to_all_or_to_one_and_is_never_cut_short() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana, bo] = arena.join(["ana", "bo"]);

    arena.operate("say \"fair; play\"; tell 1 you too; sayto ANA and you");
    assert!(output(&mut arena, &format!("say {}", "x".repeat(1100))).contains("1022 bytes"));
    arena.run_for(200);

    assert_eq!(arena[ana].commands, ["chat \"console: fair; play\"", "chat \"console_sayto: and you\""]);
    assert_eq!(arena[bo].commands, ["chat \"console: fair; play\"", "chat \"console_tell: you too\""]);
}

#[test]
fn the_info_strings_are_listed_and_one_that_overflows_names_its_limit() {
    let mut arena = with_bare_game("+map oa_dm1");
    assert!(output(&mut arena, "serverinfo").contains("\nmapname             oa_dm1\n"));
    assert!(output(&mut arena, "systeminfo").contains("\nsv_serverid         1\n"));

    arena.operate(&format!("sets zz_rules {}", "x".repeat(1000)));
    arena.run_for(100);

    assert!(arena.console().contains("the serverinfo holds 1023 bytes, so it lacks zz_rules"));
}

#[test]
fn the_operator_can_save_the_settings_as_a_config_and_as_nothing_else() {
    let mut arena = with_bare_game("+set sv_hostname Home");

    assert!(output(&mut arena, "writeconfig mine; writeconfig mine.txt").contains("must end in .cfg"));

    assert!(
        std::fs::read_to_string(arena.home.path("baseoa/mine.cfg")).unwrap().contains("sv_hostname \"Home\"")
    );
}

#[test]
fn a_rotation_can_start_in_autoexec() {
    let rotation = "set d1 \"map oa_dm1; set nextmap vstr d2\"\nvstr d1";
    let arena = Arena::start(bare_home().with("baseoa/autoexec.cfg", rotation), "");

    assert_eq!([arena.cvar("mapname"), arena.cvar("nextmap")], ["oa_dm1", "vstr d2"]);
}

#[test]
fn a_full_serverinfo_loses_the_operators_decorations_before_what_clients_need() {
    let mut arena = with_bare_game("");
    (0..8).for_each(|number| arena.operate(&format!("sets .Rule{number} {}", "x".repeat(118))));
    arena.operate("map oa_dm1");
    let [ana] = arena.join(["ana"]);

    assert!(
        ["mapname", "sv_maxclients", ".Rule0"]
            .iter()
            .all(|key| arena[ana].configstrings.get(0).contains(key))
    );
    assert!(arena.console().contains(".Rule7"));
}
