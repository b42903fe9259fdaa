//! Where a player is, and where one will come into view.

use glam::Vec3;
use harena_collision::{Contents, ENTITY_WORLD, Sweep};
use harena_navigation::{AreaId, Presence, Travel};

use super::terrain::{LIQUIDS, Terrain, bounds};
use super::{Destination, Scene, Surroundings};

/// How far below a player on top of an entity the floor is looked for.
const LONGEST_DROP: f32 = 800.0;
/// How many ways of a route are searched for a place in view.
const SIGHT_WAYS: usize = 20;

/// Whether a player at `origin` is deep enough in a liquid to swim.
pub fn is_swimming(scene: &dyn Scene, origin: Vec3) -> bool {
    scene.contents_at(origin - Vec3::Z * 2.0).intersects(LIQUIDS)
}

/// The area from which the routes of a player at `origin` start. On a lift it is where the lift leads, and on
/// top of another entity it is the floor below.
pub fn standing_area(around: &Surroundings, origin: Vec3, ignore: Option<u16>) -> Option<AreaId> {
    let terrain = Terrain::new(around, ignore);
    let navigation = around.navigation;
    let model = terrain.ground_below(origin, 3.0).and_then(|(_, ground)| model_of(&terrain, ground.entity));
    let Some(model) = model else { return navigation.area_near(origin) };
    navigation.ways_on(model).next().map(|(_, way)| way.to).or_else(|| area_under(&terrain, origin))
}

/// The first place that `watcher` can see on the route to it from `origin`, which is in `area`.
pub fn first_seen(
    around: &Surroundings,
    origin: Vec3,
    area: AreaId,
    watcher: Destination,
    watcher_entity: Option<u16>,
    travel: Travel,
) -> Option<Vec3> {
    let goal = watcher.area?;
    let is_seen = |place: &Vec3| {
        let sight = Sweep::ray(watcher.origin, *place, Contents::SOLID | Contents::PLAYER_CLIP);
        around.scene.trace(&sight, watcher_entity).0.fraction == 1.0
    };
    let mut route = around.routes.follow(area, origin, goal, travel).take(SIGHT_WAYS);
    route.find_map(|id| {
        let way = around.navigation.way(id);
        [way.start, way.end].into_iter().find(is_seen).or((way.to == goal).then_some(way.end))
    })
}

/// The inline model of `entity`, as ways number it.
pub(super) fn model_of(terrain: &Terrain, entity: u16) -> Option<u16> {
    let model = (entity < ENTITY_WORLD).then(|| terrain.scene.model_of(entity))??;
    model.try_into().ok()
}

/// The area at `origin` or, for a body on an entity in an area with no way out, that of the floor below.
pub(super) fn area_under(terrain: &Terrain, origin: Vec3) -> Option<AreaId> {
    let navigation = terrain.navigation;
    let here = navigation.area_near(origin);
    let leads_on = |area: &AreaId| navigation.has_exits(*area);
    if here.as_ref().is_some_and(leads_on) {
        return here;
    }
    let (_, underfoot) = terrain.with_bodies().sweep(origin, origin - Vec3::Z * 3.0, bounds(true));
    if underfoot >= ENTITY_WORLD {
        return here;
    }
    // Areas know nothing of entities, so this falls through whatever is being stood on.
    let floor = navigation.trace(origin, origin - Vec3::Z * LONGEST_DROP, Presence::CROUCH).end;
    navigation.area_near(floor).filter(leads_on).or(here)
}
