//! The numbers of each open set that the stock game leaves to mods.

use crate::{EntityKind, Event, GameType, Holdable, MeansOfDeath, Stat, Weapon};

macro_rules! leave_to_mods {
    ($($set:ident::$function:ident, $first:literal, $count:literal, $what:literal;)*) => {$(
        impl $set {
            #[doc = concat!("A mod's own ", $what, ", of which there may be ", $count, ".")]
            ///
            /// # Panics
            /// If `index` is not below that. In a constant, the mod then does not compile.
            pub const fn $function(index: u8) -> Self {
                assert!(index < $count, concat!("a mod's ", $what, " needs an index below ", $count));
                Self($first + index as i32)
            }
        }
    )*};
}

leave_to_mods! {
    Weapon::custom, 14, 2, "weapon";
    Holdable::custom, 6, 10, "holdable";
    Stat::custom, 8, 8, "stat";
    MeansOfDeath::custom, 64, 192, "means of death";
    Event::custom, 128, 64, "event";
    EntityKind::custom, 208, 47, "kind of entity";
    GameType::custom_teams, 16, 16, "game type of red against blue";
    GameType::custom, 32, 32, "game type without teams";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_of_a_mod_is_never_taken_for_a_kind_of_entity() {
        for event in [Event::custom(0), Event::custom(63)] {
            assert_eq!(EntityKind::of_event(event).event(), Some(event));
        }
        for kind in [EntityKind::custom(0), EntityKind::custom(46), EntityKind::ACTOR] {
            assert_eq!(kind.event(), None);
        }
    }

    #[test]
    fn a_mod_chooses_whether_its_game_type_has_teams() {
        assert!(GameType::custom_teams(15).has_teams());
        assert!(!GameType::custom(0).has_teams());
    }

    #[test]
    #[should_panic(expected = "a mod's weapon needs an index below 2")]
    fn a_third_weapon_has_no_room() {
        Weapon::custom(2);
    }
}
