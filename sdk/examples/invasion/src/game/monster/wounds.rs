//! Pain and death.

use harena_game::combat::{self, Hit};
use harena_game::items::{self, Pickup};
use harena_game::{World, effects, scores};
use harena_sdk::glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, Event, GIB_HEALTH, ItemKind, MeansOfDeath, mask, movement};
use serde::{Deserialize, Serialize};

use super::Monster;
use super::clips::Clip;
use crate::game::ground::Flight;

/// After a flinch, a monster does not flinch again for this many milliseconds. Or a machinegun would pin it.
const NUMBNESS: i32 = 1500;
/// The speed that a point of damage gives, and the least that lifts a monster off its feet.
const KNOCKBACK: f32 = 4.0;
const STEADINESS: f32 = 150.0;
/// The share of monsters that leave something to pick up.
const LOOT_CHANCE: f32 = 0.45;

const FALLS: [(Animation, Event); 3] = [
    (Animation::Death1, Event::DEATH1),
    (Animation::Death2, Event::DEATH2),
    (Animation::Death3, Event::DEATH3),
];

/// What has been done to a monster.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Wounds {
    /// The player who killed it.
    pub killer: Option<ClientId>,
    /// The damage since its last thought, and the push of that. So a shotgun's pellets count as one blow.
    fresh: i32,
    push: Vec3,
    numb_until: i32,
}

impl Monster {
    pub(super) fn take_hit(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        self.note(hit);
        // A boss is above quarrelling with its own guard.
        let worth_it =
            |&source: &EntityId| source.client().is_some() || source != id && !self.species.breed().boss;
        if let Some(source) = hit.source.filter(worth_it) {
            self.mind.turn_on(source, world.time);
        }
    }

    pub(super) fn collapse(&mut self, world: &mut World, id: EntityId, hit: &Hit) {
        let (breed, origin) = (self.species.breed(), world.entities[id].origin);
        self.note(hit);
        self.animator.play(Clip::Die, breed);
        (self.wounds.killer, self.legs.speed) = (hit.attacker, 0.0);

        let (fall, cry) = FALLS[world.level.random.below(FALLS.len())];
        let entity = &mut world.entities[id];
        (entity.contents, entity.bounds) = (Contents::CORPSE, movement::DEAD);
        entity.state.set_flags(EntityFlags::DEAD, true);
        (entity.state.weapon, entity.angles.x) = (0, 0.0);
        fall.start(&mut entity.state.legs_anim);
        fall.start(&mut entity.state.torso_anim);
        effects::add(world, id, cry, 0);
        world.link(id);

        if let Some(killer) = hit.attacker {
            scores::add(world, killer, breed.points, origin);
            if world.level.random.chance(LOOT_CHANCE) {
                drop_loot(world, killer, origin);
            }
        }
    }

    /// Feels the hits since its last thought. Waiting for that makes bombers go off one after another.
    pub(super) fn suffer(&mut self, world: &mut World, id: EntityId) {
        let (breed, entity) = (self.species.breed(), &world.entities[id]);
        let (health, feet) = (entity.health, entity.origin - Vec3::Z * 20.0);
        let (pain, push) = (std::mem::take(&mut self.wounds.fresh), std::mem::take(&mut self.wounds.push));
        if push.length() > STEADINESS && !breed.boss {
            let velocity = push.clamp_length_max(500.0);
            self.legs.flight = Some(Flight::thrown(velocity.with_z(velocity.z.max(120.0))));
        }

        if health <= 0 && breed.volatile > 0 {
            self.explode(world, id, breed.volatile);
        } else if health <= GIB_HEALTH && world.cvars.blood.get() {
            effects::show(world, feet + Vec3::Z * 20.0, Event::GIB_PLAYER, 0);
            world.remove(id);
        } else if health > 0 {
            if pain >= breed.grit
                && world.time >= self.wounds.numb_until
                && self.animator.play(Clip::Flinch, breed)
            {
                self.wounds.numb_until = world.time + NUMBNESS;
                effects::add(world, id, Event::PAIN, health * 100 / self.full_health.max(1));
            }
            let liquid = world.server.contents_at(feet, Some(id)) & mask::LIQUID;
            for (harmful, means) in
                [(Contents::LAVA, MeansOfDeath::LAVA), (Contents::SLIME, MeansOfDeath::SLIME)]
            {
                if liquid.contains(harmful) {
                    combat::damage(world, id, Hit::new(10, means));
                }
            }
        }
    }

    fn note(&mut self, hit: &Hit) {
        self.wounds.fresh = self.wounds.fresh.saturating_add(hit.amount);
        self.wounds.push +=
            hit.direction.unwrap_or_default().normalize_or_zero() * hit.amount as f32 * KNOCKBACK;
    }
}

/// Health for a killer who is hurt, and otherwise ammunition for the weapon in hand.
fn drop_loot(world: &mut World, killer: ClientId, origin: Vec3) {
    let (player, catalog) = (&world.clients[killer].state, &world.rules.items);
    let item = match player.health() {
        ..60 => catalog.by_classname("item_health"),
        _ => catalog.by_kind(ItemKind::Ammo(player.weapon())).or(catalog.by_classname("item_armor_shard")),
    };
    if let Some(item) = item {
        items::throw(world, Pickup::new(item), origin, Vec3::Z * 250.0);
    }
}
