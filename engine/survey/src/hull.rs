//! Convex outlines around columns.

use glam::IVec2;

/// The corners of a convex polygon, anticlockwise. It may be as thin as a line or a point.
#[derive(Debug, Clone, Default)]
pub(crate) struct Hull(Vec<IVec2>);

impl Hull {
    pub fn around(mut points: Vec<IVec2>) -> Self {
        points.sort_unstable_by_key(|point| point.to_array());
        points.dedup();
        if points.len() < 3 {
            return Self(points);
        }
        Self([chain(points.iter().copied()), chain(points.iter().rev().copied())].concat())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::around([&self.0[..], &other.0[..]].concat())
    }

    /// How many columns are inside it or on its edge, by Pick's theorem.
    pub fn columns(&self) -> usize {
        let edges = self.0.iter().zip(self.0.iter().cycle().skip(1));
        let doubled = edges.map(|(&from, &to)| {
            (from - self.0[0]).perp_dot(to - self.0[0]) + common_divisor((to - from).abs())
        });
        doubled.sum::<i32>() as usize / 2 + 1
    }

    /// The columns along the longer side of the box around it.
    pub fn length(&self) -> i32 {
        let corners = || self.0.iter().copied();
        let size = corners().reduce(IVec2::max).zip(corners().reduce(IVec2::min));
        size.map_or(0, |(max, min)| (max - min).max_element() + 1)
    }
}

/// Half of the outline around sorted points, less its last corner.
fn chain(points: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
    let mut corners: Vec<IVec2> = Vec::new();
    for point in points {
        while matches!(corners[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0) {
            corners.pop();
        }
        corners.push(point);
    }
    corners.pop();
    corners
}

fn common_divisor(IVec2 { x, y }: IVec2) -> i32 {
    if y == 0 { x } else { common_divisor(IVec2::new(y, x % y)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_counts_the_columns_that_it_holds() {
        let columns =
            |points: &[[i32; 2]]| Hull::around(points.iter().map(|&it| it.into()).collect()).columns();
        assert_eq!(columns(&[[7, -3]]), 1);
        assert_eq!(columns(&[[0, 0], [3, 3], [6, 6]]), 7);
        assert_eq!(columns(&[[0, 0], [4, 0], [0, 2], [4, 2], [1, 1]]), 15);
        assert_eq!(columns(&[[-9, -9], [-6, -9], [-9, -6]]), 10);
    }
}
