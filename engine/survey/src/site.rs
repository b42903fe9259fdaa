//! The map as a player's box meets it, and the account of the work done on it.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec2, Vec3, vec3};
use harena_collision::{Bounds, CollisionMap, Contents, Shape, Sweep, Trace};

use crate::features::{Features, Volume};
use crate::{Progress, SurveyError};

pub(crate) const STANDING: Bounds = Bounds::new(vec3(-15.0, -15.0, -24.0), vec3(15.0, 15.0, 32.0));
pub(crate) const CROUCHING: Bounds = Bounds::new(STANDING.min, vec3(15.0, 15.0, 16.0));
/// The highest step that is walked up, with a little for rounding.
pub(crate) const STEP: f32 = 18.2;
/// A player slides down a face whose normal rises less than this.
pub(crate) const LEAST_LEVEL: f32 = 0.7;

const WALLS: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP).union(Contents::BOT_CLIP);

/// Work is counted in steps, each about as long as a look at a neighbouring column.
const MAX_STEPS: usize = 4_000_000_000;
const STEPS_PER_TRACE: usize = 50;

pub(crate) struct Site<'a> {
    pub map: &'a CollisionMap,
    pub features: &'a Features,
    progress: &'a Progress,
    steps: Cell<usize>,
}

impl<'a> Site<'a> {
    pub fn new(map: &'a CollisionMap, features: &'a Features, progress: &'a Progress) -> Self {
        Self { map, features, progress, steps: Cell::new(0) }
    }

    /// Says that the stage which takes up `percents` has `done` this much of `all`. Fails if it must stop.
    pub fn report(&self, percents: Range<u8>, done: usize, all: usize) -> Result<(), SurveyError> {
        let share = percents.len() * done.min(all) / all.max(1);
        self.progress.percent.fetch_max(percents.start + share as u8, Relaxed);
        self.spend(0)
    }

    /// Counts work. Fails if the survey must stop.
    pub fn spend(&self, steps: usize) -> Result<(), SurveyError> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.progress.cancelled.load(Relaxed) {
            Err(SurveyError::Cancelled)
        } else if self.steps.get() > MAX_STEPS {
            Err(SurveyError::TooLarge { what: "traces' worth of detail", limit: MAX_STEPS / STEPS_PER_TRACE })
        } else {
            Ok(())
        }
    }

    /// Moves a box through walls and fixtures. Once the survey must stop, everything is solid.
    pub fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds) -> Trace {
        let sweep = Sweep { start, end, bounds, mask: WALLS, capsule: false };
        let mut nearest = self.sweep(&sweep, None);
        let swept = bounds.moved(start).union(bounds.moved(end)).grown(1.0);
        for fixture in self.among(&self.features.fixtures).filter(|it| it.bounds.touches(&swept)) {
            let trace = self.sweep(&sweep, Some(fixture));
            let start_solid = nearest.start_solid || trace.start_solid;
            nearest =
                Trace { start_solid, ..if trace.fraction < nearest.fraction { trace } else { nearest } };
        }
        nearest
    }

    /// Whether a box gets all the way.
    pub fn is_clear(&self, start: Vec3, end: Vec3, bounds: Bounds) -> bool {
        let trace = self.trace(start, end, bounds);
        trace.fraction == 1.0 && !trace.start_solid
    }

    /// Whether a box is in `volume` anywhere between `start` and `end`.
    pub fn meets(&self, volume: &Volume, start: Vec3, end: Vec3, bounds: Bounds) -> bool {
        volume.bounds.touches(&bounds.moved(start).union(bounds.moved(end))) && {
            let trace = self
                .sweep(&Sweep { start, end, bounds, mask: Contents::all(), capsule: false }, Some(volume));
            trace.start_solid || trace.fraction < 1.0
        }
    }

    /// The height of the first liquid below `point`, down to `bottom`.
    pub fn surface_below(&self, point: Vec3, bottom: f32, liquids: Contents) -> f32 {
        let trace = self.sweep(&Sweep::ray(point, point.with_z(bottom), liquids), None);
        if trace.start_solid { point.z } else { trace.end.z }
    }

    /// Walks in a straight line, up and down steps, and returns where that ends if it gets to `goal`.
    pub fn stride(&self, start: Vec3, goal: Vec2, bounds: Bounds) -> Option<Vec3> {
        let mut here = start;
        for _ in 0..12 {
            let raised = self.trace(here, here + Vec3::Z * STEP, bounds);
            let pace = (goal - here.truncate()).clamp_length_max(16.0);
            let ahead = self.trace(raised.end, raised.end + pace.extend(0.0), bounds);
            if raised.start_solid || ahead.fraction * pace.length() < 0.5 {
                return None;
            }
            let lowered = self.trace(ahead.end, ahead.end.with_z(here.z - STEP), bounds);
            if lowered.normal.z < LEAST_LEVEL {
                return None;
            }
            here = lowered.end;
            if here.truncate().distance(goal) < 0.6 {
                return Some(here);
            }
        }
        None
    }

    /// Goes through a list, and counts that as work.
    pub fn among<'b, T>(&self, list: &'b [T]) -> std::slice::Iter<'b, T> {
        self.steps.set(self.steps.get().saturating_add(list.len() / 8));
        list.iter()
    }

    fn sweep(&self, sweep: &Sweep, volume: Option<&Volume>) -> Trace {
        match volume {
            _ if self.spend(STEPS_PER_TRACE).is_err() => {
                Trace { all_solid: true, start_solid: true, fraction: 0.0, ..Trace::clear(sweep.start) }
            }
            Some(volume) => {
                self.map.trace_shape(sweep, Shape::Inline(volume.model), volume.origin, Vec3::ZERO)
            }
            None => self.map.trace(sweep),
        }
    }
}
