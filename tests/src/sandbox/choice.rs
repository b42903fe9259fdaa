//! Mods written with the SDK: which module runs, and what follows when it changes or fails.

use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;

use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::{self, Home};
use crate::packing::pak;
use crate::{mods, pictures};

const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn home_with(file: &str, module: &str) -> Home {
    Home::default().with(&format!("mod/vm/{file}.wasm"), mods::component(module))
}

fn last_error(console: &str) -> &str {
    console
        .lines()
        .rfind(|line| line.starts_with("ERROR: "))
        .unwrap_or_else(|| panic!("no error in:\n{console}"))
}

#[test]
fn a_game_in_a_mods_pak_replaces_the_stock_one() {
    let home =
        Home::default().with("mod/float.pk3", pak(&[("VM/QAGame.wasm", &mods::component("unruly_game"))]));
    let mut arena = Arena::start(home, "+set fs_game mod +map oa_dm1");
    let [ana] = arena.join(["ana"]);

    let state = arena[ana].state();
    assert!(state.command_time > 0 && state.origin.z == state.command_time as f32);
    assert!(arena.console().contains("Running vm/qagame.wasm in "), "{}", arena.console());
}

#[test]
fn a_game_that_faults_as_it_ends_does_not_stop_the_next_map() {
    let home = home_with("qagame", "unruly_game");
    let arena = Arena::start(home, "+set fs_game mod +set game_at_shutdown panic +map oa_dm1 +map oa_dm4");

    assert!(last_error(&arena.console()).contains("a planted panic"));
    assert!(arena.host.server.is_running() && arena.cvar("mapname") == "oa_dm4");

    let mut desk = Desk::start(
        arena.home,
        "+set fs_game mod +set game_at_shutdown panic +map oa_dm1 +wait 9 +map oa_dm4",
    );
    desk.run_for(1000);
    assert!(last_error(&desk.console()).contains("a planted panic"));
    assert_eq!(desk.engine.client.phase(), Phase::Playing);
}

#[test]
fn a_name_that_a_game_chose_never_runs_with_the_operators_rights() {
    let map = home::installed().read("maps/oa_dm1.bsp").unwrap();
    let mut arena = Arena::start(Home::default().with("baseoa/maps/quit.bsp", map), "");

    arena.host.common.queue("map quit; vstr mapname", Rights::Module(ModuleKind::Game));
    arena.run_for(100);

    assert!(arena.cvar("mapname") == "quit" && !arena.host.common.quit_requested());
}

#[test]
fn a_game_that_restarts_as_it_starts_does_not_hold_up_the_console() {
    let arguments = "+set fs_game mod +set game_at_init relapse +map oa_dm1";
    let mut arena = Arena::start(home_with("qagame", "unruly_game"), arguments);

    arena.operate("echo heard");
    arena.run_for(100);

    assert!(arena.console().contains("heard\n") && arena.console().matches("Running").count() < 50);
}

#[test]
fn a_change_of_mod_ends_the_old_game_in_its_own_folder_and_runs_the_new_configs_first() {
    let home = Home::default().with("mod/autoexec.cfg", "set g_log mod.log");
    let mut arena = Arena::start(home, "+map oa_dm1");

    arena.operate("fs_game mod; map oa_dm4; killserver");

    let log = |file| std::fs::read_to_string(arena.home.path(file)).unwrap();
    assert!(log("baseoa/games.log").contains("ShutdownGame") && log("mod/mod.log").contains("oa_dm4"));
}

#[test]
fn a_file_that_is_no_game_module_is_named_with_the_cause() {
    let game = mods::component("unruly_game");
    let core = std::fs::read(mods::core_module("unruly_game")).unwrap();
    for (file, bytes, cause) in [
        ("qagame.wasm", &b""[..], "neither WebAssembly nor QVM"),
        ("qagame.wasm", &game[..game.len() / 2], "cannot be loaded"),
        ("qagame.wasm", &core, "core module"),
        ("qagame.wasm", &mods::component("unruly_ui"), "it is a ui module, not a game"),
        ("qagame.qvm", b"\x44\x14\x72\x12", "header"),
    ] {
        let arena = Arena::start(Home::default().with(&format!("baseoa/vm/{file}"), bytes), "+map oa_dm1");

        let console = arena.console();
        assert!(last_error(&console).contains(file) && last_error(&console).contains(cause), "{console}");
        assert!(!arena.host.server.is_running());
    }
}

#[test]
fn a_cgame_that_goes_wrong_returns_to_the_menu_with_the_reason() {
    let home = home_with("cgame", "unruly_cgame").with("mod/vm/ui.wasm", mods::component("unruly_ui"));
    let mut desk = Desk::start(home, "+set fs_game mod +map oa_dm1");
    desk.wait_for(Phase::Playing);
    assert_eq!(desk.picture()[(9, 9)].0, GREEN);

    desk.operate("set cgame_at_frame panic");

    assert_eq!(desk.picture()[(9, 9)].0, BLUE);
    let console = desk.console();
    let shown = console.lines().rfind(|line| line.starts_with("the menu shows: ")).unwrap();
    assert!(shown.contains("vm/cgame.wasm") && shown.contains("a planted panic"), "{shown}");
    assert!(!desk.engine.server.is_running());
}

#[test]
fn a_game_fault_in_a_local_match_is_shown_in_the_menu() {
    let home = home_with("qagame", "unruly_game").with("mod/vm/ui.wasm", mods::component("unruly_ui"));
    let mut desk = Desk::start(
        home.with("mod/vm/cgame.wasm", mods::component("unruly_cgame")),
        "+set fs_game mod +map oa_dm1",
    );
    desk.wait_for(Phase::Playing);

    desk.operate("misbehave panic");

    assert_eq!(desk.engine.client.phase(), Phase::Disconnected);
    assert!(desk.console().contains("the menu shows: vm/qagame.wasm in "), "{}", desk.console());
}

#[test]
fn game_restart_changes_to_a_mod_and_back() {
    let mut desk = Desk::start(home_with("ui", "unruly_ui"), "+map oa_dm1");
    desk.wait_for(Phase::Playing);

    desk.operate("game_restart mod");
    assert_eq!(desk.picture()[(9, 9)].0, BLUE);
    assert!(!desk.home.path("mod/games.log").exists());

    desk.operate("game_restart");
    assert!(pictures::colors(&desk.picture()) > 50);
}
