//! A corridor of rooms to try things in.

mod files;
mod maps;
mod outlooks;
mod routes;
mod space;

use std::sync::Arc;

use glam::{Vec3, vec3};
use harena_collision::Bounds;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const CHECKSUM: i32 = -77;
/// How long it takes to run through a room.
const ROOM_TIME: u32 = 33;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn room(index: usize) -> AreaId {
    AreaId::from_index(index)
}

/// The middle of a room's floor.
fn middle(index: usize) -> Vec3 {
    vec3(100.0 * index as f32 + 50.0, 0.0, 1.0)
}

/// So many rooms of 100 units each, from x = 0 on and above z = 0, with no ways between them.
fn rooms(count: usize) -> Draft {
    fn divide(nodes: &mut Vec<Node>, first: usize, end: usize) -> Child {
        if end - first == 1 {
            return Child::Area(room(first));
        }
        let half = first.midpoint(end);
        let (back, front) = (divide(nodes, first, half), divide(nodes, half, end));
        nodes.push(Node { normal: Vec3::X, distance: 100.0 * half as f32, front, back });
        Child::Node(nodes.len() as u32 - 1)
    }
    let wall =
        |normal, distance, next| Node { normal, distance, front: Child::Node(next), back: Child::Solid };
    let mut nodes =
        vec![wall(Vec3::Z, 0.0, 1), wall(Vec3::X, 0.0, 2), wall(-Vec3::X, -100.0 * count as f32, 0)];
    nodes[2].front = divide(&mut nodes, 0, count);
    let area = |index| Area {
        bounds: Bounds::new(vec3(-50.0, -50.0, -1.0), vec3(50.0, 50.0, 99.0)).moved(middle(index)),
        center: middle(index).with_z(50.0),
        presence: Presence::all(),
        flags: AreaFlags::GROUNDED,
        contents: AreaContents::empty(),
    };
    Draft { nodes, areas: (0..count).map(area).collect(), ways: Vec::new() }
}

/// From the middle of one room to the middle of another.
fn leap(from: usize, to: usize, kind: WayKind, time: u32) -> Way {
    let (start, end) = (middle(from), middle(to));
    Way { from: room(from), to: room(to), start, end, time: Centis(time), kind, teams: Travel::empty() }
}

/// Rooms with a way in each direction through every wall between them.
fn corridor(count: usize) -> Draft {
    let walk = |from, to| {
        let door = middle(from).midpoint(middle(to));
        Way { start: door, end: door, ..leap(from, to, WayKind::Walk, 1) }
    };
    let ways = (1..count).flat_map(|index| [walk(index - 1, index), walk(index, index - 1)]).collect();
    Draft { ways, ..rooms(count) }
}

fn with_portals(mut draft: Draft, portals: &[usize]) -> Draft {
    for &portal in portals {
        draft.areas[portal].contents |= AreaContents::CLUSTER_PORTAL;
    }
    draft
}

fn drafted(draft: Draft) -> Arc<Navigation> {
    Arc::new(Navigation::new("corridor", draft).unwrap())
}

/// By way of a file, so that portals divide it.
fn compiled(draft: Draft) -> Arc<Navigation> {
    Arc::new(Navigation::parse("corridor.aas", &draft.to_bytes(CHECKSUM), CHECKSUM).unwrap())
}

/// From the middle of a room.
fn time(router: &Router, from: usize, goal: usize, travel: Travel) -> Option<u32> {
    router.time(room(from), Some(middle(from)), room(goal), travel).map(|time| time.0)
}

/// The same as an old mod is told it.
fn legacy_time(router: &Router, from: usize, goal: usize) -> Option<u32> {
    router.legacy_time(room(from), Some(middle(from)), room(goal), Travel::DEFAULT).map(|time| time.0)
}

/// The rooms that a route enters.
fn path(router: &Router, from: usize, goal: usize, travel: Travel) -> Vec<usize> {
    let ways = router.follow(room(from), middle(from), room(goal), travel);
    ways.map(|way| router.navigation().way(way).to.index()).collect()
}
