//! A sweep made ready for testing against planes.
//!
//! Every obstacle is a set of planes. Pushing each plane out by the mover's size shrinks the mover to a
//! point, and a point's path is cut to the part behind all the planes.

use glam::Vec3;

use crate::geometry::Plane;
use crate::{Bounds, Contents, Sweep};

/// The gap left between a mover and what stops it, so that rounding does not put it inside.
pub(crate) const SKIN: f32 = 0.125;

/// A [`Sweep`] about the centre of its box.
pub(crate) struct Mover {
    pub start: Vec3,
    pub end: Vec3,
    /// Symmetric, but for rounding.
    pub size: Bounds,
    pub capsule: Option<Capsule>,
    /// All the space that it passes through.
    pub swept: Bounds,
    pub mask: Contents,
    /// Whether it has no size.
    pub is_point: bool,
    /// Whether it only tests a position.
    pub is_still: bool,
}

/// The points within `radius` of the line from `-axis` to `axis`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Capsule {
    pub radius: f32,
    pub axis: Vec3,
}

impl Capsule {
    /// The upright capsule in a box that reaches `half_size` from its centre. The box's depth plays no part.
    pub fn within(half_size: Vec3) -> Self {
        let radius = half_size.x.min(half_size.z);
        Self { radius, axis: Vec3::new(0.0, 0.0, half_size.z - radius) }
    }

    /// Half the size of the box around it.
    pub fn reach(&self) -> Vec3 {
        self.axis.abs() + self.radius
    }
}

impl Mover {
    /// A capsule, if it is one, is upright.
    pub fn new(sweep: &Sweep) -> Self {
        Self::tilted(sweep, Vec3::Z)
    }

    /// A capsule, if it is one, lies along `up`. A box cannot tilt.
    pub fn tilted(sweep: &Sweep, up: Vec3) -> Self {
        let center = sweep.bounds.center();
        let (start, end, size) = (sweep.start + center, sweep.end + center, sweep.bounds.moved(-center));
        let capsule = sweep.capsule.then(|| {
            let upright = Capsule::within(size.max);
            Capsule { axis: up * upright.axis.z, ..upright }
        });
        let outline = capsule.map_or(size, |capsule| Bounds::new(-capsule.reach(), capsule.reach()));
        Self {
            start,
            end,
            size,
            capsule,
            swept: outline.swept(start, end),
            mask: sweep.mask,
            is_point: size.min == Vec3::ZERO,
            is_still: sweep.start == sweep.end,
        }
    }

    /// How the nearest part of the mover stands to `plane`.
    #[inline]
    pub fn approach(&self, plane: &Plane) -> Approach {
        let (start, end) = match self.capsule {
            None => (self.start, self.end),
            Some(Capsule { axis, .. }) => {
                let nearest = if plane.normal.dot(axis) > 0.0 { -axis } else { axis };
                (self.start + nearest, self.end + nearest)
            }
        };
        Approach::of_point(&self.pushed(plane), start, end)
    }

    /// `plane`, pushed out by the size of the mover's box or the radius of its capsule.
    #[inline]
    pub fn pushed(&self, plane: &Plane) -> Plane {
        let push = match self.capsule {
            None => -self.size.lowest_corner(plane.normal).dot(plane.normal),
            Some(capsule) => capsule.radius,
        };
        Plane { normal: plane.normal, distance: plane.distance + push }
    }
}

/// A mover's clearance from a plane at both ends of its path.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    pub from: f32,
    pub to: f32,
    /// How much nearer it comes.
    pub closing: f32,
}

impl Approach {
    #[inline]
    pub fn of_point(plane: &Plane, start: Vec3, end: Vec3) -> Self {
        let (start, end) = (plane.normal.dot(start), plane.normal.dot(end));
        Self { from: start - plane.distance, to: end - plane.distance, closing: start - end }
    }

    /// Whether the mover stays in front. Within the skin, it does so only if it comes no nearer.
    #[inline]
    pub fn stays_clear(&self) -> bool {
        self.from > 0.0 && (self.to >= SKIN || self.to >= self.from)
    }

    /// The share of the path after which the clearance is `gap`. Quake III divides in double precision.
    #[inline]
    pub fn fraction_at(&self, gap: f32) -> f32 {
        ((f64::from(self.from) - f64::from(gap)) / f64::from(self.closing)) as f32
    }
}

/// The part of a path that is behind all the planes seen so far.
pub(crate) struct Passage<T> {
    enter: f32,
    leave: f32,
    entrance: Option<T>,
}

impl<T> Passage<T> {
    pub fn new() -> Self {
        Self { enter: -1.0, leave: 1.0, entrance: None }
    }

    /// Cuts by a plane that the mover does not stay clear of. Of planes entered together, the first counts.
    #[inline]
    pub fn cut(&mut self, approach: &Approach, label: T) {
        if approach.from > 0.0 {
            let fraction = approach.fraction_at(SKIN).max(0.0);
            if fraction > self.enter {
                (self.enter, self.entrance) = (fraction, Some(label));
            }
        } else if approach.to > 0.0 {
            self.leave = self.leave.min(approach.fraction_at(-SKIN));
        }
    }

    /// Where and through which plane the path goes in, if it does so before the fraction `limit`.
    pub fn entry_before(self, limit: f32) -> Option<(f32, T)> {
        (self.enter < self.leave && self.enter < limit).then_some((self.enter, self.entrance?))
    }
}
