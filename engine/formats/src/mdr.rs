//! MDR models: meshes that hang on bones, with every bone stored for every frame.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use crate::FormatError;
use crate::bsp::Bounds;
use crate::md3::{MAX_FRAMES, MAX_POSED_VERTICES, MAX_SURFACES, MAX_TAGS, MAX_TRIANGLES, MAX_VERTICES};
use crate::reader::{Reader, Record};

/// What a file starts with.
pub const MAGIC: [u8; 4] = *b"RDM5";
/// The most bones in a model.
pub const MAX_BONES: usize = 256;
/// The most levels of detail in a model.
pub const MAX_LEVELS: usize = 8;
/// The most ties of a vertex to a bone in a model, counted over all its frames.
pub const MAX_POSED_WEIGHTS: usize = 1 << 25;

const VERSION: i32 = 2;
const MAX_OFFSET: usize = 1 << 30;
const NAME_BYTES: usize = 64;
const HEADER_BYTES: usize = 104;
const SURFACE_BYTES: usize = 168;
const VERTEX_BYTES: usize = 24;
const WEIGHT_BYTES: usize = 20;
const TRIANGLE_BYTES: usize = 12;

/// A validated model. It has at least one frame and one level of detail.
#[derive(Debug, Clone, PartialEq)]
pub struct Mdr {
    frames: Vec<Frame>,
    tags: Vec<Tag>,
    levels: Vec<Vec<Surface>>,
}

/// The skeleton at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// The box that the file gives.
    pub bounds: Bounds,
    /// Where each bone is in the model.
    pub bones: Vec<Affine3A>,
}

/// A bone to which another model is attached.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tag {
    /// As written.
    pub name: String,
    /// An index into each frame's bones.
    pub bone: usize,
}

/// A part of a model with a shader of its own. It may be empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    /// The name by which skins know it, in lower case.
    pub name: String,
    /// The name of its shader, as written.
    pub shader: String,
    /// Indices of vertices, clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Its vertices.
    pub vertices: Vec<Vertex>,
}

/// A vertex, which has a place of its own relative to each bone that moves it.
#[derive(Debug, Clone, PartialEq)]
pub struct Vertex {
    /// Its texture coordinates.
    pub texture: Vec2,
    normal: Vec3,
    weights: Vec<Weight>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Weight {
    bone: usize,
    share: f32,
    offset: Vec3,
}

impl Vertex {
    /// Its position and its normal in one of its model's frames. The position need not be finite.
    pub fn posed(&self, frame: &Frame) -> (Vec3, Vec3) {
        let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
        for &Weight { bone, share, offset } in &self.weights {
            position += share * frame.bones[bone].transform_point3(offset);
            normal += share * frame.bones[bone].transform_vector3(self.normal);
        }
        (position, normal.normalize_or_zero())
    }
}

impl Mdr {
    /// Reads and checks the whole of an `.mdr` file. `file` is its name, for errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        let reader = Reader::new(file, bytes);
        let mut header = reader.record("header", 0, HEADER_BYTES)?;
        header.signature(&MAGIC, "an MDR model", VERSION)?;
        header.bytes("name", NAME_BYTES)?;
        let (frames, bones) = (header.some("frames", MAX_FRAMES)?, header.count("bones", MAX_BONES)?);
        // A negative offset says that the bones are packed.
        let frames_at = header.i32("frames offset")?;
        let (levels, mut level_at) =
            (header.some("levels", MAX_LEVELS)?, header.count("levels offset", MAX_OFFSET)?);
        let (tags, tags_at) = (header.count("tags", MAX_TAGS)?, header.count("tags offset", MAX_OFFSET)?);

