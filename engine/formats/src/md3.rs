//! MD3 models: triangle meshes with every vertex stored for every frame, and tags to join them by.

use glam::{Vec2, Vec3};

use crate::FormatError;
use crate::bsp::Bounds;
use crate::reader::{Reader, Record};

/// What a file starts with.
pub const MAGIC: [u8; 4] = *b"IDP3";
/// The most frames in a model.
pub const MAX_FRAMES: usize = 4096;
/// The most tags in a model.
pub const MAX_TAGS: usize = 64;
/// The most surfaces in a model.
pub const MAX_SURFACES: usize = 256;
/// The most vertices in a surface.
pub const MAX_VERTICES: usize = 1 << 16;
/// The most triangles in a surface.
pub const MAX_TRIANGLES: usize = 1 << 17;
/// The most vertices in a model, counted over all its frames.
pub const MAX_POSED_VERTICES: usize = 1 << 23;

const VERSION: i32 = 15;
const MAX_SHADERS: usize = 256;
const MAX_OFFSET: usize = 1 << 30;
const NAME_BYTES: usize = 64;
const HEADER_BYTES: usize = 108;
const FRAME_BYTES: usize = 56;
const TAG_BYTES: usize = 112;
const SHADER_BYTES: usize = 68;
const TRIANGLE_BYTES: usize = 12;
const VERTEX_BYTES: usize = 8;
const UNITS_PER_STEP: f32 = 1.0 / 64.0;

/// A validated model. It has at least one frame.
#[derive(Debug, Clone, PartialEq)]
pub struct Md3 {
    frames: Vec<Bounds>,
    /// Every tag of the first frame, then of the second, and so on.
    tags: Vec<Tag>,
    surfaces: Vec<Surface>,
}

/// A place where another model is attached.
#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    /// As written.
    pub name: String,
    /// Where it is.
    pub origin: Vec3,
    /// Forward, left and up.
    pub axes: [Vec3; 3],
}

/// A part of a model with a shader of its own. It may be empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    name: String,
    shaders: Vec<String>,
    triangles: Vec<[u32; 3]>,
    texture: Vec<Vec2>,
    vertices: Vec<Vertex>,
}

/// A vertex in one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vertex {
    steps: [i16; 3],
    /// The normal's angle down from +z, then its angle around z from +x, in 256ths of a turn.
    pub normal: [u8; 2],
}

impl Vertex {
    /// Where it is.
    pub fn position(&self) -> Vec3 {
        Vec3::from(self.steps.map(f32::from)) * UNITS_PER_STEP
    }
}

impl Md3 {
    /// Reads and checks the whole of an `.md3` file. `file` is its name, for errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        let reader = Reader::new(file, bytes);
        let header = Header::read(&mut reader.record("header", 0, HEADER_BYTES)?)?;
        let frames = reader
            .table("frames", header.frames_at, header.frames, FRAME_BYTES)?
            .read(|frame| Ok(Bounds { min: frame.vec3("min")?, max: frame.vec3("max")? }))?;
        let tags =
            reader.table("tags", header.tags_at, header.tags * header.frames, TAG_BYTES)?.read(read_tag)?;

        // Surfaces may overlap in the file, so its size alone does not bound the memory they take.
        let mut room = Room {
            vertices: MAX_POSED_VERTICES.min(bytes.len() / VERTEX_BYTES),
            triangles: bytes.len() / TRIANGLE_BYTES,
            shaders: bytes.len() / SHADER_BYTES,
        };
        let mut surfaces = Vec::with_capacity(header.surfaces);
        let mut at = header.surfaces_at;
        for index in 0..header.surfaces {
            let (surface, length) = read_surface(reader, at, header.frames, &mut room)
                .map_err(|error| error.within("surfaces", index))?;
            surfaces.push(surface);
            at += length;
        }
        Ok(Self { frames, tags, surfaces })
    }

    /// The box that the file gives for each frame.
    pub fn frames(&self) -> &[Bounds] {
        &self.frames
    }

    /// The tags in one frame. Panics if there is no such frame.
    pub fn tags(&self, frame: usize) -> &[Tag] {
        let count = self.tags.len() / self.frames.len();
        &self.tags[frame * count..][..count]
    }

    /// Its parts. A model that only holds others together has none.
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }
}

impl Surface {
    /// The name by which skins know it: in lower case, without a level of detail such as `_1`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the shaders that it can wear, as written. The first is the usual one.
    pub fn shaders(&self) -> &[String] {
        &self.shaders
    }

