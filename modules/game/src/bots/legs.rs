//! Keeping to a course: by the engine's routes where there are any, by feel where not, and out of wherever
//! the bot gets stuck.

use glam::Vec3;
use harena_sdk::game::navigation::{Progress, Stance, Step, Stride, Travel, Walker, Way};
use harena_sdk::{Bounds, EntityId, Sweep};
use harena_shared::movement::CROUCHING;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, MoveFlags, Powerup, Stat, Team, Weapon, angles, mask};
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::footing::{self, level, turned};
use super::footwork::{self, Footwork};
use super::mind::Turn;
use super::switches;

/// A bot that has not left a spot of this radius for this many milliseconds is stalled. One that waits for a
/// lift has longer.
const STALL_RADIUS: f32 = 40.0;
const STALL: i32 = 1200;
const LIFT_WAIT: i32 = 8000;
/// For how many milliseconds a stalled bot goes some other way.
const SHUFFLE: i32 = 400;
/// A bot that wants to be elsewhere and stays within this radius takes risks after a while, and in the end
/// gives up its life.
const RUT_RADIUS: f32 = 300.0;
const RECKLESS_AFTER: i32 = 15_000;
const TRAPPED_AFTER: i32 = 40_000;

/// For how many milliseconds a bot that mines hold back runs through them.
const BOLDNESS: i32 = 3000;

/// Where a bot means to go.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) enum Course {
    #[default]
    Stand,
    /// To a place, by the best route.
    Travel(Bounds),
    /// Around a foe at this point.
    Duel(Vec3),
    /// Straight at a point, whatever lies between.
    Scramble(Vec3),
    /// Up to the surface.
    Rise,
    /// Anywhere that is safe.
    Wander,
}

/// Why a bot is not getting there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Trouble {
    NoWay,
    /// This door or lift needs a switch.
    Barred(EntityId),
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Legs {
    course: Course,
    /// What it does until its next step.
    step: Step,
    trouble: Option<Trouble>,
    footwork: Footwork,
    /// The ways that it may take beyond everybody's.
    extra_ways: Travel,
    /// A heading that it keeps for a moment whatever its course, and until when.
    shuffle: Option<(Vec3, i32)>,
    /// Where it has been since when: within a step, and within a room.
    stall: (Vec3, i32),
    rut: Option<(Vec3, i32)>,
    /// How many steps in a row have failed, and how often it has stalled in this rut.
    failures: u8,
    stalls: u8,
    /// Something keeps it in this rut; the map is not just small.
    hindered: bool,
    /// Mines have barred its every way, and until then it takes its chances.
    bold_until: i32,
    /// The teleport flag as last seen.
    teleports: bool,
}

impl Legs {
    pub fn travel(&self) -> Travel {
        Travel::PLAYER | self.extra_ways
    }

    pub fn is_trapped(&self, time: i32) -> bool {
        self.time_in_rut(time) > TRAPPED_AFTER
    }

    /// Whether it is in the middle of nothing that needs timing.
    pub fn is_strolling(&self) -> bool {
        matches!(self.step.way, None | Some(Way::Walk | Way::Swim)) && self.step.progress != Progress::Waiting
    }

    pub fn is_standing(&self) -> bool {
        self.course == Course::Stand
    }

    pub fn take_trouble(&mut self) -> Option<Trouble> {
        self.trouble.take()
    }

    /// Starts a life.
    pub fn wake(&mut self, turn: &mut Turn) {
        turn.world.server.navigation().forget(turn.id.entity());
        self.stall = (turn.me.origin, turn.time);
    }

    pub fn follow(&mut self, turn: &Turn, course: Course) {
        self.course = course;
        if matches!(course, Course::Stand | Course::Duel(_)) || turn.me.speed == 0 {
            (self.stall, self.rut) = ((turn.me.origin, turn.time), None);
        }
    }

