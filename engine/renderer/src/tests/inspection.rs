//! Levels of detail, the aids for mappers, and what a frame needs of the back end.

use std::collections::HashSet;

use harena_scene::{Light, Model};

use super::files::Map;
use super::set::Set;
use super::*;
use crate::frame::{Bindings, Pipeline, Upload, Variant};
use crate::world::World;
use crate::{Diagnostics, Shadows};

const USUAL: Diagnostics = Settings::DEFAULT.debug;

impl Studio {
    fn inspect(&mut self, debug: Diagnostics, scene: &Scene) -> Shot {
        self.renderer.adjust(Settings { debug, ..PLAIN });
        self.shoot_scene(scene)
    }
}

fn seen_from(x: f32) -> Scene {
    let mut scene = scene(&[]);
    scene.view.eye.origin.x = x;
    scene
}

#[test]
fn curves_that_touch_grow_coarser_together_and_leave_no_crack() {
    let mut studio = Studio::new("thin { cull none { map red } }", &[]);
    // Two upright sheets, one on the other, that meet in an arch. The lower is far longer and more bent.
    let row = |x: f32, z: f32, rise: f32| {
        [-1.0, 0.0, 1.0].map(|y: f32| Vec3::new(x, 64.0 * y, z + rise * (1.0 - y.abs())))
    };
    let sheet = |rows: [[Vec3; 3]; 3]| rows.as_flattened().try_into().unwrap();
    let upper = sheet([row(0.0, 0.0, 40.0), row(0.0, 50.0, 20.0), row(0.0, 100.0, 0.0)]);
    let lower = sheet([row(0.0, 0.0, 40.0), row(0.0, -200.0, -100.0), row(0.0, -400.0, -600.0)]);
    studio.furnish(Set::default().patch("thin", upper).patch("thin", lower));

    let triangles = [64.0, 1000.0, 4000.0, 16_000.0, 64_000.0].map(|distance| {
        let mut scene = seen_from(-distance);
        // A view that is narrow across and wide upwards shows the seam without counting as a zoom.
        scene.view.fov.x = (100.0 / distance).to_degrees().min(60.0);
        scene.view.eye.axes[2] *= distance / 32.0;
        let shot = studio.shoot_scene(&scene);
        assert!(shot.0.rgb().as_chunks().0.iter().all(|&pixel| pixel == RED), "a crack from {distance}");
        studio.renderer.frame_counts().triangles
    });

    assert!(
        triangles.is_sorted_by(|near, far| near >= far) && triangles[0] >= 4 * triangles[4],
        "{triangles:?}"
    );
}

#[test]
fn visibility_can_be_locked_and_switched_off() {
    let mut studio = Studio::new("", &[]);
    let map = Map { near_sees_far: false, ..Map::new("red") };
    studio.renderer.load_world("maps/test.bsp", &map.build()).unwrap();
    let (blind, close) = (seen_from(0.0), seen_from(40.0));
    let locked = Diagnostics { lock_visibility: true, ..USUAL };

    studio.inspect(Diagnostics { no_visibility: true, ..USUAL }, &blind).shows(MIDDLE, RED);
    studio.inspect(locked, &blind).shows(MIDDLE, BLACK);
    studio.inspect(locked, &close).shows(MIDDLE, BLACK);
    studio.inspect(USUAL, &close).shows(MIDDLE, RED);
    let counts = "1 views, 1 surfaces, 0 entities, 0 lights, 2 triangles, 1 draws, cluster 1";
    assert_eq!(studio.renderer.frame_counts().to_string(), counts);
    studio.inspect(Diagnostics { world: false, ..USUAL }, &close).shows(MIDDLE, BLACK);

    let shut = Scene { view: View { hidden_areas: Some([255; 32]), ..close.view }, ..seen_from(40.0) };
    studio.inspect(locked, &close).shows(MIDDLE, RED);
    studio.inspect(locked, &shut).shows(MIDDLE, RED);
    studio.inspect(USUAL, &shut).shows(MIDDLE, BLACK);
}

#[test]
fn triangles_are_outlined_even_behind_walls_and_lightmaps_can_be_seen_alone() {
    let mut studio = Studio::new("", &[("a.md3", files::model("red"))]);
    studio.furnish(Set::default().dim().square("red", [32.0, 0.0, 0.0], Vec3::NEG_X, 27.0));
    let square = Shape::Model(model(studio.renderer.register_model("a.md3").unwrap()));
    let scene = scene(&[entity(square, Vec3::new(64.0, -2.0, -2.0), None)]);

    let shot = studio.inspect(Diagnostics { triangles: true, ..USUAL }, &scene);
    shot.shows((2, 20), WHITE).shows((12, 18), WHITE).shows((6, 20), [128, 0, 0]);
    let shot = studio.inspect(Diagnostics { triangles: true, entities: false, ..USUAL }, &scene);
    shot.shows((12, 18), [128, 0, 0]);
    studio.inspect(Diagnostics { lightmaps: true, ..USUAL }, &scene).shows(MIDDLE, [128; 3]);
}