    /// Indices of vertices, clockwise from the front.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The texture coordinates of each vertex.
    pub fn texture(&self) -> &[Vec2] {
        &self.texture
    }

    /// The vertices in one frame. Panics if there is no such frame.
    pub fn vertices(&self, frame: usize) -> &[Vertex] {
        let count = self.texture.len();
        &self.vertices[frame * count..][..count]
    }
}

struct Header {
    frames: usize,
    tags: usize,
    surfaces: usize,
    frames_at: usize,
    tags_at: usize,
    surfaces_at: usize,
}

impl Header {
    fn read(record: &mut Record) -> Result<Self, FormatError> {
        record.signature(&MAGIC, "an MD3 model", VERSION)?;
        record.bytes("name", NAME_BYTES)?;
        record.i32("flags")?;
        let frames = record.some("frames", MAX_FRAMES)?;
        let tags = record.count("tags", MAX_TAGS)?;
        let surfaces = record.count("surfaces", MAX_SURFACES)?;
        record.i32("skins")?;
        Ok(Self {
            frames,
            tags,
            surfaces,
            frames_at: record.count("frames offset", MAX_OFFSET)?,
            tags_at: record.count("tags offset", MAX_OFFSET)?,
            surfaces_at: record.count("surfaces offset", MAX_OFFSET)?,
        })
    }
}

/// What the surfaces still to be read may hold.
struct Room {
    vertices: usize,
    triangles: usize,
    shaders: usize,
}

fn read_tag(record: &mut Record) -> Result<Tag, FormatError> {
    Ok(Tag {
        name: record.text("name", NAME_BYTES)?,
        origin: record.vec3("origin")?,
        axes: [record.vec3("axes")?, record.vec3("axes")?, record.vec3("axes")?],
    })
}

/// Gives the surface at `at` and its length in bytes.
fn read_surface(
    reader: Reader,
    at: usize,
    frames: usize,
    room: &mut Room,
) -> Result<(Surface, usize), FormatError> {
    let mut header = reader.record("header", at, HEADER_BYTES)?;
    header.i32("magic")?;
    let name = surface_name(&header.text("name", NAME_BYTES)?);
    header.i32("flags")?;
    // The model's own count of frames is the one that counts.
    header.i32("frames")?;
    let shaders = header.count("shaders", MAX_SHADERS.min(room.shaders))?;
    let vertices = header.count("vertices", MAX_VERTICES.min(room.vertices / frames))?;
    let triangles = header.count("triangles", MAX_TRIANGLES.min(room.triangles))?;
    room.vertices -= vertices * frames;
    room.triangles -= triangles;
    room.shaders -= shaders;

    let mut table = |name, count, size| reader.table(name, at + header.count(name, MAX_OFFSET)?, count, size);
    let triangles =
        table("triangles", triangles, TRIANGLE_BYTES)?.read(|triangle| triangle.triangle(vertices))?;
    let shaders = table("shaders", shaders, SHADER_BYTES)?.read(|shader| shader.text("name", NAME_BYTES))?;
    let texture = table("texture", vertices, 8)?.read(|place| place.vec2("coordinates"))?;
    let vertices = table("vertices", vertices * frames, VERTEX_BYTES)?
        .bytes()
        .as_chunks()
        .0
        .iter()
        .map(read_vertex)
        .collect();
    Ok((Surface { name, shaders, triangles, texture, vertices }, header.count("length", MAX_OFFSET)?))
}

fn read_vertex(&[x0, x1, y0, y1, z0, z1, polar, azimuth]: &[u8; 8]) -> Vertex {
    Vertex { steps: [[x0, x1], [y0, y1], [z0, z1]].map(i16::from_le_bytes), normal: [polar, azimuth] }
}

