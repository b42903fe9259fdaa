//! The portal holdable: its first use places the exit, and its second the entrance.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Holdable, ItemKind, MeansOfDeath, Stat};
use serde::{Deserialize, Serialize};

use super::Device;
use crate::client::spawn;
use crate::combat::{self, Hit, HitFlags};
use crate::entity::{Entity, Kind};
use crate::{World, effects, objectives};

const HEALTH: i32 = 200;
/// In milliseconds.
const LIFETIME: i32 = 120_000;
/// How long a new entrance stays shut, so that its maker can step out of it.
const OPENING: i32 = 1000;

/// One end of a portal. Either can be shot to pieces.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Portal {
    /// Where players come out.
    Exit,
    /// Where they go in.
    Entrance {
        /// Where it leads.
        exit: Exit,
        /// From when.
        opens_at: i32,
    },
}

/// Where an exit was put.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    entity: EntityId,
    origin: Vec3,
    facing: Vec3,
}

pub(crate) fn place(world: &mut World, id: ClientId) {
    let placed = match world.clients[id].life.portal_exit {
        Some(exit) => {
            let entrance = Portal::Entrance { exit, opens_at: world.time + OPENING };
            erect(world, id, entrance, "tele_enter", Contents::CORPSE | Contents::TRIGGER)
        }
        None => erect(world, id, Portal::Exit, "tele_exit", Contents::CORPSE),
    };
    let client = &mut world.clients[id];
    if let Some(entity) = placed {
        if client.life.portal_exit.take().is_some() {
            return;
        }
        let (origin, facing) = (world.entities[entity].origin, effects::snap(client.state.view_angles));
        client.life.portal_exit = Some(Exit { entity, origin, facing });
    }
    // There is an end still to be placed.
    let item = world.rules.items.by_kind(ItemKind::Holdable(Holdable::PORTAL)).unwrap_or_default();
    client.state.set_stat(Stat::HOLDABLE_ITEM, item.0);
}

/// Sends a player through. Without its exit, a portal kills.
pub(crate) fn enter(world: &mut World, portal: Portal, id: ClientId) {
    let Portal::Entrance { exit, opens_at } = portal else { return };
    if world.time < opens_at {
        return;
    }
    objectives::drop_carried(world, id);
    spawn::teleport(world, id, exit.origin, Some(exit.facing));
    let far_end = &world.entities[exit.entity];
    if far_end.kind != Kind::Device(Device::Portal(Portal::Exit)) || far_end.origin != exit.origin {
        let hit = Hit::fatal(MeansOfDeath::TELEFRAG).dealt_by(Some(id.entity()));
        combat::damage(world, id.entity(), Hit { flags: HitFlags::UNSTOPPABLE, ..hit });
    }
}

fn erect(world: &mut World, id: ClientId, end: Portal, model: &str, contents: Contents) -> Option<EntityId> {
    let model = effects::model(world, &format!("models/powerups/teleporter/{model}.md3"));
    let maker = &world.entities[id.entity()];
    let mut entity = Entity::new(Kind::Device(Device::Portal(end)), effects::snap(maker.origin));
    (entity.bounds, entity.contents, entity.state.model) = (maker.bounds, contents, model);
    (entity.health, entity.vulnerable) = (HEALTH, true);
    entity.audience = Audience::Nearby;
    entity.think_at = Some(world.time + LIFETIME + if end == Portal::Exit { 0 } else { OPENING });
    world.spawn(entity)
}
