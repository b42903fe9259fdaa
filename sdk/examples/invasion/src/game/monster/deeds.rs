//! What the cues of a clip do to the world.

use harena_game::combat::{self, Hit};
use harena_game::weapons::{self, Shot};
use harena_game::{World, effects};
use harena_sdk::EntityId;
use harena_sdk::glam::Vec3;
use harena_shared::{Animation, Event, Weapon, direction};

use super::clips::Cue;
use super::{Monster, senses};
use crate::game::ground::{Flight, level};

/// How far a blow reaches, from middle to middle.
const REACH: f32 = 84.0;
const BLAST_RADIUS: f32 = 190.0;
/// About how long a pounce is in the air, in seconds.
const POUNCE_TIME: f32 = 0.55;

impl Monster {
    pub(super) fn perform(&mut self, world: &mut World, id: EntityId, cue: Cue) {
        match cue {
            Cue::Step if self.legs.flight.is_none() => effects::add(world, id, Event::FOOTSTEP, 0),
            Cue::Step | Cue::Rest => {}
            Cue::Cry => effects::add(world, id, Event::TAUNT, 0),
            Cue::Torso(animation) => animation.start(&mut world.entities[id].state.torso_anim),
            Cue::Commit => self.mind.committed = true,
            Cue::Strike(damage) => self.strike(world, id, damage),
            Cue::Fire => self.fire(world, id),
            Cue::Pounce => self.pounce(world, id),
            Cue::Explode(damage) => self.explode(world, id, damage),
            Cue::Vanish => world.remove(id),
        }
    }

    /// Blows it up, with all that stand near. Whoever shot it is credited with those too.
    pub(super) fn explode(&mut self, world: &mut World, id: EntityId, damage: i32) {
        let origin = world.entities[id].origin;
        if let Some(flash) = effects::show(world, origin, Event::MISSILE_MISS, direction::pack(Vec3::Z)) {
            flash.state.weapon = Weapon::ROCKET_LAUNCHER.0;
        }
        effects::show(world, origin, Event::GIB_PLAYER, 0);
        world.remove(id);
        let hit = Hit { attacker: self.wounds.killer, ..Hit::new(damage, self.species.breed().means) };
        combat::blast(world, origin, BLAST_RADIUS, hit, None);
    }

    fn strike(&mut self, world: &mut World, id: EntityId, damage: i32) {
        let Some(enemy) = self.mind.enemy.filter(|_| self.mind.in_sight) else { return };
        let way = world.entities[enemy].origin - world.entities[id].origin;
        if way.length() <= REACH {
            let (source, direction) = (Some(id), Some(way + Vec3::Z * 16.0));
            let thud = effects::sound(world, "sound/player/gibimp1.wav");
            effects::add(world, id, Event::GENERAL_SOUND, thud);
            combat::damage(
                world,
                enemy,
                Hit { source, direction, ..Hit::new(damage, self.species.breed().means) },
            );
        }
    }

    fn fire(&mut self, world: &mut World, id: EntityId) {
        let Some((weapon, attack)) = self.species.breed().gun else { return };
        let muzzle = senses::eye(world, id);
        Animation::TorsoAttack.start(&mut world.entities[id].state.torso_anim);
        effects::add(world, id, Event::FIRE_WEAPON, 0);
        weapons::discharge(world, attack, &Shot::new(id, weapon, muzzle, self.mind.aim - muzzle));
    }

    fn pounce(&mut self, world: &mut World, id: EntityId) {
        let way = self.mind.aim - world.entities[id].origin;
        let lift =
            world.cvars.gravity.get() as f32 * POUNCE_TIME / 2.0 + way.z.clamp(0.0, 80.0) / POUNCE_TIME;
        if self.legs.flight.is_none() {
            self.legs.flight =
                Some(Flight::thrown((level(way) / POUNCE_TIME).clamp_length_max(650.0).with_z(lift)));
            effects::add(world, id, Event::JUMP, 0);
        }
    }
}
