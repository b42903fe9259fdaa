//! How frames reach the screen.

use harena_scene::Vertex;

use super::files::Map;
use super::*;
use crate::{Bloom, Display, Filter, Mipmaps, RenderError, Stereo, StereoLayout};

const SCRIPT: &str = "paint { cull none { map $whiteimage rgbGen vertex } }
    stripes { cull none { map stripes } }";

fn studio() -> Studio {
    let stripes = files::image(&[[0, 0, 0, 255], [255; 4]]);
    let mut studio = Studio::new(SCRIPT, &[("stripes.tga", stripes)]);
    studio.renderer.load_world("maps/test.bsp", &Map::new("red").build()).unwrap();
    studio
}

/// A scene of the map, all of which is hidden, with a polygon: a place and texture coordinates for each corner.
fn scene_with(studio: &mut Studio, shader: &str, grey: u8, corners: &[([f32; 3], [f32; 2])]) -> Scene {
    let vertex = |&(position, texture): &([f32; 3], [f32; 2])| Vertex {
        position: position.into(),
        texture: texture.into(),
        color: [grey, grey, grey, 255],
    };
    let polygons = Polygons::from_iter([(studio.shader(shader), corners.iter().map(vertex))]);
    let view = View { hidden_areas: Some([255; 32]), ..scene(&[]).view };
    Scene { view, polygons, ..scene(&[]) }
}

/// A square that covers the pixels from 12 to 19 on both axes.
fn square(studio: &mut Studio, distance: f32, grey: u8) -> Scene {
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let corners = corners.map(|[y, z]| ([distance, y * distance / 4.0, z * distance / 4.0], [0.0; 2]));
    scene_with(studio, "paint", grey, &corners)
}

fn slope(studio: &mut Studio) -> Scene {
    let corners = [[64.0, 64.0, -64.0], [64.0, -64.0, -64.0], [64.0, -64.0, 40.0]];
    scene_with(studio, "paint", 255, &corners.map(|corner| (corner, [0.0; 2])))
}

fn dot(studio: &mut Studio, x: f32, y: f32) {
    let rect = Rect { position: Vec2::new(x, y), size: Vec2::ONE };
    studio.renderer.draw_quads(&[Quad { rect, ..quad(None) }]).unwrap();
}

fn row(shot: &Shot, y: usize, channel: usize) -> Vec<u8> {
    let width = shot.0.size().x as usize;
    shot.0.rgb()[3 * width * y + channel..].iter().copied().step_by(3).take(width).collect()
}

/// The first and last bright pixel in the middle row.
fn span(shot: &Shot, channel: usize) -> [usize; 2] {
    let (row, is_bright) = (row(shot, 16, channel), |&value: &u8| value > 128);
    [row.iter().position(is_bright).unwrap(), row.iter().rposition(is_bright).unwrap()]
}

/// How many pixels are neither black nor white.
fn greys(shot: &Shot) -> usize {
    shot.0.rgb().iter().step_by(3).filter(|value| (16..240).contains(*value)).count()
}

#[test]
fn gamma_comes_before_overbright_and_grey_after_both() {
    let mut studio = Studio::new("", &[]);
    let cases = [
        (1.0, 0, 0.0, [64, 16, 0]),
        (1.0, 2, 0.0, [64, 16, 0]),
        (2.0, 0, 0.0, [128, 64, 0]),
        (2.0, 1, 0.0, [181, 90, 0]),
        (0.5, 1, 0.0, [8, 0, 0]),
        (1.0, 1, 1.0, [25, 25, 25]),
    ];
    for (gamma, overbright_bits, greyscale, expected) in cases {
        studio.reset(Settings { overbright_bits, ..PLAIN });
        studio.renderer.set_display(Display { gamma, greyscale, ..Display::default() });
        studio.fill([64, 16, 0]);
        studio.shoot().shows((0, 0), expected).shows((31, 31), expected);
    }
}

#[test]
fn more_samples_or_a_larger_scale_smooth_an_edge() {
    let mut studio = studio();
    let slope = slope(&mut studio);
    let plain = Display::default();
    let displays = [plain, Display { samples: 4, ..plain }, Display { scale: 2.0, ..plain }, plain];

    let [before, sampled, scaled, after] = displays.map(|display| {
        studio.renderer.set_display(display);
        greys(studio.shoot_scene(&slope).shows((28, 28), WHITE).shows((4, 4), BLACK))
    });

    assert!(before == 0 && sampled > 16 && scaled > 16 && after == 0, "{sampled} {scaled}");
}

