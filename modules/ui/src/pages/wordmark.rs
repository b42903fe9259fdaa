//! The name Harena, drawn from strokes so that it is sharp at any size.

use glam::Vec2;

use crate::toolkit::{Canvas, theme};

/// A stroke between two level edges, each a height and its two ends. A letter is 10 high.
type Stroke = [(f32, [f32; 2]); 2];

const fn bar(left: f32, top: f32, right: f32, bottom: f32) -> Stroke {
    [(top, [left, right]), (bottom, [left, right])]
}

const STEM: Stroke = bar(0.0, 0.0, 2.2, 10.0);
const H: &[Stroke] = &[STEM, bar(5.8, 0.0, 8.0, 10.0), bar(1.0, 4.0, 7.0, 6.0)];
const A: &[Stroke] = &[
    [(0.0, [2.8, 5.0]), (10.0, [-0.6, 1.7])],
    [(0.0, [3.0, 5.2]), (10.0, [6.3, 8.6])],
    bar(2.0, 6.2, 6.0, 8.0),
];
const R: &[Stroke] = &[
    STEM,
    [(0.0, [1.0, 6.4]), (2.0, [1.0, 8.0])],
    bar(5.8, 2.0, 8.0, 4.4),
    [(4.4, [1.0, 8.0]), (6.4, [1.0, 6.4])],
    [(6.0, [3.4, 5.9]), (10.0, [5.7, 8.2])],
];
const E: &[Stroke] = &[STEM, bar(1.0, 0.0, 7.6, 2.0), bar(1.0, 4.0, 6.6, 6.0), bar(1.0, 8.0, 7.6, 10.0)];
const N: &[Stroke] = &[STEM, bar(5.8, 0.0, 8.0, 10.0), [(0.0, [0.0, 2.5]), (10.0, [5.5, 8.0])]];

/// Each letter, and how far along it starts.
const WORD: [(&[Stroke], f32); 6] = [(H, 0.0), (A, 9.5), (R, 19.0), (E, 28.4), (N, 37.2), (A, 46.7)];
const SLANT: f32 = 0.2;

/// Draws the name from its top left corner.
pub fn draw(canvas: &mut Canvas, corner: Vec2, height: f32) {
    let unit = height / 10.0;
    for (index, (strokes, start)) in WORD.into_iter().enumerate() {
        let place = |(y, ends): (f32, [f32; 2])| {
            (corner.y + y * unit, ends.map(|x| corner.x + (start + x + (10.0 - y) * SLANT) * unit))
        };
        for &[top, bottom] in strokes {
            canvas.trapezoid(place(top), place(bottom), if index == 0 { theme::ACCENT } else { theme::TEXT });
        }
    }
}
