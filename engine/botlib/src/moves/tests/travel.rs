//! Getting there: by each kind of way, past obstacles, and round what cannot be done.

use glam::{Vec3, vec3};
use harena_collision::{Body, Contents};
use harena_navigation::{AreaContents, AreaFlags, Axis, Travel, WayKind};

use super::census::Census;
use super::level::{Level, installed};
use super::runner::{Ending, Runner};
use super::yard::{START, Yard};
use crate::moves::terrain::bounds;
use crate::moves::{Actions, Destination, Failure, Gait, Input, Obstacle, Platform, Progress, Spot, Tool};

fn open_floor() -> Yard {
    Yard::new(0.0, 0.0).way(WayKind::Walk, [-16.0, 0.0, 24.0], [-11.0, 0.0, 24.0])
}

/// Crosses `yard` within `seconds` at both rates of thinking, and returns the reports of the slower.
fn cross(yard: &Yard, seconds: f32) -> Vec<Progress> {
    let [_, reports] = [50, 100].map(|think| {
        let mut level = yard.build();
        let mut runner = Runner::new(&mut level, START, think);
        runner.travel = Travel::all();
        let ending = runner.go_to(yard.goal(), seconds);
        let places: Vec<_> = runner.history.iter().map(|(place, _)| place.as_ivec3().to_array()).collect();
        assert_eq!(ending, Ending::Arrived, "thinking every {think} ms: {places:?}");
        runner.history.iter().map(|&(_, progress)| progress).collect::<Vec<_>>()
    });
    assert!(reports.iter().all(|progress| progress.failure.is_none()));
    reports
}

#[test]
fn a_walker_runs_crouches_vaults_drops_and_jumps() {
    cross(&open_floor(), 1.8);
    let tunnel = Yard::new(0.0, 0.0).block([-40.0, -400.0, 44.0], [40.0, 400.0, 200.0], Contents::SOLID);
    cross(&tunnel.way(WayKind::Crouch, [-56.0, 0.0, 24.0], [-11.0, 0.0, 24.0]), 4.0);
    cross(&Yard::new(0.0, 32.0).way(WayKind::BarrierJump, [-16.0, 0.0, 24.0], [-11.0, 0.0, 56.0]), 2.5);
    cross(&Yard::new(0.0, -200.0).way(WayKind::Ledge, [15.0, 0.0, 24.0], [17.0, 0.0, -176.0]), 2.5);
    cross(&Yard::new(220.0, 0.0).way(WayKind::Jump, [15.0, 0.0, 24.0], [205.0, 0.0, 24.0]), 4.0);
}

#[test]
fn a_walker_swims_under_a_wall_and_leaps_out_of_water() {
    let pool = |depth, bank| {
        let mut yard =
            Yard::new(0.0, bank).block([-600.0, -400.0, 0.0], [600.0, 400.0, depth], Contents::WATER);
        (yard.west_flags, yard.west_contents) = (AreaFlags::LIQUID, AreaContents::WATER);
        yard
    };
    let wall = pool(400.0, 0.0).block([-20.0, -400.0, 0.0], [20.0, 400.0, 150.0], Contents::SOLID);
    let reports = cross(&wall.way(WayKind::Swim, [-36.0, 0.0, 200.0], [36.0, 0.0, 200.0]), 6.0);
    assert_eq!(reports[3].legacy_words(), [0, 0, 0, 0, 8, 2]);
    cross(&pool(200.0, 212.0).way(WayKind::WaterJump, [-16.0, 0.0, 200.0], [0.0, 0.0, 236.0]), 6.0);
}

#[test]
fn a_walker_climbs_a_ladder() {
    let yard = Yard::new(0.0, 200.0).ladder([-2.0, -32.0, 0.0], [0.0, 32.0, 200.0]);
    cross(&yard.way(WayKind::Ladder, [-18.0, 0.0, 24.0], [-4.0, 0.0, 224.0]), 5.0);
}

