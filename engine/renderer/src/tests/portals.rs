//! Mirrors and portals.

use harena_scene::Model;

use super::set::Set;
use super::*;

fn studio() -> Studio {
    let script = "glass { portal { map $whiteimage blendFunc gl_zero gl_one depthWrite } }
        gate { portal { map $whiteimage blendFunc blend alphaGen portal 128 rgbGen const ( 0 0 0 ) depthWrite } }
        solid { { map $whiteimage rgbGen entity } }
        heaven { skyParms - 512 - { map green } }";
    Studio::new(script, &[("a.md3", files::model("red"))])
}

/// Covers pixels 8 to 23 each way.
fn with_pane(shader: &str) -> Set {
    Set::default().square(shader, [64.0, 0.0, 0.0], Vec3::NEG_X, 32.0)
}

fn mirror(x: f32, y: f32) -> Entity {
    entity(Shape::Mirror, Vec3::new(x, y, 0.0), None)
}

#[test]
fn a_mirror_shows_what_is_before_it_and_nothing_of_what_is_behind() {
    let mut studio = studio();
    studio.furnish(
        with_pane("glass")
            .square("red", [-32.0, 40.0, 0.0], Vec3::X, 40.0)
            .square("heaven", [-32.0, -40.0, 0.0], Vec3::X, 40.0)
            .square("blue", [80.0, 0.0, 0.0], Vec3::X, 999.0)
            .square("blue", [80.0, 0.0, 0.0], Vec3::NEG_X, 999.0),
    );

    let shot = studio.shoot_scene(&scene(&[mirror(60.0, 0.0)]));
    shot.shows((12, 16), RED).shows((20, 16), GREEN).shows((7, 16), BLUE).shows((24, 16), BLUE);
    assert_eq!(studio.renderer.frame_counts().views, 2);

    studio.shoot_scene(&scene(&[mirror(-8.0, 0.0)])).shows((12, 16), BLACK);
    studio.renderer.adjust(Settings { portals: false, ..PLAIN });
    studio.shoot_scene(&scene(&[mirror(60.0, 0.0)])).shows((12, 16), BLACK);
}

#[test]
fn what_reaches_through_a_mirror_is_cut_off_at_the_glass() {
    let mut studio = studio();
    studio.furnish(with_pane("glass").square("red", [64.0, 0.0, -16.0], Vec3::Z, 48.0));
    // The floor's near half is seen on rows 20 to 23 of the mirror, and its reflection on rows 18 and 19.
    studio.shoot_scene(&scene(&[mirror(64.0, 0.0)])).shows((16, 19), RED);

    studio.furnish(with_pane("glass").square("red", [112.0, 0.0, -16.0], Vec3::Z, 52.0));
    studio.shoot_scene(&scene(&[mirror(64.0, 0.0)])).shows((16, 22), BLACK).shows((16, 18), BLACK);
}

#[test]
fn a_player_sees_their_body_in_a_mirror_and_not_the_gun_in_their_hand() {
    let mut studio = studio();
    studio.furnish(with_pane("glass"));
    let (square, solid) =
        (model(studio.renderer.register_model("a.md3").unwrap()), Some(studio.shader("solid")));
    let turned = Shape::Model(Model { axes: [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z], ..square });
    let sprite = Shape::Sprite { radius: 16.0, rotation: 0.0 };

    for shape in [turned, sprite] {
        for (flags, expected) in [(EntityFlags::THIRD_PERSON, WHITE), (EntityFlags::FIRST_PERSON, BLACK)] {
            let figure = Entity { flags, ..entity(shape, Vec3::ZERO, solid) };
            studio.shoot_scene(&scene(&[mirror(64.0, 0.0), figure])).shows(MIDDLE, expected);
        }
    }
}

#[test]
fn two_mirrors_each_show_their_own_view() {
    let mut studio = studio();
    studio.furnish(
        Set::default()
            .square("glass", [0.0, 64.0, 0.0], Vec3::NEG_Y, 128.0)
            .square("glass", [0.0, -64.0, 0.0], Vec3::Y, 128.0)
            .square("red", [200.0, 32.0, 0.0], Vec3::NEG_X, 32.0)
            .square("green", [200.0, -32.0, 0.0], Vec3::NEG_X, 32.0),
    );
    let shot = studio.shoot_scene(&scene(&[mirror(64.0, 60.0), mirror(64.0, -60.0)]));
    shot.shows((6, 16), RED).shows((3, 16), GREEN).shows((25, 16), GREEN).shows((28, 16), RED);
}

#[test]
fn a_portal_shows_another_place_turns_with_its_camera_and_shuts_from_afar() {
    let mut studio = studio();
    studio.furnish(
        with_pane("gate")
            .square("red", [-32.0, 1064.0, 0.0], Vec3::NEG_Y, 32.0)
            .square("green", [32.0, 1064.0, 0.0], Vec3::NEG_Y, 32.0)
            .square("blue", [0.0, 990.0, 0.0], Vec3::NEG_Y, 99.0),
    );
    let through = |left, up| {
        let camera = Orientation { origin: Vec3::Y * 1000.0, axes: [Vec3::Y, left, up] };
        scene(&[entity(Shape::Portal { camera }, Vec3::X * 40.0, None)])
    };
    // The corners are at 78 of the 128 units in which the gate turns black.
    let (red, green) = ([99, 0, 0], [0, 99, 0]);

    // A surface that faces -x turns its view over, as it does in Quake III.
    studio.shoot_scene(&through(Vec3::X, Vec3::NEG_Z)).shows((14, 16), red).shows((18, 16), green);
    studio.shoot_scene(&through(Vec3::Z, Vec3::X)).shows((16, 14), red).shows((16, 18), green);

    let mut afar = through(Vec3::X, Vec3::NEG_Z);
    afar.view.eye.origin.x = -70.0;
    studio.shoot_scene(&afar).shows(MIDDLE, BLACK);
    assert_eq!(studio.renderer.frame_counts().views, 1);
}

#[test]
fn a_hall_of_mirrors_opens_only_the_nearest_few() {
    let mut studio = studio();
    let distances = (1..200u8).map(|number| 100.0 * f32::from(number));
    let hall =
        distances.clone().fold(Set::default(), |set, x| set.square("glass", [x, 0.0, 0.0], Vec3::NEG_X, x));
    studio.furnish(hall);

    studio.shoot_scene(&scene(&Vec::from_iter(distances.map(|x| mirror(x, 0.0)))));

    assert_eq!(studio.renderer.frame_counts().views, 5);
}
