//! The bot library, under real games and under one that calls whatever trap it is told to.

use std::fs;

use super::game::quake3;
use super::traps::ask;
use super::{c_mod, openarena};
use crate::arena::Arena;
use crate::home::Home;

fn start(home: Home, arguments: &str) -> Arena {
    Arena::start(home, &format!("+set fs_game mod +set g_logsync 1 +set fraglimit 0 {arguments}"))
}

fn with_openarena() -> Home {
    Home::default().with("mod/vm/qagame.wasm", openarena("qagame"))
}

fn with_puppet() -> Home {
    Home::default().with("mod/vm/qagame.wasm", c_mod("c-game", "qagame"))
}

/// Plays until bots have made two frags and ten pickups more, which must not take two minutes.
#[track_caller]
fn see_a_fight(arena: &mut Arena) {
    let tally = |arena: &Arena| {
        let log = fs::read_to_string(arena.home.path("mod/games.log")).unwrap();
        let frags = log.lines().filter(|line| line.contains("Kill: ") && !line.contains("<world>"));
        [frags.count(), log.matches("Item: ").count()]
    };
    let before = tally(arena);
    let is_fought = (0..24).any(|_| {
        arena.run_for(5000);
        let [frags, pickups] = tally(arena);
        frags >= before[0] + 2 && pickups >= before[1] + 10
    });
    assert!(is_fought, "{before:?} to {:?}:\n{}", tally(arena), arena.console());
}

fn bots(arena: &Arena) -> usize {
    (0..8).filter(|&client| arena.host.server.player(client).is_some()).count()
}

#[test]
fn an_old_game_waits_for_a_survey_only_once_it_has_bots() {
    let mut arena = start(with_openarena(), "+set sv_navigation survey");
    arena.operate("sv_navigationWait 0; map oa_dm4; addbot sarge 4; addbot major 4; addbot tony 4");
    arena.run_for(500);

    let console = arena.console();
    let at = |text| console.find(text).unwrap_or_else(|| panic!("no {text} in {console}"));
    let surveyed = console.find("Surveyed oa_dm4").unwrap_or_else(|| at("cached survey of oa_dm4"));
    assert!(at("bots parsed") < surveyed && surveyed < at("ClientConnect: 0"), "{console}");
    see_a_fight(&mut arena);
}

#[test]
fn openarenas_bots_fight_and_carry_on_after_a_restart_and_on_the_next_map() {
    let mut arena = start(with_openarena(), "+map oa_dm4");
    arena.operate("addbot sarge 4; addbot major 5; addbot grism 2.5; addbot kyonshi 3");

    for next in ["map_restart 0", "map aggressor"] {
        see_a_fight(&mut arena);
        arena.operate(next);
    }
    see_a_fight(&mut arena);

    let console = arena.console();
    assert!(bots(&arena) == 4 && !console.contains("(trap ") && !console.contains("ERROR"), "{console}");
}

#[test]
fn quake3s_bytecode_has_bots_too() {
    let mut arena = start(Home::default().with("mod/vm/qagame.qvm", quake3()), "+map oa_dm4");
    arena.operate("addbot sarge 4; addbot major 4; addbot grism 4; addbot kyonshi 4");

    see_a_fight(&mut arena);
}

#[test]
fn a_bot_understands_a_team_mates_question_and_answers_it() {
    let mut arena = start(with_openarena(), "+set g_gametype 4 +map oasago2");
    let [ana] = arena.join(["ana"]);
    arena.command(ana, "team red");
    arena.operate("addbot sarge 4 red 0 bob");
    arena.run_for(2000);

    arena.command(ana, "say_team bob defend the red flag");
    arena.run_for(5000);
    arena.command(ana, "say_team bob what are you doing");

    let has_answered =
        |arena: &Arena| arena.console().lines().any(|it| it.contains("bob") && it.contains("Red Flag"));
    assert!(arena.run_until(10_000, has_answered), "{}", arena.console());
}

#[test]
fn a_player_who_gets_a_kicked_bots_slot_is_not_taken_for_a_bot() {
    let mut arena = start(with_openarena(), "+map oa_dm4");
    for leave in ["kick allbots", "clientkick 0"] {
        arena.operate("addbot sarge 4");
        arena.run_for(500);
        arena.operate(leave);
    }
    let [ana] = arena.join(["ana"]);

    // Only a bot's configstring has a skill.
    let log = fs::read_to_string(arena.home.path("mod/games.log")).unwrap();
    let hers = log.lines().rfind(|line| line.contains("ClientUserinfoChanged: 0 n\\ana")).unwrap();
    assert!(arena[ana].state().client == 0 && !hers.contains("\\skill\\"), "{hers}");
}

