//! Maps of one leaf, furnished a surface at a time.

use glam::Vec3;
use harena_formats::bsp::{Bsp, LIGHTMAP_SIZE};

use super::files::{self, floats, ints, name};

/// Its light grid shines straight down, and its one lightmap is white.
#[derive(Default)]
pub struct Set {
    shaders: Vec<u8>,
    vertices: Vec<u8>,
    surfaces: Vec<u8>,
    count: i32,
    /// How much darker than that the lightmap is.
    shade: u8,
    vertex_count: i32,
    /// The shader of a fog and the height of its top.
    fog: Option<(&'static str, f32)>,
}

impl Set {
    /// A square that faces `normal`, and reaches `radius` from its middle.
    pub fn square(self, shader: &str, middle: [f32; 3], normal: Vec3, radius: f32) -> Self {
        let up = if normal.z == 0.0 { Vec3::Z } else { Vec3::X };
        let left = normal.cross(up);
        let corners = files::CORNERS.map(|[y, z]| Vec3::from(middle) + (left * y + up * z) * radius);
        self.add(shader, 1, &corners, [Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, normal])
    }

    /// Three rows of three control points.
    pub fn patch(self, shader: &str, controls: [Vec3; 9]) -> Self {
        // Bounds of its own, so that only its seams tie it to others.
        self.add(shader, 2, &controls, [Vec3::ZERO, controls[0], controls[8], Vec3::ZERO])
    }

    pub fn flare(self, origin: [f32; 3], color: Vec3, normal: Vec3) -> Self {
        self.add("red", 4, &[], [origin.into(), color, Vec3::ZERO, normal])
    }

    /// Fills all that is below `top`. The surfaces that are added from now on are in it.
    pub fn fog(self, shader: &'static str, top: f32) -> Self {
        Self { fog: Some((shader, top)), ..self }
    }

    /// Makes the lightmap mid grey.
    pub fn dim(self) -> Self {
        Self { shade: 127, ..self }
    }

    fn add(mut self, shader: &str, kind: i32, points: &[Vec3], vectors: [Vec3; 4]) -> Self {
        self.shaders.extend([name(shader), ints(&[0, 1])].concat());
        for (point, [y, z]) in points.iter().zip(files::CORNERS.into_iter().cycle()) {
            let places = [0.5 - y / 2.0, 0.5 - z / 2.0, 0.5, 0.5];
            self.vertices.extend(floats(&[&point.to_array()[..], &places, &vectors[3].to_array()].concat()));
            self.vertices.extend([0, 255, 0, 255]);
        }
        let (fog, indices) = (if self.fog.is_some() { 0 } else { -1 }, if kind == 1 { 6 } else { 0 });
        self.surfaces.extend(ints(&[
            self.count,
            fog,
            kind,
            self.vertex_count,
            points.len() as i32,
            0,
            indices,
        ]));
        self.surfaces.extend(
            [ints(&[0; 5]), floats(vectors.map(<[f32; 3]>::from).as_flattened()), ints(&[3, 3])].concat(),
        );
        self.count += 1;
        self.vertex_count += points.len() as i32;
        self
    }

    pub fn build(self) -> Bsp {
        let top = self.fog.map_or(0.0, |(_, top)| top);
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [-axis, axis]);
        let planes = sides.map(|side| side.extend(if side == Vec3::Z { top } else { 9999.0 }).to_array());
        files::bsp(&[
            Vec::new(),
            self.shaders,
            planes.flat_map(|plane| floats(&plane)).collect(),
            ints(&[0, -1, -1, 0, 0, 0, 0, 0, 0]),
            [ints(&[0; 8]), ints(&[0, self.count, 0, 0])].concat(),
            ints(&Vec::from_iter(0..self.count)),
            Vec::new(),
            [floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]), ints(&[0, self.count, 0, 0])].concat(),
            ints(&[0, 6, 0]),
            (0..6).flat_map(|plane| ints(&[plane, 0])).collect(),
            self.vertices,
            ints(&files::TRIANGLES),
            self.fog.map_or(Vec::new(), |(shader, _)| [name(shader), ints(&[0, 5])].concat()),
            self.surfaces,
            vec![255 - self.shade; 3 * LIGHTMAP_SIZE * LIGHTMAP_SIZE],
            vec![1, 1, 1, 100, 100, 100, 0, 0],
            Vec::new(),
        ])
    }
}
