//! Area files: one that is accepted can be asked anything, its routes are made of ways that join up and
//! arrive, and no answer depends on what is cached.
//!
//! The last bytes of the input, which the parser need not read, choose the questions.

#![no_main]

use std::sync::Arc;

use glam::{Vec3, vec3};
use harena_collision::Bounds;
use harena_fuzz::{Input, seeds};
use harena_navigation::{
    Area, AreaContents, AreaFlags, AreaId, Axis, Centis, Child, Draft, Navigation, Node, Outcome, Presence,
    Router, Stops, Travel, Via, Way, WayKind,
};

const CHECKSUM: i32 = 8;
/// Fewer than a header has.
const QUERY_BYTES: usize = 120;
/// Room for a few tables of a seed's size.
const SMALL_CACHE: usize = 1500;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let Ok(map) = Navigation::parse("fuzz.aas", bytes, CHECKSUM).map(Arc::new) else { return };
    let mut input = Input::new(&bytes[bytes.len() - QUERY_BYTES..]);
    let mut router = Router::new(Arc::clone(&map));
    let mut cramped = Router::with_limit(Arc::clone(&map), SMALL_CACHE);
    while !input.is_empty() {
        let (start, end) = (point(&mut input), point(&mut input));
        check_space(&map, start, end);

        let [from, goal, other] = [(); 3].map(|()| AreaId::from_index(usize::from(input.byte()) % map.area_count()));
        let travel = input.pick(&[Travel::DEFAULT, Travel::all(), Travel::WALK | Travel::AIR]);
        let enabled = input.flag();
        assert_eq!(router.set_enabled(other, enabled), cramped.set_enabled(other, enabled));
        assert_eq!(router.route(from, Some(start), goal, travel), cramped.route(from, Some(start), goal, travel));
        assert_eq!(router.legacy_time(from, None, goal, travel), cramped.legacy_time(from, None, goal, travel));
        assert!(cramped.cache_bytes() <= SMALL_CACHE);
        check_route(&router, from, start, goal, travel);
        check_detours(&router, from, start, goal, travel, &mut input);
    }
});

fn first_inputs() -> Vec<Vec<u8>> {
    let file = |seed: u32| {
        let draft = corridor(4 + 2 * seed as usize, &mut Input::new(&seeds::noise(seed, 200)));
        [draft.to_bytes(CHECKSUM), seeds::noise(seed + 100, QUERY_BYTES)].concat()
    };
    (0..12).map(file).collect()
}

/// A row of rooms, some of them portals, with a few ways of other kinds between near ones.
fn corridor(rooms: usize, input: &mut Input) -> Draft {
    let middle = |room: usize| vec3(16.0 * room as f32 - 200.0, 0.0, 0.0);
    let way = |from: usize, to: usize, kind, time| Way {
        from: AreaId::from_index(from),
        to: AreaId::from_index(to),
        start: middle(from),
        end: middle(to),
        time: Centis(time),
        kind,
        teams: Travel::empty(),
    };
    let kinds = [
        WayKind::Ledge,
        WayKind::BarrierJump,
        WayKind::Grapple,
        WayKind::Lift { model: 1, height: 64.0 },
        WayKind::JumpPad { up: 500.0, forward: 100.0 },
        WayKind::Bobber { model: 2, axis: Axis::Y, board: -32.0, leave: 32.0 },
    ];
    let (plain, portal) = (AreaContents::empty(), AreaContents::CLUSTER_PORTAL);
    let contents = [plain, plain, plain, portal, portal, AreaContents::mover(1), AreaContents::DO_NOT_ENTER];
    let mut draft = Draft::default();
    for room in 0..rooms {
        let is_last = room + 1 == rooms;
        draft.nodes.push(Node {
            normal: vec3(0.96, 0.0, 0.28),
            distance: middle(room).x + 8.0,
            front: if is_last { Child::Solid } else { Child::Node(room as u32 + 1) },
            back: Child::Area(AreaId::from_index(room)),
        });
        draft.areas.push(Area {
            bounds: Bounds::POINT.grown(8.0).moved(middle(room)),
            center: middle(room),
            presence: input.pick(&[Presence::all(), Presence::all(), Presence::CROUCH]),
            flags: input.pick(&[AreaFlags::GROUNDED, AreaFlags::GROUNDED, AreaFlags::LIQUID]),
            contents: input.pick(&contents),
        });
        if !is_last {
            draft.ways.extend([way(room, room + 1, WayKind::Walk, 1), way(room + 1, room, WayKind::Walk, 1)]);
        }
        if input.byte() < 64 {
            draft.ways.push(way(room, (room + 2) % rooms, input.pick(&kinds), input.byte().into()));
        }
    }
    draft
}