#[test]
fn a_small_scale_blurs_the_map_but_not_what_is_drawn_over_it() {
    let mut studio = studio();
    let slope = slope(&mut studio);
    for samples in [1, 4] {
        studio.renderer.set_display(Display { scale: 0.25, samples, ..Display::default() });
        studio.renderer.draw_scene(&slope).unwrap();
        dot(&mut studio, 5.0, 5.0);

        let shot = studio.shoot();

        shot.shows((5, 5), WHITE).shows((4, 5), BLACK).shows((6, 5), BLACK).shows((29, 29), WHITE);
        assert!(greys(&shot) > 100, "{}", greys(&shot));
    }
}

#[test]
fn only_what_is_bright_in_the_map_glows() {
    let mut studio = studio();
    let bloom = Some(Bloom { threshold: 0.6, intensity: 2.0 });
    studio.renderer.set_display(Display { bloom, ..Display::default() });
    let [bright, dim] = [255, 128].map(|grey| square(&mut studio, 64.0, grey));

    let glow = row(&studio.shoot_scene(&bright), 16, 0);
    assert!(glow[16] == 255 && glow[11] > 40 && glow[..13].is_sorted() && glow[0] < 20, "{glow:?}");
    assert!(glow[10].abs_diff(glow[21]) <= 2, "{glow:?}");

    studio.renderer.draw_scene(&dim).unwrap();
    dot(&mut studio, 5.0, 5.0);
    studio.shoot().shows(MIDDLE, [128; 3]).shows((11, 16), BLACK).shows((5, 5), WHITE).shows((6, 5), BLACK);
}

#[test]
fn two_eyes_agree_on_what_lies_in_the_screen_and_part_over_what_is_nearer_or_further() {
    let mut studio = studio();
    let layout = StereoLayout::Anaglyph([[true, false, false], [false, false, true]]);
    let stereo = Some(Stereo { layout, offset: 8.0, convergence: 64.0 });
    studio.renderer.set_display(Display { stereo, ..Display::default() });

    for (distance, left, right) in
        [(64.0, [12, 19], [12, 19]), (32.0, [14, 21], [10, 17]), (128.0, [11, 18], [13, 20])]
    {
        let square = square(&mut studio, distance, 255);
        studio.renderer.draw_scene(&square).unwrap();
        dot(&mut studio, 5.0, 5.0);

        let shot = studio.shoot();

        assert_eq!([span(&shot, 0), span(&shot, 2)], [left, right], "{distance}");
        shot.shows(MIDDLE, [255, 0, 255]).shows((5, 5), [255, 0, 255]);
    }
}

#[test]
fn side_by_side_each_eye_has_half_of_the_screen() {
    let mut studio = studio();
    let stereo = Some(Stereo { layout: StereoLayout::SideBySide, offset: 8.0, convergence: 64.0 });
    studio.renderer.set_display(Display { stereo, ..Display::default() });
    let near = square(&mut studio, 32.0, 255);

    let row = row(&studio.shoot_scene(&near), 16, 1);

    let white: Vec<usize> = (0..32).filter(|&x| row[x] == 255).collect();
    assert_eq!(white, [7, 8, 9, 10, 21, 22, 23, 24]);
}

