//! Inter-Quake Models, version 2: meshes in a rest pose, and a skeleton that moves them.

mod arrays;
mod skeleton;

use std::ops::Range;

use glam::{Vec2, Vec3};

pub use self::skeleton::{Joint, Skeleton};
use crate::FormatError;
use crate::bsp::Bounds;
use crate::md3::MAX_SURFACES;
use crate::reader::{Reader, Record, terminated_text};

/// What a file starts with.
pub const MAGIC: [u8; 16] = *b"INTERQUAKEMODEL\0";
/// The most vertices in a model.
pub const MAX_VERTICES: usize = 1 << 20;
/// The most triangles in a model.
pub const MAX_TRIANGLES: usize = 1 << 21;
/// The most joints in a model.
pub const MAX_JOINTS: usize = 255;
/// The most joints in a model, counted over all its frames.
pub const MAX_POSED_JOINTS: usize = 1 << 20;

const VERSION: i32 = 2;
const HEADER_BYTES: usize = 124;
const MAX_OFFSET: usize = 1 << 30;
const MAX_FRAMES: usize = 1 << 16;
const MAX_ARRAYS: usize = 64;
const MAX_NAME_BYTES: usize = 255;

/// A validated model.
#[derive(Debug, Clone, PartialEq)]
pub struct Iqm {
    meshes: Vec<Mesh>,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    skeleton: Skeleton,
    bounds: Option<Bounds>,
}

/// A part of a model with a shader of its own. It may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mesh {
    /// The name by which skins know it, in lower case.
    pub name: String,
    /// The name of its shader, as written.
    pub shader: String,
    /// Its share of the model's vertices.
    pub vertices: Range<usize>,
    /// Its share of the model's triangles, which use no other vertices.
    pub triangles: Range<usize>,
}

/// A vertex in the rest pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Points out of the surface. Its length is 1, or else 0.
    pub normal: Vec3,
    /// Its texture coordinates.
    pub texture: Vec2,
    /// RGBA, if the model has colours.
    pub color: Option<[u8; 4]>,
    /// The joints that move it. In a model that has none these are 0.
    pub joints: [u8; 4],
    /// How much each of them counts. The sum is 255, or 0 for a vertex that stays where it is.
    pub shares: [u8; 4],
}

impl Iqm {
    /// Reads and checks the whole of an `.iqm` file. `file` is its name, for errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        let reader = Reader::new(file, bytes);
        let header = Header::read(&mut reader.record("header", 0, HEADER_BYTES)?)?;
        let names = Names(reader.bytes("text", header.text.at, header.text.count)?);
        let triangles = reader.table("triangles", header.triangles.at, header.triangles.count, 12)?;
        let triangles = triangles.read(|triangle| triangle.triangle(header.vertices))?;
        let mut taken = [0; 2];
        let meshes = reader.table("meshes", header.meshes.at, header.meshes.count, 24)?;
        let meshes = meshes.read(|mesh| read_mesh(mesh, names, header.vertices, &triangles, &mut taken))?;
        let bounds = (header.bounds_at != 0 && header.frames > 0).then(|| {
            let mut first = reader.record("bounds", header.bounds_at, 32)?;
            Ok(Bounds { min: first.vec3("min")?, max: first.vec3("max")? })
        });
        Ok(Self {
            skeleton: Skeleton::read(reader, &header, names)?,
            vertices: arrays::read(reader, &header, &triangles)?,
            bounds: bounds.transpose()?,
            meshes,
            triangles,
        })
    }

    /// Its parts. A model that only holds others together has none.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The vertices of all meshes.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The triangles of all meshes, as indices into [`Iqm::vertices`], clockwise from the front.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Its joints and their frames.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The box that the file gives for the first frame, if it gives one.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }
}

/// How many records a table has, and where it is.
#[derive(Clone, Copy)]
struct Span {
    count: usize,
    at: usize,
}

struct Header {
    text: Span,
    meshes: Span,
    arrays: Span,
    vertices: usize,
    triangles: Span,
    joints: Span,
    poses: Span,
    frames: usize,
    frames_at: usize,
    bounds_at: usize,
}

impl Header {
    fn read(record: &mut Record) -> Result<Self, FormatError> {
        let span = |record: &mut Record, field, limit| {
            Ok::<_, FormatError>(Span {
                count: record.count(field, limit)?,
                at: record.count(field, MAX_OFFSET)?,
            })
        };
        record.signature(&MAGIC, "an IQM model", VERSION)?;
        record.bytes("length and flags", 8)?;
        let (text, meshes) = (span(record, "text", MAX_OFFSET)?, span(record, "meshes", MAX_SURFACES)?);
        let (count, vertices) =
            (record.count("arrays", MAX_ARRAYS)?, record.count("vertices", MAX_VERTICES)?);
        let arrays = Span { count, at: record.count("arrays", MAX_OFFSET)? };
        let triangles = span(record, "triangles", MAX_TRIANGLES)?;
        record.i32("adjacency")?;
        let (joints, poses) = (span(record, "joints", MAX_JOINTS)?, span(record, "poses", MAX_JOINTS)?);
        if ![0, joints.count].contains(&poses.count) {
            return Err(record.error("poses", format_args!("{} for {} joints", poses.count, joints.count)));
        }
        // Frames are numbered straight through, whichever animation they belong to.
        record.bytes("animations", 8)?;
        let frames = record.count("frames", MAX_FRAMES.min(MAX_POSED_JOINTS / poses.count.max(1)))?;
        record.i32("channels")?;
        let (frames_at, bounds_at) =
            (record.count("frames", MAX_OFFSET)?, record.count("bounds", MAX_OFFSET)?);
        Ok(Self { text, meshes, arrays, vertices, triangles, joints, poses, frames, frames_at, bounds_at })
    }
}

