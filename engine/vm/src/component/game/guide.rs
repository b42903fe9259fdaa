//! What the engine keeps to answer a game's questions about the map: where places are, and what is closed.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use harena_botfiles::Random;
use harena_botlib::goals::{JumpPads, TOO_SLOW};
use harena_botlib::moves::{Input, Walker};
use harena_collision::{Bounds, CollisionMap, Contents, Rationed, Sweep};
use harena_common::Common;
use harena_formats::entities::MapEntity;
use harena_navigation::{Area, AreaFlags, AreaId, Navigation, Presence, Router, out_of_floor};

use crate::host::{Finding, GameHost};

/// Items stay where they are and players do not, so what is known of places is dropped when it comes to this.
const MAX_PLACES: usize = 4096;
/// A place with more air than this below it may be meant for a jump pad.
const MAX_HOVER: f32 = 40.0;
/// How far below a place in the air its floor is looked for.
const MAX_DROP: f32 = 2048.0;
/// A pad throws along the same arc under any gravity.
const PAD_GRAVITY: f32 = 800.0;
/// A floor whose normal points up less than this is too steep to stand on.
const STEEP: f32 = 0.7;

/// What is remembered of each entity that walks, with its last input.
pub(super) type Walkers = HashMap<u16, (Walker, Input)>;

/// Only the walkers and the closed regions bear on an answer. The rest follows from the map.
#[derive(Default)]
pub(super) struct Guide {
    /// Once the map's navigation has been found.
    pub chart: Option<Chart>,
    pub walkers: Walkers,
    closed: Vec<Bounds>,
    has_warned: bool,
}

pub(super) struct Chart {
    pub router: Router,
    pads: OnceCell<JumpPads>,
    /// The areas with a floor, each with the size of all floors up to and including its own.
    floors: OnceCell<Vec<(AreaId, f64)>>,
    /// By the bits of their corners.
    places: HashMap<[[u32; 3]; 2], Option<Approach>>,
    /// Whether a ration of traces has run out.
    is_slow: Cell<bool>,
}

/// How a place is reached.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub area: AreaId,
    /// What to head for from inside that area.
    pub origin: Vec3,
}

impl Guide {
    /// Takes up the map's navigation, if there is some by now, and warns once if the map has proved too slow.
    pub fn look(&mut self, host: &mut dyn GameHost, common: &mut Common) {
        if self.chart.is_none()
            && let Finding::Ready(navigation) = host.navigation(common)
        {
            self.chart.insert(Chart::new(navigation)).close(&self.closed);
        }
        if !self.has_warned && self.chart.as_ref().is_some_and(|chart| chart.is_slow.get()) {
            self.has_warned = true;
            common.warn(TOO_SLOW);
        }
    }

    pub fn set_closed(&mut self, regions: Vec<Bounds>) {
        if self.closed != regions {
            self.chart.iter_mut().for_each(|chart| chart.close(&regions));
            self.closed = regions;
        }
    }

    /// Takes the walkers of `old`, but for those that this one has been told of already.
    pub fn inherit(&mut self, old: &mut Self) {
        old.walkers.extend(self.walkers.drain());
        self.walkers = std::mem::take(&mut old.walkers);
    }
}

impl Chart {
    fn new(navigation: Arc<Navigation>) -> Self {
        Self {
            router: Router::new(navigation),
            pads: OnceCell::new(),
            floors: OnceCell::new(),
            places: HashMap::new(),
            is_slow: Cell::new(false),
        }
    }

    pub fn navigation(&self) -> &Navigation {
        self.router.navigation()
    }

    /// How `place` is reached, if it is anywhere near an area.
    pub fn approach(
        &mut self,
        map: &CollisionMap,
        entities: &[MapEntity],
        place: Bounds,
    ) -> Option<Approach> {
        let key = [place.min, place.max].map(|corner| corner.to_array().map(f32::to_bits));
        if let Some(&known) = self.places.get(&key) {
            return known;
        }
        if self.places.len() == MAX_PLACES {
            self.places.clear();
        }
        let found = self.rationing(map, |map| self.find_approach(map, entities, place));
        self.places.insert(key, found);
        found
    }

    /// Where to be in an approach's area, as near as may be to what it heads for.
    pub fn stand(&self, map: &Rationed, Approach { area: id, origin }: Approach) -> Vec3 {
        let (navigation, area) = (self.navigation(), self.navigation().area(id));
        if navigation.area_at(origin) == Some(id) {
            return self.settle(map, id, origin);
        }
        let aim = origin.max(area.bounds.min).min(area.bounds.max).with_z(area.center.z);
        self.settle(map, id, navigation.trace(area.center, aim, Presence::CROUCH).end)
    }

    /// Where to be in the middle of an area.
    pub fn floor_of(&self, map: &Rationed, area: AreaId) -> Vec3 {
        self.settle(map, area, self.navigation().area(area).center)
    }

