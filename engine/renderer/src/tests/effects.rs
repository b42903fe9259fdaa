//! Shadows, flares, fog, skeletons and the rarer things that shaders do.

use harena_formats::samples::{Arm, Encoding};
use harena_scene::{Model, Pose, Vertex};

use super::set::Set;
use super::*;
use crate::Shadows;

const AHEAD: Vec3 = Vec3::new(64.0, 0.0, 0.0);

fn studio() -> Studio {
    let script = "white { { map $whiteimage } }
        projectionShadow { polygonOffset deformVertexes projectionShadow { map $whiteimage rgbGen const ( 0 0 1 ) } }
        flareShader { { map $whiteimage blendFunc add rgbGen vertex } }
        sun { { map red blendFunc add } }
        day { q3map_sun 1 1 1 100 0 0\n skyParms - 512 - { map blue } }
        night { skyParms - 512 - { map green } }
        mist { surfaceparm fog fogParms ( 0 0 1 ) 64 }
        thin { cull none { map red } }
        mark { polygonOffset { map green } }
        sign { deformVertexes text1 { map stripes } }
        belt { { map stripes tcMod entityTranslate } }
        rough { { map red } { map green blendFunc add detail } }
        models/arm_near { cull none { map red } }
        models/arm_far { cull none { map green } }";
    let files = [
        ("a.md3", files::model("thin")),
        ("arm.iqm", Arm::iqm(Encoding::Usual)),
        ("arm.mdr", Arm::mdr(false)),
        ("stripes.tga", files::image(&[[255, 0, 0, 255], [0, 0, 255, 255]])),
    ];
    Studio::new(script, &files)
}

fn square(studio: &mut Studio) -> Model {
    model(studio.renderer.register_model("a.md3").unwrap())
}

/// A floor 32 units below the eye, and over it a level square that faces up or down.
fn hovering(studio: &mut Studio, facing: Vec3, height: f32, shadows: Shadows) -> Entity {
    studio.reset(Settings { shadows, ..PLAIN });
    studio.furnish(Set::default().square("white", [0.0, 0.0, -32.0], Vec3::Z, 999.0));
    let axes = [-facing, Vec3::Y, Vec3::Y.cross(facing)];
    let shape = Shape::Model(Model { axes, shadow_plane: Some(-32.0), ..square(studio) });
    entity(shape, AHEAD + Vec3::Z * height, None)
}

/// The floor under that square, and beside it.
const UNDER: (u32, u32) = (16, 24);
const BESIDE: (u32, u32) = (4, 24);
const SHADE: [u8; 3] = [153; 3];

#[test]
fn stencil_shadows_darken_the_floor_once_however_many_overlap() {
    let mut studio = studio();
    let caster = hovering(&mut studio, Vec3::NEG_Z, 16.0, Shadows::Stencil);
    let out_of_view = Entity { origin: AHEAD + Vec3::Z * 300.0, ..caster };

    for casters in [&[caster][..], &[out_of_view], &[caster, out_of_view]] {
        studio.shoot_scene(&scene(casters)).shows(UNDER, SHADE).shows(BESIDE, WHITE);
    }
    for flags in [EntityFlags::NO_SHADOW, EntityFlags::DEPTH_HACK, EntityFlags::THIRD_PERSON] {
        studio.shoot_scene(&scene(&[Entity { flags, ..caster }])).shows(UNDER, WHITE);
    }
}

#[test]
fn a_stencil_shadow_does_not_turn_inside_out_when_the_eye_enters_it() {
    let mut studio = studio();
    let overhead =
        Entity { origin: Vec3::Z * 16.0, ..hovering(&mut studio, Vec3::NEG_Z, 0.0, Shadows::Stencil) };
    let mut looking_down = scene(&[overhead]);
    looking_down.view.eye.axes = [Vec3::NEG_Z, Vec3::Y, Vec3::X];
    studio.shoot_scene(&looking_down).shows(MIDDLE, SHADE).shows((2, 2), WHITE);
}

#[test]
fn a_planar_shadow_lies_on_its_ground_even_for_the_players_own_body() {
    let mut studio = studio();
    let caster = hovering(&mut studio, Vec3::Z, 16.0, Shadows::Planar);
    studio.shoot_scene(&scene(&[caster])).shows(UNDER, BLUE).shows(BESIDE, WHITE).shows((16, 12), RED);
    let own = Entity { flags: EntityFlags::THIRD_PERSON, ..caster };
    studio.shoot_scene(&scene(&[own])).shows(UNDER, BLUE).shows((16, 12), BLACK);

    studio.renderer.adjust(PLAIN);
    studio.shoot_scene(&scene(&[caster])).shows(UNDER, WHITE);
}