/// The text that records point into.
#[derive(Clone, Copy)]
struct Names<'a>(&'a [u8]);

impl Names<'_> {
    fn read(self, record: &mut Record, field: &str) -> Result<String, FormatError> {
        let rest = &self.0[record.count(field, self.0.len())?..];
        Ok(terminated_text(&rest[..rest.len().min(MAX_NAME_BYTES)]))
    }
}

/// `taken` counts the vertices and the triangles of the meshes so far.
fn read_mesh(
    record: &mut Record,
    names: Names,
    vertex_count: usize,
    all_triangles: &[[u32; 3]],
    taken: &mut [usize; 2],
) -> Result<Mesh, FormatError> {
    let (name, shader) = (names.read(record, "name")?.to_ascii_lowercase(), names.read(record, "material")?);
    let vertices = record.range("vertices", vertex_count)?;
    let triangles = record.range("triangles", all_triangles.len())?;
    *taken = [taken[0] + vertices.len(), taken[1] + triangles.len()];
    if taken[0] > vertex_count || taken[1] > all_triangles.len() {
        return Err(record.error("vertices", "the meshes overlap"));
    }
    let mut corners = all_triangles[triangles.clone()].as_flattened().iter();
    match corners.find(|&&corner| !vertices.contains(&(corner as usize))) {
        Some(stray) => Err(record.error("triangles", format_args!("vertex {stray} belongs to another mesh"))),
        None => Ok(Mesh { name, shader, vertices, triangles }),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::samples::{Arm, Encoding};
    use crate::testing::{seeded, with_word};

    fn with(at: usize, value: i32) -> Result<Iqm, FormatError> {
        Iqm::parse("a.iqm", &with_word(Arm::iqm(Encoding::Usual), at, value))
    }

    fn skinned(iqm: &Iqm, frames: [usize; 2], fraction: f32) -> Vec<Vec3> {
        let joints = iqm.skeleton().skinning(frames, fraction);
        let moved = |vertex: &Vertex| {
            let pulls = vertex.joints.into_iter().zip(vertex.shares);
            pulls
                .map(|(joint, share)| {
                    joints[usize::from(joint)].transform_point3(vertex.position) * f32::from(share)
                })
                .sum::<Vec3>()
                / 255.0
        };
        iqm.vertices().iter().map(moved).collect()
    }

    #[test]
    fn the_skeleton_bends_the_mesh_however_its_numbers_are_stored() {
        let usual = Iqm::parse("a.iqm", &Arm::iqm(Encoding::Usual)).unwrap();
        for encoding in [Encoding::Usual, Encoding::Unusual] {
            let iqm = Iqm::parse("a.iqm", &Arm::iqm(encoding)).unwrap();
            assert_eq!((&*iqm.meshes()[0].name, &*iqm.meshes()[0].shader), ("arm", Arm::SHADERS[0]));
            for (position, wanted) in skinned(&iqm, [1, 1], 0.0).into_iter().zip(Arm::positions(1)) {
                assert!(position.abs_diff_eq(wanted, 0.05), "{encoding:?}: {position} is not at {wanted}");
            }
            for (vertex, usual) in iqm.vertices().iter().zip(usual.vertices()) {
                assert!(
                    vertex.normal.dot(usual.normal) > 0.7 && vertex.texture == usual.texture,
                    "{vertex:?}"
                );
            }
        }
    }

    #[test]
    fn between_frames_a_joint_turns_and_does_not_cut_the_corner() {
        let iqm = Iqm::parse("a.iqm", &Arm::iqm(Encoding::Usual)).unwrap();
        let hand = Vec3::from(iqm.skeleton().places([0, 1], 0.5)[2].translation);
        assert!(
            (hand.distance(Vec3::Z * 16.0) - 16.0).abs() < 0.01 && (hand.y + 11.31).abs() < 0.01,
            "{hand}"
        );
    }

    #[test]
    fn a_skeleton_with_no_frames_stands_at_rest() {
        let iqm = with(92, 0).unwrap();
        assert_eq!((iqm.skeleton().frames(), skinned(&iqm, [0, 0], 0.0)), (1, Arm::positions(0)));
    }

    #[test]
    fn errors_name_the_file_and_the_field() {
        let error = |at, value| with(at, value).unwrap_err().to_string();
        assert_eq!(error(0, 0), "a.iqm: header.magic: not an IQM model");
        assert_eq!(error(16, 1), "a.iqm: header.version: 1, but only 2 is supported");
        assert_eq!(error(76, 2), "a.iqm: header.poses: 2 for 3 joints");
        assert_eq!(error(92, 1 << 20), "a.iqm: header.frames: 1048576 is over the limit of 65536");
        assert_eq!(error(44, 0), "a.iqm: arrays: none holds positions");
    }

    proptest! {
        #![proptest_config(seeded(4096))]

        #[test]
        fn a_damaged_model_is_refused_or_safe_to_pose(
            word in 0..Arm::iqm(Encoding::Usual).len() / 4,
            value in prop_oneof![-2..300, any::<i32>()],
        ) {
            if let Ok(iqm) = with(4 * word, value)
                && !iqm.skeleton().joints().is_empty()
            {
                let positions = skinned(&iqm, [0, iqm.skeleton().frames() - 1], 0.3);
                prop_assert!(iqm.triangles().as_flattened().iter().all(|&at| (at as usize) < positions.len()));
            }
        }
    }
}
