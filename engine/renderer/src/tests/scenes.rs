//! Models, sprites, beams and polygons.

use harena_scene::{Model, Pose, Vertex};

use super::*;

const AHEAD: Vec3 = Vec3::new(64.0, 0.0, 0.0);

fn studio() -> Studio {
    let script = "solid { { map $whiteimage rgbGen entity } }
        glow { cull none { map $whiteimage blendFunc add rgbGen entity } }
        inside { cull back { map red } }
        lifted { deformVertexes move 0 0 32 square 0 1 0 1 { map red } }
        swollen { deformVertexes wave 10000 square 0 32 0.25 0.001 { map red } }
        facing { deformVertexes autosprite { map red } }
        halo { sort opaque { map blue blendFunc add } }
        shiny { { map green } { map lost blendFunc add } }
        nodraw { surfaceparm nodraw }";
    let skins = [("blue.skin", "face,blue"), ("bare.skin", "face,nodraw"), ("shiny.skin", "face,shiny")]
        .map(|(name, text)| (name, text.as_bytes().to_vec()));
    Studio::new(script, &[&skins[..], &[("a.md3", files::model("red"))]].concat())
}

fn sprite(studio: &mut Studio, shader: &str, distance: f32, [red, green, blue]: [u8; 3]) -> Entity {
    let shape = Shape::Sprite { radius: distance / 4.0, rotation: 0.0 };
    Entity {
        color: [red, green, blue, 255],
        ..entity(shape, Vec3::X * distance, Some(studio.shader(shader)))
    }
}

fn square(studio: &mut Studio) -> Model {
    model(studio.renderer.register_model("a.md3").unwrap())
}

fn shoot_model(studio: &mut Studio, model: Model, shader: Option<&str>) -> Shot {
    let shader = shader.map(|name| studio.shader(name));
    studio.shoot_scene(&scene(&[entity(Shape::Model(model), AHEAD, shader)]))
}

#[test]
fn near_things_hide_far_ones_and_glows_come_last() {
    let mut studio = studio();
    let entities =
        [("glow", 32.0, BLUE), ("solid", 64.0, RED), ("solid", 128.0, GREEN), ("glow", 256.0, GREEN)]
            .map(|(shader, distance, color)| sprite(&mut studio, shader, distance, color));
    studio.shoot_scene(&scene(&entities)).shows((12, 12), [255, 0, 255]).shows((11, 12), BLACK);
}

#[test]
fn a_glow_that_calls_itself_opaque_still_shows_over_what_is_behind_it() {
    let mut studio = studio();
    let entities = [sprite(&mut studio, "halo", 32.0, WHITE), sprite(&mut studio, "solid", 64.0, RED)];
    studio.shoot_scene(&scene(&entities)).shows(MIDDLE, [255, 0, 255]);
}

#[test]
fn the_weapon_stays_out_of_walls_and_the_players_own_body_is_unseen() {
    let mut studio = studio();
    let wall = sprite(&mut studio, "solid", 16.0, RED);
    let weapon = Entity { flags: EntityFlags::DEPTH_HACK, ..sprite(&mut studio, "solid", 64.0, GREEN) };
    let body = Entity { flags: EntityFlags::THIRD_PERSON, ..sprite(&mut studio, "glow", 5.0, BLUE) };
    studio.shoot_scene(&scene(&[wall, weapon, body])).shows(MIDDLE, GREEN);
}

#[test]
fn a_later_scene_covers_earlier_ones_and_may_reach_past_the_screen() {
    let mut studio = studio();
    let [near, far] =
        [(16.0, RED), (128.0, GREEN)].map(|(at, color)| scene(&[sprite(&mut studio, "solid", at, color)]));
    studio.renderer.draw_scene(&near).unwrap();
    for position in [Vec2::new(-22.0, -22.0), Vec2::splat(1e9)] {
        let view = View { viewport: Rect { position, size: Vec2::splat(64.0) }, ..far.view };
        studio.renderer.draw_scene(&Scene { view, ..far.clone() }).unwrap();
    }
    studio.shoot().shows((1, 1), BLACK).shows((2, 2), GREEN).shows((17, 17), GREEN).shows((18, 18), RED);
}

#[test]
fn a_model_and_its_tag_blend_between_frames_and_stop_at_the_last() {
    let mut studio = studio();
    let model = Model { pose: Pose { from: 0, to: 99, fraction: 0.5 }, ..square(&mut studio) };
    let shot = shoot_model(&mut studio, model, Some("solid"));
    shot.shows((3, 16), BLACK).shows((4, 16), WHITE).shows((11, 16), WHITE).shows((12, 16), BLACK);

    let tag = |name| studio.renderer.tag(model.id, model.pose, name).unwrap();
    assert_eq!(tag("tag_a"), Some(Orientation { origin: Vec3::Y * 32.0, axes: Vec3::AXES }));
    assert_eq!(tag("tag_b"), None);
    assert_eq!(studio.renderer.model_bounds(model.id).unwrap().1, Vec3::new(0.0, 16.0, 16.0));
}

