//! A server's mod: fetched, run in the sandbox, and gone without a trace in the player's own game.

use std::fs;

use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;

use super::{SERVER, Wire};
use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;
use crate::packing::pak;
use crate::{mods, pictures};

const CGAME: Rights = Rights::Module(ModuleKind::Cgame);
/// What the mod's cgame fills the screen with.
const GREEN: [u8; 3] = [0, 255, 0];

/// A server whose folder `game` has a pak with this cgame, and a player who has settings of their own.
fn offering(game: &str, cgame: &[u8]) -> Wire {
    let files =
        [("vm/cgame.wasm", cgame), ("default.cfg", b"unbindall; bind m mod_menu; seta mod_default 1")];
    let home = Home::default().with(&format!("{game}/zz.pk3"), pak(&files));
    let arguments =
        format!("+set sv_pure 1 +set sv_allowDownload 1 +set sv_dlRate 0 +set fs_game {game} +map oa_dm1");
    let mut wire = Wire::new(Arena::start(home, &arguments), Home::default(), "");
    wire.operate("name Ana; bind x \"echo mine\"; seta own 1; set unsaved 2");
    wire
}

/// Every saved cvar and bind.
fn settings(desk: &mut Desk) -> String {
    desk.operate("writeconfig now");
    fs::read_to_string(desk.engine.common.vfs.writable_dir().join("now.cfg")).unwrap()
}

#[test]
fn a_mod_is_fetched_and_run_and_what_it_sets_stays_with_it() {
    for game in ["green", "baseoa"] {
        let mut wire = offering(game, &mods::component("unruly_cgame"));
        let own = settings(&mut wire.desk);
        let own_file = fs::read(wire.desk.home.path("baseoa/q3config.cfg")).unwrap();

        wire.join();
        assert_eq!(wire.desk.picture()[(9, 9)].0, GREEN, "{}", wire.consoles());
        assert!(settings(&mut wire.desk).contains("bind x \"echo mine\"") && wire.desk.cvar("name") == "Ana");
        assert!(wire.desk.engine.common.vfs.writable_dir().starts_with(wire.desk.home.path("downloads")));

        let common = &mut wire.desk.engine.common;
        common.queue(
            "name Mod; seta own 3; seta planted 4; setu unsaved 5; bind x quit; unbind w; screenshot",
            CGAME,
        );
        common.queue("wait 20; seta late 6; bind y late", CGAME);
        wire.run_for(100);
        // This is all that a kill would leave.
        assert_eq!(fs::read(wire.desk.home.path("baseoa/q3config.cfg")).unwrap(), own_file);
        assert_eq!(fs::read_dir(wire.desk.home.path("baseoa/screenshots")).unwrap().count(), 0);
        assert!(!wire.desk.home.path("green").exists());

        wire.operate("disconnect");
        wire.run_for(5000);
        assert_eq!(settings(&mut wire.desk), own);
        assert_eq!(
            ["unsaved", "planted", "late", "fs_game"].map(|name| wire.desk.cvar(name)),
            ["2", "", "", ""]
        );

        wire.join();
        assert_eq!(["name", "planted", "mod_default"].map(|name| wire.desk.cvar(name)), ["Mod", "4", "1"]);

        let mut desk = Desk::start(wire.desk.quit(), "+set r_picmip 4 +map oa_dm1");
        desk.wait_for(Phase::Playing);
        assert!(desk.cvar("name") == "Ana" && !desk.console().contains("cgame.wasm"), "{}", desk.console());
    }
}

#[test]
fn an_installed_mod_is_entered_and_left_with_the_server() {
    let content = pak(&[("osp.txt", b"x")]);
    let server = Arena::start(Home::default().with("osp/a.pk3", &content), "+set fs_game osp +map oa_dm1");
    let home = Home::default()
        .with("osp/a.pk3", &content)
        .with("osp/autoexec.cfg", format!("name Pro; connect {SERVER}"));
    let mut wire = Wire::new(server, home, "");

    wire.join();
    assert_eq!(["fs_game", "name"].map(|name| wire.desk.cvar(name)), ["osp", "Pro"]);
    assert_eq!(wire.desk.engine.common.vfs.writable_dir(), wire.desk.home.path("osp"));

    wire.operate("disconnect");
    assert_eq!(["fs_game", "name"].map(|name| wire.desk.cvar(name)), ["", "Player"]);
}

#[test]
fn a_server_cannot_name_a_folder_that_is_no_games() {
    let mut wire = Wire::new(Arena::start(Home::default(), "+map oa_dm1"), Home::default(), "");
    for name in ["../outside", "downloads", "policy.toml"] {
        wire.arena.host.common.cvars.force("fs_game", name, Rights::Operator).unwrap();
        wire.run_for(5000);
        assert!(
            wire.fail_to_join().contains("is not a name that a mod's folder may have"),
            "{}",
            wire.consoles()
        );
    }
}