#[test]
fn a_map_can_be_lit_by_its_vertices_or_not_at_all() {
    let script = "scripted { { map $lightmap } { map bare blendFunc filter } }";
    let mut studio = Studio::new(script, &[("bare.tga", files::image(&[[200; 4]]))]);
    for (settings, expected) in [
        (PLAIN, [100; 3]),
        (Settings { vertex_light: true, ..PLAIN }, [0, 200, 0]),
        (Settings { fullbright: true, ..PLAIN }, [200; 3]),
    ] {
        for wall in ["bare", "scripted"] {
            studio.reset(settings);
            studio.furnish(Set::default().dim().square(wall, [64.0, 0.0, 0.0], Vec3::NEG_X, 32.0));
            studio.shoot_scene(&scene(&[])).shows(MIDDLE, expected);
        }
    }
}

#[test]
fn a_fight_needs_no_pipeline_that_was_not_prepared_at_load() {
    let script = "glass { portal { map red blendFunc blend depthWrite } }
        mist { surfaceparm fog fogParms ( 0 0 1 ) 640 }
        heaven { skyParms - 512 - { map green } }
        flareShader { { clampMap red blendFunc add } }
        projectionShadow { polygonOffset deformVertexes projectionShadow { map red blendFunc filter } }
        early { cull none deformVertexes wave 100 sin 1 0 0 0 { animMap 9 red green } }";
    let arm = harena_formats::samples::Arm::iqm(harena_formats::samples::Encoding::Usual);
    let mut studio = Studio::new(script, &[("a.md3", files::model("red")), ("arm.iqm", arm)]);
    let map = (Set::default().square("glass", [128.0, 0.0, 0.0], Vec3::NEG_X, 64.0))
        .square("heaven", [-64.0, 0.0, 0.0], Vec3::X, 64.0)
        .flare([32.0, 0.0, 24.0], Vec3::ONE, Vec3::ZERO)
        .fog("mist", -30.0)
        .square("red", [0.0, 0.0, -64.0], Vec3::Z, 999.0)
        .build();

    for shadows in [Shadows::Stencil, Shadows::Planar] {
        studio.reset(Settings { shadows, flares: true, ..PLAIN });
        let early = Some(studio.shader("early"));
        let models = ["a.md3", "arm.iqm"].map(|name| model(studio.renderer.register_model(name).unwrap()));
        let assets = studio.renderer.assets.edit();
        assets.world = Some(World::new("test", &map, &mut assets.materials, &mut assets.outbox).unwrap());
        let prepared = assets.outbox.uploads.iter().filter_map(|upload| match upload {
            &Upload::Pipeline(pipeline, bindings) => Some(Variant::new(pipeline, bindings)),
            _ => None,
        });
        let prepared: HashSet<_> =
            prepared.chain([Variant::new(Pipeline::DEPTH, Bindings::default())]).collect();

        let mut fight = scene(&[entity(Shape::Mirror, Vec3::X * 128.0, None)]);
        let models = models.map(|model| Shape::Model(Model { shadow_plane: Some(-64.0), ..model }));
        let others =
            [Shape::Sprite { radius: 8.0, rotation: 0.0 }, Shape::Beam(Vec3::Y), Shape::RailCore(Vec3::Y)];
        for shape in models.into_iter().chain(others) {
            for (origin, shader) in [0.0, -48.0]
                .into_iter()
                .flat_map(|z| [None, early].map(|shader| (Vec3::new(64.0, 0.0, z), shader)))
            {
                fight.entities.push(entity(shape, origin, shader));
            }
        }
        let light = |additive| Light { origin: Vec3::X * 99.0, radius: 300.0, color: Vec3::ONE, additive };
        fight.lights = vec![light(false), light(true)];
        let mut used = HashSet::new();
        for time in [0, 500] {
            fight.view.time = time;
            studio.renderer.draw_scene(&fight).unwrap();
            studio.fill(RED);
            used.extend(studio.build().draws.iter().map(|draw| Variant::new(draw.pipeline, draw.bindings)));
        }

        assert!(used.len() >= 14, "only {} pipelines were used", used.len());
        assert_eq!(used.difference(&prepared).count(), 0, "{:?}", used.difference(&prepared));
    }
}
