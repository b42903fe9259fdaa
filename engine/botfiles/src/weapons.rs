//! The weapons that bots know, from `weapons.c`, and the choice between them.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_formats::FormatError;

use crate::fields::{self, Field};
use crate::{Loader, Source, Weights};

/// The most weapons, and the most projectiles. Quake III allows 32 unless a mod asks for more.
const MAX_WEAPONS: usize = 256;

/// The weapons of one game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WeaponConfig {
    weapons: BTreeMap<i32, Weapon>,
}

/// One `weaponinfo`. Times are in seconds and angles in degrees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weapon {
    /// The game's number for it.
    pub number: i32,
    /// Its name, which is also that of its weight: `Rocket Launcher`.
    pub name: String,
    /// The file of its model.
    pub model: String,
    /// Its rank among the weapons.
    pub level: i32,
    /// Its place in the inventory.
    pub slot: i32,
    /// Bit 0: it fires when the button is let go.
    pub flags: i32,
    /// How many projectiles a shot has.
    pub projectile_count: i32,
    /// How far they scatter to each side.
    pub horizontal_spread: f32,
    /// How far they scatter up and down.
    pub vertical_spread: f32,
    /// How fast they leave, or 0 if they hit at once.
    pub speed: f32,
    /// How much speed they gain in a second.
    pub acceleration: f32,
    /// The push that a shot gives to its owner.
    pub recoil: Vec3,
    /// Where a shot starts: ahead of the eye, to its right and above it.
    pub offset: Vec3,
    /// The angles between the view and a shot.
    pub angle_offset: Vec3,
    /// The upward speed that a projectile is given as well.
    pub extra_z_velocity: f32,
    /// How much ammunition a shot takes.
    pub ammo_amount: i32,
    /// The place of its ammunition in the inventory.
    pub ammo_slot: i32,
    /// The time that it takes to bring out.
    pub activate: f32,
    /// The time between shots.
    pub reload: f32,
    /// The time before the first shot.
    pub spin_up: f32,
    /// The time that it takes to stop firing.
    pub spin_down: f32,
    /// What it fires.
    pub projectile: Projectile,
}

/// One `projectileinfo`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Projectile {
    /// The name by which weapons refer to it.
    pub name: String,
    /// The file of its model.
    pub model: String,
    /// Bit 0: it hurts through windows. Bit 1: it returns to its owner.
    pub flags: i32,
    /// The share of gravity that it feels.
    pub gravity: f32,
    /// The damage of a hit.
    pub damage: i32,
    /// How far its splash reaches.
    pub radius: f32,
    /// The damage to all who can see it.
    pub visible_damage: i32,
    /// Bit 0: it hurts on impact. Bit 1: by splash. Bit 2: by being seen.
    pub damage_type: i32,
    /// The health that a hit gives to its owner.
    pub health_increase: i32,
    /// How hard it knocks back.
    pub push: f32,
    /// The seconds until it explodes.
    pub detonation: f32,
    /// How much it bounces.
    pub bounce: f32,
    /// How much of that each bounce takes away.
    pub bounce_friction: f32,
    /// The least bounce that it makes.
    pub bounce_stop: f32,
}

