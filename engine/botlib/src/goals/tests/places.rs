//! Finding a map's items and markers, and following the entities.

use super::*;

fn suspended(class: &str, origin: &str) -> String {
    format!("{{ classname {class} origin \"{origin}\" spawnflags 1 }}\n")
}

fn numbers(goals: Vec<Goal>) -> Vec<i32> {
    goals.iter().map(|goal| goal.number).collect()
}

#[test]
fn items_are_numbered_in_the_maps_order_and_found_from_the_last() {
    let corridor = Level::stocked(&[("armor", 300.0), ("gun", 600.0), ("armor", 900.0)]);

    let [last, first] = corridor.called("ARMOR")[..] else { panic!() };
    assert_eq!((last.number, last.entity, last.area), (3, 103, area(3)));
    assert_eq!((first.number, first.flags, first.bounds), (1, GoalFlags::ITEM, Bounds::POINT.grown(15.0)));
    assert!(first.origin.abs_diff_eq(Vec3::new(300.0, 0.0, 24.0), 0.5), "{first:?}");
    assert_eq!(corridor.called("Gun")[0].kind, 2);
    assert_eq!([0, 2, 4].map(|number| corridor.places.name(number)), [None, Some("Gun"), None]);
    assert_eq!(corridor.places.item_after(Some(99), "Armor"), None);
}

#[test]
fn a_mapper_can_keep_items_from_game_types_and_from_bots() {
    let keys = ["notfree 1", "notsingle 1", "notteam 1", "notbot 1", "notbot 0"];
    let entities = keys.map(|keys| item("armor", 300.0, keys)).concat();
    let offered = |game_type| numbers(Level::corridor_for(game_type, &entities).called("Armor"));

    assert_eq!([0, 1, 2, 3, 12].map(offered), [[5, 3, 2], [5, 3, 2], [5, 3, 1], [5, 2, 1], [5, 2, 1]]);
}

#[test]
fn a_suspended_item_is_reached_from_the_floor_by_swimming_or_by_the_pad_that_throws_at_it() {
    let origins = ["300 0 40", "2000 0 200", "1400 0 420", "1400 100 420", "900 0 420"];
    let mut corridor = Level::corridor(&origins.map(|origin| suspended("armor", origin)).concat());
    corridor.report(100, ARMOR, Vec3::new(1400.0, 0.0, 421.0));

    let areas: Vec<_> = corridor.called("Armor").iter().map(|goal| (goal.area, goal.entity)).collect();
    assert_eq!(areas, [(area(PAD_AREA), 100), (area(7), 0), (area(1), 0)]);
    assert_eq!(corridor.remarks[1], "armor at [900, 0, 420] hangs where no jump pad throws");
}

#[test]
fn misplaced_things_are_remarked_on() {
    let entities = r#"{ classname armor } { classname gun origin "500 100 60" } { origin "1 2 3" }
        { classname health origin "-900 0 60" } { classname info_camp origin "300 0 -8" }"#;

    let corridor = Level::corridor(entities);

    let remarks = [
        "info_camp at [300, 0, -8] is in a wall",
        "armor has no origin",
        "gun at [500, 100, 60] is in a wall",
        "health at [-900, 0, -40] is out of the bots' reach",
    ];
    assert_eq!(corridor.remarks, remarks);
    assert_eq!(corridor.places.camp_spot(0), None);
}

#[test]
fn senseless_pads_and_countless_items_do_no_harm() {
    let pads = r#"{ classname trigger_push model *9 target apex } { classname trigger_push model *1 target low }
        { classname trigger_push model *1 target far } { classname trigger_push model *1 }
        { targetname low origin "0 0 -50" } { targetname far origin "3e38 -3e38 9" }"#;
    let items = [suspended("gun", "3e38 0 -3e38"), item("armor", 300.0, "").repeat(2000)].concat();

    let corridor = Level::corridor(&format!("{pads} {items}"));

    assert_eq!(corridor.remarks.last().unwrap(), "bots know only the first 1024 items");
    assert_eq!(corridor.places.name(1025), None);
}

#[test]
fn locations_are_found_by_name_and_camp_spots_by_number() {
    let markers = [("target_location", 300.0), ("info_camp", 600.0), ("info_camp", 900.0)];
    let places =
        Level::corridor(&markers.map(|(class, x)| item(class, x, "message \"The Hall\"")).concat()).places;

    let origin = Vec3::new(300.0, 0.0, 60.0);
    let hall = Goal { origin, area: area(1), bounds: Bounds::POINT.grown(8.0), ..Goal::default() };
    assert_eq!((places.location("the hall"), places.location("the")), (Some(hall), None));
    assert_eq!(
        [0, 1, 2, usize::MAX].map(|index| places.camp_spot(index)?.area),
        [area(3), area(2), None, None]
    );
}

