//! A player with the real movement code, driven by a walker as a game would drive it.

use glam::Vec3;
use harena_collision::{Bounds, Contents, ENTITY_NONE, SurfaceFlags, Sweep};
use harena_navigation::{AreaId, Travel};
use harena_sdk::{self as sdk, EntityId, PlayerState, UserCommand};
use harena_shared::movement::{self, Movement, Settings, WaterLevel};
use harena_shared::prelude::*;
use harena_shared::{Items, MoveFlags, Stat, Weapons, angles};

use super::level::{Effect, Level};
use crate::moves::terrain::{WALLS, bounds, span};
use crate::moves::{Actions, Destination, Input, Live, Pose, Progress, Scene, Surroundings, Tool, Walker};

/// The milliseconds of a server's frame.
const FRAME: i32 = 50;
/// The most degrees that the view turns in a frame.
const TURN: f32 = 18.0;
/// The milliseconds that it takes to change weapons.
const DRAW_TIME: i32 = 450;

/// How a journey ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Arrived,
    Died,
    Lost,
}

pub struct Runner<'a> {
    pub level: &'a mut Level,
    pub walker: Walker,
    pub player: PlayerState,
    pub input: Input,
    /// The milliseconds between thinks.
    pub think: i32,
    pub travel: Travel,
    /// Whether input is turned into commands as in Quake III 1.32, which is slower at an angle to the view.
    pub old_commands: bool,
    pub is_dead: bool,
    /// The largest share of its ration of traces that a think has used.
    pub most_spent: f32,
    /// What each think reported.
    pub history: Vec<(Vec3, Progress)>,
    gaze: Vec3,
    /// What it holds, and from when that can be fired.
    tool: (Option<Tool>, i32),
    /// Where a thrown hook will hold, and when.
    hook: Option<(Vec3, i32)>,
    rules: (Weapons, Items),
}

struct Solid<'a>(&'a Live<'a, Vec<Option<harena_collision::Body>>>);

impl movement::World for Solid<'_> {
    fn cast(&mut self, sweep: sdk::Sweep, _: EntityId) -> sdk::Trace {
        let (bounds, mask) = (Bounds::new(sweep.bounds.min, sweep.bounds.max), WALLS | Contents::BODY);
        let (trace, entity) =
            self.0.trace(&Sweep { bounds, ..Sweep::ray(sweep.start, sweep.end, mask) }, Some(0));
        sdk::Trace {
            all_solid: trace.all_solid,
            start_solid: trace.start_solid,
            fraction: trace.fraction,
            end: trace.end,
            normal: trace.normal,
            surface: sdk::SurfaceFlags::from_bits_retain(trace.surface.bits()),
            entity: (entity != ENTITY_NONE).then_some(EntityId(entity)),
            ..sdk::Trace::default()
        }
    }

    fn contents_at(&mut self, point: Vec3, _: EntityId) -> sdk::Contents {
        sdk::Contents::from_bits_retain(self.0.contents_at(point).bits())
    }
}

impl<'a> Runner<'a> {
    pub fn new(level: &'a mut Level, origin: Vec3, think: i32) -> Self {
        let mut player = PlayerState {
            origin,
            gravity: level.physics.gravity as i32,
            speed: level.physics.run_speed as i32,
            command_time: level.time,
            ground_entity: ENTITY_NONE.into(),
            ..PlayerState::default()
        };
        player.set_stat(Stat::HEALTH, 100);
        player.set_move_flags(MoveFlags::DUCKED, true);
        Self {
            level,
            walker: Walker::default(),
            player,
            input: Input::default(),
            think,
            travel: Travel::DEFAULT,
            old_commands: false,
            is_dead: false,
            most_spent: 0.0,
            history: Vec::new(),
            gaze: Vec3::ZERO,
            tool: (None, 0),
            hook: None,
            rules: Default::default(),
        }
    }

