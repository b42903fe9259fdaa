//! What movement can see of a match.

use glam::Vec3;
use harena_collision::{
    Body, Bounds, CollisionMap, Contents, ENTITY_NONE, ENTITY_WORLD, EntityView, MAX_ENTITIES, Rationed,
    Sweep, Trace, World,
};
use harena_navigation::{Navigation, Router};

use super::Physics;

/// What it costs to fetch a body and to set a query up for it, in planes.
const BODY_COST: u64 = 16;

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

/// A server's world and its entities, for one question from a game, such as one bot's step.
///
/// That can take thousands of traces, so they are [`Rationed`]. Each question has a ration of its own, and the
/// game's time budget acts between them.
pub struct Live<'a, V: EntityView + ?Sized> {
    world: &'a World,
    entities: &'a V,
    map: Rationed<'a>,
}

impl<'a, V: EntityView + ?Sized> Live<'a, V> {
    /// The entities that are linked in `world`, as `entities` shows them.
    pub fn new(world: &'a World, entities: &'a V) -> Self {
        Self { world, entities, map: Rationed::new(world.map()) }
    }

    /// The share of the ration that has been used.
    #[cfg(test)]
    pub(super) fn share_spent(&self) -> f32 {
        self.map.spent() as f32 / harena_collision::RATION as f32
    }
}

/// Each body that a query looks at is charged for, with all its planes.
impl<V: EntityView + ?Sized> EntityView for Live<'_, V> {
    fn body(&self, id: u16) -> Option<Body> {
        let body = self.entities.body(id);
        self.map.charge(BODY_COST + body.as_ref().map_or(0, |body| self.world.map().cost(body.shape())));
        body
    }
}

impl<V: EntityView + ?Sized> Scene for Live<'_, V> {
    fn trace(&self, sweep: &Sweep, ignore: Option<u16>) -> (Trace, u16) {
        self.world.trace_entities(self, sweep, ignore, self.map.trace(sweep))
    }

    fn contents_at(&self, point: Vec3) -> Contents {
        if self.map.has_run_out() {
            return Contents::SOLID;
        }
        self.map.contents_at(point) | self.world.entity_contents_at(self, point, None)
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