#[test]
fn without_navigation_items_have_names_and_entities_but_no_areas() {
    let (map, mut remarks) = (map(), Vec::new());
    let ground = Ground { map: &Rationed::new(&map), navigation: None, gravity: 800.0 };
    let entities = entities::parse("corridor", &item("armor", 300.0, "")).unwrap();
    let origin = on_floor(300.0);

    let mut places = Places::new(Arc::new(config()), &entities, 0, ground, &mut remarks);
    places.update(ground, 1.0, [Sighting { entity: 70, model: ARMOR, origin, previous_origin: origin }]);

    let goal = places.item_after(None, "Armor").unwrap();
    assert_eq!((goal.number, goal.entity, goal.area, remarks.len()), (1, 70, None, 0));
}

#[test]
fn an_item_follows_its_entity_and_outlasts_it() {
    let mut corridor = Level::stocked(&[("armor", 300.0)]);
    let armor = |corridor: &Level| {
        corridor.called("Armor").iter().map(|goal| (goal.number, goal.entity, goal.area)).collect::<Vec<_>>()
    };

    corridor.report(101, ARMOR, on_floor(600.0));
    assert_eq!(armor(&corridor), [(1, 101, area(2))]);

    corridor.report(101, GUN, on_floor(900.0));
    assert_eq!((armor(&corridor), numbers(corridor.called("Gun"))), (vec![(1, 0, area(2))], vec![102]));

    corridor.report(80, ARMOR, on_floor(610.0));
    assert_eq!(armor(&corridor), [(1, 80, area(2))]);
}

#[test]
fn a_dropped_item_counts_from_when_it_lies_still_until_it_expires() {
    let mut corridor = Level::stocked(&[("gun", 300.0)]);
    let origin = on_floor(900.0);

    corridor.update([Sighting { entity: 70, model: GUN, origin, previous_origin: origin + Vec3::Z }]);
    assert_eq!(numbers(corridor.called("Gun")), [1]);

    corridor.report(70, GUN, origin);
    corridor.now += 29.0;
    corridor.report(70, GUN, origin);
    assert_eq!(numbers(corridor.called("Gun")), [71, 1]);
    assert_eq!(corridor.called("Gun")[0].flags, GoalFlags::ITEM | GoalFlags::DROPPED);

    corridor.now += 2.0;
    corridor.update([]);
    assert_eq!(numbers(corridor.called("Gun")), [1]);
}

#[test]
fn a_dropped_item_is_replaced_by_what_its_entity_becomes() {
    let mut corridor = Level::corridor("");

    corridor.report(70, GUN, on_floor(900.0));
    corridor.report(70, HEALTH, on_floor(600.0));

    assert_eq!((corridor.called("Gun"), numbers(corridor.called("Health"))), (vec![], vec![70]));
}

#[test]
fn what_lies_on_a_pad_or_makes_no_sense_is_no_item() {
    let mut corridor = Level::corridor("");

    corridor.report(70, GUN, on_floor(1664.0));
    corridor.report(71, GUN, Vec3::INFINITY);
    corridor.report(72, 99, on_floor(300.0));
    corridor.report(73, 0, on_floor(300.0));
    corridor.report(5000, GUN, on_floor(300.0));

    assert_eq!(corridor.places.items.iter().count(), 0);
}

#[test]
fn a_goal_is_touched_when_the_boxes_meet() {
    let goal = Goal { origin: Vec3::X * 100.0, bounds: Bounds::POINT.grown(15.0), ..Goal::default() };
    let touched = |x, z| goal.is_touched_from(Vec3::new(x, 0.0, z));

    assert!(touched(70.0, 0.0) && touched(130.0, 39.0) && touched(100.0, -47.0));
    assert!(
        !touched(69.0, 0.0) && !touched(100.0, 40.0) && !touched(100.0, -48.0) && !touched(f32::NAN, 0.0)
    );
}

#[test]
fn an_item_is_missing_when_its_place_is_in_sight_and_its_entity_is_not_reported() {
    let corridor = Level::stocked(&[("armor", 600.0)]);
    let armor = corridor.called("Armor")[0];
    let (in_the_open, behind_the_pillar) = (Vec3::new(300.0, 0.0, 50.0), Vec3::new(450.0, 120.0, 50.0));
    let missing = |goal: Goal, eye, unseen_for| goal.is_missing(&corridor.map, Some(0), eye, unseen_for);

    assert!(missing(armor, in_the_open, Some(0.6)) && missing(armor, in_the_open, None));
    assert!(!missing(armor, in_the_open, Some(0.4)) && !missing(armor, behind_the_pillar, Some(0.6)));
    assert!(!missing(Goal { entity: 0, ..armor }, in_the_open, None));
    assert!(!missing(Goal { flags: GoalFlags::empty(), ..armor }, in_the_open, None));
}
