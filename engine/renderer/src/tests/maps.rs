//! Lightmaps, visibility, lights, fog and sky.

use harena_scene::{Light, Model};

use super::files::Map;
use super::*;

fn studio() -> Studio {
    let script = "grey { { map $lightmap rgbGen identity } { map $whiteimage blendFunc filter } }
        tinted { { map $lightmap rgbGen const ( 1 1 0 ) } { map $whiteimage blendFunc filter } }
        unlit { surfaceparm nodlight { map $lightmap } }
        glow { { map red blendFunc add } }
        mist { surfaceparm fog fogParms ( 0 0 1 ) 256 }
        box { skyParms sky 512 - }
        clouds { skyParms nothing 512 - { map green } }
        lit { { map $whiteimage rgbGen lightingDiffuse } }";
    let face = |color| files::image(&[color]);
    let faces = [("sky_rt.tga", face([255, 0, 0, 255])), ("sky_bk.tga", face([0, 0, 255, 255]))];
    Studio::new(script, &[&faces[..], &[("a.md3", files::model("lit"))]].concat())
}

fn load(studio: &mut Studio, map: Map) {
    studio.renderer.load_world("maps/test.bsp", &map.build()).unwrap();
}

#[test]
fn each_surface_is_lit_by_its_own_lightmap() {
    let mut studio = studio();
    for (wall, world, inline) in [("grey", [40, 80, 120], [9, 99, 9]), ("tinted", [40, 80, 0], [9, 99, 0])] {
        load(&mut studio, Map { lightmaps: [[9, 99, 9], [40, 80, 120]], ..Map::new(wall) });
        let door = model(studio.renderer.register_model("*1").unwrap());
        let shot = studio.shoot_scene(&scene(&[entity(Shape::Model(door), Vec3::Z * 64.0, None)]));
        shot.shows((8, 23), world).shows((7, 23), BLACK).shows((16, 4), inline);
    }
}

#[test]
fn overbright_lets_light_make_a_surface_brighter_than_its_texture() {
    let mut studio = Studio::new("", &[("grey.tga", files::image(&[[100, 100, 100, 255]]))]);
    for (overbright_bits, expected) in [(0, 100), (1, 200)] {
        studio.reset(Settings { overbright_bits, ..Settings::default() });
        load(&mut studio, Map::new("grey"));
        studio.shoot_scene(&scene(&[])).shows(MIDDLE, [expected; 3]);
    }
}

#[test]
fn the_visibility_set_and_closed_doors_hide_surfaces() {
    let mut studio = studio();
    let with_areas = |hidden_areas| Scene { view: View { hidden_areas, ..scene(&[]).view }, ..scene(&[]) };
    load(&mut studio, Map::new("red"));
    studio.shoot_scene(&with_areas(Some([0; 32]))).shows(MIDDLE, RED);
    studio.shoot_scene(&with_areas(Some([2; 32]))).shows(MIDDLE, BLACK);
    studio.shoot_scene(&with_areas(None)).shows(MIDDLE, BLACK);
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, RED);
    load(&mut studio, Map { near_sees_far: false, ..Map::new("red") });
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, BLACK);
}

#[test]
fn a_dynamic_light_brightens_the_walls_that_allow_it() {
    let mut studio = studio();
    let light = Light { origin: Vec3::new(64.0, 0.0, 0.0), radius: 48.0, color: Vec3::X, additive: false };
    for (wall, lit) in [("grey", [200, 100, 100]), ("unlit", [100; 3])] {
        load(&mut studio, Map { lightmaps: [[100; 3]; 2], ..Map::new(wall) });
        studio
            .shoot_scene(&Scene { lights: vec![light], ..scene(&[]) })
            .shows(MIDDLE, lit)
            .shows((8, 16), [100; 3]);
    }
}

#[test]
fn an_additive_light_shows_even_on_a_black_wall() {
    let mut studio = studio();
    load(&mut studio, Map { lightmaps: [[0; 3]; 2], ..Map::new("grey") });
    for (additive, lit) in [(false, BLACK), (true, RED)] {
        let light = Light { origin: Vec3::X * 64.0, radius: 48.0, color: Vec3::X, additive };
        studio.shoot_scene(&Scene { lights: vec![light], ..scene(&[]) }).shows(MIDDLE, lit);
    }
}

