use super::*;

fn trace_at_origin(sweep: &Sweep, shape: Shape) -> Trace {
    map_of(vec![]).trace_shape(sweep, shape, Vec3::ZERO, Vec3::ZERO)
}

#[test]
fn an_inline_model_is_not_part_of_the_world() {
    let (world, door) = world_with_door();
    assert_eq!(world.map().trace(&shot([-99.0, 0.0, 50.0], [99.0, 0.0, 50.0])).fraction, 1.0);
    assert_eq!(door.bounds, Bounds::new(vec3(-9.0, -101.0, -1.0), vec3(9.0, 101.0, 101.0)));
    assert_eq!((world.map().inline_model_count(), world.map().inline_model(2)), (2, None));
}

#[test]
fn an_inline_model_moves_and_turns() {
    let (world, door) = world_with_door();
    let (origin, yawed) = (vec3(300.0, 0.0, 0.0), vec3(0.0, 90.0, 0.0));
    let trace = world.map().trace_shape(
        &shot([390.0, -99.0, 50.0], [390.0, 99.0, 50.0]),
        door.shape(),
        origin,
        yawed,
    );
    assert_near(trace.end, [390.0, -8.125, 50.0]);
    assert_near(trace.normal, [0.0, -1.0, 0.0]);

    let is_solid = |point, angles| {
        !world.map().shape_contents_at(origin + point, door.shape(), origin, angles).is_empty()
    };
    assert!(is_solid(vec3(90.0, 0.0, 50.0), yawed) && !is_solid(vec3(90.0, 0.0, 50.0), Vec3::ZERO));
    assert!(is_solid(vec3(50.0, 0.0, 0.0), vec3(90.0, 0.0, 0.0)), "pitch tips its top forward");
    assert!(is_solid(vec3(0.0, -50.0, 0.0), vec3(0.0, 0.0, 90.0)), "roll tips its top to the right");
}

#[test]
fn model_zero_is_the_whole_world() {
    let (map, raised) = (map_of(vec![floor()]), Vec3::Z * 10.0);
    let trace = map.trace_shape(
        &shot([0.0, 0.0, 99.0], [0.0; 3]),
        Shape::Inline(InlineModel::WORLD),
        raised,
        Vec3::ZERO,
    );
    assert_near(trace.end, [0.0, 0.0, 10.125]);
}

#[test]
fn a_box_ignores_its_angles_and_is_made_of_body() {
    let sweep = walk([-99.0, 0.0, 0.0], [99.0, 0.0, 0.0]);
    let trace = map_of(vec![]).trace_shape(&sweep, Shape::Box(cube(10.0)), Vec3::X, Vec3::splat(45.0));
    assert_near(trace.end, [-24.125, 0.0, 0.0]);
    assert_eq!((trace.normal, trace.contents), (Vec3::NEG_X, Contents::BODY));
    assert_eq!(
        trace_at_origin(&Sweep { mask: Contents::SOLID, ..sweep }, Shape::Box(cube(10.0))).fraction,
        1.0
    );
}

#[test]
fn capsules_meet_side_to_side_and_end_to_end() {
    let side =
        trace_at_origin(&rounded(walk([-99.0, 18.075, 5.0], [99.0, 18.075, 5.0])), Shape::Capsule(PLAYER));
    assert_near(side.end, [-24.1, 18.075, 5.0]);
    assert_near(side.normal, [-0.8, 0.6, 0.0]);

    let top = trace_at_origin(&rounded(walk([0.0, 0.0, 99.0], [0.0; 3])), Shape::Capsule(PLAYER));
    assert_near(top.end, [0.0, 0.0, 56.125]);
    assert_eq!((top.normal, top.distance, top.contents), (Vec3::Z, 32.0, Contents::BODY));
}

#[test]
fn a_capsule_that_has_stopped_against_another_can_back_away() {
    let stop =
        trace_at_origin(&rounded(walk([-99.0, 7.0, 30.0], [99.0, 7.0, 30.0])), Shape::Capsule(PLAYER)).end;
    let go = |end| trace_at_origin(&rounded(walk(stop.into(), end)), Shape::Capsule(PLAYER));
    assert_eq!(go([-99.0, 7.0, 30.0]).fraction, 1.0);
    assert!(go([99.0, 7.0, 30.0]).fraction < 1e-5 && !go([99.0, 7.0, 30.0]).start_solid);
}

#[test]
fn only_round_movers_fit_beside_a_capsules_corner() {
    let is_stuck = |sweep| trace_at_origin(&sweep, Shape::Capsule(PLAYER)).all_solid;
    assert!(is_stuck(stand([25.0, 25.0, 0.0])));
    assert!(!is_stuck(rounded(stand([25.0, 25.0, 0.0]))));
    assert!(is_stuck(rounded(stand([20.0, 20.0, 0.0]))));

    let over_the_shoulder = shot([-99.0, 13.0, 30.0], [99.0, 13.0, 30.0]);
    assert_eq!(trace_at_origin(&over_the_shoulder, Shape::Capsule(PLAYER)).fraction, 1.0);
    assert!(trace_at_origin(&over_the_shoulder, Shape::Box(PLAYER)).fraction < 1.0);

    let contents =
        |point| map_of(vec![]).shape_contents_at(point, Shape::Capsule(PLAYER), Vec3::ZERO, Vec3::ZERO);
    assert_eq!(
        [vec3(0.0, 0.0, 31.0), vec3(13.0, 13.0, 0.0)].map(contents),
        [Contents::BODY, Contents::empty()]
    );
}
