use super::*;

fn linked(bodies: &[Body]) -> (World, Vec<Option<Body>>) {
    let (mut world, _) = world_with_door();
    for (id, body) in (0..).zip(bodies) {
        world.link(id, body).unwrap();
    }
    (world, bodies.iter().copied().map(Some).collect())
}

fn along_x() -> Sweep {
    shot([-900.0, 0.0, 30.0], [900.0, 0.0, 30.0])
}

fn found(world: &World, bounds: Bounds) -> Vec<u16> {
    let mut found = vec![999];
    world.entities_in_box(bounds, &mut found);
    found
}

#[test]
fn a_trace_says_what_it_hit() {
    let (world, bodies) = linked(&[player_at(500.0), player_at(-100.0), player_at(100.0)]);
    let (trace, hit) = world.trace(&bodies, &along_x(), None);
    assert_near(trace.end, [-115.125, 0.0, 30.0]);
    assert_eq!(hit, 1);
    assert_eq!(world.trace(&bodies, &shot([0.0, 0.0, 30.0], [0.0, 0.0, -30.0]), None).1, ENTITY_WORLD);
    assert_eq!(world.trace(&bodies, &shot([0.0, 0.0, 30.0], [0.0, 0.0, 60.0]), None).1, ENTITY_NONE);
}

#[test]
fn a_trace_passes_through_the_ignored_what_it_owns_and_its_siblings() {
    let missile = |x, owner| Body { owner, ..player_at(x) };
    let (world, bodies) =
        linked(&[missile(-300.0, Some(2)), missile(-200.0, Some(2)), player_at(0.0), player_at(99.0)]);
    let hit = |ignore| world.trace(&bodies, &along_x(), ignore).1;
    assert_eq!([None, Some(2), Some(1), Some(3), Some(5000)].map(hit), [0, 3, 2, 0, 0]);

    let (world, bodies) = linked(&[missile(0.0, Some(ENTITY_NONE)), missile(99.0, Some(ENTITY_NONE))]);
    assert_eq!([ENTITY_NONE, 1].map(|ignore| world.trace(&bodies, &along_x(), Some(ignore)).1), [0, 0]);
}

#[test]
fn contents_are_read_afresh_without_a_new_link() {
    let (world, mut bodies) = linked(&[player_at(0.0)]);
    bodies[0] = Some(Body { contents: Contents::CORPSE, ..player_at(0.0) });
    assert_eq!(world.trace(&bodies, &along_x(), None).1, ENTITY_NONE);
    assert_eq!(world.trace(&bodies, &Sweep { mask: Contents::all(), ..along_x() }, None).1, 0);
    assert_eq!(world.trace(&bodies[..0], &Sweep { mask: Contents::all(), ..along_x() }, None).1, ENTITY_NONE);
}

#[test]
fn starting_inside_one_entity_is_remembered_when_another_is_hit() {
    let (world, bodies) = linked(&[player_at(-900.0), player_at(0.0)]);
    let (trace, hit) = world.trace(&bodies, &along_x(), None);
    assert_eq!((trace.start_solid, trace.all_solid, hit), (true, false, 1));
}

#[test]
fn linking_again_moves_an_entity_and_unlinking_hides_it() {
    let (mut world, _) = linked(&[player_at(-500.0)]);
    let bounds = world.link(0, &player_at(500.0)).unwrap();
    assert_eq!(bounds, Bounds::new(vec3(484.0, -16.0, 5.0), vec3(516.0, 16.0, 63.0)));
    assert_eq!((found(&world, cube(2000.0)), found(&world, cube(483.0))), (vec![0], vec![]));
    world.unlink(0);
    world.unlink(0);
    assert!(!world.is_linked(0) && found(&world, cube(2000.0)).is_empty());
}

#[test]
fn entities_are_found_in_quake_3s_order() {
    let (world, _) = linked(&[-200.0, 200.0, 201.0, 0.0].map(player_at));
    assert_eq!(found(&world, cube(2000.0)), [3, 2, 1, 0]);
    let (world, _) =
        linked(&[0.0, 201.0, 200.0, -200.0].map(|x| Body { origin: vec3(x, 99.0, 0.0), ..player_at(0.0) }));
    assert_eq!(found(&world, cube(2000.0)), [0, 2, 1, 3]);
}

#[test]
fn only_nonsense_is_left_unlinked() {
    let (mut world, _) = linked(&[player_at(0.0)]);
    assert_eq!(world.link(0, &player_at(f32::NAN)), None);
    assert_eq!(world.link(MAX_ENTITIES, &player_at(0.0)), None);
    assert!(!world.is_linked(0) && !world.is_linked(MAX_ENTITIES));
    assert!(world.link(0, &player_at(1e9)).is_some());
}

#[test]
fn a_turned_model_is_linked_widely_but_touched_exactly() {
    let (mut world, door) = world_with_door();
    let door = Body { angles: vec3(0.0, 90.0, 0.0), ..door };
    assert_near(world.link(7, &door).unwrap().max, [144.12; 3]);
    assert!(world.touches(&door, cube(5.0).moved(vec3(90.0, 0.0, 50.0)), false));
    assert!(!world.touches(&door, cube(5.0).moved(vec3(0.0, 90.0, 50.0)), false));
}

#[test]
fn a_point_is_filled_by_the_map_and_the_entities_around_it() {
    let (world, bodies) = linked(&[Body { origin: Vec3::ZERO, ..player_at(0.0) }]);
    assert_eq!(world.contents_at(&bodies, Vec3::NEG_Z, None), Contents::SOLID | Contents::BODY);
    assert_eq!(world.contents_at(&bodies, Vec3::NEG_Z, Some(0)), Contents::SOLID);
    assert_eq!(world.contents_at(&bodies, vec3(15.5, 0.0, 1.0), None), Contents::empty());
}

#[test]
fn solids_are_packed_for_the_wire() {
    let player = player_at(0.0);
    assert_eq!(player.packed_solid(), 0x40_18_0F);
    assert_eq!(
        Body { bounds: Bounds::new(Vec3::ONE, Vec3::splat(999.0)), ..player }.packed_solid(),
        0xFF_01_FF
    );
    assert_eq!(Body { contents: Contents::CORPSE, ..player }.packed_solid(), 0);
    assert_eq!(world_with_door().1.packed_solid(), 0xFF_FF_FF);
}

#[test]
fn a_query_gives_up_among_too_many_copies_of_a_costly_model() {
    let cuts = vec![bsp::Plane { normal: Vec3::X, distance: 1.0 }; 1 << 18];
    let gem = solid(Form::Brush(bsp::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }, cuts));
    let map = Arc::new(load(&draft(vec![vec![floor()], vec![gem]]).to_bytes()).unwrap());
    let copy =
        Body { model: map.inline_model(1), bounds: cube(99.0), contents: Contents::all(), ..Body::default() };
    let (mut world, bodies) = (World::new(map), vec![Some(copy); 600]);
    let sweep = shot([0.0, 0.0, 50.0], [0.0, 0.0, 60.0]);
    let mut with_copies = |count| {
        (0..count).for_each(|id| _ = world.link(id, &copy));
        (world.trace(&bodies, &sweep, None).0.all_solid, world.contents_at(&bodies, sweep.start, None))
    };
    assert_eq!(with_copies(500), (false, Contents::empty()));
    assert_eq!(with_copies(600), (true, Contents::SOLID));
}