fn check_space(map: &Navigation, start: Vec3, end: Vec3) {
    let exists = |area: AreaId| map.area_id(area.number()) == Some(area);
    assert!(map.area_at(start).is_none_or(exists) && map.area_near(start).is_none_or(exists));
    assert!(map.areas_along(start, end).all(|(area, entry)| exists(area) && entry.is_finite()));
    assert!(map.best_area(start, Bounds::POINT.grown(15.0)).is_none_or(|(area, _)| exists(area)));
    assert!(map.reachability_index(start) < map.reachability_count().max(1));

    let mut areas = map.areas_in(Bounds::around([start, end]));
    areas.sort();
    assert!(areas.is_sorted_by(|a, b| a < b) && areas.into_iter().all(exists));

    let trace = map.trace(start, end, Presence::STAND);
    assert!(trace.start_solid || trace.end.is_finite(), "{trace:?}");
}

fn check_route(router: &Router, from: AreaId, origin: Vec3, goal: AreaId, travel: Travel) {
    let map = router.navigation();
    assert_ne!(router.time(from, None, goal, travel), Some(Centis(0)));
    assert_ne!(router.legacy_time(from, Some(origin), goal, travel), Some(Centis(0)));
    let mut here = from;
    for way in router.follow(from, origin, goal, travel).map(|way| map.way(way)) {
        assert!(way.from == here && router.allows(way, map.widened(from, goal, travel)), "{way:?}");
        assert!(way.kind.model().is_none_or(|model| map.ways_on(model).any(|(_, ride)| ride == way)));
        here = way.to;
    }
    assert_eq!(here == goal, router.time(from, None, goal, travel).is_some());
    let outcome = router.predict(from, origin, goal, travel, &Stops::default()).outcome;
    assert_eq!(outcome == Outcome::Arrived, here == goal);
}

fn check_detours(
    router: &Router,
    from: AreaId,
    origin: Vec3,
    goal: AreaId,
    travel: Travel,
    input: &mut Input,
) {
    let map = router.navigation();
    let stops = Stops { contents: AreaContents::MOVER, travel: Travel::LIFT, ..Stops::default() };
    assert!(router.predict(from, origin, goal, travel, &stops).ways <= map.area_count());
    let via = Via::from_bits_truncate(input.byte().into());
    for alternative in router.alternatives(from, origin, goal, travel, via) {
        assert!(alternative.origin.is_finite());
        let travel = map.widened(from, goal, travel);
        assert_eq!(router.time(alternative.area, None, goal, travel), Some(alternative.to_goal));
    }
    let [few, many] = [1, usize::MAX].map(|goals| router.outset(from, origin, travel, goals).time_to(goal));
    assert_eq!(few.is_some(), many.is_some());
}

fn point(input: &mut Input) -> Vec3 {
    Vec3::from([(); 3].map(|()| match input.byte().cast_signed() {
        127 => f32::NAN,
        126 => f32::INFINITY,
        125 => f32::MIN,
        124 => 1e9,
        near => 2.0 * f32::from(near),
    }))
}
