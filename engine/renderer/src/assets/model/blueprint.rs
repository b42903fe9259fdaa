//! Turns each format of model into meshes, tags and extents.

use glam::{Vec2, Vec3};
use harena_formats::bsp::Bounds;
use harena_formats::iqm::Iqm;
use harena_formats::md3::{self, Md3};
use harena_formats::mdr::{self, Mdr};
use harena_scene::Orientation;

use super::{Part, Rig, orientation, tame};
use crate::AssetError;
use crate::assets::MaterialId;
use crate::frame::{Mesh, Paint, Point, Weights};
use crate::space::{Compass, Extent};

/// No coordinate of a model is larger. The world is a sixteenth as wide.
pub const MAX_REACH: f32 = (1 << 20) as f32;
/// Far more than a frame could draw twice, and well within one of the device's buffers.
const MAX_TRIANGLES: usize = 1 << 22;
/// What a tag's or a surface's name and the rest of its record may take.
const RECORD_BYTES: usize = 512;

/// A model as its files have it.
pub enum Source {
    /// A file for each level of detail. None has fewer frames than the first.
    Md3(Vec<Md3>),
    Mdr(Mdr),
    Iqm(Iqm),
}

/// A model that lacks only its materials, for each of which its parts have a slot.
pub struct Blueprint {
    pub levels: Vec<(Mesh, Vec<Part>)>,
    pub bounds: Bounds,
    pub extents: Vec<Extent>,
    pub rig: Rig,
}

impl Source {
    /// The bytes that its blueprint would take, or why it is too large for any.
    pub fn weigh(&self, file: &str) -> Result<usize, AssetError> {
        let (frames, tags, surfaces): (_, _, Vec<_>) = match self {
            Self::Md3(levels) => {
                let surfaces = levels.iter().flat_map(Md3::surfaces);
                let sizes = surfaces.map(|it| (it.texture().len(), it.triangles().len()));
                (levels[0].frames().len(), levels[0].tags(0).len(), sizes.collect())
            }
            Self::Mdr(mdr) => {
                let sizes = mdr.levels().iter().flatten().map(|it| (it.vertices.len(), it.triangles.len()));
                (mdr.frames().len(), mdr.tags().len(), sizes.collect())
            }
            Self::Iqm(iqm) => (1, iqm.meshes().len(), vec![(iqm.vertices().len(), iqm.triangles().len())]),
        };
        let (vertices, triangles) = surfaces.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        if triangles > MAX_TRIANGLES {
            return Err(AssetError::Limit(format!("{file}: more than {MAX_TRIANGLES} triangles")));
        }
        let motion = match self {
            Self::Iqm(iqm) => {
                let extents = iqm.skeleton().frames() * size_of::<Extent>();
                iqm.skeleton().size_in_bytes() + extents + vertices * size_of::<Weights>()
            }
            Self::Md3(_) | Self::Mdr(_) => frames * (size_of::<Extent>() + tags * size_of::<Orientation>()),
        };
        let mesh =
            vertices * (size_of::<Paint>() + frames * size_of::<Point>()) + triangles * size_of::<[u32; 3]>();
        Ok(mesh
            + motion
            + (surfaces.len() + tags) * RECORD_BYTES
            + self.shaders().len() * size_of::<MaterialId>())
    }

    /// The name of the shader for each slot of its blueprint.
    pub fn shaders(&self) -> Vec<&str> {
        match self {
            Self::Md3(levels) => levels.iter().flat_map(Md3::surfaces).flat_map(md3_shaders).collect(),
            Self::Mdr(mdr) => mdr.levels().iter().flatten().map(|surface| &*surface.shader).collect(),
            Self::Iqm(iqm) => iqm.meshes().iter().map(|mesh| &*mesh.shader).collect(),
        }
    }

    pub fn lay_out(&self) -> Blueprint {
        match self {
            Self::Md3(levels) => from_md3(levels),
            Self::Mdr(mdr) => from_mdr(mdr),
            Self::Iqm(iqm) => from_iqm(iqm),
        }
    }
}

/// A surface that names no shader has one with no name.
fn md3_shaders(surface: &md3::Surface) -> impl Iterator<Item = &str> {
    surface.shaders().iter().map(String::as_str).chain(surface.shaders().is_empty().then_some(""))
}

fn from_md3(files: &[Md3]) -> Blueprint {
    let (finest, compass) = (&files[0], Compass::new());
    let frames = 0..finest.frames().len();
    let level = |md3: &Md3| {
        let mut mesh = Mesh::default();
        let parts = md3.surfaces().iter().map(|it| {
            add_part(
                &mut mesh,
                it.name(),
                md3_shaders(it).count(),
                it.texture().iter().copied(),
                it.triangles(),
            )
        });
        let parts = parts.collect();
        mesh.points.reserve_exact(mesh.paints.len() * frames.len());
        for frame in frames.clone() {
            for surface in md3.surfaces() {
                let vertices = surface.vertices(frame).iter();
                mesh.points
                    .extend(vertices.map(|it| Point::new(it.position(), compass.direction(it.normal))));
            }
        }
        (mesh, parts)
    };
    // Some exporters put the tags in another order from frame to frame.
    let tags = finest.tags(0).iter().map(|first| {
        let places = frames.clone().map(|frame| {
            let tag = finest.tags(frame).iter().find(|tag| tag.name == first.name).unwrap_or(first);
            Orientation { origin: tag.origin, axes: tag.axes }
        });
        (first.name.clone(), places.collect())
    });
    baked(files.iter().map(level).collect(), finest.frames()[0], frames.len(), tags.collect())
}

