//! The example mods, played through the whole engine. Their own tests have their rules.

mod openarena;

use harena_module_build::wrap;
use harena_vm::host::Phase;
use image::RgbImage;

use crate::desk::Desk;
use crate::home::Home;
use crate::stage::Stage;

/// A home with the example `name` as a mod of that name.
fn home_with(name: &str, modules: &[&str]) -> Home {
    let built = crate::mods::build(&format!("../sdk/examples/{name}"));
    modules.iter().fold(Home::default(), |home, module| {
        let file = if *module == "game" { "qagame" } else { module };
        let component = wrap(&built.join(format!("{name}-{module}.wasm"))).unwrap();
        home.with(&format!("{name}/vm/{file}.wasm"), component)
    })
}

/// How many pixels have the green of the seeker's trail and brackets.
fn green(picture: &RgbImage) -> usize {
    let is_green = |[red, green, blue]: [u8; 3]| green > 60 && red < green / 2 && blue < green - 20;
    picture.pixels().filter(|pixel| is_green(pixel.0)).count()
}

#[test]
fn the_seeker_shows_its_lock_and_its_trail_and_is_named_in_the_obituary() {
    // The bot has one place to appear, and cannot leave it.
    let stage = Stage::for_people().entity("info_player_deathmatch", "origin=600 100 24, nohumans=1");
    let home = home_with("homing", &["game", "cgame"]).with("baseoa/maps/stage.bsp", stage.to_bytes());
    let settings = "+set fs_game homing +set g_speed 0 +set con_notifytime 0 +set cg_drawGun 0";
    let mut desk = Desk::start(home, &format!("{settings} +devmap stage"));
    desk.wait_for(Phase::Playing);
    desk.run_for(500);
    desk.operate("god; notarget; setviewpos -112 0 24 0");
    desk.run_for(2000);
    let alone = green(&desk.picture());

    desk.operate("addbot sarge 1");
    desk.run_for(1000);
    let locked = green(&desk.picture());
    desk.operate("cg_draw2D 0; +attack");
    desk.run_for(700);
    let in_flight = green(&desk.picture());
    desk.run_for(6000);

    assert!(locked > alone + 40 && in_flight > 40, "{alone} {locked} {in_flight}");
    let console = desk.console();
    assert!(console.contains("'s seeker.") && !console.contains("not found"), "{console}");
}
