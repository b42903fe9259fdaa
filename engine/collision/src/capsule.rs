//! A round mover against an upright capsule.
//!
//! Two upright capsules meet just when the centre of one meets a capsule with their radii and lengths
//! added. So the whole problem is a line against one capsule, which is solved in double precision.

use glam::{DVec3, Vec3};

use crate::geometry::Plane;
use crate::mover::{Capsule, Mover, SKIN};
use crate::{Bounds, Contents, SurfaceFlags, Trace};

/// An upright capsule that is in the way.
pub(crate) struct Pillar {
    center: DVec3,
    radius: f64,
    /// From the centre to the middle of either cap.
    half_length: f64,
}

impl Pillar {
    pub fn within(bounds: Bounds) -> Self {
        let capsule = Capsule::within(bounds.max - bounds.center());
        Self {
            center: bounds.center().as_dvec3(),
            radius: capsule.radius.into(),
            half_length: capsule.axis.z.into(),
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.away_from_axis(point.as_dvec3() - self.center).length() <= self.radius
    }

    /// The trace of a mover that is an upright capsule or a point.
    pub fn clip(&self, mover: &Mover, trace: &mut Trace) {
        let own = Capsule::within(mover.size.max);
        let sum = Self {
            center: self.center,
            radius: self.radius + f64::from(own.radius),
            half_length: self.half_length + f64::from(own.axis.z),
        };
        if sum.contains(mover.start) {
            trace.start_solid = true;
            if sum.contains(mover.end) {
                trace.bury(Contents::BODY);
            }
            return;
        }
        let start = mover.start.as_dvec3() - self.center;
        let path = mover.end.as_dvec3() - mover.start.as_dvec3();
        if let Some(fraction) = sum.entry(start, path).filter(|&fraction| (fraction as f32) < 1.0) {
            let normal = sum.away_from_axis(start + fraction * path).normalize_or_zero();
            let distance = normal.dot(self.center) + normal.z.abs() * self.half_length + self.radius;
            let plane = Plane { normal: normal.as_vec3(), distance: distance as f32 };
            trace.stop(fraction as f32, plane, SurfaceFlags::empty(), Contents::BODY);
        }
    }

    /// From the nearest point on the axis to `point`, which is relative to the centre.
    fn away_from_axis(&self, point: DVec3) -> DVec3 {
        point.with_z(point.z - point.z.min(self.half_length).max(-self.half_length))
    }

    /// How many times `path` it takes to get from `start`, which is outside, to the skin.
    fn entry(&self, start: DVec3, path: DVec3) -> Option<f64> {
        let radius = self.radius + f64::from(SKIN);
        let away = self.away_from_axis(start);
        if away.length() <= radius {
            return (away.dot(path) < 0.0).then_some(0.0);
        }
        let side = sphere_entry(start.with_z(0.0), path.with_z(0.0), radius)
            .filter(|fraction| (start.z + fraction * path.z).abs() <= self.half_length);
        let cap = |z: f64| sphere_entry(start - z * DVec3::Z, path, radius);
        [side, cap(self.half_length), cap(-self.half_length)].into_iter().flatten().min_by(f64::total_cmp)
    }
}

/// How many times `path` it takes to get from `start` into a sphere at the origin.
fn sphere_entry(start: DVec3, path: DVec3, radius: f64) -> Option<f64> {
    let closing = -start.dot(path);
    let discriminant = closing * closing - path.length_squared() * (start.length_squared() - radius * radius);
    let fraction = (closing - discriminant.sqrt()) / path.length_squared();
    (discriminant > 0.0 && fraction >= 0.0).then_some(fraction)
}
