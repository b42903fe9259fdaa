//! A broad pen that draws strokes with mitred joins and flat ends.

use glam::{IVec2, Vec2};

/// How many straight pieces make a rounded corner.
const PIECES: u8 = 8;

/// A path in pixels.
pub struct Stroke {
    /// Each point, and whether the corner there is rounded.
    pub points: Vec<(Vec2, bool)>,
    pub is_closed: bool,
}

/// The ink of one glyph.
pub struct Ink {
    /// Where its first pixel is.
    pub corner: IVec2,
    pub size: IVec2,
    /// Top row first.
    pub alpha: Vec<u8>,
}

/// Draws with a pen of this `width`. A rounded corner starts up to `radius` before its point.
pub fn draw(strokes: &[Stroke], width: f32, radius: f32) -> Ink {
    let [low, high] = extent(strokes.iter().flat_map(|stroke| &stroke.points).map(|point| point.0), width);
    let corner = low.floor().as_ivec2();
    let size = high.ceil().as_ivec2() - corner;
    let mut ink = Ink { corner, size, alpha: vec![0; (size.x * size.y) as usize] };
    for stroke in strokes {
        match stroke.points[..] {
            [(dot, _)] => ink.fill(extent([dot], width * 0.58), |_| 1.0),
            _ => ink.trace(&flatten(stroke, radius), stroke.is_closed, width / 2.0),
        }
    }
    ink
}

impl Ink {
    fn trace(&mut self, path: &[Vec2], is_closed: bool, half: f32) {
        // This is what cuts mitres and slanted ends flat.
        let bounds = extent(path.iter().copied(), half);
        let pieces = path.len() - usize::from(!is_closed);
        let heading = |piece: usize| (path[(piece + 1) % path.len()] - path[piece]).normalize();
        for piece in 0..pieces {
            let (from, to, along) = (path[piece], path[(piece + 1) % path.len()], heading(piece));
            let before = (is_closed || piece > 0).then(|| heading((piece + pieces - 1) % pieces));
            let after = (is_closed || piece + 1 < pieces).then(|| heading((piece + 1) % pieces));
            let overhang = if along.abs().min_element() < 0.01 { half } else { 2.0 * half };
            // Two pieces part the pixels at their joint between them, so no seam shows.
            let within = |inward: Vec2, neighbour: Option<Vec2>| match neighbour {
                Some(other) => f32::from(inward.dot(along + other) >= -0.001),
                None => inward.dot(along) + overhang + 0.5,
            };
            let [low, high] = extent([from, to], 3.0 * half + 1.0);
            self.fill([low.max(bounds[0]), high.min(bounds[1])], |pixel| {
                let across = half + 0.5 - along.perp_dot(pixel - from).abs();
                across.min(within(pixel - from, before)).min(within(to - pixel, after))
            });
        }
    }

    /// Inks each pixel of a box as far as `cover` says for its middle.
    fn fill(&mut self, [low, high]: [Vec2; 2], cover: impl Fn(Vec2) -> f32) {
        for y in low.y.floor() as i32..high.y.ceil() as i32 {
            for x in low.x.floor() as i32..high.x.ceil() as i32 {
                let pixel = IVec2::new(x, y);
                let inside = (pixel + 1).as_vec2().min(high) - pixel.as_vec2().max(low);
                let share = cover(pixel.as_vec2() + 0.5).min(inside.x * inside.y);
                let at = pixel - self.corner;
                let alpha = &mut self.alpha[(at.y * self.size.x + at.x) as usize];
                *alpha = (*alpha).max((share * 255.0 + 0.5) as u8);
            }
        }
    }
}

/// The corners of a box around `points`, with a margin.
fn extent(points: impl IntoIterator<Item = Vec2>, margin: f32) -> [Vec2; 2] {
    let grow = |[low, high]: [Vec2; 2], point: Vec2| [low.min(point - margin), high.max(point + margin)];
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], grow)
}

/// The stroke's points, with a curve in place of each rounded corner.
fn flatten(Stroke { points, .. }: &Stroke, radius: f32) -> Vec<Vec2> {
    let mut path = Vec::new();
    for (index, &(point, is_round)) in points.iter().enumerate() {
        if !is_round {
            path.push(point);
            continue;
        }
        let [from, to] = [points.len() - 1, 1].map(|step| {
            let (other, is_shared) = points[(index + step) % points.len()];
            point.move_towards(other, radius.min(point.distance(other) * if is_shared { 0.5 } else { 0.9 }))
        });
        let shares = (0..=PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
        path.extend(shares.map(|share| from.lerp(point, share).lerp(point.lerp(to, share), share)));
    }
    path.dedup_by(|a, b| a.distance(*b) < 0.01);
    if path.len() > 2 && path[0].distance(path[path.len() - 1]) < 0.01 && points[0].1 {
        path.pop();
    }
    path
}
