//! A terrain of boxes, for tests.

use harena_sdk::glam::{IVec3, Vec3};
use harena_sdk::{Bounds, EntityId, Trace};

use super::{BODY, Terrain};

/// As in the engine, a sweep stops a little short of what it hits.
const GAP: f32 = 0.125;
pub const START: Vec3 = Vec3::new(0.0, 0.0, 24.0 + GAP);

#[derive(Clone, Default)]
pub struct Yard {
    blocks: Vec<Bounds>,
    lava: Vec<Bounds>,
}

impl Yard {
    /// A wide floor at height 0.
    pub fn new() -> Self {
        Self::default().block([-999, -999, -9], [999, 999, 0])
    }

    pub fn block(mut self, min: [i32; 3], max: [i32; 3]) -> Self {
        self.blocks.push(between(min, max));
        self
    }

    pub fn lava(mut self, min: [i32; 3], max: [i32; 3]) -> Self {
        self.lava.push(between(min, max));
        self
    }
}

impl Terrain for Yard {
    fn sweep(&mut self, from: Vec3, to: Vec3, bounds: Bounds) -> Trace {
        let way = to - from;
        let mut trace = Trace { fraction: 1.0, ..Trace::default() };
        for block in &self.blocks {
            // When the moving point crosses each face of the block, grown by the box.
            let [low, high] =
                [block.min - bounds.max, block.max - bounds.min].map(|face| (face - from) / way);
            let (entries, exit) = (low.min(high), low.max(high).min_element());
            let (axis, entry) = (entries.max_position(), entries.max_element());
            trace.start_solid |= entry < 0.0 && exit > 0.0;
            let fraction = (entry - GAP / way[axis].abs()).max(0.0);
            if (0.0..exit).contains(&entry) && entry <= 1.0 && fraction < trace.fraction {
                let normal = Vec3::AXES[axis] * -way[axis].signum();
                trace = Trace { fraction, normal, entity: Some(EntityId::WORLD), ..trace };
            }
        }
        Trace { end: from + way * trace.fraction, ..trace }
    }

    fn is_deadly(&mut self, origin: Vec3) -> bool {
        self.lava.iter().any(|lava| lava.meets(BODY.at(origin)))
    }

    fn gravity(&self) -> f32 {
        800.0
    }
}

fn between(min: [i32; 3], max: [i32; 3]) -> Bounds {
    Bounds::new(IVec3::from(min).as_vec3(), IVec3::from(max).as_vec3())
}