        let mut room = Room {
            bones,
            vertices: (MAX_POSED_VERTICES / frames).min(bytes.len() / VERTEX_BYTES),
            weights: (MAX_POSED_WEIGHTS / frames).min(bytes.len() / WEIGHT_BYTES),
            triangles: bytes.len() / TRIANGLE_BYTES,
        };
        let levels = (0..levels).map(|index| {
            read_level(reader, &mut level_at, &mut room).map_err(|error| error.within("levels", index))
        });
        let frame_bytes = if frames_at < 0 { 40 + 24 * bones } else { 56 + 48 * bones };
        Ok(Self {
            levels: levels.collect::<Result<_, _>>()?,
            frames: reader
                .table("frames", frames_at.unsigned_abs() as usize, frames, frame_bytes)?
                .read(|frame| read_frame(frame, bones, frames_at < 0))?,
            tags: reader
                .table("tags", tags_at, tags, 36)?
                .read(|tag| Ok(Tag { bone: tag.index("bone", bones)?, name: tag.text("name", 32)? }))?,
        })
    }

    /// Its frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Its tags.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The surfaces of each level of detail, finest first.
    pub fn levels(&self) -> &[Vec<Surface>] {
        &self.levels
    }
}

/// What the surfaces still to be read may hold. They may overlap in the file, so its size alone is no bound.
struct Room {
    bones: usize,
    vertices: usize,
    weights: usize,
    triangles: usize,
}

fn read_frame(record: &mut Record, bones: usize, is_packed: bool) -> Result<Frame, FormatError> {
    let bounds = Bounds { min: record.vec3("min")?, max: record.vec3("max")? };
    record.bytes("sphere and name", if is_packed { 16 } else { 32 })?;
    let bones = (0..bones).map(|_| if is_packed { read_packed_bone(record) } else { read_bone(record) });
    Ok(Frame { bounds, bones: bones.collect::<Result<_, _>>()? })
}

fn read_bone(record: &mut Record) -> Result<Affine3A, FormatError> {
    let mut row = || Ok::<_, FormatError>((record.vec3("bone")?, record.f32("bone")?));
    let rows = [row()?, row()?, row()?];
    Ok(bone(rows.map(|row| row.0), rows.map(|row| row.1).into()))
}

/// Twelve numbers that count from the middle of 16 bits: the origin in 64ths, and then the rows.
fn read_packed_bone(record: &mut Record) -> Result<Affine3A, FormatError> {
    let bytes: [u8; 24] = record.array("bone")?;
    let number = |at: usize| f32::from(u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])) - 32768.0;
    let vector = |at: usize| Vec3::new(number(at), number(at + 1), number(at + 2));
    Ok(bone([3, 6, 9].map(|at| vector(at) / 32766.0), vector(0) / 64.0))
}

fn bone([x, y, z]: [Vec3; 3], origin: Vec3) -> Affine3A {
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z).transpose(), origin)
}

/// Reads the level at `at`, and moves that to the next.
fn read_level(reader: Reader, at: &mut usize, room: &mut Room) -> Result<Vec<Surface>, FormatError> {
    let mut header = reader.record("header", *at, 12)?;
    let count = header.count("surfaces", MAX_SURFACES)?;
    let mut surface_at = *at + header.count("surfaces offset", MAX_OFFSET)?;
    *at += header.count("length", MAX_OFFSET)?;
    (0..count)
        .map(|index| {
            read_surface(reader, &mut surface_at, room).map_err(|error| error.within("surfaces", index))
        })
        .collect()
}

