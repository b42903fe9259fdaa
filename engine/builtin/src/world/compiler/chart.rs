//! Rectangles of surface that have one lightmap, and the points at which their light is measured.

use glam::{USizeVec2, Vec2, Vec3};
use harena_formats::bsp::{Bounds, LIGHTMAP_SIZE, Plane};

use super::polygon::{self, TOLERANCE, plane_through};
use crate::world::materials::Material;

/// Light is measured this far from any solid, so that rounding puts no ray inside one.
pub const CLEARANCE: f32 = 0.25;

pub struct Chart {
    pub normal: Vec3,
    /// Of most of it.
    pub material: Material,
    axes: [Vec3; 2],
    origin: Vec3,
    size: Vec2,
    exposed: Vec<Part>,
    axis: Option<(Vec3, Vec3)>,
}

/// A convex piece of a chart that is not buried.
struct Part {
    /// Anticlockwise.
    corners: Vec<Vec2>,
    min: Vec2,
    max: Vec2,
}

/// Where light is measured.
#[derive(Clone, Copy)]
pub struct Spot {
    pub place: Vec2,
    pub position: Vec3,
    pub normal: Vec3,
}

/// Values at evenly spaced places on a chart. The outermost are on its very edges, so that neighbours agree.
pub struct Lattice<T> {
    /// At least 2 each way.
    pub counts: USizeVec2,
    pub step: Vec2,
    pub values: Vec<T>,
}

impl Chart {
    /// A chart that holds `extent`, with one side along `right`.
    pub fn new(
        (normal, right): (Vec3, Vec3),
        material: Material,
        axis: Option<(Vec3, Vec3)>,
        extent: &[Vec3],
        exposed: &[&[Vec3]],
    ) -> Self {
        let axes = [right, normal.cross(right)];
        let mut chart =
            Self { normal, material, axes, origin: extent[0], size: Vec2::ZERO, exposed: vec![], axis };
        let bounds = polygon::bounds(extent.iter().map(|&point| chart.place(point).extend(0.0)));
        chart.origin = chart.position(bounds.min.truncate());
        chart.size = (bounds.max - bounds.min).truncate();
        let part = |corners: &&[Vec3]| Part::new(corners.iter().map(|&corner| chart.place(corner)).collect());
        chart.exposed = exposed.iter().map(part).collect();
        chart
    }

    /// How far `position` is from the chart's corner, along each of its sides.
    pub fn place(&self, position: Vec3) -> Vec2 {
        self.axes.map(|axis| axis.dot(position - self.origin)).into()
    }

    /// The point of it that is nearest to `position`.
    pub fn nearest(&self, position: Vec3) -> Vec3 {
        self.position(self.place(position).clamp(Vec2::ZERO, self.size))
    }

    /// A box that holds all that is up to `height` before it and `height` beside that.
    pub fn surroundings(&self, height: f32) -> Bounds {
        let corners =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| self.position(corner * self.size));
        let Bounds { min, max } = polygon::bounds(corners.map(|corner| corner + self.normal * height));
        Bounds { min: min - height, max: max + height }
    }

    /// Planes around it, facing out and `margin` away.
    pub fn fences(&self, margin: f32) -> impl Iterator<Item = Plane> {
        let [low, high] = [Vec2::splat(-margin), self.size + margin].map(|place| self.position(place));
        self.axes.into_iter().flat_map(move |axis| [plane_through(low, -axis), plane_through(high, axis)])
    }

    /// Spots that are about `spacing` apart. There are none deep within what is buried.
    pub fn spots(&self, spacing: f32) -> Lattice<Option<Spot>> {
        let counts = ((self.size / spacing).round().as_usizevec2() + 1)
            .clamp(USizeVec2::splat(2), USizeVec2::splat(LIGHTMAP_SIZE - 2));
        let step = self.size / (counts - 1).as_vec2();
        let spot = |index| {
            let place = USizeVec2::new(index % counts.x, index / counts.x).as_vec2() * step;
            self.spot(place, step.length() + 1.0)
        };
        Lattice { counts, step, values: (0..counts.element_product()).map(spot).collect() }
    }

    /// The exposed spot that is nearest to `place`, if there is one within `reach`.
    pub fn spot(&self, place: Vec2, reach: f32) -> Option<Spot> {
        let is_exposed = self.exposed.iter().any(|part| part.holds(place));
        let place = if is_exposed { place } else { self.nearest_edge(place, reach)? };
        let position = self.position(place) + self.normal * CLEARANCE;
        let normal = self.axis.map_or(self.normal, |(centre, direction)| {
            let (slope, outwards) = (self.normal.dot(direction), (position - centre).reject_from(direction));
            direction * slope + outwards.normalize_or_zero() * (1.0 - slope * slope).max(0.0).sqrt()
        });
        Some(Spot { place, position, normal })
    }

    fn position(&self, place: Vec2) -> Vec3 {
        self.origin + self.axes[0] * place.x + self.axes[1] * place.y
    }

    fn nearest_edge(&self, place: Vec2, reach: f32) -> Option<Vec2> {
        let (mut least, mut nearest) = (reach * reach, None);
        for part in self.exposed.iter().filter(|part| part.is_near(place, reach)) {
            for (from, to) in polygon::edges(&part.corners) {
                let along = (place - from).dot(to - from) / (to.distance_squared(from) + 1e-6);
                let point = from.lerp(to, along.clamp(0.0, 1.0));
                if point.distance_squared(place) < least {
                    (least, nearest) = (point.distance_squared(place), Some(point));
                }
            }
        }
        nearest
    }
}

