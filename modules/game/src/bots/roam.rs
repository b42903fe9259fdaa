//! Where a bot goes: to items, through jump pads and teleporters, after enemies, and where it has not been.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use harena_sdk::{ClientId, Contents, EntityId, PlayerState};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{ItemKind, MoveFlags, Stat, mask};
use serde::{Deserialize, Serialize};

use super::Gait;
use super::fight::Fight;
use super::footing::{self, Footing};
use crate::World;
use crate::client::Client;
use crate::entity::{Entity, Kind};
use crate::movers::shuttle::{Role, Stage};
use crate::movers::{Motion, Mover};
use crate::triggers::Trigger;

/// How far a bot looks for items, and how far while it fights.
const ITEM_RANGE: f32 = 900.0;
const FIGHTING_ITEM_RANGE: f32 = 300.0;
/// How many items, and how many directions, one plan tries.
const ITEM_TRIES: usize = 4;
const DIRECTION_TRIES: usize = 7;
const WANDER_RANGE: f32 = 500.0;
/// How many past goals a bot remembers, so as not to return at once.
const MEMORY: usize = 12;
/// The turns, in degrees, that a bot tries when the way ahead is barred.
const DETOURS: [f32; 7] = [0.0, 40.0, -40.0, 80.0, -80.0, 130.0, -130.0];
/// A bot that has not left a spot of this radius takes risks after a while, and in the end gives up its life.
const RUT_RADIUS: f32 = 250.0;
const RECKLESS_AFTER: i32 = 12_000;
const HOPELESS_AFTER: i32 = 30_000;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Roam {
    goal: Option<Goal>,
    /// The latest goals, oldest first.
    visited: VecDeque<Vec3>,
    heading: Vec3,
    /// No new plan before then.
    plan_at: i32,
    /// Where the bot has been since when.
    rut: Option<(Vec3, i32)>,
    /// Since when it has run without getting anywhere.
    stalled_since: Option<i32>,
    /// A jump pad has thrown it, and steering would spoil the flight.
    thrown: bool,
    /// The teleport flag as last seen.
    teleports: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Goal {
    point: Vec3,
    /// The item or trigger there.
    entity: Option<EntityId>,
    until: i32,
}

impl Roam {
    pub fn is_hopeless(&self, time: i32) -> bool {
        self.rut.is_some_and(|(_, since)| time - since > HOPELESS_AFTER)
    }

    pub fn walk(&mut self, world: &mut World, id: ClientId, fight: &Fight) -> Gait {
        let client = &world.clients[id];
        let (me, swimming) = (client.state, client.life.water_level >= WaterLevel::Waist);
        self.thrown = (self.thrown || client.life.wind_until > world.time + 1400 || me.jump_pad_entity != 0)
            && (me.ground().is_none() || me.jump_pad_entity != 0)
            && !swimming;
        self.review(world, &me, fight);
        if swimming {
            return self.swim(world);
        }
        if me.ground().is_none() {
            return Gait { heading: if self.thrown { self.drift(&me) } else { self.heading }, jump: false };
        }
        if is_lifted(world, &me) {
            (self.goal, self.stalled_since) = (None, None);
            return Gait::default();
        }

        if self.goal.is_none() && world.time >= self.plan_at {
            self.plan(world, id, fight);
        }
        let toward_goal = self.goal.map(|goal| level(goal.point - me.origin));
        let wish = toward_goal.or_else(|| fight.footwork(world, &me)).unwrap_or(self.heading);
        let gait = self.pick_way(world, &me, wish);
        self.heading = gait.heading;
        Gait { jump: gait.jump && !me.move_flags().contains(MoveFlags::JUMP_HELD), ..gait }
    }

    /// Notices when a goal is reached or lost, and when the bot is getting nowhere.
    fn review(&mut self, world: &World, me: &PlayerState, fight: &Fight) {
        let time = world.time;
        if fight.is_engaged() || self.rut.is_none_or(|(spot, _)| spot.distance(me.origin) > RUT_RADIUS) {
            self.rut = Some((me.origin, time));
        }
        let slow = me.velocity.truncate().length() < 60.0;
        self.stalled_since = slow.then(|| self.stalled_since.unwrap_or(time));
        let teleports = me.flags & harena_shared::EntityFlags::TELEPORT.bits();
        let moved = std::mem::replace(&mut self.teleports, teleports) != teleports || self.thrown;
        if moved {
            self.heading = level(me.velocity);
        }

        let stalled = self.stalled_for(time) > 600;
        self.goal.take_if(|goal| {
            let near = (goal.point - me.origin).truncate().length();
            let done = match goal.entity {
                Some(entity) => near < 8.0 || !world.entities[entity].contents.contains(Contents::TRIGGER),
                None => near < 40.0 || fight.is_engaged(),
            };
            done || moved || stalled || time > goal.until
        });
    }

    fn stalled_for(&self, time: i32) -> i32 {
        self.stalled_since.map_or(0, |since| time - since)
    }

    /// A throw straight up needs a push to reach the ledge that it was built for.
    fn drift(&self, me: &PlayerState) -> Vec3 {
        let vertical = me.velocity.truncate().length() < 60.0 && me.velocity.z < 200.0;
        let facing = harena_shared::angles::forward(me.view_angles);
        if vertical { level(facing) } else { Vec3::ZERO }
    }

    /// Heads for the surface and any bank. Swimming against a low one leaps out.
    fn swim(&mut self, world: &mut World) -> Gait {
        self.goal = None;
        if self.heading == Vec3::ZERO || self.stalled_for(world.time) > 700 {
            self.heading = turned(Vec3::X, world.level.random.unit() * TAU);
            self.stalled_since = None;
        }
        Gait { heading: self.heading, jump: true }
    }

    fn plan(&mut self, world: &mut World, id: ClientId, fight: &Fight) {
        let me = world.clients[id].state;
        let range = if fight.is_engaged() { FIGHTING_ITEM_RANGE } else { ITEM_RANGE };
        let mut choice = self.find_prize(world, &me, range, fight.is_engaged());
        if choice.is_none() && !fight.is_engaged() {
            choice = Some((self.wander(world, id, fight), None));
        }
        self.plan_at = world.time + if choice.is_some() { 200 } else { 700 };
        self.stalled_since = None;
        if let Some((point, entity)) = choice {
            let until = world.time + 600 + (point.distance(me.origin) * 4.0) as i32;
            self.goal = Some(Goal { point, entity, until });
            if self.visited.len() == MEMORY {
                self.visited.pop_front();
            }
            self.visited.push_back(point);
        }
    }

    /// The best item or passage that is in sight and can be walked to.
    fn find_prize(
        &self,
        world: &mut World,
        me: &PlayerState,
        range: f32,
        fighting: bool,
    ) -> Option<(Vec3, Option<EntityId>)> {
        let mut prizes: Vec<_> = (world.entities.iter())
            .filter(|(_, entity)| entity.linked && entity.contents.contains(Contents::TRIGGER))
            .filter(|(_, entity)| !fighting || matches!(entity.kind, Kind::Item(_)))
            .filter_map(|(id, entity)| {
                let point = entity.area().center();
                let distance = point.distance(me.origin);
                let worth =
                    (distance < range && !self.visited.contains(&point)).then(|| worth(world, me, entity))?;
                (worth > 0.0).then_some((worth / (distance + 200.0), id))
            })
            .collect();
        prizes.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut tries = 0;
        for &(_, id) in prizes.iter().take(3 * ITEM_TRIES) {
            let area = world.entities[id].area();
            let point = area.center();
            if world.ray(me.eye(), point.with_z(area.max.z.min(point.z + 32.0)), mask::SOLID, None).fraction
                < 0.9
            {
                continue;
            }
            let way = (point - me.origin).with_z(0.0);
            let end = footing::explore(world, me.origin, level(way), way.length());
            if area.grown(Vec3::new(30.0, 30.0, 34.0)).meets(harena_sdk::Bounds::POINT.at(end)) {
                return Some((point, Some(id)));
            }
            tries += 1;
            if tries == ITEM_TRIES {
                break;
            }
        }
        None
    }

    /// The end of the most promising of a few straight walks: long, new, onwards, and towards company.
    fn wander(&self, world: &mut World, id: ClientId, fight: &Fight) -> Vec3 {
        let origin = world.clients[id].state.origin;
        let others = world.clients.matching(Client::is_alive).filter(|&other| other != id);
        let nearest = others
            .map(|other| world.clients[other].state.origin)
            .min_by(|a, b| a.distance_squared(origin).total_cmp(&b.distance_squared(origin)));
        let (lure, pull) = fight.trail(world.time).map_or((nearest, 0.3), |trail| (Some(trail), 0.9));
        let lure = lure.map_or(Vec3::ZERO, |lure| level(lure - origin));

        let first = if lure == Vec3::ZERO || pull < 0.5 {
            turned(Vec3::X, world.level.random.unit() * TAU)
        } else {
            lure
        };
        let mut best = (f32::MIN, origin);
        for step in 0..DIRECTION_TRIES {
            let heading = turned(first, step as f32 * TAU / DIRECTION_TRIES as f32);
            let end = footing::explore(world, origin, heading, WANDER_RANGE);
            let novelty = self.visited.iter().map(|past| past.distance(end)).fold(WANDER_RANGE, f32::min);
            let climb = (end.z - origin.z).max(0.0);
            let score = (end.distance(origin) + 2.0 * climb)
                * (novelty + 100.0)
                * (1.0 + 0.3 * heading.dot(self.heading))
                * (1.0 + pull * heading.dot(lure));
            if score > best.0 {
                best = (score, end);
            }
        }
        best.1
    }

    /// The safe way that is nearest to `wish`.
    fn pick_way(&mut self, world: &mut World, me: &PlayerState, wish: Vec3) -> Gait {
        let stalled = self.stalled_for(world.time) > 250;
        if self.rut.is_some_and(|(_, since)| world.time - since > RECKLESS_AFTER) {
            return self.leap(world, me, stalled);
        }
        let (momentum, speed) = (level(me.velocity), me.velocity.truncate().length());
        let reach = 24.0 + speed * 0.12;
        if speed > 100.0
            && momentum.dot(wish) < 0.95
            && footing::probe(world, me.origin, momentum, reach) == Footing::Danger
        {
            return Gait { heading: -momentum, jump: false };
        }
        // The ground beyond a goal does not matter, as the bot will turn there.
        let to_goal = self.goal.map_or(reach, |goal| (goal.point - me.origin).truncate().length().max(16.0));
        for (index, detour) in DETOURS.into_iter().enumerate() {
            let heading = turned(wish, detour.to_radians());
            match footing::probe(
                world,
                me.origin,
                heading,
                if index == 0 { reach.min(to_goal) } else { reach },
            ) {
                Footing::Ground(_) => return Gait { heading, jump: stalled },
                Footing::Ledge(_) => return Gait { heading, jump: true },
                Footing::Wall
                    if index == 0 && self.goal.is_some_and(|it| it.entity.is_some()) && to_goal < 64.0 =>
                {
                    return Gait { heading, jump: stalled };
                }
                Footing::Wall | Footing::Danger => {}
            }
        }
        // Standing in something harmful, or wedged: any way is better than none.
        Gait { heading: -wish, jump: stalled }
    }

    /// Runs straight on, and jumps at every edge in the hope of a far side.
    fn leap(&mut self, world: &mut World, me: &PlayerState, stalled: bool) -> Gait {
        if stalled || self.heading == Vec3::ZERO {
            self.heading = turned(Vec3::X, world.level.random.unit() * TAU);
            self.stalled_since = None;
        }
        let jump = !matches!(footing::probe(world, me.origin, self.heading, 32.0), Footing::Ground(_));
        Gait { heading: self.heading, jump }
    }
}

/// How much a bot wants to reach an item or a trigger; 0 for not at all.
fn worth(world: &World, me: &PlayerState, entity: &Entity) -> f32 {
    let rules = world.rules;
    let spec = match entity.kind {
        Kind::Item(pickup) if rules.items.can_pick_up(world.level.game_type, &entity.state, me) => {
            rules.items.get(pickup.item)
        }
        Kind::Trigger(Trigger::JumpPad | Trigger::Teleporter { spectators_only: false }) => return 12.0,
        Kind::Trigger(Trigger::Sensor(_)) => return 6.0,
        _ => None,
    };
    let Some(spec) = spec else { return 0.0 };
    let quantity = spec.quantity as f32;
    match spec.kind {
        ItemKind::Weapon(weapon) if !me.has_weapon(weapon) || me.ammo(weapon) == 0 => {
            rules.arms.get(&weapon).map_or(0.0, |arm| arm.worth as f32)
        }
        ItemKind::Weapon(weapon) if me.ammo(weapon) >= spec.quantity => 0.0,
        ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) if me.has_weapon(weapon) => 15.0,
        ItemKind::Health if me.health() < me.stat(Stat::MAX_HEALTH) / 2 => 20.0 + 2.0 * quantity,
        ItemKind::Health | ItemKind::Armor => 10.0 + 0.6 * quantity,
        ItemKind::Powerup(_) => 150.0,
        _ => 8.0,
    }
}

/// Whether a platform is carrying `me` up, so that it had better stand still.
fn is_lifted(world: &World, me: &PlayerState) -> bool {
    me.ground().is_some_and(|ground| {
        matches!(world.entities[ground].kind, Kind::Mover(Mover { motion: Motion::Shuttle(shuttle), .. })
            if shuttle.role != Role::Button && shuttle.stage == Stage::Leaving && shuttle.away.z > shuttle.home.z)
    })
}

/// The direction of `vector` as seen from above.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.with_z(0.0).normalize_or_zero()
}

fn turned(heading: Vec3, radians: f32) -> Vec3 {
    Vec2::from_angle(radians).rotate(heading.truncate()).extend(0.0)
}
