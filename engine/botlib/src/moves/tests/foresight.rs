//! Predicting moves, looking along routes, and numbers that make no sense.

use glam::{Vec3, vec3};
use harena_botfiles::Random;
use harena_collision::Contents;
use harena_navigation::{Travel, WayKind};

use super::level::{Level, installed};
use super::runner::Runner;
use super::yard::{START, Yard, east, west};
use crate::moves::*;

fn foresee(level: &Level, rehearsal: Rehearsal) -> Prediction {
    predict(&level.scene(), level.navigation(), &level.physics, &rehearsal)
}

fn running_east(stop: Stops) -> Rehearsal {
    let (origin, command) = (START, Vec3::X * 400.0);
    let frames = 40;
    Rehearsal {
        origin,
        on_ground: true,
        command,
        command_frames: frames,
        frames,
        frame_time: 0.05,
        stop,
        ..Rehearsal::default()
    }
}

#[test]
fn a_prediction_follows_the_real_player_up_stairs_along_a_wall_and_off_a_ledge() {
    let yard = Yard::new(0.0, -100.0).block([-200.0, -400.0, 0.0], [0.0, 400.0, 16.0], Contents::SOLID);
    let mut level = yard.block([-600.0, 60.0, -100.0], [600.0, 90.0, 200.0], Contents::SOLID).build();
    let direction = vec3(0.8, 0.6, 0.0);
    let foreseen = foresee(&level, Rehearsal { command: direction * 400.0, ..running_east(Stops::empty()) });

    let mut runner = Runner::new(&mut level, START, 50);
    runner.input.go(direction, 400.0);
    (0..40).for_each(|_| runner.run());
    assert!(foreseen.origin.distance(runner.player.origin) < 12.0, "{foreseen:?} {}", runner.player.origin);
    assert_eq!((foreseen.frames, foreseen.time, foreseen.area), (40, 2.0, Some(east())));
}

#[test]
fn a_prediction_stops_at_what_it_is_asked_to() {
    let yard = Yard::new(0.0, -300.0).block([0.0, -400.0, -300.0], [600.0, 400.0, -280.0], Contents::SLIME);
    let level = yard.build();
    let endings = [
        (Stops::HIT_GROUND, -300.0..-290.0),
        (Stops::GAP, -2.0..15.2),
        (Stops::ENTER_AREA, 14.9..15.1),
        (Stops::LEAVE_GROUND, 15.0..32.0),
        (Stops::FALL_DAMAGE, 250.0..330.0),
        (Stops::ENTER_SLIME, 250.0..330.0),
        (Stops::LAND_IN_AREA, 250.0..330.0),
    ];
    for (stop, place) in endings {
        let rehearsal = running_east(stop | Stops::ENTER_LAVA | Stops::TELEPORTER);
        let ending = foresee(&level, Rehearsal { stop_area: Some(east()), ..rehearsal });
        assert!(ending.stopped == stop && place.contains(&ending.origin.x), "{stop:?}: {ending:?}");
    }
    let endless = Rehearsal { frames: u32::MAX, ..running_east(Stops::empty()) };
    assert_eq!(foresee(&level, endless).frames, MAX_FRAMES);
}

#[test]
fn the_view_follows_the_route_round_a_corner_where_an_enemy_first_shows() {
    let yard = Yard::new(0.0, 0.0).block([-20.0, -400.0, 0.0], [-10.0, 284.0, 200.0], Contents::SOLID);
    let yard = yard.way(WayKind::Walk, [-40.0, 300.0, 24.0], [40.0, 300.0, 24.0]);
    let (mut level, goal, travel) = (yard.build(), yard.goal(), Travel::DEFAULT);
    Runner::new(&mut level, START, 100).think(|walker, around, input| {
        assert_eq!(walker.look_ahead(around, goal, travel, 300.0), None);
        walker.head_for(around, goal, travel, input);
        let ahead = |distance| walker.look_ahead(around, goal, travel, distance).unwrap().round();
        assert_eq!([437.0, 9000.0].map(ahead), [vec3(0.0, 300.0, 24.0), goal.origin]);
        assert_eq!(first_seen(around, START, west(), goal, None, travel), Some(vec3(40.0, 300.0, 24.0)));
    });
}

