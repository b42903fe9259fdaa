//! Boxes within boxes around the map's triangles, to find those that lie near a place.

use std::ops::Range;

use crate::frame::Mesh;
use crate::space::Extent;

/// The most indices in one of the innermost boxes.
const RUN_INDICES: usize = 3 * 8;

/// Some of one surface's triangles: the surface's number, and their indices in the mesh.
pub type Run = (usize, Range<usize>);

pub struct Nest {
    /// Each is followed by those that it holds.
    boxes: Vec<Node>,
    runs: Vec<(Extent, Run)>,
}

struct Node {
    extent: Extent,
    /// How many runs it holds. That makes it and all within it twice as many boxes, less one.
    runs: u32,
}

impl Nest {
    pub fn new(mesh: &Mesh, surfaces: impl Iterator<Item = Run>) -> Self {
        let mut runs = Vec::new();
        for (number, Range { start, end }) in surfaces {
            for first in (start..end).step_by(RUN_INDICES) {
                let indices = first..end.min(first + RUN_INDICES);
                let corners =
                    mesh.indices[indices.clone()].iter().map(|&at| mesh.points[at as usize].position);
                runs.push((Extent::around(corners), (number, indices)));
            }
        }
        let mut boxes = Vec::with_capacity(2 * runs.len());
        if !runs.is_empty() {
            divide(&mut runs, &mut boxes);
        }
        Self { boxes, runs }
    }

    /// The runs whose boxes overlap `extent`, in the mesh's order. Each box that is tried takes one of `steps`.
    pub fn near(&self, extent: Extent, steps: &mut impl Iterator) -> Vec<Run> {
        let (mut found, mut next_box, mut next_run) = (Vec::new(), 0, 0);
        while let Some((node, _)) = self.boxes.get(next_box).zip(steps.next()) {
            let (is_near, runs) = (node.extent.overlaps(extent), node.runs as usize);
            if is_near && runs > 1 {
                next_box += 1;
                continue;
            } else if is_near {
                found.push(self.runs[next_run].1.clone());
            }
            next_box += 2 * runs - 1;
            next_run += runs;
        }
        found.sort_unstable_by_key(|(_, indices)| indices.start);
        found
    }
}

/// Adds a box around `runs` and those within it, and gives the first. The runs are left in the order of their boxes.
fn divide(runs: &mut [(Extent, Run)], boxes: &mut Vec<Node>) -> Extent {
    let (own, middle) = (boxes.len(), runs.len() / 2);
    boxes.push(Node { extent: runs[0].0, runs: runs.len() as u32 });
    if middle > 0 {
        let axis = Extent::around(runs.iter().map(|(extent, _)| extent.center)).half.max_position();
        runs.select_nth_unstable_by(middle, |(a, _), (b, _)| a.center[axis].total_cmp(&b.center[axis]));
        let (low, high) = runs.split_at_mut(middle);
        let extent = divide(low, boxes).union(divide(high, boxes));
        boxes[own].extent = extent;
    }
    boxes[own].extent
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::frame::Point;

    #[test]
    fn the_triangles_near_a_place_are_found_among_thousands_in_a_few_steps() {
        // Out of order, along a line.
        let place = |number: usize| Vec3::X * (number * 37 % 4001) as f32 * 10.0;
        let corners = (0..4001).flat_map(|number| Vec3::AXES.map(|corner| place(number) + corner));
        let points: Vec<_> = corners.map(|corner| Point::new(corner, Vec3::Z)).collect();
        let mesh = Mesh { indices: (0..points.len() as u32).collect(), points, ..Mesh::default() };
        let nest = Nest::new(&mesh, (0..4001).map(|number| (number, 3 * number..3 * number + 3)));

        for center in [0, 1, 2000, 3999].map(place) {
            let found = nest.near(Extent::cube(center, 15.0), &mut (0..64));

            let expected = (0..4001).filter(|&number| place(number).distance(center) < 15.0);
            assert_eq!(Vec::from_iter(found.into_iter().map(|(number, _)| number)), Vec::from_iter(expected));
        }
    }
}
