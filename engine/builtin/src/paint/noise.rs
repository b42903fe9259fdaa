//! Seeded noise. All of it repeats when a place moves by 1 along either axis.

use glam::{IVec2, Vec2};

use crate::math::mix;

/// A source of noise, named by its seed.
#[derive(Debug, Clone, Copy)]
pub struct Noise(pub u32);

/// Where a place lies among scattered points.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// The distance to the nearest point, in cells.
    pub nearest: f32,
    /// The distance to the next nearest. The two are equal on a border.
    pub second: f32,
    /// From 0 to 1, and the same all over the nearest point's cell.
    pub tone: f32,
}

impl Noise {
    /// From 0 to 1, and unrelated to what any other pair of numbers gives.
    pub fn random(self, x: i32, y: i32) -> f32 {
        (self.hash(x, y) >> 8) as f32 / (1 << 24) as f32
    }

    /// Rolling hills from -1 to 1, `cells` of them across and down.
    #[inline]
    pub fn smooth(self, place: Vec2, cells: [i32; 2]) -> f32 {
        let [(left, x), (top, y)] = [0, 1].map(|axis| split(place[axis], cells[axis]));
        let next = |at: i32, count: i32| if at + 1 == count { 0 } else { at + 1 };
        let (right, bottom) = (next(left, cells[0]), next(top, cells[1]));
        let slope = |column, row, x, y| self.jitter(column, row).dot(Vec2::new(x, y));
        let ease = |part: f32| part * part * part * (part * (part * 6.0 - 15.0) + 10.0);
        let above = mix(slope(left, top, x, y), slope(right, top, x - 1.0, y), ease(x));
        let below = mix(slope(left, bottom, x, y - 1.0), slope(right, bottom, x - 1.0, y - 1.0), ease(x));
        (mix(above, below, ease(y)) * 3.0).clamp(-1.0, 1.0)
    }

    /// Layers of [`Noise::smooth`], each twice as fine and half as strong as the last. Mostly within ±0.5.
    #[inline]
    pub fn fractal(self, place: Vec2, cells: [i32; 2], layers: u32) -> f32 {
        let layer = |layer: u32| {
            let noise = Self(self.0.wrapping_add(layer << 16));
            noise.smooth(place, cells.map(|count| count << layer)) / (2 << layer) as f32
        };
        (0..layers).map(layer).sum()
    }

    /// Scatters one point in each square of a grid, `cells` across and down.
    pub fn cells(self, place: Vec2, cells: [i32; 2]) -> Cell {
        let [(column, x), (row, y)] = [0, 1].map(|axis| split(place[axis], cells[axis]));
        let (cells, home, part) = (IVec2::from(cells), IVec2::new(column, row), Vec2::new(x, y));
        let (mut nearest, mut second, mut owner) = (f32::MAX, f32::MAX, home);
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            let square = (home + step + cells) % cells;
            let distance = (step.as_vec2() + 0.5 + self.jitter(square.x, square.y)).distance_squared(part);
            second = second.min(distance.max(nearest));
            if distance < nearest {
                (nearest, owner) = (distance, square);
            }
        }
        Cell { nearest: nearest.sqrt(), second: second.sqrt(), tone: Self(!self.0).random(owner.x, owner.y) }
    }

    /// Within ±0.5 along each axis.
    #[inline]
    fn jitter(self, x: i32, y: i32) -> Vec2 {
        let hash = self.hash(x, y);
        Vec2::new(f32::from(hash as u16), f32::from((hash >> 16) as u16)) * (1.0 / 65535.0) - 0.5
    }

    #[inline]
    fn hash(self, x: i32, y: i32) -> u32 {
        let stir = |bits: u32, by: u32| (bits ^ (bits >> 15)).wrapping_mul(by);
        let spread =
            x.cast_unsigned().wrapping_mul(0x9e37_79b1) ^ y.cast_unsigned().wrapping_mul(0x6c8e_9cf5);
        let bits =
            stir(stir(spread.wrapping_add(self.0.wrapping_mul(0x3d4d_51cb)), 0x2c1b_3c6d), 0x297a_2d39);
        bits ^ (bits >> 15)
    }
}

/// Which of `cells` repeating cells `place` is in, and how far into it.
#[inline]
fn split(place: f32, cells: i32) -> (i32, f32) {
    let scaled = place * cells as f32;
    // Without SSE 4.1, `floor` is a call. Division is slow too, and seldom needed.
    let whole = scaled as i32 - i32::from(scaled < 0.0 && scaled != (scaled as i32) as f32);
    (if (0..cells).contains(&whole) { whole } else { whole.rem_euclid(cells) }, scaled - whole as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_varies_and_tiles() {
        let both = |place| [Noise(1).fractal(place, [3, 5], 3), Noise(1).cells(place, [3, 5]).nearest];
        let place = Vec2::new(0.125, 0.875);
        assert_eq!(both(place), both(place + Vec2::new(-1.0, 2.0)));
        assert_ne!(both(place), both(place + 0.25));
    }
}