#[test]
fn a_mark_wins_over_the_wall_that_it_lies_in_from_near_and_far() {
    let mut studio = studio();
    for distance in [16.0, 300.0, 9000.0] {
        studio.furnish(Set::default().square("red", [distance, 0.0, 0.0], Vec3::NEG_X, distance));
        let corner = |[y, z]: [f32; 2]| Vertex {
            position: Vec3::new(1.0001, y / 2.0, z / 2.0) * distance,
            texture: Vec2::ZERO,
            color: [255; 4],
        };
        let polygons = Polygons::from_iter([(studio.shader("mark"), files::CORNERS.map(corner))]);
        studio.shoot_scene(&Scene { polygons, ..scene(&[]) }).shows(MIDDLE, GREEN).shows((2, 2), RED);
    }
}

#[test]
fn a_flare_fades_in_shows_over_its_lamp_and_fades_out_when_it_is_hidden() {
    let mut studio = studio();
    let lamp = Set::default().square("blue", [60.0, 0.0, 0.0], Vec3::NEG_X, 99.0);
    studio.furnish(lamp.flare([64.0, 0.0, 0.0], Vec3::X, Vec3::NEG_X).flare(
        [64.0, 0.0, 0.0],
        Vec3::Y,
        Vec3::X,
    ));
    let shape = Shape::Model(square(&mut studio));
    let passer_by = [entity(shape, Vec3::X * 20.0, Some(studio.shader("mark")))];
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, BLUE);
    studio.renderer.adjust(Settings { flares: true, ..PLAIN });

    for (time, entities, expected) in [
        (0, &[][..], BLUE),
        (50, &[], [82, 0, 255]),
        (500, &[], [234, 0, 255]),
        (550, &[], [234, 0, 255]),
        (600, &passer_by, [152, 255, 0]),
        (900, &passer_by, GREEN),
    ] {
        let mut scene = scene(entities);
        scene.view.time = time;
        studio.shoot_scene(&scene).shows(MIDDLE, expected).shows((12, 12), expected);
    }
}

#[test]
fn fog_seen_from_above_covers_only_the_models_sprites_and_polygons_that_are_in_it() {
    let mut studio = studio();
    studio.furnish(Set::default().fog("mist", -64.0).square("red", [-9.0, 0.0, -999.0], Vec3::NEG_X, 1.0));
    let (square, thin) = (Shape::Model(square(&mut studio)), studio.shader("thin"));
    let sprite = Shape::Sprite { radius: 16.0, rotation: 0.0 };
    // Of the line of sight to the lower one, a third is in the fog, which is more than it takes to be opaque.
    for (height, pixel, expected) in [(-96.0, (16, 21), BLUE), (0.0, MIDDLE, RED)] {
        let origin = Vec3::new(280.0, 0.0, height);
        let corner = |[y, z]: [f32; 2]| Vertex {
            position: origin + Vec3::new(0.0, y, z) * 16.0,
            texture: Vec2::ZERO,
            color: [255; 4],
        };
        let polygons = Polygons::from_iter([(thin, files::CORNERS.map(corner))]);
        let [model, sprite] = [square, sprite].map(|shape| scene(&[entity(shape, origin, Some(thin))]));
        for scene in [model, sprite, Scene { polygons, ..scene(&[]) }] {
            studio.shoot_scene(&scene).shows(pixel, expected);
        }
    }
}

#[test]
fn each_sky_fills_its_own_window_and_the_sun_is_where_its_shader_says() {
    let mut studio = studio();
    let windows = Set::default().square("night", [64.0, 48.0, 0.0], Vec3::NEG_X, 12.0);
    studio.furnish(windows.square("day", [64.0, 0.0, 0.0], Vec3::NEG_X, 16.0));
    studio.shoot_scene(&scene(&[])).shows((4, 16), GREEN).shows(MIDDLE, BLUE).shows((28, 16), BLACK);

    studio.renderer.adjust(Settings { sun: true, ..PLAIN });
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, [255, 0, 255]).shows((13, 16), BLUE);
    studio.renderer.adjust(Settings { sky: false, ..PLAIN });
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, BLACK);
}

