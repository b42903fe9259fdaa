//! Flattens a patch's Bézier pieces into a coarse grid of points on its surface.

use glam::Vec3;

use super::Budget;
use crate::Bounds;

/// A curve that bows less than this is taken for straight. Far coarser than what is drawn.
const FLATNESS: f32 = 16.0;
/// Points this close on every axis are one.
const SAME_POINT: f32 = 0.1;
/// The most points along either side of a grid.
const MAX_SIDE: usize = 129;

/// What halving a line costs apart from its points. A patch may be halved often and still have no cells.
const LINE_WORK: usize = 32;

type Line = Vec<Vec3>;

pub(super) struct Grid {
    rows: Vec<Line>,
    /// Whether the last row meets the first, and whether the last column does.
    closed: [bool; 2],
}

/// A quadrilateral of a grid, by row and column.
pub(super) type Cell = [usize; 2];

impl Grid {
    /// `points` are control points, in rows of `width`. Columns go first, as the order changes the result.
    pub fn flatten(points: &[Vec3], width: usize, budget: &mut Budget) -> Result<Self, String> {
        let control_rows: Vec<Line> = points.chunks(width).map(Vec::from).collect();
        let columns = transpose(&control_rows);
        let rows = transpose(&flatten_across(&columns, budget)?);
        Ok(Self { closed: [is_closed(&rows), is_closed(&columns)], rows: flatten_across(&rows, budget)? })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.rows.iter().flatten().copied())
    }

    /// All cells, in the order of [`Grid::index`].
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let [rows, columns] = self.size();
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [row, column]))
    }

    pub fn index(&self, [row, column]: Cell) -> usize {
        row * self.size()[1] + column
    }

    /// Clockwise, as seen from the front. Edge `n` runs from corner `n` to the next.
    pub fn corners(&self, [row, column]: Cell) -> [Vec3; 4] {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(down, across)| self.rows[row + down][column + across])
    }

    /// The cell on the other side of an edge.
    pub fn neighbour(&self, mut cell: Cell, edge: usize) -> Option<Cell> {
        let (axis, forward) = [(1, false), (0, true), (1, true), (0, false)][edge];
        let last = self.size()[axis] - 1;
        cell[axis] = match forward {
            true if cell[axis] < last => cell[axis] + 1,
            false if cell[axis] > 0 => cell[axis] - 1,
            _ if !self.closed[axis] => return None,
            true => 0,
            false => last,
        };
        Some(cell)
    }

    /// Rows and columns of cells.
    fn size(&self) -> [usize; 2] {
        [self.rows.len() - 1, self.rows[0].len() - 1]
    }
}

/// Replaces lines of control points with lines on the surface, halving each piece until it is flat.
fn flatten_across(lines: &[Line], budget: &mut Budget) -> Result<Vec<Line>, String> {
    let mut flat = vec![lines[0].clone()];
    let (pieces, _) = lines[1..].as_chunks::<2>();
    let mut pending: Vec<[Line; 2]> = pieces.iter().rev().cloned().collect();
    while let Some([control, end]) = pending.pop() {
        if flat.len() + pending.len() >= MAX_SIDE {
            return Err(format!("the patch needs more than {MAX_SIDE} points along one side"));
        }
        budget.spend(LINE_WORK + end.len())?;
        let start = &flat[flat.len() - 1];
        let (first, second) = (halfway(start, &control), halfway(&control, &end));
        let middle = halfway(&first, &second);
        if middle.iter().zip(halfway(start, &end)).any(|(curve, chord)| curve.distance(chord) >= FLATNESS) {
            pending.extend([[second, end], [first, middle]]);
        } else {
            flat.push(end);
        }
    }
    flat.dedup_by(|line, previous| coincide(line, previous));
    Ok(flat)
}

fn halfway(from: &Line, to: &Line) -> Line {
    from.iter().zip(to).map(|(&from, &to)| (from + to) * 0.5).collect()
}

fn coincide(a: &Line, b: &Line) -> bool {
    a.iter().zip(b).all(|(&a, &b)| (a - b).abs().max_element() < SAME_POINT)
}

fn is_closed(lines: &[Line]) -> bool {
    coincide(&lines[0], &lines[lines.len() - 1])
}

fn transpose(lines: &[Line]) -> Vec<Line> {
    (0..lines[0].len()).map(|index| lines.iter().map(|line| line[index]).collect()).collect()
}