impl Part {
    fn new(corners: Vec<Vec2>) -> Self {
        let Bounds { min, max } = polygon::bounds(corners.iter().map(|corner| corner.extend(0.0)));
        Self { corners, min: min.truncate(), max: max.truncate() }
    }

    fn is_near(&self, place: Vec2, reach: f32) -> bool {
        (place.cmpgt(self.min - reach) & place.cmplt(self.max + reach)).all()
    }

    fn holds(&self, place: Vec2) -> bool {
        self.is_near(place, TOLERANCE)
            && polygon::edges(&self.corners).all(|(from, to)| (to - from).perp_dot(place - from) > -TOLERANCE)
    }
}

impl<T: Copy> Lattice<T> {
    /// A lattice of the same shape. `value` is given the index and the value here.
    pub fn map<U>(&self, mut value: impl FnMut(usize, T) -> U) -> Lattice<U> {
        let values = self.values.iter().enumerate().map(|(index, &own)| value(index, own)).collect();
        Lattice { counts: self.counts, step: self.step, values }
    }

    /// The index of the value nearest to `place`.
    pub fn nearest(&self, place: Vec2) -> usize {
        let cell = (place / self.step + 0.5).as_usizevec2().min(self.counts - 1);
        cell.y * self.counts.x + cell.x
    }

    /// From 0 to 3, and different for each corner of any square.
    pub fn phase(&self, index: usize) -> usize {
        index % self.counts.x % 2 + index / self.counts.x % 2 * 2
    }

    /// The nine values around `index`, row by row. The lattice is mirrored at its edges.
    pub fn around(&self, index: usize) -> [T; 9] {
        let beside =
            |at: usize, count: usize| [at.abs_diff(1), at, if at + 1 < count { at + 1 } else { at - 1 }];
        let columns = beside(index % self.counts.x, self.counts.x);
        let rows = beside(index / self.counts.x, self.counts.y);
        std::array::from_fn(|at| self.values[rows[at / 3] * self.counts.x + columns[at % 3]])
    }
}

impl Lattice<Option<Vec3>> {
    /// Blurs it so that each [`Lattice::phase`] counts the same, and fills in the gaps' edges.
    pub fn smoothed(&self) -> Lattice<Vec3> {
        self.map(|index, _| {
            let weighted = self.around(index).into_iter().zip([1.0, 2.0, 1.0, 2.0, 4.0, 2.0, 1.0, 2.0, 1.0]);
            let sum: glam::Vec4 =
                weighted.filter_map(|(value, weight)| Some(value?.extend(1.0) * weight)).sum();
            sum.truncate() / sum.w.max(1.0)
        })
    }
}

impl Lattice<Vec3> {
    /// Blends the four values around `place`.
    pub fn sample(&self, place: Vec2) -> Vec3 {
        let cell = (place / self.step).as_usizevec2().min(self.counts - 2);
        let part = (place / self.step - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let row = |y: usize| {
            let pair = &self.values[y * self.counts.x + cell.x..];
            pair[0].lerp(pair[1], part.x)
        };
        row(cell.y).lerp(row(cell.y + 1), part.y)
    }
}