/// Its bones are blended number by number, so blending the vertices of whole frames gives the same result.
fn from_mdr(mdr: &Mdr) -> Blueprint {
    let level = |surfaces: &Vec<mdr::Surface>| {
        let mut mesh = Mesh::default();
        let parts = surfaces.iter().map(|it| {
            add_part(&mut mesh, &it.name, 1, it.vertices.iter().map(|vertex| vertex.texture), &it.triangles)
        });
        let parts = parts.collect();
        mesh.points.reserve_exact(mesh.paints.len() * mdr.frames().len());
        for frame in mdr.frames() {
            let posed = surfaces.iter().flat_map(|it| &it.vertices).map(|vertex| vertex.posed(frame));
            mesh.points.extend(posed.map(|(position, normal)| Point::new(in_reach(position), normal)));
        }
        (mesh, parts)
    };
    let tags = mdr.tags().iter().map(|tag| {
        (tag.name.clone(), mdr.frames().iter().map(|frame| orientation(frame.bones[tag.bone])).collect())
    });
    baked(
        mdr.levels().iter().map(level).collect(),
        mdr.frames()[0].bounds,
        mdr.frames().len(),
        tags.collect(),
    )
}

fn baked(
    levels: Vec<(Mesh, Vec<Part>)>,
    bounds: Bounds,
    frames: usize,
    tags: Vec<(String, Vec<Orientation>)>,
) -> Blueprint {
    let extent = |frame: usize| {
        let poses =
            levels.iter().map(|(mesh, _)| &mesh.points[frame * mesh.paints.len()..][..mesh.paints.len()]);
        Extent::around(poses.flatten().map(|point| point.position))
    };
    Blueprint { extents: (0..frames).map(extent).collect(), levels, bounds, rig: Rig::Baked(tags) }
}

fn add_part(
    mesh: &mut Mesh,
    name: &str,
    shaders: usize,
    texture: impl Iterator<Item = Vec2>,
    triangles: &[[u32; 3]],
) -> Part {
    let (first_vertex, first_index) = (mesh.paints.len() as u32, mesh.indices.len() as u32);
    mesh.paints.extend(texture.map(|texture| Paint::new(texture, [255; 4])));
    mesh.indices.extend(triangles.as_flattened().iter().map(|index| first_vertex + index));
    Part {
        name: name.to_owned(),
        indices: first_index..mesh.indices.len() as u32,
        vertices: first_vertex..mesh.paints.len() as u32,
        materials: vec![MaterialId::DEFAULT; shaders],
    }
}

fn from_iqm(iqm: &Iqm) -> Blueprint {
    let (vertices, skeleton) = (iqm.vertices().iter(), iqm.skeleton());
    let mut mesh = Mesh {
        points: vertices.clone().map(|it| Point::new(in_reach(it.position), it.normal)).collect(),
        paints: vertices.clone().map(|it| Paint::new(it.texture, it.color.unwrap_or([255; 4]))).collect(),
        indices: iqm.triangles().as_flattened().to_vec(),
        ..Mesh::default()
    };
    let parts = iqm.meshes().iter().map(|it| Part {
        name: it.name.clone(),
        indices: 3 * it.triangles.start as u32..3 * it.triangles.end as u32,
        vertices: it.vertices.start as u32..it.vertices.end as u32,
        materials: vec![MaterialId::DEFAULT],
    });
    let at_rest = Extent::around(mesh.points.iter().map(|point| point.position));
    let (extents, rig) = if skeleton.joints().is_empty() {
        (vec![at_rest], Rig::Baked(Vec::new()))
    } else {
        let unmoved = Weights { joints: [skeleton.joints().len() as u8; 4], shares: [255, 0, 0, 0] };
        let weights = vertices.map(|it| Weights { joints: it.joints, shares: it.shares });
        mesh.weights = weights.map(|it| if it.shares == [0; 4] { unmoved } else { it }).collect();
        (skinned_extents(iqm, &mesh), Rig::Skeleton(skeleton.clone()))
    };
    let Extent { center, half } = extents[0];
    let bounds = iqm.bounds().unwrap_or(Bounds { min: center - half, max: center + half });
    Blueprint { levels: vec![(mesh, parts.collect())], bounds, extents, rig }
}

/// A vertex lies between the places to which its joints would each take it. So moving a box for each joint
/// bounds a frame, at far less cost than moving every vertex.
fn skinned_extents(iqm: &Iqm, mesh: &Mesh) -> Vec<Extent> {
    let mut boxes = vec![None::<Extent>; iqm.skeleton().joints().len() + 1];
    for (point, weights) in mesh.points.iter().zip(&mesh.weights) {
        let dot = Extent::cube(point.position, 0.0);
        for (&joint, _) in weights.joints.iter().zip(weights.shares).filter(|&(_, share)| share > 0) {
            let known = &mut boxes[usize::from(joint)];
            *known = Some(known.map_or(dot, |extent| extent.union(dot)));
        }
    }
    let extent = |frame| {
        let joints = iqm.skeleton().skinning([frame; 2], 0.0);
        let moved = boxes.iter().enumerate().filter_map(|(joint, extent)| {
            Some((*extent)?.transformed(&joints.get(joint).copied().map(tame).unwrap_or_default()))
        });
        moved.reduce(Extent::union).unwrap_or(Extent::cube(Vec3::ZERO, 0.0))
    };
    (0..iqm.skeleton().frames()).map(extent).collect()
}

fn in_reach(position: Vec3) -> Vec3 {
    if position.abs().cmple(Vec3::splat(MAX_REACH)).all() { position } else { Vec3::ZERO }
}
