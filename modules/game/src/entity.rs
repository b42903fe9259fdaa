//! The things in a match, and their slots.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use glam::Vec3;
use harena_sdk::game::{Audience, Body};
use harena_sdk::save::Store;
use harena_sdk::{Bounds, ClientId, Contents, EntityId, EntityState, Shape, Trajectory};
use harena_shared::TrajectoryKind;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Custom;
use crate::combat::corpse::Corpse;
use crate::devices::Device;
use crate::items::Pickup;
use crate::map::Place;
use crate::movers::Mover;
use crate::save::sparse;
use crate::targets::Target;
use crate::triggers::Trigger;
use crate::weapons::missile::Missile;

/// A freed slot rests this long, so that no client takes its next entity for its last.
const REST: i32 = 1000;

/// Something in the match.
#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entity {
    /// What it is, with what only that kind needs.
    pub kind: Kind,
    /// What clients are told of it.
    pub state: EntityState,
    /// Which clients.
    pub audience: Audience,
    /// Where it is in this frame.
    pub origin: Vec3,
    /// How it is turned in this frame.
    pub angles: Vec3,
    /// Its box around `origin`.
    pub bounds: Bounds,
    /// The inline model that gives it its exact shape.
    pub brushes: Option<u32>,
    /// What it is made of.
    pub contents: Contents,
    /// The entity that it passes through, as a missile does its shooter.
    pub owner: Option<EntityId>,
    /// Whether collision and clients know of it. [`World::link`](crate::World::link) sets this.
    pub linked: bool,
    /// Whether shots and blasts act on it.
    pub vulnerable: bool,
    /// What an entity of a [class](crate::Class) can still take. A player's health is in its client's state.
    pub health: i32,
    /// The map's `targetname`, in lower case.
    pub name: Option<String>,
    /// The name of the entities that it activates or points at.
    pub target: Option<String>,
    /// The first entity of its `team`, if it is a later one.
    pub leader: Option<EntityId>,
    /// The later entities of its `team`, if it is the first.
    pub followers: Vec<EntityId>,
    /// When it next acts by itself. Its kind decides how.
    pub think_at: Option<i32>,
    /// When the event that it carries began. [`effects::add`](crate::effects::add) sets this.
    pub event_time: Option<i32>,
    /// What mods [keep](crate::Rules::keep) for it. A player's lasts for one life.
    pub data: Store,
}

/// What an entity is.
#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// Nothing: the slot is free.
    #[default]
    Free,
    /// The body of the client with the same number.
    Player,
    /// It lasts only until its event has been seen.
    Spent,
    /// What a player leaves behind on respawning.
    Corpse(Corpse),
    /// Something to pick up.
    Item(Pickup),
    /// A shot in flight.
    Missile(Missile),
    /// A mine, a hook or the like, in place.
    Device(Device),
    /// A part of the map that can move.
    Mover(Mover),
    /// A volume that acts on players who enter it.
    Trigger(Trigger),
    /// Something that acts when it is activated.
    Target(Target),
    /// A point that others refer to.
    Place(Place),
    /// An entity of a [class](crate::Class) that a mod added.
    Custom(Custom),
}

impl Entity {
    /// A point that stands still and that nobody is sent.
    pub fn new(kind: Kind, origin: Vec3) -> Self {
        let mut entity = Self { kind, ..Self::default() };
        entity.rest_at(origin);
        entity
    }

    /// Stops it at `origin`.
    pub fn rest_at(&mut self, origin: Vec3) {
        self.origin = origin;
        self.state.position = Trajectory::stationary(origin);
    }

    /// Moves and turns it for this frame; clients glide there from the last. Link it afterwards.
    pub fn step_to(&mut self, origin: Vec3, angles: Vec3, velocity: Vec3) {
        let kind = TrajectoryKind::Interpolate.wire();
        (self.origin, self.angles) = (origin, angles);
        self.state.position = Trajectory { kind, delta: velocity, ..Trajectory::stationary(origin) };
        self.state.rotation = Trajectory { kind, ..Trajectory::stationary(angles) };
    }

    /// A box in the world that holds it however it is turned, with a unit to spare.
    pub fn area(&self) -> Bounds {
        let turned = self.brushes.is_some() && self.angles != Vec3::ZERO;
        let bounds = if turned {
            Bounds::POINT.grown(Vec3::splat(self.bounds.min.abs().max(self.bounds.max.abs()).length()))
        } else {
            self.bounds
        };
        bounds.at(self.origin).grown(Vec3::ONE)
    }

    /// Whether it is a player or a creature that can still be hurt.
    pub fn bleeds(&self) -> bool {
        self.vulnerable && matches!(self.kind, Kind::Player) || self.is_creature()
    }

    pub(crate) fn body(&self) -> Body {
        let shape = self.brushes.map_or(Shape::Box(self.bounds), Shape::Inline);
        let angles = if self.brushes.is_some() { self.angles } else { Vec3::ZERO };
        Body { origin: self.origin, angles, shape, contents: self.contents, owner: self.owner }
    }
}

