//! Turns a grid into facets.
//!
//! A facet is a cell, or half of one that is not flat. It is bordered by the faces of its neighbours, so
//! that they meet, and then by bevels, which keep it from growing spikes when pushed out by a box's size.
//! A plane close to an earlier one is replaced by it, so the order in which planes are made decides where
//! players stand.

use glam::Vec3;

use super::grid::{Cell, Grid};
use super::polygon::{ON_PLANE, Polygon};
use super::{Budget, Facet};
use crate::Bounds;
use crate::geometry::Plane;

/// The most distinct planes in one patch.
const MAX_PLANES: usize = 4096;
/// The most borders of one facet. Further bevels are left out, and so is the back.
const MAX_BORDERS: usize = 26;
/// What a cell costs apart from the planes that are searched for it.
const CELL_WORK: usize = 128;
/// Planes whose normals and distances differ by less than these are one.
const SAME_NORMAL: f32 = 0.0001;
const SAME_DISTANCE: f32 = 0.02;

/// An index into [`Planes`]; none for a triangle with no area.
type PlaneId = Option<usize>;

/// The facets of `grid`, and the borders that they index.
pub(super) fn build(grid: &Grid, budget: &mut Budget) -> Result<(Vec<Facet>, Vec<Plane>), String> {
    let mut builder = Builder { planes: Planes(Vec::new()), facets: Vec::new(), borders: Vec::new() };
    let mut faces = Vec::new();
    for cell in grid.cells() {
        builder.planes.charge(budget)?;
        let [a, b, c, d] = grid.corners(cell);
        faces.push([builder.planes.through([a, b, c]), builder.planes.through([c, d, a])]);
    }
    for cell in grid.cells() {
        builder.planes.charge(budget)?;
        builder.add_cell(grid, cell, &faces);
    }
    Ok((builder.facets, builder.borders))
}

struct Builder {
    planes: Planes,
    facets: Vec<Facet>,
    borders: Vec<Plane>,
}

impl Builder {
    /// `faces` has the planes of each cell's halves: the first has edges 0 and 1, the second 2 and 3.
    fn add_cell(&mut self, grid: &Grid, cell: Cell, faces: &[[PlaneId; 2]]) {
        let corners @ [a, b, c, d] = grid.corners(cell);
        let halves @ [first, second] = faces[grid.index(cell)];
        let mut edges = [None; 4];
        for (edge, from, to) in [(0, a, b), (2, d, c), (3, a, d), (1, b, c)] {
            let half = edge / 2;
            let beyond = grid.neighbour(cell, edge).and_then(|other| faces[grid.index(other)][1 - half]);
            edges[edge] = beyond
                .filter(|_| beyond != halves[half])
                .or_else(|| self.planes.wall(halves[half].or(halves[1 - half])?, from, to, half == 1));
        }
        if first == second {
            self.add_facet(first, &corners, &edges);
            return;
        }
        let diagonal = second.or(edges[2]).or_else(|| self.planes.wall(first?, c, a, false));
        self.add_facet(first, &[a, b, c], &[edges[0], edges[1], diagonal]);
        let diagonal = first.or(edges[0]).or_else(|| self.planes.wall(second?, a, c, false));
        self.add_facet(second, &[c, d, a], &[edges[2], edges[3], diagonal]);
    }

    /// Adds nothing if the planes do not enclose a polygon.
    fn add_facet(&mut self, face: PlaneId, corners: &[Vec3], edges: &[PlaneId]) -> Option<()> {
        let face = self.planes.0[face?];
        let borders = edges.iter().map(|&edge| facing_away(self.planes.0[edge?], corners));
        let mut outline = Outline { face, borders: borders.collect::<Option<_>>()? };
        let polygon =
            outline.borders.iter().try_fold(Polygon::covering(face), |rest, &border| rest.behind(border))?;
        let bounds = polygon.bounds()?;
        outline.bevel(&polygon, bounds, &mut self.planes);

        // A bevel may have been replaced by a plane whose normal is slightly off, which tells far out.
        let slack = 1.0 + 3.0 * SAME_NORMAL * bounds.min.abs().max(bounds.max.abs()).max_element();
        let first = self.borders.len();
        self.borders.append(&mut outline.borders);
        self.facets.push(Facet { bounds: bounds.grown(slack), face, borders: first..self.borders.len() });
        Some(())
    }
}

