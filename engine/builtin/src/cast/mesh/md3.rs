//! Writing meshes as MD3 files.

use std::f32::consts::TAU;

use glam::{Affine3, Vec3};
use harena_formats::md3::MAGIC;

use super::{Coat, Mesh, Vertex};
use crate::cast::palette::{Finish, Palette};
use crate::math::atan2;

/// The most vertices that Quake III takes in one surface.
const SURFACE_VERTICES: usize = 999;
const HEADER_BYTES: usize = 108;

/// A mesh in each of its frames, and the places where other models are attached.
pub(in crate::cast) struct Model {
    /// Each has the same solids, and the same tags.
    frames: Vec<(Mesh, Vec<(&'static str, Affine3)>)>,
}

/// Solids that share a shader.
struct Surface {
    look: Look,
    solids: Vec<usize>,
    vertices: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Painted(Finish),
    Shader(&'static str),
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self::animated([(mesh, Vec::new())])
    }
}

impl Model {
    pub fn animated(frames: impl IntoIterator<Item = (Mesh, Vec<(&'static str, Affine3)>)>) -> Self {
        Self { frames: frames.into_iter().collect() }
    }

    /// The `.skin` file that gives it the colours of `palette`.
    pub fn skin(&self, palette: &Palette) -> String {
        let line = |(index, surface): (usize, &Surface)| format!("part{index},{}\n", surface.shader(palette));
        self.surfaces().iter().enumerate().map(line).collect()
    }

    pub fn to_md3(&self) -> Vec<u8> {
        let (mut bounds, mut tags) = (Vec::new(), Vec::new());
        for (mesh, places) in &self.frames {
            let [low, high] = mesh.bounds();
            bounds.extend([low, high, Vec3::ZERO].into_iter().flat_map(|it| floats(it.to_array())));
            bounds.extend(floats([low.abs().max(high.abs()).length(), 0.0, 0.0, 0.0, 0.0]));
            for (tag, place) in places {
                tags.extend(name(tag).into_iter().chain(floats(place.translation.to_array())));
                tags.extend(floats(place.matrix3.to_cols_array()));
            }
        }
        let surfaces = self.surfaces();
        let bodies = surfaces.iter().enumerate().map(|(index, surface)| self.write(index, surface));
        let lumps = [bounds, tags, bodies.collect::<Vec<_>>().concat()];
        let counts = [0, self.frames.len(), self.frames[0].1.len(), surfaces.len(), 0];
        [&MAGIC[..], &words([15]), &name(""), &words(counts), &offsets(&lumps), &lumps.concat()].concat()
    }

    fn surfaces(&self) -> Vec<Surface> {
        let mut surfaces: Vec<Surface> = Vec::new();
        for (index, solid) in self.frames[0].0.0.iter().enumerate() {
            let vertices = solid.vertices.len();
            let look = match solid.coat {
                Coat::Paint(paint) => Look::Painted(paint.finish()),
                Coat::Shader(shader) => Look::Shader(shader),
            };
            match surfaces.iter_mut().find(|it| it.look == look && it.vertices + vertices <= SURFACE_VERTICES)
            {
                Some(surface) => {
                    surface.solids.push(index);
                    surface.vertices += vertices;
                }
                None => surfaces.push(Surface { look, solids: vec![index], vertices }),
            }
        }
        surfaces
    }

    fn write(&self, index: usize, surface: &Surface) -> Vec<u8> {
        let (mut triangles, mut texture, mut first) = (Vec::new(), Vec::new(), 0);
        for solid in surface.solids.iter().map(|&solid| &self.frames[0].0.0[solid]) {
            // A file's triangles run clockwise.
            triangles
                .extend(words(solid.triangles.iter().flat_map(|&[a, b, c]| [a, c, b].map(|it| first + it))));
            texture.extend(floats(solid.vertices.iter().flat_map(|vertex| match solid.coat {
                Coat::Paint(paint) => paint.swatch(vertex.normal).to_array(),
                Coat::Shader(_) => vertex.texture.to_array(),
            })));
            first += solid.vertices.len();
        }
        let mut vertices = Vec::new();
        for (mesh, _) in &self.frames {
            vertices.extend(surface.solids.iter().flat_map(|&solid| &mesh.0[solid].vertices).flat_map(pack));
        }
        let counts = [0, self.frames.len(), 1, surface.vertices, triangles.len() / 12];
        let shader = [name(&surface.shader(&Palette::PLAIN)), words([0])].concat();
        let lumps = [triangles, shader, texture, vertices];
        [&MAGIC[..], &name(&format!("part{index}")), &words(counts), &offsets(&lumps), &lumps.concat()]
            .concat()
    }
}

impl Surface {
    fn shader(&self, palette: &Palette) -> String {
        match self.look {
            Look::Painted(finish) => palette.shader(finish),
            Look::Shader(shader) => shader.to_owned(),
        }
    }
}

fn pack(Vertex { position, normal, .. }: &Vertex) -> [u8; 8] {
    // Adding before the cast rounds to the nearest, and the cast to fewer bits then gives the sign back.
    let [[x0, x1], [y0, y1], [z0, z1]] =
        position.to_array().map(|along| ((along * 64.0 + 65_536.5) as u32 as u16).to_le_bytes());
    let angles = [atan2(normal.truncate().length(), normal.z), atan2(normal.y, normal.x)];
    let [polar, azimuth] = angles.map(|angle| (angle * 256.0 / TAU + 256.5) as u32 as u8);
    [x0, x1, y0, y1, z0, z1, polar, azimuth]
}

/// Where each of `lumps` starts after a header, and where the last one ends.
fn offsets(lumps: &[Vec<u8>]) -> Vec<u8> {
    words((0..=lumps.len()).map(|count| HEADER_BYTES + lumps[..count].iter().map(Vec::len).sum::<usize>()))
}

fn words(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    // Adding zero turns -0 into 0, between which `min` and `max` choose as the platform likes.
    values.into_iter().flat_map(|value| (value + 0.0).to_le_bytes()).collect()
}

fn name(text: &str) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(64).collect()
}

#[cfg(test)]
mod tests {
    use harena_formats::md3::Md3;

    use super::*;
    use crate::cast::mesh::card;

    #[test]
    fn a_model_reads_back_with_its_frames_and_tags() {
        let frame =
            |x| (card("s", 2.0, 1.0).at(x, 0.0, 0.0), vec![("tag", Affine3::from_translation(Vec3::Z * x))]);
        let model = Md3::parse("test.md3", &Model::animated([0.0, -3.5].map(frame)).to_md3()).unwrap();
        let vertex = model.surfaces()[0].vertices(1)[0];
        assert_eq!((vertex.position(), vertex.normal), (Vec3::new(-3.5, 0.0, 1.0), [64, 64]));
        assert_eq!((model.tags(1)[0].origin.z, model.surfaces()[0].shaders()), (-3.5, &["s".to_owned()][..]));
    }
}
