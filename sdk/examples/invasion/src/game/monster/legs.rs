//! Moving a monster through one frame, and showing how it moves.

use harena_game::combat::{self, Hit};
use harena_game::{World, effects};
use harena_sdk::EntityId;
use harena_sdk::glam::Vec3;
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, Event, MeansOfDeath, angles};
use serde::{Deserialize, Serialize};

use super::clips::Clip;
use super::{Monster, senses};
use crate::game::ground::{self, Flight, Lead, Leap, Map, Terrain, Walker, level};

/// Degrees a second.
const TURN_RATE: f32 = 540.0;
/// The longest hop.
const HOP: f32 = 80.0;
/// Whoever falls this fast has left the map.
const TERMINAL_SPEED: f32 = 3000.0;

/// Where a monster is going, and how.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Legs {
    /// The point that it walks towards.
    pub goal: Vec3,
    /// How fast, in units a second.
    pub speed: f32,
    /// Its motion while it is in the air.
    pub flight: Option<Flight>,
    /// What it does at the goal.
    leap: Option<Leap>,
    walker: Walker,
}

impl Legs {
    /// Sets off as its route says.
    pub fn follow(&mut self, lead: Lead) {
        (self.goal, self.leap) = match lead {
            Lead::Walk(goal) => (goal, None),
            Lead::Leap(goal, leap) => (goal, Some(leap)),
        };
    }

    /// Whether a wall or a ledge is in the straight way to the goal.
    pub fn is_blocked_by_the_map(&self) -> bool {
        self.walker.obstacle == Some(EntityId::WORLD)
    }

    /// Jumps towards the goal, to get over whatever it has caught on.
    pub fn hop(&mut self, from: Vec3) {
        self.flight.get_or_insert(Flight::jump(from, from.move_towards(self.goal, HOP)));
    }

    /// Whether it is near enough to its goal to leap. A route's brink lies further out than a monster dares to go.
    fn is_poised(&self, origin: Vec3) -> bool {
        let reach = if self.is_blocked_by_the_map() { 64.0 } else { 20.0 };
        self.flight.is_none() && self.speed > 0.0 && level(self.goal - origin).length() < reach
    }
}

impl Monster {
    pub(super) fn travel(&mut self, world: &mut World, id: EntityId) {
        let seconds = (world.time - world.level.previous_time).clamp(1, 200) as f32 / 1000.0;
        let (from, alive) = (world.entities[id].origin, world.entities[id].health > 0);
        let mut map = if alive { Map::for_monster(world, id) } else { Map::without_bodies(world) };
        let legs = &mut self.legs;

        let footing = match &mut legs.flight {
            Some(flight) => flight.advance(&mut map, from, seconds),
            None => {
                let to = legs.walker.advance(&mut map, from, legs.goal, legs.speed * seconds);
                ground::footing(&mut map, to, 2.0).unwrap_or(ground::Footing { origin: to, ground: None })
            }
        };
        let (to, floor) = (footing.origin, footing.ground);
        legs.flight = match floor.map(|floor| &world.entities[floor]) {
            None => legs.flight.or(Some(Flight::default())),
            // Heads are no place to stand.
            Some(other) if other.vulnerable && other.brushes.is_none() => {
                let away =
                    level(to - other.origin).normalize_or(Vec3::X) + Vec3::Y * world.level.random.signed();
                Some(Flight::thrown((away * 140.0).with_z(160.0)))
            }
            Some(_) => None,
        };

        let velocity = (to - from) / seconds;
        let facing = if alive { self.face(world, id, velocity, seconds) } else { world.entities[id].angles };
        let entity = &mut world.entities[id];
        entity.step_to(to, facing, velocity);
        entity.state.ground_entity = floor.unwrap_or(EntityId::NONE).0.into();
        world.link(id);
        if alive {
            self.pose(world, id, velocity);
            self.use_surroundings(world, id);
        }
    }

    /// Moves it at once, unless somebody is there.
    pub(super) fn teleport(&mut self, world: &mut World, id: EntityId, to: Vec3) {
        if Map::for_monster(world, id).sweep(to, to, ground::BODY).start_solid {
            return;
        }
        effects::show(world, world.entities[id].origin, Event::PLAYER_TELEPORT_OUT, 0);
        effects::show(world, to, Event::PLAYER_TELEPORT_IN, 0);
        self.legs = Legs { goal: to, ..Legs::default() };
        let entity = &mut world.entities[id];
        entity.step_to(to, entity.angles, Vec3::ZERO);
        entity.state.flags ^= EntityFlags::TELEPORT.bits();
        world.link(id);
    }

    /// Turns towards an enemy in sight, or else the way that it goes.
    fn face(&self, world: &World, id: EntityId, velocity: Vec3, seconds: f32) -> Vec3 {
        let (now, to_aim) = (world.entities[id].angles, self.mind.aim - senses::eye(world, id));
        let on_errand = self.animator.clip() == Clip::Run && level(velocity).dot(to_aim) < 0.0;
        let way = if self.mind.in_sight && !on_errand { to_aim } else { level(velocity) };
        if way.length() < 1.0 {
            return now;
        }
        let (wanted, most) = (angles::from_vector(way), TURN_RATE * seconds);
        let turned = |axis: usize| now[axis] + angles::difference(wanted[axis], now[axis]).clamp(-most, most);
        Vec3::new(angles::signed(turned(0)), angles::wrap(turned(1)), 0.0)
    }

    /// Keeps the model's legs in step. Its torso is the clip's to move.
    fn pose(&self, world: &mut World, id: EntityId, velocity: Vec3) {
        let legs = match level(velocity).length() {
            _ if self.legs.flight.is_some() => Animation::LegsJump,
            ..10.0 => Animation::LegsIdle,
            ..120.0 => Animation::LegsWalk,
            _ => Animation::LegsRun,
        };
        let state = &mut world.entities[id].state;
        let keep = |animation: Animation, field: &mut i32| {
            if Animation::from_field(*field) != Some(animation) {
                animation.start(field);
            }
        };
        keep(legs, &mut state.legs_anim);
        if matches!(self.animator.clip(), Clip::Stand | Clip::Walk | Clip::Run) {
            let unarmed = state.weapon().0 == 0;
            keep(if unarmed { Animation::TorsoStand2 } else { Animation::TorsoStand }, &mut state.torso_anim);
        }
    }

    /// Opens a door that is in its way, and takes the leap that it has come to.
    fn use_surroundings(&mut self, world: &mut World, id: EntityId) {
        let origin = world.entities[id].origin;
        if let Some(obstacle) = self.legs.walker.obstacle {
            ground::force_door(world, obstacle);
        }
        if self.legs.flight.is_some_and(|flight| flight.velocity.z < -TERMINAL_SPEED) {
            combat::damage(world, id, Hit::fatal(MeansOfDeath::FALLING));
        }
        let poised = self.legs.is_poised(origin);
        let (flight, event) = match self.legs.leap.take_if(|_| poised) {
            Some(Leap::Jump(aim)) => (Flight::jump(origin, aim), Event::JUMP),
            Some(Leap::Pad(flight)) => (flight, Event::JUMP_PAD),
            Some(Leap::Teleport(exit)) => return self.teleport(world, id, exit),
            None => return,
        };
        self.legs.flight = Some(flight);
        effects::add(world, id, event, 0);
    }
}
