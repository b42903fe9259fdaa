//! What old cgames and uis rely on in their traps, and what they must not get away with.

use std::sync::LazyLock;

use glam::Vec2;
use harena_client::{Input, Key};
use harena_vm::host::Phase;

use super::c_mod;
use crate::desk::{Desk, FRAME};
use crate::home::Home;

fn start(arguments: &str) -> Desk {
    static MODULES: LazyLock<[Vec<u8>; 2]> =
        LazyLock::new(|| ["cgame", "ui"].map(|name| c_mod("c-client", name)));
    let home = Home::default().with("mod/vm/cgame.wasm", &MODULES[0]).with("mod/vm/ui.wasm", &MODULES[1]);
    Desk::start(home, &format!("+set fs_game mod {arguments}"))
}

fn play() -> Desk {
    let mut desk = start("+map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(200);
    desk
}

/// Returns what was printed during `action`.
fn watch(desk: &mut Desk, action: impl FnOnce(&mut Desk)) -> String {
    let before = desk.console().len();
    action(desk);
    desk.console().split_off(before)
}

fn ask(desk: &mut Desk, command: &str) -> String {
    watch(desk, |desk| desk.operate(command))
}

#[test]
fn a_cgame_that_breaks_a_contract_ends_the_match_and_the_trap_is_named() {
    let mut desk = play();
    for (arguments, cause) in [
        ("112", "trap 112, which does not exist"),
        ("20 9999", "inline model 9999 is out of range"),
        ("25 out out out 0 0 -7 1", "-7 is not the handle of a shape"),
        ("26 out out out 0 0 0 1 -4 out", "trace placed (trap 26): 12 bytes at"),
        ("28 0 1024 0 0", "entity 1024 is out of range"),
        ("31 -1 out out 0", "entity -1 is negative"),
        ("41 nans", "is not a kind of entity"),
        ("44 2000000000", "draw scene (trap 44): "),
        ("49 -100", "11332 bytes at"),
        ("50 -100", "20100 bytes at"),
        ("55 2000000000 out", "has not been made yet"),
        ("86 out -1", "-1 bytes at"),
    ] {
        let said = ask(&mut desk, &format!("cgame_trap {arguments}"));
        assert!(said.contains(cause), "{arguments}: {said}");
        assert_eq!(desk.engine.client.phase(), Phase::Disconnected);
        desk.operate("map oa_dm1");
        desk.wait_for(Phase::Playing);
    }
}

#[test]
fn a_ui_that_breaks_a_contract_gives_way_to_the_stock_one() {
    let mut desk = start("");
    for (arguments, cause) in [
        ("30", "trap 30, which does not exist"),
        ("12 3 text", "3 is not a time to run a command"),
        ("18 2000000000", "register model (trap 18): "),
        ("29 -8 0 0 0 0 tag", "48 bytes at"),
        ("34 119 out -1", "-1 bytes at"),
        ("42 out -1", "empty text (trap 42): -1 bytes at"),
        ("44 -100", "3084 bytes at"),
        ("53 -100 8", "empty text (trap 53): 8 bytes at"),
        ("66 0 0 out 2000000000", "outside its"),
    ] {
        let said = ask(&mut desk, &format!("ui_trap {arguments}"));
        assert!(said.contains(cause), "{arguments}: {said}");
        assert!(ask(&mut desk, "ui_trap 2").contains("Unknown command"));
        desk.operate("vid_restart");
    }
}

#[test]
fn stray_handles_and_floats_that_are_not_numbers_are_passed_over() {
    let mut desk = play();
    let registered = ask(&mut desk, "cgame_trap 39 white; cgame_trap 39 nowhere");
    assert_eq!(registered.matches("answer 0 ").count(), 1);
    let white = registered.split_whitespace().nth(1).unwrap();
    for arguments in [
        "29 9999 0",
        "28 nans -5 0 0",
        "31 3 nans nans 9999",
        "32 3 nans",
        "33 0 nans nans 0",
        "41 out",
        "42 WHITE 3 nans",
        "87 WHITE -1 out -1",
        "43 nans -1 0 0 0",
        "44 nans",
        "44 out",
        "45 nans",
        "46 -1 -1 -1 -1 0 0 0 0 WHITE",
        "46 0 0 0x42000000 0x42000000 0 0 0 0 -9",
        "47 9999 out out",
        "52 2000000000 out",
        "53 -2000000000",
        "55 -2147483647 out",
        "60 -1",
        "73 nans out out out",
    ] {
        let arguments = arguments.replace("WHITE", white);
        assert_eq!(ask(&mut desk, &format!("cgame_trap {arguments}")), "answer 0 ''\n", "{arguments}");
    }
    for shape in ["0", "0x7fffffff", "0x7ffffffe"] {
        let said = ask(&mut desk, "cgame_trap 22 nans nans; cgame_trap 88 nans nans")
            + &ask(&mut desk, &format!("cgame_trap 84 out out out 0 0 {shape} -1 nans nans"))
            + &ask(&mut desk, &format!("cgame_trap 24 nans {shape} nans nans"));
        assert_eq!(said.matches("answer").count(), 4, "{said}");
    }
    desk.picture();
    assert!(
        ask(&mut desk, &format!("cgame_trap 87 {white} 2000000000 out 2000000000")).contains("outside its")
    );
}

#[test]
fn a_cgame_reads_the_maps_entities_binds_and_light() {
    let mut desk = play();
    assert_eq!(ask(&mut desk, "cgame_trap 86 out 64"), "answer 1 '{'\n");
    assert_eq!(ask(&mut desk, "cgame_trap 63 +FORWARD; cgame_trap 63 none"), "answer 119 ''\nanswer -1 ''\n");
    assert!(ask(&mut desk, "cgame_trap 73 out out out out").starts_with("answer 1 "));
}

#[test]
fn updating_the_screen_draws_once_before_the_trap_returns() {
    let mut desk = play();
    for command in ["cgame_trap 17", "ui_trap 28"] {
        assert_eq!(ask(&mut desk, command), "drawn\nanswer 0 ''\n");
    }
}

#[test]
fn a_cgame_catches_keys_and_the_mouse_until_escape() {
    let mut desk = play();
    desk.operate("bind x \"echo bound\"; cgame_trap 62 8");

    let said = watch(&mut desk, |desk| {
        desk.input(Input::Motion(Vec2::new(3.0, -2.0)));
        [Key::named("x").unwrap(), Key::ESCAPE, Key::named("x").unwrap()]
            .into_iter()
            .for_each(|key| desk.tap(key));
    });

    assert_eq!(said, "mouse 3 -2\nkey 120\nreleased\nbound\n");
}

#[test]
fn a_cgame_that_restarts_the_video_as_it_starts_is_not_obeyed() {
    let mut desk = start("+set test_at_start vid_restart +map oa_dm1");
    desk.run_for(1000);
    assert_eq!(desk.console().matches("Running vm/cgame.wasm").count(), 1);

    let said = ask(&mut desk, "cgame_trap 14 vid_restart");
    assert!(said.starts_with("answer 0 ''\n") && said.contains("Running vm/cgame.wasm"), "{said}");
}

#[test]
fn a_key_that_a_menu_binds_has_only_the_menus_rights() {
    let mut desk = play();
    desk.operate("ui_trap 35 120 \"writeconfig taken\"");
    assert_eq!(ask(&mut desk, "ui_trap 34 120 out 64"), "answer 0 'writeconfig taken'\n");

    let said = watch(&mut desk, |desk| desk.tap(Key::named("x").unwrap()));

    assert!(said.contains("writeconfig") && !desk.home.path("mod/taken.cfg").exists(), "{said}");
}

#[test]
fn a_menu_finds_any_cd_key_valid_and_no_servers() {
    let mut desk = start("");
    assert_eq!(ask(&mut desk, "ui_trap 81 key 0; ui_trap 65 0"), "answer 1 ''\nanswer 0 ''\n");
}

#[test]
fn a_menu_changes_the_mod_by_restarting_the_video() {
    let mut desk = start("");
    desk.operate("ui_trap 3 fs_game other; ui_trap 12 2 vid_restart");
    desk.run_for(FRAME);

    assert_eq!(desk.engine.common.vfs.roots().game.as_deref(), Some("other"));
}

#[test]
fn only_versions_4_and_6_of_the_uis_interface_are_accepted() {
    for (version, accepted) in [(4, true), (5, false), (6, true)] {
        let mut desk = start(&format!("+set test_version {version}"));
        assert_eq!(ask(&mut desk, "ui_trap 81").contains("answer 1"), accepted, "{}", desk.console());
        assert_eq!(desk.console().contains("not 4 or 6"), !accepted);
    }
}

#[test]
fn a_cgame_and_a_ui_read_scripts_through_the_precompiler() {
    let mut desk = play();
    let put = |file: &str, text: &str| {
        std::fs::create_dir_all(desk.home.path("mod/ui")).unwrap();
        std::fs::write(desk.home.path("mod").join(file), text).unwrap();
    };
    put("ui/hud.menu", "#include \"ui/sizes.h\"\r\nrect WIDE\r\nMINE \"one \" \"text\"\r\n#if\r\nlost");
    put("ui/sizes.h", "#define WIDE 640");

    for (command, first) in [("cgame_trap", 64), ("ui_trap", 57)] {
        let [define, open, close, read, place] = [0, 1, 2, 3, 4].map(|offset| first + offset);
        let mut call = |trap: i32, arguments: &str| ask(&mut desk, &format!("{command} {trap} {arguments}"));
        assert_eq!(call(open, "ui/none.menu"), "answer 0 ''\n");
        assert_eq!(call(define, &format!("\"MINE {command}\"")), "answer 1 ''\n");
        assert_eq!(call(open, "ui/hud.menu"), "answer 1 ''\n");

        for text in ["rect", "640", command, "one text"] {
            assert_eq!(call(read, "1 token"), format!("answer 1 '{text}'\n"));
        }
        assert_eq!(call(place, "1 out nans"), "answer 1 'ui/hud.menu'\n");
        let said = call(read, "1 token");
        assert!(said.contains("WARNING: ui/hud.menu: line 4: ") && said.ends_with("answer 0 ''\n"), "{said}");
        assert_eq!([call(close, "1"), call(close, "1")], ["answer 1 ''\n", "answer 0 ''\n"]);
    }
}