    pub fn area(&self) -> Option<AreaId> {
        self.level.navigation().area_near(self.player.origin)
    }

    /// Heads for `goal` for at most `seconds`.
    pub fn go_to(&mut self, goal: Destination, seconds: f32) -> Ending {
        self.go_until(goal, seconds, |runner| {
            let offset = goal.origin - runner.player.origin;
            span(Vec3::ZERO, offset) < 24.0 && offset.z.abs() < 40.0
        })
    }

    pub fn go_until(&mut self, goal: Destination, seconds: f32, is_there: impl Fn(&Self) -> bool) -> Ending {
        for _ in 0..(seconds * 1000.0) as i32 / self.think {
            let (travel, eye) = (self.travel, self.player.origin);
            let (progress, ahead) = self.think(|walker, around, input| {
                let progress = walker.head_for(around, goal, travel, input);
                (progress, walker.look_ahead(around, goal, travel, 300.0))
            });
            let onward = ahead.map_or(progress.direction, |point| point - eye);
            self.gaze = progress.look.map_or_else(|| angles::from_vector(onward), |look| look.angles);
            if progress.tool != self.tool.0 {
                self.tool = (progress.tool, self.level.time + DRAW_TIME);
            }
            self.history.push((eye, progress));
            for _ in 0..self.think / FRAME {
                self.run_frame();
                if self.is_dead || is_there(self) {
                    return if self.is_dead { Ending::Died } else { Ending::Arrived };
                }
            }
        }
        Ending::Lost
    }

    /// Lets `decide` fill in the next input.
    pub fn think<T>(&mut self, decide: impl FnOnce(&mut Walker, &Surroundings, &mut Input) -> T) -> T {
        let has = |flags| self.player.move_flags().contains(flags);
        self.walker.set_pose(Pose {
            entity: Some(0),
            origin: self.player.origin,
            velocity: self.player.velocity,
            view: self.player.view_angles,
            eye_offset: Vec3::Z * self.player.view_height as f32,
            think: self.think as f32 / 1000.0,
            crouched: has(MoveFlags::DUCKED),
            on_ground: self.player.ground().is_some(),
            water_jumping: has(MoveFlags::TIME_WATER_JUMP),
            pushed: has(MoveFlags::TIME_KNOCKBACK),
            grappled: has(MoveFlags::GRAPPLE_PULL),
            walking: false,
        });
        self.input.reset();
        let level = &*self.level;
        let (scene, now) = (&level.scene(), level.time as f32 / 1000.0);
        let around = Surroundings {
            scene,
            navigation: level.navigation(),
            routes: &level.routes,
            physics: level.physics,
            now,
        };
        let decision = decide(&mut self.walker, &around, &mut self.input);
        self.most_spent = self.most_spent.max(scene.share_spent());
        decision
    }

    /// Carries the input out until the next think.
    pub fn run(&mut self) {
        (0..self.think / FRAME).for_each(|_| self.run_frame());
    }

    fn run_frame(&mut self) {
        let body = |player: &PlayerState| {
            bounds(player.move_flags().contains(MoveFlags::DUCKED)).moved(player.origin)
        };
        self.player.origin += self.level.advance(FRAME, body(&self.player), self.player.ground_entity);
        let command = self.command();
        let (scene, (weapons, items)) = (self.level.scene(), &self.rules);
        let settings = Settings { float_velocity: true, ..Settings::default() };
        let rules = Movement { weapons, items, settings, mask: sdk::Contents::SOLID, melee_hit: false };
        let ladder = self.climbing_speed(&command);
        let outcome = rules.run(&mut self.player, command, &mut Solid(&scene));
        self.player.velocity.z = ladder.unwrap_or(self.player.velocity.z);

        let burns = outcome.water_type.intersects(sdk::Contents::LAVA | sdk::Contents::SLIME);
        self.is_dead |= outcome.water_level != WaterLevel::Dry && burns || self.player.velocity.z < -3000.0;
        for effect in self.level.effects(body(&self.player)).collect::<Vec<_>>() {
            match effect {
                Effect::Kill => self.is_dead = true,
                Effect::Push(velocity) => self.player.velocity = velocity,
                Effect::Teleport { origin, yaw } => {
                    (self.player.origin, self.player.velocity) = (origin, Vec3::ZERO);
                    self.player.view_angles = Vec3::Y * yaw;
                    self.knock(angles::forward(Vec3::Y * yaw) * 400.0, 160);
                }
            }
        }
        self.fire();
    }

