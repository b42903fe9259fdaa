//! The bestiary. A new monster is a name in [`Species`] and a [`Breed`] here.

use std::ops::Range;

use harena_game::weapons::missile::{Blast, MissileSpec};
use harena_game::weapons::{Attack, Harm};
use harena_shared::Animation::{TorsoAttack, TorsoAttack2, TorsoGesture, TorsoRaise};
use harena_shared::{MeansOfDeath, Weapon};
use serde::{Deserialize, Serialize};

use super::clips::Cue::{Commit, Cry, Explode, Fire, Pounce, Rest, Strike, Torso};
use super::clips::{Key, Priority, key};

/// A kind of monster.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Species {
    /// Shambles up and claws.
    #[default]
    Ghoul,
    /// Fires bursts from a machinegun.
    Trooper,
    /// Is fast, and pounces.
    Stalker,
    /// Walks up with a shotgun, and hardly feels pain.
    Enforcer,
    /// Runs up and explodes, or is made to among its friends.
    Bomber,
    /// Throws slow volleys of plasma.
    Witch,
    /// Takes aim with a railgun, at where you were.
    Sniper,
    /// The boss, with rockets and a fist.
    Warlord,
}

impl Species {
    /// All of them.
    pub const ALL: [Self; 8] = [
        Self::Ghoul,
        Self::Trooper,
        Self::Stalker,
        Self::Enforcer,
        Self::Bomber,
        Self::Witch,
        Self::Sniper,
        Self::Warlord,
    ];

    /// What it is like.
    pub fn breed(self) -> &'static Breed {
        match self {
            Self::Ghoul => &GHOUL,
            Self::Trooper => &TROOPER,
            Self::Stalker => &STALKER,
            Self::Enforcer => &ENFORCER,
            Self::Bomber => &BOMBER,
            Self::Witch => &WITCH,
            Self::Sniper => &SNIPER,
            Self::Warlord => &WARLORD,
        }
    }

    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|species| species.breed().name.eq_ignore_ascii_case(name))
    }

    /// The complaint about a name that is none of theirs.
    pub fn unknown(name: &str) -> String {
        format!("\"{name}\" is not one of {}", Self::ALL.map(|species| species.breed().name).join(", "))
    }

    /// The one whose attacks do damage of this kind.
    pub fn behind(means: MeansOfDeath) -> Option<Self> {
        Self::ALL.into_iter().find(|species| species.breed().means == means)
    }
}

/// What the monsters of a species have in common.
pub struct Breed {
    /// What commands call it.
    pub name: &'static str,
    /// Its player model and skin.
    pub costume: &'static str,
    /// How large that is drawn, in percent.
    pub size: i32,
    /// The damage that it takes to kill.
    pub health: i32,
    /// How fast it runs, in units a second. A player does 320.
    pub speed: f32,
    /// The least damage in one beat that makes it flinch.
    pub grit: i32,
    /// It comes no nearer than this to an enemy that it sees.
    pub stand_off: f32,
    /// The weapon that it is seen with, and what that does in its hands.
    pub gun: Option<(Weapon, Attack)>,
    /// It aims where its enemy will be in this many seconds. Below 0 it lags, and so misses a runner.
    pub lead: f32,
    /// How it attacks. It takes the first that fits.
    pub moves: &'static [Move],
    /// The blast that its death sets off, if above 0.
    pub volatile: i32,
    /// The score for killing it.
    pub points: i32,
    /// Its health is shown on the HUD.
    pub boss: bool,
    /// Tells its damage from that of other species.
    pub means: MeansOfDeath,
    /// What the log calls that.
    pub log_name: &'static str,
    /// What is printed after its victim's name.
    pub obituary: &'static str,
}

/// One way to attack.
pub struct Move {
    /// The distances from which it is begun.
    pub range: Range<f32>,
    /// The least milliseconds from its start to the monster's next attack. Up to half as much is added.
    pub rest: i32,
    /// Whether pain interrupts it.
    pub priority: Priority,
    /// How it goes.
    pub keys: &'static [Key],
}

