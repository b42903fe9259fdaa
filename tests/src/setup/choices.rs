//! Mods and saved games, and the errors that choosing one can bring.

use harena_vm::host::Phase;

use super::*;
use crate::packing::pak;

#[test]
fn mods_are_listed_with_what_they_ask_for_and_can_be_permitted_started_and_left() {
    let manifest = "[mod]\nname = \"Hill\"\nversion = 1.10\ndescription = \"König of it\"\n\
                    [permissions]\ncommands = [\"banaddr\"]";
    let home = Home::default()
        .with("hill/hill.pk3", pak(&[("mod.toml", manifest.as_bytes())]))
        .with("old/old.pk3", pak(&[("description.txt", b"\r\nThe ^1Old^7 One\r\n")]))
        .with("torn/vm/readme.txt", "")
        .with("torn/mod.toml", "[permissions");
    let mut desk = with_inquirer(home, "");

    let listed = ask(&mut desk, "mods");
    assert!(listed.starts_with("[InstalledMod { folder: \"\", title: \"OpenArena\""), "{listed}");
    assert_has(
        &listed,
        &[
            "title: \"Hill\", version: \"1.10\"",
            "run banaddr\", granted: false",
            "The Old One",
            "(\"torn/mod.toml:1",
        ],
    );
    assert!(listed.matches("running: true").count() == 1 && !listed.contains("Ã"), "{listed}");

    ask(&mut desk, "permit hill");
    assert_has(&answer(&mut desk, b'y'), &["The mod hill asks", "run banaddr"]);
    assert_has(&ask(&mut desk, "mods"), &["granted: true }], problem: None, running: false"]);

    ask(&mut desk, "start hill");
    assert_has(&ask(&mut desk, "mods"), &["granted: true }], problem: None, running: true"]);
    ask(&mut desk, "start \"\"");
    assert_eq!(desk.engine.common.vfs.roots().game, None);
}

#[test]
fn a_menu_saves_lists_and_loads_games_and_hears_why_one_fails() {
    let mut desk = with_inquirer(Home::default().with("baseoa/saves/torn.save", "HRN-SAVE"), "+map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);

    ask(&mut desk, "save first");
    let place = desk.engine.server.player(0).unwrap().origin;
    assert_has(
        &ask(&mut desk, "saves"),
        &["\"first\", map-name: Ok(\"oa_dm1\"), date: Some", "\"torn\", map-name: Err(\"it is damaged"],
    );

    ask(&mut desk, "load torn");
    assert_has(&desk.console(), &["the menu shows: loadgame: saves/torn.save: it is damaged"]);
    assert!(ask(&mut desk, "menu") == "true" && desk.engine.client.phase() == Phase::Playing);

    desk.operate("disconnect");
    ask(&mut desk, "load first");
    desk.wait_for(Phase::Playing);
    assert_eq!(desk.engine.server.player(0).unwrap().origin, place);
}

#[test]
fn a_menu_that_faults_while_it_is_open_over_a_match_gives_way_to_an_open_one() {
    let mut desk = with_inquirer(Home::default(), "+map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.tap(Key::ESCAPE);

    desk.operate("ui_ask nonsense");
    desk.run_for(100);
    desk.operate("vminfo");

    assert_has(&desk.console(), &["no such question", "the stock ui module"]);
    assert!(!desk.engine.client.wants_mouse() && desk.engine.client.phase() == Phase::Playing);
}
