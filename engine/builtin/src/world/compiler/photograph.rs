//! Draws a compiled map without a graphics device, for its picture in the menus.

use glam::{UVec2, Vec2, Vec3, Vec4};
use harena_formats::bsp::{LIGHTMAP_SIZE, Plane, Vertex};

use super::faces::Face;
use super::light::WHITE;
use super::{Map, View, polygon};
use crate::paint::Canvas;
use crate::world::materials::Textures;
use crate::world::sky;

/// Half of what is in view at a distance of 1.
const FIELD: Vec2 = Vec2::new(0.96, 0.72);

struct Triangle<'a> {
    face: &'a Face,
    corners: [&'a Vertex; 3],
    /// Their products with a line of sight are the corners' weights, divided by the depth.
    weighers: [Vec3; 3],
}

impl Map<'_> {
    /// The width of `size` should be 4/3 of its height.
    pub fn photograph(&self, view: View, size: UVec2, textures: &Textures) -> Canvas {
        let forward = (view.target - view.eye).normalize();
        let right = forward.cross(Vec3::Z).normalize();
        let axes = [right / FIELD.x, forward.cross(right) / FIELD.y, forward];
        let seen = |position: Vec3| Vec3::from(axes.map(|axis| axis.dot(position - view.eye)));
        let sight = |place: Vec2| (place * 2.0 - 1.0).extend(1.0);

        // For each pixel, the nearest triangle and the reciprocal of its depth.
        let mut nearest = vec![(usize::MAX, 0.0); size.element_product() as usize];
        let mut triangles = Vec::new();
        for face in self.faces.iter().filter(|face| face.lightmap.is_some()) {
            for pair in face.corners[1..].windows(2) {
                let corners = [&face.corners[0], &pair[0], &pair[1]];
                let points @ [a, b, c] = corners.map(|corner| seen(corner.position));
                let volume = a.dot(b.cross(c));
                if volume >= 0.0 {
                    continue;
                }
                let weighers = [b.cross(c), c.cross(a), a.cross(b)].map(|it| it / volume);
                let triangle = Triangle { face, corners, weighers };
                for pixel in cover(&points, size) {
                    let weights = triangle.weights(sight((pixel.as_vec2() + 0.5) / size.as_vec2()));
                    let known = &mut nearest[(pixel.y * size.x + pixel.x) as usize];
                    if weights.min_element() >= 0.0
                        && weights.element_sum() > known.1
                        && (!face.material.has_holes() || triangle.color(weights, textures).w > 0.5)
                    {
                        *known = (triangles.len(), weights.element_sum());
                    }
                }
                triangles.push(triangle);
            }
        }

        Canvas::paint(size.x, size.y, |place| {
            let (pixel, sight) = ((place * size.as_vec2()).as_uvec2(), sight(place));
            let Some(triangle) = triangles.get(nearest[(pixel.y * size.x + pixel.x) as usize].0) else {
                let direction =
                    forward + right * sight.x * FIELD.x + forward.cross(right) * sight.y * FIELD.y;
                return sky::color(direction.normalize()).extend(1.0);
            };
            let weights = triangle.weights(sight);
            let light = self.light(triangle.face, triangle.blend(weights, |corner| corner.lightmap));
            (triangle.color(weights, textures).truncate() * light).extend(1.0)
        })
    }

    fn light(&self, face: &Face, place: Vec2) -> Vec3 {
        let texels = self.atlas.pages[usize::from(face.lightmap.unwrap_or_default())].as_chunks::<3>().0;
        let place = place * LIGHTMAP_SIZE as f32 - 0.5;
        let cell = place.as_usizevec2().min(glam::USizeVec2::splat(LIGHTMAP_SIZE - 2));
        let texel =
            |x: usize, y: usize| Vec3::from(texels[(cell.y + y) * LIGHTMAP_SIZE + cell.x + x].map(f32::from));
        let part = place - cell.as_vec2();
        texel(0, 0).lerp(texel(1, 0), part.x).lerp(texel(0, 1).lerp(texel(1, 1), part.x), part.y) / WHITE
    }
}

impl Triangle<'_> {
    fn weights(&self, sight: Vec3) -> Vec3 {
        self.weighers.map(|weigher| weigher.dot(sight)).into()
    }

    fn blend(&self, weights: Vec3, place: fn(&Vertex) -> Vec2) -> Vec2 {
        let [a, b, c] = self.corners.map(place);
        (a * weights.x + b * weights.y + c * weights.z) / weights.element_sum()
    }

    fn color(&self, weights: Vec3, textures: &Textures) -> Vec4 {
        textures.thumbnail(self.face.material).at(self.blend(weights, |corner| corner.texture))
    }
}

/// The pixels of a rectangle around the part of a polygon that is in view.
fn cover(corners: &[Vec3], size: UVec2) -> impl Iterator<Item = UVec2> + use<> {
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
    let shown = polygon::within(corners, sides.map(|side| Plane { normal: side - Vec3::Z, distance: 0.0 }));
    let bounds = polygon::bounds(shown.into_iter().map(|corner| corner / corner.z / 2.0 + 0.5));
    let [first, last] = [bounds.min, bounds.max].map(|place| (place.truncate() * size.as_vec2()).as_uvec2());
    let last = last.min(size - 1);
    (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| UVec2::new(x, y)))
}
