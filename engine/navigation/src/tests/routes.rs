//! Times, routes and their tables.

use super::*;

const WALKER: Travel = Travel::DEFAULT;

#[test]
fn a_time_is_the_ways_and_the_rooms_between_each_rounded_down() {
    let router = Router::new(drafted(corridor(4)));
    assert_eq!(router.route(room(1), None, room(1), WALKER), Some(Route { time: Centis(1), way: None }));
    assert_eq!(router.time(room(0), None, room(3), WALKER), Some(Centis(1 + 3 + 2 * ROOM_TIME)));
    assert_eq!(time(&router, 0, 3, WALKER), Some(16 + 1 + 3 + 2 * ROOM_TIME));
    assert_eq!(path(&router, 3, 0, WALKER), [2, 1, 0]);
}

#[test]
fn swimming_is_slow_and_crouching_slower() {
    let mut draft = corridor(4);
    draft.areas[1].flags = AreaFlags::LIQUID;
    draft.areas[2].presence = Presence::CROUCH;
    assert_eq!(Router::new(drafted(draft)).time(room(0), None, room(3), WALKER), Some(Centis(4 + 100 + 130)));
}

#[test]
fn a_route_uses_only_what_its_traveller_accepts() {
    let mut draft = corridor(5);
    draft.areas[1].contents = AreaContents::LAVA;
    draft.ways.push(leap(0, 4, WayKind::RocketJump, 500));
    draft.ways.push(Way { teams: Travel::NOT_RED, ..leap(0, 3, WayKind::Teleport, 5) });
    let router = Router::new(drafted(draft));
    assert_eq!(time(&router, 0, 4, WALKER), None);
    assert_eq!(path(&router, 0, 4, WALKER | Travel::ROCKET_JUMP), [4]);
    assert_eq!(path(&router, 0, 4, WALKER | Travel::ROCKET_JUMP | Travel::LAVA), [1, 2, 3, 4]);
    assert_eq!(path(&router, 0, 4, Travel::all()), [3, 4]);
    // One who is in the lava already may leave it.
    assert_eq!(path(&router, 1, 4, WALKER), [2, 3, 4]);
}

#[test]
fn forbidden_areas_are_entered_only_from_or_for_one() {
    let mut draft = corridor(4);
    draft.areas[1].contents = AreaContents::DO_NOT_ENTER;
    draft.areas[2].contents = AreaContents::DO_NOT_ENTER;
    let router = Router::new(drafted(draft));
    assert_eq!(time(&router, 0, 3, WALKER), None);
    assert_eq!([path(&router, 0, 2, WALKER), path(&router, 1, 3, WALKER)], [[1, 2], [2, 3]]);
}

#[test]
fn a_dead_end_is_no_goal() {
    let mut draft = corridor(3);
    draft.ways.retain(|way| way.from != room(2));
    let router = Router::new(drafted(draft));
    assert_eq!([time(&router, 0, 2, WALKER), time(&router, 2, 0, WALKER)], [None; 2]);
}

#[test]
fn routes_go_round_disabled_areas_and_old_tables_serve_again() {
    let mut draft = with_portals(corridor(7), &[4]);
    draft.ways.push(leap(0, 2, WayKind::Jump, 300));
    let mut router = Router::new(compiled(draft));
    assert_eq!(path(&router, 0, 6, WALKER), [1, 2, 3, 4, 5, 6]);

    assert!(router.set_enabled(room(1), false) && !router.set_enabled(room(1), false));
    assert_eq!(path(&router, 0, 6, WALKER), [2, 3, 4, 5, 6]);
    assert_eq!(path(&router, 1, 3, WALKER), [2, 3]);
    router.set_disabled([room(4), room(4)]);
    assert_eq!(legacy_time(&router, 0, 6), None);
    assert_eq!((time(&router, 0, 6, WALKER), router.is_enabled(room(1))), (None, true));

    let bytes = router.cache_bytes();
    assert!(!router.set_enabled(room(4), true));
    assert_eq!(path(&router, 0, 6, WALKER), [1, 2, 3, 4, 5, 6]);
    assert_eq!(router.cache_bytes(), bytes);
}

