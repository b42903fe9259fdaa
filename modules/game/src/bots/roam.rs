//! A bot's legs: getting to its goal without falling, and out of wherever it is stuck.

use std::f32::consts::TAU;

use glam::Vec3;
use harena_sdk::{ClientId, Contents, PlayerState};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, MoveFlags, angles};
use serde::{Deserialize, Serialize};

use super::Gait;
use super::fight::Fight;
use super::footing::{self, Footing, level, turned};
use super::goals::{Goal, Memory};
use crate::World;
use crate::entity::Kind;
use crate::movers::shuttle::{Role, Stage};
use crate::movers::{Motion, Mover};

/// How far a bot looks for items, and how far in a duel.
const ITEM_RANGE: f32 = 900.0;
const DUEL_ITEM_RANGE: f32 = 300.0;
/// The turns, in degrees, that a bot tries when the way ahead is barred.
const DETOURS: [f32; 7] = [0.0, 40.0, -40.0, 80.0, -80.0, 130.0, -130.0];
/// How long a bot swims one way, in milliseconds.
const SWIM_LEG: i32 = 2000;
/// Slower than this, a bot is getting nowhere.
const CRAWL: f32 = 60.0;
/// A bot that has not left a spot of this radius takes risks after a while, and in the end gives up its life.
const RUT_RADIUS: f32 = 250.0;
const RECKLESS_AFTER: i32 = 15_000;
const HOPELESS_AFTER: i32 = 30_000;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Roam {
    goal: Option<Goal>,
    memory: Memory,
    heading: Vec3,
    /// No new goal before then.
    plan_at: i32,
    /// The last place where it stood safely.
    haven: Vec3,
    /// Where it has been since when.
    rut: Option<(Vec3, i32)>,
    /// Since when it has crawled.
    stalled_since: Option<i32>,
    /// A jump pad has thrown it, and steering would spoil the flight.
    thrown: bool,
    /// The teleport flag as last seen.
    teleports: bool,
}

impl Roam {
    pub fn is_hopeless(&self, time: i32) -> bool {
        self.in_rut_for(time) > HOPELESS_AFTER
    }

