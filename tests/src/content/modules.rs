//! The same exhibits through both front ends, and OpenArena's own cgame marking a wall.

use harena_client::Key;
use harena_vm::host::Phase;
use image::RgbImage;

use super::gallery::{self, BLACK, GREY, LIGHT, MAGENTA, WHITE};
use super::studio::{SIZE, colors};
use crate::desk::Desk;
use crate::effects::room;
use crate::home::{self, Home};
use crate::legacy::{c_mod, openarena};
use crate::{mods, pictures};

fn play(home: Home, cgame: Vec<u8>, arguments: &str) -> Desk {
    let home = home.with("mod/vm/cgame.wasm", cgame);
    let arguments = format!("+set fs_game mod +set con_notifytime 0 {arguments}");
    let mut desk = Desk::start_with(home::runtime(), SIZE, home, &arguments);
    desk.wait_for(Phase::Playing);
    desk.run_for(200);
    desk
}

fn visit(cgame: Vec<u8>) -> Desk {
    play(gallery::home("mod"), cgame, "+set r_overBrightBits 0 +set r_mapOverBrightBits 0 +devmap live")
}

fn exhibit(desk: &mut Desk, exhibits: &[&str]) -> RgbImage {
    desk.operate(&["nothing"].iter().chain(exhibits).map(|it| format!("exhibit {it}\n")).collect::<String>());
    desk.picture()
}

fn loudness(desk: &mut Desk) -> f32 {
    let mut block = [[0.0; 2]; 551];
    let frame = |_| {
        desk.run_for(25);
        desk.speakers.mix(&mut block);
        block.as_flattened().iter().map(|sample| sample * sample).sum::<f32>()
    };
    (0..40).map(frame).sum()
}

/// What both kinds of cgame are asked for alike.
fn tour(desk: &mut Desk) {
    let scene = ["mark gallery/mark 64 32 24 8", "model models/joints 48 0 -16 1", "view"];
    let places = [(32, 24), (48, 24), (64, 62), (80, 48), (112, 24)];
    assert_eq!(colors(&exhibit(desk, &scene), places), [MAGENTA, LIGHT[1][0], WHITE, WHITE, GREY]);
    assert_eq!(colors(&exhibit(desk, &["remap gallery/mesh gallery/mark", "view"]), [(112, 24)]), [MAGENTA]);

    exhibit(desk, &["film idlogo 64 48 64 48"]);
    assert!(loudness(desk) > 0.01);
    let part = |picture: &RgbImage, x, y| {
        pictures::colors(&image::imageops::crop_imm(picture, x, y, 64, 48).to_image())
    };
    let picture = desk.picture();
    assert!(part(&picture, 64, 48) > 20 && part(&picture, 0, 0) == 1);

    let heard = ["music music/OA01.ogg", "silence"].map(|order| {
        exhibit(desk, &[order]);
        loudness(desk);
        loudness(desk) > 1e-6
    });
    assert_eq!(heard, [true, false], "{}", desk.console());
}

#[test]
fn an_old_cgame_has_decals_skeletons_fonts_films_and_music() {
    let mut desk = visit(c_mod("c-gallery", "cgame"));
    tour(&mut desk);

    let picture = exhibit(&mut desk, &["text fonts/a.otf 64 0 64 L", "text any 16 64 80 A"]);
    assert_eq!(
        colors(&picture, [(4, 20), (12, 20), (28, 60), (70, 76)]),
        [WHITE, BLACK, WHITE, gallery::RED]
    );
    exhibit(&mut desk, &["text fonts/lost.ttf 20 0 0 L", "remap gallery/mesh lost"]);
    let console = desk.console();
    assert!(
        console.contains("fonts/lost.ttf: no such font") && console.contains("lost: not found, so it"),
        "{console}"
    );
}

#[test]
fn a_component_has_them_too_and_can_catch_the_keys() {
    let mut desk = visit(mods::component("gallery_cgame"));
    tour(&mut desk);

    // Kerning draws the second letter eight pixels closer.
    let picture = exhibit(&mut desk, &["text fonts/a.ttf 64 0 8 L^2M"]);
    assert_eq!(
        colors(&picture, [(12, 20), (44, 20), (52, 20), (60, 20)]),
        [WHITE, BLACK, gallery::GREEN, BLACK]
    );

    desk.operate("bind w +forward; exhibit keys");
    desk.tap(Key::named("w").unwrap());
    desk.tap(Key::ESCAPE);
    let console = desk.console();
    assert!(
        console.contains("w runs +forward: true true\nw runs +forward: false false\nreleased\n"),
        "{console}"
    );
}

#[test]
fn openarenas_cgame_leaves_a_scorch_where_a_shot_meets_the_ground() {
    // Without knockback the player stays over the mark.
    let quiet = "+set cg_draw2D 0 +set cg_drawGun 0 +set cg_brassTime 0 +set cg_shadows 0 +set g_knockback 0";
    let mut desk = play(room::home(""), openarena("cgame"), &format!("{quiet} +devmap room"));
    desk.operate("god; give all");
    desk.run_for(1000);
    desk.operate("weapon 5; +lookdown");
    desk.run_for(1000);
    desk.operate("-lookdown; +attack");
    desk.run_for(100);
    desk.operate("-attack");
    desk.run_for(4000);

    let scorched = desk.picture();
    desk.operate("cg_marks 0");
    let clean = desk.picture();
    // Nothing else in the view is changing.
    assert!(pictures::difference(&clean, &desk.picture()) < 0.001);

    let light = |picture: &RgbImage| picture.as_raw().iter().map(|&it| f32::from(it)).sum::<f32>();
    assert!(light(&scorched) < 0.95 * light(&clean), "{} {}", light(&scorched), light(&clean));
}
