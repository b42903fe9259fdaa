//! Rectangles of surface that have one lightmap, and the points at which their light is measured.

use glam::{USizeVec2, Vec2, Vec3};
use harena_formats::bsp::{LIGHTMAP_SIZE, Plane};

use super::polygon::{self, plane_through};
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
    /// The parts that are not buried, anticlockwise.
    exposed: Vec<Vec<Vec2>>,
    axis: Option<(Vec3, Vec3)>,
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
        chart.exposed =
            exposed.iter().map(|it| it.iter().map(|&point| chart.place(point)).collect()).collect();
        chart
    }

    /// How far `position` is from the chart's corner, along each of its sides.
    pub fn place(&self, position: Vec3) -> Vec2 {
        self.axes.map(|axis| axis.dot(position - self.origin)).into()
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
            Some(self.spot(place)).filter(|spot| spot.place.distance(place) < step.length() + 1.0)
        };
        Lattice { counts, step, values: (0..counts.element_product()).map(spot).collect() }
    }

    /// The exposed spot that is nearest to `place`.
    pub fn spot(&self, place: Vec2) -> Spot {
        let holds = |part: &Vec<Vec2>| polygon::edges(part).all(|(a, b)| (b - a).perp_dot(place - a) >= 0.0);
        let place = if self.exposed.iter().any(holds) { place } else { self.nearest_edge(place) };
        let position = self.position(place) + self.normal * CLEARANCE;
        let normal = self.axis.map_or(self.normal, |(centre, direction)| {
            let (slope, outwards) = (self.normal.dot(direction), (position - centre).reject_from(direction));
            direction * slope + outwards.normalize_or_zero() * (1.0 - slope * slope).max(0.0).sqrt()
        });
        Spot { place, position, normal }
    }

    fn position(&self, place: Vec2) -> Vec3 {
        self.origin + self.axes[0] * place.x + self.axes[1] * place.y
    }

    fn nearest_edge(&self, place: Vec2) -> Vec2 {
        let (mut least, mut nearest) = (f32::MAX, place);
        for (from, to) in self.exposed.iter().flat_map(|part| polygon::edges(part)) {
            let part = (place - from).dot(to - from) / (to.distance_squared(from) + 1e-6);
            let point = from.lerp(to, part.clamp(0.0, 1.0));
            if point.distance_squared(place) < least {
                (least, nearest) = (point.distance_squared(place), point);
            }
        }
        nearest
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