/// `plane` or its reverse, whichever has `corners` behind it. None if they all lie on it.
fn facing_away(plane: Plane, corners: &[Vec3]) -> Option<Plane> {
    let has_behind = |plane: Plane| corners.iter().any(|&corner| plane.height(corner) < -ON_PLANE);
    [plane, -plane].into_iter().find(|&plane| has_behind(plane))
}

/// The planes of the facet being built.
struct Outline {
    face: Plane,
    borders: Vec<Plane>,
}

impl Outline {
    fn bevel(&mut self, polygon: &Polygon, bounds: Bounds, planes: &mut Planes) {
        let [right, left, far, near, top, bottom] = Plane::faces(bounds);
        let axial = [left, right, near, far, bottom, top];
        for bevel in axial {
            if self.lacks(bevel) {
                self.borders.push(planes.shared(bevel));
            }
        }
        for (from, to) in polygon.edges() {
            let Some(direction) = slanted_direction(from - to) else { continue };
            for normal in axial.iter().filter_map(|side| unit_if_long(direction.cross(side.normal))) {
                let bevel = Plane { normal, distance: normal.dot(from) };
                if !polygon.reaches_behind(-bevel) && self.lacks(bevel) {
                    self.borders
                        .extend(Some(planes.shared(bevel)).filter(|&bevel| polygon.reaches_behind(bevel)));
                }
            }
        }
        if self.borders.len() < MAX_BORDERS {
            self.borders.push(-self.face);
        }
    }

    /// Whether there is room for `plane`, and nothing like it yet.
    fn lacks(&self, plane: Plane) -> bool {
        let mut present = self.borders.iter().chain([&self.face]);
        self.borders.len() < MAX_BORDERS && present.all(|&other| aligned(other, plane).is_none())
    }
}

/// The direction of an edge, unless it is tiny or runs along an axis.
fn slanted_direction(edge: Vec3) -> Option<Vec3> {
    unit_if_long(edge).filter(|direction| direction.abs().max_element() <= 1.0 - SAME_NORMAL)
}

fn unit_if_long(vector: Vec3) -> Option<Vec3> {
    let (unit, length) = vector.normalize_and_length();
    (length >= 0.5).then_some(unit)
}

/// `known` or its reverse, if either is nearly `wanted`.
fn aligned(known: Plane, wanted: Plane) -> Option<Plane> {
    [known, -known].into_iter().find(|plane| {
        (plane.distance - wanted.distance).abs() < SAME_DISTANCE
            && (plane.normal - wanted.normal).abs().max_element() < SAME_NORMAL
    })
}

/// The distinct planes of one patch.
struct Planes(Vec<Plane>);

impl Planes {
    /// Pays for one cell's searches.
    fn charge(&self, budget: &mut Budget) -> Result<(), String> {
        if self.0.len() > MAX_PLANES {
            return Err(format!("the patch needs more than {MAX_PLANES} planes"));
        }
        budget.spend(CELL_WORK + self.0.len())
    }

    /// The plane of a triangle, facing the side from which it runs clockwise.
    fn through(&mut self, corners: [Vec3; 3]) -> PlaneId {
        let [a, b, c] = corners;
        let normal = (c - a).cross(b - a).try_normalize()?;
        let fits = |plane: &Plane| {
            plane.normal.dot(normal) >= 0.0
                && corners.iter().all(|&corner| plane.height(corner).abs() < ON_PLANE)
        };
        self.0.iter().position(fits).or_else(|| {
            self.0.push(Plane { normal, distance: normal.dot(a) });
            Some(self.0.len() - 1)
        })
    }

    /// The plane that stands upright on an edge of `face`.
    fn wall(&mut self, face: usize, from: Vec3, to: Vec3, reversed: bool) -> PlaneId {
        let above = from + 4.0 * self.0[face].normal;
        self.through(if reversed { [to, from, above] } else { [from, to, above] })
    }

    /// `plane`, or the first known one like it, facing the same way.
    fn shared(&mut self, plane: Plane) -> Plane {
        self.0.iter().find_map(|&known| aligned(known, plane)).unwrap_or_else(|| {
            self.0.push(plane);
            plane
        })
    }
}
