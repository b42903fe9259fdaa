//! Holes, scorches and stains on the map.

use std::collections::VecDeque;

use glam::Vec3;
use harena_sdk::cgame::scenery;
use harena_sdk::graphics::{Color, Scene, Shader, Vertex};

use crate::{Stage, Stopwatch, world};

/// Beyond this many polygons in all, the oldest marks make room.
const MOST_POLYGONS: usize = 512;
/// The most of one mark. A scorch on a fine mesh could otherwise push out all the rest.
const MOST_PIECES: usize = 128;

/// Milliseconds that a mark lasts, and the last of those, in which it fades.
const LIFE: i32 = 10_000;
const FADE_TIME: f32 = 1000.0;

/// Milliseconds until a hot mark is black, and the last of those, in which it darkens.
const HOT_TIME: i32 = 3000;
const COOLING_TIME: f32 = 1700.0;

/// A picture that stays on a wall for a while.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    /// What it shows. The shader needs `polygonOffset`.
    pub shader: &'static str,
    /// Half its width.
    pub radius: f32,
    /// How its shader can be made to vanish.
    pub ink: Ink,
}

/// How a [`Mark`] is laid over the wall.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// It darkens the wall by its colour.
    Soot,
    /// It covers the wall by its alpha.
    Paint,
    /// Likewise, but it glows at first and cools to black.
    Hot,
}

impl Ink {
    fn shade(self, color: Color, born: Stopwatch, now: i32) -> Color {
        let left = (born.remaining(now, LIFE) * LIFE as f32 / FADE_TIME).min(1.0);
        let heat = (born.remaining(now, HOT_TIME) * HOT_TIME as f32 / COOLING_TIME).min(1.0);
        match self {
            Self::Soot => color.dimmed(left),
            Self::Paint => color.faded(left),
            Self::Hot => color.dimmed(heat).faded(left),
        }
    }
}

struct Piece {
    shader: Shader,
    corners: Vec<Vertex>,
    color: Color,
    ink: Ink,
    born: Stopwatch,
}

/// The polygons of all marks, oldest first.
#[derive(Default)]
pub(super) struct Marks(VecDeque<Piece>);

impl Marks {
    pub fn draw(&mut self, scene: &mut Scene, now: i32) {
        self.0.retain(|piece| piece.born.within(now, LIFE));
        for piece in &mut self.0 {
            let color = piece.ink.shade(piece.color, piece.born, now);
            piece.corners.iter_mut().for_each(|corner| corner.color = color);
            scene.add_polygon(piece.shader, &piece.corners);
        }
    }
}

/// Leaves `mark` on whatever of the map is at `origin` and faces `normal`, unless `cg_marks` is 0.
pub fn stamp(stage: &mut Stage, mark: Mark, origin: Vec3, normal: Vec3, color: Color) {
    let Some(shader) = stage.media.shader(mark.shader).filter(|_| stage.settings.marks.get()) else { return };
    let (turn, born) = (stage.state.random.unit() * 360.0, Stopwatch::at(stage.state.time));
    let pieces = scenery::mark(world::tame(origin), world::tame(normal), mark.radius, turn, color);
    for corners in pieces.into_iter().take(MOST_PIECES) {
        let piece = Piece { shader, corners, color, ink: mark.ink, born };
        super::admit(&mut stage.effects.marks.0, MOST_POLYGONS, piece);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ink_fades_in_its_own_way() {
        let shades = |ink: Ink| [0, 2150, 9500].map(|now| ink.shade(Color::WHITE, Stopwatch::at(0), now).0);
        assert_eq!(shades(Ink::Soot), [[255; 4], [255; 4], [127, 127, 127, 255]]);
        assert_eq!(shades(Ink::Paint), [[255; 4], [255; 4], [255, 255, 255, 127]]);
        assert_eq!(shades(Ink::Hot), [[255; 4], [127, 127, 127, 255], [0, 0, 0, 127]]);
    }
}
