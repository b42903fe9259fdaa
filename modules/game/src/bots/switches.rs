//! Doors and lifts that do not move for whoever comes near: finding what works them, and working it.

use glam::Vec3;
use harena_sdk::{Bounds, EntityId};
use harena_shared::mask;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use super::legs::Course;
use super::mind::Turn;
use crate::World;
use crate::entity::{Entities, Kind};
use crate::movers::shuttle::{Role, Shuttle, Stage};
use crate::movers::{Motion, Mover};
use crate::targets::Target;
use crate::triggers::Trigger;

/// How many doors may stand between a bot and the switch of the first.
const MAX_CHORES: usize = 3;
/// How many entities a search for switches looks at.
const MAX_WIRING: usize = 32;
/// How many legs of the route to a switch are checked for the door that the bot stands at.
const LEGS_CHECKED: u16 = 6;
/// For how many milliseconds routes avoid a door that a bot could not open, and how many such doors there may
/// be.
const BARRED: i32 = 20_000;
const MAX_BARRIERS: usize = 32;
/// How many milliseconds a bot gives a switch to act, and itself to hit one.
const GRACE: i32 = 1500;
const SHOOTING: i32 = 4000;

/// The doors that a bot is opening. The last is in the way to the switch of the one before.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Chores(Vec<Chore>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Chore {
    door: EntityId,
    /// What opens it, the likeliest last.
    switches: Vec<EntityId>,
    /// When the bot gives up on that one.
    until: i32,
    /// It has a clear shot at that one.
    in_sights: bool,
    /// The delays between the switches and the door.
    delays: Vec<EntityId>,
    /// The switch has been worked, and the door is about to answer.
    waiting: bool,
}

/// The doors that no route may pass, and until when.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Barriers {
    doors: Vec<(EntityId, i32)>,
}

impl Chores {
    pub fn in_sights(&self) -> Option<EntityId> {
        self.0.last().filter(|chore| chore.in_sights)?.switches.last().copied()
    }

    pub fn is_waiting(&self) -> bool {
        self.0.last().is_some_and(|chore| chore.waiting)
    }

    /// Sets about opening a door that [`needs_a_switch`]. Returns whether there is any hope of that.
    pub fn open(&mut self, turn: &mut Turn, door: EntityId) -> bool {
        if let Some(at) = self.0.iter().position(|chore| chore.door == door) {
            // That switch is behind its own door.
            self.0.truncate(at + 1);
            return self.0[at].in_sights || self.try_another(turn);
        }
        if self.0.len() == MAX_CHORES {
            self.0.clear();
            return false;
        }
        let effort = |turn: &mut Turn, switch| {
            if can_shoot(turn, switch) { Some(0) } else { time_round(turn, door, switch) }
        };
        let entities = &*turn.world.entities;
        let (found, mut delays): (Vec<_>, Vec<_>) =
            wiring_of(entities, door).into_iter().partition(|&id| is_switch(entities, id));
        delays.retain(|&id| matches!(entities[id].kind, Kind::Target(Target::Delay(..))));
        let mut ranked: Vec<_> =
            found.into_iter().filter_map(|switch| Some((effort(turn, switch)?, switch))).collect();
        ranked.sort_unstable();
        // The door stands for a switch that has been tried, so that the next is the nearest.
        let switches = ranked.into_iter().rev().map(|(_, switch)| switch).chain([door]).collect();
        self.0.push(Chore { door, switches, until: 0, in_sights: false, delays, waiting: false });
        self.try_another(turn)
    }

    /// Turns to the door's next switch. If it has none, all bots keep clear of it for a while.
    pub fn try_another(&mut self, turn: &mut Turn) -> bool {
        let Some(chore) = self.0.last_mut() else { return false };
        chore.switches.pop();
        let Some(&switch) = chore.switches.last() else {
            bar(turn.world, chore.door);
            self.0.clear();
            return false;
        };
        let journey = turn.times_to(&[turn.world.entities[switch].area()])[0].unwrap_or(0);
        (chore.until, chore.in_sights) = (turn.time + SHOOTING + 2 * journey, false);
        true
    }

    /// The course to the switch that is next, if there is one.
    pub fn course(&mut self, turn: &mut Turn) -> Option<Course> {
        let entities = &*turn.world.entities;
        if let Some(at) = self.0.iter().position(|chore| !is_at_rest(entities, chore.door)) {
            self.0.truncate(at);
        }
        if turn.time > self.0.last()?.until && !self.try_another(turn) {
            return None;
        }
        let chore = self.0.last_mut()?;
        let switch = *chore.switches.last()?;
        let entities = &*turn.world.entities;
        let due = chore.delays.iter().filter_map(|&delay| entities[delay].think_at).min();
        chore.waiting = due.is_some() || shuttle(entities, switch).is_some_and(|it| it.stage != Stage::Home);
        if chore.waiting {
            // To work the switch again would start its delay afresh.
            chore.in_sights = false;
            let soon = due.filter(|due| due - turn.time < BARRED);
            chore.until = chore.until.max(soon.map_or(0, |due| due + GRACE));
            return Some(Course::Travel(entities[chore.door].area()));
        }
        let place = entities[switch].area();
        let within_reach = shuttle(entities, switch).is_some()
            && place.grown(Vec3::splat(40.0)).meets(Bounds::POINT.at(turn.me.origin));
        chore.in_sights = can_shoot(turn, switch);
        Some(match chore.in_sights {
            true => Course::Stand,
            // A route ends beside a button, not against it.
            false if within_reach => Course::Scramble(place.center()),
            false => Course::Travel(place),
        })
    }
}