    /// Settles which ways the bot is fit for. That holds until it has landed.
    pub fn choose_ways(&mut self, turn: &Turn, fighting: bool) -> Travel {
        if turn.is_airborne() {
            return self.travel();
        }
        let me = &turn.me;
        let rocket_jumps = turn.world.cvars.bot_rocket_jump.get()
            && turn.character.get(Trait::WEAPON_JUMPER) >= 0.5
            && !(fighting || me.has_powerup(Powerup::QUAD))
            && me.has_weapon(Weapon::ROCKET_LAUNCHER)
            && !(0..3).contains(&me.ammo(Weapon::ROCKET_LAUNCHER))
            && me.health() + me.stat(Stat::ARMOR).min(40) >= 100;
        let grapples = turn.world.cvars.bot_grapple.get()
            && turn.character.get(Trait::GRAPPLER) >= 0.5
            && me.has_weapon(Weapon::GRAPPLING_HOOK);
        let fireproof = turn.is_burning() || me.powerup(Powerup::BATTLE_SUIT) - turn.time > 10_000;
        self.extra_ways = match me.team() {
            Team::Red => Travel::NOT_FOR_BLUE,
            Team::Blue => Travel::NOT_FOR_RED,
            Team::Free | Team::Spectator => Travel::empty(),
        };
        self.extra_ways.set(Travel::ROCKET_JUMP, rocket_jumps);
        self.extra_ways.set(Travel::GRAPPLE, grapples);
        self.extra_ways.set(Travel::LAVA | Travel::SLIME, fireproof);
        self.travel()
    }

    /// What to do in this frame. A plain walk is corrected only when the bot `thinks`.
    pub fn step(&mut self, turn: &mut Turn, thinks: bool) -> Step {
        let teleports = turn.me.flags().contains(EntityFlags::TELEPORT);
        let moved = std::mem::replace(&mut self.teleports, teleports) != teleports;
        if moved {
            self.shuffle = None;
        }
        if thinks || moved || !self.is_strolling() {
            self.watch_progress(turn);
            self.step = self.next_step(turn, thinks);
        } else if turn.is_airborne() {
            // Or it would jump again as it lands, and might never think with its feet on the ground.
            self.step.stride.jump = false;
        }
        self.step
    }

    fn time_in_rut(&self, time: i32) -> i32 {
        self.rut.filter(|_| self.hindered).map_or(0, |(_, since)| time - since)
    }

    fn watch_progress(&mut self, turn: &mut Turn) {
        let here = (turn.me.origin, turn.time);
        if self.rut.is_none_or(|(spot, _)| spot.distance(here.0) > RUT_RADIUS) {
            (self.rut, self.stalls, self.hindered) = (Some(here), 0, false);
        }
        self.hindered |= self.stalls > 2
            || self.failures > 0
            || matches!(self.course, Course::Wander | Course::Scramble(_));
        let patience = if matches!(self.step.progress, Progress::Moving | Progress::Arrived) {
            STALL
        } else {
            LIFT_WAIT
        };
        // Hopping on the spot is no progress.
        if ((here.0 - self.stall.0) * Vec3::new(1.0, 1.0, 0.5)).length() > STALL_RADIUS {
            self.stall = here;
        } else if turn.time - self.stall.1 > patience {
            self.stall = here;
            self.stalls = self.stalls.wrapping_add(1);
            if self.stalls.is_multiple_of(2) || patience == LIFT_WAIT {
                self.trouble = self.trouble.or(Some(Trouble::NoWay));
            }
            self.shuffle = Some((any_heading(turn), turn.time + SHUFFLE));
        }
    }

