//! Content and frames that are made to cost too much.

use harena_formats::bsp::Bsp;
use harena_formats::entities;
use harena_scene::Light;

use super::*;
use crate::AssetError;
use crate::frame::{Frame, MAX_VARIANTS};

const AHEAD: Vec3 = Vec3::new(8.0, 0.0, 0.0);

impl Studio {
    /// The frame so far, as the back end would get it.
    pub(super) fn build(&mut self) -> Arc<Frame> {
        let Renderer { front, assets, .. } = &mut self.renderer;
        front.take_order().build(assets.edit(), UVec2::splat(SIDE as u32), 0)
    }

    fn triangles(&mut self) -> usize {
        self.build().draws.iter().map(|draw| draw.geometry.indices.len() / 3).sum()
    }

    fn refusal(&mut self, shader: &str) -> Option<String> {
        self.renderer.register_shader(shader, ShaderUse::Mipmapped).err().map(|error| error.to_string())
    }
}

#[test]
fn quads_that_cover_the_screen_too_often_are_left_out_and_small_ones_are_not() {
    let mut studio = Studio::new("", &[]);
    let letter = Quad { rect: Rect { position: Vec2::ZERO, size: Vec2::ONE }, ..quad(None) };

    let drawn = [letter, quad(None)].map(|quad| {
        studio.renderer.draw_quads(&vec![quad; 60_000]).unwrap();
        studio.triangles() / 2
    });

    assert_eq!(drawn, [60_000, 8192]);
}

#[test]
fn sprites_and_models_are_charged_for_what_they_could_cover() {
    let swollen = "swollen { deformVertexes wave 100 sin 9999 0 0 0 { map red } }";
    let mut studio = Studio::new(swollen, &[("a.md3", files::model("red"))]);
    let square = Shape::Model(model(studio.renderer.register_model("a.md3").unwrap()));
    let sprite = Shape::Sprite { radius: 16.0, rotation: 0.0 };
    let (far, swollen) = (AHEAD * 100.0, Some(studio.shader("swollen")));

    for shape in [square, sprite] {
        let drawn = [(far, None), (AHEAD, None), (far, swollen)].map(|(origin, shader)| {
            let crowd = scene(&vec![entity(shape, origin, shader); 8192]);
            studio.renderer.draw_scene(&crowd).unwrap();
            studio.triangles()
        });

        assert!(
            drawn[0] == 16_384 && drawn[1..].iter().all(|count| (8000..16_384).contains(count)),
            "{drawn:?}"
        );
    }
}

#[test]
fn sprites_share_a_draw_unless_their_shader_tells_them_apart() {
    let script = "plain { { map red blendFunc add rgbGen vertex } }
        tinted { { map red blendFunc add rgbGen entity } }
        turning { { map red blendFunc add tcMod rotate 10 } }";
    let mut studio = Studio::new(script, &[]);
    let sprite = Shape::Sprite { radius: 1.0, rotation: 0.0 };

    let draws = ["plain", "tinted", "turning"].map(|name| {
        let first = entity(sprite, AHEAD, Some(studio.shader(name)));
        let others =
            [Entity { color: [9; 4], ..first }, Entity { color: [9; 4], shader_start: 500, ..first }];
        studio.renderer.draw_scene(&scene(&[first, others[0], others[1]])).unwrap();
        Vec::from_iter(studio.build().draws.iter().map(|draw| draw.geometry.indices.len() / 6))
    });

    assert_eq!(draws, [vec![3], vec![1, 2], vec![2, 1]]);
}

#[test]
fn shadows_and_skeletons_stop_before_they_crowd_out_the_rest_of_a_frame() {
    let arm = harena_formats::samples::Arm::iqm(harena_formats::samples::Encoding::Usual);
    let mut studio = Studio::new("", &[("arm.iqm", arm)]);
    studio.reset(Settings { shadows: crate::Shadows::Stencil, ..PLAIN });
    studio.furnish(set::Set::default().square("red", [0.0, 0.0, -64.0], Vec3::Z, 999.0));
    let arm = Shape::Model(model(studio.renderer.register_model("arm.iqm").unwrap()));
    let overhead = entity(arm, Vec3::new(4.0, 0.0, 99.0), None);

    studio.renderer.draw_scene(&scene(&vec![overhead; 8192])).unwrap();
    studio.fill(RED);

    let frame = studio.build();
    assert!((1000..2048).contains(&frame.skinnings.len()), "{}", frame.skinnings.len());
    assert!(frame.draws.len() > frame.world_end, "the fill was left out");
}

#[test]
fn a_frame_that_nobody_sees_is_built_all_the_same_from_the_assets_as_they_were() {
    let mut studio = Studio::new("", &[]);
    for count in 1..50 {
        let shader = studio.shader("red");
        studio.renderer.draw_quads(&vec![quad(Some(shader)); count]).unwrap();

        studio.renderer.end_frame(0, Output::Discard).unwrap();

        if count % 2 == 0 {
            assert_eq!(studio.renderer.frame_counts().triangles, 2 * count);
        }
        studio.reset(PLAIN);
    }
    assert_eq!(studio.renderer.end_frame(0, Output::Discard), Ok(None));
}

