//! What a mod asks for in its manifest, what the policy grants, and pins.

use std::fs;

use harena_common::digest;
use harena_console::ModuleKind;

use super::rig::{ALL, Front, GAMES, SECRET, UIS, each};
use super::wasm;

const MANIFEST: &str = "[permissions]\ncvars = [\"rconPassword\"]\n";

#[test]
fn a_denial_is_logged_once_with_the_line_that_would_grant_it_and_that_line_does() {
    each(&ALL, |rig| {
        rig.put("server.cfg", "set g_motd hello\n");
        let command = match rig.puppet.1 {
            ModuleKind::Game => ("run \"banaddr 10.9.9.9\"", "commands = [\"banaddr\"]"),
            _ => ("run \"writeconfig granted\"", "commands = [\"writeconfig\"]"),
        };
        for (order, line) in [
            ("set sv_dlRate 5", "cvars = [\"sv_dlrate\"]"),
            command,
            ("read server.cfg", "read = [\"server.cfg\"]"),
            ("write records.cfg text", "write = [\"records.cfg\"]"),
        ] {
            let said = rig.tell(order) + &rig.tell(order);

            let remedy = format!("To allow it, put {line} under [mods.{}] in ", rig.puppet);
            assert_eq!(said.matches(&remedy).count(), 1, "{said}");
            assert!(rig.puppet.0 == Front::Legacy || said.contains("::Denied("), "{said}");

            rig.grant(line);
            rig.allows(order);
        }
        assert!(rig.path("granted.cfg").exists() || rig.operate("listbans").contains("10.9.9.9"));
        assert_eq!(rig.text("records.cfg"), "text");

        // Each grant stood alone, and none reaches what no policy can allow.
        rig.grant("write = [\"*\"]");
        for order in [
            "read server.cfg",
            "set sv_dlRate 6",
            "write autoexec.cfg quit",
            "write a.pk3 text",
            "write ../a.txt text",
        ] {
            rig.refuses(order);
        }
    });
}

#[test]
fn memory_and_time_can_be_granted() {
    each(&GAMES, |rig| {
        rig.grant("memory = 32");
        assert!(rig.faults("hoard", "memory limit of 32 MiB").contains("To allow it, put memory = 64"));
        rig.grant("memory = 300\ntime = 40");
        rig.faults("spin", "time limit of 40ms");
        rig.grant("memory = 300");
        rig.faults("hoard", "memory limit of 300 MiB");
    });
}

#[test]
fn a_manifest_only_asks_and_the_operators_permit_grants() {
    each(&ALL, |rig| {
        rig.put("mod.toml", MANIFEST);
        let said = rig.restart();
        assert!(said.contains("this mod asks to use the cvar rconpassword"), "{said}");
        assert_eq!(rig.ask("get rconPassword"), "");

        rig.operate("permit");
        rig.restart();

        assert_eq!(rig.ask("get rconPassword"), SECRET);
        assert!(rig.text("../policy.toml").contains(&format!("[mods.{}]", rig.puppet)));
        rig.refuses("set sv_privatePassword mine");
    });
}

#[test]
fn a_menu_gets_a_permission_only_when_the_player_agrees() {
    each(&UIS, |rig| {
        rig.put("mod.toml", MANIFEST);
        for (consent, seen) in [(false, ""), (true, SECRET)] {
            rig.ask("run permit");
            assert!(rig.common().request().unwrap().question.contains("use the cvar rconpassword"));

            rig.common().answer_request(consent);
            rig.restart();

            assert_eq!(rig.ask("get rconPassword"), seen);
        }
    });
}

#[test]
fn a_pinned_mod_runs_only_as_those_very_bytes() {
    each(&ALL, |rig| {
        let (puppet, file) = (rig.puppet, rig.puppet.file());
        rig.grant(&format!("sha256 = [\"{}\"]", digest(puppet.bytes())));
        assert!(rig.is_running());
        rig.rejects(&file, &wasm::padded(puppet, 1), "the policy does not pin this file");

        for (policy, cause) in
            [("pinned_only = true", "does not pin"), ("[mods", "until the policy is mended")]
        {
            rig.put("../policy.toml", policy);
            rig.rejects(&file, puppet.bytes(), cause);
        }
        if puppet.1 == ModuleKind::Game {
            rig.operate("fs_game \"\"; map room");
            assert!(rig.arena().0.host.server.is_running(), "the stock game needs no policy");
        }
        fs::remove_file(rig.path("../policy.toml")).unwrap();
    });
}