#[test]
fn a_walker_takes_teleporters_and_steers_off_a_pad_that_throws_straight_up() {
    let yard =
        Yard::new(900.0, 0.0).entity("classname misc_teleporter_dest targetname exit origin \"940 0 30\"");
    let yard = yard.model("classname trigger_teleport target exit", [-80.0, 70.0, 0.0], [-20.0, 130.0, 80.0]);
    cross(&yard.way(WayKind::Teleport, [-50.0, 100.0, 24.0], [940.0, 0.0, 24.0]), 2.5);

    let yard = Yard::new(0.0, 300.0).entity("classname target_position targetname apex origin \"-90 0 420\"");
    let yard = yard.model("classname trigger_push target apex", [-120.0, -30.0, 0.0], [-60.0, 30.0, 8.0]);
    let pad = WayKind::JumpPad { up: 800.0, forward: 0.0 };
    cross(&yard.way(pad, [-90.0, 0.0, 24.0], [30.0, 0.0, 324.0]), 4.0);
}

#[test]
fn a_pad_that_is_only_flown_over_does_not_change_the_flight() {
    let mut level = Level::installed(&installed(), "wrackdm17").unwrap();
    let navigation = level.routes.navigation().clone();
    let (_, pad) = navigation.ways().find(|(_, way)| matches!(way.kind, WayKind::JumpPad { .. })).unwrap();
    let goal = Destination { origin: pad.end, area: Some(pad.to) };
    let mut runner = Runner::new(&mut level, pad.start + Vec3::Z * 300.0, 100);
    let travels = [(300.0, -100.0), (0.0, -180.0), (0.0, 700.0)].map(|(height, climb)| {
        (runner.player.origin, runner.player.velocity) = (pad.start + Vec3::Z * height, Vec3::Z * climb);
        runner.think(|walker, around, input| walker.head_for(around, goal, Travel::DEFAULT, input).travel)
    });
    assert!(matches!(travels, [None, None, Some(WayKind::JumpPad { .. })]), "{travels:?}");
}

#[test]
fn a_walker_rides_a_lift() {
    let yard = Yard::new(128.0, 300.0);
    let yard = yard.model("classname func_plat height 300", [0.0, -64.0, 284.0], [128.0, 64.0, 300.0]);
    let lift = WayKind::Lift { model: 1, height: 300.0 };
    let reports = cross(&yard.way(lift, [-20.0, 0.0, 24.0], [140.0, 0.0, 324.0]), 5.0);
    assert!(reports.iter().any(|progress| progress.legacy_words() == [0, 0, 0, 0, 11, 128]));
}

#[test]
fn a_walker_waits_for_a_bobbing_platform_and_rides_it_over_a_pit() {
    let keys = "classname func_bobbing spawnflags 1 height 220 speed 6";
    let yard = Yard::new(600.0, 0.0).model(keys, [236.0, -64.0, -16.0], [364.0, 64.0, 0.0]);
    let bobber = WayKind::Bobber { model: 1, axis: Axis::X, board: 80.0, leave: 520.0 };
    let reports = cross(&yard.way(bobber, [0.0, 0.0, 24.0], [590.0, 0.0, 24.0]), 9.0);
    assert!(reports.iter().any(|progress| progress.legacy_words() == [0, 2, 0, 0, 19, 4]));
    assert!(reports.iter().any(|progress| progress.riding == Some(Platform::Bobber)));
}

#[test]
fn a_walker_asks_for_the_weapon_that_a_way_needs_and_travels_by_it() {
    for (kind, tool) in [(WayKind::RocketJump, Tool::RocketLauncher), (WayKind::BfgJump, Tool::Bfg)] {
        let reports = cross(&Yard::new(0.0, 200.0).way(kind, [-80.0, 0.0, 24.0], [40.0, 0.0, 224.0]), 5.0);
        assert!(
            reports.iter().any(|progress| progress.tool == Some(tool) && progress.legacy_words()[5] == 24)
        );
    }
    let yard = Yard::new(500.0, 200.0).block([600.0, 40.0, 200.0], [640.0, 200.0, 500.0], Contents::SOLID);
    let reports = cross(&yard.way(WayKind::Grapple, [-100.0, 100.0, 24.0], [600.0, 100.0, 400.0]), 8.0);
    assert_eq!(Vec::from_iter(reports.iter().filter_map(|progress| progress.hook)), [true, false]);
}