impl WeaponConfig {
    /// Loads `file`, which is below `botfiles/`. Of two weapons with one number, the later counts.
    pub fn load(loader: &mut Loader, file: &str) -> Result<Self, FormatError> {
        let mut source = loader.bot_source(file)?;
        let mut projectiles = Vec::new();
        // A projectile may come after its weapon, so the complaint is made ready while the line is known.
        let mut unarmed = BTreeMap::new();
        while source.more()? {
            if source.accept("weaponinfo") {
                let weapon = read_weapon(&mut source)?;
                let (name, wanted) = (&weapon.name, &weapon.projectile.name);
                let lack = source.error(format!("there is no projectile \"{wanted}\" for \"{name}\""));
                unarmed.insert(weapon.number, (weapon, lack));
            } else if !source.accept("projectileinfo") {
                return Err(source.unexpected("weaponinfo or projectileinfo"));
            } else if projectiles.len() == MAX_WEAPONS {
                return Err(source.error(format!("there are more than {MAX_WEAPONS} projectiles")));
            } else {
                projectiles.push(fields::read(&mut source, Projectile::field)?);
            }
        }

        let mut weapons = BTreeMap::new();
        for (number, (weapon, lack)) in unarmed {
            let fired = projectiles.iter().find(|it| it.name.eq_ignore_ascii_case(&weapon.projectile.name));
            weapons.insert(number, Weapon { projectile: fired.ok_or(lack)?.clone(), ..weapon });
        }
        Ok(Self { weapons })
    }

    /// The weapon that the game knows by `number`.
    pub fn get(&self, number: i32) -> Option<&Weapon> {
        self.weapons.get(&number)
    }

    /// The weapon that weighs most, if any weighs anything. Of equals, it is the lowest in number.
    pub fn best(&self, weights: &Weights, inventory: &[i32]) -> Option<&Weapon> {
        let weighed = (self.weapons.values().rev())
            .filter_map(|weapon| Some((weapon, weights.weigh(weights.find(&weapon.name)?, inventory))));
        weighed
            .filter(|&(_, weight)| weight > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(weapon, _)| weapon)
    }
}

fn read_weapon(source: &mut Source) -> Result<Weapon, FormatError> {
    let weapon = fields::read(source, Weapon::field)?;
    let number = weapon.number;
    if !(0..MAX_WEAPONS as i32).contains(&number) {
        return Err(source.error(format!("weapon number {number} is not from 0 to {}", MAX_WEAPONS - 1)));
    }
    if weapon.name.is_empty() {
        return Err(source.error(format!("weapon {number} has no name")));
    }
    Ok(weapon)
}

impl Weapon {
    fn field(&mut self, name: &str) -> Option<Field<'_>> {
        Some(match name {
            "number" => Field::Integer(&mut self.number),
            "name" => Field::Text(&mut self.name),
            "model" => Field::Text(&mut self.model),
            "level" => Field::Integer(&mut self.level),
            "weaponindex" => Field::Integer(&mut self.slot),
            "flags" => Field::Integer(&mut self.flags),
            "projectile" => Field::Text(&mut self.projectile.name),
            "numprojectiles" => Field::Integer(&mut self.projectile_count),
            "hspread" => Field::Float(&mut self.horizontal_spread),
            "vspread" => Field::Float(&mut self.vertical_spread),
            "speed" => Field::Float(&mut self.speed),
            "acceleration" => Field::Float(&mut self.acceleration),
            "recoil" => Field::Vector(&mut self.recoil),
            "offset" => Field::Vector(&mut self.offset),
            "angleoffset" => Field::Vector(&mut self.angle_offset),
            "extrazvelocity" => Field::Float(&mut self.extra_z_velocity),
            "ammoamount" => Field::Integer(&mut self.ammo_amount),
            "ammoindex" => Field::Integer(&mut self.ammo_slot),
            "activate" => Field::Float(&mut self.activate),
            "reload" => Field::Float(&mut self.reload),
            "spinup" => Field::Float(&mut self.spin_up),
            "spindown" => Field::Float(&mut self.spin_down),
            _ => return None,
        })
    }
}

