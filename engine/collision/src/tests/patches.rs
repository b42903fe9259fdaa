use super::*;

fn drop_at(x: f32, y: f32) -> Sweep {
    shot([x, y, 300.0], [x, y, -100.0])
}

#[test]
fn a_curve_stops_shots_boxes_and_capsules() {
    let map = map_of(vec![hump(32.0)]);
    let trace = map.trace(&drop_at(-64.0, 0.0));
    assert_near(trace.end, [-64.0, 0.0, 16.129]);
    assert_near(trace.normal, vec3(-1.0, 0.0, 4.0).normalize().into());
    assert_eq!((trace.surface, trace.contents), (SurfaceFlags::SLICK, Contents::SOLID));

    let landing = Sweep { bounds: PLAYER, ..drop_at(0.0, 0.0) };
    for sweep in [landing, rounded(landing)] {
        let trace = map.trace(&sweep);
        assert_near(trace.end, [0.0, 0.0, 32.0 + 24.125]);
        assert_eq!(trace.normal, Vec3::Z);
    }
}

#[test]
fn a_curve_is_split_until_it_bows_less_than_sixteen_units() {
    let height_at = |crest, x| map_of(vec![hump(crest)]).trace(&drop_at(x, 0.0)).end.z.floor();
    assert_eq!(height_at(15.0, 0.0), 0.0);
    assert_eq!(height_at(60.0, 64.0), 30.0);
    assert_eq!(height_at(64.0, 64.0), 48.0);
}

#[test]
fn a_curve_stops_nothing_from_behind() {
    let map = map_of(vec![hump(0.0)]);
    assert_eq!(map.trace(&shot([9.0, 0.0, -99.0], [9.0, 0.0, 99.0])).fraction, 1.0);
    assert_eq!(map.trace(&walk([9.0, 0.0, -99.0], [9.0, 0.0, 99.0])).fraction, 1.0);
}

#[test]
fn a_box_catches_the_edge_that_a_shot_passes() {
    let map = map_of(vec![hump(32.0)]);
    assert_eq!(map.trace(&drop_at(20.0, 64.05)).fraction, 1.0);
    assert!(map.trace(&Sweep { bounds: PLAYER, ..drop_at(20.0, 78.0) }).fraction < 1.0);
    assert_eq!(map.trace(&Sweep { bounds: PLAYER, ..drop_at(20.0, 80.0) }).fraction, 1.0);
}

#[test]
fn a_curve_has_no_inside_but_a_player_cannot_stand_in_it() {
    let map = map_of(vec![hump(200.0)]);
    assert!(map.trace(&stand([0.0, 0.0, 200.0])).all_solid);
    assert!(!map.trace(&stand([0.0, 0.0, 60.0])).start_solid);
    assert_eq!(map.contents_at(vec3(0.0, 0.0, 199.0)), Contents::empty());
}

#[test]
fn a_column_stops_shots_from_all_around() {
    let ring = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
    let row = |z| ring.map(|(x, y)| vec3(x as f32 * 64.0, y as f32 * 64.0, z));
    let map = map_of(vec![solid(Form::Patch(9, [0.0, 50.0, 100.0].map(row).concat()))]);
    for degrees in 0..360 {
        let outward = glam::Vec2::from_angle((degrees as f32 + 0.5).to_radians());
        let trace = map.trace(&shot((outward * 200.0).extend(40.0).into(), [0.0, 0.0, 40.0]));
        assert!((60.0..69.0).contains(&trace.end.truncate().length()), "at {degrees} degrees: {trace:?}");
    }
}

#[test]
fn a_patch_with_no_area_is_harmless() {
    let map = map_of(vec![solid(Form::Patch(3, vec![Vec3::ZERO; 9]))]);
    assert_eq!(map.trace(&walk([0.0, 0.0, 99.0], [0.0, 0.0, -99.0])).fraction, 1.0);
}

#[test]
fn curves_that_would_take_too_long_to_build_are_refused() {
    let error = |pieces| load(&draft(vec![pieces]).to_bytes()).unwrap_err().to_string();
    assert_eq!(
        error(vec![hump(1.0), hump(1e30)]),
        "maps/draft.bsp: surfaces[1]: the patch needs more than 129 points along one side"
    );
    let crumpled =
        (0..31 * 31).map(|n: i32| vec3((n % 31) as f32, (n / 31) as f32, (n * n % 17) as f32) * 20.0);
    assert!(error(vec![solid(Form::Patch(31, crumpled.collect()))]).ends_with("more than 4096 planes"));
    // Points along one line make many cells but no planes, so this is cheap to get through.
    let line = (0..31 * 31).map(|n| Vec3::X * n as f32);
    assert!(
        error(vec![solid(Form::Patch(31, line.collect())); 1200]).ends_with("the map has too many curves")
    );
}

#[test]
fn curves_that_collapse_to_lines_still_count_as_work() {
    let arch = [Vec3::ZERO, vec3(100.0, 0.0, 400_000.0), Vec3::X * 200.0];
    let patches = vec![solid(Form::Patch(3, arch.repeat(3))); 8000];
    let error = load(&draft(vec![patches]).to_bytes()).unwrap_err();
    assert!(error.cause().ends_with("the map has too many curves"), "{error}");
}