#[test]
fn a_skin_replaces_a_models_shader_or_hides_the_surface() {
    let mut studio = studio();
    let model = square(&mut studio);
    // With no map there is only ambient light.
    shoot_model(&mut studio, model, None).shows(MIDDLE, [182, 0, 0]);
    for (name, expected) in
        [("blue.skin", [0, 0, 182]), ("green", [0, 182, 0]), ("bare.skin", BLACK), ("shiny.skin", GREEN)]
    {
        let skin = Some(studio.renderer.register_skin(name).unwrap());
        shoot_model(&mut studio, Model { skin, ..model }, None).shows(MIDDLE, expected);
    }
    assert_eq!(studio.renderer.take_warnings(), ["scripts/test.shader: line 8: lost: not found"]);
}

#[test]
fn a_skins_missing_shader_matters_only_for_a_surface_that_a_model_has() {
    let skin = b"blade,gone\nface,lost".to_vec();
    let mut studio = Studio::new("", &[("a.skin", skin), ("a.md3", files::model("red"))]);
    square(&mut studio);

    studio.renderer.register_skin("a.skin").unwrap();

    assert_eq!(studio.renderer.take_warnings(), ["a.skin: shader lost: lost: not found"]);
}

#[test]
fn only_the_chosen_side_of_a_surface_is_drawn() {
    let mut studio = studio();
    let front = square(&mut studio);
    let back = Model { axes: [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z], ..front };
    shoot_model(&mut studio, back, Some("solid")).shows(MIDDLE, BLACK);
    shoot_model(&mut studio, front, Some("inside")).shows(MIDDLE, BLACK);
    shoot_model(&mut studio, back, Some("inside")).shows(MIDDLE, RED);
}

#[test]
fn deforms_move_swell_and_turn_a_surface() {
    let mut studio = studio();
    let model = square(&mut studio);
    shoot_model(&mut studio, model, Some("lifted")).shows((16, 8), RED).shows(MIDDLE, BLACK);
    // Half as far away, so twice as wide.
    shoot_model(&mut studio, model, Some("swollen")).shows((9, 16), RED);

    let edge_on = Model { axes: [Vec3::Y, Vec3::NEG_X, Vec3::Z], ..model };
    shoot_model(&mut studio, edge_on, Some("solid")).shows((13, 13), BLACK);
    shoot_model(&mut studio, edge_on, Some("facing")).shows((13, 13), RED);
}

#[test]
fn beams_and_polygons_are_drawn_where_they_lie() {
    let mut studio = studio();
    let shader = studio.shader("glow");
    let beam = |shape, origin| Entity { color: [0, 60, 0, 255], ..entity(shape, origin, Some(shader)) };
    let at = |y, z| Vec3::new(64.0, y, z);
    let mut scene = scene(&[
        beam(Shape::RailCore(at(-64.0, 32.0)), at(64.0, 32.0)),
        beam(Shape::Lightning(at(-64.0, 0.0)), at(64.0, 0.0)),
    ]);
    let corner = |position| Vertex { position, texture: Vec2::ZERO, color: [255; 4] };
    let vertices = [at(16.0, -24.0), at(-16.0, -24.0), at(-16.0, -48.0), at(16.0, -48.0)].map(corner);
    scene.polygons =
        [4, 2].into_iter().map(|count| (studio.shader("blue"), vertices[..count].to_vec())).collect();
    // The fourth ribbon of the lightning is edge on.
    studio.shoot_scene(&scene).shows((16, 8), [0, 60, 0]).shows(MIDDLE, [0, 180, 0]).shows((13, 26), BLUE);
}

#[test]
fn a_tube_is_solid_and_rail_rings_are_seen_along_the_shot() {
    let mut studio = studio();
    let shader = Some(studio.shader("solid"));
    let tube = entity(Shape::Beam(Vec3::new(64.0, -64.0, 32.0)), Vec3::new(64.0, 64.0, 32.0), shader);
    let rings = entity(Shape::RailRings(Vec3::X * 128.0), Vec3::ZERO, shader);
    studio
        .shoot_scene(&scene(&[tube, rings]))
        .shows((8, 8), WHITE)
        .shows(MIDDLE, WHITE)
        .shows((8, 16), BLACK);
}

#[test]
fn frames_can_count_round_and_round() {
    let mut studio = studio();
    let shader = Some(studio.shader("solid"));
    let model = Model { pose: Pose { from: 2, to: 4, fraction: 0.5 }, ..square(&mut studio) };
    for (flags, expected) in [(EntityFlags::empty(), BLACK), (EntityFlags::WRAP_FRAMES, WHITE)] {
        let square = Entity { flags, ..entity(Shape::Model(model), AHEAD, shader) };
        studio.shoot_scene(&scene(&[square])).shows(MIDDLE, expected);
    }
}
