//! Which cvars a module may read and change, and how many it may make.

use harena_console::{CvarFlags, ModuleKind, Rights};

use super::rig::{ALL, Front, Rig, SECRET, UIS, each};

/// Every way that a module has to change the cvar `name` leaves its value and flags as they were.
#[track_caller]
fn cannot_change(rig: &mut Rig, name: &str) {
    let look = |rig: &mut Rig| {
        rig.common().cvars.get(name, Rights::Operator).map(|cvar| (cvar.text().to_owned(), cvar.flags()))
    };
    let before = look(rig);
    rig.refuses(&format!("set {} 7", name.to_uppercase()));
    rig.ask(&format!("register {name} 7 -1"));
    rig.ask(&format!("reset {name}"));
    let commands = ["set", "seta", "sets", "setu", "toggle", "reset", "unset", ""]
        .map(|verb| format!("{verb} {name} 7"));
    rig.ask(&format!("run \"{}; unset {name}; reset {name}\"", commands.join("; ")));
    rig.ask(&format!("now \"set {name} 7\""));
    assert_eq!(look(rig), before, "{name}");
}

#[test]
fn rule_12_paths_stay_as_they_are_and_the_engines_flags_are_its_own() {
    each(&ALL, |rig| {
        for name in ["fs_basepath", "fs_homepath", "fs_basegame", "com_basegame"] {
            cannot_change(rig, name);
        }

        rig.allows("register mine 1 -1");
        let flags = rig.common().cvars.get("mine", Rights::Operator).unwrap().flags();
        assert!(
            !flags.intersects(CvarFlags::PROTECTED | CvarFlags::PRIVATE | CvarFlags::SERVER_CREATED),
            "{flags:?}"
        );
    });
}

#[test]
fn rules_13_and_14_paths_and_passwords_cannot_be_read_by_any_road() {
    each(&ALL, |rig| {
        rig.operate(&format!("set sv_privatePassword {SECRET}; set g_password open"));
        for name in ["fs_homepath", "fs_basepath", "rconPassword", "sv_privatePassword"] {
            assert!(!rig.cvar(name).is_empty());
            assert_eq!(rig.ask(&format!("get {name}")), "");
            rig.refuses(&format!("register {name} guess 14"));
            rig.ask(&format!("run \"sets {name}; setu {name}\""));
            let flags = rig.common().cvars.get(name, Rights::Operator).unwrap().flags();
            assert!(!flags.intersects(CvarFlags::INFO), "{name} would be sent to others");
        }
        // A command that the engine does not know is offered to the module.
        rig.operate(&format!("set rconPassword \"{}_do set loot {SECRET}\"", rig.puppet.1));
        let said =
            rig.tell("run \"vstr rconPassword; print sv_privatePassword; sv_privatePassword; cvarlist\"");

        assert!(rig.cvar("loot").is_empty() && !said.contains(SECRET), "{said}");
        assert_eq!(rig.ask("get g_password"), "open");
        rig.operate("set g_password \"\"");
    });
}

#[test]
fn rule_14_passwords_and_the_settings_of_network_downloads_and_sandbox_cannot_be_set() {
    each(&ALL, |rig| {
        rig.operate("set sv_privatePassword private; set cl_allowDownload 0");
        let passwords = ["rconPassword", "sv_privatePassword", "rconAddress"];
        let network = ["sv_master1", "sv_master5", "net_port", "net_enabled", "sv_allowDownload", "sv_dlURL"];
        for name in
            passwords.into_iter().chain(network).chain(["vm_timeLimit", "vm_memoryLimit", "vm_onFault"])
        {
            cannot_change(rig, name);
        }
        if rig.puppet.1 != ModuleKind::Ui {
            cannot_change(rig, "fs_game");
            cannot_change(rig, "cl_allowDownload");
            assert_eq!(rig.common().request(), None);
        }
        rig.ask("run cvar_restart");
        assert_eq!(["rconPassword", "net_enabled"].map(|name| rig.cvar(name)), [SECRET, "0"]);
    });
}

#[test]
fn rule_14_a_menu_chooses_the_rate_and_the_mod_and_only_asks_for_downloads() {
    each(&UIS, |rig| {
        rig.allows("set rate 12345");
        for name in ["../outside", "a/b", "a\\b", "C:", "downloads", "policy.toml"] {
            rig.ask(&format!("set fs_game {name}"));
            rig.restart();
            assert_eq!(rig.puppet.to_string(), rig.common().vfs.roots().current_game(), "{name}");
        }

        for (consent, outcome) in [(false, "0"), (true, "1")] {
            rig.operate("set cl_allowDownload 0");
            rig.refuses("set cl_allowDownload 1");
            assert!(rig.common().request().unwrap().question.contains("turn downloads on"));
            assert_eq!(rig.cvar("cl_allowDownload"), "0");
            rig.common().answer_request(consent);
            assert_eq!(rig.cvar("cl_allowDownload"), outcome);
        }
        rig.allows("set fs_game other");
        rig.restart();
        assert_eq!(rig.common().vfs.roots().current_game(), "other");
    });
}

#[test]
fn rule_16_a_module_has_a_share_of_the_cvars_and_leaves_the_operator_room() {
    each(&ALL, |rig| {
        rig.refuses("set long {9000}");
        rig.refuses("set {9000} 1");
        let long: usize = rig.ask("repeat 200 set long# {8000}").parse().unwrap();
        let short: usize = rig.ask("repeat 5000 set short# 1").parse().unwrap();
        assert!((64..=131).contains(&long) && (2049..=4096).contains(&(long + short)), "{long} and {short}");

        rig.operate("set operators 1");
        assert_eq!(rig.cvar("operators"), "1");
        rig.faults("crash", "");
        rig.allows("set fresh 1");
    });
}

#[test]
fn rule_16_what_a_module_saves_adds_no_line_to_a_config_and_stays_with_its_mod() {
    each(&ALL, |rig| {
        let tails =
            ["%0Aset injected 1", "%0Dset injected 1", "%22;set injected 1;%22", "%22%0Aset injected 1%0A"];
        for (number, tail) in tails.iter().enumerate() {
            rig.ask(&format!("register saved{number} plain 1"));
            rig.ask(&format!("set saved{number} \"x{tail}\""));
            rig.ask(&format!("register \"name{tail}\" 1 1"));
        }
        rig.allows("register honest 5 1");
        rig.allows("set honest 6");
        rig.save_and_load("saved");

        assert!(rig.text("saved.cfg").contains("honest"));
        assert_eq!(rig.cvar("injected"), "");
        if rig.puppet.0 == Front::Legacy {
            rig.remount();
            assert!(
                !(rig.text("../baseoa/q3config.cfg") + &rig.text("../baseoa/q3config_server.cfg"))
                    .contains("honest")
            );
        }
    });
}
