//! One arm, as an MD3, an MDR and an IQM.

use glam::{Vec2, Vec3};
use harena_formats::samples::{Arm, Encoding};
use harena_scene::{Entity, EntityFlags, Model, ModelId, Pose, Shape, SkinId};
use image::RgbImage;

use super::gallery::{BLACK, GREY, MAGENTA, WHITE};
use super::studio::{Studio, colors, plain};

const FILES: [&str; 5] = [
    "models/vertices.md3",
    "models/bones.mdr",
    "models/packed.mdr",
    "models/joints.iqm",
    "models/unusual.iqm",
];
/// Where the lower arm is, the hand when it is straight, and the hand when it is bent.
const PLACES: [(u32, u32); 3] = [(64, 58), (64, 36), (77, 48)];

fn pose(fraction: f32) -> Pose {
    Pose { from: 0, to: 1, fraction }
}

/// With its elbow in the middle of the screen.
fn draw(studio: &mut Studio, id: ModelId, pose: Pose, skin: Option<SkinId>) -> RgbImage {
    let origin = Vec3::new(64.0, 0.0, -16.0);
    let model =
        Model { id, axes: Vec3::AXES, pose, skin, variant: 0, lighting_origin: origin, shadow_plane: None };
    let entity = Entity {
        shape: Shape::Model(model),
        origin,
        shader: None,
        color: [255; 4],
        shader_start: 0,
        texture_scroll: Vec2::ZERO,
        flags: EntityFlags::empty(),
    };
    studio.view(vec![entity], Default::default())
}

#[test]
fn each_format_bends_wears_a_skin_and_has_its_tag_and_bounds() {
    let mut studio = Studio::with(&[]);
    let skin = studio.renderer.register_skin("models/arm.skin").unwrap();
    for file in FILES {
        let id = studio.renderer.register_model(file).unwrap();
        let mut seen = |pose, skin| colors(&draw(&mut studio, id, pose, skin), PLACES);
        assert_eq!(seen(pose(0.0), None), [WHITE, WHITE, BLACK], "{file}");
        assert_eq!(seen(pose(1.0), None), [WHITE, BLACK, WHITE], "{file}");
        assert_eq!(
            seen(Pose { from: 7, to: u32::MAX, fraction: 0.5 }, Some(skin)),
            [GREY, BLACK, GREY],
            "{file}"
        );

        let hand = studio.renderer.tag(id, pose(1.0), Arm::TAG).unwrap().unwrap();
        assert!(
            hand.origin.abs_diff_eq(Arm::HAND[1], 0.01) && hand.axes[2].abs_diff_eq(Vec3::NEG_Y, 0.01),
            "{file}"
        );
        assert_eq!(studio.renderer.tag(id, pose(1.0), "tag_foot").unwrap(), None);
        assert_eq!(studio.renderer.model_bounds(id).unwrap().1, Vec3::new(4.0, 4.0, 32.0));
    }
    assert_eq!(studio.renderer.take_warnings(), [""; 0]);
}

#[test]
fn an_md3_has_its_coarser_levels_beside_it_and_an_mdr_within_it() {
    let mut studio = Studio::with(&[("models/vertices_2.md3", b"junk")]);
    studio.renderer.reset(studio.vfs.clone(), harena_renderer::Settings { lod_bias: 2, ..plain() });
    for (file, color) in [(FILES[0], MAGENTA), (FILES[1], MAGENTA), (FILES[3], WHITE)] {
        let id = studio.renderer.register_model(file).unwrap();
        assert_eq!(colors(&draw(&mut studio, id, pose(1.0), None), PLACES), [color, BLACK, color], "{file}");
    }
    let warnings = studio.renderer.take_warnings();
    assert!(
        matches!(&warnings[..], [only] if only.starts_with("models/vertices_2.md3: header")),
        "{warnings:?}"
    );
}

#[test]
fn the_named_extension_comes_first_and_then_the_newest_format_that_can_be_read() {
    let (md3, mdr, iqm) = (Arm::md3(0), Arm::mdr(false), Arm::iqm(Encoding::Usual));
    let files: [(_, &[u8]); 7] = [
        ("a.md3", &md3),
        ("a.iqm", &iqm),
        ("b.mdr", &mdr),
        ("b.iqm", &iqm[..200]),
        ("c.md3", &iqm),
        ("d.md3", &md3),
        ("d.iqm", &iqm),
    ];
    let mut studio = Studio::with(&files);
    for name in ["a.md3", "b.md3", "c.md3", "d"] {
        studio.renderer.register_model(name).unwrap();
    }
    let list = studio.renderer.model_list();
    let found: Vec<_> = list[1..5].iter().filter_map(|row| row.split(' ').next_back()).collect();
    assert_eq!(found, ["a.md3", "b.mdr", "c.md3", "d.iqm"]);
    assert!(studio.renderer.take_warnings()[0].starts_with("b.iqm: "));
}

#[test]
fn the_lists_say_what_was_loaded_and_what_was_not() {
    let mut studio = Studio::with(&[]);
    studio.renderer.register_model(FILES[0]).unwrap();
    studio.renderer.register_skin("models/arm.skin").unwrap();
    studio.shader("images/odd.tga");
    studio.renderer.register_shader("lost", harena_scene::ShaderUse::Sharp).unwrap_err();
    let rows = |list: Vec<String>| -> Vec<_> {
        list[1..].iter().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    let renderer = &studio.renderer;
    assert_eq!(rows(renderer.model_list()), ["2 2 1 16 4 models/vertices.md3", "1 models, 4 KiB"]);
    assert_eq!(rows(renderer.image_list()), ["22 54 no 5 images/odd.png", "1 images, 5 KiB"]);
    assert_eq!(rows(renderer.skin_list()), ["models/arm.skin", "arm = gallery/mesh", "1 skins"]);
    let shaders = rows(renderer.shader_list());
    assert_eq!(
        [&shaders[0], &shaders[2]],
        ["1 1 3 model script gallery/mesh", "2d image lost (DEFAULTED: lost: not found)"]
    );
}
