//! Every installed map, and damaged content.

use harena_vm::host::Phase;

use crate::desk::Desk;
use crate::home::{self, Home};
use crate::{mods, pictures};

/// Plays every other map, so that two tests share the work.
fn play_every_other_map(first: usize) {
    let maps = home::installed_maps();
    assert!(maps.len() >= 85, "only {} maps are installed", maps.len());
    let mut desk = Desk::start(
        Home::default(),
        "+set cg_draw2D 0 +set cg_drawGun 0 +set con_notifytime 0 +set r_picmip 2",
    );
    for map in maps.iter().skip(first).step_by(2) {
        desk.operate(&format!("disconnect; map {map}; addbot sarge"));
        desk.wait_for(Phase::Playing);
        desk.run_for(1000);

        let colors = pictures::colors(&desk.picture());
        assert!(colors > 200, "{map} is drawn in {colors} colours");
        assert!(desk.engine.client.player().is_some_and(|player| player.command_time > 1000), "{map}");
        assert!(!desk.console().contains("ERROR"), "{}", desk.console());
    }
}

#[test]
fn the_even_maps_load_on_the_server_and_draw_in_the_client() {
    play_every_other_map(0);
}

#[test]
fn the_odd_maps_load_on_the_server_and_draw_in_the_client() {
    play_every_other_map(1);
}

/// A home whose menu prints the errors that it is asked to show.
fn with_talking_menu() -> Home {
    Home::default().with("baseoa/vm/ui.wasm", mods::component("unruly_ui"))
}

#[test]
fn a_missing_map_is_named_in_the_menu() {
    let desk = Desk::start(with_talking_menu(), "+map nowhere");

    assert!(
        desk.console().contains("the menu shows: maps/nowhere.bsp: there is no such map"),
        "{}",
        desk.console()
    );
}

#[test]
fn a_slip_in_a_maps_name_costs_no_match_but_a_damaged_map_returns_to_the_menu() {
    let map = home::installed().read("maps/oa_dm1.bsp").unwrap();
    let mut desk =
        Desk::start(with_talking_menu().with("baseoa/maps/torn.bsp", &map[..map.len() / 2]), "+map oa_dm1");
    desk.wait_for(Phase::Playing);

    desk.operate("map oa_dm");
    assert_eq!(desk.engine.client.phase(), Phase::Playing);

    desk.operate("map torn");
    assert_eq!(desk.engine.client.phase(), Phase::Disconnected);
    assert!(desk.console().contains("the menu shows: maps/torn.bsp: "), "{}", desk.console());
}

#[test]
fn a_damaged_pak_is_named_in_the_menu_and_the_rest_still_play() {
    let mut desk = Desk::start(with_talking_menu().with("baseoa/torn.pk3", "PK\x03\x04 and no more"), "");

    let console = desk.console();
    assert!(
        console.lines().any(|line| line.starts_with("the menu shows: ") && line.contains("torn.pk3")),
        "{console}"
    );
    desk.operate("map oa_dm1");
    desk.wait_for(Phase::Playing);
}

#[test]
fn another_player_model_stands_in_even_for_the_default_one() {
    let portrait = |home: Home, model: &str| {
        let view = "+set cg_thirdPerson 1 +set cg_draw2D 0 +set con_notifytime 0";
        let mut desk =
            Desk::start(home, &format!("{view} +set model {model} +set headmodel {model} +map oa_dm1"));
        desk.run_for(2000);
        desk.picture()
    };

    let stand_in = portrait(Home::default().with("baseoa/models/players/sarge/upper.md3", "junk"), "sarge");

    assert_eq!(pictures::difference(&stand_in, &portrait(Home::default(), "major")), 0.0);
}

#[test]
fn a_model_that_a_map_names_and_nobody_has_is_named() {
    let mut map = home::installed().read("maps/oa_dm1.bsp").unwrap();
    let door = map.windows(23).position(|text| text == b"\"classname\" \"func_door\"").unwrap();
    let entities = u32::from_le_bytes(map[8..12].try_into().unwrap()) as usize;
    let length = u32::from_le_bytes(map[12..16].try_into().unwrap()) as usize;
    let text =
        [&map[entities..door], b"\"model2\" \"models/lost.md3\"\n", &map[door..entities + length]].concat();
    let lump = [map.len(), text.len()].map(|number| (number as u32).to_le_bytes()).concat();
    map.splice(8..16, lump);
    map.extend(text);

    let mut desk = Desk::start(Home::default().with("baseoa/maps/ornate.bsp", map), "+map ornate");
    desk.wait_for(Phase::Playing);

    let console = desk.console();
    let warnings: Vec<_> = console.lines().filter(|line| line.starts_with("WARNING")).collect();
    assert_eq!(warnings, ["WARNING: models/lost.md3: not found"]);
}

#[test]
fn a_damaged_model_image_or_sound_is_named_and_the_match_goes_on_without_it() {
    let files =
        ["models/weapons2/machinegun/machinegun.md3", "gfx/2d/bigchars.tga", "sound/weapons/change.wav"];
    let home =
        files.iter().fold(Home::default(), |home, file| home.with(&format!("baseoa/{file}"), "IDP3 junk"));
    let mut desk = Desk::start(home, "+map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);

    let console = desk.console();
    for file in files {
        assert!(
            console.lines().any(|line| line.starts_with("WARNING") && line.contains(file)),
            "{file}:\n{console}"
        );
    }
    assert!(pictures::colors(&desk.picture()) > 200);
}