#[test]
fn the_void_is_grey_inside_a_teleporter() {
    let mut studio = studio();
    studio.furnish(Set::default().square("red", [64.0, 0.0, 0.0], Vec3::NEG_X, 16.0));
    let view = View { hyperspace: true, time: 256 + 100, ..scene(&[]).view };
    studio.shoot_scene(&Scene { view, ..scene(&[]) }).shows(MIDDLE, RED).shows((2, 2), [100; 3]);
}

#[test]
fn a_sign_spells_the_line_of_text_that_it_names() {
    let mut studio = studio();
    studio.furnish(Set::default().square("sign", [64.0, 0.0, 0.0], Vec3::NEG_X, 16.0));
    // The left half of the font is red, and holds D. The right half is blue, and holds L.
    let texts = vec!["DDD".to_owned(), "D L".to_owned()];
    let shot = studio.shoot_scene(&Scene { texts, ..scene(&[]) });
    shot.shows((6, 16), BLACK)
        .shows((7, 12), RED)
        .shows(MIDDLE, BLACK)
        .shows((24, 19), BLUE)
        .shows((24, 20), BLACK);
}

#[test]
fn a_sprite_spells_text_too() {
    let mut studio = studio();
    let sign = entity(Shape::Sprite { radius: 16.0, rotation: 0.0 }, AHEAD, Some(studio.shader("sign")));
    let shot = studio.shoot_scene(&Scene { texts: vec![String::new(), "D L".to_owned()], ..scene(&[sign]) });
    shot.shows((7, 12), RED).shows(MIDDLE, BLACK).shows((24, 19), BLUE);
}

#[test]
fn an_entity_sets_the_speed_of_its_texture() {
    let mut studio = studio();
    let belt = entity(Shape::Sprite { radius: 64.0, rotation: 0.0 }, AHEAD, Some(studio.shader("belt")));
    for (speed, expected) in [(0.0, RED), (0.5, BLUE)] {
        let moving = Entity { texture_scroll: Vec2::X * speed, shader_start: -1000, ..belt };
        studio.shoot_scene(&scene(&[moving])).shows((8, 16), expected);
    }
}

#[test]
fn a_beam_with_no_shader_glows_red() {
    let beam = entity(Shape::Beam(AHEAD - Vec3::Y * 64.0), AHEAD + Vec3::Y * 64.0, None);
    studio().shoot_scene(&scene(&[beam])).shows(MIDDLE, RED).shows((16, 12), BLACK);
}

#[test]
fn detail_stages_can_be_left_out() {
    let mut studio = studio();
    for (detail_textures, expected) in [(true, [255, 255, 0]), (false, RED)] {
        studio.reset(Settings { detail_textures, ..PLAIN });
        studio.cover("rough");
        studio.shoot().shows(MIDDLE, expected);
    }
}

#[test]
fn the_device_bends_each_skeleton_into_its_own_pose() {
    let mut studio = studio();
    let arm = model(studio.renderer.register_model("arm.iqm").unwrap());
    let posed = |frame, y| {
        let shape = Shape::Model(Model { pose: Pose { from: frame, to: frame, fraction: 0.0 }, ..arm });
        entity(shape, Vec3::new(40.0, y, -16.0), None)
    };
    let shot = studio.shoot_scene(&scene(&[posed(0, 20.0), posed(1, -10.0)]));
    shot.shows((8, 11), RED).shows((13, 16), BLACK);
    shot.shows((20, 11), BLACK).shows((25, 16), RED).shows((20, 20), RED);
}

#[test]
fn a_model_grows_coarser_as_it_shrinks_on_the_screen() {
    let mut studio = studio();
    let arm = Shape::Model(model(studio.renderer.register_model("arm.mdr").unwrap()));
    for (distance, fov, lod_bias, expected) in [
        (32.0, 90.0, 0, RED),
        (32.0, 90.0, 1, GREEN),
        (2000.0, 2.0, 0, RED),
        (2000.0, 90.0, 0, GREEN),
        (2000.0, 90.0, -2, RED),
    ] {
        studio.renderer.adjust(Settings { lod_bias, ..PLAIN });
        let mut scene = scene(&[entity(arm, Vec3::new(distance, 0.0, -16.0), None)]);
        // Only the height of the view counts. This one puts the middle of a pixel on the eye's level.
        scene.view.fov = Vec2::new(0.5, fov);
        scene.view.viewport.size.y = SIDE - 1.0;
        let shot = studio.shoot_scene(&scene);
        assert!(shot.0.rgb().as_chunks().0.contains(&expected), "at {distance} with {fov} and {lod_bias}");
    }
}
