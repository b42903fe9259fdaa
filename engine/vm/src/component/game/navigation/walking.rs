//! A walker's steps and forecasts.

use glam::Vec3;
use harena_botlib::moves::{
    self, Actions, Destination, Failure, Gait, Input, MAX_SPOTS, Physics, Pose, Progress, Rehearsal, Scene,
    Spot, Surroundings, Tool, Walker,
};
use harena_collision::{Bounds, Contents, Sweep};
use harena_navigation::{Presence, Travel};
use harena_protocol::ENTITY_WORLD;

use super::{Approach, Land, terms, wit};
use crate::component::at_most;
use crate::component::geometry::{finite, finite_number};
use crate::host::{self, Checked};

/// How far along its route a walker looks.
const LOOK_AHEAD: f32 = 300.0;
/// What is nearer than this, in the direction wished for, is in the way.
const ARMS_LENGTH: f32 = 8.0;
/// In milliseconds: the longest forecast, and the longest frame of one.
const MAX_FORECAST: u32 = 5000;
const FORECAST_FRAME: u32 = 50;
/// Walkers count in seconds, which hold milliseconds only up to here. They take a turn of the clock in their stride.
const CLOCK_PERIOD: i32 = 1 << 24;
/// No gravity or speed is taken to be greater.
const MAX_FORCE: f32 = 1e5;

/// A walker whose numbers have been checked.
pub struct Stepper {
    entity: u16,
    pose: Pose,
    physics: Physics,
    now: f32,
}

impl Stepper {
    pub fn new(walker: wit::Walker) -> Checked<Self> {
        let (entity, is) = (host::entity(walker.entity)?, |stance| walker.stance.contains(stance));
        let pose = Pose {
            entity: Some(entity),
            origin: finite(walker.origin)?,
            velocity: finite(walker.velocity)?,
            view: finite(walker.view)?,
            eye_offset: Vec3::Z * if is(wit::Stance::CROUCHED) { 12.0 } else { 26.0 },
            think: f32::from(walker.interval) / 1000.0,
            crouched: is(wit::Stance::CROUCHED),
            on_ground: is(wit::Stance::ON_GROUND),
            water_jumping: is(wit::Stance::WATER_JUMPING),
            pushed: is(wit::Stance::TELEPORTED),
            grappled: is(wit::Stance::GRAPPLED),
            walking: false,
        };
        let (player, speed) = (Physics::default(), finite_number(walker.speed)?.clamp(1.0, MAX_FORCE));
        let physics = Physics {
            gravity: finite_number(walker.gravity)?.clamp(0.0, MAX_FORCE),
            run_speed: speed,
            crouch_speed: speed * player.crouch_speed / player.run_speed,
            swim_speed: speed * player.swim_speed / player.run_speed,
            ..player
        };
        Ok(Self { entity, pose, physics, now: walker.time.rem_euclid(CLOCK_PERIOD) as f32 / 1000.0 })
    }

    pub fn towards(
        &self,
        land: Land,
        place: Bounds,
        goal: Approach,
        travel: Travel,
        spots: Vec<Spot>,
    ) -> wit::Step {
        let body = self.bounds().moved(self.pose.origin);
        let is_there = body.touches(&place) || body.touches(&Bounds::new(goal.origin, goal.origin));
        let destination = Destination { origin: goal.origin, area: Some(goal.area) };
        self.take(land, |walker, around, input| {
            walker.clear_spots();
            spots.into_iter().for_each(|spot| walker.avoid(spot));
            let progress = walker.head_for(around, destination, travel, input);
            wit::Step {
                progress: if is_there { wit::Progress::Arrived } else { verdict(&progress) },
                stride: stride(input),
                way: way(&progress),
                attack: input.actions.contains(Actions::ATTACK),
                view: progress
                    .look
                    .map(|look| look.angles)
                    .filter(|angles| angles.is_finite())
                    .map(Into::into),
                ahead: walker.look_ahead(around, destination, travel, LOOK_AHEAD).map(Into::into),
                obstacle: progress.obstacle.map(|obstacle| obstacle.entity),
            }
        })
    }

    pub fn along(&self, land: Land, wish: wit::Stride) -> wit::Step {
        let (direction, share) = Vec3::from(wish.heading).normalize_and_length();
        let gait = match wish {
            wit::Stride { jump: true, .. } => Gait::Jump,
            wit::Stride { crouch: true, .. } => Gait::Crouch,
            _ => Gait::Walk,
        };
        self.take(land, |walker, around, input| {
            let is_safe = walker.head_along(around, direction, share * Input::FULL_SPEED, gait, input);
            wit::Step {
                stride: stride(input),
                obstacle: self.obstacle(around.scene, direction * ARMS_LENGTH * share.min(1.0)),
                ..idle(if is_safe { wit::Progress::Moving } else { wit::Progress::Unsafe })
            }
        })
    }