#[test]
fn each_filter_reads_a_texture_in_its_own_way() {
    let mut studio = studio();
    // The stripes run across a wall: magnified, or too fine to see.
    let [near, far] = [0.25, 37.0].map(|repeats| {
        let corner = |[y, z]: [f32; 2]| ([64.0, 64.0 * y, 64.0 * z], [0.5 + y * repeats / 2.0, 0.0]);
        scene_with(
            &mut studio,
            "stripes",
            255,
            &[[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner),
        )
    });
    let mut greys_of = |scene, smooth, mipmaps| {
        let filter = Filter { smooth, mipmaps, anisotropy: 1 };
        studio.renderer.set_display(Display { filter, ..Display::default() });
        greys(&studio.shoot_scene(scene))
    };

    assert_eq!(greys_of(&near, false, Mipmaps::Nearest), 0);
    assert!(greys_of(&near, true, Mipmaps::Nearest) >= 64);
    assert_eq!(greys_of(&far, false, Mipmaps::Unused), 0);
    assert_eq!(greys_of(&far, false, Mipmaps::Nearest), 32 * 32);
}

#[test]
fn anisotropy_keeps_a_texture_sharp_across_the_way_that_it_is_squeezed() {
    let mut studio = studio();
    // Eight pixels to a stripe, and along them eight times as many texels to a pixel as across.
    let corner = |[y, z]: [f32; 2]| ([64.0, 64.0 * y, 64.0 * z], [y, 256.0 * z]);
    let wall = scene_with(
        &mut studio,
        "stripes",
        255,
        &[[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner),
    );

    let [blurred, sharp] = [1, 16].map(|anisotropy| {
        studio.renderer.set_display(Display {
            filter: Filter { anisotropy, ..Filter::default() },
            ..Display::default()
        });
        greys(&studio.shoot_scene(&wall))
    });

    assert!(sharp < blurred / 2, "{sharp} {blurred}");
}

#[test]
fn a_frame_is_stretched_to_a_screen_of_another_size() {
    let mut studio = studio();
    let square = square(&mut studio, 64.0, 255);
    studio.renderer.stretch_to(UVec2::new(96, 32));
    studio.renderer.draw_scene(&square).unwrap();
    dot(&mut studio, 31.0, 0.0);

    let shot = studio.shoot();

    assert_eq!((studio.renderer.size().x, shot.0.size().x, span(&shot, 0)), (32, 96, [36, 59]));
    shot.shows((92, 0), BLACK).shows((93, 0), WHITE).shows((95, 0), WHITE);
}

#[test]
fn all_the_passes_work_together_on_the_oddest_screens() {
    let mut studio = studio();
    let slope = slope(&mut studio);
    let bloom = Some(Bloom { threshold: 0.0, intensity: 1.0 });
    let stereo = Some(Stereo { layout: StereoLayout::SideBySide, offset: 1.0, convergence: 64.0 });
    studio.renderer.set_display(Display { samples: 4, scale: 0.3, bloom, stereo, ..Display::default() });
    for size in [[1, 1], [33, 1], [1, 67], [67, 35]].map(UVec2::from) {
        studio.renderer.resize(size);
        studio.renderer.draw_scene(&slope).unwrap();
        let rect = Rect { position: Vec2::ZERO, size: size.as_vec2() };
        studio.renderer.draw_quads(&[Quad { rect, ..quad(None) }]).unwrap();

        assert_eq!(studio.shoot().0.rgb(), vec![255; 3 * size.element_product() as usize]);
    }
}

#[test]
fn a_number_of_samples_that_the_device_lacks_falls_back_with_one_warning() {
    let mut studio = Studio::new("", &[]);
    for _ in 0..2 {
        studio.renderer.set_display(Display { samples: 5, ..Display::default() });
    }

    assert_eq!(studio.renderer.display().0.samples, 4);
    assert!(matches!(&studio.renderer.take_warnings()[..], [warning] if warning.contains("4, not 5")));
    studio.renderer.set_display(Display { samples: 5, ..Display::default() });
    assert!(studio.renderer.take_warnings().is_empty());
}

#[test]
fn after_the_device_is_destroyed_every_frame_fails_until_there_is_a_new_one() {
    let mut studio = Studio::new("", &[]);
    let red = studio.shader("red");
    studio.renderer.end_frame(0, Output::Present).unwrap();

    studio.renderer.destroy_device();
    let failure = (0..3).find_map(|_| studio.renderer.end_frame(0, Output::Present).err());

    assert!(matches!(failure, Some(RenderError::Device(_))), "{failure:?}");
    assert_eq!(studio.renderer.end_frame(0, Output::Discard).err(), failure);
    studio.renderer.reopen().unwrap();
    assert_eq!(studio.renderer.draw_quads(&[quad(Some(red))]), Ok(()));

    studio.reset(PLAIN);
    studio.cover("red");
    studio.shoot().shows(MIDDLE, RED);
}

#[test]
fn a_screen_too_large_for_the_budget_is_scaled_down_with_one_warning() {
    let mut studio = Studio::new("", &[]);
    let warnings = [(); 2].map(|()| {
        studio.renderer.resize(UVec2::splat(8192));
        studio.renderer.take_warnings().join("")
    });
    assert_eq!(studio.renderer.size(), UVec2::splat(6192));
    assert_eq!(warnings, ["the screen is drawn at 6192x6192: more takes over 1024 MiB", ""]);
}
