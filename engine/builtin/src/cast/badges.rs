//! The small pictures of the HUD and the menus: medals, crosshairs, digits and signs.

use glam::{Vec2, Vec3, Vec4, vec2};

use super::emblems::{self, coin, wreath};
use super::font;
use super::items::icon;
use super::mesh::{ball, block, card, group, ring, slab};
use super::palette::Paint::*;
use super::palette::Palette;
use crate::Files;
use crate::paint::{Canvas, rgb, shape};

const DIGITS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "minus"];

/// Each is a distance from its lines, for a place that is folded into the quarter where x and y are positive.
const CROSSHAIRS: [fn(Vec2) -> f32; 10] = [
    |at| ticks(at, 0.0, 0.26),
    |at| hoop(at, 0.26).min(dot(at)),
    |at| hoop(at, 0.2).min(ticks(at, 0.2, 0.38)),
    |at| dot(at) - 0.02,
    |at| shape::segment(at, vec2(0.26, 0.0), vec2(0.0, 0.26)).min(dot(at)),
    |at| ticks(at, 0.12, 0.3),
    |at| shape::segment(at, Vec2::splat(0.1), Vec2::splat(0.24)),
    |at| hoop(at, 0.3).max(0.12 - at.x).min(dot(at)),
    |at| ticks(at, 0.2, 0.38).min(dot(at)),
    |at| hoop(at, 0.14),
];

pub(super) fn add(files: &mut Files) {
    let medals = [
        ("impressive", Teal, emblems::bolt(Steel)),
        ("excellent", Red, emblems::star(Gold, 5)),
        ("gauntlet", Iron, emblems::sword(Steel)),
        ("defend", Blue, emblems::shield(Steel)),
        ("assist", Green, emblems::wings(Ivory)),
        ("capture", Violet, emblems::banner(Ivory)),
        ("accuracy", Red, emblems::target(Ivory)),
        ("frags", Iron, emblems::skull(Ivory)),
        ("victory", Violet, emblems::swords(Steel)),
    ];
    for (name, field, emblem) in medals {
        let medal = coin(Gold, field, emblem).scaled(0.85) + wreath(Gold);
        files.add(
            format!("menu/medals/medal_{name}.tga"),
            medal.portrait(128, &Palette::PLAIN, Vec3::splat(0.04)).to_tga(),
        );
    }
    for (skill, paint) in (1..).zip([Green, Teal, Yellow, Orange, Red]) {
        icon(files, &format!("menu/art/skill{skill}"), &emblems::chevrons(paint, skill));
    }

    let speech = slab(Ivory, 2.0, &[(-5.0, -3.0), (-6.0, -10.0), (1.0, -4.0)])
        + ball(Ivory, 10.0).stretched(1.0, 0.2, 0.68);
    let bars = (1..5u8)
        .map(f32::from)
        .map(|it| block(Orange, 3.0, 2.0, it * 4.0).at(it * 4.0 - 10.0, 0.0, it * 2.0 - 8.0));
    let slash = block(RedGlow, 2.4, 2.0, 20.0).pitch(-45.0).at(0.0, -2.0, 0.0);
    icon(files, "sprites/balloon3", &(speech + ball(Black, 1.2).at(-4.0, -2.0, 0.0).row(3, 4.0)));
    // A card is not drawn, so it makes a margin.
    let margin = card("", 30.0, 15.0).at(-15.0, 0.0, 6.0);
    icon(files, "sprites/foe", &(emblems::chevrons(GreenGlow, 2).pitch(180.0) + margin));
    icon(files, "gfx/2d/net", &(group(bars) + slash.clone()));
    icon(files, "icons/noammo", &(ring(RedGlow, 10.0, 1.3).yaw(90.0) + slash));

    for (letter, lines) in ('a'..).zip(CROSSHAIRS) {
        files.add(
            format!("gfx/2d/crosshair{letter}.tga"),
            outlined(64, 0.032, |place| lines((place - 0.5).abs())).to_tga(),
        );
    }
    for (name, character) in DIGITS.into_iter().zip("0123456789-".chars()) {
        let glyph = font::Glyph::of(character);
        let distance = |place: Vec2| glyph.distance(vec2(place.x * 9.0 - 0.5, place.y * 13.0 + 1.5)) / 11.0;
        files.add(format!("gfx/2d/numbers/{name}_32b.tga"), outlined(32, 0.085, distance).to_tga());
    }

    let ground = |place: Vec2| rgb(0x1d212c).lerp(rgb(0x2c1412), place.y).extend(1.0);
    files.add("gfx/2d/backtile.tga", Canvas::paint(8, 8, |_| ground(Vec2::ZERO)).to_tga());
    let crest = (wreath(Bronze) + emblems::swords(Steel)).stretched(0.75, 1.0, 1.0).portrait(
        128,
        &Palette::PLAIN,
        Vec3::ZERO,
    );
    let unknown = Canvas::paint(256, 256, |place| {
        let over = crest.at((place * 2.0 - 0.5).clamp(Vec2::ZERO, Vec2::splat(0.999)));
        ground(place).truncate().lerp(over.truncate(), over.w).extend(1.0)
    });
    files.add("menu/art/unknownmap.tga", unknown.to_tga());
}

/// White lines that reach `half` from where `distance` is nothing, with a dark edge that shows on any ground.
fn outlined(size: u32, half: f32, distance: impl Fn(Vec2) -> f32 + Sync) -> Canvas {
    let mut canvas = Canvas::paint(size, size, |_| Vec4::ZERO);
    canvas.fill(Vec4::W * 0.8, |place| distance(place) - half - 0.04);
    canvas.fill(Vec4::ONE, |place| distance(place) - half);
    canvas
}

fn ticks(at: Vec2, from: f32, to: f32) -> f32 {
    shape::segment(vec2(at.max_element(), at.min_element()), Vec2::X * from, Vec2::X * to)
}

fn hoop(at: Vec2, radius: f32) -> f32 {
    (at.length() - radius).abs()
}

fn dot(at: Vec2) -> f32 {
    at.length() - 0.015
}
