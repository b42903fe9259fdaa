//! What makes one bot differ from another: the numbers and names in its file.

use harena_sdk::game::bots::{self, Gender, ScriptError, Wording};
use harena_sdk::warn;
use harena_shared::Weapon;
use serde::{Deserialize, Serialize};

use crate::World;

const DEFAULT_FILE: &str = "bots/default_c.c";

/// A number in a character's file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trait {
    /// Its place in `chars.h`.
    index: usize,
    /// What a bot without a file has at skill 1 and at skill 5.
    usual: (f32, f32),
    most: f32,
}

/// A trait from 0 to 1.
const fn share(index: usize, novice: f32, expert: f32) -> Trait {
    Trait { index, usual: (novice, expert), most: 1.0 }
}

impl Trait {
    pub const ATTACK_SKILL: Self = share(2, 0.25, 1.0);
    pub const VIEW_FACTOR: Self = share(4, 0.25, 1.0);
    /// In degrees a second.
    pub const TURN_SPEED: Self = Self { index: 5, usual: (90.0, 360.0), most: 1800.0 };
    /// In seconds.
    pub const REACTION_TIME: Self = Self { index: 6, usual: (3.0, 0.0), most: 5.0 };
    const ACCURACY: Self = share(7, 0.25, 1.0);
    const AIM_SKILL: Self = share(16, 0.25, 1.0);
    /// In characters a minute.
    pub const TYPING_SPEED: Self = Self { index: 23, usual: (400.0, 400.0), most: 4000.0 };
    pub const INSULTS: Self = share(24, 0.5, 0.5);
    pub const SMALL_TALK: Self = share(25, 0.5, 0.5);
    pub const CHAT_ON_LEVEL: Self = share(26, 0.5, 0.5);
    pub const CHAT_ON_VISIT: Self = share(27, 0.5, 0.5);
    pub const CHAT_ON_KILL: Self = share(28, 0.5, 0.5);
    pub const CHAT_ON_DEATH: Self = share(29, 0.5, 0.5);
    pub const CHAT_ON_SUICIDE: Self = share(30, 0.5, 0.5);
    pub const CHAT_ON_INTERRUPTION: Self = share(31, 0.5, 0.5);
    pub const CHAT_ON_WOUND: Self = share(32, 0.5, 0.5);
    pub const CHAT_ON_HIT: Self = share(33, 0.5, 0.5);
    pub const CHAT_AT_RANDOM: Self = share(34, 0.5, 0.5);
    pub const REPLIES: Self = share(35, 0.5, 0.5);
    pub const CROUCHER: Self = share(36, 0.1, 0.0);
    pub const JUMPER: Self = share(37, 0.2, 0.6);
    pub const WEAPON_JUMPER: Self = share(38, 0.0, 1.0);
    pub const GRAPPLER: Self = share(39, 0.0, 1.0);
    pub const AGGRESSION: Self = share(41, 0.4, 0.9);
    pub const SELF_PRESERVATION: Self = share(42, 0.4, 1.0);
    pub const VENGEFULNESS: Self = share(43, 0.5, 0.5);
    pub const CAMPER: Self = share(44, 0.2, 0.0);
    pub const EASY_FRAGGER: Self = share(45, 0.5, 1.0);
    pub const ALERTNESS: Self = share(46, 0.5, 1.0);
    pub const FIRE_THROTTLE: Self = share(47, 0.3, 1.0);
    pub const WALKER: Self = share(48, 0.0, 0.0);
}

