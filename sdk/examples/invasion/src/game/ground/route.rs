//! Following the engine's routes with a monster's own steps and leaps.

use harena_game::World;
use harena_sdk::Bounds;
use harena_sdk::game::navigation::{Leg, Travel, Way};
use harena_sdk::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::walk::{footing, is_safe, walk};
use super::{Flight, Map, level};

/// Monsters wade, but neither swim, climb nor wait for lifts.
const TRAVEL: Travel = (Travel::WALK.union(Travel::WATER))
    .union(Travel::BARRIER_JUMP.union(Travel::JUMP).union(Travel::LEDGE))
    .union(Travel::JUMP_PAD.union(Travel::TELEPORT));
/// The engine measures routes in time, and a player covers this much of one in a millisecond.
const PACE: f32 = 0.3;
/// How far along its route a monster looks for a corner to cut, and how many legs that can take.
const FORESIGHT: f32 = 80.0;
const LEGS: u16 = 6;
/// A leg may end with just the rim of a box on the floor, so a jump goes this much further.
const OVERSHOOT: f32 = 20.0;
/// How many spots are looked at for each choice of a clearing.
const SAMPLES: u16 = 64;

/// A way to get somewhere without walking.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Leap {
    /// A jump to this point.
    Jump(Vec3),
    /// A throw by a jump pad.
    Pad(Flight),
    /// A teleporter to this point.
    Teleport(Vec3),
}

/// What to do next to reach a goal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lead {
    /// Walk to this point.
    Walk(Vec3),
    /// Walk to this point, and leap from it.
    Leap(Vec3, Leap),
}

/// The one of `goals` with the shortest route from `origin`, and the length of that.
pub fn nearest(world: &mut World, origin: Vec3, goals: &[Vec3]) -> Option<(Vec3, f32)> {
    let places: Vec<Bounds> = goals.iter().map(|&goal| goal.into()).collect();
    let times = world.server.navigation().travel_times(origin, &places, TRAVEL);
    let routes = goals.iter().zip(times).filter_map(|(&goal, time)| Some((goal, time?)));
    routes.min_by_key(|&(_, time)| time).map(|(goal, time)| (goal, time as f32 * PACE))
}

/// Which way `goal` is from `origin`, if there is a route.
pub fn lead(world: &mut World, origin: Vec3, goal: Vec3) -> Option<Lead> {
    let legs = world.server.navigation().route(origin, goal, TRAVEL, LEGS)?;
    let mut map = Map::without_bodies(world);
    let (walks, rest) = legs.split_at(legs.iter().take_while(|leg| leg.way == Way::Walk).count());
    let last = rest.first().map(|leg| leg.start).or((legs.len() < LEGS.into()).then_some(goal));
    let corners: Vec<_> = walks.iter().flat_map(|leg| [leg.start, leg.end]).chain(last).collect();

    let ahead = along(origin, &corners, FORESIGHT);
    let is_open = walks.is_empty() || level(walk(&mut map, origin, ahead).0 - ahead).length() < 8.0;
    Some(match rest.first() {
        Some(leg) if walks.is_empty() || is_open && ahead == leg.start => {
            Lead::Leap(leg.start, leap(&mut map, origin, leg))
        }
        _ if is_open => Lead::Walk(ahead),
        _ => Lead::Walk(
            corners.into_iter().find(|&corner| level(corner - origin).length() > 8.0).unwrap_or(ahead),
        ),
    })
}

/// Some safe spots that have a route to a player, each with the length of that.
pub fn clearings(world: &mut World) -> Vec<(Vec3, f32)> {
    let players: Vec<_> = world.clients.living().map(|id| world.clients[id].state.origin).collect();
    let seed = world.level.random.below(1 << 24) as u32;
    let spots = world.server.navigation().sample(seed, SAMPLES);
    let clearing = |origin: Vec3| {
        let mut map = Map::without_bodies(world);
        let origin = footing(&mut map, origin + Vec3::Z, 64.0)?.origin;
        is_safe(&mut map, origin).then_some(())?;
        Some((origin, nearest(world, origin, &players)?.1))
    };
    spots
        .into_iter()
        .filter(|spot| spot.liquids.is_empty())
        .map(|spot| spot.origin)
        .filter_map(clearing)
        .collect()
}

/// The point that is `distance` along the line from `origin` through `corners`, or else the last of them.
fn along(origin: Vec3, corners: &[Vec3], distance: f32) -> Vec3 {
    let (mut here, mut left) = (origin, distance);
    for &corner in corners {
        let length = here.distance(corner);
        if length > left {
            return here.move_towards(corner, left);
        }
        (here, left) = (corner, left - length);
    }
    here
}

fn leap(map: &mut Map, origin: Vec3, leg: &Leg) -> Leap {
    let onwards =
        level(leg.end - leg.start).try_normalize().unwrap_or(level(leg.end - origin).normalize_or_zero());
    let aim = leg.end + onwards * OVERSHOOT;
    let thrown = (leg.way == Way::JumpPad).then(|| map.jump_pad(leg.start)).flatten();
    match thrown {
        // Many pads throw straight up, and leave it to the player to reach a ledge.
        Some(velocity) => {
            Leap::Pad(Flight::thrown(velocity).steered(aim, level(velocity).length().max(280.0)))
        }
        None if leg.way == Way::Teleport => Leap::Teleport(leg.end + Vec3::Z),
        None => Leap::Jump(aim),
    }
}