/// A gap with a bridge far to one side.
fn bridged(gap: f32) -> Yard {
    let yard = Yard::new(gap, 0.0).block([0.0, 280.0, -16.0], [gap, 400.0, 0.0], Contents::SOLID);
    let yard = yard.way(WayKind::Jump, [15.0, 0.0, 24.0], [gap - 15.0, 0.0, 24.0]);
    yard.way(WayKind::Walk, [-20.0, 340.0, 24.0], [gap, 340.0, 24.0])
}

fn takes(runner: &Runner, kind: WayKind) -> bool {
    runner.history.iter().any(|(_, progress)| progress.travel == Some(kind))
}

#[test]
fn a_jump_that_cannot_be_made_is_left_for_the_long_way_round() {
    let reports = cross(&bridged(400.0), 8.0);
    assert_eq!(reports[2].travel, Some(WayKind::Jump));
}

#[test]
fn a_slow_monster_that_cannot_jump_takes_the_bridge() {
    let yard = bridged(120.0);
    let mut level = yard.build();
    level.physics.run_speed = 120.0;
    let mut runner = Runner::new(&mut level, START, 100);
    runner.travel = Travel::DEFAULT - Travel::JUMP - Travel::BARRIER_JUMP;
    assert_eq!(runner.go_to(yard.goal(), 12.0), Ending::Arrived);
    assert!(runner.history.iter().all(|(place, _)| place.z < 25.0) && !takes(&runner, WayKind::Jump));
}

#[test]
fn spots_are_gone_round_and_only_a_firm_one_stops_a_walker() {
    let spot = Spot { centre: vec3(0.0, 0.0, 24.0), radius: 100.0, firm: true };
    let journey = |yard: Yard, spot| {
        let mut level = yard.build();
        let mut runner = Runner::new(&mut level, START, 100);
        runner.walker.avoid(spot);
        let ending = runner.go_to(yard.goal(), 6.0);
        (ending, takes(&runner, WayKind::Jump), runner.history[3].1)
    };
    let (ending, jumped, report) = journey(bridged(120.0), spot);
    assert_eq!((ending, jumped, report.deterred), (Ending::Arrived, false, true));
    let (ending, _, report) = journey(open_floor(), spot);
    assert_eq!((ending, report.legacy_words()), (Ending::Lost, [1, 0, 0, 0, 0, 256]));
    assert_eq!(journey(open_floor(), Spot { firm: false, ..spot }).0, Ending::Arrived);
}

#[test]
fn a_shut_door_is_reported_and_a_player_is_walked_round() {
    let yard = open_floor().model("classname func_static", [-100.0, -400.0, 0.0], [-90.0, 400.0, 200.0]);
    let mut level = yard.build();
    let mut runner = Runner::new(&mut level, START, 100);
    assert_eq!(runner.go_to(yard.goal(), 1.2), Ending::Lost);
    let report = runner.history.last().unwrap().1;
    assert_eq!(
        (report.obstacle, report.direction.x.round()),
        (Some(Obstacle { entity: 2, underfoot: false }), 1.0)
    );

    let mut level = open_floor().build();
    let origin = START + Vec3::X * 150.0;
    level.place(1, Body { origin, bounds: bounds(false), contents: Contents::BODY, ..Body::default() });
    assert_eq!(Runner::new(&mut level, START, 100).go_to(open_floor().goal(), 2.5), Ending::Arrived);
}

#[test]
fn a_walker_gets_past_a_crate_that_the_areas_do_not_show() {
    cross(&open_floor().block([-200.0, -40.0, 0.0], [-150.0, 40.0, 100.0], Contents::SOLID), 5.0);
    cross(&open_floor().block([-200.0, -400.0, 0.0], [-150.0, 400.0, 30.0], Contents::SOLID), 3.5);
}