    fn next_step(&mut self, turn: &mut Turn, thinks: bool) -> Step {
        let origin = turn.me.origin;
        self.shuffle.take_if(|&mut (_, until)| turn.time >= until);
        if !turn.is_airborne() {
            let dodges = thinks && self.is_strolling() && !turn.is_afloat();
            let dodge = dodges.then(|| footwork::dodge(turn)).flatten();
            if let Some(step) = dodge.and_then(|heading| self.try_stride(turn, run(heading))) {
                return step;
            }
            if let Some((heading, _)) = self.shuffle {
                return self.grope(turn, heading);
            }
        }
        match self.course {
            Course::Travel(goal) if turn.scene.navigable && turn.me.has_powerup(Powerup::FLIGHT) => {
                self.fly(turn, goal)
            }
            Course::Travel(goal) if turn.scene.navigable => self.travel_to(turn, goal),
            // Steering would spoil the flight from a jump pad.
            _ if turn.is_airborne() && turn.me.velocity.z.abs() > 300.0 => Step::default(),
            Course::Scramble(point) => {
                let way = point - origin;
                let heading = if turn.is_afloat() { way.normalize_or_zero() } else { level(way) };
                let jump = turn.is_burning() || way.z > 32.0;
                Step {
                    view: Some(angles::from_vector(level(way))),
                    ..stepping(Stride { jump, ..run(heading) })
                }
            }
            Course::Travel(_) | Course::Wander if turn.is_airborne() => {
                stepping(run(self.step.stride.heading))
            }
            _ if turn.is_airborne() => Step::default(),
            Course::Travel(goal) => self.grope(turn, level(goal.center() - origin)),
            Course::Wander => {
                let onward = level(self.step.stride.heading);
                let keeps_on = onward != Vec3::ZERO && !turn.random().chance(0.03);
                let heading = if keeps_on { onward } else { any_heading(turn) };
                self.grope(turn, heading)
            }
            Course::Duel(foe) => {
                let mut options = self.footwork.options(turn, foe).into_iter();
                let step = options.find_map(|stride| self.try_stride(turn, stride));
                step.inspect(|step| self.footwork.took(turn, foe, step.stride.heading)).unwrap_or_default()
            }
            Course::Rise => stepping(run(Vec3::Z)),
            Course::Stand => stepping(Stride { jump: turn.is_afloat(), ..Stride::default() }),
        }
    }

    fn travel_to(&mut self, turn: &mut Turn, goal: Bounds) -> Step {
        let (walker, hazards) = (self.walker(turn), footwork::hazards(turn, turn.time >= self.bold_until));
        let step = turn.world.server.navigation().step_towards(&walker, goal, turn.travel, &hazards);
        if step.progress == Progress::HeldBack && turn.time - self.stall.1 > STALL {
            self.bold_until = turn.time + BOLDNESS;
        }
        if step.progress.has_failed() && !turn.is_airborne() {
            // It may only be off the routes by a step, or have tried every way on too often.
            turn.world.server.navigation().forget(walker.entity);
            self.failures += 1;
            if self.failures > 4 {
                (self.failures, self.trouble) = (0, Some(Trouble::NoWay));
            }
            let onward = level(self.step.stride.heading);
            let heading = if onward == Vec3::ZERO { any_heading(turn) } else { onward };
            return self.grope(turn, heading);
        }
        self.failures = 0;
        let launcher_ready = turn.me.weapon() == Weapon::ROCKET_LAUNCHER && turn.me.weapon_time <= 0;
        if step.attack && step.way == Some(Way::RocketJump) && !launcher_ready {
            turn.world.server.navigation().forget(walker.entity);
            return Step { stride: Stride::default(), attack: false, ..step };
        }

        let waits_in_vain = step.progress == Progress::Waiting && turn.time - self.stall.1 > STALL;
        let obstacle = step.obstacle.or_else(|| waits_in_vain.then(|| awaited(turn, goal)).flatten());
        if let Some(door) = obstacle.and_then(|it| switches::needs_a_switch(turn.world.entities, it)) {
            self.trouble = Some(Trouble::Barred(door));
        } else if let Some(other) = step.obstacle.filter(|&other| turn.world.entities[other].bleeds())
            && turn.me.ground().is_some()
        {
            // Each keeps to the side that it is on already, so two who meet get past each other.
            let (heading, offset) =
                (level(step.stride.heading), turn.me.origin - turn.world.entities[other].origin);
            let angle = 1.2_f32.copysign(Vec3::Z.cross(heading).dot(offset));
            let mut around = [angle, -angle].into_iter().map(|angle| run(turned(heading, angle)));
            return around.find_map(|stride| self.try_stride(turn, stride)).unwrap_or(step);
        }
        step
    }

