//! What movement can see of a match.

use std::cell::Cell;

use glam::Vec3;
use harena_collision::{
    Body, Bounds, CollisionMap, Contents, ENTITY_NONE, ENTITY_WORLD, EntityView, InlineModel, MAX_ENTITIES,
    MAX_QUERY_COST, Shape, Sweep, Trace, World,
};
use harena_navigation::{Navigation, Router};

use super::Physics;

/// The most that the queries of one [`Live`] may [cost](CollisionMap::cost) between them.
const RATION: u64 = 16 * MAX_QUERY_COST;

/// The solid things of a match, as they are now.
pub trait Scene {
    /// Sweeps through everything but `ignore`, and says what it hit, as [`World::trace`] does.
    fn trace(&self, sweep: &Sweep, ignore: Option<u16>) -> (Trace, u16);
    /// What fills `point`.
    fn contents_at(&self, point: Vec3) -> Contents;
    /// The number of the inline model that `entity` is made of.
    fn model_of(&self, entity: u16) -> Option<u32>;
    /// The space that the entity made of inline model `model` takes up.
    fn mover(&self, model: u32) -> Option<Bounds>;
}

/// A map with nothing in it.
impl Scene for CollisionMap {
    fn trace(&self, sweep: &Sweep, _: Option<u16>) -> (Trace, u16) {
        let trace = CollisionMap::trace(self, sweep);
        (trace, if trace.fraction < 1.0 { ENTITY_WORLD } else { ENTITY_NONE })
    }

    fn contents_at(&self, point: Vec3) -> Contents {
        CollisionMap::contents_at(self, point)
    }

    fn model_of(&self, _: u16) -> Option<u32> {
        None
    }

    fn mover(&self, _: u32) -> Option<Bounds> {
        None
    }
}

/// A server's world and its entities, for the length of one call from a game.
///
/// A step can take thousands of traces, so they are rationed. On a map made to be slow the ration runs out,
/// and from then on everything is solid.
pub struct Live<'a, V: EntityView + ?Sized> {
    world: &'a World,
    entities: &'a V,
    spent: Cell<u64>,
}

impl<'a, V: EntityView + ?Sized> Live<'a, V> {
    /// The entities that are linked in `world`, as `entities` shows them.
    pub fn new(world: &'a World, entities: &'a V) -> Self {
        Self { world, entities, spent: Cell::new(0) }
    }

    /// The share of the ration that has been used.
    #[cfg(test)]
    pub(super) fn share_spent(&self) -> f32 {
        self.spent.get() as f32 / RATION as f32
    }

    fn charge(&self, shape: Shape) {
        self.spent.set(self.spent.get().saturating_add(self.world.map().cost(shape)));
    }

    /// Charges for a query of the map, and returns whether it may be made.
    fn affords_query(&self) -> bool {
        self.charge(Shape::Inline(InlineModel::WORLD));
        self.spent.get() <= RATION
    }
}

/// Each body that a query looks at is charged for.
impl<V: EntityView + ?Sized> EntityView for Live<'_, V> {
    fn body(&self, id: u16) -> Option<Body> {
        self.entities.body(id).inspect(|body| self.charge(body.shape()))
    }
}

impl<V: EntityView + ?Sized> Scene for Live<'_, V> {
    fn trace(&self, sweep: &Sweep, ignore: Option<u16>) -> (Trace, u16) {
        if !self.affords_query() {
            let stuck =
                Trace { all_solid: true, start_solid: true, fraction: 0.0, ..Trace::clear(sweep.start) };
            return (stuck, ENTITY_WORLD);
        }
        self.world.trace(self, sweep, ignore)
    }

    fn contents_at(&self, point: Vec3) -> Contents {
        if self.affords_query() { self.world.contents_at(self, point, None) } else { Contents::SOLID }
    }

    fn model_of(&self, entity: u16) -> Option<u32> {
        Some(self.entities.body(entity)?.model?.index())
    }

    fn mover(&self, model: u32) -> Option<Bounds> {
        let linked = (0..MAX_ENTITIES).filter(|&id| self.world.is_linked(id));
        let mut bodies = linked.filter_map(|id| self.entities.body(id));
        let body = bodies.find(|body| body.model.is_some_and(|own| own.index() == model))?;
        Some(body.bounds.moved(body.origin))
    }
}

/// Everything outside a walker that decides its next move.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// What is solid.
    pub scene: &'a dyn Scene,
    /// The map's areas and ways.
    pub navigation: &'a Navigation,
    /// The routes through them.
    pub routes: &'a Router,
    /// How the walker's body moves.
    pub physics: Physics,
    /// The match's time, in seconds.
    pub now: f32,
}
