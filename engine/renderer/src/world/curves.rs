//! Coarser ways to draw curved patches from afar, over the same vertices.
//!
//! Patches that touch belong to one group and change level together, so no crack opens between them.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use harena_formats::bsp::Bounds;

use super::patch::Patch;
use crate::space::Extent;

/// Each level has half the steps of the one before.
pub const COARSER_LEVELS: usize = 3;

/// The levels of one patch after its finest.
#[derive(Clone)]
pub struct Curve {
    pub group: usize,
    pub levels: [Range<usize>; COARSER_LEVELS],
}

/// What the patches of a group share.
#[derive(Clone, Copy, Default)]
pub struct Group {
    extent: Option<Extent>,
    /// How far each level strays from the true shapes.
    errors: [f32; COARSER_LEVELS],
}

impl Group {
    pub fn include(&mut self, extent: Extent, errors: [f32; COARSER_LEVELS]) {
        self.extent = Some(self.extent.map_or(extent, |so_far| so_far.union(extent)));
        self.errors = std::array::from_fn(|level| self.errors[level].max(errors[level]));
    }

    /// The coarsest level whose error is less than its distance divided by `sharpness`, if any is.
    pub fn level(&self, eye: Vec3, sharpness: f32) -> Option<usize> {
        let distance = self.extent?.distance_squared(eye).sqrt();
        self.errors.iter().rposition(|error| error * sharpness < distance)
    }
}

/// For each patch, the number of a patch that stands for its group. Those that share a curve are grouped,
/// and so are those that the map compiler gave the same `bounds`.
pub fn group(patches: &[Patch], bounds: impl Iterator<Item = Bounds>) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..patches.len()).collect();
    let (mut by_seam, mut by_bounds) = (HashMap::new(), HashMap::new());
    for (number, (patch, Bounds { min, max })) in patches.iter().zip(bounds).enumerate() {
        let key = [min, max].map(|corner| corner.to_array().map(f32::to_bits));
        let alike = *by_bounds.entry(key).or_insert(number);
        let touching = patch.seams().into_iter().map(|(_, _, seam)| *by_seam.entry(seam).or_insert(number));
        for other in touching.chain([alike]) {
            let (a, b) = (leader(&mut leaders, number), leader(&mut leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    (0..patches.len()).map(|number| leader(&mut leaders, number)).collect()
}

fn leader(leaders: &mut [usize], mut number: usize) -> usize {
    while leaders[number] != number {
        leaders[number] = leaders[leaders[number]];
        number = leaders[number];
    }
    number
}
