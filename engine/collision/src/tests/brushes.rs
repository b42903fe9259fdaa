use super::*;

#[test]
fn a_falling_player_stops_an_eighth_above_the_floor() {
    let trace = map_of(vec![floor()]).trace(&walk([0.0, 0.0, 56.125], [0.0, 0.0, -7.875]));
    let expected = Trace {
        fraction: 0.5,
        normal: Vec3::Z,
        surface: SurfaceFlags::METAL_STEPS,
        contents: Contents::SOLID,
        ..Trace::clear(vec3(0.0, 0.0, 24.125))
    };
    assert_eq!(trace, expected);
}

#[test]
fn a_player_within_the_gap_slides_along_but_comes_no_nearer() {
    let map = map_of(vec![floor()]);
    assert_eq!(map.trace(&walk([0.0, 0.0, 24.1], [900.0, 0.0, 24.1])), Trace::clear(vec3(900.0, 0.0, 24.1)));
    assert_eq!(map.trace(&walk([0.0, 0.0, 24.1], [900.0, 0.0, 24.09])).fraction, 0.0);
}

#[test]
fn a_sweep_may_leave_a_wall_but_not_move_within_it() {
    let map = map_of(vec![floor()]);
    let leaving = map.trace(&shot([0.0, 0.0, -8.0], [0.0, 0.0, 8.0]));
    assert_eq!((leaving.start_solid, leaving.all_solid, leaving.fraction), (true, false, 1.0));
    let within = map.trace(&shot([0.0, 0.0, -8.0], [50.0, 0.0, -8.0]));
    assert_eq!((within.start_solid, within.all_solid, within.end), (true, true, vec3(0.0, 0.0, -8.0)));
}

#[test]
fn a_position_that_just_touches_is_solid() {
    let map = map_of(vec![floor(), ramp()]);
    assert!(map.trace(&stand([-200.0, 0.0, 24.0])).all_solid);
    assert!(!map.trace(&stand([-200.0, 0.0, 24.01])).start_solid);
    assert!(map.trace(&stand([50.0, 0.0, 88.0])).all_solid);
    assert!(!map.trace(&stand([50.0, 0.0, 90.0])).start_solid);
}

#[test]
fn a_capsule_sits_lower_on_a_slope_than_its_box() {
    let map = map_of(vec![ramp()]);
    let drop = walk([50.0, 0.0, 200.0], [50.0, 0.0, 0.0]);
    let root_two = 2f32.sqrt();
    assert_near(map.trace(&drop).end, [50.0, 0.0, 50.0 + 15.0 + 24.0 + 0.125 * root_two]);
    assert_near(map.trace(&rounded(drop)).end, [50.0, 0.0, 50.0 + 9.0 + 15.125 * root_two]);
    assert_near(map.trace(&drop).normal, [-1.0 / root_two, 0.0, 1.0 / root_two]);
}

#[test]
fn the_nearest_wall_stops_a_shot_across_rooms_from_either_end() {
    let wall = |x: f32| solid(box_form([x, -50.0, -50.0], [x + 10.0, 50.0, 50.0]));
    let map = map_of(vec![wall(500.0), wall(-300.0), wall(100.0)]);
    assert_near(map.trace(&shot([-900.0, 0.0, 0.0], [900.0, 0.0, 0.0])).end, [-300.125, 0.0, 0.0]);
    assert_near(map.trace(&shot([450.0, 0.0, 0.0], [-900.0, 0.0, 0.0])).end, [110.125, 0.0, 0.0]);
}

#[test]
fn of_two_equally_near_brushes_the_first_is_reported() {
    let clip = Piece { contents: Contents::PLAYER_CLIP.bits(), ..floor() };
    let hit = |pieces| map_of(pieces).trace(&walk([0.0, 0.0, 99.0], [0.0; 3])).contents;
    assert_eq!(hit(vec![clip.clone(), floor()]), Contents::PLAYER_CLIP);
    assert_eq!(hit(vec![floor(), clip]), Contents::SOLID);
}

#[test]
fn contents_add_up_and_keep_bits_that_have_no_name() {
    let odd_water = Contents::WATER | Contents::from_bits_retain(1 << 11);
    let pool = piece(box_form([-50.0; 3], [50.0; 3]), odd_water, SurfaceFlags::empty());
    let map = map_of(vec![ramp(), pool]);
    assert_eq!(map.contents_at(vec3(20.0, 0.0, 10.0)), odd_water | Contents::SOLID);
    assert_eq!(map.contents_at(vec3(10.0, 0.0, 20.0)), odd_water);
    assert_eq!(map.contents_at(vec3(10.0, 0.0, 50.1)), Contents::empty());

    let dive = shot([-20.0, 0.0, 99.0], [-20.0, 0.0, 0.0]);
    assert_eq!(map.trace(&dive).fraction, 1.0);
    assert_eq!(map.trace(&Sweep { mask: !Contents::WATER, ..dive }).contents, odd_water);
}
