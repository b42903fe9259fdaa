//! Feeling out the ground: where a straight walk would lead.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use harena_sdk::{Bounds, Contents, SurfaceFlags, Sweep};
use harena_shared::movement::{STANDING, STEP_HEIGHT};
use harena_shared::{GRAVITY, mask};

use crate::World;

const WALLS: Contents = mask::DEAD_SOLID.union(Contents::BOT_CLIP);
pub(super) const HARMFUL: Contents = Contents::LAVA.union(Contents::SLIME);
/// The highest ledge that a jump clears.
const JUMP_HEIGHT: f32 = 44.0;
const JUMP_LENGTH: f32 = 160.0;
/// A floor whose normal points up less than this is too steep to stand on.
const STEEP: f32 = 0.7;
/// Whatever is deeper counts as a pit.
const MAX_DROP: f32 = 700.0;
const RUN_SPEED: f32 = 320.0;
/// A wall nearer than this leaves no room to walk.
const MIN_PROGRESS: f32 = 6.0;
const STRIDE: f32 = 72.0;
const SWIM_RANGE: f32 = 1500.0;

/// What lies a short way ahead.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Footing {
    /// Ground, on which a player would stand here.
    Ground(Vec3),
    /// The same, after a jump.
    Ledge(Vec3),
    Wall,
    /// A pit, or something that hurts.
    Danger,
}

/// What a player at `from` finds within `reach` along the level unit vector `heading`.
pub(super) fn probe(world: &mut World, from: Vec3, heading: Vec3, reach: f32) -> Footing {
    let mut ahead = |lift: f32| {
        // A box with its lower part cut off passes over whatever a player could climb.
        let bounds = Bounds::new(STANDING.min + Vec3::Z * lift, STANDING.max);
        let trace = world.server.trace(&Sweep::new(from, from + heading * reach, bounds, WALLS), None);
        (!trace.all_solid && trace.fraction * reach >= MIN_PROGRESS).then_some(trace.end)
    };
    if let Some(end) = ahead(STEP_HEIGHT) {
        // A long stride could step over a gap that a runner falls into.
        let gap = from.distance(end) > 40.0 && floor(world, from.midpoint(end), STEP_HEIGHT).is_none();
        let ground = if gap { None } else { floor(world, end, STEP_HEIGHT) };
        let landing = ground.and_then(|ground| overshoot(world, end, ground, heading));
        landing.map_or(Footing::Danger, Footing::Ground)
    } else if let Some(end) = ahead(JUMP_HEIGHT) {
        // The ledge may be a parapet, and the jump would carry over it.
        let top = end + Vec3::Z * JUMP_HEIGHT;
        let beyond =
            world.server.trace(&Sweep::new(top, top + heading * JUMP_LENGTH, STANDING, WALLS), None).end;
        let safe = is_safe(world, beyond) && is_safe(world, top.midpoint(beyond));
        floor(world, end, JUMP_HEIGHT).filter(|_| safe).map_or(Footing::Wall, Footing::Ledge)
    } else {
        Footing::Wall
    }
}

/// Where a safe walk of up to `distance` along `heading` ends.
pub(super) fn explore(world: &mut World, start: Vec3, heading: Vec3, distance: f32) -> Vec3 {
    let mut here = start;
    // Stairs cut strides short, so there are more than the distance needs.
    for _ in 0..(distance / STRIDE) as usize + 6 {
        let left = distance - (here - start).dot(heading);
        if left < 2.0 * MIN_PROGRESS {
            break;
        }
        match probe(world, here, heading, left.min(STRIDE)) {
            Footing::Ground(next) | Footing::Ledge(next) => here = next,
            Footing::Wall | Footing::Danger => break,
        }
    }
    here
}

/// The way from a swimmer at `from` to the nearest beach, stairs or low bank, of those that a look around
/// from `first` finds.
pub(super) fn find_shore(world: &mut World, from: Vec3, first: Vec3) -> Option<Vec3> {
    let headings = (0..16).map(|step| turned(first, step as f32 * TAU / 16.0));
    let shores = headings.filter_map(|heading| {
        let sweep = Sweep::new(from, from + heading * SWIM_RANGE, STANDING, WALLS);
        let end = world.server.trace(&sweep, None).end;
        let (Footing::Ground(top) | Footing::Ledge(top)) = probe(world, end, heading, 24.0) else {
            return None;
        };
        (top.z > from.z).then_some((from.distance(end), heading))
    });
    shores.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, heading)| heading)
}

/// Whether somebody at `point` would come down on safe ground.
pub(super) fn is_safe(world: &mut World, point: Vec3) -> bool {
    floor(world, point, 0.0).is_some()
}

/// The direction of `vector` as seen from above.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.with_z(0.0).normalize_or_zero()
}

/// A level direction, turned to the left.
pub(super) fn turned(heading: Vec3, radians: f32) -> Vec3 {
    Vec2::from_angle(radians).rotate(heading.truncate()).extend(0.0)
}

/// Where a player would stand below `above`, on a floor up to `lift` higher than its feet, if that is safe.
fn floor(world: &mut World, above: Vec3, lift: f32) -> Option<Vec3> {
    // Narrower than a player, so that the very edge of a pit does not pass for ground.
    let sole =
        Bounds::new(Vec3::new(-10.0, -10.0, STANDING.min.z), Vec3::new(10.0, 10.0, STANDING.min.z + 1.0));
    let start = above + Vec3::Z * lift;
    let trace =
        world.server.trace(&Sweep::new(start, above - Vec3::Z * MAX_DROP, sole, WALLS | HARMFUL), None);
    if trace.fraction == 1.0
        || trace.contents.intersects(HARMFUL)
        || trace.surface.contains(SurfaceFlags::SKY)
    {
        return None;
    }
    if trace.normal.z < STEEP && !trace.start_solid && trace.end.z < above.z {
        return None;
    }
    let fall = STANDING.at(above).union(STANDING.at(trace.end));
    let hurts = world.level.hazards.iter().any(|&hazard| {
        let entity = &world.entities[hazard];
        entity.linked && entity.area().meets(fall) && world.server.touches(fall, hazard)
    });
    (!hurts).then_some(trace.end)
}

/// Whoever runs off a ledge lands further out than the `ground` below its `edge`.
fn overshoot(world: &mut World, edge: Vec3, ground: Vec3, heading: Vec3) -> Option<Vec3> {
    let drop = edge.z - ground.z;
    if drop <= JUMP_HEIGHT + STEP_HEIGHT {
        return Some(ground);
    }
    let flight = heading * RUN_SPEED * (2.0 * drop / GRAVITY).sqrt();
    let middle = edge - Vec3::Z * (drop * 0.25);
    let end = world.server.trace(&Sweep::new(edge, middle + flight, STANDING, WALLS), None).end;
    // It may also have slowed down, or go on a little after landing.
    let around = [edge.midpoint(end), end + level(flight) * 40.0];
    let safe = around.into_iter().all(|point| is_safe(world, point));
    floor(world, end, 0.0).filter(|_| safe)
}
