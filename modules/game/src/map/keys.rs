//! The keys of one entity of a map, read so that no value can do harm.

use glam::Vec3;
use harena_sdk::{Info, text, warn};
use harena_shared::{Random, Team, angles};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::entity::Entity;

/// No number of a map goes beyond this, which is twice what a map compiler allows for a coordinate.
pub const WORLD_EXTENT: f32 = 131_072.0;

/// One entity of a map file. A number that is not finite or is out of range warns, and counts as missing or
/// as the nearest allowed.
pub struct Keys<'a> {
    map: &'a str,
    index: usize,
    info: &'a Info,
}

/// A wait that varies by chance, in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Delay {
    /// Its middle.
    pub wait: i32,
    /// How much shorter or longer it may be.
    pub random: i32,
}

impl Delay {
    /// One such wait.
    pub fn roll(self, random: &mut Random) -> i32 {
        self.wait + (self.random as f32 * random.signed()) as i32
    }
}

/// The direction that an entity's angles stand for. A yaw of -1 means up, and -2 down.
pub fn heading(angles: Vec3) -> Vec3 {
    match angles.to_array() {
        [0.0, -1.0, 0.0] => Vec3::Z,
        [0.0, -2.0, 0.0] => Vec3::NEG_Z,
        _ => angles::forward(angles),
    }
}

impl<'a> Keys<'a> {
    pub(super) fn new(map: &'a str, index: usize, info: &'a Info) -> Self {
        Self { map, index, info }
    }

    /// The class, in lower case.
    pub fn classname(&self) -> String {
        self.text("classname").unwrap_or_default().to_ascii_lowercase()
    }

    /// A value, unless it is missing or empty.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.info.get(key).filter(|value| !value.is_empty())
    }

    /// A number.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.text(key).and_then(|value| self.checked(key, value))
    }

    /// A number for which 0 also stands for `default`.
    pub fn nonzero(&self, key: &str, default: f32) -> f32 {
        self.number(key).filter(|&number| number != 0.0).unwrap_or(default)
    }

    /// A whole number.
    pub fn integer(&self, key: &str, default: i32) -> i32 {
        self.number(key).map_or(default, |number| number as i32)
    }

    /// Three numbers. Those left out are 0.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut words = self.text(key)?.split_whitespace();
        Some(Vec3::from_array(
            [(); 3].map(|()| words.next().and_then(|it| self.checked(key, it)).unwrap_or(0.0)),
        ))
    }

    /// Whether `spawnflags` has any of `bits`.
    pub fn flag(&self, bits: i32) -> bool {
        self.info.integer("spawnflags") & bits != 0
    }

    /// The team that `spawnflags` keeps it for: 1 is red, and 2 blue.
    pub fn team(&self) -> Option<Team> {
        [(1, Team::Red), (2, Team::Blue)].into_iter().find(|&(bit, _)| self.flag(bit)).map(|(_, team)| team)
    }

    /// The keys `wait` and `random`, with their defaults in seconds.
    pub fn delay(&self, wait: f32, random: f32) -> Delay {
        let milliseconds = |key, default| (self.number(key).unwrap_or(default) * 1000.0) as i32;
        Delay { wait: milliseconds("wait", wait), random: milliseconds("random", random) }
    }

    /// Gives `entity` the shape of the inline model that `model` names.
    pub fn shape(&self, world: &World, entity: &mut Entity) -> Result<(), String> {
        let model = self.text("model").ok_or("it has no model")?;
        let index = model
            .strip_prefix('*')
            .and_then(|index| index.parse().ok())
            .filter(|index| (1..256).contains(index));
        let found = index.and_then(|index| Some((index, world.server.inline_model_bounds(index)?)));
        let (index, bounds) =
            found.ok_or(format!("the map has no inline model {model} among its first 255"))?;
        (entity.brushes, entity.bounds, entity.state.model) = (Some(index), bounds, index as i32);
        // The brushes are already turned as they were drawn; the angles mean something else.
        entity.angles = Vec3::ZERO;
        entity.linked = true;
        Ok(())
    }

    /// Prints a warning that names the map and this entity.
    pub fn warn(&self, problem: &str) {
        warn!("maps/{}.bsp: entity {} ({}): {problem}", self.map, self.index, self.classname());
    }

    /// Pitch, yaw and roll, from `angles` or from the yaw in `angle`, whichever comes last.
    pub fn angles(&self) -> Vec3 {
        let place = |wanted| self.info.iter().position(|(key, _)| key.eq_ignore_ascii_case(wanted));
        let all_three = self.vector("angles").filter(|_| place("angles") > place("angle"));
        all_three.unwrap_or_else(|| Vec3::new(0.0, self.number("angle").unwrap_or(0.0), 0.0))
    }

    /// Whether the entity takes part in the game type that maps call `name`.
    pub(super) fn belongs_in(&self, name: &str, teams: bool) -> bool {
        let lists = |key| self.text(key).map(|list| list.to_ascii_lowercase().contains(name));
        let barred =
            ["notq3a", if teams { "notteam" } else { "notfree" }].map(|key| self.info.integer(key) != 0);
        let not_alone = name == "single" && self.info.integer("notsingle") != 0;
        barred == [false; 2]
            && !not_alone
            && lists("gametype") != Some(false)
            && lists("!gametype") != Some(true)
    }

    fn checked(&self, key: &str, word: &str) -> Option<f32> {
        let (number, sound) = read_number(word);
        if !sound {
            self.warn(&format!("{key}: {word} is not a number between -{WORLD_EXTENT} and {WORLD_EXTENT}"));
        }
        number
    }
}

/// The number to use for `word`, and whether that is what it says.
fn read_number(word: &str) -> (Option<f32>, bool) {
    let number = word.trim().parse::<f64>().unwrap_or_else(|_| text::float(word).into());
    let allowed = (number as f32).clamp(-WORLD_EXTENT, WORLD_EXTENT);
    ((!number.is_nan()).then_some(allowed), number.abs() <= WORLD_EXTENT.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_numbers_are_noticed_and_tamed() {
        assert_eq!(read_number("-1.5,"), (Some(-1.5), true));
        assert_eq!(read_number("NaN"), (None, false));
        assert_eq!(read_number("1e99"), (Some(WORLD_EXTENT), false));
        assert_eq!(read_number("-inf"), (Some(-WORLD_EXTENT), false));
    }

    #[test]
    fn keys_choose_the_game_types_of_an_entity() {
        let in_ffa = |keys| Keys::new("test", 1, &Info::parse(keys)).belongs_in("ffa", false);
        for keys in ["", r"notteam\1", r"notfree\0", r"gametype\single, FFA", r"!gametype\dom"] {
            assert!(in_ffa(keys), "{keys}");
        }
        for keys in [r"notfree\1", r"notq3a\1", r"gametype\ctf dd", r"!gametype\ffa,team"] {
            assert!(!in_ffa(keys), "{keys}");
        }
    }

    #[test]
    fn two_yaws_stand_for_up_and_down() {
        let heading = |keys| heading(Keys::new("test", 1, &Info::parse(keys)).angles());
        assert_eq!([r"angle\-1", r"angle\-2", ""].map(heading), [Vec3::Z, Vec3::NEG_Z, Vec3::X]);
    }
}