/// The first part of a door or lift that is at rest, and will stay so until something is pressed, entered or
/// shot.
pub(super) fn needs_a_switch(entities: &Entities, part: EntityId) -> Option<EntityId> {
    let door = entities[part].leader.unwrap_or(part);
    let waits = shuttle(entities, door).is_some_and(|it| it.role != Role::Button && it.stage == Stage::Home);
    (waits && !entities.iter().any(|(_, it)| it.kind == Kind::Trigger(Trigger::Sensor(door)))).then_some(door)
}

/// Keeps routes out of the barred doors, until their time is up or they open.
pub(super) fn review_barriers(world: &mut World) {
    let (doors, entities) = (&mut world.level.bots.barriers.doors, &*world.entities);
    doors.retain(|&(door, until)| world.time < until && is_at_rest(entities, door));
    // If there is no room for all, the latest are those that bots stand at.
    let parts = doors.iter().rev().flat_map(|&(door, _)| entities.team_of(door).into_iter().take(4));
    // Only the core of each, which the areas on either side do not reach into.
    let core = |area: Bounds| Bounds::POINT.at(area.center()).grown(area.size() * 0.25);
    let regions = parts.map(|part| core(entities[part].area())).collect();
    world.close_doors(regions);
}

fn bar(world: &mut World, door: EntityId) {
    let barriers = &mut world.level.bots.barriers;
    if barriers.doors.len() < MAX_BARRIERS && barriers.doors.iter().all(|&(other, _)| other != door) {
        barriers.doors.push((door, world.time + BARRED));
    }
}

fn shuttle(entities: &Entities, id: EntityId) -> Option<&Shuttle> {
    let Kind::Mover(Mover { motion: Motion::Shuttle(shuttle), .. }) = &entities[id].kind else { return None };
    Some(shuttle)
}

fn is_at_rest(entities: &Entities, door: EntityId) -> bool {
    shuttle(entities, door).is_some_and(|door| door.stage == Stage::Home)
}

/// A door, and all that sets it off, directly or through the others.
fn wiring_of(entities: &Entities, door: EntityId) -> Vec<EntityId> {
    let mut wiring = vec![door];
    let mut next = 0;
    while let Some(&wired) = wiring.get(next).filter(|_| next < MAX_WIRING) {
        next += 1;
        let Some(name) = &entities[wired].name else { continue };
        for (id, source) in entities.iter().filter(|(_, source)| source.target.as_ref() == Some(name)) {
            let passes_on = matches!(
                source.kind,
                Kind::Mover(_)
                    | Kind::Trigger(Trigger::Multiple { .. })
                    | Kind::Target(Target::Relay { .. } | Target::Delay(..))
            );
            if passes_on && !wiring.contains(&id) {
                wiring.push(id);
            }
        }
    }
    wiring.truncate(MAX_WIRING);
    wiring
}

/// Whether a player can press, enter or shoot an entity to set it off.
fn is_switch(entities: &Entities, id: EntityId) -> bool {
    match entities[id].kind {
        Kind::Trigger(Trigger::Multiple { ready_at, .. }) => ready_at != i32::MAX,
        _ => entities[id].vulnerable || shuttle(entities, id).is_some_and(|it| it.role == Role::Button),
    }
}

fn can_shoot(turn: &mut Turn, switch: EntityId) -> bool {
    let entity = &turn.world.entities[switch];
    let point = entity.area().center();
    entity.vulnerable && turn.world.ray(turn.me.eye(), point, mask::SOLID, None).entity == Some(switch)
}

/// The milliseconds to `switch`, unless there is no way there or it leads through `door`.
fn time_round(turn: &mut Turn, door: EntityId, switch: EntityId) -> Option<i32> {
    let (origin, place) = (turn.me.origin, turn.world.entities[switch].area());
    let time = turn.times_to(&[place])[0]?;
    let legs =
        turn.world.server.navigation().route(origin, place, turn.travel, LEGS_CHECKED).unwrap_or_default();
    let mut points = vec![origin];
    points.extend(legs.iter().flat_map(|leg| [leg.start, leg.end]));
    if legs.len() < LEGS_CHECKED.into() {
        points.push(points[points.len() - 1].clamp(place.min, place.max));
    }
    let entities = &turn.world.entities;
    let parts = entities.team_of(door).into_iter().map(|part| entities[part].area());
    let slab = parts.fold(entities[door].area(), Bounds::union);
    (!points.windows(2).any(|step| comes_out_beyond(slab, origin, step[0], step[1]))).then_some(time)
}

/// Whether a straight walk leaves `slab` by the broad face that is turned away from `origin`. A route that only
/// starts in a doorway may well touch the door.
fn comes_out_beyond(slab: Bounds, origin: Vec3, from: Vec3, to: Vec3) -> bool {
    let axis = slab.size().min_position();
    let face = if origin[axis] < slab.center()[axis] { slab.max[axis] } else { slab.min[axis] };
    let share = (face - from[axis]) / (to[axis] - from[axis]);
    (0.0..=1.0).contains(&share) && slab.grown(Vec3::ONE).meets(Bounds::POINT.at(from.lerp(to, share)))
}