impl Projectile {
    fn field(&mut self, name: &str) -> Option<Field<'_>> {
        Some(match name {
            "name" => Field::Text(&mut self.name),
            "model" => Field::Text(&mut self.model),
            "flags" => Field::Integer(&mut self.flags),
            "gravity" => Field::Float(&mut self.gravity),
            "damage" => Field::Integer(&mut self.damage),
            "radius" => Field::Float(&mut self.radius),
            "visdamage" => Field::Integer(&mut self.visible_damage),
            "damagetype" => Field::Integer(&mut self.damage_type),
            "healthinc" => Field::Integer(&mut self.health_increase),
            "push" => Field::Float(&mut self.push),
            "detonation" => Field::Float(&mut self.detonation),
            "bounce" => Field::Float(&mut self.bounce),
            "bouncefric" => Field::Float(&mut self.bounce_friction),
            "bouncestop" => Field::Float(&mut self.bounce_stop),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::INVENTORY_SLOTS;
    use crate::testing::{with_files, with_installed};

    fn load(text: &str) -> Result<WeaponConfig, FormatError> {
        with_files(&[("botfiles/weapons.c", text)], |loader| WeaponConfig::load(loader, "weapons.c"))
    }

    #[test]
    fn openarenas_weapons_load_with_their_projectiles() {
        let config = with_installed(|loader, _| WeaponConfig::load(loader, "weapons.c")).unwrap();

        let Weapon { name, speed, projectile, .. } = config.get(4).unwrap();
        assert_eq!((name.as_str(), *speed), ("Grenade Launcher", 700.0));
        assert_eq!((projectile.damage, projectile.radius, projectile.damage_type), (120, 160.0, 3));
        assert_eq!([-1, 0, 14].map(|number| config.get(number)), [None; 3]);
    }

    #[test]
    fn sarge_takes_the_weapon_that_is_loaded_and_suits_the_distance() {
        const GAUNTLET: usize = 4;
        const LIGHTNING_GUN: usize = 9;
        const RAILGUN: usize = 10;
        const CHARGES: usize = 22;
        const SLUGS: usize = 24;
        const DISTANCE: usize = 200;
        let (config, weights) = with_installed(|loader, _| {
            (
                WeaponConfig::load(loader, "weapons.c").unwrap(),
                Weights::load(loader, "bots/sarge_w.c").unwrap(),
            )
        });
        let mut inventory = [0; INVENTORY_SLOTS];
        let mut best_with = |slots: &[usize], amount| {
            slots.iter().for_each(|&slot| inventory[slot] = amount);
            config.best(&weights, &inventory).map(|weapon| weapon.name.as_str())
        };

        assert_eq!(best_with(&[], 0), None);
        assert_eq!(best_with(&[GAUNTLET, LIGHTNING_GUN, RAILGUN], 1), Some("Gauntlet"));
        assert_eq!(best_with(&[CHARGES, SLUGS], 10), Some("Lightning Gun"));
        assert_eq!(best_with(&[DISTANCE], 1000), Some("Railgun"));
    }

    #[test]
    fn of_equal_weapons_the_lowest_in_number_is_best() {
        let config = load(
            r#"weaponinfo { number 2 name "b" projectile "p" } weaponinfo { number 1 name "a" projectile "p" }
               projectileinfo { name "p" }"#,
        );
        let files = [("botfiles/w.c", r#"weight "b" return 5; weight "a" return 5;"#)];
        let weights = with_files(&files, |loader| Weights::load(loader, "w.c")).unwrap();

        assert_eq!(config.unwrap().best(&weights, &[]).unwrap().number, 1);
    }

    #[test]
    fn a_damaged_file_is_refused_with_its_line_and_the_cause() {
        let many = "projectileinfo {}".repeat(MAX_WEAPONS + 1);
        for (text, cause) in [
            ("weaponinfo { number 256 }", "number 256 is not from 0 to 255"),
            ("weaponinfo { number 3 }", "weapon 3 has no name"),
            (
                "weaponinfo { name \"Bow\" projectile \"arrow\" }\nprojectileinfo {}",
                "no projectile \"arrow\"",
            ),
            ("iteminfo", "weaponinfo or projectileinfo"),
            (&many, "more than 256 projectiles"),
        ] {
            let error = load(&format!("\n{text}")).unwrap_err().to_string();
            assert!(error.starts_with("botfiles/weapons.c: line 2: ") && error.contains(cause), "{error}");
        }
    }
}
