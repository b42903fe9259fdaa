//! A made-up world of convex blocks, for tests.

use glam::Vec3;
use harena_sdk::{Contents, EntityId, SurfaceFlags, Sweep, Trace};

use super::World;

/// Sweeps stop this far short of a surface, as the engine's do.
const GAP: f32 = 0.125;

pub struct Block {
    /// Outward normals, and distances from the origin.
    planes: Vec<(Vec3, f32)>,
    pub contents: Contents,
    pub surface: SurfaceFlags,
    pub entity: EntityId,
}

impl Block {
    /// Cuts off what lies beyond the plane through `point`.
    pub fn cut(&mut self, normal: [f32; 3], point: [f32; 3]) -> &mut Self {
        let normal = Vec3::from(normal).normalize();
        self.planes.push((normal, normal.dot(point.into())));
        self
    }

    /// Shortens `trace` if the sweep meets this block sooner.
    fn stop(&self, sweep: &Sweep, trace: &mut Trace) {
        let (mut enter, mut leave, mut facing) = (-1.0_f32, 1.0_f32, Vec3::ZERO);
        let (mut starts_outside, mut ends_outside) = (false, false);
        for &(normal, distance) in &self.planes {
            let corner = Vec3::select(normal.cmplt(Vec3::ZERO), sweep.bounds.max, sweep.bounds.min);
            let [from, to] =
                [sweep.start, sweep.end].map(|point| point.dot(normal) - (distance - corner.dot(normal)));
            starts_outside |= from > 0.0;
            ends_outside |= to > 0.0;
            if from > 0.0 && to >= GAP.min(from) {
                return;
            }
            if from > 0.0 {
                let fraction = ((from - GAP) / (from - to)).max(0.0);
                if fraction > enter {
                    (enter, facing) = (fraction, normal);
                }
            } else if to > 0.0 {
                leave = leave.min((from + GAP) / (from - to));
            }
        }
        trace.start_solid |= !starts_outside;
        if !starts_outside && !ends_outside {
            (trace.all_solid, trace.fraction, trace.entity) = (true, 0.0, Some(self.entity));
        } else if starts_outside && enter < leave && enter < trace.fraction {
            (trace.fraction, trace.normal) = (enter, facing);
            (trace.surface, trace.entity) = (self.surface, Some(self.entity));
        }
    }
}

pub struct Yard(Vec<Block>);

impl Yard {
    /// A wide floor whose top is at height 0.
    pub fn flat() -> Self {
        let mut yard = Self(Vec::new());
        yard.add([-9000.0, -9000.0, -64.0], [9000.0, 9000.0, 0.0]);
        yard
    }

    /// A closed room with one of everything. Its middle is free.
    pub fn cluttered() -> Self {
        let mut yard = Self::flat();
        for side in [-464.0, 400.0] {
            yard.add([side, -464.0, 0.0], [side + 64.0, 464.0, 900.0]);
            yard.add([-464.0, side, 0.0], [464.0, side + 64.0, 900.0]);
        }
        yard.add([-464.0, -464.0, 900.0], [464.0, 464.0, 964.0]);
        for (x, top) in [(100.0, 5.0), (140.0, 14.0), (180.0, 27.0), (220.0, 44.0)] {
            yard.add([x, -60.0, 0.0], [300.0, 60.0, top]).surface = SurfaceFlags::METAL_STEPS;
        }
        yard.add([100.0, 100.0, 0.0], [400.0, 250.0, 200.0]).cut([-1.0, 0.2, 2.0], [130.0, 100.0, 0.0]);
        yard.add([100.0, 250.0, 0.0], [400.0, 400.0, 600.0]).cut([-2.0, -1.0, 1.0], [200.0, 250.0, 0.0]);
        yard.add([-100.0, 200.0, 0.0], [0.0, 400.0, 300.0]).cut([3.0, -1.0, 0.5], [-90.0, 200.0, 0.0]);
        yard.add([60.0, -400.0, 44.0], [200.0, -200.0, 60.0]).surface = SurfaceFlags::NO_DAMAGE;
        yard.add([200.0, -400.0, 0.0], [400.0, -100.0, 1.0]).surface =
            SurfaceFlags::SLICK | SurfaceFlags::NO_STEPS;
        yard.add([-400.0, -400.0, 0.0], [-100.0, -100.0, 120.0]).contents = Contents::WATER;
        yard.add([-400.0, -400.0, 0.0], [-300.0, -100.0, 124.0]);
        yard.add([-400.0, -100.0, 0.0], [-100.0, 50.0, 35.0]).contents = Contents::SLIME;
        yard.add([-400.0, 50.0, 0.0], [-100.0, 200.0, 10.0]).contents = Contents::WATER;
        let rival = yard.add([-15.0, -135.0, 0.0], [15.0, -105.0, 56.0]);
        (rival.contents, rival.entity) = (Contents::BODY, EntityId(1));
        yard
    }

    /// Adds a solid box.
    pub fn add(&mut self, min: [f32; 3], max: [f32; 3]) -> &mut Block {
        let planes = (0..3).flat_map(|axis| [(-Vec3::AXES[axis], -min[axis]), (Vec3::AXES[axis], max[axis])]);
        self.0.push_mut(Block {
            planes: planes.collect(),
            contents: Contents::SOLID,
            surface: SurfaceFlags::empty(),
            entity: EntityId::WORLD,
        })
    }
}

impl World for Yard {
    fn cast(&mut self, sweep: Sweep, _: EntityId) -> Trace {
        let mut trace = Trace { fraction: 1.0, end: sweep.end, ..Trace::default() };
        for block in self.0.iter().filter(|block| block.contents.intersects(sweep.mask)) {
            block.stop(&sweep, &mut trace);
        }
        if trace.fraction < 1.0 {
            trace.end = sweep.start + (sweep.end - sweep.start) * trace.fraction;
        }
        trace
    }

    fn contents_at(&mut self, point: Vec3, _: EntityId) -> Contents {
        let holds =
            |block: &&Block| block.planes.iter().all(|(normal, distance)| point.dot(*normal) <= *distance);
        self.0.iter().filter(holds).map(|block| block.contents).collect()
    }
}
