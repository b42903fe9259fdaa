//! A model of a moving player, close enough to the real one to plan with.

use glam::Vec3;
use harena_collision::{ENTITY_NONE, Trace};

use super::terrain::{Ground, Terrain, bounds, flat};

/// How far under the soles ground still counts.
pub const GROUND_REACH: f32 = 0.25;
/// The speed away from the ground at which it lets go.
const LIFT_OFF_SPEED: f32 = 10.0;
/// Velocity is turned a little away from a surface, so that the next sweep does not catch on it.
const OVERCLIP: f32 = 1.001;
const MAX_BUMPS: usize = 4;

/// What a body tries to do.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stride {
    /// The velocity that it wishes for.
    pub wish: Vec3,
    pub jump: bool,
    pub crouch: bool,
}

impl Stride {
    pub fn at(wish: Vec3) -> Self {
        Self { wish, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Figure {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub ground: Option<Ground>,
    pub crouched: bool,
    /// It does not find this out by itself, as most plans end at the water's edge.
    pub swimming: bool,
    /// For how many more seconds a push keeps its feet from gripping.
    pub skid: f32,
}

/// The last thing that a figure ran into during a frame.
#[derive(Debug, Clone, Copy)]
pub struct Bump {
    pub trace: Trace,
    pub entity: u16,
    /// The speed at which it came down on ground.
    pub impact: f32,
}

impl Bump {
    pub fn none(at: Vec3) -> Self {
        Self { trace: Trace::clear(at), entity: ENTITY_NONE, impact: 0.0 }
    }

    /// Whether a player would lose health by it.
    pub fn is_painful(&self) -> bool {
        self.impact > 632.0
    }
}

impl Figure {
    pub fn speed(&self) -> f32 {
        flat(self.velocity).length()
    }

    /// Looks for ground within `reach` of the soles.
    pub fn find_ground(&mut self, terrain: &Terrain, reach: f32) {
        let holds =
            |ground: &Ground| self.velocity.z <= 0.0 || self.velocity.dot(ground.normal) <= LIFT_OFF_SPEED;
        self.ground = terrain.ground_below(self.origin, reach).map(|(_, ground)| ground).filter(holds);
    }

    /// Moves for one frame of `seconds`.
    pub fn advance(&mut self, terrain: &Terrain, stride: Stride, seconds: f32) -> Option<Bump> {
        self.crouched = stride.crouch
            || self.crouched && terrain.sweep(self.origin, self.origin, bounds(false)).0.all_solid;
        let fall = self.steer(terrain, stride, seconds);
        self.skid -= seconds;

        let start = *self;
        let mut bump = self.slide(terrain, fall, seconds);
        if bump.is_some_and(|bump| !terrain.is_walkable(&bump.trace))
            && (start.ground.is_some() || self.velocity.z <= 0.0)
            && let Some(climbed) = start.climb(terrain, fall, seconds)
        {
            *self = climbed;
        }
        if self.ground.is_some() || bump.is_some() {
            self.find_ground(terrain, GROUND_REACH);
        }
        if let (Some(bump), None, Some(_)) = (&mut bump, start.ground, self.ground) {
            bump.impact = (fall / 2.0 - start.velocity.z).max(0.0);
        }
        bump
    }

    /// Applies friction and the stride, and returns the speed that gravity takes in this frame.
    fn steer(&mut self, terrain: &Terrain, stride: Stride, seconds: f32) -> f32 {
        let physics = terrain.physics;
        if self.swimming {
            self.velocity *= (1.0 - physics.water_friction * seconds).max(0.0);
            self.accelerate(stride.wish, physics.swim_speed, physics.water_acceleration * seconds);
            return 0.0;
        }
        let mut wish = flat(stride.wish);
        if stride.jump && self.ground.is_some() && physics.jump_speed > 0.0 {
            (self.velocity.z, self.ground) = (physics.jump_speed, None);
        }
        let Some(ground) = self.ground else {
            if stride.jump {
                // The held key takes its share of the input.
                wish *= physics.run_speed / physics.run_speed.hypot(wish.length());
            }
            self.accelerate(wish, physics.run_speed, physics.air_acceleration * seconds);
            return physics.gravity * seconds;
        };

        let grips = !ground.slick && self.skid <= 0.0;
        if grips {
            let speed = self.speed().max(1.0);
            let loss = speed.max(physics.stop_speed) * physics.friction * seconds;
            self.velocity *= (speed - loss).max(0.0) / speed;
        }
        let along_ground =
            |vector: Vec3| vector.reject_from_normalized(ground.normal).normalize_or_zero() * vector.length();
        let limit = if self.crouched { physics.crouch_speed } else { physics.run_speed };
        let rate = if grips { physics.ground_acceleration } else { physics.air_acceleration };
        self.accelerate(along_ground(wish), limit, rate * seconds);
        self.velocity = along_ground(self.velocity);
        0.0
    }

    fn accelerate(&mut self, wish: Vec3, limit: f32, share: f32) {
        let (direction, speed) = (wish.normalize_or_zero(), wish.length().min(limit));
        let shortfall = (speed - self.velocity.dot(direction)).max(0.0);
        self.velocity += direction * shortfall.min(speed * share);
    }

    fn slide(&mut self, terrain: &Terrain, fall: f32, mut seconds: f32) -> Option<Bump> {
        let mut travel = self.velocity - Vec3::Z * (fall / 2.0);
        self.velocity.z -= fall;
        let mut earlier = self.ground.map(|ground| ground.normal);
        let mut bump = None;
        for _ in 0..MAX_BUMPS {
            let end = self.origin + travel * seconds;
            let (trace, entity) = terrain.sweep(self.origin, end, bounds(self.crouched));
            self.origin = trace.end;
            if trace.fraction == 1.0 {
                break;
            }
            bump = Some(Bump { trace, entity, impact: 0.0 });
            if trace.all_solid {
                self.velocity = Vec3::ZERO;
                break;
            }
            seconds *= 1.0 - trace.fraction;
            [travel, self.velocity] = [travel, self.velocity].map(|it| deflect(it, trace.normal, earlier));
            earlier = Some(trace.normal);
        }
        bump
    }

    /// The same frame from a stair's height.
    fn climb(mut self, terrain: &Terrain, fall: f32, seconds: f32) -> Option<Self> {
        let (start, bounds) = (self.origin, bounds(self.crouched));
        let (raised, _) = terrain.sweep(start, start + Vec3::Z * terrain.physics.step_height, bounds);
        if raised.all_solid {
            return None;
        }
        self.origin = raised.end;
        self.slide(terrain, fall, seconds);
        let (lowered, _) = terrain.sweep(self.origin, self.origin + start - raised.end, bounds);
        (self.origin, self.velocity) = (lowered.end, deflect(self.velocity, lowered.normal, None));
        Some(self)
    }
}

/// Turns `velocity` along a surface, or along the crease where it meets an `earlier` one.
fn deflect(velocity: Vec3, normal: Vec3, earlier: Option<Vec3>) -> Vec3 {
    let along = velocity - normal * (velocity.dot(normal).min(0.0) * OVERCLIP);
    match earlier {
        Some(earlier) if along.dot(earlier) < -0.1 && earlier.dot(normal) < 0.99 => {
            let crease = earlier.cross(normal).normalize_or_zero();
            crease * crease.dot(velocity)
        }
        _ => along,
    }
}
