//! Turns curved patches into triangles.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use harena_formats::bsp::Vertex;

/// A curve that strays less than this from its chord is straight.
const STRAIGHT: f32 = 0.1;
const MAX_STEPS: usize = 32;
/// How far along a chain of patches a finer division spreads.
const MAX_SEAM_ROUNDS: usize = 8;

/// A grid of quadratic pieces, with the number of steps in which each is walked.
pub struct Patch<'a> {
    controls: &'a [Vertex],
    /// Control points along each of its two directions.
    size: [usize; 2],
    /// For each direction, for each piece along it. Each is a power of two.
    steps: [Vec<usize>; 2],
}

impl<'a> Patch<'a> {
    /// `controls` is rows of `width`. Both sides are odd, and at least three. A curve may stray by
    /// `tolerance` over two steps.
    pub fn new(controls: &'a [Vertex], width: usize, tolerance: f32) -> Self {
        let size = [width, controls.len() / width];
        let mut patch = Self { controls, size, steps: Default::default() };
        patch.steps = [0, 1].map(|direction| {
            (0..size[direction] / 2).map(|piece| steps_for(patch.bend(direction, piece), tolerance)).collect()
        });
        patch
    }

    pub fn vertex_count(&self) -> usize {
        self.steps.iter().map(|steps| steps.iter().sum::<usize>() + 1).product()
    }

    pub fn vertices(&self) -> Vec<Vertex> {
        let [columns, rows] = [0, 1].map(|direction| stations(&self.steps[direction]));
        let mut vertices = Vec::with_capacity(columns.len() * rows.len());
        for &(row, down) in &rows {
            vertices.extend(columns.iter().map(|&(column, across)| {
                let line = |offset| {
                    let first = (row + offset) * self.size[0] + column;
                    blend([0, 1, 2].map(|at| self.controls[first + at]), across)
                };
                let vertex = blend([0, 1, 2].map(line), down);
                Vertex { normal: vertex.normal.normalize_or_zero(), ..vertex }
            }));
        }
        vertices
    }

    /// Its triangles, with the steps of each piece halved so many times.
    pub fn indices(&self, halvings: usize) -> Vec<u32> {
        let [columns, rows] = self.steps.each_ref().map(|steps| {
            let mut kept = vec![0];
            for &steps in steps {
                let (start, stride) = (kept[kept.len() - 1], steps.min(1 << halvings));
                kept.extend((stride..=steps).step_by(stride).map(|step| start + step as u32));
            }
            kept
        });
        let width = columns[columns.len() - 1] + 1;
        let cells = rows.windows(2).flat_map(|rows| columns.windows(2).map(move |columns| (rows, columns)));
        let triangles = |(rows, columns): (&[u32], &[u32])| {
            [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)]
                .map(|(row, column)| rows[row] * width + columns[column])
        };
        cells.flat_map(triangles).collect()
    }

    /// How far those triangles stray from its true shape.
    pub fn error(&self, halvings: usize) -> f32 {
        let error = |(direction, piece): (usize, usize)| {
            self.bend(direction, piece) / (self.steps[direction][piece] >> halvings).max(1).pow(2) as f32
        };
        self.pieces().map(error).fold(0.0, f32::max)
    }

    /// Each direction, with each piece along it.
    fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..2).flat_map(|direction| (0..self.size[direction] / 2).map(move |piece| (direction, piece)))
    }

    /// The greatest bend of a piece, over all the lines of the grid.
    fn bend(&self, direction: usize, piece: usize) -> f32 {
        (0..self.size[1 - direction]).map(|line| bend(self.curve(direction, piece, line))).fold(0.0, f32::max)
    }

    /// The control points of one piece along one line of the grid.
    fn curve(&self, direction: usize, piece: usize, line: usize) -> [Vec3; 3] {
        let strides = [1, self.size[0]];
        [0, 1, 2].map(|at| {
            self.controls[(2 * piece + at) * strides[direction] + line * strides[1 - direction]].position
        })
    }

    /// The curved pieces of its border: direction, piece, and a key that a neighbour's copy shares.
    pub fn seams(&self) -> Vec<(usize, usize, [[i32; 3]; 3])> {
        let borders = self.pieces().flat_map(|(direction, piece)| {
            [0, self.size[1 - direction] - 1]
                .map(|line| (direction, piece, self.curve(direction, piece, line)))
        });
        borders
            .filter(|&(_, _, curve)| bend(curve) >= STRAIGHT)
            .map(|(direction, piece, curve)| {
                let [start, middle, end] = curve.map(|point| (point * 8.0).round().as_ivec3().to_array());
                (direction, piece, [start.min(end), middle, start.max(end)])
            })
            .collect()
    }
}

