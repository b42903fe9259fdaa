//! The oval's twenty bays, and places within them.

use glam::{Vec2, Vec3, vec2};

use crate::math;

/// Half of the sand's length and width.
const RADII: Vec2 = vec2(620.0, 480.0);
/// Where the bays of a quarter meet, in degrees from its end.
const JOINTS: [f32; 5] = [11.0, 29.0, 47.0, 64.0, 81.5];
pub const QUARTERS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
/// The rank of the bays in the middle of the long sides.
pub const MIDDLE: usize = JOINTS.len();

/// A wedge of the building. The four of a rank mirror each other: each starts on the side nearer to its end.
#[derive(Clone, Copy)]
pub struct Bay {
    /// 0 at the east and west ends, up to [`MIDDLE`]. There are only two bays of each of those ranks.
    pub rank: usize,
    quarter: Vec2,
}

/// A quadrilateral on the ground, whose front and back are parallel.
#[derive(Clone, Copy)]
pub struct Plan {
    front: [Vec2; 2],
    back: [Vec2; 2],
}

pub fn bays() -> impl Iterator<Item = Bay> {
    let all = QUARTERS.into_iter().flat_map(|quarter| (0..=MIDDLE).map(move |rank| Bay { rank, quarter }));
    all.filter(|bay| (bay.rank > 0 || bay.is_north()) && (bay.rank < MIDDLE || bay.is_east()))
}

/// The outline of the north-east quarter of the sand.
pub fn quarter_outline() -> Vec<Vec2> {
    let joints = (1..=MIDDLE).map(corner);
    joints.chain([corner(1) * Vec2::X, corner(MIDDLE) * Vec2::Y, Vec2::ZERO]).collect()
}

impl Bay {
    pub fn is_north(self) -> bool {
        self.quarter.y > 0.0
    }

    pub fn is_east(self) -> bool {
        self.quarter.x > 0.0
    }

    /// The part of the bay between two depths.
    pub fn plan(self, depths: [f32; 2]) -> Plan {
        let [front, back] =
            depths.map(|depth| [0, 1].map(|end| joint(self.rank + end, depth) * self.quarter));
        Plan { front, back }
    }

    /// `along` runs from 0 where the bay starts to 1.
    pub fn at(self, along: f32, depth: f32, height: f32) -> Vec3 {
        self.plan([depth; 2]).at(along, 0.0).extend(height)
    }

    /// The way that its walls face the sand.
    pub fn inwards(self) -> Vec3 {
        (-outwards(self.rank) * self.quarter).extend(0.0)
    }

    /// The joints that are this bay's to build on, as values of `along`.
    pub fn joints(self) -> &'static [f32] {
        match self.rank {
            0 => &[0.0, 1.0],
            MIDDLE => &[],
            _ => &[1.0],
        }
    }

    /// A rectangle that straddles the line at `along`, between two depths. Its front runs along that line.
    pub fn rib(self, along: f32, depths: [f32; 2], thickness: f32) -> Plan {
        let [from, to] = depths.map(|depth| self.at(along, depth, 0.0).truncate());
        Plan::rectangle(from.midpoint(to), (to - from).normalize(), vec2(from.distance(to), thickness))
    }
}

impl Plan {
    /// `size` is the length of its front, which runs in `direction`, and its depth.
    pub fn rectangle(centre: Vec2, direction: Vec2, size: Vec2) -> Self {
        let edge = |side: f32| {
            [-0.5, 0.5].map(|end| centre + direction * size.x * end + direction.perp() * size.y * side)
        };
        Self { front: edge(-0.5), back: edge(0.5) }
    }

    /// Both run from 0 to 1: from its start to its end, and from its front to its back.
    pub fn at(self, along: f32, across: f32) -> Vec2 {
        self.front[0].lerp(self.front[1], along).lerp(self.back[0].lerp(self.back[1], along), across)
    }

    /// The part between two values of `along`.
    pub fn part(self, ends: [f32; 2]) -> Self {
        Self { front: ends.map(|end| self.at(end, 0.0)), back: ends.map(|end| self.at(end, 1.0)) }
    }

    pub fn direction(self) -> Vec2 {
        (self.front[1] - self.front[0]).normalize()
    }

    /// Straight from its front to its back.
    pub fn thickness(self) -> Vec2 {
        (self.back[0] - self.front[0]).reject_from_normalized(self.direction())
    }

    pub fn corners(self, height: f32) -> [Vec3; 4] {
        [self.front[0], self.back[0], self.front[1], self.back[1]].map(|corner| corner.extend(height))
    }

    pub fn prism(self, heights: [f32; 2]) -> Vec<Vec3> {
        heights.map(|height| self.corners(height)).concat()
    }
}

/// Where the bay of a rank starts, on the edge of the sand in the north-east quarter.
fn corner(rank: usize) -> Vec2 {
    match rank {
        0 => corner(1) * vec2(1.0, -1.0),
        1..=MIDDLE => math::direction(JOINTS[rank - 1].to_radians()) * RADII,
        _ => corner(MIDDLE) * vec2(-1.0, 1.0),
    }
}

fn outwards(rank: usize) -> Vec2 {
    (corner(rank) - corner(rank + 1)).perp().normalize()
}

/// The point that is `depth` behind the bays on both sides of a [`corner`].
fn joint(rank: usize, depth: f32) -> Vec2 {
    match rank {
        0 => joint(1, depth) * vec2(1.0, -1.0),
        1..=MIDDLE => {
            let (before, after) = (outwards(rank - 1), outwards(rank));
            corner(rank) + (before + after) / (1.0 + before.dot(after)) * depth
        }
        _ => joint(MIDDLE, depth) * vec2(-1.0, 1.0),
    }
}
