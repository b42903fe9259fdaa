//! Drawing a mesh as an icon, so that every icon matches its model.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::{Coat, Mesh};
use crate::cast::palette::Palette;
use crate::paint::Canvas;

/// Samples across one pixel.
const SAMPLES: usize = 2;
/// The share of the picture that the mesh spans. The rest is for its outline.
const SPAN: f32 = 0.9;

impl Mesh {
    /// What is painted of it, seen from its right and `size` pixels square, with an outline of the colour `rim`.
    pub fn portrait(&self, size: u32, palette: &Palette, rim: Vec3) -> Canvas {
        let side = size as usize * SAMPLES;
        let samples = self.rasterize(side, palette);
        let plain = Canvas::paint(size, size, |place| {
            let [x, y] = (place * size as f32).to_array().map(|pixel| pixel as usize * SAMPLES);
            let within =
                (0..SAMPLES * SAMPLES).map(|it| samples[(y + it / SAMPLES) * side + x + it % SAMPLES]);
            within.sum::<Vec4>() / (SAMPLES * SAMPLES) as f32
        });
        let reach = [vec2(1.0, 0.0), vec2(0.7, 0.7), vec2(0.0, 1.0), vec2(-0.7, 0.7)].map(|way| way / 64.0);
        Canvas::paint(size, size, |place| {
            let over = plain.at(place);
            let near: f32 = reach.iter().map(|&way| plain.at(place + way).w + plain.at(place - way).w).sum();
            let alpha = (near * 0.5).clamp(over.w, 1.0);
            let cover = if alpha > 0.0 { over.w / alpha } else { 0.0 };
            (over.truncate() / alpha.max(0.01) + rim * (1.0 - cover)).extend(alpha)
        })
    }

    /// Rows of samples, which are clear and black where there is nothing.
    fn rasterize(&self, side: usize, palette: &Palette) -> Vec<Vec4> {
        let [low, high] = self.bounds();
        let scale = SPAN * side as f32 / (high.x - low.x).max(high.z - low.z);
        let project = |position: Vec3| {
            let offset = (position - low.midpoint(high)) * scale;
            vec2(offset.x, -offset.z) + side as f32 / 2.0
        };
        let mut nearest = vec![(f32::MAX, None); side * side];
        for solid in &self.0 {
            let Coat::Paint(paint) = solid.coat else { continue };
            for corners in solid.triangles.iter().map(|corners| corners.map(|it| solid.vertices[it])) {
                let [a, b, c] = corners.map(|corner| project(corner.position));
                let area = (b - a).perp_dot(c - a);
                if area >= 0.0 {
                    continue;
                }
                let (from, to) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
                for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
                    let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32) - 0.5);
                    let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                    let depth = shares.dot(corners.map(|corner| corner.position.y).into());
                    let sample = &mut nearest[y as usize * side + x as usize];
                    if shares.min_element() >= -1e-4 && depth < sample.0 {
                        let normal: Vec3 = (0..3).map(|corner| corners[corner].normal * shares[corner]).sum();
                        *sample = (depth, Some((paint, normal)));
                    }
                }
            }
        }
        let shade = |(paint, normal): (_, Vec3)| palette.in_studio(paint, normal.normalize()).extend(1.0);
        nearest.into_iter().map(|(_, hit)| hit.map_or(Vec4::ZERO, shade)).collect()
    }
}
