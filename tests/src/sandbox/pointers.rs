//! Pointers, handles and numbers that make no sense.

use harena_common::module_stem;
use harena_console::ModuleKind::{Cgame, Game, Ui};

use super::rig::Front::{Component, Legacy};
use super::rig::{ALL, CGAMES, CLIENTS, GAMES, LEGACIES, Puppet, UIS, each};
use crate::home;

/// Twelve floats that are not numbers, in a legacy puppet's memory.
fn nans() -> String {
    format!("@600000:{}", "%00%00%C0%7F".repeat(12))
}

#[test]
fn rule_23_a_pointer_outside_the_modules_memory_stops_it() {
    each(&ALL, |rig| {
        rig.faults("stray", if rig.puppet.0 == Legacy { "outside its" } else { "out of bounds" });
        if rig.puppet.0 == Component {
            return;
        }
        let [print, cvar_text] = [[0, 0, 1], [7, 6, 5]].map(|numbers| rig.puppet.trap(numbers));
        for (trap, cause) in [
            (format!("{cvar_text} @0:name @64 -1"), "-1 bytes at"),
            (format!("{cvar_text} @0:name $8 9"), "9 bytes at"),
            (format!("{print} @0:{{70000}}"), "has no end"),
            ("100 $8 0 9".to_owned(), "memset"),
            ("100 -1 0 2".to_owned(), "memset"),
            ("101 @0 $8 9".to_owned(), "memcpy"),
            ("101 $8 @0 9".to_owned(), "memcpy"),
            ("101 @0 @64 -2147483648".to_owned(), "memcpy"),
            ("102 $8 @0:text 9".to_owned(), "strncpy"),
        ] {
            rig.faults(&format!("trap {trap}"), cause);
        }
        assert_eq!(rig.ask("trap 100 $8 120 8"), "0");
        rig.faults(&format!("trap {print} $8"), "has no end");
    });
}

#[test]
fn rule_24_the_entity_array_is_checked_whole_and_what_it_holds_on_every_use() {
    each(&GAMES[1..], |rig| {
        for arrays in [
            "@0 1025 516 @0 468",
            "@0 -1 516 @0 468",
            "@0 64 4 @0 468",
            "@0 64 -516 @0 468",
            "@0 1024 4194304 @0 468",
            "$516 2 516 @0 468",
            "@0 64 516 @0 4",
            "@0 64 516 $4 468",
        ] {
            rig.faults(&format!("trap 15 {arrays}"), "locate game data");
        }

        // After entity 1 is linked, its number, model, owner and all else turn to junk.
        rig.ask("trap 23 @516:%01 @600000:*1");
        rig.ask("trap 100 @516 127 516");
        assert_eq!(
            rig.ask("trap 24 @700000 @600100 0 0 @600200:%00%00%00%43%00%00%80%41%00%00%80%41 1 -1"),
            "0"
        );
        assert_eq!(rig.ask("trap 25 @600200 -1"), "0");
        rig.faults("trap 30 @516", "is out of range");
    });
}

#[test]
fn rule_24_the_numbers_of_the_map_and_of_nothing_are_never_sent_as_entities() {
    each(&GAMES, |rig| {
        for number in [1021, 1022, 1023] {
            rig.allows(&format!("show {number}"));
        }
        rig.run_for(200);

        let (arena, ana) = rig.arena();
        assert_eq!(Vec::from_iter(arena[ana].entities().iter().map(|entity| entity.number)), [1021]);
    });
}

