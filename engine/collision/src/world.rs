//! A map together with the entities and doors of one match.

mod body;
mod portals;
mod sectors;
mod sight;

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;

use crate::{Bounds, CollisionMap, Contents, InlineModel, MAX_QUERY_COST, Sweep, Trace};
pub use body::{Body, EntityView};
use portals::Portals;
use sectors::{SectorId, Sectors};
use sight::Footprint;
pub use sight::Viewpoint;

/// Entity ids are below this.
pub const MAX_ENTITIES: u16 = 1024;
/// The id that stands for the map itself.
pub const ENTITY_WORLD: u16 = 1022;
/// The id that stands for no entity.
pub const ENTITY_NONE: u16 = 1023;

/// A server's changing view of a map: which entities are linked where, and which doors are open.
///
/// An entity is found by the bounds it was last linked with, and then tested as an [`EntityView`] shows it.
#[derive(Debug, Clone)]
pub struct World {
    map: Arc<CollisionMap>,
    slots: Vec<Slot>,
    sectors: Sectors,
    portals: Portals,
}

#[derive(Debug, Clone, Default)]
struct Slot {
    /// Set while the entity is linked.
    sector: Option<SectorId>,
    /// Outlasts the link, so that a door can still close the portal it opened.
    bounds: Option<Bounds>,
    /// Worked out when it is wanted, since most links are replaced before anybody looks.
    footprint: OnceCell<Footprint>,
}

impl World {
    /// Starts with nothing linked and every portal closed.
    pub fn new(map: Arc<CollisionMap>) -> Self {
        Self {
            slots: vec![Slot::default(); MAX_ENTITIES.into()],
            sectors: Sectors::new(map.model_bounds(InlineModel::WORLD)),
            portals: Portals::new(map.area_count()),
            map,
        }
    }

    /// Starts with nothing linked, and the portals that [`Self::open_portals`] gave. Areas that the map lacks are
    /// passed over.
    pub fn with_open_portals(map: Arc<CollisionMap>, open: &[(usize, usize, u64)]) -> Self {
        let mut world = Self::new(map.clone());
        world
            .portals
            .hold(open.iter().filter_map(|&(a, b, holds)| Some((map.area(a)?, map.area(b)?, holds))));
        world
    }

    /// The pairs of areas that doors hold open, each with the number of holds.
    pub fn open_portals(&self) -> Vec<(usize, usize, u64)> {
        self.portals.open().map(|(a, b, holds)| (a.index(), b.index(), holds)).collect()
    }

    /// The map.
    pub fn map(&self) -> &Arc<CollisionMap> {
        &self.map
    }

    /// Links entity `id` where `body` is, in place of any earlier link, and returns its absolute bounds.
    ///
    /// It is left unlinked if those are not finite or `id` is out of range. Anywhere else is in the world,
    /// even inside a wall or beyond the map's edge.
    pub fn link(&mut self, id: u16, body: &Body) -> Option<Bounds> {
        self.unlink(id);
        let slot = self.slots.get_mut(usize::from(id))?;
        let bounds = Some(body.absolute_bounds()).filter(Bounds::is_finite)?;
        if slot.bounds.replace(bounds) != Some(bounds) {
            slot.footprint.take();
        }
        slot.sector = Some(self.sectors.insert(id, bounds));
        Some(bounds)
    }

    /// Hides entity `id` from all queries.
    pub fn unlink(&mut self, id: u16) {
        if let Some(sector) = self.slots.get_mut(usize::from(id)).and_then(|slot| slot.sector.take()) {
            self.sectors.remove(id, sector);
        }
    }

    /// Whether entity `id` is linked.
    pub fn is_linked(&self, id: u16) -> bool {
        self.slot(id).is_some_and(|slot| slot.sector.is_some())
    }

    /// Replaces what `found` holds with the entities whose absolute bounds touch `bounds`.
    pub fn entities_in_box(&self, bounds: Bounds, found: &mut Vec<u16>) {
        found.clear();
        self.sectors.visit(&bounds, |id| found.push(id));
    }

    /// Sweeps through the map and the linked entities, and says which it hit: an entity's id,
    /// [`ENTITY_WORLD`] or [`ENTITY_NONE`].
    ///
    /// It passes through `ignore`, whatever `ignore` owns, and whatever else has the same owner. If the
    /// entities in its way cost more than [`MAX_QUERY_COST`], it is all solid.
    pub fn trace(
        &self,
        view: &(impl EntityView + ?Sized),
        sweep: &Sweep,
        ignore: Option<u16>,
    ) -> (Trace, u16) {
        self.trace_entities(view, sweep, ignore, self.map.trace(sweep))
    }