    pub fn predict(
        &self,
        land: &Land,
        stride: wit::Stride,
        time: u32,
        until: wit::Incidents,
    ) -> wit::Forecast {
        let (scene, time, pose) = (land.scene(), time.min(MAX_FORECAST), self.pose);
        let frames = time.div_ceil(FORECAST_FRAME);
        let wish = Vec3::from(stride.heading).clamp_length_max(1.0) * self.physics.run_speed;
        let rise = match stride {
            wit::Stride { jump: true, .. } => Input::FULL_SPEED,
            wit::Stride { crouch: true, .. } => -Input::FULL_SPEED,
            // Out of water, an upward wish would be a jump.
            _ if moves::is_swimming(&scene, pose.origin) => wish.z,
            _ => 0.0,
        };
        let rehearsal = Rehearsal {
            entity: pose.entity,
            origin: pose.origin,
            velocity: pose.velocity,
            crouched: pose.crouched,
            on_ground: pose.on_ground,
            command: wish.with_z(rise),
            command_frames: frames,
            frames,
            frame_time: time as f32 / 1000.0 / frames.max(1) as f32,
            stop: terms::stops(until),
            ..Rehearsal::default()
        };
        let end = moves::predict(&scene, land.chart.navigation(), &self.physics, &rehearsal);
        let begun = end.frames + u32::from(!end.stopped.is_empty());
        wit::Forecast {
            origin: or_if_lost(end.origin, pose.origin),
            velocity: or_if_lost(end.velocity, pose.velocity),
            time: time * begun / frames.max(1),
            incidents: terms::incidents(end.stopped),
        }
    }

    fn take(
        &self,
        land: Land,
        step: impl FnOnce(&mut Walker, &Surroundings, &mut Input) -> wit::Step,
    ) -> wit::Step {
        let (scene, navigation, routes) = (&land.scene(), land.chart.navigation(), &land.chart.router);
        let (walker, input) = land.walkers.entry(self.entity).or_default();
        walker.set_pose(self.pose);
        input.reset();
        step(walker, &Surroundings { scene, navigation, routes, physics: self.physics, now: self.now }, input)
    }

    fn bounds(&self) -> Bounds {
        let presence = if self.pose.crouched { Presence::CROUCH } else { Presence::STAND };
        presence.bounds()
    }

    fn obstacle(&self, scene: &dyn Scene, reach: Vec3) -> Option<u16> {
        let (Pose { origin, entity, .. }, bounds) = (self.pose, self.bounds());
        let ray =
            Sweep::ray(origin, origin + reach, Contents::SOLID | Contents::PLAYER_CLIP | Contents::BODY);
        Some(scene.trace(&Sweep { bounds, ..ray }, entity).1).filter(|&hit| hit < ENTITY_WORLD)
    }
}

/// The step of one who does nothing.
pub fn idle(progress: wit::Progress) -> wit::Step {
    let stride = wit::Stride { heading: Vec3::ZERO.into(), jump: false, crouch: false };
    wit::Step { progress, stride, way: None, attack: false, view: None, ahead: None, obstacle: None }
}

pub fn spots(hazards: &[wit::Hazard]) -> Checked<Vec<Spot>> {
    at_most(MAX_SPOTS, "hazards", hazards.len())?;
    let spot = |it: &wit::Hazard| {
        Ok(Spot { centre: finite(it.origin)?, radius: finite_number(it.radius)?, firm: true })
    };
    hazards.iter().map(spot).collect()
}

fn verdict(progress: &Progress) -> wit::Progress {
    match progress {
        Progress { failure: Some(_), deterred: true, .. } => wit::Progress::HeldBack,
        Progress { failure: Some(Failure::OffTheMap), .. } => wit::Progress::OffTheMap,
        Progress { failure: Some(_), .. } => wit::Progress::NoRoute,
        Progress { waiting: Some(_), .. } => wit::Progress::Waiting,
        _ => wit::Progress::Moving,
    }
}

fn way(progress: &Progress) -> Option<wit::Way> {
    match progress.tool {
        Some(Tool::RocketLauncher) => Some(wit::Way::RocketJump),
        Some(Tool::Bfg) => Some(wit::Way::BfgJump),
        Some(Tool::Grapple) => Some(wit::Way::Grapple),
        None => terms::way(progress.travel?),
    }
}

fn stride(input: &Input) -> wit::Stride {
    wit::Stride {
        heading: or_if_lost(
            input.direction.normalize_or_zero() * input.speed / Input::FULL_SPEED,
            Vec3::ZERO,
        ),
        jump: input.actions.intersects(Actions::JUMP | Actions::DELAYED_JUMP | Actions::MOVE_UP),
        crouch: input.actions.intersects(Actions::CROUCH | Actions::MOVE_DOWN),
    }
}

/// Huge numbers can overflow, and a game that passed the result on would trap for it.
fn or_if_lost(vector: Vec3, fallback: Vec3) -> wit::Vec3 {
    if vector.is_finite() { vector } else { fallback }.into()
}
