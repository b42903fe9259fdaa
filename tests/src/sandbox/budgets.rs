//! The budgets that no rule of their own covers, and what `vminfo` says of them all.

use harena_client::Key;
use harena_console::ModuleKind;

use super::rig::{ALL, CGAMES, CLIENTS, Front, GAMES, Rig, UIS, each};

/// What `vminfo` says the puppet uses of a budget, such as `3 of 64`.
#[track_caller]
fn gauge(rig: &mut Rig, name: &str) -> String {
    let said = rig.operate("vminfo");
    let (_, own) = said.split_once(&rig.puppet.file()).unwrap();
    let mut lines = own.lines().skip(1).take_while(|line| line.starts_with(' '));
    let amounts = lines.find_map(|line| line.trim_start().strip_prefix(&format!("{name}  ")));
    amounts.unwrap_or_else(|| panic!("no {name} in:\n{said}")).trim().to_owned()
}

#[test]
fn vminfo_shows_the_use_of_each_budget() {
    each(&ALL, |rig| {
        rig.grant("memory = 99\ntime = 777\ndisk = 55");
        rig.allows("write notes.txt {2000000}");
        assert!(
            gauge(rig, "longest call").ends_with(" of 777 ms")
                && gauge(rig, "memory").ends_with(" MiB of 99 MiB")
        );
        assert_eq!(gauge(rig, "disk"), "2 MiB of 55 MiB");
        for name in ["longest start", "log output", "cvars", "commands", "queued commands"] {
            assert!(gauge(rig, name).contains(" of "));
        }
        if rig.puppet.0 == Front::Legacy {
            rig.allows("hold open.log");
            assert_eq!(gauge(rig, "open files"), "1 of 64");
        }
        if rig.puppet.1 != ModuleKind::Game {
            rig.allows("model models/ammo/rocket/rocket.md3");
            rig.allows("sound sound/misc/menu1.wav");
            assert_eq!(["models", "sounds"].map(|name| gauge(rig, name)), ["1 of 4096"; 2]);
            for name in
                ["skins", "shaders", "shader programs", "model memory", "image memory", "sound memory"]
            {
                assert!(gauge(rig, name).contains(" of "));
            }
        }
    });
}

#[test]
fn a_flood_of_output_is_cut_short_and_hides_neither_the_operator_nor_a_fault() {
    for puppet in [GAMES[0], GAMES[1], CGAMES[0], UIS[1]] {
        let mut rig = Rig::start(puppet);
        rig.grant("time = 60000");

        let said = rig.tell("repeat 400 print {60000}%0A");

        assert!(said.len() < 17 << 20 && said.matches("prints past its limit of 16 MiB").count() == 1);
        assert_eq!(rig.tell("run \"echo by way of a command\""), "");
        assert_eq!(rig.operate("echo heard"), "heard\n");
        rig.faults("crash", "");
        assert_eq!(rig.tell("print more"), "");
        rig.play_on();
    }
}

#[test]
fn queued_text_and_registered_commands_have_limits() {
    each(&ALL, |rig| {
        rig.allows("run \"wait 2000000000\"");
        let said = rig.tell("repeat 40 run \"echo {60000}\"");
        assert!(said.contains("the command buffer is full") || said.contains("answer 17"), "{said:.2000}");
        assert!(gauge(rig, "queued commands").ends_with(" KiB of 1 MiB"));
        assert_eq!(rig.operate("echo heard"), "heard\n");

        if rig.puppet.0 == Front::Component || rig.puppet.1 == ModuleKind::Cgame {
            rig.ask("repeat 3000 add extra#");
            assert_eq!(gauge(rig, "commands"), "2048 of 2048");
        }
        rig.faults("crash", "");
        assert_eq!(gauge(rig, "queued commands"), "0 KiB of 1 MiB");
    });
}

#[test]
fn many_calls_that_are_each_in_time_cannot_hold_up_a_frame() {
    each(&GAMES, |rig| {
        rig.grant("time = 100");
        let call = "game_do repeat 2 read maps/oa_dm1.bsp;";

        rig.faults(&format!("repeat 5000 run \"{call}\""), "for the calls of one frame");
    });
}

#[test]
fn registrations_are_counted_whether_or_not_they_find_anything() {
    each(&CLIENTS, |rig| {
        rig.grant("time = 60000");
        assert_eq!(rig.ask("repeat 4100 model missing#"), "0");
        assert_eq!(rig.ask("repeat 4100 sound sound/misc/menu1.#"), "4096");

        assert_eq!(["models", "sounds"].map(|name| gauge(rig, name)), ["4096 of 4096"; 2]);
        assert!(rig.tell("model models/ammo/rocket/rocket.md3").contains("more than 4096 models"));
        rig.restart();
        rig.allows("model models/ammo/rocket/rocket.md3");
    });
}

#[test]
fn the_console_shows_over_a_module_that_fills_every_frame() {
    each(&[CGAMES[0], UIS[1]], |rig| {
        rig.desk().engine.client.resize(glam::UVec2::new(32, 24));
        let cvar = format!("{}_at_frame", rig.puppet.1);
        rig.desk().tap(Key::CONSOLE);
        rig.run_for(500);
        rig.operate(&format!("set {cvar} repeat 9000 cover"));

        let picture = rig.desk().picture();

        let is_red = |row| picture[(16, row)].0 == [255, 0, 0];
        assert!(is_red(23) && !is_red(2), "{:?}", [2, 23].map(|row| picture[(16, row)]));
        rig.operate(&format!("unset {cvar}"));
        rig.desk().tap(Key::CONSOLE);
    });
}
