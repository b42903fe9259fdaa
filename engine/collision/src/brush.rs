//! Convex volumes, whose sides are tested four at a time.

use glam::{Vec3, Vec4};

use crate::geometry::Plane;
use crate::mover::{Approach, Mover, Passage, SKIN};
use crate::{Bounds, Contents, SurfaceFlags, Trace};

/// Four sides of a brush, one in each lane.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sides {
    normal: [Vec4; 3],
    distance: Vec4,
    surfaces: [SurfaceFlags; 4],
}

impl Sides {
    /// Of up to four sides. Everything is behind the planes that make up the number.
    pub fn new(sides: impl IntoIterator<Item = (Plane, SurfaceFlags)>) -> Self {
        let mut four =
            Self { normal: [Vec4::ZERO; 3], distance: Vec4::ONE, surfaces: [SurfaceFlags::empty(); 4] };
        for (lane, (plane, surface)) in sides.into_iter().enumerate() {
            (0..3).for_each(|axis| four.normal[axis][lane] = plane.normal[axis]);
            (four.distance[lane], four.surfaces[lane]) = (plane.distance, surface);
        }
        four
    }

    #[inline]
    pub fn of_box(bounds: Bounds) -> [Self; 2] {
        let faces = Plane::faces(bounds).map(|plane| (plane, SurfaceFlags::empty()));
        [&faces[..4], &faces[4..]].map(|faces| Self::new(faces.iter().copied()))
    }

    fn plane(&self, lane: usize) -> Plane {
        Plane { normal: self.normal.map(|axis| axis[lane]).into(), distance: self.distance[lane] }
    }

    /// [`Mover::approach`] for each, as its `from`, `to` and `closing`.
    ///
    /// A box's terms are summed in the order in which ioquake3's x86-64 build sums them. A player resting on
    /// a slope is within rounding of it, and so would otherwise be predicted to touch a different side.
    #[inline]
    fn approach(&self, mover: &Mover) -> [Vec4; 3] {
        if mover.capsule.is_some() {
            return self.approach_each(mover);
        }
        let corner = |axis: usize| {
            let (normal, size) = (self.normal[axis], &mover.size);
            Vec4::select(normal.cmplt(Vec4::ZERO), Vec4::splat(size.max[axis]), Vec4::splat(size.min[axis]))
                * normal
        };
        let offset = (corner(0) + corner(1)) + (corner(2) - self.distance);
        let [x, y, z] = self.normal;
        let height = |point: Vec3| (x * point.x + y * point.y) + (z * point.z + offset);
        let (from, to) = (height(mover.start), height(mover.end));
        [from, to, from - to]
    }

    /// For a capsule. Those are rare, so this is kept out of the loop that boxes take.
    #[inline(never)]
    fn approach_each(&self, mover: &Mover) -> [Vec4; 3] {
        let each = [0, 1, 2, 3].map(|lane| mover.approach(&self.plane(lane)));
        [each.map(|it| it.from), each.map(|it| it.to), each.map(|it| it.closing)].map(Vec4::from)
    }
}

/// The space behind all of `sides`, of which the first six are along the axes and match `bounds`.
pub(crate) struct Brush<'a> {
    pub bounds: &'a Bounds,
    pub sides: &'a [Sides],
    pub contents: Contents,
}

impl Brush<'_> {
    /// Shortens `trace` if the mover runs into this brush first or, if it is still, touches it.
    #[inline]
    pub fn clip(&self, mover: &Mover, trace: &mut Trace) {
        if !mover.is_still {
            self.clip_moving(mover, trace);
        } else if self.holds(mover) {
            trace.bury(self.contents);
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.sides.iter().all(|Sides { normal: [x, y, z], distance, .. }| {
            (x * point.x + y * point.y + z * point.z - distance).cmple(Vec4::ZERO).all()
        })
    }

    fn clip_moving(&self, mover: &Mover, trace: &mut Trace) {
        let mut passage = Passage::new();
        let (mut starts_outside, mut ends_outside) = (0, 0);
        for sides in self.sides {
            let [from, to, closing] = sides.approach(mover);
            let (starts, ends) = (from.cmpgt(Vec4::ZERO), to.cmpgt(Vec4::ZERO));
            // As `Approach::stays_clear`.
            if (starts & (to.cmpge(Vec4::splat(SKIN)) | to.cmpge(from))).any() {
                return;
            }
            (starts_outside, ends_outside) =
                (starts_outside | starts.bitmask(), ends_outside | ends.bitmask());
            let mut crossed = (starts | ends).bitmask();
            while crossed != 0 {
                // The remainder changes nothing, but spares the bounds checks.
                let lane = crossed.trailing_zeros() as usize % 4;
                let [from, to, closing] = [from, to, closing].map(|lanes| lanes.to_array()[lane]);
                passage.cut(&Approach { from, to, closing }, (sides, lane));
                crossed &= crossed - 1;
            }
        }
        if starts_outside != 0 {
            if let Some((fraction, (sides, lane))) = passage.entry_before(trace.fraction) {
                trace.stop(fraction, sides.plane(lane), sides.surfaces[lane], self.contents);
            }
        } else if ends_outside != 0 {
            trace.start_solid = true;
        } else {
            trace.bury(self.contents);
        }
    }

    fn holds(&self, mover: &Mover) -> bool {
        // The bounds stand for the first six sides: all of the first four, and two lanes of the next.
        let axial = [0b0011].into_iter().chain(std::iter::repeat(0));
        let is_behind = |(sides, axial): (&Sides, u32)| {
            sides.approach(mover)[0].cmple(Vec4::ZERO).bitmask() | axial == 0b1111
        };
        self.bounds.touches(&mover.swept) && self.sides[1..].iter().zip(axial).all(is_behind)
    }
}