#[test]
fn fog_covers_solid_things_and_thins_glowing_ones() {
    let mut studio = studio();
    // A quarter of the way to opaque is half as dense.
    for (wall, expected) in [("red", [128, 0, 128]), ("glow", [128, 0, 0])] {
        load(&mut studio, Map { fog: Some("mist"), ..Map::new(wall) });
        studio.shoot_scene(&scene(&[])).shows(MIDDLE, expected);
    }
}

#[test]
fn the_sky_lies_behind_everything() {
    let mut studio = studio();
    load(&mut studio, Map::new("box"));
    let turned = glam::Quat::from_rotation_z(45f32.to_radians());
    let mut half_left = scene(&[]);
    half_left.view.eye.origin.x = 60.0;
    half_left.view.eye.axes = Vec3::AXES.map(|axis| turned * axis);
    studio.shoot_scene(&half_left).shows((8, 16), BLUE).shows((24, 16), RED);

    load(&mut studio, Map::new("clouds"));
    let far =
        entity(Shape::Sprite { radius: 1e4, rotation: 0.0 }, Vec3::X * 6e4, Some(studio.shader("glow")));
    studio.shoot_scene(&scene(&[far])).shows(MIDDLE, [255, 255, 0]).shows((8, 8), GREEN);
}

#[test]
fn a_model_is_lit_from_the_grid_at_its_lighting_origin() {
    let mut studio = studio();
    load(&mut studio, Map::new("red"));
    let square = model(studio.renderer.register_model("a.md3").unwrap());
    for (height, expected) in [(0.0, [152, 32, 32]), (64.0, [92, 67, 32]), (128.0, [32, 132, 32])] {
        let shape = Shape::Model(Model { lighting_origin: Vec3::Z * height, ..square });
        studio.shoot_scene(&scene(&[entity(shape, Vec3::X * 48.0, None)])).shows(MIDDLE, expected);
    }
}

#[test]
fn the_world_entity_can_remap_a_shader() {
    let mut studio = studio();
    let entities = "{\n\"vertexremapshader\" \"red;blue\"\n\"remapshader1\" \"red;green\"\n}\n{ broken";
    load(&mut studio, Map { entities, ..Map::new("red") });
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, GREEN);
}

#[test]
fn a_missing_texture_only_warns() {
    let mut studio = studio();
    load(&mut studio, Map::new("textures/lost"));
    assert_eq!(
        studio.renderer.take_warnings(),
        ["maps/test.bsp: shader textures/lost: textures/lost: not found"]
    );
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, [32; 3]);
}

#[test]
fn absurd_numbers_spoil_no_later_frame() {
    let mut studio = studio();
    load(&mut studio, Map { fog: Some("mist"), ..Map::new("grey") });
    let models = ["a.md3", "*1"].map(|name| model(studio.renderer.register_model(name).unwrap()));
    for number in [0.0, f32::MIN_POSITIVE, -1.0, 1e20, f32::MAX, f32::MIN] {
        let vector = Vec3::splat(number);
        let pose = harena_scene::Pose { from: u32::MAX, to: 0, fraction: number };
        let stretched =
            |model| Shape::Model(Model { axes: [vector; 3], pose, lighting_origin: vector, ..model });
        let sprite = Shape::Sprite { radius: number, rotation: number };
        let shapes = [
            stretched(models[0]),
            stretched(models[1]),
            sprite,
            Shape::RailCore(vector),
            Shape::Lightning(vector),
            Shape::Portal { camera: Orientation { origin: vector, axes: [vector; 3] } },
        ];
        let entities = [vector, Vec3::X * 64.0].map(|origin| {
            shapes.map(|shape| Entity { shader_start: i32::MIN, ..entity(shape, origin, None) })
        });
        let mut absurd = scene(entities.as_flattened());
        absurd.view.time = i32::MAX;
        absurd.lights.push(Light { origin: Vec3::X * 64.0, radius: number, color: vector, additive: true });
        studio.renderer.draw_scene(&absurd).unwrap();
        absurd.view.eye = Orientation { origin: vector, axes: [vector; 3] };
        studio.renderer.draw_scene(&absurd).unwrap();
        let rect = Rect { position: -vector.truncate(), size: vector.truncate() };
        absurd.view.viewport = rect;
        studio.renderer.draw_scene(&absurd).unwrap();
        studio.renderer.draw_quads(&[Quad { rect, ..quad(None) }]).unwrap();
        studio.shoot();
    }
    studio.shoot_scene(&scene(&[])).shows(MIDDLE, [128, 128, 255]);
}
