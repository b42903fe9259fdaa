//! Each kind of way and of place, on a map made for it.

use harena_collision::Bounds;
use harena_navigation::{Axis, Presence};

use super::*;

const HOME: Vec3 = vec3(0.0, 0.0, 24.125);

/// A second floor, `gap` units past the first.
fn with_island(yard: Yard, gap: i32, height: i32) -> (Yard, Vec3) {
    (yard.wall([[256 + gap, -256, -512], [768 + gap, 256, height]]), on(512 + gap, 0, height))
}

#[test]
fn a_floor_owns_the_air_above_it_and_its_very_edge_but_not_the_inside_of_a_pillar() {
    let router = Yard::new().wall([[32, -64, 0], [160, 64, 512]]).survey();
    let navigation = router.navigation();

    assert_eq!(moves(&router, HOME, on(220, 0, 0)), Some(vec![]));
    assert_eq!(navigation.area_at(HOME + Vec3::Z * 300.0), navigation.area_at(HOME));
    assert!(navigation.has_exits(navigation.area_at(on(-270, 270, 0)).unwrap()));
    assert_eq!(navigation.area_at(on(96, 0, 100)), None);
    assert_eq!(contents_at(&router, on(-400, 0, -2040)), AreaContents::LAVA, "the void");
    assert!(navigation.areas().filter(|&(id, _)| navigation.has_exits(id)).count() <= 12);
}

#[test]
fn an_item_on_a_thin_bridge_does_not_fall_through_it() {
    let yard = Yard::new().wall([[-64, -256, 60], [64, 256, 62]]);
    let (router, bsp) = (yard.survey(), Bsp::parse("map", &yard.0.to_bytes()).unwrap());
    let navigation = router.navigation();
    let (area, point) = navigation.best_area(vec3(0.0, 0.0, 77.0), Bounds::POINT.grown(15.0)).unwrap();
    assert_eq!(Some(area), navigation.area_at(on(0, 0, 62)));
    let map = CollisionMap::new("map", &bsp).unwrap();
    let point = harena_navigation::out_of_floor(&harena_collision::Rationed::new(&map), point);
    assert!(point.distance(on(0, 0, 62)) < 0.01, "{point}");
}

#[test]
fn a_rise_is_walked_jumped_or_only_dropped_from_by_its_height() {
    use WayKind::{BarrierJump, Ledge};
    for (height, up, down) in
        [(18, Some(vec![]), vec![]), (40, Some(vec![BarrierJump]), vec![Ledge]), (96, None, vec![Ledge])]
    {
        let (yard, top) = with_island(Yard::new(), 0, height);
        let router = yard.survey();
        assert_eq!((moves(&router, HOME, top), moves(&router, top, HOME)), (up, Some(down)), "{height}");
    }
}

#[test]
fn stairs_that_rise_several_steps_between_columns_are_walked() {
    let (yard, top) = with_island(Yard::new(), 0, 192);
    let steps = (1..12).map(|step| [[256 - 6 * step, -64, 0], [256, 64, 192 - 16 * step]]);
    assert_eq!(moves(&steps.fold(yard, Yard::wall).survey(), HOME, top), Some(vec![]));
}

#[test]
fn a_low_passage_is_crouched_through() {
    let router = Yard::new().wall([[64, -300, 48], [128, 300, 512]]).survey();
    let navigation = router.navigation();
    assert!(moves(&router, HOME, on(200, 0, 0)).unwrap().contains(&WayKind::Crouch));
    assert_eq!(navigation.area(navigation.area_at(on(96, 0, 0)).unwrap()).presence, Presence::CROUCH);
}

#[test]
fn a_doorway_that_falls_between_columns_is_found() {
    let walls = |half: i32| {
        Yard::new().wall([[64, -600, 0], [72, 8 - half, 512]]).wall([[64, 8 + half, 0], [72, 600, 512]])
    };
    assert_eq!(moves(&walls(17).survey(), HOME, on(200, 0, 0)), Some(vec![]));
    assert_eq!(moves(&walls(14).survey(), HOME, on(200, 0, 0)), None);
}