const fn attack(range: Range<f32>, rest: i32, keys: &'static [Key]) -> Move {
    Move { range, rest, priority: Priority::Attack, keys }
}

const fn relentless(range: Range<f32>, rest: i32, keys: &'static [Key]) -> Move {
    Move { range, rest, priority: Priority::Relentless, keys }
}

const fn missile(speed: f32, harm: Harm, radius: f32) -> Attack {
    let (blast, speed) = (Some(Blast { harm, radius }), (speed, speed));
    Attack::Missile(MissileSpec {
        speed,
        lifetime: 8000,
        harm,
        blast,
        lobbed: false,
        count: 1,
        spread: 250.0,
    })
}

const GHOUL: Breed = Breed {
    name: "ghoul",
    costume: "kyonshi/default",
    size: 100,
    health: 50,
    speed: 190.0,
    grit: 1,
    stand_off: 44.0,
    gun: None,
    lead: 0.0,
    moves: &[attack(0.0..80.0, 700, &[key(2, 0.8, Torso(TorsoAttack2)), key(4, 0.2, Strike(15))])],
    volatile: 0,
    points: 1,
    boss: false,
    means: MeansOfDeath::custom(0),
    log_name: "MOD_GHOUL",
    obituary: "was clawed apart by a ghoul",
};

const TROOPER: Breed = Breed {
    name: "trooper",
    costume: "smarine/orange",
    health: 60,
    speed: 170.0,
    stand_off: 260.0,
    gun: Some((Weapon::MACHINEGUN, Attack::Bullet(Harm(5, MeansOfDeath::custom(1)), 450.0))),
    lead: -0.08,
    moves: &[attack(
        0.0..900.0,
        1900,
        &[
            key(4, 0.0, Torso(TorsoRaise)),
            key(1, 0.0, Fire),
            key(1, 0.0, Fire),
            key(1, 0.0, Fire),
            key(1, 0.0, Fire),
            key(3, 0.0, Fire),
        ],
    )],
    means: MeansOfDeath::custom(1),
    log_name: "MOD_TROOPER",
    obituary: "was gunned down by a trooper",
    ..GHOUL
};

const STALKER: Breed = Breed {
    name: "stalker",
    costume: "arachna/default",
    size: 90,
    health: 70,
    speed: 290.0,
    grit: 20,
    moves: &[
        attack(0.0..80.0, 500, &[key(2, 0.8, Torso(TorsoAttack2)), key(2, 0.3, Strike(12))]),
        relentless(
            170.0..340.0,
            1200,
            &[
                key(3, 0.0, Cry),
                key(3, 0.0, Pounce),
                key(2, 0.0, Torso(TorsoAttack2)),
                key(4, 0.0, Strike(25)),
            ],
        ),
    ],
    points: 2,
    means: MeansOfDeath::custom(2),
    log_name: "MOD_STALKER",
    obituary: "was run down by a stalker",
    ..GHOUL
};

const ENFORCER: Breed = Breed {
    name: "enforcer",
    costume: "skelebot/default",
    size: 110,
    health: 180,
    speed: 160.0,
    grit: 60,
    stand_off: 110.0,
    gun: Some((Weapon::SHOTGUN, Attack::Pellets(Harm(4, MeansOfDeath::custom(3))))),
    moves: &[attack(
        0.0..420.0,
        1700,
        &[key(3, 0.4, Torso(TorsoRaise)), key(1, 0.0, Commit), key(5, 0.0, Fire)],
    )],
    points: 3,
    means: MeansOfDeath::custom(3),
    log_name: "MOD_ENFORCER",
    obituary: "was shown the door by an enforcer",
    ..GHOUL
};