#[test]
fn rule_25_a_handle_out_of_range_stops_the_module() {
    each(&ALL, |rig| {
        let breaches: &[_] = match rig.puppet {
            Puppet(Component, Game) => &[
                ("breach client", "client 200 is out of range"),
                ("breach configstring", "configstring 1024 is out of range"),
                ("breach entity", "entity 1024 is out of range"),
                ("breach inline", "inline model 9 is out of range"),
            ],
            Puppet(Component, _) => &[
                ("breach model", "no model has the id 9999"),
                ("breach shader", "no shader has the id 9999"),
                ("breach sound", "sound 9999 is not registered"),
                ("breach entity", "entity 1024 is out of range"),
            ],
            Puppet(Legacy, Game) => &[
                ("trap 20 64 @0 8", "client 64 is out of range"),
                ("trap 36 -1 @0", "client -1 is negative"),
                ("trap 35 64", "client 64 is out of range"),
                ("trap 19 1024 @0 8", "configstring 1024 is out of range"),
                ("trap 30 @0:%00%04", "entity 1024 is out of range"),
                ("trap 23 @0 @600000:*9", "not one of the map's inline models"),
                ("trap 13 65", "65 is not a file's handle"),
            ],
            Puppet(Legacy, Cgame) => &[
                ("trap 20 9", "inline model 9 is out of range"),
                ("trap 32 1024 @0", "entity 1024 is out of range"),
                ("trap 13 -1", "-1 is not a file's handle"),
            ],
            Puppet(Legacy, Ui) => {
                &[("trap 51 @0:%FF%7F", "not a cvar's handle"), ("trap 16 65", "not a file's handle")]
            }
        };
        for (order, cause) in breaches {
            rig.faults(order, cause);
        }
    });
}

#[test]
fn rule_25_the_stray_handles_that_old_mods_pass_do_nothing() {
    each(&LEGACIES, |rig| {
        let traps: &[_] = match rig.puppet.1 {
            Game => &["29 256 -1", "16 64 @0", "17 -2 @0", "210 9999 @0 8", "401 9999 @0", "512 -1"],
            Cgame => &["29 9999 0", "47 9999 @0 @16", "46 0 0 0 0 0 0 0 0 -9", "60 256", "52 -1 @0"],
            Ui => &["32 9999 0", "56 -1 @0 @16", "36 -1", "35 9999 @0:quit", "34 256 @0 8", "45 1024 @0 8"],
        };
        for trap in traps {
            assert_eq!(rig.ask(&format!("trap {trap}")), "0", "{trap}");
        }
    });
}

#[test]
fn rule_25_one_module_cannot_use_anothers_file() {
    each(&CGAMES[1..], |rig| {
        rig.put(&UIS[1].file(), UIS[1].bytes());
        rig.remount();
        rig.allows("hold cgames.log");

        assert!(rig.operate("ui_do trap 15 @0:theirs 6 1; ui_do trap 16 1").contains("answer 0\nanswer 0\n"));
        rig.ask("trap 12 @0:own 3 1");

        assert_eq!(rig.text("cgames.log"), "own");
    });
}

#[test]
fn rule_26_numbers_that_are_not_finite_stop_a_component_and_are_passed_over_for_an_old_mod() {
    each(&ALL, |rig| {
        if rig.puppet.0 == Component {
            for breach in if rig.puppet.1 == Game { ["link", "point"] } else { ["ears", "eye"] } {
                rig.faults(&format!("breach {breach}"), "not finite");
            }
            return;
        }
        let traps: &[_] = match rig.puppet.1 {
            Game => &[
                "24 @700000 N N N N 0 -1",
                "43 @700000 @0 N N @0 0 -1",
                "25 N 0",
                "26 N N",
                "32 N N @700000 9",
            ],
            Cgame => &[
                "26 @700000 N N N N 1 -1 N N",
                "28 N 0 0 1",
                "33 0 N N",
                "43 N -1 -1 -1 -1",
                "42 1 3 N",
                "44 N",
            ],
            Ui => &["24 N -1 -1 -1 -1", "23 1 3 N", "25 N", "26 N", "27 -1 -1 -1 -1 -1 -1 -1 -1 1"],
        };
        if rig.puppet.1 == Game {
            // All bits set is not a number either. This is where entity 0 has its origin.
            rig.ask("trap 100 @488 255 12");
            assert_eq!(rig.ask("trap 30 @0"), "0");
            assert_eq!(rig.ask("trap 32 0 0 @700000 9"), "0");
        } else {
            rig.allows("shader white");
            rig.allows("sound sound/misc/menu1.wav");
            rig.operate("r_skipBackEnd 0");
        }
        for trap in traps {
            rig.ask(&format!("trap {}", trap.replace('N', &nans())));
        }
        rig.operate("r_skipBackEnd 1");
    });
}