#[test]
fn a_gap_is_jumped_if_gravity_allows() {
    let across = |mut yard: Yard, gap, world: &str| {
        yard.0.entity_text = yard.0.entity_text.replacen('{', world, 1);
        let (yard, island) = with_island(yard, gap, 0);
        moves(&yard.survey(), HOME, island)
    };
    assert_eq!(across(Yard::new(), 208, "{"), Some(vec![WayKind::Jump]));
    assert_eq!(across(Yard::new(), 288, "{"), None);
    assert_eq!(across(Yard::new(), 288, r#"{ "gravity" "400""#), Some(vec![WayKind::Jump]));
}

#[test]
fn a_pool_is_swum_across_and_left_only_by_a_low_bank() {
    let pool = |level| {
        let (yard, bank) = with_island(Yard::new(), 512, 0);
        let yard = yard.wall([[256, -256, -512], [768, 256, -256]]);
        (yard.filled([[256, -256, -256], [768, 256, level]], Contents::WATER).survey(), bank)
    };
    let (router, bank) = pool(-8);
    assert_eq!(moves(&router, HOME, bank).unwrap().last(), Some(&WayKind::WaterJump));
    assert_eq!(contents_at(&router, vec3(512.0, 0.0, -100.0)), AreaContents::WATER);
    assert_eq!(contents_at(&router, vec3(512.0, 0.0, 200.0)), AreaContents::empty());
    assert_eq!(moves(&pool(-64).0, HOME, bank), None);
}

#[test]
fn what_hurts_is_marked_and_not_crossed() {
    let moat = [[256, -256, 0], [640, 256, 8]];
    let floor = || with_island(Yard::new().wall([[256, -256, -512], [640, 256, 0]]), 384, 0).0;
    for (yard, mark) in [
        (floor().filled(moat, Contents::LAVA), AreaContents::LAVA),
        (floor().filled(moat, Contents::SLIME), AreaContents::SLIME),
        (floor().model("trigger_hurt", moat, &[]), AreaContents::LAVA),
        (floor().model("trigger_hurt", moat, &[("dmg", "1000")]), AreaContents::LAVA),
        (floor().model("trigger_hurt", moat, &[("spawnflags", "1")]), AreaContents::empty()),
    ] {
        let router = yard.survey();
        assert_eq!(contents_at(&router, on(448, 0, 0)), mark);
        assert_eq!(moves(&router, HOME, on(900, 0, 0)).is_some(), mark.is_empty());
    }
}

#[test]
fn a_teleporter_is_taken_whether_it_is_a_trigger_or_a_target() {
    let (booth, exit) = ([[128, -32, 0], [144, 32, 96]], [("targetname", "Exit"), ("origin", "1000 0 32")]);
    let yard = || with_island(Yard::new(), 600, 0).0.entity("misc_teleporter_dest", &exit);
    let relayed = yard().model("trigger_multiple", booth, &[("target", "relay")]);
    let relayed = relayed.entity("target_relay", &[("targetname", "relay"), ("target", "sender")]);
    for yard in [
        yard().model("trigger_teleport", booth, &[("target", "exit")]),
        relayed.entity("target_teleporter", &[("targetname", "sender"), ("target", "exit")]),
    ] {
        let router = yard.entity("item_quad", &[("origin", "1100 0 16")]).survey();
        assert_eq!(moves(&router, HOME, on(1100, 0, 0)), Some(vec![WayKind::Teleport]));
        assert_eq!(contents_at(&router, on(136, 0, 0)), AreaContents::TELEPORTER);
    }
}

#[test]
fn a_pad_that_throws_straight_up_is_steered_onto_a_ledge() {
    let (yard, top) = with_island(Yard::new(), 0, 256);
    let yard = yard.model("trigger_push", [[160, -32, 0], [224, 32, 8]], &[("target", "peak")]);
    let router = yard.entity("target_position", &[("targetname", "peak"), ("origin", "192 0 420")]).survey();
    assert!(matches!(moves(&router, HOME, top).unwrap()[..], [WayKind::JumpPad { forward: 0.0, .. }]));
    assert_eq!(contents_at(&router, on(192, 0, 60)), AreaContents::JUMP_PAD);
    assert_eq!(
        contents_at(&router, on(192, 0, 300)),
        AreaContents::empty(),
        "flying over it is not using it"
    );
}

#[test]
fn a_lift_goes_up() {
    let (yard, top) = with_island(Yard::new(), 0, 256);
    let router = yard.model("func_plat", [[128, -64, 0], [256, 64, 256]], &[]).survey();
    assert_eq!(moves(&router, HOME, top), Some(vec![WayKind::Lift { model: 1, height: 248.0 }]));
}

#[test]
fn a_bobbing_platform_ferries_both_ways() {
    let (yard, island) = with_island(Yard::new(), 640, 0);
    let keys = [("spawnflags", "1"), ("height", "240")];
    let router = yard.model("func_bobbing", [[512, -64, -16], [640, 64, 0]], &keys).survey();
    let ferry = |board, leave| Some(vec![WayKind::Bobber { model: 1, axis: Axis::X, board, leave }]);
    assert_eq!(moves(&router, HOME, island), ferry(336.0, 816.0));
    assert_eq!(moves(&router, island, HOME), ferry(816.0, 336.0));
}

#[test]
fn a_door_is_passed_and_named_but_a_fixture_is_a_wall() {
    let slab = [[64, -600, 0], [80, 600, 256]];
    let router = Yard::new().model("func_door", slab, &[("angle", "-1")]).survey();
    assert_eq!(moves(&router, HOME, on(200, 0, 0)), Some(vec![]));
    assert_eq!(contents_at(&router, on(72, 0, 0)).model(), Some(1));
    assert_eq!(moves(&Yard::new().model("func_static", slab, &[]).survey(), HOME, on(200, 0, 0)), None);
}

#[test]
fn what_the_game_does_not_spawn_is_no_part_of_a_survey() {
    let bare = Yard::new().try_survey(&Progress::default());
    for class in
        ["trigger_teleport", "trigger_push", "trigger_hurt", "func_door", "func_plat", "func_bobbing"]
    {
        let yard = Yard::new()
            .model(class, [[64, -64, 0], [192, 64, 128]], &[("target", "exit"), ("NotFree", "1")])
            .entity("target_position", &[("targetname", "exit"), ("origin", "-128 0 300")]);
        assert!(yard.try_survey(&Progress::default()) == bare, "{class}");
    }
}
