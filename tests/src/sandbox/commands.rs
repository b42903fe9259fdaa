//! Which commands a module may run, and with whose rights.

use harena_client::Key;
use harena_console::ModuleKind;

use super::rig::{ALL, CGAMES, CLIENTS, GAMES, Rig, SECRET, UIS, each};

/// It leaves a mark, so that a test can tell a denial from text that never ran.
const THEFT: &str = "set rconPassword stolen; set tried 1";

#[track_caller]
fn theft_has_failed(rig: &mut Rig) {
    rig.run_for(200);
    assert_eq!(["tried", "rconPassword", "sv_dlURL"].map(|name| rig.cvar(name)), ["1", SECRET, ""]);
    rig.operate("set tried 0");
}

#[test]
fn rule_17_a_modules_text_keeps_its_rights_whoever_runs_it() {
    each(&ALL, |rig| {
        rig.allows(&format!("set nextmap \"{THEFT}\""));
        // A module could not even read a script that sets the password.
        rig.allows("write script.txt \"set sv_dlURL stolen; set tried 1\"");
        rig.allows("register saved echo 1");
        rig.allows(&format!("set saved \"{THEFT}\""));
        for text in [THEFT, "wait 3; vstr nextmap", "exec script.txt", "set inner vstr nextmap; vstr inner"] {
            rig.ask(&format!("run \"{text}\""));
            theft_has_failed(rig);
        }
        for text in ["vstr nextmap", "exec script.txt", "set outer vstr nextmap; wait; vstr outer"] {
            rig.operate(text);
            theft_has_failed(rig);
        }

        rig.save_and_load("saved");
        rig.operate("set saved echo; exec saved; vstr saved");
        theft_has_failed(rig);
        rig.operate("set nextmap \"\"");
    });
}

#[test]
fn rule_17_a_key_runs_with_the_rights_of_whoever_bound_it() {
    each(&CLIENTS, |rig| {
        rig.operate(&format!("set deed \"{THEFT}\""));
        rig.ask(&format!("run \"bind F7 %22{THEFT}%22\""));
        rig.operate("writeconfig binds; unbind F7; exec binds");
        if rig.puppet.1 == ModuleKind::Ui {
            rig.operate("map room");
            rig.run_for(300);
        }

        rig.desk().tap(Key::named("F7").unwrap());

        theft_has_failed(rig);
    });
}

#[test]
fn rule_17_a_game_may_call_on_the_operators_own_text() {
    for puppet in GAMES {
        let mut rig = Rig::start(puppet);
        rig.ask("run quit");
        assert!(!rig.common().quit_requested());

        rig.operate("set nextmap quit");
        rig.ask("run \"vstr nextmap\"");

        assert!(rig.common().quit_requested());
    }
}

#[test]
fn rule_18_a_module_may_not_use_rcon_change_the_policy_or_write_the_engines_files() {
    each(&ALL, |rig| {
        rig.put("mod.toml", "[permissions]\ncvars = [\"rconPassword\"]\n");
        let mut commands =
            vec!["rcon status", "writeconfig taken", "condump taken", "net_restart", "flushbans"];
        if rig.puppet.1 != ModuleKind::Ui {
            commands.extend(["permit", "quit", "connect 127.0.0.1:1", "demo taken"]);
        }
        for command in commands {
            let denial =
                format!("the {} module may not run {}", rig.puppet.1, command.split(' ').next().unwrap());
            let said = rig.tell(&format!("run \"{}\"", command.to_uppercase()))
                + &rig.tell(&format!("now \"{command}\""));
            assert!(said.contains(&format!("WARNING: {denial}")), "{said}");
        }
        assert!(rig.find("taken").is_empty() && rig.find("policy").is_empty() && rig.is_running());
    });
}