#[test]
fn a_mod_that_cannot_run_or_be_had_gives_the_reason_in_the_players_own_menu() {
    let cgame = mods::component("unruly_cgame");
    for (cgame, file, contents, cause) in [
        (&cgame[..100], "baseoa/autoexec.cfg", "", "cannot be loaded"),
        (&cgame, "policy.toml", "pinned_only = true", "the policy does not pin"),
        (&cgame, "baseoa/autoexec.cfg", "set cgame_at_frame panic", "a planted panic"),
        (
            &cgame,
            "baseoa/autoexec.cfg",
            "cl_allowDownload 0",
            "uses green/zz.pk3, and cl_allowDownload forbids",
        ),
    ] {
        let mut wire = Wire::new(offering("green", cgame).arena, Home::default().with(file, contents), "");
        let menu = wire.desk.picture();

        wire.fail_to_join();
        wire.run_for(100);

        assert!(wire.desk.console().contains(cause), "{}", wire.consoles());
        assert!(
            wire.desk.cvar("fs_game").is_empty() && pictures::difference(&menu, &wire.desk.picture()) > 0.02
        );
    }
}

#[test]
fn a_demo_of_a_downloaded_mod_lies_with_the_players_own_and_plays_in_that_mod() {
    let mut wire = offering("green", &mods::component("unruly_cgame"));
    wire.join();
    wire.operate("record green");
    wire.run_for(2000);
    wire.operate("disconnect");
    assert!(wire.desk.home.path("baseoa/demos/green.dm_71").exists());

    wire.operate("demo green");
    wire.wait_for(Phase::Playing);
    assert_eq!(wire.desk.picture()[(9, 9)].0, GREEN);
    wire.wait_for(Phase::Disconnected);
    assert!(wire.desk.engine.common.vfs.places().all(|place| !place.is_download));
}

#[test]
fn the_players_guards_and_password_go_into_a_servers_mod_and_come_back() {
    let mut wire = offering("green", &mods::component("unruly_cgame"));
    let guards =
        |wire: &Wire| ["cl_allowDownload", "cl_downloadLimit"].map(|name| wire.desk.cvar(name).to_owned());
    wire.join();
    wire.operate("seta saved 1; disconnect; cl_allowDownload 0; cl_downloadLimit 7");
    wire.run_for(5000);
    wire.join();
    assert_eq!(guards(&wire), ["0", "7"]);

    wire.arena.operate("set g_password sesame");
    wire.run_for(5000);
    wire.operate("cl_downloadLimit 3; set password sesame; reconnect");
    wire.wait_for(Phase::Playing);
    wire.desk.engine.common.queue("set password planted", CGAME);
    wire.run_for(100);
    wire.operate("disconnect");
    assert_eq!(guards(&wire), ["0", "3"]);
    assert_eq!(wire.desk.cvar("password"), "sesame");
}

#[test]
fn a_servers_mod_cannot_change_the_players_own_game() {
    let mut wire = offering("green", &mods::component("unruly_cgame"));
    fs::create_dir(wire.desk.home.path("other")).unwrap();
    wire.join();
    wire.desk.engine.common.queue("game_restart other", Rights::Module(ModuleKind::Ui));
    wire.run_for(200);
    assert_eq!((wire.phase(), wire.desk.cvar("fs_game")), (Phase::Disconnected, ""));
}

#[test]
fn no_servers_mod_starts_while_the_downloads_are_over_their_limit() {
    let server = Arena::start(Home::default().with("fresh/a.txt", ""), "+set fs_game fresh +map oa_dm1");
    let home = Home::default().with("downloads/old/saved/big.dat", vec![0; 2 << 20]);
    let mut wire = Wire::new(server, home, "+set cl_downloadFolderLimit 1");
    assert!(wire.fail_to_join().contains("over its limit of 1 MiB"), "{}", wire.consoles());
    assert!(!wire.desk.home.path("downloads/fresh").exists());
}

#[test]
fn a_servers_mod_learns_nothing_of_the_players_games_and_its_video_trial_ends_with_it() {
    let mut wire = offering("green", &mods::component("unruly_cgame"));
    wire.join();
    let common = &mut wire.desk.engine.common;
    assert!(common.installed_mods().is_empty() && common.foreign_configs().is_empty());

    let text = "r_gamma 2; net_guests 2; permit baseoa; vid_try r_gamma 3";
    common.queue(text, Rights::Module(ModuleKind::Ui));
    wire.run_for(100);
    assert!(wire.desk.cvar("r_gamma") == "3" && wire.desk.engine.client.question().is_none());

    wire.operate("disconnect; vid_revert");
    assert_eq!([wire.desk.cvar("r_gamma"), wire.desk.cvar("net_guests")], ["1", "1"]);
}
