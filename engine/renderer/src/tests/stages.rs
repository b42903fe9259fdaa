//! The shader language, shown on quads.

use super::*;
use crate::material::Usage;

const BACKDROP: [u8; 3] = [100, 60, 200];

fn studio(script: &str) -> Studio {
    let stripes = files::image(&[[255, 0, 0, 255], [0, 0, 255, 0]]);
    Studio::new(script, &[("stripes.tga", stripes), ("haze.tga", files::image(&[[160, 80, 40, 64]]))])
}

#[test]
fn a_frame_starts_black_and_quads_land_on_their_pixels_in_order() {
    let mut studio = studio("");
    studio.fill(WHITE);
    studio.renderer.end_frame(0, Output::Present).unwrap();
    let rect = |x, width| Rect { position: Vec2::new(x, 4.0), size: Vec2::new(width, 8.0) };
    let red = Quad { rect: rect(4.0, 8.0), ..quad(Some(studio.shader("red"))) };
    let mirrored = Quad { rect: rect(16.0, -8.0), color: [0, 0, 255, 128], ..quad(None) };
    studio.renderer.draw_quads(&[red, mirrored]).unwrap();
    let shot = studio.shoot();
    shot.shows((3, 4), BLACK).shows((4, 4), RED).shows((4, 12), BLACK);
    shot.shows((8, 11), [127, 0, 128]).shows((15, 4), [0, 0, 128]).shows((16, 4), BLACK);
}

#[test]
fn every_pair_of_blends_gives_what_one_after_the_other_would() {
    type Rule = fn(Vec3, f32, Vec3) -> Vec3;
    let blends: [(&str, Rule); 9] = [
        ("gl_one gl_zero", |color, _, _| color),
        ("add", |color, _, screen| color + screen),
        ("filter", |color, _, screen| color * screen),
        ("blend", |color, alpha, screen| screen.lerp(color, alpha)),
        ("gl_src_alpha gl_one", |color, alpha, screen| color * alpha + screen),
        ("gl_zero gl_one_minus_src_color", |color, _, screen| screen * (1.0 - color)),
        ("gl_dst_color gl_src_color", |color, _, screen| 2.0 * color * screen),
        ("gl_dst_color gl_src_alpha", |color, alpha, screen| screen * (color + alpha)),
        ("gl_one_minus_dst_color gl_one", |color, _, screen| color * (1.0 - screen) + screen),
    ];
    let pairs = || blends.iter().flat_map(|first| blends.iter().map(move |second| [first, second]));
    let definition = |[(a, _), (b, _)]: [&(&str, Rule); 2]| {
        format!("\"{a} {b}\" {{ {{ map haze blendFunc {a} }} {{ map haze blendFunc {b} }} }}\n")
    };
    let mut studio = studio(&pairs().map(definition).collect::<String>());
    let (color, alpha) = (Vec3::new(160.0, 80.0, 40.0) / 255.0, 64.0 / 255.0);
    let backdrop = [40, 60, 200];
    for pair in pairs() {
        let start = Vec3::from(backdrop.map(f32::from)) / 255.0;
        let expected = pair.iter().fold(start, |screen, (_, rule)| rule(color, alpha, screen).min(Vec3::ONE));
        studio.fill(backdrop);
        studio.cover(&format!("{} {}", pair[0].0, pair[1].0));
        studio.shoot().shows(MIDDLE, (expected * 255.0).to_array().map(|channel| channel.round() as u8));
    }
}

#[test]
fn stages_share_a_pass_where_blending_allows() {
    let cases = [
        ("{ map red } { map red blendFunc add } { map red blendFunc filter } { map red blendFunc blend }", 1),
        ("{ map red blendFunc add } { map red blendFunc blend }", 1),
        ("{ map red blendFunc add } { map red blendFunc filter }", 2),
        ("{ map red alphaFunc GE128 } { map red blendFunc filter depthFunc equal }", 1),
        ("{ map red alphaFunc GE128 } { map red blendFunc filter }", 2),
    ];
    let mut studio =
        studio(&cases.map(|(stages, _)| format!("\"{stages}\" {{ {stages} }}\n")).concat().to_lowercase());
    let assets = studio.renderer.assets.edit();
    for (stages, passes) in cases {
        let id = assets.materials.load_one(stages, Usage::Model, &mut assets.outbox).unwrap();
        assert_eq!(assets.materials[id].passes.len(), passes, "{stages}");
    }
}

#[test]
fn alpha_tests_cut_holes_that_later_stages_can_follow() {
    let mut studio = studio(
        "grate { { map stripes alphaFunc GE128 } { map green blendFunc add depthFunc equal } }
         inverse { { map stripes alphaFunc LT128 } }
         inlay { { map green } { map stripes alphaFunc GT0 } }",
    );
    for (name, left, right) in
        [("grate", [255, 255, 0], BACKDROP), ("inverse", BACKDROP, BLUE), ("inlay", RED, GREEN)]
    {
        studio.fill(BACKDROP);
        studio.cover(name);
        studio.shoot().shows((8, 16), left).shows((24, 16), right);
    }
}

#[test]
fn shaders_animate_smoothly_however_late_it_is() {
    let mut studio = studio(
        "scroll { { map stripes tcMod scroll 0.5 0 } }
         turn { { map stripes tcMod rotate 180 } }
         flip { { animMap 2 red green blue } }
         pulse { { map red rgbGen wave sawtooth 0 1 0 1 } }
         stop { clampTime 0.5 { map red rgbGen wave sawtooth 0 1 0 1 } }",
    );
    let late = 1_800_000_000;
    for (name, time, expected) in [
        ("scroll", 0, RED),
        ("scroll", late + 1000, BLUE),
        ("turn", 1000, BLUE),
        ("flip", 499, RED),
        ("flip", 500, GREEN),
        ("flip", -700, RED),
        ("pulse", late + 250, [64, 0, 0]),
        ("stop", 900, [128, 0, 0]),
    ] {
        studio.cover(name);
        studio.shoot_at(time).shows((8, 16), expected);
    }
}

#[test]
fn texture_changes_apply_in_order_and_a_clamped_image_does_not_repeat() {
    let mut studio = studio(
        "repeat { { map stripes\n tcMod transform 1 0 0 1 0.5 0\n tcMod scale 2 1 } }
         clamp { { clampMap stripes\n tcMod scale 2 1 } }",
    );
    studio.cover("repeat");
    studio.shoot().shows((4, 16), RED).shows((12, 16), BLUE).shows((20, 16), RED);
    studio.cover("clamp");
    studio.shoot().shows((4, 16), RED).shows((12, 16), BLUE).shows((20, 16), BLUE);
}

#[test]
fn a_frame_may_have_any_size_and_any_number_of_quads() {
    let mut studio = studio("");
    studio.renderer.resize(UVec2::new(67, 0));
    let dot = Quad { rect: Rect { position: Vec2::ZERO, size: Vec2::ONE }, ..quad(None) };
    studio.renderer.draw_quads(&vec![dot; 1 << 16]).unwrap();
    studio.fill(RED);
    let shot = studio.shoot();
    assert_eq!(shot.0.size(), UVec2::new(67, 1));
    shot.shows((0, 0), WHITE).shows((1, 0), BLACK);
}