const BOMBER: Breed = Breed {
    name: "bomber",
    costume: "penguin/red",
    size: 85,
    health: 25,
    speed: 270.0,
    moves: &[relentless(
        0.0..110.0,
        0,
        &[key(1, 0.5, Cry), key(6, 0.3, Torso(TorsoGesture)), key(1, 0.0, Explode(90))],
    )],
    volatile: 90,
    means: MeansOfDeath::custom(4),
    log_name: "MOD_BOMBER",
    obituary: "was hugged by a bomber",
    ..GHOUL
};

const WITCH: Breed = Breed {
    name: "witch",
    costume: "sorceress/red",
    health: 110,
    speed: 180.0,
    grit: 15,
    stand_off: 380.0,
    gun: Some((Weapon::PLASMAGUN, missile(650.0, Harm(12, MeansOfDeath::custom(5)), 24.0))),
    lead: 0.25,
    moves: &[attack(
        0.0..1100.0,
        2200,
        &[
            key(3, 0.0, Torso(TorsoRaise)),
            key(2, 0.3, Fire),
            key(2, 0.3, Fire),
            key(2, 0.3, Fire),
            key(3, 0.0, Fire),
        ],
    )],
    points: 3,
    means: MeansOfDeath::custom(5),
    log_name: "MOD_WITCH",
    obituary: "was boiled by a witch",
    ..GHOUL
};

const SNIPER: Breed = Breed {
    name: "sniper",
    costume: "assassin/default",
    health: 70,
    speed: 200.0,
    stand_off: 650.0,
    gun: Some((Weapon::RAILGUN, Attack::Rail(Harm(45, MeansOfDeath::custom(6))))),
    moves: &[attack(0.0..2000.0, 3200, &[key(8, 0.0, Cry), key(3, 0.0, Commit), key(6, 0.0, Fire)])],
    points: 3,
    means: MeansOfDeath::custom(6),
    log_name: "MOD_SNIPER",
    obituary: "stood still for a sniper",
    ..GHOUL
};

const WARLORD: Breed = Breed {
    name: "warlord",
    costume: "gargoyle/default",
    size: 135,
    health: 2400,
    speed: 170.0,
    grit: 150,
    stand_off: 60.0,
    gun: Some((Weapon::ROCKET_LAUNCHER, missile(620.0, Harm(45, MeansOfDeath::custom(7)), 130.0))),
    lead: 0.2,
    moves: &[
        relentless(0.0..90.0, 900, &[key(3, 0.5, Torso(TorsoAttack2)), key(4, 0.0, Strike(50))]),
        relentless(
            140.0..1400.0,
            2800,
            &[
                key(4, 0.0, Torso(TorsoAttack)),
                key(4, 0.0, Fire),
                key(4, 0.0, Fire),
                key(2, 0.0, Fire),
                key(3, 0.5, Rest),
            ],
        ),
    ],
    points: 25,
    boss: true,
    means: MeansOfDeath::custom(7),
    log_name: "MOD_WARLORD",
    obituary: "knelt before the warlord",
    ..GHOUL
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_species_is_known_by_its_name_and_by_its_damage() {
        for species in Species::ALL {
            let breed = species.breed();
            assert_eq!(Species::named(&breed.name.to_uppercase()), Some(species));
            assert_eq!(Species::behind(breed.means), Some(species));
            match breed.gun {
                Some((_, Attack::Bullet(harm, _) | Attack::Pellets(harm) | Attack::Rail(harm))) => {
                    assert_eq!(harm.1, breed.means);
                }
                Some((_, Attack::Missile(spec))) => assert_eq!(spec.harm.1, breed.means),
                _ => assert!(breed.moves.iter().flat_map(|it| it.keys).all(|key| key.cue != Fire)),
            }
        }
    }

    #[test]
    fn every_species_can_attack_from_where_it_stops() {
        for breed in Species::ALL.map(Species::breed) {
            assert!(breed.moves.iter().any(|it| it.range.contains(&breed.stand_off)), "{}", breed.name);
        }
    }
}