#[test]
fn whoever_stands_on_a_lift_is_where_it_leads() {
    let yard = Yard::new(128.0, 300.0).model(
        "classname func_plat height 300",
        [0.0, -64.0, 284.0],
        [128.0, 64.0, 300.0],
    );
    let mut level =
        yard.way(WayKind::Lift { model: 1, height: 300.0 }, [-20.0, 0.0, 24.0], [140.0, 0.0, 324.0]).build();
    Runner::new(&mut level, START, 100).think(|_, around, _| {
        let areas = [START, START.with_x(64.0)].map(|origin| standing_area(around, origin, None));
        assert_eq!(areas, [Some(west()), Some(east())]);
    });
}

#[test]
fn everything_is_solid_once_a_call_has_used_up_its_traces() {
    let level = Level::installed(&installed(), "oa_dm4").unwrap();
    let (scene, far_above) = (level.scene(), Vec3::Z * 60_000.0);
    let look = harena_collision::Sweep::ray(far_above, far_above + Vec3::X, Contents::SOLID);
    let answered = (0..10_000_000).take_while(|_| !scene.trace(&look, None).0.all_solid).count();
    assert!((20_000..10_000_000).contains(&answered), "{answered}");
    assert!(!level.scene().trace(&look, None).0.all_solid);
}

#[test]
fn library_variables_change_the_physics_unless_they_are_senseless() {
    let variables = [("sv_gravity", 200.0), ("phys_jumpvel", 300.0), ("phys_friction", f32::NAN)];
    let physics = Physics::from_variables(|name| variables.iter().find(|it| it.0 == name).map(|it| it.1));
    assert_eq!(physics, Physics { gravity: 200.0, jump_speed: 300.0, ..Physics::default() });
}

#[test]
fn wild_numbers_and_a_change_of_map_give_finite_input() {
    const WILD: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e20, -1.0, 0.0, 1e-30];
    let levels = [Level::installed(&installed(), "oa_dm3").unwrap(), Yard::new(0.0, 0.0).build()];
    let (mut random, mut walker) = (Random::new(3), Walker::default());
    for round in 0..1500 {
        let level = &levels[usize::from(round % 100 > 90)];
        let navigation = level.navigation();
        let [from, to] =
            [(); 2].map(|()| *navigation.ways().nth(random.below(navigation.way_count())).unwrap().1);
        let mut number =
            |usual: f32| if random.chance(0.04) { WILD[random.below(WILD.len())] } else { usual };
        let (gravity, run_speed, now) = (number(800.0), number(320.0), number(round as f32 / 10.0));
        let (think, speed) = (number(0.1), number(400.0));
        let [origin, velocity, view, target, direction] = [from.start, Vec3::X, Vec3::ZERO, to.end, Vec3::Y]
            .map(|usual| Vec3::from(usual.to_array().map(&mut number)));
        let physics = Physics { gravity, run_speed, ..Physics::default() };
        let around = Surroundings { scene: &level.scene(), navigation, routes: &level.routes, physics, now };
        let (goal, mut input) = (Destination { origin: target, area: Some(to.to) }, Input::default());

        walker.set_pose(Pose { origin, velocity, view, think, on_ground: true, ..Pose::default() });
        walker.clear_spots();
        walker.avoid(Spot { centre: target, radius: speed / 8.0, firm: false });
        let ahead = walker.look_ahead(&around, goal, Travel::all(), speed);
        let progress = walker.head_for(&around, goal, Travel::all(), &mut input);
        let look = progress.look.map(|look| look.angles);
        assert!([ahead, look, Some(progress.direction)].iter().flatten().all(|it| it.is_finite()), "{round}");
        assert!(input.direction.is_finite() && input.speed.is_finite(), "{round}");
        walker.head_along(&around, direction, speed, Gait::from_legacy(round), &mut input);
        assert!(input.direction.is_finite() && input.speed.is_finite(), "{round}");
        let rehearsal = Rehearsal {
            origin,
            velocity,
            command: direction,
            frames: 3,
            frame_time: think,
            ..running_east(Stops::all())
        };
        assert!(predict(around.scene, navigation, &physics, &rehearsal).frames <= 3);
    }
}
