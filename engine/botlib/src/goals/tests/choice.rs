//! Choosing between items. A bot covers 100 units in about a third of a second.

use super::*;

fn standing_at(x: f32) -> Vec3 {
    Vec3::new(x, 0.0, 24.25)
}

impl Level {
    fn long_term(&self, bot: &mut Goals, x: f32) -> Option<i32> {
        self.decide(bot, standing_at(x), Goals::choose_long_term)
    }

    fn nearby(&self, x: f32, long_term: Option<&Goal>, max_time: f32) -> Option<i32> {
        self.decide(&mut bot(), standing_at(x), |bot, choice| bot.choose_nearby(choice, long_term, max_time))
    }
}

#[test]
fn weight_is_set_against_distance_and_each_choice_is_avoided_until_it_is_back() {
    let mut corridor =
        Level::stocked(&[("armor", 1400.0), ("gun", 600.0), ("armor", 900.0), ("junk", 310.0)]);
    let mut bot = bot();

    assert_eq!([(); 4].map(|()| corridor.long_term(&mut bot, 300.0)), [Some(3), Some(1), Some(2), None]);
    assert_eq!([1, 2, 3].map(|number| bot.avoided.remaining(number, corridor.now)), [25.0, 10.0, 25.0]);

    // The far armour will be back by the time that the bot is there, but the near one will not.
    corridor.now += 23.0;
    assert_eq!(corridor.long_term(&mut bot, 300.0), Some(1));
}

#[test]
fn the_inventory_decides() {
    let mut corridor = Level::stocked(&[("armor", 600.0), ("health", 1400.0)]);
    assert_eq!(corridor.long_term(&mut bot(), 300.0), Some(1));

    corridor.inventory = vec![30];
    assert_eq!(corridor.long_term(&mut bot(), 300.0), Some(2));
    assert_eq!(corridor.places.respawn_wait(2), Some(30.0));
}

#[test]
fn what_has_not_spawned_is_forbidden_or_is_cut_off_is_not_chosen() {
    let entities = [item("armor", 600.0, ""), item("armor", 900.0, "notbot 1"), item("armor", 1400.0, "")];
    let mut corridor = Level::corridor(&entities.concat());
    corridor.report(70, ARMOR, on_floor(900.0));
    corridor.report(71, ARMOR, on_floor(1400.0));

    assert_eq!(corridor.long_term(&mut Goals::new(None), 300.0), None);
    assert_eq!(corridor.long_term(&mut bot(), 300.0), Some(3));
    corridor.routes.set_enabled(AreaId::from_index(4), false);
    assert_eq!(corridor.long_term(&mut bot(), 300.0), None);
}

#[test]
fn a_place_to_roam_to_needs_no_entity_and_lures_by_its_weight() {
    let spots = [(600.0, ""), (900.0, "weight 1"), (1400.0, "weight 50")];
    let corridor = Level::corridor(&spots.map(|(x, keys)| item("item_botroam", x, keys)).concat());
    let mut bot = bot();

    assert_eq!([(); 3].map(|()| corridor.long_term(&mut bot, 300.0)), [Some(3), Some(2), None]);
    assert_eq!(bot.stack.top().unwrap().flags, GoalFlags::ITEM | GoalFlags::ROAM);
}

#[test]
fn a_dropped_item_is_worth_more_and_is_avoided_only_briefly() {
    let mut corridor = Level::stocked(&[("armor", 600.0)]);
    corridor.report(70, HEALTH, on_floor(1400.0));
    let mut bot = bot();

    assert_eq!(corridor.long_term(&mut bot, 300.0), Some(71));
    assert_eq!(bot.avoided.remaining(71, corridor.now), 10.0);
}

#[test]
fn a_nearby_item_must_be_near_and_either_on_the_way_or_dropped() {
    let mut corridor = Level::stocked(&[("armor", 700.0), ("gun", 1100.0), ("junk", 1850.0)]);
    let far = corridor.called("Junk")[0];

    assert_eq!(corridor.nearby(900.0, None, 150.0), Some(1));
    assert_eq!(corridor.nearby(900.0, Some(&Goal::default()), 150.0), Some(1));
    assert_eq!(corridor.nearby(900.0, Some(&far), 150.0), Some(2));
    assert_eq!([20.0, f32::NAN].map(|max_time| corridor.nearby(900.0, Some(&far), max_time)), [None; 2]);

    corridor.report(70, GUN, on_floor(650.0));
    assert_eq!(corridor.nearby(900.0, Some(&far), 150.0), Some(73));
}

#[test]
fn a_bot_that_is_nowhere_chooses_from_where_it_last_was() {
    for nowhere in [100.0, -5000.0] {
        let corridor = Level::stocked(&[("armor", 600.0), ("gun", 900.0)]);
        let mut bot = bot();

        assert_eq!(corridor.long_term(&mut bot, nowhere), None);
        assert_eq!(corridor.long_term(&mut bot, 300.0), Some(1));
        assert_eq!(corridor.long_term(&mut bot, nowhere), Some(2));
        assert_eq!(corridor.long_term(&mut bot, f32::NAN), None);
    }
}

#[test]
fn a_choice_gets_on_top_of_a_full_stack() {
    let corridor = Level::stocked(&[("armor", 600.0)]);
    let mut bot = bot();
    while bot.stack.push(Goal::default()).is_ok() {}

    assert_eq!(corridor.long_term(&mut bot, 300.0), Some(1));
    assert_eq!(bot.stack.describe(&corridor.places)[5..], ["6: not an item", "7: Armor"]);
}