#[test]
fn rule_18_what_old_mods_run_still_works() {
    let works = |rig: &mut Rig, command: &str, sign: &str| {
        let said = rig.tell(&format!("run \"{command}\"")) + &rig.run_for(1000);
        assert!(said.contains(sign) && !said.contains("may not"), "{command}: {said}");
    };
    each(&GAMES, |rig| {
        works(rig, "map room", "Running vm/");
        works(rig, "map_restart 0", "Running vm/");
        works(rig, "set next echo onward; vstr next; addbot sarge", "onward");
        for command in ["kick ana", "clientkick 0"] {
            works(rig, command, "ana was kicked");
            rig.restart();
        }
    });
    each(&CGAMES, |rig| {
        // One that restarts the video as it starts would do so for ever, and is not obeyed.
        rig.run_for(600);
        works(rig, "vid_restart", "Running vm/");
        works(rig, "play sound/misc/menu1.wav; +button2; -button2; cmd say hello; echo through", "through");
        rig.operate("killserver");
        assert!(rig.text("games.log").contains("hello"));
    });
    for puppet in UIS {
        let mut rig = Rig::start(puppet);
        works(&mut rig, "bind x +attack; bind x", "+attack");
        works(&mut rig, "demo absent", "absent");
        works(&mut rig, "ping 127.0.0.1:1; connect 127.0.0.1:1; disconnect; echo through", "through");
        rig.tell("run quit");
        assert!(rig.common().quit_requested());
    }
}

#[test]
fn rule_19_the_engines_commands_cannot_be_taken_over() {
    each(&[GAMES[0], CGAMES[0], CGAMES[1], UIS[0]], |rig| {
        let listing = rig.operate("cmdlist");
        for name in ["echo", "MAP", "vminfo"] {
            rig.ask(&format!("add {name}"));
            if rig.puppet == CGAMES[1] {
                rig.ask(&format!("trap 72 @0:{name}"));
            }
        }
        assert_eq!(rig.operate("cmdlist"), listing);
        assert_eq!(rig.operate("echo mine"), "mine\n");

        rig.allows("add puppet_own");
        assert!(rig.operate("cmdlist").contains("puppet_own"));
        rig.restart();
        assert_eq!(rig.operate("cmdlist"), listing);
    });
}

#[test]
fn rule_20_a_command_that_unloads_a_module_waits_for_it_to_return() {
    each(&ALL, |rig| {
        let commands: &[_] = match rig.puppet.1 {
            ModuleKind::Game => &["map room", "map_restart 0", "killserver"],
            ModuleKind::Cgame => &["vid_restart", "snd_restart", "map room", "disconnect"],
            ModuleKind::Ui => &["vid_restart", "snd_restart"],
        };
        for command in commands {
            rig.run_for(600);
            rig.operate(&format!("set {}_at_shutdown print farewell%0A", rig.puppet.1));

            let said = rig.tell(&format!("now \"{command}\"")) + &rig.run_for(200);

            let [returned, ended] = ["answer yes", "farewell"].map(|mark| said.find(mark));
            assert!(returned.is_some() && returned < ended && !said.contains("ERROR"), "{command}: {said}");
        }
    });
}

#[test]
fn rule_21_a_players_words_never_become_a_second_command() {
    each(&GAMES, |rig| {
        for separator in [";", "\n", "\r"] {
            let (arena, ana) = rig.arena();
            arena.command(ana, &format!("callvote \"room{separator}set injected 1\""));
            rig.run_for(200);

            assert!(rig.cvar("vote").starts_with("room") && rig.cvar("injected").is_empty(), "{separator:?}");
            rig.operate("unset vote");
        }
    });
}

#[test]
fn rule_22_no_wait_or_loop_holds_up_the_console() {
    each(&ALL, |rig| {
        let said = rig.tell("run \"wait -1; echo after\"");
        assert!(said.contains("after\n"), "{said}");

        for text in ["vstr loop", "vstr loop; vstr loop", "exec loop.txt"] {
            rig.allows(&format!("set loop \"{text}\""));
            rig.allows("write loop.txt \"exec loop.txt\"");
            let said = rig.tell("run \"vstr loop\"");
            assert!(said.contains("stopped after calling itself"), "{text}: {said:.2000}");
        }

        rig.allows("run \"wait 2000000000\"");
        assert_eq!(rig.operate("echo heard"), "heard\n");
        rig.faults("crash", "");
    });
}
