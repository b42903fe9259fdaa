//! Feeling out the ground, for a bot that has no route: while the map is being surveyed, or off its areas.

use glam::{Vec2, Vec3};
use harena_sdk::game::navigation::Stride;
use harena_sdk::{Bounds, Contents, PlayerState, SurfaceFlags, Sweep};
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
/// Slower than this, a bot can stop within a step.
const CRAWL: f32 = 60.0;
/// The turns, in degrees, that a bot tries when the way ahead is barred.
const DETOURS: [f32; 8] = [0.0, 40.0, -40.0, 80.0, -80.0, 130.0, -130.0, 180.0];

/// What lies a short way ahead.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Footing {
    Ground,
    /// Ground that takes a jump.
    Ledge,
    Wall,
    /// A pit, or something that hurts.
    Danger,
}

/// The safe stride that is nearest to the level unit vector `wish`, or else one that brakes.
pub(super) fn pick_way(world: &mut World, me: &PlayerState, wish: Vec3) -> Stride {
    let momentum = level(me.velocity);
    let brake = Stride { heading: -momentum, ..Stride::default() };
    // Turning alone would not stop a runner short of an edge.
    if me.velocity.truncate().length() > CRAWL
        && probe(world, me.origin, momentum, reach(me)) == Footing::Danger
    {
        return brake;
    }
    let mut headings = DETOURS.into_iter().map(|detour| turned(wish, detour.to_radians()));
    headings.find_map(|heading| feel(world, me, heading)).unwrap_or_default()
}

/// The stride along the level unit vector `heading`, if that is open and safe.
pub(super) fn feel(world: &mut World, me: &PlayerState, heading: Vec3) -> Option<Stride> {
    match probe(world, me.origin, heading, reach(me)) {
        Footing::Ground => Some(Stride { heading, ..Stride::default() }),
        Footing::Ledge => Some(Stride { heading, jump: true, crouch: false }),
        Footing::Wall | Footing::Danger => None,
    }
}

/// How far ahead a player must look to stop in time.
fn reach(me: &PlayerState) -> f32 {
    32.0 + me.velocity.truncate().length() * 0.17
}

/// What a player at `from` finds within `reach` along the level unit vector `heading`.
fn probe(world: &mut World, from: Vec3, heading: Vec3, reach: f32) -> Footing {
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
        landing.map_or(Footing::Danger, |_| Footing::Ground)
    } else if let Some(end) = ahead(JUMP_HEIGHT) {
        // The ledge may be a parapet, and the jump would carry over it.
        let top = end + Vec3::Z * JUMP_HEIGHT;
        let beyond =
            world.server.trace(&Sweep::new(top, top + heading * JUMP_LENGTH, STANDING, WALLS), None).end;
        let safe = is_safe(world, beyond) && is_safe(world, top.midpoint(beyond));
        floor(world, end, JUMP_HEIGHT).filter(|_| safe).map_or(Footing::Wall, |_| Footing::Ledge)
    } else {
        Footing::Wall
    }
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
