//! Beams that hurt whatever breaks them.

use harena_sdk::game::Audience;
use harena_sdk::{ClientId, EntityId};
use harena_shared::{EntityKind, MeansOfDeath, mask};
use serde::{Deserialize, Serialize};

use super::Target;
use crate::World;
use crate::combat::{self, Hit, HitFlags};
use crate::entity::{Entity, Kind};
use crate::map::{self, Keys};

const REACH: f32 = 2048.0;
/// The milliseconds between two burns.
const PERIOD: i32 = 100;

/// A beam. It is on while its entity has a `think_at`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Laser {
    /// What each burn does.
    pub damage: i32,
    /// What it follows, if it does not point along its angles.
    pub mark: Option<EntityId>,
    /// The player who switched it on, whose frags its victims are.
    pub activator: Option<ClientId>,
}

pub(crate) fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let laser = Laser { damage: keys.nonzero("dmg", 1.0) as i32, mark: None, activator: None };
    entity.kind = Kind::Target(Target::Laser(laser));
    entity.state.kind = EntityKind::BEAM.0;
    entity.audience = Audience::Nearby;
    entity.think_at = keys.flag(1).then_some(world.time + PERIOD);
    Ok(())
}

impl Laser {
    pub(super) fn aim(self, world: &mut World, id: EntityId) -> Result<(), String> {
        let mark = Some(super::pick(world, id)?);
        world.entities[id].kind = Kind::Target(Target::Laser(Self { mark, ..self }));
        Ok(())
    }

    pub(super) fn switch(self, world: &mut World, id: EntityId, activator: Option<ClientId>) {
        let laser = Self { activator, ..self };
        world.entities[id].kind = Kind::Target(Target::Laser(laser));
        if world.entities[id].think_at.take().is_some() { world.unlink(id) } else { laser.burn(world, id) }
    }

    pub(super) fn burn(self, world: &mut World, id: EntityId) {
        let Entity { origin, angles, .. } = world.entities[id];
        let to_mark =
            self.mark.and_then(|mark| (world.entities[mark].area().center() - origin).try_normalize());
        let end = origin + to_mark.unwrap_or_else(|| map::heading(angles)) * REACH;
        let trace = world.ray(origin, end, mask::SHOT, Some(id));
        world.entities[id].state.origin2 = trace.end;
        world.entities[id].think_at = Some(world.time + PERIOD);
        world.link(id);
        if let Some(victim) = trace.entity {
            let hit = Hit {
                attacker: self.activator,
                direction: Some(end - origin),
                flags: HitFlags::WEIGHTLESS,
                ..Hit::new(self.damage, MeansOfDeath::TARGET_LASER)
            };
            combat::damage(world, victim, hit);
        }
    }
}
