//! Points, lines and boxes.

use super::*;
use crate::space::{BOX_NODES, FEELER_NODES, LINE_NODES, THING_NODES};
use crate::tree::Rule;

fn indices(areas: impl IntoIterator<Item = AreaId>) -> Vec<usize> {
    areas.into_iter().map(AreaId::index).collect()
}

#[test]
fn a_point_on_a_plane_is_behind_it() {
    let map = drafted(rooms(3));
    assert_eq!(map.area_at(middle(2)), Some(room(2)));
    assert_eq!(map.area_at(vec3(100.0, 0.0, 1.0)), Some(room(0)));
    assert_eq!(map.area_at(middle(1).with_z(0.0)), None);
}

#[test]
fn numbers_from_outside_are_checked() {
    let map = drafted(corridor(3));
    assert_eq!([i32::MIN, -1, 0, 4].map(|number| map.area_id(number)), [None; 4]);
    assert_eq!(map.area_id(3), Some(room(2)));
}

#[test]
fn a_line_passes_through_solid_and_says_where_it_enters_each_area() {
    let along: Vec<_> = drafted(rooms(3)).areas_along(vec3(400.0, 0.0, 1.0), vec3(0.0, 0.0, 1.0)).collect();
    assert_eq!(indices(along.iter().map(|&(area, _)| area)), [2, 1, 0]);
    assert!(along.iter().map(|(_, entry)| entry.x.round()).eq([300.0, 200.0, 100.0]));
}

#[test]
fn only_a_file_repeats_an_area_and_looks_behind_a_plane_that_a_line_starts_on() {
    let mut draft = corridor(2);
    draft.nodes[3].front = Child::Node(4);
    let both = Child::Area(room(1));
    draft.nodes.push(Node { normal: Vec3::X, distance: 150.0, front: both, back: both });
    let along = |map: &Navigation, x| {
        indices(map.areas_along(vec3(x, 0.0, 1.0), vec3(190.0, 0.0, 1.0)).map(|(area, _)| area))
    };
    let (file, survey) = (compiled(draft.clone()), drafted(draft));
    assert_eq!([along(&file, 50.0), along(&file, 100.0)], [vec![0, 1, 1], vec![1, 0]]);
    assert_eq!([along(&survey, 50.0), along(&survey, 100.0)], [vec![0, 1], vec![1]]);
    assert_eq!(indices(survey.areas_in(Bounds::POINT.grown(500.0))), [1, 0]);
}

#[test]
fn a_box_finds_the_areas_that_it_touches() {
    let map = drafted(rooms(5));
    assert_eq!(indices(map.areas_in(Bounds::POINT.grown(60.0).moved(middle(2)))), [3, 2, 1]);
    assert_eq!(map.areas_in(Bounds::new(Vec3::NEG_INFINITY, Vec3::INFINITY)).len(), 5);
    assert_eq!(map.areas_in(Bounds::new(Vec3::NAN, Vec3::INFINITY)), []);
}

#[test]
fn a_trace_stops_short_of_a_room_that_is_too_low() {
    let mut draft = rooms(3);
    draft.areas[1].presence = Presence::CROUCH;
    let map = drafted(draft);

    let upright = map.trace(middle(2), middle(0), Presence::STAND);
    assert_eq!(upright, AreaTrace { start_solid: false, end: middle(2).with_x(200.25) });
    let ducked = map.trace(middle(2), middle(0), Presence::CROUCH);
    assert_eq!(ducked, AreaTrace { start_solid: false, end: middle(0) });
    assert!(map.trace(middle(1), middle(0), Presence::STAND).start_solid);
}

#[test]
fn a_player_just_outside_the_useful_areas_is_placed_in_the_nearest() {
    let mut draft = corridor(3);
    draft.ways.retain(|way| way.from != room(1));
    let map = drafted(draft);
    let near = |x, z| map.area_near(vec3(x, 0.0, z)).map(AreaId::index);
    assert_eq!([near(50.0, -3.0), near(50.0, -11.0), near(-5.0, 1.0), near(105.0, 1.0)], [Some(0); 4]);
    assert_eq!(near(195.0, 1.0), Some(2));
    assert_eq!([near(150.0, 1.0), near(150.0, -5.0)], [Some(1); 2]);
    assert_eq!(near(50.0, -13.0), None);
}

#[test]
fn an_item_is_reached_from_the_floor_below_or_beside_it() {
    let map = drafted(corridor(2));
    let best = |x, z| map.best_area(vec3(x, 0.0, z), Bounds::POINT.grown(15.0));
    let (area, spot) = best(150.0, 30.0).unwrap();
    assert!(area == room(1) && spot.abs_diff_eq(vec3(150.0, 0.0, 0.25), 0.001), "{spot}");
    let (area, spot) = best(-6.0, -9.0).unwrap();
    assert!(area == room(0) && spot.x == 2.0 && map.area_at(spot) == Some(area), "{spot}");
    // Too deep in the wall to stand at, but a player's box touches it.
    assert_eq!(best(-25.0, 5.0), Some((room(0), vec3(-25.0, 0.0, 5.0))));
    assert_eq!(best(-35.0, 5.0), None);
}