#[test]
fn rule_27_bad_bytecode_is_refused_as_it_loads() {
    const ENTER: &[u8] = &[3, 8, 0, 0, 0];
    const ZERO: &[u8] = &[8, 0, 0, 0, 0];
    const LEAVE: &[u8] = &[4, 8, 0, 0, 0];
    let qvm = |instructions: &[&[u8]]| -> Vec<u8> {
        let mut code = instructions.concat();
        code.resize(code.len().next_multiple_of(4), 0);
        let header = [0x1272_1444, instructions.len(), 32, code.len(), 32 + code.len(), 0, 0, 0x2_0000];
        header.iter().flat_map(|&word| (word as u32).to_le_bytes()).chain(code).collect()
    };
    each(&LEGACIES, |rig| {
        for (bytes, cause) in [
            (qvm(&[ENTER, ZERO, LEAVE])[..20].to_vec(), "header"),
            (qvm(&[ENTER, &[0xEE], ZERO, LEAVE]), "instruction 1"),
            (qvm(&[ENTER, ZERO, ZERO, &[11, 99, 0, 0, 0], ZERO, LEAVE]), "instruction 3"),
            (qvm(&[ENTER, ZERO, &[38], LEAVE]), "instruction 2"),
        ] {
            rig.rejects(&format!("vm/{}.qvm", module_stem(rig.puppet.1)), &bytes, cause);
        }
    });
}

#[test]
fn rule_28_long_names_and_damaged_models_are_refused() {
    let mut model = home::installed().read("models/ammo/rocket/rocket.md3").unwrap();
    model[100..104].copy_from_slice(&0x3FFF_FF00u32.to_le_bytes());
    each(&CLIENTS, |rig| {
        for order in ["shader {60000}", "model {60000}", "skin {60000}", "sound sound/misc/menu1.{60000}"] {
            let said = rig.tell(order);
            assert!(said.contains("answer no") && said.len() < 2000, "{order}: {said:.2000}");
        }

        rig.put("damaged.md3", &model);
        let said = rig.tell("model damaged.md3");
        assert!(said.contains("answer no") && said.contains("WARNING: damaged.md3: "), "{said}");
        assert!(rig.tell("print %25s%25n%25999999d%0A").starts_with("%s%n%999999d\n"));
    });
}

#[test]
fn rule_28_long_commands_and_userinfo_are_refused_and_the_player_stays() {
    each(&GAMES, |rig| {
        assert!(rig.tell("send \"print {1100}\"").contains("is not sent"));
        rig.refuses("userinfo \\name\\{1100}");
        rig.allows("send \"print {1000}\"");
        rig.run_for(200);

        let (arena, ana) = rig.arena();
        assert!(arena[ana].was_told(&"x".repeat(1000)) && !arena[ana].was_told(&"x".repeat(1001)));
        assert!(rig.operate("status").contains("ana"));
        assert!(rig.tell("print %25s%25n%25999999d%0A").starts_with("%s%n%999999d\n"));

        let mut map = home::installed().read("maps/oa_dm1.bsp").unwrap();
        map[16..20].copy_from_slice(&0x7FFF_FFF0u32.to_le_bytes());
        rig.put("maps/damaged.bsp", map);
        let said = rig.tell("run \"map damaged\"");
        assert!(said.contains("maps/damaged.bsp: "), "{said}");
    });
}
