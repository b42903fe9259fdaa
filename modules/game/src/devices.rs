//! What weapons and holdables leave in the world.

pub mod kamikaze;
pub(crate) mod portal;

use glam::{Mat3, Vec3};
use harena_sdk::{ClientId, EntityId};
use harena_shared::angles;
use serde::{Deserialize, Serialize};

use self::kamikaze::Explosion;
use self::portal::Portal;
use crate::World;
use crate::entity::{Entity, Kind};
use crate::weapons::hook::{self, Hook};
use crate::weapons::mine::{self, Mine};

/// Something that a player has put in place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Device {
    /// A mine on a surface.
    Mine(Mine),
    /// A grappling hook that has caught.
    Hook(Hook),
    /// The kamikaze going off.
    Kamikaze(Explosion),
    /// Either end of a portal.
    Portal(Portal),
}

/// A point of a mover, which goes wherever that does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    mover: EntityId,
    /// In the mover's own axes.
    offset: Vec3,
}

impl Anchor {
    /// Ties `point` to what was hit there, if that can move.
    pub fn new(world: &World, hit: EntityId, point: Vec3) -> Option<Self> {
        let mover = &world.entities[hit];
        matches!(mover.kind, Kind::Mover(_))
            .then(|| Self { mover: hit, offset: axes(mover).transpose() * (point - mover.origin) })
    }

    pub fn mover(&self) -> EntityId {
        self.mover
    }

    pub fn point(&self, world: &World) -> Vec3 {
        let mover = &world.entities[self.mover];
        mover.origin + axes(mover) * self.offset
    }
}

/// Lets a device act, once movers and players are where this frame leaves them.
pub(crate) fn run(world: &mut World, id: EntityId) {
    match world.entities[id].kind {
        Kind::Device(Device::Mine(it)) => mine::watch(world, id, it),
        Kind::Device(Device::Hook(it)) => hook::hold(world, id, it),
        _ => {}
    }
}

pub(crate) fn think(world: &mut World, id: EntityId) {
    match world.entities[id].kind {
        Kind::Device(Device::Mine(it)) => mine::advance(world, id, it),
        Kind::Device(Device::Kamikaze(_)) => kamikaze::spread(world, id),
        _ => world.remove(id),
    }
}

pub(crate) fn hurt(world: &mut World, id: EntityId, amount: i32) {
    let entity = &mut world.entities[id];
    entity.health -= amount.max(1);
    match entity.kind {
        _ if entity.health > 0 => {}
        Kind::Device(Device::Mine(_)) => mine::set_off(world, id, world.time + 1),
        _ => world.remove(id),
    }
}

/// Takes away the mines of a player who leaves, so that the next in that slot is not blamed for them.
pub(crate) fn disown(world: &mut World, owner: ClientId) {
    for id in world.entities.ids() {
        if matches!(&world.entities[id].kind, Kind::Device(Device::Mine(it)) if it.owner() == Some(owner)) {
            world.remove(id);
        }
    }
}

fn axes(entity: &Entity) -> Mat3 {
    let [forward, left, up] = angles::axes(entity.angles);
    Mat3::from_cols(forward, left, up)
}