/// Reads the surface at `at`, and moves that to the next.
fn read_surface(reader: Reader, at: &mut usize, room: &mut Room) -> Result<Surface, FormatError> {
    let mut header = reader.record("header", *at, SURFACE_BYTES)?;
    header.i32("magic")?;
    let name = header.text("name", NAME_BYTES)?.to_ascii_lowercase();
    let shader = header.text("shader", NAME_BYTES)?;
    header.bytes("links", 8)?;
    let vertices = header.count("vertices", MAX_VERTICES.min(room.vertices))?;
    let mut vertex_at = *at + header.count("vertices offset", MAX_OFFSET)?;
    let triangles = header.count("triangles", MAX_TRIANGLES.min(room.triangles))?;
    let triangles_at = *at + header.count("triangles offset", MAX_OFFSET)?;
    header.bytes("bones", 8)?;
    *at += header.count("length", MAX_OFFSET)?;
    room.vertices -= vertices;
    room.triangles -= triangles;

    let triangles = reader.table("triangles", triangles_at, triangles, TRIANGLE_BYTES)?;
    let triangles = triangles.read(|triangle| triangle.triangle(vertices))?;
    let vertices = (0..vertices).map(|index| {
        read_vertex(reader, &mut vertex_at, room).map_err(|error| error.within("vertices", index))
    });
    Ok(Surface { name, shader, triangles, vertices: vertices.collect::<Result<_, _>>()? })
}

/// Reads the vertex at `at`, and moves that to the next.
fn read_vertex(reader: Reader, at: &mut usize, room: &mut Room) -> Result<Vertex, FormatError> {
    let mut header = reader.record("header", *at, VERTEX_BYTES)?;
    let (normal, texture) = (header.vec3("normal")?, header.vec2("texture")?);
    let count = header.count("weights", room.weights)?;
    room.weights -= count;
    let weights = reader.table("weights", *at + VERTEX_BYTES, count, WEIGHT_BYTES)?.read(|weight| {
        let bone = weight.index("bone", room.bones)?;
        Ok(Weight { bone, share: weight.f32("share")?, offset: weight.vec3("offset")? })
    })?;
    *at += VERTEX_BYTES + count * WEIGHT_BYTES;
    Ok(Vertex { texture, normal, weights })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::samples::Arm;
    use crate::testing::{seeded, with_word};

    fn with(at: usize, value: i32) -> Result<Mdr, FormatError> {
        Mdr::parse("a.mdr", &with_word(Arm::mdr(false), at, value))
    }

    #[test]
    fn plain_and_packed_bones_bend_the_mesh_alike() {
        for is_packed in [false, true] {
            let mdr = Mdr::parse("a.mdr", &Arm::mdr(is_packed)).unwrap();
            let (bent, surface) = (&mdr.frames()[1], &mdr.levels()[0][0]);
            assert_eq!((mdr.levels().len(), &*surface.name, &*surface.shader), (2, "arm", Arm::SHADERS[0]));
            for (vertex, wanted) in surface.vertices.iter().zip(Arm::positions(1)) {
                assert!(vertex.posed(bent).0.abs_diff_eq(wanted, 0.01), "{vertex:?} is not at {wanted}");
            }
            assert!(Vec3::from(bent.bones[mdr.tags()[0].bone].translation).abs_diff_eq(Arm::HAND[1], 0.01));
        }
    }

    #[test]
    fn errors_name_the_file_and_the_field() {
        let error = |at, value| with(at, value).unwrap_err().to_string();
        assert_eq!(error(0, 0), "a.mdr: header.magic: not an MDR model");
        assert_eq!(error(72, 0), "a.mdr: header.frames: there are none");
        assert_eq!(
            error(76, 1),
            "a.mdr: levels[0].surfaces[0].vertices[5].weights[1].bone: index 1 out of range (1 entries)"
        );
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        let bytes = Arm::mdr(true);
        assert!((0..bytes.len()).all(|length| Mdr::parse("a.mdr", &bytes[..length]).is_err()));
    }

    proptest! {
        #![proptest_config(seeded(4096))]

        #[test]
        fn a_damaged_model_is_refused_or_safe_to_pose(
            word in 0..Arm::mdr(false).len() / 4,
            value in prop_oneof![-2..300, any::<i32>()],
        ) {
            for mdr in with(4 * word, value).iter() {
                for surface in mdr.levels().iter().flatten() {
                    for &corner in surface.triangles.as_flattened() {
                        prop_assert!(surface.vertices[corner as usize].posed(&mdr.frames()[0]).1.is_finite());
                    }
                }
            }
        }
    }
}
