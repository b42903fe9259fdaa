//! Convex volumes.

use glam::Vec3;

use crate::geometry::Plane;
use crate::mover::{Mover, Passage};
use crate::{Bounds, Contents, SurfaceFlags, Trace};

/// The sides with which every brush starts, and which its bounds stand for.
const AXIAL_SIDES: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Side {
    pub plane: Plane,
    pub surface: SurfaceFlags,
}

impl Side {
    pub fn of_box(bounds: Bounds) -> [Self; AXIAL_SIDES] {
        Plane::faces(bounds).map(|plane| Self { plane, surface: SurfaceFlags::empty() })
    }
}

/// The space behind all of `sides`.
pub(crate) struct Brush<'a> {
    pub bounds: &'a Bounds,
    pub sides: &'a [Side],
    pub contents: Contents,
}

impl Brush<'_> {
    /// Shortens `trace` if the mover runs into this brush first or, if it is still, touches it.
    pub fn clip(&self, mover: &Mover, trace: &mut Trace) {
        if !mover.is_still {
            self.clip_moving(mover, trace);
        } else if self.holds(mover) {
            trace.bury(self.contents);
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.sides.iter().all(|side| side.plane.height(point) <= 0.0)
    }

    fn clip_moving(&self, mover: &Mover, trace: &mut Trace) {
        let mut passage = Passage::new();
        let (mut starts_outside, mut ends_outside) = (false, false);
        for side in self.sides {
            let approach = mover.approach_side(&side.plane);
            if approach.stays_clear() {
                return;
            }
            starts_outside |= approach.from > 0.0;
            ends_outside |= approach.to > 0.0;
            passage.cut(&approach, side);
        }
        if starts_outside {
            if let Some((fraction, side)) = passage.entry_before(trace.fraction) {
                trace.stop(fraction, side.plane, side.surface, self.contents);
            }
        } else if ends_outside {
            trace.start_solid = true;
        } else {
            trace.bury(self.contents);
        }
    }

    fn holds(&self, mover: &Mover) -> bool {
        self.bounds.touches(&mover.swept)
            && self.sides[AXIAL_SIDES..].iter().all(|side| mover.approach_side(&side.plane).from <= 0.0)
    }
}
