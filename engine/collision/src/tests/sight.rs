use super::*;

/// A point in each of the four rooms.
const ROOMS: [Vec3; 4] =
    [vec3(-600.0, 0.0, 50.0), vec3(-200.0, 0.0, 50.0), vec3(200.0, 0.0, 50.0), vec3(600.0, 0.0, 50.0)];
const OUTSIDE: Vec3 = vec3(0.0, 0.0, -900.0);
const DOORS: [u16; 3] = [100, 101, 102];

/// A closed door between each two rooms, and in room `n` entity `n`.
fn corridor() -> World {
    let (mut world, door) = world_with_door();
    for (id, x) in DOORS.into_iter().zip([-400.0, 0.0, 400.0]) {
        world.link(id, &Body { origin: Vec3::X * x, ..door });
    }
    for (id, room) in (0..).zip(ROOMS) {
        world.link(id, &player_at(room.x));
    }
    world
}

fn seen_from(world: &World, point: Vec3) -> Vec<u16> {
    let viewpoint = world.viewpoint(point);
    (0..=MAX_ENTITIES).filter(|&id| world.sees(&viewpoint, id)).collect()
}

fn area_bits(world: &World, point: Vec3) -> Vec<u8> {
    let (bits, length) = world.viewpoint(point).connected_areas();
    bits[..length].to_vec()
}

#[test]
fn a_room_may_see_only_its_neighbours() {
    let map = map_of(vec![]);
    let clusters = ROOMS.map(|room| map.locate(room).cluster.unwrap());
    assert_eq!(
        clusters.map(|cluster| map.visible_from(clusters[1]).contains(cluster)),
        [true, true, true, false]
    );
    assert_eq!(map.locate(ROOMS[3]).area, map.area(3));
    assert_eq!((map.area_count(), map.area(4)), (4, None));
    assert_eq!(map.locate(OUTSIDE), Location { cluster: None, area: None });
}

#[test]
fn a_closed_door_is_seen_from_both_sides_but_hides_what_is_behind_it() {
    let mut world = corridor();
    assert_eq!(seen_from(&world, ROOMS[1]), [1, 100, 101]);
    assert_eq!(area_bits(&world, ROOMS[1]), [0b0010]);
    assert!(!world.in_pvs(ROOMS[1], ROOMS[2], false) && world.in_pvs(ROOMS[1], ROOMS[2], true));

    world.set_portal(DOORS[2], true);
    world.set_portal(DOORS[1], true);
    assert_eq!(seen_from(&world, ROOMS[1]), [1, 2, 100, 101, 102]);
    assert_eq!(area_bits(&world, ROOMS[1]), [0b1110]);
    assert!(world.in_pvs(ROOMS[1], ROOMS[2], false) && !world.in_pvs(ROOMS[1], ROOMS[3], false));

    world.unlink(2);
    assert_eq!(seen_from(&world, ROOMS[1]), [1, 100, 101, 102]);
}

#[test]
fn openings_are_counted_and_extra_closes_are_ignored() {
    let mut world = corridor();
    let states = [false, false, true, true, false, false].map(|open| {
        world.set_portal(DOORS[0], open);
        world.in_pvs(ROOMS[0], ROOMS[1], false)
    });
    assert_eq!(states, [false, false, true, true, true, false]);
}

#[test]
fn only_an_entity_across_two_areas_is_a_portal() {
    let mut world = corridor();
    [0, 50, 5000].into_iter().for_each(|id| world.set_portal(id, true));
    assert_eq!(area_bits(&world, ROOMS[0]), [0b0001]);
}

#[test]
fn from_outside_the_whole_map_is_drawn_but_no_entity_is_sent() {
    let world = corridor();
    assert_eq!(area_bits(&world, OUTSIDE), [0xFF]);
    assert_eq!(seen_from(&world, OUTSIDE), []);
}

#[test]
fn an_entity_in_more_clusters_than_are_remembered_is_still_seen() {
    let dividers = (0..40).map(|x| x as f32 * 10.0).collect();
    let mut world =
        World::new(Arc::new(load(&Draft { dividers, ..draft(vec![vec![]]) }.to_bytes()).unwrap()));
    world.link(0, &Body { bounds: cube(450.0), ..Body::default() });
    assert_eq!([-5.0, 395.0].map(|x| seen_from(&world, Vec3::X * x)), [[0], [0]]);
}