#[test]
fn an_overlay_shows_over_a_frame_that_is_full() {
    let mut studio = Studio::new("", &[]);
    let aside = Quad { rect: Rect { position: SCREEN.size, ..SCREEN }, ..quad(None) };
    studio.renderer.draw_quads(&vec![aside; 70_000]).unwrap();
    studio.fill(RED);

    studio.renderer.begin_overlay();
    studio.fill(GREEN);

    studio.shoot().shows(MIDDLE, GREEN);
}

#[test]
fn a_busy_frame_on_any_installed_map_is_drawn_whole_even_eight_times_over() {
    let mut studio = Studio::installed();
    for name in studio.vfs.list("maps", ".bsp") {
        let file = format!("maps/{name}");
        let bsp = Bsp::parse(&file, &studio.vfs.read(&file).unwrap()).unwrap();
        studio.reset(Settings { picmip: 16, ..PLAIN });
        let assets = studio.renderer.assets.edit();
        assets.world =
            Some(crate::world::World::new(&file, &bsp, &mut assets.materials, &mut assets.outbox).unwrap());
        let warnings = studio.renderer.take_warnings().concat();
        assert!(!warnings.contains("more than") && !warnings.contains("take over"), "{warnings}");

        let entities = entities::parse(&file, bsp.entity_text()).unwrap();
        let starts = entities.iter().filter(|it| it.get("classname") == Some("info_player_deathmatch"));
        for start in starts.filter_map(|it| it.get("origin")).take(4) {
            let origin =
                Vec3::from_slice(&Vec::from_iter(start.split_whitespace().map(|it| it.parse().unwrap())));
            let mut view = scene(&[]);
            view.view.eye.origin = origin + Vec3::Z * 26.0;
            view.lights = vec![Light { origin, radius: 300.0, color: Vec3::ONE, additive: false }; 4];
            let [once, often] = [1, 8].map(|times| {
                (0..times).for_each(|_| studio.renderer.draw_scene(&view).unwrap());
                studio.triangles()
            });
            assert!(often >= 8 * once, "{name} at {origin}: {once} triangles, and then {often}");
        }
    }
}

#[test]
fn shaders_that_need_too_many_programs_or_skies_are_refused() {
    let stage = |bit: usize| {
        if bit & 1 == 0 { "{ map red blendFunc add } " } else { "{ clampMap red blendFunc add } " }
    };
    let mut script = String::new();
    for number in 0..2 * MAX_VARIANTS {
        let stages: String = (0..8).map(|at| stage(number >> at)).collect();
        let side = ["front", "back", "none"][number >> 8];
        script += &format!(
            "s{number} {{ cull {side} {stages} }}\nsky{number} {{ skyParms - 512 - {{ map red }} }}\n"
        );
    }
    let mut studio = Studio::new(&script, &[]);

    assert_eq!(
        (0..999).find_map(|it| studio.refusal(&format!("sky{it}"))).unwrap(),
        "sky256: more than 256 skies"
    );
    let refusal = (0..999).find_map(|it| studio.refusal(&format!("s{it}"))).unwrap();
    assert_eq!(refusal, format!("s{}: shaders need more than 384 different programs", MAX_VARIANTS - 1));
    assert_eq!(studio.refusal("sky0"), None);
}

#[test]
fn one_skin_cannot_have_images_decoded_without_end() {
    let names = Vec::from_iter((0..100).map(|number| format!("bad{number}.tga")));
    let skin: String = names.iter().map(|name| format!("{name},{name}\n")).collect();
    let mut files = Vec::from_iter(names.iter().map(|name| (name.as_str(), b"junk".to_vec())));
    files.push(("a.skin", skin.into_bytes()));
    let mut studio = Studio::new("", &files);

    studio.renderer.register_skin("a.skin").unwrap();

    let warnings = studio.renderer.take_warnings();
    let refused = warnings.iter().filter(|it| it.ends_with("loaded with it take over 512 MiB")).count();
    assert!(warnings.len() == 100 && (1..=84).contains(&refused), "{warnings:?}");
    assert_eq!(studio.refusal("red"), None);
}

#[test]
fn scripts_past_the_limit_are_ignored_with_a_warning() {
    let crowd: String = (0..1 << 17).map(|number| format!("s{number} {{ }}\n")).collect();
    let names = Vec::from_iter((0..8).map(|number| format!("scripts/z{number}.shader")));
    let parts = crowd.split_inclusive('\n').collect::<Vec<_>>();
    let files = names
        .iter()
        .zip(parts.chunks(1 << 14))
        .map(|(name, part)| (name.as_str(), part.concat().into_bytes()));
    let mut studio = Studio::new("late { { map red } }", &files.collect::<Vec<_>>());

    assert!(studio.renderer.take_warnings().concat().contains("the rest of them are ignored"));
    let late = studio.renderer.register_shader("late", ShaderUse::Sharp);
    assert_eq!(late, Err(AssetError::Missing("late".into())));
}