    /// Tries one point of all the map's floors, and gives it if a player can stand there.
    pub fn try_floor(&self, map: &CollisionMap, random: &mut Random) -> Option<Approach> {
        let (navigation, floors) = (self.navigation(), self.floors.get_or_init(|| self.list_floors()));
        let share = floors.last()?.1 * f64::from(random.unit());
        let &(id, _) = floors.get(floors.partition_point(|&(_, size)| size < share))?;
        let Bounds { min, max } = navigation.area(id).bounds;
        let above = min + (max - min) * Vec3::new(random.unit(), random.unit(), random.unit());
        let floor = map.trace(&fall(above, Presence::STAND.bounds(), above.z - min.z + MAX_HOVER));
        let is_firm = !floor.start_solid && floor.fraction < 1.0 && floor.normal.z >= STEEP;
        (is_firm && navigation.area_near(floor.end) == Some(id))
            .then_some(Approach { area: id, origin: floor.end })
    }

    /// Lowers a `point` of an area onto its floor, if that is dry.
    fn settle(&self, map: &Rationed, area: AreaId, point: Vec3) -> Vec3 {
        let area = self.navigation().area(area);
        let is_dry_floor = area.flags & (AreaFlags::GROUNDED | AreaFlags::LIQUID) == AreaFlags::GROUNDED;
        let floor = if is_dry_floor { area.bounds.min.z } else { point.z };
        out_of_floor(map, self.navigation().trace(point, point.with_z(floor), Presence::CROUCH).end)
    }

    fn rationing<T>(&self, map: &CollisionMap, task: impl FnOnce(&Rationed) -> T) -> T {
        let map = Rationed::new(map);
        let outcome = task(&map);
        self.is_slow.set(self.is_slow.get() || map.has_run_out());
        outcome
    }

    fn list_floors(&self) -> Vec<(AreaId, f64)> {
        let navigation = self.navigation();
        let floors = navigation.areas().filter(|&(id, area)| {
            area.flags.contains(AreaFlags::GROUNDED)
                && (navigation.has_exits(id) || navigation.way_count() == 0)
        });
        let sum = |total: &mut f64, (id, area): (AreaId, &Area)| {
            *total += (area.bounds.max - area.bounds.min).truncate().as_dvec2().element_product().abs();
            Some((id, *total))
        };
        floors.scan(0.0, sum).collect()
    }

    /// An area with no way out is no goal, so such a one is taken only if there is no other.
    fn find_approach(&self, map: &Rationed, entities: &[MapEntity], place: Bounds) -> Option<Approach> {
        let (navigation, origin) = (self.navigation(), place.center());
        let bounds = place.moved(-origin);
        let is_useful = |approach: &Approach| navigation.has_exits(approach.area);
        let hangs = || {
            let floor = map.trace(&fall(origin, bounds, MAX_HOVER));
            floor.fraction == 1.0 && !floor.start_solid && !map.contents_at(origin).contains(Contents::WATER)
        };
        let by_pad = || {
            // The pads have a ration of their own, so that it does not matter which place is the first to ask.
            let follow =
                || self.rationing(map.map(), |map| JumpPads::new(entities, map, navigation, PAD_GRAVITY));
            self.pads.get_or_init(follow).area_for(place).map(|area| Approach { area, origin })
        };
        let near = |origin| navigation.area_near(origin).map(|area| Approach { area, origin });
        let below = || near(map.trace(&fall(origin, Presence::CROUCH.bounds(), MAX_DROP)).end);
        let beside = || {
            let player = Presence::STAND.bounds();
            let areas = navigation.areas_in(Bounds::new(place.min - player.max, place.max - player.min));
            areas.into_iter().map(|area| Approach { area, origin }).find(is_useful)
        };

        let direct = navigation
            .best_area(origin, bounds)
            .map(|(area, origin)| Approach { area, origin: out_of_floor(map, origin) });
        (hangs().then(by_pad).flatten())
            .or(direct.filter(is_useful))
            .or_else(|| near(origin).filter(is_useful))
            .or_else(|| below().filter(is_useful))
            .or_else(beside)
            .or(direct)
    }

    fn close(&mut self, regions: &[Bounds]) {
        let navigation = Arc::clone(self.router.navigation());
        let by_game = regions.iter().flat_map(|region| {
            let areas = navigation.areas_in(*region).into_iter();
            areas.filter(|&area| navigation.area(area).bounds.touches(region))
        });
        self.router.set_disabled(by_game);
    }
}

fn fall(start: Vec3, bounds: Bounds, depth: f32) -> Sweep {
    Sweep { bounds, ..Sweep::ray(start, start - Vec3::Z * depth, Contents::SOLID | Contents::PLAYER_CLIP) }
}
