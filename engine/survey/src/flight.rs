//! Follows a player through the air, to see where a fall, a jump or a push ends.

use glam::{Vec2, Vec3};

use crate::features::Effect;
use crate::grid::{self, Footing, Grid};
use crate::regions::{RegionId, Regions};
use crate::site::{LEAST_LEVEL, STANDING, Site};

pub(crate) const RUN_SPEED: f32 = 320.0;
pub(crate) const JUMP_SPEED: f32 = 270.0;
/// How fast a flight is taken to be steered. A player manages 320, but a bot is never so prompt.
pub(crate) const STEERING: f32 = 240.0;

const TICK: f32 = 0.05;
const MAX_TICKS: u16 = 200;

/// Everything that is known once the regions are.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub site: &'a Site<'a>,
    pub grid: &'a Grid,
    pub regions: &'a Regions,
}

#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Where the player steers to come down.
    pub aim: Option<Vec3>,
    /// The gate that it starts in. If that is a pad, it keeps pushing until it is left.
    pub gate: Option<u16>,
}

#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub region: RegionId,
    pub origin: Vec3,
    pub seconds: f32,
    /// The speed at which it meets the ground; 0 for water or a gate.
    pub impact: f32,
}

impl Flight {
    pub fn new(origin: Vec3, velocity: Vec3) -> Self {
        Self { origin, velocity, aim: None, gate: None }
    }

    /// Where it ends, unless that is somewhere that hurts.
    pub fn fly(mut self, land: Land) -> Option<Landing> {
        let Land { site, grid, regions } = land;
        for tick in 1..=MAX_TICKS {
            let before = self.origin;
            self.steer(site.features.gravity);
            let impact = self.advance(site)?;
            let Self { origin, .. } = self;
            let arrive =
                |region, origin, impact| Landing { region, origin, seconds: f32::from(tick) * TICK, impact };

            if site.among(&site.features.hazards).any(|it| site.meets(&it.volume, before, origin, STANDING)) {
                return None;
            }
            let mut gates = (0..).zip(site.among(&site.features.gates));
            match gates.find(|(_, gate)| site.meets(&gate.volume, origin, origin, STANDING)) {
                Some((number, gate)) if self.gate == Some(number) => {
                    if let Effect::Push(velocity) = gate.effect {
                        self.velocity = velocity;
                        continue;
                    }
                }
                Some((number, _)) => return Some(arrive(number.into(), origin, 0.0)),
                None => self.gate = None,
            }
            let pool = grid.below(grid::cell_of(origin), origin.z + 1.0).filter(|&id| {
                grid[id].terrain.footing == Footing::Deep && origin.z < grid[id].surface.min(grid[id].top)
            });
            let (id, origin, impact) = match (pool, impact) {
                (Some(id), _) => (id, grid[id].at(grid[id].swimming_top().min(origin.z)), 0.0),
                (None, Some(impact)) => grid.underfoot(origin).map(|id| (id, grid[id].origin(), impact))?,
                (None, None) if self.has_missed() => return None,
                (None, None) => continue,
            };
            return regions.of(id).filter(|_| !grid[id].terrain.hurts()).map(|it| arrive(it, origin, impact));
        }
        None
    }

    fn has_missed(&self) -> bool {
        self.velocity.z < 0.0 && self.aim.is_some_and(|aim| self.origin.z < aim.z - 64.0)
    }

    fn steer(&mut self, gravity: f32) {
        let Some(aim) = self.aim else { return };
        let seconds = airtime(self.velocity.z, aim.z - self.origin.z, gravity).unwrap_or(0.0);
        let miss = (aim - self.origin - self.velocity * seconds).truncate();
        let wish = miss.normalize_or(Vec2::ZERO);
        let room = (RUN_SPEED - self.velocity.truncate().dot(wish)).max(0.0);
        self.velocity += (wish * room.min(STEERING * TICK * (miss.length() / 16.0).min(1.0))).extend(0.0);
    }

    /// Moves on by a tick, sliding along walls. Fails inside one; gives the impact if it meets the ground.
    fn advance(&mut self, site: &Site) -> Option<Option<f32>> {
        let half_pull = Vec3::Z * site.features.gravity * TICK / 2.0;
        self.velocity -= half_pull;
        let mut left = TICK;
        for _ in 0..3 {
            let trace = site.trace(self.origin, self.origin + self.velocity * left, STANDING);
            if trace.start_solid {
                return None;
            }
            self.origin = trace.end;
            if trace.normal.z >= LEAST_LEVEL && self.velocity.z <= 0.0 {
                return Some(Some(-self.velocity.z));
            } else if trace.fraction == 1.0 {
                break;
            } else if let Some(ledge) = self.step_up(site) {
                self.origin = ledge;
                return Some(Some(0.0));
            }
            self.velocity -= trace.normal * (self.velocity.dot(trace.normal) * 1.001);
            left *= 1.0 - trace.fraction;
        }
        self.velocity -= half_pull;
        Some(None)
    }

    /// Where a falling player who has met a wall gets onto its top, if that is within a step.
    fn step_up(&self, site: &Site) -> Option<Vec3> {
        let ahead = self.origin.truncate() + self.velocity.truncate().try_normalize()? * 2.0;
        (self.velocity.z <= 0.0)
            .then(|| site.stride(self.origin, ahead, STANDING))?
            .filter(|it| it.z > self.origin.z)
    }
}

pub(crate) fn jump_height(gravity: f32) -> f32 {
    JUMP_SPEED * JUMP_SPEED / (2.0 * gravity)
}

/// The seconds until whatever rises at `speed` comes down at `height` above where it is, if it does.
pub(crate) fn airtime(speed: f32, height: f32, gravity: f32) -> Option<f32> {
    let square = speed * speed - 2.0 * gravity * height;
    (square >= 0.0).then(|| (speed + square.sqrt()) / gravity).filter(|&seconds| seconds > 0.0)
}