/// What to do for an entity when slots run short.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Importance {
    /// Take a slot that has not rested.
    Essential,
    /// Go without.
    Cosmetic,
}

/// Every entity slot. A free one holds [`Kind::Free`], so any id can be looked up.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entities {
    #[serde(serialize_with = "sparse::serialize")]
    #[serde(deserialize_with = "sparse::deserialize::<_, _, { EntityId::COUNT }>")]
    slots: Vec<Entity>,
    /// The first slot that has never been used.
    fresh: u16,
    /// Freed slots and when they were freed, oldest first.
    resting: VecDeque<(EntityId, i32)>,
    /// A bit for each slot that was borrowed for writing since the engine was last told.
    #[serde(skip)]
    changed: [u64; EntityId::COUNT / 64],
}

impl Default for Entities {
    fn default() -> Self {
        Self {
            slots: (0..EntityId::COUNT).map(|_| Entity::default()).collect(),
            fresh: ClientId::COUNT as u16,
            resting: VecDeque::new(),
            changed: Default::default(),
        }
    }
}

impl Entities {
    /// The slots that may be in use now.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> + use<> {
        (0..self.fresh).map(EntityId)
    }

    /// The entities, by rising number.
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.ids().zip(&self.slots).filter(|(_, entity)| !matches!(entity.kind, Kind::Free))
    }

    /// The entities that the target of `source` names.
    pub fn targets_of(&self, source: EntityId) -> Vec<EntityId> {
        let Some(target) = &self[source].target else { return Vec::new() };
        self.iter().filter(|(_, entity)| entity.name.as_ref() == Some(target)).map(|(id, _)| id).collect()
    }

    /// The whole team that `member` belongs to, with its leader first.
    pub fn team_of(&self, member: EntityId) -> Vec<EntityId> {
        let leader = self[member].leader.unwrap_or(member);
        std::iter::once(leader).chain(self[leader].followers.iter().copied()).collect()
    }

    pub(crate) fn insert(
        &mut self,
        mut entity: Entity,
        importance: Importance,
        time: i32,
    ) -> Option<EntityId> {
        let rested = self.resting.front().is_some_and(|&(_, freed)| time - freed >= REST);
        let id = if !rested && self.fresh < EntityId::WORLD.0 {
            self.fresh += 1;
            EntityId(self.fresh - 1)
        } else if rested || importance == Importance::Essential {
            self.resting.pop_front()?.0
        } else {
            return None;
        };
        entity.state.number = id;
        self[id] = entity;
        Some(id)
    }

    pub(crate) fn free(&mut self, id: EntityId, time: i32) {
        let was = std::mem::take(&mut self[id]);
        if !matches!(was.kind, Kind::Free) && id.client().is_none() {
            self.resting.push_back((id, time));
        }
    }

    pub(crate) fn take_changed(&mut self) -> impl Iterator<Item = &Entity> {
        let (changed, slots) = (std::mem::take(&mut self.changed), &self.slots);
        let words = changed.into_iter().enumerate();
        words.flat_map(move |(word, bits)| set_bits(bits).map(move |bit| &slots[word * 64 + bit]))
    }
}

impl Index<EntityId> for Entities {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.slots[id.index()]
    }
}

impl IndexMut<EntityId> for Entities {
    fn index_mut(&mut self, id: EntityId) -> &mut Entity {
        self.changed[id.index() / 64] |= 1 << (id.index() % 64);
        &mut self.slots[id.index()]
    }
}

/// The positions of the ones in `bits`, from the lowest.
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(entities: &mut Entities, importance: Importance, time: i32) -> Option<EntityId> {
        entities.insert(Entity::new(Kind::Spent, Vec3::ZERO), importance, time)
    }

    #[test]
    fn a_freed_slot_rests_for_a_second() {
        let mut entities = Entities::default();
        let first = add(&mut entities, Importance::Essential, 0).unwrap();
        entities.free(first, 100);
        entities.free(first, 100);

        assert_ne!(add(&mut entities, Importance::Essential, 1099), Some(first));
        assert_eq!(add(&mut entities, Importance::Essential, 1100), Some(first));
        assert_ne!(add(&mut entities, Importance::Essential, 1100), Some(first));
    }

    #[test]
    fn effects_are_dropped_first_when_slots_run_out() {
        let mut entities = Entities::default();
        let last = std::iter::from_fn(|| add(&mut entities, Importance::Essential, 0)).last().unwrap();
        assert_eq!(last, EntityId(1021));
        entities.free(last, 0);

        assert_eq!(add(&mut entities, Importance::Cosmetic, 50), None);
        assert_eq!(add(&mut entities, Importance::Essential, 50), Some(last));
    }

    #[test]
    fn only_entities_that_were_written_are_published_again() {
        let mut entities = Entities::default();
        let [_, second] = [(); 2].map(|()| add(&mut entities, Importance::Essential, 0).unwrap());
        assert_eq!(entities.take_changed().count(), 2);

        entities[second].state.frame = 1;

        assert_eq!(entities.take_changed().map(|entity| entity.state.number).collect::<Vec<_>>(), [second]);
    }
}