    /// Pushes the player, who then slides for some `milliseconds`.
    pub fn knock(&mut self, push: Vec3, milliseconds: i32) {
        self.player.velocity += push;
        self.player.move_time = milliseconds;
        self.player.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
    }

    /// Ladders as the mods that have them do it.
    fn climbing_speed(&self, command: &UserCommand) -> Option<f32> {
        let (origin, forward) = (self.player.origin, angles::forward(self.player.view_angles));
        let reach = Sweep::ray(origin, origin + forward.with_z(0.0).normalize_or_zero() * 2.0, WALLS);
        let (rungs, _) = self.level.scene().trace(&Sweep { bounds: bounds(false), ..reach }, Some(0));
        (rungs.surface.contains(SurfaceFlags::LADDER) && command.forward > 0).then_some(forward.z * 200.0)
    }

    fn fire(&mut self) {
        let (now, origin) = (self.level.time, self.player.origin);
        let attacks = self.input.actions.contains(Actions::ATTACK);
        self.hook = self.hook.filter(|_| attacks);
        self.player.set_move_flags(MoveFlags::GRAPPLE_PULL, self.hook.is_some_and(|(_, time)| now >= time));
        let (Some(tool), true) = (self.tool.0, attacks && now >= self.tool.1 && self.hook.is_none()) else {
            return;
        };

        let eye = origin + Vec3::Z * self.player.view_height as f32;
        let shot = Sweep::ray(eye, eye + angles::forward(self.player.view_angles) * 8192.0, Contents::SOLID);
        let hit = self.level.scene().trace(&shot, Some(0)).0.end;
        if tool == Tool::Grapple {
            self.player.grapple_point = hit;
            self.hook = Some((hit, now + (eye.distance(hit) / 0.8) as i32));
        } else {
            let body = bounds(false).moved(origin);
            let damage = (100.0 * (1.0 - hit.distance(hit.clamp(body.min, body.max)) / 120.0)).max(0.0);
            self.knock((origin + Vec3::Z * 24.0 - hit).normalize() * damage * 5.0, 200);
            self.tool.1 = now + 800;
        }
    }

    fn command(&self) -> UserCommand {
        let Input { direction, speed, actions, .. } = self.input;
        let turn = |axis: usize| {
            angles::difference(self.gaze[axis], self.player.view_angles[axis]).clamp(-TURN, TURN)
        };
        let view = self.player.view_angles + Vec3::new(turn(0), turn(1), 0.0);
        let basis = angles::basis(if direction.z == 0.0 { view.with_x(0.0) } else { view });
        let keys = [basis.forward, basis.right].map(|axis| axis.dot(direction));
        let strongest = if self.old_commands { 1.0 } else { keys[0].abs().max(keys[1].abs()).max(1e-6) };
        let [forward, right] = keys.map(|key| (key / strongest * speed * 127.0 / Input::FULL_SPEED) as i8);
        UserCommand {
            server_time: self.level.time,
            angles: std::array::from_fn(|axis| angles::to_short(view[axis]) - self.player.delta_angles[axis]),
            forward: if actions.contains(Actions::MOVE_FORWARD) { 127 } else { forward },
            right,
            up: if actions.contains(Actions::CROUCH) {
                -127
            } else {
                127 * i8::from(actions.contains(Actions::JUMP))
            },
            ..UserCommand::default()
        }
    }
}
