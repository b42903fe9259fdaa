//! What the stock cgame shows in the world, and plays.

mod players;
pub(crate) mod room;

use std::fs;
use std::path::Path;

use harena_vm::host::Phase;
use image::RgbImage;

use crate::desk::{Desk, FRAME};
use crate::home::{self, Home};
use crate::pictures::difference;

/// A player who has every weapon and takes no harm, with nothing drawn over the view.
fn enter(home: Home, arguments: &str) -> Desk {
    let bare = "+set cg_draw2D 0 +set cg_drawGun 0 +set con_notifytime 0 +set r_picmip 2";
    let mut desk = Desk::start(home, &format!("{bare} {arguments} +devmap room"));
    desk.wait_for(Phase::Playing);
    desk.operate("god; give all");
    desk.run_for(1000);
    desk
}

fn shoot(desk: &mut Desk, weapon: i32) {
    desk.operate(&format!("weapon {weapon}"));
    desk.run_for(500);
    desk.operate("+attack");
    desk.operate("-attack");
}

/// A teleport pushes, so the player ends some 70 units further on.
fn go_to(desk: &mut Desk, place: &str) {
    desk.operate(&format!("setviewpos {place}"));
    desk.run_for(1000);
}

/// How many pixels differ at all.
fn changed(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

/// The loudest that the speakers get while `milliseconds` pass.
fn loudness(desk: &mut Desk, milliseconds: i32) -> f32 {
    let (mut frames, mut peak) = ([[0.0_f32; 2]; 552], 0.0_f32);
    for _ in 0..milliseconds / FRAME {
        desk.run_for(FRAME);
        desk.speakers.mix(&mut frames);
        peak = frames.as_flattened().iter().fold(peak, |peak, value| value.abs().max(peak));
    }
    peak
}

fn assert_nothing_is_missing(desk: &Desk) {
    let console = desk.console();
    assert!(!console.contains("not found") && !console.contains("ERROR"), "{console}");
}

#[test]
fn a_rocket_is_heard_explodes_and_leaves_a_scorch_that_fades() {
    let mut desk = enter(room::home(""), "");
    loudness(&mut desk, 4000);
    assert_eq!(loudness(&mut desk, 100), 0.0);
    let clean = desk.picture();

    shoot(&mut desk, 5);
    assert!(loudness(&mut desk, 400) > 0.05);
    assert!(difference(&clean, &desk.picture()) > 0.02);

    desk.run_for(2500);
    assert!(changed(&clean, &desk.picture()) > 200);
    desk.operate("cg_marks 0");
    assert_eq!(changed(&clean, &desk.picture()), 0);
    desk.operate("cg_marks 1");
    desk.run_for(8000);
    assert_eq!(changed(&clean, &desk.picture()), 0);
}

#[test]
fn every_weapon_shows_with_and_without_the_optional_effects() {
    let mut desk = enter(room::home(""), "");
    let clean = desk.picture();
    for weapon in (2..=9).chain(11..=13) {
        shoot(&mut desk, weapon);
        desk.run_for(100);
        assert!(changed(&clean, &desk.picture()) > 10, "weapon {weapon}");
        desk.operate("map_restart 0");
        desk.run_for(600);
        desk.operate("god; give all");
        desk.run_for(100);
    }
    desk.operate("cg_oldRocket 0; cg_oldPlasma 0; cg_leiEnhancement 1; cg_leiSuperGoreyAwesome 1");
    for weapon in [2, 3, 8, 5] {
        shoot(&mut desk, weapon);
        desk.run_for(1200);
    }
    desk.operate("kill");
    desk.run_for(1500);
    assert_nothing_is_missing(&desk);
}

#[test]
fn a_player_casts_each_kind_of_shadow_and_shows_in_a_mirror() {
    let mut desk = enter(room::home(""), "+set cg_thirdPerson 1");
    desk.operate("cg_noPlayerAnims 1; cg_thirdPersonRange 120; cg_shadows 0");
    let shadowless = desk.picture();
    assert_eq!(changed(&shadowless, &desk.picture()), 0);
    for kind in 1..=3 {
        desk.operate(&format!("cg_shadows {kind}"));
        assert!(changed(&shadowless, &desk.picture()) > 20, "cg_shadows {kind}");
    }

    desk.operate("cg_thirdPerson 0; cg_shadows 0");
    go_to(&mut desk, "256 300 25 90");
    let mirrored = desk.picture();
    desk.operate("model major; headmodel major");
    desk.run_for(1200);
    assert!(changed(&mirrored, &desk.picture()) > 100);
}

#[test]
fn a_foreseen_slug_shows_before_the_server_has_it_and_only_once() {
    let slugs = |delag: i32| {
        let mut desk =
            enter(room::home(""), &format!("+set g_delagHitscan 1 +set cg_delag {delag} +set cg_shadows 0"));
        desk.operate("weapon 7");
        desk.run_for(500);
        desk.operate("cg_debugEvents 1; vmtrace cgame project-decal; +attack");
        desk.run_for(500);
        let console = desk.take_console();
        let (marks, report) =
            (console.matches("project-decal(").count(), console.find("event 53").expect(&console));
        (marks, console.find("project-decal(").is_some_and(|mark| mark < report))
    };
    assert_eq!([16, 2].map(slugs), [(1, true), (1, false)]);
}

#[test]
fn points_a_sphere_and_a_kamikaze_are_seen() {
    let prize = r#"
        { "classname" "item_armor_shard" "origin" "256 0 24" "target" "prize" "wait" "-1" }
        { "classname" "target_score" "origin" "400 0 20" "targetname" "prize" "count" "25" }"#;
    let mut desk = enter(room::home(prize), "+set com_blood 0 +set cg_shadows 0");
    let with_points = desk.picture();
    desk.run_for(4000);
    assert!(changed(&with_points, &desk.picture()) > 5);

    desk.operate("cg_thirdPerson 1");
    let before = desk.picture();
    for holdable in ["Invulnerability", "Kamikaze"] {
        desk.operate(&format!("give {holdable}"));
        desk.run_for(100);
        desk.operate("+button2");
        desk.operate("-button2");
        desk.run_for(700);
        assert!(difference(&before, &desk.picture()) > 0.1, "{holdable}");
        desk.operate("map_restart 0");
        desk.run_for(1500);
    }
    assert_nothing_is_missing(&desk);
}

#[test]
fn a_forced_model_hides_another_which_then_waits_to_be_loaded() {
    let mut desk = enter(room::home(""), "+set cg_forceModel 1 +set bot_pause 1");
    go_to(&mut desk, "0 0 25 0");
    desk.operate("addbot major 1");
    desk.run_for(2000);
    desk.operate("record visit");
    desk.run_for(1500);
    desk.operate("stoprecord; demo visit");
    desk.wait_for(Phase::Playing);

    desk.operate("vmtrace cgame register-model; cg_forceModel 0");
    desk.run_for(200);
    assert!(!desk.take_console().contains("players/major"));
    desk.operate("loaddeferred");
    assert!(desk.take_console().contains("players/major/lower.md3"));
}

#[test]
fn the_hud_loads_nothing_once_the_match_is_shown() {
    let mut desk = enter(room::home(""), "+set cg_drawCrosshair 5");
    desk.operate("vmtrace cgame register-shader register-model; cg_draw2D 1");
    desk.run_for(300);
    desk.operate("cg_drawCrosshair 6");
    desk.run_for(100);
    let console = desk.console();
    assert!(console.contains("crosshairg") && !console.contains("crosshairf"), "{console}");
    assert!(!console.contains("armor"), "{console}");
}

#[test]
fn the_shell_of_a_maps_powerup_is_loaded_before_anybody_wears_it() {
    let mut desk = enter(room::home(r#"{ "classname" "item_quad" "origin" "0 0 24" }"#), "");
    desk.operate("vmtrace cgame register-shader; give quad damage; give battle suit");
    desk.run_for(300);
    let console = desk.console();
    assert!(console.contains("powerups/battleSuit") && !console.contains("powerups/quad"), "{console}");
}

#[test]
fn a_test_model_stands_steps_through_its_frames_and_goes() {
    let mut desk = enter(room::home(""), "");
    let clean = desk.picture();
    desk.operate("testmodel models/players/sarge/upper.md3");
    let first = desk.picture();
    desk.operate(&"nextframe; ".repeat(20));
    assert!(changed(&clean, &first) > 100 && changed(&first, &desk.picture()) > 100);

    desk.operate("testmodel models/none.md3");
    assert_eq!(changed(&clean, &desk.picture()), 0);
    assert!(desk.console().contains("models/none.md3: no such model"));
}

/// OpenArena's data lacks these. They are drawn if a mod brings them.
const OPTIONAL: [&str; 4] = [
    "models/powerups/trailtest.md3",
    "models/powerups/regen.md3",
    "models/flag2/flagpole.md3",
    "models/flag2/flagflap3.md3",
];

#[test]
fn every_model_and_sound_that_the_cgame_names_is_installed() {
    fn sources(folder: &Path) -> String {
        let read =
            |path: &Path| if path.is_dir() { sources(path) } else { fs::read_to_string(path).unwrap() };
        let without_tests = |text: String| text.split("#[cfg(test)]").next().unwrap().to_owned();
        fs::read_dir(folder).unwrap().map(|entry| without_tests(read(&entry.unwrap().path()))).collect()
    }
    let (code, files) =
        (sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../modules/cgame/src")), home::installed());
    let is_file = |text: &&str| {
        let named = |folder, extension| text.starts_with(folder) && text.ends_with(extension);
        (named("sound/", ".wav") || named("models/", ".md3")) && !text.contains('{')
    };
    let names: Vec<_> = code.split('"').filter(is_file).collect();
    assert!(names.len() > 150, "{}", names.len());

    let missing: Vec<_> =
        names.iter().filter(|name| !OPTIONAL.contains(name) && files.read(name).is_err()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