/// Makes patches that share a curve walk it in the same steps, so that no crack opens between them.
pub fn match_seams(patches: &mut [Patch]) {
    let seams: Vec<_> = patches.iter().map(Patch::seams).collect();
    let mut finest = HashMap::new();
    for _ in 0..MAX_SEAM_ROUNDS {
        let mut settled = true;
        for (patch, seams) in patches.iter_mut().zip(&seams) {
            for &(direction, piece, key) in seams {
                let (own, shared) = (&mut patch.steps[direction][piece], finest.entry(key).or_insert(0));
                settled &= own == shared;
                *own = (*own).max(*shared);
                *shared = *own;
            }
        }
        if settled {
            break;
        }
    }
}

/// How far the middle of a curve lies from its chord.
fn bend([start, control, end]: [Vec3; 3]) -> f32 {
    let middle = (control - start) / 2.0;
    middle.reject_from_normalized((end - start).normalize_or_zero()).length()
}

fn steps_for(bend: f32, tolerance: f32) -> usize {
    if bend < STRAIGHT {
        return 1;
    }
    // Halving a curve quarters its bend.
    let halves = (bend / tolerance).sqrt().ceil() as usize;
    2 * halves.min(MAX_STEPS / 2).next_power_of_two()
}

/// The first control point and the three weights of each vertex along one direction.
fn stations(steps: &[usize]) -> Vec<(usize, [f32; 3])> {
    let weights = |t: f32| [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
    let inner = steps.iter().enumerate().flat_map(|(piece, &steps)| {
        (1..=steps).map(move |step| (2 * piece, weights(step as f32 / steps as f32)))
    });
    [(0, weights(0.0))].into_iter().chain(inner).collect()
}

fn blend([a, b, c]: [Vertex; 3], [u, v, w]: [f32; 3]) -> Vertex {
    let color = |vertex: Vertex| Vec4::from(vertex.color.map(f32::from));
    Vertex {
        position: a.position * u + b.position * v + c.position * w,
        texture: a.texture * u + b.texture * v + c.texture * w,
        lightmap: a.lightmap * u + b.lightmap * v + c.lightmap * w,
        normal: a.normal * u + b.normal * v + c.normal * w,
        color: (color(a) * u + color(b) * v + color(c) * w + 0.5).to_array().map(|channel| channel as u8),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Three arches, one behind the other, of these heights.
    fn arches(first_y: f32, heights: [f32; 3]) -> Vec<Vertex> {
        let point =
            |x: usize, y: usize| Vec3::new(x as f32 * 64.0, first_y + y as f32, heights[y] * (x % 2) as f32);
        (0..9).map(|at| Vertex { position: point(at % 3, at / 3), ..Vertex::default() }).collect()
    }

    #[test]
    fn a_flat_patch_is_two_triangles_and_an_arch_passes_halfway_to_its_control_point() {
        assert_eq!(Patch::new(&arches(0.0, [0.0; 3]), 3, 4.0).indices(0).len(), 6);
        let vertices = Patch::new(&arches(0.0, [32.0; 3]), 3, 4.0).vertices();
        assert_eq!(vertices.len(), 5 * 2);
        assert_eq!(vertices[2].position, Vec3::new(64.0, 0.0, 16.0));
    }

    #[test]
    fn neighbours_divide_their_shared_curve_alike() {
        let (low, rising) = (arches(0.0, [8.0; 3]), arches(2.0, [8.0, 64.0, 256.0]));
        let mut patches = [Patch::new(&low, 3, 4.0), Patch::new(&rising, 3, 4.0)];
        assert!(patches[0].steps[0] < patches[1].steps[0]);
        match_seams(&mut patches);
        assert_eq!(patches[0].steps[0], patches[1].steps[0]);

        for halvings in 0..6 {
            let [ours, theirs] = patches.each_ref().map(|patch| {
                let vertices = patch.vertices();
                let corners = patch.indices(halvings).into_iter().map(|at| vertices[at as usize].position);
                BTreeSet::from_iter(
                    corners.filter(|at| at.y == 2.0).map(|at| at.to_array().map(f32::to_bits)),
                )
            });
            assert_eq!((ours.len(), &ours), ((16 >> halvings).max(1) + 1, &theirs));
        }
    }
}