#[test]
fn with_bot_enable_0_no_bot_joins() {
    let mut arena = start(with_openarena(), "+set bot_enable 0 +set bot_minplayers 4 +map oa_dm4");

    arena.operate("addbot sarge 4");
    arena.run_for(12_000);

    assert_eq!(bots(&arena), 0);
}

#[test]
fn a_wrong_handle_is_warned_of_once_and_a_wrong_address_ends_the_match() {
    let mut arena = start(with_puppet(), "+map oa_dm1");
    for (trap, cause, answer) in [
        ("206 oa_dm1", "the bot library is not set up", 1),
        ("502 9 0", "9 is not a character's handle", 0),
        ("522 0 buffer buffer", "0 is not a chat state's handle", 8),
        ("543 -1 buffer", "-1 is not a goal state's handle", 9),
        ("549 buffer 65 buffer 0", "65 is not a move state's handle", 0),
        ("560 1 buffer", "1 is not a weapon state's handle", 11),
        ("406 64", "client 64 is out of range", 0),
        ("209 -1 0", "client -1 is out of range", -1),
        ("207 1024 buffer", "entity 1024 is out of range", 2),
    ] {
        let (said, answer) = (ask(&mut arena, &format!("trap {trap}")), format!("answer {answer}\n"));

        assert!(said.starts_with("WARNING: ") && said.contains(cause) && said.ends_with(&answer), "{said}");
        assert_eq!(ask(&mut arena, &format!("trap {trap}")), answer);
    }

    let said = ask(&mut arena, "trap 422 0 0 -8");
    assert!(said.starts_with("ERROR: ") && said.contains("bot input (trap 422): 40 bytes at"), "{said}");
}

#[test]
fn a_restart_keeps_the_librarys_map_and_frees_what_the_last_game_held() {
    let mut arena = start(with_puppet(), "+map oa_dm1");
    let mut answers = |traps: &[&str]| -> Vec<String> {
        let said =
            traps.iter().map(|&it| ask(&mut arena, if it == "restart" { "map_restart 0" } else { it }));
        said.filter_map(|said| Some(said.split_once("answer ")?.1.trim_end().to_owned())).collect()
    };

    // Set up, load the map, not ready, a frame, ready; two move states; an area that was open is closed.
    let first = ["trap 200", "trap 206 oa_dm1", "trap 304", "trap 205", "trap 304", "trap 555", "trap 555"];
    assert_eq!(answers(&first), ["0", "0", "0", "0", "1", "1", "2"]);
    assert_eq!(answers(&["trap 300 5 0", "trap 300 5 -1"]), ["1", "0"]);

    assert_eq!(answers(&["restart", "trap 304", "trap 555", "trap 300 5 -1"]), ["1", "1", "1"]);
    assert_eq!(answers(&["trap 201", "trap 304", "trap 315 5"]), ["0", "0", "0"]);
}

#[test]
fn the_library_reads_and_writes_only_what_the_module_itself_could() {
    let home = with_puppet()
        .with("mod/server.cfg", "set rconPassword secret")
        .with("mod/nosy.c", "#include \"server.cfg\"");
    let mut arena = start(home, "+map oa_dm1");
    let elsewhere = arena.home.path("elsewhere");
    fs::create_dir(&elsewhere).unwrap();

    assert!(ask(&mut arena, "trap 578 server.cfg").ends_with("answer 0\n"));
    assert!(ask(&mut arena, "trap 578 nosy.c; trap 580 1 buffer").ends_with("answer 0\n"));

    // A whole number would be passed as an address.
    for variable in ["gamedir elsewhere", "homedir ..", "log 1.0", "bot_developer 1.0"] {
        arena.operate(&format!("trap 202 {variable}"));
    }
    arena.operate("trap 200; trap 546 0; trap 543 1 bots/sarge_i.c; trap 547 7");
    arena.operate("trap 545 1 ../../elsewhere/bred_i.c; trap 545 1 bots/bred_i.c");

    assert_eq!(ask(&mut arena, "trap 543 1 bots/bred_i.c"), "answer 0\n");
    arena.operate("map_restart 0; trap 556 8");

    let log = fs::read_to_string(arena.home.path("mod/botlib.log")).unwrap();
    assert!(log.contains("7 is not a goal state's") && log.contains("8 is not a move state's"), "{log}");
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
}