fn surface_name(written: &str) -> String {
    let mut rest = written.chars();
    let name = match (rest.next_back(), rest.next_back()) {
        (Some(_), Some('_')) if !rest.as_str().is_empty() => rest.as_str(),
        _ => written,
    };
    name.to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, with_word};

    const SURFACE_AT: usize = HEADER_BYTES + 2 * (FRAME_BYTES + TAG_BYTES);

    /// Two frames of a tag and a triangle, which both move up.
    fn file() -> Vec<u8> {
        let name = |text: &str| [text.as_bytes(), &vec![0; NAME_BYTES - text.len()]].concat();
        let ints = |values: &[i32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
        let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
        let frame = [floats(&[-1.0, -2.0, -3.0, 1.0, 2.0, 3.0]), vec![0; 32]].concat();
        let tag =
            |z| [name("tag_a"), floats(&[0.0, 0.0, z, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])].concat();
        let vertices = |z| [64, 0, 0, 0, z, 0, 7, 9].repeat(3);
        [
            [&MAGIC[..], &ints(&[15]), &name(""), &ints(&[0, 2, 1, 1, 0, 108, 220, SURFACE_AT as i32, 0])]
                .concat(),
            [frame.repeat(2), tag(0.0), tag(8.0)].concat(),
            [&MAGIC[..], &name("H_Head_1"), &ints(&[0, 2, 1, 3, 1, 108, 120, 188, 212, 260])].concat(),
            [ints(&[0, 1, 2]), name("models\\A"), ints(&[0]), floats(&[0.5; 6]), vertices(0), vertices(128)]
                .concat(),
        ]
        .concat()
    }

    fn with(at: usize, value: i32) -> Result<Md3, FormatError> {
        Md3::parse("a.md3", &with_word(file(), at, value))
    }

    #[test]
    fn frames_tags_and_surfaces_are_read() {
        let md3 = Md3::parse("a.md3", &file()).unwrap();
        assert_eq!(md3.frames()[1].max, Vec3::new(1.0, 2.0, 3.0));
        assert_eq!(md3.tags(1), [Tag { name: "tag_a".into(), origin: Vec3::Z * 8.0, axes: Vec3::AXES }]);
        let surface = &md3.surfaces()[0];
        assert_eq!((surface.name(), &*surface.shaders()[0]), ("h_head", "models\\A"));
        assert_eq!((surface.triangles(), surface.texture()[2]), (&[[0, 1, 2]][..], Vec2::splat(0.5)));
        let vertex = surface.vertices(1)[2];
        assert_eq!((vertex.position(), vertex.normal), (Vec3::new(1.0, 0.0, 2.0), [7, 9]));
    }

    #[test]
    fn a_model_may_have_only_tags() {
        assert_eq!(with(84, 0).unwrap().surfaces(), []);
    }

    #[test]
    fn errors_name_the_file_and_the_field() {
        let error = |at, value| with(at, value).unwrap_err().to_string();
        assert_eq!(error(0, 0), "a.md3: header.magic: not an MD3 model");
        assert_eq!(error(76, 0), "a.md3: header.frames: there are none");
        assert_eq!(error(76, 5000), "a.md3: header.frames: 5000 is over the limit of 4096");
        assert_eq!(
            error(SURFACE_AT + 112, 3),
            "a.md3: surfaces[0].triangles[0].corner: index 3 out of range (3 entries)"
        );
    }

    #[test]
    fn surfaces_that_share_their_bytes_cannot_outgrow_the_file() {
        // A surface of no length is followed by itself.
        let repeated = |shaders: i32, vertices: i32| {
            let mut bytes = file();
            let counts = [(76, shaders), (80, vertices), (84, 0), (104, 0)];
            for (at, value) in
                counts.map(|(at, value)| (SURFACE_AT + at, value)).into_iter().chain([(84, 256)])
            {
                bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
            }
            Md3::parse("a.md3", &bytes).unwrap_err().cause().to_owned()
        };
        assert_eq!(repeated(1, 0), "surfaces[10].header.shaders: 1 is over the limit of 0");
        assert_eq!(repeated(0, 3), "surfaces[14].header.vertices: 3 is over the limit of 2");
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        let bytes = file();
        assert!((0..bytes.len()).all(|length| Md3::parse("a.md3", &bytes[..length]).is_err()));
    }

    proptest! {
        #![proptest_config(seeded(4096))]

        #[test]
        fn a_damaged_model_is_refused_or_safe_to_index(
            word in 0..file().len() / 4,
            value in prop_oneof![-2..300, any::<i32>()],
        ) {
            if let Ok(md3) = with(4 * word, value) {
                let last = md3.frames().len() - 1;
                prop_assert!(md3.tags(last).iter().all(|tag| tag.origin.is_finite()));
                for surface in md3.surfaces() {
                    let count = surface.vertices(last).len();
                    prop_assert!(surface.triangles().as_flattened().iter().all(|&index| (index as usize) < count));
                }
            }
        }
    }
}
