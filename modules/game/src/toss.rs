//! Items and corpses in the air: they fall, bounce and come to rest.

use glam::Vec3;
use harena_sdk::{Contents, EntityId, Sweep, Trace, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{TrajectoryKind, mask};

use crate::entity::Kind;
use crate::{Level, World, effects, objectives};

/// Something that leaves the floor slower than this stays on it.
pub(crate) const REST_SPEED: f32 = 40.0;

/// Moves a loose entity through this frame. A bounce keeps `springiness` of its speed.
pub(crate) fn run(world: &mut World, id: EntityId, springiness: f32) {
    let entity = &world.entities[id];
    if entity.state.position.kind() == TrajectoryKind::Stationary || !entity.linked {
        return;
    }
    let path = entity.state.position;
    let sweep = Sweep::new(entity.origin, path.position_at(world.time), entity.bounds, mask::DEAD_SOLID);
    let trace = world.server.trace(&sweep, Some(id));
    let landed = trace.fraction < 1.0 || trace.start_solid;
    if landed && world.server.contents_at(trace.end, None).contains(Contents::NO_DROP) {
        return discard(world, id);
    }

    let entity = &mut world.entities[id];
    entity.origin = trace.end;
    if trace.start_solid {
        entity.rest_at(sweep.start);
    } else if landed {
        let velocity = rebound(world.level, &path, &trace) * springiness;
        if trace.normal.z > 0.0 && velocity.z < REST_SPEED {
            entity.rest_at(effects::snap(trace.end + Vec3::Z));
            entity.state.ground_entity = trace.entity.unwrap_or(EntityId::WORLD).0.into();
        } else {
            entity.origin += trace.normal;
            entity.state.position = Trajectory::falling(entity.origin, velocity, world.time);
        }
    }
    world.link(id);
}

/// The velocity with which something on `path` leaves the surface that it met during this frame.
pub(crate) fn rebound(level: &Level, path: &Trajectory, trace: &Trace) -> Vec3 {
    let impact = level.previous_time + ((level.time - level.previous_time) as f32 * trace.fraction) as i32;
    let velocity = path.velocity_at(impact);
    velocity - trace.normal * (2.0 * velocity.dot(trace.normal))
}

/// Gets rid of a loose entity. An item of the map keeps its slot, since its team refers to it, and an
/// objective goes back to its place.
pub(crate) fn discard(world: &mut World, id: EntityId) {
    if let Some(home) = objectives::home_of(world, id) {
        world.entities[id].rest_at(home);
        world.link(id);
    } else if matches!(world.entities[id].kind, Kind::Item(pickup) if !pickup.dropped) {
        world.unlink(id);
    } else {
        world.remove(id);
    }
}
