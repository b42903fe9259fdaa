//! Queries about one obstacle that has been moved and turned.

use glam::{Mat3, Vec3};

use crate::brush::{Brush, Sides};
use crate::capsule::Pillar;
use crate::geometry::rotation;
use crate::mover::{Capsule, Mover, SKIN};
use crate::{Bounds, CollisionMap, Contents, InlineModel, Sweep, Trace};

/// The form of an obstacle.
///
/// Boxes and capsules never turn. They are made of [`Contents::BODY`] whatever their entity's contents, so
/// a sweep whose mask lacks that passes through them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// A part of the map.
    Inline(InlineModel),
    /// A box.
    Box(Bounds),
    /// The upright capsule within a box. Points and capsules meet its curves; boxes meet the box around it.
    Capsule(Bounds),
}

impl Shape {
    fn rotation(&self, angles: Vec3) -> Option<Mat3> {
        (matches!(self, Self::Inline(_)) && angles != Vec3::ZERO).then(|| rotation(angles))
    }
}

impl CollisionMap {
    /// Sweeps against `shape` alone, placed at `origin` and turned by pitch, yaw and roll in degrees.
    ///
    /// Only the path is turned into the shape's frame, so in effect a moving box turns with the obstacle.
    pub fn trace_shape(&self, sweep: &Sweep, shape: Shape, origin: Vec3, angles: Vec3) -> Trace {
        if !sweep.is_finite() {
            return Trace::stuck(sweep.start);
        }
        let to_world = shape.rotation(angles);
        let mover = local_mover(sweep, origin, to_world);
        let mut trace = Trace::clear(sweep.end);
        match shape {
            Shape::Inline(model) => _ = self.clip_to_model(model, &mover, &mut trace),
            _ if !mover.mask.contains(Contents::BODY) => {}
            Shape::Box(bounds) => clip_to_box(bounds, &mover, &mut trace),
            Shape::Capsule(bounds) if mover.is_point || sweep.capsule => {
                Pillar::within(bounds).clip(&mover, &mut trace);
            }
            Shape::Capsule(bounds) => {
                let reach = Capsule::within(bounds.max - bounds.center()).reach();
                clip_to_box(Bounds::new(-reach, reach).moved(bounds.center()), &mover, &mut trace);
            }
        }
        if let Some(to_world) = to_world.filter(|_| trace.fraction < 1.0) {
            trace.normal = to_world * trace.normal;
        }
        trace.end = sweep.point_at(trace.fraction);
        trace
    }

    /// What `shape` fills `point` with, placed at `origin` and turned by pitch, yaw and roll in degrees.
    pub fn shape_contents_at(&self, point: Vec3, shape: Shape, origin: Vec3, angles: Vec3) -> Contents {
        let point = to_local(point, origin, shape.rotation(angles));
        match shape {
            Shape::Inline(model) => self.model_contents_at(model, point),
            Shape::Box(bounds) if bounds.touches(&Bounds::new(point, point)) => Contents::BODY,
            Shape::Capsule(bounds) if Pillar::within(bounds).contains(point) => Contents::BODY,
            Shape::Box(_) | Shape::Capsule(_) => Contents::empty(),
        }
    }
}

fn to_local(point: Vec3, origin: Vec3, to_world: Option<Mat3>) -> Vec3 {
    to_world.map_or(point - origin, |to_world| to_world.transpose() * (point - origin))
}

/// The box is centred before its path is turned, or an offset box would swing around its origin.
fn local_mover(sweep: &Sweep, origin: Vec3, to_world: Option<Mat3>) -> Mover {
    let center = sweep.bounds.center();
    let local = Sweep {
        start: to_local(sweep.start + center, origin, to_world),
        end: to_local(sweep.end + center, origin, to_world),
        bounds: sweep.bounds.moved(-center),
        ..*sweep
    };
    // Quake III mirrors a capsule's axis here, so against a rolled model it leans the wrong way.
    let up = to_world.map_or(Vec3::Z, |to_world| to_world.row(2) * Vec3::new(1.0, -1.0, 1.0));
    Mover::tilted(&local, up)
}

fn clip_to_box(bounds: Bounds, mover: &Mover, trace: &mut Trace) {
    if bounds.grown(SKIN).touches(&mover.swept) {
        Brush { bounds: &bounds, sides: &Sides::of_box(bounds), contents: Contents::BODY }.clip(mover, trace);
    }
}