#[test]
fn an_area_may_be_disabled_from_the_start() {
    let mut draft = corridor(3);
    draft.areas[1].flags |= AreaFlags::DISABLED;
    let mut router = Router::new(drafted(draft));
    assert_eq!(time(&router, 0, 2, WALKER), None);
    router.set_enabled(room(1), true);
    assert_eq!(path(&router, 0, 2, WALKER), [1, 2]);
    router.set_disabled([]);
    assert_eq!(time(&router, 0, 2, WALKER), None);
}

#[test]
fn the_disabled_areas_are_compared_once_after_a_change_and_not_for_each_question() {
    let mut router = Router::new(drafted(corridor(300)));
    for odd_one in (100..132).chain([110]) {
        router.set_disabled((200..300).chain([odd_one]).map(room));
        let (questions, lists) = router.work();
        assert!(!router.alternatives(room(0), middle(0), room(90), WALKER, Via::ALL).is_empty());
        assert_eq!(router.work().0 - questions, 2);
        assert_eq!(path(&router, 0, 90, WALKER).len(), 90);
        assert!(router.work().1 - lists <= 32);
    }
}

#[test]
fn many_goals_on_a_huge_map_are_timed_without_a_table_for_each() {
    let mut draft = corridor(20_000);
    draft.areas[150].contents = AreaContents::DO_NOT_ENTER;
    draft.ways.retain(|way| way.from != room(0));
    let router = Router::new(drafted(draft));
    let (goals, tried) = (200, [0, 1, 5, 149, 150, 151]);

    let many = router.outset(room(5), middle(5), WALKER, goals);
    let times: Vec<_> = (0..goals).map(|goal| many.time_to(room(goal))).collect();
    assert_eq!(router.work().0, 0);

    let few = router.outset(room(5), middle(5), WALKER, tried.len());
    assert_eq!(tried.map(|goal| few.time_to(room(goal))), tried.map(|goal| times[goal]));
    assert_eq!(tried.map(|goal| times[goal].is_some()), [false, true, true, true, true, false]);
    assert_eq!(router.work().0, 5);
}

#[test]
fn portals_bend_the_times_of_old_mods_but_no_route() {
    let router = Router::new(compiled(with_portals(corridor(7), &[2, 4])));
    let best = |from, goal| time(&router, from, goal, WALKER).unwrap();
    assert_eq!(best(0, 6), 16 + 1 + 6 + 5 * ROOM_TIME);
    // Each table starts from one, the table between portals too.
    assert_eq!(legacy_time(&router, 0, 6), Some(best(0, 6) + 3));
    // From a portal the origin counts only towards a goal in one of its own clusters.
    assert_eq!(
        [legacy_time(&router, 2, 3), legacy_time(&router, 2, 6)],
        [Some(best(2, 3)), Some(best(2, 6) + 2 - 16)]
    );
    // A portal is found from behind only within the cluster that is behind it.
    assert_eq!([legacy_time(&router, 3, 2), legacy_time(&router, 6, 2)], [Some(best(3, 2)), None]);
    assert_eq!(path(&router, 6, 2, WALKER), [5, 4, 3, 2]);
}

#[test]
fn a_map_with_too_many_portals_for_its_size_is_routed_as_one_cluster() {
    // Two halls, which 1,500 portals join.
    let portals: Vec<_> = (2..1502).collect();
    let mut draft = with_portals(rooms(1502), &portals);
    let both_ways =
        |hall, portal| [leap(hall, portal, WayKind::Walk, 1), leap(portal, hall, WayKind::Walk, 1)];
    draft.ways =
        portals.iter().flat_map(|&portal| [both_ways(0, portal), both_ways(1, portal)]).flatten().collect();
    draft.ways.retain(|way| way.from.index() > 1 || way.to.index() < 1000);
    let router = Router::new(compiled(draft));
    assert_eq!(router.navigation().reachability_count(), 1502);
    assert_eq!(legacy_time(&router, 0, 1), Some(5));
    assert!(router.cache_bytes() < 100_000);
}

#[test]
fn a_route_too_long_to_count_is_still_a_route() {
    let mut draft = corridor(4);
    draft.ways.iter_mut().for_each(|way| way.time = Centis(40_000));
    let router = Router::new(drafted(draft));
    assert_eq!(router.time(room(0), None, room(3), WALKER), Some(Centis(65_534)));
    assert_eq!(path(&router, 0, 3, WALKER), [1, 2, 3]);
}