#[test]
fn an_item_does_not_drop_out_of_a_useful_area_into_a_dead_end() {
    let mut draft = corridor(3);
    draft.ways.retain(|way| way.from != room(2));
    draft.nodes[0].back = Child::Area(room(2));
    let best = drafted(draft).best_area(middle(0), Bounds::POINT);
    assert_eq!(best, Some((room(0), middle(0).with_z(1.25))));
}

#[test]
fn reachability_indices_count_through_the_clusters_with_portals_last() {
    let map = compiled(with_portals(corridor(5), &[1]));
    assert_eq!([0, 1, 2, 3, 4].map(|index| map.cluster_number(room(index))), [1, -1, 2, 2, 2]);
    assert_eq!([0, 1, 2, 3, 4].map(|index| map.reachability_index(middle(index))), [0, 1, 2, 3, 4]);
    assert_eq!(map.reachability_count(), 6);
}

/// So many planes between x = 0 and 1, with solid between them and the first room of a corridor beyond.
fn comb(planes: usize) -> Arc<Navigation> {
    let last_leaf = 2 * planes;
    let child = |index: usize| match index {
        _ if index < planes => Child::Node(index as u32),
        _ if index == last_leaf => Child::Area(room(0)),
        _ => Child::Solid,
    };
    let node = |index: usize| {
        let row = 1 << (index + 1).ilog2();
        let distance = ((index + 1 - row) as f32 + 0.5) / row as f32;
        Node { normal: Vec3::X, distance, back: child(2 * index + 1), front: child(2 * index + 2) }
    };
    compiled(Draft { nodes: (0..planes).map(node).collect(), ..corridor(2) })
}

#[test]
fn a_walk_gives_up_among_countless_planes() {
    let (start, end) = (vec3(-1.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0));
    let finds_the_room = |planes: usize| {
        let map = comb(planes - 1);
        assert!(map.tree.leaves(start, end, Rule::Literal, 100).count() <= 101);
        [
            map.area_near(start).is_some(),
            map.areas_along(start, end).next().is_some(),
            map.best_area(20.0 * start, Bounds::POINT.grown(15.0)).is_some(),
            !map.areas_in(Bounds::around([start, end])).is_empty(),
        ]
    };
    assert_eq!(finds_the_room(FEELER_NODES), [true; 4]);
    assert_eq!(finds_the_room(2 * FEELER_NODES), [false, true, true, true]);
    assert_eq!(finds_the_room(2 * LINE_NODES.max(THING_NODES)), [false, false, false, true]);
    assert_eq!(finds_the_room(2 * BOX_NODES), [false; 4]);
}

#[test]
fn the_search_around_an_item_gives_up_in_a_tree_that_is_deep_everywhere() {
    let best = |depth: u32| {
        let node = |index| {
            let front = if index == depth { Child::Area(room(0)) } else { Child::Node(index) };
            Node {
                normal: Vec3::Z,
                distance: if index == depth { 15.0 } else { -99.0 },
                front,
                back: Child::Solid,
            }
        };
        drafted(Draft { nodes: (1..=depth).map(node).collect(), ..corridor(2) })
            .best_area(Vec3::ZERO, Bounds::POINT)
    };
    // The fallback finds the area, but no footing in it.
    assert!(best(269).is_some_and(|(_, spot)| spot.z > 15.0));
    assert_eq!(best(1000), Some((room(0), Vec3::ZERO)));
}

fn any_point() -> impl Strategy<Value = Vec3> {
    let odd = prop::sample::select(vec![0.0, 100.0, 1e9, -1e30, f32::MAX, f32::INFINITY, f32::NAN]);
    prop::array::uniform3(prop_oneof![5 => -50.0..450.0f32, 1 => odd]).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_numbers_get_a_sane_answer(start in any_point(), end in any_point()) {
        let map = compiled(corridor(4));
        let trace = map.trace(start, end, Presence::STAND);
        prop_assert!(trace.start_solid || trace.end.is_finite());
        prop_assert!(map.areas_along(start, end).all(|(_, entry)| entry.is_finite()));
        if let Some(area) = map.area_at(start) {
            prop_assert!(map.areas_in(Bounds::POINT.grown(1.0).moved(start)).contains(&area));
            prop_assert_eq!(map.area_near(start), Some(area));
        }
        prop_assert!(map.best_area(start, Bounds::new(end, -end)).is_none_or(|(area, _)| area.index() < 4));
        prop_assert!(Router::new(map).time(room(0), Some(start), room(3), Travel::DEFAULT).is_some());
    }
}
