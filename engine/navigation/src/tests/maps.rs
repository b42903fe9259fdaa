//! OpenArena's maps.

use harena_vfs::{BASE_GAME, Roots, Vfs};

use super::*;

fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is installed");
    Vfs::open(&Roots {
        home: install.join("no such folder"),
        install,
        base_game: BASE_GAME.into(),
        game: None,
    })
}

fn load(vfs: &Vfs, map: &str) -> Router {
    let checksum = harena_vfs::checksum(&vfs.read(&format!("maps/{map}.bsp")).unwrap()) as i32;
    let file = format!("maps/{map}.aas");
    Router::new(Arc::new(Navigation::parse(&file, &vfs.read(&file).unwrap(), checksum).unwrap()))
}

/// So many of the areas with ways out, scattered over the map.
fn scattered(map: &Navigation, count: usize) -> Vec<AreaId> {
    let useful: Vec<_> = map.areas().map(|(area, _)| area).filter(|&area| map.has_exits(area)).collect();
    (0..count).map(|index| useful[index * 7919 % useful.len()]).collect()
}

#[test]
fn routes_on_real_maps_lead_to_their_goals() {
    let vfs = installed();
    // On the first three, Quake III's own routes can end in a circle or nowhere. The last has the deepest tree.
    for name in ["oa_dm2", "oasago1", "oacmpdm10", "suspended"] {
        let router = load(&vfs, name);
        let map = router.navigation();
        let (areas, mut routes) = (scattered(map, 30), 0);
        for (&from, &goal) in areas.iter().flat_map(|from| areas.iter().map(move |goal| (from, goal))) {
            if let Some(last) = router.follow(from, map.area(from).center, goal, Travel::DEFAULT).last() {
                assert_eq!(map.way(last).to, goal, "{name}: from {from:?}");
                routes += 1;
            }
        }
        assert!(routes > 100, "{name} has only {routes} routes");
    }
}

#[test]
fn old_mods_are_told_the_times_that_ioquake3_gives() {
    let router = load(&installed(), "oa_dm2");
    let area = |number| router.navigation().area_id(number).unwrap();
    let answers = [
        // A stray way's time is booked to this area.
        (740, vec3(2234.154, -1808.2701, 25.125), 926, 0x011c_0fbe, 603),
        (673, vec3(2483.347, -1724.8525, 25.125), 624, 0x011c_0fbe, 110),
        (359, vec3(2512.875, -637.38257, 78.91683), 72, 0x017c_1fbe, 747),
        (673, vec3(2390.002, -1579.6046, 25.125), 211, 0x011c_0fbe, 1112),
        (749, vec3(2317.037, -2002.6827, 121.125), 1305, 0x011c_0fbe, 762),
        (376, vec3(2446.823, -620.9093, 57.125), 374, 0x0008_0002, 6),
        (587, vec3(2671.125, -2315.5476, 121.125), 275, 0x017c_1fbe, 1188),
        (74, vec3(2442.0603, 336.875, -38.875), 172, 0x0008_0002, 372),
        (624, vec3(2396.4182, -1330.8207, 25.125), 131, 0x017c_1fbe, 1004),
    ];
    for (from, origin, goal, travel, expected) in answers {
        let (origin, travel) = (Some(origin), Travel::from_bits_retain(travel));
        assert_eq!(router.legacy_time(area(from), origin, area(goal), travel), Some(Centis(expected)));
    }
}

#[test]
fn steady_questions_allocate_nothing() {
    let router = load(&installed(), "oa_dm3");
    let map = router.navigation();
    let areas = scattered(map, 40);
    let ask = || {
        let answers = areas.windows(2).map(|pair| {
            let (start, stops) =
                (map.area(pair[0]).center, Stops { contents: AreaContents::MOVER, ..Stops::default() });
            let floor = map.trace(start, start - 200.0 * Vec3::Z, Presence::CROUCH).end;
            let from = map.area_near(floor - Vec3::Z).unwrap_or(pair[0]);
            map.areas_along(start, start + 200.0).count()
                + router.predict(from, floor, pair[1], Travel::DEFAULT, &stops).ways
        });
        assert!(answers.sum::<usize>() > 200);
    };
    ask();
    assert_eq!(allocation_counter::measure(ask).count_total, 0);
}