    /// The same for a sweep that has been traced through the map already, with the result `nearest`.
    pub fn trace_entities(
        &self,
        view: &(impl EntityView + ?Sized),
        sweep: &Sweep,
        ignore: Option<u16>,
        mut nearest: Trace,
    ) -> (Trace, u16) {
        let mut hit = if nearest.fraction < 1.0 { ENTITY_WORLD } else { ENTITY_NONE };
        if nearest.fraction == 0.0 {
            return (nearest, hit);
        }
        let ignore = entity(ignore);
        let shared_owner = entity(ignore.and_then(|id| view.body(id)?.owner));
        let is_related = |body: &Body| body.owner.is_some() && [ignore, shared_owner].contains(&body.owner);

        // A box turns with a turned obstacle, and so may be stopped by one that lies beyond where it ends.
        let end = if sweep.bounds == Bounds::POINT { nearest.end } else { sweep.end };
        let mut cost = 0;
        self.sectors.visit(&sweep.bounds.swept(sweep.start, end).grown(1.0), |id| {
            if nearest.all_solid || Some(id) == ignore {
                return;
            }
            let Some(body) = view.body(id) else { return };
            if !body.contents.intersects(sweep.mask) || is_related(&body) {
                return;
            }
            cost += self.map.cost(body.shape());
            if cost > MAX_QUERY_COST {
                (nearest, hit) = (Trace::stuck(sweep.start), id);
                return;
            }
            let trace = self.map.trace_shape(sweep, body.shape(), body.origin, body.angles);
            let start_solid = nearest.start_solid || trace.start_solid;
            if trace.fraction < nearest.fraction {
                (nearest, hit) = (Trace { start_solid, ..trace }, id);
            } else if trace.all_solid {
                // Quake III leaves `start_solid` as it was in this one case.
                nearest.all_solid = true;
            } else {
                nearest.start_solid = start_solid;
            }
        });
        (nearest, hit)
    }

    /// What fills `point`: the map and every linked entity except `ignore`.
    ///
    /// An entity counts as what its [`Shape`](crate::Shape) is made of, not as its own contents. If those
    /// at the point cost more than [`MAX_QUERY_COST`], it is solid.
    pub fn contents_at(
        &self,
        view: &(impl EntityView + ?Sized),
        point: Vec3,
        ignore: Option<u16>,
    ) -> Contents {
        self.map.contents_at(point) | self.entity_contents_at(view, point, ignore)
    }

    /// The same without the map.
    pub fn entity_contents_at(
        &self,
        view: &(impl EntityView + ?Sized),
        point: Vec3,
        ignore: Option<u16>,
    ) -> Contents {
        let mut contents = Contents::empty();
        let mut cost = 0;
        self.sectors.visit(&Bounds::new(point, point), |id| {
            if let Some(body) = view.body(id).filter(|_| Some(id) != ignore) {
                cost += self.map.cost(body.shape());
                contents |= match cost {
                    ..=MAX_QUERY_COST => {
                        self.map.shape_contents_at(point, body.shape(), body.origin, body.angles)
                    }
                    _ => Contents::SOLID,
                };
            }
        });
        contents
    }

    /// Whether the exact shape of `body` touches the absolute box `bounds`, or the capsule within it.
    pub fn touches(&self, body: &Body, bounds: Bounds, capsule: bool) -> bool {
        let probe = Sweep { start: Vec3::ZERO, end: Vec3::ZERO, bounds, mask: Contents::all(), capsule };
        bounds.is_finite() && self.map.trace_shape(&probe, body.shape(), body.origin, body.angles).start_solid
    }

    /// Of where entity `id` was last linked.
    fn footprint(&self, id: u16) -> Option<&Footprint> {
        let Slot { bounds, footprint, .. } = self.slot(id)?;
        bounds.as_ref().map(|bounds| footprint.get_or_init(|| Footprint::new(&self.map, bounds)))
    }

    fn slot(&self, id: u16) -> Option<&Slot> {
        self.slots.get(usize::from(id))
    }
}

/// Mods write "none" as an id.
fn entity(id: Option<u16>) -> Option<u16> {
    id.filter(|&id| id != ENTITY_NONE)
}