/// The weapons that have an accuracy of their own, and its place.
const ACCURACIES: [(Weapon, usize); 8] = [
    (Weapon::MACHINEGUN, 8),
    (Weapon::SHOTGUN, 9),
    (Weapon::ROCKET_LAUNCHER, 10),
    (Weapon::GRENADE_LAUNCHER, 11),
    (Weapon::LIGHTNING, 12),
    (Weapon::PLASMAGUN, 13),
    (Weapon::RAILGUN, 14),
    (Weapon::BFG, 15),
];
/// The same for the skill of aiming ahead and at the floor.
const AIM_SKILLS: [(Weapon, usize); 4] = [
    (Weapon::ROCKET_LAUNCHER, 17),
    (Weapon::GRENADE_LAUNCHER, 18),
    (Weapon::PLASMAGUN, 19),
    (Weapon::BFG, 20),
];

/// A bot's traits at its skill.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Character {
    /// From 0 at skill 1 to 1 at skill 5.
    pub mastery: f32,
    file: bots::Character,
}

impl Character {
    /// A file that cannot be read is named, and leaves the bot with the usual traits for its skill.
    pub fn load(world: &mut World, path: Option<&str>, skill: f32) -> Self {
        let mut load = |path| consult(world, path, || bots::Character::load(path, skill));
        let file = path.filter(|path| !path.is_empty()).and_then(&mut load).or_else(|| load(DEFAULT_FILE));
        let character = Self { mastery: (skill - 1.0) / 4.0, file: file.unwrap_or_default() };
        // The files that it names are tried now, so that a fault shows beside the command that added the bot.
        for path in [character.item_weights(), character.weapon_weights()].into_iter().flatten() {
            consult(world, path, || bots::weigh(path, &[], &[""; 0], None));
        }
        character.compose(world, "game_enter", &Wording::default());
        character
    }

    pub fn get(&self, Trait { index, usual: (novice, expert), most }: Trait) -> f32 {
        self.file.number(index).unwrap_or(novice + (expert - novice) * self.mastery).clamp(0.0, most)
    }

    /// How steadily it holds `weapon`, from 0 to 1.
    pub fn accuracy(&self, weapon: Weapon) -> f32 {
        self.with_weapon(Trait::ACCURACY, &ACCURACIES, weapon)
    }

    /// How cleverly it aims `weapon`, from 0 to 1.
    pub fn aim_skill(&self, weapon: Weapon) -> f32 {
        self.with_weapon(Trait::AIM_SKILL, &AIM_SKILLS, weapon)
    }

    pub fn weapon_weights(&self) -> Option<&str> {
        self.file.text(3)
    }

    pub fn item_weights(&self) -> Option<&str> {
        self.file.text(40)
    }

    /// One of its lines for `occasion`, if it has any.
    pub fn compose(&self, world: &mut World, occasion: &str, wording: &Wording) -> Option<String> {
        let (path, name) = self.file.text(21).zip(self.file.text(22))?;
        // Another chat in the same file may be sound.
        consult(world, &format!("the chat \"{name}\" of {path}"), || {
            bots::compose(path, name, occasion, wording)
        })?
    }

    pub fn gender(&self) -> Gender {
        match self.file.text(1).and_then(|word| word.chars().next()) {
            Some('f' | 'F') => Gender::Female,
            Some('m' | 'M') => Gender::Male,
            _ => Gender::Neuter,
        }
    }

    /// Halfway between a general trait and its like for one weapon.
    fn with_weapon(&self, general: Trait, particular: &[(Weapon, usize)], weapon: Weapon) -> f32 {
        let own = particular.iter().find(|row| row.0 == weapon).and_then(|row| self.file.number(row.1));
        let general = self.get(general);
        own.map_or(general, |own| general.midpoint(own.clamp(0.0, 1.0)))
    }
}

/// Asks the engine about a file. One that is damaged is named once, and then left alone for the match.
pub(super) fn consult<T>(
    world: &mut World,
    path: &str,
    ask: impl FnOnce() -> Result<T, ScriptError>,
) -> Option<T> {
    let damaged = &mut world.level.bots.damaged;
    if damaged.contains(path) {
        return None;
    }
    let answer = ask().inspect_err(|error| {
        warn!("bots do without {path}: {error}");
        damaged.insert(path.to_owned());
    });
    answer.ok()
}