    pub fn walk(&mut self, world: &mut World, id: ClientId, fight: &Fight) -> Gait {
        let client = &world.clients[id];
        let (me, depth) = (client.state, client.life.water_level);
        let burning = depth > WaterLevel::Dry && client.life.water_type.intersects(footing::HARMFUL);
        let flying = me.ground().is_none() && depth < WaterLevel::Waist;
        self.thrown =
            me.jump_pad_entity != 0 || flying && (self.thrown || client.life.wind_until > world.time);
        self.review(world, &me, fight, depth == WaterLevel::Dry);

        if burning || depth >= WaterLevel::Waist {
            return self.swim(world, &me, burning);
        }
        if flying {
            return Gait { heading: self.glide(world, &me), jump: false };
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
        let reckless = self.in_rut_for(world.time) > RECKLESS_AFTER;
        let gait = if reckless { self.leap(world, &me) } else { self.pick_way(world, &me, wish) };
        self.heading = gait.heading;
        Gait { jump: gait.jump && !me.move_flags().contains(MoveFlags::JUMP_HELD), ..gait }
    }

    /// Notices when a goal is reached or lost, and when the bot is getting nowhere.
    fn review(&mut self, world: &World, me: &PlayerState, fight: &Fight, dry: bool) {
        let time = world.time;
        // Water with no way out is a rut however wide it is.
        let ashore = dry || me.ground().is_some();
        if fight.sees_enemy()
            || self.rut.is_none_or(|(spot, _)| ashore && spot.distance(me.origin) > RUT_RADIUS)
        {
            self.rut = Some((me.origin, time));
        }
        let slow = me.velocity.truncate().length() < CRAWL;
        self.stalled_since = slow.then(|| self.stalled_since.unwrap_or(time));
        let teleports = me.flags().contains(EntityFlags::TELEPORT);
        let moved = std::mem::replace(&mut self.teleports, teleports) != teleports || self.thrown;
        if moved || self.haven == Vec3::ZERO {
            (self.heading, self.haven) = (level(me.velocity), me.origin);
        }

        let stalled = self.stalled_for(time) > 600;
        self.goal.take_if(|goal| {
            let left = (goal.point - me.origin).truncate().length();
            let done = match goal.prize {
                Some(prize) => left < 8.0 || !world.entities[prize].contents.contains(Contents::TRIGGER),
                None => left < 40.0 || fight.is_duel(),
            };
            done || moved || stalled || time > goal.until
        });
    }

    fn stalled_for(&self, time: i32) -> i32 {
        self.stalled_since.map_or(0, |since| time - since)
    }

    fn in_rut_for(&self, time: i32) -> i32 {
        self.rut.map_or(0, |(_, since)| time - since)
    }

    fn plan(&mut self, world: &mut World, id: ClientId, fight: &Fight) {
        let me = world.clients[id].state;
        self.goal = if fight.is_duel() {
            self.memory.seek(world, &me, DUEL_ITEM_RANGE, false)
        } else {
            let prize = self.memory.seek(world, &me, ITEM_RANGE, true);
            prize.or_else(|| Some(self.memory.wander(world, id, self.heading, fight)))
        };
        self.plan_at = world.time + if self.goal.is_some() { 200 } else { 700 };
        self.stalled_since = None;
    }

    /// Steers in the air: on, unless that leads over a pit.
    fn glide(&self, world: &mut World, me: &PlayerState) -> Vec3 {
        if self.thrown {
            // A throw straight up needs a push to reach the ledge that it was built for.
            let vertical = me.velocity.truncate().length() < CRAWL && me.velocity.z < 200.0;
            return if vertical { level(angles::forward(me.view_angles)) } else { Vec3::ZERO };
        }
        let ahead = me.origin + me.velocity.with_z(0.0) * 0.2;
        let committed = self.in_rut_for(world.time) > RECKLESS_AFTER;
        if committed || footing::is_safe(world, ahead) { self.heading } else { -level(me.velocity) }
    }

    /// Heads for the surface and a bank: out of lava, for the one it came from. Swimming against a low bank
    /// leaps out.
    fn swim(&mut self, world: &mut World, me: &PlayerState, burning: bool) -> Gait {
        self.goal = None;
        let overdue = !burning && world.time > self.plan_at + SWIM_LEG;
        if overdue || self.heading == Vec3::ZERO || self.stalled_for(world.time) > 700 {
            self.turn_anywhere(world);
            // The nearest shore may be the one that it has just failed to climb.
            if overdue && let Some(heading) = footing::find_shore(world, me.origin, self.heading) {
                self.heading = heading;
            }
            self.plan_at = world.time;
            self.haven = me.origin + self.heading * RUT_RADIUS;
        } else if burning {
            self.heading = level(self.haven - me.origin);
        }
        let on_foot = me.ground().is_some() && me.move_flags().contains(MoveFlags::JUMP_HELD);
        Gait { heading: self.heading, jump: !on_foot }
    }

    /// The safe way that is nearest to `wish`.
    fn pick_way(&mut self, world: &mut World, me: &PlayerState, wish: Vec3) -> Gait {
        let (momentum, speed) = (level(me.velocity), me.velocity.truncate().length());
        let reach = 24.0 + speed * 0.12;
        let skidding = speed > CRAWL && momentum.dot(wish) < 0.95;
        if skidding && footing::probe(world, me.origin, momentum, reach) == Footing::Danger {
            return Gait { heading: -momentum, jump: false };
        }
        let stalled = self.stalled_for(world.time) > 250;
        let to_goal = self.goal.map_or(f32::MAX, |goal| (goal.point - me.origin).truncate().length());
        let at_prize = to_goal < 64.0 && self.goal.is_some_and(|goal| goal.prize.is_some());
        let mut near_danger = false;
        for detour in DETOURS {
            let heading = turned(wish, detour.to_radians());
            // The ground beyond a prize does not matter, as the bot will turn there.
            let reach = if detour == 0.0 && at_prize { reach.min(to_goal.max(16.0)) } else { reach };
            match footing::probe(world, me.origin, heading, reach) {
                Footing::Ground(_) => {
                    self.haven = me.origin;
                    return Gait { heading, jump: stalled && !near_danger };
                }
                Footing::Ledge(_) => return Gait { heading, jump: true },
                Footing::Wall if detour == 0.0 && at_prize => return Gait { heading, jump: stalled },
                Footing::Wall => {}
                // Turning alone would not stop a runner short of the edge.
                Footing::Danger if speed > CRAWL && detour == 0.0 && !skidding => {
                    self.goal = self.goal.filter(|goal| goal.prize.is_some());
                    return Gait { heading: -momentum, jump: false };
                }
                Footing::Danger => near_danger = true,
            }
        }
        let retreat = level(self.haven - me.origin);
        Gait { heading: if retreat == Vec3::ZERO { -wish } else { retreat }, jump: stalled && !near_danger }
    }

    /// Runs straight on, and jumps at every edge in the hope of a far side.
    fn leap(&mut self, world: &mut World, me: &PlayerState) -> Gait {
        if self.heading == Vec3::ZERO || self.stalled_for(world.time) > 250 {
            self.turn_anywhere(world);
        }
        let jump = !matches!(footing::probe(world, me.origin, self.heading, 32.0), Footing::Ground(_));
        Gait { heading: self.heading, jump }
    }

    fn turn_anywhere(&mut self, world: &mut World) {
        self.heading = turned(Vec3::X, world.level.random.unit() * TAU);
        self.stalled_since = None;
    }
}

/// Whether a platform is carrying `me` up, so that it had better stand still.
fn is_lifted(world: &World, me: &PlayerState) -> bool {
    let Some(Kind::Mover(Mover { motion: Motion::Shuttle(shuttle), .. })) =
        me.ground().map(|ground| &world.entities[ground].kind)
    else {
        return false;
    };
    shuttle.role != Role::Button && shuttle.stage == Stage::Leaving && shuttle.away.z > shuttle.home.z
}