#[test]
fn the_search_for_old_mods_gives_up_on_a_map_that_makes_it_go_back_for_ever() {
    // Each room has a slow way to the goal, which is found first, and a quick one that is found a round later
    // for each room before it.
    let mut draft = corridor(1000);
    draft.ways.extend((2..1000).map(|from| leap(from, 0, WayKind::Teleport, 60 * from as u32)));
    let router = Router::new(compiled(draft));
    assert!(path(&router, 999, 0, WALKER).into_iter().eq((0..999).rev()));
    assert_eq!(legacy_time(&router, 10, 0), time(&router, 10, 0, WALKER));
    assert!(legacy_time(&router, 999, 0) > time(&router, 999, 0, WALKER));
}

#[test]
fn tables_stay_within_their_limit_and_those_in_use_stay() {
    let limit = 60_000;
    let router = Router::with_limit(drafted(corridor(200)), limit);
    time(&router, 0, 199, WALKER);
    for goal in 1..199 {
        assert_eq!(time(&router, 0, goal, WALKER), Some(16 + 2 + (goal as u32 - 1) * (ROOM_TIME + 1)));
        assert!(router.cache_bytes() <= limit);
        let allocations = allocation_counter::measure(|| assert!(time(&router, 0, 199, WALKER).is_some()));
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn ever_new_kinds_of_traveller_take_no_more_memory() {
    let mut router = Router::new(drafted(corridor(200)));
    let mut sizes = (2..200).map(|disabled| {
        router.set_disabled([room(disabled)]);
        assert_eq!(time(&router, 0, 1, WALKER), Some(18));
        router.cache_bytes()
    });
    let full = sizes.nth(50).unwrap();
    assert!(sizes.all(|size| size == full));
}

/// Up to twelve rooms, with any ways between them and any of them portals.
fn any_draft() -> impl Strategy<Value = Draft> {
    let kind = prop::sample::select(vec![WayKind::Walk, WayKind::Jump, WayKind::Grapple]);
    let way =
        (0..12usize, 0..12usize, kind, 0..200u32, -50.0..50.0f32).prop_map(|(from, to, kind, time, y)| Way {
            start: middle(from).with_y(y),
            ..leap(from, to, kind, time)
        });
    (prop::collection::vec(way, 1..40), prop::collection::vec(0..12usize, 0..5))
        .prop_map(|(ways, portals)| with_portals(Draft { ways, ..rooms(12) }, &portals))
}

fn pairs() -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (0..144).map(|pair| (pair / 12, pair % 12)).filter(|(from, goal)| from != goal)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_route_is_found_and_arrives_whenever_there_is_one(draft in any_draft(), disabled in 0..12usize) {
        let mut linked = [[false; 12]; 12];
        for way in draft.ways.iter().filter(|way| way.kind != WayKind::Grapple && way.to != room(disabled)) {
            linked[way.from.index()][way.to.index()] = true;
        }
        for via in 0..12 {
            for (from, goal) in pairs() {
                linked[from][goal] |= linked[from][via] && linked[via][goal];
            }
        }
        let mut router = Router::new(compiled(draft));
        router.set_enabled(room(disabled), false);
        for (from, goal) in pairs() {
            let expected = (linked[from][goal] && router.navigation().has_exits(room(goal))).then_some(goal);
            prop_assert_eq!(path(&router, from, goal, WALKER).pop(), expected);
        }
    }

    #[test]
    fn answers_depend_on_neither_the_cache_nor_earlier_questions(draft in any_draft(), limit in 0..2000usize) {
        let map = compiled(draft);
        let (roomy, cramped) = (Router::new(Arc::clone(&map)), Router::with_limit(map, limit));
        let ask = |router: &Router, (from, goal)| {
            let route = |travel| router.route(room(from), Some(middle(from)), room(goal), travel);
            (route(WALKER), legacy_time(router, from, goal), route(Travel::all()))
        };
        let backwards: Vec<_> = pairs().rev().map(|pair| ask(&cramped, pair)).collect();
        prop_assert!(pairs().map(|pair| ask(&roomy, pair)).eq(backwards.into_iter().rev()));
        prop_assert!(cramped.cache_bytes() <= limit);
    }
}