    /// With the power of flight, heads for the farthest point of the route that nothing hides.
    fn fly(&mut self, turn: &mut Turn, goal: Bounds) -> Step {
        let origin = turn.me.origin;
        let legs = turn.world.server.navigation().route(origin, goal, turn.travel, 4);
        let mut points = Vec::new();
        for leg in legs.iter().flatten() {
            points.push(leg.start);
            if leg.way == Way::Teleport {
                break;
            }
            points.extend([leg.start.with_z(leg.end.z.max(leg.start.z) + 8.0), leg.end]);
        }
        if points.len() == 3 * legs.map_or(0, |legs| legs.len()) && points.len() < 12 {
            points.push(goal.center() + Vec3::Z * 12.0);
        }
        let open = points.iter().rfind(|&&point| {
            let sweep = Sweep::new(origin, point + Vec3::Z * 4.0, CROUCHING, mask::DEAD_SOLID);
            turn.world.server.trace(&sweep, None).fraction == 1.0
        });
        let point = open.or(points.first()).map_or(origin, |&point| point + Vec3::Z * 4.0);
        stepping(run((point - origin).normalize_or_zero()))
    }

    /// The step that `stride` makes, if that is safe.
    fn try_stride(&self, turn: &mut Turn, stride: Stride) -> Option<Step> {
        if !turn.scene.navigable {
            let safe = footing::feel(turn.world, &turn.me, stride.heading);
            return safe.map(|safe| stepping(Stride { crouch: stride.crouch, ..safe }));
        }
        let walker = self.walker(turn);
        let step = turn.world.server.navigation().step_along(&walker, stride);
        (!step.progress.has_failed()).then_some(Step { way: None, ..step })
    }

    /// Feels for the safe way that is nearest to `wish`. At its wits' end, a bot leaps that way regardless.
    fn grope(&self, turn: &mut Turn, wish: Vec3) -> Step {
        if turn.is_afloat() {
            // Swimming against a low bank leaps out.
            let stride = Stride { jump: true, ..run(wish) };
            return Step { view: Some(angles::from_vector(wish)), ..stepping(stride) };
        }
        if self.time_in_rut(turn.time) > RECKLESS_AFTER {
            let jump = footing::feel(turn.world, &turn.me, wish).is_none_or(|stride| stride.jump);
            return stepping(Stride { jump, ..run(wish) });
        }
        stepping(footing::pick_way(turn.world, &turn.me, wish))
    }

    fn walker(&self, turn: &Turn) -> Walker {
        let (me, flags) = (&turn.me, turn.me.move_flags());
        let mut stance = Stance::empty();
        stance.set(Stance::ON_GROUND, me.ground().is_some());
        stance.set(Stance::CROUCHED, flags.contains(MoveFlags::DUCKED));
        stance.set(Stance::WATER_JUMPING, flags.contains(MoveFlags::TIME_WATER_JUMP));
        stance.set(Stance::TELEPORTED, flags.contains(MoveFlags::TIME_KNOCKBACK));
        stance.set(Stance::GRAPPLED, flags.contains(MoveFlags::GRAPPLE_PULL));
        Walker {
            entity: turn.id.entity(),
            origin: me.origin,
            velocity: me.velocity,
            view: me.view_angles,
            stance,
            gravity: me.gravity as f32,
            speed: me.speed as f32,
            time: turn.time,
            interval: if self.is_strolling() { turn.think_time() } else { turn.frame_time() } as u16,
        }
    }
}

/// The lift or platform that a bot on its way to `goal` is waiting for.
fn awaited(turn: &mut Turn, goal: Bounds) -> Option<EntityId> {
    let legs = turn.world.server.navigation().route(turn.me.origin, goal, turn.travel, 2)?;
    let model = legs.iter().find_map(|leg| leg.mover)?;
    turn.world.entities.iter().find(|(_, entity)| entity.brushes == Some(model)).map(|(id, _)| id)
}

fn run(heading: Vec3) -> Stride {
    Stride { heading, ..Stride::default() }
}

fn stepping(stride: Stride) -> Step {
    Step { stride, ..Step::default() }
}

fn any_heading(turn: &mut Turn) -> Vec3 {
    turned(Vec3::X, turn.random().unit() * std::f32::consts::TAU)
}
