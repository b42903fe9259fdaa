//! What shaders work out for each vertex: deforms, texture coordinates and colours.
//!
//! The expected values follow from Quake III's formulas at the corners.

use harena_scene::{Model, Vertex};

use super::*;

const AHEAD: Vec3 = Vec3::new(64.0, 0.0, 0.0);
const TINT: [u8; 4] = [200, 100, 0, 64];
/// It shows y = 22 and z = 10 of a wall that is [`AHEAD`].
const PROBE: (u32, u32) = (10, 13);

/// The image `chart` shows s as red and t as green.
fn studio(script: &str) -> Studio {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 0, 24, 0];
    let pixels = (0..64).rev().flat_map(|t| (0..64).flat_map(move |s| [0, 4 * t + 2, 4 * s + 2]));
    let files = [
        ("chart.tga", header.into_iter().chain(pixels).collect()),
        ("post.md3", files::rectangle("red", 48.0, [3, 0, 2, 2, 0, 1])),
    ];
    Studio::new(script, &files)
}

/// A square of the colour [`TINT`] that faces -x.
fn square(studio: &mut Studio, shader: &str, middle: Vec3, radius: f32, time: i32) -> Shot {
    let corner = |[y, z]: [f32; 2]| Vertex {
        position: middle + Vec3::new(0.0, y, z) * radius,
        texture: 0.5 - Vec2::new(y, z) / 2.0,
        color: TINT,
    };
    let mut scene = scene(&[]);
    scene.polygons.add(studio.shader(shader), files::CORNERS.map(corner));
    scene.view.time = time;
    studio.shoot_scene(&scene)
}

/// It covers the pixels from 8 to 23.
fn wall(studio: &mut Studio, shader: &str, time: i32) -> Shot {
    square(studio, shader, AHEAD, 32.0, time)
}

fn post(studio: &mut Studio, shader: &str, axes: [Vec3; 3]) -> Shot {
    let shape = Shape::Model(Model { axes, ..model(studio.renderer.register_model("post.md3").unwrap()) });
    let post = Entity { color: TINT, ..entity(shape, AHEAD, Some(studio.shader(shader))) };
    studio.shoot_scene(&scene(&[post]))
}

#[test]
fn a_bulge_pushes_out_along_the_normal_and_travels_against_s() {
    let mut studio = studio("pipe { deformVertexes bulge 1.5708 32 1.5708 { map red } }");
    wall(&mut studio, "pipe", 0).shows((4, 16), BLACK).shows((28, 16), RED);
    wall(&mut studio, "pipe", 1000).shows((4, 16), RED).shows((28, 16), BLACK);
}

#[test]
fn deformed_normals_stir_a_reflection_and_move_no_vertex() {
    let mut studio = studio("water { deformVertexes normal 0.5 1 { map chart tcGen environment } }");
    let seen = [0, 700, 1400].map(|time| {
        let shot = wall(&mut studio, "water", time);
        assert!(shot.at((8, 8)) != BLACK && shot.at((23, 23)) != BLACK);
        shot.shows((7, 8), BLACK).shows((24, 23), BLACK).at(PROBE)
    });
    assert!(seen[0] != seen[1] && seen[1] != seen[2], "{seen:?}");
}

#[test]
fn autosprite2_turns_its_front_to_the_eye_about_its_long_axis() {
    let mut studio = studio("flame { deformVertexes autosprite2 { map red } }");
    for axes in [[Vec3::Y, Vec3::NEG_X, Vec3::Z], [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z]] {
        post(&mut studio, "red", axes).shows((13, 5), BLACK);
        let shot = post(&mut studio, "flame", axes);
        shot.shows((13, 5), RED).shows((18, 26), RED).shows((13, 16), RED);
        shot.shows((11, 16), BLACK).shows((16, 3), BLACK);
    }
}

#[test]
fn coordinates_are_generated_stirred_and_stretched_the_right_way_round() {
    let cases = [
        ("tcGen base", 0, [40, 88, 0]),
        ("tcGen environment", 0, [163, 111, 0]),
        ("tcGen vector ( 0 0.01 0 ) ( 0.01 0 -0.02 )", 0, [56, 112, 0]),
        ("tcMod turb 0 0.2 0 1", 0, [62, 94, 0]),
        ("tcMod turb 0 0.2 0 1", 250, [85, 138, 0]),
        ("tcMod stretch sin 1 1 0 1", 250, [84, 108, 0]),
    ];
    let definition =
        |(at, (line, ..)): (usize, &(&str, _, _))| format!("{at} {{ {{ map chart {line}\n}} }}\n");
    let mut studio = studio(&cases.iter().enumerate().map(definition).collect::<String>());
    for (at, (_, time, expected)) in cases.into_iter().enumerate() {
        wall(&mut studio, &at.to_string(), time).shows(PROBE, expected);
    }
}

#[test]
fn a_highlight_shows_only_where_the_fixed_light_is_mirrored() {
    let mut studio = studio("gloss { { map red blendFunc blend alphaGen lightingSpecular } }");
    square(&mut studio, "gloss", Vec3::new(64.0, 50.0, -2.0), 2.5, 0).shows((3, 16), [175, 0, 0]);
    square(&mut studio, "gloss", Vec3::new(64.0, -50.0, -2.0), 2.5, 0).shows((28, 16), BLACK);
}

#[test]
fn the_one_minus_generators_invert_the_colour_of_a_vertex_or_an_entity() {
    let mut studio = studio(
        "vertex_color { { map $whiteimage rgbGen oneMinusVertex } }
         vertex_alpha { { map red blendFunc blend alphaGen oneMinusVertex } }
         entity_color { { map $whiteimage rgbGen oneMinusEntity } }
         entity_alpha { { map red blendFunc blend alphaGen oneMinusEntity } }",
    );
    for (part, expected) in [("color", [55, 155, 255]), ("alpha", [191, 0, 0])] {
        wall(&mut studio, &format!("vertex_{part}"), 0).shows(MIDDLE, expected);
        post(&mut studio, &format!("entity_{part}"), Vec3::AXES).shows(MIDDLE, expected);
    }
}

#[test]
fn noise_wanders_to_both_sides_of_its_base_and_its_phase_is_a_lead_in_seconds() {
    let mut studio = studio(
        "flicker { { map red rgbGen wave noise 0.5 0.25 0 2 } }
         early { { map red rgbGen wave noise 0.5 0.25 1 2 } }",
    );
    let reds = Vec::from_iter((0..16).map(|step| wall(&mut studio, "flicker", step * 500).at(MIDDLE)[0]));
    let (least, most) = (reds.iter().min().unwrap(), reds.iter().max().unwrap());
    assert!((63..110).contains(least) && (146..193).contains(most), "{reds:?}");
    for step in 0..4 {
        wall(&mut studio, "early", step * 500).shows(MIDDLE, [reds[step as usize + 2], 0, 0]);
    }
}
