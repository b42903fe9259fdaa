//! The match as a terrain.

use harena_game::entity::Kind;
use harena_game::movers::shuttle::{Role, Stage};
use harena_game::movers::{Motion, Mover};
use harena_game::triggers::Trigger;
use harena_game::{World, targets};
use harena_sdk::glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId, Sweep, Trace};
use harena_shared::mask;

use super::{BODY, Terrain};

const WALLS: Contents = mask::DEAD_SOLID.union(Contents::MONSTER_CLIP);

/// The map and what is in it, as one monster meets it.
pub struct Map<'a, 'w> {
    world: &'a mut World<'w>,
    mask: Contents,
    monster: Option<EntityId>,
}

impl<'a, 'w> Map<'a, 'w> {
    /// With players and other monsters in the way.
    pub fn for_monster(world: &'a mut World<'w>, monster: EntityId) -> Self {
        Self { world, mask: WALLS | Contents::BODY, monster: Some(monster) }
    }

    /// With nobody in the way.
    pub fn without_bodies(world: &'a mut World<'w>) -> Self {
        Self { world, mask: WALLS, monster: None }
    }

    /// The velocity that a jump pad at `origin` gives.
    pub fn jump_pad(&mut self, origin: Vec3) -> Option<Vec3> {
        let (pad, _) = self.triggers_at(origin).into_iter().find(|(_, it)| matches!(it, Trigger::JumpPad))?;
        Some(self.world.entities[pad].state.origin2)
    }

    fn triggers_at(&mut self, origin: Vec3) -> Vec<(EntityId, Trigger)> {
        let (area, World { server, entities, .. }) = (BODY.at(origin), &mut *self.world);
        let triggers = server.entities_in_box(area).into_iter().filter_map(|id| match entities[id].kind {
            Kind::Trigger(trigger) if server.touches(area, id) => Some((id, trigger)),
            _ => None,
        });
        triggers.collect()
    }
}

impl Terrain for Map<'_, '_> {
    fn sweep(&mut self, from: Vec3, to: Vec3, bounds: Bounds) -> Trace {
        self.world.server.trace(&Sweep::new(from, to, bounds, self.mask), self.monster)
    }

    fn is_deadly(&mut self, origin: Vec3) -> bool {
        let at_feet = self.world.server.contents_at(origin + Vec3::Z * (BODY.min.z + 1.0), self.monster);
        at_feet.intersects(Contents::LAVA | Contents::SLIME)
            || self.triggers_at(origin).iter().any(|(_, trigger)| matches!(trigger, Trigger::Hurt { .. }))
    }

    fn gravity(&self) -> f32 {
        self.world.cvars.gravity.get().max(1) as f32
    }
}

/// Opens `id` if it is a shut door. Monsters need no buttons.
pub fn force_door(world: &mut World, id: EntityId) {
    if door_stage(world, id) == Some(Stage::Home) {
        targets::activate(world, id, None);
    }
}

fn door_stage(world: &World, id: EntityId) -> Option<Stage> {
    match world.entities[id].kind {
        Kind::Mover(Mover { motion: Motion::Shuttle(it), .. }) if it.role == Role::Door => Some(it.stage),
        _ => None,
    }
}