#[test]
fn a_goal_that_no_allowed_way_leads_to_is_a_failure() {
    let yard = Yard::new(0.0, 200.0).way(WayKind::RocketJump, [-80.0, 0.0, 24.0], [40.0, 0.0, 224.0]);
    let mut level = yard.build();
    let mut runner = Runner::new(&mut level, START, 100);
    runner.go_to(yard.goal(), 0.5);
    assert_eq!(runner.history[4].1.failure, Some(Failure::NoRoute));
    assert!(runner.player.origin.distance(START) < 1.0);
}

/// Runs east for three seconds. Returns where that ends, and whether the last step was allowed.
fn charge(yard: &Yard, gait: Gait) -> (Vec3, bool) {
    let mut level = yard.build();
    let mut runner = Runner::new(&mut level, START, 100);
    let steps = [(); 24].map(|()| {
        let allowed =
            runner.think(|walker, around, input| walker.head_along(around, Vec3::X, 400.0, gait, input));
        runner.run();
        allowed
    });
    assert!(!runner.is_dead);
    (runner.player.origin, steps[23])
}

#[test]
fn a_dodge_stops_at_pits_lava_and_walls_but_not_at_barriers_and_small_gaps() {
    let lava = Yard::new(0.0, -16.0).block([0.0, -400.0, -16.0], [600.0, 400.0, -4.0], Contents::LAVA);
    for yard in [Yard::new(900.0, 0.0), lava, Yard::new(0.0, 200.0)] {
        let (place, allowed) = charge(&yard, Gait::Walk);
        assert!(!allowed && (-80.0..15.0).contains(&place.x) && place.z > 24.0, "{place}");
    }
    assert!(charge(&Yard::new(900.0, 0.0), Gait::Jump).0.z > 24.0);
    for yard in [Yard::new(0.0, 32.0), Yard::new(100.0, 0.0)] {
        let (place, allowed) = charge(&yard, Gait::Walk);
        assert!(allowed && place.x > 150.0, "{place}");
    }
}

#[test]
fn a_walker_that_is_knocked_over_a_brink_steers_back() {
    let mut level = Yard::new(900.0, 0.0).build();
    let mut runner = Runner::new(&mut level, vec3(0.0, 0.0, 24.125), 100);
    for think in 0..30 {
        runner.think(|walker, around, input| walker.head_along(around, Vec3::ZERO, 0.0, Gait::Walk, input));
        runner.run();
        if think == 2 {
            runner.knock(vec3(110.0, 0.0, 480.0), 100);
        }
    }
    assert!(runner.player.origin.z > 24.0, "{}", runner.player.origin);
}

#[test]
fn the_jump_key_is_let_go_between_jumps() {
    let mut input = Input { weapon: 5, ..Input::default() };
    let jumps = [(); 4].map(|()| {
        input.reset();
        input.jump();
        input.go(Vec3::X, 900.0);
        input.actions.contains(Actions::JUMP)
    });
    assert_eq!((jumps, input.speed, input.weapon), ([true, false, true, false], 400.0, 5));
}

#[test]
fn walkers_get_about_on_real_maps() {
    let vfs = installed();
    for (think, maps) in [(100, ["oa_dm4", "oa_dm3"]), (50, ["aggressor", "wrackdm17"])] {
        let mut census = Census::new(think);
        maps.into_iter().for_each(|name| census.take(&mut Level::installed(&vfs, name).unwrap(), 4));
        let tallies = || census.tallies.values();
        let tried: u32 = tallies().map(|tally| tally.tried).sum();
        let arrived: u32 = tallies().map(|tally| tally.arrived).sum();
        let trips = census.tallies["trips"];
        assert!(census.most_spent < 0.5, "{census}");
        assert!(tried > 50 && arrived * 100 >= tried * 95, "{census}");
        assert!(trips.arrived == trips.tried && trips.taken < trips.planned * 1.3, "{census}");
    }
}
